"""Not working the same thing out twice.

Each decorator is for a function of a table, then hashable values, such as ids and points. What it
gives is shared, so its callers must not change it. Pass it any trait that it depends on.
"""

from collections.abc import Callable, Hashable
from functools import wraps
from typing import Any, TypeVar

F = TypeVar("F", bound=Callable[..., Any])
_MOST_REMEMBERED = 1024
_MOST_FOR_A_PIECE = 128
_UNKNOWN = object()
_NOTHING_YET = (None, None)


def until_terrain_changes(work: F) -> F:
    """Of the table, the function may read only the scenario and the terrain."""
    return _remembering(work, "_known_of_terrain")


def until_anything_moves(work: F) -> F:
    """It may also read which pieces are on the table, and where and how they stand."""
    return _remembering(work, "_known_of_pieces")


def until_the_piece_changes(work: F) -> F:
    """A piece follows the table. The function may also read anything of that one piece."""

    @wraps(work)
    def recall(table: Any, piece: Any, *values: Hashable) -> object:
        owner, known = table._known_of_each.get(piece.id, _NOTHING_YET)
        if owner is not piece:
            if table.pieces.get(piece.id) is not piece:
                # It is only an image of the piece, somewhere that it might go.
                return work(table, piece, *values)
            _, known = table._known_of_each[piece.id] = piece, {}
        result = known.get(key := (work, values), _UNKNOWN)
        if result is _UNKNOWN:
            if len(known) >= _MOST_FOR_A_PIECE:
                known.clear()
            result = known[key] = work(table, piece, *values)
        return result

    return recall  # type: ignore[return-value]


def _remembering(work: F, store: str) -> F:
    @wraps(work)
    def recall(table: object, *values: Hashable) -> object:
        known, key = getattr(table, store), (work, values)
        result = known.get(key, _UNKNOWN)
        if result is _UNKNOWN:
            if len(known) >= _MOST_REMEMBERED:
                known.clear()
            result = known[key] = work(table, *values)
        return result

    return recall  # type: ignore[return-value]
