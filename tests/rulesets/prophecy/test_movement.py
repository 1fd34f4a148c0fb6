import pytest

from enfilade_engine.kernel import ONE, distance, gap
from enfilade_engine.rulesets.prophecy import RULESET
from enfilade_engine.rulesets.prophecy import terms as t
from enfilade_engine.testing import at
from tests.rulesets.prophecy.positions import (
    area,
    battle,
    begin_round,
    duel,
    fire,
    left,
    middle,
    mistakes,
    points,
    present,
    reach,
    scenario,
    seen_by,
    shots,
    targets,
    unit,
    value,
    wound,
)


def goes_exactly(drill, inches):
    def reaches(length):
        return drill.preview("move", unit="a", path=[middle(drill) + at(0, length)]).legal

    return reaches(inches) and not reaches(inches + 0.05)


def over(kind, profile="medium-tank", options="", red_keys=None, **keys):
    terrain = [area(kind, 30, 0, 40, 60)] if kind else []
    red = unit("a", profile, positions=[(49, 10), (50, 10), (51, 10)], count=3, **keys)
    return battle(red, terrain=terrain, options=options, red_keys=red_keys)


@pytest.mark.rule("PW-23")
@pytest.mark.rule("PW-24")
@pytest.mark.parametrize(
    ("mobility", "rates"),
    [
        (
            "tracked",
            {
                "road": 10,
                "": 8,
                "scrub": 8,
                "fields": 6,
                "hill": 6,
                "snow": 6,
                "light-woods": 2,
                "river": 2,
            },
        ),
        (
            "gev",
            {
                "calm-water": 14,
                "": 12,
                "snow": 12,
                "swamp": 8,
                "scrub": 8,
                "urban": 2,
                "rough-ground": 2,
            },
        ),
        (
            "walker",
            {
                "road": 10,
                "hill": 10,
                "rough-ground": 10,
                "heavy-woods": 6,
                "desert": 6,
                "mountain": 6,
                "urban": 2,
            },
        ),
    ],
)
def test_each_mobility_has_its_own_going(mobility, rates):
    for kind, inches in rates.items():
        assert goes_exactly(over(kind, mobility=mobility), inches), kind


@pytest.mark.rule("PW-23")
def test_recce_are_fast_mixed_ground_is_shared_out_and_a_unit_moves_once():
    assert goes_exactly(over("", "recce-tank"), 14)
    drill = duel(terrain=[area("river", 0, 14, 100, 5)])
    assert goes_exactly(drill, 5)
    assert "move" not in drill.do("move", unit="a", path=at(50, 11)).verbs


@pytest.mark.rule("PW-24")
@pytest.mark.rule("PW-25")
@pytest.mark.parametrize(
    ("profile", "mobility", "kind"),
    [
        ("light-tank", "tracked", "swamp"),
        ("light-tank", "gev", "light-woods"),
        ("light-tank", "walker", "calm-water"),
        ("infantry", "tracked", "calm-water"),
    ],
)
def test_impassable_ground(profile, mobility, kind):
    drill = duel(profile, a={"mobility": mobility}, terrain=[area(kind, 0, 11, 100, 5)])
    assert drill.refused("move", unit="a", path=[at(50, 11.5)]).code == "impassable"


@pytest.mark.rule("PW-25")
def test_infantry_and_vtols_move_at_flat_rates():
    assert goes_exactly(over("swamp", "infantry"), 2)
    assert goes_exactly(over("calm-water", "power-armour"), 4)
    drill = battle(
        [unit("a", "light-vtol", (50, 10)), unit("c", at=(9, 9))],
        terrain=[area("mountain", 0, 12, 100, 40)],
    )
    assert goes_exactly(drill.do("activate", unit="a"), 30)


@pytest.mark.rule("PW-19")
@pytest.mark.rule("PW-20")
@pytest.mark.parametrize("formation", ["block", "line", "column"])
def test_models_form_up_within_an_inch_around_the_mid_point(formation):
    drill = duel(a={"count": 4}).do("move", unit="a", path=at(53, 14), shape=formation)
    models = drill.table.standing(drill.unit("a"))
    assert distance(middle(drill), at(53, 14)) <= 1
    assert all(min(gap(m, other) for other in models if other is not m) <= ONE for m in models)


@pytest.mark.rule("PW-19")
def test_units_neither_intermingle_nor_start_scattered_and_gaps_close_on_activation():
    loose = unit("c", positions=[(48.3, 14), (50, 14), (51.7, 14)], count=3)
    drill = battle([unit("a", at=(50, 10)), loose])
    assert drill.refused("move", unit="a", path=at(50.85, 14)).rule == "PW-19"
    assert "coherency" in mistakes(unit("a", positions=[(48, 14), (50, 14), (51, 14)], count=3))
    drill.table.remove(drill.piece("c.2"), "destroyed", "PW-83")
    drill.table.set(drill.unit("c"), t.WORN, True)
    begin_round(drill, 3)
    assert gap(drill.piece("c.1"), drill.piece("c.3")) <= ONE


@pytest.mark.rule("PW-26")
@pytest.mark.rule("PW-27")
def test_apcs_drive_cannot_fire_and_dismount_for_a_point():
    drill = duel("infantry", a={"transport": "apc", "mobility": "gev"})
    assert goes_exactly(drill, 12)
    assert targets(drill) == []
    assert value(fire(begin_round(drill, 2), 7, firer="b", target="a")) == 6 + 1
    reach(drill, "activation", 3).do("activate", unit="a")
    reach(drill, "movement").do("dismount", unit="a")
    assert (points(drill), left(drill, "a"), "mount" in drill.verbs) == (10, 4, False)
    assert goes_exactly(drill, 2)
    assert targets(drill) == ["b"]


@pytest.mark.rule("PW-28")
@pytest.mark.rule("PW-05")
def test_drop_ships_fly_face_aa_fire_and_test_morale():
    drill = duel("infantry", a={"transport": "dropship"}).do("activate", unit="a")
    assert goes_exactly(drill, 30)
    assert targets(drill) == []
    fire(begin_round(drill, 2), firer="b", target="a")
    assert (shots(drill)[-1].rule, value(drill), len(drill.rolls("PW-66"))) == ("PW-59", 2, 1)


@pytest.mark.rule("PW-29")
def test_an_over_size_transport_unloads_at_its_rear():
    ship, load = (
        unit("a", "over-size-tank", (50, 10), capacity=1),
        unit("c", "infantry", transport="apc", aboard="a"),
    )
    drill = battle([ship, load])
    assert not present(drill, "c")
    drill.do("disembark", unit="c")
    assert (middle(drill, "c"), points(drill)) == (at(50, 8), 11)
    assert "cannot carry" in mistakes([ship, unit("c", "medium-tank", aboard="a")])


@pytest.mark.rule("PW-76")
def test_fighting_vehicles_take_a_stand_each_and_lose_it_with_them():
    red = [unit("a", at=(50, 10), capacity=1), unit("c", "infantry", (50, 8.5))]
    drill = battle(red, unit("b", at=(50, 30)), options="fighting_transports").do(
        "board", unit="c", carrier="a"
    )
    assert targets(begin_round(drill, 2), "b") == ["a"]
    assert left(fire(drill, 3, firer="b", target="a"), "c") == 3
    assert "fighting_transports" in mistakes(red)


@pytest.mark.rule("PW-77")
def test_a_very_large_transport_holds_three_units_at_five_points_each():
    loads = [unit(name, "infantry", aboard="a") for name in "cde"]
    red = [unit("a", "over-size-vtol", (50, 10), capacity=3), *loads]
    assert RULESET.price(scenario(red, options="large_transports"))["red"] == (55 + 15 + 30) * ONE
    assert reach(battle(red, options="large_transports"), "movement").choices("disembark") == [
        "c",
        "d",
        "e",
    ]
    assert "room" in mistakes([*red, unit("f", "infantry", aboard="a")], options="large_transports")


@pytest.mark.rule("PW-78")
@pytest.mark.parametrize(
    ("mobility", "kind", "inches"),
    [("walker", "", 10), ("tracked", "road", 10), ("gev", "", 12), ("gev", "heavy-woods", 2)],
)
def test_mounts_move_as_their_mobility(mobility, kind, inches):
    assert goes_exactly(
        over(kind, "infantry", "mounted_infantry", transport="mounts", mobility=mobility), inches
    )


@pytest.mark.rule("PW-78")
def test_riders_are_shot_as_infantry_and_dismount_free_to_fire():
    drill = duel("power-armour", apart=4, a={"transport": "mounts"}, options="mounted_infantry")
    assert targets(drill) == []
    assert value(fire(begin_round(drill, 2), firer="b", target="a")) == 4
    assert points(reach(drill, "movement", 3).do("dismount", unit="a")) == 12
    assert targets(drill) == ["b"]


@pytest.mark.rule("PW-74")
def test_amphibians_cross_water_afloat_or_submerged():
    def swim(depth):
        drill = duel(
            apart=24,
            a={"amphibious": True},
            options="amphibious",
            terrain=[area("calm-water", 0, 10, 100, 10)],
        )
        assert goes_exactly(drill, 6)
        return drill.do("move", unit="a", path=at(50, 16), depth=depth)

    assert value(fire(swim("surfaced"))) == 7 - 1
    assert targets(begin_round(swim("submerged"), 2), "b") == []


@pytest.mark.rule("PW-75")
def test_assault_boats_are_taken_from_a_store_and_keep_to_the_water():
    lake = area("calm-water", 0, 10.5, 100, 30)
    assert "mount" not in duel("infantry", apart=50, terrain=[lake], options="amphibious").verbs
    drill = duel(
        "infantry", apart=50, terrain=[lake, area("boats", 49, 9, 2, 1)], options="amphibious"
    ).do("mount", unit="a")
    start = middle(drill)
    assert drill.refused("move", unit="a", path=[at(50, 9)]).code == "impassable"
    assert drill.refused("move", unit="a", path=[start + at(0, 14.1)]).code == "too-far"
    assert (
        "dismount"
        not in reach(drill.do("move", unit="a", path=start + at(0, 14)), "movement", 3).verbs
    )


def with_aircraft(profile, place=None, **keys):
    return battle([unit("a", profile, place, **keys), unit("c", at=(9, 9))])


@pytest.mark.rule("PW-30")
def test_depleted_vtols_fly_home_for_good():
    drill = wound(with_aircraft("light-vtol", (50, 50)), "a", 3)
    assert middle(reach(drill, "movement", 3)).y == 20 * ONE
    assert reach(drill, "movement", 5).unit("a")[t.FATE] == "withdrawn"


def make_a_pass(drill, round_):
    reach(drill, "activation", round_).do("activate", unit="a")
    return reach(drill, "movement").do("fly-in", unit="a", at=at(70, 90))


@pytest.mark.rule("PW-31")
def test_aerospace_make_five_passes_anywhere():
    drill = with_aircraft("light-aerospace")
    for round_ in (1, 3, 5, 7, 9):
        assert middle(make_a_pass(drill, round_)) == at(70, 90)
    assert "activate" not in begin_round(drill, 11).verbs


@pytest.mark.rule("PW-31")
def test_depleted_aerospace_do_not_return():
    drill = wound(make_a_pass(with_aircraft("light-aerospace"), 1), "a", 3)
    assert begin_round(drill, 2).unit("a")[t.FATE] == "withdrawn"


@pytest.mark.rule("PW-32")
def test_aerospace_leave_at_the_end_of_the_round_unless_on_delayed_fire():
    drill = make_a_pass(with_aircraft("light-aerospace"), 1)
    assert not present(begin_round(drill, 2), "a")
    reach(make_a_pass(drill, 3), "overwatch").do("delay", units=["a"])
    assert present(begin_round(drill, 4), "a")
    assert not present(begin_round(drill, 5), "a")


def ambush(place=(50, 16), **keys):
    blue = unit("b", at=place, hidden=True, prepared=True)
    return battle(unit("a", at=(50, 10)), blue, **{"options": "hidden_units aliens", **keys})


@pytest.mark.rule("PW-33")
def test_the_enemy_learns_nothing_of_where_a_unit_hides():
    near, far = (reach(ambush(place), "movement", 3) for place in ((50, 16), (20, 70)))
    assert seen_by(near, "red") == seen_by(far, "red")
    assert near.preview("move", unit="a", path=at(50, 16)).legal
    assert targets(near) == []


@pytest.mark.rule("PW-33")
def test_a_player_may_choose_to_deploy_hidden():
    drill = (
        battle(unit("a", at=(50, 10)), unit("b"), options="hidden_units")
        .do("hide", units=["b"])
        .default()
    )
    assert present(drill, "b")
    assert "b" not in drill.game.view("red").units


@pytest.mark.rule("PW-34")
def test_running_into_a_hidden_unit_halts_the_mover_and_reveals_it():
    drill = reach(ambush(), "movement").do("move", unit="a", path=at(50, 18))
    assert middle(drill).y < 15 * ONE
    assert targets(drill) == ["b"]
    assert fire(drill).modifiers("PW-43")["prepared position"] == 2


@pytest.mark.rule("PW-34")
@pytest.mark.rule("PW-35")
@pytest.mark.parametrize("engaged", [False, True])
def test_fire_from_hiding_is_unseen_unless_delayed_fire_engages_it(engaged):
    drill = reach(ambush((50, 40)), "overwatch").do("delay").do("activate", unit="b")
    reach(drill, "delayed-fire")
    if engaged:
        drill.do("fire", unit="a", target="b")
    morale = fire(drill, firer="b", target="a").rolls("PW-66")[0]
    assert ("unseen enemy" in [m.name for m in morale.modifiers]) != engaged


@pytest.mark.rule("PW-95")
def test_psionics_see_hidden_units_and_have_three_more_points():
    drill = ambush(red_keys={"aliens": ["psionic"]})
    assert (points(drill), targets(drill)) == (15, ["b"])


@pytest.mark.rule("PW-108")
def test_agile_vehicles_gain_two_inches_in_easy_and_good_going():
    for kind, inches in {"road": 12, "": 10, "hill": 6}.items():
        assert goes_exactly(over(kind, red_keys={"conditions": ["agile-vehicles"]}), inches)
