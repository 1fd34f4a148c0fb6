"""Laying the table, deploying the armies and bringing on reinforcements."""

from collections.abc import Iterable
from functools import partial

from enfilade_engine.kernel import (
    ONE,
    Area,
    Command,
    Option,
    Piece,
    Procedure,
    SomeOf,
    ask,
    deploy,
    deployment_zone,
    disc,
    enlist,
    lay_objectives,
    lay_planned_area,
    offset,
    place_as_planned,
    rectangle,
    strip,
    traits,
)
from enfilade_engine.kernel.mustering import alternately
from enfilade_engine.rulesets.sol_prime import terms as t
from enfilade_engine.rulesets.sol_prime.actions import can_watch
from enfilade_engine.rulesets.sol_prime.close_combat import vehicles_to_escort
from enfilade_engine.rulesets.sol_prime.going import can_stand, walls_of
from enfilade_engine.rulesets.sol_prime.mines import lay_minefields
from enfilade_engine.rulesets.sol_prime.platoons import fix_activation_modifiers
from enfilade_engine.rulesets.sol_prime.profiles import AIRFIELDS
from enfilade_engine.rulesets.sol_prime.rule_index import VOCABULARY
from enfilade_engine.rulesets.sol_prime.scenario import Battle, SolPrimeSide, SolPrimeUnit
from enfilade_engine.rulesets.sol_prime.stands import (
    HOVERING,
    by_commander,
    is_aircraft,
    is_infantry,
    is_structure,
    is_vtol,
    occupant,
    profile,
)
from enfilade_engine.rulesets.sol_prime.transport import can_ride, has_seat

_ZONE_DEPTH = 6 * ONE
_SPACING = ONE // 2
_WALL_WIDTH = ONE // 5


def set_up(table: Battle) -> Procedure[None]:
    scenario = table.scenario
    table.begin_phase("deployment")
    for area in scenario.terrain:
        lay_planned_area(
            table, area, VOCABULARY, traits((t.COVER, area.cover or ""), (t.ARMOUR, area.armour))
        )
    lay_objectives(table)
    for army in scenario.sides:
        table.set(table.sides[army.id], t.TECHNOLOGY, army.technology)
        table.set(table.sides[army.id], t.PSIONIC, army.psionic)
        for platoon in army.units:
            _enlist(table, army, platoon)
    for _, platoon in _in_turn(table):
        _embark(table, platoon)
    starting = [(army, platoon) for army, platoon in _in_turn(table) if platoon.arrives <= 1]
    defenders_first = sorted(starting, key=lambda entry: entry[0].id != scenario.defender)
    works = [
        entry for entry in defenders_first if is_structure(table, _first_stand(table, entry[1]))
    ]
    yield from _deploy(table, works)
    for army in scenario.sides:
        yield from lay_minefields(table, army)
        if scenario.options.upkeep:
            yield from _keep_up(table, army)
    yield from _deploy(table, [entry for entry in defenders_first if entry not in works])
    for _, platoon in starting:
        _take_position(table, platoon)
    for army in scenario.sides:
        fix_activation_modifiers(table, army.id)
        yield from _begin_on_overwatch(table, army)


def bring_on_reinforcements(table: Battle) -> Procedure[None]:
    """SP-04."""
    due = [entry for entry in _in_turn(table) if entry[1].arrives == table.state.turn]
    yield from _deploy(table, due)
    for army, platoon in due:
        _take_position(table, platoon)
        if platoon.significant:
            fix_activation_modifiers(table, army.id)


def _in_turn(table: Battle) -> list[tuple[SolPrimeSide, SolPrimeUnit]]:
    forces = [[(army, platoon) for platoon in army.units] for army in table.scenario.sides]
    return alternately(forces)


def _first_stand(table: Battle, plan: SolPrimeUnit) -> Piece:
    return table.pieces[table.units[plan.id].pieces[0]]


def _enlist(table: Battle, army: SolPrimeSide, plan: SolPrimeUnit) -> None:
    charts = table.scenario.charts
    arrives = next((host.arrives for host in army.units if host.id == plan.aboard), plan.arrives)
    starting = traits(
        (t.MORALE, plan.morale), (t.ARRIVES_ON, arrives), (t.OFF_TABLE, plan.off_table is not None)
    )
    unit = enlist(table, army, plan, starting=starting)
    table.set(unit, t.STAND_OFF, plan.off_table or 0)
    table.set(_first_stand(table, plan), t.LEADERS, int(plan.leader))
    for stand in table.members(unit):
        statistics = profile(table, stand)
        if shell := statistics.ordnance:
            per_lot = (
                charts.artillery.rocket_turns_per_lot
                if shell.rockets
                else charts.artillery.turns_per_lot
            )
            table.set(stand, t.AMMUNITION, plan.lots * per_lot)
        table.set(
            stand,
            t.BOMBS,
            sum(m.count for m in statistics.mounts if charts.weapons[m.weapon].action == "bomb"),
        )


def _embark(table: Battle, plan: SolPrimeUnit) -> None:
    for stand in table.members(table.units[plan.id]) if plan.aboard else ():
        if can_ride(table, stand):
            table.carry(
                stand,
                next(c for c in table.members(table.units[plan.aboard]) if has_seat(table, c)),
            )


def _deploy(table: Battle, entries: Iterable[tuple[SolPrimeSide, SolPrimeUnit]]) -> Procedure[None]:
    """Those that the scenario places go first, and then the players take turns."""
    allowed = partial(can_stand, table)
    for army, plan in sorted(entries, key=lambda entry: not entry[1].is_placed):
        unit, first = table.units[plan.id], _first_stand(table, plan)
        afoot = [stand for stand in table.members(unit) if not stand.carrier]
        if not afoot or plan.inside or unit[t.OFF_TABLE] or is_aircraft(table, first):
            continue
        spacing, zone = (
            0 if is_structure(table, first) else _SPACING,
            deployment_zone(table, army, _ZONE_DEPTH),
        )
        if not (
            place_as_planned(table, unit, plan, spacing=spacing, allowed=allowed)
            or (yield from deploy(table, unit, zone, rule="", spacing=spacing, allowed=allowed))
        ):
            for stand in afoot:
                for lost in (*table.passengers(stand), stand):
                    table.remove(lost, "no-room", "")
        elif is_structure(table, first):
            _build(table, plan)


def _build(table: Battle, plan: SolPrimeUnit) -> None:
    """SP-21, SP-100."""
    sections = table.standing(table.units[plan.id])
    for section in sections:
        base = section.base
        if profile(table, section).installation not in AIRFIELDS:
            outline = (
                rectangle(section.at, base.width, base.depth, section.facing)
                if base.depth
                else disc(section.at, base.radius, 8)
            )
            table.lay(
                Area(
                    id=walls_of(section.id),
                    name=section.name,
                    kind=t.BUILDING.name,
                    outline=outline,
                )
            )
    if plan.wall:
        start = offset(sections[0].at, plan.wall.heading, sections[0].base.inner_radius)
        outline = strip([start, offset(start, plan.wall.heading, plan.wall.length)], _WALL_WIDTH)
        table.lay(Area(id=f"{plan.id}.wall", name=t.WALL.label, kind=t.WALL.name, outline=outline))


def _take_position(table: Battle, plan: SolPrimeUnit) -> None:
    for stand in table.members(table.units[plan.id]):
        if plan.inside:
            if section := next(
                (s for s in table.standing(table.units[plan.inside]) if not occupant(table, s)),
                None,
            ):
                table.place(stand, section.at, section.facing)
                table.set(stand, t.INSIDE, section.id)
            else:
                table.remove(stand, "no-room", "")
        if not stand.on_table:
            continue
        if is_vtol(table, stand):
            table.move(stand, (stand.at,), elevation=HOVERING)
        table.set(stand, t.DUG_IN, plan.dug_in and is_infantry(table, stand))
        if plan.attached and (vehicles := vehicles_to_escort(table, stand)):
            table.set(stand, t.ESCORTING, vehicles[0].id)


def _keep_up(table: Battle, army: SolPrimeSide) -> Procedure[None]:
    """SP-83."""
    units = table.units_of(army.id)
    facilities = [
        u for u in units if any(profile(table, s).installation != "none" for s in table.members(u))
    ]
    engineers = sum(
        profile(table, stand).engineer for unit in units for stand in table.members(unit)
    )
    short = len(facilities) - engineers * table.scenario.charts.engineering.buildings_kept_up
    if short > 0:
        option = Option(t.DEACTIVATE, [SomeOf("units", facilities, least=short, most=short)])
        default = Command(t.DEACTIVATE.name, {"units": [unit.id for unit in facilities[-short:]]})
        prompt = f"Too few engineers: deactivate {short} of the facilities."
        answer = yield from ask(
            table, table.sides[army.id], "upkeep", prompt, [option], rule="SP-83", default=default
        )
        for key in answer.some("units"):
            for section in table.members(table.units[key]):
                table.set(section, t.DEACTIVATED, True)


def _begin_on_overwatch(table: Battle, army: SolPrimeSide) -> Procedure[None]:
    """SP-17."""
    able = [
        (plan, s)
        for plan in army.units
        if plan.arrives <= 1
        for s in table.members(table.units[plan.id])
        if can_watch(table, s)
    ]
    watching = [stand.id for plan, stand in able if plan.overwatch]
    for commander, stands in by_commander(
        table, (stand for plan, stand in able if plan.overwatch is None)
    ):
        option = Option(
            t.TAKE_OVERWATCH,
            [SomeOf("pieces", stands, least=0, default=tuple(s.id for s in stands))],
        )
        answer = yield from ask(
            table,
            commander,
            "starting-overwatch",
            "Choose the stands that begin on Overwatch.",
            [option],
            rule="SP-17",
        )
        watching += answer.some("pieces")
    for key in watching:
        table.set(table.pieces[key], t.OVERWATCH, True)
