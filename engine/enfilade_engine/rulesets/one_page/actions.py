"""What an activated unit may do with one action."""

from enfilade_engine.kernel import (
    Answer,
    Area,
    OneOf,
    Option,
    Procedure,
    Refusal,
    Roll,
    Unit,
    Verb,
    ask_or_done,
    touches,
)
from enfilade_engine.rulesets.one_page import terms as t
from enfilade_engine.rulesets.one_page.assault import assault, assault_options
from enfilade_engine.rulesets.one_page.firing import Volley
from enfilade_engine.rulesets.one_page.movement import Manoeuvre
from enfilade_engine.rulesets.one_page.scenario import Battle, ScenarioAction
from enfilade_engine.rulesets.one_page.transport import (
    board,
    board_options,
    carrier_of,
    disembark,
    disembark_option,
)
from enfilade_engine.rulesets.one_page.units import contacts, is_infantry, passes

_NO_TARGET = Refusal(
    "no-target", "No unsuppressed figure has a target in sight and range.", "OP-16"
)
_ENGAGED = Refusal("engaged", "Infantry in contact may only assault or disengage.", "OP-31")
_WHILE_ENGAGED: dict[Verb, Refusal] = dict.fromkeys((t.MOVE, t.FIRE, t.AIM), _ENGAGED)
_OTHERWISE = {
    t.FIRE: _NO_TARGET,
    t.ASSAULT: Refusal("no-target", "Only infantry assault, from half a move away.", "OP-28"),
    t.PERFORM: Refusal(
        "cannot-perform", "The scenario gives this unit nothing to do here.", "OP-15"
    ),
    t.MOVE: Refusal("cannot-move", "The unit is immobilised or aboard a vehicle.", "OP-23"),
}


def take_action(table: Battle, unit: Unit, remaining: int) -> Procedure[bool]:
    """False if the owner passes up the rest of the activation."""
    engaged = is_infantry(table, unit) and bool(contacts(table, unit))
    manoeuvre, volley = Manoeuvre(table, unit, halved=engaged), Volley(table, unit)
    if carrier := carrier_of(table, unit):
        options = [disembark_option(table, unit, carrier)]
    elif engaged:
        options = assault_options(table, unit)
        if manoeuvre.movers:
            options.append(manoeuvre.in_formation(t.DISENGAGE))
    else:
        options = _free_options(table, unit, manoeuvre, volley)
    prompt = f"{unit.name} has {remaining} {'action' if remaining == 1 else 'actions'} left."
    barred = _WHILE_ENGAGED if engaged else _OTHERWISE
    answer = yield from ask_or_done(
        table, unit, "orders", prompt, options, rule="OP-08", barred=barred
    )
    if answer:
        with table.action(answer.verb.name, unit):
            yield from _carry_out(table, unit, answer, manoeuvre, volley)
    return answer is not None


def _free_options(table: Battle, unit: Unit, manoeuvre: Manoeuvre, volley: Volley) -> list[Option]:
    options = volley.options()
    if manoeuvre.movers:
        options.append(manoeuvre.in_formation(t.MOVE))
    if len(manoeuvre.movers) > 1:
        options.append(Option(t.MOVE_SINGLY, rule="OP-10"))
    if not unit[t.AIMING]:
        options.append(Option(t.AIM, rule="OP-14"))
    if is_infantry(table, unit):
        options += [*assault_options(table, unit), *board_options(table, unit)]
    if sites := _sites_in_reach(table, unit):
        options.append(Option(t.PERFORM, [OneOf("site", sites)], rule="OP-15"))
    return options


def _carry_out(
    table: Battle, unit: Unit, answer: Answer, manoeuvre: Manoeuvre, volley: Volley
) -> Procedure[None]:
    match answer.verb:
        case t.MOVE | t.DISENGAGE:
            yield from manoeuvre.follow(answer.path("path"))
        case t.MOVE_SINGLY:
            yield from manoeuvre.singly()
        case t.FIRE | t.SPLIT_FIRE:
            yield from volley.resolve(answer)
        case t.ASSAULT:
            yield from assault(table, unit, answer)
        case t.AIM:
            table.set(unit, t.AIMING, True)
        case t.BOARD:
            board(table, unit, table.pieces[answer.one("carrier")])
        case t.DISEMBARK:
            disembark(table, unit, table.pieces[table.members(unit)[0].carrier], answer.point("at"))
        case t.PERFORM:
            _perform(table, unit, table.areas[answer.one("site")])


def sites(table: Battle) -> dict[str, ScenarioAction]:
    return {f"site.{number}": task for number, task in enumerate(table.scenario.actions, 1)}


def _sites_in_reach(table: Battle, unit: Unit) -> list[Area]:
    return [
        site
        for site_id, task in sites(table).items()
        if (site := table.areas.get(site_id))
        and task.side in ("", unit.side)
        and task.unit in ("", unit.id)
        and any(touches(piece, site.outline) for piece in table.standing(unit))
    ]


def _perform(table: Battle, unit: Unit, site: Area) -> None:
    """OP-15."""
    task = sites(table)[site.id]
    if not task.needs or passes(Roll(table, "OP-15", f"for {task.name}", unit), task.needs):
        table.add(table.sides[unit.side], t.EARNED, task.points)
        table.lift(site)
