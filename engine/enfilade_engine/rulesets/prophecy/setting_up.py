"""Before the first round: forces, then the scenario and its terrain, then deployment."""

from collections.abc import Sequence

from msgspec.structs import replace

from enfilade_engine.kernel import (
    ONE,
    Area,
    Option,
    Procedure,
    Roll,
    SomeOf,
    Unit,
    ask_or_done,
    choose,
    events,
    inward,
    lay_objectives,
    lay_planned_area,
)
from enfilade_engine.rulesets.prophecy import terms as t
from enfilade_engine.rulesets.prophecy.casualties import remove_unit
from enfilade_engine.rulesets.prophecy.coherency import check_coherency
from enfilade_engine.rulesets.prophecy.deployment import (
    deploy_unit,
    is_defender,
    place_minefields,
    zone_of,
)
from enfilade_engine.rulesets.prophecy.fieldworks import position_outline
from enfilade_engine.rulesets.prophecy.flank_marches import is_marching, plan_marches
from enfilade_engine.rulesets.prophecy.formation import places_near, set_down
from enfilade_engine.rulesets.prophecy.going import is_open_water
from enfilade_engine.rulesets.prophecy.hiding import bring_to_light, can_hide, position_id
from enfilade_engine.rulesets.prophecy.organisation import raise_force
from enfilade_engine.rulesets.prophecy.points import force_price
from enfilade_engine.rulesets.prophecy.purchase import Purchase
from enfilade_engine.rulesets.prophecy.random_forces import roll_background
from enfilade_engine.rulesets.prophecy.random_scenario import roll_terrain, settle_mission
from enfilade_engine.rulesets.prophecy.rule_index import VOCABULARY
from enfilade_engine.rulesets.prophecy.scenario import Battle, ProphecySide, ProphecyUnit
from enfilade_engine.rulesets.prophecy.units import (
    cargo,
    carrier_of,
    flight,
    formations,
    in_play,
    is_on_table,
    mid_point,
)


def set_up(table: Battle) -> Procedure[None]:
    table.begin_phase("forces")
    backgrounds = [roll_background(table, side) for side in table.scenario.sides]
    sides = []
    for side, change in backgrounds:
        sides.append(side if side.units else (yield from Purchase(table, side, change).run()))
    for side, (_, change) in zip(sides, backgrounds, strict=True):
        yield from raise_force(table, side)
        for battalion in formations(table, "battalion", side.id):
            table.set(battalion, t.STRENGTH_CHANGE, change)
    settle_mission(table)
    for plan in table.scenario.terrain:
        lay_planned_area(table, plan, VOCABULARY)
    if table.scenario.random_terrain:
        roll_terrain(table)
    lay_objectives(table)

    table.begin_phase("deployment")
    deploying = _deployment_order(table, sides)
    if not any(side.zone or any(unit.is_placed for unit in side.units) for side in sides):
        yield from _choose_edges(table, deploying[0])
    for side in deploying:
        table.set(table.sides[side.id], t.FORCE_POINTS, force_price(table.scenario, side))
        yield from plan_marches(table, side)
        for unit in side.units:
            _place_as_planned(table, unit)
    for side in deploying:
        yield from place_minefields(table, side)
        yield from _deploy(table, side)
    yield from check_coherency(table)


def _deployment_order(table: Battle, sides: list[ProphecySide]) -> list[ProphecySide]:
    """PW-09, PW-10. The winner of the toss also plays first; a defender plays second."""
    defenders = [side.id for side in sides if is_defender(table, side.id)]
    first = table.scenario.first_side or (table.state[t.ATTACKER] if defenders else "")
    if not first:
        first = Roll(table, "PW-09", "to set up first", sides=2).read(
            lambda face: sides[face - 1].id
        )
    table.set(table.state, t.FIRST_SIDE, first)
    return sorted(sides, key=lambda side: side.id not in (defenders or [first]))


def _choose_edges(table: Battle, side: ProphecySide) -> Procedure[None]:
    chooser, other = table.sides[side.id], table.opponent(side.id)
    rule = "PW-10" if is_defender(table, side.id) else "PW-09"
    edge = yield from choose(
        table, chooser, "edge", "Choose your base edge.", [chooser.edge, other.edge], rule=rule
    )
    if edge != chooser.edge:
        for swapped in (replace(chooser, edge=other.edge), replace(other, edge=chooser.edge)):
            table.emit(events.SideFormed(swapped))


def _place_as_planned(table: Battle, plan: ProphecyUnit) -> None:
    unit = table.units[plan.id]
    facing = inward(table, unit.side) if plan.facing is None else plan.facing
    places = (
        places_near(table, unit, plan.at, facing, 3 * ONE, shape=plan.shape)
        if plan.at
        else plan.positions
    )
    if places:
        set_down(table, unit, places, facing)


def _deploy(table: Battle, side: ProphecySide) -> Procedure[None]:
    zone, facing = zone_of(table, side), inward(table, side.id)
    rule = "PW-10" if table.state[t.MISSION] in ("attack", "convoy") else "PW-09"
    waiting = [
        unit
        for unit in in_play(table, side.id)
        if not (
            is_on_table(table, unit)
            or unit[t.OFF_TABLE]
            or flight(table, unit) == "aerospace"
            or carrier_of(table, unit)
            or is_marching(table, unit)
        )
    ]
    hiding = [plan.id for plan in side.units if plan.hidden]
    hiding += yield from _choose_hidden(table, side.id, [u for u in waiting if u.id not in hiding])
    for unit in waiting:
        if unit.id not in hiding:
            bring_to_light(table, unit)
        if not (yield from deploy_unit(table, unit, zone, facing, rule)):
            remove_unit(table, unit, "withdrawn", rule)
    prepared = [plan.id for plan in side.units if plan.prepared]
    for key in (*prepared, *(yield from _choose_prepared(table, side.id, prepared))):
        if is_on_table(table, unit := table.units[key]):
            outline = position_outline(table, unit)
            table.lay(
                Area(
                    id=position_id(unit),
                    name=t.POSITION.label,
                    kind=t.POSITION.name,
                    outline=outline,
                    side=side.id,
                    hidden=unit.hidden,
                )
            )


def _choose_prepared(table: Battle, side: str, already: Sequence[str]) -> Procedure[Sequence[str]]:
    """PW-38."""
    if not (table.scenario.options.prepared_defence and is_defender(table, side)):
        return ()
    units = [
        u
        for u in in_play(table, side)
        if u.id not in already
        and is_on_table(table, u)
        and not flight(table, u)
        and not is_open_water(table, mid_point(table, u))
    ]
    options = [Option(t.ENTRENCH, [SomeOf("units", units)])] if units else []
    prompt = "Choose any units to start in prepared positions."
    answer = yield from ask_or_done(
        table, table.sides[side], "entrench", prompt, options, rule="PW-38", secret=True
    )
    return answer.some("units") if answer else ()


def _choose_hidden(table: Battle, side: str, units: Sequence[Unit]) -> Procedure[Sequence[str]]:
    """PW-33. A side that is attacking a defender has nowhere to hide."""
    if not units or not can_hide(table, side) or is_defender(table, table.opponent(side).id):
        return ()
    options, prompt = (
        [Option(t.HIDE, [SomeOf("units", units)])],
        "Choose any units to deploy hidden.",
    )
    answer = yield from ask_or_done(
        table, table.sides[side], "hide", prompt, options, rule="PW-33", secret=True
    )
    chosen = answer.some("units") if answer else ()
    for key in chosen:
        table.conceal(*cargo(table, table.units[key]), table.units[key])
    return chosen
