"""The Bugs' activation: every group moves, and then every group fights (SA-123 to SA-125)."""

from collections.abc import Sequence

from enfilade_engine.kernel import (
    INWARD,
    ONE,
    Piece,
    Point,
    Procedure,
    Side,
    choose,
    distance,
    events,
    offset,
    within,
)
from enfilade_engine.rulesets.star_army import terms as t
from enfilade_engine.rulesets.star_army.battle.activation import Activation
from enfilade_engine.rulesets.star_army.battle.assaults import attack_at_close_quarters
from enfilade_engine.rulesets.star_army.battle.charging import run_up
from enfilade_engine.rulesets.star_army.battle.fight import Fight
from enfilade_engine.rulesets.star_army.battle.figures import (
    among,
    closest_pair,
    fighters,
    fighting_strength,
    foes,
    in_melee,
    is_up,
    is_vehicle,
    normal_move,
    sorted_into,
)
from enfilade_engine.rulesets.star_army.battle.groups import group_of
from enfilade_engine.rulesets.star_army.battle.pairing import plan_runs
from enfilade_engine.rulesets.star_army.battle.reactions import settle
from enfilade_engine.rulesets.star_army.battle.sight import note_seen
from enfilade_engine.rulesets.star_army.battle.travel import show_themselves
from enfilade_engine.rulesets.star_army.scenario import Battle


def bugs_act(
    fight: Fight, side: Side, active: Sequence[Piece], emerged: Sequence[Piece]
) -> Procedure[None]:
    """Those that have just `emerged` from a hole have had their move."""
    table = fight.table
    note_seen(fight, active)
    _gather(table, [*active, *emerged])
    right = offset(Point(0, 0), INWARD[side.edge], 0, ONE)
    swarms = sorted_into([*active, *emerged], lambda bug: bug.unit)
    swarms.sort(key=lambda swarm: -max(bug.at.x * right.x + bug.at.y * right.y for bug in swarm))
    plans = []
    for swarm in swarms:
        free = [bug for bug in swarm if is_up(bug) and not among(bug, emerged)]
        quarry, starts = None, {bug.id: bug.at for bug in free}
        if (
            free
            and not any(in_melee(table, bug) for bug in swarm)
            and (quarry := (yield from _quarry(table, free)))
        ):
            with table.action("move", free[0], "SA-124"):
                yield from run_up(
                    fight,
                    free,
                    [quarry] if quarry.side == side.id else group_of(table, quarry),
                    {bug.id: normal_move(table, bug) for bug in free},
                )
        plans.append(
            (
                swarm,
                quarry,
                {
                    bug.id: normal_move(table, bug) - distance(starts[bug.id], bug.at)
                    for bug in free
                },
            )
        )
    for swarm, quarry, left in plans:
        swarm = [bug for bug in swarm if is_up(bug) and bug.id not in fight.finished]
        chargers = [bug for bug in swarm if bug.id in left and bug.id not in fight.halted]
        if any(in_melee(table, bug) for bug in swarm):
            yield from Activation(fight, swarm).fight_on()
        elif (
            quarry
            and is_up(quarry)
            and quarry.side != side.id
            and plan_runs(table, chargers, [quarry], left)
        ):
            yield from attack_at_close_quarters(fight, chargers, quarry, left)
            yield from settle(fight)
        else:
            yield from show_themselves(fight, swarm)


def _quarry(table: Battle, swarm: Sequence[Piece]) -> Procedure[Piece | None]:
    """A player who runs the Bugs may send a group to join another instead."""
    enemies = foes(table, swarm[0].side)
    gunner = table.pieces.get(table.units[swarm[0].unit][t.PROVOKED_BY])
    prey = (
        [gunner]
        if gunner and is_up(gunner)
        else [foe for foe in enemies if not is_vehicle(foe)] or enemies
    )
    kin = [bug for bug in fighters(table, swarm[0].side) if bug.unit != swarm[0].unit]
    goals = [closest_pair(swarm, pieces)[1] for pieces in (prey, kin) if pieces]
    if not prey:
        return None
    return (
        yield from choose(
            table,
            swarm[0],
            "swarm",
            f"Where does {table.units[swarm[0].unit].name} go?",
            goals,
            rule="SA-125",
        )
    )


def _gather(table: Battle, bugs: Sequence[Piece]) -> None:
    """SA-123: a group joins the closest larger one nearby, and any excess stays behind."""
    most, reach = (
        table.scenario.charts.organisation.most_bugs,
        table.scenario.charts.ranges.bugs_merge,
    )
    for swarm in sorted(sorted_into(bugs, lambda bug: bug.unit), key=len):
        own = table.units[swarm[0].unit]
        size = fighting_strength(table, own)
        larger = [
            bug
            for bug in bugs
            if bug.unit != own.id
            and size < fighting_strength(table, table.units[bug.unit]) < most
            and any(within(bug, ours, reach) for ours in swarm)
        ]
        if larger:
            host = table.units[closest_pair(swarm, larger)[1].unit]
            for bug in swarm[: most - fighting_strength(table, host)]:
                table.emit(events.PieceAssigned(bug.id, host.id))
            for unit in (host, own):
                table.set(unit, t.STRENGTH, fighting_strength(table, unit))
