"""Weighing a decision's options against each other."""

from msgspec.msgpack import encode

from enfilade_engine.bots.situation import Situation
from enfilade_engine.bots.tactical.doctrines import doctrine_for
from enfilade_engine.kernel import Command


def tactical_bot(situation: Situation) -> Command:
    """Whatever it has no good reason to do otherwise, it leaves to the decision's default."""
    doctrine, decision = doctrine_for(situation), situation.decision
    for advised in doctrine.advice():
        if _is_new(situation, advised) and decision.preview(advised).legal:
            return advised
    plans = []
    for option in doctrine.options:
        plan = doctrine.plan_for(option.verb)
        if plan and plan.gain > 0 and _is_new(situation, plan.command):
            if option.verb.role == "attack" and plan.gain >= doctrine.good_shot:
                return plan.command
            plans.append(plan)
    return max(plans, key=lambda plan: plan.gain).command if plans else decision.default


def _is_new(situation: Situation, command: Command) -> bool:
    """A command that got nowhere a moment ago would be repeated for ever."""
    stored = encode(command, order="sorted")
    return all(
        old.verb != command.verb or encode(old, order="sorted") != stored
        for old in situation.recent_commands
    )
