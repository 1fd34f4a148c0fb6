"""Each Fire Value is added up from the book's lists, and the faces of a D10 counted from it."""

from fractions import Fraction

import pytest

from tests.odds.matchups import exact_odds, losing


@pytest.mark.parametrize(
    ("firer", "target", "apart", "cover", "singles", "doubles"),
    [
        ("medium-tank:5", "medium-tank:5", 6, False, 5, 4),  # 10 - 1 = 9
        ("medium-tank:5", "medium-tank:5", 6.1, False, 4, 4),  # 10 - 2 = 8
        ("medium-tank:5", "light-tank:4", 10, True, 5, 4),  # 10 - 2 - 1 + 1 + 1 = 9
        ("heavy-tank:3", "light-missile-tank:5", 25, True, 2, 2),  # 10 - 5 - 1 + 2 - 2 = 4
        ("very-heavy-tank:5", "light-tank:3", 5, False, 3, 7),  # 10 - 1 + 3 + 2 = 14
        ("light-missile-tank:5", "heavy-tank:3", 25, False, 2, 2),  # 4 - 2 + 2 = 4
        ("medium-missile-tank:4", "heavy-tank:4", 15, False, 2, 1),  # 4 - 1 = 3
        ("medium-aa-tank:4", "medium-tank:4", 15, False, 1, 0),  # 1
        ("infantry:3", "medium-tank:5", 9, False, 0, 0),  # 4 - 2 - 2 = 0
        ("medium-tank:5", "infantry:4", 4, False, 3, 2),  # 4 + 1 = 5
        ("medium-tank:5", "infantry:4", 4.1, True, 1, 1),  # 4 + 1 - 2 - 1 = 2
        ("medium-aa-tank:3", "power-armour:3", 3, False, 2, 2),  # 3 + 1 = 4
    ],
)  # fmt: skip
def test_one_units_fire(firer, target, apart, cover, singles, doubles):
    odds = exact_odds("prophecy", firer, target, apart, cover=cover)
    assert (losing(odds, 1), losing(odds, 2)) == (Fraction(singles, 10), Fraction(doubles, 10))
