"""Company and battalion coherency. PW-17, PW-21, PW-22."""

from itertools import chain

from enfilade_engine.kernel import Procedure, Unit, choose, linked_groups
from enfilade_engine.rulesets.prophecy import terms as t
from enfilade_engine.rulesets.prophecy.scenario import Battle
from enfilade_engine.rulesets.prophecy.sight import stance_of
from enfilade_engine.rulesets.prophecy.units import (
    formations,
    has_condition,
    is_alien,
    is_asset,
    is_on_table,
    under_command,
)


def check_coherency(table: Battle, side: str | None = None) -> Procedure[None]:
    for battalion in formations(table, "battalion", side):
        if not is_alien(table, battalion, "totally-alien"):
            yield from _check_battalion(table, battalion)


def _check_battalion(table: Battle, battalion: Unit) -> Procedure[None]:
    charts, jammed = table.scenario.charts, has_condition(table, battalion, "enemy-ecm")
    near = charts.company_coherency_under_ecm if jammed else charts.company_coherency
    far = charts.battalion_coherency_under_ecm if jammed else charts.battalion_coherency
    units = [
        u
        for u in under_command(table, battalion)
        if not is_asset(table, u) and is_on_table(table, u)
    ]
    stances = [stance_of(table, unit) for unit in units]
    chains = linked_groups(
        stances, lambda a, b: a.unit.parent == b.unit.parent or a.is_within(b, far)
    )
    groups = [
        [table.units[key] for key in dict.fromkeys(s.unit.parent for s in linked)]
        for linked in chains
    ]
    connected = yield from _main_group(table, battalion, groups, "PW-22")
    for key in dict.fromkeys(unit.parent for unit in units):
        members = [stance for stance in stances if stance.unit.parent == key]
        chains = linked_groups(members, lambda a, b: a.is_within(b, near))
        main = yield from _main_group(
            table, table.units[key], [[s.unit for s in linked] for linked in chains], "PW-21"
        )
        for stance in members:
            detached = key not in connected or stance.unit.id not in main
            table.set(stance.unit, t.DETACHED, detached)
            if detached:
                table.clear(stance.unit, t.ON_PLAN)


def _main_group(
    table: Battle, formation: Unit, groups: list[list[Unit]], rule: str
) -> Procedure[list[str]]:
    """The ids in the largest group; or, where that is in doubt, in the command unit's."""
    groups = sorted(groups, key=len, reverse=True)
    rivals = [group for group in groups if len(group) >= min(2, len(groups[0]))]
    if len(rivals) < 2:
        table.clear(formation, t.COMMAND_UNIT)
        return [member.id for group in rivals for member in group]
    candidates = list(chain(*rivals))
    if all(unit.id != formation[t.COMMAND_UNIT] for unit in candidates):
        leader = candidates[0]
        # To ask would tell the enemy something of where the hidden units are.
        if not any(piece.hidden for piece in table.friends(formation.side)):
            prompt = f"{formation.name} has split. Who has the command?"
            leader = yield from choose(
                table, formation, "command-unit", prompt, candidates, rule=rule
            )
        table.set(formation, t.COMMAND_UNIT, leader.id)
    listed = ([member.id for member in group] for group in rivals)
    return next(ids for ids in listed if formation[t.COMMAND_UNIT] in ids)
