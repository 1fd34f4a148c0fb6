"""Snipers, spider holes, mines and stray shells."""

import pytest

from enfilade_engine.kernel import events
from enfilade_engine.testing import at
from tests.rulesets.star_army.missions.openings import OFF_BOARD
from tests.rulesets.star_army.positions import (
    LASER,
    area,
    areas,
    battle,
    duel,
    fate,
    needed,
    reaction,
    row,
    shots,
    unit,
    units,
)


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
