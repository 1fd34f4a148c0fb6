"""The odds of a trial: every way that its dice can fall, or a sample if there are too many."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from fractions import Fraction
from itertools import groupby
from random import Random

from enfilade_engine.kernel import Decision, State, Vocabulary, events
from enfilade_engine.kernel.dice import Dice
from enfilade_engine.kernel.enumeration import RandomDice, TooManyOutcomesError, enumerate_outcomes
from enfilade_engine.odds.chances import Chance
from enfilade_engine.odds.effects import Effect, RollKey, describe, effects_of, rolls_of
from enfilade_engine.odds.trials import Trial, is_reaction

_EVENTS_PER_RUN = 40
_FEWEST_SAMPLES, _PILOT = 10, 100


@dataclass(frozen=True, kw_only=True)
class Effort:
    """Bounds on the work. A run counts once more for every 40 events that it emits."""

    runs: int = 20_000
    """The most to spend on an exact answer."""
    samples: int = 4_000
    """The most to spend on sampling, failing that."""
    clock: Callable[[], float] | None = None
    """With a clock, each of the two also stops after `seconds`, however slow the rules are."""
    seconds: float = 1


@dataclass(frozen=True)
class Outcome:
    chance: Chance
    effects: tuple[Effect, ...]
    stops_at: str
    """The prompt of the choice that it leads to, if the action is not over."""
    description: str

    def lost(self, subject: str) -> int:
        """How many pieces a unit or a side loses."""
        return sum(
            e.amount for e in self.effects if e.kind == "removed" and subject in (e.subject, e.side)
        )

    def gained(self, subject: str, trait: str) -> int:
        """How many of a unit's or a side's pieces gain a marker, or what they add to a counter."""
        gains = (e for e in self.effects if e.kind in ("marked", "counted") and e.detail == trait)
        return sum(e.amount for e in gains if subject in (e.subject, e.side))


@dataclass(frozen=True)
class RollOdds:
    rule: str
    purpose: str
    subject: str
    results: Mapping[str, Chance]
    """Such as "2 passed". What is missing from 1 is the chance that it is never rolled."""


@dataclass(frozen=True)
class Odds:
    outcomes: tuple[Outcome, ...]
    """The likeliest first."""
    rolls: tuple[RollOdds, ...]
    assumptions: tuple[str, ...]
    samples: int
    """0 if the odds are exact."""

    @property
    def exact(self) -> bool:
        return not self.samples

    @property
    def expected_losses(self) -> dict[str, Fraction]:
        """The mean number of pieces lost, for each unit that may lose any."""
        losses: defaultdict[str, Fraction] = defaultdict(Fraction)
        for outcome in self.outcomes:
            for effect in outcome.effects:
                if effect.kind == "removed":
                    losses[effect.subject] += effect.amount * outcome.chance.value
        return dict(sorted(losses.items()))

    def chance(self, happens: Callable[[Outcome], object]) -> Chance:
        return Chance(
            sum((o.chance.value for o in self.outcomes if happens(o)), Fraction()), self.samples
        )


_End = tuple[tuple[Effect, ...], str]
_Run = tuple[_End, tuple[tuple[RollKey, str], ...]]


def reckon(trial: Trial, view: State, side: str, vocabulary: Vocabulary, effort: Effort) -> Odds:
    """`view` is the table before the command, against which its effects are told."""
    return _Reckoning(trial, view, side, vocabulary).odds(effort)


class _Reckoning:
    def __init__(self, trial: Trial, view: State, side: str, vocabulary: Vocabulary) -> None:
        self._trial, self._view, self._side, self._vocabulary = trial, view, side, vocabulary
        self._spent = 0
        self._names: dict[str, str] = {}
        self._assumptions = {f"Only what {view.name_of(side)} knows of the table is counted.": None}

    def odds(self, effort: Effort) -> Odds:
        try:
            return self._told(self._enumerated(effort.runs, _timer(effort)), 0)
        except TooManyOutcomesError:
            counts = self._sampled(effort.samples, _timer(effort))
            samples = counts.total()
            return self._told({run: Fraction(n, samples) for run, n in counts.items()}, samples)

    def _enumerated(self, budget: int, has_time: Callable[[], bool]) -> dict[_Run, Fraction]:
        def run(dice: Dice) -> _Run:
            if self._spent >= budget or not has_time():
                raise TooManyOutcomesError
            return self._run(dice)

        return enumerate_outcomes(run, budget)

    def _sampled(self, budget: int, has_time: Callable[[], bool]) -> Counter[_Run]:
        # A fixed seed gives the same answer each time, and has nothing to do with the game's dice.
        dice, self._spent = RandomDice(Random(0)), 0
        runs: list[_Run] = []
        wanted = max(_FEWEST_SAMPLES, min(budget, _PILOT))
        while len(runs) < wanted and (len(runs) < _FEWEST_SAMPLES or has_time()):
            runs.append(self._run(dice))
            if len(runs) == _PILOT:
                wanted = budget * _PILOT // self._spent
        return Counter(runs)

    def _run(self, dice: Dice) -> _Run:
        played = self._trial.run(dice)
        self._spent += 1 + len(played.table.emitted) // _EVENTS_PER_RUN
        effects = effects_of(self._view, played, self._vocabulary)
        for effect in effects:
            if effect.subject not in self._names:
                state = self._view if self._view.find(effect.subject) else played.table.state
                self._names[effect.subject] = state.name_of(effect.subject) or "The game"
        for decision in played.assumed:
            self._assumptions[self._assumption(decision)] = None
        for event in played.table.emitted:
            if type(event) is events.ActionBegun and event.actor:
                actor = played.table.state.find(event.actor)
                if actor and actor.side not in ("", self._side):
                    who = self._view.name_of(actor.side)
                    self._assumptions[f"What the rules make {who} do in reply is counted."] = None
        if stop := played.stopped_at:
            self._assumptions[
                f"The odds end where {self._view.name_of(stop.side)} must choose ({stop.kind})."
            ] = None
        return (effects, stop.prompt if stop else ""), rolls_of(played, self._side)

    def _assumption(self, decision: Decision) -> str:
        who = self._view.name_of(decision.side)
        if is_reaction(decision):
            return f"{who} declines to react ({decision.kind}, {decision.rule})."
        return f"{who} gives the default answer ({decision.kind}, {decision.rule})."

    def _told(self, runs: Mapping[_Run, Fraction], samples: int) -> Odds:
        ends: defaultdict[_End, Fraction] = defaultdict(Fraction)
        rolls: dict[RollKey, defaultdict[str, Fraction]] = {}
        for (end, results), chance in runs.items():
            ends[end] += chance
            for key, result in results:
                rolls.setdefault(key, defaultdict(Fraction))[result] += chance
        routine = self._routine(list(ends))
        outcomes = tuple(
            Outcome(
                Chance(chance, samples),
                effects,
                stop,
                self._description([e for e in effects if e not in routine], stop),
            )
            for (effects, stop), chance in sorted(ends.items(), key=lambda end: (-end[1], end[0]))
        )
        marginals = tuple(
            RollOdds(
                *key,
                {r: Chance(results[r], samples) for r in sorted(results, key=_in_number_order)},
            )
            for key, results in rolls.items()
        )
        return Odds(outcomes, marginals, tuple(self._assumptions), samples)

    def _routine(self, ends: list[_End]) -> list[Effect]:
        """What befalls the asker whatever the dice say, such as having fired, goes unsaid."""
        return [
            effect
            for effect in ends[0][0]
            if effect.side in (self._side, "")
            and effect.kind != "removed"
            and len(ends) > 1
            and all(effect in effects for effects, _ in ends)
        ]

    def _description(self, effects: list[Effect], stop: str) -> str:
        parts = []
        for subject, own in groupby(effects, key=lambda effect: effect.subject):
            losses_first = sorted(own, key=lambda effect: effect.kind != "removed")
            told = ", ".join(describe(effect, self._vocabulary) for effect in losses_first)
            parts.append(f"{self._names[subject]}: {told}.")
        return " ".join([*parts, *([f"Next: {stop}"] if stop else [])]) or "No effect."


def _timer(effort: Effort) -> Callable[[], bool]:
    """Tells whether there is time left, counting from now."""
    if (clock := effort.clock) is None:
        return lambda: True
    deadline = clock() + effort.seconds
    return lambda: clock() < deadline


def _in_number_order(result: str) -> tuple[int, str]:
    number = re.match(r"-?\d+", result)
    return int(number[0]) if number else 0, result
