"""Running the rule code behind a command on a copy of one side's view, with any dice.

A trial never touches the game, its dice or another side's secrets.
"""

from collections.abc import Callable, Generator
from functools import cache
from typing import Any, NamedTuple

from msgspec.structs import fields, replace

from enfilade_engine.kernel import Decision, Scenario, SidePlan, State, Table, Terrain
from enfilade_engine.kernel.common import ACTIVATE
from enfilade_engine.kernel.dice import Dice
from enfilade_engine.kernel.table import GameOver

_PUBLIC_KEYS = ("name", "edge", "seats", "zone")
_MOST_ASSUMED_ANSWERS = 100


def scenario_known_to(scenario: Scenario, side: str) -> Scenario:
    """Without other sides' plans, or the terrain list: the view has what is known of both."""
    sides = tuple(plan if plan.id == side else _outline_of(plan) for plan in scenario.sides)
    return replace(scenario, sides=sides, terrain=())


def _outline_of(plan: SidePlan) -> SidePlan:
    kind = type(plan)
    return kind(**{key: getattr(plan, key) for key in _kept_keys(kind)})


@cache
def _kept_keys(kind: type) -> list[str]:
    return [field.name for field in fields(kind) if field.required or field.name in _PUBLIC_KEYS]


class Played(NamedTuple):
    table: Table[Scenario]
    """As the trial left it, with the events in `emitted`."""
    assumed: list[Decision]
    """The decisions that took their default answers."""
    stopped_at: Decision | None


class Trial:
    """`play` starts the rule code on the table that it is given. `state` is not changed."""

    def __init__(self, scenario: Scenario, state: State, play: Callable[[Any], object]) -> None:
        self._scenario, self._state, self._play = scenario, state.copy(), play
        self._share_terrain()

    def run(self, dice: Dice) -> Played:
        """Plays to the end of the action, or to a choice that is more than bookkeeping."""
        state = self._state.copy()
        state.areas = dict(self._areas)
        table = _TableOnKnownGround(self._scenario, state, dice, self._terrain)
        assumed: list[Decision] = []
        decision = None
        try:
            procedure = self._play(table)
            if isinstance(procedure, Generator):
                decision = next(procedure)
                while _can_be_assumed(decision) and len(assumed) < _MOST_ASSUMED_ANSWERS:
                    assumed.append(decision)
                    decision = procedure.send(decision.accept(decision.default))
        except (StopIteration, GameOver):
            decision = None
        finally:
            if self._areas != self._state.areas:
                self._share_terrain()
        return Played(table, assumed, decision)

    def _share_terrain(self) -> None:
        """Runs share their areas until one is changed, and so share the lines of sight found."""
        self._areas = {key: area.copy() for key, area in self._state.areas.items()}
        public = (area for area in self._areas.values() if not area.hidden)
        self._terrain = Terrain(self._state.width, self._state.depth, public)


class _TableOnKnownGround(Table[Scenario]):
    def __init__(self, scenario: Scenario, state: State, dice: Dice, terrain: Terrain) -> None:
        super().__init__(scenario, state, dice)
        self._terrain = terrain


def is_reaction(decision: Decision) -> bool:
    return (
        decision.trigger is not None and decision.option(decision.default.verb).verb.role == "pass"
    )


def _can_be_assumed(decision: Decision) -> bool:
    """A reaction can be declined, and casualties picked, without changing what was attempted."""
    verbs = (option.verb for option in decision.options)
    return is_reaction(decision) or all(
        v.role == "select" and v.name != ACTIVATE.name for v in verbs
    )
