"""The typed blanks of an option. A slot checks an argument and puts it in its stored form."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass
from typing import Any, NamedTuple, TypeVar

import msgspec

from enfilade_engine.kernel.entities import Entity
from enfilade_engine.kernel.geometry.paths import path_length, split_path
from enfilade_engine.kernel.geometry.points import distance
from enfilade_engine.kernel.geometry.polygons import Polygon
from enfilade_engine.kernel.geometry.shapes import Path, Point
from enfilade_engine.kernel.ground import ROUNDING, Ground
from enfilade_engine.kernel.quantities import FARTHEST, decimal
from enfilade_engine.kernel.refusals import Refusal, suggestion

MOST_PATH_POINTS = 200
T = TypeVar("T")


class Choice(NamedTuple):
    value: str
    label: str
    subject: str = ""
    """The entity that a player would click to choose it."""


Choosable = Choice | Entity | str


def value_of(item: Choosable) -> str:
    if isinstance(item, Entity):
        return item.id
    return item if isinstance(item, str) else item.value


def as_choice(item: Choosable) -> Choice:
    if isinstance(item, Entity):
        return Choice(item.id, item.name or item.id, item.id)
    return Choice(item, item.replace("-", " ").capitalize()) if isinstance(item, str) else item


@dataclass
class Slot(ABC):
    """A command may leave out a slot that has a `default`. `rule` is cited when it refuses."""

    name: str
    _: KW_ONLY
    label: str = ""
    rule: str = ""
    default: Any = None

    @abstractmethod
    def accept(self, argument: object) -> Any: ...

    def _refuse(self, code: str, message: str) -> Refusal:
        return Refusal(code, message, self.rule)

    def _read(self, argument: object, kind: type[T], wanted: str) -> T:
        if type(argument) is kind:
            return argument
        try:
            return msgspec.convert(argument, kind)
        except msgspec.ValidationError:
            raise Refusal("wrong-type", f"{self.name!r} takes {wanted}.") from None

    def _point(self, argument: object) -> Point:
        point = self._read(argument, Point, "a point on the table")
        if type(point.x) is not int or type(point.y) is not int:
            raise Refusal("wrong-type", f"{self.name!r} takes a point in whole thousandths.")
        if max(abs(point.x), abs(point.y)) > FARTHEST:
            raise self._refuse("out-of-bounds", "That point is far off the table.")
        return point


@dataclass
class _Choosing(Slot):
    choices: Sequence[Choosable]

    @property
    def values(self) -> list[str]:
        return [c.id if isinstance(c, Entity) else value_of(c) for c in self.choices]

    def _require_offered(self, chosen: Sequence[str]) -> None:
        values = self.values
        for value in chosen:
            if value not in values:
                problem = f"{value[:100]!r} is not a legal {self.name}."
                raise self._refuse("not-offered", f"{problem} {suggestion(value, values)}")


@dataclass
class OneOf(_Choosing):
    def accept(self, argument: object) -> str:
        value = self._read(argument, str, "one name")
        self._require_offered([value])
        return value


@dataclass
class SomeOf(_Choosing):
    """The order is kept, so it also serves to rank the choices."""

    least: int = 1
    most: int | None = None

    @property
    def limit(self) -> int:
        return len(self.choices) if self.most is None else min(self.most, len(self.choices))

    def accept(self, argument: object) -> tuple[str, ...]:
        values = self._read(argument, tuple[str, ...], "a list of names")
        self._require_offered(values)
        if len(set(values)) < len(values):
            raise self._refuse("repeated", f"{self.name!r} names something twice.")
        if not self.least <= len(values) <= self.limit:
            wanted = f"{self.least} to {self.limit}" if self.least < self.limit else self.least
            raise self._refuse("wrong-count", f"Choose {wanted} for {self.name!r}.")
        return values


@dataclass
class Allocation(_Choosing):
    """Shares `total` among the choices: all of it, unless `least` allows fewer."""

    total: int
    caps: Mapping[str, int] | None = None
    least: int | None = None

    def cap(self, value: str) -> int:
        return min(self.total, (self.caps or {}).get(value, self.total))

    def accept(self, argument: object) -> dict[str, int]:
        shares = self._read(argument, dict[str, int], "a number for each name")
        self._require_offered(list(shares))
        for value, share in shares.items():
            if not 0 <= share <= self.cap(value):
                raise self._refuse("out-of-bounds", f"{value!r} can take 0 to {self.cap(value)}.")
        least = self.total if self.least is None else self.least
        if not least <= sum(shares.values()) <= self.total:
            wanted = f"{least} to {self.total}" if least < self.total else least
            raise self._refuse("wrong-count", f"The shares of {self.name!r} must total {wanted}.")
        return {value: shares[value] for value in self.values if shares.get(value)}


@dataclass
class Number(Slot):
    least: int
    most: int

    def accept(self, argument: object) -> int:
        number = self._read(argument, int, "a whole number")
        if not self.least <= number <= self.most:
            message = f"{self.name!r} must be from {self.least} to {self.most}."
            raise self._refuse("out-of-bounds", message)
        return number


@dataclass
class Facing(Slot):
    def accept(self, argument: object) -> int:
        return self._read(argument, int, "whole degrees") % 360


@dataclass
class Spot(Slot):
    """A point in `region`, and no more than `within` from `near` if that is given.

    `check` may refuse it further. `hints` are points worth trying, for bots and frontends.
    """

    region: Polygon
    near: Point | None = None
    within: int = 0
    check: Callable[[Point], object] | None = None
    hints: Sequence[Point] = ()

    def accept(self, argument: object) -> Point:
        point = self._point(argument)
        if not self.region.contains(point):
            raise self._refuse("out-of-bounds", "That point is outside the permitted area.")
        if self.near and (apart := distance(self.near, point)) > self.within + ROUNDING:
            message = f"That point is {decimal(apart)} away; the limit is {decimal(self.within)}."
            raise self._refuse("too-far", message)
        if self.check:
            self.check(point)
        return point


@dataclass
class Route(Slot):
    """A path from `start`, stored whole so that a replay never needs the path finder.

    The argument is a list of waypoints, a destination, or `{"toward": point}` to go as far as is
    legal. `check` may refuse a path further. `hints` are places worth heading for.
    """

    ground: Ground
    start: Point
    allowance: int
    check: Callable[[Path], object] | None = None
    hints: Sequence[Point] = ()
    barring_rule: Callable[[Path], str] | None = None
    """Which rule to cite for a barred path, if that depends on what bars it."""

    def accept(self, argument: object) -> Path:
        if isinstance(argument, dict) and list(argument) == ["toward"]:
            if path := self.toward(self._point(argument["toward"])):
                return path
            raise self._refuse("no-route", "No legal move leads that way.")
        return self._checked(self._path(argument))

    def _checked(self, path: Path) -> Path:
        cost = self.ground.cost(path)
        if cost is None:
            rule = self.barring_rule(path) if self.barring_rule else self.rule
            raise Refusal("impassable", "That path crosses something that bars the way.", rule)
        if cost > self.allowance + ROUNDING:
            message = f"That path costs {decimal(cost)} of {decimal(self.allowance)} allowed."
            raise self._refuse("too-far", message)
        if self.check:
            self.check(path)
        return path

    def toward(self, goal: Point) -> Path | None:
        """The longest legal start of the way to `goal`."""
        path = self.ground.head_for(self.start, goal, self.allowance)
        length = path_length(path)
        for eighths in range(8, 0, -1):
            try:
                return self._checked(_without_repeats(split_path(path, length * eighths // 8)[0]))
            except Refusal:
                continue
        return None

    def _path(self, argument: object) -> Path:
        if isinstance(argument, list | tuple) and argument and not isinstance(argument[0], int):
            if len(argument) > MOST_PATH_POINTS:
                raise Refusal("too-large", f"A path has at most {MOST_PATH_POINTS} points.")
            return _without_repeats((self.start, *map(self._point, argument)))
        goal = self._point(argument)
        return self.ground.find(self.start, goal, self.allowance) or (self.start, goal)


def _without_repeats(path: Path) -> Path:
    if len(path) == 2:
        return path[:1] if path[0] == path[1] else path
    return tuple([p for i, p in enumerate(path) if i == 0 or p != path[i - 1]])
