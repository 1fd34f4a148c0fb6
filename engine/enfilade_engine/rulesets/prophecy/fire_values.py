"""The fire tables. PW-43 to PW-45, PW-59, PW-61."""

from typing import NamedTuple

from enfilade_engine.kernel import Area, Modifier, Point, Unit, distance, divide_up, modifiers
from enfilade_engine.rulesets.prophecy import terms as t
from enfilade_engine.rulesets.prophecy.casualties import FireValue
from enfilade_engine.rulesets.prophecy.charts import FireValues
from enfilade_engine.rulesets.prophecy.going import is_open_water
from enfilade_engine.rulesets.prophecy.profiles import Model
from enfilade_engine.rulesets.prophecy.scenario import Battle
from enfilade_engine.rulesets.prophecy.sight import Sight, stance_of
from enfilade_engine.rulesets.prophecy.units import (
    flight,
    has_condition,
    is_alien,
    mid_point,
    model_of,
    riding,
)


class Aspect(NamedTuple):
    """All that the tables need to know of a target."""

    kind: str
    """An arm, as the target counts for now: mounted infantry may be a vehicle or a VTOL."""
    size: int
    numbers: int
    at: Point | None
    cover: bool = False
    prepared: bool = False
    defences: tuple[Modifier, ...] = ()


def aspect_of(table: Battle, unit: Unit, observer: Unit | None) -> Aspect:
    """PW-27, PW-28, PW-78, PW-92. With no observer, only the ground that it is in gives cover."""
    charts, model = table.scenario.charts, model_of(table, unit)
    modes = {"apc": "vehicle", "boats": "vehicle", "dropship": "vtol", "mounts": "infantry"}
    kind = modes.get(riding(unit), model.arm)
    defences = modifiers(
        (
            "wheener target",
            charts.fire.cover * (is_alien(table, unit, "wheeners") and not flight(table, unit)),
        ),
        (
            "advanced armour",
            -charts.condition_modifier * has_condition(table, unit, "advanced-armour"),
        ),
        ("alien target", -table.sides[unit[t.RAISED_BY]][t.ALIEN_POWER]),
    )
    size, numbers = charts.sizes[model.size], _numbers(table, unit)
    if unit[t.OFF_TABLE]:
        return Aspect(kind, size, numbers, None, defences=defences)
    stance = stance_of(table, unit)
    cover = (
        stance_of(table, observer).sight_of(stance) < Sight.CLEAR if observer else stance.in_cover
    )
    return Aspect(kind, size, numbers, stance.at, cover, stance.prepared, defences)


def aspect_of_buildings(table: Battle, area: Area, at: Point) -> Aspect:
    """PW-110."""
    charts = table.scenario.charts
    return Aspect("vehicle", charts.sizes["medium"], charts.building_strength - area[t.DAMAGE], at)


def may_engage(table: Battle, firer: Unit, target: Unit) -> bool:
    """PW-59, PW-87."""
    model, sizes = model_of(table, firer), table.scenario.charts.sizes
    if not flight(table, target):
        return fires_at_ground(table, firer)
    return (
        model.flies
        or model.weapon == "aa"
        or (not model.on_foot and sizes[model.size] >= sizes["medium"])
    )


def fires_at_ground(table: Battle, firer: Unit) -> bool:
    return not (firer[t.WARHEAD] == "ecm" and model_of(table, firer).weapon == "aa")


def fire_value(table: Battle, firer: Unit, target: Aspect, *, fleeting: bool = False) -> FireValue:
    charts, model = table.scenario.charts, model_of(table, firer)
    fire, militia = charts.fire, firer[t.TROOPS] == "militia"
    origin = None if firer[t.OFF_TABLE] else mid_point(table, firer)
    apart = distance(origin, target.at) if origin and target.at else None
    close = fire.militia_close_range if militia and model.on_foot else fire.close_range
    far = ("beyond close range", fire.beyond_close_range * (apart is None or apart > close))
    shelter = (
        ("prepared position", fire.prepared)
        if target.prepared
        else ("cover", fire.cover * target.cover)
    )
    # AA infantry fire as medium tanks; other infantry have no size.
    own_size = charts.sizes["medium" if model.on_foot else model.size]
    size = ("size", 0 if model.on_foot and model.weapon != "aa" else own_size - target.size)

    if target.kind in ("vtol", "aerospace"):
        rule, base = (
            "PW-61" if model.flies else "PW-59",
            _against_aircraft(fire, model, target.kind),
        )
        factors = [size]
    elif target.kind != "vehicle":
        rule, base = (
            "PW-44",
            fire.against_infantry if target.kind == "infantry" else fire.against_power_armour,
        )
        factors = [shelter, far, ("AA unit", fire.aa_against_infantry * (model.weapon == "aa"))]
    elif (
        apart is not None
        and not model.on_foot
        and (firer[t.WARHEAD] == "ecm" or (model.weapon == "direct" and not model.flies))
    ):
        rule, base = "PW-43", fire.direct
        factors = [("range", -divide_up(apart, fire.range_band)), shelter, size]
    else:
        rule, base = (
            "PW-45",
            fire.aa_against_vehicles if model.weapon == "aa" else fire.against_vehicles,
        )
        factors = [shelter, size, *[far] * model.on_foot]

    afloat = (
        firer[t.AMPHIBIOUS]
        and not model.on_foot
        and origin is not None
        and is_open_water(table, origin)
    )
    applied = modifiers(
        *factors,
        ("numbers", _numbers(table, firer) - target.numbers),
        ("militia", fire.militia * militia),
        ("afloat", fire.afloat * afloat),
        ("fleeting target", fire.fleeting * fleeting),
        (
            "advanced weapons",
            charts.condition_modifier * has_condition(table, firer, "advanced-weapons"),
        ),
        ("alien weapons", table.sides[firer[t.RAISED_BY]][t.ALIEN_POWER]),
    )
    return FireValue(rule, base, applied + target.defences)


def _against_aircraft(fire: FireValues, firer: Model, target: str) -> int:
    if firer.arm == "aerospace":
        return (
            fire.aerospace_against_vtols if target == "vtol" else fire.aerospace_against_aerospace
        )
    if firer.arm == "vtol":
        return fire.vtols_against_vtols if target == "vtol" else fire.vtols_against_aerospace
    return fire.aa_against_aircraft if firer.weapon == "aa" else fire.vehicles_against_aircraft


def _numbers(table: Battle, unit: Unit) -> int:
    """PW-48."""
    over_size = model_of(table, unit).over_size
    return table.scenario.charts.over_size_numbers if over_size else len(table.members(unit))
