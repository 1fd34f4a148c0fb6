"""Calling in artillery fire."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from enfilade_engine.kernel import (
    ONE,
    Answer,
    Area,
    Choice,
    Estimate,
    OneOf,
    Option,
    Piece,
    Point,
    Procedure,
    Refusal,
    Roll,
    Slot,
    SomeOf,
    Spot,
    disc,
    modifiers,
    traits,
)
from enfilade_engine.rulesets.sol_prime import terms as t
from enfilade_engine.rulesets.sol_prime.activation import Activation
from enfilade_engine.rulesets.sol_prime.batteries import (
    expend,
    is_loaded,
    offer_counterbattery,
    reaches,
    sort_of,
)
from enfilade_engine.rulesets.sol_prime.blasts import blast_radius, shell_point
from enfilade_engine.rulesets.sol_prime.mines import centre, counters
from enfilade_engine.rulesets.sol_prime.overwatch import draw_fire
from enfilade_engine.rulesets.sol_prime.scenario import Battle
from enfilade_engine.rulesets.sol_prime.sight import sees_point
from enfilade_engine.rulesets.sol_prime.stands import has_command_centre, level, profile

_TIMINGS = (
    Choice("now", "At once, if the roll allows"),
    Choice("next-cycle", "As the next cycle opens"),
)


def bombard_option(activation: Activation) -> Option | None:
    table = activation.table
    ready = [
        gun for gun in activation.members if is_loaded(table, gun) and activation.may_fire(gun)
    ]
    if not ready:
        return None
    observers = [
        friend
        for friend in table.friends(activation.side)
        if (profile(table, friend).observer or friend[t.LEADERS])
        and not (friend[t.SUPPRESSED] or friend[t.OBSERVING])
    ]

    def can_be_directed(gun: Piece, at: Point) -> bool:
        return _sees(table, [gun], at) or any(
            sees_point(table, observer, at) for observer in observers
        )

    def slots(gun: Piece, answer: Answer) -> Iterator[Slot]:
        def check(at: Point) -> None:
            if not reaches(table, gun, at):
                raise Refusal(
                    "out-of-range",
                    f"That point is too near, too far or outside the arc of {gun.name}.",
                    "SP-58",
                )
            if not can_be_directed(gun, at):
                raise Refusal(
                    "no-sight", "Neither the gun nor a free observer sees that point.", "SP-58"
                )

        marks = [enemy.at for enemy in table.enemies(gun.side) if not enemy.elevation]
        marks += [
            centre(field) for field in counters(table, t.MINEFIELD.name) if field.side != gun.side
        ]
        yield Spot(
            "at",
            table.outline,
            check=check,
            hints=[at for at in marks if reaches(table, gun, at) and can_be_directed(gun, at)],
        )
        at = answer.point("at")
        others = [
            g
            for g in ready
            if g.id != gun.id
            and sort_of(table, g) == sort_of(table, gun)
            and reaches(table, g, at)
            and can_be_directed(g, at)
        ]
        if others:
            yield SomeOf(
                "others",
                others,
                least=0,
                label="Other pieces",
                rule="SP-59",
                default=tuple(g.id for g in others),
            )
        if not _sees(table, _guns(table, answer), at):
            seeing = [observer for observer in observers if sees_point(table, observer, at)]
            yield OneOf("observer", seeing, rule="SP-58", default=seeing[0].id)
        yield OneOf("timing", _TIMINGS, default="now")

    def estimate(answer: Answer) -> Estimate:
        if answer.one("timing") != "now":
            return Estimate(summary="It lands without a roll as the next cycle opens")
        return _arrival(table, _guns(table, answer), answer.point("at"))

    def trial(on: Battle, answer: Answer) -> Procedure[None]:
        guns, at = _guns(on, answer), answer.point("at")
        if answer.one("timing") != "now" or _arrives(on, guns, at):
            yield from shell_point(on, guns, at)

    return activation.option(
        t.BOMBARD,
        "SP-58",
        lambda gun: gun.on_table or observers,
        slots,
        among=ready,
        estimate=estimate,
        trial=trial,
        assumes="Nobody moves before the shells land, and the odds end before any reply.",
    )


def bombard(activation: Activation, answer: Answer) -> Procedure[None]:
    """SP-59 to SP-61."""
    table, at = activation.table, answer.point("at")
    guns, at_once = _guns(table, answer), answer.one("timing") == "now"
    for gun in guns:
        table.set(gun, t.WEAPONS_FIRED, ("artillery",))
        table.clear(gun, t.OVERWATCH)
        activation.note_fire(gun)
    if at_once and not _arrives(table, guns, at):
        return
    if "observer" in answer.arguments:
        table.set(activation.named(answer, "observer"), t.OBSERVING, True)
    expend(table, guns)
    if at_once:
        yield from _land(table, guns, at)
        return
    marks = traits((t.CENTRE, (at.x, at.y)), (t.GUNS, tuple(gun.id for gun in guns)))
    outline = disc(at, max(ONE // 10, blast_radius(table, guns[0])), 12)
    table.lay(
        Area(
            id=table.unused_id("area.impact"),
            name=t.IMPACT.label,
            side=activation.side,
            kind=t.IMPACT.name,
            outline=outline,
            traits=marks,
        )
    )


def land_delayed_fire(table: Battle, counter: Area) -> Procedure[None]:
    """SP-61."""
    guns = [table.pieces[str(gun)] for gun in counter[t.GUNS]]
    with table.action(t.BOMBARD.name, guns[0], "SP-61"):
        table.lift(counter)
        yield from _land(table, guns, centre(counter))


def _land(table: Battle, guns: Sequence[Piece], at: Point) -> Procedure[None]:
    yield from shell_point(table, guns, at)
    yield from offer_counterbattery(table, guns)
    for gun in guns:
        yield from draw_fire(table, gun, "fire")


def _guns(table: Battle, answer: Answer) -> list[Piece]:
    return [table.pieces[key] for key in (answer.one("piece"), *answer.arguments.get("others", ()))]


def _sees(table: Battle, guns: Sequence[Piece], at: Point) -> bool:
    return all(gun.on_table and sees_point(table, gun, at) for gun in guns)


def _arrival(table: Battle, guns: Sequence[Piece], at: Point) -> Estimate:
    chart, side = table.scenario.charts.artillery, table.sides[guns[0].side]
    applied = modifiers(
        ("target visible", chart.visible * _sees(table, guns, at)),
        ("command centre", chart.command_centre * has_command_centre(table, side.id)),
        ("psionic", chart.psionic * side[t.PSIONIC]),
    )
    return Estimate(
        needed=level(table, side.id).artillery_rating,
        modifiers=applied,
        summary="To arrive, on a D10",
    )


def _arrives(table: Battle, guns: Sequence[Piece], at: Point) -> bool:
    arrival = _arrival(table, guns, at)
    return bool(
        Roll(
            table, "SP-60", "for the fire to arrive", guns[0], sides=10, modifiers=arrival.modifiers
        ).at_least(arrival.needed or 0)
    )
