"""A round of melee (SA-084, SA-085, SA-127)."""

from collections import Counter
from collections.abc import Iterable, Sequence

from enfilade_engine.kernel import Modifier, Piece, Procedure, Roll, bearing, modifiers, net
from enfilade_engine.rulesets.star_army import terms as t
from enfilade_engine.rulesets.star_army.battle.damage import Harm, recover_gravely
from enfilade_engine.rulesets.star_army.battle.dice import pool_purpose, successes
from enfilade_engine.rulesets.star_army.battle.fight import Fight
from enfilade_engine.rulesets.star_army.battle.figures import (
    fears,
    fighters,
    foes,
    has_attribute,
    in_melee,
    is_bug,
    is_up,
    model,
    nearest_to,
    sheet_of,
)
from enfilade_engine.rulesets.star_army.battle.groups import seniority, soldiers_rep
from enfilade_engine.rulesets.star_army.battle.weapons import weapon_named
from enfilade_engine.rulesets.star_army.charts.weapons import ARMOURS
from enfilade_engine.rulesets.star_army.scenario import Battle


def _commonest(values: Iterable[int]) -> int:
    """Ties go to the higher."""
    counts = Counter(values)
    return max(counts, key=lambda value: (counts[value], value))


def _hands(table: Battle, figure: Piece) -> int:
    rules, guns = table.scenario.charts.melee, model(table, figure).weapons
    if not guns:
        return 0
    return rules.one_hand if weapon_named(table, guns[0]).one_handed else rules.two_hands


def melee_pool(
    table: Battle, ours: Sequence[Piece], theirs: Sequence[Piece], *, from_above: bool = False
) -> tuple[Modifier, ...]:
    rules, first = table.scenario.charts.melee, ours[0]
    pool = modifiers(
        ("Rep", soldiers_rep(ours)),
        ("weapons", _commonest(_hands(table, figure) for figure in ours)),
        (
            "enemy armour",
            _commonest(rules.against[[*map(str, ARMOURS)].index(foe[t.ARMOUR])] for foe in theirs),
        ),
        ("pieces", len(ours)),
        ("Death From Above", rules.death_from_above * from_above),
        ("Vicious", rules.vicious * has_attribute(table, first, "vicious")),
        ("Combat Artist", rules.combat_artist * has_attribute(table, first, "combat-artist")),
        ("Slight", rules.slight * has_attribute(table, first, "slight")),
        ("Fear", rules.fear * fears(table, first, theirs[0])),
        ("carrying wounded", rules.carrying * any(figure[t.CARRYING] for figure in ours)),
    )
    return (
        *pool,
        *modifiers(("Bugs", net(pool) * (rules.bug_multiplier - 1) * is_bug(table, first))),
    )


def engage(table: Battle, figures: Sequence[Piece]) -> int:
    """Puts the figures, and anyone whom they are fighting already, into one melee."""
    joined = {figure[t.MELEE] for figure in figures if in_melee(table, figure)}
    bout = 1 + max(piece[t.MELEE] for piece in table.pieces.values())
    for figure in (*figures, *(p for p in table.on_table() if p[t.MELEE] in joined)):
        table.set(figure, t.MELEE, bout)
        table.clear(figure, t.DUCKED, t.PRONE)
    return bout


def fight_round(fight: Fight, bout: int, side: str, *, from_above: bool = False) -> Procedure[None]:
    table, harm = fight.table, Harm(fight, "SA-085")
    ours = [figure for figure in fighters(table, side) if figure[t.MELEE] == bout]
    theirs = [figure for figure in foes(table, side) if figure[t.MELEE] == bout]
    if not ours or not theirs:
        return
    fight.finished.update(figure.id for figure in (*ours, *theirs))
    with table.action("melee", ours[0], "SA-084"):
        scores = []
        for band, enemy in ((ours, theirs), (theirs, ours)):
            for figure in band:
                table.turn(figure, bearing(figure.at, nearest_to(figure.at, enemy).at))
            table.attack(band[0], "melee", enemy[0], "SA-084")
            pool = melee_pool(table, band, enemy, from_above=from_above and band is ours)
            scores.append(
                successes(table, "SA-084", pool_purpose("in melee", pool), band[0], net(pool))
            )
        margin = scores[0] - scores[1]
        for band, enemy, deficit in ((ours, theirs, -margin), (theirs, ours, margin)):
            striker = max(enemy, key=lambda foe: foe[t.REP] == soldiers_rep(enemy))
            losses = _casualties(table, band, deficit if margin else 1)
            for casualty in losses:
                harm.wound(casualty, recover_gravely(table, casualty), striker)
            for figure in band if losses and sheet_of(table, band[0]).man_down else ():
                harm.alarm.add(figure, "man-down", enemy)
        yield from harm.resolve()


def _casualties(table: Battle, band: Sequence[Piece], count: int) -> list[Piece]:
    standing, fallen = sorted(band, key=seniority), []
    for _ in range(min(count, len(band))):
        soldiers = [figure for figure in standing if not figure[t.RANK]]
        if is_bug(table, band[0]):
            casualty = standing[-1]
        elif not soldiers or (
            standing[0][t.RANK]
            and Roll(table, "SA-085", "to hit a leader", band[0]).at_least(
                table.scenario.charts.melee.leader_hit_on
            )
        ):
            casualty = standing[0]
        else:
            casualty = Roll(table, "SA-085", "for who falls", band[0]).pick(soldiers)
        standing = [figure for figure in standing if figure is not casualty]
        fallen.append(casualty)
    return fallen


def tidy_melees(table: Battle) -> None:
    table.clear(
        [p for p in table.pieces.values() if p[t.MELEE] and not (is_up(p) and in_melee(table, p))],
        t.MELEE,
    )
