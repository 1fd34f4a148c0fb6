"""The morale rolls of stands and of platoons."""

from enfilade_engine.kernel import Estimate, Modifier, Piece, Roll, Unit, distance, modifiers
from enfilade_engine.rulesets.sol_prime import terms as t
from enfilade_engine.rulesets.sol_prime.cover import is_in_cover
from enfilade_engine.rulesets.sol_prime.scenario import Battle
from enfilade_engine.rulesets.sol_prime.stands import platoon_of, whereabouts


def stand_test(table: Battle, stand: Piece) -> Estimate:
    """SP-69."""
    reach = table.scenario.charts.morale.leader_reach
    hosts = (p for p in table.pieces.values() if p[t.LEADERS] and p.side == stand.side)
    here = whereabouts(table, stand)
    led = any(
        here and (at := whereabouts(table, host)) and distance(at, here) <= reach for host in hosts
    )
    return _test(table, platoon_of(table, stand), led=led, covered=is_in_cover(table, stand))


def platoon_test(table: Battle, platoon: Unit) -> Estimate:
    """SP-75."""
    stands = table.members(platoon)
    covered = 2 * sum(is_in_cover(table, stand) for stand in stands) >= len(stands)
    return _test(table, platoon, led=any(stand[t.LEADERS] for stand in stands), covered=covered)


def stand_passes(table: Battle, stand: Piece, rule: str, purpose: str) -> bool:
    return _passes(table, stand, stand_test(table, stand), rule, purpose)


def platoon_passes(table: Battle, platoon: Unit, rule: str, purpose: str) -> bool:
    return _passes(table, platoon, platoon_test(table, platoon), rule, purpose)


def _test(table: Battle, platoon: Unit, *, led: bool, covered: bool) -> Estimate:
    charts = table.scenario.charts
    applied: tuple[Modifier, ...] = modifiers(
        ("leader", charts.morale.leader * led),
        ("shaken", charts.morale.shaken * platoon[t.SHAKEN]),
        ("cover", charts.morale.cover * covered),
    )
    return Estimate(
        needed=charts.grades[platoon[t.MORALE]].fails_on + 1,
        modifiers=applied,
        summary="Morale, on a D10",
    )


def _passes(table: Battle, subject: Piece | Unit, test: Estimate, rule: str, purpose: str) -> bool:
    roll = Roll(table, rule, purpose, subject, sides=10, modifiers=test.modifiers)
    return bool(roll.at_least(test.needed or 0))
