"""Line of sight and cover."""

from enfilade_engine.kernel import (
    TOUCHING,
    Area,
    Piece,
    Point,
    touches,
    towards,
    within,
)
from enfilade_engine.kernel.remembering import until_the_piece_changes
from enfilade_engine.kernel.terrain import any_part_sees
from enfilade_engine.rulesets.railgun import terms as t
from enfilade_engine.rulesets.railgun.charts import Going
from enfilade_engine.rulesets.railgun.scenario import Battle
from enfilade_engine.rulesets.railgun.stands import imagined, in_front, is_infantry

_OPEN = Going({})


def going(table: Battle, area: Area) -> Going:
    return table.scenario.charts.terrain.get(area.kind, _OPEN)


def screens(table: Battle, area: Area) -> bool:
    """Whether it is cover that hides what is in it: woods, say, but not a ridge or a trench."""
    kind = going(table, area)
    return kind.blocks_sight and not kind.linear


def is_ground_cover(table: Battle, area: Area) -> bool:
    return screens(table, area) and area.kind != t.SMOKE.name


def ground_level(table: Battle, point: Point) -> int:
    return table.terrain.level_at(point, lambda area: area.kind == t.HILL.name)


@until_the_piece_changes
def screens_round(table: Battle, stand: Piece) -> list[Area]:
    return (
        []
        if stand.elevation
        else [area for area in table.terrain.at(stand.at) if screens(table, area)]
    )


def sees(table: Battle, a: Piece, b: Piece) -> bool:
    """RG-37, RG-41 to RG-44, RG-75. It is the same from either end."""
    if not table.terrain.along(a.at, b.at) or a[t.HIGH] or b[t.HIGH]:
        return True
    return _sees_past_terrain(table, a, b.id, b.at, b.facing, b.elevation)


@until_the_piece_changes
def _sees_past_terrain(
    table: Battle, a: Piece, other: str, at: Point, facing: int, elevation: int
) -> bool:
    b = imagined(table.pieces[other], at, facing, elevation)
    depths = _depths_seen_through(table, a, b)
    if depths is None:
        return False
    low, high = sorted(ground_level(table, end.at) + end.elevation for end in (a, b))

    blocking_level = max(low + 1, high)
    between: dict[str, bool] = {}

    def is_clear(here: Point, there: Point) -> bool:
        for area, start, end in table.terrain.along(here, there):
            if area.id in depths:
                if end - start > depths[area.id]:
                    return False
                continue
            if area.id not in between:
                between[area.id] = _stands_between(table, area, a, b)
            if between[area.id] and (
                area.level >= blocking_level
                or top_of(table, area, towards(here, there, (start + end) // 2)) >= blocking_level
            ):
                return False
        return True

    # No line between the rims strays a radius from the middle one, so deep cover blocks them all.
    stray = max(a.base.radius, b.base.radius) + TOUCHING
    for area, start, end in table.terrain.along(a.at, b.at):
        if (
            area.id not in depths
            and area.level >= blocking_level
            and area.outline.distance_to_edge(towards(a.at, b.at, (start + end) // 2)) > stray
            and _stands_between(table, area, a, b)
        ):
            return False
    return any_part_sees(a, b, is_clear)


def _depths_seen_through(table: Battle, a: Piece, b: Piece) -> dict[str, int] | None:
    """How much a line may cross of the cover that each is in; None if one is too deep in it."""
    charts, depths = table.scenario.charts, {}
    soft_edge = charts.soft_edge_depth * table.scenario.options.soft_edged_cover
    for stand, other in ((a, b), (b, a)):
        for area in screens_round(table, stand):
            if not other.elevation and area.outline.contains(other.at):
                if not within(a, b, charts.sight_within_cover):
                    return None
                depths[area.id] = charts.sight_within_cover + 2 * (a.base.radius + b.base.radius)
            elif area.outline.distance_to_edge(stand.at) <= stand.base.radius + TOUCHING:
                depths[area.id] = max(soft_edge, 2 * stand.base.radius)
            elif soft_edge:
                depths[area.id] = soft_edge
            else:
                return None
    return depths


def _stands_between(table: Battle, area: Area, a: Piece, b: Piece) -> bool:
    if area.kind == t.HILL.name:
        return not (area.outline.contains(a.at) or area.outline.contains(b.at))
    kind = going(table, area)
    return kind.blocks_sight and not (
        kind.linear and (touches(a, area.outline) or touches(b, area.outline))
    )


def top_of(table: Battle, area: Area, at: Point) -> int:
    return area.level if area.kind == t.HILL.name else ground_level(table, at) + area.level


def height_to_see(table: Battle, grav: Piece, target: Piece) -> int:
    """RG-78: the least elevation from which nothing between the two is in the way."""
    tops = [
        top_of(table, area, towards(grav.at, target.at, (start + end) // 2))
        for area, start, end in table.terrain.along(grav.at, target.at)
        if _stands_between(table, area, grav, target)
    ]
    return max(grav.elevation, max(tops, default=-1) + 1 - ground_level(table, grav.at))


@until_the_piece_changes
def shelters_of(table: Battle, stand: Piece) -> tuple[int, list[Area]]:
    """The best cover that it is in, and the ridges and streams that it touches."""
    best, lines = 0, []
    for area in (
        () if stand.elevation else table.terrain.near(stand.at, stand.base.radius + TOUCHING)
    ):
        kind = going(table, area)
        if kind.linear and touches(stand, area.outline):
            lines.append(area)
        elif kind.cover > best and not kind.linear and area.outline.contains(stand.at):
            best = kind.cover
    return best, lines


def cover_from(table: Battle, stand: Piece, viewpoint: Point | None) -> int:
    """RG-58. With no viewpoint, as for a barrage, being behind something is no help."""
    best, lines = shelters_of(table, stand)
    behind = (area for area in lines if viewpoint and area.outline.spans(viewpoint, stand.at))
    return max([best, *(going(table, area).cover for area in behind)])


def carl_rule_allows(table: Battle, a: Piece, b: Piece) -> bool:
    """RG-38."""
    return not table.scenario.options.carl_rule or all(
        is_infantry(table, stand)
        or all(area.outline.contains(other.at) for area in screens_round(table, stand))
        or in_front(table, stand, other)
        for stand, other in ((a, b), (b, a))
    )
