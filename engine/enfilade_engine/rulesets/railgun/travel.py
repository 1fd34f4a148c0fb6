"""Carrying out a move, an inch at a time, under the enemy's eyes and guns."""

from collections.abc import Callable
from typing import NamedTuple

from enfilade_engine.kernel import (
    ONE,
    ROUNDING,
    Ground,
    Path,
    Piece,
    Point,
    Procedure,
    crossed_by,
    final_heading,
    first_where,
    has_room,
    is_declining,
    legs_along,
    path_length,
    split_path,
    spots_around,
    touching_any,
)
from enfilade_engine.kernel.geometry.bases import near_point
from enfilade_engine.rulesets.railgun import terms as t
from enfilade_engine.rulesets.railgun.firing import Fire, snap_fire
from enfilade_engine.rulesets.railgun.going import (
    HIGH_ELEVATION,
    Manner,
    ground_for,
    skimming_height,
)
from enfilade_engine.rulesets.railgun.scenario import Battle
from enfilade_engine.rulesets.railgun.spotting import sightings, spot, spot_around
from enfilade_engine.rulesets.railgun.stands import (
    all_enemies,
    at_close_quarters,
    imagined,
    in_play,
    in_secret,
)
from enfilade_engine.rulesets.railgun.swamps import risk_sticking

_PROBE = ONE // 8
_FARTHEST_ASIDE = 3 * ONE


class Order(NamedTuple):
    stand: Piece
    path: Path
    manner: Manner
    facing: int


def heading(stand: Piece, path: Path, manner: Manner) -> int:
    about_turn = 180 * (manner == "reverse" and len(path) > 1)
    return (final_heading(path, stand.facing) + about_turn) % 360


def travel(table: Battle, order: Order) -> Procedure[None]:
    """RG-06. The stand goes as far as the enemy lets it."""
    stand, spent, travelled = order.stand, order.stand[t.SPENT], order.stand[t.TRAVELLED]
    ground = ground_for(table, stand, order.manner)
    path, stopped = _until_stopped(table, stand, order.path)
    if len(path) > 1:
        if not (travelled or stand.hidden):
            table.set(stand, t.STARTED_AT, (stand.at.x, stand.at.y))
        # It counts as moving from its first step, but its full cost would tell where it is bound.
        table.set(stand, t.TRAVELLED, max(travelled, 1))
    covered = yield from _run_the_gauntlet(table, order._replace(path=path))
    if stand.removed:
        return
    cost = _without_rounding(ground.cost(covered) or 0)
    table.set(stand, t.SPENT, spent + cost)
    table.set(stand, t.TRAVELLED, travelled + cost)
    if order.manner != "overfly" and risk_sticking(table, stand, covered, ground, spent):
        return
    stopped = stopped and covered[-1] == path[-1]
    _pull_aside(table, order, ground)
    if stopped:
        _stop(table, stand)
    elif not stand[t.PINNED]:
        table.turn(stand, order.facing)


def _without_rounding(cost: int) -> int:
    """A half move on the diagonal must not come to a hair over half."""
    excess = cost % (ONE // 2)
    return cost - excess if excess <= ROUNDING < cost else cost


def _pull_aside(table: Battle, order: Order, ground: Ground) -> None:
    """A stand cut short on top of another shifts clear, without making or breaking contact."""
    stand, charts = order.stand, table.scenario.charts
    others = [other for other in table.on_table() if other is not stand]
    if has_room(stand, others):
        return
    enemies = all_enemies(table, stand.side)
    reach = charts.strategic_distance if stand[t.STRATEGIC] else charts.close_combat_range
    is_near = _is_within(stand, [e for e in enemies if stand[t.STRATEGIC] or not e[t.HIGH]], reach)
    for at in spots_around(stand.at, _PROBE, _FARTHEST_ASIDE):
        if (
            has_room(stand.footprint(at), others)
            and is_near(at) == is_near(stand.at)
            and ground.cost((stand.at, at)) is not None
        ):
            table.move(stand, (stand.at, at), stand.facing, _elevation(table, order, at))
            spot_around(table, stand)
            return


def _run_the_gauntlet(table: Battle, order: Order) -> Procedure[Path]:
    """Gives the part of the path that was covered."""
    stand, enemy_side = order.stand, table.opponent(order.stand.side).id
    enemies = all_enemies(table, stand.side)
    watch: Fire | None = None

    def after(step: Path) -> Piece:
        facing = heading(stand, step, order.manner)
        return imagined(stand, step[-1], facing, _elevation(table, order, step[-1]))

    def is_eventful(step: Path) -> bool:
        nonlocal watch
        if sightings(table, there := after(step), enemies):
            return True
        if not stand[t.SPOTTED] or is_declining(table, enemy_side, "snap-fire"):
            return False
        watch = watch or Fire(table, in_play(table, enemy_side), "snap-fire")
        return in_secret(table) or watch.threatens(there)

    covered = order.path[:1]
    for leg in legs_along(order.path, ONE, is_eventful):
        covered, there = covered + leg.path[1:], after(leg.step)
        table.move(stand, leg.path, there.facing, there.elevation)
        spot_around(table, stand)
        if (yield from snap_fire(table, stand)):
            enemies, watch = all_enemies(table, stand.side), None
        if stand.removed or stand[t.PINNED]:
            break
    return covered


def _elevation(table: Battle, order: Order, at: Point) -> int:
    if order.stand[t.HIGH]:
        return HIGH_ELEVATION
    return skimming_height(table, at) if order.manner == "overfly" else 0


def comes_within(stand: Piece, path: Path, enemy: Piece, reach: int) -> bool:
    legs = zip(path, path[1:] or path, strict=False)
    return any(crossed_by(enemy, a, b, reach + stand.base.radius + 1) for a, b in legs)


def _until_stopped(table: Battle, stand: Piece, path: Path) -> tuple[Path, bool]:
    """RG-35, RG-69: cuts the path short for any enemy, hidden or not."""
    charts, enemies = table.scenario.charts, all_enemies(table, stand.side)
    if stand[t.STRATEGIC]:
        reach, short_by = charts.strategic_distance, _PROBE
    else:
        reach, short_by = charts.close_combat_range, 0
        leaving = [enemy.id for enemy in at_close_quarters(table, stand, enemies)]
        enemies = [e for e in enemies if not (stand[t.HIGH] or e[t.HIGH] or e.id in leaving)]
    enemies = near_point(path[0], path_length(path) + reach + stand.base.radius + ONE, enemies)
    near = [enemy for enemy in enemies if comes_within(stand, path, enemy, reach)]
    length = first_where(path, _is_within(stand, near, reach), _PROBE) if near else None
    return (path, False) if length is None else (split_path(path, length - short_by)[0], True)


def _is_within(stand: Piece, enemies: list[Piece], reach: int) -> Callable[[Point], bool]:
    return lambda at: bool(touching_any([stand.footprint(at)], enemies, reach))


def _stop(table: Battle, stand: Piece) -> None:
    if stand[t.STRATEGIC]:
        table.set(stand, t.FINISHED, True)
        table.set(stand, t.STRATEGIC, stand[t.TRAVELLED] > 0)
        with table.secretly(stand.side):
            table.note("RG-35", f"An unseen enemy is too near for {stand.name} to go on.", stand)
    else:
        halt_if_in_contact(table, stand)


def halt_if_in_contact(table: Battle, stand: Piece) -> None:
    """RG-69. Stands so close always spot each other."""
    if near := at_close_quarters(table, stand, all_enemies(table, stand.side)):
        for seen in (stand, *near):
            spot(table, seen)
        table.set(stand, t.HALTED, True)
