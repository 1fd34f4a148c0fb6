"""Each expected value is worked out from the book's tables, with no rule code."""

from fractions import Fraction as F  # noqa: N817
from math import comb

import pytest

from enfilade_engine import Command, odds_of
from tests.odds.matchups import exact_odds, force, gaining, losing
from tests.rulesets.one_page.positions import battle, unit


def shots(attacker, training, target, apart, **terms):
    return exact_odds("one-page", force(attacker, training=training), target, apart, **terms)


def binomial(dice, each, successes):
    return comb(dice, successes) * each**successes * (1 - each) ** (dice - successes)


@pytest.mark.parametrize(
    ("training", "target", "cover", "hits", "wounds"),
    [
        ("green", "militia", False, F(1, 6), F(5, 6)),
        ("seasoned", "trooper", False, F(2, 6), F(4, 6)),
        ("veteran", "sapper", False, F(3, 6), F(3, 6)),
        ("elite", "power-trooper", False, F(3, 6), F(2, 6)),
        ("veteran", "militia", "woods", F(2, 6), F(5, 6)),
        ("veteran", "militia", "building", F(1, 6), F(5, 6)),
        ("seasoned", "militia", "bunker", F(1, 6), F(5, 6)),
    ],
)
def test_one_rifle_shot(training, target, cover, hits, wounds):
    odds = shots("militia", training, target, 20, cover=cover)
    assert gaining(odds, "suppressed") == hits * wounds


@pytest.mark.parametrize(("apart", "dice"), [(12, 2), (12.1, 1)])
def test_an_assault_rifle_doubles_its_dice_up_close(apart, dice):
    odds = shots("trooper", "veteran", "militia:3", apart)
    assert gaining(odds, "suppressed") == 1 - (1 - F(1, 2) * F(5, 6)) ** dice


def test_a_volley_of_thirty_dice_is_exact():
    odds = shots("gunner:10", "veteran", force("trooper:30", training="green"), 10)
    each = F(1, 2) * F(4, 6)
    # Green troops may take one hit as a suppression.
    for fallen in range(1, 30):
        assert losing(odds, fallen) == binomial(30, each, fallen + 1)
    assert odds.expected_losses["target"] == 30 * each - 1 + (1 - each) ** 30


def test_a_hit_on_a_vehicle_goes_on_to_the_damage_table():
    one_die = {"weapons.rpg.fire_points": 1}
    odds = shots("tank-hunter", "veteran", "walker", 20, house_rules=one_die)
    unsaved = F(1, 2) * F(4, 6)
    assert losing(odds, 1) == gaining(odds, "immobilised") == unsaved / 6
    assert gaining(odds, "stunned") == unsaved * F(2, 6)


def test_a_repeated_damage_result_moves_up_the_table():
    odds = shots("tank-hunter", "veteran", "walker", 20, house_rules={"weapons.rpg.fire_points": 2})
    unsaved = F(1, 2) * F(4, 6)
    # Of two rolls, either may be a 6, or both a 5.
    assert losing(odds, 1) == binomial(2, unsaved, 1) / 6 + unsaved**2 * F(11 + 1, 36)


def test_both_sides_strike_at_once_in_an_assault():
    odds = shots("militia", "veteran", force("trooper", training="green"), 2, verb="assault")
    kills, dies = F(1, 2) * F(4, 6), F(1, 6) * F(5, 6)
    assert (losing(odds, 1), losing(odds, 1, "attacker")) == (kills, dies)
    assert odds.chance(lambda o: o.lost("target") and o.lost("attacker")).value == kills * dies


@pytest.mark.parametrize(("training", "passes"), [("green", F(3, 6)), ("elite", F(5, 6))])
def test_activating_with_no_enemy_in_range(training, passes):
    drill = battle([unit("a", "militia", (9, 9), training=training), unit("b", "militia", (20, 9))])
    odds = odds_of(drill.game, Command("activate", {"unit": "a"}))
    assert odds.rolls[0].results["1 passed"].value == passes
    assert odds.chance(lambda outcome: "2 actions" in outcome.stops_at).value == passes
