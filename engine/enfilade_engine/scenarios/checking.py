"""The mistakes that a well-formed scenario can still hold, under any ruleset."""

from collections.abc import Iterator

from enfilade_engine.kernel.geometry.shapes import Point
from enfilade_engine.kernel.plans import AreaPlan, Mistake, Scenario, SidePlan, UnitPlan, slug
from enfilade_engine.kernel.quantities import FARTHEST, decimal
from enfilade_engine.kernel.refusals import suggestion
from enfilade_engine.kernel.ruleset import AnyRuleset
from enfilade_engine.scenarios.places import KeyPath

MOST_PIECES = 2000
MOST_PIECES_IN_A_UNIT = 100
_RESERVED_SEATS = ("referee", "spectator")


def common_mistakes(scenario: Scenario, ruleset: AnyRuleset) -> Iterator[Mistake]:
    yield from _name_clashes(scenario)
    for index, area in enumerate(scenario.terrain):
        yield from _area_mistakes(scenario, area, ("terrain", index))
    for index, objective in enumerate(scenario.objectives):
        yield from _off_table(scenario, objective.at, ("objectives", index, "at"))
    for index, side in enumerate(scenario.sides):
        yield from _side_mistakes(scenario, side, ("sides", index), ruleset)
    for name, profile in scenario.profiles.items():
        if profile.base.width < 100 or 0 < profile.base.depth < 100:
            yield Mistake(("profiles", name, "base"), "A base is at least 0.1 across.")
    if not any(side.seat_ids for side in scenario.sides):
        yield Mistake(("sides",), "At least one side needs a seat.")
    count = sum(sum(unit.pieces.values()) for _, unit in scenario.unit_plans())
    if count > MOST_PIECES:
        yield Mistake(("sides",), f"There are {count} pieces; the limit is {MOST_PIECES}.")


def _name_clashes(scenario: Scenario) -> Iterator[Mistake]:
    names: list[tuple[KeyPath, str]] = [
        *((("sides", i), side.name) for i, side in enumerate(scenario.sides)),
        *((path, unit.name) for path, unit in scenario.unit_plans()),
        *((("objectives", i), goal.name) for i, goal in enumerate(scenario.objectives)),
        *((("terrain", i), area.name) for i, area in enumerate(scenario.terrain) if area.name),
    ]
    seen = set()
    for path, name in names:
        if not slug(name):
            yield Mistake((*path, "name"), "A name needs a letter or a digit.")
        elif slug(name) in seen:
            yield Mistake((*path, "name"), f"The name {name!r} is already in use.")
        seen.add(slug(name))
    seats = set(_RESERVED_SEATS)
    for index, side in enumerate(scenario.sides):
        for seat in side.seat_ids:
            if seat in seats or (not seat and side.seats):
                yield Mistake(("sides", index, "seats"), f"A seat cannot be called {seat!r} here.")
            seats.add(seat)


def _off_table(scenario: Scenario, point: Point, path: KeyPath) -> Iterator[Mistake]:
    width, depth = scenario.table.width, scenario.table.depth
    if not (0 <= point.x <= width and 0 <= point.y <= depth):
        place, size = (
            f"[{decimal(point.x)}, {decimal(point.y)}]",
            f"{decimal(width)} by {decimal(depth)}",
        )
        yield Mistake(path, f"{place} is off the table, which is {size}.")


def _area_mistakes(scenario: Scenario, area: AreaPlan, path: KeyPath) -> Iterator[Mistake]:
    if sum(map(bool, (area.rectangle, area.circle, area.polygon, area.line))) != 1:
        yield Mistake(path, "Give exactly one of rectangle, circle, polygon and line.")
    elif len(area.line) == 1:
        yield Mistake((*path, "line"), "A line needs at least two points.")
    elif not area.outline.is_simple():
        yield Mistake(path, "The outline must enclose some ground and not cross itself.")
    else:
        west, south, east, north = area.outline.box
        if east < 0 or north < 0 or west > scenario.table.width or south > scenario.table.depth:
            yield Mistake(path, "The area lies wholly off the table.")
        elif max(-west, -south, east, north) > FARTHEST:
            yield Mistake(path, f"The area reaches beyond {decimal(FARTHEST)}.")


def _side_mistakes(
    scenario: Scenario, side: SidePlan, path: KeyPath, ruleset: AnyRuleset
) -> Iterator[Mistake]:
    if not side.seat_ids and not ruleset.plays_sides:
        message = f"{ruleset.title} cannot play a side by itself. Give it a seat, for a bot."
        yield Mistake((*path, "seats"), message)
    if side.zone:
        west, south, width, depth = side.zone
        yield from _off_table(scenario, Point(west, south), (*path, "zone"))
        yield from _off_table(scenario, Point(west + width, south + depth), (*path, "zone"))
        if not (width and depth):
            yield Mistake((*path, "zone"), "A zone needs a width and a depth.")
    for index, unit in enumerate(side.units):
        yield from _unit_mistakes(scenario, side, unit, (*path, "units", index))


def _unit_mistakes(
    scenario: Scenario, side: SidePlan, unit: UnitPlan, path: KeyPath
) -> Iterator[Mistake]:
    count = sum(unit.pieces.values())
    if count > MOST_PIECES_IN_A_UNIT:
        yield Mistake((*path, "pieces"), f"A unit has at most {MOST_PIECES_IN_A_UNIT} pieces.")
    if unit.seat and slug(unit.seat) not in side.seat_ids:
        hint = suggestion(unit.seat, side.seat_ids)
        yield Mistake((*path, "seat"), f"{side.name} has no seat {unit.seat!r}. {hint}")
    if unit.at and unit.positions:
        yield Mistake((*path, "at"), "Give either at or positions.")
    if unit.positions and count and len(unit.positions) != count:
        message = f"There are {len(unit.positions)} positions for {count} pieces."
        yield Mistake((*path, "positions"), message)
    if unit.at:
        yield from _off_table(scenario, unit.at, (*path, "at"))
    for index, position in enumerate(unit.positions):
        yield from _off_table(scenario, position, (*path, "positions", index))
