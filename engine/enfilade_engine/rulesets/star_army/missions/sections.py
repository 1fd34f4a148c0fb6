"""The table's nine sections, numbered from the north-west, and places relative to a side."""

from enfilade_engine.kernel import (
    INWARD,
    ONE,
    Point,
    Polygon,
    Side,
    box,
    edge_point,
    inward,
    offset,
)
from enfilade_engine.rulesets.star_army import terms as t
from enfilade_engine.rulesets.star_army.scenario import Battle

SECTION_NUMBERS = range(1, 10)
ENTRY_DEPTH = 5 * ONE
"""Troops that enter the table start this near its edge, which gives a vehicle room."""


def section_outline(table: Battle, section: int) -> Polygon:
    width, depth = table.state.width // 3, table.state.depth // 3
    row, column = divmod(section - 1, 3)
    return box(column * width, (2 - row) * depth, width, depth)


def section_centre(table: Battle, section: int) -> Point:
    return section_outline(table, section).centre


def section_at(table: Battle, at: Point) -> int:
    column, rank = min(2, 3 * at.x // table.state.width), min(2, 3 * at.y // table.state.depth)
    return 3 * (2 - rank) + column + 1


def next_section(table: Battle, section: int, heading: int) -> int | None:
    """None beyond the table's edge."""
    step = (table.state.width if heading % 180 else table.state.depth) // 3
    centre = offset(section_centre(table, section), heading, step)
    return section_at(table, centre) if table.terrain.holds(centre) else None


def far_edge(table: Battle, side: str) -> str:
    return next(
        edge for edge, facing in INWARD.items() if facing == (inward(table, side) + 180) % 360
    )


def frontage(table: Battle, side: str) -> int:
    return table.state.depth if inward(table, side) % 180 else table.state.width


def from_baseline(table: Battle, side: str, ahead: int, right: int = 0) -> Point:
    """Measured from the middle of the side's own edge."""
    middle = edge_point(table, table.sides[side].edge, table.outline.centre)
    return offset(middle, inward(table, side), ahead, right)


def world_column(side: Side) -> int:
    """0 for controlling and 1 for contesting, as the tables have them."""
    return int(side[t.WORLD] == "contesting")


def mission_sides(table: Battle) -> tuple[Side, Side]:
    """The side whose mission it is, and its enemy."""
    first, second = table.scenario.sides
    return table.sides[first.id], table.sides[second.id]


def is_grounded(table: Battle) -> bool:
    return table.state[t.WEATHER] == "terrible"
