"""Aerospace passes. PW-31, PW-32."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from enfilade_engine.kernel import Answer, Point, Slot, Spot, Unit, inward
from enfilade_engine.rulesets.prophecy import terms as t
from enfilade_engine.rulesets.prophecy.casualties import remove_unit
from enfilade_engine.rulesets.prophecy.formation import require_places, set_down, stance_slots
from enfilade_engine.rulesets.prophecy.orders import Order, unit_order
from enfilade_engine.rulesets.prophecy.scenario import Battle
from enfilade_engine.rulesets.prophecy.units import (
    flight,
    in_play,
    is_on_table,
    known_enemies,
    mid_point,
    model_of,
)


def is_grounded(table: Battle, unit: Unit) -> bool:
    return model_of(table, unit).arm == "aerospace" and (not unit[t.PASSES] or unit[t.LEAVING])


def pass_orders(table: Battle, activated: Sequence[Unit]) -> list[Order]:
    waiting = [
        u
        for u in activated
        if flight(table, u) == "aerospace"
        and not is_grounded(table, u)
        and not is_on_table(table, u)
    ]

    def slots(unit: Unit, answer: Answer) -> Iterator[Slot]:
        enemies = [mid_point(table, enemy) for enemy in known_enemies(table, unit.side)]
        yield Spot("at", table.outline, hints=enemies)
        yield from stance_slots(inward(table, unit.side))

    def places(unit: Unit, answer: Answer) -> list[Point]:
        return require_places(
            table, unit, answer.point("at"), answer.number("facing"), answer.one("shape")
        )

    def fly_in(unit: Unit, answer: Answer) -> None:
        with table.action("fly-in", unit, "PW-31"):
            table.add(unit, t.PASSES, -1)
            set_down(table, unit, places(unit, answer), answer.number("facing"))

    return unit_order(table, t.FLY_IN, "PW-31", waiting, fly_in, slots, check=places)


def end_passes(table: Battle) -> None:
    for unit in in_play(table):
        if model_of(table, unit).arm != "aerospace" or unit[t.DELAYED]:
            continue
        if unit[t.LEAVING]:
            remove_unit(table, unit, "withdrawn", "PW-31")
        for piece in table.standing(unit):
            table.place(piece, None)
