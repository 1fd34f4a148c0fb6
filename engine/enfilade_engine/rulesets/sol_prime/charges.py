"""Getting into contact for a close combat."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import chain

from enfilade_engine.kernel import (
    ONE,
    ROUNDING,
    TOUCHING,
    Footprint,
    Path,
    Piece,
    Placed,
    Point,
    Refusal,
    Route,
    bearing,
    distance,
    final_heading,
    gap,
    has_room,
    in_contact,
    offset,
    path_length,
    towards,
)
from enfilade_engine.rulesets.sol_prime import terms as t
from enfilade_engine.rulesets.sol_prime.activation import Activation
from enfilade_engine.rulesets.sol_prime.going import can_stand
from enfilade_engine.rulesets.sol_prime.movement import is_near, require_nerve, strayed_from
from enfilade_engine.rulesets.sol_prime.stands import (
    can_be_assaulted,
    can_charge,
    on_the_ground,
    outer_shell,
)

_APPROACHES = (0, 45, -45, 70, -70, 120, -120, 180)
"""Degrees round the target from the attacker's side of it."""
_SIDESTEPS = (3 * ONE // 2, -3 * ONE // 2, 3 * ONE, -3 * ONE)


def within_reach(activation: Activation, stand: Piece) -> list[Piece]:
    """The enemies that it could reach if nothing slowed it."""
    table, left = activation.table, activation.movement_left(stand, even_if_halted=True)
    if not (left and can_charge(table, stand)):
        return []
    roads = [area.outline for area in table.areas.values() if area.kind == t.ROAD.name]
    most = left + ROUNDING + TOUCHING
    joining = min((road.distance_to(stand.at) for road in roads), default=most)

    def is_close(target: Piece) -> bool:
        bases = stand.base.radius + target.base.radius
        apart = distance(stand.at, target.at) - bases
        # A road halves the cost of all but the way to it and from it.
        spare = 2 * most - apart - joining
        return apart <= most or (
            spare >= 0 and any(road.distance_to(target.at) - bases <= spare for road in roads)
        )

    return [
        e
        for e in table.enemies(stand.side)
        if is_close(outer_shell(table, e)) and can_be_assaulted(table, e)
    ]


def route_to(
    activation: Activation,
    name: str,
    stand: Piece,
    target: Piece,
    default: Path | None,
    taken: Sequence[Footprint] = (),
) -> Route:
    def check(path: Path) -> None:
        _require_contact(activation, stand, target, path, taken)

    hints = default[-1:] if default else ()
    return Route(
        name,
        activation.ground(stand),
        stand.at,
        activation.movement_left(stand, even_if_halted=True),
        check,
        hints,
        rule="SP-48",
        default=default,
    )


def _require_contact(
    activation: Activation, stand: Piece, target: Piece, path: Path, taken: Sequence[Footprint]
) -> None:
    table = activation.table
    footprint = stand.footprint(path[-1], final_heading(path, stand.facing))
    if not in_contact(footprint, outer_shell(table, target)):
        raise Refusal("no-contact", f"That path does not end in contact with {target.name}.")
    if not (
        can_stand(table, stand, path[-1])
        and has_room(footprint, [*taken, *on_the_ground(table, stand)])
    ):
        raise Refusal("cannot-stop", f"{stand.name} cannot stop there.")
    mates = [] if activation[stand].travelled else strayed_from(table, stand)
    if mates and not is_near(table, path[-1], [*mates, *(other.at for other in taken)]):
        raise Refusal("must-rejoin", f"{stand.name} must rejoin its platoon.", "SP-06")
    require_nerve(activation, stand, path)


def way_to(
    activation: Activation, stand: Piece, target: Piece, taken: Sequence[Footprint] = ()
) -> Path | None:
    """A straight or once bent path to a free side of the target.

    A full search at every order would be ten times the cost of the rest of the game, and a stand
    may take any other way by moving first and charging with what is left.
    """
    for path in _ways(activation, stand, outer_shell(activation.table, target), taken):
        with suppress(Refusal):
            _require_contact(activation, stand, target, path, taken)
            return path
    return None


def _ways(
    activation: Activation, stand: Piece, target: Piece, taken: Sequence[Footprint]
) -> Iterator[Path]:
    if in_contact(stand, target):
        yield (stand.at,)
        return
    table, left = activation.table, activation.movement_left(stand, even_if_halted=True)
    others: list[Placed] = [*taken, *on_the_ground(table, stand)]
    attempt = (stand.id, stand.at, stand.facing, left, target.id, len(others))
    for angle in _APPROACHES:
        if (attempt, angle) in activation.out_of_reach:
            return
        spot = _beside(stand, target, bearing(target.at, stand.at) + angle)
        footprint = stand.footprint(spot, bearing(stand.at, spot))
        if not (can_stand(table, stand, spot) and has_room(footprint, others)):
            continue
        ground = activation.ground(stand)
        paths = chain([(stand.at, spot)], _dog_legs(stand.at, spot, left))
        if path := next((path for path in paths if ground.affords(path, left)), None):
            yield path
        else:
            activation.out_of_reach.add((attempt, angle))
            return


def _dog_legs(start: Point, goal: Point, longest: int) -> Iterator[Path]:
    heading, halfway = bearing(start, goal), distance(start, goal) // 2
    for aside in _SIDESTEPS:
        path = (start, offset(start, heading, halfway, aside), goal)
        if path_length(path) <= longest:
            yield path


def _beside(stand: Piece, target: Piece, heading: int) -> Point:
    spot = offset(target.at, heading, stand.base.radius + target.base.radius)
    for _ in range(4):
        if not (short := gap(stand.footprint(spot, bearing(stand.at, spot)), target)):
            break
        spot = towards(spot, target.at, short)
    return spot
