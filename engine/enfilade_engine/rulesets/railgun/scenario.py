"""The keys that a Railgun scenario adds, and the mistakes peculiar to it."""

from collections.abc import Iterator, Mapping
from typing import Annotated

from msgspec import Meta, field

from enfilade_engine.kernel import (
    Count,
    Label,
    Mistake,
    Plan,
    Scenario,
    SideName,
    SidePlan,
    Table,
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
    turn_limit: Annotated[int, Meta(ge=1, le=1000)] = 10
    sides: Annotated[tuple[RailgunSide, ...], Meta(min_length=2, max_length=2)]
    attacker: SideName = ""
    options: Options = Options()
    charts: Charts = field(default_factory=Charts)
    profiles: Mapping[str, Stand] = {}


Battle = Table[RailgunScenario]
_PLATOON = range(3, 6)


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


def check(scenario: RailgunScenario) -> Iterator[Mistake]:
    for name, stand in scenario.profiles.items():
        kinds = [scenario.charts.weapons[weapon].kind for weapon in stand.weapons]
        if "artillery" in kinds:
            yield Mistake(("profiles", name, "weapons"), "Give artillery a battery instead.")
        if "rockets" in kinds and stand.mobility != "grav":
            yield Mistake(("profiles", name, "weapons"), "Only gravs carry rockets.")
    for s, side in enumerate(scenario.sides):
        if all(unit.off_table for unit in side.units):
            yield Mistake(("sides", s), f"{side.name} has no units for the table.")
        stowed = stowage(scenario, side)
        for u, unit in enumerate(side.units):
            for key, message in _unit_mistakes(scenario, unit):
                yield Mistake(("sides", s, "units", u, key), message)
            if any((unit.id, index) not in stowed for index in riders(scenario, unit)):
                message = f"No friendly unit {unit.aboard!r} has room for these stands."
                yield Mistake(("sides", s, "units", u, "aboard"), message)


def _unit_mistakes(scenario: RailgunScenario, unit: RailgunUnit) -> Iterator[tuple[str, str]]:
    stands = [scenario.profiles[name] for name in unit.profiles]
    dropships = sum(bool(stand.hold) for stand in stands)
    placed = bool(unit.at or unit.positions)
    if not stands:
        yield "pieces", "A unit needs at least one stand."
    if 0 < dropships < len(stands):
        yield "pieces", "Dropships form units of their own."
    if scenario.options.standard_platoons and not dropships and len(stands) not in _PLATOON:
        yield "pieces", "A standard platoon has 3 to 5 stands."
    if unit.jumps and any(stand.mobility != "leg" for stand in stands):
        yield "jumps", "Only infantry and remote launchers jump."
    if not unit.jumps and any(stand.disposable for stand in stands):
        yield "pieces", "Remote launchers belong to a unit that jumps."
    if unit.off_table and not all(stand.battery for stand in stands):
        yield "off_table", "Only artillery can be off the board."
    if unit.self_homing and not any(s.battery and s.battery.kind == "rockets" for s in stands):
        yield "self_homing", "Only multiple rocket launchers can be self-homing."
    if unit.off_table + unit.jumps + unit.rides + placed > 1:
        yield "name", "Give only one of a position, aboard, jumps and off_table."
    if unit.arrives and (unit.rides or unit.off_table or placed):
        yield "arrives", "A unit that arrives later has no position, carrier or off_table."
