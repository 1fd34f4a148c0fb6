"""Terrain underfoot (SA-121), and finding somewhere to stand or to shelter."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import lru_cache

from enfilade_engine.kernel import (
    ONE,
    ROUNDING,
    Area,
    Ground,
    Path,
    Piece,
    Point,
    Polygon,
    Rate,
    bearing,
    distance,
    has_room,
    offset,
    spots_around,
)
from enfilade_engine.rulesets.star_army.battle.figures import (
    has_attribute,
    is_marker,
    is_vehicle,
    model,
    upright,
    wears_bta,
)
from enfilade_engine.rulesets.star_army.charts.fighting import Going
from enfilade_engine.rulesets.star_army.scenario import Battle

OPEN_GROUND = Going()
SPACING = ONE
_STEP_IN = 600


def going_of(table: Battle, area: Area) -> Going:
    return table.scenario.charts.terrain.get(area.kind, OPEN_GROUND)


def _rate(
    table: Battle, piece: Piece, *, by_road: bool = False
) -> Callable[[tuple[Area, ...]], Rate]:
    def rate(areas: tuple[Area, ...]) -> Rate:
        if not areas:
            return None if by_road else 1
        goings = [going_of(table, area) for area in areas]
        if any(going.solid for going in goings):
            return None
        if any(going.road for going in goings):
            return 1
        if by_road or any(
            going.impassable and not _crosses(table, piece, going) for going in goings
        ):
            return None
        slowed = any(going.slow for going in goings) and not is_marker(piece)
        return 2 if slowed and not has_attribute(table, piece, "steady") else 1

    return rate


def _crosses(table: Battle, piece: Piece, going: Going) -> bool:
    hovers = is_vehicle(piece) and model(table, piece).mobility == "grav"
    return hovers or (going.water and wears_bta(table, piece))


def ground_for(
    table: Battle, piece: Piece, *, by_road: bool = False, barred_by: Sequence[Piece] = ()
) -> Ground:
    radius = piece.base.inner_radius
    return Ground(
        table.terrain,
        _rate(table, piece, by_road=by_road),
        obstacles=barred_by,
        berth=radius,
        margin=radius,
    )


def can_stand(table: Battle, piece: Piece, at: Point) -> bool:
    areas = table.terrain.at(at)
    return table.terrain.holds(at, piece.base.inner_radius) and (
        not areas or _rate(table, piece)(areas) is not None
    )


def others_than(table: Battle, *pieces: Piece) -> list[Piece]:
    """Whatever else takes up room. Casualties may be stepped over, and stood beside."""
    moving = {piece.id for piece in pieces}
    return [p for p in upright(table) if p.id not in moving]


def free_spot(table: Battle, piece: Piece, near: Point, reach: int = 12 * ONE) -> Point | None:
    near = table.terrain.clamp(near, piece.base.radius)
    others = [
        other for other in others_than(table, piece) if distance(near, other.at) <= reach + 6 * ONE
    ]
    spots = spots_around(near, ONE + 100, reach)
    return next(
        (s for s in spots if can_stand(table, piece, s) and has_room(piece.footprint(s), others)),
        None,
    )


def set_down(table: Battle, piece: Piece, near: Point, facing: int | None = None) -> None:
    """As close as there is room, however far that is."""
    spot = free_spot(table, piece, near) or free_spot(
        table, piece, near, table.state.width + table.state.depth
    )
    table.place(piece, spot or table.terrain.clamp(near), facing)


def form_line(
    table: Battle, pieces: Sequence[Piece], centre: Point, facing: int, apart: int = 2 * ONE
) -> None:
    for index, piece in enumerate(pieces):
        across = (index + 1) // 2 * (apart + piece.base.width - ONE) * (1 if index % 2 else -1)
        set_down(table, piece, offset(centre, facing, 0, across), facing)


@lru_cache(maxsize=512)
def _fringe(outline: Polygon, inside: bool) -> tuple[Point, ...]:
    """Places a step in or out from each edge."""
    inward = (-1 if outline.twice_area > 0 else 1) * (1 if inside else -1)
    return tuple(
        offset(a, bearing(a, b), along, inward * _STEP_IN)
        for a, b in outline.edges
        for along in range(_STEP_IN, min(distance(a, b), 200 * ONE), ONE + 100)
    )


def shelters(table: Battle, near: Point, reach: int, *, concealing: bool = False) -> list[Point]:
    """Places in or against cover, nearest first."""
    spots = [
        (apart, spot.x, spot.y)
        for area in table.terrain.near(near, reach)
        for going in [going_of(table, area)]
        if (going.conceals if concealing else going.cover)
        for spot in _fringe(area.outline, not (going.thin or going.impassable))
        if (apart := distance(near, spot)) <= reach
    ]
    return [Point(x, y) for _, x, y in sorted(spots)]


def way_to(
    table: Battle, piece: Piece, goal: Point, allowance: int, start: Point | None = None
) -> Path | None:
    """The straight way if it is open and affordable, or else a way round."""
    ground, start = ground_for(table, piece), start or piece.at
    if distance(start, goal) > allowance + ROUNDING:
        return None
    cost = ground.cost((start, goal))
    if cost is None:
        return ground.find(start, goal, allowance)
    return (start, goal) if cost <= allowance + ROUNDING else None
