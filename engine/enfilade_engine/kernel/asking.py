"""How rule code puts a choice to a seat."""

from collections.abc import Callable, Mapping, Sequence
from functools import partial
from typing import TypeVar

from enfilade_engine.kernel.decisions import Answer, Command, Decision, Option, Procedure
from enfilade_engine.kernel.entities import Entity, Piece, Side, Unit
from enfilade_engine.kernel.events import DecisionAsked, Trigger
from enfilade_engine.kernel.plans import Scenario
from enfilade_engine.kernel.refusals import Refusal
from enfilade_engine.kernel.slots import Allocation, Choice, Choosable, OneOf, SomeOf, value_of
from enfilade_engine.kernel.table import Table
from enfilade_engine.kernel.vocabulary import CHOOSE, DECLINE, DECLINING, DONE, Verb

C = TypeVar("C", bound=Choosable)
SECRET_DECISION = "secret"
_HOW_LONG = (
    Choice("now", "This time"),
    Choice("action", "For the rest of this action"),
    Choice("phase", "For the rest of this phase"),
)


def seat_for(table: Table[Scenario], owner: Entity) -> str:
    """The seat that answers for a piece, unit or side; empty if the rules play that side."""
    unit = table.units[owner.unit] if isinstance(owner, Piece) else owner
    if isinstance(unit, Unit) and unit.seat:
        return unit.seat
    seats = table.sides[owner.side].seats
    return seats[0] if seats else ""


def ask(
    table: Table[Scenario],
    owner: Entity,
    kind: str,
    prompt: str,
    options: Sequence[Option],
    *,
    rule: str,
    default: Command | Callable[[], Command] | None = None,
    trigger: Trigger | None = None,
    barred: Mapping[Verb, Refusal] | None = None,
    secret: bool = False,
) -> Procedure[Answer]:
    """Asks the seat that commands `owner`. The default default is the last option, unfilled.

    A forced answer is taken without asking, as is the default for a side with no seat. Of a
    `secret` decision, others learn only who is awaited; it is asked even when forced, since not
    asking would tell them something.
    """
    seat = seat_for(table, owner)
    fallback = default or partial(_last_of, options)
    decision = Decision(
        kind, owner.side, seat, prompt, options, fallback, rule, owner.id, trigger, barred
    )
    if not seat or (not secret and _is_forced(options)):
        return decision.accept(decision.default)
    asked = DecisionAsked(kind, owner.side, seat, prompt, rule, owner.id, trigger)
    if secret or owner.hidden:
        table.emit(DecisionAsked(SECRET_DECISION, owner.side, seat))
        asked.audience = (owner.side,)
    table.emit(asked)
    return (yield decision)


def _last_of(options: Sequence[Option]) -> Command:
    return Command(next(option for option in reversed(options) if option.is_offered).verb.name)


def ask_or_done(
    table: Table[Scenario],
    owner: Entity,
    kind: str,
    prompt: str,
    options: Sequence[Option],
    *,
    rule: str,
    barred: Mapping[Verb, Refusal] | None = None,
    secret: bool = False,
) -> Procedure[Answer | None]:
    """Adds `done`, which is the default and gives None."""
    offered = [*options, Option(DONE)]
    answer = yield from ask(
        table, owner, kind, prompt, offered, rule=rule, barred=barred, secret=secret
    )
    return None if answer.verb is DONE else answer


def choose(
    table: Table[Scenario],
    owner: Entity,
    kind: str,
    prompt: str,
    choices: Sequence[C],
    *,
    rule: str,
    verb: Verb = CHOOSE,
    slot: str = "choice",
    secret: bool = False,
) -> Procedure[C]:
    """One of the choices; the first is the default."""
    options = [Option(verb, [OneOf(slot, choices)])]
    default = Command(verb.name, {slot: value_of(choices[0])})
    answer = yield from ask(
        table, owner, kind, prompt, options, rule=rule, default=default, secret=secret
    )
    return next(choice for choice in choices if value_of(choice) == answer.one(slot))


def is_declining(table: Table[Scenario], side: str, kind: str) -> bool:
    """Lets a caller skip working out reactions that would not be offered."""
    force = table.sides[side]
    return bool(force[DECLINING]) and all(_declines(table, force, s, kind) for s in force.seats)


def _declines(table: Table[Scenario], side: Side, seat: str, kind: str) -> bool:
    declined = side[DECLINING]
    return bool(declined) and any(mark in declined for mark in _marks(table, seat, kind).values())


def offer_reaction(
    table: Table[Scenario],
    owner: Entity,
    kind: str,
    prompt: str,
    options: Sequence[Option],
    *,
    rule: str,
    trigger: Trigger,
    secret: bool = False,
) -> Procedure[Answer | None]:
    """Adds `decline`, which is the default, gives None, and can last for the action or phase.

    With no options nobody is asked, unless having none is itself a `secret`.
    """
    side, seat = table.sides[owner.side], seat_for(table, owner)
    if _declines(table, side, seat, kind) or not (secret or any(o.is_offered for o in options)):
        return None
    decline = Option(DECLINE, [OneOf("until", _HOW_LONG, label="For how long", default="now")])
    answer = yield from ask(
        table, owner, kind, prompt, [*options, decline], rule=rule, trigger=trigger, secret=secret
    )
    if answer.verb is not DECLINE:
        return answer
    if mark := _marks(table, seat, kind).get(answer.one("until")):
        this_phase = f"{table.state.phases_begun}/"
        kept = (old for old in side[DECLINING] if str(old).startswith(this_phase))
        table.set(side, DECLINING, (*kept, mark))
    return None


def _marks(table: Table[Scenario], seat: str, kind: str) -> dict[str, str]:
    state = table.state
    phase = f"{state.phases_begun}/{seat}/{kind}"
    return {"phase": phase, "action": f"{phase}/{state.steps_begun}/{table.current_action}"}


def _is_forced(options: Sequence[Option]) -> bool:
    offered = [option for option in options if option.when is None]
    for option in options:
        if len(offered) > 1:
            return False
        if option.when is not None and option.is_offered:
            offered.append(option)
    if len(offered) > 1 or callable(slots := offered[0].slots):
        return False
    return all(
        (isinstance(slot, OneOf) and len(slot.choices) == 1)
        or (isinstance(slot, SomeOf) and slot.least == len(slot.choices) <= 1)
        or (isinstance(slot, Allocation) and len(slot.choices) == 1 and slot.least is None)
        for slot in slots
    )
