"""Charges, melee and Bugs."""

import pytest

from enfilade_engine.kernel import events
from enfilade_engine.rulesets.star_army import terms as t
from enfilade_engine.testing import at
from tests.rulesets.star_army.positions import (
    BUG,
    PDF,
    area,
    areas,
    as_usual,
    battle,
    duel,
    fate,
    needed,
    next_orders,
    row,
    thrown,
    unit,
)

EVEN = {"SA-082": [1], "SA-084": [1], "SA-085": [1], "SA-048": [1]}
STEADY = {"SA-035": [6, 1]}
BUGS = {"army": "bugs", "seats": []}


def charged(dice=None, red=PDF, blue=PDF, apart=5, **keys):
    return duel(red, blue, apart, dice=dice, always=EVEN, **keys).do("charge")


@pytest.mark.rule("SA-081")
def test_a_charge_that_falls_short_gives_in_sight():
    assert ["charge" in duel(PDF, apart=apart).verbs for apart in (16, 16.1)] == [True, False]
    short, home = charged({"SA-040": [1, 6]}, apart=10), charged({"SA-040": [2, 6]}, apart=10)
    assert (
        thrown(short, "SA-045"),
        thrown(short, "SA-082"),
        thrown(home, "SA-045"),
        thrown(home, "SA-082"),
    ) == ([2], [], [], [2, 2])


@pytest.mark.rule("SA-003")
@pytest.mark.rule("SA-082")
@pytest.mark.parametrize(
    ("keys", "pools"),
    [
        ({}, [2, 2]),
        ({"b": {"facing": 90}}, [2, 1]),
        ({"b": {"facing": 0}}, [2]),
        ({"terrain": [area("rocks", 48, 15.5, 4, 3)]}, [2, 3]),
        ({"red": "grath-soldier"}, [3, 2]),
    ],
)
def test_the_dice_of_a_charge(keys, pools):
    assert thrown(charged(**keys), "SA-082") == pools


@pytest.mark.rule("SA-082")
def test_three_to_one_and_a_leader_tell_in_a_charge():
    drill = battle(
        unit("a", PDF, *row(3, 10), leaders=1), unit("b", PDF, (50, 15)), always=EVEN
    ).do("charge")
    assert (thrown(drill, "SA-082"), thrown(drill, "SA-035")[0]) == ([2, 1], 1)


@pytest.mark.rule("SA-083")
@pytest.mark.parametrize(
    ("faces", "fire", "cohesion", "melee"),
    [
        ([1, 1, 1, 6, 6, 6], [], 1, 2),
        ([1, 1, 6, 6, 6, 6], [], 0, 2),
        ([1, 6, 6, 6, 6, 6], [1], 0, 2),
        ([6] * 6, [3], 0, 2),
        ([6, 6, 6, 1, 1, 1], [3], 1, 0),
    ],
)
def test_the_margin_sets_defensive_fire_and_cohesion(faces, fire, cohesion, melee):
    drill = charged({"SA-082": faces}, "grath-soldier", "grath-soldier")
    assert (
        thrown(drill, "SA-071"),
        len(drill.rolls("SA-048")),
        len(drill.rolls("SA-084")),
        drill.rolls("SA-046"),
    ) == (fire, cohesion, melee, [])


def brawl(dice=None, **keys):
    red, blue = (
        unit("a", PDF, *row(4, 10), armour="soft"),
        unit("b", PDF, *row(2, 15), armour="hard", **keys),
    )
    example = [1, 1, 2, 2, 3, 3, 4, 5, 5, 5, 6, 1, 1, 2, 2, 3, 4, 5, 5, 5, 6]
    drill = battle(red, blue, dice={"SA-084": example} | (dice or {}), always=EVEN)
    return as_usual(drill.do("charge"))


@pytest.mark.rule("SA-002")
@pytest.mark.rule("SA-084")
@pytest.mark.rule("SA-085")
def test_the_melee_example():
    drill = brawl()
    assert [(len(roll.faces), roll.result) for roll in drill.rolls("SA-084")] == [(11, 6), (10, 5)]
    assert (fate(drill), fate(drill, "b.2"), len(drill.rolls("SA-047"))) == (
        "out-of-the-fight",
        "fit",
        1,
    )


@pytest.mark.rule("SA-085")
@pytest.mark.parametrize(("face", "fallen"), [(6, "b.1"), (5, "b.2")])
def test_a_six_hits_a_leader(face, fallen):
    assert fate(brawl({"SA-085": [face]}, leaders=1), fallen) == "out-of-the-fight"


@pytest.mark.rule("SA-085")
def test_a_tie_costs_each_side_one():
    drill = charged()
    assert (fate(drill, "a.1"), fate(drill)) == ("out-of-the-fight", "out-of-the-fight")


@pytest.mark.rule("SA-086")
def test_a_melee_is_continued_or_broken_off():
    drill = brawl(STEADY, leaders=1)
    assert (drill.decision.side, drill.verbs) == ("blue", ["fight-on", "break-off"])
    assert len(drill.do("fight-on").rolls("SA-084")) == 4
    drill = brawl(STEADY, leaders=1).do("break-off")
    assert (len(drill.rolls("SA-045")), drill.piece("b.2")[t.MELEE]) == (1, 0)


def swarm(red, *blue, **keys):
    return battle(
        red,
        list(blue),
        theirs=BUGS,
        always=EVEN | {"SA-109": [1], "SA-103": [6]} | keys.pop("always", {}),
        **keys,
    )


@pytest.mark.rule("SA-122")
def test_bugs_cross_woods_at_full_speed_and_see_through_weather():
    drill = swarm(
        unit("a", PDF, (50, 10)), unit("b", BUG, (50, 50)), terrain=[area("swamp", 0, 30, 100, 30)]
    )
    assert (next_orders(drill).piece("b.1").at, drill.piece("b.1")[t.ARMOUR]) == (
        at(50, 38),
        "hard",
    )
    drill = swarm(
        unit("a", PDF, (50, 10)),
        unit("b", BUG, (50, 50)),
        terrain=[area("wall", 40, 14, 11, 0.5)],
        night=True,
        weather="poor",
    )
    assert thrown(drill.do("move", path=at(58, 10)), "SA-045") == [3]


@pytest.mark.rule("SA-123")
@pytest.mark.parametrize(("gap", "sizes"), [(3, [12, 2]), (3.1, [10, 4])])
def test_bug_groups_merge_up_to_twelve(gap, sizes):
    drill = next_orders(
        swarm(
            unit("a", PDF, (50, 10)),
            unit("b", BUG, *row(10, 90)),
            unit("c", BUG, *row(4, 91 + gap)),
        )
    )
    assert [len(drill.unit(key).pieces) for key in "bc"] == sizes


@pytest.mark.rule("SA-124")
def test_all_bugs_move_from_their_right_before_any_fight():
    drill = swarm(
        unit("a", PDF, (50, 10)),
        unit("b", BUG, (60, 40)),
        unit("c", BUG, (48, 18)),
        unit("e", BUG, (30, 40)),
    )
    begun = [(a.kind, a.actor) for a in drill.do("done").events(events.ActionBegun)]
    assert begun[:4] == [("move", "e.1"), ("move", "c.1"), ("move", "b.1"), ("charge", "c.1")]


@pytest.mark.rule("SA-125")
@pytest.mark.parametrize(("fires", "westward"), [(True, False), (False, True)])
def test_bugs_prefer_infantry_until_a_vehicle_fires_on_them(fires, westward):
    red = [unit("a", "pdf-apc", (70, 20), rep=5), unit("c", PDF, (10, 10))]
    drill = swarm(red, unit("b", BUG, (60, 50)), always={"SA-046": [1, 6, 6]})
    drill = drill.do("fire") if fires else drill
    assert (next_orders(drill).piece("b.1").at.x < 60_000) == westward


@pytest.mark.rule("SA-126")
@pytest.mark.parametrize(
    ("faces", "y", "cohesion"), [([1, 1, 6], 28, 0), ([1, 6, 6], 40, 0), ([6, 6, 6], 40, 1)]
)
def test_bugs_under_fire_rush_halt_or_waver(faces, y, cohesion):
    drill = swarm(unit("a", PDF, (50, 10)), unit("b", BUG, (50, 40)), dice={"SA-046": faces}).do(
        "fire"
    )
    assert (drill.piece("b.1").at, len(drill.rolls("SA-048"))) == (at(50, y), cohesion)


@pytest.mark.rule("SA-127")
def test_bugs_double_their_melee_dice():
    drill = swarm(unit("a", PDF, (50, 10), armour="soft"), unit("b", BUG, (50, 18))).do("done")
    assert thrown(drill, "SA-084")[0] == 2 * (4 + 2 + 2 + 1)


@pytest.mark.rule("SA-128")
def test_each_bug_is_a_satchel_charge():
    drill = (
        swarm(
            unit("a", "pdf-apc", (50, 10)), unit("b", BUG, *row(2, 18)), dice={"SA-046": [1, 6, 6]}
        )
        .do("fire")
        .do("done")
    )
    assert needed(drill, "SA-103") == [4, 4]
    drill = swarm(
        unit("a", "massive-bunker", (50, 10), firepower=12, armour="exo"),
        unit("b", BUG, *row(2, 18)),
    ).do("hold-fire")
    assert areas(drill, "bunker")[0][t.DAMAGE] == 6


@pytest.mark.rule("SA-129")
@pytest.mark.parametrize(
    ("face", "result"), [(1, "killed"), (3, "out-of-the-fight"), (4, "routed")]
)
def test_bugs_hack_at_those_who_run(face, result):
    drill = swarm(
        unit("a", PDF, (50, 10)),
        unit("b", BUG, (50, 18)),
        dice={"SA-082": [1, 1, 1, 6], "SA-048": [6, 6], "SA-129": [face]},
    ).do("done")
    assert fate(drill, "a.1") == result
