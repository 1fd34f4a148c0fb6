"""The keys that a Prophecy of War scenario adds."""

from collections.abc import Mapping
from typing import Annotated, Literal

from msgspec import Meta, field

from enfilade_engine.kernel import (
    ONE,
    Count,
    Label,
    Plan,
    Scenario,
    SideName,
    SidePlan,
    Table,
    TwoSides,
    UnitName,
    UnitPlan,
)
from enfilade_engine.rulesets.prophecy.charts import (
    Alien,
    Charts,
    Condition,
    Experience,
    Mission,
    Mobility,
    Officer,
)
from enfilade_engine.rulesets.prophecy.profiles import Model

Flank = Literal["left", "right", "home"]
Transport = Literal["none", "apc", "dropship", "mounts", "boats"]
Shape = Literal["block", "line", "column"]


class Options(Plan, frozen=True, kw_only=True):
    flank_marches: bool = True
    flank_encounters: bool = False
    company_markers: bool = False
    hidden_units: bool = False
    prepared_defence: bool = False
    priority_fire: bool = False
    interrupting_fire: bool = False
    amphibious: bool = False
    fighting_transports: bool = False
    large_transports: bool = False
    mounted_infantry: bool = False
    militia: bool = False
    mercenaries: bool = False
    chemical: bool = False
    nuclear: bool = False
    ecm: bool = False
    aa_infantry: bool = False
    aliens: bool = False
    double_strength_changes: bool = False
    fight_on: bool = False
    agreed_draws: bool = False
    scoring: bool = False
    tie_break: bool = False
    """Not the book's: if time runs out with no winner, the higher score wins, however low."""


class ProphecyUnit(UnitPlan, frozen=True, kw_only=True):
    battalion: Label = "Battalion"
    company: Label = "Company"
    officer: Officer | None = None
    experience: Experience | None = None
    mobility: Mobility = "tracked"
    """Of the vehicles, or of the infantry's APCs or mounts."""
    transport: Transport = "none"
    dismounted: bool = False
    troops: Literal["professional", "militia", "mercenary"] = "professional"
    warhead: Literal["standard", "chemical", "ecm"] = "standard"
    off_table: bool = False
    capacity: Count = 0
    aboard: UnitName = ""
    passes: Count | None = None
    amphibious: bool = False
    unprotected: bool = False
    robotic: bool = False
    hidden: bool = False
    prepared: bool = False
    shape: Shape = "block"


class FlankMarch(Plan, frozen=True, kw_only=True):
    companies: Annotated[tuple[Label, ...], Meta(min_length=1)]
    flank: Flank


class ProphecySide(SidePlan, frozen=True, kw_only=True):
    units: tuple[ProphecyUnit, ...] = ()
    """None, for a side that buys its force from its budget when the game starts."""
    budget: Annotated[int, Meta(ge=0, le=3000 * ONE, extra={"thousandths": True})] = 0
    technology: Literal["any", "low", "mid", "high", "ultra", "random"] = "any"
    random_strength: bool = False
    conditions: tuple[Condition, ...] = ()
    random_conditions: Annotated[int, Meta(ge=0, le=5)] = 0
    aliens: tuple[Alien, ...] = ()
    alien_power: Annotated[int, Meta(ge=1, le=3)] = 1
    markers: Literal["drawn", "assigned"] = "drawn"
    activation_dice: Annotated[int, Meta(ge=1, le=10)] = 2
    activation_die: Annotated[int, Meta(ge=2, le=100)] = 6
    activation_bonus: int = 0
    surprised: bool = False
    flank_marches: tuple[FlankMarch, ...] = ()
    minefields: Annotated[int, Meta(ge=0, le=50)] = 0
    nuclear_devices: Count = 0
    mercenary_pay: Annotated[int, Meta(ge=0, le=3)] = 0
    mercenary_attitude: Literal["dislike", "neutral", "support"] = "neutral"


class ProphecyScenario(Scenario, frozen=True, kw_only=True):
    sides: TwoSides[ProphecySide]
    mission: Literal[Mission, "random"] = "battle"
    attacker: SideName = ""
    """The side that attacks, razes, runs the convoy or rescues the defectors."""
    first_side: SideName = ""
    random_terrain: bool = False
    options: Options = Options()
    charts: Charts = field(default_factory=Charts)
    profiles: Mapping[str, Model] = {}

    def model_of(self, unit: ProphecyUnit) -> Model:
        return self.profiles[unit.profiles[0]]

    def is_asset(self, unit: ProphecyUnit) -> bool:
        """PW-03."""
        return unit.off_table or self.model_of(unit).flies


Battle = Table[ProphecyScenario]
