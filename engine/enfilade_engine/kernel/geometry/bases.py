"""The ground that a model stands on, and measuring from its edge."""

from collections.abc import Callable, Iterable, Sequence
from functools import lru_cache
from typing import Final, TypeVar

from mypy_extensions import i64

from enfilade_engine.kernel.geometry.core import length_of
from enfilade_engine.kernel.geometry.points import distance, distance_to_segment, offset
from enfilade_engine.kernel.geometry.polygons import Polygon, rectangle
from enfilade_engine.kernel.geometry.shapes import Base, Footprint, Placed, Point

TOUCHING: Final = 10
"""Bases this close are in contact: whole-number positions cannot touch exactly."""

P = TypeVar("P", bound=Placed)
_ORIGIN: Final = Point(0, 0)
_hull: Final = lru_cache(maxsize=1024)(rectangle)


def _outline(placed: Placed) -> Polygon:
    base = placed.base
    return _hull(placed.at, base.width, base.depth, placed.facing)


def gap_to_point(placed: Placed, point: Point) -> int:
    base, at = placed.base, placed.at
    dx, dy, depth = point.x - at.x, point.y - at.y, base.depth
    if not depth:
        return max(0, int(length_of(dx, dy)) - base.width // 2)
    local = offset(_ORIGIN, -placed.facing, dy, dx)
    return length_of(max(0, abs(local.x) - base.width // 2), max(0, abs(local.y) - depth // 2))


def gap(a: Placed, b: Placed) -> int:
    """Edge to edge; 0 if they touch or overlap."""
    own, other = a.base, b.base
    if not other.depth:
        return max(0, gap_to_point(a, b.at) - other.width // 2)
    if not own.depth:
        return max(0, gap_to_point(b, a.at) - own.width // 2)
    mine, theirs = _outline(a), _outline(b)
    if distance(a.at, b.at) <= own.radius + other.radius:
        return mine._ring.gap_to(theirs._ring)
    return min(_gap_to_corners(a, theirs), _gap_to_corners(b, mine))


def _gap_to_corners(placed: Placed, outline: Polygon) -> int:
    return min([gap_to_point(placed, corner) for corner in outline.points])


def within(a: Placed, b: Placed, reach: int) -> bool:
    """`gap(a, b) <= reach`, without the exact measurement where the answer is plain."""
    own, other = a.base, b.base
    apart = distance(a.at, b.at) - reach
    if apart > own.radius + other.radius:
        return False
    return apart <= own.inner_radius + other.inner_radius or gap(a, b) <= reach


def in_contact(a: Placed, b: Placed) -> bool:
    return within(a, b, TOUCHING)


def overlap(a: Placed, b: Placed) -> bool:
    """Whether they share more ground than touching does."""
    own, other = a.base, b.base
    apart = distance(a.at, b.at) + TOUCHING
    if apart >= own.radius + other.radius:
        return False
    if apart < own.inner_radius + other.inner_radius:
        return True
    shrunk = Base(own.width - 2 * TOUCHING, own.depth and own.depth - 2 * TOUCHING)
    return gap(Footprint(a.at, shrunk, a.facing), b) == 0


def near_point(point: Point, reach: int, others: Iterable[P]) -> list[P]:
    """Those whose bases might come within `reach` of the point, whichever way they face."""
    x, y = i64(point.x), i64(point.y)
    found = []
    for other in others:
        at = other.at
        if length_of(at.x - x, at.y - y) <= reach + other.base.radius:
            found.append(other)
    return found


def gap_to_outline(placed: Placed, outline: Polygon) -> int:
    """0 if any of the base is on or in it."""
    base, ring = placed.base, outline._ring
    if base.depth:
        return _outline(placed)._ring.gap_to(ring)
    x, y = placed.at.x, placed.at.y
    return 0 if ring.contains(x, y) else max(0, int(ring.gap_to_edge(x, y)) - base.width // 2)


def touches(placed: Placed, outline: Polygon) -> bool:
    """Whether a template or a terrain feature covers or touches any of the base."""
    ring, at, reach = outline._ring, placed.at, placed.base.radius + TOUCHING
    return (
        ring.west - reach <= at.x <= ring.east + reach
        and ring.south - reach <= at.y <= ring.north + reach
        and gap_to_outline(placed, outline) <= TOUCHING
    )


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
    near = near_point(centre, spread, others)
    return [other for other in near if any(within(one, other, reach) for one in placed)]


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


def all_crossed_by(placed: Iterable[P], a: Point, b: Point) -> list[P]:
    return [one for one in placed if crossed_by(one, a, b)]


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
