"""What terrain and turning cost each kind of mover."""

from __future__ import annotations

from dataclasses import dataclass
from fractions import Fraction
from functools import cache
from itertools import pairwise

from enfilade_engine.kernel import (
    ONE,
    TOUCHING,
    Area,
    Ground,
    Path,
    Piece,
    Point,
    Rate,
    Terrain,
    bearing,
    distance,
    turn_between,
)
from enfilade_engine.kernel.geometry.bases import near_point
from enfilade_engine.rulesets.sol_prime import terms as t
from enfilade_engine.rulesets.sol_prime.cover import going
from enfilade_engine.rulesets.sol_prime.scenario import Battle
from enfilade_engine.rulesets.sol_prime.stands import drive, has_flanks, is_structure, is_vtol

_ABEAM = 90
_UNLIMITED = 10_000 * ONE


@dataclass
class _Driving(Ground):
    facing: int | None = None
    """None for a stand that moves in any direction."""
    reversing: bool = False
    about_turn: int = 0
    uphill: int = 0

    def surcharge(self, path: Path) -> int | None:
        """SP-08, SP-12."""
        cost = self.uphill if self.uphill and climbs(self.terrain, path) else 0
        if self.facing is None:
            return cost
        turns = about_turns(self.facing + 180 * self.reversing, path)
        return None if turns and self.reversing else cost + turns * self.about_turn

    def find(self, start: Point, goal: Point, allowance: int = _UNLIMITED) -> Path | None:
        # Searching every detour to a point under an enemy's base would be wasted.
        for enemy in self.obstacles:
            keep = min(enemy.base.inner_radius + self.berth, distance(start, enemy.at))
            if distance(goal, enemy.at) < keep - TOUCHING:
                return None
        return super().find(start, goal, allowance)


def about_turns(front: int, path: Path) -> int:
    """How often the path leaves the front half-circle, which then lies the other way."""
    turns = 0
    for a, b in pairwise(path):
        turns += a != b and turn_between(front + 180 * turns, bearing(a, b)) > _ABEAM
    return turns


def climbs(terrain: Terrain, path: Path) -> bool:
    if not any(c.area.kind == t.HILL.name for a, b in pairwise(path) for c in terrain.along(a, b)):
        return False
    heights = [
        max([area.level for area in stretch.areas if area.kind == t.HILL.name], default=0)
        for a, b in pairwise(path)
        for stretch in terrain.stretches(a, b)
    ]
    if not any(heights):
        return False
    start = terrain.level_at(path[0], lambda area: area.kind == t.HILL.name)
    return any(after > before for before, after in pairwise([start, *heights]))


@cache
def _per_inch(thousandths: int) -> Rate:
    return Fraction(thousandths, ONE) if thousandths % ONE else thousandths // ONE or None


def walls_of(section_id: str) -> str:
    """The id of the area by which a section blocks sight and movement."""
    return f"{section_id}.walls"


def ground_for(
    table: Battle,
    stand: Piece,
    reach: int,
    *,
    reversing: bool = False,
    has_climbed: bool = False,
    front: int | None = None,
) -> Ground:
    """SP-11, SP-12, SP-95."""
    margin = stand.base.inner_radius
    if is_vtol(table, stand):
        return Ground(table.terrain, margin=margin)
    charts, mover = table.scenario.charts, drive(table, stand)
    factor, shelter = charts.reversing if reversing else 1, walls_of(stand[t.INSIDE])

    def rate(areas: tuple[Area, ...]) -> Rate:
        if not areas:
            return factor
        return _per_inch(factor * _cost(table, mover, [a for a in areas if a.id != shelter]))

    def toll(area: Area) -> int:
        return factor * going(table, area).crossing.get(mover, 0)

    in_the_way = [
        enemy
        for enemy in near_point(stand.at, 2 * reach + ONE, table.enemies(stand.side))
        if not enemy.elevation
        and not is_structure(table, enemy)
        and distance(stand.at, enemy.at) <= 2 * reach + ONE
    ]
    return _Driving(
        table.terrain,
        rate,
        toll,
        in_the_way,
        margin,
        margin,
        facing=(stand.facing if front is None else front) if has_flanks(table, stand) else None,
        reversing=reversing,
        about_turn=charts.turning,
        uphill=0 if has_climbed else factor * charts.uphill[mover],
    )


def can_stand(table: Battle, stand: Piece, at: Point) -> bool:
    """SP-11, SP-13: whether it could end a move on the ground there."""
    if not (areas := table.terrain.at(at)):
        return True
    kinds = [area.kind for area in areas]
    afloat = t.DEEP_WATER.name in kinds and t.ROAD.name not in kinds
    return not afloat and _cost(table, drive(table, stand), list(areas)) > 0


def _cost(table: Battle, mover: str, areas: list[Area]) -> int:
    """A road overrides all but a building; otherwise the worst going counts."""
    if any(area.kind == t.ROAD.name for area in areas):
        areas = [area for area in areas if area.kind in (t.ROAD.name, t.BUILDING.name)]
    costs = [going(table, area).cost.get(mover, ONE) for area in areas]
    return 0 if 0 in costs else max(costs, default=ONE)
