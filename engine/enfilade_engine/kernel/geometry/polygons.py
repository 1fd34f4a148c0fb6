"""Simple polygons, which outline terrain, zones and templates."""

from collections.abc import Sequence
from itertools import combinations, pairwise

from msgspec import Struct

from enfilade_engine.kernel.geometry.core import Ring
from enfilade_engine.kernel.geometry.points import (
    bearing,
    centre_of,
    offset,
    segments_cross,
    turn_between,
)
from enfilade_engine.kernel.geometry.shapes import Point
from enfilade_engine.kernel.lazy import lazy


class Polygon(Struct, frozen=True, dict=True):
    points: tuple[Point, ...]

    @lazy
    def box(self) -> tuple[int, int, int, int]:
        """West, south, east and north bounds."""
        xs, ys = [point.x for point in self.points], [point.y for point in self.points]
        return min(xs), min(ys), max(xs), max(ys)

    @lazy
    def _ring(self) -> Ring:
        return Ring([point.x for point in self.points], [point.y for point in self.points])

    @lazy
    def edges(self) -> tuple[tuple[Point, Point], ...]:
        return tuple(pairwise((*self.points, self.points[0])))

    @lazy
    def centre(self) -> Point:
        return centre_of(self.points)

    @lazy
    def twice_area(self) -> int:
        """Positive if the points run anticlockwise."""
        return sum(a.x * b.y - b.x * a.y for a, b in self.edges)

    def is_simple(self) -> bool:
        return self.twice_area != 0 and not any(
            segments_cross(*first, *second) for first, second in combinations(self.edges, 2)
        )

    def contains(self, point: Point) -> bool:
        """The outline counts as inside."""
        return self._ring.contains(point.x, point.y)

    def nearest_edge_point(self, point: Point) -> Point:
        return Point(*self._ring.nearest_on_edge(point.x, point.y))

    def distance_to_edge(self, point: Point) -> int:
        """From inside or outside."""
        return self._ring.gap_to_edge(point.x, point.y)

    def distance_to(self, point: Point) -> int:
        """0 from inside."""
        ring, x, y = self._ring, point.x, point.y
        return 0 if ring.contains(x, y) else ring.gap_to_edge(x, y)

    def gap_to(self, other: "Polygon") -> int:
        """0 if they touch or overlap."""
        return self._ring.gap_to(other._ring)

    def spans(self, a: Point, b: Point) -> list[tuple[int, int]]:
        """The stretches of the segment that lie inside, as distances from `a`.

        Both directions give the same stretches, which is what makes sight symmetric.
        """
        return self._ring.spans(a.x, a.y, b.x, b.y)

    def corners(self, margin: int) -> list[Point]:
        """A point `margin` outside each corner, or inside if it is negative."""
        if margin not in self._corners:
            self._corners[margin] = self._corners_at(margin)
        return list(self._corners[margin])

    @lazy
    def _corners(self) -> dict[int, list[Point]]:
        return {}

    def _corners_at(self, margin: int) -> list[Point]:
        outward = 90 if self.twice_area > 0 else -90
        headings = [bearing(a, b) for a, b in self.edges]
        return [
            offset(offset(point, headings[i - 1] + outward, margin), headings[i] + outward, margin)
            for i, point in enumerate(self.points)
        ]


def box(west: int, south: int, width: int, depth: int) -> Polygon:
    east, north = west + width, south + depth
    return Polygon((Point(west, south), Point(east, south), Point(east, north), Point(west, north)))


def rectangle(centre: Point, width: int, depth: int, facing: int = 0) -> Polygon:
    """`depth` runs along the facing."""
    ahead, right = depth // 2, width // 2
    corners = ((-ahead, -right), (-ahead, right), (ahead, right), (ahead, -right))
    return Polygon(tuple(offset(centre, facing, *corner) for corner in corners))


def disc(centre: Point, radius: int, corners: int = 24) -> Polygon:
    """An outline for round terrain. Measure blasts with `gap_to_point`, which is exact."""
    return Polygon(tuple(offset(centre, -360 * i // corners, radius) for i in range(corners)))


def strip(line: Sequence[Point], width: int) -> Polygon:
    """A band along a line: a road, a river, a wall or a swath of fire."""
    headings = [bearing(a, b) for a, b in pairwise(line)]
    left, right = [], []
    for point, before, after in zip(
        line, [headings[0], *headings], [*headings, headings[-1]], strict=True
    ):
        swing = (after - before + 180) % 360 - 180
        # A mitred bend is wider than the band, by the secant of half the turn.
        cosine = offset(Point(0, 0), min(turn_between(before, after), 120) // 2, 1000).y
        half = width * 500 // cosine
        left.append(offset(point, before + swing // 2, 0, -half))
        right.append(offset(point, before + swing // 2, 0, half))
    return Polygon((*right, *reversed(left)))
