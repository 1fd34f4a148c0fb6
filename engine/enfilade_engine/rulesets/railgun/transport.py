"""Carrying infantry and towed weapons, and unloading dropships."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from enfilade_engine.kernel import (
    Answer,
    OneOf,
    Option,
    Piece,
    Point,
    Refusal,
    Slot,
    SomeOf,
    Spot,
    Verb,
    offset,
    within,
)
from enfilade_engine.rulesets.railgun import terms as t
from enfilade_engine.rulesets.railgun.going import (
    allowance,
    can_spend_half,
    is_free_to_move,
    movement_left,
    places_near,
)
from enfilade_engine.rulesets.railgun.scenario import Battle
from enfilade_engine.rulesets.railgun.spotting import lose_sight_of, spot_around
from enfilade_engine.rulesets.railgun.stands import halved, is_vehicle, profile
from enfilade_engine.rulesets.railgun.travel import halt_if_in_contact


def transport_options(table: Battle, movers: Sequence[Piece]) -> list[Option]:
    """RG-29."""
    carriers = [
        s
        for s in movers
        if profile(table, s).capacity and not s.elevation and can_spend_half(table, s)
    ]
    laden = [carrier for carrier in carriers if _may_get_out(table, carrier)]
    return [
        *_board_options(table, carriers),
        *disembark_options(table, laden, t.DISEMBARK, "RG-29"),
    ]


def _board_options(table: Battle, carriers: Sequence[Piece]) -> list[Option]:
    with_room = [c for c in carriers if len(table.passengers(c)) < profile(table, c).capacity]
    if not with_room:
        return []
    reach = table.scenario.charts.contact
    on_foot = [
        s
        for s in table.friends(with_room[0].side)
        if not is_vehicle(table, s) and is_free_to_move(s) and not s[t.SET_DOWN]
    ]
    waiting = {
        c.id: near
        for c in with_room
        if (near := [s for s in on_foot if s is not c and within(s, c, reach)])
    }

    def slots(answer: Answer) -> Iterator[Slot]:
        yield OneOf("carrier", [table.pieces[key] for key in waiting])
        carrier = table.pieces[answer.one("carrier")]
        near, room = (
            waiting[carrier.id],
            profile(table, carrier).capacity - len(table.passengers(carrier)),
        )
        yield SomeOf("pieces", near, 1, room, default=tuple(stand.id for stand in near[:room]))

    return [Option(t.BOARD, slots, rule="RG-29")] if waiting else []


def board(table: Battle, answer: Answer) -> None:
    carrier = table.pieces[answer.one("carrier")]
    cost = halved(allowance(table, carrier))
    for passenger in (table.pieces[key] for key in answer.some("pieces")):
        if carrier.hidden:
            lose_sight_of(table, passenger)
        table.carry(passenger, carrier)
    table.set(carrier, t.MODE_FIXED, True)
    table.add(carrier, t.SPENT, cost)
    table.add(carrier, t.TRAVELLED, cost)
    spot_around(table, carrier)


def _may_get_out(table: Battle, carrier: Piece) -> list[Piece]:
    """Those that walked to the carrier this turn stay aboard."""
    ours = carrier.side == table.state.active_side
    return [stand for stand in table.passengers(carrier) if not (ours and stand[t.SPENT])]


def disembark_options(
    table: Battle, carriers: Sequence[Piece], verb: Verb, rule: str
) -> list[Option]:
    def slots(answer: Answer) -> Iterator[Slot]:
        yield OneOf("carrier", carriers)
        carrier = table.pieces[answer.one("carrier")]
        aboard = _may_get_out(table, carrier)
        yield SomeOf("pieces", aboard, default=tuple(stand.id for stand in aboard))
        reach = carrier.base.radius + table.scenario.charts.contact
        behind = table.terrain.clamp(offset(carrier.at, carrier.facing, -reach))
        yield Spot("at", table.outline, carrier.at, reach, default=behind)

    def check(answer: Answer) -> None:
        if None in _places(table, answer, table.on_table(carriers[0].side)):
            raise Refusal("no-room", "There is no ground there for them to stand on.")

    carriers = [carrier for carrier in carriers if _may_get_out(table, carrier)]
    return [Option(verb, slots, rule=rule, check=check)] if carriers else []


def _places(table: Battle, answer: Answer, in_the_way: Sequence[Piece]) -> list[Point | None]:
    carrier = table.pieces[answer.one("carrier")]
    passengers = [table.pieces[key] for key in answer.some("pieces")]
    return places_near(table, passengers, answer.point("at"), in_the_way, 4 * carrier.base.radius)


def disembark(table: Battle, answer: Answer, *, in_close_combat: bool = False) -> None:
    """RG-29 to RG-31, RG-82."""
    carrier = table.pieces[answer.one("carrier")]
    is_dropship, is_moving = profile(table, carrier).hold, carrier.side == table.state.active_side
    if is_moving and not is_dropship:
        table.set(carrier, t.MODE_FIXED, True)
        table.add(
            carrier, t.SPENT, min(halved(allowance(table, carrier)), movement_left(table, carrier))
        )
    for key, place in zip(
        answer.some("pieces"), _places(table, answer, table.on_table()), strict=True
    ):
        if place is None:
            continue
        stand = table.pieces[key]
        table.place(stand, place, carrier.facing)
        table.set(stand, t.STRATEGIC, carrier[t.STRATEGIC])
        whole = allowance(table, stand)
        table.set(
            stand,
            t.TRAVELLED,
            halved(whole) if is_dropship else max(stand[t.TRAVELLED], carrier[t.TRAVELLED]),
        )
        if is_moving:
            kept = whole - halved(whole) if is_dropship else _share_left(table, carrier, whole)
            table.set(stand, t.SPENT, whole if in_close_combat else whole - kept)
            table.set(stand, t.MODE_FIXED, True)
            table.set(stand, t.SET_DOWN, True)
            table.set(stand, t.MOVING_ON, carrier[t.MOVING_ON])
            halt_if_in_contact(table, stand)
        spot_around(table, stand)


def _share_left(table: Battle, carrier: Piece, whole: int) -> int:
    """RG-30."""
    carriers_whole, step = (
        max(1, allowance(table, carrier)),
        max(1, table.scenario.charts.dismount_rounding),
    )
    return whole * max(0, carriers_whole - carrier[t.SPENT]) // carriers_whole // step * step
