"""Getting in and out of vehicles."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from enfilade_engine.kernel import (
    ONE,
    Answer,
    OneOf,
    Option,
    Piece,
    Point,
    Refusal,
    Slot,
    Spot,
    Unit,
    arrange,
    within,
)
from enfilade_engine.rulesets.one_page.going import can_stand, keeps_clear
from enfilade_engine.rulesets.one_page.scenario import Battle
from enfilade_engine.rulesets.one_page.terms import BOARD, DISEMBARK
from enfilade_engine.rulesets.one_page.units import model

SPACING = ONE // 2


def carrier_of(table: Battle, unit: Unit) -> Piece | None:
    return table.pieces.get(table.members(unit)[0].carrier)


def board_options(table: Battle, unit: Unit) -> list[Option]:
    figures, reach = table.standing(unit), table.scenario.charts.boarding_reach
    carriers = [
        vehicle
        for vehicle in table.friends(unit.side)
        if model(table, vehicle).capacity >= len(figures)
        and model(table, vehicle).capacity - len(table.passengers(vehicle)) >= len(figures)
        and all(within(figure, vehicle, reach) for figure in figures)
    ]
    return [Option(BOARD, [OneOf("carrier", carriers)], rule="OP-25")] if carriers else []


def board(table: Battle, unit: Unit, carrier: Piece) -> None:
    for figure in table.standing(unit):
        table.carry(figure, carrier)


def disembark_option(table: Battle, unit: Unit, carrier: Piece) -> Option:
    def slots(answer: Answer) -> Iterator[Slot]:
        reach = table.scenario.charts.boarding_reach
        yield Spot(
            "at", table.outline, carrier.at, reach, lambda at: _room(table, unit, carrier, at)
        )

    return Option(DISEMBARK, slots, rule="OP-25")


def disembark(table: Battle, unit: Unit, carrier: Piece, at: Point) -> None:
    for figure, place in zip(table.members(unit), _room(table, unit, carrier, at), strict=True):
        table.place(figure, place, carrier.facing)


def places_beside(
    table: Battle, figures: Sequence[Piece], vehicle: Piece, centre: Point
) -> list[Point] | None:
    reach, enemies = table.scenario.charts.boarding_reach, table.enemies(vehicle.side)

    def allowed(figure: Piece, at: Point) -> bool:
        near = within(figure.footprint(at), vehicle, reach)
        return near and can_stand(table, figure, at) and keeps_clear(figure, at, 0, enemies)

    return arrange(table, figures, centre, vehicle.facing, spacing=SPACING, allowed=allowed)


def _room(table: Battle, unit: Unit, carrier: Piece, at: Point) -> list[Point]:
    places = places_beside(table, table.members(unit), carrier, at)
    if places is None:
        raise Refusal("no-room", f"There is no room for {unit.name} there.")
    return places
