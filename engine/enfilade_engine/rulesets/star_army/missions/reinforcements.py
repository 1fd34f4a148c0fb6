"""Who answers when the activation dice total seven (SA-161 to SA-163, SA-168, SA-169)."""

from enfilade_engine.kernel import Polygon, Procedure, Roll, Side, Unit, distance, inward, rectangle
from enfilade_engine.rulesets.star_army import terms as t
from enfilade_engine.rulesets.star_army.battle.dice import look_up, pass_dice, roll_off
from enfilade_engine.rulesets.star_army.battle.fight import Fight
from enfilade_engine.rulesets.star_army.battle.figures import (
    army_of,
    fighters,
    foes,
    is_bug_side,
    is_figure,
    model,
)
from enfilade_engine.rulesets.star_army.battle.groups import groups_among
from enfilade_engine.rulesets.star_army.battle.lists import new_unit, roll_vehicle
from enfilade_engine.rulesets.star_army.battle.reactions import settle
from enfilade_engine.rulesets.star_army.battle.sight import sighting
from enfilade_engine.rulesets.star_army.battle.weapons import weapon_named
from enfilade_engine.rulesets.star_army.charts.armies import Arrival
from enfilade_engine.rulesets.star_army.missions.aircraft import launch
from enfilade_engine.rulesets.star_army.missions.bug_holes import try_for_hole
from enfilade_engine.rulesets.star_army.missions.fire_support import (
    artillery_strike,
    bombing_run,
    mortar_mission,
)
from enfilade_engine.rulesets.star_army.missions.forces import (
    bring_squads,
    call_up_vehicle,
    deploy_unit,
    squads_missing,
)
from enfilade_engine.rulesets.star_army.missions.markers import place_marker
from enfilade_engine.rulesets.star_army.missions.random_events import raise_team, sniper
from enfilade_engine.rulesets.star_army.missions.sections import (
    ENTRY_DEPTH,
    SECTION_NUMBERS,
    from_baseline,
    frontage,
    is_grounded,
    section_at,
    section_centre,
)
from enfilade_engine.rulesets.star_army.scenario import Battle

_OFF_BOARD = ("mortars", "artillery", "bombing", "strafing")


def call_reinforcements(fight: Fight, side: Side) -> Procedure[None]:
    table, options = fight.table, fight.table.scenario.options
    if is_bug_side(table, side.id):
        if options.reinforcements or table.state[t.MISSION]:
            try_for_hole(table, side)
        return
    if not options.reinforcements or (
        side[t.DIE] > side[t.INVESTMENT] and not options.ungated_reinforcements
    ):
        return
    with table.secretly(side.id):
        passed = pass_dice(table, "SA-161", "for reinforcements", side, side[t.INVESTMENT])
    if passed and not side.seats and not fighters(table, side.id):
        place_marker(
            table,
            side,
            _empty_section(table, side, Roll(table, "SA-161", "for the section", side).total()),
        )
    elif passed and (units := (yield from summon(fight, side, roll_arrival(table, side, passed)))):
        zone, facing = _entry_zone(table, side)
        for unit in units:
            yield from deploy_unit(table, unit, zone, "SA-169", facing)
        fight.raise_alarm(
            sighting(fight, [piece for unit in units for piece in table.standing(unit)])
        )
    yield from fight.meet_markers(fight)
    yield from settle(fight)


def _empty_section(table: Battle, side: Side, rolled: int) -> int:
    held = {section_at(table, foe.at) for foe in foes(table, side.id)}
    empty = [section for section in SECTION_NUMBERS if section not in held] or [rolled]
    return min(
        empty,
        key=lambda section: distance(section_centre(table, section), section_centre(table, rolled)),
    )


def roll_arrival(table: Battle, side: Side, passed: int) -> Arrival:
    column = army_of(table, side.id).reinforcements[0 if side[t.SUPPORT_USED] else passed - 1]
    return look_up(table, "SA-162", "for what arrives", side, column)


def summon(fight: Fight, side: Side, arrival: Arrival) -> Procedure[list[Unit]]:
    """Support strikes at once. Anything else is given back, for the caller to place."""
    table = fight.table
    if arrival in ("squad", "squad-with-asset", "rest-of-platoon"):
        count = (arrival == "rest-of-platoon" and squads_missing(table, side)) or 1
        return (
            yield from bring_squads(
                table, side, count, 1 if arrival == "squad-with-asset" else None
            )
        )
    if arrival == "vehicle":
        return (yield from _vehicle(table, side))
    if arrival == "sniper-or-gun" and side[t.TACTICS] != "defend":
        return [
            raise_team(
                table,
                side,
                "gun team",
                weapon_named(table, "light-machine-gun").crew or 1,
                0,
                "light-machine-gun",
                set_up=False,
            )
        ]
    if arrival == "sniper-or-gun" and (
        groups := groups_among(table, filter(is_figure, foes(table, side.id)))
    ):
        yield from sniper(fight, roll_off(table, "SA-156", "for the group", groups, lowest=True))
    elif arrival in ("bombing", "strafing") and is_grounded(table):
        table.note("SA-136", "The aircraft are grounded.")
    elif arrival in _OFF_BOARD:
        table.set(side, t.SUPPORT_USED, True)
        if arrival == "strafing":
            launch(table, side, "gunship", "strafing")
        elif arrival == "artillery":
            yield from artillery_strike(fight, table.opponent(side.id).id)
        else:
            yield from (mortar_mission if arrival == "mortars" else bombing_run)(fight, side)
    return []


def _vehicle(table: Battle, side: Side) -> Procedure[list[Unit]]:
    """SA-168: the next two are of the same type, and a transport brings a squad."""
    due = side[t.VEHICLES_DUE]
    platoon = (
        table.units[str(due[0])] if due else new_unit(table, side.id, "vehicle platoon", "vehicles")
    )
    profile = (
        table.pieces[platoon.pieces[0]].profile
        if due
        else roll_vehicle(table, side, side[t.TACTICS])
    )
    vehicle = call_up_vehicle(table, platoon, profile)
    table.set(
        side,
        t.VEHICLES_DUE,
        (platoon.id,) if len(platoon.pieces) < table.scenario.charts.vehicles.platoon else (),
    )
    if model(table, vehicle).tank_class:
        return [platoon]
    squad, *others = yield from bring_squads(table, side, 1)
    for figure in table.members(squad):
        table.carry(figure, vehicle)
    return [platoon, *others]


def _entry_zone(table: Battle, side: Side) -> tuple[Polygon, int]:
    face = Roll(table, "SA-169", "for where they enter", side).total()
    stretch, half, deep = (
        table.scenario.charts.support.entry_stretch,
        frontage(table, side.id) // 2,
        ENTRY_DEPTH,
    )
    sign, facing = -1 if face < 4 else 1, inward(table, side.id)
    if face in (1, 6):
        return rectangle(
            from_baseline(table, side.id, stretch // 2, sign * (half - deep // 2)),
            deep,
            stretch,
            facing,
        ), (facing - sign * 90) % 360
    return rectangle(
        from_baseline(table, side.id, deep // 2, sign * (half - stretch // 2) * (face in (2, 5))),
        stretch,
        deep,
        facing,
    ), facing
