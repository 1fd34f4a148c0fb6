"""What a stand is, and what it and its army have."""

from collections.abc import Iterable

from enfilade_engine.kernel import Entity, Piece, Point, Unit, seat_for, within
from enfilade_engine.rulesets.sol_prime import terms as t
from enfilade_engine.rulesets.sol_prime.charts import Drive, Level
from enfilade_engine.rulesets.sol_prime.profiles import (
    AIRCRAFT,
    INFANTRY,
    JET_INFANTRY,
    VEHICLES,
    Installation,
    Stand,
)
from enfilade_engine.rulesets.sol_prime.scenario import Battle

LANDED, HOVERING, POPPED_UP, FLYING = range(4)
"""Elevations."""
FLYERS = (*AIRCRAFT, "vtol")


def profile(table: Battle, stand: Piece) -> Stand:
    return table.scenario.profiles[stand.profile]


def kind(table: Battle, stand: Piece) -> str:
    return table.scenario.profiles[stand.profile].kind


def is_infantry(table: Battle, stand: Piece) -> bool:
    return table.scenario.profiles[stand.profile].kind in INFANTRY


def is_vehicle(table: Battle, stand: Piece) -> bool:
    return table.scenario.profiles[stand.profile].kind in VEHICLES


def is_aircraft(table: Battle, stand: Piece) -> bool:
    return table.scenario.profiles[stand.profile].kind in AIRCRAFT


def is_vtol(table: Battle, stand: Piece) -> bool:
    return table.scenario.profiles[stand.profile].kind == "vtol"


def is_flyer(table: Battle, stand: Piece) -> bool:
    return kind(table, stand) in FLYERS


def is_structure(table: Battle, stand: Piece) -> bool:
    return table.scenario.profiles[stand.profile].kind == "structure"


def has_flanks(table: Battle, stand: Piece) -> bool:
    return kind(table, stand) in (*VEHICLES, "towed")


def has_apw(stand: Stand) -> bool:
    """SP-45: those that have one without buying it."""
    return stand.kind in (*INFANTRY, "tank", "tank-destroyer", "apc", "vtol")


def is_armed(table: Battle, stand: Piece) -> bool:
    statistics = profile(table, stand)
    return bool(statistics.mounts or statistics.ordnance) or has_apw(statistics)


def is_combat_vehicle(table: Battle, stand: Piece) -> bool:
    return (is_vehicle(table, stand) or is_vtol(table, stand)) and is_armed(table, stand)


def is_manned(table: Battle, stand: Piece) -> bool:
    """Everything but an unarmed structure."""
    return not is_structure(table, stand) or (is_armed(table, stand) and not stand[t.DEACTIVATED])


def can_charge(table: Battle, stand: Piece) -> bool:
    """SP-48, SP-51."""
    return not stand[t.WEAPONS_FIRED] and (is_infantry(table, stand) or is_vehicle(table, stand))


def can_be_assaulted(table: Battle, stand: Piece) -> bool:
    """SP-48: an armed structure is a unit, and its crew fights."""
    return not stand.elevation and is_manned(table, stand)


def drive(table: Battle, stand: Piece) -> Drive:
    statistics = profile(table, stand)
    if statistics.kind in JET_INFANTRY:
        return "jet"
    return statistics.mobility if statistics.kind in VEHICLES else "foot"


def allowance(table: Battle, stand: Piece) -> int:
    """SP-10."""
    statistics, chart = profile(table, stand), table.scenario.charts.movement
    if statistics.kind in VEHICLES:
        return chart[statistics.speed]
    return chart["air"] if is_flyer(table, stand) else chart.get(statistics.kind, 0)


def armour(table: Battle, stand: Piece, *, flank: bool = True) -> int:
    """SP-18, SP-43, SP-55, SP-100."""
    statistics, charts = profile(table, stand), table.scenario.charts
    if statistics.kind in INFANTRY:
        return (
            charts.infantry_armour[statistics.kind]
            + charts.assault_armour * statistics.assault_armour
        )
    if statistics.kind == "structure":
        return statistics.armour or charts.fortifications[statistics.fortified]
    if flank and statistics.flank is not None and has_flanks(table, stand):
        return statistics.flank
    return statistics.armour


def level(table: Battle, side: str) -> Level:
    return table.scenario.charts.levels[table.sides[side][t.TECHNOLOGY]]


def technology_lead(table: Battle, side: str) -> int:
    return max(0, level(table, side).rank - level(table, table.opponent(side).id).rank)


def installations(table: Battle, side: str, sort: Installation) -> list[Piece]:
    """Those that are standing and working."""
    return [
        piece
        for piece in table.pieces.values()
        if piece.side == side
        and profile(table, piece).installation == sort
        and piece.on_table
        and not piece[t.DEACTIVATED]
    ]


def has_command_centre(table: Battle, side: str) -> bool:
    return bool(installations(table, side, "command-centre"))


def occupant(table: Battle, section: Piece) -> Piece | None:
    return next((piece for piece in table.on_table() if piece[t.INSIDE] == section.id), None)


def outer_shell(table: Battle, stand: Piece) -> Piece:
    """The section that the stand is in, or else the stand."""
    return table.pieces[stand[t.INSIDE]] if stand[t.INSIDE] else stand


def whereabouts(table: Battle, stand: Piece) -> Point | None:
    return table.pieces[stand.carrier].position if stand.carrier else stand.position


def adjacent(table: Battle, a: Piece, b: Piece) -> bool:
    return within(a, b, table.scenario.charts.adjacent)


def on_the_ground(table: Battle, *excepting: Piece) -> list[Piece]:
    """The stands that take up room."""
    left_out = [piece.id for piece in excepting]
    return [
        piece for piece in table.on_table() if piece.elevation < FLYING and piece.id not in left_out
    ]


def escorts(table: Battle, vehicle: Piece) -> list[Piece]:
    """SP-52."""
    return [
        piece
        for piece in table.on_table()
        if piece[t.ESCORTING] == vehicle.id and adjacent(table, piece, vehicle)
    ]


def platoon_of(table: Battle, stand: Piece) -> Unit:
    return table.units[stand.unit]


def by_commander(table: Battle, stands: Iterable[Piece]) -> list[tuple[Entity, list[Piece]]]:
    """One side's stands by seat, each group with the entity through which that seat is asked."""
    groups: dict[str, list[Piece]] = {}
    for stand in stands:
        groups.setdefault(seat_for(table, stand), []).append(stand)
    return [(spokesman(table, platoon_of(table, group[0])), group) for group in groups.values()]


def spokesman(table: Battle, platoon: Unit) -> Entity:
    side = table.sides[platoon.side]
    return side if seat_for(table, side) == seat_for(table, platoon) else platoon
