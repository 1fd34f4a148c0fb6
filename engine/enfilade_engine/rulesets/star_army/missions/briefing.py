"""Everything that comes before a mission's first activation (SA-140, SA-147, SA-183)."""

from collections.abc import Sequence

from enfilade_engine.kernel import (
    CHOOSE,
    Choice,
    Option,
    Procedure,
    Side,
    SomeOf,
    Unit,
    ask,
    choose,
)
from enfilade_engine.rulesets.star_army import terms as t
from enfilade_engine.rulesets.star_army.battle.dice import chance, row_for
from enfilade_engine.rulesets.star_army.battle.figures import is_bug_side
from enfilade_engine.rulesets.star_army.battle.lists import make_star
from enfilade_engine.rulesets.star_army.missions.forces import bring_squads, on_call
from enfilade_engine.rulesets.star_army.missions.intelligence import gather_intel, roll_conditions
from enfilade_engine.rulesets.star_army.missions.landscape import generate_terrain
from enfilade_engine.rulesets.star_army.missions.sections import (
    mission_sides,
    world_column,
)
from enfilade_engine.rulesets.star_army.scenario import Battle

_OPPOSITE = {"attack": "defend", "defend": "attack"}


def brief(table: Battle) -> Procedure[None]:
    """The terrain, the conditions and what the force knows. Investment has been rolled."""
    scenario, mission = table.scenario, table.state[t.MISSION]
    player, enemy = mission_sides(table)
    table.set(player, t.TACTICS, mission)
    with table.secretly(enemy.id):
        tactics = (
            scenario.side_plan(enemy.id).tactics
            or _OPPOSITE.get(mission)
            or (
                "defend"
                if enemy.seats or chance(table, "SA-147", "to be defending", enemy)
                else "attack"
            )
        )
    table.set(enemy, t.TACTICS, tactics)
    if scenario.random_terrain or not scenario.terrain:
        yield from generate_terrain(table, player if mission == "defend" else enemy)
    roll_conditions(table, mission)
    for side in (player, enemy):
        if side.seats and not is_bug_side(table, side.id):
            gather_intel(table, side)
        if side[t.TACTICS] == "attack" and not is_bug_side(table, side.id):
            yield from _choose_objective(table, side)


def _choose_objective(table: Battle, side: Side) -> Procedure[None]:
    """SA-180."""
    aims = [
        Choice("destroy", "Clear the table of the enemy"),
        Choice("exit", "Exit by the far edge"),
    ]
    if side.seats:
        aim = (
            yield from choose(
                table, side, "objective", "Choose the objective.", aims, rule="SA-180", secret=True
            )
        ).value
    else:
        with table.secretly(side.id):
            aim = (
                "destroy"
                if chance(
                    table,
                    "SA-180",
                    "for the objective",
                    side,
                    table.scenario.charts.contacts.destroy_on[world_column(side)],
                )
                else "exit"
            )
    table.set(side, t.AIM, aim)


def _pick_squads(table: Battle, side: Side, count: int) -> Procedure[Sequence[str]]:
    ready = on_call(table, side, "squad")
    if not 0 < count < len(ready):
        return ()
    slot = SomeOf("units", ready, count, count, default=tuple(unit.id for unit in ready[:count]))
    answer = yield from ask(
        table, side, "force", "Choose who goes.", [Option(CHOOSE, [slot])], rule="SA-140"
    )
    return answer.some("units")


def field_force(table: Battle, side: Side) -> Procedure[list[Unit]]:
    """A campaign's force comes from the table; in a single mission the player chooses."""
    mission, charts = side[t.TACTICS], table.scenario.charts
    if table.scenario.campaign_months:
        squads, assets = row_for(
            charts.missions.forces[mission],
            side[t.INVESTMENT] - table.opponent(side.id)[t.KNOWN_INVESTMENT],
            -3,
        )
        picked = yield from _pick_squads(table, side, squads)
        return (yield from bring_squads(table, side, squads, assets, picked=picked))
    sizes = [
        Choice(str(count), f"{count} squad{'s' * (count > 1)}")
        for count in range(1 if mission == "patrol" else charts.organisation.squads, 0, -1)
    ]
    count = int(
        (
            yield from choose(
                table, side, "force", "How many squads go?", sizes, rule="SA-140", slot="squads"
            )
        ).value
    )
    units = yield from bring_squads(
        table, side, count, 0 if count == charts.organisation.squads else None
    )
    if side is mission_sides(table)[0]:
        senior = max(
            (table.pieces[unit.pieces[0]] for unit in units if unit.parent),
            key=lambda leader: leader[t.RANK],
        )
        make_star(table, senior, charts.stars.rep)
    return units
