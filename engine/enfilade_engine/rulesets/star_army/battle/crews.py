"""The reactions of vehicles and structures (SA-104 to SA-107, SA-114)."""

from collections.abc import Iterator

from enfilade_engine.kernel import (
    Option,
    Piece,
    Point,
    Procedure,
    ask,
    modifiers,
    net,
    offset,
    stop_where_free,
    towards,
)
from enfilade_engine.rulesets.star_army import terms as t
from enfilade_engine.rulesets.star_army.battle.aiming import (
    Shot,
    plan_structure_fire,
)
from enfilade_engine.rulesets.star_army.battle.dice import chance, pass_dice, pool_purpose
from enfilade_engine.rulesets.star_army.battle.ducking import finish_ducking, way_to_cover
from enfilade_engine.rulesets.star_army.battle.fight import Fight, Stress
from enfilade_engine.rulesets.star_army.battle.figures import (
    army_of,
    is_played,
    is_up,
    model,
    sheet_of,
)
from enfilade_engine.rulesets.star_army.battle.going import ground_for, others_than
from enfilade_engine.rulesets.star_army.battle.hazards import go
from enfilade_engine.rulesets.star_army.battle.morale import (
    leave_battlefield,
    reaction_pool,
    threat_from,
)
from enfilade_engine.rulesets.star_army.battle.reaction_fire import plan_reaction
from enfilade_engine.rulesets.star_army.battle.sight import Sight
from enfilade_engine.rulesets.star_army.battle.weapons import (
    is_undergunned,
    reaches,
    usable_weapons,
    weapon_named,
)
from enfilade_engine.rulesets.star_army.charts.sheets import CrewReaction, CrewRow
from enfilade_engine.rulesets.star_army.scenario import Battle

_BEST_TO_WORST: tuple[CrewReaction, ...] = (
    "carry-on",
    "fire",
    "hurried-fire",
    "beams-fire",
    "halt",
    "seek-cover",
    "leave",
)
_RULES = {"in-sight": "SA-104", "clank": "SA-105", "crisis": "SA-106"}


def vehicle_reacts(fight: Fight, vehicle: Piece, stress: Stress) -> Procedure[list[Shot]]:
    table, sheet, hull = fight.table, fight.charts.vehicle_sheet, model(fight.table, vehicle)
    causes, threat = [*filter(is_up, stress.causes)], threat_from(vehicle, stress.causes)
    armoured = army_of(table, vehicle.side).fighting_vehicle_dice * bool(
        hull.main_gun and hull.armour != "soft"
    )
    pool = modifiers(
        ("in cover", sheet.cover_dice * Sight(table).in_cover(vehicle, threat)),
        ("Star Army armour", armoured),
    )
    purpose = pool_purpose(f"for {' and '.join(stress.tests).replace('-', ' ')}", pool)
    passed = pass_dice(
        table,
        _RULES[stress.tests[0]],
        purpose,
        vehicle,
        vehicle[t.REP] + stress.rep_shift,
        2 + net(pool),
    )
    outclassed_by = [cause for cause in causes if is_undergunned(table, vehicle, cause)]
    result = max(
        (row[passed] for row in _rows(table, vehicle, stress, bool(outclassed_by))),
        key=_BEST_TO_WORST.index,
    )
    if result == "halt":
        fight.halted.add(vehicle.id)
        table.set(vehicle, t.STOPPED, True)
    elif result == "leave":
        yield from leave_battlefield(fight, [vehicle], causes)
    elif result == "carry-on" or not fight.may_react(vehicle):
        pass
    elif result == "seek-cover":
        yield from seek_cover(fight, vehicle, threat)
    else:
        if (
            result == "fire"
            and outclassed_by
            and (shot := fate_shot(table, vehicle, outclassed_by[0]))
            and (yield from tempts_fate(table, vehicle))
        ):
            return [shot]
        shots = yield from plan_reaction(
            table,
            [vehicle],
            lambda _: causes,
            only=lambda _, name: result != "beams-fire" or weapon_named(table, name).beam,
        )
        for shot in shots:
            shot.rep_shift = -sheet.hurried_rep * (result == "hurried-fire")
        return shots
    return []


def _rows(table: Battle, vehicle: Piece, stress: Stress, undergunned: bool) -> Iterator[CrewRow]:
    sheet, platoon = table.scenario.charts.vehicle_sheet, table.units[vehicle.unit]
    if "in-sight" in stress.tests:
        yield sheet.in_sight_undergunned if undergunned else sheet.in_sight
    if "clank" in stress.tests:
        yield sheet.clank_undergunned if undergunned else sheet.clank
    if "crisis" in stress.tests:
        yield sheet.crisis_undergunned if undergunned else sheet.crisis
        if len(table.members(platoon)) == 1:
            yield sheet.crisis_last_of_platoon


def fate_shot(table: Battle, vehicle: Piece, enemy: Piece) -> Shot | None:
    guns = [
        name
        for name in usable_weapons(table, vehicle, active=False)
        if reaches(table, vehicle, name, enemy)
    ]
    if guns and is_undergunned(table, vehicle, enemy) and Sight(table).sees(vehicle, enemy):
        return Shot(vehicle, guns[0], [(enemy, 1)], hands_of_fate=True)
    return None


def tempts_fate(table: Battle, vehicle: Piece) -> Procedure[bool]:
    if not is_played(table, vehicle.side):
        return chance(
            table,
            "SA-107",
            "to try the Hands of Fate",
            vehicle,
            table.scenario.charts.vehicles.non_player_fate,
        )
    options, prompt = (
        [Option(t.HOLD_FIRE), Option(t.HANDS_OF_FATE)],
        f"{vehicle.name} is undergunned. Try the Hands of Fate?",
    )
    return (
        yield from ask(table, vehicle, "hands-of-fate", prompt, options, rule="SA-107")
    ).verb is t.HANDS_OF_FATE


def cross_country_speed(table: Battle, vehicle: Piece) -> int:
    """SA-097."""
    hull = model(table, vehicle)
    return hull.road_speed if hull.mobility == "grav" else hull.speed


def seek_cover(fight: Fight, vehicle: Piece, threat: Point | None) -> Procedure[None]:
    table = fight.table
    fight.finished.add(vehicle.id)
    if path := way_to_cover(table, vehicle, threat, fight.charts.ranges.duck_back):
        yield from finish_ducking(fight, vehicle, path)
        return
    half = cross_country_speed(table, vehicle) // 2
    away = (
        towards(vehicle.at, threat, -half) if threat else offset(vehicle.at, vehicle.facing, -half)
    )
    path = ground_for(table, vehicle).as_far_as((vehicle.at, away), half)
    yield from go(
        fight, vehicle, stop_where_free(vehicle, path, others_than(table, vehicle)), vehicle.facing
    )


def structure_reacts(fight: Fight, structure: Piece, stress: Stress) -> list[Shot]:
    """It answers effective fire without a test, and takes In Sight as if in cover."""
    table, result = fight.table, "fire"
    if structure[t.SUPPRESSED]:
        return []
    if "received-fire" not in stress.tests:
        dice = 2 + net(reaction_pool(table, structure, True)) + stress.extra_dice
        result = sheet_of(table, structure).in_sight[
            pass_dice(
                table,
                "SA-045",
                "for In Sight",
                structure,
                structure[t.REP] + stress.rep_shift,
                dice,
            )
        ]
    if result not in ("fire", "snap-fire") or not fight.may_react(structure):
        return []
    shots = plan_structure_fire(table, structure, stress.causes)
    for shot in shots:
        shot.snap = result == "snap-fire"
    return shots
