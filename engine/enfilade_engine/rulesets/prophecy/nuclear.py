"""Nuclear strikes. PW-84, PW-85."""

from __future__ import annotations

from enfilade_engine.kernel import (
    Answer,
    Command,
    Option,
    Point,
    Procedure,
    Roll,
    Side,
    Spot,
    Unit,
    ask,
    box,
    distance,
)
from enfilade_engine.rulesets.prophecy import terms as t
from enfilade_engine.rulesets.prophecy.casualties import lose
from enfilade_engine.rulesets.prophecy.hiding import bring_to_light
from enfilade_engine.rulesets.prophecy.missions import flatten
from enfilade_engine.rulesets.prophecy.morale import take_morale_tests
from enfilade_engine.rulesets.prophecy.orders import Order, affords, cost_for, costing, pay
from enfilade_engine.rulesets.prophecy.scenario import Battle
from enfilade_engine.rulesets.prophecy.sight import stance_of
from enfilade_engine.rulesets.prophecy.units import cargo, in_play, is_on_table


def nuclear_orders(table: Battle, battalion: Unit) -> list[Order]:
    side, charts = table.sides[battalion.side], table.scenario.charts
    cost = cost_for(table, battalion, charts.nuclear_cost)
    if not (side[t.NUCLEAR_DEVICES] and affords(table, battalion, cost)):
        return []

    def call(answer: Answer) -> Procedure[None]:
        pay(table, battalion, cost)
        table.add(side, t.NUCLEAR_DEVICES, -1)
        table.note("PW-84", f"{side.name} calls a nuclear strike for its next round.", battalion)
        reach, state = charts.irradiated_within, table.state
        region = box(-2 * reach, -2 * reach, state.width + 4 * reach, state.depth + 4 * reach)
        aim = yield from ask(
            table,
            battalion,
            "nuclear-strike",
            "Where will the device land?",
            [Option(t.AIM_NUCLEAR, [Spot("at", region)])],
            rule="PW-84",
            default=Command(t.AIM_NUCLEAR.name, {"at": region.points[0]}),
            secret=True,
        )
        table.set(side, t.GROUND_ZERO, (*side[t.GROUND_ZERO], aim.point("at").x, aim.point("at").y))

    return [
        Order(Option(t.CALL_NUCLEAR, rule="PW-84", estimate=lambda answer: costing(cost)), call)
    ]


def land_devices(table: Battle, side: Side) -> Procedure[None]:
    aims = side[t.GROUND_ZERO]
    table.clear(side, t.GROUND_ZERO)
    for x, y in zip(aims[::2], aims[1::2], strict=True):
        with table.action("nuclear-strike", side, "PW-85"):
            yield from _detonate(table, side, Point(x, y))


def _detonate(table: Battle, side: Side, zero: Point) -> Procedure[None]:
    charts, shaken = table.scenario.charts, []
    table.attack(side, "nuclear device", zero, "PW-85")
    for unit in in_play(table):
        if not is_on_table(table, unit):
            continue
        stance, models = stance_of(table, unit), table.members(unit)
        apart = distance(zero, stance.at)
        if apart > charts.irradiated_within:
            continue
        # Losses are public, and so is what they do to the unit's company.
        bring_to_light(table, unit)
        shaken += [unit, *cargo(table, unit)]
        if apart <= charts.vaporised_within:
            lose(table, unit, models, "PW-85")
        elif apart <= charts.blasted_within:
            chance = charts.prepared_blast_survival if stance.prepared else charts.blast_survival
            killed = [
                m
                for m in models
                if not Roll(table, "PW-85", "to survive", m, sides=10).at_most(chance)
            ]
            lose(table, unit, killed, "PW-85")
    for area in list(table.terrain.areas):
        if area.kind in (t.URBAN.name, t.LIGHT_WOODS.name, t.HEAVY_WOODS.name):
            apart = distance(zero, area.outline.centre)
            if apart <= charts.vaporised_within or (
                apart <= charts.blasted_within
                and not Roll(table, "PW-85", "to survive", area, sides=10).at_most(
                    charts.blast_survival
                )
            ):
                flatten(table, area)
    shaken = [unit for unit in shaken if not unit[t.FATE]]
    for unit in shaken:
        table.set(unit, t.IRRADIATED, True)
    yield from take_morale_tests(table, shaken, nuclear=True)
