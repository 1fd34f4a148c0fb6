"""Forced moves into cover, and fetching the wounded on the way (SA-055, SA-087)."""

from collections.abc import Sequence
from itertools import islice

from enfilade_engine.kernel import (
    ONE,
    Path,
    Piece,
    Point,
    Procedure,
    distance,
    has_room,
    path_length,
    split_path,
    stop_where_free,
    within,
)
from enfilade_engine.rulesets.star_army import terms as t
from enfilade_engine.rulesets.star_army.battle.charging import (
    choose_fast_movers,
    most_fast_move,
    roll_fast_move,
)
from enfilade_engine.rulesets.star_army.battle.fight import Fight
from enfilade_engine.rulesets.star_army.battle.figures import (
    OUT_OF_THE_FIGHT,
    distinct,
    is_up,
    normal_move,
    wears_bta,
)
from enfilade_engine.rulesets.star_army.battle.going import can_stand, others_than, shelters, way_to
from enfilade_engine.rulesets.star_army.battle.hazards import go
from enfilade_engine.rulesets.star_army.battle.sight import Sight, first_seen, note_seen, sighting
from enfilade_engine.rulesets.star_army.scenario import Battle

_PLACES_TRIED = 4


def way_to_cover(
    table: Battle, piece: Piece, threat: Point | None, reach: int, start: Point | None = None
) -> Path | None:
    """The shortest way to a place that is sheltered or hidden from the threat."""
    sight, start = Sight(table), start or piece.at
    if sight.cover_at(start, threat) or (
        threat and not sight.is_open(piece, start, threat) and shelters(table, start, ONE)
    ):
        return (start,)
    others = [p for p in others_than(table, piece) if distance(start, p.at) <= reach + 4 * ONE]
    safe = (
        spot
        for spot in shelters(table, start, reach)
        if can_stand(table, piece, spot)
        and sight.cover_at(spot, threat)
        and has_room(piece.footprint(spot), others)
    )
    return next(
        filter(
            None, (way_to(table, piece, spot, reach, start) for spot in islice(safe, _PLACES_TRIED))
        ),
        None,
    )


def duck_back(
    fight: Fight, figure: Piece, threat: Point | None, reach: int | None = None
) -> Procedure[None]:
    """A figure that is seen on the way stops there until the tests that it causes are over."""
    table = fight.table
    fight.finished.add(figure.id)
    path = way_to_cover(
        table, figure, threat, fight.charts.ranges.duck_back if reach is None else reach
    )
    if path is None:
        table.set(figure, t.PRONE, True)
        return
    if len(path) > 1:
        note_seen(fight, [figure])
        seen_at = first_seen(fight, [(figure, path)], 2 * ONE, by_markers=False)
        if seen_at is not None and seen_at < path_length(path):
            part, fight.ducking[figure.id] = split_path(path, seen_at)
            yield from go(fight, figure, part, figure.facing)
            fight.raise_alarm(sighting(fight, [figure]))
            return
    yield from finish_ducking(fight, figure, path)


def finish_ducking(fight: Fight, figure: Piece, path: Path) -> Procedure[None]:
    yield from go(
        fight,
        figure,
        stop_where_free(figure, path, others_than(fight.table, figure)),
        figure.facing,
    )
    if is_up(figure):
        fight.table.set(figure, t.DUCKED, True)


def wounded_near(table: Battle, figure: Piece, reach: int) -> list[Piece]:
    return [
        p
        for p in table.pieces.values()
        if p.side == figure.side
        and p.on_table
        and p[t.STATUS] == OUT_OF_THE_FIGHT
        and within(p, figure, reach)
    ]


def lift_casualty(table: Battle, casualty: Piece, bearers: Sequence[Piece]) -> None:
    table.carry(casualty, bearers[0])
    for bearer in bearers:
        table.set(bearer, t.CARRYING, casualty.id)


def bearers_for(table: Battle, casualty: Piece, volunteers: Sequence[Piece]) -> list[Piece]:
    """SA-017: the nearest free figure or, for a casualty in BTA, the nearest two in BTA."""
    free = sorted(
        (p for p in volunteers if is_up(p) and not p[t.CARRYING]),
        key=lambda p: distance(p.at, casualty.at),
    )
    if not wears_bta(table, casualty):
        return free[:1]
    suited = [figure for figure in free if wears_bta(table, figure)][:2]
    return suited if len(suited) == 2 else []


def retrieve_wounded(
    fight: Fight, figures: Sequence[Piece], threat: Point | None
) -> Procedure[list[Piece]]:
    """Those nearest fetch any wounded who lie exposed, and end ducked back. Gives who went."""
    table, sight, reach = fight.table, Sight(fight.table), fight.charts.ranges.reaction
    went: list[Piece] = []
    for casualty in distinct(p for figure in figures for p in wounded_near(table, figure, reach)):
        near = [
            p for p in figures if within(p, casualty, reach) and sight.is_open(p, p.at, casualty.at)
        ]
        bearers, lay_at = bearers_for(table, casualty, near), casualty.at
        if not bearers or sight.cover_at(lay_at, threat):
            continue
        lift_casualty(table, casualty, bearers)
        for bearer in bearers:
            left = normal_move(table, bearer) - distance(bearer.at, lay_at)
            path = way_to(table, bearer, lay_at, normal_move(table, bearer)) or (bearer.at,)
            yield from go(
                fight,
                bearer,
                stop_where_free(bearer, path, others_than(table, bearer)),
                bearer.facing,
            )
            if is_up(bearer):
                if (
                    not way_to_cover(table, bearer, threat, left)
                    and (most := most_fast_move(table, bearer))
                    and way_to_cover(table, bearer, threat, left + most)
                ):
                    prompt = f"{bearer.name} is short of cover. Name him to take a Fast Move."
                    if (yield from choose_fast_movers(table, [bearer], prompt, "SA-087")):
                        left += roll_fast_move(table, bearer)
                yield from duck_back(fight, bearer, threat, left)
        went += bearers
    return went
