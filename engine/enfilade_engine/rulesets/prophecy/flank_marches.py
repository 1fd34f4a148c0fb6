"""Flank marches: planned in secret, called in the open, and arriving a round later."""

from __future__ import annotations

from collections.abc import Iterator
from typing import get_args

from enfilade_engine.kernel import (
    INWARD,
    Answer,
    Number,
    OneOf,
    Option,
    Polygon,
    Procedure,
    Slot,
    SomeOf,
    Unit,
    ask_or_done,
    box,
    choose,
    edge_zone,
    inward,
    slug,
)
from enfilade_engine.rulesets.prophecy import terms as t
from enfilade_engine.rulesets.prophecy.deployment import deploy_unit, depth_from
from enfilade_engine.rulesets.prophecy.hiding import bring_to_light
from enfilade_engine.rulesets.prophecy.orders import Order, affords, cost_for, costing, pay
from enfilade_engine.rulesets.prophecy.scenario import Battle, Flank, ProphecySide
from enfilade_engine.rulesets.prophecy.units import (
    carrier_of,
    formations,
    is_on_table,
    is_spent,
    roster,
)

_FLANKS: tuple[Flank, ...] = get_args(Flank)


def company_id(side: str, name: str) -> str:
    return f"{side}.company.{slug(name)}"


def is_marching(table: Battle, unit: Unit) -> bool:
    return bool(table.units[unit.parent][t.FLANK])


def plan_marches(table: Battle, side: ProphecySide) -> Procedure[None]:
    """PW-11. The scenario's plan stands; without one, the commander is asked."""
    for group, march in enumerate(side.flank_marches, 1):
        for name in march.companies:
            _send(table, table.units[company_id(side.id, name)], march.flank, group)
    companies = formations(table, "company", side.id)
    fixed = {table.units[unit.id].parent for unit in side.units if unit.is_placed or unit.hidden}
    free, most = [company for company in companies if company.id not in fixed], len(companies) // 2
    allowed = table.scenario.options.flank_marches and table.state[t.MISSION] != "convoy"
    if side.flank_marches or not (allowed and free and most):
        return

    def slots(answer: Answer) -> Iterator[Slot]:
        yield SomeOf("companies", free, 1, most)
        for number, key in enumerate(answer.some("companies"), 1):
            name = table.units[key].name
            yield OneOf(f"flank-{number}", _FLANKS, label=f"Edge for {name}")
            yield Number(f"group-{number}", 1, most, label=f"Group for {name}", default=1)

    options = [Option(t.PLAN_MARCHES, slots)]
    answer = yield from ask_or_done(
        table,
        table.sides[side.id],
        "flank-marches",
        "Send any companies on flank marches.",
        options,
        rule="PW-11",
        secret=True,
    )
    if answer:
        for number, key in enumerate(answer.some("companies"), 1):
            _send(
                table,
                table.units[key],
                answer.one(f"flank-{number}"),
                answer.number(f"group-{number}"),
            )


def _send(table: Battle, company: Unit, flank: str, group: int) -> None:
    table.set(company, t.FLANK, flank)
    table.set(company, t.MARCH_GROUP, group)


def _group_of(table: Battle, company: Unit) -> list[Unit]:
    route = company[t.FLANK], company[t.MARCH_GROUP]
    return [
        c
        for c in formations(table, "company", company.side)
        if (c[t.FLANK], c[t.MARCH_GROUP]) == route
    ]


def _edge_for(table: Battle, company: Unit) -> str:
    turn = {"home": 0, "left": 90, "right": 270}[company[t.FLANK]]
    heading = (inward(table, company.side) + turn) % 360
    return next(edge for edge, facing in INWARD.items() if facing == heading)


def _is_waiting(company: Unit) -> bool:
    return bool(company[t.FLANK]) and not company[t.CALLED]


def _callable(table: Battle, battalion: Unit) -> list[Unit]:
    if not affords(table, battalion, _call_cost(table, battalion)):
        return []
    companies = formations(table, "company", battalion.side)
    return [c for c in companies if c.parent == battalion.id and _is_waiting(c)]


def _call_cost(table: Battle, battalion: Unit) -> int:
    return cost_for(table, battalion, table.scenario.charts.flank_march_cost)


def _call(table: Battle, company: Unit) -> None:
    battalion, group = table.units[company.parent], _group_of(table, company)
    pay(table, battalion, _call_cost(table, battalion))
    for marcher in group:
        table.set(marcher, t.CALLED, True)
    if table.scenario.options.flank_encounters:
        _meet_on_the_flank(table, group)


def march_orders(table: Battle, battalion: Unit) -> list[Order]:
    """PW-12."""
    if not (waiting := _callable(table, battalion)):
        return []
    option = Option(
        t.CALL_MARCH,
        [OneOf("company", waiting)],
        rule="PW-12",
        estimate=lambda answer: costing(_call_cost(table, battalion)),
    )
    return [Order(option, lambda answer: _call(table, table.units[answer.one("company")]))]


def call_last_reserves(table: Battle, side: str) -> Procedure[None]:
    """A side may not stave off defeat by leaving its only sound companies on the march."""
    sound = [
        c
        for c in formations(table, "company", side)
        if not c[t.DEMORALISED] and not all(map(is_spent, roster(table, c)))
    ]
    if not all(_is_waiting(company) for company in sound):
        return
    if waiting := [c for b in formations(table, "battalion", side) for c in _callable(table, b)]:
        prompt = "The rest of the force is broken. Call a flank march."
        _call(
            table,
            (
                yield from choose(
                    table,
                    table.sides[side],
                    "last-reserves",
                    prompt,
                    waiting,
                    rule="PW-12",
                    verb=t.CALL_MARCH,
                    slot="company",
                )
            ),
        )


def _meet_on_the_flank(table: Battle, ours: list[Unit]) -> None:
    """PW-14."""
    edge, enemy = _edge_for(table, ours[0]), table.opponent(ours[0].side).id
    theirs = [
        c for c in formations(table, "company", enemy) if c[t.FLANK] and _edge_for(table, c) == edge
    ]

    def worth(companies: list[Unit]) -> int:
        return sum(unit[t.PRICE] for company in companies for unit in roster(table, company))

    if theirs and worth(ours) != worth(theirs):
        for company in min(ours, theirs, key=worth):
            table.note("PW-14", f"{company.name} is driven back to its own edge.", company)
            # A number that no planned group has keeps it apart from those already going home.
            _send(table, company, "home", -company[t.MARCH_GROUP])


def arrive(table: Battle, side: str) -> Procedure[bool]:
    """PW-13. A unit with no room waits for the next round. True if any company was due."""
    due = [company for company in formations(table, "company", side) if company[t.CALLED]]
    for company in due:
        edge, stranded = _edge_for(table, company), False
        for unit in roster(table, company):
            if not (unit[t.FATE] or carrier_of(table, unit) or is_on_table(table, unit)):
                bring_to_light(table, unit)
                zone = _arrival_zone(table, side, edge)
                stranded |= not (yield from deploy_unit(table, unit, zone, INWARD[edge], "PW-13"))
        if not stranded:
            table.clear(company, t.CALLED, t.FLANK, t.MARCH_GROUP)
    return bool(due)


def _arrival_zone(table: Battle, side: str, edge: str) -> Polygon:
    band, home = edge_zone(table, edge, table.scenario.charts.arrival_depth), table.sides[side].edge
    if edge == home:
        return band
    near = edge_zone(table, home, 2 * depth_from(table, home) // 3)
    west, south = max(band.box[0], near.box[0]), max(band.box[1], near.box[1])
    east, north = min(band.box[2], near.box[2]), min(band.box[3], near.box[3])
    return box(west, south, east - west, north - south)
