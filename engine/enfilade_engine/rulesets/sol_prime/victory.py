"""Ending the game. Our copy of the book says nothing of it."""

from fractions import Fraction

from enfilade_engine.kernel import (
    end_by_elimination,
    end_on_points,
    objective_points,
    surviving_share,
)
from enfilade_engine.rulesets.sol_prime import terms as t
from enfilade_engine.rulesets.sol_prime.scenario import Battle
from enfilade_engine.rulesets.sol_prime.stands import is_manned, platoon_of


def end_if_eliminated(table: Battle) -> None:
    """Empty buildings and off-table batteries cannot hold the field."""
    fighting = (
        stand
        for stand in table.pieces.values()
        if not stand.removed
        and is_manned(table, stand)
        and not platoon_of(table, stand)[t.OFF_TABLE]
    )
    end_by_elimination(table, fighting, lambda: _scores(table))


def end_on_time(table: Battle) -> None:
    end_on_points(table, _scores(table))


def _scores(table: Battle) -> dict[str, Fraction]:
    """Objectives, and up to a point for the share of the army's stands that is left."""
    held = objective_points(table, lambda stand: not stand.elevation and is_manned(table, stand))
    scores = {}
    for side in table.sides:
        stands = [stand for stand in table.pieces.values() if stand.side == side]
        scores[side] = held[side] + surviving_share(stands)
    return scores
