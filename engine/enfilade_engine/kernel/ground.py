"""What it costs one mover to cross the table, and the cheapest way to get somewhere."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from enfilade_engine.kernel.entities import Area
from enfilade_engine.kernel.geometry.bases import TOUCHING
from enfilade_engine.kernel.geometry.paths import split_path
from enfilade_engine.kernel.geometry.points import distance, offset
from enfilade_engine.kernel.geometry.polygons import Polygon
from enfilade_engine.kernel.geometry.shapes import Path, Placed, Point
from enfilade_engine.kernel.lazy import lazy
from enfilade_engine.kernel.quantities import FARTHEST
from enfilade_engine.kernel.terrain import Terrain
from enfilade_engine.kernel.wayfinding import Rate, Search, Traveller

ROUNDING = 3
"""Thousandths by which a path may exceed an allowance, since its points are rounded."""

_ANY_COST = FARTHEST * 100


def _at_face_value(areas: tuple[Area, ...]) -> Rate:
    return 1


def _free(area: Area) -> int:
    return 0


@dataclass
class Ground:
    """Paths are those of the mover's centre.

    `rate` is given all the areas over a stretch, and none for open ground. `toll` is paid on
    entering an area. The centre keeps `berth` clear of the base of each of the `obstacles`, and
    `margin` inside the table's edges. All are read once, so make a new one when they change.
    Override `surcharge` for costs such as turning.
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
        _, spent, barred = self._traveller.travel(path, _ANY_COST)
        surcharge = None if barred else self.surcharge(path)
        return None if surcharge is None else spent + surcharge

    def affords(self, path: Path, allowance: int) -> bool:
        cost = self.cost(path)
        return cost is not None and cost <= allowance + ROUNDING

    def as_far_as(self, path: Path, allowance: int) -> Path:
        """The part of the path that can be travelled."""
        high = self._traveller.travel(path, allowance)[0]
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
        traveller = self._traveller
        if not traveller.may_end_at(start, goal):
            return None
        pace, direct = traveller.best_rate(start, allowance), self.cost((start, goal))
        if direct is not None:
            least = distance(start, goal) * pace.numerator // pace.denominator
            if direct <= min(least, allowance) + ROUNDING:
                return (start, goal)
        limit = min(allowance + ROUNDING, FARTHEST if direct is None else direct)
        waypoints = traveller.waypoints(start, goal, limit * pace.denominator // pace.numerator)
        return Search(self.cost, start, [goal, *waypoints], limit, pace, goal).path_to_goal()

    def head_for(self, start: Point, goal: Point, allowance: int) -> Path:
        """As far towards the goal as the allowance goes, round whatever bars the way."""
        goal = self.terrain.clamp(goal, self.margin)
        if self._traveller.travel((start, goal), allowance)[2]:
            detour = self.find(start, goal, 2 * allowance + 3 * distance(start, goal))
            if detour:
                return self.as_far_as(detour, allowance)
        return self.as_far_as((start, goal), allowance)

    def reach(self, start: Point, allowance: int) -> list[Polygon]:
        """Outlines to shade: what straight moves reach from here, and from nearby corners."""
        pace = self._traveller.best_rate(start, allowance)
        # Rays stay within the bounds that compiled geometry can take.
        radius = min(allowance * pace.denominator // pace.numerator, 2 * FARTHEST)
        corners = self._traveller.waypoints(start, start, 2 * radius)[:12]
        outlines = []
        for path in iter(Search(self.cost, start, corners, allowance, pace, None).settle, None):
            rays = ((*path, offset(path[-1], -angle, radius)) for angle in range(0, 360, 10))
            ends = (self.as_far_as(ray, allowance) for ray in rays)
            outlines.append(Polygon(tuple(e[-1] if len(e) > len(path) else path[-1] for e in ends)))
        return outlines

    @lazy
    def _traveller(self) -> Traveller:
        toll = None if self.toll is _free else self.toll
        return Traveller(self.terrain, self.rate, toll, self.obstacles, self.berth, self.margin)
