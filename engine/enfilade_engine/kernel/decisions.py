"""Waiting as data: who must answer, what they may say, and the checking of what they said.

Nothing reachable from a decision may change state or roll dice, nor depend on a secret that its
seat does not know.
"""

from collections.abc import Callable, Generator, Iterable, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, field
from typing import Any, TypeVar

from msgspec import Struct

from enfilade_engine.kernel.events import Modifier, Trigger
from enfilade_engine.kernel.geometry.shapes import Path, Point
from enfilade_engine.kernel.refusals import Refusal, suggestion
from enfilade_engine.kernel.slots import Route, Slot
from enfilade_engine.kernel.vocabulary import Verb

T = TypeVar("T")


class Command(Struct, frozen=True, omit_defaults=True, gc=False):
    verb: str
    arguments: dict[str, Any] = {}


@dataclass(slots=True)
class Answer:
    """A command's checked arguments, read by the type of their slots."""

    verb: Verb
    arguments: dict[str, Any] = field(default_factory=dict)

    def one(self, slot: str) -> str:
        return self.arguments[slot]  # type: ignore[no-any-return]

    def some(self, slot: str) -> tuple[str, ...]:
        return self.arguments[slot]  # type: ignore[no-any-return]

    def number(self, slot: str) -> int:
        """Also a facing."""
        return self.arguments[slot]  # type: ignore[no-any-return]

    def point(self, slot: str) -> Point:
        return self.arguments[slot]  # type: ignore[no-any-return]

    def path(self, slot: str) -> Path:
        return self.arguments[slot]  # type: ignore[no-any-return]

    def shares(self, slot: str) -> Mapping[str, int]:
        return self.arguments[slot]  # type: ignore[no-any-return]

    @property
    def command(self) -> Command:
        return Command(self.verb.name, self.arguments)


Procedure = Generator["Decision", Answer, T]
"""Rule code that may have to wait for a seat."""


@dataclass(frozen=True, slots=True)
class Estimate:
    """What a complete command would involve, as far as can be said without dice."""

    cost: int | None = None
    """In thousandths of `cost_unit`."""
    cost_unit: str = ""
    needed: int | None = None
    modifiers: Sequence[Modifier] = ()
    summary: str = ""


def _never() -> bool:
    return False


@dataclass(slots=True)
class Option:
    """A verb and its slots. No two options of a decision share a verb.

    `slots` may be a generator function, to work out bounds only on demand: when it resumes after
    yielding a slot, the answer that it was given holds that slot's argument.

    `trial` runs the attack or test that the command leads to on another table, which holds a copy
    of the seat's view. It is how odds are computed, so it must look entities up on that table.
    `assumes` is a sentence to show with those odds, where the trial skips or leaves out anything.

    With `when`, it is on offer only if that gives something true. It is called once, and only if
    somebody needs to know, which spares a costly search when the seat does something else.
    """

    verb: Verb
    slots: Sequence[Slot] | Callable[[Answer], Iterable[Slot]] = ()
    _: KW_ONLY
    label: str = ""
    rule: str = ""
    check: Callable[[Answer], object] | None = None
    estimate: Callable[[Answer], Estimate] | None = None
    trial: Callable[[Any, Answer], object] | None = None
    assumes: str = ""
    when: Callable[[], object] | None = None

    @property
    def is_offered(self) -> bool:
        if self.when is not None:
            self.when = None if self.when() else _never
        return self.when is None

    def slots_for(self, answer: Answer) -> Iterable[Slot]:
        return self.slots(answer) if callable(self.slots) else self.slots


@dataclass(frozen=True, slots=True)
class Preview:
    """How far a command gets. It is legal and complete if there is no refusal and no next slot."""

    answer: Answer | None = None
    refusal: Refusal | None = None
    next_slot: Slot | None = None
    open_slots: Sequence[Slot] = ()
    """The slots that were left out and took their defaults."""
    estimate: Estimate = Estimate()

    @property
    def legal(self) -> bool:
        return self.refusal is None and self.next_slot is None


@dataclass(slots=True)
class Decision:
    """It reads the live table, so it is good only until it is answered."""

    kind: str
    side: str
    seat: str
    prompt: str
    candidates: Sequence[Option]
    """The options, and those that may prove not to be on offer."""
    fallback: Command | Callable[[], Command]
    rule: str = ""
    subject: str = ""
    trigger: Trigger | None = None
    barred: Mapping[Verb, Refusal] | None = None
    """Why verbs that a player might expect are not on offer."""
    _composed: Answer | None = field(default=None, init=False, repr=False, compare=False)

    @property
    def options(self) -> list[Option]:
        return [option for option in self.candidates if option.is_offered]

    @property
    def default(self) -> Command:
        """An answer that is always legal."""
        return self.fallback() if callable(self.fallback) else self.fallback

    def option(self, verb: str) -> Option:
        for option in self.candidates:
            if option.verb.name == verb and option.is_offered:
                return option
        for expected, why in (self.barred or {}).items():
            if expected.name == verb:
                # A new one each time: the original would keep every traceback alive.
                raise Refusal(why.code, why.message, why.rule)
        offered = suggestion(verb, (option.verb.name for option in self.options))
        raise Refusal("not-offered", f"{verb[:100]!r} is not an option now. {offered}", self.rule)

    def compose(self, option: Option, argument_for: Callable[[Slot], object]) -> Command:
        """Fills in one of its options slot by slot, and raises a `Refusal` if that proves illegal.

        The command need not be checked a second time when it is submitted.
        """
        answer = Answer(option.verb)
        for slot in option.slots_for(answer):
            answer.arguments[slot.name] = slot.accept(argument_for(slot))
        if option.check:
            option.check(answer)
        if any(option is offered for offered in self.candidates) and option.is_offered:
            self._composed = answer
        # A copy, so that altering the command cannot alter what was checked.
        arguments = {k: v.copy() if type(v) is dict else v for k, v in answer.arguments.items()}
        return Command(option.verb.name, arguments)

    def accept(self, command: Command) -> Answer:
        known, self._composed = self._composed, None
        if known and known.verb.name == command.verb and known.arguments == command.arguments:
            return known
        answer, _, missing = self._fill(command)
        if missing:
            rule = missing.rule or self.option(command.verb).rule or self.rule
            raise Refusal("missing-argument", f"{command.verb!r} needs {missing.name!r}.", rule)
        return answer

    def preview(self, command: Command) -> Preview:
        try:
            answer, slots, missing = self._fill(command)
        except Refusal as refusal:
            return Preview(refusal=refusal)
        left_out = [slot for slot in slots if slot.name not in command.arguments]
        if missing:
            return Preview(answer, next_slot=missing, open_slots=left_out)
        option = self.option(command.verb)
        estimate = option.estimate(answer) if option.estimate else _route_cost(answer, slots)
        return Preview(answer, open_slots=left_out, estimate=estimate)

    def _fill(self, command: Command) -> tuple[Answer, list[Slot], Slot | None]:
        option, self._composed = self.option(command.verb), None
        answer = Answer(option.verb)
        filled: list[Slot] = []
        try:
            for slot in option.slots_for(answer):
                argument = command.arguments.get(slot.name, slot.default)
                if argument is None:
                    return answer, filled, slot
                answer.arguments[slot.name] = slot.accept(argument)
                filled.append(slot)
            for name in command.arguments:
                if name not in answer.arguments:
                    problem = f"{command.verb!r} takes no {name[:100]!r}."
                    hint = suggestion(name, answer.arguments)
                    raise Refusal("unknown-argument", f"{problem} {hint}")
            if option.check:
                option.check(answer)
        except Refusal as refusal:
            rule = refusal.rule or option.rule or self.rule
            raise Refusal(refusal.code, refusal.message, rule) from None
        return answer, filled, None


def _route_cost(answer: Answer, slots: Sequence[Slot]) -> Estimate:
    for slot in slots:
        if isinstance(slot, Route):
            return Estimate(slot.ground.cost(answer.path(slot.name)), "movement")
    return Estimate()
