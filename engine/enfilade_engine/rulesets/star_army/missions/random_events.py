"""Snipers, spider holes, mines and shells that nobody ordered (SA-155 to SA-158)."""

from collections.abc import Sequence

from enfilade_engine.kernel import (
    ONE,
    Area,
    Piece,
    Procedure,
    Roll,
    Side,
    Unit,
    disc,
    in_arc,
    offset,
)
from enfilade_engine.rulesets.star_army import terms as t
from enfilade_engine.rulesets.star_army.battle.charging import into_melee
from enfilade_engine.rulesets.star_army.battle.dice import MOST_PASSES, look_up, pass_dice, roll_off
from enfilade_engine.rulesets.star_army.battle.fight import Fight
from enfilade_engine.rulesets.star_army.battle.figures import (
    PLATOON_LEADER,
    SQUAD_LEADER,
    army_of,
    fighters,
    is_bug_side,
    is_figure,
    is_up,
    middle_of,
    nearest_to,
)
from enfilade_engine.rulesets.star_army.battle.going import can_stand, form_line
from enfilade_engine.rulesets.star_army.battle.groups import groups_among
from enfilade_engine.rulesets.star_army.battle.hazards import detonate, impersonal_shot
from enfilade_engine.rulesets.star_army.battle.lists import man_unit, new_unit
from enfilade_engine.rulesets.star_army.battle.pairing import plan_runs
from enfilade_engine.rulesets.star_army.battle.reaction_fire import plan_reaction
from enfilade_engine.rulesets.star_army.battle.reactions import settle
from enfilade_engine.rulesets.star_army.battle.shooting import fire_volley
from enfilade_engine.rulesets.star_army.battle.sight import FRONT_ARC, Sight
from enfilade_engine.rulesets.star_army.battle.slots import ids_of
from enfilade_engine.rulesets.star_army.battle.weapons import weapon_named
from enfilade_engine.rulesets.star_army.missions.fire_support import (
    artillery_strike,
    mortar_mission,
)
from enfilade_engine.rulesets.star_army.missions.sections import mission_sides
from enfilade_engine.rulesets.star_army.scenario import Battle, StarArmyUnit


def random_event(fight: Fight, double: int) -> Procedure[None]:
    table = fight.table
    players = [side for side in mission_sides(table) if side.seats]
    if any(is_bug_side(table, side) for side in table.sides):
        return
    victim = roll_off(table, "SA-155", "for who suffers", players)
    enemy = table.opponent(victim.id)
    groups = groups_among(table, filter(is_figure, fighters(table, victim.id)))
    if double > enemy[t.INVESTMENT] or not groups:
        return
    group = roll_off(table, "SA-155", "for the group", groups, lowest=True)
    event = look_up(table, "SA-155", "for the random event", None, army_of(table, enemy.id).mishaps)
    with table.action(event, None, "SA-155"):
        if event == "sniper":
            yield from sniper(fight, group)
        elif event == "spider-hole":
            yield from _spider_hole(fight, enemy, group)
        elif event == "mine":
            yield from detonate(
                fight,
                army_of(table, enemy.id).mine,
                roll_off(table, "SA-158", "to tread on it", group),
            )
        elif event == "mortars":
            yield from mortar_mission(fight, enemy, group)
        else:
            yield from artillery_strike(fight, victim.id)
        yield from settle(fight)


def sniper(fight: Fight, group: Sequence[Piece]) -> Procedure[None]:
    rules = fight.charts.support

    def prominence(figure: Piece) -> int:
        rank = (
            rules.sniper_officer
            if figure[t.RANK] >= PLATOON_LEADER
            else rules.sniper_squad_leader * (figure[t.RANK] == SQUAD_LEADER)
        )
        return rank + rules.sniper_specialist * bool(figure[t.ASSET])

    yield from impersonal_shot(
        fight,
        "sniper",
        roll_off(fight.table, "SA-156", "for the sniper's target", group, prominence),
        "SA-156",
    )


def raise_team(
    table: Battle, side: Side, title: str, count: int, rep: int, weapon: str, *, set_up: bool
) -> Unit:
    """A few soldiers with one kind of weapon, who belong to no squad."""
    scenario, troops = table.scenario, army_of(table, side.id).troops
    armed = (
        name
        for name, kind in scenario.profiles.items()
        if kind.troops == troops and kind.weapons == (weapon,)
    )
    profile = next(armed, "")
    unit = new_unit(table, side.id, title, "team")
    man_unit(
        table,
        unit,
        StarArmyUnit(
            name=unit.name,
            pieces={profile or scenario.charts.troops[troops].squad[-1]: count},
            leaders=0,
            rep=rep,
            assets=() if profile else (weapon,),
            set_up=set_up,
        ),
    )
    return unit


def _spider_hole(fight: Fight, enemy: Side, group: Sequence[Piece]) -> Procedure[None]:
    table, rules, sight = fight.table, fight.charts.support, Sight(fight.table)
    turn = look_up(table, "SA-157", "for where the hole is", None, rules.hole_bearings)
    heading = group[0].facing + turn
    outermost = nearest_to(offset(middle_of(group), heading, table.state.width), group)
    farthest = ONE * Roll(table, "SA-157", "for how far it is").total() + rules.hole_distance
    spots = (offset(outermost.at, heading, apart) for apart in range(farthest, ONE, -ONE))
    at = next(
        (
            s
            for s in spots
            if can_stand(table, outermost, s) and sight.is_open(outermost, outermost.at, s)
        ),
        offset(outermost.at, heading, 2 * ONE),
    )
    lookout = nearest_to(at, group)
    alert = in_arc(lookout.at, lookout.facing, FRONT_ARC, at) and not lookout[t.DUCKED]
    passed = (
        pass_dice(table, "SA-157", "to notice the hole", lookout, lookout[t.REP]) if alert else 0
    )
    kind = look_up(table, "SA-157", "for its occupants", None, rules.ambushers)
    ambushers = table.members(
        raise_team(
            table, enemy, "spider hole", max(1, kind.count), kind.rep, kind.weapon, set_up=True
        )
    )
    form_line(table, ambushers, at, heading + 180, ONE + ONE // 10)
    for figure in ambushers:
        table.lay(
            Area(
                id=table.unused_id("area.position"),
                name="Spider hole",
                kind=t.DEFENSIVE_POSITION.name,
                outline=disc(figure.at, ONE // 2 + 100, 6),
            )
        )
    crewed = weapon_named(table, kind.weapon).crew
    if passed == MOST_PASSES:
        yield from fire_volley(
            fight, (yield from plan_reaction(table, [lookout], lambda _: ambushers))
        )
        return
    charges = not crewed and (not passed or turn == 180)
    if not passed or not charges:
        yield from fire_volley(
            fight, (yield from plan_reaction(table, ambushers, lambda _: group, turning=True))
        )
    if charges and (standing := [*filter(is_up, group)]):
        reach = dict.fromkeys(ids_of(ambushers), fight.charts.ranges.charge)
        yield from into_melee(
            fight,
            ambushers,
            standing,
            reach,
            plan_runs(table, [*filter(is_up, ambushers)], standing, reach),
        )
