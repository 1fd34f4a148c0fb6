"""Asking a player what an active group does next."""

from collections.abc import Callable, Iterable, Mapping
from typing import NamedTuple

from enfilade_engine.kernel import (
    DONE,
    Answer,
    Command,
    Option,
    Piece,
    Procedure,
    Refusal,
    Verb,
    ask,
)
from enfilade_engine.rulesets.star_army import terms as t
from enfilade_engine.rulesets.star_army.battle.activation import Activation
from enfilade_engine.rulesets.star_army.battle.figures import is_fit, is_vehicle, named_pieces


class Order(NamedTuple):
    option: Option
    carry_out: Callable[[Answer], Procedure[None] | None]
    minor: bool = False
    """It is given once at most, and does not by itself keep the activation open."""


def take_orders(
    act: Activation,
    orders: Callable[[], Iterable[Order]],
    barred: Callable[[], Mapping[Verb, Refusal]] = dict,
) -> Procedure[None]:
    given: list[Verb] = []
    while leader := next(
        (p for p in act.group if is_fit(p) and p.id not in act.fight.finished), None
    ):
        offered = [order for order in orders() if not (order.minor and order.option.verb in given)]
        if not any(order.option.is_offered for order in offered if not (given and order.minor)):
            break
        name = leader.name if is_vehicle(leader) else act.table.units[leader.unit].name
        prompt = f"Give orders to {name}."
        options = [order.option for order in offered]
        # SA-086: a group in melee cannot simply stop, and fights on unless it is told otherwise.
        default = t.FIGHT_ON if act.engaged else DONE
        answer = yield from ask(
            act.table,
            leader,
            "orders",
            prompt,
            options if act.engaged else [*options, Option(DONE)],
            rule="SA-039",
            default=Command(default.name),
            barred=barred(),
        )
        if answer.verb is DONE:
            break
        order = next(order for order in offered if order.option.verb is answer.verb)
        given += [answer.verb] * order.minor or [DONE]
        yield from order.carry_out(answer) or ()
    act.finish()


def chosen(act: Activation, answer: Answer) -> list[Piece]:
    return named_pieces(act.table, answer.some("pieces"))
