from collections import Counter
from fractions import Fraction
from math import comb

import pytest

from enfilade_engine.kernel import Command, Table
from enfilade_engine.kernel.enumeration import enumerate_outcomes
from enfilade_engine.kernel.events import DiceRolled
from enfilade_engine.rulesets.one_page import terms as t
from enfilade_engine.testing import at
from tests.rulesets.one_page.positions import area, battle, duel, fallen, row, unit

MISSING = {"OP-17": [1]}
HITTING = {"OP-17": [6], "OP-18": [1]}


def armed(weapon, apart):
    return duel(
        "armed", "militia", apart, profiles={"armed": {"weapons": [weapon]}}, always=MISSING
    )


def dice_thrown(drill):
    return len(drill.do("fire", target="b").rolls("OP-17")[-1].faces)


@pytest.mark.rule("OP-33", "OP-34")
@pytest.mark.parametrize(
    ("weapon", "reach", "dice"),
    [
        ("pistol", 8, 1),
        ("rifle", 24, 1),
        ("assault-rifle", 24, 1),
        ("sniper-rifle", 32, 2),
        ("smg", 16, 3),
        ("lmg", 32, 3),
        ("grenade-launcher", 16, 3),
        ("rpg", 24, 3),
        ("light-at-gun", 32, 3),
        ("light-mortar", 40, 3),
        ("rocket", 40, 6),
        ("missile", 60, 6),
        ("light-cannon", 32, 4),
        ("heavy-cannon", 48, 6),
    ],
)
def test_each_weapon_has_its_range_and_fire_points(weapon, reach, dice):
    assert armed(weapon, reach + 0.1).refused("fire", target="b").code == "no-target"
    drill = armed(weapon, reach)
    assert dice_thrown(drill) == dice
    assert ("fire" in drill.verbs) == (weapon not in ("rocket", "missile"))


@pytest.mark.rule("OP-33")
def test_an_assault_rifle_doubles_at_twelve():
    assert [dice_thrown(armed("assault-rifle", apart)) for apart in (12, 12.1)] == [2, 1]


@pytest.mark.rule("OP-02", "OP-17")
@pytest.mark.parametrize(
    ("training", "needs"), [("green", 6), ("seasoned", 5), ("veteran", 4), ("elite", 4)]
)
def test_dice_hit_on_the_firers_expertise(training, needs):
    dice = {"OP-17": [needs - 1, needs, 1], "OP-18": [6]}
    drill = duel("gunner", "militia", 10, training=training, dice=dice).do("fire", target="b")
    assert len(drill.rolls("OP-18")[0].faces) == 1


@pytest.mark.rule("OP-16")
def test_each_figure_fires_one_weapon_and_fire_may_be_split():
    red = unit("a", {"sergeant": 1, "gunner": 1, "militia": 1}, *row(3, 10))
    blue = [unit("b", "militia", (50, 16)), unit("c", "militia", (60, 30))]
    drill = battle(red, blue, always=MISSING)
    assert drill.choices("split-fire") == ["b", "hold-fire"]
    orders = {
        "a.1:target": "b",
        "a.1:weapon": "pistol",
        "a.2:target": "c",
        "a.3:target": "hold-fire",
    }
    drill.do("split-fire", **orders)
    assert [len(roll.faces) for roll in drill.rolls("OP-17")] == [1, 3]


@pytest.mark.rule("OP-17")
def test_dice_are_shared_among_vehicles_before_rolling():
    blue = unit("b", "apc", (45, 30), (55, 30))
    drill = battle(
        unit("a", "tank", (50, 10)), blue, dice={"OP-17": [1, 6, 6, 1]}, always={"OP-18": [6]}
    )
    assert drill.refused("fire", target="b", **{"a.1:dice": {"b.1": 5}}).rule == "OP-17"
    drill.do("fire", target="b", **{"a.1:dice": {"b.1": 1, "b.2": 3}})
    assert [(roll.subject, len(roll.faces)) for roll in drill.rolls("OP-18")] == [("b.2", 2)]


@pytest.mark.rule("OP-18")
@pytest.mark.parametrize(
    ("profile", "save"), [("militia", 6), ("trooper", 5), ("sapper", 4), ("power-trooper", 3)]
)
def test_personal_armour_saves(profile, save):
    drill = duel("militia", profile, 10, dice={"OP-17": [6, 6], "OP-18": [save, save - 1]})
    assert drill.do("fire", target="b").decision.kind == "orders"
    assert drill.do("fire", target="b").decision.kind == "take-losses"


@pytest.mark.rule("OP-18")
def test_the_owner_shares_hits_among_mixed_armour():
    blue = unit("b", {"militia": 2, "power-trooper": 2}, *row(4, 20))
    drill = battle(unit("a", "gunner", (50, 10)), blue, always={"OP-17": [6], "OP-18": [6]})
    drill.do("fire", target="b").do("assign-hits", hits={"power": 2, "light": 1})
    assert [(roll.needed, len(roll.faces)) for roll in drill.rolls("OP-18")] == [(3, 2), (6, 1)]


def raked(training):
    blue = unit("b", "militia", *row(6, 20), training=training)
    return battle(unit("a", "gunner", *row(2, 10)), blue, always=HITTING).do("fire", target="b")


@pytest.mark.rule("OP-02", "OP-19")
@pytest.mark.parametrize(
    ("training", "limit"), [("green", 1), ("seasoned", 2), ("veteran", 3), ("elite", 4)]
)
def test_the_owner_may_turn_hits_into_suppression_up_to_the_limit(training, limit):
    drill, figures = raked(training), [f"b.{n}" for n in range(1, 7)]
    assert drill.decision.side == "blue"
    assert drill.refused("take-losses", suppressed=figures[: limit + 1]).rule == "OP-19"
    drill.do("take-losses", suppressed=figures[:limit], casualties=figures[limit:])
    assert fallen(drill, "b") == figures[limit:]
    assert all(drill.piece(figure)[t.SUPPRESSED] for figure in figures[:limit])


@pytest.mark.rule("OP-19")
def test_markers_already_there_count_against_the_limit():
    blue = unit("b", "militia", *row(3, 20), training="green")
    drill = battle(unit("a", "militia", (50, 10)), blue, always=HITTING)
    drill.do("fire", target="b").do("take-losses", suppressed=["b.1"]).do("fire", target="b")
    assert drill.refused("take-losses", suppressed=["b.2"]).code == "unknown-argument"


@pytest.mark.rule("OP-20", "OP-21")
@pytest.mark.parametrize("face", [1, 6])
def test_suppression_hinders_one_activation_roll_and_then_clears(face):
    blue = unit("b", "militia", *row(4, 20))
    drill = battle(unit("a", "sniper", (50, 10)), blue, always=HITTING).dice("OP-07", face)
    drill.do("fire", target="b").do("take-losses", suppressed=["b.1", "b.2"]).do("done")
    assert drill.modifiers("OP-07") == {"suppressed": -2}
    assert not any(piece[t.SUPPRESSED] for piece in drill.state.pieces.values())


@pytest.mark.rule("OP-20")
def test_a_suppressed_figure_does_not_fire():
    drill = battle(
        unit("a", "militia", *row(3, 10)), unit("b", "militia", (50, 20)), always=MISSING
    )
    drill.table.set(drill.piece("a.1"), t.SUPPRESSED, True)
    assert dice_thrown(drill.do("aim")) == 2


@pytest.mark.rule("OP-14")
def test_aim_helps_one_fire_action_and_does_not_stack():
    drill = duel("militia", "militia", 10, always={"OP-17": [3], "OP-18": [6]}).do("aim")
    assert "aim" not in drill.verbs
    drill.do("move", path=at(51, 10)).skip_to(turn=2).do("fire", target="b").do("fire", target="b")
    assert [roll.result for roll in drill.rolls("OP-17")] == [1, 0]


@pytest.mark.rule("OP-26")
@pytest.mark.parametrize(("kind", "needs"), [("woods", 4), ("rubble", 5), ("bunker", 6)])
def test_cover_worsens_the_hit_number(kind, needs):
    keys = {
        "terrain": [area(kind, 40, 20, 20, 10)],
        "house_rules": {"training.veteran.expertise": 3},
    }
    drill = duel("sniper", "militia", 10, dice={"OP-17": [needs - 1, needs], "OP-18": [6]}, **keys)
    assert drill.do("fire", target="b").rolls("OP-17")[0].result == 1


@pytest.mark.rule("OP-14", "OP-26")
def test_cover_stops_at_six_so_that_aimed_fire_hits_on_five():
    dice = {"OP-17": [4, 5], "OP-18": [6]}
    drill = duel("sniper", "militia", 10, terrain=[area("bunker", 40, 20, 20, 10)], dice=dice)
    assert drill.do("aim").do("fire", target="b").rolls("OP-17")[0].result == 1


@pytest.mark.rule("OP-26")
@pytest.mark.parametrize(("width", "cover"), [(2, 0), (4, -1)])
def test_cover_needs_half_the_unit(width, cover):
    blue, woods = unit("b", "militia", *row(4, 21)), area("woods", 49, 20, width, 3)
    drill = battle(unit("a", "militia", (50, 10)), blue, terrain=[woods], always=MISSING)
    assert drill.do("fire", target="b").modifiers("OP-17").get("cover", 0) == cover


@pytest.mark.rule("OP-26")
@pytest.mark.parametrize(("south", "cover"), [(20.25, -2), (15, 0), (22.25, 0)])
def test_a_wall_covers_those_touching_it_from_fire_that_crosses_it(south, cover):
    drill = duel(
        "militia", "militia", 10, terrain=[area("wall", 40, south, 20, 0.5)], always=MISSING
    )
    assert drill.do("fire", target="b").modifiers("OP-17").get("cover", 0) == cover


@pytest.mark.rule("OP-27")
def test_deep_cover_conceals_except_from_close_by_in_the_same_cover():
    def can_fire(apart, south):
        return (
            "fire"
            in duel("militia", "militia", apart, terrain=[area("woods", 30, south, 40, 30)]).verbs
        )

    assert [can_fire(10, 18.5), can_fire(10, 18.4)] == [True, False]
    assert [can_fire(6, 2), can_fire(6.1, 2)] == [True, False]


def test_a_thirty_dice_volley_with_saves_is_enumerated_exactly():
    red = unit("a", "gunner", *row(10, 10), training="veteran")
    drill = battle(red, unit("b", "trooper", *row(10, 20)))
    answer = drill.decision.accept(Command("fire", {"target": "b"}))

    def unsaved_hits(dice):
        table = Table(drill.game.scenario, drill.game.view("red").copy(), dice)
        next(drill.decision.option("fire").trial(table, answer), None)
        passed = Counter({e.rule: e.result for e in table.emitted if isinstance(e, DiceRolled)})
        return passed["OP-17"] - passed["OP-18"]

    # Each die hits on 4+ and then beats a 5+ save: 1/2 of 2/3.
    each = Fraction(1, 3)
    binomial = {n: comb(30, n) * each**n * (1 - each) ** (30 - n) for n in range(31)}
    assert enumerate_outcomes(unsaved_hits) == binomial


@pytest.mark.rule("OP-26")
def test_a_wall_is_no_cover_once_a_firer_has_outflanked_it():
    red, wall = unit("a", "militia", (50, 10), (65, 21.5)), area("wall", 45, 20.25, 10, 0.5)
    drill = battle(red, unit("b", "militia", (50, 21.5)), terrain=[wall], always=MISSING)
    assert drill.do("fire", target="b").modifiers("OP-17") == {}


@pytest.mark.rule("OP-27")
def test_a_firer_outside_the_cover_cannot_see_deep_into_it_from_close_by():
    assert (
        "fire" not in duel("militia", "militia", 5, terrain=[area("woods", 30, 12, 40, 30)]).verbs
    )


@pytest.mark.rule("OP-16")
def test_only_figures_in_range_can_be_hit():
    blue = unit("b", "militia", (50, 30), (50, 50), training="green")
    drill = battle(unit("a", "gunner", (50, 10)), blue, always=HITTING).do("fire", target="b")
    assert [drill.piece(figure).removed for figure in ("b.1", "b.2")] == ["killed", ""]


@pytest.mark.rule("OP-34")
def test_a_scenario_may_give_further_rockets():
    red = unit("a", "rocketeer", (50, 10), extra_shots=1)
    drill = battle(red, unit("b", "apc", (50, 40)), always=MISSING)
    drill.do("fire", target="b").do("fire", target="b")
    assert "fire" not in drill.skip_to(turn=2).verbs
