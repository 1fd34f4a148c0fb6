"""The inner loops of `Ground`: costing a path, and searching for a cheap one."""

from collections.abc import Callable, Sequence
from fractions import Fraction
from heapq import heappop, heappush
from typing import Final

from enfilade_engine.kernel.entities import Area
from enfilade_engine.kernel.geometry.bases import TOUCHING
from enfilade_engine.kernel.geometry.core import Post
from enfilade_engine.kernel.geometry.points import distance, offset, towards
from enfilade_engine.kernel.geometry.shapes import Path, Placed, Point
from enfilade_engine.kernel.terrain import Terrain

Rate = int | Fraction | None
"""Allowance spent per unit of length; None where the mover may not go."""

_CLEARANCE: Final = 60
_MOST_WAYPOINTS: Final = 40


class Pace:
    """A rate as two integers, since arithmetic on fractions is slow."""

    def __init__(self, rate: Rate) -> None:
        self.barred = rate is None
        self.numerator = 0 if rate is None else rate.numerator
        self.denominator = 1 if rate is None else rate.denominator

    def is_quicker(self, other: "Pace") -> bool:
        return not self.barred and (
            other.barred or self.numerator * other.denominator < other.numerator * self.denominator
        )


class Traveller:
    def __init__(
        self,
        terrain: Terrain,
        rate: Callable[[tuple[Area, ...]], Rate],
        toll: Callable[[Area], int] | None,
        obstacles: Sequence[Placed],
        berth: int,
        margin: int,
    ) -> None:
        self._terrain, self._rate, self._toll, self._margin = terrain, rate, toll, margin
        self._posts = [
            Post(o.at.x, o.at.y, o.base.inner_radius + berth, TOUCHING) for o in obstacles
        ]
        self._paces: dict[int, Pace] = {}

    def travel(self, path: Path, allowance: int) -> tuple[int, int, bool]:
        """The length travelled, its cost, and whether something barred the way."""
        travelled = spent = 0
        inside = -1
        for index in range(1, len(path)):
            a, b = path[index - 1], path[index]
            line = self._terrain._line(a, b)
            free = self._free_length(a, b, line.length)
            for start, end, areas in line.parts():
                pace = self._pace(areas)
                if pace.barred:
                    return travelled + start, spent, True
                if areas and self._toll is not None:
                    entered = areas & ~(self._terrain._bits_at(a) if inside < 0 else inside)
                    toll = sum([self._toll(area) for area in self._terrain._areas_in(entered)])
                    if spent + toll > allowance:
                        return travelled + start, spent, False
                    spent += toll
                inside = areas
                cost = (min(end, free) - start) * pace.numerator // pace.denominator
                if cost and spent + cost > allowance:
                    affordable = max(0, allowance - spent) * pace.denominator // pace.numerator
                    return travelled + start + affordable, allowance, False
                spent += cost
                if free < end:
                    return travelled + free, spent, True
            travelled += line.length
        return travelled, spent, False

    def may_end_at(self, start: Point, goal: Point) -> bool:
        """False where no search could succeed."""
        return (
            self._terrain.holds(goal)
            and not self._pace(self._terrain._bits_at(goal)).barred
            and not any(post.shuts_out(start.x, start.y, goal.x, goal.y) for post in self._posts)
        )

    def best_rate(self, start: Point, allowance: int) -> Pace:
        best = self._pace(0)
        for number in self._terrain._numbers_near(start, allowance):
            pace = self._pace(1 << number)
            if pace.numerator and (pace.is_quicker(best) or not best.numerator):
                best = pace
        return best if best.numerator else Pace(1)

    def waypoints(self, start: Point, goal: Point, longest: int) -> list[Point]:
        """The corners worth turning at, on a way no longer than `longest`."""
        usual, points = self._pace(0), set[Point]()
        for number in self._terrain._numbers_near(start, longest):
            pace, area = self._pace(1 << number), self._terrain.areas[number]
            if pace.is_quicker(usual):
                points.update(area.outline.corners(-_CLEARANCE))
                for end in (start, goal):
                    edge = area.outline.nearest_edge_point(end)
                    points.add(towards(end, edge, distance(end, edge) + _CLEARANCE))
            elif usual.is_quicker(pace) or (self._toll is not None and self._toll(area)):
                points.update(area.outline.corners(_CLEARANCE))
        for post in self._posts:
            centre, around = Point(post.x, post.y), post.keep * 7 // 6 + _CLEARANCE
            if distance(start, centre) <= longest:
                points.update([offset(centre, angle, around) for angle in range(0, 360, 60)])
        detours = []
        for point in points:
            length = distance(start, point) + distance(point, goal)
            if length <= longest and self._terrain.holds(point):
                detours.append((length, point))
        return [detour[1] for detour in sorted(detours)[:_MOST_WAYPOINTS]]

    def _pace(self, areas: int) -> Pace:
        pace = self._paces.get(areas)
        if pace is None:
            pace = self._paces[areas] = Pace(self._rate(self._terrain._areas_in(areas)))
        return pace

    def _free_length(self, a: Point, b: Point, whole: int) -> int:
        """How far the leg runs before an obstacle or the table's edge."""
        free, terrain, margin = whole, self._terrain, self._margin
        ax, ay, bx, by = a.x, a.y, b.x, b.y
        # A mover already closer to an edge or an obstacle than it should be may still move away.
        if not terrain.holds(b, margin):
            for here, there, size in ((ax, bx, terrain.width), (ay, by, terrain.depth)):
                edge = max(min(margin, here), min(there, max(size - margin, here)))
                if edge != there:
                    free = min(free, whole * (edge - here) // (there - here), whole - 1)
        for post in self._posts:
            free = post.free_length(ax, ay, bx, by, free)
        return free


class _Way:
    """A path and one more point. Its cost is -1 until it has been worked out."""

    def __init__(self, before: Path, point: Point, cost: int) -> None:
        self.before, self.point, self.cost = before, point, cost


class Search:
    """The cheapest path to each point, by A*. A leg is costed only once it looks best."""

    def __init__(
        self,
        cost_of: Callable[[Path], int | None],
        start: Point,
        points: list[Point],
        limit: int,
        pace: Pace,
        goal: Point | None,
    ) -> None:
        self._cost_of, self._limit, self._pace, self._goal = cost_of, limit, pace, goal
        self._points = [(point, self._least(point, goal)) for point in points]
        self._ways = [_Way((), start, 0)]
        self._queue = [(0, 0)]
        self._settled: set[Point] = set()

    def path_to_goal(self) -> Path | None:
        path = self.settle()
        while path is not None and path[-1] != self._goal:
            path = self.settle()
        return path

    def settle(self) -> Path | None:
        """The way to the next point, cheapest first."""
        while self._queue:
            way = self._ways[heappop(self._queue)[1]]
            here = way.point
            if here in self._settled:
                continue
            path = (*way.before, here)
            if way.cost >= 0:
                self._settled.add(here)
                if here != self._goal:
                    self._lead_on(path, way.cost)
                return path
            cost = self._cost_of(path)
            if cost is not None:
                self._consider(cost + self._least(here, self._goal), way.before, here, cost)
        return None

    def _lead_on(self, path: Path, cost: int) -> None:
        here = path[-1]
        for point, remaining in self._points:
            if point not in self._settled:
                self._consider(cost + self._least(here, point) + remaining, path, point, -1)

    def _consider(self, estimate: int, before: Path, point: Point, cost: int) -> None:
        if estimate <= self._limit:
            heappush(self._queue, (estimate, len(self._ways)))
            self._ways.append(_Way(before, point, cost))

    def _least(self, a: Point, b: Point | None) -> int:
        return 0 if b is None else distance(a, b) * self._pace.numerator // self._pace.denominator
