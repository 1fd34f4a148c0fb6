"""The keys that a Sol Prime scenario adds."""

from collections.abc import Mapping
from typing import Annotated

from msgspec import Meta, field

from enfilade_engine.kernel import (
    ONE,
    AreaPlan,
    Count,
    Degrees,
    Length,
    Plan,
    Point,
    Scenario,
    SideName,
    SidePlan,
    Table,
    TurnLimit,
    TwoSides,
    UnitName,
    UnitPlan,
    key_of,
)
from enfilade_engine.rulesets.sol_prime.charts import Charts, Cover
from enfilade_engine.rulesets.sol_prime.profiles import Stand
from enfilade_engine.rulesets.sol_prime.weapons import Technology


class SolPrimeArea(AreaPlan, frozen=True, kw_only=True):
    cover: Cover | None = None
    armour: Count = 0
    """Of a building."""


class Wall(Plan, frozen=True):
    heading: Degrees
    length: Length = 2 * ONE


class Minefield(Plan, frozen=True):
    strength: Count
    at: Point | None = None


class SolPrimeUnit(UnitPlan, frozen=True, kw_only=True):
    morale: Annotated[str, key_of("charts.grades")] = "veteran"
    leader: bool = False
    overwatch: bool | None = None
    """The owner is asked unless this is given."""
    dug_in: bool = False
    attached: bool = False
    aboard: UnitName = ""
    inside: UnitName = ""
    off_table: Length | None = None
    lots: Count = 1
    """Of ammunition, for each piece of artillery."""
    arrives: Count = 0
    significant: bool = False
    """Its arrival resets the activation modifiers."""
    stationed: bool = False
    wall: Wall | None = None


class SolPrimeSide(SidePlan, frozen=True, kw_only=True):
    units: tuple[SolPrimeUnit, ...] = ()
    technology: Technology = "basic"
    command: Annotated[str, key_of("charts.command")] = "standard"
    psionic: bool = False
    minefields: Annotated[tuple[Minefield, ...], Meta(max_length=200)] = ()


class Options(Plan, frozen=True, kw_only=True):
    target_priorities: bool = True
    one_roll_per_building: bool = False
    upkeep: bool = False


class SolPrimeScenario(Scenario, frozen=True, kw_only=True):
    turn_limit: TurnLimit = 8
    terrain: Annotated[tuple[SolPrimeArea, ...], Meta(max_length=1000)] = ()
    sides: TwoSides[SolPrimeSide]
    attacker: SideName = ""
    weather: Annotated[str, key_of("charts.weather")] = "clear"
    options: Options = Options()
    charts: Charts = field(default_factory=Charts)
    profiles: Mapping[str, Stand] = {}

    @property
    def defender(self) -> str:
        """Nobody, unless the scenario names an attacker."""
        return next(s.id for s in self.sides if s.id != self.attacker) if self.attacker else ""


Battle = Table[SolPrimeScenario]
