"""What rule code holds: the state to read, and the only means of changing it.

Every change is an event, folded at once. Secrets are filtered here and nowhere else: an event
about a hidden entity goes only to that entity's side.
"""

from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from typing import Any, Generic, TypeVar

from msgspec.structs import replace

from enfilade_engine.kernel import events as e
from enfilade_engine.kernel.dice import Dice
from enfilade_engine.kernel.entities import Area, Entity, Piece, Side, Unit
from enfilade_engine.kernel.fold import APPLY
from enfilade_engine.kernel.geometry.paths import final_heading
from enfilade_engine.kernel.geometry.polygons import Polygon, box
from enfilade_engine.kernel.geometry.shapes import Path, Point
from enfilade_engine.kernel.plans import Scenario
from enfilade_engine.kernel.state import State
from enfilade_engine.kernel.terrain import Terrain
from enfilade_engine.kernel.vocabulary import Trait, V, Value

S_co = TypeVar("S_co", bound=Scenario, covariant=True)
_CHANGES_TERRAIN = {e.TableLaid, e.TableCleared, e.AreaLaid, e.AreaLifted}
_CHANGES_WHO_STANDS = {
    e.UnitAssigned, e.UnitDisbanded, e.PieceAdded, e.PieceAssigned, e.PiecePlaced,
    e.PieceCarried, e.PieceRemoved, e.Revealed, e.Concealed,
}  # fmt: skip
_INTRODUCES = {e.UnitFormed: "unit", e.PieceAdded: "piece", e.AreaLaid: "area"}


class GameOver(Exception):  # noqa: N818 - a signal, not an error
    """Unwinds whatever procedures are running when the game ends."""


def traits(*pairs: tuple[Trait[Any], Value]) -> dict[str, Value]:
    """The starting traits of a new entity. Set secret ones afterwards."""
    if any(trait.secret for trait, _ in pairs):
        raise ValueError("a secret trait cannot travel in a public event")
    return {trait.name: value for trait, value in pairs if value != trait.default}


class Table(Generic[S_co]):
    def __init__(self, scenario: S_co, state: State, dice: Dice) -> None:
        self.scenario, self.state, self.dice = scenario, state, dice
        self.sides, self.units, self.pieces = state.sides, state.units, state.pieces
        self.areas = state.areas
        self.emitted: list[e.AnyEvent] = []
        self.current_action = 0
        self._audience: tuple[str, ...] | None = None
        self.terrain = self._public_terrain()
        """The areas that everybody can see."""
        self._known_of_terrain: dict[object, object] = {}
        self._known_of_pieces: dict[object, object] = {}
        self._known_of_each: dict[str, tuple[Piece, dict[object, object]]] = {}
        self._listed: dict[tuple[str, str | None], list[Piece]] = {}
        entities = (*self.units.values(), *self.pieces.values(), *self.areas.values())
        self._may_hide = any(entity.hidden for entity in entities)

    # Reading

    def _public_terrain(self) -> Terrain:
        public = [area for area in self.areas.values() if not area.hidden]
        return Terrain(self.state.width, self.state.depth, public)

    @property
    def outline(self) -> Polygon:
        return box(0, 0, self.state.width, self.state.depth)

    def opponent(self, side: str) -> Side:
        for other in self.sides.values():
            if other.id != side:
                return other
        raise LookupError(f"{side} has no opponent")

    def units_of(self, side: str) -> list[Unit]:
        return [unit for unit in self.units.values() if unit.side == side]

    def members(self, unit: Unit) -> list[Piece]:
        """Its pieces that are still in play, wherever they are."""
        if (found := self._listed.get(("members", unit.id))) is None:
            found = [piece for key in unit.pieces if not (piece := self.pieces[key]).removed]
            self._listed["members", unit.id] = found
        return found.copy()

    def standing(self, unit: Unit) -> list[Piece]:
        """Its pieces that are on the table."""
        if (found := self._listed.get(("standing", unit.id))) is None:
            found = [piece for piece in self.members(unit) if piece.position is not None]
            self._listed["standing", unit.id] = found
        return found.copy()

    def on_table(self, known_to: str | None = None) -> list[Piece]:
        """Every piece on the table, or only those in a side's view."""
        if (found := self._listed.get(("on table", known_to))) is None:
            found = self._listed["on table", known_to] = [
                piece
                for piece in self.pieces.values()
                if piece.position is not None
                and not piece.removed
                and (not piece.hidden or known_to in (None, piece.side))
            ]
        return found.copy()

    def friends(self, side: str) -> list[Piece]:
        if (found := self._listed.get(("friends", side))) is None:
            found = [piece for piece in self.on_table() if piece.side == side]
            self._listed["friends", side] = found
        return found.copy()

    def enemies(self, side: str) -> list[Piece]:
        """The other sides' pieces on the table, but for hidden ones."""
        if (found := self._listed.get(("enemies", side))) is None:
            found = [piece for piece in self.on_table(side) if piece.side != side]
            self._listed["enemies", side] = found
        return found.copy()

    def passengers(self, carrier: Piece) -> list[Piece]:
        if (aboard := self._listed.get(("aboard", None))) is None:
            aboard = self._listed["aboard", None] = [p for p in self.pieces.values() if p.carrier]
        return [piece for piece in aboard if piece.carrier == carrier.id] if aboard else []

    def unused_id(self, stem: str) -> str:
        """Give hidden entities a stem of their own, or the number would betray how many exist."""
        number = 1
        while self.state.find(f"{stem}-{number}"):
            number += 1
        return f"{stem}-{number}"

    # Changing

    def emit(self, event: e.AnyEvent) -> None:
        kind = type(event)
        event.action = self.current_action
        if event.audience is None:
            event.audience = self._audience
        if kind in _INTRODUCES:
            self._restrict(event, getattr(event, _INTRODUCES[kind]))
        elif self._may_hide:
            for subject in event.about():
                self._restrict(event, self.state.find(subject))
        APPLY[kind](self.state, event)
        self.emitted.append(event)
        if type(event) is e.TraitSet:
            self._known_of_each.pop(event.subject, None)
        elif type(event) is e.PieceMoved:
            self._known_of_each.pop(event.piece, None)
            self._known_of_pieces.clear()
        elif kind in _CHANGES_TERRAIN:
            self._forget_terrain()
        elif kind in _CHANGES_WHO_STANDS:
            self._forget_pieces()

    def _forget_pieces(self) -> None:
        self._known_of_each.clear()
        self._known_of_pieces.clear()
        self._listed.clear()

    def _forget_terrain(self) -> None:
        self.terrain = self._public_terrain()
        self._known_of_terrain.clear()
        self._forget_pieces()

    def _restrict(self, event: e.Event, entity: Entity | None) -> None:
        if entity and entity.hidden:
            self._may_hide = True
            event.audience = (entity.side,) if entity.side and event.seen_by(entity.side) else ()

    @contextmanager
    def action(self, kind: str, actor: Entity | None = None, rule: str = "") -> Iterator[None]:
        """Groups events for animation. An action begun inside another interrupts it."""
        outer = self.current_action
        # Actions are numbered in public, so a secret one must not take a number.
        if self._audience is None and not (actor and actor.hidden):
            self.current_action = self.state.actions_begun + 1
            self.emit(e.ActionBegun(kind, actor.id if actor else "", rule, outer))
        try:
            yield
        finally:
            self.current_action = outer

    @contextmanager
    def secretly(self, *sides: str) -> Iterator[None]:
        """Shows rolls and notes only to these sides. It must not cover a public change."""
        outer, self._audience = self._audience, sides
        try:
            yield
        finally:
            self._audience = outer

    def set(self, subject: Entity, trait: Trait[V], value: V) -> None:
        """The game's own traits have `table.state` as their subject."""
        values = subject.secrets if trait.secret else subject.traits
        if values.get(trait.name, trait.default) != value:
            stored = None if value == trait.default else value
            event = e.TraitSet(subject.id, trait.name, stored, trait.secret)
            if trait.secret:
                event.audience = (subject.side,) if subject.side else ()
            self.emit(event)

    def add(self, subject: Entity, trait: Trait[int], amount: int = 1) -> None:
        self.set(subject, trait, subject[trait] + amount)

    def clear(self, subjects: Entity | Iterable[Entity], *cleared: Trait[Any]) -> None:
        names = {trait.name for trait in cleared}
        for subject in [subjects] if isinstance(subjects, Entity) else subjects:
            if names.isdisjoint(subject.traits) and names.isdisjoint(subject.secrets):
                continue
            for trait in cleared:
                if trait.name in subject.traits or trait.name in subject.secrets:
                    self.set(subject, trait, trait.default)

    def place(
        self, piece: Piece, at: Point | None, facing: int | None = None, elevation: int = 0
    ) -> None:
        """Sets a piece down, bringing it back into play if need be; None puts it in reserve."""
        facing = piece.facing if facing is None else facing % 360
        self.emit(e.PiecePlaced(piece.id, at, facing, elevation))

    def move(
        self, piece: Piece, path: Path, facing: int | None = None, elevation: int | None = None
    ) -> None:
        """It ends facing the way it went, unless `facing` says otherwise."""
        facing = final_heading(path, piece.facing) if facing is None else facing % 360
        elevation = piece.elevation if elevation is None else elevation
        if len(path) > 1 or (facing, elevation) != (piece.facing, piece.elevation):
            self.emit(e.PieceMoved(piece.id, path, facing, elevation))

    def turn(self, piece: Piece, facing: int) -> None:
        self.move(piece, (piece.at,), facing)

    def carry(self, piece: Piece, carrier: Piece) -> None:
        """Conceal the piece first if the carrier is hidden, or this would give the carrier away."""
        self.emit(e.PieceCarried(piece.id, carrier.id))

    def remove(self, piece: Piece, cause: str, rule: str) -> None:
        self.emit(e.PieceRemoved(piece.id, cause, rule))

    def lay(self, area: Area) -> Area:
        self.emit(e.AreaLaid(area))
        return self.areas[area.id]

    def lift(self, area: Area) -> None:
        self.emit(e.AreaLifted(area.id))

    def reveal(self, *entities: Unit | Piece | Area) -> None:
        """A unit brings its pieces with it, and a piece its unit."""
        pieces = [p for p in self._with_pieces(entities) if isinstance(p, Piece) and p.hidden]
        owners = [self.units[piece.unit] for piece in pieces]
        units = {u.id: u for u in (*entities, *owners) if isinstance(u, Unit) and u.hidden}
        areas = [area for area in entities if isinstance(area, Area) and area.hidden]
        if units or pieces or areas:
            self.emit(
                e.Revealed(
                    tuple(replace(u, hidden=False, secrets={}, pieces=()) for u in units.values()),
                    tuple(replace(piece, hidden=False, secrets={}) for piece in pieces),
                    tuple(replace(area, hidden=False, secrets={}) for area in areas),
                )
            )
        if areas:
            self._forget_terrain()

    def conceal(self, *entities: Unit | Piece | Area) -> None:
        """A unit takes its pieces with it."""
        if subjects := [entity.id for entity in self._with_pieces(entities) if not entity.hidden]:
            self._may_hide = True
            self.emit(e.Concealed(tuple(subjects)))
            if any(subject in self.areas for subject in subjects):
                self._forget_terrain()

    def _with_pieces(self, entities: tuple[Unit | Piece | Area, ...]) -> Iterable[Entity]:
        pieces = [
            self.pieces[p] for unit in entities if isinstance(unit, Unit) for p in unit.pieces
        ]
        return {entity.id: entity for entity in (*pieces, *entities)}.values()

    def attack(
        self, attacker: Entity | None, weapon: str, target: Entity | Point, rule: str
    ) -> None:
        """Announces an attack, for frontends. Name no hidden attacker if its victim is to see."""
        source = attacker.id if attacker else ""
        if isinstance(target, Point):
            self.emit(e.AttackMade(source, weapon, "", target, rule))
        else:
            self.emit(e.AttackMade(source, weapon, target.id, None, rule))

    def note(self, rule: str, text: str, subject: Entity | None = None) -> None:
        self.emit(e.Noted(rule, text, subject.id if subject else ""))

    def begin_phase(self, phase: str, side: str = "", *, turn: int | None = None) -> None:
        self.emit(e.PhaseBegun(self.state.turn if turn is None else turn, phase, side))

    def end_game(
        self, winners: Iterable[str], reason: str, scores: Mapping[str, int] | None = None
    ) -> None:
        """Never returns. No winners means a draw; scores are in thousandths."""
        self.emit(e.GameEnded(e.Result(tuple(winners), reason, dict(scores or {}))))
        raise GameOver
