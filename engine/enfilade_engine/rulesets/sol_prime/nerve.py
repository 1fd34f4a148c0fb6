"""The morale test that a platoon takes before it advances, leaves cover or goes on Overwatch."""

from collections.abc import Iterator, Sequence

from msgspec.structs import replace

from enfilade_engine.kernel import Path, Piece, Point, Unit, distance
from enfilade_engine.rulesets.sol_prime.activation import Activation, Penalty
from enfilade_engine.rulesets.sol_prime.cover import is_in_cover
from enfilade_engine.rulesets.sol_prime.morale import platoon_passes
from enfilade_engine.rulesets.sol_prime.scenario import Battle
from enfilade_engine.rulesets.sol_prime.sight import seen_by_side
from enfilade_engine.rulesets.sol_prime.stands import (
    is_combat_vehicle,
    is_infantry,
    is_structure,
    platoon_of,
)

_PURPOSES = {"SP-70": "to advance", "SP-71": "to leave cover", "SP-72": "to go on Overwatch"}
_PENALTIES: dict[str, tuple[Penalty, ...]] = {
    "SP-70": ("no-advance", "no-overwatch"),
    "SP-71": ("no-move",),
    "SP-72": ("no-move", "no-overwatch", "must-fire"),
}


def dares_move(activation: Activation, stand: Piece, path: Path) -> bool:
    table = activation.table
    if activation.steady.get(stand.unit):
        return True
    tests = {"SP-70": is_advance(table, stand, path), "SP-71": _leaves_cover(table, stand, path)}
    return _dares(
        activation, platoon_of(table, stand), [rule for rule, due in tests.items() if due]
    )


def dares_overwatch(activation: Activation, platoon: Unit) -> bool:
    table = activation.table
    places = [stand.at for stand in table.standing(platoon) if not is_structure(table, stand)]
    # A platoon that would not leave cover may still watch from it.
    if activation.steady.get(platoon.id) or "no-move" in activation.penalties[platoon.id]:
        return True
    return _dares(
        activation, platoon, ["SP-72"] if any(_threats(table, platoon.side, places)) else []
    )


def is_advance(table: Battle, stand: Piece, path: Path) -> bool:
    """SP-70: whether the path leads nearer to the closest enemy that troubles the platoon."""
    places = [mate.at for mate in table.standing(platoon_of(table, stand))]
    near = sorted(_near_enemies(table, stand.side, places), key=lambda e: distance(path[0], e.at))
    closest = next((enemy for enemy in near if seen_by_side(table, stand.side, enemy)), None)
    if not closest:
        return False
    apart = distance(path[0], closest.at)
    return any(
        any(distance(point, enemy.at) < apart for point in path)
        and (enemy is closest or seen_by_side(table, stand.side, enemy))
        for enemy in near
    )


def _leaves_cover(table: Battle, stand: Piece, path: Path) -> bool:
    """SP-71."""
    return (
        is_in_cover(table, stand)
        and not is_in_cover(table, replace(stand, position=path[-1], traits={}))
        and any(_threats(table, stand.side, path[1:]))
    )


def _threats(table: Battle, side: str, places: Sequence[Point]) -> Iterator[Piece]:
    return (e for e in _near_enemies(table, side, places) if seen_by_side(table, side, e))


def _near_enemies(table: Battle, side: str, places: Sequence[Point]) -> Iterator[Piece]:
    chart = table.scenario.charts.morale
    for enemy in table.enemies(side):
        on_foot = is_infantry(table, enemy)
        reach = chart.infantry_threat if on_foot else chart.vehicle_threat
        if (on_foot or is_combat_vehicle(table, enemy)) and any(
            distance(place, enemy.at) <= reach for place in places
        ):
            yield enemy


def _dares(activation: Activation, platoon: Unit, rules: list[str]) -> bool:
    """One roll serves the whole activation."""
    if not rules:
        return True
    table = activation.table
    if platoon.id not in activation.steady:
        activation.steady[platoon.id] = platoon_passes(
            table, platoon, rules[0], _PURPOSES[rules[0]]
        )
    if not activation.steady[platoon.id]:
        for rule in rules:
            activation.penalties[platoon.id] += _PENALTIES[rule]
            table.note(rule, f"{platoon.name} has not the nerve {_PURPOSES[rule]}.", platoon)
    return activation.steady[platoon.id]
