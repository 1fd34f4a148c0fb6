"""Laying the table, deploying the forces, and bringing on reinforcements."""

from functools import partial

from enfilade_engine.kernel import (
    ONE,
    Piece,
    Procedure,
    Unit,
    deploy,
    deployment_zone,
    enlist,
    form_unit,
    lay_objectives,
    lay_planned_area,
    place_as_planned,
    slug,
    traits,
)
from enfilade_engine.rulesets.railgun import terms as t
from enfilade_engine.rulesets.railgun.drops import comes_from_orbit, due_to_arrive
from enfilade_engine.rulesets.railgun.going import can_stand
from enfilade_engine.rulesets.railgun.rule_index import VOCABULARY
from enfilade_engine.rulesets.railgun.scenario import Battle, RailgunSide, RailgunUnit, stowage
from enfilade_engine.rulesets.railgun.spotting import spot_around

_ZONE_DEPTH = 6 * ONE
_SPACING = ONE // 2


def attacker(table: Battle) -> str:
    return table.scenario.attacker or table.scenario.sides[0].id


def set_up(table: Battle) -> Procedure[None]:
    table.begin_phase("deployment")
    for area in table.scenario.terrain:
        lay_planned_area(table, area, VOCABULARY)
    lay_objectives(table)
    for side in table.scenario.sides:
        _muster(table, side)
    defender_first = sorted(table.scenario.sides, key=lambda side: side.id == attacker(table))
    unplaced = [
        table.units[plan.id]
        for side in defender_first
        for plan in side.units
        if not (plan.rides or plan.arrives or plan.off_table or comes_from_orbit(table, plan))
        and not place_as_planned(
            table, table.units[plan.id], plan, spacing=_SPACING, allowed=partial(can_stand, table)
        )
    ]
    for unit in unplaced:
        yield from _deploy(table, unit, [s for s in table.members(unit) if not s.carrier], "RG-10")


def _muster(table: Battle, side: RailgunSide) -> None:
    table.set(table.sides[side.id], t.ORBITAL_STRIKES, side.orbital_strikes)
    for plan in side.units:
        starting = traits(
            (t.TROOPS, plan.troops),
            (t.RACE_QUALITY, plan.race.quality),
            (t.RACE_TO_HIT, plan.race.to_hit),
            (t.SELF_HOMING, plan.self_homing),
        )
        unit = enlist(
            table,
            side,
            plan,
            starting=starting,
            parent=_formation(table, side, plan),
            hidden=table.scenario.options.hidden_units,
        )
        for stand in table.members(unit):
            table.set(stand, t.OFF_TABLE, plan.off_table)
            table.set(stand, t.STUCK, plan.stuck)
    for pair in stowage(table.scenario, side).items():
        passenger, carrier = (table.pieces[table.units[unit].pieces[index]] for unit, index in pair)
        table.carry(passenger, carrier)


def _formation(table: Battle, side: RailgunSide, plan: RailgunUnit) -> str:
    """RG-86: a company or battalion, which groups platoons and has no rules of its own."""
    if not slug(plan.formation):
        return ""
    key = f"{side.id}.{slug(plan.formation)}.formation"
    if key not in table.units:
        form_unit(
            table,
            Unit(
                id=key,
                name=plan.formation,
                side=side.id,
                hidden=table.scenario.options.hidden_units,
            ),
        )
    return key


def _deploy(table: Battle, unit: Unit, stands: list[Piece], rule: str) -> Procedure[bool]:
    """A unit that finds no room waits in reserve for a later command phase."""
    side = table.scenario.side_plan(unit.side)
    zone = deployment_zone(table, side, _ZONE_DEPTH)
    return (
        yield from deploy(
            table,
            unit,
            zone,
            rule=rule,
            spacing=_SPACING,
            allowed=partial(can_stand, table),
            pieces=stands,
        )
    )


def place_reinforcements(table: Battle) -> Procedure[None]:
    """RG-04."""
    for plan, unit, waiting in due_to_arrive(table):
        if not comes_from_orbit(table, plan) and (
            yield from _deploy(table, unit, waiting, "RG-04")
        ):
            for stand in waiting:
                spot_around(table, stand)
