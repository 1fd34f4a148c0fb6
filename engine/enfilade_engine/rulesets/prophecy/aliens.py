"""Regrowth and mind stealing. The other alien traits modify rules where those are written."""

from enfilade_engine.kernel import (
    ONE,
    Piece,
    Roll,
    Unit,
    divide_up,
    events,
    has_room,
    spots_around,
    within,
)
from enfilade_engine.rulesets.prophecy import terms as t
from enfilade_engine.rulesets.prophecy.casualties import take_stock
from enfilade_engine.rulesets.prophecy.going import gait_of
from enfilade_engine.rulesets.prophecy.scenario import Battle
from enfilade_engine.rulesets.prophecy.sight import stance_of
from enfilade_engine.rulesets.prophecy.units import (
    cargo,
    carrier_of,
    flight,
    in_play,
    is_alien,
    known_enemies,
    mid_point,
)


def regrow(table: Battle) -> None:
    """PW-93, at the end of a round."""
    now = table.state[t.ROUND]
    for unit in in_play(table):
        if not (unit[t.WORN] and is_alien(table, unit, "bio")):
            continue
        for piece in [table.pieces[key] for key in unit.pieces if table.pieces[key].removed]:
            if not piece[t.REGROWS]:
                rounds = Roll(table, "PW-93", "for rounds to regrow", unit, sides=10).read(
                    lambda face: divide_up(face, 2)
                )
                table.set(piece, t.REGROWS, now + rounds)
            elif piece[t.REGROWS] <= now and not carrier_of(table, unit):
                _rejoin(table, unit, piece)
        take_stock(table, unit)


def _rejoin(table: Battle, unit: Unit, piece: Piece) -> None:
    """Where there is no room, it tries again next round."""
    if mates := table.standing(unit):
        gait, others, reach = (
            gait_of(table, unit),
            table.on_table(),
            table.scenario.charts.unit_coherency,
        )
        spots = (
            at
            for at in spots_around(mid_point(table, unit), ONE // 2, 6 * ONE)
            if table.terrain.holds(at, piece.base.radius)
            and gait.rate(table.terrain.at(at))
            and any(within(piece.footprint(at), mate, reach) for mate in mates)
            and has_room(piece.footprint(at), others)
        )
        if (spot := next(spots, None)) is None:
            return
        table.place(piece, spot, mates[0].facing, mates[0].elevation)
    else:
        table.place(piece, None)
    table.clear(piece, t.REGROWS)


def steal_minds(table: Battle, mover: Unit) -> None:
    """PW-98: whichever of the two made the contact."""
    if not any("mind-stealers" in side[t.ALIENS] for side in table.sides.values()) or flight(
        table, mover
    ):
        return
    stance = stance_of(table, mover)
    for enemy in known_enemies(table, mover.side):
        if not flight(table, enemy) and stance.is_within(
            stance_of(table, enemy), table.scenario.charts.contact
        ):
            if _can_convert(table, mover, enemy):
                _convert(table, mover, enemy)
            elif _can_convert(table, enemy, mover):
                _convert(table, enemy, mover)
                return


def _can_convert(table: Battle, captor: Unit, victim: Unit) -> bool:
    immune = victim[t.ROBOTIC] or victim[t.BLOOD_LUST] or is_alien(table, victim, "mind-stealers")
    return is_alien(table, captor, "mind-stealers") and not immune


def _convert(table: Battle, captor: Unit, victim: Unit) -> None:
    table.note("PW-98", f"{captor.name} takes control of {victim.name}.", victim)
    for unit in (victim, *cargo(table, victim)):
        _transfer(table, unit, table.units[captor.parent])
        table.set(unit, t.CAPTIVE, True)


def release_captives(table: Battle, side: str) -> None:
    """PW-99: those that their captors have not activated break free."""
    for unit in in_play(table, side):
        if unit[t.CAPTIVE] and not unit[t.ACTIVATED] and not carrier_of(table, unit):
            table.note("PW-99", f"{unit.name} breaks free, in a blood lust.", unit)
            for freed in (unit, *cargo(table, unit)):
                _transfer(table, freed, table.units[freed[t.RAISED_IN]])
                table.clear(freed, t.CAPTIVE)
            table.set(unit, t.BLOOD_LUST, True)


def _transfer(table: Battle, unit: Unit, formation: Unit) -> None:
    table.clear(
        unit, t.ON_PLAN, t.DETACHED, t.ACTIVATED, t.DELAYED, t.RALLIED, t.WAVERING, t.LEAVING
    )
    table.emit(events.UnitAssigned(unit.id, formation.side, formation.seat, formation.id))
