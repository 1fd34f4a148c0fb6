"""What a force costs, and what its technology and species let it field."""

from enfilade_engine.kernel import ONE, Refusal
from enfilade_engine.rulesets.prophecy.scenario import ProphecyScenario, ProphecySide, ProphecyUnit


def price(scenario: ProphecyScenario) -> dict[str, int]:
    return {side.id: force_price(scenario, side) for side in scenario.sides}


def force_price(scenario: ProphecyScenario, side: ProphecySide) -> int:
    units = sum(unit_price(scenario, side, unit) for unit in side.units if unit.profiles)
    return units + side.minefields * scenario.charts.prices.minefield


def unit_price(scenario: ProphecyScenario, side: ProphecySide, unit: ProphecyUnit) -> int:
    """PW-89, PW-92, PW-100."""
    prices, model = scenario.charts.prices, scenario.model_of(unit)
    upgrades = (
        prices.motorised * (unit.transport in ("apc", "mounts"))
        + prices.dropship * (unit.transport == "dropship")
        + prices.carrier * unit.capacity
        + prices.off_table * unit.off_table
        + prices.militia * (unit.troops == "militia")
        + prices.mercenary * (unit.troops == "mercenary")
        + prices.wheener_vehicle * ("wheeners" in side.aliens and not model.on_foot)
    )
    each = model.points + upgrades * (prices.over_size_factor if model.over_size else 1)
    return each * len(unit.profiles) * (1 + side.alien_power * ("totally-alien" in side.aliens))


def points_to_spend(scenario: ProphecyScenario, side: ProphecySide, change: int = 0) -> int:
    """PW-102, PW-104: whole points, after a `change` in per cent."""
    level = scenario.charts.technology.get(side.technology)
    extra = level.extra_points if level else 0
    return side.budget * (100 + extra) * (100 + change) // (100 * 100 * ONE) * ONE


def objection(scenario: ProphecyScenario, side: ProphecySide, unit: ProphecyUnit) -> Refusal | None:
    """Why the side cannot field the unit, if it cannot. PW-100, PW-102, PW-103."""
    model, sizes = scenario.model_of(unit), scenario.charts.sizes
    if "totally-alien" in side.aliens and not (
        scenario.is_asset(unit) or unit.transport == "dropship"
    ):
        message = "A totally alien force has only aircraft, drop troops and off-table artillery."
        return Refusal("not-available", message, "PW-100")
    level = scenario.charts.technology.get(side.technology)
    if level is None:
        return None

    def lacks(what: str) -> Refusal:
        rule = "PW-102" if side.technology in ("low", "mid") else "PW-103"
        return Refusal(
            "not-available", f"A force of {side.technology} technology has no {what}.", rule
        )

    if model.flies:
        too_large = sizes[model.size] > sizes[level.largest_aircraft]
        return lacks(f"{model.size} aircraft") if too_large else None
    if model.arm in level.lacks:
        return lacks("regular infantry" if model.arm == "infantry" else "power armour")
    if model.weapon in level.lacks:
        return lacks(f"{model.weapon} units")
    motorised = unit.transport == "apc" or (
        unit.transport == "mounts" and unit.mobility != "walker"
    )
    if model.on_foot and not motorised:
        return None
    if unit.mobility not in level.largest:
        return lacks(f"{unit.mobility} vehicles")
    if sizes[model.size] > sizes[level.largest[unit.mobility]]:
        return lacks(f"{model.size} {unit.mobility} vehicles")
    return None
