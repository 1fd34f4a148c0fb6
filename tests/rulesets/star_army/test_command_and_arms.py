"""The chain of command under losses, and the weapons as they perform in play."""

import pytest

from enfilade_engine.rulesets.star_army import terms as t
from enfilade_engine.testing import at
from tests.rulesets.star_army.positions import (
    BTA,
    BUG,
    LASER,
    PDF,
    acted,
    area,
    arranged,
    battle,
    duel,
    needed,
    row,
    shots,
    thrown,
    unit,
)


def platoon():
    return [
        unit("hq", PDF, (50, 10), command="platoon", platoon=1, rep=5),
        unit("a", PDF, (53, 10), platoon=1, rep=4, leaders=1),
        unit("c", PDF, (56, 10), platoon=1, rep=2, leaders=1),
    ]


@pytest.mark.rule("SA-036")
def test_the_first_squad_leader_takes_over_the_platoon():
    drill = battle(platoon()).skip_to("orders")
    drill.table.set(drill.piece("hq.1"), t.STATUS, "out-of-the-fight")
    assert acted(drill, turn=2) == ["a.1", "c.1"]


@pytest.mark.rule("SA-035")
def test_only_the_senior_leader_rolls_a_leader_die():
    drill = battle(unit("x", LASER, (56, 2)), platoon()).do("fire", target="c.1")
    assert {roll.subject for roll in drill.rolls("SA-035")} == {"hq.1"}


@pytest.mark.rule("SA-033")
def test_a_company_activates_on_its_commander():
    force = [
        unit("co", PDF, (50, 10), command="company", rep=4),
        unit("a", PDF, (53, 10), platoon=1, rep=2),
        unit("c", PDF, (56, 10), platoon=2, rep=2),
    ]
    assert acted(battle(force)) == ["co.1", "a.1", "c.1"]


@pytest.mark.rule("SA-023")
@pytest.mark.rule("SA-024")
@pytest.mark.rule("SA-026")
@pytest.mark.parametrize(
    ("profile", "asset", "dice", "impacts", "reach"),
    [
        (PDF, None, 3, [3, 2], 48),
        ("pdf-gunner", None, 4, [3, 2, 0], 48),
        ("pdf-leader", None, 3, [1, 0], 24),
        (LASER, None, 1, [4, 3, 2], 48),
        ("star-army-gunner", None, 3, [4, 3, 2], 48),
        ("grath-soldier", None, 3, [4, 3, 2], 48),
        ("grath-leader", None, 3, [5, 4, 2], 24),
        (PDF, "heavy-machine-gun", 4, [5, 4, 1], 60),
        (PDF, "light-machine-gun", 6, [3, 2, 0], 48),
        (PDF, "rocket-launcher", 1, [6, 5, 5], 48),
        ("pdf-leader", "law", 1, [6, 5, 5], 36),
        ("pdf-leader", "plasma-gun", 1, [6, 6, 5], 24),
    ],
)
def test_weapons_have_their_listed_dice_impacts_and_range(profile, asset, dice, impacts, reach):
    a = {"assets": [asset], "set_up": True} if asset else {}
    fired = [
        duel(
            profile, apart=reach, a=a, b={"armour": armour}, always={"SA-071": [6], "SA-073": [1]}
        ).do("fire")
        for armour in ("soft", "hard", "exo")[: len(impacts)]
    ]
    assert (thrown(fired[0], "SA-071"), [needed(drill, "SA-073")[0] for drill in fired]) == (
        [dice],
        impacts,
    )
    assert "fire" not in duel(profile, apart=reach + 0.1, a=a).verbs


@pytest.mark.rule("SA-092")
@pytest.mark.parametrize(
    ("profile", "weapons", "impact", "speed"),
    [
        ("pdf-light-tank", 2, 2, 18),
        ("pdf-medium-tank", 3, 3, 18),
        ("star-army-apc", 2, 2, 12),
        ("star-army-light-tank", 2, 2, 18),
        ("star-army-medium-tank", 3, 4, 18),
        ("star-army-heavy-tank", 4, 5, 12),
        ("hishen-medium-tank", 2, 3, 18),
        ("hishen-heavy-tank", 3, 4, 12),
    ],
)
def test_each_vehicle_against_a_medium_tank(profile, weapons, impact, speed):
    drill = duel(profile, "pdf-medium-tank", 20, dice={"SA-099": [1, 1]}, always={"SA-103": [6]})
    assert drill.slot("drive", by="country").allowance == speed * 1000
    assert (len(shots(drill.do("fire"), "a.1")), needed(drill, "SA-103")) == (weapons, [impact])


@pytest.mark.rule("SA-076")
@pytest.mark.parametrize(("faces", "rounds"), [((1, 1), ["grenade-launcher"]), ((1, 6), [])])
def test_a_launcher_is_readied_as_it_fires(faces, rounds):
    assert shots(duel("star-army-grenadier", dice={"SA-076": faces}).do("fire"), "a.1") == rounds


@pytest.mark.rule("SA-110")
@pytest.mark.parametrize(("apart", "impact"), [(4, 3), (1.5, 5)])
def test_a_placed_satchel_adds_two(apart, impact):
    drill = duel(
        PDF,
        "pdf-medium-tank",
        apart,
        a={"assets": ["satchel-charge"]},
        dice={"SA-101": [1, 1]},
        always={"SA-103": [6]},
    )
    assert needed(drill.do("fire"), "SA-103") == [impact]


@pytest.mark.rule("SA-087")
@pytest.mark.parametrize(("choice", "dice"), [("drop", 4 + 2 + 2 + 1), ("keep", 4 + 2 + 2 + 1 - 2)])
def test_a_charged_bearer_drops_his_wounded_or_fights_worse(choice, dice):
    drill = battle(
        unit("a", PDF, *row(2, 10)), unit("b", PDF, (51, 16)), always={"SA-082": [1], "SA-084": [1]}
    )
    arranged(drill, ("a.2", t.STATUS, "out-of-the-fight")).do("pick-up").skip_to(
        "orders", side="blue"
    )
    assert thrown(drill.do("charge").do("choose", choice=choice), "SA-084")[1] == dice


@pytest.mark.rule("SA-012")
@pytest.mark.parametrize(("profile", "crosses"), [(BTA, True), (LASER, False)])
def test_bta_walks_under_water(profile, crosses):
    assert (
        duel(profile, terrain=[area("deep-water", 0, 12, 100, 2)])
        .preview("move", path=[at(50, 16)])
        .legal
        == crosses
    )


@pytest.mark.rule("SA-125")
def test_a_player_may_send_bugs_to_join_others():
    drill = battle(
        unit("a", PDF, (50, 10)),
        [unit("b", BUG, (50, 60)), unit("c", BUG, (80, 60))],
        theirs={"army": "bugs"},
    ).do("done")
    assert drill.do("choose", choice="c.1").piece("b.1").at == at(62, 60)


@pytest.mark.rule("SA-040")
@pytest.mark.parametrize("side", ["friend", "enemy"])
def test_a_move_that_shifts_nobody_is_refused(side):
    mover, other = unit("a", PDF, (50, 10)), unit("c", PDF, (51, 10), rep=1)
    drill = battle([mover, other]) if side == "friend" else battle(mover, other)
    assert drill.refused("move", path=[at(51, 10)]).code == "occupied"
    assert drill.do("move", path=[at(49, 10)]).piece("a.1").at == at(49, 10)
