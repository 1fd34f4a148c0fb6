"""The values that geometry works on. They stand apart because a struct cannot be compiled."""

from math import isqrt
from typing import Protocol

from msgspec import Struct

from enfilade_engine.kernel.lazy import lazy
from enfilade_engine.kernel.quantities import Coordinate, Length


class Point(Struct, frozen=True, array_like=True, gc=False, order=True):
    x: Coordinate
    y: Coordinate

    def __add__(self, other: "Point") -> "Point":
        return Point(self.x + other.x, self.y + other.y)

    def __sub__(self, other: "Point") -> "Point":
        return Point(self.x - other.x, self.y - other.y)


Path = tuple[Point, ...]
"""A start, followed by the points that a piece's centre passes through."""


class Base(Struct, frozen=True, dict=True, omit_defaults=True):
    """A disc `width` across or, given a `depth` along its facing, a rectangle."""

    width: Length
    depth: Length = 0

    @lazy
    def radius(self) -> int:
        """Of the smallest circle that holds it."""
        if not self.depth:
            return self.width // 2
        return isqrt(self.width * self.width + self.depth * self.depth) // 2 + 1

    @lazy
    def inner_radius(self) -> int:
        return min(self.width, self.depth or self.width) // 2


class Placed(Protocol):
    """A piece on the table, or the footprint that it would have somewhere else."""

    @property
    def at(self) -> Point: ...
    @property
    def base(self) -> Base: ...
    @property
    def facing(self) -> int: ...


class Footprint(Struct, frozen=True, gc=False):
    at: Point
    base: Base
    facing: int = 0
