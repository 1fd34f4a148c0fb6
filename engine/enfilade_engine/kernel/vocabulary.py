"""The typed names through which a ruleset reads state, and which tell a frontend how to show it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from types import ModuleType
from typing import Generic, Literal, TypeVar

Names = tuple[int | str, ...]
Value = bool | int | str | Names
V = TypeVar("V", bound=Value)

TraitRole = Literal["marker", "counter", "length", "detail", "internal"]
VerbRole = Literal[
    "select", "deploy", "move", "attack", "assault", "support", "prepare", "transport", "recover",
    "withdraw", "pass",
]  # fmt: skip
TerrainRole = Literal[
    "open", "vegetation", "building", "wall", "hill", "water", "rough", "road", "impassable",
    "smoke", "hazard", "objective", "zone",
]  # fmt: skip
PieceRole = Literal["infantry", "vehicle", "aircraft", "artillery", "structure", "marker"]
COUNTS = range(1001)


@dataclass(frozen=True)
class Trait(Generic[V]):
    """A named value on a piece, unit, side or area, or on the game: `piece[SUPPRESSED]`.

    A secret trait is shown only to the side that owns its subject; on the game, to no side.
    """

    name: str
    label: str
    default: V
    role: TraitRole = "detail"
    secret: bool = False
    settable: Sequence[V] = ()
    """What a referee may set a marker or counter to, besides clearing it."""

    def __post_init__(self) -> None:
        if self.role in ("counter", "length") and type(self.default) is not int:
            raise ValueError(f"{self.name!r} is a {self.role}, so it must hold a whole number")


def marker(name: str, label: str, *, secret: bool = False, settable: bool = True) -> Trait[bool]:
    """A referee may set it on anything, unless it makes sense only beside other state."""
    return Trait(name, label, False, "marker", secret, (True,) * settable)


def counter(name: str, label: str, *, secret: bool = False, settable: bool = True) -> Trait[int]:
    return Trait(name, label, 0, "counter", secret, COUNTS if settable else ())


@dataclass(frozen=True, slots=True)
class Verb:
    name: str
    label: str
    role: VerbRole


@dataclass(frozen=True, slots=True)
class TerrainKind:
    name: str
    label: str
    role: TerrainRole
    level: int = 0
    """The level that an area of this kind has unless its scenario says otherwise."""


DONE = Verb("done", "Done", "pass")
DECLINE = Verb("decline", "Decline", "pass")
CHOOSE = Verb("choose", "Choose", "select")
DEPLOY = Verb("deploy", "Deploy", "deploy")
DECLINING = Trait[Names]("declining", "Reactions declined", (), "internal", True)
WORTH = Trait[int]("worth", "Victory points", 0, "length")
OBJECTIVE = TerrainKind("objective", "Objective", "objective")
_SHARED = (DONE, DECLINE, CHOOSE, DEPLOY, DECLINING, WORTH, OBJECTIVE)


@dataclass(frozen=True)
class Vocabulary:
    rules: Mapping[str, str]
    traits: Mapping[str, Trait[Value]]
    verbs: Mapping[str, Verb]
    terrain: Mapping[str, TerrainKind]

    @classmethod
    def of(cls, rules: Mapping[str, str], *modules: ModuleType) -> "Vocabulary":
        """Every trait, verb and terrain kind that the modules define, and the kernel's own."""
        terms = [*_SHARED, *(term for module in modules for term in vars(module).values())]
        return cls(
            rules,
            {term.name: term for term in terms if isinstance(term, Trait)},
            {term.name: term for term in terms if isinstance(term, Verb)},
            {term.name: term for term in terms if isinstance(term, TerrainKind)},
        )
