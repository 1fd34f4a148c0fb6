"""The mistakes peculiar to a Railgun scenario."""

from collections.abc import Iterator

from enfilade_engine.kernel import Mistake
from enfilade_engine.rulesets.railgun.scenario import RailgunScenario, RailgunUnit, riders, stowage

_PLATOON = range(3, 6)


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
    placed = unit.is_placed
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
