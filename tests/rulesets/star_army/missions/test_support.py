"""Random events, reinforcements, off-board support and insertions."""

import pytest

from enfilade_engine.kernel import events
from enfilade_engine.rulesets.star_army import terms as t
from enfilade_engine.testing import at
from tests.rulesets.star_army.positions import (
    BTA,
    CALM,
    LASER,
    RIFLE,
    area,
    areas,
    assets,
    battle,
    duel,
    fate,
    mission,
    needed,
    next_orders,
    pieces,
    reaction,
    row,
    shots,
    thrown,
    unit,
    units,
)

OFF_BOARD = {"SA-073": [1], "SA-048": [1], "SA-160": [3], "SA-103": [6], "SA-166": [1]}


def event(face, dice=None, red=None, *, double=3, army="hishen", always=None, **keys):
    """Blue's mishap falls on Red, who rolls lower than his reserve."""
    dice = {"SA-037": [double, double], "SA-155": [1, 6, face]} | (dice or {})
    theirs = {"seats": [], "investment": 3, "army": army}
    return battle(
        red or unit("a", LASER, (100, 100)),
        theirs=theirs,
        ours={"investment": 3},
        options={"random_events": True},
        dice=dice,
        always=OFF_BOARD | (always or {}),
        **keys,
    )


@pytest.mark.rule("SA-155")
@pytest.mark.parametrize(
    ("double", "army", "attacks"), [(3, "hishen", ["sniper"]), (4, "hishen", []), (3, "bugs", [])]
)
def test_doubles_up_to_the_enemy_investment_bring_an_event(double, army, attacks):
    assert shots(event(2, {"SA-156": [1]}, double=double, army=army), "") == attacks


@pytest.mark.rule("SA-156")
@pytest.mark.parametrize(("faces", "victim"), [([3, 3, 4], "a.1"), ([3, 5, 4], "a.2")])
def test_a_sniper_favours_leaders_and_ignores_armour(faces, victim):
    drill = event(1, {"SA-156": faces}, unit("a", "ranger-soldier", *row(2, 50), leaders=1))
    assert (fate(drill, victim), needed(drill, "SA-073")) == ("killed", [3])


@pytest.mark.rule("SA-157")
@pytest.mark.parametrize(
    ("faces", "first", "melee"),
    [
        ([6, 1, 1, 1, 2], "laser-rifle", 0),
        ([6, 1, 1, 6, 2], "assault-rifle", 0),
        ([1, 1, 2], "assault-rifle", 2),
    ],
)
def test_a_spider_hole(faces, first, melee):
    drill = event(
        3,
        {"SA-157": faces},
        unit("a", LASER, *row(1, 100, 100)),
        always={"SA-084": [1], "SA-150": [1], "SA-149": [1], "SA-181": [1], "SA-151": [1]},
    )
    assert (
        drill.events(events.AttackMade)[0].weapon,
        len(drill.rolls("SA-084")),
        drill.rolls("SA-082"),
    ) == (first, melee, [])


@pytest.mark.rule("SA-158")
@pytest.mark.parametrize(("army", "face", "dead"), [("hishen", 5, 1), ("iss", 4, 2)])
def test_a_mine_goes_off_under_the_highest_roll(army, face, dead):
    drill = event(
        face, {"SA-158": [6, 1, 1]}, unit("a", LASER, (50, 50), (55, 50), (60, 50)), army=army
    )
    assert [fate(drill, f"a.{n}") for n in (1, 2, 3)] == ["killed"] * dead + ["fit"] * (3 - dead)


@pytest.mark.rule("SA-158")
def test_a_scenario_mine_is_hidden_until_trodden_on():
    drill = duel(
        apart=60,
        theirs={"mines": [{"weapon": "anti-personnel-mine", "at": (50, 15)}]},
        dice={"SA-073": [1]},
    )
    assert "mine" not in {area.kind for area in drill.game.view("red").areas.values()}
    assert fate(drill.do("move", path=at(50, 20)), "a.1") == "killed"


@pytest.mark.rule("SA-159")
def test_artillery_hits_on_four_or_more_within_its_circle():
    drill = event(
        6, {"SA-159": [4, 3]}, unit("a", "ranger-soldier", (100, 100), (105, 100), (111, 100))
    )
    assert (
        [fate(drill, f"a.{n}") for n in (1, 2, 3)],
        needed(drill, "SA-073"),
        reaction(drill, "a.2"),
    ) == (["killed", "fit", "fit"], [4], "duck back")


@pytest.mark.rule("SA-160")
@pytest.mark.parametrize(("faces", "impact"), [([6, 6], 5), ([6, 5], 3)])
def test_boxcars_strike_the_roof(faces, impact):
    red = [unit("a", LASER, (110, 110)), unit("v", "pdf-medium-tank", (100, 100))]
    assert needed(event(6, {"SA-160": faces}, red), "SA-103") == [impact]


@pytest.mark.rule("SA-160")
@pytest.mark.parametrize(("faces", "standing"), [([3, 3, 5, 6], 0), ([3, 3, 6, 6], 1)])
def test_a_shell_may_collapse_a_building(faces, standing):
    drill = event(
        6,
        {"SA-160": faces},
        unit("a", LASER, *row(2, 110, 110)),
        terrain=[area("building", 98, 98, 3, 3)],
    )
    assert len(areas(drill, "building")) == standing


def reinforced(
    face,
    dice=None,
    *,
    army="star-army",
    blue=None,
    investment=4,
    passes=(1, 1),
    always=None,
    ours=None,
    **keys,
):
    dice = {"SA-037": [4, 3], "SA-161": passes, "SA-162": [face]} | (dice or {})
    ours = {"army": army, "investment": investment, **(ours or {})}
    always = CALM | OFF_BOARD | {"SA-169": [3]} | (always or {})
    return battle(
        unit("a", LASER, (100, 10)),
        blue or unit("b", RIFLE, (100, 100)),
        ours=ours,
        theirs={"investment": 3},
        options={"reinforcements": True},
        dice=dice,
        always=always,
        **keys,
    )


@pytest.mark.rule("SA-161")
@pytest.mark.parametrize(
    ("investment", "passes", "squads"), [(4, (4, 4), 1), (3, (1, 1), 0), (4, (5, 5), 0)]
)
def test_a_winning_seven_within_investment_brings_help(investment, passes, squads):
    assert (
        len(units(reinforced(5, investment=investment, passes=passes), "red", "squad")) - 2
        == squads
    )


@pytest.mark.rule("SA-161")
def test_an_enemy_with_no_troops_gets_a_marker():
    drill = mission(
        "patrol",
        theirs={"investment": 4},
        options={"reinforcements": True},
        dice={"SA-037": [3, 4], "SA-161": [1, 1, 3]},
    )
    assert [p.at for p in pieces(drill, "blue", "marker")] == [at(6, 30), at(30, 30)]


@pytest.mark.rule("SA-162")
@pytest.mark.rule("SA-163")
def test_after_support_only_the_one_pass_column_serves():
    drill = reinforced(
        1, {"SA-037": [4, 3, 4, 3], "SA-161": [1] * 4, "SA-162": [1, 5]}, always={"SA-159": [3, 2]}
    )
    assert (shots(drill, ""), [roll.outcome for roll in next_orders(drill).rolls("SA-162")]) == (
        ["artillery"],
        ["artillery", "none"],
    )


@pytest.mark.rule("SA-164")
def test_each_mortar_round_deviates():
    drill = reinforced(1, {"SA-164": [1, 3, 6, 6, 4, 3, 5]}, army="pdf").do(
        "call-fire", at=at(110, 110)
    )
    assert [attack.aim for attack in drill.events(events.AttackMade)] == [
        at(110, 110),
        at(110, 122),
        at(105, 110),
    ]


@pytest.mark.rule("SA-165")
@pytest.mark.parametrize(
    ("investment", "faces", "dead"),
    [(5, [1, 1, 1], 6), (4, [1, 1], 4), (4, [1, 6], 2), (4, [6, 6, 4], 0)],
)
def test_a_bombing_run_hits_units_by_its_passes(investment, faces, dead):
    drill = reinforced(
        2,
        {"SA-165": faces},
        investment=investment,
        blue=[unit(f"b{n}", RIFLE, (70 + 10 * n, 100)) for n in range(6)],
    ).skip_to("orders")
    assert 7 - len(pieces(drill, "blue", "infantry")) == dead


def strafed(faces):
    dice = {"SA-166": [4, 1, 3, 3], "SA-167": faces}
    return reinforced(2, dice, army="iss", blue=unit("b", RIFLE, *row(6, 100, 97)))


@pytest.mark.rule("SA-166")
def test_a_gunship_flies_from_edge_to_edge():
    drill = strafed([6] * 9)
    (flight,) = [move for move in drill.events(events.PieceMoved) if "gunship" in move.piece]
    assert (drill.piece(flight.piece)[t.REP], [point.y for point in flight.path]) == (
        5,
        [0, 200_000],
    )


@pytest.mark.rule("SA-167")
@pytest.mark.parametrize(
    ("faces", "dead", "cohesion"),
    [
        ([6] * 4 + [1, 1, 6, 6, 6, 3], 5, 0),
        ([6] * 4 + [1, 6, 6, 6, 6, 1], 2, 0),
        ([6] * 9, 0, 1),
        ([1] * 4 + [6] * 5, 0, 0),
    ],
)
def test_strafing(faces, dead, cohesion):
    drill = strafed(faces)
    assert (7 - len(pieces(drill, "blue", "infantry")), len(drill.rolls("SA-048"))) == (
        dead,
        cohesion,
    )


@pytest.mark.rule("SA-091")
@pytest.mark.rule("SA-168")
@pytest.mark.parametrize(
    ("army", "faces", "tactics", "profile", "riders"),
    [
        ("star-army", [1], "defend", "star-army-apc", 8),
        ("star-army", [5], "defend", "star-army-medium-tank", 0),
        ("star-army", [5], "attack", "star-army-heavy-tank", 0),
        ("hishen", [5], "defend", "hishen-heavy-tank", 0),
        ("free-company", [3], "attack", "pdf-truck", 8),
    ],
)
def test_vehicle_reinforcements(army, faces, tactics, profile, riders):
    drill = reinforced(
        3,
        {"SA-091": faces, "SA-037": [4, 3, 4, 3], "SA-161": [1] * 4, "SA-162": [3, 3]},
        army=army,
        ours={"tactics": tactics},
    ).skip_to("orders", turn=2)
    vehicles = pieces(drill, "red", "vehicle")
    assert ([v.profile for v in vehicles], len(drill.table.passengers(vehicles[0]))) == (
        [profile] * 2,
        riders,
    )


@pytest.mark.rule("SA-168")
def test_the_rest_of_a_platoon_brings_its_assets():
    drill = reinforced(5, {"SA-037": [4, 3, 4, 3], "SA-161": [1] * 4, "SA-162": [5, 4]}).skip_to(
        "orders", turn=2
    )
    assert (
        len(units(drill, "red", "squad")) - 2,
        len(units(drill, "red", "command")),
        len(assets(drill, "red")),
    ) == (3, 1, 2)


@pytest.mark.rule("SA-169")
@pytest.mark.parametrize(
    ("face", "west", "east", "north"),
    [(1, 0, 5, 12), (2, 0, 12, 5), (4, 94, 106, 5), (5, 188, 200, 5), (6, 195, 200, 12)],
)
def test_where_reinforcements_enter(face, west, east, north):
    assert reinforced(5, {"SA-169": [face]}).slot("deploy").region.box == (
        west * 1000,
        0,
        east * 1000,
        north * 1000,
    )


@pytest.mark.rule("SA-170")
@pytest.mark.parametrize(
    ("kind", "face", "profiles"),
    [
        ("patrol", 5, []),
        ("patrol", 6, ["star-army-apc"]),
        ("attack", 5, ["star-army-medium-tank"]),
        ("defend", 5, ["star-army-apc"]),
    ],
)
def test_the_insertion_roll(kind, face, profiles):
    drill = mission(
        kind, unit("a", LASER), ours={"insertion": None}, dice={"SA-170": [face]}
    ).skip_to("orders")
    assert [vehicle.profile for vehicle in pieces(drill, "red", "vehicle")] == profiles
    assert bool(drill.piece("a.1").carrier) == (bool(profiles) and kind != "defend")


@pytest.mark.rule("SA-171")
@pytest.mark.parametrize(("face", "stays"), [(3, 1), (4, 0)])
def test_a_truck_sets_down_its_squad_twelve_inches_in(face, stays):
    drill = (
        mission(
            "patrol",
            unit("a", LASER, rep=3),
            ours={"insertion": "truck"},
            markers=0,
            dice={"SA-171": [face]},
        )
        .default()
        .do("drive", path=at(18, 14))
    )
    assert (drill.piece("a.1").at.y, len(pieces(drill, "red", "vehicle"))) == (12_000, stays)


def flown_in(dice=None, **keys):
    return mission(
        "patrol",
        unit("a", {LASER: 8}),
        ours={"insertion": "dropship"},
        markers=0,
        dice=dice,
        always={"SA-166": [4], "SA-172": [3]},
        **keys,
    ).do("land", at=at(18, 8))


@pytest.mark.rule("SA-172")
@pytest.mark.parametrize(
    ("faces", "landed"), [([1, 1, 6, 6, 6, 6], False), ([1, 6, 6, 6, 6, 6], True)]
)
def test_ground_fire_may_drive_a_dropship_off(faces, landed):
    drill = flown_in(
        {"SA-172": [3, 3, *faces[:2], *[6] * 5], "SA-037": [3, 6]},
        theirs={"units": [unit("b", RIFLE, (22, 4), rep=2)]},
    )
    assert pieces(drill, "red", "aircraft")[0].on_table == landed


@pytest.mark.rule("SA-173")
def test_a_dropship_unloads_four_then_four_then_leaves():
    drill = flown_in()
    counts = []
    for turn in (3, 4):
        drill.skip_to(turn=turn)
        counts.append(len(drill.table.standing(drill.unit("a"))))
    assert (counts, pieces(drill.skip_to(turn=5), "red", "aircraft")) == ([4, 8], [])


@pytest.mark.rule("SA-174")
@pytest.mark.parametrize(("faces", "turn", "seats"), [([6], 3, 8), ([3, 3], 4, 8), ([1, 2], 3, 4)])
def test_an_evac_arrives_on_its_turn(faces, turn, seats):
    drill = (
        mission(
            "patrol",
            unit("a", BTA, (18, 3), leaders=1),
            dice={"SA-174": faces},
            always={"SA-166": [1], "SA-172": [3]},
        )
        .do("call-evac")
        .skip_to("landing-zone")
    )
    assert (drill.state.turn, pieces(drill, "red", "aircraft")[0][t.SEATS_FREE]) == (turn, seats)
    assert fate(drill.do("land").skip_to("orders").do("evacuate").finish(), "a.1") == "evacuated"


@pytest.mark.rule("SA-174")
def test_who_may_and_must_leave_by_air():
    assert "call-evac" not in mission("patrol").verbs
    assert (
        "call-evac"
        in mission("patrol", theirs={"units": [unit("b", RIFLE, *row(3, 30, 20))]}).verbs
    )
    drill = mission(
        "patrol",
        unit("a", BTA, (18, 3), leaders=1),
        ours={"army": "iss", "world": "contesting"},
        weather="terrible",
    )
    assert "withdraw" not in drill.verbs
    assert drill.do("call-evac").do("done").game.result.reason == "stranded"


@pytest.mark.rule("SA-014")
def test_bta_may_drop_from_orbit():
    drill = mission(
        "patrol",
        unit("a", {BTA: 2}),
        ours={"insertion": None},
        markers=0,
        dice={"SA-170": [1], "SA-014": [5, 6, 5, 5, 3], "SA-015": [1]},
    ).do("choose", choice="orbital-drop")
    assert (
        [drill.piece(key).at for key in ("a.1", "a.2")],
        needed(drill, "SA-015"),
        fate(drill, "a.2"),
    ) == ([at(18, 18), at(18, 21)], [1], "killed")


ARRIVALS = {
    "free-company": (
        "mortars, strafing, vehicle, sniper or gun, squad with asset, squad",
        "vehicle, sniper or gun, squad with asset, none, none, none",
    ),
    "rebels": (
        "mortars, vehicle, rest of platoon, squad, squad, none",
        "rest of platoon, squad, none, none, none, none",
    ),
    "iss": (
        "artillery, strafing, rest of platoon, squad with asset, squad, squad",
        "strafing, rest of platoon, squad with asset, squad, none, none",
    ),
    "pdf": (
        "mortars, strafing, vehicle, rest of platoon, squad, none",
        "vehicle, rest of platoon, squad, none, none, none",
    ),
    "star-army": (
        "artillery, bombing, vehicle, rest of platoon, squad, squad",
        "vehicle, rest of platoon, squad, squad, none, none",
    ),
    "hishen": (
        "artillery, bombing, vehicle, rest of platoon, squad, squad",
        "rest of platoon, squad, squad, none, none, none",
    ),
}


@pytest.mark.rule("SA-162")
@pytest.mark.parametrize("army", ARRIVALS)
def test_every_cell_of_the_reinforcement_tables(army):
    always = {"SA-091": [1], "SA-159": [3, 2], "SA-165": [1], "SA-167": [6], "SA-048": [1]}
    columns = (
        ", ".join(
            reinforced(face, army=army, passes=passes, always=always).rolls("SA-162")[0].outcome
            for face in range(1, 7)
        )
        for passes in ((4, 4), (4, 5))
    )
    assert tuple(columns) == ARRIVALS[army]


@pytest.mark.rule("SA-156")
@pytest.mark.parametrize(
    ("tactics", "attacks", "guns"),
    [("defend", ["sniper"], []), ("attack", [], ["light-machine-gun"])],
)
def test_a_free_company_sends_a_sniper_to_defend_and_a_gun_to_attack(tactics, attacks, guns):
    drill = reinforced(4, {"SA-156": [1, 6, 1]}, army="free-company", ours={"tactics": tactics})
    assert (shots(drill, ""), assets(drill, "red")) == (attacks, guns)


@pytest.mark.rule("SA-155")
@pytest.mark.parametrize(
    ("army", "face", "mishap"),
    [
        ("star-army", 3, "sniper"),
        ("star-army", 5, "mine"),
        ("rebels", 4, "mine"),
        ("rebels", 5, "spider hole"),
        ("rebels", 6, "mortars"),
        ("free-company", 6, "mortars"),
        ("pdf", 6, "artillery"),
        ("hishen", 4, "spider hole"),
    ],
)
def test_each_army_has_its_own_events(army, face, mishap):
    always = {
        "SA-156": [1],
        "SA-157": [6, 1, 1, 1, 2],
        "SA-164": [3],
        "SA-159": [3, 2],
        "SA-073": [6],
        "SA-181": [1],
        "SA-149": [1],
        "SA-040": [1],
        "SA-082": [1],
        "SA-084": [1],
    }
    assert (
        event(face, army=army, always=always, red=unit("a", LASER, *row(1, 100, 100)))
        .rolls("SA-155")[-1]
        .outcome
        == mishap
    )


@pytest.mark.rule("SA-155")
@pytest.mark.parametrize(("faces", "victim"), [([2, 1], "a.1"), ([3, 3, 1, 2], "b.1")])
def test_head_to_head_the_higher_roll_suffers_the_event(faces, victim):
    drill = duel(
        apart=80,
        ours={"investment": 3},
        theirs={"investment": 3},
        options={"random_events": True},
        dice={"SA-037": [1, 1], "SA-155": [*faces, 1, 6, 1], "SA-073": [1]},
        always={"SA-156": [1]},
    )
    assert [attack.target for attack in drill.events(events.AttackMade)] == [victim]


@pytest.mark.rule("SA-136")
def test_grounded_aircraft_neither_strafe_nor_land_troops():
    assert pieces(reinforced(2, army="iss", weather="terrible"), "red", "aircraft") == []
    drill = mission(
        "patrol",
        unit("a", LASER),
        ours={"insertion": None, "army": "iss", "world": "contesting"},
        weather="terrible",
    ).skip_to("orders")
    assert (drill.piece("a.1").on_table, pieces(drill, "red", "aircraft")) == (True, [])


@pytest.mark.rule("SA-164")
def test_mortars_need_an_observer():
    assert reinforced(1, army="pdf").refused("call-fire", at=at(10, 100)).code == "no-sight"
    drill = reinforced(1, army="pdf", terrain=[area("rocks", 0, 50, 200, 3)])
    assert (drill.decision.kind, shots(drill, "")) == ("orders", [])


@pytest.mark.rule("SA-165")
@pytest.mark.parametrize(("faces", "chooser"), [([1, 1], "red"), ([1, 6], "blue")])
def test_who_picks_the_units_that_are_bombed(faces, chooser):
    blue = [unit(f"b{n}", RIFLE, (70 + 10 * n, 100)) for n in range(6)]
    assert reinforced(2, {"SA-165": faces}, blue=blue).skip_to("bombed").decision.side == chooser


@pytest.mark.rule("SA-165")
def test_bombs_that_fall_short_hit_friends():
    drill = reinforced(2, {"SA-165": [6, 6, 3]}).default()
    assert (fate(drill, "a.1"), fate(drill, "b.1")) == ("killed", "fit")


@pytest.mark.rule("SA-167")
@pytest.mark.parametrize(("successes", "duels"), [(1, 2), (2, 1)])
def test_a_gunship_beaten_by_two_breaks_off(successes, duels):
    blue = [unit("b", RIFLE, (100, 80)), unit("c", RIFLE, (100, 120)), unit("d", RIFLE, (107, 140))]
    dice = {"SA-166": [4, 1, 3, 3], "SA-167": [*[1] * successes, *[6] * (9 - successes)]}
    drill = reinforced(2, dice, army="iss", blue=blue, always={"SA-167": [6]})
    assert len(drill.rolls("SA-167")) == 2 * duels


@pytest.mark.rule("SA-171")
@pytest.mark.parametrize(("face", "stays"), [(3, 1), (4, 0)])
def test_in_an_attack_a_truck_rolls_to_stay_when_its_squad_gets_down(face, stays):
    drill = mission(
        "attack",
        unit("a", LASER, rep=3),
        ours={"insertion": "truck"},
        dice={"SA-171": [face]},
        terrain=[area("rocks", 0, 22, 36, 2)],
    )
    drill.skip_to("orders").do("drive", path=at(18, 14), stop="yes")
    assert (drill.piece("a.1").on_table, drill.rolls("SA-171")) == (False, [])
    while "disembark" not in drill.verbs:
        drill.default()
    assert len(pieces(next_orders(drill.do("disembark")), "red", "vehicle")) == stays


@pytest.mark.rule("SA-172")
def test_a_pilot_who_evades_counts_one_rep_lower_next_time():
    blue = [unit("b", RIFLE, (22, 2), rep=2), unit("c", RIFLE, (22, 8), rep=2)]
    drill = flown_in({"SA-172": [3, 3, 1, *[6] * 12], "SA-037": [3, 6]}, theirs={"units": blue})
    assert thrown(drill, "SA-172")[2:] == [2, 5, 2, 4]


@pytest.mark.rule("SA-165")
@pytest.mark.parametrize(("enemy", "dice", "dead"), [(4, 2, 2), (5, 1, 2)])
def test_a_weaker_side_bombs_with_one_die_and_half_its_investment_rounded_up(enemy, dice, dead):
    drill = battle(
        unit("a", LASER, (100, 10)),
        [unit(f"b{n}", RIFLE, (70 + 10 * n, 100)) for n in range(6)],
        ours={"investment": 3},
        theirs={"investment": enemy},
        options={"reinforcements": True, "ungated_reinforcements": True},
        dice={"SA-037": [4, 3], "SA-161": [1, 1], "SA-162": [2], "SA-165": [1, 6]},
        always=OFF_BOARD,
    ).skip_to("orders")
    assert (thrown(drill, "SA-165"), 7 - len(pieces(drill, "blue", "infantry"))) == ([dice], dead)


@pytest.mark.rule("SA-156")
def test_a_sniper_favours_a_special_weapon():
    red = unit("a", LASER, *row(2, 50), assets=["plasma-gun"])
    assert fate(event(1, {"SA-156": [3, 3, 4]}, red), "a.2") == "killed"


@pytest.mark.rule("SA-157")
def test_a_gun_team_in_a_spider_hole_fires_and_does_not_charge():
    drill = event(3, {"SA-157": [1, 1, 6]})
    assert "heavy-machine-gun" in [attack.weapon for attack in drill.events(events.AttackMade)]
    assert (len(units(drill, "blue", "team")[0].pieces), drill.rolls("SA-084")) == (3, [])


@pytest.mark.rule("SA-160")
@pytest.mark.parametrize(
    ("faces", "result"),
    [([1, 1, 3], "killed"), ([1, 1, 4], "out-of-the-fight"), ([1, 6], "stunned")],
)
def test_the_occupants_of_a_building_that_collapses(faces, result):
    red = [unit("a", LASER, (100, 96)), unit("c", LASER, *row(2, 110, 110), rep=1)]
    drill = battle(
        red,
        terrain=[area("building", 98, 98, 3, 3)],
        ours={"investment": 3},
        theirs={"seats": [], "investment": 3},
        options={"random_events": True},
        dice={"SA-037": [3, 2, 3, 3, 1, 2], "SA-160": [3, 3, *faces]},
        always=OFF_BOARD | {"SA-155": [6], "SA-112": [1], "SA-049": [1]},
    )
    drill.dice("SA-155", 1, 6, 6).do("enter")
    while not drill.rolls("SA-160"):
        drill.default()
    assert fate(drill, "a.1") == result


@pytest.mark.rule("SA-161")
def test_a_reinforcing_marker_avoids_a_section_that_the_enemy_holds():
    drill = mission(
        "patrol",
        unit("a", LASER, (30, 30)),
        markers=0,
        terrain=[area("rocks", 23, 0, 2, 36)],
        theirs={"investment": 4},
        options={"reinforcements": True},
        dice={"SA-037": [3, 4], "SA-161": [1, 1, 3]},
    )
    assert [p.at for p in pieces(drill, "blue", "marker")] == [at(18, 30)]
