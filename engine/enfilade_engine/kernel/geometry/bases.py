"""The ground that a model stands on, and measuring from its edge."""

from collections.abc import Callable, Iterable, Sequence
from functools import lru_cache
from math import isqrt
from typing import Protocol, TypeVar

from msgspec import Struct

from enfilade_engine.kernel.geometry.core import length_of
from enfilade_engine.kernel.geometry.points import (
    Point,
    distance,
    distance_to_segment,
    offset,
)
from enfilade_engine.kernel.geometry.polygons import Polygon, rectangle
from enfilade_engine.kernel.quantities import Length

TOUCHING = 10
"""Bases this close are in contact: whole-number positions cannot touch exactly."""


class Base(Struct, frozen=True, gc=False, omit_defaults=True):
    """A disc `width` across or, given a `depth` along its facing, a rectangle."""

    width: Length
    depth: Length = 0

    @property
    def radius(self) -> int:
        """Of the smallest circle that holds it."""
        if not self.depth:
            return self.width // 2
        return isqrt(self.width * self.width + self.depth * self.depth) // 2 + 1

    @property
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


P = TypeVar("P", bound=Placed)


_hull = lru_cache(maxsize=1024)(rectangle)


def _outline(placed: Placed) -> Polygon:
    return _hull(placed.at, placed.base.width, placed.base.depth, placed.facing)


def gap_to_point(placed: Placed, point: Point) -> int:
    base = placed.base
    if not base.depth:
        return max(0, distance(placed.at, point) - base.width // 2)
    shift = point - placed.at
    local = offset(Point(0, 0), -placed.facing, shift.y, shift.x)
    beyond = Point(max(0, abs(local.x) - base.width // 2), max(0, abs(local.y) - base.depth // 2))
    return distance(Point(0, 0), beyond)


def gap(a: Placed, b: Placed) -> int:
    """Edge to edge; 0 if they touch or overlap."""
    if not b.base.depth:
        if not a.base.depth:
            here, there = a.at, b.at
            apart = (
                length_of(here.x - there.x, here.y - there.y)
                - a.base.width // 2
                - b.base.width // 2
            )
            return apart if apart > 0 else 0
        return max(0, gap_to_point(a, b.at) - b.base.width // 2)
    if not a.base.depth:
        return gap(b, a)
    if distance(a.at, b.at) <= a.base.radius + b.base.radius:
        return _outline(a).gap_to(_outline(b))
    return min(
        *[gap_to_point(a, corner) for corner in _outline(b).points],
        *[gap_to_point(b, corner) for corner in _outline(a).points],
    )


def within(a: Placed, b: Placed, reach: int) -> bool:
    """`gap(a, b) <= reach`, without the exact measurement where the answer is plain."""
    here, there, own, other = a.at, b.at, a.base, b.base
    apart = length_of(here.x - there.x, here.y - there.y) - reach
    if not (own.depth or other.depth):
        return apart <= own.width // 2 + other.width // 2
    if apart > own.radius + other.radius:
        return False
    return apart <= own.inner_radius + other.inner_radius or gap(a, b) <= reach


def in_contact(a: Placed, b: Placed) -> bool:
    return within(a, b, TOUCHING)


def overlap(a: Placed, b: Placed) -> bool:
    """Whether they share more ground than touching does."""
    here, there = a.at, b.at
    apart = length_of(here.x - there.x, here.y - there.y) + TOUCHING
    if apart >= a.base.radius + b.base.radius:
        return False
    if apart < a.base.inner_radius + b.base.inner_radius:
        return True
    shrunk = Base(a.base.width - 2 * TOUCHING, a.base.depth and a.base.depth - 2 * TOUCHING)
    return gap(Footprint(a.at, shrunk, a.facing), b) == 0


def gap_to_outline(placed: Placed, outline: Polygon) -> int:
    """0 if any of the base is on or in it."""
    if placed.base.depth:
        return _outline(placed).gap_to(outline)
    return max(0, outline.distance_to(placed.at) - placed.base.width // 2)


def touches(placed: Placed, outline: Polygon) -> bool:
    """Whether a template or a terrain feature covers or touches any of the base."""
    west, south, east, north = outline.box
    at, reach = placed.at, placed.base.radius + TOUCHING
    if not (west - reach <= at.x <= east + reach and south - reach <= at.y <= north + reach):
        return False
    return gap_to_outline(placed, outline) <= TOUCHING


def wholly_inside(placed: Placed, outline: Polygon) -> bool:
    if placed.base.depth:
        return all(outline.contains(corner) for corner in _outline(placed).points)
    at = placed.at
    return outline.contains(at) and outline.distance_to_edge(at) >= placed.base.width // 2


def touching_any(placed: Sequence[Placed], others: Iterable[P], reach: int = TOUCHING) -> list[P]:
    """Those of the others that are within `reach` of any of the placed."""
    if not placed:
        return []
    centre = placed[0].at
    spread = reach + max([distance(centre, one.at) + one.base.radius for one in placed]) + 2
    return [
        other
        for other in others
        if distance(centre, other.at) <= spread + other.base.radius
        and any(within(one, other, reach) for one in placed)
    ]


def rim(placed: Placed) -> tuple[Point, ...]:
    """The corners of a rectangle or the compass points of a disc, for "any part of" rules."""
    if placed.base.depth:
        return _outline(placed).points
    x, y, radius = placed.at.x, placed.at.y, placed.base.width // 2
    return Point(x, y + radius), Point(x + radius, y), Point(x, y - radius), Point(x - radius, y)


def crossed_by(placed: Placed, a: Point, b: Point, margin: int = 0) -> bool:
    """Whether the segment passes over the base, or less than `margin` from it."""
    apart = distance_to_segment(placed.at, a, b) - margin
    if apart >= placed.base.radius:
        return False
    if apart < placed.base.inner_radius:
        return True
    base, grown = placed.base, 2 * margin
    return bool(
        rectangle(placed.at, base.width + grown, base.depth + grown, placed.facing).spans(a, b)
    )


def linked_groups(members: Sequence[P], linked: Callable[[P, P], bool]) -> list[list[P]]:
    """Coherency: the chains that `linked` forms, largest first, ties in the members' order."""
    groups = []
    loose = list(members)
    while loose:
        group = [loose.pop(0)]
        for member in group:
            still_loose: list[P] = []
            for other in loose:
                (group if linked(member, other) else still_loose).append(other)
            loose = still_loose
        groups.append(group)
    return sorted(groups, key=len, reverse=True)
