"""Groups, leaders and the chain of command (SA-031 to SA-036)."""

from collections import Counter
from collections.abc import Iterable, Sequence
from functools import partial
from itertools import product

from enfilade_engine.kernel import Piece, linked_groups, within
from enfilade_engine.rulesets.star_army import terms as t
from enfilade_engine.rulesets.star_army.battle.dice import pass_dice
from enfilade_engine.rulesets.star_army.battle.figures import (
    COMPANY_COMMANDER,
    PLATOON_LEADER,
    among,
    fighters,
    is_figure,
    is_fit,
    is_present,
    is_up,
    sorted_into,
    troops_of,
    whereabouts,
)
from enfilade_engine.rulesets.star_army.battle.sight import Sight
from enfilade_engine.rulesets.star_army.scenario import Battle

Group = list[Piece]


def team_of(piece: Piece) -> str:
    return piece[t.TEAM] or piece.unit


def are_linked(table: Battle, a: Piece, b: Piece) -> bool:
    if a.carrier or b.carrier:
        return whereabouts(table, a) is whereabouts(table, b)
    if a.position is None or b.position is None:
        return False
    ranges = table.scenario.charts.ranges
    if troops_of(table, a).com_linked and troops_of(table, b).com_linked:
        return within(a, b, ranges.com_link)
    return within(a, b, ranges.cohesion) and Sight(table).is_open(a, a.at, b.at)


def groups_among(table: Battle, pieces: Iterable[Piece]) -> list[Group]:
    """The chains within each squad or fire team, each with its senior figure first."""
    return [
        sorted(group, key=seniority)
        for team in sorted_into(pieces, team_of)
        for group in linked_groups(team, partial(are_linked, table))
    ]


def seniority(piece: Piece) -> tuple[int, int]:
    return -piece[t.RANK], -piece[t.REP]


def teammates(table: Battle, piece: Piece) -> list[Piece]:
    team = team_of(piece)
    return [
        p for p in table.pieces.values() if p.side == piece.side and is_up(p) and team_of(p) == team
    ]


def group_of(table: Battle, piece: Piece) -> Group:
    return next(
        (group for group in groups_among(table, teammates(table, piece)) if among(piece, group)),
        [piece],
    )


def soldiers_rep(group: Sequence[Piece]) -> int:
    junior = min(piece[t.RANK] for piece in group)
    return Counter(piece[t.REP] for piece in group if piece[t.RANK] == junior).most_common(1)[0][0]


def _platoon(table: Battle, piece: Piece) -> str:
    return table.units[piece.unit].parent


def officers(table: Battle, side: str) -> list[Piece]:
    """SA-036: whoever now leads the company and each platoon, most senior first."""
    leaders = [
        p
        for p in table.pieces.values()
        if p.side == side and p[t.RANK] and is_fit(p) and is_present(table, p)
    ]
    ranks = [
        p[t.RANK]
        for p in table.pieces.values()
        if p.side == side and (p.position or p.carrier or p.removed)
    ]
    if max(ranks, default=0) < PLATOON_LEADER:
        return []
    commanded = {
        _platoon(table, p)
        for p in table.pieces.values()
        if p.side == side and p[t.RANK] == PLATOON_LEADER and (p.position or p.carrier or p.removed)
    }
    leaders.sort(key=lambda leader: -leader[t.RANK])
    company = leaders[:1] if COMPANY_COMMANDER in ranks else []
    platoons = sorted_into((p for p in leaders if not among(p, company)), partial(_platoon, table))
    return company + [
        platoon[0] for platoon in platoons if _platoon(table, platoon[0]) in commanded
    ]


def commanders(table: Battle, groups: Sequence[Group]) -> list[Piece]:
    """SA-033: for each of a side's groups, the senior leader that it is joined to."""
    heads = [group[0] for group in groups]
    chiefs = officers(table, heads[0].side) if len(groups) > 1 else []
    has_company = (
        any(
            p[t.RANK] == COMPANY_COMMANDER and p.side == heads[0].side
            for p in table.pieces.values()
        )
        if chiefs
        else False
    )

    def touch(a: Group, b: Group) -> bool:
        return any(are_linked(table, ours, theirs) for ours, theirs in product(a, b))

    for chief in reversed(chiefs):
        everyone = has_company and chief is chiefs[0]
        loose = [
            i
            for i, g in enumerate(groups)
            if is_figure(g[0]) and (everyone or _platoon(table, g[0]) == _platoon(table, chief))
        ]
        joined = [i for i in loose if among(chief, groups[i])]
        for index in joined:
            heads[index] = chief
            joined += [i for i in loose if i not in joined and touch(groups[index], groups[i])]
    return heads


def leader_with(table: Battle, group: Group) -> Piece | None:
    """SA-035: who gives the group its Leader Die. A soldier who has stepped up gives none."""
    head = group[0]
    if _platoon(table, head) and officers(table, head.side):
        groups = groups_among(table, (p for p in fighters(table, head.side) if is_figure(p)))
        head = next(
            (
                chief
                for g, chief in zip(groups, commanders(table, groups), strict=True)
                if among(head, g)
            ),
            head,
        )
    return head if head[t.RANK] and is_fit(head) else None


def leader_die(table: Battle, group: Group) -> int:
    leader = leader_with(table, group)
    return pass_dice(table, "SA-035", "the Leader Die", leader, leader[t.REP], 1) if leader else 0


def main_body(table: Battle, group: Group) -> Piece | None:
    """SA-034: the figure that a group cut off from its leader must make for."""
    senior = min(teammates(table, group[0]), key=seniority, default=None)
    if (
        senior is None
        or not senior[t.RANK]
        or any(figure[t.RANK] >= senior[t.RANK] for figure in group)
    ):
        return None
    return None if among(senior, group_of(table, group[0])) else senior
