"""Voluntary movement, which stops for the In Sight tests that it causes (SA-045)."""

from collections.abc import Mapping, Sequence

from enfilade_engine.kernel import (
    ONE,
    Path,
    Piece,
    Procedure,
    has_room,
    split_path,
    stop_where_free,
    within,
)
from enfilade_engine.rulesets.star_army.battle.fight import Fight
from enfilade_engine.rulesets.star_army.battle.figures import foes, is_structure, is_up, is_vehicle
from enfilade_engine.rulesets.star_army.battle.going import free_spot, ground_for, others_than
from enfilade_engine.rulesets.star_army.battle.hazards import check_for_dead, go
from enfilade_engine.rulesets.star_army.battle.pairing import Runs
from enfilade_engine.rulesets.star_army.battle.reactions import settle
from enfilade_engine.rulesets.star_army.battle.sight import first_seen, sighting
from enfilade_engine.rulesets.star_army.scenario import Battle

_DETOUR = 6 * ONE


def travel(
    fight: Fight, runs: Runs, *, press_on: int | None = None, facing: int | None = None
) -> Procedure[dict[str, int]]:
    """Moves the pieces abreast along their paths. Gives what it cost each of them."""
    table = fight.table
    press_on = fight.charts.ranges.in_sight_move if press_on is None else press_on
    spent = dict.fromkeys((piece.id for piece, _ in runs), 0)
    movers = [piece for piece, _ in runs]
    while runs := [
        (p, path)
        for p, path in runs
        if len(path) > 1
        and is_up(p)
        and p.at == path[0]
        and p.id not in fight.halted
        and p.id not in fight.finished
    ]:
        seen_at, rests = first_seen(fight, runs), []
        for piece, path in runs:
            part, rest = (
                (path, path[-1:]) if seen_at is None else split_path(path, seen_at + press_on)
            )
            if len(rest) == 1:
                part = stop_where_free(piece, part, others_than(table, piece))
            spent[piece.id] += ground_for(table, piece).cost(part) or 0
            yield from go(
                fight, piece, part, facing if len(rest) == 1 or is_vehicle(piece) else None
            )
            rests.append((piece, rest))
        yield from show_themselves(fight, [piece for piece, _ in runs])
        runs = rests
    _untangle(table, movers)
    yield from check_for_dead(fight, movers)
    yield from settle(fight)
    return spent


def show_themselves(fight: Fight, movers: Sequence[Piece]) -> Procedure[None]:
    fight.raise_alarm(sighting(fight, movers))
    yield from fight.meet_markers(fight)
    yield from settle(fight)


def _untangle(table: Battle, movers: Sequence[Piece]) -> None:
    """A piece that was halted while passing through another steps aside."""
    for piece in filter(is_up, movers):
        if not has_room(piece, others_than(table, piece)) and (
            spot := free_spot(table, piece, piece.at, 4 * ONE)
        ):
            table.move(piece, (piece.at, spot), piece.facing)


def blockers_for(table: Battle, piece: Piece, reach: int) -> list[Piece]:
    """Enemies stand in the way; friends make room."""
    return [
        foe
        for foe in foes(table, piece.side)
        if not is_structure(foe) and within(piece, foe, reach)
    ]


def keep_station(
    table: Battle, movers: Sequence[Piece], path: Path, allowance: Mapping[str, int]
) -> Runs:
    """Each mover follows the first one's path from its own place, as far as it can."""
    runs = []
    heading = path[-1] - path[0]
    for piece in sorted(movers, key=lambda p: -(p.at.x * heading.x + p.at.y * heading.y)):
        reach = allowance[piece.id]
        ground, shift = ground_for(table, piece), piece.at - path[0]
        own = (
            piece.at,
            *(table.terrain.clamp(point + shift, piece.base.inner_radius) for point in path[1:]),
        )
        part = ground.as_far_as(own, reach)
        if part[-1] != own[-1] and (ground.cost(part) or 0) < reach - ONE // 10:
            part = ground.find(piece.at, own[-1], reach + _DETOUR) or part
        runs.append(
            (
                piece,
                ground_for(table, piece, barred_by=blockers_for(table, piece, reach)).as_far_as(
                    part, reach
                ),
            )
        )
    return runs
