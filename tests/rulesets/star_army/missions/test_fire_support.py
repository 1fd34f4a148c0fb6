"""Mortars, bombers and gunships."""

import pytest

from enfilade_engine.kernel import events
from enfilade_engine.rulesets.star_army import terms as t
from enfilade_engine.testing import at
from tests.rulesets.star_army.missions.openings import OFF_BOARD, flown_in, reinforced
from tests.rulesets.star_army.positions import (
    LASER,
    RIFLE,
    area,
    battle,
    fate,
    mission,
    pieces,
    row,
    shots,
    thrown,
    unit,
)


def strafed(faces):
    dice = {"SA-166": [4, 1, 3, 3], "SA-167": faces}
    return reinforced(2, dice, army="iss", blue=unit("b", RIFLE, *row(6, 100, 97)))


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
