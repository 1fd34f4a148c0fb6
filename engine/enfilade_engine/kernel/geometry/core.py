"""The innermost arithmetic, on bare integers. A wheel has it compiled, if a compiler is at hand.

`i64` overflows silently once compiled. Coordinates stay within a few times `FARTHEST` (10**7), so
a product of two fits; a product of three is always taken in `int`.
"""

from math import isqrt, sqrt

from mypy_extensions import i64


def length_of(dx: i64, dy: i64) -> i64:
    """Rounded to the nearest, and exactly so: the square fits a double, and IEEE fixes `sqrt`."""
    return int(sqrt(float(dx * dx + dy * dy)) + 0.5)


def divide_nearest(amount: int, divisor: int) -> int:
    """Halves round away from zero, so mirrored positions stay mirrored."""
    if amount < 0:
        return -((divisor - 2 * amount) // (2 * divisor))
    return (2 * amount + divisor) // (2 * divisor)


def foot_on_segment(x: i64, y: i64, ax: i64, ay: i64, bx: i64, by: i64) -> tuple[i64, i64]:
    dx, dy = bx - ax, by - ay
    reach = (x - ax) * dx + (y - ay) * dy
    if reach <= 0:
        return ax, ay
    squared = dx * dx + dy * dy
    if reach >= squared:
        return bx, by
    return (
        ax + divide_nearest(int(dx) * int(reach), squared),
        ay + divide_nearest(int(dy) * int(reach), squared),
    )


def gap_to_segment(x: i64, y: i64, ax: i64, ay: i64, bx: i64, by: i64) -> i64:
    if bx < ax or (bx == ax and by < ay):
        ax, ay, bx, by = bx, by, ax, ay
    foot_x, foot_y = foot_on_segment(x, y, ax, ay, bx, by)
    return length_of(x - foot_x, y - foot_y)


class Edge:
    def __init__(self, ax: i64, ay: i64, bx: i64, by: i64) -> None:
        self.ax, self.ay, self.bx, self.by = ax, ay, bx, by


class Ring:
    """A polygon's outline."""

    def __init__(self, xs: list[int], ys: list[int]) -> None:
        self.edges = [Edge(xs[i - 1], ys[i - 1], xs[i], ys[i]) for i in range(len(xs))]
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
                    cuts.append(divide_nearest(int(reach) * int(length), after - before))
                else:
                    cuts.append(divide_nearest(-int(reach) * int(length), before - after))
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
            for start, end in self.rings[number].spans(ax, ay, bx, by):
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


class Posts:
    """Discs, as (x, y, radius), that a path may graze by `slack` or leave, but not enter."""

    def __init__(self, discs: list[tuple[int, int, int]], slack: i64) -> None:
        self._discs, self._slack = discs, slack

    def free_length(self, ax: i64, ay: i64, bx: i64, by: i64, free: i64) -> i64:
        for disc in self._discs:
            x: i64 = disc[0]
            y: i64 = disc[1]
            keep: i64 = disc[2]
            apart = length_of(ax - x, ay - y)
            if apart - keep >= free:
                continue
            keep = apart if apart < keep else keep
            if gap_to_segment(x, y, ax, ay, bx, by) < keep - self._slack:
                dx, dy = bx - ax, by - ay
                whole = length_of(dx, dy)
                ahead = ((x - ax) * dx + (y - ay) * dy) // whole
                aside = abs(int((x - ax) * dy - (y - ay) * dx)) // int(whole)
                entry = max(0, int(ahead) - isqrt(max(0, int(keep * keep) - aside * aside)) - 2)
                free = entry if entry < int(free) else free
        return free

    def shut_out(self, ax: i64, ay: i64, bx: i64, by: i64) -> bool:
        """Whether the second point is well inside a disc that the first is outside."""
        for x, y, keep in self._discs:
            if length_of(bx - x, by - y) < keep // 2 and length_of(ax - x, ay - y) >= keep:
                return True
        return False
