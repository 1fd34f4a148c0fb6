"""What a stand is, and the few measures that every chapter uses."""

from collections.abc import Callable, Iterator

from msgspec.structs import replace

from enfilade_engine.kernel import (
    ONE,
    Entity,
    Modifier,
    Piece,
    Point,
    Procedure,
    Roll,
    crossed_by,
    distance,
    divide_up,
    in_arc,
    offset,
    seat_for,
    touching_any,
    within,
)
from enfilade_engine.rulesets.railgun import terms as t
from enfilade_engine.rulesets.railgun.charts import Troops
from enfilade_engine.rulesets.railgun.profiles import Stand
from enfilade_engine.rulesets.railgun.scenario import Battle

Orders = Callable[[Battle, Entity, list[Piece]], Procedure[bool]]
"""Puts one decision to whoever commands the stands; False if they have finished."""


def d10(
    table: Battle,
    rule: str,
    purpose: str,
    subject: Entity | None,
    applied: tuple[Modifier, ...] = (),
) -> Roll:
    """RG-01."""
    return Roll(table, rule, purpose, subject, sides=10, modifiers=applied)


def halved(length: int) -> int:
    """RG-01: up to a whole inch."""
    return divide_up(length, 2 * ONE) * ONE


def profile(table: Battle, stand: Piece) -> Stand:
    return table.scenario.profiles[stand.profile]


def troops(table: Battle, stand: Piece) -> Troops:
    return table.scenario.charts.troops[table.units[stand.unit][t.TROOPS]]


def is_infantry(table: Battle, stand: Piece) -> bool:
    return table.scenario.profiles[stand.profile].mobility == "leg"


def is_vehicle(table: Battle, stand: Piece) -> bool:
    return table.scenario.profiles[stand.profile].mobility not in ("leg", "towed")


def is_battle_tank(table: Battle, stand: Piece) -> bool:
    model, chart = profile(table, stand), table.scenario.charts.weapons
    large = model.size in ("medium", "heavy", "superheavy")
    return (
        large
        and is_vehicle(table, stand)
        and any(chart[name].kind == "railgun" for name in model.weapons)
    )


def body_of(table: Battle, stand: Piece) -> Piece:
    """What stands on the table for it: its carrier, or itself."""
    return table.pieces[stand.carrier] if stand.carrier else stand


def imagined(stand: Piece, at: Point, facing: int, elevation: int) -> Piece:
    """A copy at another place, to ask what would happen there."""
    return replace(stand, position=at, facing=facing, elevation=elevation)


def in_front(table: Battle, stand: Piece, other: Piece, facing: int | None = None) -> bool:
    """RG-54: whether any part of `other` is in the stand's front arc."""
    arc, facing = table.scenario.charts.front_arc, stand.facing if facing is None else facing
    if in_arc(stand.at, facing, arc, other.at):
        return True
    reach = distance(stand.at, other.at) + other.base.radius
    return any(
        crossed_by(other, stand.at, offset(stand.at, facing + edge, reach))
        for edge in (arc // 2, -arc // 2)
    )


def mates(table: Battle, stand: Piece) -> list[Piece]:
    return [other for other in table.standing(table.units[stand.unit]) if other.id != stand.id]


def out_of_cohesion(table: Battle, stand: Piece) -> bool:
    """RG-33."""
    model = profile(table, stand)
    if stand.position is None or model.recon or model.hold:
        return False
    reach = (
        table.scenario.charts.grav_cohesion
        if model.mobility == "grav"
        else troops(table, stand).cohesion
    )
    others = mates(table, stand)
    return bool(others) and not any(within(stand, other, reach) for other in others)


def at_close_quarters(table: Battle, stand: Piece, enemies: list[Piece]) -> list[Piece]:
    """RG-69, RG-75: those of the enemies that it is near enough to fight in close combat."""
    reach = table.scenario.charts.close_combat_range
    return (
        []
        if stand[t.HIGH]
        else [enemy for enemy in touching_any([stand], enemies, reach) if not enemy[t.HIGH]]
    )


def all_enemies(table: Battle, side: str) -> list[Piece]:
    """Hidden ones too, so no option may depend on this."""
    return table.friends(table.opponent(side).id)


def in_play(table: Battle, side: str = "") -> list[Piece]:
    return [
        stand for stand in table.pieces.values() if not stand.removed and side in ("", stand.side)
    ]


def moving_side(table: Battle) -> str:
    return table.state.active_side


def firing_side(table: Battle) -> str:
    return table.opponent(table.state.active_side).id


def in_secret(table: Battle) -> bool:
    """RG-64: with hidden units, a seat is asked even when it can do nothing."""
    return table.scenario.options.hidden_units


def commanders(table: Battle, side: str) -> Iterator[tuple[Entity, list[Piece]]]:
    """For each seat of the side, whom to ask in order to reach it, and its stands."""
    stands, seats = in_play(table, side), table.sides[side].seats
    if len(seats) < 2:
        yield table.sides[side], stands
        return
    for seat in seats:
        owners = (table.sides[side], *table.units_of(side))
        if owner := next((owner for owner in owners if seat_for(table, owner) == seat), None):
            yield owner, [stand for stand in stands if seat_for(table, stand) == seat]


def takes_an_order(table: Battle, side: str, orders: Orders) -> Procedure[bool]:
    """Carries out the side's next order. False once all its seats have finished."""
    for owner, stands in commanders(table, side):
        seat, finished = seat_for(table, owner), table.state[t.SEATS_DONE]
        if seat not in finished:
            if (yield from orders(table, owner, stands)):
                return True
            if seat != table.sides[side].seats[-1]:
                table.set(table.state, t.SEATS_DONE, (*finished, seat))
    table.clear(table.state, t.SEATS_DONE)
    return False
