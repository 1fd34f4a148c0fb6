"""The innermost arithmetic, on bare integers.

`i64` overflows silently once compiled. Coordinates stay within a few times `FARTHEST` (10**7), so
a product of two fits; a product of three goes through `scaled`.
"""

from math import sqrt
from typing import Final

from mypy_extensions import i64

_LARGEST_AMOUNT: Final = 1 << 35
_LARGEST_FACTOR: Final = 1 << 26


def length_of(dx: i64, dy: i64) -> i64:
    """Rounded to the nearest, and exactly so: the square fits a double, and IEEE fixes `sqrt`."""
    return int(sqrt(float(dx * dx + dy * dy)) + 0.5)


def divide_nearest(amount: i64, divisor: i64) -> i64:
    """Halves round away from zero, so mirrored positions stay mirrored."""
    if amount < 0:
        return -((divisor - 2 * amount) // (2 * divisor))
    return (2 * amount + divisor) // (2 * divisor)


def scaled(amount: i64, factor: i64, divisor: i64) -> i64:
    """`divide_nearest(amount * factor, divisor)`, even if the product needs more than 64 bits."""
    if -_LARGEST_AMOUNT < amount < _LARGEST_AMOUNT and -_LARGEST_FACTOR < factor < _LARGEST_FACTOR:
        return divide_nearest(amount * factor, divisor)
    product = int(amount) * int(factor)
    # A cut this far along a line is beyond any table, and only its sign matters.
    size = min((2 * abs(product) + int(divisor)) // (2 * int(divisor)), 1 << 60)
    return -size if product < 0 else size


def foot_on_segment(x: i64, y: i64, ax: i64, ay: i64, bx: i64, by: i64) -> tuple[i64, i64]:
    dx, dy = bx - ax, by - ay
    reach = (x - ax) * dx + (y - ay) * dy
    if reach <= 0:
        return ax, ay
    squared = dx * dx + dy * dy
    if reach >= squared:
        return bx, by
    return ax + scaled(reach, dx, squared), ay + scaled(reach, dy, squared)


def gap_to_segment(x: i64, y: i64, ax: i64, ay: i64, bx: i64, by: i64) -> i64:
    if bx < ax or (bx == ax and by < ay):
        ax, ay, bx, by = bx, by, ax, ay
    foot_x, foot_y = foot_on_segment(x, y, ax, ay, bx, by)
    return length_of(x - foot_x, y - foot_y)


def side_of(ax: i64, ay: i64, bx: i64, by: i64, x: i64, y: i64) -> i64:
    """Positive if the point is left of the line from a to b, and negative if it is right."""
    return (bx - ax) * (y - ay) - (by - ay) * (x - ax)


class Edge:
    def __init__(self, ax: i64, ay: i64, bx: i64, by: i64) -> None:
        self.ax, self.ay, self.bx, self.by = ax, ay, bx, by

    def parts(self, other: "Edge") -> bool:
        """Whether the other's ends are strictly on opposite sides of this one's line."""
        first = side_of(self.ax, self.ay, self.bx, self.by, other.ax, other.ay)
        second = side_of(self.ax, self.ay, self.bx, self.by, other.bx, other.by)
        return first < 0 < second or second < 0 < first


class Ring:
    """A polygon's outline."""

    def __init__(self, xs: list[int], ys: list[int]) -> None:
        self.edges = [Edge(xs[i], ys[i], xs[i + 1], ys[i + 1]) for i in range(-len(xs), 0)]
        self.west: i64 = min(xs)
        self.south: i64 = min(ys)
        self.east: i64 = max(xs)
        self.north: i64 = max(ys)

    def contains(self, x: i64, y: i64) -> bool:
        if x < self.west or x > self.east or y < self.south or y > self.north:
            return False
        inside = False
        for edge in self.edges:
            ax, ay, bx, by = edge.ax, edge.ay, edge.bx, edge.by
            side = (bx - ax) * (y - ay) - (by - ay) * (x - ax)
            if side == 0 and (ax - x) * (bx - x) <= 0 and (ay - y) * (by - y) <= 0:
                return True
            if (ay > y) != (by > y) and (side > 0) == (by > ay):
                inside = not inside
        return inside

    def gap_to_edge(self, x: i64, y: i64) -> i64:
        least: i64 = -1
        for edge in self.edges:
            gap = gap_to_segment(x, y, edge.ax, edge.ay, edge.bx, edge.by)
            if least < 0 or gap < least:
                least = gap
        return least

    def nearest_on_edge(self, x: i64, y: i64) -> tuple[i64, i64]:
        least: i64 = -1
        nearest = (x, y)
        for edge in self.edges:
            foot = foot_on_segment(x, y, edge.ax, edge.ay, edge.bx, edge.by)
            gap = length_of(x - foot[0], y - foot[1])
            if least < 0 or gap < least:
                least, nearest = gap, foot
        return nearest

    def gap_to(self, other: "Ring") -> i64:
        mine, theirs = self.edges[0], other.edges[0]
        if self.contains(theirs.ax, theirs.ay) or other.contains(mine.ax, mine.ay):
            return 0
        least: i64 = -1
        for mine in self.edges:
            for theirs in other.edges:
                if mine.parts(theirs) and theirs.parts(mine):
                    return 0
            gap = other.gap_to_edge(mine.ax, mine.ay)
            least = gap if least < 0 or gap < least else least
        for theirs in other.edges:
            gap = self.gap_to_edge(theirs.ax, theirs.ay)
            least = gap if gap < least else least
        return least

    def lies_beside(self, ax: i64, ay: i64, dx: i64, dy: i64) -> bool:
        """Whether its bounds lie wholly to one side of the endless line from a."""
        west, east = dy * (self.west - ax), dy * (self.east - ax)
        south, north = dx * (self.south - ay), dx * (self.north - ay)
        return (south > west and south > east and north > west and north > east) or (
            south < west and south < east and north < west and north < east
        )

    def spans(self, ax: i64, ay: i64, bx: i64, by: i64) -> list[tuple[int, int]]:
        """Always worked out from the lesser end, so that both directions agree."""
        backwards = bx < ax or (bx == ax and by < ay)
        if backwards:
            ax, ay, bx, by = bx, by, ax, ay
        dx, dy = bx - ax, by - ay
        cuts: list[int] = []
        length: i64 = 0
        before = dx * (self.edges[0].ay - ay) - dy * (self.edges[0].ax - ax)
        for edge in self.edges:
            after = dx * (edge.by - ay) - dy * (edge.bx - ax)
            if (after > 0) != (before > 0):
                length = length or length_of(dx, dy)
                reach = (edge.ax - ax) * (edge.by - edge.ay) - (edge.ay - ay) * (edge.bx - edge.ax)
                if after > before:
                    cuts.append(scaled(reach, length, after - before))
                else:
                    cuts.append(scaled(-reach, length, before - after))
            before = after
        spans: list[tuple[int, int]] = []
        if cuts:
            cuts.sort()
            whole = int(length)
            for index in range(0, len(cuts), 2):
                start, end = max(cuts[index], 0), min(cuts[index + 1], whole)
                if start < end:
                    spans.append((whole - end, whole - start) if backwards else (start, end))
            if backwards:
                spans.reverse()
        return spans


class Grid:
    """A spatial index of rings. Each row and column knows, as bits, which rings reach into it."""

    def __init__(self, rings: list[Ring], extent: i64) -> None:
        self.rings = rings
        self._cell: i64 = extent // 32 + 1
        self._columns = self._reached([(int(r.west), int(r.east)) for r in rings])
        self._rows = self._reached([(int(r.south), int(r.north)) for r in rings])

    def near(self, west: i64, south: i64, east: i64, north: i64) -> list[int]:
        """The numbers of the rings whose bounds meet the box, in order."""
        bits = self._between(self._columns, west, east) & self._between(self._rows, south, north)
        found: list[int] = []
        while bits:
            lowest = bits & -bits
            bits ^= lowest
            number = lowest.bit_length() - 1
            ring = self.rings[number]
            if (
                ring.west <= east
                and west <= ring.east
                and ring.south <= north
                and south <= ring.north
            ):
                found.append(number)
        return found

    def at(self, x: i64, y: i64) -> list[int]:
        return [number for number in self.near(x, y, x, y) if self.rings[number].contains(x, y)]

    def along(self, ax: i64, ay: i64, bx: i64, by: i64) -> list[tuple[int, int, int]]:
        """Each ring's number, with a stretch of the segment that lies inside it."""
        west, east = (ax, bx) if ax < bx else (bx, ax)
        south, north = (ay, by) if ay < by else (by, ay)
        found: list[tuple[int, int, int]] = []
        for number in self.near(west, south, east, north):
            ring = self.rings[number]
            if not ring.lies_beside(ax, ay, bx - ax, by - ay):
                for start, end in ring.spans(ax, ay, bx, by):
                    found.append((number, start, end))
        return found

    def _index(self, coordinate: i64) -> i64:
        index = coordinate // self._cell
        return 0 if index < 0 else 31 if index > 31 else index

    def _reached(self, extents: list[tuple[int, int]]) -> tuple[list[int], list[int]]:
        """For each band, the rings that begin no later, and those that end no sooner."""
        begun, unended = [0] * 32, [0] * 32
        for number, (low, high) in enumerate(extents):
            begun[self._index(low)] |= 1 << number
            unended[self._index(high)] |= 1 << number
        for band in range(1, 32):
            begun[band] |= begun[band - 1]
            unended[31 - band] |= unended[32 - band]
        return begun, unended

    def _between(self, bands: tuple[list[int], list[int]], low: i64, high: i64) -> int:
        return bands[0][self._index(high)] & bands[1][self._index(low)]


class Post:
    """A disc that a path may graze by `slack` or leave, but not enter."""

    def __init__(self, x: i64, y: i64, keep: i64, slack: i64) -> None:
        self.x, self.y, self.keep, self.slack = x, y, keep, slack

    def free_length(self, ax: i64, ay: i64, bx: i64, by: i64, free: i64) -> i64:
        """How far the segment runs before it, up to `free`."""
        x, y, keep = self.x, self.y, self.keep
        apart = length_of(ax - x, ay - y)
        if apart - keep >= free:
            return free
        keep = apart if apart < keep else keep
        if gap_to_segment(x, y, ax, ay, bx, by) >= keep - self.slack:
            return free
        dx, dy = bx - ax, by - ay
        whole = length_of(dx, dy)
        ahead = ((x - ax) * dx + (y - ay) * dy) // whole
        aside = side_of(ax, ay, bx, by, x, y)
        aside = (aside if aside > 0 else -aside) // whole
        inside = keep * keep - aside * aside
        entry = ahead - 2 - (i64(int(sqrt(float(inside)))) if inside > 0 else 0)
        return 0 if entry < 0 else entry if entry < free else free

    def shuts_out(self, ax: i64, ay: i64, bx: i64, by: i64) -> bool:
        """Whether the second point is well inside it, and the first outside."""
        x, y, keep = self.x, self.y, self.keep
        return length_of(bx - x, by - y) < keep // 2 and length_of(ax - x, ay - y) >= keep
