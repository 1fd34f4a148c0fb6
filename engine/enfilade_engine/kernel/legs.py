"""A move that others may interrupt, cut only where something could happen."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

from enfilade_engine.kernel.geometry.paths import steps_along
from enfilade_engine.kernel.geometry.shapes import Path


class Leg(NamedTuple):
    path: Path
    """All the way from the last pause, so that uneventful steps make one event."""
    step: Path
    """Its last step."""
    is_last: bool


def legs_along(path: Path, step: int, is_eventful: Callable[[Path], bool]) -> Iterator[Leg]:
    """Pauses after each eventful step, and at the end.

    No step is judged until the leg before it has been played, so a reaction may change the answer.
    """
    *steps, last = list(steps_along(path, step)) or [path]
    unreported = path[:1]
    for part in steps:
        unreported += part[1:]
        if is_eventful(part):
            yield Leg(unreported, part, False)
            unreported = part[-1:]
    yield Leg(unreported + last[1:], last, True)
