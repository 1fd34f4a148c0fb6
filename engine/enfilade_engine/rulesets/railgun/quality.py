"""Quality checks, pins, and the loss of stands."""

from contextlib import nullcontext

from enfilade_engine.kernel import (
    ONE,
    Area,
    Modifier,
    Names,
    Piece,
    Point,
    Trait,
    Unit,
    disc,
    modifiers,
    offset,
    traits,
)
from enfilade_engine.rulesets.railgun import terms as t
from enfilade_engine.rulesets.railgun.going import ROADS, places_near
from enfilade_engine.rulesets.railgun.scenario import Battle
from enfilade_engine.rulesets.railgun.spotting import spot_around
from enfilade_engine.rulesets.railgun.stands import (
    d10,
    in_play,
    is_battle_tank,
    is_infantry,
    is_vehicle,
    out_of_cohesion,
    profile,
)

DESTROYED, ROUTED, DEPARTED, EXPENDED = "destroyed", "routed", "departed", "expended"
LATER_CHECKS = "The odds end before the quality check that a pin calls for."
_WIDEST_ROAD = 20 * ONE


def quality_number(table: Battle, unit: Unit) -> int:
    """RG-11, RG-12."""
    return table.scenario.charts.troops[unit[t.TROOPS]].quality + unit[t.RACE_QUALITY]


def passes_check(
    table: Battle, stand: Piece, rule: str, purpose: str, applied: tuple[Modifier, ...] = ()
) -> bool:
    """RG-13, RG-34."""
    needed = quality_number(table, table.units[stand.unit])
    needed += table.scenario.charts.cohesion_penalty * out_of_cohesion(table, stand)
    return bool(d10(table, rule, f"quality {purpose}", stand, applied).at_least(needed, never=1))


def pin(table: Battle, stand: Piece, tally: Trait[Names], penalty: int = 0) -> None:
    """RG-59."""
    table.set(stand, t.PINNED, True)
    table.set(stand, tally, (*stand[tally], penalty))


def check_fire_pins(table: Battle) -> None:
    """RG-08, RG-14, RG-36."""
    penalty = table.scenario.charts.strategic_check_penalty
    for stand in in_play(table):
        if stand[t.FIRE_PINS] and not stand.removed:
            applied = _pin_modifiers(table, stand, t.FIRE_PINS)
            applied += modifiers(("strategic move", -penalty * stand[t.STRATEGIC]))
            table.clear(stand, t.FIRE_PINS)
            if not stand[t.FIRE_TESTED]:
                table.set(stand, t.FIRE_TESTED, True)
                if not passes_check(table, stand, "RG-08", "under fire", applied):
                    rout(table, stand, "RG-13")


def check_close_pins(table: Battle) -> None:
    """RG-70."""
    for stand in in_play(table):
        if stand[t.CLOSE_PINS] and not stand.removed:
            applied = _pin_modifiers(table, stand, t.CLOSE_PINS)
            table.clear(stand, t.CLOSE_PINS)
            if not passes_check(table, stand, "RG-70", "in close combat", applied):
                rout(table, stand, "RG-13")


def _pin_modifiers(table: Battle, stand: Piece, tally: Trait[Names]) -> tuple[Modifier, ...]:
    extra = (len(stand[tally]) - 1) * is_infantry(table, stand)
    return modifiers(
        ("extra pins", -extra * table.scenario.charts.extra_pin_penalty),
        ("weapon", -max(map(int, stand[tally]))),
    )


def check_shelled(table: Battle) -> None:
    """RG-17."""
    for stand in in_play(table):
        if stand[t.SHELLED] and not stand.removed:
            table.clear(stand, t.SHELLED)
            if not passes_check(table, stand, "RG-17", "under artillery"):
                rout(table, stand, "RG-13")


def check_losses(table: Battle) -> None:
    """RG-14 to RG-16. Carriers that break take passengers, whose units must then test too."""
    tested: list[str] = []
    while unit := next((u for u in table.units.values() if _has_new_losses(table, u)), None):
        left, strength = _survivors(table, unit)
        table.set(unit, t.LOSSES_TESTED, strength - len(left))
        if unit.id not in tested and (rule := _losses_rule(table, len(left), strength)):
            tested.append(unit.id)
            with table.secretly(unit.side) if all(s.hidden for s in left) else nullcontext():
                passed = d10(table, rule, "quality after losses", unit).at_least(
                    quality_number(table, unit), never=1
                )
            for stand in () if passed else left:
                rout(table, stand, rule)


def _survivors(table: Battle, unit: Unit) -> tuple[list[Piece], int]:
    """With the number of stands that count towards its strength."""
    stands = [table.pieces[key] for key in unit.pieces]
    counted = [s for s in stands if s.removed != DEPARTED and not profile(table, s).disposable]
    return [stand for stand in counted if not stand.removed], len(counted)


def _has_new_losses(table: Battle, unit: Unit) -> bool:
    left, strength = _survivors(table, unit)
    return bool(left) and strength - len(left) > unit[t.LOSSES_TESTED]


def _losses_rule(table: Battle, left: int, strength: int) -> str | None:
    part, whole = table.scenario.charts.breaking_losses
    if (strength - left) * whole >= part * strength:
        return "RG-15"
    return "RG-16" if left == 1 else None


def rout(table: Battle, stand: Piece, rule: str) -> None:
    """RG-13, RG-46: a failed check."""
    if not stand.removed and not _shrugs_off(table, stand):
        remove_with_cargo(table, stand, DESTROYED if profile(table, stand).hold else ROUTED, rule)


def destroy(table: Battle, stand: Piece, rule: str) -> None:
    if _shrugs_off(table, stand):
        return
    if profile(table, stand).hold:
        remove_with_cargo(table, stand, DESTROYED, "RG-83")
        return
    passengers = table.passengers(stand)
    table.remove(stand, DESTROYED, rule)
    if is_vehicle(table, stand):
        _leave_wreck(table, stand)
    for passenger in passengers:
        _bail_out(table, passenger, stand)


def remove_with_cargo(table: Battle, stand: Piece, cause: str, rule: str) -> None:
    for passenger in table.passengers(stand):
        remove_with_cargo(
            table, passenger, cause, "RG-83" if profile(table, stand).hold else "RG-46"
        )
    table.remove(stand, cause, rule)


def _shrugs_off(table: Battle, stand: Piece) -> bool:
    """RG-83."""
    if (hits := profile(table, stand).hits) > 1:
        table.add(stand, t.HITS)
    return hits > 1 and stand[t.HITS] < hits


def _bail_out(table: Battle, passenger: Piece, wreck: Piece) -> None:
    """RG-46."""
    survives = passes_check(table, passenger, "RG-46", "to escape")
    if survives and (place := places_near(table, [passenger], wreck.at, table.on_table(), ONE)[0]):
        table.place(passenger, place, wreck.facing)
        table.set(passenger, t.BAILED_OUT, True)
        table.set(passenger, t.TRAVELLED, max(passenger[t.TRAVELLED], wreck[t.TRAVELLED]))
        spot_around(table, passenger)
    else:
        table.remove(passenger, DESTROYED, "RG-46")


def _leave_wreck(table: Battle, vehicle: Piece) -> None:
    """RG-27: the wreck's area spans the road."""
    roads = [area for area in table.terrain.at(vehicle.at) if area.kind in ROADS]
    if roads and not vehicle[t.HIGH]:
        radius = max(vehicle.base.radius, *(_reach_across(road, vehicle.at) for road in roads))
        table.lay(
            Area(
                id=f"wreck.{vehicle.id}",
                name=f"Wreck of {vehicle.name}",
                kind=t.WRECK.name,
                outline=disc(vehicle.at, radius + radius // 8, 12),
                traits=traits((t.TANK_WRECK, is_battle_tank(table, vehicle))),
            )
        )


def _reach_across(road: Area, at: Point) -> int:
    """To the farther kerb, along the shortest line across the road."""
    crossings = [
        (end - start, max(_WIDEST_ROAD - start, end - _WIDEST_ROAD))
        for angle in range(0, 180, 15)
        for start, end in road.outline.spans(
            offset(at, angle, -_WIDEST_ROAD), offset(at, angle, _WIDEST_ROAD)
        )
        if start <= _WIDEST_ROAD <= end
    ]
    return min(crossings, default=(0, 0))[1]
