"""Which groups may act on a side's die, and in what order (SA-037, SA-038)."""

from collections.abc import Mapping, Sequence

from enfilade_engine.kernel import Piece, Side
from enfilade_engine.rulesets.star_army import terms as t
from enfilade_engine.rulesets.star_army.battle.figures import (
    PATCHED_UP,
    STUNNED,
    among,
    is_fit,
    is_present,
    named_pieces,
    whereabouts,
)
from enfilade_engine.rulesets.star_army.battle.groups import (
    Group,
    are_linked,
    commanders,
    groups_among,
    officers,
    team_of,
)
from enfilade_engine.rulesets.star_army.scenario import Battle


def _able(table: Battle, side: str) -> list[Piece]:
    return [
        p
        for p in table.pieces.values()
        if p.side == side
        and not p.hidden
        and is_fit(p)
        and is_present(table, p)
        and not (p.carrier and whereabouts(table, p).role == "aircraft")
    ]


def _waiting(side: Side) -> dict[str, int]:
    listed = side[t.WAITING]
    return {str(piece): int(rep) for piece, rep in zip(listed[::2], listed[1::2], strict=True)}


def _set_waiting(table: Battle, side: Side, waiting: Mapping[str, int]) -> None:
    table.set(side, t.WAITING, tuple(item for entry in waiting.items() for item in entry))


def _activation_reps(table: Battle, side: str) -> dict[str, tuple[int, Piece]]:
    groups = groups_among(table, _able(table, side))
    return {
        piece.id: (chief[t.REP], chief)
        for group, chief in zip(groups, commanders(table, groups), strict=True)
        for piece in group
    }


def call_roll(table: Battle, side: Side) -> None:
    """Opens the side's phase. SA-058: a stunned figure spends an activation doing nothing."""
    die, reps = side[t.DIE], _activation_reps(table, side.id)
    waiting = {piece: rep for piece, (rep, _) in reps.items() if rep >= die}
    leaders = [piece for piece in named_pieces(table, waiting) if piece[t.RANK]]
    coming_round = []
    for figure in table.friends(side.id):
        if figure[t.STATUS] in (STUNNED, PATCHED_UP):
            led = [
                waiting[p.id]
                for p in leaders
                if team_of(p) == team_of(figure) and are_linked(table, p, figure)
            ]
            if (rep := max([figure[t.REP], *led])) < die:
                continue
            if figure[t.STATUS] == STUNNED:
                coming_round.append(figure.id)
            else:
                table.clear(figure, t.STATUS)
                waiting[figure.id] = max(led, default=rep)
    _set_waiting(table, side, waiting)
    table.set(side, t.COMING_ROUND, tuple(coming_round))


def close_roll(table: Battle, side: Side) -> None:
    for figure in named_pieces(table, side[t.COMING_ROUND]):
        if figure[t.STATUS] == STUNNED and figure.on_table:
            table.clear(figure, t.STATUS)
    table.clear(side, t.WAITING, t.ACTED, t.COMING_ROUND, t.SWARMED)


def next_groups(table: Battle, side: Side) -> list[Group]:
    """Those that tie for the highest Rep among the groups yet to act."""
    waiting = _waiting(side)
    able = [piece for piece in _able(table, side.id) if piece.id in waiting]
    best = max((waiting[piece.id] for piece in able), default=0)
    return groups_among(table, (piece for piece in able if waiting[piece.id] == best))


def strike_off(table: Battle, side: Side, group: Sequence[Piece]) -> None:
    done = [piece.id for piece in group]
    _set_waiting(
        table, side, {piece: rep for piece, rep in _waiting(side).items() if piece not in done}
    )
    table.set(side, t.ACTED, (*side[t.ACTED], *done))


def pick_up_squads(table: Battle, side: Side, group: Group) -> None:
    """SA-033: an officer activates the squads that he has just reached."""
    if any(among(officer, group) for officer in officers(table, side.id)):
        reps = _activation_reps(table, side.id).items()
        reached = {
            piece: rep
            for piece, (rep, chief) in reps
            if among(chief, group) and rep >= side[t.DIE] and piece not in side[t.ACTED]
        }
        _set_waiting(table, side, reached | _waiting(side))
