"""What shells, bombs and demolition charges do where they go off."""

from collections.abc import Sequence

from enfilade_engine.kernel import Piece, Point, Procedure, Roll, distance, modifiers
from enfilade_engine.rulesets.sol_prime import terms as t
from enfilade_engine.rulesets.sol_prime.casualties import Harm, destroy, harm_chart, inflict
from enfilade_engine.rulesets.sol_prime.cover import cover_at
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


def shell_point(table: Battle, guns: Sequence[Piece], at: Point) -> Procedure[None]:
    """SP-63, SP-80."""
    radius = blast_radius(table, guns[0])
    for gun in guns:
        table.attack(gun, "artillery", at, "SP-63")
    yield from shell_stands(table, guns, caught_in(table, at, radius))
    for field in counters(table, t.MINEFIELD.name):
        if distance(at, centre(field)) <= radius:
            toughness = table.scenario.charts.engineering.mine_armour
            applied = modifiers(*_rating(table, guns[0], on_foot=False), ("armour", -toughness))
            if Roll(
                table, "SP-80", f"against {field.name}", guns[0], len(guns), modifiers=applied
            ).at_least(1):
                table.lift(field)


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
