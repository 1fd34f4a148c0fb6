"""The keys that a one-page scenario adds, and the mistakes peculiar to it."""

from collections import Counter
from collections.abc import Iterator, Mapping
from typing import Annotated

from msgspec import Meta, field

from enfilade_engine.kernel import (
    ONE,
    Count,
    Label,
    Length,
    Mistake,
    Plan,
    Point,
    Points,
    Scenario,
    SideName,
    SidePlan,
    Table,
    UnitName,
    UnitPlan,
    suggestion,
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
    points: Points = ONE
    side: SideName = ""
    unit: UnitName = ""


class OnePageScenario(Scenario, frozen=True, kw_only=True):
    turn_limit: Annotated[int, Meta(ge=1, le=1000)] = 6
    sides: Annotated[tuple[OnePageSide, ...], Meta(min_length=2, max_length=8)]
    attacker: SideName = ""
    actions: tuple[ScenarioAction, ...] = ()
    charts: Charts = field(default_factory=Charts)
    profiles: Mapping[str, Model] = {}


Battle = Table[OnePageScenario]


def check(scenario: OnePageScenario) -> Iterator[Mistake]:
    charts = scenario.charts
    for name, model in scenario.profiles.items():
        on_foot = model.mobility == "infantry"
        saves = charts.personal_saves if on_foot else charts.vehicle_saves
        if model.armour not in saves:
            hint = suggestion(model.armour, saves)
            yield Mistake(("profiles", name, "armour"), f"Unknown armour {model.armour!r}. {hint}")
        if on_foot and (model.capacity or model.crew):
            yield Mistake(("profiles", name), "Only a vehicle has a capacity or a crew.")
        if model.crew and scenario.profiles[model.crew_profile].mobility != "infantry":
            yield Mistake(("profiles", name, "crew_profile"), "A crew must be infantry.")
    for s, side in enumerate(scenario.sides):
        if not side.units:
            yield Mistake(("sides", s), f"{side.name} has no units.")
        passengers: Counter[str] = Counter()
        for u, unit in enumerate(side.units):
            path = ("sides", s, "units", u)
            on_foot_kinds = {scenario.profiles[p].mobility == "infantry" for p in unit.profiles}
            if len(on_foot_kinds) != 1:
                yield Mistake(
                    (*path, "pieces"), "A unit is either figures or vehicles, one or more."
                )
            if unit.aboard:
                passengers[unit.aboard] += len(unit.profiles)
                room = _capacity(scenario, side, unit.aboard)
                if on_foot_kinds != {True} or passengers[unit.aboard] > room:
                    message = f"{unit.aboard!r} has room for {room} friendly figures."
                    yield Mistake((*path, "aboard"), message)


def _capacity(scenario: OnePageScenario, side: OnePageSide, carrier: str) -> int:
    first = [unit.profiles[0] for unit in side.units if unit.id == carrier and unit.profiles]
    return scenario.profiles[first[0]].capacity if first else 0
