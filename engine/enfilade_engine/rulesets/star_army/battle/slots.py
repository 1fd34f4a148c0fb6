"""Slots whose usual answer may be left out."""

from collections.abc import Iterable, Sequence

from enfilade_engine.kernel import Area, OneOf, Piece, SomeOf


def ids_of(pieces: Iterable[Piece]) -> tuple[str, ...]:
    return tuple(piece.id for piece in pieces)


def some_of(pieces: Sequence[Piece], name: str = "pieces") -> SomeOf:
    """All of them, unless the player says otherwise."""
    return SomeOf(name, pieces, default=ids_of(pieces))


def one_of(name: str, choices: Sequence[Piece] | Sequence[str] | Sequence[Area]) -> OneOf:
    """The first of them, unless the player says otherwise."""
    first = choices[0]
    return OneOf(name, choices, default=first if isinstance(first, str) else first.id)


def yes_or_no(name: str, default: str = "no") -> OneOf:
    return OneOf(name, ("yes", "no"), default=default)
