"""The turn: the activation roll, then each side's groups one at a time (SA-037, SA-038)."""

from collections.abc import Sequence

from enfilade_engine.kernel import Procedure, Roll, Side, choose
from enfilade_engine.rulesets.star_army import terms as t
from enfilade_engine.rulesets.star_army.battle.activation import Activation
from enfilade_engine.rulesets.star_army.battle.bugs import bugs_act
from enfilade_engine.rulesets.star_army.battle.driving import VehicleOrders, structure_acts
from enfilade_engine.rulesets.star_army.battle.fight import Fight
from enfilade_engine.rulesets.star_army.battle.figures import (
    army_of,
    fighters,
    is_bug_side,
    is_figure,
    is_fit,
    is_marker,
    is_played,
    is_structure,
    is_vehicle,
)
from enfilade_engine.rulesets.star_army.battle.groups import Group
from enfilade_engine.rulesets.star_army.battle.infantry_orders import InfantryOrders
from enfilade_engine.rulesets.star_army.battle.melee import tidy_melees
from enfilade_engine.rulesets.star_army.battle.orders import take_orders
from enfilade_engine.rulesets.star_army.battle.reactions import settle
from enfilade_engine.rulesets.star_army.battle.roll_call import (
    call_roll,
    close_roll,
    next_groups,
    pick_up_squads,
    strike_off,
)
from enfilade_engine.rulesets.star_army.campaign.progress import close_mission
from enfilade_engine.rulesets.star_army.missions.aircraft import aircraft_acts
from enfilade_engine.rulesets.star_army.missions.bug_holes import emerge
from enfilade_engine.rulesets.star_army.missions.contacts import meet_markers
from enfilade_engine.rulesets.star_army.missions.insertions import recall_empty_trucks
from enfilade_engine.rulesets.star_army.missions.intelligence import change_weather
from enfilade_engine.rulesets.star_army.missions.markers import marker_acts
from enfilade_engine.rulesets.star_army.missions.non_player import non_player_acts
from enfilade_engine.rulesets.star_army.missions.objectives import (
    disclose_objectives,
    goals_for,
    mission_orders,
    note_reconnaissance,
    scouting,
)
from enfilade_engine.rulesets.star_army.missions.random_events import random_event
from enfilade_engine.rulesets.star_army.missions.reinforcements import call_reinforcements
from enfilade_engine.rulesets.star_army.missions.secret_forces import order_marker
from enfilade_engine.rulesets.star_army.missions.sections import mission_sides
from enfilade_engine.rulesets.star_army.scenario import Battle
from enfilade_engine.rulesets.star_army.setting_up import lay_out
from enfilade_engine.rulesets.star_army.victory import outcome


def next_step(table: Battle) -> Procedure[None]:
    state, fight = table.state, Fight(table, meet_markers)
    if state[t.STAGE] == "briefing":
        yield from lay_out(table)
    elif state[t.STAGE] == "deployed":
        table.clear(state, t.STAGE)
        yield from meet_markers(fight)
        yield from settle(fight)
    elif result := outcome(table):
        disclose_objectives(table)
        if not table.scenario.campaign_months:
            table.end_game(result.winners, result.reason, result.scores)
        yield from close_mission(table, result)
    elif not state[t.TURN_ORDER]:
        yield from _roll_for_activation(fight)
    else:
        yield from _activate(fight, table.sides[str(state[t.TURN_ORDER][0])])


def _roll_for_activation(fight: Fight) -> Procedure[None]:
    """Doubles are no turn: whatever they set off is resolved, and the dice are rolled again."""
    table, sides = fight.table, mission_sides(fight.table)
    dice = [Roll(table, "SA-037", "for activation", side).total() for side in sides]
    if dice[0] == dice[1]:
        change_weather(table)
        if table.scenario.options.random_events:
            yield from random_event(fight, dice[0])
        return
    table.begin_phase("activation-roll", turn=table.state.turn + 1)
    table.clear(table.pieces.values(), t.FIRED_THIS_TURN)
    for side, die in zip(sides, dice, strict=True):
        table.set(side, t.DIE, die)
    first, second = sorted(sides, key=lambda side: -side[t.DIE])
    if sum(dice) == fight.charts.support.reinforcement_total:
        yield from call_reinforcements(fight, first)
    for ship in [
        p
        for p in table.pieces.values()
        if p[t.FLIGHT] == "called" and not p.removed and p[t.ARRIVES_ON] == table.state.turn
    ]:
        yield from aircraft_acts(fight, ship)
    _open_phase(table, (first.id, second.id))


def _open_phase(table: Battle, order: Sequence[int | str]) -> None:
    table.set(table.state, t.TURN_ORDER, tuple(order))
    if order:
        table.begin_phase("activation", str(order[0]))
        call_roll(table, table.sides[str(order[0])])


def _activate(fight: Fight, side: Side) -> Procedure[None]:
    table = fight.table
    groups = next_groups(table, side)
    if is_bug_side(table, side.id) and not (groups and is_marker(groups[0][0])):
        yield from _swarm(fight, side)
        groups = [group for group in next_groups(table, side) if is_marker(group[0])]
        if groups:
            return
    if not groups:
        close_roll(table, side)
        _open_phase(table, table.state[t.TURN_ORDER][1:])
        return
    heads = [group[0] for group in groups if is_marker(group[0]) or not is_bug_side(table, side.id)]
    head = yield from choose(
        table,
        side,
        "activate",
        "Choose a group to activate.",
        heads,
        rule="SA-038",
        verb=t.ACTIVATE,
        slot="group",
    )
    group = next(group for group in groups if group[0] is head)
    strike_off(table, side, group)
    for part in [group] if is_figure(head) else [[piece] for piece in group]:
        if is_fit(part[0]):
            yield from _act(fight if part[0] is head else Fight(table, meet_markers), part)
    pick_up_squads(table, side, group)


def _swarm(fight: Fight, side: Side) -> Procedure[None]:
    """SA-124: all the Bugs act at once, and those underground come out."""
    table = fight.table
    warriors = fight.charts.troops[army_of(table, side.id).troops]
    active = [bug for bug in fighters(table, side.id) if bug.id in side[t.WAITING]]
    emerged = emerge(table, side) if side[t.DIE] <= warriors.reps[0] and not side[t.SWARMED] else []
    table.set(side, t.SWARMED, True)
    if active or emerged:
        strike_off(table, side, active)
        yield from bugs_act(fight, side, active, emerged)


def _act(fight: Fight, group: Group) -> Procedure[None]:
    table, head = fight.table, group[0]
    if is_marker(head):
        yield from (order_marker if is_played(table, head.side) else marker_acts)(fight, head)
    elif head.role == "aircraft":
        yield from aircraft_acts(fight, head)
    elif is_structure(head):
        yield from structure_acts(fight, head)
    elif not is_played(table, head.side):
        yield from non_player_acts(fight, group)
    else:
        act, scouts = Activation(fight, group), scouting(table, group)
        if is_vehicle(head):
            crew = VehicleOrders(act, goals_for)
            yield from take_orders(
                act,
                lambda: [*crew.orders(), *(mission_orders(act) if crew.driver.may("move") else ())],
            )
        else:
            infantry = InfantryOrders(act, goals_for)
            yield from take_orders(
                act, lambda: [*infantry.orders(), *mission_orders(act)], infantry.barred
            )
        note_reconnaissance(table, group, scouts)
        recall_empty_trucks(table, head.side)
    tidy_melees(table)
