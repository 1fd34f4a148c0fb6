"""Which areas lie under a point or along a line, and what that does to sight."""

from collections.abc import Callable, Iterable
from typing import Final, NamedTuple

from enfilade_engine.kernel.entities import Area
from enfilade_engine.kernel.geometry.bases import rim, touches
from enfilade_engine.kernel.geometry.core import Grid, length_of
from enfilade_engine.kernel.geometry.shapes import Placed, Point

_REMEMBERED_LINES: Final = 512
# A named tuple's own constructor is a Python function, and three times as slow.
_tuple_of: Final = tuple.__new__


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


class Line:
    """A line over the terrain, with the areas known by their numbers."""

    def __init__(self, length: int, inside: list[tuple[int, int, int]]) -> None:
        self.length, self.inside = length, inside
        self.crossings: tuple[Crossing, ...] | None = None
        self._parts: list[tuple[int, int, int]] | None = None

    def parts(self) -> list[tuple[int, int, int]]:
        """The start and end of each stretch, and its areas as bits."""
        if self._parts is None:
            self._parts, start = [], 0
            while start < self.length:
                end, bits = self.length, 0
                for number, entry, exit in self.inside:
                    if entry > start:
                        end = min(end, entry)
                    elif exit > start:
                        end, bits = min(end, exit), bits | 1 << number
                self._parts.append((start, end, bits))
                start = end
        return self._parts


class Terrain:
    """A fixed set of areas on a table. Every answer about a line is the same from either end."""

    def __init__(self, width: int, depth: int, areas: Iterable[Area]) -> None:
        self.width, self.depth = width, depth
        self.areas = tuple(areas)
        self._index: Grid | None = None
        self._lines: dict[tuple[int, int, int, int], Line] = {}
        self._sets: dict[int, tuple[Area, ...]] = {0: ()}

    @property
    def _grid(self) -> Grid:
        if self._index is None:
            rings = [area.outline._ring for area in self.areas]
            self._index = Grid(rings, max(self.width, self.depth))
        return self._index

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
        return [self.areas[number] for number in self._numbers_near(point, reach)]

    def _numbers_near(self, point: Point, reach: int) -> list[int]:
        x, y = point.x, point.y
        return self._grid.near(x - reach, y - reach, x + reach, y + reach)

    def at(self, point: Point) -> tuple[Area, ...]:
        return self._areas_in(self._bits_at(point))

    def _bits_at(self, point: Point) -> int:
        bits = 0
        for number in self._grid.at(point.x, point.y):
            bits |= 1 << number
        return bits

    def _areas_in(self, bits: int) -> tuple[Area, ...]:
        areas = self._sets.get(bits)
        if areas is None:
            areas = self._sets[bits] = tuple(
                [area for number, area in enumerate(self.areas) if bits >> number & 1]
            )
        return areas

    def touching(self, placed: Placed) -> list[Area]:
        nearby = self.near(placed.at, 2 * placed.base.radius)
        return [area for area in nearby if touches(placed, area.outline)]

    def level_at(self, point: Point, is_ground: Callable[[Area], bool]) -> int:
        levels = [area.level for area in self.at(point) if is_ground(area)]
        return max(levels) if levels else 0

    def _line(self, a: Point, b: Point) -> Line:
        ax, ay, bx, by = ends = (a.x, a.y, b.x, b.y)
        line = self._lines.get(ends)
        if line is None:
            if len(self._lines) >= _REMEMBERED_LINES:
                self._lines.clear()
            inside = self._grid.along(ax, ay, bx, by)
            line = self._lines[ends] = Line(length_of(bx - ax, by - ay), inside)
        return line

    def along(self, a: Point, b: Point) -> tuple[Crossing, ...]:
        line = self._line(a, b)
        if line.crossings is None:
            line.crossings = tuple(
                [_tuple_of(Crossing, (self.areas[n], start, end)) for n, start, end in line.inside]
            )
        return line.crossings

    def stretches(self, a: Point, b: Point) -> list[Stretch]:
        parts = self._line(a, b).parts()
        return [
            _tuple_of(Stretch, (start, end, self._areas_in(bits))) for start, end, bits in parts
        ]

    def depth_through(self, a: Point, b: Point, counts: Callable[[Area], bool]) -> int:
        """How much of the line lies in such areas; overlaps count once."""
        line, counted, depth = self._line(a, b), 0, 0
        for number, _, _ in line.inside:
            if counts(self.areas[number]):
                counted |= 1 << number
        if counted:
            for start, end, bits in line.parts():
                if bits & counted:
                    depth += end - start
        return depth

    def clear(self, a: Point, b: Point, blocks: Callable[[Area], bool]) -> bool:
        return not any(blocks(self.areas[inside[0]]) for inside in self._line(a, b).inside)


def any_part_sees(a: Placed, b: Placed, sees: Callable[[Point, Point], bool]) -> bool:
    """Whether `sees` holds between the centres, or between any two points of the rims."""
    if sees(a.at, b.at):
        return True
    far_rim = rim(b)
    return any(sees(here, there) for here in rim(a) for there in far_rim)
