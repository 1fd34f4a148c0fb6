"""The keys that a Railgun scenario adds."""

from collections.abc import Mapping
from typing import Annotated

from msgspec import Meta, field

from enfilade_engine.kernel import (
    Count,
    Label,
    Plan,
    Scenario,
    SideName,
    SidePlan,
    Table,
    TurnLimit,
    TwoSides,
    UnitName,
    UnitPlan,
)
from enfilade_engine.rulesets.railgun.charts import Charts, TroopClass
from enfilade_engine.rulesets.railgun.profiles import Stand

Adjustment = Annotated[int, Meta(ge=-9, le=9)]


class Race(Plan, frozen=True, kw_only=True):
    quality: Adjustment = 0
    """Added to the quality number, so less is better."""
    to_hit: Adjustment = 0


class RailgunUnit(UnitPlan, frozen=True, kw_only=True):
    troops: TroopClass = "average"
    race: Race = Race()
    formation: Label = ""
    aboard: UnitName = ""
    arrives: Count = 0
    """The turn on which it may come on; 0 if it starts on the table."""
    jumps: bool = False
    off_table: bool = False
    self_homing: bool = False
    stuck: bool = False

    @property
    def rides(self) -> bool:
        """Whether another unit carries it."""
        return self.aboard not in ("", self.id)


class RailgunSide(SidePlan, frozen=True, kw_only=True):
    units: tuple[RailgunUnit, ...] = ()
    orbital_strikes: Count = 0


class Options(Plan, frozen=True, kw_only=True):
    carl_rule: bool = False
    hidden_units: bool = False
    impassable_swamp: bool = False
    measure_first: bool = False
    rafts: bool = False
    soft_edged_cover: bool = False
    standard_platoons: bool = False


class RailgunScenario(Scenario, frozen=True, kw_only=True):
    turn_limit: TurnLimit = 10
    sides: TwoSides[RailgunSide]
    attacker: SideName = ""
    options: Options = Options()
    charts: Charts = field(default_factory=Charts)
    profiles: Mapping[str, Stand] = {}


Battle = Table[RailgunScenario]


def cost_of(scenario: RailgunScenario, stand: Stand, self_homing: bool) -> int:
    """RG-67, RG-84."""
    homes = self_homing and stand.battery and stand.battery.kind == "rockets"
    return stand.points * (scenario.charts.self_homing_multiple if homes else 1)


def price(scenario: RailgunScenario) -> dict[str, int]:
    return {
        side.id: sum(
            cost_of(scenario, scenario.profiles[name], unit.self_homing)
            for unit in side.units
            for name in unit.profiles
        )
        for side in scenario.sides
    }


def riders(scenario: RailgunScenario, unit: RailgunUnit) -> list[int]:
    """Which of its stands start aboard. A unit aboard itself mounts its infantry and towed guns."""
    return [
        index
        for index, name in enumerate(unit.profiles if unit.aboard else ())
        if unit.rides or scenario.profiles[name].mobility in ("leg", "towed")
    ]


def stowage(scenario: RailgunScenario, side: RailgunSide) -> dict[tuple[str, int], tuple[str, int]]:
    """Each stand that starts aboard another and fits, with its carrier, as (unit, index)."""
    stands = {
        (unit.id, index): scenario.profiles[name]
        for unit in side.units
        for index, name in enumerate(unit.profiles)
    }
    room = {key: stand.hold or stand.capacity for key, stand in stands.items()}
    stowed = {}
    for unit in side.units:
        for key in ((unit.id, index) for index in riders(scenario, unit)):
            for carrier in (other for other in stands if other[0] == unit.aboard):
                bulk = _bulk(scenario, stands[key], stands[carrier])
                if bulk is not None and bulk <= room[carrier]:
                    room[carrier] -= bulk
                    stowed[key] = carrier
                    break
    return stowed


def _bulk(scenario: RailgunScenario, passenger: Stand, carrier: Stand) -> int | None:
    if passenger.hold or passenger.disposable:
        return None
    if carrier.hold:
        return scenario.charts.transport_points[passenger.size]
    return 1 if passenger.mobility in ("leg", "towed") and not passenger.capacity else None
