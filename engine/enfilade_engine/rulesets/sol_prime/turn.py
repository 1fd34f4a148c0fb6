"""The cycle: the sides take turns to roll for Activation Points and spend them."""

from __future__ import annotations

from collections.abc import Iterator

from enfilade_engine.kernel import (
    DONE,
    Answer,
    Command,
    OneOf,
    Option,
    Procedure,
    Roll,
    Slot,
    SomeOf,
    Trigger,
    Unit,
    ask,
    leaders,
    modifiers,
    seat_for,
)
from enfilade_engine.rulesets.sol_prime import terms as t
from enfilade_engine.rulesets.sol_prime.actions import activate
from enfilade_engine.rulesets.sol_prime.air_support import call_for_air, call_option
from enfilade_engine.rulesets.sol_prime.artillery import land_delayed_fire
from enfilade_engine.rulesets.sol_prime.firing import Gunnery
from enfilade_engine.rulesets.sol_prime.flight import fly_platoon, fly_unactivated
from enfilade_engine.rulesets.sol_prime.mines import counters
from enfilade_engine.rulesets.sol_prime.overwatch import offer_overwatch
from enfilade_engine.rulesets.sol_prime.platoons import (
    awaits_call,
    could_fly_in,
    count_on_the_board,
    is_airborne,
    is_due,
    is_ready,
    is_tied_to,
    partners,
    unactivated,
)
from enfilade_engine.rulesets.sol_prime.scenario import Battle
from enfilade_engine.rulesets.sol_prime.setting_up import bring_on_reinforcements
from enfilade_engine.rulesets.sol_prime.stands import is_aircraft, spokesman
from enfilade_engine.rulesets.sol_prime.victory import end_if_eliminated, end_on_time

_OPENING, _ACTIVATION = "opening", "activation"
_MODIFIER_NAMES = ("command and control", "number of platoons", "command centre")


def next_step(table: Battle) -> Procedure[None]:
    state = table.state
    if state.phase == _OPENING:
        yield from _open_cycle(table)
    elif state.phase != _ACTIVATION:
        _begin_cycle(table)
    elif seat := _seat_with_points(table, state.active_side):
        yield from _spend_a_point(table, state.active_side, seat)
    elif flying := [
        unit for unit in unactivated(table, state.active_side) if is_airborne(table, unit)
    ]:
        yield from fly_unactivated(table, flying[0])
    else:
        _pass_the_turn(table, table.opponent(state.active_side).id)
    end_if_eliminated(table)


def _begin_cycle(table: Battle) -> None:
    if table.state.turn >= table.state.turn_limit:
        end_on_time(table)
    table.begin_phase(_OPENING, turn=table.state.turn + 1)
    table.clear(table.sides.values(), t.HAS_ROLLED)
    table.clear(table.units.values(), t.ACTIVATED)
    table.clear(table.pieces.values(), t.OBSERVING)
    for smoke in counters(table, t.SMOKE.name):
        if table.state.turn > 1:
            table.lift(smoke)


def _open_cycle(table: Battle) -> Procedure[None]:
    """SP-03, SP-61."""
    if due := counters(table, t.IMPACT.name):
        yield from land_delayed_fire(table, due[0])
        return
    if table.state.turn > 1:
        yield from bring_on_reinforcements(table)
    ahead = leaders({side: count_on_the_board(table, side) for side in table.sides})
    _pass_the_turn(
        table, Roll(table, "SP-03", "to see who starts").pick(ahead or list(table.sides))
    )


def _pass_the_turn(table: Battle, side: str) -> None:
    """SP-01. A side with nothing left to activate is skipped."""
    table.clear(table.sides.values(), t.ACTIVATION_POINTS, t.AIR_CALL)
    for key in (side, table.opponent(side).id):
        first_turn = not table.sides[key][t.HAS_ROLLED]
        if any(
            is_due(table, unit)
            or (first_turn and (could_fly_in(table, unit) or awaits_call(table, unit)))
            for unit in unactivated(table, key)
        ):
            _roll_for_points(table, key)
            return
    _begin_cycle(table)


def _roll_for_points(table: Battle, key: str) -> None:
    """SP-03, SP-04."""
    side, least = table.sides[key], table.scenario.charts.activation.least_points
    table.begin_phase(_ACTIVATION, key)
    table.set(side, t.HAS_ROLLED, True)
    table.clear(table.friends(key), t.DROPPED)
    applied = modifiers(*zip(_MODIFIER_NAMES, map(int, side[t.ACTIVATION_MODIFIERS]), strict=True))
    points = [
        max(
            least,
            Roll(
                table, "SP-04", f"for the Activation Points of {seat}", side, modifiers=applied
            ).total(),
        )
        if _commanded_by(table, key, seat)
        else 0
        for seat in side.seats
    ]
    table.set(side, t.ACTIVATION_POINTS, tuple(points))


def _commanded_by(table: Battle, side: str, seat: str) -> list[Unit]:
    return [unit for unit in unactivated(table, side) if seat_for(table, unit) == seat]


def _points(table: Battle, side: str) -> dict[str, int]:
    return dict(
        zip(table.sides[side].seats, map(int, table.sides[side][t.ACTIVATION_POINTS]), strict=True)
    )


def _may_call(table: Battle, platoon: Unit) -> bool:
    return not table.sides[platoon.side][t.AIR_CALL] and awaits_call(table, platoon)


def _seat_with_points(table: Battle, side: str) -> str:
    for seat, points in _points(table, side).items():
        if points and any(
            is_ready(table, unit) or _may_call(table, unit)
            for unit in _commanded_by(table, side, seat)
        ):
            return seat
    return ""


def _spend_a_point(table: Battle, side: str, seat: str) -> Procedure[None]:
    """SP-01, SP-15, SP-84, SP-87."""
    points, waiting = _points(table, side), _commanded_by(table, side, seat)
    ready = [unit for unit in waiting if is_airborne(table, unit)] or [
        unit for unit in waiting if is_ready(table, unit)
    ]
    due = [unit for unit in ready if is_due(table, unit)]
    gunnery = Gunnery(
        table, [s for s in table.friends(side) if s[t.OVERWATCH] and seat_for(table, s) == seat]
    )
    offered = (
        _activation_option(table, ready, waiting, points[seat]) if ready else None,
        call_option(table, side) if any(_may_call(table, unit) for unit in waiting) else None,
        gunnery.option() if gunnery.is_possible() else None,
        None if due else Option(DONE),
    )
    answer = yield from ask(
        table,
        spokesman(table, waiting[0]),
        "activate",
        f"Activation Points left: {points[seat]}.",
        [o for o in offered if o],
        rule="SP-01",
        default=Command(t.ACTIVATE.name, {"unit": due[0].id}) if due else None,
    )
    if answer.verb is t.CALL_AIR:
        call_for_air(table, side)
    elif answer.verb is t.FIRE:
        with table.action("overwatch", table.pieces[answer.one("piece")], "SP-15"):
            yield from gunnery.resolve(answer)
    else:
        chosen = (
            [] if answer.verb is DONE else [answer.one("unit"), *answer.arguments.get("others", ())]
        )
        points[seat] -= len(chosen) or points[seat]
        table.set(table.sides[side], t.ACTIVATION_POINTS, tuple(points.values()))
        if chosen:
            yield from _activate(table, [table.units[key] for key in chosen])


def _activation_option(
    table: Battle, ready: list[Unit], waiting: list[Unit], points: int
) -> Option:
    def slots(answer: Answer) -> Iterator[Slot]:
        yield OneOf("unit", ready)
        platoon = table.units[answer.one("unit")]
        if others := partners(table, platoon, waiting):
            tied = [
                other.id
                for other in others
                if is_tied_to(table, other, platoon) or is_tied_to(table, platoon, other)
            ]
            yield SomeOf(
                "others",
                others,
                least=0,
                most=points - 1,
                label="Together with",
                rule="SP-07",
                default=tuple(tied[: points - 1]),
            )

    return Option(t.ACTIVATE, slots if points > 1 and len(waiting) > 1 else [OneOf("unit", ready)])


def _activate(table: Battle, chosen: list[Unit]) -> Procedure[None]:
    first = chosen[0]
    for platoon in chosen:
        table.set(platoon, t.ACTIVATED, True)
        table.clear(table.members(platoon), t.SPENT, t.PACE, t.WEAPONS_FIRED)
    if is_aircraft(table, table.members(first)[0]):
        yield from fly_platoon(table, first)
    else:
        yield from activate(table, chosen)
    end_if_eliminated(table)
    trigger = Trigger("activation-ended", first.id, f"{first.name} has finished.")
    yield from offer_overwatch(table, table.opponent(first.side).id, trigger)
