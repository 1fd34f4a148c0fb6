"""Calling for aircraft, and where they may come onto the table."""

from enfilade_engine.kernel import Estimate, Option, Piece, Roll, modifiers
from enfilade_engine.rulesets.sol_prime import terms as t
from enfilade_engine.rulesets.sol_prime.scenario import Battle
from enfilade_engine.rulesets.sol_prime.stands import (
    has_command_centre,
    is_aircraft,
    platoon_of,
    technology_lead,
)


def is_on_call(table: Battle, stand: Piece) -> bool:
    waiting = is_aircraft(table, stand) and not (
        stand.position or stand.removed or stand[t.LEFT_ON]
    )
    return waiting and platoon_of(table, stand)[t.ARRIVES_ON] <= table.state.turn


def may_fly_in(table: Battle, plane: Piece) -> bool:
    """SP-84, SP-86."""
    if is_on_call(table, plane):
        return table.sides[plane.side][t.AIR_CALL] == "answered"
    return not (plane.position or plane.removed) and 0 < plane[t.LEFT_ON] < table.state.turn - 1


def required_edge(table: Battle, plane: Piece) -> str:
    """SP-86. Empty if any will do."""
    return plane[t.LEFT_BY] if plane[t.LEFT_ON] == table.state.turn - 2 else ""


def call_option(table: Battle, side: str) -> Option:
    return Option(
        t.CALL_AIR,
        rule="SP-84",
        estimate=lambda answer: _chance(table, side),
        trial=lambda on, answer: call_for_air(on, side),
    )


def call_for_air(table: Battle, side: str) -> None:
    """SP-84."""
    chance = _chance(table, side)
    roll = Roll(
        table, "SP-84", "for air support", table.sides[side], sides=10, modifiers=chance.modifiers
    )
    table.set(
        table.sides[side],
        t.AIR_CALL,
        "answered" if roll.at_least(chance.needed or 0) else "refused",
    )


def _chance(table: Battle, side: str) -> Estimate:
    charts = table.scenario.charts
    applied = modifiers(
        ("command centre", charts.air.command_centre * has_command_centre(table, side)),
        ("technology", technology_lead(table, side)),
        ("weather", charts.weather[table.scenario.weather].air_support),
    )
    return Estimate(
        needed=charts.air.call_needed, modifiers=applied, summary="For air support, on a D10"
    )
