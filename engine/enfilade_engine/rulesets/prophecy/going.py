"""How fast each kind of unit crosses each kind of ground. PW-23 to PW-25."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import get_args

from msgspec.structs import replace

from enfilade_engine.kernel import (
    ONE,
    Area,
    Ground,
    Path,
    Point,
    Rate,
    Unit,
    bearing,
    distance,
    offset,
)
from enfilade_engine.kernel.geometry.bases import near_point
from enfilade_engine.rulesets.prophecy import terms as t
from enfilade_engine.rulesets.prophecy.charts import Going, Rates
from enfilade_engine.rulesets.prophecy.scenario import Battle
from enfilade_engine.rulesets.prophecy.units import has_condition, mid_point, model_of, riding

OPEN_WATER = (t.CALM_WATER.name, t.ROUGH_WATER.name)
_NEAR_ENOUGH = ONE
_VEERS = (20, -20, 45, -45, 70, -70)
_WORST_LAST = get_args(Going)


@dataclass(frozen=True, slots=True)
class Gait:
    rates: Rates
    going: Mapping[str, Going]
    airborne: bool = False
    water_only: bool = False

    @property
    def allowance(self) -> int:
        """A full move, counted in inches of good going."""
        return self.rates.good

    def going_over(self, areas: Sequence[Area]) -> Going:
        """Roads override what they cross; otherwise the worst going counts."""
        if not (areas or self.water_only):
            return "good"
        kinds = [area.kind for area in areas]
        if self.water_only and not any(kind in (*OPEN_WATER, t.RIVER.name) for kind in kinds):
            return "impassable"
        listed = [self.going[kind] for kind in kinds if kind in self.going]
        for paved in (t.ROAD.name, t.BRIDGE.name):
            if paved in kinds:
                return self.going.get(paved, "good")
        return max(listed, key=_WORST_LAST.index) if listed else "good"

    def rate(self, areas: tuple[Area, ...]) -> Rate:
        going = self.going_over(areas)
        if going == "impassable":
            return None
        return 1 if going == "good" else Fraction(self.allowance, getattr(self.rates, going))


def gait_of(table: Battle, unit: Unit, transport: str | None = None) -> Gait:
    """As the unit is now, or as it would be with that transport; empty for on foot."""
    charts, model = table.scenario.charts, model_of(table, unit)
    transport = riding(unit) if transport is None else transport
    if model.on_foot and not transport:
        return Gait(charts.rates[model.arm], charts.terrain.get(model.arm, {}))
    airborne = model.flies or transport == "dropship"
    mobility = "vtol" if airborne else "gev" if transport == "boats" else unit[t.MOBILITY]
    rates = charts.rates["recce" if model.recce else mobility]
    going = charts.terrain.get(mobility, {})
    if unit[t.AMPHIBIOUS]:
        going = {**going, **charts.terrain["amphibious"]}
    if (transport, mobility) == ("mounts", "gev"):
        going = {**going, **charts.terrain["hover-bike"]}
    if has_condition(table, unit, "agile-vehicles") and (transport, mobility) != (
        "mounts",
        "walker",
    ):
        rates = replace(
            rates, easy=rates.easy + charts.agile_bonus, good=rates.good + charts.agile_bonus
        )
    return Gait(rates, going, airborne, transport == "boats")


class _UnitGround(Ground):
    def head_for(self, start: Point, goal: Point, allowance: int) -> Path:
        """Veers round what is in the way. Seeking a whole route among massed models is slow."""
        goal = self.terrain.clamp(goal, self.margin)
        straight = self.as_far_as((start, goal), allowance)
        arrived = distance(straight[-1], goal) <= _NEAR_ENOUGH
        if arrived or not self.affords(straight, allowance - _NEAR_ENOUGH):
            return straight
        heading, length = bearing(start, goal), distance(start, goal)
        veering = (
            self.as_far_as((start, offset(start, heading + turn, length)), allowance)
            for turn in _VEERS
        )
        return min((straight, *veering), key=lambda path: distance(path[-1], goal))


def ground_for(table: Battle, unit: Unit, *, to_the_edge: bool = False) -> Ground:
    """For the unit's mid-point. Enemy ground units bar the way of ground units."""
    gait, start = gait_of(table, unit), mid_point(table, unit)
    radius = model_of(table, unit).base.radius
    reach = max(gait.rates.easy, gait.allowance) + 3 * ONE
    enemies = () if gait.airborne else table.enemies(unit.side)
    obstacles = [
        p
        for p in near_point(start, reach, enemies)
        if not p.elevation and distance(start, p.at) <= reach
    ]
    return _UnitGround(
        table.terrain,
        gait.rate,
        obstacles=obstacles,
        berth=radius,
        margin=0 if to_the_edge else radius,
    )


def is_open_water(table: Battle, at: Point) -> bool:
    kinds = [area.kind for area in table.terrain.at(at)]
    dry = t.BRIDGE.name in kinds or t.ROAD.name in kinds
    return not dry and any(kind in OPEN_WATER for kind in kinds)
