"""Choosing where to move, deploy and dismount."""

from collections.abc import Iterator
from contextlib import suppress
from typing import Any

from enfilade_engine.bots.tactical.doctrine import Doctrine, Group, Plan
from enfilade_engine.bots.tactical.ground import Survey
from enfilade_engine.kernel import (
    Answer,
    Facing,
    Option,
    Path,
    Piece,
    Point,
    Refusal,
    Route,
    Slot,
    Unit,
    bearing,
    distance,
    offset,
    towards,
)
from enfilade_engine.odds.filling import completions, usual_arguments

_MOST_ROUTES = 5
_TOKEN_GAIN = 0.002
_BEARINGS = (0, 40, -40, 90, -90, 180)


def plan_move(doctrine: Doctrine[Any], option: Option) -> Plan | None:
    """The best move for the first piece or unit that has a better place to be."""
    mover = _Mover(doctrine)
    answer = next(completions(option, mover.arguments), None)
    return Plan(mover.gain, answer.command) if answer and mover.gain is not None else None


class _Mover:
    def __init__(self, doctrine: Doctrine[Any]) -> None:
        self._doctrine = doctrine
        self.gain: float | None = None
        self._facing: int | None = None

    def arguments(self, slot: Slot, answer: Answer) -> Iterator[object]:
        if isinstance(slot, Route):
            yield from self._paths(slot, answer)
            return
        if isinstance(slot, Facing) and self._facing is not None:
            yield self._facing
        yield from usual_arguments(slot)

    def _paths(self, slot: Route, answer: Answer) -> Iterator[Path]:
        movers = self._movers(slot, answer)
        if not movers:
            return
        survey = Survey(self._doctrine, movers, slot.allowance, slot.hints)
        staying, options = (
            survey.value(survey.here),
            _best_paths(
                survey, slot, self._doctrine.stride(slot.allowance), self._doctrine.inertia
            ),
        )
        for value, path in options:
            self._choose(survey, value - staying, path)
            yield path
        if self._doctrine.stands_fast:
            self._choose(survey, _TOKEN_GAIN, (slot.start,))
            yield (slot.start,)

    def _choose(self, survey: Survey, gain: float, path: Path) -> None:
        self.gain = gain
        self._facing = bearing(path[-1], survey.threat) if survey.threat else None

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


def _best_paths(
    survey: Survey, slot: Route, reach: int, inertia: float
) -> list[tuple[float, Path]]:
    """Places are judged first and routes found afterwards, since finding one costs much more."""
    lead, terrain = survey.here - slot.start, slot.ground.terrain
    places = dict.fromkeys(
        terrain.clamp(place, survey.movers[0].base.radius) for place in _places(survey, reach)
    )
    ranked = sorted(((survey.value(place), place) for place in places), reverse=True)
    found: list[tuple[float, Path]] = []
    to_beat = least = survey.value(survey.here) + inertia * survey.worth
    for value, place in ranked[:_MOST_ROUTES]:
        if value <= to_beat:
            break
        if path := _way_to(slot, place - lead):
            value = value if path[-1] + lead == place else survey.value(path[-1] + lead)
            found.append((value, path))
            to_beat = max(to_beat, value)
    goal = min(survey.goals, key=lambda goal: distance(goal, slot.start))
    if not found and ranked[0][0] > to_beat and (path := slot.toward(goal)):
        found.append((survey.value(path[-1] + lead), path))
    return sorted((option for option in found if option[0] > least), reverse=True)


def _way_to(slot: Route, place: Point) -> Path | None:
    with suppress(Refusal):
        return slot.accept((slot.start, place))
    return slot.toward(place)


def _places(survey: Survey, reach: int) -> Iterator[Point]:
    here = survey.here
    goal = min(survey.goals, key=lambda goal: distance(goal, here))
    ahead = bearing(here, goal)
    yield from (offset(here, ahead + turn, reach) for turn in _BEARINGS)
    yield from (offset(here, ahead + turn, reach // 2) for turn in (0, 180))
    for place in (goal, *survey.shelters(reach)):
        yield towards(here, place, min(reach, distance(here, place)))
