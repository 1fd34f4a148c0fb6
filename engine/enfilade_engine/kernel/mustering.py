"""Turning a scenario's plans into terrain, units and pieces, and deploying them."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import chain, zip_longest
from typing import TypeVar

from enfilade_engine.kernel.asking import ask
from enfilade_engine.kernel.decisions import Answer, Command, Option, Procedure
from enfilade_engine.kernel.entities import Area, Piece, Unit
from enfilade_engine.kernel.events import PieceAdded, UnitFormed
from enfilade_engine.kernel.geometry.points import distance
from enfilade_engine.kernel.geometry.polygons import Polygon, box, disc
from enfilade_engine.kernel.geometry.shapes import Point
from enfilade_engine.kernel.placement import Allowed, anywhere, arrange, edge_zone, spots_around
from enfilade_engine.kernel.plans import INWARD, AreaPlan, Scenario, SidePlan, UnitPlan, slug
from enfilade_engine.kernel.quantities import ONE
from enfilade_engine.kernel.refusals import Refusal
from enfilade_engine.kernel.slots import Facing, Spot
from enfilade_engine.kernel.table import Table, traits
from enfilade_engine.kernel.vocabulary import (
    DEPLOY,
    OBJECTIVE,
    WORTH,
    TerrainKind,
    Value,
    Vocabulary,
)

T = TypeVar("T")


def lay_planned_area(
    table: Table[Scenario],
    plan: AreaPlan,
    vocabulary: Vocabulary,
    starting: dict[str, Value] | None = None,
) -> Area:
    kind = vocabulary.terrain[plan.kind]
    area = Area(
        id=slug(plan.name) or _unplanned_id(table, kind.name),
        name=plan.name or kind.label,
        kind=kind.name,
        outline=plan.outline,
        level=kind.level if plan.level is None else plan.level,
        traits=starting or {},
    )
    return table.lay(area)


def lay_feature(
    table: Table[Scenario],
    kind: TerrainKind,
    outline: Polygon,
    starting: dict[str, Value] | None = None,
    *,
    name: str = "",
) -> Area:
    """An area that play brings about, such as smoke or a wreck."""
    key, label = _unplanned_id(table, kind.name), name or kind.label
    return table.lay(
        Area(
            id=key,
            name=label,
            kind=kind.name,
            outline=outline,
            level=kind.level,
            traits=starting or {},
        )
    )


def _unplanned_id(table: Table[Scenario], kind: str) -> str:
    # A slug has no full stop, so no name in a scenario can clash with this.
    return table.unused_id(f"area.{kind}")


def lay_objectives(table: Table[Scenario]) -> None:
    for plan in table.scenario.objectives:
        outline, worth = disc(plan.at, plan.radius), traits((WORTH, plan.points))
        table.lay(
            Area(
                id=slug(plan.name),
                name=plan.name,
                kind=OBJECTIVE.name,
                outline=outline,
                traits=worth,
            )
        )


def form_unit(table: Table[Scenario], unit: Unit) -> Unit:
    table.emit(UnitFormed(unit))
    return table.units[unit.id]


def add_piece(
    table: Table[Scenario],
    unit: Unit,
    profile: str,
    *,
    name: str = "",
    starting: dict[str, Value] | None = None,
) -> Piece:
    """A new piece in reserve, numbered within its unit: "alpha.3"."""
    statistics = table.scenario.profiles[profile]
    number = len(unit.pieces) + 1
    while f"{unit.id}.{number}" in table.pieces:
        number += 1
    piece = Piece(
        id=f"{unit.id}.{number}",
        name=name or f"{unit.name} {number} ({statistics.name or profile})",
        side=unit.side,
        unit=unit.id,
        profile=profile,
        role=statistics.role,
        base=statistics.base,
        hidden=unit.hidden,
        traits=starting or {},
    )
    table.emit(PieceAdded(piece))
    return table.pieces[piece.id]


def enlist(
    table: Table[Scenario],
    side: SidePlan,
    plan: UnitPlan,
    *,
    starting: dict[str, Value] | None = None,
    parent: str = "",
    hidden: bool = False,
) -> Unit:
    """Forms a planned unit, with its pieces in reserve."""
    unit = Unit(id=plan.id, name=plan.name, side=side.id, seat=slug(plan.seat), parent=parent)
    unit.hidden, unit.traits = hidden, starting or {}
    unit = form_unit(table, unit)
    for profile in plan.profiles:
        add_piece(table, unit, profile)
    return unit


def alternately(forces: Iterable[Sequence[T]]) -> list[T]:
    """The first of each force, then the second of each, and so on."""
    return [entry for entry in chain(*zip_longest(*forces)) if entry is not None]


def inward(table: Table[Scenario], side: str) -> int:
    """The facing that looks into the table from the side's own edge."""
    return INWARD[table.sides[side].edge]


def deployment_zone(table: Table[Scenario], side: SidePlan, deep: int) -> Polygon:
    """The scenario's zone for the side, or else the band along its edge."""
    return box(*side.zone) if side.zone else edge_zone(table, table.sides[side.id].edge, deep)


def place_as_planned(
    table: Table[Scenario], unit: Unit, plan: UnitPlan, *, spacing: int, allowed: Allowed = anywhere
) -> bool:
    """Sets the unit down where its scenario says. False if it does not say, or there is no room."""
    pieces = [piece for piece in table.members(unit) if not piece.carrier]
    facing = inward(table, unit.side) if plan.facing is None else plan.facing
    places: Sequence[Point] | None = plan.positions
    if not places and plan.at:
        places = arrange(table, pieces, plan.at, facing, spacing=spacing, allowed=allowed)
    for piece, place in zip(pieces, places or (), strict=False):
        table.place(piece, place, facing)
    return bool(places)


def deploy(
    table: Table[Scenario],
    unit: Unit,
    zone: Polygon,
    *,
    rule: str,
    spacing: int,
    allowed: Allowed = anywhere,
    pieces: Sequence[Piece] | None = None,
    facing: int | None = None,
) -> Procedure[bool]:
    """The owner picks a place and a facing in the zone. False if the zone has no room."""
    placing = [p for p in table.members(unit) if not p.carrier] if pieces is None else pieces
    usual = inward(table, unit.side) if facing is None else facing

    def places(at: Point, heading: int) -> list[Point] | None:
        def fits(piece: Piece, spot: Point) -> bool:
            return zone.contains(spot) and allowed(piece, spot)

        return arrange(table, placing, at, heading, spacing=spacing, allowed=fits)

    def require_places(answer: Answer) -> list[Point]:
        found = places(answer.point("at"), answer.number("facing"))
        if found is None:
            raise Refusal("no-room", f"There is no room for {unit.name} there.", rule)
        return found

    first = next(_roomy_spots(zone, lambda at: places(at, usual) is not None), None)
    if first is None:
        return False
    slots = [Spot("at", zone, hints=[first]), Facing("facing", default=usual)]
    options = [Option(DEPLOY, slots, check=require_places)]
    default = Command(DEPLOY.name, {"at": first})
    prompt = f"Deploy {unit.name}."
    answer = yield from ask(table, unit, "deploy", prompt, options, rule=rule, default=default)
    for piece, place in zip(placing, require_places(answer), strict=True):
        table.place(piece, place, answer.number("facing"))
    return True


def _roomy_spots(zone: Polygon, has_room: Callable[[Point], bool]) -> Iterator[Point]:
    reach = max(distance(zone.centre, corner) for corner in zone.points)
    spots = spots_around(zone.centre, max(ONE, reach // 12), reach)
    return (spot for spot in spots if zone.contains(spot) and has_room(spot))
