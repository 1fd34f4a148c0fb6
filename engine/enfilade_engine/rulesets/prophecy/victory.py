"""Ending the game: by a mission's objectives, by demoralisation, on points or by agreement."""

from __future__ import annotations

from collections.abc import Callable, Sequence

from enfilade_engine.kernel import (
    DECLINE,
    Answer,
    Option,
    Procedure,
    Unit,
    ask,
    leaders,
    objective_points,
)
from enfilade_engine.rulesets.prophecy import terms as t
from enfilade_engine.rulesets.prophecy.missions import towns
from enfilade_engine.rulesets.prophecy.orders import Order
from enfilade_engine.rulesets.prophecy.scenario import Battle
from enfilade_engine.rulesets.prophecy.units import formations, is_asset, is_spent

_DESTROYED = ("destroyed", "routed")


def check_victory(table: Battle, *, out_of_time: bool) -> None:
    """At the end of each round. PW-115."""
    if achievers := [side for side in table.sides if _has_achieved(table, side)]:
        _end(table, achievers, "objective")
    if beaten := [side for side in table.sides if _is_finished(table, side)]:
        _end(table, [side for side in table.sides if side not in beaten], "depletion")
    beaten = [side for side in table.sides if _is_demoralised(table, side)]
    if beaten and not table.scenario.options.fight_on:
        _end(table, [side for side in table.sides if side not in beaten], "demoralisation")
    if out_of_time:
        holders = [side for side in table.sides if _has_held_out(table, side)]
        _end(table, holders or [side for side in table.sides if side not in beaten], "turn-limit")


def _raised_by(table: Battle, side: str) -> list[Unit]:
    return [unit for unit in table.units.values() if unit[t.RAISED_BY] == side]


def _line_units(table: Battle, side: str) -> list[Unit]:
    """The units that count: not assets, unless the side has nothing else or is totally alien."""
    units = _raised_by(table, side)
    if "totally-alien" in table.sides[side][t.ALIENS]:
        return units
    return [unit for unit in units if not is_asset(table, unit)] or units


def _is_share(table: Battle, side: str, percent: int, counts: Callable[[Unit], bool]) -> bool:
    units = _line_units(table, side)
    return 100 * sum(map(counts, units)) >= percent * len(units)


def _is_destroyed(unit: Unit) -> bool:
    return unit[t.FATE] in _DESTROYED or unit[t.CAPTIVE]


def _is_demoralised(table: Battle, side: str) -> bool:
    return all(battalion[t.DEMORALISED] for battalion in formations(table, "battalion", side))


def _is_finished(table: Battle, side: str) -> bool:
    units = _line_units(table, side)
    return all(map(is_spent, units)) or all(unit[t.FATE] for unit in units)


def _has_achieved(table: Battle, side: str) -> bool:
    """PW-110 to PW-114."""
    charts, mission = table.scenario.charts, table.state[t.MISSION]
    attacking, enemy = side == table.state[t.ATTACKER], table.opponent(side).id
    if mission == "destroy" or (mission == "convoy" and not attacking):
        return _is_share(table, enemy, charts.percent_to_destroy, _is_destroyed)
    if mission in ("convoy", "breakout"):
        percent = charts.percent_of_convoy if mission == "convoy" else charts.percent_to_break_out
        return _is_share(table, side, percent, lambda unit: unit[t.FATE] == "exited")
    if mission == "defectors":
        fates = [unit[t.FATE] for unit in table.units.values() for _ in range(unit[t.DEFECTORS])]
        if attacking:
            return fates.count("exited") >= charts.defectors_to_rescue
        return (
            table.state[t.DEFECTORS_SHOT] + sum(fate in _DESTROYED for fate in fates)
            >= charts.defectors
        )
    if mission == "attack":
        return attacking and _is_demoralised(table, enemy)
    return mission == "raze" and attacking and not towns(table)


def _has_held_out(table: Battle, side: str) -> bool:
    """PW-110, PW-111: what a defender must have left when time runs out."""
    charts, mission = table.scenario.charts, table.state[t.MISSION]
    if side == table.state[t.ATTACKER]:
        return False
    if mission == "raze":
        intact, razed = (
            len(towns(table)),
            sum(a.kind == t.ROUGH_GROUND.name and a[t.DAMAGE] > 0 for a in table.areas.values()),
        )
        return 100 * intact >= charts.percent_to_hold * (intact + razed)
    return mission == "attack" and _is_share(
        table, side, charts.percent_to_hold, lambda unit: not is_spent(unit)
    )


def _scores(table: Battle) -> dict[str, int]:
    """PW-116."""
    scores = objective_points(table, lambda piece: not piece.elevation)
    for side in table.sides:
        enemy = table.opponent(side).id
        for unit in _raised_by(table, side):
            if _is_destroyed(unit):
                scores[enemy] += unit[t.PRICE]
                scores[side] -= 3 * unit[t.PRICE] // 2
            elif unit[t.DEPLETED] or unit[t.FATE] == "withdrawn":
                scores[enemy] += unit[t.PRICE] // 2
                scores[side] -= unit[t.PRICE]
    return scores


def _end(table: Battle, winners: Sequence[str], reason: str) -> None:
    """Two winners are a draw. In a scored game the score decides, however play ended."""
    for plan in table.scenario.sides:
        if plan.random_strength:
            for battalion in formations(table, "battalion", plan.id):
                table.note(
                    "PW-104",
                    f"{plan.name}'s points were changed by {battalion[t.STRENGTH_CHANGE]:+}%.",
                )
    scores = _scores(table) if table.scenario.options.scoring else {}
    if scores and reason != "agreement":
        best, worst = max(scores.values()), min(scores.values())
        winners = (
            leaders(scores)
            if best > 0 and best - worst > table.scenario.charts.winning_margin
            else []
        )
    if reason == "turn-limit" and len(winners) != 1 and table.scenario.options.tie_break:
        scores = _scores(table)
        winners, reason = leaders(scores), "tie-break"
    table.end_game(winners if len(winners) == 1 else [], reason, scores)


def draw_orders(table: Battle, battalion: Unit) -> list[Order]:
    side = table.sides[battalion.side]

    def offer(answer: Answer) -> Procedure[None]:
        table.set(side, t.OFFERED_DRAW, True)
        options = [Option(t.ACCEPT_DRAW), Option(DECLINE)]
        reply = yield from ask(
            table,
            table.opponent(side.id),
            "draw",
            f"{side.name} offers a draw.",
            options,
            rule="PW-115",
        )
        if reply.verb is t.ACCEPT_DRAW:
            _end(table, [], "agreement")

    allowed = table.scenario.options.agreed_draws and not side[t.OFFERED_DRAW]
    return [Order(Option(t.OFFER_DRAW, rule="PW-115"), offer)] if allowed else []
