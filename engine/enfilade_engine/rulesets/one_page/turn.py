"""The game turn: initiative, then activations until every unit has rolled."""

from enfilade_engine.kernel import Procedure, Roll, Unit, choose, modifiers
from enfilade_engine.rulesets.one_page import terms as t
from enfilade_engine.rulesets.one_page.actions import take_action
from enfilade_engine.rulesets.one_page.firing import is_threatened
from enfilade_engine.rulesets.one_page.movement import flee
from enfilade_engine.rulesets.one_page.scenario import Battle
from enfilade_engine.rulesets.one_page.units import has_lost_half, passes, strays, training
from enfilade_engine.rulesets.one_page.victory import end_if_eliminated, end_on_time


def next_step(table: Battle) -> Procedure[None]:
    if table.state.turn and (side := _next_to_act(table, table.state.active_side)):
        yield from _activate_a_unit(table, side)
    elif table.state.turn >= table.state.turn_limit:
        end_on_time(table)
    else:
        _begin_turn(table)


def _begin_turn(table: Battle) -> None:
    """OP-04, OP-05."""
    table.begin_phase("initiative", turn=table.state.turn + 1)
    table.clear(table.units.values(), t.ACTIVATED)
    table.clear(table.pieces.values(), t.DAMAGE_THIS_TURN)
    scores = {}
    for plan in table.scenario.sides:
        bonus = modifiers(("scenario", plan.initiative_bonus))
        scores[plan.id] = Roll(
            table, "OP-04", "for initiative", table.sides[plan.id], modifiers=bonus
        ).total()
    attacker_first = sorted(table.sides, key=lambda side: side != table.scenario.attacker)
    tie_order = [str(side) for side in reversed(table.state[t.TURN_ORDER])] or attacker_first
    order = sorted(tie_order, key=lambda side: -scores[side])
    table.set(table.state, t.TURN_ORDER, tuple(order))
    table.begin_phase("activation", order[0])


def _waiting(table: Battle, side: str) -> list[Unit]:
    return [unit for unit in table.units_of(side) if not unit[t.ACTIVATED] and table.members(unit)]


def _next_to_act(table: Battle, side: str, *, passing: bool = False) -> str | None:
    order = [str(side) for side in table.state[t.TURN_ORDER]]
    start = order.index(side) + passing
    return next((side for side in order[start:] + order[:start] if _waiting(table, side)), None)


def _activate_a_unit(table: Battle, side: str) -> Procedure[None]:
    """OP-06, OP-08, OP-09."""
    if side != table.state.active_side:
        table.begin_phase("activation", side)
    unit = yield from choose(
        table,
        table.sides[side],
        "activate",
        "Choose a unit to activate.",
        _waiting(table, side),
        rule="OP-06",
        verb=t.ACTIVATE,
        slot="unit",
    )
    charts, passed = table.scenario.charts, _roll_to_activate(table, unit)
    if not passed and has_lost_half(table, unit):
        with table.action("flee", unit, "OP-09"):
            flee(table, unit)
    else:
        for remaining in range(
            charts.actions_on_pass if passed else charts.actions_on_failure, 0, -1
        ):
            if not table.members(unit) or not (yield from take_action(table, unit, remaining)):
                break
            end_if_eliminated(table)
    end_if_eliminated(table)
    if not passed and (following := _next_to_act(table, side, passing=True)) not in (None, side):
        table.begin_phase("activation", str(following))


def _roll_to_activate(table: Battle, unit: Unit) -> bool:
    """OP-03, OP-07, OP-20, OP-21."""
    charts, members = table.scenario.charts, table.members(unit)
    applied = modifiers(
        ("scenario", unit[t.ACTIVATION_BONUS]),
        ("no enemy in range", charts.unthreatened_bonus * (not is_threatened(table, unit))),
        ("out of coherency", -strays(table, unit)),
        ("suppressed", -sum(piece[t.SUPPRESSED] for piece in members)),
        ("crew stunned", -charts.stunned_penalty * unit[t.STUNNED]),
    )
    roll = Roll(table, "OP-07", "to activate", unit, modifiers=applied)
    passed = passes(roll, training(table, unit).activation)
    table.set(unit, t.ACTIVATED, True)
    table.clear(unit, t.STUNNED)
    table.clear(members, t.SUPPRESSED)
    return bool(passed)
