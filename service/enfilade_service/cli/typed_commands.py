"""Commands as they are typed on a command line: `fire target=hammer`."""

import re
from collections.abc import Sequence
from decimal import Decimal

from enfilade_engine import Command, Decision, Point, Refusal
from enfilade_engine.kernel import (
    ONE,
    Allocation,
    Answer,
    OneOf,
    Route,
    Slot,
    SomeOf,
    Spot,
    decimal,
)
from enfilade_engine.scenarios.house_rules import parse_value


def split_verb(words: Sequence[str]) -> tuple[str, Sequence[str]]:
    return (words[0], words[1:]) if words and "=" not in words[0] else ("", words)


def read_command(decision: Decision, words: Sequence[str]) -> Command:
    """Each value is read as its slot needs, and a slot may depend on those before it."""
    verb, settings = split_verb(words)
    typed = {name: value for name, _, value in (setting.partition("=") for setting in settings)}
    option, arguments = decision.option(verb), dict[str, object](typed)
    answer = Answer(option.verb)
    for slot in option.slots_for(answer):
        if slot.name in typed:
            arguments[slot.name] = _argument(slot, typed[slot.name])
        elif slot.default is None:
            choices = f" Choose from {', '.join(slot.values)}." if isinstance(slot, OneOf) else ""
            raise Refusal("missing-argument", f"{verb!r} needs {slot.name}=VALUE.{choices}")
        answer.arguments[slot.name] = slot.accept(arguments.get(slot.name, slot.default))
    return Command(verb, arguments)


def _argument(slot: Slot, text: str) -> object:
    if isinstance(slot, OneOf):
        return text
    if isinstance(slot, Spot | Route):
        point = re.fullmatch(r"([0-9]{1,4}(?:\.[0-9]+)?),([0-9]{1,4}(?:\.[0-9]+)?)", text)
        return Point(*(round(Decimal(n) * ONE) for n in point.groups())) if point else text
    if isinstance(slot, Allocation):
        shares = (share.rpartition(":") for share in text.split(","))
        return {name: parse_value(count) for name, _, count in shares}
    return (
        [name for name in text.split(",") if name]
        if isinstance(slot, SomeOf)
        else parse_value(text)
    )


def as_typed(command: Command) -> str:
    """As it would be typed."""
    return " ".join(
        [command.verb, *(f"{name}={_typed(a)}" for name, a in command.arguments.items())]
    )


def _typed(argument: object) -> str:
    match argument:
        case Point(x, y):
            return f"{decimal(x)},{decimal(y)}"
        case dict():
            return ",".join(f"{name}:{count}" for name, count in argument.items())
        case list() | tuple():
            return ",".join(map(str, argument))
    return str(argument)
