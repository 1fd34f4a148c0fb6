"""Ending the game. The book leaves this to the scenario."""

from fractions import Fraction

from enfilade_engine.kernel import (
    end_by_elimination,
    end_on_points,
    objective_points,
    surviving_share,
)
from enfilade_engine.rulesets.one_page.scenario import Battle
from enfilade_engine.rulesets.one_page.terms import BAILED_OUT, EARNED


def end_if_eliminated(table: Battle) -> None:
    fighting = (piece for piece in table.pieces.values() if not piece.removed)
    end_by_elimination(table, fighting, lambda: _scores(table))


def end_on_time(table: Battle) -> None:
    end_on_points(table, _scores(table))


def _scores(table: Battle) -> dict[str, Fraction]:
    """Objectives, scenario actions, and up to a point for the share of the force that is left."""
    held, scores = objective_points(table), {}
    for side in table.sides.values():
        force = [unit for unit in table.units_of(side.id) if not unit[BAILED_OUT]]
        share = surviving_share([table.pieces[piece] for unit in force for piece in unit.pieces])
        scores[side.id] = held[side.id] + side[EARNED] + share
    return scores
