"""The mistakes peculiar to a one-page scenario."""

from collections import Counter
from collections.abc import Iterator

from enfilade_engine.kernel import Mistake, suggestion
from enfilade_engine.rulesets.one_page.scenario import OnePageScenario, OnePageSide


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
