"""Each expected value is the chance to hit times the chance to kill, from the book's tables.

The book gives no whole profiles, so house rules fix whatever a case depends on.
"""

from fractions import Fraction as F  # noqa: N817

import pytest

from enfilade_engine.odds import Force
from tests.odds.matchups import exact_odds, gaining, losing


def shot(weapon, apart, *, finder="standard", cover=False, then="", rules=None, **target):
    target = {"armour": 5, "size": "normal", "mobility": "tracked", "stealth": False} | target
    target["speed"] = "mechanised"
    house_rules = {
        "profiles.medium-tank.mounts": [{"weapon": weapon}],
        "profiles.medium-tank.range_finder": finder,
        **{f"profiles.light-tank.{key}": value for key, value in target.items()},
        **(rules or {}),
    }
    arguments = {"weapon": weapon} | ({"then": then} if then else {})
    return exact_odds(
        "sol-prime",
        Force("medium-tank", side_keys={"technology": "laser"}),
        Force("light-tank", side_keys={"technology": "laser"}),
        apart,
        cover=cover,
        arguments=arguments,
        house_rules=house_rules,
    )


GUN = {"weapons.tank-gun.range": 12, "weapons.tank-gun.vehicle": 3}


@pytest.mark.parametrize(
    ("weapon", "apart", "terms", "hits", "kills"),
    [
        ("laser-cannon", 10, {}, F(12, 20), F(4, 6)),  # D20 + 1 >= 10; D6 + 3 > 5
        ("laser-cannon", 10, {"then": "full"}, F(9, 20), F(4, 6)),  # D20 - 2 >= 10
        ("laser-cannon", 10, {"cover": "woods"}, F(11, 20), F(4, 6)),
        ("laser-cannon", 10, {"stealth": True, "finder": "advanced"}, F(11, 20), F(4, 6)),
        ("laser-cannon", 20, {"size": "very-large"}, F(4, 20), F(3, 6)),  # +2 to hit, -1 to kill
        ("laser-cannon", 20, {"size": "very-small", "finder": "advanced"}, F(1, 20), F(5, 6)),
        ("heavy-laser-cannon", 15, {"armour": 6}, F(11, 24), F(4, 6)),
        ("ion-cannon", 5, {"armour": 6, "finder": "primitive"}, F(16, 20), F(5, 6)),
        ("tank-gun", 3, {"rules": GUN, "armour": 6}, F(11, 12), F(5, 6)),  # short range: +2
        ("tank-gun", 9, {"rules": GUN, "armour": 6}, F(5, 12), F(2, 6)),  # long range: -1
        ("he-missile", 15, {"size": "large"}, F(8, 10), F(4, 6)),  # D10 + 1 >= 4
        ("he-missile", 15, {"size": "large", "cover": "woods"}, F(7, 10), F(4, 6)),
    ],
)  # fmt: skip
def test_one_shot_at_a_tank(weapon, apart, terms, hits, kills):
    assert losing(shot(weapon, apart, **terms), 1) == hits * kills


def test_a_wheeled_vehicle_is_immobilised_on_a_tie():
    assert gaining(shot("laser-cannon", 10, mobility="wheeled"), "immobilised") == F(12, 20) / 6


def test_close_combat_counts_every_tie_as_an_even_chance():
    """Flank armour 4 against 3 wins 21 throws in 36, and ties 5."""
    laser = {"technology": "laser"}
    forces = Force("medium-tank", side_keys=laser), Force("light-tank", side_keys=laser)
    odds = exact_odds("sol-prime", *forces, 5, verb="assault")
    assert losing(odds, 1) == F(21, 36) + F(5, 72)
