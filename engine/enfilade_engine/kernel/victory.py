"""Scoring that does not depend on the book."""

from collections.abc import Callable, Mapping

from enfilade_engine.kernel.entities import Piece
from enfilade_engine.kernel.geometry.bases import touches
from enfilade_engine.kernel.plans import Scenario
from enfilade_engine.kernel.table import Table
from enfilade_engine.kernel.vocabulary import OBJECTIVE, WORTH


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
