"""Ending the game. The book says only that a routed stand counts half."""

from enfilade_engine.kernel import (
    end_by_elimination,
    end_on_points,
    objective_points,
)
from enfilade_engine.rulesets.railgun import terms as t
from enfilade_engine.rulesets.railgun.quality import DESTROYED, ROUTED
from enfilade_engine.rulesets.railgun.scenario import Battle, cost_of
from enfilade_engine.rulesets.railgun.stands import profile


def end_if_eliminated(table: Battle) -> None:
    """Artillery that is off the board cannot fight on alone."""
    fighting = (s for s in table.pieces.values() if not (s.removed or s[t.OFF_TABLE]))
    end_by_elimination(table, fighting, lambda: _scores(table))


def end_on_time(table: Battle) -> None:
    end_on_points(table, _scores(table))


def _scores(table: Battle) -> dict[str, int]:
    """RG-13."""
    scores = objective_points(table, lambda stand: not stand[t.HIGH])
    percent = {DESTROYED: 100, ROUTED: table.scenario.charts.routed_worth_percent}
    for stand in table.pieces.values():
        cost = cost_of(
            table.scenario, profile(table, stand), table.units[stand.unit][t.SELF_HOMING]
        )
        scores[table.opponent(stand.side).id] += cost * percent.get(stand.removed, 0) // 100
    return scores
