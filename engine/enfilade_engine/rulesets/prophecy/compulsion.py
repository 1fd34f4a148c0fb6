"""What units do whether their commander likes it or not: retreat, charge, leave and rampage."""

from functools import partial

from enfilade_engine.kernel import (
    INWARD,
    Point,
    Procedure,
    Unit,
    bearing,
    distance,
    edge_point,
    inward,
    offset,
    path_length,
)
from enfilade_engine.rulesets.prophecy import terms as t
from enfilade_engine.rulesets.prophecy.casualties import remove_unit
from enfilade_engine.rulesets.prophecy.fieldworks import risk_mines
from enfilade_engine.rulesets.prophecy.firing import Shot, declare, in_sights, is_able_to_fire
from enfilade_engine.rulesets.prophecy.going import gait_of, ground_for
from enfilade_engine.rulesets.prophecy.hiding import bring_to_light
from enfilade_engine.rulesets.prophecy.morale import advance_forbidden_by, reaction_of
from enfilade_engine.rulesets.prophecy.movement import approached, threats_to
from enfilade_engine.rulesets.prophecy.scenario import Battle
from enfilade_engine.rulesets.prophecy.sight import Survey
from enfilade_engine.rulesets.prophecy.transport import change_mode
from enfilade_engine.rulesets.prophecy.travel import travel, travel_off, way_off
from enfilade_engine.rulesets.prophecy.units import (
    carrier_of,
    flight,
    in_play,
    is_alien,
    is_fearless,
    is_on_table,
    known_enemies,
    mid_point,
    model_of,
)


def compulsory_moves(table: Battle, side: str) -> Procedure[None]:
    """At the start of the side's movement. They cost nothing, and use up the unit's move."""
    for unit in in_play(table, side):
        if is_on_table(table, unit) and unit.side == side:
            yield from risk_mines(table, unit, (mid_point(table, unit),))
        if unit[t.FATE] or unit.side != side:
            continue
        if unit[t.LEAVING]:
            yield from _leave(table, unit)
        elif is_on_table(table, unit):
            must = reaction_of(table, unit).must
            if unit[t.BLOOD_LUST]:
                yield from _rampage(table, unit)
            elif must == "charge" and not advance_forbidden_by(table, unit):
                yield from _charge(table, unit)
            elif must in ("retreat", "half-retreat"):
                yield from _retreat(table, unit, halved=must == "half-retreat")


def _nearest_threat(table: Battle, unit: Unit) -> Point | None:
    return min(threats_to(table, unit), key=partial(distance, mid_point(table, unit)), default=None)


def _head_for(
    table: Battle, unit: Unit, goal: Point | None, kind: str, rule: str
) -> Procedure[None]:
    if goal:
        path = ground_for(table, unit).head_for(
            mid_point(table, unit), goal, gait_of(table, unit).allowance
        )
        bring_to_light(table, unit)
        with table.action(kind, unit, rule):
            yield from travel(table, unit, path)


def _charge(table: Battle, unit: Unit) -> Procedure[None]:
    """PW-91."""
    last = [e for e in known_enemies(table, unit.side) if e.id == unit[t.LAST_ATTACKER]]
    goal = mid_point(table, last[0]) if last else _nearest_threat(table, unit)
    yield from _head_for(table, unit, goal, "charge", "PW-91")


def _retreat(table: Battle, unit: Unit, *, halved: bool) -> Procedure[None]:
    """PW-80, PW-91, PW-96: straight away from the nearest enemy, still facing it."""
    start, threat = mid_point(table, unit), _nearest_threat(table, unit)
    facing = bearing(start, threat) if threat else inward(table, unit.side)
    allowance = gait_of(table, unit).allowance // (2 if halved else 1)
    path = ground_for(table, unit).as_far_as(
        (start, offset(start, facing, -2 * allowance)), allowance
    )
    bring_to_light(table, unit)
    with table.action(
        "retreat",
        unit,
        "PW-80" if halved else "PW-96" if is_alien(table, unit, "psionic") else "PW-91",
    ):
        yield from travel(table, unit, path, facing)


def _leave(table: Battle, unit: Unit) -> Procedure[None]:
    """PW-30, PW-82, PW-87."""
    rule = "PW-82" if unit[t.TROOPS] == "mercenary" else "PW-87" if unit[t.SCRAMBLED] else "PW-30"
    if not is_on_table(table, unit):
        if not carrier_of(table, unit):
            remove_unit(table, unit, "withdrawn", rule)
        return
    start, edge = mid_point(table, unit), table.sides[unit.side].edge
    if not flight(table, unit):
        threats = threats_to(table, unit)
        ways = {name: (start, edge_point(table, name, start)) for name in INWARD}
        safe = [name for name, way in ways.items() if not approached(threats, way)]
        edge = min(safe, key=lambda name: path_length(ways[name]), default=edge)
    if path := way_off(table, unit, edge):
        with table.action("leave", unit, rule):
            yield from travel_off(table, unit, path, "withdrawn", rule)
    else:
        yield from _head_for(table, unit, edge_point(table, edge, start), "leave", rule)


def send_home_the_depleted(table: Battle) -> None:
    """PW-30, PW-31, PW-82."""
    for unit in in_play(table):
        quits = model_of(table, unit).flies or (
            unit[t.TROOPS] == "mercenary" and not unit[t.CAPTIVE]
        )
        if unit[t.DEPLETED] and quits and not is_fearless(table, unit):
            table.set(unit, t.LEAVING, True)


def _quarry(table: Battle, unit: Unit) -> Unit | None:
    survey = Survey(table)
    hated = [enemy for enemy in in_sights(survey, unit) if not enemy[t.CAPTIVE]]
    return min(hated, key=partial(survey.apart, unit), default=None)


def _rampage(table: Battle, unit: Unit) -> Procedure[None]:
    """PW-99: it moves only to find something to shoot, and dismounts to shoot it."""
    if not _quarry(table, unit):
        table.clear(unit, t.SUBMERGED)
        yield from _head_for(table, unit, _nearest_threat(table, unit), "rampage", "PW-99")
    if unit[t.MOUNTED] and not unit[t.FATE] and _quarry(table, unit):
        yield from change_mode(table, unit)


def declare_blood_lust_fire(table: Battle, side: str) -> None:
    for unit in in_play(table, side):
        if unit[t.BLOOD_LUST] and is_able_to_fire(table, unit) and (quarry := _quarry(table, unit)):
            declare(table, unit, Shot(t.FIRE.name, quarry.id, unit.id))
