"""A small position, real commands and scripted dice: the way to test one rule."""

from collections import defaultdict, deque
from collections.abc import Iterator, Mapping, Sequence
from itertools import cycle
from typing import Any, TypeVar

from enfilade_engine.kernel import (
    ONE,
    Command,
    Decision,
    Piece,
    Point,
    Preview,
    Refusal,
    Slot,
    Unit,
)
from enfilade_engine.kernel.dice import Reading
from enfilade_engine.kernel.events import DiceRolled, Event
from enfilade_engine.kernel.game import Game
from enfilade_engine.kernel.records import line_to
from enfilade_engine.kernel.ruleset import AnyRuleset
from enfilade_engine.kernel.slots import Allocation, OneOf, SomeOf
from enfilade_engine.rulesets import get_ruleset
from enfilade_engine.scenarios import parse_scenario
from enfilade_engine.scenarios.writing import as_toml

E = TypeVar("E", bound=Event)
Script = Mapping[str, Sequence[int]]


def at(x: float, y: float) -> Point:
    """A point in the ruleset's own unit."""
    return Point(round(x * ONE), round(y * ONE))


class ScriptedDice:
    """Faces by rule id; "*" serves any rule. A roll that nobody scripted fails the test."""

    def __init__(self) -> None:
        self.queued: defaultdict[str, deque[int]] = defaultdict(deque)
        self.standing: dict[str, Iterator[int]] = {}

    def roll(
        self, rule: str, position: int, count: int, sides: int, reading: Reading
    ) -> tuple[int, ...]:
        return tuple(self._face(rule, count, sides) for _ in range(count))

    def _face(self, rule: str, count: int, sides: int) -> int:
        for key in (rule, "*"):
            if self.queued[key]:
                face = self.queued[key].popleft()
                assert 1 <= face <= sides, f"{rule} rolls a D{sides}, which has no {face}"
                return face
            if key in self.standing:
                return min(next(self.standing[key]), sides)
        raise AssertionError(f"{rule} rolls {count}D{sides}, and the script has run out")


class Drill:
    """The scenario is TOML or plain data. `dice` are used once each; then `always` repeats."""

    def __init__(
        self,
        scenario: str | Mapping[str, object],
        *,
        dice: Script | None = None,
        always: Script | None = None,
        ruleset: AnyRuleset | None = None,
    ) -> None:
        self.script = ScriptedDice()
        for rule, faces in (dice or {}).items():
            self.dice(rule, *faces)
        for rule, faces in (always or {}).items():
            self.always(rule, *faces)
        plan = parse_scenario(scenario if isinstance(scenario, str) else as_toml(scenario), ruleset)
        ruleset = ruleset or get_ruleset(plan.ruleset)
        self.game = Game.create(ruleset, plan, bytes(32), dice=self.script)
        self.game.start()
        self.table = self.game.table
        self.state = self.table.state

    def dice(self, rule: str, *faces: int) -> "Drill":
        self.script.queued[rule].extend(faces)
        return self

    def always(self, rule: str, *faces: int) -> "Drill":
        self.script.standing[rule] = cycle(faces)
        return self

    @property
    def decision(self) -> Decision:
        return self.game.pending()

    @property
    def verbs(self) -> list[str]:
        return [option.verb.name for option in self.decision.options]

    def piece(self, piece_id: str) -> Piece:
        return self.state.pieces[piece_id]

    def unit(self, unit_id: str) -> Unit:
        return self.state.units[unit_id]

    def do(self, verb: str, /, **arguments: Any) -> "Drill":
        self.game.submit(Command(verb, arguments))
        return self

    def default(self) -> "Drill":
        self.game.submit(self.decision.default)
        return self

    def skip_to(self, kind: str = "", *, side: str = "", turn: int = 0, phase: str = "") -> "Drill":
        """Takes default answers until the pending decision is as described."""
        for _ in range(2000):
            decision = self.decision
            wanted = ((kind, decision.kind), (side, decision.side), (phase, self.state.phase))
            if self.state.turn >= turn and all(want in ("", have) for want, have in wanted):
                return self
            self.default()
        raise AssertionError(f"no such decision came: {kind} {side} {phase}")

    def finish(self) -> "Drill":
        """Takes default answers until the game ends."""
        for _ in range(20_000):
            if self.game.result:
                return self
            self.default()
        raise AssertionError("the game does not end")

    def preview(self, verb: str, /, **arguments: Any) -> Preview:
        return self.decision.preview(Command(verb, arguments))

    def refused(self, verb: str, /, **arguments: Any) -> Refusal:
        try:
            self.do(verb, **arguments)
        except Refusal as refusal:
            return refusal
        raise AssertionError(f"{verb} {arguments} was accepted")

    def slot(self, verb: str, /, **arguments: Any) -> Slot:
        """The first slot that the arguments leave open."""
        preview = self.preview(verb, **arguments)
        assert preview.refusal is None, preview.refusal
        return preview.next_slot or preview.open_slots[0]

    def choices(self, verb: str, /, **arguments: Any) -> list[str]:
        slot = self.slot(verb, **arguments)
        assert isinstance(slot, OneOf | SomeOf | Allocation)
        return slot.values

    def events(self, kind: type[E]) -> list[E]:
        records = reversed(list(line_to(self.game.records, self.game.version)))
        return [event for record in records for event in record.events if isinstance(event, kind)]

    def rolls(self, rule: str) -> list[DiceRolled]:
        return [roll for roll in self.events(DiceRolled) if roll.rule == rule]

    def modifiers(self, rule: str) -> dict[str, int]:
        """Those of the rule's latest roll."""
        return {modifier.name: modifier.value for modifier in self.rolls(rule)[-1].modifiers}
