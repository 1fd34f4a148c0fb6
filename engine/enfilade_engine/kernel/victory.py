"""Scoring that does not depend on the book."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from fractions import Fraction

from enfilade_engine.kernel.entities import Piece
from enfilade_engine.kernel.geometry.bases import touches
from enfilade_engine.kernel.plans import Scenario
from enfilade_engine.kernel.quantities import ONE
from enfilade_engine.kernel.table import Table
from enfilade_engine.kernel.vocabulary import OBJECTIVE, WORTH

Scores = Mapping[str, int | Fraction]
"""In thousandths of a point. They are compared exactly, and rounded only to be stored."""


def objective_points(
    table: Table[Scenario], can_hold: Callable[[Piece], bool] = lambda piece: True
) -> dict[str, int]:
    """Each side's points for the objectives that it alone has a piece on."""
    points = dict.fromkeys(table.sides, 0)
    holders = [piece for piece in table.on_table() if can_hold(piece)]
    for area in table.areas.values():
        if area.kind == OBJECTIVE.name:
            present = {piece.side for piece in holders if touches(piece, area.outline)}
            if len(present) == 1:
                points[present.pop()] += area[WORTH]
    return points


def leaders(scores: Mapping[str, object]) -> list[str]:
    """The one side with the highest score, or none if that is shared."""
    best = max(scores.values())  # type: ignore[type-var]
    ahead = [side for side, score in scores.items() if score == best]
    return ahead if len(ahead) == 1 else []


def surviving_share(force: Sequence[Piece]) -> Fraction:
    """Up to one point, for the part of a force that is still in play."""
    return Fraction(ONE * sum(not piece.removed for piece in force), len(force) or 1)


def end_by_elimination(
    table: Table[Scenario], fighting: Iterable[Piece], scores: Callable[[], Scores]
) -> None:
    """Ends the game if no more than one side has a piece among the `fighting`."""
    first = None
    for piece in fighting:
        if first not in (None, piece.side):
            return
        first = piece.side
    table.end_game([first] if first else [], "elimination", _rounded(scores()))


def end_on_points(table: Table[Scenario], scores: Scores, reason: str = "turn-limit") -> None:
    table.end_game(leaders(scores), reason, _rounded(scores))


def _rounded(scores: Scores) -> dict[str, int]:
    return {side: round(score) for side, score in scores.items()}
