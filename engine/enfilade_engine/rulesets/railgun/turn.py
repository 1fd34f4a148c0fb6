"""The sequence of play. Each step is one order or one piece of housekeeping in a segment."""

from enfilade_engine.kernel import Procedure
from enfilade_engine.rulesets.railgun import artillery, close_combat, movement, orbital, quality
from enfilade_engine.rulesets.railgun import terms as t
from enfilade_engine.rulesets.railgun.drops import make_landings
from enfilade_engine.rulesets.railgun.firing import closing_fire, first_fire
from enfilade_engine.rulesets.railgun.pivots import pivot_a_stand
from enfilade_engine.rulesets.railgun.scenario import Battle
from enfilade_engine.rulesets.railgun.setting_up import attacker, place_reinforcements
from enfilade_engine.rulesets.railgun.spotting import review_spotting
from enfilade_engine.rulesets.railgun.stands import (
    firing_side,
    in_play,
    moving_side,
    takes_an_order,
)
from enfilade_engine.rulesets.railgun.victory import end_if_eliminated, end_on_time

_THIS_PLAYER_TURN = (
    t.PINNED,
    t.ENGAGED,
    t.FIRE_TESTED,
    t.FIRED,
    t.WEAPONS_FIRED,
    t.FIRED_AT,
    t.FOLLOW_UPS,
    t.FOLLOW_UPS_EARNED,
    t.FIRED_AT_POP_UP,
    t.PIVOTED,
    t.BAILED_OUT,
)


def next_step(table: Battle) -> Procedure[None]:
    if not table.state.turn:
        _begin_player_turn(table, attacker(table))
    elif following := (yield from _play(table, table.state[t.SEGMENT])):
        table.set(table.state, t.SEGMENT, following)
    end_if_eliminated(table)


def _play(table: Battle, segment: str) -> Procedure[str | None]:
    """RG-03. Gives the next segment once this one is over."""
    mover, firer = moving_side(table), firing_side(table)
    match segment:
        case "command":
            artillery.disperse_smoke(table)
            yield from place_reinforcements(table)
            yield from orbital.plot_orbital_strikes(table)
            _begin_phase(table, "first-fire")
            return "first-fire"
        case "first-fire" if not (yield from takes_an_order(table, firer, first_fire)):
            movement.begin_movement(table)
            _begin_phase(table, "movement")
            return "landings"
        case "landings":
            yield from make_landings(table)
            return "movement"
        case "movement" if not (yield from takes_an_order(table, mover, movement.move_a_stand)):
            return "closing-fire"
        case "closing-fire" if not (yield from takes_an_order(table, firer, closing_fire)):
            return "pivot"
        case "pivot" if not (yield from takes_an_order(table, firer, pivot_a_stand)):
            quality.check_fire_pins(table)
            return _next_round(table)
        case "defender-round" if not (yield from takes_an_order(table, firer, close_combat.fight)):
            quality.check_close_pins(table)
            return "attacker-round"
        case "attacker-round" if not (yield from takes_an_order(table, mover, close_combat.fight)):
            quality.check_close_pins(table)
            return (
                _next_round(table) if close_combat.end_round(table) else _after_close_combat(table)
            )
        case "moving-on" if not (yield from takes_an_order(table, mover, movement.complete_a_move)):
            halted = any(stand[t.HALTED] for stand in table.friends(mover))
            return _next_round(table) if halted else _end_movement_phase(table)
        case "artillery" if not (yield from takes_an_order(table, firer, artillery.call_a_mission)):
            quality.check_shelled(table)
            artillery.lift_templates(table)
            _final_phase(table)
    return None


def _begin_phase(table: Battle, phase: str) -> None:
    table.begin_phase(phase, moving_side(table))
    review_spotting(table)


def _begin_player_turn(table: Battle, side: str) -> None:
    table.begin_phase("command", side, turn=table.state.turn + (side == attacker(table)))
    table.set(table.state, t.SEGMENT, "command")
    table.clear(in_play(table, side), t.STRATEGIC)
    review_spotting(table)


def _next_round(table: Battle) -> str:
    return "defender-round" if close_combat.begin_round(table) else _after_close_combat(table)


def _after_close_combat(table: Battle) -> str:
    return "moving-on" if close_combat.end_close_combat(table) else _end_movement_phase(table)


def _end_movement_phase(table: Battle) -> str:
    quality.check_fire_pins(table)
    movement.end_movement(table)
    end_if_eliminated(table)
    _begin_phase(table, "artillery")
    orbital.land_orbital_strikes(table)
    return "artillery"


def _final_phase(table: Battle) -> None:
    """RG-09."""
    _begin_phase(table, "final")
    quality.check_losses(table)
    table.clear(in_play(table), *_THIS_PLAYER_TURN)
    end_if_eliminated(table)
    following = firing_side(table)
    if following == attacker(table) and table.state.turn >= table.state.turn_limit:
        end_on_time(table)
    _begin_player_turn(table, following)
