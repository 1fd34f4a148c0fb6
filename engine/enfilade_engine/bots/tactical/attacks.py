"""Judging a command by its trial: what the real rules would do to each side, on average."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial
from itertools import islice
from math import fsum
from typing import TYPE_CHECKING, Any

from enfilade_engine.bots.tactical.plans import Given, Plan
from enfilade_engine.kernel import (
    Answer,
    Entity,
    OneOf,
    Option,
    Piece,
    Route,
    Slot,
    Spot,
    Unit,
    distance,
)
from enfilade_engine.kernel.dice import Dice
from enfilade_engine.kernel.enumeration import spread_outcomes
from enfilade_engine.kernel.slots import as_choice
from enfilade_engine.odds.effects import changed_entities
from enfilade_engine.odds.filling import completions, usual_arguments
from enfilade_engine.odds.trials import Trial

if TYPE_CHECKING:
    from enfilade_engine.bots.tactical.doctrine import Doctrine

FAINT_HOPE = 0.001
"""The worth of an attack whose few trials all missed."""


def plan_attack(doctrine: Doctrine[Any], option: Option, given: Given | None = None) -> Plan | None:
    """The best target for the first of the side's pieces that has a good one."""
    has_rivals = len(doctrine.options) > 1 or doctrine.patient
    for settled in [given] if given else _actors(doctrine, option):
        ways = completions(option, partial(_arguments, doctrine, settled))
        answers = list(islice(ways, doctrine.most_targets + 2))
        if len(answers) == 1 and not has_rivals and _is_harmless_to_try(answers[0]):
            return Plan(FAINT_HOPE, answers[0].command)
        plans = [Plan(expected_gain(doctrine, option, a), a.command) for a in answers]
        if plans and (best := max(plans, key=lambda plan: plan.gain)).gain > 0:
            return best
    return None


def _is_harmless_to_try(answer: Answer) -> bool:
    aimed_at_pieces = all(isinstance(argument, str) for argument in answer.arguments.values())
    return answer.verb.role == "attack" and aimed_at_pieces


def _actors(doctrine: Doctrine[Any], option: Option) -> list[Given]:
    """The values of the first slot, with its name, if it picks who acts."""
    first = next(iter(option.slots_for(Answer(option.verb))), None)
    if (
        isinstance(first, OneOf)
        and first.choices
        and all(_side_of(doctrine, c) == doctrine.side for c in first.choices)
    ):
        return [{first.name: value} for value in first.values]
    return [{}]


def _side_of(doctrine: Doctrine[Any], choice: Any) -> str:
    subject = as_choice(choice).subject
    return entity.side if subject and (entity := doctrine.table.state.find(subject)) else ""


def _arguments(
    doctrine: Doctrine[Any], given: Given, slot: Slot, answer: Answer
) -> Iterator[object]:
    if slot.name in given:
        yield given[slot.name]
    elif isinstance(slot, OneOf) and (
        targets := [c for c in slot.choices if _side_of(doctrine, c) not in ("", doctrine.side)]
    ):
        yield from (as_choice(target).value for target in targets[: doctrine.most_targets])
    elif isinstance(slot, Spot) and slot.default is None:
        aims = slot.hints or [enemy.at for enemy in doctrine.table.enemies(doctrine.side)]
        yield from sorted(aims, key=lambda aim: distance(aim, slot.near) if slot.near else 0)
    elif isinstance(slot, Route) and slot.default is None:
        aims = slot.hints or [enemy.at for enemy in doctrine.table.enemies(doctrine.side)]
        yield from ({"toward": aim} for aim in sorted(aims, key=partial(distance, slot.start))[:2])
    else:
        yield from usual_arguments(slot)


def expected_gain(doctrine: Doctrine[Any], option: Option, answer: Answer) -> float:
    hope = FAINT_HOPE * (option.verb.role in ("attack", "support", "recover"))
    if (resolve := option.trial) is None:
        return hope
    view = doctrine.table.state
    trial = Trial(doctrine.table.scenario, view, lambda table: resolve(table, answer))

    def gain(dice: Dice) -> float:
        changes = changed_entities(view, trial.run(dice))
        return fsum(_swing(doctrine, old, new) for old, new in changes if old and new)

    runs = doctrine.assault_runs if option.verb.role == "assault" else doctrine.runs
    return hope + fsum(spread_outcomes(gain, runs)) / runs


def _swing(doctrine: Doctrine[Any], old: Entity, new: Entity) -> float:
    """How much better off the side is for a change to one piece or unit."""
    if isinstance(old, Piece) and isinstance(new, Piece):
        worth = doctrine.worth(old)
        lost = 1 - min(0.9, doctrine.setback(old)) if new.removed and not old.removed else None
    elif isinstance(old, Unit):
        worth, lost = fsum(map(doctrine.worth, doctrine.table.members(old))), None
    else:
        return 0
    if lost is None:
        lost = min(0.9, doctrine.setback(new)) - min(0.9, doctrine.setback(old))
    return worth * lost * (-1 if old.side == doctrine.side else 1)
