"""A scenario as the engine holds it: every name resolved and every number whole.

A ruleset subclasses these to add its own keys, and narrows the fields' types to match.
"""

import re
from collections.abc import Iterator, Mapping
from typing import Annotated, Any, Literal, NamedTuple, Protocol, TypeVar
from unicodedata import normalize

from msgspec import Meta, Struct

from enfilade_engine.kernel.geometry.polygons import Polygon, box, disc, strip
from enfilade_engine.kernel.geometry.shapes import Base, Point
from enfilade_engine.kernel.quantities import (
    FARTHEST,
    ONE,
    Coordinate,
    Count,
    Degrees,
    Label,
    Length,
    PointValue,
    key_of,
)
from enfilade_engine.kernel.vocabulary import PieceRole

Edge = Literal["south", "north", "west", "east"]
INWARD: Mapping[str, int] = {"south": 0, "west": 90, "north": 180, "east": 270}
"""The facing that looks into the table from each edge."""

ProfileName = Annotated[str, key_of("profiles")]
UnitName = Annotated[str, key_of("units")]
SideName = Annotated[str, key_of("sides")]
Outline = Annotated[tuple[Point, ...], Meta(max_length=200)]
Rectangle = tuple[Coordinate, Coordinate, Length, Length]
"""West, south, width, depth."""
TurnLimit = Annotated[int, Meta(ge=1, le=1000)]
TableLength = Annotated[int, Meta(ge=ONE, le=FARTHEST // 10, extra={"thousandths": True})]


def slug(name: str) -> str:
    """The id that a name gives: "1st  Squad" is "1st-squad"."""
    return re.sub(r"[\W_]+", "-", normalize("NFKC", name).casefold()).strip("-")


class Mistake(NamedTuple):
    path: tuple[str | int, ...]
    """The keys and indexes that lead to it, such as ("sides", 0, "units", 2, "at")."""
    message: str


class Plan(Struct, frozen=True, kw_only=True):
    """The base of everything that a scenario file can spell out, charts included."""


class Profile(Plan, frozen=True, kw_only=True):
    name: Label = ""
    role: PieceRole = "infantry"
    base: Base = Base(ONE)
    points: PointValue = 0
    note: str = ""
    """Shown in the catalogue, to say for one thing which values are not the book's."""


class TablePlan(Plan, frozen=True, kw_only=True):
    width: TableLength
    depth: TableLength


class AreaPlan(Plan, frozen=True, kw_only=True):
    kind: Annotated[str, key_of("terrain")]
    name: Label = ""
    rectangle: Rectangle | None = None
    circle: tuple[Coordinate, Coordinate, Length] | None = None
    polygon: Outline = ()
    line: Outline = ()
    width: Length = ONE
    """Of a line."""
    level: Count | None = None

    @property
    def outline(self) -> Polygon:
        if self.rectangle:
            return box(*self.rectangle)
        if self.circle:
            return disc(Point(*self.circle[:2]), self.circle[2], 12)
        return strip(self.line, self.width) if self.line else Polygon(self.polygon)


class ObjectivePlan(Plan, frozen=True, kw_only=True):
    name: Label
    at: Point
    radius: TableLength = 3 * ONE
    points: PointValue = ONE


class UnitPlan(Plan, frozen=True, kw_only=True):
    name: Label
    pieces: Mapping[ProfileName, Count] = {}
    at: Point | None = None
    positions: tuple[Point, ...] = ()
    facing: Degrees | None = None
    seat: Label = ""

    @property
    def id(self) -> str:
        return slug(self.name)

    @property
    def is_placed(self) -> bool:
        return bool(self.at or self.positions)

    @property
    def profiles(self) -> list[str]:
        """One for each piece."""
        return [name for name, count in self.pieces.items() for _ in range(count)]


class SidePlan(Plan, frozen=True, kw_only=True):
    name: Label
    edge: Edge
    seats: Annotated[tuple[Label, ...], Meta(max_length=16)] | None = None
    """One seat named like the side, unless given."""
    zone: Rectangle | None = None
    units: tuple[UnitPlan, ...] = ()

    @property
    def id(self) -> str:
        return slug(self.name)

    @property
    def seat_ids(self) -> tuple[str, ...]:
        return (self.id,) if self.seats is None else tuple(map(slug, self.seats))


P_co = TypeVar("P_co", bound=SidePlan, covariant=True)
P = TypeVar("P", bound=SidePlan)
TwoSides = Annotated[tuple[P, ...], Meta(min_length=2, max_length=2)]


class _Sided(Protocol[P_co]):
    """Lets `side_plan` give a ruleset its own kind of plan."""

    @property
    def sides(self) -> tuple[P_co, ...]: ...


class Scenario(Plan, frozen=True, kw_only=True):
    ruleset: str
    title: Label = ""
    description: Annotated[str, Meta(max_length=10_000)] = ""
    turn_limit: Count = 0
    table: TablePlan
    terrain: Annotated[tuple[AreaPlan, ...], Meta(max_length=1000)] = ()
    objectives: Annotated[tuple[ObjectivePlan, ...], Meta(max_length=100)] = ()
    sides: Annotated[tuple[SidePlan, ...], Meta(min_length=2, max_length=8)]
    options: Plan = Plan()
    charts: Plan = Plan()
    """The book's charts and constants, with the house rules applied."""
    profiles: Mapping[str, Profile] = {}
    """The book's profiles, with the house rules applied, and the scenario's own."""
    house_rules: Mapping[str, Any] = {}
    custom_profiles: tuple[str, ...] = ()

    def side_plan(self: _Sided[P], side: str) -> P:
        return next(plan for plan in self.sides if plan.id == side)

    def unit_plans(self) -> Iterator[tuple[tuple[str | int, ...], UnitPlan]]:
        """Each unit with its path in the file, for reporting a `Mistake`."""
        for s, side in enumerate(self.sides):
            for u, unit in enumerate(side.units):
                yield ("sides", s, "units", u), unit
