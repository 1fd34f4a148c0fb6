"""Smoke screens, prepared positions and minefields."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from functools import partial
from itertools import chain, pairwise

from enfilade_engine.kernel import (
    ONE,
    TOUCHING,
    Answer,
    Area,
    Facing,
    OneOf,
    Path,
    Point,
    Polygon,
    Procedure,
    Slot,
    Unit,
    Value,
    disc,
    final_heading,
    gap_to_outline,
    lay_feature,
    offset,
    rectangle,
    traits,
)
from enfilade_engine.rulesets.prophecy import terms as t
from enfilade_engine.rulesets.prophecy.casualties import FireValue, inflict, roll_damage
from enfilade_engine.rulesets.prophecy.formation import facing_of
from enfilade_engine.rulesets.prophecy.going import is_open_water
from enfilade_engine.rulesets.prophecy.orders import Order, unit_order
from enfilade_engine.rulesets.prophecy.scenario import Battle
from enfilade_engine.rulesets.prophecy.sight import stance_of
from enfilade_engine.rulesets.prophecy.units import flight, in_play, is_idle, mid_point


def lay_smoke(table: Battle, outline: Polygon, *, rounds: int) -> None:
    """`rounds` counts this one."""
    lay_feature(table, t.SMOKE, outline, traits((t.CLEARS, table.state[t.ROUND] + rounds - 1)))


def lay_minefield(table: Battle, at: Point, facing: int) -> None:
    side = table.scenario.charts.minefield_side
    lay_feature(table, t.MINEFIELD, rectangle(at, side, side, facing), _dated(table))


def _dated(table: Battle) -> dict[str, Value]:
    return traits((t.LAID, table.state.phases_begun))


def position_outline(table: Battle, unit: Unit) -> Polygon:
    stance = stance_of(table, unit)
    return disc(stance.at, stance.base.radius, 12)


def fieldwork_orders(table: Battle, units: Sequence[Unit]) -> list[Order]:
    idle = [u for u in units if is_idle(u) and not flight(table, u) and not u[t.SUBMERGED]]
    mined = any(area.kind == t.MINEFIELD.name for area in table.terrain.areas)
    sappers = [unit for unit in idle if mined and _fields_beside(table, unit)]

    def can_dig(unit: Unit) -> bool:
        return not (stance_of(table, unit).prepared or is_open_water(table, mid_point(table, unit)))

    def screen_slots(unit: Unit, answer: Answer) -> Iterator[Slot]:
        yield OneOf("screen", ["one-side", "all-round"], default="one-side")
        if answer.one("screen") == "one-side":
            yield Facing("facing", default=facing_of(table, unit))

    return [
        *unit_order(table, t.MAKE_SMOKE, "PW-49", idle, partial(_make_smoke, table), screen_slots),
        *unit_order(
            table,
            t.DIG_IN,
            "PW-38",
            idle,
            lambda unit, answer: table.set(unit, t.DIGGING, True),
            able=can_dig,
        ),
        *unit_order(
            table,
            t.CLEAR_MINES,
            "PW-63",
            sappers,
            partial(_clear_lane, table),
            partial(_lane_slots, table),
        ),
    ]


def _make_smoke(table: Battle, unit: Unit, answer: Answer) -> None:
    """PW-49."""
    stance, thick = stance_of(table, unit), table.scenario.charts.smoke_width
    if answer.one("screen") == "all-round":
        outline = disc(stance.at, stance.base.radius + thick, 12)
    else:
        toward = answer.number("facing")
        shifts = [(model.at - stance.at, model.base.radius) for model in stance.models]
        front = max(
            offset(Point(0, 0), -toward, shift.y, shift.x).y + radius for shift, radius in shifts
        )
        outline = rectangle(
            offset(stance.at, toward, front + thick // 2),
            stance.base.width + 2 * thick,
            thick,
            toward,
        )
    table.set(unit, t.SCREENED, True)
    with table.action("make-smoke", unit, "PW-49"):
        lay_smoke(table, outline, rounds=2)


def finish_fieldworks(table: Battle) -> None:
    """At the end of a round, positions are complete and old smoke has cleared."""
    for unit in in_play(table):
        if unit[t.DIGGING]:
            lay_feature(table, t.POSITION, position_outline(table, unit))
    for area in list(table.areas.values()):
        if area[t.CLEARS] == table.state[t.ROUND]:
            table.lift(area)


def _fields_beside(table: Battle, unit: Unit) -> list[Area]:
    models, adjacent = table.standing(unit), table.scenario.charts.adjacent
    fields = [
        area for area in table.terrain.near(models[0].at, 12 * ONE) if area.kind == t.MINEFIELD.name
    ]
    return [
        area for area in fields if any(gap_to_outline(m, area.outline) <= adjacent for m in models)
    ]


def _lane_start(table: Battle, unit: Unit, answer: Answer) -> Point:
    outline, middle = table.areas[answer.one("minefield")].outline, mid_point(table, unit)
    return middle if outline.contains(middle) else outline.nearest_edge_point(middle)


def _lane_slots(table: Battle, unit: Unit, answer: Answer) -> Iterator[Slot]:
    fields = _fields_beside(table, unit)
    yield OneOf("minefield", fields, default=fields[0].id)
    middle, start = mid_point(table, unit), _lane_start(table, unit, answer)
    yield Facing("facing", default=final_heading((middle, start), facing_of(table, unit)))


def _clear_lane(table: Battle, unit: Unit, answer: Answer) -> None:
    """PW-63: a square for each model, in a line from the field's edge or from the unit."""
    width, toward = table.scenario.charts.lane_width, answer.number("facing")
    length = width * len(table.members(unit))
    centre = offset(_lane_start(table, unit, answer), toward, length // 2)
    table.set(unit, t.CLEARING, True)
    with table.action("clear-mines", unit, "PW-63"):
        lay_feature(
            table, t.LANE, rectangle(centre, width, length + 2 * TOUCHING, toward), _dated(table)
        )


def risk_mines(table: Battle, unit: Unit, path: Path) -> Procedure[None]:
    """PW-62: one roll a round for each field that the mid-point is in or crosses, off any lane."""
    if flight(table, unit):
        return
    terrain, value = table.terrain, FireValue("PW-62", table.scenario.charts.fire.mines)
    ground = [
        terrain.at(path[-1]),
        *(s.areas for a, b in pairwise(path) for s in terrain.stretches(a, b)),
    ]
    for field in chain.from_iterable(map(_live_fields, ground)):
        if field.id not in unit[t.MINES_RISKED] and not unit[t.FATE]:
            table.set(unit, t.MINES_RISKED, (*unit[t.MINES_RISKED], field.id))
            table.attack(None, "mines", unit, "PW-62")
            yield from inflict(table, unit, roll_damage(table, unit, value))


def _live_fields(areas: Sequence[Area]) -> list[Area]:
    """A lane clears only the mines that were there before it."""
    cleared = max((area[t.LAID] for area in areas if area.kind == t.LANE.name), default=-1)
    return [area for area in areas if area.kind == t.MINEFIELD.name and area[t.LAID] > cleared]
