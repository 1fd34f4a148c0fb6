"""Putting a battalion's choices to its commander, and paying for them in Activation Points."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple

from enfilade_engine.kernel import (
    ONE,
    Answer,
    Estimate,
    OneOf,
    Option,
    Procedure,
    Refusal,
    Slot,
    Unit,
    Verb,
    ask_or_done,
)
from enfilade_engine.rulesets.prophecy import terms as t
from enfilade_engine.rulesets.prophecy.scenario import Battle
from enfilade_engine.rulesets.prophecy.units import battalion_of, is_alien

Outcome = Procedure[None] | None


class Order(NamedTuple):
    option: Option
    carry_out: Callable[[Answer], Outcome]


def unit_order(
    table: Battle,
    verb: Verb,
    rule: str,
    units: Sequence[Unit],
    carry_out: Callable[[Unit, Answer], Outcome],
    details: Callable[[Unit, Answer], Iterable[Slot]] = lambda unit, answer: (),
    *,
    able: Callable[[Unit], object] | None = None,
    check: Callable[[Unit, Answer], object] = lambda unit, answer: None,
    estimate: Callable[[Unit, Answer], Estimate] | None = None,
    trial: Callable[[Battle, Answer], object] | None = None,
    assumes: str = "",
) -> list[Order]:
    """An order whose first slot names one of the units, on offer if any of them is `able`."""
    if not units:
        return []

    def named_in(answer: Answer) -> Unit:
        return table.units[answer.one("unit")]

    def slots(answer: Answer) -> Iterator[Slot]:
        yield OneOf("unit", [unit for unit in units if not able or able(unit)])
        yield from details(named_in(answer), answer)

    option = Option(
        verb,
        slots,
        rule=rule,
        check=lambda answer: check(named_in(answer), answer),
        estimate=(lambda answer: estimate(named_in(answer), answer)) if estimate else None,
        trial=trial,
        assumes=assumes,
        when=(lambda: any(map(able, units))) if able else None,
    )
    return [Order(option, lambda answer: carry_out(named_in(answer), answer))]


def take_order(
    table: Battle,
    battalion: Unit,
    prompt: str,
    orders: Sequence[Order],
    *,
    rule: str,
    barred: Mapping[Verb, Refusal] | None = None,
    secret: bool = False,
) -> Procedure[None]:
    """Carries out one order, or marks the battalion as finished with this phase."""
    options, kind = [order.option for order in orders], table.state.phase
    answer = yield from ask_or_done(
        table,
        battalion,
        kind,
        f"{battalion.name}: {prompt}",
        options,
        rule=rule,
        barred=barred,
        secret=secret,
    )
    if answer is None:
        table.set(battalion, t.FINISHED, table.state.phases_begun)
        return
    order = next(order for order in orders if order.option.verb is answer.verb)
    yield from order.carry_out(answer) or ()


def cost_for(table: Battle, unit: Unit, basic: int) -> int:
    """PW-21, PW-22, PW-85, PW-86, PW-97: each cause doubles it."""
    hive = is_alien(table, unit, "hive")
    return basic << (unit[t.DETACHED] + unit[t.SCRAMBLED] + unit[t.IRRADIATED] + hive)


def affords(table: Battle, unit: Unit, cost: int) -> bool:
    return cost <= battalion_of(table, unit)[t.POINTS]


def pay(table: Battle, unit: Unit, cost: int) -> None:
    table.add(battalion_of(table, unit), t.POINTS, -cost)


def costing(cost: int) -> Estimate:
    return Estimate(cost * ONE, "activation points")
