"""Damage, and what follows from a loss: passengers, leaders and the platoon's morale."""

from collections.abc import Callable
from enum import IntEnum

from enfilade_engine.kernel import Piece, Point, Procedure, Roll, Unit, choose, distance
from enfilade_engine.rulesets.sol_prime import terms as t
from enfilade_engine.rulesets.sol_prime.going import walls_of
from enfilade_engine.rulesets.sol_prime.morale import platoon_passes
from enfilade_engine.rulesets.sol_prime.scenario import Battle
from enfilade_engine.rulesets.sol_prime.stands import (
    drive,
    is_aircraft,
    is_infantry,
    is_manned,
    is_structure,
    occupant,
    platoon_of,
    whereabouts,
)


class Harm(IntEnum):
    NO_EFFECT = 0
    SUPPRESSED = 1
    IMMOBILISED = 2
    DESTROYED = 3


def harm_chart(
    table: Battle, target: Piece, *, may_immobilise: bool = False
) -> Callable[[int], Harm]:
    """SP-39, SP-41, SP-43: what a result means once armour has been taken off."""
    if is_infantry(table, target):
        kills = table.scenario.charts.to_kill.kills_infantry
        return lambda net: (
            Harm.DESTROYED if net >= kills else Harm.SUPPRESSED if net > 0 else Harm.NO_EFFECT
        )
    tie = (
        Harm.IMMOBILISED if may_immobilise and drive(table, target) == "wheeled" else Harm.NO_EFFECT
    )
    return lambda net: Harm.DESTROYED if net > 0 else tie if net == 0 else Harm.NO_EFFECT


def inflict(table: Battle, target: Piece, harm: Harm, rule: str) -> Procedure[None]:
    if harm is Harm.DESTROYED:
        yield from destroy(table, target, rule)
    elif harm is Harm.IMMOBILISED:
        table.set(target, t.IMMOBILISED, True)
    elif harm is Harm.SUPPRESSED:
        table.set(target, t.SUPPRESSED, True)
        table.clear(target, t.OVERWATCH)


def destroy(table: Battle, stand: Piece, rule: str, cause: str = "destroyed") -> Procedure[None]:
    """SP-56, SP-73, SP-76."""
    if stand.removed:
        return
    if is_structure(table, stand):
        if walls := table.areas.get(walls_of(stand.id)):
            table.lift(walls)
        if within := occupant(table, stand):
            table.clear(within, t.INSIDE)
    lost = [(stand, rule), *((passenger, "SP-56") for passenger in table.passengers(stand))]
    places = [whereabouts(table, piece) for piece, _ in lost]
    testing = []
    for piece, why in lost:
        if _is_past_its_losses(table, platoon_of(table, piece)) and _has_morale(table, piece):
            testing.append(platoon_of(table, piece))
        table.remove(piece, cause, why)
    for (piece, _), place in zip(lost, places, strict=True):
        yield from _rescue_leaders(table, piece, place)
    for platoon in testing:
        if table.members(platoon) and not platoon_passes(
            table, platoon, "SP-73", "for morale after a loss"
        ):
            yield from _lose_heart(table, platoon)


def _has_morale(table: Battle, stand: Piece) -> bool:
    """SP-101."""
    return not (is_structure(table, stand) or is_aircraft(table, stand))


def _is_past_its_losses(table: Battle, platoon: Unit) -> bool:
    lost = len(platoon.pieces) - len(table.members(platoon))
    return 100 * lost > table.scenario.charts.morale.loss_percent * len(platoon.pieces)


def _lose_heart(table: Battle, platoon: Unit) -> Procedure[None]:
    if not platoon[t.SHAKEN]:
        table.set(platoon, t.SHAKEN, True)
        return
    routed = [(stand, whereabouts(table, stand)) for stand in table.members(platoon)]
    riders = [p for stand, _ in routed for p in table.passengers(stand) if p.unit != platoon.id]
    routed += [(rider, whereabouts(table, rider)) for rider in riders]
    for stand, _ in routed:
        table.remove(stand, "routed", "SP-73")
    for stand, place in routed:
        yield from _rescue_leaders(table, stand, place)


def _rescue_leaders(table: Battle, host: Piece, place: Point | None) -> Procedure[None]:
    """SP-76."""
    count, dies_on = host[t.LEADERS], table.scenario.charts.morale.leader_dies_on
    table.clear(host, t.LEADERS)
    for _ in range(count):
        survives = Roll(table, "SP-76", "for the leader's life", host, sides=10).at_least(
            dies_on + 1
        )
        friends = [
            f for f in table.friends(host.side) if is_manned(table, f) and not is_aircraft(table, f)
        ]
        if not (survives and friends):
            table.note("SP-76", f"The leader is lost with {host.name}.", host)
            continue
        apart = [distance(place, friend.at) if place else 0 for friend in friends]
        nearest = [friend for friend, gap in zip(friends, apart, strict=True) if gap == min(apart)]
        heir = yield from choose(
            table, host, "leader", "Choose the stand that the leader joins.", nearest, rule="SP-76"
        )
        table.add(heir, t.LEADERS)
