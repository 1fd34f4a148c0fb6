"""Infantry against vehicles at close quarters, and Bugs against walls (SA-108 to SA-110)."""

from collections.abc import Callable, Mapping, Sequence

from enfilade_engine.kernel import (
    Modifier,
    Piece,
    Point,
    Procedure,
    Roll,
    bearing,
    distance,
    modifiers,
    net,
    offset,
    split_path,
    stop_where_free,
)
from enfilade_engine.rulesets.star_army import terms as t
from enfilade_engine.rulesets.star_army.battle.aiming import Aim
from enfilade_engine.rulesets.star_army.battle.armour import penetrate
from enfilade_engine.rulesets.star_army.battle.charging import charge, close_with
from enfilade_engine.rulesets.star_army.battle.damage import Harm
from enfilade_engine.rulesets.star_army.battle.dice import pool_purpose
from enfilade_engine.rulesets.star_army.battle.fight import Fight
from enfilade_engine.rulesets.star_army.battle.figures import (
    distinct,
    is_bug,
    is_figure,
    is_structure,
    is_up,
    model,
    nearest_to,
)
from enfilade_engine.rulesets.star_army.battle.going import ground_for, others_than
from enfilade_engine.rulesets.star_army.battle.groups import group_of, soldiers_rep
from enfilade_engine.rulesets.star_army.battle.hazards import go
from enfilade_engine.rulesets.star_army.battle.morale import cohesion_test, leave_battlefield
from enfilade_engine.rulesets.star_army.battle.reaction_fire import plan_reaction
from enfilade_engine.rulesets.star_army.battle.shooting import fire_volley
from enfilade_engine.rulesets.star_army.battle.sight import Approach, Sight, approach
from enfilade_engine.rulesets.star_army.battle.structures import reduce_structure
from enfilade_engine.rulesets.star_army.battle.weapons import (
    expend,
    hull_face,
    impact_against,
    reaches,
)
from enfilade_engine.rulesets.star_army.scenario import Battle

_SATCHEL = "satchel-charge"


def _secondary(table: Battle) -> Callable[[Piece, str], bool]:
    return lambda vehicle, name: name in model(table, vehicle).weapons


def _side_dice(table: Battle, side: Approach) -> tuple[str, int]:
    rules = table.scenario.charts.vehicles
    return side, {"front": 0, "flank": rules.flank_dice, "rear": rules.rear_dice}[side]


def _margin(
    table: Battle,
    rule: str,
    vehicle: Piece,
    its_pool: Sequence[Modifier],
    infantry: Sequence[Piece],
    their_pool: Sequence[Modifier],
) -> int:
    """By how many passes the vehicle beats the infantry."""
    crew = Roll(
        table, rule, pool_purpose("for the vehicle", its_pool), vehicle, 2 + net(its_pool)
    ).at_most(vehicle[t.REP])
    return crew - Roll(
        table, rule, pool_purpose("for the infantry", their_pool), infantry[0], 2 + net(their_pool)
    ).at_most(soldiers_rep(infantry))


def _fire_secondaries(fight: Fight, vehicle: Piece, infantry: Sequence[Piece]) -> Procedure[None]:
    shots = yield from plan_reaction(
        fight.table, [vehicle], lambda _: infantry, only=_secondary(fight.table)
    )
    yield from fire_volley(fight, shots, provokes=False)


def attack_at_close_quarters(
    fight: Fight, attackers: Sequence[Piece], target: Piece, allowance: Mapping[str, int]
) -> Procedure[None]:
    """A charge, a Close Assault or, for Bugs, an attack on a structure."""
    if is_figure(target):
        yield from charge(fight, attackers, target, allowance)
        return
    table = fight.table
    fight.finished.update(attacker.id for attacker in attackers)
    with table.action("close-assault", attackers[0], "SA-109"):
        table.clear(attackers, t.DUCKED)
        runs, _ = yield from close_with(fight, attackers, [target], allowance)
        start = nearest_to(target.at, attackers).at
        if runs and (is_structure(target) or (yield from _presses_home(fight, attackers, target))):
            for attacker, path in runs:
                yield from go(fight, attacker, path)
            yield from _plant_charges(fight, [attacker for attacker, _ in runs], target, start)


def _presses_home(fight: Fight, infantry: Sequence[Piece], vehicle: Piece) -> Procedure[bool]:
    table, first = fight.table, nearest_to(vehicle.at, infantry)
    band = group_of(table, first)
    covered = any(reaches(table, vehicle, name, first) for name in model(table, vehicle).weapons)
    guns = modifiers(("secondary weapons", fight.charts.vehicles.weapon_dice * covered))
    margin = _margin(
        table,
        "SA-109",
        vehicle,
        guns,
        infantry,
        modifiers(_side_dice(table, hull_face(vehicle, first.at))),
    )
    if margin > 1:
        yield from leave_battlefield(fight, infantry, [vehicle], only=_secondary(table))
    elif margin == 1:
        yield from _fire_secondaries(fight, vehicle, infantry)
        yield from cohesion_test(fight, distinct([*band, *infantry]), [vehicle])
    return margin <= 0


def _plant_charges(
    fight: Fight, infantry: Sequence[Piece], target: Piece, came_from: Point
) -> Procedure[None]:
    """SA-110, SA-128: one charge for the group, or one for each Bug."""
    table, harm, infantry = fight.table, Harm(fight, "SA-110"), [*filter(is_up, infantry)]
    if not infantry:
        return
    impact = impact_against(table, _SATCHEL, target, came_from) or 0
    if carrier := next((figure for figure in infantry if figure[t.ASSET] == _SATCHEL), None):
        expend(table, carrier, _SATCHEL)
        impact += fight.charts.shooting.placed_satchel
    for attacker in infantry if is_bug(table, infantry[0]) else infantry[:1]:
        if is_up(target):
            table.attack(attacker, _SATCHEL, target, "SA-110")
            if is_structure(target):
                reduce_structure(harm, table.areas[target[t.SITE]], impact, attacker)
            else:
                penetrate(harm, target, impact, attacker)
    yield from harm.resolve()


def overrun(fight: Fight, vehicle: Piece, target: Piece, allowance: int) -> Procedure[None]:
    table, infantry, start = fight.table, group_of(fight.table, target), vehicle.at
    heading, sight = bearing(start, target.at), Sight(table)
    hunters = [
        p
        for p in infantry
        if any(
            impact_against(table, name, vehicle, p.at)
            for name in Aim(sight, p, active=False).weapons_for(vehicle)
        )
    ]
    line = ground_for(table, vehicle).as_far_as(
        (start, offset(start, heading, allowance)), allowance
    )
    to_contact, beyond = split_path(
        line,
        distance(start, target.at)
        - (vehicle.base.depth or vehicle.base.width) // 2
        - target.base.radius,
    )
    with table.action("overrun", vehicle, "SA-108"):
        armed = modifiers(("anti-tank weapon", fight.charts.vehicles.weapon_dice * bool(hunters)))
        margin = _margin(
            table,
            "SA-108",
            vehicle,
            modifiers(_side_dice(table, approach(target, start, to_contact[-1]))),
            infantry,
            armed,
        )
        if margin < 0:
            shots = yield from plan_reaction(table, hunters, lambda _: [vehicle])
            yield from fire_volley(fight, shots, provokes=False)
        yield from go(
            fight,
            vehicle,
            stop_where_free(vehicle, to_contact, others_than(table, vehicle)),
            heading,
        )
        if not is_up(vehicle):
            return
        if margin > 1:
            yield from leave_battlefield(fight, infantry, [vehicle], only=_secondary(table))
        elif margin == 1:
            yield from _fire_secondaries(fight, vehicle, infantry)
            yield from go(
                fight,
                vehicle,
                stop_where_free(vehicle, (vehicle.at, beyond[-1]), others_than(table, vehicle)),
                heading,
            )
            yield from cohesion_test(fight, infantry, [vehicle])
        else:
            yield from _plant_charges(fight, infantry, vehicle, target.at)
