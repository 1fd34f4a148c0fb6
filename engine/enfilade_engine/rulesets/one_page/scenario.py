"""The keys that a one-page scenario adds."""

from collections.abc import Mapping
from typing import Annotated

from msgspec import Meta, field

from enfilade_engine.kernel import (
    ONE,
    Count,
    Label,
    Length,
    Plan,
    Point,
    PointValue,
    Scenario,
    SideName,
    SidePlan,
    Table,
    TurnLimit,
    UnitName,
    UnitPlan,
)
from enfilade_engine.rulesets.one_page.charts import Charts, TrainingName
from enfilade_engine.rulesets.one_page.profiles import Model


class OnePageUnit(UnitPlan, frozen=True, kw_only=True):
    training: TrainingName = "seasoned"
    activation_bonus: int = 0
    extra_shots: Count = 0
    aboard: UnitName = ""


class OnePageSide(SidePlan, frozen=True, kw_only=True):
    units: tuple[OnePageUnit, ...] = ()
    initiative_bonus: int = 0
    activation_bonus: int = 0


class ScenarioAction(Plan, frozen=True, kw_only=True):
    """Something to do once, at a place, for points: hacking a terminal, say."""

    name: Label
    at: Point
    radius: Length = 3 * ONE
    needs: Count = 0
    """On a D6; 0 for no roll."""
    points: PointValue = ONE
    side: SideName = ""
    unit: UnitName = ""


class OnePageScenario(Scenario, frozen=True, kw_only=True):
    turn_limit: TurnLimit = 6
    sides: Annotated[tuple[OnePageSide, ...], Meta(min_length=2, max_length=8)]
    attacker: SideName = ""
    actions: tuple[ScenarioAction, ...] = ()
    charts: Charts = field(default_factory=Charts)
    profiles: Mapping[str, Model] = {}


Battle = Table[OnePageScenario]
