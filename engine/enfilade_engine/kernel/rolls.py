"""The ways to roll. Use the one that tells the rule least, so that its odds stay exact."""

from collections.abc import Callable, Hashable, Iterable, Sequence
from dataclasses import dataclass
from enum import Enum
from typing import Literal, TypeVar

from enfilade_engine.kernel.dice import Reading
from enfilade_engine.kernel.entities import Entity
from enfilade_engine.kernel.events import DiceRolled, Modifier
from enfilade_engine.kernel.plans import Scenario
from enfilade_engine.kernel.table import Table

H = TypeVar("H", bound=Hashable)
T = TypeVar("T")


def modifiers(*pairs: tuple[str, int]) -> tuple[Modifier, ...]:
    """Named modifiers, leaving out those that come to nothing."""
    return tuple([Modifier(name, int(value)) for name, value in pairs if value])


def net(applied: Iterable[Modifier]) -> int:
    return sum([modifier.value for modifier in applied])


@dataclass(slots=True)
class Roll:
    """One throw: `Roll(table, "OP-17", "to hit", firer, count=3).at_least(4)`.

    `subject` is who rolls, and `modifiers` add to each die that is tested or else to the total.
    """

    table: Table[Scenario]
    rule: str
    purpose: str
    subject: Entity | None = None
    count: int = 1
    sides: int = 6
    modifiers: Sequence[Modifier] = ()

    def at_least(self, needed: int, *, always: int = 0, never: int = 0) -> int:
        """How many dice reach the number. A natural `always` passes and a natural `never` fails."""
        lowest = needed - net(self.modifiers)
        return self._test(needed, "at-least", lambda face: face >= lowest, always, never)

    def at_most(self, needed: int, *, always: int = 0, never: int = 0) -> int:
        highest = needed - net(self.modifiers)
        return self._test(needed, "at-most", lambda face: face <= highest, always, never)

    def total(self, describe: Callable[[int], str] | None = None) -> int:
        faces = self._throw("sum")
        total = sum(faces) + net(self.modifiers)
        self._record(faces, total, describe(total) if describe else "")
        return total

    def read(
        self,
        chart: Callable[[int], H],
        *,
        needed: int | None = None,
        compare: Literal["at-least", "at-most"] = "at-least",
    ) -> H:
        """Looks the modified total up in a chart. `needed` is the number to show as the aim."""
        shift = net(self.modifiers)
        single = self.count == 1
        faces = self._throw([chart(face + shift) for face in self._faces()] if single else "sum")
        total = sum(faces) + shift
        outcome = chart(total)
        self._record(faces, total, _worded(outcome), needed, compare)
        return outcome

    def read_each(self, chart: Callable[[int], H]) -> list[H]:
        """Looks each modified die up in a chart. The outcomes come in the chart's order."""
        shift = net(self.modifiers)
        meanings = [chart(face + shift) for face in self._faces()]
        faces = self._throw(meanings)
        outcomes = sorted((meanings[face - 1] for face in faces), key=meanings.index)
        self._record(faces, sum(faces), ", ".join(map(_worded, outcomes)))
        return outcomes

    def faces(
        self, describe: Callable[[tuple[int, ...]], str] | None = None, *, ordered: bool = False
    ) -> tuple[int, ...]:
        """The natural faces: lowest first, or as they fell if their order matters."""
        thrown = self._throw("ordered" if ordered else "sorted")
        faces = thrown if ordered else tuple(sorted(thrown))
        self._record(thrown, sum(faces) + net(self.modifiers), describe(faces) if describe else "")
        return faces

    def pick(self, items: Sequence[T]) -> T:
        """One at random, on a die with a face for each. One item needs no roll."""
        if len(items) == 1:
            return items[0]
        return items[
            Roll(self.table, self.rule, self.purpose, self.subject, 1, len(items)).total() - 1
        ]

    def _faces(self) -> range:
        return range(1, self.sides + 1)

    def _test(
        self,
        needed: int,
        compare: Literal["at-least", "at-most"],
        reaches: Callable[[int], bool],
        always: int,
        never: int,
    ) -> int:
        passing = [face == always or (face != never and reaches(face)) for face in self._faces()]
        faces = self._throw(passing)
        passed = sum([passing[face - 1] for face in faces])
        outcome = ("failed", "passed")[passed] if self.count == 1 else f"{passed} passed"
        self._record(faces, passed, outcome, needed, compare, sum(passing))
        return passed

    def _throw(self, reading: Reading) -> tuple[int, ...]:
        if self.count <= 0:
            return ()
        position = self.table.state.dice_rolled
        return self.table.dice.roll(self.rule, position, self.count, self.sides, reading)

    def _record(
        self,
        faces: tuple[int, ...],
        result: int,
        outcome: str,
        needed: int | None = None,
        compare: Literal["at-least", "at-most"] = "at-least",
        passing_faces: int | None = None,
    ) -> None:
        if faces:
            side, subject = (self.subject.side, self.subject.id) if self.subject else ("", "")
            roll = DiceRolled(self.rule, self.purpose, self.sides, faces, side, subject)
            roll.modifiers, roll.needed, roll.compare = tuple(self.modifiers), needed, compare
            roll.passing_faces, roll.result, roll.outcome = passing_faces, result, outcome
            self.table.emit(roll)


def _worded(outcome: object) -> str:
    if isinstance(outcome, bool):
        return "yes" if outcome else "no"
    if isinstance(outcome, Enum):
        return outcome.name.lower().replace("_", " ")
    return "nothing" if outcome is None else str(outcome).replace("-", " ")
