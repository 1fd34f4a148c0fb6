"""Asking for one slot's argument, and putting one into words."""

import re
from collections.abc import Callable, Sequence
from math import atan2, cos, degrees, hypot, sin, tau

from enfilade.v1.decisions_pb2 import Argument, Choice, ChoiceList, Path, Shares, Slot
from enfilade.v1.table_pb2 import Point, Polygon
from enfilade_service.terminal.console import Console, whole_number
from enfilade_service.terminal.map import show_table
from enfilade_service.terminal.scene import Scene, place_text

_MOST_HINTS = 6
_COMPASS = ("n", "ne", "e", "se", "s", "sw", "w", "nw")
_PLACE = re.compile(r"\(?(\d{1,6}(?:\.\d+)?)[ ,]+(\d{1,6}(?:\.\d+)?)\)?")


def choices_of(slot: Slot) -> Sequence[Choice]:
    return slot.one_of.choices or slot.some_of.choices or slot.allocation.choices


def argument_text(slot: Slot, argument: Argument) -> str:
    labels = {choice.value: choice.label for choice in choices_of(slot)}
    match argument.WhichOneof("kind"):
        case "choice":
            return labels.get(argument.choice, argument.choice)
        case "choices":
            return (
                ", ".join(labels.get(value, value) for value in argument.choices.values) or "none"
            )
        case "shares":
            shares = sorted(argument.shares.counts.items())
            return (
                ", ".join(f"{count} to {labels.get(value, value)}" for value, count in shares)
                or "none"
            )
        case "path":
            return " to ".join(map(place_text, argument.path.points))
        case "point" | "toward" as kind:
            return place_text(getattr(argument, kind))
    return str(argument.number)


def offer(console: Console, scene: Scene, slot: Slot, prospect: Callable[[Choice], str]) -> str:
    """Shows what may go in the slot, and says how to type it."""
    console.numbered(
        [
            ", ".join(
                filter(None, (choice.label, scene.whereabouts(choice.subject), prospect(choice)))
            )
            for choice in choices_of(slot)
        ]
    )
    match slot.WhichOneof("kind"):
        case "one_of":
            return "a number"
        case "some_of":
            return f"{_span(slot.some_of.least, slot.some_of.most)} of the numbers, or all"
        case "allocation":
            return f"share out {_span(slot.allocation.least, slot.allocation.total)}, as 1=2 3=1"
        case "number":
            return _span(slot.number.least, slot.number.most)
        case "facing":
            return "degrees, or n, ne, e..."
    spot = slot.point
    around = [_circle(spot.near, spot.within)] if spot.HasField("near") else [spot.region]
    show_table(console, scene, slot.path.reach if slot.HasField("path") else around)
    console.numbered([place_text(hint) for hint in _hints(slot)])
    if slot.HasField("point"):
        return "X Y"
    console.say(f"From {place_text(slot.path.start)}, up to {slot.path.allowance:g}.")
    return "X Y, or X Y; X Y for waypoints, or a letter to head for"


def read_argument(scene: Scene, slot: Slot, text: str, origin: Point | None) -> Argument:
    """Raises ValueError with a sentence for the player. A facing is taken from `origin`."""
    choices, parts = choices_of(slot), text.replace(",", " ").split()

    def chosen(number: str) -> str:
        return choices[whole_number(number, 1, len(choices)) - 1].value

    match slot.WhichOneof("kind"):
        case "one_of":
            return Argument(choice=chosen(text))
        case "some_of":
            values = (
                [c.value for c in choices]
                if text == "all"
                else [chosen(p) for p in parts if p != "none"]
            )
            return Argument(choices=ChoiceList(values=values))
        case "allocation":
            counts: dict[str, int] = {}
            for number, _, share in (part.partition("=") for part in parts if part != "none"):
                count = whole_number(share or "1", 0, slot.allocation.total)
                counts[chosen(number)] = counts.get(chosen(number), 0) + count
            return Argument(shares=Shares(counts=counts))
        case "number":
            return Argument(number=whole_number(text, slot.number.least, slot.number.most))
        case "facing":
            return Argument(number=_facing(scene, text, origin))
    places = [_place(scene, slot, part.strip()) for part in text.split(";")]
    return Argument(path=Path(points=places)) if len(places) > 1 else Argument(point=places[0])


def _facing(scene: Scene, text: str, origin: Point | None) -> int:
    if text in _COMPASS:
        return 45 * _COMPASS.index(text)
    if origin and _PLACE.fullmatch(text):
        goal = _place(scene, Slot(), text)
        return round(degrees(atan2(goal.x - origin.x, goal.y - origin.y))) % 360
    return whole_number(text, -360, 360)


def _place(scene: Scene, slot: Slot, text: str) -> Point:
    if match := _PLACE.fullmatch(text):
        return Point(x=float(match[1]), y=float(match[2]))
    if text.isdecimal() and (hints := _hints(slot)):
        return hints[whole_number(text, 1, len(hints)) - 1]
    if place := scene.locate(scene.find(text)):
        return place
    raise ValueError(f"{text!r} is not on the table.")


def _hints(slot: Slot) -> Sequence[Point]:
    start = slot.path.start
    nearest = sorted(slot.path.hints, key=lambda hint: hypot(hint.x - start.x, hint.y - start.y))
    return (nearest or slot.point.hints)[:_MOST_HINTS]


def _circle(centre: Point, radius: float) -> Polygon:
    angles = (tau * step / 32 for step in range(32))
    return Polygon(
        points=[Point(x=centre.x + radius * cos(a), y=centre.y + radius * sin(a)) for a in angles]
    )


def _span(least: int, most: int) -> str:
    return f"{least} to {most}" if least < most else str(most)
