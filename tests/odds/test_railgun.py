"""Each expected value is read off the book's combat chart: faces of a D10 that kill and pin."""

from fractions import Fraction

import pytest

from tests.odds.matchups import exact_odds, force, gaining, losing


@pytest.mark.parametrize(
    ("firer", "troops", "weapon", "target", "apart", "cover", "kills", "pins"),
    [
        ("phalanx", "average", "medium-railgun", "peltast", 10, False, 4, 2),  # 5 pins, 7 kills
        ("phalanx", "average", "medium-railgun", "peltast", 7, False, 5, 2),  # close: +1
        ("phalanx", "average", "medium-railgun", "peltast", 21, False, 3, 2),  # long: -1
        ("phalanx", "average", "medium-railgun", "peltast", 10, "light-woods", 3, 2),  # -1
        ("phalanx", "average", "medium-railgun", "peltast", 10, "urban", 2, 2),  # -2
        ("phalanx", "veteran", "medium-railgun", "phalanx", 10, False, 3, 3),  # 6 and 9, +1
        ("phalanx", "green", "medium-railgun", "phalanx", 10, False, 1, 3),  # -1
        ("phalanx", "elite", "medium-railgun", "paladin", 7, False, 3, 2),  # 9 and 11, +3
        ("peltast", "average", "light-railgun", "phalanx", 8, False, 0, 2),  # 9 and 11
        ("peltast", "average", "light-railgun", "paladin", 5, False, 0, 2),  # 10 pins, +1
        ("paladin", "average", "heavy-railgun", "paladin", 16, False, 2, 3),  # 6 and 9
        ("grenadier", "average", "heavy-missile", "phalanx", 2, False, 2, 3),  # never close
        ("hummer", "average", "small-arms", "militia", 2, False, 5, 2),  # 6 and 8, +2
    ],
)  # fmt: skip
def test_one_shot(firer, troops, weapon, target, apart, cover, kills, pins):
    terms = {"cover": cover, "verb": "fire", "arguments": {"weapon": weapon}}
    odds = exact_odds("railgun", force(firer, troops=troops), target, apart, **terms)
    assert losing(odds, 1) == Fraction(kills, 10)
    assert gaining(odds, "pinned") == Fraction(pins, 10)
