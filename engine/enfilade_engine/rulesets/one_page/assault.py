"""The Assault action: closing to contact, and melee."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from enfilade_engine.kernel import (
    ROUNDING,
    Answer,
    OneOf,
    Option,
    Path,
    Piece,
    Point,
    Procedure,
    Refusal,
    Roll,
    Slot,
    SomeOf,
    Unit,
    bearing,
    distance,
    gap,
    has_room,
    in_contact,
    offset,
    stop_where_free,
    touching_any,
    towards,
    within,
)
from enfilade_engine.rulesets.one_page.casualties import hit_infantry
from enfilade_engine.rulesets.one_page.damage import hit_vehicle, small_arms_can_harm
from enfilade_engine.rulesets.one_page.firing import Shot, resolve_shots
from enfilade_engine.rulesets.one_page.going import allowance, can_stand, ground_for, keeps_clear
from enfilade_engine.rulesets.one_page.scenario import Battle
from enfilade_engine.rulesets.one_page.terms import ASSAULT, SUPPRESSED
from enfilade_engine.rulesets.one_page.units import (
    is_infantry,
    passes,
    training,
    usable_weapons,
)

_APPROACHES = (0, 30, -30, 60, -60, 90, -90, 135, -135, 180)


def assault_options(table: Battle, unit: Unit) -> list[Option]:
    """OP-28."""
    figures = table.standing(unit)

    def targets() -> list[Unit]:
        reach = allowance(table, figures[0]) // 2
        near = {enemy.unit for enemy in touching_any(figures, table.enemies(unit.side), reach)}
        return [target for target in table.units.values() if target.id in near]

    def slots(answer: Answer) -> Iterator[Slot]:
        yield OneOf("target", targets())
        everyone = tuple(figure.id for figure in figures)
        yield SomeOf("pieces", figures, label="Who goes in, in order", default=everyone)

    def check(answer: Answer) -> None:
        enemies = table.standing(table.units[answer.one("target")])
        going_in = [table.pieces[figure] for figure in answer.some("pieces")]
        if not any(_way_to_contact(table, figure, enemies) for figure in going_in):
            raise Refusal("no-route", "No figure can reach base contact in half a move.")

    def trial(other: Battle, answer: Answer) -> Procedure[None]:
        return assault(other, other.units[unit.id], answer)

    return [Option(ASSAULT, slots, rule="OP-28", check=check, trial=trial, when=targets)]


def assault(table: Battle, unit: Unit, answer: Answer) -> Procedure[None]:
    target = table.units[answer.one("target")]
    enemies = table.standing(target)
    going_in = [table.pieces[figure] for figure in answer.some("pieces")]
    left_behind = []
    for figure in going_in:
        if path := _way_to_contact(table, figure, enemies):
            table.move(figure, path)
        else:
            left_behind.append(figure)
    for figure in left_behind:
        table.move(figure, _way_closer(table, figure, enemies))
    attackers = _touching(table.standing(unit), enemies)
    if is_infantry(table, target):
        yield from _melee(table, unit, attackers, target, _touching(enemies, attackers))
    else:
        yield from _attack_vehicles(table, unit, attackers, enemies)


def _touching(pieces: Sequence[Piece], others: Sequence[Piece]) -> list[Piece]:
    return [piece for piece in pieces if any(in_contact(piece, other) for other in others)]


def _way_to_contact(table: Battle, figure: Piece, enemies: Sequence[Piece]) -> Path | None:
    if _touching([figure], enemies):
        return (figure.at,)
    reach, ground = allowance(table, figure) // 2, ground_for(table, figure)
    others = [piece for piece in table.on_table() if piece is not figure]
    for enemy in sorted(
        (e for e in enemies if within(figure, e, reach)), key=lambda e: gap(figure, e)
    ):
        for swing in _APPROACHES:
            spot = _contact_spot(figure, enemy, bearing(enemy.at, figure.at) + swing)
            near = distance(figure.at, spot) <= reach + ROUNDING
            if (
                near
                and has_room(figure.footprint(spot), others)
                and (path := ground.find(figure.at, spot, reach))
            ):
                return path
    return None


def _contact_spot(figure: Piece, enemy: Piece, direction: int) -> Point:
    spot = offset(enemy.at, direction, enemy.base.radius + figure.base.radius)
    while (apart := gap(figure.footprint(spot), enemy)) > ROUNDING:
        spot = towards(spot, enemy.at, apart)
    return spot


def _way_closer(table: Battle, figure: Piece, enemies: Sequence[Piece]) -> Path:
    nearest, everyone = (
        min(enemies, key=lambda enemy: gap(figure, enemy)),
        table.enemies(figure.side),
    )
    path = ground_for(table, figure).head_for(figure.at, nearest.at, allowance(table, figure) // 2)

    def may_stop(piece: Piece, at: Point) -> bool:
        return can_stand(table, piece, at) and keeps_clear(piece, at, 0, everyone)

    return stop_where_free(figure, path, (p for p in table.on_table() if p is not figure), may_stop)


def _strike(table: Battle, unit: Unit, figures: Sequence[Piece], target: Unit | Piece) -> int:
    for figure in figures:
        table.attack(figure, "melee", target, "OP-29")
    roll = Roll(table, "OP-29", "to hit in melee", unit, len(figures))
    return passes(roll, training(table, unit).expertise)


def _melee(
    table: Battle, unit: Unit, attackers: list[Piece], target: Unit, defenders: list[Piece]
) -> Procedure[None]:
    """OP-29: both sides roll before either takes a loss."""
    dealt, taken = _strike(table, unit, attackers, target), _strike(table, target, defenders, unit)
    yield from hit_infantry(table, target, defenders, dealt, may_suppress=False, rule="OP-29")
    yield from hit_infantry(table, unit, attackers, taken, may_suppress=False, rule="OP-29")


def _attack_vehicles(
    table: Battle, unit: Unit, attackers: list[Piece], vehicles: Sequence[Piece]
) -> Procedure[None]:
    """OP-30: special weapons fire; bare hands count as small arms."""
    chart = table.scenario.charts.weapons
    shots = []
    bare_handed: dict[str, list[Piece]] = {}
    for figure in attackers:
        vehicle = _touching(vehicles, [figure])[0]
        special = [name for name in usable_weapons(table, figure) if chart[name].assault_only]
        if special and not figure[SUPPRESSED]:
            shots.append(Shot(figure, special[0], vehicle, chart[special[0]].fire_points, ()))
        elif small_arms_can_harm(table, vehicle):
            bare_handed.setdefault(vehicle.id, []).append(figure)
    if shots:
        yield from resolve_shots(table, unit, shots, "OP-30")
    for vehicle_id, figures in bare_handed.items():
        if not (vehicle := table.pieces[vehicle_id]).removed:
            yield from hit_vehicle(table, vehicle, _strike(table, unit, figures, vehicle))
