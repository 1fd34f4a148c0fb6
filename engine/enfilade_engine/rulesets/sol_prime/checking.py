"""What a stand, a platoon and an army may consist of."""

from collections import Counter
from collections.abc import Iterator

from enfilade_engine.kernel import ONE, Mistake, decimal, slug
from enfilade_engine.rulesets.sol_prime import terms as t
from enfilade_engine.rulesets.sol_prime.charts import Charts
from enfilade_engine.rulesets.sol_prime.profiles import AIRCRAFT, INFANTRY, VEHICLES, Stand
from enfilade_engine.rulesets.sol_prime.scenario import SolPrimeScenario, SolPrimeSide, SolPrimeUnit
from enfilade_engine.rulesets.sol_prime.weapons import TECHNOLOGIES, Technology

_KeyPath = tuple[str | int, ...]
_COUNTERS = (t.MINEFIELD.name, t.IMPACT.name)
_TROOP_TECHNOLOGY: dict[str, Technology] = {"mobile-infantry": "laser", "powersuit": "plasma"}


def price(scenario: SolPrimeScenario) -> dict[str, int]:
    return {army.id: _cost_of(scenario, army) for army in scenario.sides}


def _cost_of(scenario: SolPrimeScenario, army: SolPrimeSide) -> int:
    """SP-55, SP-66, SP-77. A dummy has no strength, and so is free."""
    charts, stands = scenario.charts, _stands(scenario, *army.units)
    lots = sum(unit.lots for unit in army.units for s in _stands(scenario, unit) if s.ordnance)
    extras = (
        charts.assault_armour_points * sum(stand.assault_armour for stand in stands)
        + charts.artillery.points_per_lot * lots
        + charts.engineering.points_per_strength * sum(field.strength for field in army.minefields)
    )
    return sum(stand.points for stand in stands) + extras * ONE


def check(scenario: SolPrimeScenario) -> Iterator[Mistake]:
    if missing := list(_missing_rows(scenario.charts)):
        yield Mistake(("house_rules",), f"The charts lack {', '.join(missing)}.")
        return
    for name, stand in scenario.profiles.items():
        for problem in _design_faults(scenario.charts, stand):
            yield Mistake(("profiles", name), problem)
    for index, area in enumerate(scenario.terrain):
        if area.kind in _COUNTERS:
            yield Mistake(
                ("terrain", index, "kind"),
                "Only an army lays this; for mines, see a side's minefields.",
            )
        if area.armour and area.kind != t.BUILDING.name:
            yield Mistake(("terrain", index, "armour"), "Only a building has armour (SP-54).")
    for s, army in enumerate(scenario.sides):
        if not army.units:
            yield Mistake(("sides", s), f"{army.name} has no units.")
        for u, platoon in enumerate(army.units):
            for key, problem in _platoon_faults(scenario, army, platoon):
                yield Mistake(("sides", s, "units", u, key), problem)
        yield from _minefield_mistakes(scenario, army, ("sides", s, "minefields"))
        yield from (Mistake(("sides", s), problem) for problem in _upkeep_faults(scenario, army))


def _missing_rows(charts: Charts) -> Iterator[str]:
    """A calibre that a house rule adds must be rated at every technology level."""
    for name, calibre in charts.calibres.items():
        for target, ratings in (("vehicle", calibre.vehicle), ("infantry", calibre.infantry)):
            yield from (f"calibres.{name}.{target}.{x}" for x in TECHNOLOGIES if x not in ratings)


def _stands(scenario: SolPrimeScenario, *platoons: SolPrimeUnit) -> list[Stand]:
    return [scenario.profiles[name] for platoon in platoons for name in platoon.profiles]


def _design_faults(charts: Charts, stand: Stand) -> Iterator[str]:
    weapons = [charts.weapons[mount.weapon] for mount in stand.mounts]
    if stand.kind in INFANTRY:
        if any(weapon.fitting != "infantry" for weapon in weapons):
            yield "Infantry carry only infantry weapons (SP-55)."
        elif stand.kind == "infantry" and (
            stand.ordnance or any(w.action != "gun" and not w.air_only for w in weapons)
        ):
            yield "A regular squad may have only an infantry gun or a GAW (SP-55)."
    elif stand.assault_armour or stand.engineer:
        yield "Only infantry have assault armour or are engineers (SP-55)."
    if stand.engineer and stand.kind == "heavy-weapons":
        yield "A heavy weapons squad cannot be engineers (SP-81)."
    if stand.kind in VEHICLES and stand.speed == (
        "fast" if stand.mobility == "tracked" else "slow"
    ):
        yield f"A {stand.mobility} vehicle cannot be {stand.speed} (SP-10)."
    if stand.amds and (stand.ordnance or any(weapon.action != "apw" for weapon in weapons)):
        yield "An AMDS leaves room for no weapon but an APW (SP-38)."
    if stand.kind == "apc" and stand.bays > 1:
        yield "An APC has one troop bay at most (SP-56)."
    if stand.bays and stand.kind in (*INFANTRY, "fighter", "towed", "structure"):
        yield "Only vehicles, VTOL craft, bombers and transports have troop bays (SP-56)."
    if stand.installation != "none" and stand.kind != "structure":
        yield "An installation is a structure (SP-102)."
    if stand.kind != "bomber" and any(weapon.action == "bomb" for weapon in weapons):
        yield "Only bombers carry bombs (SP-89)."
    if stand.kind in AIRCRAFT:
        yield from _load_faults(charts, stand)


def _load_faults(charts: Charts, stand: Stand) -> Iterator[str]:
    """SP-89."""
    load = [(charts.weapons[mount.weapon].action, mount.count) for mount in stand.mounts]
    most = charts.air.fighter_load if stand.kind == "fighter" else charts.air.bomber_load
    if sum(count for _, count in load) > most:
        yield f"A {stand.kind} carries at most {most} weapons (SP-89)."
    if sum(count for action, count in load if action in ("gun", "energy")) > 1:
        yield "An aircraft has one gun or cannon, in its nose (SP-89)."
    if any(count % 2 for action, count in load if action not in ("gun", "energy")):
        yield "Wing weapons come in pairs (SP-89)."
    if stand.kind == "fighter" and any(action == "rocket" for action, _ in load):
        yield "A fighter carries no rocket pods (SP-89)."
    if stand.ordnance:
        yield "An aircraft is not artillery (SP-58)."


def _technology_needed(charts: Charts, stand: Stand) -> Technology:
    """SP-104."""
    needs = [charts.weapons[mount.weapon].technology for mount in stand.mounts]
    needs.append(_TROOP_TECHNOLOGY.get(stand.kind, "basic"))
    if stand.range_finder == "cybernetic":
        needs.append("plasma")
    if stand.installation == "field-generator":
        needs.append("laser")
    return max(needs, key=lambda level: charts.levels[level].rank)


def _platoon_faults(
    scenario: SolPrimeScenario, army: SolPrimeSide, platoon: SolPrimeUnit
) -> Iterator[tuple[str, str]]:
    charts, stands = scenario.charts, _stands(scenario, platoon)
    if not stands:
        yield "pieces", "A platoon needs a stand (SP-05)."
        return
    for name in platoon.pieces:
        needed = _technology_needed(charts, scenario.profiles[name])
        if charts.levels[needed].rank > charts.levels[army.technology].rank:
            yield "pieces", f"{name!r} needs {needed} technology (SP-104)."
    structures = [stand.kind == "structure" for stand in stands]
    aircraft = [stand.kind in AIRCRAFT for stand in stands]
    if any(structures) != all(structures) or any(aircraft) != all(aircraft):
        yield "pieces", "Aircraft and structures do not share a unit with other stands."
    elif not any(structures) and not _is_legal_size(charts, stands):
        yield (
            "pieces",
            f"A platoon is up to {charts.platoon_size} stands, or laden transports (SP-05).",
        )
    if platoon.leader:
        first_seat = next(iter(army.seat_ids), "")
        seats = [slug(unit.seat) or first_seat for unit in army.units if unit.leader]
        if seats.count(slug(platoon.seat) or first_seat) > 1:
            yield "leader", "Each player has one leader at most (SP-76)."
    if platoon.off_table is not None and not all(stand.ordnance for stand in stands):
        yield "off_table", "Only artillery stays off the table (SP-58)."
    if platoon.dug_in and not any(stand.kind in INFANTRY for stand in stands):
        yield "dug_in", "Only infantry dig in (SP-31)."
    if platoon.wall and not (
        all(structures) and 0 < platoon.wall.length <= charts.engineering.free_wall
    ):
        yield (
            "wall",
            f"A wall runs up to {decimal(charts.engineering.free_wall)} from a structure (SP-100).",
        )
    if platoon.arrives and (
        any(structures) or platoon.inside or platoon.aboard not in ("", platoon.id)
    ):
        yield (
            "arrives",
            "Structures and occupants cannot come late; passengers come with their carrier.",
        )
    if sum(map(bool, (platoon.aboard, platoon.inside, platoon.off_table is not None))) > 1:
        yield "pieces", "Give only one of aboard, inside and off_table."
    if platoon.aboard:
        yield from (("aboard", problem) for problem in _transport_faults(scenario, army, platoon))
    if platoon.inside:
        yield from (("inside", problem) for problem in _shelter_faults(scenario, army, platoon))


def _is_legal_size(charts: Charts, stands: list[Stand]) -> bool:
    squads = sum(stand.kind in INFANTRY for stand in stands)
    room = sum(stand.bays for stand in stands) * charts.squads_per_bay
    transports = sum(stand.bays > 0 for stand in stands)
    mounted = squads + transports == len(stands) and squads <= room
    return (transports if mounted else len(stands)) <= charts.platoon_size


def _transport_faults(
    scenario: SolPrimeScenario, army: SolPrimeSide, platoon: SolPrimeUnit
) -> Iterator[str]:
    hosts = [unit for unit in army.units if unit.id == platoon.aboard]
    carriers = _stands(scenario, *hosts)
    riding = _stands(scenario, *(unit for unit in army.units if unit.aboard == platoon.aboard))
    room = sum(stand.bays for stand in carriers) * scenario.charts.squads_per_bay
    may_ride = INFANTRY if any(s.kind in AIRCRAFT for s in carriers) else (*INFANTRY, "towed")
    riders = [stand.kind in may_ride for stand in _stands(scenario, platoon)]
    if not (any(riders) if platoon.aboard == platoon.id else all(riders)):
        yield "Only infantry ride, and towed weapons unless in an aircraft (SP-07)."
    elif sum(stand.kind in may_ride for stand in riding) > room:
        yield f"{platoon.aboard!r} has room for {room} friendly stands (SP-56)."


def _shelter_faults(
    scenario: SolPrimeScenario, army: SolPrimeSide, platoon: SolPrimeUnit
) -> Iterator[str]:
    hosts = _stands(scenario, *(unit for unit in army.units if unit.id == platoon.inside))
    sections = [stand for stand in hosts if stand.kind == "structure"]
    within = _stands(scenario, *(unit for unit in army.units if unit.inside == platoon.inside))
    garage = all(section.garage for section in sections)
    if len(within) > len(sections):
        yield f"{platoon.inside!r} has room for {len(sections)} friendly stands (SP-100)."
    elif not all(s.kind in INFANTRY or (garage and s.kind in VEHICLES) for s in within):
        yield "A section holds infantry, or a vehicle if it is a garage (SP-100)."


def _minefield_mistakes(
    scenario: SolPrimeScenario, army: SolPrimeSide, path: _KeyPath
) -> Iterator[Mistake]:
    """SP-77."""
    engineers = sum(stand.engineer for stand in _stands(scenario, *army.units))
    dummies = sum(not field.strength for field in army.minefields)
    strongest = scenario.charts.levels[army.technology].mine_strength
    if army.minefields and army.id != scenario.defender:
        yield Mistake(path, "Only the scenario's defender lays mines (SP-77).")
    if max(dummies, len(army.minefields) - dummies) > engineers:
        yield Mistake(
            path,
            f"Each engineer squad allows a minefield and a dummy; there are {engineers} (SP-77).",
        )
    for index, field in enumerate(army.minefields):
        if field.strength > strongest:
            yield Mistake(
                (*path, index, "strength"),
                f"This army's mines have a strength of {strongest} at most (SP-104).",
            )
        if field.at and not (
            0 <= field.at.x <= scenario.table.width and 0 <= field.at.y <= scenario.table.depth
        ):
            yield Mistake((*path, index, "at"), "That is off the table.")


def _upkeep_faults(scenario: SolPrimeScenario, army: SolPrimeSide) -> Iterator[str]:
    """SP-83."""
    room: Counter[str] = Counter()
    for stand in _stands(scenario, *army.units):
        room[stand.installation] += scenario.charts.facilities.get(stand.installation, 0)
    based = Counter[str](s.kind for s in _stands(scenario, *(u for u in army.units if u.stationed)))
    bombers = based["bomber"] + based["air-transport"]
    spare_runway = max(0, room["bomber-strip"] - bombers)
    needs = {
        "barracks": sum(based[kind] for kind in INFANTRY),
        "maintenance": sum(based[kind] for kind in VEHICLES),
        "hangar": based["vtol"] + based["fighter"] + bombers,
        "vtol-pad": based["vtol"],
        "bomber-strip": bombers,
        "fighter-strip": based["fighter"] - spare_runway,
    }
    for facility, need in needs.items():
        if need > room[facility]:
            yield f"The base needs {facility} room for {need}, but has {room[facility]} (SP-83)."
