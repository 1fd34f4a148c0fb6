"""Filling in an option's slots in each of several ways."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from itertools import islice
from typing import Any

from enfilade_engine.kernel import (
    Allocation,
    Answer,
    Facing,
    Number,
    OneOf,
    Option,
    Refusal,
    Route,
    Slot,
    SomeOf,
    Spot,
    offset,
)

Suggest = Callable[[Slot, Answer], Iterable[object]]
_MOST_TRIES = 40


def completions(option: Option, suggest: Suggest) -> Iterator[Answer]:
    """The legal answers that the suggested arguments make, the first suggestions first."""
    return (answer for answer in islice(_attempts(option, suggest, {}), _MOST_TRIES) if answer)


def _attempts(option: Option, suggest: Suggest, settled: dict[str, Any]) -> Iterator[Answer | None]:
    """None for each refusal. The first way follows the slots through; the others start afresh."""
    answer = Answer(option.verb)
    others: list[tuple[Slot, dict[str, Any], Iterator[object]]] = []
    try:
        for slot in option.slots_for(answer):
            if (argument := settled.get(slot.name)) is None:
                accepted = _accepted(slot, suggest(slot, answer))
                others.append((slot, dict(answer.arguments), accepted))
                if (argument := next(accepted, None)) is None:
                    raise Refusal("not-offered", f"Nothing fits {slot.name!r}.")
            answer.arguments[slot.name] = argument
        if option.check:
            option.check(answer)
    except Refusal:
        yield None
    else:
        yield answer
    for slot, before, accepted in reversed(others):
        for argument in accepted:
            yield from _attempts(option, suggest, before | {slot.name: argument})


def _accepted(slot: Slot, arguments: Iterable[object]) -> Iterator[object]:
    for argument in arguments:
        with suppress(Refusal):
            yield slot.accept(argument)


def usual_arguments(slot: Slot) -> Iterator[object]:
    """The default, or else what asks the most of the slot."""
    if slot.default is not None:
        yield slot.default
        return
    match slot:
        case OneOf():
            yield from slot.values
        case SomeOf():
            yield slot.values[: slot.limit]
        case Allocation():
            yield dict(Counter([v for v in slot.values for _ in range(slot.cap(v))][: slot.total]))
        case Number():
            yield slot.most
        case Facing():
            yield 0
        case Spot():
            yield from slot.hints
            if slot.near:
                yield from (
                    offset(slot.near, angle, slot.within * 3 // 4) for angle in range(0, 360, 60)
                )
        case Route():
            yield from ({"toward": hint} for hint in slot.hints)
