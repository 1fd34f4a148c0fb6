"""Figures from a sample of games, each with its 95% interval."""

from collections.abc import Sequence
from fractions import Fraction
from math import sqrt
from statistics import fmean, stdev
from typing import NamedTuple

from enfilade_engine.odds import Chance
from enfilade_engine.odds.chances import Z_95

_T_95 = (12.706, 4.303, 3.182, 2.776)
"""Student's t for 1 to 4 degrees of freedom. Beyond, a series is good to three figures."""


class Figure(NamedTuple):
    """Each part is None if there were too few games to tell."""

    value: float | None
    low: float | None = None
    high: float | None = None


def rate(happened: Sequence[bool]) -> Figure:
    """With Wilson's interval."""
    if not happened:
        return Figure(None)
    chance = Chance(Fraction(sum(happened), len(happened)), len(happened))
    return Figure(float(chance), *chance.interval)


def mean(values: Sequence[int]) -> Figure:
    """With Student's interval."""
    if len(values) < 2:
        return Figure(fmean(values) if values else None)
    middle, half = fmean(values), _t_95(len(values) - 1) * stdev(values) / sqrt(len(values))
    return Figure(middle, middle - half, middle + half)


def rate_difference(pairs: Sequence[tuple[bool, bool]]) -> Figure:
    """The second's rate less the first's, with Bonett and Price's interval for paired games."""
    if not pairs:
        return Figure(None)
    gained, lost, count = pairs.count((False, True)), pairs.count((True, False)), len(pairs) + 2
    middle = (gained - lost) / count
    half = Z_95 * sqrt(((gained + lost + 2) / count - middle**2) / count)
    return Figure((gained - lost) / len(pairs), max(-1.0, middle - half), min(1.0, middle + half))


def _t_95(freedom: int) -> float:
    if freedom <= len(_T_95):
        return _T_95[freedom - 1]
    return Z_95 + 2.3723 / freedom + 2.8225 / freedom**2 + 2.5558 / freedom**3
