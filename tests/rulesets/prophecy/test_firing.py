import pytest

from enfilade_engine.kernel import ONE, events
from enfilade_engine.rulesets.prophecy import terms as t
from enfilade_engine.testing import at
from tests.rulesets.prophecy.positions import (
    area,
    areas,
    battle,
    begin_round,
    duel,
    fire,
    left,
    middle,
    offered,
    order,
    points,
    reach,
    resolve,
    seen_by,
    shots,
    targets,
    unit,
    value,
    wound,
)

WOOD_EDGE = area("light-woods", 40, 29.5, 20, 10)


@pytest.mark.rule("PW-40")
@pytest.mark.parametrize(("face", "lost"), [(1, 2), (2, 1), (3, 1), (4, 0)])
def test_the_books_example_of_damage(face, lost):
    drill = fire(duel("medium-missile-tank", "heavy-tank"), face)
    assert (value(drill), left(drill)) == (3, 5 - lost)


@pytest.mark.rule("PW-41")
@pytest.mark.parametrize(
    ("target", "face", "lost"),
    [("over-size-tank", 1, 0), ("very-heavy-tank", 1, 1), ("very-heavy-tank", 2, 0)],
)
def test_fire_values_of_nought_and_one(target, face, lost):
    drill = duel("light-missile-tank", target)
    before = left(drill)
    assert before - left(fire(drill, face)) == lost


@pytest.mark.rule("PW-41")
@pytest.mark.parametrize(("face", "lost"), [(5, 2), (6, 1), (10, 1)])
def test_a_fire_value_of_eleven_always_hurts(face, lost):
    drill = fire(duel("heavy-tank", "light-tank", 6), face)
    assert (value(drill), left(drill)) == (11, 5 - lost)


@pytest.mark.rule("PW-43")
@pytest.mark.rule("PW-45")
@pytest.mark.rule("PW-07")
def test_the_books_exchange_of_fire():
    drill = duel(
        "heavy-tank",
        "light-missile-tank",
        25,
        a={"count": 3},
        terrain=[area("light-woods", 40, 34.5, 20, 10)],
    )
    assert value(fire(drill, 5)) == 4
    assert value(fire(begin_round(drill, 2), firer="b", target="a")) == 4
    assert [shot.rule for shot in shots(drill)] == ["PW-43", "PW-45"]


@pytest.mark.rule("PW-43")
@pytest.mark.rule("PW-20")
@pytest.mark.parametrize(("apart", "expected"), [(6, 9), (6.01, 8), (12, 8), (60, 0)])
def test_direct_fire_loses_one_for_each_six_inches_between_mid_points(apart, expected):
    assert value(fire(duel(apart=apart))) == expected


@pytest.mark.rule("PW-44")
@pytest.mark.parametrize(
    ("firer", "target", "apart", "expected"),
    [
        ("infantry", "infantry", 4, 4),
        ("infantry", "infantry", 4.01, 2),
        ("very-heavy-tank", "power-armour", 4, 3),
        ("light-aa-tank", "infantry", 20, 3),
    ],
)
def test_fire_at_infantry(firer, target, apart, expected):
    assert value(fire(duel(firer, target, apart))) == expected


@pytest.mark.rule("PW-45")
@pytest.mark.parametrize(
    ("firer", "apart", "expected"),
    [
        ("infantry", 4, 4),
        ("infantry", 5, 2),
        ("heavy-missile-tank", 50, 4),
        ("very-heavy-aa-tank", 9, 2),
    ],
)
def test_other_fire_at_vehicles(firer, apart, expected):
    assert value(fire(duel(firer, "heavy-tank", apart))) == expected


@pytest.mark.rule("PW-36")
def test_a_woods_edge_gives_cover_and_its_depths_hide_both_ways():
    edge = fire(duel(terrain=[WOOD_EDGE]))
    assert value(edge) == 5
    assert targets(begin_round(edge, 2), "b") == ["a"]
    deep = duel(apart=21, terrain=[WOOD_EDGE], b={"mobility": "walker"})
    assert targets(deep) == []
    assert targets(begin_round(deep, 2), "b") == []


@pytest.mark.rule("PW-36")
@pytest.mark.parametrize(("apart", "seen"), [(1.75, ["b"]), (1.8, [])])
def test_inside_a_town_units_fight_at_one_inch(apart, seen):
    assert targets(duel(apart=apart, terrain=[area("urban", 40, 0, 20, 30)])) == seen


@pytest.mark.rule("PW-37")
@pytest.mark.parametrize(
    ("wall", "expected"),
    [((47, 29.4, 6), 5), ((47, 28, 6), 6), ((47, 29.4, 2), 6), ((47, 30.3, 6), 6)],
)
def test_a_wall_shelters_a_unit_mostly_touching_its_far_side(wall, expected):
    assert value(fire(duel(terrain=[area("wall", *wall, 0.3)]))) == expected


@pytest.mark.rule("PW-42")
def test_obstacles_block_sight_and_partial_sight_gives_cover():
    assert targets(duel(terrain=[area("hill", 40, 20, 20, 2)])) == []
    assert value(fire(duel(terrain=[area("hill", 40, 26, 10.4, 2)]))) == 5
    assert value(fire(duel(terrain=[area("hill", 40, 26, 9.6, 2)]))) == 6


@pytest.mark.rule("PW-42")
def test_units_on_hills_see_over_a_wood():
    hills = [area("hill", 45, 8, 10, 4), area("hill", 45, 28, 10, 4)]
    assert targets(duel(terrain=[*hills, area("heavy-woods", 40, 18, 20, 4)])) == ["b"]


@pytest.mark.rule("PW-38")
def test_digging_in_takes_the_round_and_gives_two_rather_than_one():
    drill = duel(terrain=[area("light-woods", 40, 0, 20, 10.5)]).do("dig-in", unit="a")
    assert drill.state[t.ROUND] == 2
    assert value(fire(drill, firer="b", target="a")) == 4


@pytest.mark.rule("PW-39")
def test_all_fire_is_declared_first_and_each_unit_fires_once():
    drill = battle(
        [unit("a", at=(50, 10)), unit("c", at=(56, 10))],
        unit("b", "over-size-tank", (50, 14)),
        rear=True,
    )
    reach(drill, "fire").dice("PW-43", 1).do("fire", unit="a", target="b")
    assert (shots(drill), drill.choices("fire")) == ([], ["c"])
    resolve(drill.do("fire", unit="c", target="b"))
    assert (len(shots(drill)), left(drill), drill.unit("c")[t.EARLIER_ATTACKERS]) == (1, 0, ())


@pytest.mark.rule("PW-46")
def test_priority_fire_answers_an_attacker_or_else_takes_the_nearest():
    forces = unit("a", at=(50, 10)), [unit("b", at=(50, 30)), unit("c", at=(57, 32))]
    assert targets(battle(*forces)) == ["b", "c"]
    drill = battle(*forces, options="priority_fire")
    assert targets(drill) == ["b"]
    fire(begin_round(drill, 2), firer="c", target="a")
    assert targets(begin_round(drill, 3)) == ["c"]


@pytest.mark.rule("PW-47")
@pytest.mark.parametrize(("face", "lost"), [(3, 1), (4, 0)])
def test_at_half_effect_only_a_double_hurts_and_it_takes_one(face, lost):
    drill = reach(fire(duel(), 10, 2), "activation", 2).do("activate", unit="b")
    assert left(fire(drill, face, firer="b", target="a"), "a") == 5 - lost


@pytest.mark.rule("PW-48")
@pytest.mark.parametrize(("face", "remaining"), [(2, 1), (1, 0)])
def test_only_double_damage_harms_an_over_size_vehicle(face, remaining):
    drill = fire(duel(target="over-size-tank"), face)
    assert (value(drill), left(drill)) == (3, remaining)


@pytest.mark.rule("PW-48")
def test_an_over_size_vehicle_fires_as_five_of_a_size_above_very_heavy():
    assert value(fire(duel("over-size-tank", "very-heavy-tank", b={"count": 3}))) == 10 - 4 + 1 + 2


@pytest.mark.rule("PW-49")
@pytest.mark.parametrize("screen", ["one-side", "all-round"])
def test_smoke_replaces_the_move_and_blocks_sight_until_the_next_round_ends(screen):
    drill = duel().do("make-smoke", unit="a", screen=screen)
    assert drill.decision.kind == "overwatch"
    assert targets(begin_round(drill, 2), "b") == []
    assert targets(begin_round(drill, 3)) == ["b"]


@pytest.mark.rule("PW-50")
def test_only_an_unmoved_unfired_unit_that_is_not_artillery_may_delay():
    red = [
        unit("a", at=(50, 10)),
        unit("moved", at=(56, 10)),
        unit("fired", at=(44, 10)),
        unit("guns", "light-artillery", (50, 5)),
    ]
    drill = battle(red, unit("b", at=(50, 30))).do("move", unit="moved", path=at(56, 11))
    assert reach(fire(drill, firer="fired"), "overwatch").choices("delay") == ["a"]


@pytest.mark.rule("PW-51")
@pytest.mark.rule("PW-08")
def test_delayed_fire_falls_between_the_enemys_move_and_its_fire():
    drill = reach(duel(), "overwatch").do("delay").do("move", unit="b", path=at(50, 22))
    order(drill, "delayed-fire", "fire", 8, unit="a", target="b")
    assert value(drill) == 8
    assert value(fire(drill, firer="b", target="a")) == 8 - 1
    assert [roll.subject for roll in drill.rolls("PW-66")] == ["a", "b"]
    phases = [(p.phase, p.side) for p in drill.events(events.PhaseBegun) if p.turn == 1]
    steps = ["activation", "movement", "delayed-fire", "fire", "overwatch", "morale"]
    assert phases == [(step, side) for side in ("red", "blue") for step in steps]


@pytest.mark.rule("PW-51")
def test_unused_delayed_fire_lapses():
    assert not begin_round(reach(duel(), "overwatch").do("delay"), 3).unit("a")[t.DELAYED]


@pytest.mark.rule("PW-52")
@pytest.mark.parametrize(
    ("facing", "morale"),
    [(180, {}), (90, {"attacked in the flank": -1}), (0, {"attacked in the flank": -1})],
)
def test_fire_from_behind_the_front_counts_for_morale_alone(facing, morale):
    drill = fire(duel(b={"facing": facing, "shape": "block"}))
    assert (value(drill), drill.modifiers("PW-66")) == (6, {"average officer": 2, **morale})


@pytest.mark.rule("PW-53")
@pytest.mark.rule("PW-55")
def test_three_strikes_cost_one_three_and_five_at_any_range():
    drill = reach(duel("medium-artillery", apart=80), "fire")
    assert "fire" not in drill.verbs
    assert points(drill.do("strike", unit="a", target="b")) == 11
    assert points(drill.do("strike", unit="a", target="b")) == 8
    assert drill.preview("strike", unit="a", target="b").estimate.cost == 5 * ONE
    drill.do("strike", unit="a", target="b")
    assert (len(shots(drill)), value(drill), drill.state[t.ROUND]) == (3, 4, 2)
    assert drill.modifiers("PW-66") == {"average officer": 2, "unseen enemy": -1}


def observed(**keys):
    guns = unit("guns", "medium-artillery", off_table=True)
    return battle([unit("a", at=(50, 10)), guns], unit("b", at=(50, 30)), **keys)


@pytest.mark.rule("PW-54")
def test_a_spotter_costs_a_point_and_gives_up_its_own_fire():
    drill = reach(observed(), "fire").do("strike", unit="guns", target="b", observer="a")
    assert (points(drill), "fire" in drill.verbs) == (10, False)


@pytest.mark.rule("PW-54")
@pytest.mark.rule("PW-55")
def test_a_spotter_needs_sight_and_must_be_out_of_the_fight():
    assert "strike" not in reach(observed(terrain=[area("hill", 40, 20, 20, 2)]), "fire").verbs
    drill = begin_round(observed(), 2)
    assert targets(drill, "b") == ["a"]
    assert "strike" not in reach(fire(drill, firer="b", target="a"), "fire", 3).verbs


@pytest.mark.rule("PW-56")
def test_mine_laying_rounds_make_a_six_inch_square():
    drill = order(observed(), "fire", "lay-mines", unit="guns", at=at(50, 20))
    assert areas(drill, "minefield")[0].outline.box == (47000, 17000, 53000, 23000)


@pytest.mark.rule("PW-57")
def test_smoke_rounds_make_a_strip_that_lasts_three_turns():
    drill = order(observed(), "fire", "lay-smoke", unit="guns", at=at(50, 20))
    assert areas(begin_round(drill, 6), "smoke")[0].outline.box == (46000, 19500, 54000, 20500)
    assert areas(begin_round(drill, 7), "smoke") == []


@pytest.mark.rule("PW-58")
def test_counter_battery_finds_area_weapons_that_have_not_moved_since_firing():
    red = [
        unit("a", "light-missile-tank", (50, 10)),
        unit("tanks", at=(56, 10)),
        unit("guns", "heavy-artillery", off_table=True),
        unit("eyes", at=(44, 10)),
    ]
    drill = battle(red, [unit("b", at=(50, 30)), unit("reply", "medium-artillery", off_table=True)])
    reach(drill, "fire").do("fire", unit="a", target="b").do("fire", unit="tanks", target="b")
    drill.do("strike", unit="guns", target="b")
    assert reach(drill, "fire", 2).choices("counter-battery", unit="reply") == ["a", "guns"]
    order(drill, "fire", "counter-battery", 3, unit="reply", target="guns")
    assert (value(drill), left(drill, "guns")) == (3, 4)
    reach(drill, "movement", 3).do("move", unit="a", path=at(50, 12))
    assert reach(drill, "fire", 4).choices("counter-battery", unit="reply") == ["guns"]


@pytest.mark.rule("PW-59")
@pytest.mark.parametrize(
    ("firer", "expected"),
    [
        ("medium-tank", 1),
        ("heavy-missile-tank", 2),
        ("light-aa-tank", 2),
        ("light-tank", None),
        ("infantry", None),
    ],
)
def test_anti_aircraft_fire(firer, expected):
    red, blue = (
        unit("a", firer, (50, 10)),
        [unit("b", "medium-vtol", (50, 60)), unit("c", at=(9, 90))],
    )
    drill = battle(red, blue)
    assert (value(fire(drill)) if "b" in targets(drill) else None) == expected


@pytest.mark.rule("PW-59")
def test_an_unmoved_unit_may_hold_its_aa_fire_until_after_other_fire():
    drill = battle(
        unit("a", at=(50, 10)), [unit("b", "medium-vtol", (50, 60)), unit("c", at=(9, 90))]
    )
    assert reach(drill, "overwatch").choices("fire", unit="a") == ["b"]


def flying(mine, theirs, **keys):
    """Blue's aircraft, `b`, is over the table and on delayed fire in Red's second round."""
    place = None if "aerospace" in theirs else (50, 50)
    red = [unit("a", mine, None if "aerospace" in mine else (50, 10)), unit("c", at=(9, 9))]
    drill = battle(red, [unit("b", theirs, place), unit("d", at=(9, 90))], **keys)
    reach(drill, "activation", 2).do("activate", unit="b")
    if not place:
        reach(drill, "movement").do("fly-in", unit="b", at=at(50, 50))
    begin_round(reach(drill, "overwatch").do("delay", units=["b"]), 3)
    if "a" in offered(drill, "activate"):
        drill.do("activate", unit="a")
    return (
        reach(drill, "movement").do("fly-in", unit="a", at=at(50, 10))
        if "aerospace" in mine
        else drill
    )


@pytest.mark.rule("PW-60")
@pytest.mark.parametrize(
    ("aircraft", "hill", "seen"),
    [("aerospace", 11.3, False), ("aerospace", 11.5, True), ("vtol", 20, False)],
)
def test_only_an_obstacle_within_an_inch_masks_aerospace(aircraft, hill, seen):
    drill = flying("medium-tank", f"medium-{aircraft}", terrain=[area("hill", 40, hill, 20, 2)])
    assert ("b" in targets(drill)) == seen


@pytest.mark.rule("PW-61")
@pytest.mark.parametrize(
    ("mine", "theirs", "expected"),
    [
        ("aerospace", "aerospace", 3),
        ("aerospace", "vtol", 4),
        ("vtol", "vtol", 3),
        ("vtol", "aerospace", 2),
    ],
)
def test_dogfights(mine, theirs, expected):
    assert value(fire(flying(f"heavy-{mine}", f"medium-{theirs}"))) == expected + 1


@pytest.mark.rule("PW-07")
def test_aircraft_use_area_weapons_on_the_ground():
    assert value(fire(flying("medium-vtol", "medium-vtol"), target="d")) == 4


@pytest.mark.rule("PW-62")
@pytest.mark.parametrize(("face", "lost"), [(1, 2), (2, 1), (3, 0)])
def test_crossing_mines_risks_a_fire_value_of_two(face, lost):
    drill = duel(terrain=[area("minefield", 47, 11, 6, 6)], dice={"PW-62": [face]})
    resolve(drill.do("move", unit="a", path=at(50, 18)))
    assert (left(drill, "a"), len(drill.rolls("PW-62"))) == (5 - lost, 1)


@pytest.mark.rule("PW-62")
def test_a_unit_that_starts_in_mines_rolls_once_in_each_of_its_rounds():
    drill = duel(terrain=[area("minefield", 47, 7, 6, 6)]).do("move", unit="a", path=at(50, 12))
    assert len(begin_round(drill, 2).rolls("PW-62")) == 1
    assert len(reach(drill, "movement", 3).rolls("PW-62")) == 2


@pytest.mark.rule("PW-63")
@pytest.mark.parametrize(("to", "rolls"), [(16, 0), (16.5, 1)])
def test_five_models_clear_a_lane_five_inches_long(to, rolls):
    drill = duel(terrain=[area("minefield", 47, 11, 6, 6)]).do("clear-mines", unit="a")
    assert drill.state[t.ROUND] == 2
    reach(drill, "movement", 3).do("move", unit="a", path=at(50, to))
    assert len(drill.rolls("PW-62")) == rolls
    assert "clear-mines" not in duel(terrain=[area("minefield", 47, 11.5, 6, 6)]).verbs


@pytest.mark.rule("PW-73")
@pytest.mark.parametrize(("gap", "expected"), [(2, 5), (12, 6)])
def test_delayed_fire_may_catch_a_unit_between_two_pieces_of_cover(gap, expected):
    hills = [area("hill", 30, 27, 20 - gap / 2, 1), area("hill", 50 + gap / 2, 27, 20, 1)]
    drill = battle(
        unit("a", at=(50, 10)),
        unit("b", "over-size-tank", (46, 30)),
        terrain=hills,
        options="interrupting_fire",
    )
    reach(drill, "overwatch").do("delay").do("move", unit="b", path=at(54, 30))
    assert drill.decision.kind == "interrupt"
    assert middle(drill, "b").x < 54 * ONE
    drill.do("fire", unit="a")
    assert (value(drill), middle(drill, "b")) == (expected - 3, at(54, 30))


@pytest.mark.rule("PW-83")
@pytest.mark.rule("PW-94")
@pytest.mark.parametrize(
    ("aliens", "hit", "faces", "lost"),
    [
        ([], 6, [1, 2, 3, 4, 5], 2),
        ([], 3, [1, 2, 3, 4, 5], 4),
        (["bio"], 6, [4, 5, 8, 9, 9], 1),
        (["bio"], 3, [4, 5, 8, 9, 9], 3),
    ],
)
def test_chemical_hits_roll_for_each_model(aliens, hit, faces, lost):
    drill = duel(a={"warhead": "chemical"}, options="chemical aliens", blue_keys={"aliens": aliens})
    assert left(fire(drill, hit, *faces)) == 5 - lost


@pytest.mark.rule("PW-83")
def test_any_chemical_hit_wipes_out_the_unprotected():
    assert (
        left(fire(duel(a={"warhead": "chemical"}, b={"unprotected": True}, options="chemical"), 6))
        == 0
    )


@pytest.mark.rule("PW-86")
@pytest.mark.parametrize(("face", "doubled"), [(2, False), (1, True)])
def test_ecm_stops_the_next_activation_and_a_double_doubles_costs(face, doubled):
    drill = duel(
        "medium-missile-tank",
        "over-size-tank",
        a={"warhead": "ecm"},
        options="ecm",
        blue_keys={"surprised": True},
    )
    fire(drill, face)
    assert (value(drill), left(drill), drill.state[t.ROUND]) == (3, 1, 3)
    assert (
        reach(drill, "activation", 4).preview("activate", unit="b").estimate.cost
        == (2 if doubled else 1) * ONE
    )
    fire(begin_round(drill, 5), 2)
    assert drill.state[t.ROUND] == (6 if doubled else 7)


@pytest.mark.rule("PW-87")
def test_aa_ecm_fires_only_at_aircraft_and_a_double_drives_them_off():
    drill = battle(
        unit("a", "medium-aa-tank", (50, 10), warhead="ecm"),
        [unit("b", "medium-vtol", (50, 80)), unit("c", at=(9, 90))],
        options="ecm",
    )
    assert targets(drill) == ["b"]
    assert begin_round(fire(drill, 1), 3).unit("b")[t.FATE] == "withdrawn"


@pytest.mark.rule("PW-88")
@pytest.mark.parametrize(
    ("target", "expected"), [("light-vtol", 4), ("light-tank", 2), ("infantry", 5)]
)
def test_aa_infantry_fire_as_medium_aa_tanks(target, expected):
    drill = battle(
        unit("a", "aa-infantry", (50, 10)),
        [unit("b", target, (50, 14)), unit("c", at=(58, 14))],
        options="aa_infantry",
    )
    assert value(fire(drill)) == expected


def nuked(y, *faces, **keys):
    drill = duel(b=keys, options="nuclear", red_keys={"nuclear_devices": 1}, rear=False)
    drill.do("call-nuclear").do("aim-nuclear", at=at(50, y))
    assert (points(drill), left(reach(drill, "movement", 2))) == (7, 5)
    return begin_round(drill.dice("PW-85", *faces), 3)


@pytest.mark.rule("PW-84")
def test_the_aim_point_is_secret_until_the_device_lands():
    def called(x):
        drill = duel(options="nuclear", red_keys={"nuclear_devices": 1}).do("call-nuclear")
        return reach(drill.do("aim-nuclear", at=at(x, 700)), "movement", 2)

    assert seen_by(called(1), "blue") == seen_by(called(99), "blue")
    assert begin_round(called(1), 3).events(events.AttackMade)[-1].aim == at(1, 700)


@pytest.mark.rule("PW-84")
@pytest.mark.rule("PW-85")
def test_the_nuclear_rings():
    assert left(nuked(130)) == 0
    assert left(nuked(270, 1, 2, 3, 6, 7)) == 2
    assert left(nuked(270, 1, 2, 3, 6, 7, prepared=True)) == 4
    far = nuked(430)
    assert (left(far), far.modifiers("PW-66")["nuclear strike"]) == (5, -4)
    assert (far.unit("b")[t.IRRADIATED], far.unit("a")[t.IRRADIATED]) == (True, False)
    assert (
        reach(wound(far, "b", 1), "activation", 4).preview("activate", unit="b").estimate.cost
        == 2 * ONE
    )


@pytest.mark.rule("PW-46")
def test_holding_aa_fire_back_does_not_escape_priority_fire():
    blue = [unit("b", "medium-vtol", (50, 60)), unit("c", at=(50, 30))]
    assert (
        "fire"
        not in reach(
            battle(unit("a", at=(50, 10)), blue, options="priority_fire"), "overwatch"
        ).verbs
    )


@pytest.mark.rule("PW-86")
def test_artillery_fitted_with_ecm_fires_directly_and_makes_no_strikes():
    drill = reach(duel("medium-artillery", a={"warhead": "ecm"}, options="ecm"), "fire")
    assert "strike" not in drill.verbs
    assert value(fire(drill)) == 6
