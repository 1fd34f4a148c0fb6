"""Line of sight and cover. PW-36, PW-37, PW-42, PW-60."""

from collections.abc import Iterable, Sequence
from enum import IntEnum

from enfilade_engine.kernel import (
    Area,
    Base,
    Crossing,
    Placed,
    Point,
    Terrain,
    Unit,
    centre_of,
    distance,
    gap_to_outline,
    touches,
    within,
)
from enfilade_engine.kernel.lazy import lazy
from enfilade_engine.kernel.remembering import until_anything_moves, until_terrain_changes
from enfilade_engine.rulesets.prophecy import terms as t
from enfilade_engine.rulesets.prophecy.scenario import Battle
from enfilade_engine.rulesets.prophecy.units import flight, known_enemies, riding

_ENCLOSING = (t.LIGHT_WOODS.name, t.HEAVY_WOODS.name, t.URBAN.name)
_HIGH_GROUND = (t.HILL.name, t.MOUNTAIN.name)
_OBSTACLES = (*_ENCLOSING, *_HIGH_GROUND, t.SMOKE.name)
_SHELTER = (*_ENCLOSING, t.HEDGE.name, t.WALL.name, t.RIDGE.name)


class Sight(IntEnum):
    NONE = 0
    COVER = 1
    CLEAR = 2


class Stance:
    """A unit where it stands, or where it would with its mid-point `at` another place."""

    def __init__(self, table: Battle, unit: Unit, at: Point | None = None) -> None:
        self.table, self.unit, pieces = table, unit, table.standing(unit)
        middle = centre_of([piece.at for piece in pieces])
        self.at, self.facing, self.flight = at or middle, pieces[0].facing, flight(table, unit)
        self._sees: dict[Stance, bool] = {}
        self.models: Sequence[Placed] = (
            [p.footprint(p.at + at - middle) for p in pieces] if at else pieces
        )

    @lazy
    def base(self) -> Base:
        """A disc that holds all its models."""
        return Base(2 * max([distance(self.at, m.at) + m.base.radius for m in self.models]))

    @lazy
    def level(self) -> int:
        if self.flight:
            tops = [
                _top(self.table, area.id)
                for area in self.table.terrain.at(self.at)
                if area.kind in _OBSTACLES
            ]
            return max(tops, default=0) + 1
        return _ground_level(self.table.terrain, self.at)

    @lazy
    def deep_in_cover(self) -> bool:
        """Inside a wood or town, rather than on its edge."""
        depth = self.table.scenario.charts.edge_depth
        return any(
            self.mostly(
                m.at
                for m in self.models
                if area.outline.contains(m.at) and area.outline.distance_to_edge(m.at) > depth
            )
            for area in self._enclosures
        )

    @property
    def in_cover(self) -> bool:
        return self.mostly(
            m for m in self.models if any(a.outline.contains(m.at) for a in self._enclosures)
        )

    @property
    def prepared(self) -> bool:
        """PW-38."""
        dug = [
            a.outline
            for a in self.table.areas.values()
            if a.kind == t.POSITION.name and (not a.hidden or self.unit.hidden)
        ]
        return (
            bool(dug)
            and not self.flight
            and self.mostly(m for m in self.models if any(o.contains(m.at) for o in dug))
        )

    @lazy
    def _enclosures(self) -> list[Area]:
        nearby = () if self.flight else self.table.terrain.near(self.at, self.base.radius)
        return [area for area in nearby if area.kind in _ENCLOSING]

    def mostly(self, models: Iterable[object]) -> bool:
        return 2 * len(list(models)) > len(self.models)

    def is_within(self, other: "Stance", reach: int) -> bool:
        """Between their nearest models."""
        return within(self, other, reach) and any(
            within(a, b, reach) for a in self.models for b in other.models
        )

    def sight_of(self, target: "Stance") -> Sight:
        if self.unit[t.SUBMERGED] or target.unit[t.SUBMERGED]:
            return Sight.NONE
        if self.deep_in_cover or target.deep_in_cover:
            close = self.is_within(target, self.table.scenario.charts.combat_distance)
            smoked = not self.table.terrain.clear(
                self.at, target.at, lambda area: area.kind == t.SMOKE.name
            )
            return (
                Sight.COVER
                if close and not (smoked or self.flight or target.flight)
                else Sight.NONE
            )
        if target.flight == "aerospace":
            return Sight.CLEAR if self._sees_sky_over(target.at) else Sight.NONE
        if self.flight == "aerospace":
            seen = target.models if target._sees_sky_over(self.at) else []
        else:
            seen = [m for m in target.models if self._has_line_to(m.at, target.level)]
        if not seen:
            return Sight.NONE
        sheltered = not target.mostly(seen) or target._is_sheltered_from(self.at)
        return Sight.COVER if sheltered and not target.flight else Sight.CLEAR

    def sees(self, target: "Stance") -> bool:
        """`sight_of`, stopping at the first model seen where it can."""
        if self._in_plain_view and target._in_plain_view:
            if target not in self._sees:
                self._sees[target] = any(
                    self._has_line_to(m.at, target.level) for m in target.models
                )
            return self._sees[target]
        return bool(self.sight_of(target))

    @lazy
    def _in_plain_view(self) -> bool:
        return not (self.flight or self.deep_in_cover or self.unit[t.SUBMERGED])

    def sees_point(self, point: Point) -> bool:
        if self.unit[t.SUBMERGED] or self.deep_in_cover:
            return False
        return self.flight == "aerospace" or self._has_line_to(
            point, _ground_level(self.table.terrain, point)
        )

    def _has_line_to(self, point: Point, level: int) -> bool:
        length = distance(self.at, point)
        for crossing in self.table.terrain.along(self.at, point):
            area, start, end = crossing
            at_an_end = start == 0 or end == length
            if area.kind in _OBSTACLES and self._obstructs(crossing, at_an_end=at_an_end):
                lowest = min(
                    self.level * (length - start) + level * start,
                    self.level * (length - end) + level * end,
                )
                # A screen stops sight to and from the unit behind it, from any height.
                screened = at_an_end and area.kind == t.SMOKE.name
                if screened or _top(self.table, area.id) * length > lowest:
                    return False
        return True

    def _obstructs(self, crossing: Crossing, *, at_an_end: bool) -> bool:
        """A unit sees off its own hill, and out through the edge of its own wood or town."""
        kind = crossing.area.kind
        if at_an_end and kind in _ENCLOSING:
            return crossing.depth > self.table.scenario.charts.sight_through_edge
        return kind in _OBSTACLES and not (at_an_end and kind in _HIGH_GROUND)

    def _sees_sky_over(self, point: Point) -> bool:
        adjacent = self.table.scenario.charts.adjacent
        return bool(self.flight) or not any(
            self._obstructs(crossing, at_an_end=crossing.start == 0)
            and _top(self.table, crossing.area.id) > self.level
            and any(gap_to_outline(m, crossing.area.outline) <= adjacent for m in self.models)
            for crossing in self.table.terrain.along(self.at, point)
        )

    def _is_sheltered_from(self, firer: Point) -> bool:
        terrain = self.table.terrain
        return self.in_cover or self.mostly(
            m
            for m in self.models
            if any(
                c.area.kind in _SHELTER and touches(m, c.area.outline)
                for c in terrain.along(firer, m.at)
            )
        )


def stance_of(table: Battle, unit: Unit) -> Stance:
    return _stance(table, unit.id, riding(unit), unit[t.SUBMERGED])


@until_anything_moves
def _stance(table: Battle, unit_id: str, transport: str, submerged: bool) -> Stance:
    """The traits that a stance depends on are passed so that it is made afresh if they change."""
    return Stance(table, table.units[unit_id])


class Survey:
    """Who sees whom, remembered for as long as nothing moves."""

    def __init__(self, table: Battle) -> None:
        self.table = table
        self._seen: dict[tuple[str, str], bool] = {}
        self._enemies: dict[str, list[Unit]] = {}

    def stance(self, unit: Unit) -> Stance:
        return stance_of(self.table, unit)

    def enemies_of(self, unit: Unit) -> list[Unit]:
        if unit.side not in self._enemies:
            self._enemies[unit.side] = known_enemies(self.table, unit.side)
        return self._enemies[unit.side]

    def sees(self, observer: Unit, target: Unit) -> bool:
        pair = observer.id, target.id
        if pair not in self._seen:
            self._seen[pair] = self.stance(observer).sees(self.stance(target))
        return self._seen[pair]

    def apart(self, unit: Unit, other: Unit) -> int:
        return distance(self.stance(unit).at, self.stance(other).at)


def _ground_level(terrain: Terrain, at: Point) -> int:
    return terrain.level_at(at, lambda area: area.kind in _HIGH_GROUND)


@until_terrain_changes
def _top(table: Battle, area_id: str) -> int:
    area = table.areas[area_id]
    beneath = 0 if area.kind in _HIGH_GROUND else _ground_level(table.terrain, area.outline.centre)
    return area.level + beneath
