"""Choosing where to move, deploy and dismount."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

from enfilade_engine.bots.tactical.plans import Given, Group, Plan
from enfilade_engine.kernel import (
    Answer,
    Facing,
    Option,
    Path,
    Piece,
    Route,
    Slot,
    Unit,
)
from enfilade_engine.odds.filling import completions, usual_arguments

if TYPE_CHECKING:
    from enfilade_engine.bots.tactical.doctrine import Doctrine

_TOKEN_GAIN = 0.002


def plan_move(doctrine: Doctrine[Any], option: Option, given: Given | None = None) -> Plan | None:
    """The best move for the first piece or unit that has a better place to be."""
    mover = _Mover(doctrine, given or {})
    answer = next(completions(option, mover.arguments), None)
    return Plan(mover.gain, answer.command) if answer and mover.gain is not None else None


class _Mover:
    def __init__(self, doctrine: Doctrine[Any], given: Given) -> None:
        self._doctrine, self._given = doctrine, given
        self.gain: float | None = None
        self._facing: int | None = None

    def arguments(self, slot: Slot, answer: Answer) -> Iterator[object]:
        if slot.name in self._given:
            yield self._given[slot.name]
        elif isinstance(slot, Route):
            yield from self._paths(slot, answer)
        else:
            if isinstance(slot, Facing) and self._facing is not None:
                yield self._facing
            yield from usual_arguments(slot)

    def _paths(self, slot: Route, answer: Answer) -> Iterator[Path]:
        if not (movers := self._movers(slot, answer)):
            return
        survey = self._doctrine.survey(movers, slot)
        staying: list[tuple[float, Path]] = [(_TOKEN_GAIN, (slot.start,))]
        for gain, path in survey.better_paths() + staying * self._doctrine.stands_fast:
            self.gain, self._facing = gain, survey.facing(path)
            yield path

    def _movers(self, slot: Route, answer: Answer) -> Group:
        """The pieces that the answer names; or else the unit that it names, or that is asked."""
        table = self._doctrine.table
        for listed in answer.arguments.values():
            if isinstance(listed, tuple) and listed and all(key in table.pieces for key in listed):
                pieces = [table.pieces[key] for key in listed]
                if pieces[0].position == slot.start:
                    return pieces
        names = [a for a in answer.arguments.values() if isinstance(a, str)]
        for name in (*reversed(names), self._doctrine.decision.subject):
            named = table.state.find(name) if name else None
            if isinstance(named, Piece) and named.position == slot.start:
                return [named]
            if (
                isinstance(named, Unit)
                and named.side == self._doctrine.side
                and (standing := table.standing(named))
            ):
                return standing
        return [piece for piece in table.friends(self._doctrine.side) if piece.at == slot.start]
