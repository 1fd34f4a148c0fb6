"""Ending the game. The book leaves this to the scenario."""

from fractions import Fraction

from enfilade_engine.kernel import ONE, leaders, objective_points
from enfilade_engine.rulesets.one_page.scenario import Battle
from enfilade_engine.rulesets.one_page.terms import BAILED_OUT, EARNED


def end_if_eliminated(table: Battle) -> None:
    fighting = dict.fromkeys(piece.side for piece in table.pieces.values() if not piece.removed)
    if len(fighting) < 2:
        table.end_game(fighting, "elimination", _rounded(_scores(table)))


def end_on_time(table: Battle) -> None:
    scores = _scores(table)
    table.end_game(leaders(scores), "turn-limit", _rounded(scores))


def _scores(table: Battle) -> dict[str, Fraction]:
    """Objectives, scenario actions, and up to a point for the share of the force that is left."""
    held, scores = objective_points(table), {}
    for side in table.sides.values():
        force = [unit for unit in table.units_of(side.id) if not unit[BAILED_OUT]]
        left = sum(len(table.members(unit)) for unit in force)
        share = Fraction(left, sum(len(unit.pieces) for unit in force))
        scores[side.id] = held[side.id] + side[EARNED] + share * ONE
    return scores


def _rounded(scores: dict[str, Fraction]) -> dict[str, int]:
    return {side: round(score) for side, score in scores.items()}
