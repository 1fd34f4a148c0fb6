"""The things on and around the table. All their ids share one namespace.

Only the fold changes them. A reference stays live for as long as a procedure runs.
"""

from typing import Self, cast

from msgspec import Struct
from msgspec.structs import replace

from enfilade_engine.kernel.geometry.polygons import Polygon
from enfilade_engine.kernel.geometry.shapes import Base, Footprint, Point
from enfilade_engine.kernel.vocabulary import Trait, V, Value


class Entity(Struct, kw_only=True, omit_defaults=True):
    id: str
    name: str = ""
    side: str = ""
    hidden: bool = False
    """Left out of every view but its own side's."""
    traits: dict[str, Value] = {}
    secrets: dict[str, Value] = {}

    def __getitem__(self, trait: Trait[V]) -> V:
        values = self.secrets if trait.secret else self.traits
        return values.get(trait.name, trait.default)  # type: ignore[return-value]

    def copy(self) -> Self:
        # The fold replaces the trait maps rather than changing them, so copies may share them.
        return replace(self)


class Side(Entity, kw_only=True):
    seats: tuple[str, ...] = ()
    """None for a side that the rules play."""
    edge: str = ""


class Unit(Entity, kw_only=True):
    """Pieces that act together, or a formation that is the parent of other units."""

    seat: str = ""
    parent: str = ""
    pieces: tuple[str, ...] = ()


class Piece(Entity, kw_only=True):
    unit: str
    profile: str
    role: str
    base: Base
    position: Point | None = None
    """None in reserve or aboard a carrier. A removed piece keeps its last position."""
    facing: int = 0
    elevation: int = 0
    """Levels above the ground beneath it."""
    carrier: str = ""
    removed: str = ""
    """Why it left play; empty while it is in play."""

    @property
    def on_table(self) -> bool:
        return self.position is not None and not self.removed

    @property
    def at(self) -> Point:
        """The position of a piece that is known to have one."""
        return cast(Point, self.position)

    def footprint(self, at: Point, facing: int | None = None) -> Footprint:
        """Where its base would lie at another place."""
        return Footprint(at, self.base, self.facing if facing is None else facing)


# Rules read it more than anything else, so it is the field itself, without the cost of a call.
Piece.at = Piece.position  # type: ignore[assignment, method-assign]


class Area(Entity, kw_only=True):
    """Terrain, smoke, a minefield, an objective or a zone."""

    kind: str
    outline: Polygon
    level: int = 0
