"""One piece's passage over the ground, and what may harm it on the way."""

from collections.abc import Sequence
from functools import partial
from itertools import pairwise

from enfilade_engine.kernel import (
    ONE,
    Area,
    Path,
    Piece,
    Point,
    Procedure,
    Roll,
    first_where,
    gap_to_outline,
    modifiers,
    split_path,
    touches,
    within,
)
from enfilade_engine.rulesets.star_army import terms as t
from enfilade_engine.rulesets.star_army.battle.armour import penetrate
from enfilade_engine.rulesets.star_army.battle.blasts import explode
from enfilade_engine.rulesets.star_army.battle.damage import Harm, finish_off
from enfilade_engine.rulesets.star_army.battle.dice import chance, half_d6, pass_dice
from enfilade_engine.rulesets.star_army.battle.fight import Fight
from enfilade_engine.rulesets.star_army.battle.figures import (
    OUT_OF_THE_FIGHT,
    army_of,
    is_bug,
    is_figure,
    is_marker,
    is_up,
    is_vehicle,
    nearest_to,
    troops_of,
)
from enfilade_engine.rulesets.star_army.battle.shooting import shelter_of, total_needed
from enfilade_engine.rulesets.star_army.battle.sight import Sight
from enfilade_engine.rulesets.star_army.battle.weapons import impact_against, weapon_named
from enfilade_engine.rulesets.star_army.scenario import Battle


def go(fight: Fight, piece: Piece, path: Path, facing: int | None = None) -> Procedure[None]:
    table = fight.table
    if len(path) < 2 or not is_up(piece):
        return
    mine = _mine_on(table, piece, path)
    if mine:
        path = mine[1]
        fight.halted.add(piece.id)
    crossed = [crossing.area for a, b in pairwise(path) for crossing in table.terrain.along(a, b)]
    entered = [area for area in crossed if not area.outline.contains(path[0])]
    yield from _arrive(fight, piece, path, facing, mine[0] if mine else None, entered)


def land(fight: Fight, figure: Piece, spot: Point) -> Procedure[None]:
    """A jump clears everything but what lies where it ends."""
    table = fight.table
    mine = next(
        (area for area in _mines_for(table, figure) if _treads_on(figure, area, spot)), None
    )
    yield from _arrive(fight, figure, (figure.at, spot), None, mine, table.terrain.at(spot))


def _arrive(
    fight: Fight,
    piece: Piece,
    path: Path,
    facing: int | None,
    mine: Area | None,
    entered: Sequence[Area],
) -> Procedure[None]:
    table = fight.table
    table.clear(piece, t.PRONE, t.DUCKED, t.MELEE, t.EMPLACED, t.SET_UP_WORK, t.STOPPED)
    table.move(piece, path, facing)
    if mine:
        table.reveal(mine)
        table.lift(mine)
        yield from detonate(fight, mine[t.WEAPON], piece)
    for area in entered:
        if (
            area.kind == t.FLAMES.name
            and is_up(piece)
            and not is_marker(piece)
            and (piece.id, area[t.WEAPON]) not in fight.burnt
        ):
            fight.burnt.add((piece.id, area[t.WEAPON]))
            yield from impersonal_shot(fight, area[t.WEAPON], piece, "SA-060")


def _mines_for(table: Battle, piece: Piece) -> list[Area]:
    """The enemy mines that the piece could set off."""
    return [
        area
        for area in table.areas.values()
        if area.kind == t.MINE.name
        and area.side != piece.side
        and not is_marker(piece)
        and area[t.WEAPON]
        and (is_vehicle(piece) or weapon_named(table, area[t.WEAPON]).blast)
    ]


def _mine_on(table: Battle, piece: Piece, path: Path) -> tuple[Area, Path] | None:
    """The first mine that the piece would set off, and its path that far."""
    struck = []
    for area in _mines_for(table, piece):
        reached = first_where(path, partial(_treads_on, piece, area), ONE // 2)
        if reached is not None:
            struck.append((reached, area))
    if not struck:
        return None
    reached, area = min(struck, key=lambda entry: entry[0])
    return area, split_path(path, reached)[0]


def _treads_on(piece: Piece, mine: Area, at: Point) -> bool:
    return touches(piece.footprint(at), mine.outline)


def detonate(fight: Fight, name: str, victim: Piece) -> Procedure[None]:
    """SA-158."""
    harm = Harm(fight, "SA-158")
    fight.table.attack(None, name, victim.at, "SA-158")
    explode(harm, name, victim.at, None, hits_vehicles=True)
    yield from harm.resolve()


def impersonal_shot(fight: Fight, name: str, target: Piece, rule: str) -> Procedure[None]:
    """One die from a shooter who is not on the table."""
    table, harm = fight.table, Harm(fight, rule)
    table.attack(None, name, target, rule)
    needed = total_needed(table, shelter_of(Sight(table), target, None))
    hit = Roll(
        table,
        rule,
        "to hit",
        target,
        modifiers=modifiers(("Rep", fight.charts.shooting.impersonal_rep)),
    ).at_least(needed)
    if is_figure(target) and hit:
        harm.hit(target, impact_against(table, name, target), weapon=name)
    elif is_figure(target):
        harm.miss(target, weapon=name)
    elif hit:
        penetrate(harm, target, impact_against(table, name, target), None)
    yield from harm.resolve()


def check_for_dead(fight: Fight, movers: Sequence[Piece]) -> Procedure[None]:
    """SA-119: Hishen bodies and ruins that the movers have come close to."""
    table, reach = fight.table, fight.charts.ranges.check_for_dead
    checkers = [
        p
        for p in movers
        if is_figure(p) and not is_bug(table, p) and not troops_of(table, p).feigns_death
    ]
    if not checkers:
        return
    side = checkers[0].side
    for body in list(table.pieces.values()):
        down = body.removed == "killed" or (not body.removed and body[t.STATUS] == OUT_OF_THE_FIGHT)
        if (
            down
            and body.side != side
            and body.position
            and not body[t.CHECKED]
            and troops_of(table, body).feigns_death
            and (near := [p for p in checkers if is_up(p) and within(p, body, reach)])
        ):
            table.set(body, t.CHECKED, True)
            checker = nearest_to(body.at, near)
            if not body.removed:
                yield from finish_off(table, body, checker, "SA-119")
            if body.removed == "killed":
                yield from _check(fight, checker, body.at, body.profile)
    for ruin in [
        area for area in table.areas.values() if area[t.UNCHECKED] and area[t.DUG_BY] != side
    ]:
        if near := [p for p in checkers if is_up(p) and gap_to_outline(p, ruin.outline) <= reach]:
            table.clear(ruin, t.UNCHECKED)
            soldier = fight.charts.troops[army_of(table, ruin[t.DUG_BY]).troops].squad[-1]
            for _ in range(half_d6(table, "SA-119", "for bodies in the ruins")):
                if near := [p for p in near if is_up(p)]:
                    yield from _check(
                        fight, nearest_to(ruin.outline.centre, near), ruin.outline.centre, soldier
                    )


def _check(fight: Fight, checker: Piece, at: Point, profile: str) -> Procedure[None]:
    table, harm = fight.table, Harm(fight, "SA-119")
    guns = table.scenario.profiles[profile].weapons
    passed = pass_dice(table, "SA-119", "to check for dead", checker, checker[t.REP], never=6)
    if not passed:
        table.attack(None, "frag-grenade", at, "SA-119")
        explode(harm, "frag-grenade", at, None)
    elif passed == 1 and guns and chance(table, "SA-119", "for a final shot", checker, 1):
        table.attack(None, guns[0], checker, "SA-119")
        harm.hit(checker, impact_against(table, guns[0], checker), weapon=guns[0])
    yield from harm.resolve()
