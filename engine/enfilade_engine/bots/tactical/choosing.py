"""Weighing a decision's options against each other, each by the method that suits its role."""

from typing import Any

from msgspec.msgpack import encode

from enfilade_engine.bots.situation import Situation
from enfilade_engine.bots.tactical.attacks import plan_attack
from enfilade_engine.bots.tactical.doctrine import Doctrine, Plan
from enfilade_engine.bots.tactical.doctrines import doctrine_for
from enfilade_engine.bots.tactical.moves import plan_move
from enfilade_engine.bots.tactical.transports import plan_transport
from enfilade_engine.kernel import Command, Option


def tactical_bot(situation: Situation) -> Command:
    """Whatever it has no good reason to do otherwise, it leaves to the decision's default."""
    doctrine, decision = doctrine_for(situation), situation.decision
    if (
        (advised := doctrine.advice())
        and decision.preview(advised).legal
        and _is_new(situation, advised)
    ):
        return advised
    options = [
        o for o in decision.options if o.verb.role != "pass" and o.verb.name not in doctrine.ignored
    ]
    plans = {}
    for option in options:
        plan = _plan(doctrine, option, len(options) > 1 or doctrine.patient)
        if plan and _is_new(situation, plan.command):
            if option.verb.role == "attack" and plan.gain >= doctrine.good_shot:
                return plan.command
            plans[option.verb.name] = plan
    revised = [
        plan for option in options if (plan := doctrine.revise(option, plans)) and plan.gain > 0
    ]
    for plan in sorted(revised, key=lambda plan: -plan.gain):
        if plan is plans.get(plan.command.verb) or (
            decision.preview(plan.command).legal and _is_new(situation, plan.command)
        ):
            return plan.command
    return decision.default


def _is_new(situation: Situation, command: Command) -> bool:
    """A command that got nowhere a moment ago would be repeated for ever."""
    stored = encode(command, order="sorted")
    return all(
        old.verb != command.verb or encode(old, order="sorted") != stored
        for old in situation.recent_commands
    )


def _plan(doctrine: Doctrine[Any], option: Option, has_rivals: bool) -> Plan | None:
    match option.verb.role:
        case "attack" | "assault" | "support" | "recover":
            return plan_attack(doctrine, option, has_rivals=has_rivals)
        case "move" | "withdraw":
            return plan_move(doctrine, option)
        case "transport":
            return plan_transport(doctrine, option)
    return None
