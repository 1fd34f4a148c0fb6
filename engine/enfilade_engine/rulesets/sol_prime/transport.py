"""Getting on and off carriers, and into structures."""

from __future__ import annotations

from collections.abc import Iterator

from enfilade_engine.kernel import (
    ROUNDING,
    Answer,
    Option,
    Piece,
    Point,
    Procedure,
    Refusal,
    Slot,
    Spot,
    distance,
    has_room,
    in_contact,
    offset,
    within,
)
from enfilade_engine.rulesets.sol_prime import terms as t
from enfilade_engine.rulesets.sol_prime.activation import Activation
from enfilade_engine.rulesets.sol_prime.firing import one_of
from enfilade_engine.rulesets.sol_prime.going import can_stand
from enfilade_engine.rulesets.sol_prime.mines import set_down_among_mines
from enfilade_engine.rulesets.sol_prime.overwatch import draw_fire
from enfilade_engine.rulesets.sol_prime.profiles import AIRFIELDS
from enfilade_engine.rulesets.sol_prime.scenario import Battle
from enfilade_engine.rulesets.sol_prime.stands import (
    adjacent,
    allowance,
    is_armed,
    is_infantry,
    is_structure,
    is_vehicle,
    is_vtol,
    kind,
    occupant,
    on_the_ground,
    profile,
)


def can_ride(table: Battle, stand: Piece) -> bool:
    return is_infantry(table, stand) or kind(table, stand) == "towed"


def has_seat(table: Battle, carrier: Piece) -> bool:
    """SP-56."""
    bays = profile(table, carrier).bays
    return (
        bool(bays) and len(table.passengers(carrier)) < bays * table.scenario.charts.squads_per_bay
    )


def board_option(activation: Activation) -> Option | None:
    table = activation.table
    carriers = [s for s in activation.on_table if has_seat(table, s)]

    def near(stand: Piece) -> list[Piece]:
        return [
            c
            for c in carriers
            if _may_transfer(activation, stand, c) and _is_alongside(table, stand, stand.at, c)
        ]

    return activation.option(
        t.BOARD,
        "SP-57",
        lambda stand: carriers and can_ride(table, stand) and near(stand),
        lambda stand, answer: [one_of("carrier", near(stand))],
    )


def board(activation: Activation, answer: Answer) -> None:
    table, stand, carrier = (
        activation.table,
        activation.named(answer),
        activation.named(answer, "carrier"),
    )
    _pay_for_transfer(activation, stand, carrier)
    table.clear(stand, t.OVERWATCH, t.DUG_IN, t.ESCORTING, t.INSIDE)
    table.carry(stand, carrier)


def disembark_option(activation: Activation) -> Option | None:
    table = activation.table

    def spots(stand: Piece) -> Iterator[Point]:
        carrier = table.pieces[stand.carrier]
        apart = carrier.base.inner_radius + stand.base.radius + table.scenario.charts.adjacent // 2
        around = (
            offset(carrier.at, carrier.facing + 90 + angle, apart)
            for angle in (0, 180, *range(30, 360, 30))
        )
        return (at for at in around if may_be_set_down(table, stand, at))

    def able(stand: Piece) -> bool:
        return _may_transfer(activation, stand, table.pieces[stand.carrier]) and any(spots(stand))

    def slots(stand: Piece, answer: Answer) -> Iterator[Slot]:
        carrier = table.pieces[stand.carrier]

        def check(at: Point) -> None:
            if not _is_alongside(table, stand, at, carrier):
                raise Refusal(
                    "too-far",
                    f"That is too far from {carrier.name}.",
                    "SP-97" if is_vtol(table, carrier) else "SP-57",
                )
            if not may_be_set_down(table, stand, at):
                raise Refusal("cannot-stop", f"{stand.name} cannot stand there.")

        yield Spot(
            "at", table.outline, check=check, hints=list(spots(stand)), default=next(spots(stand))
        )

    return activation.option(
        t.DISEMBARK, "SP-57", able, slots, among=[s for s in activation.members if s.carrier]
    )


def disembark(activation: Activation, answer: Answer) -> Procedure[None]:
    table, stand = activation.table, activation.named(answer)
    carrier = table.pieces[stand.carrier]
    activation.look_around(stand, carrier)
    table.place(stand, answer.point("at"), carrier.facing)
    _pay_for_transfer(activation, stand, carrier)
    progress = activation[stand]
    progress.struck_mine = yield from set_down_among_mines(table, stand, progress.minefields)
    yield from draw_fire(table, stand, "disembark")


def may_be_set_down(table: Battle, stand: Piece, at: Point) -> bool:
    footprint, others = stand.footprint(at), on_the_ground(table, stand)
    return (
        table.terrain.holds(at, stand.base.inner_radius)
        and can_stand(table, stand, at)
        and has_room(footprint, others)
        and not any(other.side != stand.side and in_contact(footprint, other) for other in others)
    )


def _may_transfer(activation: Activation, stand: Piece, carrier: Piece) -> bool:
    """SP-07, SP-57, SP-97. Having made its move does not stop a stand that kept half of it."""
    table = activation.table
    if not any(active.id == carrier.id for active in activation.on_table) or carrier.elevation:
        return False
    if is_vtol(table, carrier) and activation[stand].ferried:
        return False
    left = activation.movement_left(stand, even_if_halted=True)
    return left > 0 and left + ROUNDING >= allowance(table, stand) // 2


def _is_alongside(table: Battle, stand: Piece, at: Point, carrier: Piece) -> bool:
    charts = table.scenario.charts
    if is_vtol(table, carrier) and distance(at, carrier.at) <= charts.air.vtol_loading_reach:
        return True
    return within(stand.footprint(at), carrier, charts.adjacent)


def _pay_for_transfer(activation: Activation, stand: Piece, carrier: Piece) -> None:
    activation.spend(stand, allowance(activation.table, stand) // 2)
    activation[stand].travelled = True
    activation[stand].ferried |= is_vtol(activation.table, carrier)


def enter_option(activation: Activation) -> Option | None:
    """SP-100. An enemy's section may be taken if it has neither crew nor occupant."""
    table = activation.table
    standing = [
        p
        for p in table.on_table()
        if is_structure(table, p) and profile(table, p).installation not in AIRFIELDS
    ]

    def sections(stand: Piece) -> list[Piece]:
        if (
            not standing
            or stand[t.INSIDE]
            or not activation.movement_left(stand, even_if_halted=True)
        ):
            return []
        return [
            section
            for section in standing
            if adjacent(table, stand, section)
            and (
                is_infantry(table, stand)
                or (is_vehicle(table, stand) and profile(table, section).garage)
            )
            and (section.side == stand.side or not is_armed(table, section))
            and not occupant(table, section)
        ]

    return activation.option(
        t.ENTER, "SP-100", sections, lambda stand, answer: [one_of("section", sections(stand))]
    )


def enter(activation: Activation, answer: Answer) -> None:
    table, stand, section = (
        activation.table,
        activation.named(answer),
        activation.named(answer, "section"),
    )
    activation.look_around(stand)
    table.move(stand, (stand.at, section.at))
    table.clear(stand, t.DUG_IN, t.ESCORTING)
    table.set(stand, t.INSIDE, section.id)
    activation.spend(stand, 0)
    activation[stand].travelled = activation[stand].halted = True
