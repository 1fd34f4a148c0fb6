"""Opening a campaign, and what each mission does to it (SA-134, SA-188 to SA-190)."""

from enfilade_engine.kernel import ONE, Procedure, Result, Side, events
from enfilade_engine.rulesets.star_army import terms as t
from enfilade_engine.rulesets.star_army.battle.dice import pass_dice
from enfilade_engine.rulesets.star_army.battle.figures import army_of
from enfilade_engine.rulesets.star_army.battle.lists import make_star
from enfilade_engine.rulesets.star_army.campaign.roster import (
    fill_posts,
    raise_roster,
    recover_figures,
    recover_vehicles,
    replace_losses,
    roster_of,
    stand_down,
    star_of,
)
from enfilade_engine.rulesets.star_army.missions.intelligence import roll_investment, settle_world
from enfilade_engine.rulesets.star_army.missions.sections import mission_sides
from enfilade_engine.rulesets.star_army.scenario import Battle


def _starting_morale(table: Battle, side: Side) -> int:
    return max(1, army_of(table, side.id).morale + table.scenario.side_plan(side.id).standing)


def open_campaign(table: Battle) -> Procedure[None]:
    player = mission_sides(table)[0]
    table.begin_phase("campaign")
    for side in mission_sides(table):
        table.set(side, t.MORALE, _starting_morale(table, side))
    settle_world(table)
    for side in mission_sides(table):
        roll_investment(table, side)
    yield from raise_roster(table, player)
    _receive_mission(table, "patrol")


def _receive_mission(table: Battle, mission: str) -> None:
    state = table.state
    table.set(
        state, t.MONTH, len(state.missions) // table.scenario.charts.campaign.missions_a_month + 1
    )
    table.set(state, t.MISSION, mission)
    table.set(state, t.STAGE, "briefing")


def close_mission(table: Battle, result: Result) -> Procedure[None]:
    """The order is the book's: recovery, replacements, leaders, Fame and then morale."""
    (player, enemy), (winner,), mission = (
        mission_sides(table),
        result.winners,
        table.state[t.MISSION],
    )
    table.emit(events.MissionEnded(result))
    table.begin_phase("after-the-mission")
    lost = yield from recover_figures(table, player, winner)
    recover_vehicles(table, player, winner)
    if any(figure[t.STAR] for figure in lost):
        _end(table, enemy.id, "star-lost")
    stand_down(table, player, lost)
    for unit in roster_of(table, player):
        replace_losses(table, player, unit)
    fill_posts(table, player)
    _award_fame(
        table,
        player,
        table.scenario.charts.campaign.fame[mission] * (1 if winner == player.id else -1),
    )
    following = _test_morale(table, table.sides[winner], mission)
    for side in (player, enemy):
        if side[t.MORALE] <= 0:
            _end(table, table.opponent(side.id).id, "morale-broken")
    if (
        len(table.state.missions)
        >= table.scenario.campaign_months * table.scenario.charts.campaign.missions_a_month
    ):
        _end(table, _ahead(table), "out-of-months")
    following = "defend" if player[t.EVAC_DENIED] else following
    table.clear(table.state, t.TURN_ORDER, t.SECTIONS, t.RECONNOITRED, t.LEFT_EARLY, t.HOLES_OPENED)
    table.clear(
        (player, enemy),
        t.DIE,
        t.WAITING,
        t.ACTED,
        t.COMING_ROUND,
        t.SWARMED,
        t.INVESTMENT,
        t.AIM,
        t.AFTER_CONTACT,
        t.SUPPORT_USED,
        t.SQUADS_ARRIVED,
        t.MEDICS_ARRIVED,
        t.VEHICLES_DUE,
        t.EVAC_DENIED,
    )
    _receive_mission(table, following)


def _award_fame(table: Battle, side: Side, points: int) -> None:
    charts, star = table.scenario.charts, star_of(table, side)
    table.add(side, t.FAME, points)
    if star and abs(side[t.FAME]) >= charts.campaign.fame_for_rep:
        make_star(
            table,
            star,
            max(
                charts.stars.least_rep,
                min(charts.stars.most_rep, star[t.REP] + (1 if points > 0 else -1)),
            ),
        )
        table.clear(side, t.FAME)


def _test_morale(table: Battle, winner: Side, mission: str) -> str:
    """SA-189: the margin is the winner's. Gives the next mission."""
    rules, player, loser = (
        table.scenario.charts.campaign,
        mission_sides(table)[0],
        table.opponent(winner.id),
    )
    passes = {
        side.id: pass_dice(table, "SA-189", "for campaign morale", side, side[t.MORALE], never=6)
        for side in mission_sides(table)
    }
    after = (rules.success if winner is player else rules.failure)[mission][
        max(0, passes[winner.id] - passes[loser.id])
    ]
    table.add(winner, t.MORALE, after.winner_morale)
    table.add(loser, t.MORALE, after.loser_morale)
    table.add(loser, t.INVESTMENT_LOST, -after.loser_investment)
    return after.next


def _ahead(table: Battle) -> str:
    """The side whose morale has fared better, or else the one that has won more missions."""
    first, second = mission_sides(table)
    ours, theirs = (
        (
            side[t.MORALE] - _starting_morale(table, side),
            sum(side.id in result.winners for result in table.state.missions),
        )
        for side in (first, second)
    )
    return "" if ours == theirs else first.id if ours > theirs else second.id


def _end(table: Battle, winner: str, reason: str) -> None:
    """SA-190."""
    player = mission_sides(table)[0]
    if winner:
        standing = table.scenario.side_plan(player.id).standing + (1 if winner == player.id else -1)
        table.set(player, t.STANDING, standing)
        table.note("SA-190", f"Begin the next campaign with standing = {standing}.")
    table.end_game(
        [winner] if winner else [],
        reason,
        {side.id: ONE * side[t.MORALE] for side in mission_sides(table)},
    )
