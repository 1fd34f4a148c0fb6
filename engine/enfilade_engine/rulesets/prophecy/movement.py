"""The moves that a commander may order."""

from collections.abc import Iterable, Iterator, Sequence
from functools import partial

from enfilade_engine.kernel import (
    ROUNDING,
    Answer,
    OneOf,
    Path,
    Point,
    Procedure,
    Refusal,
    Route,
    Slot,
    Unit,
    distance,
    final_heading,
)
from enfilade_engine.rulesets.prophecy import terms as t
from enfilade_engine.rulesets.prophecy.aerospace import pass_orders
from enfilade_engine.rulesets.prophecy.fieldworks import fieldwork_orders
from enfilade_engine.rulesets.prophecy.formation import facing_of, require_places, stance_slots
from enfilade_engine.rulesets.prophecy.going import gait_of, ground_for, is_open_water
from enfilade_engine.rulesets.prophecy.mercenaries import is_untried, try_loyalty
from enfilade_engine.rulesets.prophecy.missions import MISSION_RULES, exit_edge, mission_goals
from enfilade_engine.rulesets.prophecy.morale import advance_forbidden_by
from enfilade_engine.rulesets.prophecy.orders import Order, unit_order
from enfilade_engine.rulesets.prophecy.scenario import Battle
from enfilade_engine.rulesets.prophecy.transport import transport_orders
from enfilade_engine.rulesets.prophecy.travel import travel, travel_off, way_off
from enfilade_engine.rulesets.prophecy.units import (
    flight,
    is_on_table,
    known_enemies,
    may_move,
    mid_point,
    model_of,
)


def movement_orders(table: Battle, activated: Sequence[Unit]) -> list[Order]:
    present = [unit for unit in activated if is_on_table(table, unit)]
    movers = [unit for unit in present if may_move(unit) and flight(table, unit) != "aerospace"]
    leavers = [unit for unit in movers if _exit_path(table, unit)]
    return [
        *unit_order(
            table,
            t.MOVE,
            "PW-23",
            movers,
            partial(_move, table),
            partial(_move_slots, table),
            check=partial(_require_room, table),
        ),
        *unit_order(
            table, t.EXIT, MISSION_RULES[table.state[t.MISSION]], leavers, partial(_exit, table)
        ),
        *pass_orders(table, activated),
        *transport_orders(table, activated),
        *fieldwork_orders(table, present),
    ]


def threats_to(table: Battle, unit: Unit) -> list[Point]:
    """The mid-points of the enemies that it knows of, but for passing aerospace."""
    return [
        mid_point(table, enemy)
        for enemy in known_enemies(table, unit.side)
        if flight(table, enemy) != "aerospace"
    ]


def approached(threats: Iterable[Point], path: Path) -> list[Point]:
    return [at for at in threats if distance(path[-1], at) < distance(path[0], at) - ROUNDING]


def _move_slots(table: Battle, unit: Unit, answer: Answer) -> Iterator[Slot]:
    start, facing, forbidden = (
        mid_point(table, unit),
        facing_of(table, unit),
        advance_forbidden_by(table, unit),
    )
    threats = threats_to(table, unit) if forbidden else []

    def check(path: Path) -> None:
        if approached(threats, path):
            raise Refusal("no-advance", f"{unit.name} may not move closer to any enemy.", forbidden)
        require_places(table, unit, path[-1], final_heading(path, facing), "block")

    yield Route(
        "path",
        ground_for(table, unit),
        start,
        gait_of(table, unit).allowance,
        check,
        mission_goals(table, unit),
        rule="PW-24",
    )
    path = answer.path("path")
    yield from stance_slots(final_heading(path, facing))
    if (
        unit[t.AMPHIBIOUS]
        and is_open_water(table, path[-1])
        and (unit[t.MOUNTED] or not model_of(table, unit).on_foot)
    ):
        yield OneOf("depth", ["surfaced", "submerged"], default="surfaced", rule="PW-74")


def _require_room(table: Battle, unit: Unit, answer: Answer) -> None:
    require_places(
        table, unit, answer.path("path")[-1], answer.number("facing"), answer.one("shape")
    )


def _move(table: Battle, unit: Unit, answer: Answer) -> Procedure[None]:
    path = answer.path("path")
    with table.action("move", unit, "PW-23"):
        if _balks(table, unit, path):
            return
        table.set(
            unit, t.SUBMERGED, unit[t.SUBMERGED] and answer.arguments.get("depth") == "submerged"
        )
        yield from travel(table, unit, path, answer.number("facing"), answer.one("shape"))
        if answer.arguments.get("depth") == "submerged" and not unit[t.FATE]:
            table.set(unit, t.SUBMERGED, is_open_water(table, mid_point(table, unit)))


def _balks(table: Battle, unit: Unit, path: Path) -> bool:
    """PW-81."""
    if not is_untried(unit, "approach"):
        return False
    reach = table.scenario.charts.mercenary_approach
    if all(distance(path[-1], at) > reach for at in approached(threats_to(table, unit), path)):
        return False
    try_loyalty(table, unit, "approach")
    return unit[t.WAVERING] or unit[t.LEAVING]


def _exit_path(table: Battle, unit: Unit) -> Path | None:
    edge = exit_edge(table, unit)
    path = way_off(table, unit, edge) if edge else None
    if path and advance_forbidden_by(table, unit) and approached(threats_to(table, unit), path):
        return None
    return path


def _exit(table: Battle, unit: Unit, answer: Answer) -> Procedure[None]:
    rule, path = MISSION_RULES[table.state[t.MISSION]], _exit_path(table, unit)
    assert path
    with table.action("exit", unit, rule):
        if not _balks(table, unit, path):
            yield from travel_off(table, unit, path, "exited", rule)
