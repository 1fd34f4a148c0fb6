"""The facts that a game's log is made of. One vocabulary serves every ruleset.

Tags, field names and defaults are stored, so none of them may ever change.
"""

from typing import Literal

from msgspec import Struct

from enfilade_engine.kernel.entities import Area, Piece, Side, Unit
from enfilade_engine.kernel.geometry.shapes import Point
from enfilade_engine.kernel.vocabulary import Value

PROSE_FIELDS = frozenset({"prompt", "purpose", "outcome", "text", "description", "name"})
"""Wording for people. It may improve without changing a game."""


class Event(Struct, kw_only=True, omit_defaults=True, tag_field="type", gc=False):
    action: int = 0
    """The number of the action that it belongs to; 0 between actions."""
    audience: tuple[str, ...] | None = None
    """The sides that may see it, beside the referee; None for everyone."""

    def about(self) -> tuple[str, ...]:
        """The entities that it would give away if they were hidden."""
        return ()

    def seen_by(self, viewer: str | None) -> bool:
        return viewer is None or self.audience is None or viewer in self.audience


class TableLaid(Event, tag="table_laid"):
    ruleset: str
    title: str
    width: int
    depth: int
    length_unit: str
    turn_limit: int = 0


class TableCleared(Event, tag="table_cleared"):
    """Every area is lifted and every piece leaves the table, ready for the next mission."""


class SideFormed(Event, tag="side_formed"):
    side: Side


class UnitFormed(Event, tag="unit_formed"):
    unit: Unit

    def about(self) -> tuple[str, ...]:
        return (self.unit.id,)


class _UnitEvent(Event):
    unit: str

    def about(self) -> tuple[str, ...]:
        return (self.unit,)


class UnitAssigned(_UnitEvent, tag="unit_assigned"):
    side: str
    seat: str = ""
    parent: str = ""


class UnitDisbanded(_UnitEvent, tag="unit_disbanded"):
    """The unit and its pieces cease to exist, without being losses."""


class PieceAdded(Event, tag="piece_added"):
    piece: Piece

    def about(self) -> tuple[str, ...]:
        return (self.piece.id,)


class _PieceEvent(Event):
    piece: str

    def about(self) -> tuple[str, ...]:
        return (self.piece,)


class PieceAssigned(_PieceEvent, tag="piece_assigned"):
    unit: str


class PiecePlaced(_PieceEvent, tag="piece_placed"):
    """Set down without travelling, or put in reserve. It leaves any carrier and is back in play."""

    position: Point | None = None
    facing: int = 0
    elevation: int = 0


class PieceMoved(_PieceEvent, tag="piece_moved"):
    path: tuple[Point, ...]
    facing: int = 0
    elevation: int = 0


class PieceCarried(_PieceEvent, tag="piece_carried"):
    carrier: str


class PieceRemoved(_PieceEvent, tag="piece_removed"):
    cause: str
    rule: str = ""


class Revealed(Event, tag="revealed"):
    """Carries the entities whole, since most viewers have never seen them."""

    units: tuple[Unit, ...] = ()
    pieces: tuple[Piece, ...] = ()
    areas: tuple[Area, ...] = ()


class Concealed(Event, tag="concealed"):
    subjects: tuple[str, ...]


class TraitSet(Event, tag="trait_set"):
    """A trait, marker or counter. No value clears it; no subject means the game itself."""

    subject: str
    trait: str
    value: Value | None = None
    secret: bool = False

    def about(self) -> tuple[str, ...]:
        return (self.subject,)


class AreaLaid(Event, tag="area_laid"):
    """A new area, or the new form of one with the same id."""

    area: Area

    def about(self) -> tuple[str, ...]:
        return (self.area.id,)


class AreaLifted(Event, tag="area_lifted"):
    area: str

    def about(self) -> tuple[str, ...]:
        return (self.area,)


class ActionBegun(Event, tag="action_begun"):
    kind: str
    actor: str = ""
    rule: str = ""
    interrupts: int = 0

    def about(self) -> tuple[str, ...]:
        return (self.actor,)


class AttackMade(Event, tag="attack_made"):
    attacker: str
    weapon: str
    target: str = ""
    aim: Point | None = None
    rule: str = ""

    def about(self) -> tuple[str, ...]:
        return (self.attacker, self.target)


class Modifier(Struct, frozen=True, gc=False):
    name: str
    value: int


class DiceRolled(Event, tag="dice_rolled"):
    rule: str
    purpose: str
    sides: int
    faces: tuple[int, ...]
    side: str = ""
    subject: str = ""
    modifiers: tuple[Modifier, ...] = ()
    needed: int | None = None
    compare: Literal["at-least", "at-most"] = "at-least"
    passing_faces: int | None = None
    """How many of a die's faces would have passed, from which luck is reckoned."""
    result: int = 0
    """The dice that passed, if a number was needed; otherwise the modified total."""
    outcome: str = ""

    def about(self) -> tuple[str, ...]:
        return (self.subject,)


class Trigger(Struct, frozen=True, omit_defaults=True, gc=False):
    """What a reaction would answer."""

    kind: str
    actor: str = ""
    description: str = ""


class DecisionAsked(Event, tag="decision_asked"):
    kind: str
    side: str
    seat: str
    prompt: str = ""
    rule: str = ""
    subject: str = ""
    trigger: Trigger | None = None


class PhaseBegun(Event, tag="phase_begun"):
    turn: int
    phase: str
    side: str = ""


class Checkpoint(Event, tag="checkpoint"):
    """No procedure is running, so play can resume from the folded state alone."""


class Noted(Event, tag="noted"):
    """A ruling that changes nothing, but that players would want explained."""

    rule: str
    text: str
    subject: str = ""

    def about(self) -> tuple[str, ...]:
        return (self.subject,)


class Result(Struct, frozen=True, omit_defaults=True):
    winners: tuple[str, ...]
    """None for a draw."""
    reason: str
    scores: dict[str, int] = {}
    """In thousandths of a point."""


class MissionEnded(Event, tag="mission_ended"):
    result: Result


class GameEnded(Event, tag="game_ended"):
    result: Result


AnyEvent = (
    TableLaid | TableCleared | SideFormed | UnitFormed | UnitAssigned | UnitDisbanded | PieceAdded
    | PieceAssigned | PiecePlaced | PieceMoved | PieceCarried | PieceRemoved | Revealed | Concealed
    | TraitSet | AreaLaid | AreaLifted | ActionBegun | AttackMade | DiceRolled | DecisionAsked
    | PhaseBegun | Checkpoint | Noted | MissionEnded | GameEnded
)  # fmt: skip
