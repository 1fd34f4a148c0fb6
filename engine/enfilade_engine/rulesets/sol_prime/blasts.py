"""What shells, bombs and demolition charges do where they go off."""

from collections.abc import Sequence

from enfilade_engine.kernel import Area, Piece, Point, Procedure, Roll, distance, modifiers
from enfilade_engine.rulesets.sol_prime import terms as t
from enfilade_engine.rulesets.sol_prime.casualties import Harm, destroy, harm_chart, inflict
from enfilade_engine.rulesets.sol_prime.cover import cover_at
from enfilade_engine.rulesets.sol_prime.going import walls_of
from enfilade_engine.rulesets.sol_prime.mines import centre, counters
from enfilade_engine.rulesets.sol_prime.profiles import Ordnance
from enfilade_engine.rulesets.sol_prime.scenario import Battle
from enfilade_engine.rulesets.sol_prime.stands import (
    armour,
    is_infantry,
    is_structure,
    occupant,
    profile,
)


def ordnance(table: Battle, gun: Piece) -> Ordnance:
    found = profile(table, gun).ordnance
    if found is None:
        raise LookupError(f"{gun.id} is not artillery")
    return found


def blast_radius(table: Battle, gun: Piece) -> int:
    """SP-62."""
    shell = ordnance(table, gun)
    calibre = table.scenario.charts.calibres[shell.calibre]
    return calibre.rocket_radius if shell.rockets else calibre.radius


def caught_in(table: Battle, at: Point, radius: int) -> list[Piece]:
    return [
        p
        for p in table.on_table()
        if not p.elevation and not p[t.INSIDE] and distance(at, p.at) <= radius
    ]


def neutral_buildings(table: Battle) -> list[Area]:
    """SP-54: those laid as terrain. Each is one section."""
    buildings = counters(table, t.BUILDING.name)
    owned = [walls_of(key) for key in table.pieces] if buildings else []
    return [area for area in buildings if area.id not in owned]


def buildings_caught_in(table: Battle, at: Point, radius: int) -> list[Area]:
    return [b for b in neutral_buildings(table) if b.outline.distance_to(at) <= radius]


def shell_point(table: Battle, guns: Sequence[Piece], at: Point) -> Procedure[None]:
    """SP-63, SP-64, SP-80."""
    radius = blast_radius(table, guns[0])
    for gun in guns:
        table.attack(gun, "artillery", at, "SP-63")
    yield from shell_stands(table, guns, caught_in(table, at, radius))
    for building in buildings_caught_in(table, at, radius):
        _shell_area(table, guns, building, building[t.ARMOUR], "SP-64")
    for field in counters(table, t.MINEFIELD.name):
        if distance(at, centre(field)) <= radius:
            _shell_area(table, guns, field, table.scenario.charts.engineering.mine_armour, "SP-80")


def _shell_area(
    table: Battle, guns: Sequence[Piece], area: Area, toughness: int, rule: str
) -> None:
    applied = modifiers(*_rating(table, guns[0], on_foot=False), ("armour", -toughness))
    if Roll(table, rule, f"against {area.name}", guns[0], len(guns), modifiers=applied).at_least(1):
        table.lift(area)


def shell_stands(table: Battle, guns: Sequence[Piece], victims: Sequence[Piece]) -> Procedure[None]:
    """SP-63 to SP-65."""
    buildings: dict[tuple[str, int], Harm] = {}
    for victim in victims:
        if victim.removed:
            continue
        building = (victim.unit, armour(table, victim))
        rule = "SP-64" if is_structure(table, victim) else "SP-63"
        if (harm := buildings.get(building)) is None:
            applied = modifiers(
                *_rating(table, guns[0], on_foot=is_infantry(table, victim)),
                ("cover", -cover_at(table, victim)),
                ("armour", -armour(table, victim)),
            )
            roll = Roll(
                table, rule, f"against {victim.name}", guns[0], len(guns), modifiers=applied
            )
            harm = max(roll.read_each(harm_chart(table, victim)))
        if is_structure(table, victim) and table.scenario.options.one_roll_per_building:
            buildings[building] = harm
        yield from blast(table, victim, harm, rule)


def blast(table: Battle, victim: Piece, harm: Harm, rule: str) -> Procedure[None]:
    """SP-64: whoever is in a section that falls must roll to get out."""
    within = occupant(table, victim) if is_structure(table, victim) else None
    yield from inflict(table, victim, harm, rule)
    if within and within.on_table and victim.removed:
        chart = table.scenario.charts.artillery
        needed = chart.infantry_escape if is_infantry(table, within) else chart.vehicle_escape
        if not Roll(table, "SP-64", "to escape", within).at_least(needed):
            yield from destroy(table, within, "SP-64")


def _rating(table: Battle, gun: Piece, *, on_foot: bool) -> list[tuple[str, int]]:
    charts, shell = table.scenario.charts, ordnance(table, gun)
    calibre = charts.calibres[shell.calibre]
    ratings = calibre.infantry if on_foot else calibre.vehicle
    return [
        ("artillery", ratings[table.sides[gun.side][t.TECHNOLOGY]]),
        ("MRL", charts.artillery.rockets * shell.rockets),
    ]
