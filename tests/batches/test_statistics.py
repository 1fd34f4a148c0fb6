from math import sqrt

import pytest

from enfilade_service.batches.statistics import Figure, mean, rate, rate_difference


@pytest.mark.parametrize(
    ("wins", "games", "low", "high"),
    [(5, 10, 0.2366, 0.7634), (0, 10, 0, 0.2775), (81, 263, 0.2553, 0.3662)],
)
def test_a_rate_has_wilsons_interval(wins, games, low, high):
    found = rate([True] * wins + [False] * (games - wins))
    assert found == pytest.approx((wins / games, low, high), abs=1e-4)


@pytest.mark.parametrize(("count", "t"), [(2, 12.706), (6, 2.571), (10, 2.262), (100, 1.984)])
def test_a_mean_has_students_interval(count, t):
    half = t / sqrt(count - 1)
    assert mean([2, 4] * (count // 2)) == pytest.approx((3, 3 - half, 3 + half), abs=3e-3)


def test_only_the_pairs_that_differ_widen_a_difference():
    pairs = [(False, True)] * 19 + [(True, False)] * 9 + [(True, True)] * 70
    half = 1.96 * sqrt((0.2 + 0.1 - 0.1**2) / 100)
    assert rate_difference(pairs) == pytest.approx((10 / 98, 0.1 - half, 0.1 + half), abs=1e-4)


def test_too_few_games_give_no_interval():
    assert mean([4]) == Figure(4, None, None)
    assert mean([]) == rate([]) == rate_difference([]) == Figure(None, None, None)
