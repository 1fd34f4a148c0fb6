"""Rolling a group's test, the Cohesion Test, and leaving the battlefield."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from itertools import cycle

from enfilade_engine.kernel import (
    CHOOSE,
    Answer,
    Choice,
    Command,
    Estimate,
    Modifier,
    Option,
    Piece,
    Point,
    Procedure,
    SomeOf,
    Trigger,
    ask,
    choose,
    distance,
    modifiers,
    net,
)
from enfilade_engine.rulesets.star_army import terms as t
from enfilade_engine.rulesets.star_army.battle.aiming import Aim
from enfilade_engine.rulesets.star_army.battle.armour import call_crisis
from enfilade_engine.rulesets.star_army.battle.damage import Harm, Wound
from enfilade_engine.rulesets.star_army.battle.dice import (
    MOST_PASSES,
    look_up,
    pass_dice,
    pool_purpose,
)
from enfilade_engine.rulesets.star_army.battle.fight import Alarm, Fight
from enfilade_engine.rulesets.star_army.battle.figures import (
    distinct,
    fighting_strength,
    in_melee,
    is_bug,
    is_figure,
    is_up,
    is_vehicle,
    named_pieces,
    nearest_to,
    sheet_of,
    take_off,
    troops_of,
)
from enfilade_engine.rulesets.star_army.battle.groups import (
    Group,
    leader_die,
    seniority,
    soldiers_rep,
)
from enfilade_engine.rulesets.star_army.battle.reaction_fire import plan_reaction
from enfilade_engine.rulesets.star_army.battle.shooting import fire_volley
from enfilade_engine.rulesets.star_army.battle.sight import Sight
from enfilade_engine.rulesets.star_army.scenario import Battle

_PASSES = [Choice("2", "Pass 2d6"), Choice("1", "Pass 1d6"), Choice("0", "Pass 0d6")]


def free_will(table: Battle, star: Piece, test: str) -> Procedure[int]:
    """SA-008."""
    prompt = f"{star.name} takes the {test} test. How many dice does he pass?"
    return int(
        (
            yield from choose(
                table, star, "free-will", prompt, _PASSES, rule="SA-008", slot="passes"
            )
        ).value
    )


def reaction_pool(table: Battle, figure: Piece, in_cover: bool) -> tuple[Modifier, ...]:
    """SA-042."""
    sheet, unit = sheet_of(table, figure), table.units[figure.unit]
    weak = is_figure(figure) and 2 * fighting_strength(table, unit) <= unit[t.STRENGTH]
    return modifiers(
        ("in cover", sheet.cover_dice * in_cover),
        ("half strength", -sheet.half_strength_dice * weak),
    )


def threat_from(figure: Piece, causes: Sequence[Piece]) -> Point | None:
    placed = [cause for cause in causes if cause.position is not None]
    return nearest_to(figure.at, placed).at if placed else None


def cohesion_test(fight: Fight, group: Group, causes: Sequence[Piece]) -> Procedure[None]:
    """SA-048: the whole group tests on its soldiers' Rep and its majority's cover."""
    table, sight = fight.table, Sight(fight.table)
    group = sorted((p for p in group if is_up(p) and is_figure(p)), key=seniority)
    if not group:
        return
    sheet, unit = sheet_of(table, group[0]), table.units[group[0].unit]
    row = (
        sheet.cohesion_under_half
        if 2 * fighting_strength(table, unit) < unit[t.STRENGTH]
        else sheet.cohesion
    )
    grunts, leavers = [figure for figure in group if not figure[t.STAR]], []
    for star in group:
        if star[t.STAR] and row[(yield from free_will(table, star, "Cohesion"))] == 1:
            leavers.append(star)
    if grunts:
        covered = 2 * sum(sight.in_cover(p, threat_from(p, causes)) for p in group) > len(group)
        pool = reaction_pool(table, group[0], covered)
        dice = troops_of(table, group[0]).reaction_dice + net(pool)
        passed = pass_dice(
            table, "SA-048", pool_purpose("for Cohesion", pool), unit, soldiers_rep(grunts), dice
        )
        if one_in := row[min(MOST_PASSES, passed + leader_die(table, group))]:
            leavers += yield from _choose_leavers(
                table, group[0], grunts, max(1, len(group) // one_in)
            )
    yield from leave_battlefield(fight, leavers, causes)


def _choose_leavers(
    table: Battle, leader: Piece, grunts: Sequence[Piece], count: int
) -> Procedure[list[Piece]]:
    if count >= len(grunts):
        return list(grunts)
    spare = sorted(grunts, key=lambda p: (p[t.RANK], bool(p[t.ASSET]), -distance(p.at, leader.at)))
    options = [Option(CHOOSE, [SomeOf("pieces", grunts, count, count)])]
    default = Command(CHOOSE.name, {"pieces": [figure.id for figure in spare[:count]]})
    answer = yield from ask(
        table,
        leader,
        "leavers",
        f"Choose {count} to leave the battlefield.",
        options,
        rule="SA-048",
        default=default,
    )
    return named_pieces(table, answer.some("pieces"))


def leave_battlefield(
    fight: Fight,
    leavers: Sequence[Piece],
    causes: Sequence[Piece],
    *,
    only: Callable[[Piece, str], bool] = lambda shooter, name: True,
) -> Procedure[None]:
    """SA-057, SA-129."""
    table = fight.table
    leavers = [piece for piece in leavers if is_up(piece)]
    if not leavers:
        return
    table.clear(leavers, t.MELEE)
    causers = [*filter(is_up, distinct(causes))]
    if bugs := [cause for cause in causers if is_bug(table, cause)]:
        yield from _free_hack(fight, bugs, [leaver for leaver in leavers if is_figure(leaver)])
    else:
        sight = Sight(table)
        aims = (
            Aim(sight, causer, active=False) for causer in causers if not in_melee(table, causer)
        )
        if able := [
            aim.shooter
            for aim in aims
            if any(
                only(aim.shooter, name) for leaver in leavers for name in aim.weapons_for(leaver)
            )
        ]:
            yield from _parting_shot(fight, able, leavers, only)
    alarm = Alarm()
    for leaver in filter(is_up, leavers):
        if is_vehicle(leaver):
            call_crisis(table, alarm, leaver, causers)
        take_off(table, leaver, "routed", "SA-057")
    fight.raise_alarm(alarm)


def _parting_shot(
    fight: Fight,
    able: Sequence[Piece],
    leavers: Sequence[Piece],
    only: Callable[[Piece, str], bool],
) -> Procedure[None]:
    def shoot(table: Battle, answer: Answer | None = None) -> Procedure[None]:
        fleeing = named_pieces(table, (leaver.id for leaver in leavers))
        shots = yield from plan_reaction(
            table, named_pieces(table, (p.id for p in able)), lambda _: fleeing, only=only
        )
        yield from fire_volley(fight if table is fight.table else Fight(table), shots, parting=True)

    estimate = Estimate(summary=f"{len(able)} fire at {len(leavers)} fleeing")
    options = [Option(t.HOLD_FIRE), Option(t.FIRE, estimate=lambda _: estimate, trial=shoot)]
    trigger = Trigger("leaving", leavers[0].id, f"{leavers[0].name} is leaving the battlefield.")
    answer = yield from ask(
        fight.table,
        able[0],
        "parting-shot",
        "Take a Parting Shot?",
        options,
        rule="SA-057",
        trigger=trigger,
    )
    if answer.verb is t.FIRE:
        yield from shoot(fight.table)


def _free_hack(fight: Fight, bugs: Sequence[Piece], leavers: Sequence[Piece]) -> Procedure[None]:
    harm = Harm(fight, "SA-129")
    for bug, leaver in zip(bugs, cycle(leavers), strict=False):
        fight.table.attack(bug, "jaws", leaver, "SA-129")
        harm.wound(
            leaver,
            Wound.of(
                look_up(fight.table, "SA-129", "for a Free Hack", bug, fight.charts.melee.free_hack)
            ),
            bug,
        )
    yield from harm.resolve(provokes=False)
