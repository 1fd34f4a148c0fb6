"""The sequence of a round. PW-08.

In each phase the battalions of one side give orders in turn, one order to a step.
"""

from enfilade_engine.kernel import Procedure, Refusal, Unit
from enfilade_engine.rulesets.prophecy import terms as t
from enfilade_engine.rulesets.prophecy.activation import (
    activate_for_free,
    activation_orders,
    roll_activation_points,
)
from enfilade_engine.rulesets.prophecy.aerospace import end_passes
from enfilade_engine.rulesets.prophecy.aliens import regrow, release_captives
from enfilade_engine.rulesets.prophecy.artillery import Battery, fire_mines, fire_smoke
from enfilade_engine.rulesets.prophecy.coherency import check_coherency
from enfilade_engine.rulesets.prophecy.compulsion import (
    compulsory_moves,
    declare_blood_lust_fire,
    send_home_the_depleted,
)
from enfilade_engine.rulesets.prophecy.fieldworks import finish_fieldworks
from enfilade_engine.rulesets.prophecy.firing import declared_by, delay_orders, fire_orders, shoot
from enfilade_engine.rulesets.prophecy.flank_marches import arrive, call_last_reserves
from enfilade_engine.rulesets.prophecy.hiding import keeps_secrets
from enfilade_engine.rulesets.prophecy.mercenaries import roll_for_loyalty, try_loyalty
from enfilade_engine.rulesets.prophecy.missions import mission_orders, raze
from enfilade_engine.rulesets.prophecy.morale import assess_formations, morale_phase
from enfilade_engine.rulesets.prophecy.movement import movement_orders
from enfilade_engine.rulesets.prophecy.nuclear import land_devices
from enfilade_engine.rulesets.prophecy.orders import Order, take_order
from enfilade_engine.rulesets.prophecy.scenario import Battle
from enfilade_engine.rulesets.prophecy.sight import Survey
from enfilade_engine.rulesets.prophecy.units import (
    flight,
    formations,
    in_play,
    known_enemies,
    under_command,
)
from enfilade_engine.rulesets.prophecy.victory import check_victory

_ONE_ROUND = (
    t.ACTIVATED, t.APPEARED, t.MOVED, t.CHANGED_MODE, t.SCREENED, t.DIGGING, t.CLEARING, t.FIRED,
    t.SPOTTING, t.STRIKES, t.MINES_RISKED, t.ATTACKERS, t.UNSEEN_FIRE, t.FLANKED,
)  # fmt: skip
_NO_SHOT = Refusal(
    "no-target", "No unit that is still able to fire has a target in sight.", "PW-39"
)
_BARRED = {
    "activation": {
        t.ACTIVATE: Refusal(
            "cannot-activate", "No unit is left that the points would activate.", "PW-15"
        ),
        t.RALLY: Refusal(
            "cannot-rally", "A rally needs an activated, shaken unit and a point.", "PW-70"
        ),
    },
    "movement": {
        t.MOVE: Refusal("cannot-move", "Only activated units move, once a round.", "PW-23"),
        t.FIRE: Refusal("not-now", "Fire comes after all movement.", "PW-08"),
    },
    "delayed-fire": {t.FIRE: _NO_SHOT},
    "fire": {
        t.FIRE: _NO_SHOT,
        t.STRIKE: Refusal(
            "no-artillery", "A strike needs activated guns, points and an observer.", "PW-53"
        ),
        t.MOVE: Refusal("not-now", "Movement is over for this round.", "PW-08"),
    },
    "overwatch": {
        t.FIRE: Refusal("no-target", "Only unmoved units may fire now, at aircraft.", "PW-59")
    },
}
_PROMPTS = {
    "activation": ("spend Activation Points.", "PW-15"),
    "movement": ("move activated units.", "PW-23"),
    "delayed-fire": ("declare delayed fire.", "PW-51"),
    "fire": ("declare fire.", "PW-39"),
    "overwatch": ("put up AA fire, or go on delayed fire.", "PW-50"),
}


def next_step(table: Battle) -> Procedure[None]:
    state = table.state
    if state.phase not in _PROMPTS:
        yield from _begin_round(table)
        return
    acting = (
        table.opponent(state.active_side).id if state.phase == "delayed-fire" else state.active_side
    )
    for battalion in formations(table, "battalion", acting):
        if battalion[t.FINISHED] != state.phases_begun:
            # Only hidden units might have anything to do, and silence would betray their absence.
            secret = state.phase == "activation" and keeps_secrets(table, acting)
            orders = _orders(table, battalion)
            if secret or any(order.option.is_offered for order in orders):
                prompt, rule = _PROMPTS[state.phase]
                yield from take_order(
                    table,
                    battalion,
                    prompt,
                    orders,
                    rule=rule,
                    barred=_BARRED[state.phase],
                    secret=secret,
                )
                return
    yield from _end_phase(table)


def _orders(table: Battle, battalion: Unit) -> list[Order]:
    phase = table.state.phase
    if phase == "activation":
        return activation_orders(table, battalion)
    units, survey = under_command(table, battalion), Survey(table)
    if phase == "delayed-fire":
        return fire_orders(survey, [unit for unit in units if unit[t.DELAYED]])
    activated = [unit for unit in units if unit[t.ACTIVATED]]
    if phase == "movement":
        return movement_orders(table, activated)
    if phase == "fire":
        return (
            fire_orders(survey, activated)
            + Battery(survey, activated).orders()
            + mission_orders(survey, activated)
        )
    still = [u for u in activated if not (u[t.MOVED] or u[t.CHANGED_MODE] or u[t.DELAYED])]
    aloft = any(flight(table, enemy) for enemy in known_enemies(table, battalion.side))
    return fire_orders(survey, still if aloft else [], at_aircraft=True) + delay_orders(
        table, still
    )


def _begin_round(table: Battle) -> Procedure[None]:
    state = table.state
    first = table.sides[state[t.FIRST_SIDE]]
    side = table.opponent(first.id) if state[t.ROUND] % 2 else first
    table.begin_phase("activation", side.id, turn=state[t.ROUND] // 2 + 1)
    table.add(state, t.ROUND)
    table.clear(in_play(table, side.id), t.RALLIED)
    bombed = bool(side[t.GROUND_ZERO])
    yield from land_devices(table, side)
    if (yield from arrive(table, side.id)) or bombed:
        yield from check_coherency(table)
    for unit in in_play(table, side.id):
        if unit[t.WAVERING]:
            table.clear(unit, t.WAVERING)
            roll_for_loyalty(table, unit)
    roll_activation_points(table, side.id)
    yield from call_last_reserves(table, side.id)
    activate_for_free(table, side.id)


def _end_phase(table: Battle) -> Procedure[None]:
    phase, side = table.state.phase, table.state.active_side
    if phase == "activation":
        table.clear(in_play(table, side), t.JAMMED)
        release_captives(table, side)
        table.begin_phase("movement", side)
        yield from compulsory_moves(table, side)
    elif phase == "movement":
        yield from check_coherency(table)
        table.begin_phase("delayed-fire", side)
    elif phase == "delayed-fire":
        yield from _resolve_fire(table)
        table.begin_phase("fire", side)
        declare_blood_lust_fire(table, side)
    elif phase == "fire":
        yield from _resolve_fire(table)
        table.begin_phase("overwatch", side)
    else:
        yield from _resolve_fire(table)
        yield from _end_round(table)


def _resolve_fire(table: Battle) -> Procedure[None]:
    """PW-39: in the order in which it was declared."""
    shots = [
        (shot, unit)
        for unit in table.units.values()
        if unit[t.DECLARED]
        for shot in declared_by(unit)
    ]
    at_ground = {t.LAY_MINES.name: fire_mines, t.LAY_SMOKE.name: fire_smoke, t.RAZE.name: raze}
    for shot, unit in sorted(shots, key=lambda declared: declared[0].order):
        with table.action(shot.verb, unit, "PW-39"):
            table.clear(unit, t.DECLARED)
            if shot.verb in at_ground:
                at_ground[shot.verb](table, unit, shot)
            else:
                yield from shoot(table, unit.id, shot.target, shot.observer)
    if shots:
        yield from check_coherency(table, table.opponent(shots[0][1].side).id)


def _end_round(table: Battle) -> Procedure[None]:
    state, side = table.state, table.state.active_side
    table.begin_phase("morale", side)
    fighting = len(in_play(table))
    yield from morale_phase(table)
    for unit in in_play(table):
        if unit[t.ATTACKERS]:
            try_loyalty(table, unit, "under-fire")
    table.clear(table.units_of(table.opponent(side).id), t.DELAYED)
    send_home_the_depleted(table)
    end_passes(table)
    finish_fieldworks(table)
    regrow(table)
    assess_formations(table)
    for unit in table.units.values():
        table.set(unit, t.EARLIER_ATTACKERS, unit[t.ATTACKERS])
    table.clear(table.units.values(), t.POINTS, *_ONE_ROUND)
    table.clear(table.sides[side], t.OFFERED_DRAW)
    check_victory(table, out_of_time=state[t.ROUND] >= 2 * state.turn_limit)
    if len(in_play(table)) < fighting:
        yield from check_coherency(table)
