"""Visibility and lines of fire, from centre to centre."""

from enfilade_engine.kernel import Area, Crossing, Piece, Point, distance
from enfilade_engine.kernel.remembering import until_terrain_changes
from enfilade_engine.rulesets.sol_prime import terms as t
from enfilade_engine.rulesets.sol_prime.scenario import Battle
from enfilade_engine.rulesets.sol_prime.stands import (
    FLYING,
    POPPED_UP,
    is_infantry,
    is_manned,
    level,
)

_OBSTACLES = (t.WOODS.name, t.URBAN.name, t.HILL.name, t.BUILDING.name)


def sees(table: Battle, observer: Piece, target: Piece) -> bool:
    weather = table.scenario.charts.weather[table.scenario.weather]
    limit = weather.infantry if is_infantry(table, target) else weather.vehicles
    return _has_line(table, observer, target.at, target.elevation, limit)


def sees_point(table: Battle, observer: Piece, point: Point) -> bool:
    weather = table.scenario.charts.weather[table.scenario.weather]
    return _has_line(table, observer, point, 0, weather.vehicles)


def seen_by_side(table: Battle, side: str, target: Piece) -> bool:
    # The nearest is the likeliest to see it.
    friends = sorted(table.friends(side), key=lambda friend: distance(friend.at, target.at))
    return any(is_manned(table, friend) and sees(table, friend, target) for friend in friends)


def town_bars_fire(table: Battle, firer: Piece, target: Piece) -> bool:
    """SP-54."""
    towns = [
        _town_at(table, stand.at) if stand.elevation < POPPED_UP else None
        for stand in (firer, target)
    ]
    if towns[0] and towns[0] is towns[1]:
        return True
    return any(
        town and _is_deep_in(table, town, stand.at)
        for town, stand in zip(towns, (firer, target), strict=True)
    )


def through_smoke(table: Battle, a: Point, b: Point) -> bool:
    return not table.terrain.clear(a, b, lambda area: area.kind == t.SMOKE.name)


def height_at(table: Battle, point: Point) -> int:
    return table.terrain.level_at(point, lambda area: area.kind == t.HILL.name)


def _has_line(table: Battle, observer: Piece, there: Point, elevation: int, limit: int) -> bool:
    """SP-21 to SP-24."""
    here = observer.at
    if distance(here, there) > limit:
        return False
    woods_sight = level(table, observer.side).woods_sight
    return _is_clear(table, here, observer.elevation, there, elevation, woods_sight)


@until_terrain_changes
def _is_clear(
    table: Battle, here: Point, eye: int, there: Point, elevation: int, woods_sight: int
) -> bool:
    crossed = [c for c in table.terrain.along(here, there) if c.area.kind in _OBSTACLES]
    if not crossed or min(eye, elevation) >= POPPED_UP:
        return True
    if max(eye, elevation) >= POPPED_UP:
        ends = [(here, eye), (there, elevation)]
        low = here if eye < POPPED_UP else there
        around = [c for c in crossed if c.area.outline.contains(low)]
        beyond = [c.area for c in crossed if c not in around]
        if any(
            _is_dead_ground(table, area, at) for area in beyond for at, up in ends if up < FLYING
        ):
            return False
        crossed = around
    return not any(_blocks(table, c.area, here, there) for c in crossed) and _penetrates(
        table, here, there, crossed, woods_sight
    )


def _is_dead_ground(table: Battle, obstacle: Area, at: Point) -> bool:
    return 0 < obstacle.outline.distance_to(at) <= table.scenario.charts.dead_ground


def _blocks(table: Battle, area: Area, a: Point, b: Point) -> bool:
    if area.kind == t.HILL.name:
        return area.level > height_at(table, a) and area.level > height_at(table, b)
    return area.kind == t.BUILDING.name and not (
        area.outline.contains(a) or area.outline.contains(b)
    )


def _penetrates(
    table: Battle, here: Point, there: Point, crossed: list[Crossing], woods_sight: int
) -> bool:
    """SP-22, SP-54."""
    charts = table.scenario.charts

    def depth(kind: str) -> int:
        through = [c for c in crossed if c.area.kind == kind]
        if len(through) < 2:
            return through[0].depth if through else 0
        areas = [c.area.id for c in through]
        return table.terrain.depth_through(here, there, lambda area: area.id in areas)

    if depth(t.WOODS.name) > woods_sight:
        return False
    if not (streets := depth(t.URBAN.name)):
        return True
    within = [(town, end) for end in (here, there) if (town := _town_at(table, end))]
    if not within:
        return streets <= min(woods_sight, charts.urban_sight)
    if any(_is_deep_in(table, town, end) for town, end in within):
        return distance(here, there) <= charts.urban_sight
    return streets <= charts.urban_sight


@until_terrain_changes
def _town_at(table: Battle, point: Point) -> Area | None:
    return next((area for area in table.terrain.at(point) if area.kind == t.URBAN.name), None)


def _is_deep_in(table: Battle, town: Area, point: Point) -> bool:
    return town.outline.distance_to_edge(point) > table.scenario.charts.urban_edge
