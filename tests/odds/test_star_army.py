"""One laser shot between Star Army soldiers, worked through the book's three tables in turn."""

from fractions import Fraction as F  # noqa: N817

import pytest

from tests.odds.matchups import exact_odds, force, losing


def ending(odds, status):
    return odds.chance(
        lambda outcome: any(effect.value == status for effect in outcome.effects)
    ).value


@pytest.mark.parametrize(
    ("rep", "cover", "hits", "armour", "impact", "target_rep", "passes"),
    [
        # D6 + Rep + 1 must reach 8, or 9 if concealed, or 10 in cover. The last column holds the
        # chances of passing 0, 1 and 2 dice to recover from being knocked down.
        (4, False, F(4, 6), "hard", 3, 4, (F(1, 9), F(4, 9), F(4, 9))),
        (5, False, F(5, 6), "hard", 3, 4, (F(1, 9), F(4, 9), F(4, 9))),
        (6, False, F(6, 6), "hard", 3, 4, (F(1, 9), F(4, 9), F(4, 9))),
        (3, False, F(3, 6), "hard", 3, 4, (F(1, 9), F(4, 9), F(4, 9))),
        (4, "woods", F(2, 6), "hard", 3, 4, (F(1, 9), F(4, 9), F(4, 9))),
        (5, "rocks", F(3, 6), "hard", 3, 3, (F(1, 4), F(2, 4), F(1, 4))),
        (4, "scrub", F(3, 6), "hard", 3, 5, (F(1, 36), F(10, 36), F(25, 36))),
        (4, False, F(4, 6), "soft", 4, 4, (F(1, 9), F(4, 9), F(4, 9))),
        (4, False, F(4, 6), "soft", 4, 3, (F(1, 4), F(2, 4), F(1, 4))),
        # Exo-armour rolls three dice to recover.
        (4, False, F(4, 6), "exo", 2, 4, (F(1, 27), F(6, 27), F(20, 27))),
        (5, "woods", F(3, 6), "exo", 2, 3, (F(1, 8), F(3, 8), F(4, 8))),
    ],
)  # fmt: skip
def test_one_shot(rep, cover, hits, armour, impact, target_rep, passes):
    target = force(
        "ranger-soldier" if armour == "exo" else "star-army-soldier", rep=target_rep, armour=armour
    )
    odds = exact_odds("star-army", force("star-army-soldier", rep=rep), target, 20, cover=cover)
    knocked_down = F(6 - impact, 6)
    assert losing(odds, 1) == hits * (F(1, 6) + knocked_down * passes[0])
    assert ending(odds, "out-of-the-fight") == hits * (F(impact - 1, 6) + knocked_down * passes[1])
    assert ending(odds, "stunned") == hits * knocked_down * passes[2]
