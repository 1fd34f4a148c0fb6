"""Working towards a mission's end: reconnoitring, and leaving the table (SA-179, SA-180)."""

from collections.abc import Iterator, Sequence
from functools import partial

from enfilade_engine.kernel import (
    ONE,
    Answer,
    Option,
    Piece,
    Point,
    Procedure,
    Side,
    distance,
    edge_point,
    in_arc,
)
from enfilade_engine.rulesets.star_army import terms as t
from enfilade_engine.rulesets.star_army.battle.activation import Activation
from enfilade_engine.rulesets.star_army.battle.figures import (
    OUT_OF_THE_FIGHT,
    SOLDIER,
    among,
    foes,
    is_figure,
    is_present,
    is_up,
    is_vehicle,
    markers_of,
    named_pieces,
    nearest_to,
    take_off,
)
from enfilade_engine.rulesets.star_army.battle.going import ground_for
from enfilade_engine.rulesets.star_army.battle.orders import Order
from enfilade_engine.rulesets.star_army.battle.slots import ids_of, some_of
from enfilade_engine.rulesets.star_army.missions.aircraft import (
    call_evac,
    leaves_only_by_air,
    may_call_evac,
)
from enfilade_engine.rulesets.star_army.missions.sections import (
    far_edge,
    mission_sides,
    section_at,
    section_centre,
)
from enfilade_engine.rulesets.star_army.scenario import Battle

_PATROLLED = (1, 2, 3)


def within_reach_of_edge(act: Activation, edge: str) -> list[Piece]:
    table = act.table
    return [
        piece
        for piece in act.movers
        if distance(piece.at, brink := edge_point(table, edge, piece.at)) <= act.left(piece)
        and ground_for(table, piece).affords(
            (piece.at, table.terrain.clamp(brink, piece.base.inner_radius)),
            act.left(piece) - piece.base.inner_radius,
        )
        and (
            not is_vehicle(piece)
            or in_arc(piece.at, piece.facing, 2 * act.fight.charts.vehicles.steering, brink)
        )
    ]


def leave_by(act: Activation, pieces: Sequence[Piece], edge: str) -> Procedure[None]:
    table = act.table
    yield from act.run(
        [
            (p, (p.at, table.terrain.clamp(edge_point(table, edge, p.at), p.base.inner_radius)))
            for p in pieces
        ]
    )
    for piece in pieces:
        if among(piece, act.able) and piece.id not in act.fight.halted:
            take_off(
                table,
                piece,
                "withdrawn" if edge == table.sides[piece.side].edge else "exited",
                "SA-180",
            )
    act.fight.halted.update(ids_of(pieces))


def _leads(figure: Piece) -> bool:
    rank = figure[t.RANK]
    return figure[t.STAR] or rank > SOLDIER


def scouting(table: Battle, group: Sequence[Piece]) -> list[tuple[str, int]]:
    """Each leader who stands near the far edge on a Patrol, with his section."""
    if table.state[t.MISSION] != "patrol" or group[0].side != mission_sides(table)[0].id:
        return []
    line = table.state.depth - table.scenario.charts.missions.patrol_depth
    return [
        (p.id, section_at(table, p.at))
        for p in group
        if is_up(p) and is_figure(p) and _leads(p) and p.at.y + p.base.radius >= line
    ]


def note_reconnaissance(
    table: Battle, group: Sequence[Piece], at_start: Sequence[tuple[str, int]]
) -> None:
    for scout in scouting(table, group):
        if (
            scout in at_start
            and scout[1] in _PATROLLED
            and scout[1] not in table.state[t.RECONNOITRED]
        ):
            table.set(table.state, t.RECONNOITRED, (*table.state[t.RECONNOITRED], scout[1]))
            table.set(table.state, t.LEFT_EARLY, leaders_gone_home(table))


def leaders_gone_home(table: Battle) -> int:
    side = mission_sides(table)[0].id
    return sum(
        p.side == side and p.removed in ("withdrawn", "evacuated") and is_figure(p) and _leads(p)
        for p in table.pieces.values()
    )


def patrol_is_complete(table: Battle) -> bool:
    return len(table.state[t.RECONNOITRED]) == len(_PATROLLED)


def disclose_objectives(table: Battle) -> None:
    """SA-180: an attacker owns up to his objective when the mission ends."""
    for side in mission_sides(table):
        if side[t.AIM]:
            aim = "break through" if side[t.AIM] == "exit" else "clear the table"
            table.note("SA-180", f"The objective of {side.name} was to {aim}.")


def _way_out(table: Battle, side: Side) -> str:
    """The edge by which the side means to leave now, if any."""
    if table.state[t.MISSION] == "patrol" and side is mission_sides(table)[0]:
        led = any(
            p.side == side.id
            and is_figure(p)
            and _leads(p)
            and not p.removed
            and p[t.STATUS] != OUT_OF_THE_FIGHT
            and is_present(table, p)
            for p in table.pieces.values()
        )
        return side.edge if patrol_is_complete(table) or not led else ""
    return far_edge(table, side.id) if side[t.AIM] == "exit" else ""


def goals_for(act: Activation) -> list[Point]:
    """Places worth heading for: a hint to bots and frontends, and no rule."""
    table, side, here = act.table, act.table.sides[act.side], act.able[0].at
    if edge := _way_out(table, side):
        ships = [p.at for p in table.friends(side.id) if p[t.FLIGHT] == "boarding"]
        return ships or [here if leaves_only_by_air(table, side) else edge_point(table, edge, here)]
    if table.state[t.MISSION] == "patrol" and side is mission_sides(table)[0]:
        posts = [
            Point(section_centre(table, s).x, table.state.depth - 2 * ONE)
            for s in _PATROLLED
            if s not in table.state[t.RECONNOITRED]
        ]
        return [min(posts, key=lambda post: distance(here, post))]
    enemies = [*foes(table, side.id), *markers_of(table, table.opponent(side.id).id)]
    return [nearest_to(here, enemies).at] if enemies else []


def mission_orders(act: Activation) -> Iterator[Order]:
    table, side = act.table, act.table.sides[act.side]
    if not table.state[t.MISSION] or not act.able or act.engaged:
        return
    way_out = _way_out(table, side)
    if is_figure(act.able[0]) and may_call_evac(table, act.able):
        verb = t.CALL_PICKUP if way_out and leaves_only_by_air(table, side) else t.CALL_EVAC
        yield Order(Option(verb, rule="SA-174"), lambda _: call_evac(table, side), minor=True)
    for edge in (
        () if leaves_only_by_air(table, side) else dict.fromkeys(filter(None, (way_out, side.edge)))
    ):
        if leavers := within_reach_of_edge(act, edge):
            option = Option(
                t.EXIT if edge == way_out else t.WITHDRAW, [some_of(leavers)], rule="SA-179"
            )
            yield Order(option, partial(_leave, act, edge), minor=edge != way_out)


def _leave(act: Activation, edge: str, answer: Answer) -> Procedure[None]:
    return leave_by(act, named_pieces(act.table, answer.some("pieces")), edge)
