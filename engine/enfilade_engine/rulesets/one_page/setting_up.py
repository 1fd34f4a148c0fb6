"""Laying the table and deploying the forces."""

from functools import partial
from itertools import chain

from enfilade_engine.kernel import (
    ONE,
    Area,
    Procedure,
    deploy,
    deployment_zone,
    disc,
    enlist,
    lay_objectives,
    lay_planned_area,
    place_as_planned,
    traits,
)
from enfilade_engine.kernel.mustering import alternately
from enfilade_engine.rulesets.one_page import terms as t
from enfilade_engine.rulesets.one_page.actions import sites
from enfilade_engine.rulesets.one_page.going import can_stand
from enfilade_engine.rulesets.one_page.rule_index import VOCABULARY
from enfilade_engine.rulesets.one_page.scenario import Battle, OnePageSide, OnePageUnit
from enfilade_engine.rulesets.one_page.transport import SPACING

_ZONE_DEPTH = 10 * ONE


def set_up(table: Battle) -> Procedure[None]:
    table.begin_phase("deployment")
    for plan in table.scenario.terrain:
        lay_planned_area(table, plan, VOCABULARY)
    lay_objectives(table)
    for site_id, task in sites(table).items():
        table.lay(
            Area(id=site_id, name=task.name, kind=t.SITE.name, outline=disc(task.at, task.radius))
        )
    forces = [[(side, unit) for unit in side.units] for side in table.scenario.sides]
    in_turn = alternately(forces)
    for side, unit in chain(*forces):
        _enlist(table, side, unit)
    stand = partial(can_stand, table)
    unplaced = [
        (side, unit)
        for side, unit in in_turn
        if not unit.aboard
        and not place_as_planned(table, table.units[unit.id], unit, spacing=SPACING, allowed=stand)
    ]
    for side, unit in unplaced:
        zone, formed = deployment_zone(table, side, _ZONE_DEPTH), table.units[unit.id]
        if not (yield from deploy(table, formed, zone, rule="", spacing=SPACING, allowed=stand)):
            for piece in table.members(formed):
                table.remove(piece, "no-room", "")
    for _, unit in in_turn:
        if unit.aboard:
            _embark(table, unit)


def _enlist(table: Battle, side: OnePageSide, plan: OnePageUnit) -> None:
    bonus = side.activation_bonus + plan.activation_bonus
    unit = enlist(
        table, side, plan, starting=traits((t.TRAINING, plan.training), (t.ACTIVATION_BONUS, bonus))
    )
    for piece in table.members(unit):
        table.set(piece, t.EXTRA_SHOTS, plan.extra_shots)


def _embark(table: Battle, plan: OnePageUnit) -> None:
    carrier = table.pieces[table.units[plan.aboard].pieces[0]]
    for figure in table.members(table.units[plan.id]):
        if carrier.removed:
            table.remove(figure, carrier.removed, "")
        else:
            table.carry(figure, carrier)
