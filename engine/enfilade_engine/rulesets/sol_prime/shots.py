"""Resolving direct fire and missiles: to hit, then to kill."""

from collections.abc import Sequence
from typing import NamedTuple

from enfilade_engine.kernel import (
    ONE,
    Choice,
    Estimate,
    Modifier,
    OneOf,
    Option,
    Piece,
    Procedure,
    Roll,
    Trigger,
    bearing,
    distance,
    divide_up,
    in_arc,
    modifiers,
    offer_reaction,
    towards,
)
from enfilade_engine.rulesets.sol_prime import terms as t
from enfilade_engine.rulesets.sol_prime.casualties import Harm, harm_chart, inflict
from enfilade_engine.rulesets.sol_prime.charts import SIZES
from enfilade_engine.rulesets.sol_prime.cover import cover_from, lay_smoke
from enfilade_engine.rulesets.sol_prime.morale import stand_passes, stand_test
from enfilade_engine.rulesets.sol_prime.scenario import Battle
from enfilade_engine.rulesets.sol_prime.sight import through_smoke
from enfilade_engine.rulesets.sol_prime.stands import (
    armour,
    has_command_centre,
    has_flanks,
    installations,
    is_aircraft,
    is_flyer,
    is_infantry,
    is_structure,
    level,
    occupant,
    profile,
    technology_lead,
)
from enfilade_engine.rulesets.sol_prime.targeting import System

_EVADE, _SMOKE = Choice("evade", "Take evasive action"), Choice("smoke", "Fire smoke")
_BOTH = Choice("both", "Evade and fire smoke")


class Shot(NamedTuple):
    system: System
    target: str


def fire(table: Battle, firer_id: str, shots: Sequence[Shot], pace: str) -> Procedure[None]:
    """SP-25, SP-26. A shot at a target that an earlier one destroyed is spent all the same."""
    firer = table.pieces[firer_id]
    names = [shot.system.name for shot in shots]
    table.set(firer, t.WEAPONS_FIRED, (*firer[t.WEAPONS_FIRED], *names))
    if is_aircraft(table, firer):
        stores = [shot.system.name for shot in shots if shot.system.is_wing_store]
        table.set(firer, t.STORES_USED, (*firer[t.STORES_USED], *stores))
    evading: dict[str, bool] = {}
    for system, target_id in shots:
        target = table.pieces[target_id]
        if not target.on_table:
            continue
        rule = "SP-33" if system.is_missile else "SP-28"
        table.attack(firer, system.weapon_name, target, rule)
        if system.is_missile and target_id not in evading:
            evading[target_id] = yield from _react_to_missile(table, firer, target)
        aim = to_hit(table, firer, system, target, pace, evading=evading.get(target_id, False))
        roll = Roll(table, rule, "to hit", firer, system.barrels, _die(system), aim.modifiers)
        if hits := roll.at_least(aim.needed or 0):
            yield from _damage(table, firer, system, target, hits)


def to_hit(
    table: Battle, firer: Piece, system: System, target: Piece, pace: str, *, evading: bool = False
) -> Estimate:
    if system.is_missile:
        needed = level(table, firer.side).missile_hit
        applied = _missile_modifiers(table, firer, target, pace, evading=evading)
    else:
        needed = max(1, divide_up(distance(firer.at, target.at), ONE))
        applied = _direct_modifiers(table, firer, system, target, pace)
    return Estimate(
        needed=needed, modifiers=applied, summary=f"To hit, on {system.barrels}D{_die(system)}"
    )


def _die(system: System) -> int:
    return 10 if system.is_missile else max(1, system.weapon.range // ONE)


def _direct_modifiers(
    table: Battle, firer: Piece, system: System, target: Piece, pace: str
) -> tuple[Modifier, ...]:
    """SP-20, SP-29 to SP-32, SP-102, SP-103."""
    charts, chart = table.scenario.charts, table.scenario.charts.to_hit
    steady = is_infantry(table, firer) or is_flyer(table, firer)
    shelter, cover = cover_from(table, firer, target)
    return modifiers(
        _size(table, target, chart.aircraft),
        ("range finder", charts.range_finders[profile(table, firer).range_finder]),
        ("radar", _radar(table, firer, target)),
        (shelter, -cover),
        (pace if pace == "stationary" else f"{pace} move", 0 if steady else charts.paces[pace]),
        ("smoke", chart.smoke * through_smoke(table, firer.at, target.at)),
        ("stealth", chart.stealth * profile(table, target).stealth),
        ("field generator", chart.field_generator * _is_shielded(table, firer, system, target)),
        ("suppressed", chart.suppressed * firer[t.SUPPRESSED]),
    )


def _missile_modifiers(
    table: Battle, firer: Piece, target: Piece, pace: str, *, evading: bool
) -> tuple[Modifier, ...]:
    """SP-33, SP-34, SP-36, SP-38."""
    charts, chart = table.scenario.charts, table.scenario.charts.missiles
    guarded = not is_aircraft(table, target) and any(
        profile(table, guard).amds
        and not guard[t.DEACTIVATED]
        and distance(guard.at, target.at) <= chart.amds_reach
        for guard in table.enemies(firer.side)
    )
    return modifiers(
        _size(table, target, chart.aircraft, smaller=cover_from(table, firer, target)[1] > 0),
        ("technology", technology_lead(table, firer.side)),
        ("firer moved", chart.moved * (pace != "stationary" and not is_flyer(table, firer))),
        ("smoke", chart.smoke * through_smoke(table, firer.at, target.at)),
        ("evasion", chart.evasion * evading),
        ("AMDS", chart.amds * guarded),
        ("suppressed", charts.to_hit.suppressed * firer[t.SUPPRESSED]),
    )


def _size(table: Battle, target: Piece, aircraft: int, *, smaller: bool = False) -> tuple[str, int]:
    charts = table.scenario.charts
    if is_infantry(table, target):
        return "infantry target", charts.to_hit.infantry
    if is_aircraft(table, target):
        return "air target", aircraft
    return "size", charts.size_to_hit[
        SIZES[max(0, SIZES.index(profile(table, target).size) - smaller)]
    ]


def _radar(table: Battle, firer: Piece, target: Piece) -> int:
    chart = table.scenario.charts.to_hit
    if not installations(
        table, firer.side, "air-radar" if is_flyer(table, target) else "ground-radar"
    ):
        return 0
    return chart.radar_with_command_centre if has_command_centre(table, firer.side) else chart.radar


def _is_shielded(table: Battle, firer: Piece, system: System, target: Piece) -> bool:
    return system.weapon.action == "energy" and any(
        distance(generator.at, target.at) <= table.scenario.charts.field_generator_reach
        for generator in installations(table, table.opponent(firer.side).id, "field-generator")
    )


def _react_to_missile(table: Battle, firer: Piece, target: Piece) -> Procedure[bool]:
    """SP-35. True if the target evades."""
    may_evade = not (is_structure(table, target) or target[t.IMMOBILISED] or target[t.SUPPRESSED])
    may_smoke = profile(table, target).smoke and target.side != firer.side
    offered = ((_BOTH, may_evade and may_smoke), (_SMOKE, may_smoke), (_EVADE, may_evade))
    measures = [measure for measure, allowed in offered if allowed]
    if not measures:
        return False

    def keeps_its_head(on: Battle) -> bool:
        return is_structure(on, target) or stand_passes(
            on, on.pieces[target.id], "SP-35", "to react to a missile"
        )

    option = Option(
        t.DEFEND,
        [OneOf("measure", measures, default=measures[0].value)],
        estimate=lambda answer: stand_test(table, target),
        trial=lambda on, answer: keeps_its_head(on),
    )
    trigger = Trigger("missile", firer.id, f"{firer.name} launches at {target.name}.")
    answer = yield from offer_reaction(
        table,
        target,
        "missile",
        f"A missile is bound for {target.name}.",
        [option],
        rule="SP-35",
        trigger=trigger,
    )
    if not answer:
        return False
    with table.action(t.DEFEND.name, target, "SP-35"):
        if not keeps_its_head(table):
            return False
        if answer.one("measure") != _EVADE.value:
            beside = target.base.radius + table.scenario.charts.smoke_width // 2
            lay_smoke(table, towards(target.at, firer.at, beside), bearing(target.at, firer.at))
    return answer.one("measure") != _SMOKE.value


def _damage(
    table: Battle, firer: Piece, system: System, target: Piece, hits: int
) -> Procedure[None]:
    """SP-39, SP-42, SP-43."""
    within = occupant(table, target) if is_structure(table, target) else None
    rule = "SP-43" if is_infantry(table, target) else "SP-39"
    harms = _roll_to_kill(table, firer, system, target, hits, rule)
    yield from inflict(table, target, max(harms), rule)
    if within and (breaches := harms.count(Harm.DESTROYED)):
        harms = _roll_to_kill(
            table, firer, system, within, breaches, "SP-42", armour(table, target)
        )
        yield from inflict(table, within, max(harms), "SP-42")


def _roll_to_kill(
    table: Battle, firer: Piece, system: System, target: Piece, hits: int, rule: str, walls: int = 0
) -> list[Harm]:
    charts, weapon, on_foot = table.scenario.charts, system.weapon, is_infantry(table, target)
    rating = weapon.infantry if on_foot else weapon.vehicle
    if rating is None:
        return [Harm.NO_EFFECT]
    flank = has_flanks(table, target) and (
        is_aircraft(table, firer)
        or not in_arc(target.at, target.facing, charts.front_armour_arc, firer.at)
    )
    sized = not (on_foot or is_aircraft(table, target))
    kinetic, thirds = weapon.action == "gun" and not on_foot, 3 * distance(firer.at, target.at)
    applied = modifiers(
        ("weapon", rating),
        ("size", charts.size_to_kill[profile(table, target).size] * sized),
        ("short range", charts.to_kill.short_range * (kinetic and thirds < weapon.range)),
        ("long range", charts.to_kill.long_range * (kinetic and thirds > 2 * weapon.range)),
        (
            "field generator",
            charts.to_kill.field_generator * _is_shielded(table, firer, system, target),
        ),
        ("fortification", -walls),
        ("flank armour" if flank else "armour", -armour(table, target, flank=flank)),
    )
    roll = Roll(table, rule, "to kill", firer, hits, modifiers=applied)
    return roll.read_each(harm_chart(table, target, may_immobilise=True))
