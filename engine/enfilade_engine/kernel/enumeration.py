"""Exact odds from the rule code itself: run it once for each way that its dice can matter."""

from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterator
from contextlib import suppress
from fractions import Fraction
from functools import cached_property, lru_cache
from itertools import combinations_with_replacement, product
from math import comb, factorial, prod
from random import Random
from typing import TypeVar

from enfilade_engine.kernel.dice import Dice, Reading

H = TypeVar("H", bound=Hashable)
Throw = tuple[tuple[int, ...], int]
"""Faces, and the number of equally likely throws that they stand for."""

_MOST_THROWS = 20_000
_RUNS_BETWEEN_FORECASTS, _LEEWAY = 50, 1000
"""Enumeration is given up early if it looks set to take this many times its budget."""
_QUANTILE_ROLLS = 4
_MOST_ROLLS = 200
"""A run that rolls more often is taken to be rerolling without end."""


class TooManyOutcomesError(Exception):
    pass


def enumerate_outcomes(trial: Callable[[Dice], H], most_runs: int = 50_000) -> dict[H, Fraction]:
    """The chance of each value that `trial` can return. It must start afresh each time."""
    chances: defaultdict[H, Fraction] = defaultdict(Fraction)
    dice = _Odometer()
    for runs in range(1, most_runs + 1):
        outcome = trial(dice)
        chances[outcome] += dice.chance()
        if not dice.advance():
            return dict(chances)
        if runs % _RUNS_BETWEEN_FORECASTS == 0 and dice.progress() * most_runs * _LEEWAY < runs:
            break
    raise TooManyOutcomesError


def spread_outcomes(trial: Callable[[Dice], H], count: int) -> list[H]:
    """Outcomes at evenly spaced quantiles: a small sample with little noise, in few runs."""
    outcomes: list[H] = []
    while len(outcomes) < count:
        dice = _Quantile(2 * len(outcomes) + 1, 2 * count)
        outcomes.append(trial(dice))
        while len(outcomes) < count and dice.also_gives(2 * len(outcomes) + 1, 2 * count):
            outcomes.append(outcomes[-1])
    return outcomes


class _Quantile:
    """Lays every sequence of throws out between 0 and 1, and gives the one at a fraction."""

    def __init__(self, numerator: int, denominator: int) -> None:
        self._numerator, self._denominator = numerator, denominator
        self._start, self._width, self._whole = 0, 1, 1
        self._rolls = 0

    @cached_property
    def _overflow(self) -> "RandomDice":
        return RandomDice(Random(self._numerator))

    def roll(
        self, rule: str, position: int, count: int, sides: int, reading: Reading
    ) -> tuple[int, ...]:
        self._rolls += 1
        if self._rolls <= _QUANTILE_ROLLS:
            with suppress(TooManyOutcomesError):
                key = reading if isinstance(reading, str) else tuple(reading)
                return self._narrow(_distinct_throws(count, sides, key), sides**count)
        self._width = 0
        self._rolls += _QUANTILE_ROLLS
        return self._overflow.roll(rule, position, count, sides, reading)

    def _narrow(self, throws: tuple[Throw, ...], total: int) -> tuple[int, ...]:
        self._start, self._whole, unit = self._start * total, self._whole * total, self._width
        for faces, ways in throws:
            self._width = unit * ways
            if self.also_gives(self._numerator, self._denominator):
                return faces
            self._start += self._width
        raise AssertionError("the throws do not add up")

    def also_gives(self, numerator: int, denominator: int) -> bool:
        return numerator * self._whole < (self._start + self._width) * denominator


class RandomDice:
    """For sampling, where there are too many outcomes to count."""

    def __init__(self, random: Random) -> None:
        self._random = random

    def roll(
        self, rule: str, position: int, count: int, sides: int, reading: Reading
    ) -> tuple[int, ...]:
        return tuple(self._random.choices(range(1, sides + 1), k=count))


class _Odometer:
    """Repeats the last run's throws up to the one that it is now varying."""

    def __init__(self) -> None:
        self._wheels: list[tuple[tuple[Throw, ...], int]] = []
        self._turned: list[int] = []
        self._depth = 0

    def roll(
        self, rule: str, position: int, count: int, sides: int, reading: Reading
    ) -> tuple[int, ...]:
        if self._depth == len(self._wheels):
            if self._depth == _MOST_ROLLS:
                raise TooManyOutcomesError
            key = reading if isinstance(reading, str) else tuple(reading)
            self._wheels.append((_distinct_throws(count, sides, key), sides**count))
            self._turned.append(0)
        self._depth += 1
        return self._wheels[self._depth - 1][0][self._turned[self._depth - 1]][0]

    def chance(self) -> Fraction:
        ways = prod(wheel[0][at][1] for wheel, at in zip(self._wheels, self._turned, strict=True))
        return Fraction(ways, prod(total for _, total in self._wheels))

    def progress(self) -> Fraction:
        """The share of all runs that is done, were every branch like the present one."""
        done = Fraction()
        for (throws, _), at in zip(reversed(self._wheels), reversed(self._turned), strict=True):
            done = (done + at) / len(throws)
        return done

    def advance(self) -> bool:
        self._depth = 0
        while self._wheels and self._turned[-1] + 1 == len(self._wheels[-1][0]):
            del self._wheels[-1], self._turned[-1]
        if self._wheels:
            self._turned[-1] += 1
        return bool(self._wheels)


@lru_cache(maxsize=1024)
def _distinct_throws(
    count: int, sides: int, reading: str | tuple[Hashable, ...]
) -> tuple[Throw, ...]:
    faces = range(1, sides + 1)
    if reading == "sum":
        return tuple(_sums(count, sides))
    if reading == "ordered":
        if sides**count > _MOST_THROWS:
            raise TooManyOutcomesError
        return tuple((throw, 1) for throw in product(faces, repeat=count))
    meanings: list[Hashable] = list(faces) if reading == "sorted" else list(reading)
    alike = Counter(meanings.index(meaning) + 1 for meaning in meanings)
    if comb(count + len(alike) - 1, count) > _MOST_THROWS:
        raise TooManyOutcomesError
    return tuple(
        (throw, _arrangements(throw) * prod(alike[face] for face in throw))
        for throw in combinations_with_replacement(alike, count)
    )


def _arrangements(throw: tuple[int, ...]) -> int:
    return factorial(len(throw)) // prod(map(factorial, Counter(throw).values()))


def _sums(count: int, sides: int) -> Iterator[Throw]:
    ways = Counter({0: 1})
    for _ in range(count):
        before, ways = ways, Counter()
        for (total, number), face in product(before.items(), range(1, sides + 1)):
            ways[total + face] += number
    for total, number in sorted(ways.items()):
        low, raised = divmod(total, count)
        yield (low + 1,) * raised + (low,) * (count - raised), number
