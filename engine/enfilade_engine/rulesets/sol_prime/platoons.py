"""Which platoons count, which wait to be activated, and which may be activated together."""

from enfilade_engine.kernel import Unit, seat_for
from enfilade_engine.rulesets.sol_prime import terms as t
from enfilade_engine.rulesets.sol_prime.air_support import is_on_call, may_fly_in
from enfilade_engine.rulesets.sol_prime.profiles import JET_INFANTRY
from enfilade_engine.rulesets.sol_prime.scenario import Battle
from enfilade_engine.rulesets.sol_prime.stands import (
    adjacent,
    has_command_centre,
    is_aircraft,
    is_infantry,
    is_manned,
    is_vehicle,
    kind,
    profile,
    whereabouts,
)
from enfilade_engine.rulesets.sol_prime.transport import can_ride


def platoons(table: Battle, side: str) -> list[Unit]:
    """Those that have arrived and have a stand left. An unarmed structure is no platoon."""
    return [
        unit
        for unit in table.units_of(side)
        if unit[t.ARRIVES_ON] <= max(1, table.state.turn)
        and any(is_manned(table, stand) for stand in table.members(unit))
    ]


def count_on_the_board(table: Battle, side: str) -> int:
    """SP-03."""
    return sum(
        any(whereabouts(table, stand) for stand in table.members(unit))
        for unit in platoons(table, side)
    )


def fix_activation_modifiers(table: Battle, side: str) -> None:
    """SP-04: command and control, number of platoons, Command Center."""
    charts, chart, count = (
        table.scenario.charts,
        table.scenario.charts.activation,
        len(platoons(table, side)),
    )
    command = table.scenario.side_plan(side).command
    size = chart.few_platoons * (count < chart.few_platoons_under) + chart.many_platoons * (
        count > chart.many_platoons_over
    )
    fixed = (charts.command[command], size, chart.command_centre * has_command_centre(table, side))
    table.set(table.sides[side], t.ACTIVATION_MODIFIERS, fixed)


def unactivated(table: Battle, side: str) -> list[Unit]:
    return [unit for unit in platoons(table, side) if not unit[t.ACTIVATED]]


def is_due(table: Battle, platoon: Unit) -> bool:
    """SP-01, SP-07: passengers, and aircraft that are away, need not be activated."""
    return platoon[t.OFF_TABLE] or bool(table.standing(platoon))


def is_airborne(table: Battle, platoon: Unit) -> bool:
    return any(is_aircraft(table, stand) for stand in table.standing(platoon))


def could_fly_in(table: Battle, platoon: Unit) -> bool:
    return any(may_fly_in(table, stand) for stand in table.members(platoon))


def awaits_call(table: Battle, platoon: Unit) -> bool:
    return any(is_on_call(table, stand) for stand in table.members(platoon))


def is_ready(table: Battle, platoon: Unit) -> bool:
    """SP-94: squads without jet packs wait a turn after a drop."""
    if any(
        stand[t.DROPPED] and kind(table, stand) not in JET_INFANTRY
        for stand in table.members(platoon)
    ):
        return False
    return is_due(table, platoon) or could_fly_in(table, platoon)


def is_tied_to(table: Battle, riders: Unit, carriers: Unit) -> bool:
    """Whether one carries the other on the ground, or is escorted by it."""
    hosts = [stand.id for stand in table.standing(carriers) if not is_aircraft(table, stand)]
    return any(
        stand.carrier in hosts or stand[t.ESCORTING] in hosts for stand in table.members(riders)
    )


def partners(table: Battle, platoon: Unit, others: list[Unit]) -> list[Unit]:
    """SP-07, SP-52, SP-59, SP-97."""
    return [
        other
        for other in others
        if other.id != platoon.id
        and seat_for(table, other) == seat_for(table, platoon)
        and (
            is_tied_to(table, other, platoon)
            or (
                is_ready(table, other)
                and (_works_with(table, platoon, other) or _works_with(table, other, platoon))
            )
        )
    ]


def _works_with(table: Battle, first: Unit, second: Unit) -> bool:
    if all(
        any(profile(table, s).ordnance for s in table.members(unit)) for unit in (first, second)
    ):
        return True
    riders = [stand for stand in table.standing(first) if can_ride(table, stand)]
    return any(
        (profile(table, host).bays and not is_aircraft(table, host))
        or (is_vehicle(table, host) and is_infantry(table, rider) and adjacent(table, rider, host))
        for rider in riders
        for host in table.standing(second)
    )
