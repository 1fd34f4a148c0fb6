"""Getting into and out of vehicles, aircraft and structures (SA-094, SA-120)."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence

from enfilade_engine.kernel import (
    ONE,
    TOUCHING,
    Answer,
    Area,
    Option,
    Piece,
    Procedure,
    Slot,
    distance,
    inward,
    offset,
    towards,
    within,
)
from enfilade_engine.rulesets.star_army import terms as t
from enfilade_engine.rulesets.star_army.battle.activation import Activation
from enfilade_engine.rulesets.star_army.battle.figures import (
    foes,
    is_fit,
    is_structure,
    is_vehicle,
    model,
    named_pieces,
    nearest_to,
    normal_move,
)
from enfilade_engine.rulesets.star_army.battle.going import ground_for, set_down
from enfilade_engine.rulesets.star_army.battle.lists import new_unit
from enfilade_engine.rulesets.star_army.battle.orders import Order
from enfilade_engine.rulesets.star_army.battle.slots import one_of, some_of
from enfilade_engine.rulesets.star_army.battle.structures import (
    doorway,
    hold_structure,
    holder_of,
    leave_structure,
)
from enfilade_engine.rulesets.star_army.battle.travel import show_themselves
from enfilade_engine.rulesets.star_army.scenario import Battle


def _load(table: Battle, figures: Iterable[Piece]) -> int:
    """A command team and a medic ride with a squad, and take no room from it."""
    return sum(
        table.units[p.unit][t.ECHELON] != "command" and not model(table, p).medic for p in figures
    )


def _has_room_for(table: Battle, carrier: Piece, figures: Sequence[Piece]) -> bool:
    if is_vehicle(carrier):
        seats = model(table, carrier).capacity * table.scenario.charts.vehicles.squad_size
        return (
            carrier[t.STOPPED]
            and seats > 0
            and _load(table, [*table.passengers(carrier), *figures]) <= seats
        )
    door = table.scenario.charts.support.dropship_door
    return carrier[t.FLIGHT] == "boarding" and len(figures) <= min(
        carrier[t.SEATS_FREE], door - carrier[t.BOARDED]
    )


def _step_aboard(table: Battle, figure: Piece, carrier: Piece) -> None:
    table.clear(figure, t.PRONE, t.DUCKED, t.EMPLACED, t.SET_UP_WORK)
    table.carry(figure, carrier)
    if carrier.role == "aircraft":
        table.add(carrier, t.BOARDED)
        table.add(carrier, t.SEATS_FREE, -1)


def boarding_orders(act: Activation) -> Iterator[Order]:
    table, movers = act.table, act.movers

    def boarders(carrier: Piece) -> list[Piece]:
        """Boarding costs half a move."""
        near = [
            p
            for p in movers
            if (spare := act.left(p) - normal_move(table, p) // 2) >= 0
            and within(p, carrier, spare + TOUCHING)
        ]
        while near and not _has_room_for(table, carrier, near):
            near.pop()
        return near

    def board_slots(answer: Answer) -> Iterator[Slot]:
        yield one_of("carrier", carriers)
        yield some_of(boarders(table.pieces[answer.one("carrier")]))

    def board(answer: Answer) -> None:
        for figure in named_pieces(table, answer.some("pieces")):
            act.fight.finished.add(figure.id)
            _step_aboard(table, figure, table.pieces[answer.one("carrier")])

    carriers = [
        p for p in table.friends(act.side) if p.role in ("vehicle", "aircraft") and boarders(p)
    ]
    if carriers:
        yield Order(
            Option(
                t.EVACUATE if carriers[0].role == "aircraft" else t.BOARD,
                board_slots,
                rule="SA-094",
            ),
            board,
        )
    yield from _entering_orders(act)


def _entering_orders(act: Activation) -> Iterator[Order]:
    table, movers, toll = act.table, act.movers, act.fight.charts.ranges.doorway

    def entrants(area: Area) -> list[Piece]:
        holder = holder_of(table, area)
        return (
            []
            if holder and holder.side != act.side
            else [
                p
                for p in movers
                if distance(p.at, doorway(area, p.at)) + toll <= act.left(p) + ONE // 10
            ]
        )

    def slots(answer: Answer) -> Iterator[Slot]:
        yield one_of("structure", sites)
        yield some_of(entrants(table.areas[answer.one("structure")]))

    def enter(answer: Answer) -> Procedure[None]:
        area, figures = (
            table.areas[answer.one("structure")],
            named_pieces(table, answer.some("pieces")),
        )
        doors = {figure.id: doorway(area, figure.at) for figure in figures}
        yield from act.run(
            [
                (p, ground_for(table, p).head_for(p.at, doors[p.id], act.left(p) - toll))
                for p in figures
            ]
        )
        act.fight.halted.update(doors)
        for figure in act.able:
            if (
                figure.id in doors
                and distance(figure.at, doors[figure.id]) <= 2 * toll
                and table.areas[area.id][t.DESIGN]
            ):
                holder = holder_of(table, area) or hold_structure(
                    table,
                    area,
                    new_unit(table, act.side, "strongpoint", "structure"),
                    garrisoned=False,
                )
                act.fight.finished.add(figure.id)
                _step_aboard(table, figure, holder)

    sites = [area for area in table.areas.values() if area[t.DESIGN] and movers and entrants(area)]
    if sites:
        yield Order(Option(t.ENTER, slots, rule="SA-120"), enter)


def get_out(act: Activation, figures: Sequence[Piece]) -> Procedure[None]:
    table, carrier = act.table, act.table.pieces[figures[0].carrier]
    enemies = foes(table, act.side)
    outward = (
        nearest_to(carrier.at, enemies).at
        if enemies
        else offset(carrier.at, inward(table, act.side), ONE)
    )
    for figure in figures:
        if is_structure(carrier):
            set_down(
                table,
                figure,
                doorway(table.areas[carrier[t.SITE]], towards(carrier.at, outward, 12 * ONE)),
            )
            act.spent[figure.id] += act.fight.charts.ranges.doorway
        else:
            set_down(
                table,
                figure,
                offset(carrier.at, carrier.facing, 0, carrier.base.width),
                carrier.facing,
            )
            act.spent[figure.id] += normal_move(table, figure) // 2
    leave_structure(table, carrier)
    yield from show_themselves(act.fight, figures)


def disembark_orders(act: Activation) -> Iterator[Order]:
    table = act.table
    aboard = [p for p in act.group if p.carrier and is_fit(p) and p.id not in act.fight.finished]
    if aboard and (is_structure(carrier := table.pieces[aboard[0].carrier]) or carrier[t.STOPPED]):
        yield Order(
            Option(t.DISEMBARK, [some_of(aboard)], rule="SA-094"),
            lambda answer: get_out(act, named_pieces(table, answer.some("pieces"))),
        )
