"""Setting a unit's models down around its mid-point, in coherency. PW-19, PW-20."""

from collections.abc import Sequence
from functools import lru_cache
from typing import get_args

from enfilade_engine.kernel import (
    ONE,
    Base,
    Facing,
    Footprint,
    OneOf,
    Piece,
    Point,
    Polygon,
    Refusal,
    Slot,
    Unit,
    crossed_by,
    divide_up,
    has_room,
    linked_groups,
    offset,
    spots_around,
    within,
)
from enfilade_engine.kernel.geometry.bases import near_point
from enfilade_engine.rulesets.prophecy import terms as t
from enfilade_engine.rulesets.prophecy.going import Gait, gait_of
from enfilade_engine.rulesets.prophecy.scenario import Battle, Shape
from enfilade_engine.rulesets.prophecy.units import flight, mid_point, model_of

SHAPES: tuple[Shape, ...] = get_args(Shape)
_SPACING = ONE // 4


@lru_cache(maxsize=256)
def _pattern(count: int, shape: str, pitch: int) -> list[tuple[int, int]]:
    """How far ahead of the mid-point, and to its right, each model stands."""
    files = {"line": count, "column": 1}.get(shape, count if count <= 3 else divide_up(count, 2))
    cells = []
    for index in range(count):
        rank, file = divmod(index, files)
        abreast = min(files, count - rank * files)
        cells.append((-rank * pitch, (2 * file - abreast + 1) * pitch // 2))
    depth = sum(ahead for ahead, _ in cells) // count
    return [(ahead - depth, right) for ahead, right in cells]


def places_for(
    table: Battle,
    unit: Unit,
    at: Point,
    facing: int,
    shape: str = "block",
    *,
    gait: Gait | None = None,
    zone: Polygon | None = None,
) -> list[Point] | None:
    """In the shape asked for or, failing that, another; None if the unit's side sees no room."""
    gait, base, terrain = gait or gait_of(table, unit), model_of(table, unit).base, table.terrain
    count, pitch = len(table.members(unit)), max(base.width, base.depth) + _SPACING
    near = [
        piece
        for piece in near_point(at, count * pitch, table.on_table(unit.side))
        if piece.unit != unit.id and bool(piece.elevation) == gait.airborne
    ]

    def suits(spot: Point) -> bool:
        return (
            terrain.holds(spot, base.inner_radius)
            and (zone is None or zone.contains(spot))
            and gait.going_over(terrain.at(spot)) != "impassable"
            and has_room(Footprint(spot, base, facing), near)
        )

    for tried in dict.fromkeys((shape, *SHAPES)):
        places = [offset(at, facing, *cell) for cell in _pattern(count, tried, pitch)]
        if all(map(suits, places)) and not _intermingles(table, places, base, near):
            return places
    return None


def _intermingles(
    table: Battle, places: Sequence[Point], base: Base, near: Sequence[Piece]
) -> bool:
    """Whether a model would stand between another unit's model and that unit's mid-point."""
    if not near:
        return False
    middles = {key: mid_point(table, table.units[key]) for key in {piece.unit for piece in near}}
    models = [Footprint(spot, base) for spot in places]
    return any(
        crossed_by(model, piece.at, middles[piece.unit]) for piece in near for model in models
    )


def require_places(
    table: Battle, unit: Unit, at: Point, facing: int, shape: str, zone: Polygon | None = None
) -> list[Point]:
    places = places_for(table, unit, at, facing, shape, zone=zone)
    if places is None:
        raise Refusal("no-room", f"There is no room for {unit.name} there.", "PW-19")
    return places


def places_near(
    table: Battle,
    unit: Unit,
    at: Point,
    facing: int,
    reach: int,
    *,
    shape: str = "block",
    gait: Gait | None = None,
) -> list[Point] | None:
    """The nearest room within `reach` of the point."""
    tries = (
        places_for(table, unit, spot, facing, shape, gait=gait)
        for spot in spots_around(at, ONE // 2, reach)
    )
    return next(filter(None, tries), None)


def set_down(table: Battle, unit: Unit, places: Sequence[Point], facing: int) -> None:
    elevation = {"": 0, "vtol": 1, "aerospace": 2}[flight(table, unit)]
    for piece, place in zip(table.members(unit), places, strict=True):
        table.place(piece, place, facing, elevation)


def facing_of(table: Battle, unit: Unit) -> int:
    return table.members(unit)[0].facing


def stance_slots(facing: int) -> list[Slot]:
    return [Facing("facing", default=facing), OneOf("shape", SHAPES, default="block")]


def close_up(table: Battle, unit: Unit) -> None:
    """Closes any gap that casualties have left."""
    models, reach = table.standing(unit), table.scenario.charts.unit_coherency
    if unit[t.WORN] and len(linked_groups(models, lambda a, b: within(a, b, reach))) > 1:
        facing = facing_of(table, unit)
        if places := places_near(table, unit, mid_point(table, unit), facing, 2 * ONE):
            set_down(table, unit, places, facing)
