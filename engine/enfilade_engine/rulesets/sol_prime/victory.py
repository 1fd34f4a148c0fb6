"""Ending the game. Our copy of the book says nothing of it."""

from fractions import Fraction

from enfilade_engine.kernel import ONE, leaders, objective_points
from enfilade_engine.rulesets.sol_prime import terms as t
from enfilade_engine.rulesets.sol_prime.scenario import Battle
from enfilade_engine.rulesets.sol_prime.stands import is_manned, platoon_of


def end_if_eliminated(table: Battle) -> None:
    """Empty buildings and off-table batteries cannot hold the field."""
    fighting = dict.fromkeys(
        stand.side
        for stand in table.pieces.values()
        if not stand.removed
        and is_manned(table, stand)
        and not platoon_of(table, stand)[t.OFF_TABLE]
    )
    if len(fighting) < 2:
        table.end_game(fighting, "elimination", _rounded(_scores(table)))


def end_on_time(table: Battle) -> None:
    scores = _scores(table)
    table.end_game(leaders(scores), "turn-limit", _rounded(scores))


def _scores(table: Battle) -> dict[str, Fraction]:
    """Objectives, and up to a point for the share of the army's stands that is left."""
    held = objective_points(table, lambda stand: not stand.elevation and is_manned(table, stand))
    scores = {}
    for side in table.sides:
        stands = [stand for stand in table.pieces.values() if stand.side == side]
        scores[side] = held[side] + Fraction(ONE * sum(not s.removed for s in stands), len(stands))
    return scores


def _rounded(scores: dict[str, Fraction]) -> dict[str, int]:
    return {side: round(score) for side, score in scores.items()}
