"""Measuring and cutting paths."""

from collections.abc import Callable, Iterator

from enfilade_engine.kernel.geometry.points import bearing, distance, towards
from enfilade_engine.kernel.geometry.shapes import Path, Point


def path_length(path: Path) -> int:
    length = 0
    for index in range(1, len(path)):
        length += distance(path[index - 1], path[index])
    return length


def split_path(path: Path, length: int) -> tuple[Path, Path]:
    """The first `length` of a path, and the rest. They share the point of the cut."""
    if length <= 0:
        return path[:1], path
    for index in range(1, len(path)):
        a, b = path[index - 1], path[index]
        leg = distance(a, b)
        if length == leg:
            return path[: index + 1], path[index:]
        if length < leg:
            cut = towards(a, b, length)
            return (*path[:index], cut), (cut, *path[index:])
        length -= leg
    return path, path[-1:]


def steps_along(path: Path, step: int) -> Iterator[Path]:
    """The path in parts of at most `step`, between which an enemy may interrupt."""
    while len(path) > 1:
        # Rounding at each cut must not leave a sliver as a step of its own.
        if path_length(path) <= step + step // 50:
            yield path
            return
        part, path = split_path(path, step)
        yield part


def first_where(path: Path, holds: Callable[[Point], bool], step: int) -> int | None:
    """How far along the path `holds` first becomes true, probing every `step`."""
    if holds(path[0]):
        return 0
    whole = path_length(path)
    for low in range(0, whole, step):
        high = min(low + step, whole)
        if holds(split_path(path, high)[0][-1]):
            while high - low > 1:
                middle = (low + high) // 2
                if holds(split_path(path, middle)[0][-1]):
                    high = middle
                else:
                    low = middle
            return high
    return None


def final_heading(path: Path, otherwise: int) -> int:
    for index in range(len(path) - 1, 0, -1):
        if path[index - 1] != path[index]:
            return bearing(path[index - 1], path[index])
    return otherwise
