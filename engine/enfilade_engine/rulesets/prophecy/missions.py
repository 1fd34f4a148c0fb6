"""What the ten random scenarios ask units to do: leave the table, raze towns and search."""

from __future__ import annotations

from collections.abc import Sequence
from functools import partial

from msgspec.structs import replace

from enfilade_engine.kernel import (
    Answer,
    Area,
    Estimate,
    OneOf,
    Point,
    Roll,
    Unit,
    distance,
    edge_point,
    touches,
    traits,
)
from enfilade_engine.rulesets.prophecy import terms as t
from enfilade_engine.rulesets.prophecy.artillery import may_strike, strike_cost
from enfilade_engine.rulesets.prophecy.casualties import FireValue
from enfilade_engine.rulesets.prophecy.fire_values import aspect_of_buildings, fire_value
from enfilade_engine.rulesets.prophecy.firing import (
    Shot,
    declare,
    has_a_shot,
    is_artillery,
    roll_for,
    weapon_name,
)
from enfilade_engine.rulesets.prophecy.morale import reaction_of
from enfilade_engine.rulesets.prophecy.orders import Order, pay, unit_order
from enfilade_engine.rulesets.prophecy.scenario import Battle
from enfilade_engine.rulesets.prophecy.sight import Survey
from enfilade_engine.rulesets.prophecy.units import cargo, flight, is_asset, is_working, mid_point

MISSION_RULES = {
    "battle": "PW-115",
    "destroy": "PW-110",
    "raze": "PW-110",
    "attack": "PW-111",
    "convoy": "PW-112",
    "defectors": "PW-113",
    "breakout": "PW-114",
}
HIDING_PLACES = (t.LIGHT_WOODS.name, t.HEAVY_WOODS.name, t.URBAN.name, t.BRIDGE.name)


def exit_edge(table: Battle, unit: Unit) -> str:
    """The edge by which the mission lets the unit leave, if there is one."""
    mission, attacking = table.state[t.MISSION], unit.side == table.state[t.ATTACKER]
    if mission == "defectors" and any(u[t.DEFECTORS] for u in (unit, *cargo(table, unit))):
        return table.sides[unit.side].edge if attacking else ""
    runs = mission == "breakout" or (mission == "convoy" and attacking)
    return (
        table.opponent(unit.side).edge
        if runs and not unit[t.CAPTIVE] and (unit[t.CAPACITY] or not is_asset(table, unit))
        else ""
    )


def mission_goals(table: Battle, unit: Unit) -> list[Point]:
    if edge := exit_edge(table, unit):
        return [edge_point(table, edge, mid_point(table, unit))]
    if table.state[t.MISSION] == "defectors" and not (flight(table, unit) or _all_found(table)):
        start = mid_point(table, unit)
        edges = [area.outline.nearest_edge_point(start) for area in _to_search(table, unit.side)]
        return sorted(edges, key=partial(distance, start))[:2]
    return []


def _all_found(table: Battle) -> bool:
    found = table.state[t.DEFECTORS_SHOT] + sum(unit[t.DEFECTORS] for unit in table.units.values())
    return found >= table.scenario.charts.defectors


def _to_search(table: Battle, side: str) -> list[Area]:
    """No feature is searched again until the side has tried them all."""
    features = [area for area in table.terrain.areas if area.kind in HIDING_PLACES]
    return [area for area in features if area.id not in table.sides[side][t.SEARCHED]] or features


def towns(table: Battle) -> list[Area]:
    return [area for area in table.terrain.areas if area.kind == t.URBAN.name]


def flatten(table: Battle, area: Area) -> None:
    """Leaves rough ground, which for a town bears its full damage."""
    razed = traits(
        (t.DAMAGE, table.scenario.charts.building_strength * (area.kind == t.URBAN.name))
    )
    table.lay(replace(area, kind=t.ROUGH_GROUND.name, level=0, traits=razed))


def mission_orders(survey: Survey, activated: Sequence[Unit]) -> list[Order]:
    table = survey.table
    if table.state[t.MISSION] == "defectors":
        return _search_orders(table, activated)
    if table.state[t.MISSION] == "raze" and table.state.active_side == table.state[t.ATTACKER]:
        return _raze_orders(survey, activated)
    return []


def _raze_orders(survey: Survey, activated: Sequence[Unit]) -> list[Order]:
    """PW-110. Artillery pays for a strike, and must see the buildings itself."""
    table = survey.table

    def in_sight(unit: Unit) -> list[Area]:
        stance = survey.stance(unit)
        return [
            town
            for town in towns(table)
            if town.outline.contains(stance.at)
            or stance.sees_point(town.outline.nearest_edge_point(stance.at))
        ]

    def cost(unit: Unit) -> int:
        return strike_cost(table, unit) if is_artillery(table, unit) else 0

    def order(unit: Unit, answer: Answer) -> None:
        pay(table, unit, cost(unit))
        if is_artillery(table, unit):
            table.add(unit, t.STRIKES)
        declare(table, unit, Shot(t.RAZE.name, answer.one("feature")))

    armed = [
        u
        for u in activated
        if u[t.WARHEAD] == "standard"
        and not u[t.OFF_TABLE]
        and reaction_of(table, u).must != "answer-fire"
    ]
    firers = [
        unit
        for unit in armed
        if (has_a_shot(table, unit) or may_strike(table, unit)) and in_sight(unit)
    ]
    return unit_order(
        table,
        t.RAZE,
        "PW-110",
        firers,
        order,
        lambda unit, answer: [OneOf("feature", in_sight(unit))],
        estimate=lambda unit, answer: _value_against(
            table, unit, table.areas[answer.one("feature")]
        ).estimate(cost(unit)),
        trial=lambda view, answer: raze(
            view, view.units[answer.one("unit")], Shot(t.RAZE.name, answer.one("feature"))
        ),
    )


def _value_against(table: Battle, firer: Unit, town: Area) -> FireValue:
    return fire_value(
        table,
        firer,
        aspect_of_buildings(table, town, town.outline.nearest_edge_point(mid_point(table, firer))),
    )


def raze(table: Battle, firer: Unit, shot: Shot) -> None:
    town = table.areas[shot.target]
    if town.kind != t.URBAN.name:
        return
    table.attack(firer, weapon_name(table, firer), town.outline.centre, "PW-110")
    table.add(town, t.DAMAGE, roll_for(table, firer, _value_against(table, firer, town)).value)
    if town[t.DAMAGE] >= table.scenario.charts.building_strength:
        flatten(table, town)


def _search_orders(table: Battle, activated: Sequence[Unit]) -> list[Order]:
    """PW-113."""
    charts, side = table.scenario.charts, table.sides[table.state.active_side]
    features = [] if _all_found(table) else _to_search(table, side.id)

    def at_hand(unit: Unit) -> list[Area]:
        return [
            area for area in features if any(touches(m, area.outline) for m in table.standing(unit))
        ]

    def search(unit: Unit, answer: Answer) -> None:
        feature, tried = answer.one("feature"), side[t.SEARCHED]
        table.set(unit, t.FIRED, True)
        table.set(side, t.SEARCHED, (feature,) if feature in tried else (*tried, feature))
        with table.action("search", unit, "PW-113"):
            _roll_to_find(table, unit)

    free = [
        u
        for u in activated
        if not (u[t.FIRED] or u[t.SPOTTING] or u[t.LEAVING] or is_working(u) or flight(table, u))
    ]
    return unit_order(
        table,
        t.SEARCH,
        "PW-113",
        [unit for unit in free if at_hand(unit)],
        search,
        lambda unit, answer: [OneOf("feature", at_hand(unit))],
        estimate=lambda unit, answer: Estimate(needed=charts.defector_found_on),
        trial=lambda view, answer: _roll_to_find(view, view.units[answer.one("unit")]),
    )


def _roll_to_find(table: Battle, unit: Unit) -> None:
    if Roll(table, "PW-113", "to find a defector", unit, sides=10).at_most(
        table.scenario.charts.defector_found_on
    ):
        if unit.side == table.state[t.ATTACKER]:
            table.add(unit, t.DEFECTORS)
        else:
            table.add(table.state, t.DEFECTORS_SHOT)
