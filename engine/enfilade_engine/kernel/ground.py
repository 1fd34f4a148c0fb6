"""What it costs one mover to cross the table, and the cheapest way to get somewhere."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from heapq import heappop, heappush
from itertools import pairwise

from enfilade_engine.kernel.entities import Area
from enfilade_engine.kernel.geometry.bases import TOUCHING, Placed
from enfilade_engine.kernel.geometry.core import Posts
from enfilade_engine.kernel.geometry.paths import Path, path_length, split_path
from enfilade_engine.kernel.geometry.points import (
    Point,
    distance,
    offset,
    towards,
)
from enfilade_engine.kernel.geometry.polygons import Polygon
from enfilade_engine.kernel.quantities import FARTHEST
from enfilade_engine.kernel.terrain import Terrain

Rate = int | Fraction | None
"""Allowance spent per unit of length; None where the mover may not go."""

ROUNDING = 3
"""Thousandths by which a path may exceed an allowance, since its points are rounded."""

_CLEARANCE = 60
_MOST_WAYPOINTS = 40


def _at_face_value(areas: tuple[Area, ...]) -> Rate:
    return 1


def _free(area: Area) -> int:
    return 0


@dataclass(frozen=True)
class Ground:
    """Paths are those of the mover's centre.

    `rate` is given all the areas over a stretch, and none for open ground. `toll` is paid on
    entering an area. The centre keeps `berth` clear of the base of each of the `obstacles`, and
    `margin` inside the table's edges. Override `surcharge` for costs such as turning.
    """

    terrain: Terrain
    rate: Callable[[tuple[Area, ...]], Rate] = _at_face_value
    toll: Callable[[Area], int] = _free
    obstacles: Sequence[Placed] = ()
    berth: int = 0
    margin: int = 0

    def surcharge(self, path: Path) -> int | None:
        """The cost of the path's shape, never less for a longer path; None if it is barred."""
        return 0

    def cost(self, path: Path) -> int | None:
        """None if the path is barred."""
        spent, barred = self._travel(path, FARTHEST * 100)[1:]
        surcharge = None if barred else self.surcharge(path)
        return None if surcharge is None else spent + surcharge

    def affords(self, path: Path, allowance: int) -> bool:
        cost = self.cost(path)
        return cost is not None and cost <= allowance + ROUNDING

    def as_far_as(self, path: Path, allowance: int) -> Path:
        """The part of the path that can be travelled."""
        high = self._travel(path, allowance)[0]
        for length in (high, high - ROUNDING, high - 4 * TOUCHING):
            if self.affords(part := split_path(path, length)[0], allowance):
                return part
        low = 0
        while high - low > TOUCHING:
            middle = (low + high) // 2
            if self.affords(split_path(path, middle)[0], allowance):
                low = middle
            else:
                high = middle
        return split_path(path, low)[0]

    def find(self, start: Point, goal: Point, allowance: int = FARTHEST) -> Path | None:
        """The cheapest path found by way of corners, or None if none is within the allowance."""
        if start == goal:
            return (start,)
        if not self.terrain.holds(goal) or self.rate(self.terrain.at(goal)) is None:
            return None
        if self.obstacles and self._posts.shut_out(start.x, start.y, goal.x, goal.y):
            return None
        pace = self._best_rate(start, allowance)
        direct = self.cost((start, goal))
        if direct is not None and direct <= min(distance(start, goal) * pace, allowance) + ROUNDING:
            return (start, goal)
        limit = min(allowance + ROUNDING, FARTHEST if direct is None else direct)
        waypoints = self._waypoints(start, goal, int(limit / pace))
        found = (p for p, _ in self._spread(start, [goal, *waypoints], limit, pace, goal))
        return next((path for path in found if path[-1] == goal), None)

    def head_for(self, start: Point, goal: Point, allowance: int) -> Path:
        """As far towards the goal as the allowance goes, round whatever bars the way."""
        goal = self.terrain.clamp(goal, self.margin)
        if self._travel((start, goal), allowance)[2]:
            detour = self.find(start, goal, 2 * allowance + 3 * distance(start, goal))
            if detour:
                return self.as_far_as(detour, allowance)
        return self.as_far_as((start, goal), allowance)

    def reach(self, start: Point, allowance: int) -> list[Polygon]:
        """Outlines to shade: what straight moves reach from here, and from nearby corners."""
        pace = self._best_rate(start, allowance)
        radius = int(allowance / pace)
        corners = self._waypoints(start, start, 2 * radius)[:12]
        outlines = []
        for path, _ in self._spread(start, corners, allowance, pace, None):
            rays = ((*path, offset(path[-1], -angle, radius)) for angle in range(0, 360, 10))
            ends = (self.as_far_as(ray, allowance) for ray in rays)
            outlines.append(Polygon(tuple(e[-1] if len(e) > len(path) else path[-1] for e in ends)))
        return outlines

    def _travel(self, path: Path, allowance: int) -> tuple[int, int, bool]:
        """The length travelled, its cost, and whether something barred the way."""
        travelled = spent = 0
        inside: tuple[Area, ...] | None = None
        for a, b in pairwise(path):
            free = self._free_length(a, b)
            for start, end, areas in self.terrain.stretches(a, b):
                rate = self.rate(areas)
                if rate is None:
                    return travelled + start, spent, True
                if areas and self.toll is not _free:
                    before = self.terrain.at(a) if inside is None else inside
                    entered = (area for area in areas if not any(area is b for b in before))
                    toll = sum(map(self.toll, entered))
                    if spent + toll > allowance:
                        return travelled + start, spent, False
                    spent += toll
                inside = areas
                cost = (min(end, free) - start) * rate.numerator // rate.denominator
                if cost and spent + cost > allowance:
                    affordable = max(0, allowance - spent) * rate.denominator // rate.numerator
                    return travelled + start + affordable, allowance, False
                spent += cost
                if free < end:
                    return travelled + free, spent, True
            travelled += distance(a, b)
        return travelled, spent, False

    def _free_length(self, a: Point, b: Point) -> int:
        """How far the leg runs before an obstacle or the table's edge."""
        free = whole = distance(a, b)
        # A mover already closer to an edge or an obstacle than it should be may still move away.
        if not self.terrain.holds(b, self.margin):
            for here, there, size in (
                (a.x, b.x, self.terrain.width),
                (a.y, b.y, self.terrain.depth),
            ):
                edge = max(min(self.margin, here), min(there, max(size - self.margin, here)))
                if edge != there:
                    free = min(free, whole * (edge - here) // (there - here), whole - 1)
        return self._posts.free_length(a.x, a.y, b.x, b.y, free) if self.obstacles else free

    @cached_property
    def _posts(self) -> Posts:
        discs = [(o.at.x, o.at.y, o.base.inner_radius + self.berth) for o in self.obstacles]
        return Posts(discs, TOUCHING)

    def _best_rate(self, start: Point, allowance: int) -> int | Fraction:
        rates = [self.rate((area,)) for area in self.terrain.near(start, allowance)]
        return min([rate for rate in (*rates, self.rate(())) if rate], default=1)

    def _waypoints(self, start: Point, goal: Point, longest: int) -> list[Point]:
        usual = self.rate(())
        points = []
        for area in self.terrain.near(start, longest):
            rate, outline = self.rate((area,)), area.outline
            if rate is not None and (usual is None or rate < usual):
                points += outline.corners(-_CLEARANCE)
                for end in (start, goal):
                    edge = outline.nearest_edge_point(end)
                    points.append(towards(end, edge, distance(end, edge) + _CLEARANCE))
            elif rate != usual or self.toll(area):
                points += outline.corners(_CLEARANCE)
        for obstacle in self.obstacles:
            if distance(start, obstacle.at) <= longest:
                around = (obstacle.base.inner_radius + self.berth) * 7 // 6 + _CLEARANCE
                points += [offset(obstacle.at, angle, around) for angle in range(0, 360, 60)]
        detours = sorted((path_length((start, point, goal)), point) for point in set(points))
        usable = [p for length, p in detours if length <= longest and self.terrain.holds(p)]
        return usable[:_MOST_WAYPOINTS]

    def _spread(
        self,
        start: Point,
        points: list[Point],
        limit: int,
        pace: int | Fraction,
        goal: Point | None,
    ) -> Iterator[tuple[Path, int]]:
        """The cheapest path to each point, by A*. A leg is costed only once it looks best."""

        def least(a: Point, b: Point | None) -> int:
            return distance(a, b) * pace.numerator // pace.denominator if b else 0

        frontier: list[tuple[int, int | None, Path]] = [(0, 0, (start,))]
        queue = [(0, 0)]
        settled: set[Point] = set()
        while queue:
            _, cost, path = frontier[heappop(queue)[1]]
            here = path[-1]
            if here in settled:
                continue
            ahead: list[tuple[int, int | None, Path]] = []
            if cost is None:
                if (cost := self.cost(path)) is not None:
                    ahead.append((cost + least(here, goal), cost, path))
            else:
                settled.add(here)
                yield path, cost
                ahead = [
                    (cost + least(here, point) + least(point, goal), None, (*path, point))
                    for point in points
                    if point not in settled
                ]
            for entry in ahead:
                if entry[0] <= limit:
                    heappush(queue, (entry[0], len(frontier)))
                    frontier.append(entry)
