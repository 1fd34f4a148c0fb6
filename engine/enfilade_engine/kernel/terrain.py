"""Which areas lie under a point or along a line, and what that does to sight."""

from collections.abc import Callable, Iterable
from itertools import pairwise
from typing import NamedTuple

from enfilade_engine.kernel.entities import Area
from enfilade_engine.kernel.geometry.bases import Placed, rim, touches
from enfilade_engine.kernel.geometry.core import Grid
from enfilade_engine.kernel.geometry.points import Point, distance

_REMEMBERED_LINES = 512


class Crossing(NamedTuple):
    """A line is inside `area` from `start` to `end`, measured from its first point."""

    area: Area
    start: int
    end: int

    @property
    def depth(self) -> int:
        return self.end - self.start


class Stretch(NamedTuple):
    """Part of a line over which the same areas lie."""

    start: int
    end: int
    areas: tuple[Area, ...]


class Terrain:
    """A fixed set of areas on a table. Every answer about a line is the same from either end."""

    def __init__(self, width: int, depth: int, areas: Iterable[Area]) -> None:
        self.width, self.depth = width, depth
        self.areas = tuple(areas)
        self._grid = Grid([area.outline.ring for area in self.areas], max(width, depth))
        self._lines: dict[tuple[int, int, int, int], tuple[Crossing, ...]] = {}

    def holds(self, point: Point, margin: int = 0) -> bool:
        """Whether the point is on the table, and at least `margin` from its edges."""
        return margin <= point.x <= self.width - margin and margin <= point.y <= self.depth - margin

    def clamp(self, point: Point, margin: int = 0) -> Point:
        return Point(
            max(margin, min(point.x, self.width - margin)),
            max(margin, min(point.y, self.depth - margin)),
        )

    def near(self, point: Point, reach: int) -> list[Area]:
        """The areas whose bounds come within `reach` of the point along each axis."""
        x, y = point.x, point.y
        return [self.areas[n] for n in self._grid.near(x - reach, y - reach, x + reach, y + reach)]

    def at(self, point: Point) -> tuple[Area, ...]:
        return tuple([self.areas[number] for number in self._grid.at(point.x, point.y)])

    def touching(self, placed: Placed) -> list[Area]:
        nearby = self.near(placed.at, 2 * placed.base.radius)
        return [area for area in nearby if touches(placed, area.outline)]

    def level_at(self, point: Point, is_ground: Callable[[Area], bool]) -> int:
        return max((area.level for area in self.at(point) if is_ground(area)), default=0)

    def along(self, a: Point, b: Point) -> tuple[Crossing, ...]:
        line = (a.x, a.y, b.x, b.y)
        crossings = self._lines.get(line)
        if crossings is None:
            if len(self._lines) >= _REMEMBERED_LINES:
                self._lines.clear()
            found = self._grid.along(*line)
            crossings = self._lines[line] = (
                tuple([Crossing(self.areas[n], start, end) for n, start, end in found])
                if found
                else ()
            )
        return crossings

    def stretches(self, a: Point, b: Point) -> list[Stretch]:
        crossings, length = self.along(a, b), distance(a, b)
        if not crossings:
            return [Stretch(0, length, ())] if length else []
        cuts = sorted({0, length, *[c.start for c in crossings], *[c.end for c in crossings]})
        return [
            Stretch(start, end, tuple([c.area for c in crossings if c.start <= start < c.end]))
            for start, end in pairwise(cuts)
        ]

    def depth_through(self, a: Point, b: Point, counts: Callable[[Area], bool]) -> int:
        """How much of the line lies in such areas; overlaps count once."""
        if not any(counts(crossing.area) for crossing in self.along(a, b)):
            return 0
        return sum(s.end - s.start for s in self.stretches(a, b) if any(map(counts, s.areas)))

    def clear(self, a: Point, b: Point, blocks: Callable[[Area], bool]) -> bool:
        return not any(blocks(crossing.area) for crossing in self.along(a, b))

    def clear_over(
        self, a: Point, a_level: int, b: Point, b_level: int, top: Callable[[Area], int | None]
    ) -> bool:
        """Whether a sloping line passes no lower than the top of any area that has one."""
        length = distance(a, b)
        for area, start, end in self.along(a, b):
            height = top(area)
            if height is not None and any(
                height * length > a_level * (length - reach) + b_level * reach
                for reach in (start, end)
            ):
                return False
        return True


def any_part_sees(a: Placed, b: Placed, sees: Callable[[Point, Point], bool]) -> bool:
    """Whether `sees` holds between the centres, or between any two points of the rims."""
    if sees(a.at, b.at):
        return True
    far_rim = rim(b)
    return any(sees(here, there) for here in rim(a) for there in far_rim)
