"""Trials for commands whose option names none, such as one that leads to an activation test.

The present step is played again on the side's view, from its checkpoint, with the side's own
commands and the dice that it saw. Only if that arrives at the present view does the trial go on.
"""

from collections.abc import Iterator
from typing import Any

from msgspec.structs import replace

from enfilade_engine.kernel import Command, Decision, Procedure, State, Table, events
from enfilade_engine.kernel.dice import Reading
from enfilade_engine.kernel.fold import fold
from enfilade_engine.kernel.game import Game
from enfilade_engine.kernel.records import line_to
from enfilade_engine.kernel.running import last_checkpoint


class UnrepeatableError(Exception):
    """The step so far hung on something that the side was not shown."""


class Rehearsal:
    """`play` is a trial's procedure, to be started on a copy of `start`."""

    def __init__(self, game: Game, command: Command) -> None:
        decision = game.pending()
        self._side, self._kind, self._command = decision.side, decision.kind, command
        self._next_step = game.ruleset.next_step
        self._present = _without_counts(game.view(self._side).copy())
        since = []
        for record in line_to(game.records, game.version):
            since.append(record)
            if (checkpoint := last_checkpoint(record.events)) is not None:
                break
        first, *later = reversed(since)
        assert checkpoint is not None
        self.start = fold(
            game.view(self._side, first.parent).copy(), first.events[: checkpoint + 1]
        )
        seats = self.start.sides[self._side].seats
        self._commands = [r.command if r.seat in seats else None for r in later if r.command]
        step = (*first.events[checkpoint:], *(event for r in later for event in r.events))
        self._rolls = [e for e in step if type(e) is events.DiceRolled and e.seen_by(self._side)]

    def play(self, table: Table[Any]) -> Procedure[None]:
        if table.state.steps_begun == 1:
            raise UnrepeatableError("setting up reads every side's plans")
        dice, table.dice = table.dice, _SeenDice(iter(self._rolls))
        step = self._next_step(table)
        try:
            decision = self._catch_up(step)
            if (decision.side, decision.kind) != (self._side, self._kind) or _without_counts(
                table.state
            ) != self._present:
                raise UnrepeatableError("the step went another way")
            answer = decision.accept(self._command)
        except Exception as error:
            # The rules expect the whole table, so they may fail in any way on a part of it.
            raise UnrepeatableError from error
        table.dice, table.emitted = dice, []
        try:
            while True:
                answer = yield step.send(answer)
        except StopIteration:
            return

    def _catch_up(self, step: Procedure[None]) -> Decision:
        decision = next(step)
        for own in self._commands:
            decision = step.send(decision.accept(own or decision.default))
        return decision


class _SeenDice:
    def __init__(self, rolls: Iterator[events.DiceRolled]) -> None:
        self._rolls = rolls

    def roll(
        self, rule: str, position: int, count: int, sides: int, reading: Reading
    ) -> tuple[int, ...]:
        seen = next(self._rolls, None)
        if seen is None or (seen.rule, len(seen.faces), seen.sides) != (rule, count, sides):
            raise UnrepeatableError(f"no such roll for {rule} was seen")
        return seen.faces


def _without_counts(state: State) -> State:
    """A rehearsal folds other sides' secret decisions too, so it counts more of them."""
    return replace(state, decisions_asked=0, pending=None)
