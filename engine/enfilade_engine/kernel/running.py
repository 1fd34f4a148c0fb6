"""Driving a ruleset's procedures from one decision to the next."""

from collections.abc import Iterable, Sequence
from typing import Any

import msgspec

from enfilade_engine.kernel.decisions import Answer, Decision, Procedure
from enfilade_engine.kernel.events import PROSE_FIELDS, AnyEvent, Checkpoint
from enfilade_engine.kernel.plans import Scenario
from enfilade_engine.kernel.ruleset import AnyRuleset
from enfilade_engine.kernel.table import GameOver, Table

_MOST_STEPS_UNASKED = 50_000
_decode_events = msgspec.msgpack.Decoder(list[AnyEvent]).decode


class Run:
    """The live procedures of one game. It can always be rebuilt from the log."""

    def __init__(self, ruleset: AnyRuleset, table: Table[Scenario]) -> None:
        self.table = table
        self.decision: Decision | None = None
        self._ruleset = ruleset
        self._step: Procedure[None] | None = None

    def advance(self, answer: Answer | None = None) -> tuple[AnyEvent, ...]:
        """Plays until a seat must answer or the game ends, and gives the events."""
        table, self.decision = self.table, None
        for _ in range(_MOST_STEPS_UNASKED):
            try:
                if self._step is None:
                    rules = self._ruleset
                    play = rules.next_step if table.state.steps_begun else rules.set_up
                    table.emit(Checkpoint())
                    self._step, answer = play(table), None
                self.decision = self._step.send(answer)  # type: ignore[arg-type]
            except StopIteration:
                self._step = None
                continue
            except GameOver:
                self._step = None
            events, table.emitted = tuple(table.emitted), []
            return events
        raise RuntimeError(f"{self._ruleset.name} neither asks a seat nor ends the game")


def facts(events: Sequence[AnyEvent]) -> Any:
    """Events as plain data, without the prose that a new revision is free to reword."""
    # msgspec omits a default only if it is the same object, so live events are decoded first.
    stored = _decode_events(msgspec.msgpack.encode(events))
    return _without_prose(msgspec.msgpack.decode(msgspec.msgpack.encode(stored)))


def _without_prose(value: Any) -> Any:
    if isinstance(value, dict):
        return {
            key: item if key in ("traits", "secrets", "scores") else _without_prose(item)
            for key, item in value.items()
            if key not in PROSE_FIELDS
        }
    return [_without_prose(item) for item in value] if isinstance(value, list) else value


def same_facts(recorded: Sequence[AnyEvent], present: Sequence[AnyEvent]) -> bool:
    return recorded == present or facts(recorded) == facts(present)


def last_checkpoint(events: Iterable[AnyEvent]) -> int | None:
    found = [index for index, event in enumerate(events) if type(event) is Checkpoint]
    return found[-1] if found else None
