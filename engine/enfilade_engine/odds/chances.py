"""A probability, either known exactly or estimated from a sample."""

from dataclasses import dataclass
from fractions import Fraction
from math import sqrt

Z_95 = 1.959964


@dataclass(frozen=True, order=True)
class Chance:
    value: Fraction
    samples: int = 0
    """How many trials it was estimated from; 0 if it is exact."""

    @property
    def interval(self) -> tuple[float, float]:
        """Wilson's 95% interval, which has no width if the chance is exact."""
        share, count = float(self.value), self.samples
        if not count:
            return share, share
        pull = Z_95**2 / count
        middle = (share + pull / 2) / (1 + pull)
        half = Z_95 * sqrt(share * (1 - share) / count + pull / (4 * count)) / (1 + pull)
        return (middle - half if share > 0 else 0.0), (middle + half if share < 1 else 1.0)

    def __float__(self) -> float:
        return float(self.value)

    def __str__(self) -> str:
        if self.samples:
            low, high = self.interval
            return f"{float(self):.1%} ({low:.1%} to {high:.1%})"
        if 0 < self.value < Fraction(1, 2000):
            return "<0.1%"
        return ">99.9%" if Fraction(1999, 2000) <= self.value < 1 else f"{float(self):.1%}"
