"""The mistakes peculiar to a Star Army scenario."""

from collections import Counter
from collections.abc import Iterator

from enfilade_engine.kernel import ONE, Mistake
from enfilade_engine.rulesets.star_army.scenario import StarArmyScenario, StarArmySide, StarArmyUnit

_LEAST_TABLE = 24 * ONE


def check(scenario: StarArmyScenario) -> Iterator[Mistake]:
    first, second = scenario.sides
    on_mission = bool(scenario.mission or scenario.campaign_months)
    if (on_mission or scenario.random_terrain) and min(
        scenario.table.width, scenario.table.depth
    ) < _LEAST_TABLE:
        yield Mistake(("table",), "Nine sections need at least 24 by 24.")
    if on_mission:
        if (first.edge, second.edge) != ("south", "north"):
            yield Mistake(("sides",), "On a mission the first side is south and the second north.")
        if not first.seat_ids:
            yield Mistake(("sides", 0, "seats"), "The side that has the mission needs a seat.")
        if first.army == "bugs":
            yield Mistake(("sides", 0, "army"), "Bugs take no missions. List them second.")
    if scenario.campaign_months:
        if first.units or second.units or second.seat_ids or scenario.mission:
            message = "A campaign raises its own forces and missions, against a side with no seats."
            yield Mistake(("campaign_months",), message)
    elif scenario.options.secret_forces and not (
        first.seat_ids and second.seat_ids and first.units and second.units
    ):
        yield Mistake(
            ("options", "secret_forces"), "Secret forces need seats and units on both sides."
        )
    if first.world and first.world == second.world:
        yield Mistake(
            ("sides", 1, "world"), "One side controls the world and the other contests it."
        )
    for index, side in enumerate(scenario.sides):
        if not side.army:
            yield Mistake(("sides", index, "army"), "Name the army.")
            continue
        if not side.units and not on_mission:
            yield Mistake(("sides", index), f"{side.name} has no units.")
        if side.troops and scenario.charts.troops[side.troops].army != side.army:
            yield Mistake(("sides", index, "troops"), f"That list is not part of {side.army}.")
        for number, mine in enumerate(side.mines):
            if not mine.weapon or scenario.charts.weapons[mine.weapon].range:
                yield Mistake(("sides", index, "mines", number, "weapon"), "That is not a mine.")
        yield from _elite_mistakes(scenario, index)
        for number, unit in enumerate(side.units):
            for key, message in _unit_mistakes(scenario, side, unit):
                yield Mistake(("sides", index, "units", number, key), message)


def _elite_mistakes(scenario: StarArmyScenario, index: int) -> Iterator[Mistake]:
    """SA-024, SA-025."""
    side, enemy, charts = scenario.sides[index], scenario.sides[1 - index], scenario.charts
    bugs = (enemy.investment or charts.missions.bug_investment) if enemy.army == "bugs" else 0
    squads = Counter(unit.squad for unit in side.units if unit.squad and not unit.command)
    for name, count in squads.items():
        troops, path = charts.troops[name], ("sides", index, "units")
        if (
            troops.least_investment or troops.least_bug_investment
        ) and count > charts.organisation.squads:
            yield Mistake(path, f"Only one platoon of {name} may be fielded.")
        if side.investment < troops.least_investment:
            yield Mistake(path, f"{name} need an investment of {troops.least_investment} or more.")
        if bugs < troops.least_bug_investment:
            yield Mistake(path, f"{name} need a Bug investment of {troops.least_bug_investment}.")


def _unit_mistakes(
    scenario: StarArmyScenario, side: StarArmySide, unit: StarArmyUnit
) -> Iterator[tuple[str, str]]:
    models = [scenario.profiles[name] for name in scenario.profiles_of(unit)]
    roles = {model.role for model in models}
    if bool(unit.squad) == bool(unit.profiles):
        yield "pieces", "Give either a squad or pieces."
    elif len(roles) > 1 or not roles <= {"infantry", "vehicle", "structure"}:
        yield "pieces", "A unit is figures, vehicles or a structure."
    elif roles == {"structure"} and (len(models) > 1 or not unit.is_placed):
        yield "pieces", "A structure is a unit by itself, and needs a place."
    elif roles == {"structure"} and not (models[0].weapons and models[0].base.depth):
        yield "pieces", "A structure needs a weapon and a rectangular base."
    elif roles == {"vehicle"} and len(models) > scenario.charts.vehicles.platoon:
        yield "pieces", f"A platoon has at most {scenario.charts.vehicles.platoon} vehicles."
    elif roles == {"infantry"} and len({model.troops for model in models}) > 1:
        yield "pieces", "A unit's figures come from one list."
    elif any(scenario.charts.troops[m.troops].bug != (side.army == "bugs") for m in models):
        yield "pieces", "Bugs serve only with Bugs."
    if roles != {"infantry"} and (unit.star or unit.assets or unit.medic or unit.command):
        yield "pieces", "Only infantry have Stars, assets, medics and command teams."
    if len(unit.assets) > len(models) or not all(unit.assets):
        yield "assets", "Each asset is a weapon, with a figure to carry it."
    if unit.positions and unit.squad and len(unit.positions) != len(models):
        yield (
            "positions",
            f"There are {len(unit.positions)} positions for {len(models)} pieces.",
        )
    if unit.aboard:
        hulls = [
            scenario.profiles[name]
            for u in side.units
            if u.id == unit.aboard
            for name in u.profiles
        ]
        riders = sum(u.aboard == unit.aboard and not u.command for u in side.units)
        if (
            roles != {"infantry"}
            or not hulls
            or riders > sum(hull.capacity for hull in hulls)
            or not hulls[0].capacity
        ):
            yield "aboard", f"{unit.aboard!r} has no room for that unit."
