"""Charging into melee (SA-081 to SA-083)."""

from __future__ import annotations

from collections.abc import Mapping, Sequence

from enfilade_engine.kernel import (
    CHOOSE,
    ONE,
    ROUNDING,
    Modifier,
    Option,
    Piece,
    Point,
    Procedure,
    Roll,
    SomeOf,
    ask,
    choose,
    gap,
    modifiers,
    net,
    path_length,
    split_path,
    stop_where_free,
    towards,
    within,
)
from enfilade_engine.rulesets.star_army import terms as t
from enfilade_engine.rulesets.star_army.battle.damage import put_down
from enfilade_engine.rulesets.star_army.battle.dice import pool_purpose
from enfilade_engine.rulesets.star_army.battle.fight import Fight
from enfilade_engine.rulesets.star_army.battle.figures import (
    among,
    closest_pair,
    distinct,
    fears,
    in_melee,
    is_bug,
    is_up,
    nearest_to,
    normal_move,
    suit_of,
    troops_of,
)
from enfilade_engine.rulesets.star_army.battle.going import (
    ground_for,
    others_than,
)
from enfilade_engine.rulesets.star_army.battle.groups import group_of, leader_die, soldiers_rep
from enfilade_engine.rulesets.star_army.battle.hazards import go, land
from enfilade_engine.rulesets.star_army.battle.melee import engage, fight_round
from enfilade_engine.rulesets.star_army.battle.morale import cohesion_test
from enfilade_engine.rulesets.star_army.battle.pairing import Runs, pair_chargers, plan_runs
from enfilade_engine.rulesets.star_army.battle.reaction_fire import plan_reaction
from enfilade_engine.rulesets.star_army.battle.shooting import fire_volley
from enfilade_engine.rulesets.star_army.battle.sight import Sight, approach, sighting
from enfilade_engine.rulesets.star_army.battle.slots import ids_of
from enfilade_engine.rulesets.star_army.scenario import Battle

_RESULT_MARGIN = 3


def most_fast_move(table: Battle, figure: Piece) -> int:
    """Powered armour and Bugs take no Fast Move test."""
    return 0 if suit_of(table, figure) or is_bug(table, figure) else 2 * min(6, figure[t.REP]) * ONE


def roll_fast_move(table: Battle, figure: Piece) -> int:
    """SA-040: each die that passes adds its pips."""
    table.set(figure, t.FAST, True)
    return ONE * sum(
        Roll(table, "SA-040", "to Fast Move", figure, 2).read_each(
            lambda face: face * (face <= figure[t.REP])
        )
    )


def choose_fast_movers(
    table: Battle, figures: Sequence[Piece], prompt: str, rule: str, least: int = 0
) -> Procedure[list[Piece]]:
    """Those who take a Fast Move that is theirs to refuse: by default, all."""
    if not figures:
        return []
    options = [Option(CHOOSE, [SomeOf("pieces", figures, least, default=ids_of(figures))])]
    answer = yield from ask(table, figures[0], "fast-movers", prompt, options, rule=rule)
    return [figure for figure in figures if figure.id in answer.some("pieces")]


def run_up(
    fight: Fight, chargers: Sequence[Piece], targets: Sequence[Piece], reach: Mapping[str, int]
) -> Procedure[None]:
    """As far towards the enemy as each can go, short of contact."""
    table = fight.table
    for charger in filter(is_up, chargers):
        foe = nearest_to(charger.at, targets)
        apart = gap(charger, foe) - fight.charts.ranges.bugs_pause
        if apart > 0:
            path = ground_for(table, charger).head_for(
                charger.at, towards(charger.at, foe.at, apart), reach[charger.id]
            )
            yield from go(
                fight, charger, stop_where_free(charger, path, others_than(table, charger))
            )


def close_with(
    fight: Fight,
    chargers: Sequence[Piece],
    targets: Sequence[Piece],
    allowance: Mapping[str, int],
    *,
    jumping: bool = False,
) -> Procedure[tuple[Runs, dict[str, int]]]:
    """Rolls any Fast Moves that are wanted. If nobody gets there, the target has In Sight."""
    table, reach = fight.table, dict(allowance)
    runs = plan_runs(table, chargers, targets, reach, jumping=jumping)
    short = [
        p
        for p in chargers
        if not among(p, (runner for runner, _ in runs))
        and most_fast_move(table, p)
        and not p[t.FAST]
    ]
    prompt = "These chargers are short of contact. Who takes a Fast Move?"
    # A charge that has been declared must be tried for.
    runners = yield from choose_fast_movers(table, short, prompt, "SA-081", least=int(not runs))
    for charger in runners:
        reach[charger.id] += roll_fast_move(table, charger)
    if runners:
        runs = plan_runs(table, chargers, targets, reach)
    if not runs:
        table.note("SA-081", "The charge falls short.", chargers[0])
        yield from run_up(fight, chargers, targets, reach)
        fight.seen -= {(foe.unit, charger.id) for foe in targets for charger in chargers}
        fight.raise_alarm(sighting(fight, chargers))
    for charger, path in runs:
        moved = max(0, normal_move(table, charger) - allowance[charger.id]) + path_length(path)
        if (suit := suit_of(table, charger)) and moved > suit.fast_beyond + ROUNDING:
            table.set(charger, t.FAST, True)
    return runs, reach


def charge_pools(
    table: Battle, chargers: Sequence[Piece], targets: Sequence[Piece], ends_at: Point | None = None
) -> tuple[tuple[Modifier, ...], tuple[Modifier, ...]]:
    """SA-082: the dice that the chargers and then their target add to 2d6."""
    rules, (first, victim) = table.scenario.charts.melee, closest_pair(chargers, targets)
    side = approach(victim, first.at, ends_at or first.at)

    def shared(ours: Sequence[Piece], theirs: Sequence[Piece]) -> tuple[Modifier, ...]:
        return modifiers(
            ("troop type", troops_of(table, ours[0]).charge_dice),
            (
                "outnumbered",
                rules.charge_outnumbered * (len(theirs) >= rules.outnumbered_odds * len(ours)),
            ),
            ("Fear", rules.fear * fears(table, ours[0], theirs[0])),
        )

    position = modifiers(
        ("in cover", rules.charge_in_cover * Sight(table).in_cover(victim, first.at)),
        ("charged in the flank", rules.charge_flank * (side == "flank")),
        ("charged in the rear", rules.charge_rear * (side == "rear")),
    )
    return shared(chargers, targets), (*shared(targets, chargers), *position)


def _charge_test(table: Battle, band: Sequence[Piece], pool: Sequence[Modifier]) -> int:
    passed = Roll(
        table, "SA-082", pool_purpose("for the charge", pool), band[0], 2 + net(pool)
    ).at_most(soldiers_rep(band))
    return passed + leader_die(table, group_of(table, band[0]))


def charge(
    fight: Fight,
    chargers: Sequence[Piece],
    target: Piece,
    allowance: Mapping[str, int],
    *,
    jumping: bool = False,
) -> Procedure[None]:
    table, targets = fight.table, group_of(fight.table, target)
    band = group_of(table, chargers[0])
    fight.finished.update(charger.id for charger in chargers)
    with table.action("charge", chargers[0], "SA-081"):
        table.clear(chargers, t.DUCKED)
        runs, reach = yield from close_with(fight, chargers, targets, allowance, jumping=jumping)
        if not runs:
            return
        for bearer in [figure for figure in targets if figure[t.CARRYING]]:
            prompt = f"{bearer.name} is charged while carrying wounded."
            if (
                bearer[t.CARRYING]
                and (
                    yield from choose(
                        table, bearer, "keep-wounded", prompt, ["drop", "keep"], rule="SA-087"
                    )
                )
                == "drop"
            ):
                put_down(table, bearer)
        ours, theirs = charge_pools(table, chargers, targets, runs[0][1][-1])
        margin = _charge_test(table, chargers, ours) - _charge_test(table, targets, theirs)
        if not jumping:
            runs = yield from _come_into_view(fight, runs, targets, reach)
        if margin >= _RESULT_MARGIN:
            yield from cohesion_test(fight, targets, chargers)
        elif margin <= 1:
            yield from _defensive_fire(fight, targets, chargers, one_shot=margin == 1)
        if margin <= -_RESULT_MARGIN:
            yield from cohesion_test(fight, distinct([*band, *chargers]), targets)
            return
        yield from into_melee(fight, chargers, targets, reach, runs, jumping=jumping)


def _come_into_view(
    fight: Fight, runs: Runs, targets: Sequence[Piece], reach: dict[str, int]
) -> Procedure[Runs]:
    """A charge from out of sight is met where it is first seen. Gives the rest of each run."""
    table, sight = fight.table, Sight(fight.table)

    def is_seen_after(inches: int) -> bool:
        places = ((charger, split_path(path, inches)[0][-1]) for charger, path in runs)
        return any(
            sight.sees(foe, charger, at, turning=True) for charger, at in places for foe in targets
        )

    longest = max(path_length(path) for _, path in runs)
    unseen_for = next(filter(is_seen_after, range(0, longest, ONE)), 0)
    if not unseen_for:
        return runs
    for charger, path in runs:
        part = stop_where_free(
            charger, split_path(path, unseen_for)[0], others_than(table, charger)
        )
        reach[charger.id] -= ground_for(table, charger).cost(part) or 0
        yield from go(fight, charger, part)
    return plan_runs(table, [charger for charger, _ in runs if is_up(charger)], targets, reach)


def _defensive_fire(
    fight: Fight, targets: Sequence[Piece], chargers: Sequence[Piece], *, one_shot: bool
) -> Procedure[None]:
    free = [figure for figure in targets if not in_melee(fight.table, figure)]
    shots = yield from plan_reaction(fight.table, free, lambda _: chargers, one_shot=one_shot)
    yield from fire_volley(fight, shots, provokes=False)


def into_melee(
    fight: Fight,
    chargers: Sequence[Piece],
    targets: Sequence[Piece],
    reach: Mapping[str, int],
    runs: Runs,
    *,
    jumping: bool = False,
) -> Procedure[None]:
    """Should the target have gone, the chargers take its ground."""
    table, up, holding = fight.table, [*filter(is_up, chargers)], [*filter(is_up, targets)]
    if up and holding and (len(up), len(holding)) != (len(chargers), len(targets)):
        runs = plan_runs(table, up, holding, reach, jumping=jumping)
    if up:
        runs = yield from pair_chargers(table, runs, holding, reach, jumping=jumping)
    for charger, path in runs:
        if jumping and is_up(charger):
            yield from land(fight, charger, path[-1])
        else:
            yield from go(fight, charger, path)
    arrived = [charger for charger, _ in runs if is_up(charger)]
    if not jumping:
        yield from run_up(fight, [p for p in up if not among(p, arrived)], targets, reach)
    met = [
        foe
        for foe in holding
        if is_up(foe) and any(within(foe, charger, ONE // 4) for charger in arrived)
    ]
    if met:
        yield from fight_round(
            fight, engage(table, [*arrived, *met]), arrived[0].side, from_above=jumping
        )
