"""Deployment zones, and setting units down in them."""

from __future__ import annotations

from enfilade_engine.kernel import (
    DEPLOY,
    ONE,
    TOUCHING,
    Answer,
    Command,
    Facing,
    Option,
    Point,
    Polygon,
    Procedure,
    Spot,
    Unit,
    ask,
    box,
    distance,
    edge_zone,
    inward,
    offset,
    spots_around,
    towards,
)
from enfilade_engine.rulesets.prophecy import terms as t
from enfilade_engine.rulesets.prophecy.fieldworks import lay_minefield
from enfilade_engine.rulesets.prophecy.formation import (
    places_for,
    require_places,
    set_down,
    stance_slots,
)
from enfilade_engine.rulesets.prophecy.hiding import stumble_on_hidden_enemies
from enfilade_engine.rulesets.prophecy.scenario import Battle, ProphecySide
from enfilade_engine.rulesets.prophecy.units import in_play, is_on_table, mid_point, riding


def depth_from(table: Battle, edge: str) -> int:
    return table.state.depth if edge in ("south", "north") else table.state.width


def is_defender(table: Battle, side: str) -> bool:
    return table.state[t.MISSION] in ("attack", "convoy") and side != table.state[t.ATTACKER]


def _zone_depth(table: Battle, side: str) -> int:
    """PW-09, PW-10, PW-108."""
    whole, early = (
        depth_from(table, table.sides[side].edge),
        "early-arrival" in table.sides[side][t.CONDITIONS],
    )
    if not is_defender(table, side):
        return whole * (2 if early else 1) // table.scenario.charts.deployment_divisor
    return whole - _zone_depth(table, table.opponent(side).id) if early else whole // 2


def zone_of(table: Battle, side: ProphecySide) -> Polygon:
    if side.zone:
        return box(*side.zone)
    edge = table.sides[side.id].edge
    west, south, east, north = edge_zone(table, edge, _zone_depth(table, side.id)).box
    width, depth, divisor = east - west, north - south, table.scenario.charts.deployment_divisor
    if is_defender(table, side.id) and "early-arrival" in table.sides[side.id][t.CONDITIONS]:
        return box(west, south, width, depth)
    if edge in ("south", "north"):
        return box(west + width // divisor, south, width - 2 * (width // divisor), depth)
    return box(west, south + depth // divisor, width, depth - 2 * (depth // divisor))


def deploy_unit(
    table: Battle, unit: Unit, zone: Polygon, facing: int, rule: str
) -> Procedure[bool]:
    """False if the zone has no room. By default the unit joins the rest of its company."""
    mates = [
        u for u in in_play(table, unit.side) if u.parent == unit.parent and is_on_table(table, u)
    ]
    anchor = mid_point(table, mates[-1]) if mates else zone.centre
    reach = max(distance(anchor, corner) for corner in zone.points)
    spots = (at for at in spots_around(anchor, max(ONE, reach // 40), reach) if zone.contains(at))
    first = next((at for at in spots if places_for(table, unit, at, facing, zone=zone)), None)
    if first is None and riding(unit) == "boats":
        table.note("PW-75", f"{unit.name} has no water to launch on, and leaves its boats.", unit)
        table.clear(unit, t.TRANSPORT, t.MOUNTED)
        return (yield from deploy_unit(table, unit, zone, facing, rule))
    if first is None:
        return False

    def places(answer: Answer) -> list[Point]:
        return require_places(
            table, unit, answer.point("at"), answer.number("facing"), answer.one("shape"), zone
        )

    options = [
        Option(DEPLOY, [Spot("at", zone, hints=[first]), *stance_slots(facing)], check=places)
    ]
    answer = yield from ask(
        table,
        unit,
        "deploy",
        f"Deploy {unit.name}.",
        options,
        rule=rule,
        default=Command(DEPLOY.name, {"at": first}),
    )
    set_down(table, unit, places(answer), answer.number("facing"))
    stumble_on_hidden_enemies(table, unit)
    return True


def place_minefields(table: Battle, side: ProphecySide) -> Procedure[None]:
    """PW-89: each is centred in its buyer's zone."""
    zone, facing = zone_of(table, side), inward(table, side.id)
    for _ in range(side.minefields):
        ahead = zone.nearest_edge_point(offset(zone.centre, facing, depth_from(table, side.edge)))
        spot = towards(ahead, zone.centre, TOUCHING)
        options = [
            Option(
                t.PLACE_MINEFIELD,
                [Spot("at", zone, hints=[spot]), Facing("facing", default=facing)],
            )
        ]
        default = Command(t.PLACE_MINEFIELD.name, {"at": spot})
        answer = yield from ask(
            table,
            table.sides[side.id],
            "minefield",
            "Place a minefield.",
            options,
            rule="PW-89",
            default=default,
        )
        lay_minefield(table, answer.point("at"), answer.number("facing"))
