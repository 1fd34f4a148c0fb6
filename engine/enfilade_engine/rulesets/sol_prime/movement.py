"""Ordering a move or a change of facing."""

from __future__ import annotations

from collections.abc import Iterator

from enfilade_engine.kernel import (
    ONE,
    ROUNDING,
    Answer,
    Choice,
    Facing,
    OneOf,
    Option,
    Path,
    Piece,
    Point,
    Procedure,
    Refusal,
    Route,
    Slot,
    SomeOf,
    bearing,
    decimal,
    distance,
    final_heading,
    in_contact,
    require_room,
    split_path,
    towards,
)
from enfilade_engine.rulesets.sol_prime import terms as t
from enfilade_engine.rulesets.sol_prime.activation import Activation
from enfilade_engine.rulesets.sol_prime.engineers import offer_demolition
from enfilade_engine.rulesets.sol_prime.going import can_stand
from enfilade_engine.rulesets.sol_prime.nerve import dares_move, is_advance
from enfilade_engine.rulesets.sol_prime.overwatch import draw_fire
from enfilade_engine.rulesets.sol_prime.scenario import Battle
from enfilade_engine.rulesets.sol_prime.stands import (
    HOVERING,
    can_be_assaulted,
    escorts,
    has_flanks,
    is_vehicle,
    is_vtol,
    on_the_ground,
    platoon_of,
)
from enfilade_engine.rulesets.sol_prime.travel import travel

_GEARS = (Choice("forward", "Forward"), Choice("reverse", "Reverse, at double cost"))
_LEEWAY = ONE // 2
"""How much farther from its platoon a stray may end than the path finder would."""


def move_option(activation: Activation) -> Option | None:
    table = activation.table

    def slots(stand: Piece, answer: Answer) -> Iterator[Slot]:
        if is_vehicle(table, stand):
            yield OneOf("gear", _GEARS, rule="SP-08", default="forward")
            if ready := [
                e
                for e in escorts(table, stand)
                if activation.includes(e) and activation.may_travel(e)
            ]:
                yield SomeOf(
                    "escorts", ready, least=0, rule="SP-52", default=tuple(e.id for e in ready)
                )
        yield _route(activation, stand, answer)
        if has_flanks(table, stand) or is_vtol(table, stand):
            yield Facing("facing", rule="SP-09", default=_natural_facing(stand, answer))

    def check(answer: Answer) -> None:
        stand = activation.named(answer)
        if turning := _final_turn(table, stand, answer):
            cost = (
                activation.ground(stand, reversing=_is_reversing(answer)).cost(answer.path("path"))
                or 0
            )
            if cost + turning > activation.movement_left(stand) + ROUNDING:
                raise Refusal(
                    "too-far",
                    f"Another facing costs {decimal(turning)} more than is left.",
                    "SP-09",
                )

    return activation.option(t.MOVE, "SP-10", activation.may_travel, slots, check=check)


def move(activation: Activation, answer: Answer) -> Procedure[None]:
    table, stand, path = activation.table, activation.named(answer), answer.path("path")
    followers = [(escort, _alongside(escort, path)) for escort in _followers(table, answer)]
    if not all(dares_move(activation, mover, way) for mover, way in ((stand, path), *followers)):
        return
    left_behind = [
        e for e in escorts(table, stand) if e.id not in answer.arguments.get("escorts", ())
    ]
    table.clear([stand, *left_behind], t.ESCORTING)
    if is_vtol(table, stand) and not stand.elevation:
        table.move(stand, path[:1], elevation=HOVERING)
    reversing, turning = _is_reversing(answer), _final_turn(table, stand, answer)
    ground, facing = activation.ground(stand, reversing=reversing), answer.arguments.get("facing")
    covered = yield from travel(activation, stand, path, ground, reversing=reversing, facing=facing)
    if turning and stand.on_table and stand.at == path[-1]:
        activation.spend(stand, turning)
    for escort, way in followers:
        if escort.on_table:
            yield from travel(
                activation, escort, split_path(way, covered)[0], activation.ground(escort)
            )
    for mover in (stand, *(escort for escort, _ in followers)):
        yield from offer_demolition(activation, mover)


def turn_option(activation: Activation) -> Option | None:
    """SP-09, SP-19: on the spot, before any other movement."""
    table = activation.table

    def able(stand: Piece) -> bool:
        if is_vtol(table, stand):
            return activation.may_travel(stand)
        return has_flanks(table, stand) and activation.movement_left(stand) >= max(
            1, table.scenario.charts.turning
        )

    def slots(stand: Piece, answer: Answer) -> Iterator[Slot]:
        enemies = [enemy.at for enemy in table.enemies(stand.side)]
        nearest = min(enemies, key=lambda at: distance(stand.at, at), default=None)
        yield Facing("facing", default=bearing(stand.at, nearest) if nearest else None)

    def check(answer: Answer) -> None:
        if answer.number("facing") == activation.named(answer).facing:
            raise Refusal("no-change", "It faces that way already.")

    return activation.option(t.TURN, "SP-09", able, slots, check=check)


def turn(activation: Activation, answer: Answer) -> Procedure[None]:
    table, stand = activation.table, activation.named(answer)
    table.turn(stand, answer.number("facing"))
    activation.spend(stand, 0 if is_vtol(table, stand) else table.scenario.charts.turning)
    yield from draw_fire(table, stand, "turn")


def strayed_from(table: Battle, stand: Piece) -> list[Point]:
    """SP-06: where its platoon's other stands are, if none is near."""
    mates = [mate.at for mate in table.standing(platoon_of(table, stand)) if mate.id != stand.id]
    return [] if is_near(table, stand.at, mates) else mates


def is_near(table: Battle, at: Point, mates: list[Point]) -> bool:
    return any(distance(at, mate) <= table.scenario.charts.coherency for mate in mates)


def require_nerve(activation: Activation, stand: Piece, path: Path) -> None:
    if activation.suffers(stand, "no-advance") and is_advance(activation.table, stand, path):
        raise Refusal(
            "no-advance", "The platoon failed its morale test, so may not advance.", "SP-70"
        )


def _route(activation: Activation, stand: Piece, answer: Answer) -> Route:
    table, left = activation.table, activation.movement_left(stand)
    ground = activation.ground(stand, reversing=_is_reversing(answer))
    followers = _followers(table, answer)
    mates = [] if activation[stand].fought else strayed_from(table, stand)
    mates.sort(key=lambda mate: distance(stand.at, mate))
    rejoining = [
        towards(mate, stand.at, table.scenario.charts.coherency * 3 // 4) for mate in mates[:1]
    ]

    def check(path: Path) -> None:
        if path[-1] == path[0]:
            raise Refusal("no-change", "A move must lead somewhere.")
        _require_place(table, stand, path, [stand, *followers])
        if mates and not is_near(table, path[-1], mates):
            best = ground.head_for(stand.at, rejoining[0], left)[-1]
            nearest = min(distance(path[-1], mate) for mate in mates)
            if is_near(table, best, mates) or nearest > distance(best, mates[0]) + _LEEWAY:
                raise Refusal(
                    "must-rejoin",
                    f"{stand.name} must rejoin its platoon, or come as near as it can.",
                    "SP-06",
                )
        require_nerve(activation, stand, path)
        for escort in followers:
            way = _alongside(escort, path)
            if not activation.ground(escort).affords(way, activation.movement_left(escort)):
                raise Refusal("too-far", f"{escort.name} cannot keep up.", "SP-52")
            _require_place(table, escort, way, [stand, *followers])
            require_nerve(activation, escort, way)

    return Route("path", ground, stand.at, left, check, rejoining, rule="SP-11")


def _require_place(table: Battle, stand: Piece, path: Path, moving: list[Piece]) -> None:
    footprint = stand.footprint(path[-1], final_heading(path, stand.facing))
    others = on_the_ground(table, *moving)
    require_room(footprint, others)
    if is_vtol(table, stand):
        return
    if not can_stand(table, stand, path[-1]):
        raise Refusal("cannot-stop", f"{stand.name} cannot stop there.", "SP-13")
    for other in others:
        if (
            other.side != stand.side
            and can_be_assaulted(table, other)
            and in_contact(footprint, other)
        ):
            raise Refusal("contact", "To make contact, order a close combat.", "SP-48")


def _is_reversing(answer: Answer) -> bool:
    return answer.arguments.get("gear") == "reverse"


def _followers(table: Battle, answer: Answer) -> list[Piece]:
    return [table.pieces[escort] for escort in answer.arguments.get("escorts", ())]


def _alongside(escort: Piece, path: Path) -> Path:
    return tuple(point + (escort.at - path[0]) for point in path)


def _natural_facing(stand: Piece, answer: Answer) -> int:
    return (
        stand.facing if _is_reversing(answer) else final_heading(answer.path("path"), stand.facing)
    )


def _final_turn(table: Battle, stand: Piece, answer: Answer) -> int:
    """SP-09."""
    turns = has_flanks(table, stand) and answer.number("facing") != _natural_facing(stand, answer)
    return table.scenario.charts.turning * turns
