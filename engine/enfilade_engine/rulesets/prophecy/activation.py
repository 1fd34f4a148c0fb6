"""Activation Points, and what they buy at the start of a round."""

from enfilade_engine.kernel import Answer, Roll, Unit, modifiers
from enfilade_engine.rulesets.prophecy import terms as t
from enfilade_engine.rulesets.prophecy.aerospace import is_grounded
from enfilade_engine.rulesets.prophecy.flank_marches import march_orders
from enfilade_engine.rulesets.prophecy.formation import close_up
from enfilade_engine.rulesets.prophecy.hiding import bring_to_light
from enfilade_engine.rulesets.prophecy.morale import CARRY_ON, morale_of
from enfilade_engine.rulesets.prophecy.nuclear import nuclear_orders
from enfilade_engine.rulesets.prophecy.orders import (
    Order,
    affords,
    cost_for,
    costing,
    pay,
    unit_order,
)
from enfilade_engine.rulesets.prophecy.scenario import Battle
from enfilade_engine.rulesets.prophecy.units import (
    cargo,
    carrier_of,
    formations,
    has_condition,
    in_play,
    is_alien,
    is_asset,
    is_on_table,
    under_command,
)
from enfilade_engine.rulesets.prophecy.victory import draw_orders


def roll_activation_points(table: Battle, side: str) -> None:
    """PW-15, PW-18, PW-95, PW-107."""
    charts, plan = table.scenario.charts, table.scenario.side_plan(side)
    for battalion in formations(table, "battalion", side):
        applied = modifiers(
            ("scenario", plan.activation_bonus),
            ("psionic", charts.psionic_activation_bonus * is_alien(table, battalion, "psionic")),
            (
                "good command",
                charts.condition_modifier * has_condition(table, battalion, "good-command"),
            ),
            (
                "bad command",
                -charts.condition_modifier * has_condition(table, battalion, "bad-command"),
            ),
        )
        roll = Roll(
            table,
            "PW-15",
            "for Activation Points",
            battalion,
            plan.activation_dice,
            plan.activation_die,
            applied,
        )
        table.set(battalion, t.POINTS, max(0, roll.total()))


def activate_for_free(table: Battle, side: str) -> None:
    """PW-16, PW-100. Hidden units wait for the word, since activation would reveal them."""
    for unit in in_play(table, side):
        if not unit.hidden and _is_free(table, unit) and _may_activate(table, unit):
            _activate(table, unit)


def _is_free(table: Battle, unit: Unit) -> bool:
    return unit[t.ON_PLAN] or (is_alien(table, unit, "totally-alien") and not unit[t.CAPTIVE])


def _cost(table: Battle, unit: Unit) -> int:
    return (
        0 if _is_free(table, unit) else cost_for(table, unit, table.scenario.charts.activation_cost)
    )


def _may_activate(table: Battle, unit: Unit) -> bool:
    if unit[t.ACTIVATED] or unit[t.JAMMED] or unit[t.LEAVING] or is_grounded(table, unit):
        return False
    outer = carrier_of(table, unit) or unit
    return is_asset(table, outer) or is_on_table(table, outer)


def _activate(table: Battle, unit: Unit) -> None:
    pay(table, unit, _cost(table, unit))
    _appear(table, unit)
    table.set(unit, t.ACTIVATED, True)
    close_up(table, unit)


def _appear(table: Battle, unit: Unit) -> None:
    if unit.hidden:
        bring_to_light(table, unit)
        outer = carrier_of(table, unit) or unit
        for appearing in (outer, *cargo(table, outer)):
            table.set(appearing, t.APPEARED, True)


def activation_orders(table: Battle, battalion: Unit) -> list[Order]:
    units = under_command(table, battalion)
    waiting = [
        unit
        for unit in units
        if _may_activate(table, unit) and affords(table, unit, _cost(table, unit))
    ]

    def rally_cost(unit: Unit) -> int:
        return cost_for(table, unit, table.scenario.charts.rally_cost)

    def rally(unit: Unit, answer: Answer) -> None:
        pay(table, unit, rally_cost(unit))
        table.set(unit, t.RALLIED, True)

    shaken = [
        u
        for u in units
        if u[t.ACTIVATED]
        and not u[t.RALLIED]
        and morale_of(table, u) != CARRY_ON
        and affords(table, u, rally_cost(u))
    ]
    return [
        *unit_order(
            table,
            t.ACTIVATE,
            "PW-15",
            waiting,
            lambda unit, answer: _activate(table, unit),
            estimate=lambda unit, answer: costing(_cost(table, unit)),
        ),
        *unit_order(
            table,
            t.RALLY,
            "PW-70",
            shaken,
            rally,
            estimate=lambda unit, answer: costing(rally_cost(unit)),
        ),
        *unit_order(
            table,
            t.REVEAL,
            "PW-34",
            [u for u in units if u.hidden and is_on_table(table, carrier_of(table, u) or u)],
            lambda unit, answer: _appear(table, unit),
        ),
        *march_orders(table, battalion),
        *nuclear_orders(table, battalion),
        *draw_orders(table, battalion),
    ]
