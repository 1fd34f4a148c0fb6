"""The table as one seat sees it, in words."""

from collections.abc import Iterator, Sequence
from itertools import chain, repeat
from string import ascii_lowercase, ascii_uppercase, digits

from enfilade.v1.catalogue_pb2 import Ruleset
from enfilade.v1.table_pb2 import Area, Piece, Point, Result, Side, State, Unit, Value

Entity = Side | Unit | Piece | Area
AT_A_GLANCE = ("marker", "counter")


def words(name: str) -> str:
    return name.replace("-", " ")


def place_text(point: Point) -> str:
    return f"({round(point.x, 1):g}, {round(point.y, 1):g})"


def middle(points: Sequence[Point]) -> Point:
    return Point(x=sum(p.x for p in points) / len(points), y=sum(p.y for p in points) / len(points))


def is_standing(piece: Piece) -> bool:
    return piece.HasField("position") and not piece.removed


class Scene:
    """Each unit has a letter for the map: a capital if it is of `side`."""

    def __init__(self, state: State, ruleset: Ruleset, side: str) -> None:
        self.state, self.ruleset, self.side = state, ruleset, side
        everything: list[Entity] = [*state.sides, *state.units, *state.pieces, *state.areas]
        self.entities = {entity.id: entity for entity in everything}
        self._traits = {term.name: term for term in ruleset.traits}
        ours = chain(ascii_uppercase, digits, repeat("@"))
        theirs = chain(ascii_lowercase, repeat("?"))
        self.letters = {
            u.id: next(ours if u.side == side else theirs) for u in state.units if u.pieces
        }

    @property
    def has_secrets(self) -> bool:
        """Whether the seat knows of anything on the table that the others do not."""
        return any(
            e.secrets and self._shown(e, secret=True) for e in self.entities.values()
        ) or any(not isinstance(e, Side) and e.hidden for e in self.entities.values())

    def name_of(self, subject: str) -> str:
        return (subject in self.entities and self.entities[subject].name) or subject

    def find(self, text: str) -> str:
        """The id of whatever has this letter, id or name."""
        lettered = (unit for unit, letter in self.letters.items() if letter == text)
        named = (e.id for e in self.entities.values() if text.lower() in (e.id, e.name.lower()))
        if not (found := text and next(chain(lettered, named), "")):
            raise ValueError(f"Nothing on the table is called {text!r}.")
        return found

    def pieces_of(self, subject: str) -> list[Piece]:
        entity = self.entities.get(subject)
        members = (
            [self.entities.get(p) for p in entity.pieces] if isinstance(entity, Unit) else [entity]
        )
        return [piece for piece in members if isinstance(piece, Piece) and not piece.removed]

    def locate(self, subject: str) -> Point | None:
        entity = self.entities.get(subject)
        standing = [piece.position for piece in self.pieces_of(subject) if is_standing(piece)]
        points = list(entity.outline.points) if isinstance(entity, Area) else standing
        return middle(points) if points else None

    def whereabouts(self, subject: str) -> str:
        """Such as "B at (12, 3)"; empty for what has no place."""
        pieces, place = self.pieces_of(subject), self.locate(subject)
        letter = self.letters.get(pieces[0].unit, "") if pieces else ""
        if place:
            return f"{letter} at {place_text(place)}".strip()
        if not pieces:
            return ""
        return f"aboard {self.name_of(pieces[0].carrier)}" if pieces[0].carrier else "off the table"

    def heading(self) -> str:
        state = self.state
        turn = f"Turn {state.turn}{f' of {state.turn_limit}' * bool(state.turn_limit)}"
        return f"{turn if state.turn else 'Set-up'}: {words(state.phase)}"

    def roster(self, side: Side) -> Iterator[str]:
        yield ", ".join(
            [side.name + " (you)" * (side.id == self.side), *self._shown(side, AT_A_GLANCE)]
        )
        for unit in self.state.units:
            if unit.side == side.id and (pieces := self.pieces_of(unit.id)):
                members: list[Entity] = [unit, *pieces]
                marks = dict.fromkeys(m for e in members for m in self._shown(e, AT_A_GLANCE))
                where = self.whereabouts(unit.id).removeprefix(f"{self.letters[unit.id]} ")
                strength = f"{len(pieces)}/{len(unit.pieces)}"
                yield ", ".join(
                    [f"  {self.letters[unit.id]} {unit.name} {strength} {where}", *marks]
                )

    def describe(self, subject: str) -> Iterator[str]:
        entity = self.entities[subject]
        facts = [self.whereabouts(subject), *self._shown(entity)]
        if isinstance(entity, Piece):
            bearing = [
                f"facing {entity.facing}",
                f"elevation {entity.elevation}" * bool(entity.elevation),
            ]
            facts[1:1] = [
                words(entity.profile),
                *([f"removed: {words(entity.removed)}"] if entity.removed else bearing),
            ]
        elif isinstance(entity, Area):
            facts[1:1] = [words(entity.kind), f"level {entity.level}" * bool(entity.level)]
        yield f"{entity.name or entity.id}: {', '.join(filter(None, facts))}"
        for piece in self.pieces_of(subject) if isinstance(entity, Unit) else ():
            yield from (f"  {line}" for line in self.describe(piece.id))

    def verdict(self, result: Result) -> str:
        winners = " and ".join(map(self.name_of, result.winners))
        scores = ", ".join(f"{self.name_of(s)} {result.scores[s]:g}" for s in sorted(result.scores))
        outcome = f"victory for {winners}" if winners else "no winner"
        return f"Game over: {outcome} ({words(result.reason)}). {scores}".strip()

    def _shown(
        self, entity: Entity, roles: Sequence[str] = (), *, secret: bool = False
    ) -> list[str]:
        shown = []
        values = {**({} if secret else entity.traits), **entity.secrets}
        for name, value in sorted(values.items()):
            term = self._traits.get(name)
            label, role = (term.label, term.role) if term else (words(name), "detail")
            if role != "internal" and (not roles or role in roles):
                shown.append(f"{label.lower()} {self._value_text(value, role)}".strip())
        return shown

    def _value_text(self, value: Value, role: str) -> str:
        match value.WhichOneof("kind"):
            case "list":
                return "/".join(self._value_text(item, role) for item in value.list.values)
            case "number":
                return f"{value.number / 1000:g}" if role == "length" else str(value.number)
            case "text":
                return self.name_of(value.text)
        return "" if value.flag else "no"
