"""Where artillery stands, what it can reach, and counterbattery fire."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from enfilade_engine.kernel import (
    INWARD,
    Answer,
    Estimate,
    OneOf,
    Option,
    Piece,
    Point,
    Procedure,
    Roll,
    Slot,
    Trigger,
    Unit,
    distance,
    edge_point,
    modifiers,
    offer_reaction,
    offset,
)
from enfilade_engine.rulesets.sol_prime import terms as t
from enfilade_engine.rulesets.sol_prime.blasts import ordnance, shell_point, shell_stands
from enfilade_engine.rulesets.sol_prime.firing import one_of
from enfilade_engine.rulesets.sol_prime.scenario import Battle
from enfilade_engine.rulesets.sol_prime.stands import (
    by_commander,
    has_command_centre,
    kind,
    platoon_of,
    profile,
    technology_lead,
)
from enfilade_engine.rulesets.sol_prime.targeting import is_ahead


def is_loaded(table: Battle, gun: Piece) -> bool:
    """SP-66."""
    emplaced = gun.on_table or (platoon_of(table, gun)[t.OFF_TABLE] and not gun.removed)
    return gun[t.AMMUNITION] > 0 and emplaced and profile(table, gun).ordnance is not None


def emplacement(table: Battle, gun: Piece) -> Point:
    """SP-67."""
    if gun.position:
        return gun.position
    edge = table.sides[gun.side].edge
    return offset(
        edge_point(table, edge, table.outline.centre),
        INWARD[edge],
        -platoon_of(table, gun)[t.STAND_OFF],
    )


def reaches(table: Battle, gun: Piece, point: Point) -> bool:
    """SP-19, SP-58."""
    shell, apart = ordnance(table, gun), distance(emplacement(table, gun), point)
    if gun.position and kind(table, gun) == "towed" and not is_ahead(table, gun, point):
        return False
    return table.scenario.charts.calibres[shell.calibre].minimum <= apart <= (shell.range or apart)


def sort_of(table: Battle, gun: Piece) -> tuple[str, bool]:
    """SP-59: what guns must have in common to share a counter."""
    shell = ordnance(table, gun)
    return shell.calibre, shell.rockets


def expend(table: Battle, guns: Sequence[Piece]) -> None:
    for gun in guns:
        table.add(gun, t.AMMUNITION, -1)


def offer_counterbattery(table: Battle, fired: Sequence[Piece]) -> Procedure[None]:
    """SP-68. An off-table battery's distance is secret, so the range to it is settled in play."""
    enemy = table.opponent(fired[0].side).id
    watching = [gun for gun in table.pieces.values() if gun.side == enemy and gun[t.OVERWATCH]]
    for commander, guns in by_commander(table, watching):
        while option := _reply_option(table, guns, fired):
            trigger = Trigger(
                "artillery", fired[0].id, f"{platoon_of(table, fired[0]).name} has fired."
            )
            answer = yield from offer_reaction(
                table,
                commander,
                "counter-battery",
                "Attempt counterbattery fire?",
                [option],
                rule="SP-68",
                trigger=trigger,
            )
            if not answer:
                break
            with table.action(t.COUNTER_BATTERY.name, table.units[answer.one("unit")], "SP-68"):
                yield from _reply(table, answer)


def _watching(table: Battle, battery: Unit) -> list[Piece]:
    return [gun for gun in table.members(battery) if gun[t.OVERWATCH] and is_loaded(table, gun)]


def _reply_option(table: Battle, guns: Sequence[Piece], fired: Sequence[Piece]) -> Option | None:
    def targets(battery: Unit) -> list[Piece]:
        return [
            target
            for target in fired
            if not (target.removed or target.carrier)
            and any(
                not (gun.position and target.position) or reaches(table, gun, target.at)
                for gun in _watching(table, battery)
            )
        ]

    batteries = [
        table.units[key]
        for key in dict.fromkeys(gun.unit for gun in guns)
        if targets(table.units[key])
    ]

    def slots(answer: Answer) -> Iterator[Slot]:
        yield one_of("unit", batteries)
        found = targets(table.units[answer.one("unit")])
        yield OneOf("target", found, default=found[0].id)

    def estimate(answer: Answer) -> Estimate:
        target = table.pieces[answer.one("target")]
        gun = _watching(table, table.units[answer.one("unit")])[0]
        return _search(
            table,
            gun,
            target,
            distance(emplacement(table, gun), target.at) if target.position else 0,
        )

    return Option(t.COUNTER_BATTERY, slots, estimate=estimate, trial=_reply) if batteries else None


def _search(table: Battle, gun: Piece, target: Piece, apart: int) -> Estimate:
    chart = table.scenario.charts.counter_battery
    applied = modifiers(
        ("command centre", chart.command_centre * has_command_centre(table, gun.side)),
        ("technology", technology_lead(table, gun.side)),
        ("long range", chart.far * (apart > chart.far_over)),
        ("towed target", chart.towed * (kind(table, target) == "towed")),
    )
    return Estimate(needed=chart.needed, modifiers=applied, summary="To find the battery, on a D10")


def _reply(table: Battle, answer: Answer) -> Procedure[None]:
    battery, target = table.units[answer.one("unit")], table.pieces[answer.one("target")]
    aim = emplacement(table, target)
    guns = [gun for gun in _watching(table, battery) if reaches(table, gun, aim)]
    table.clear(table.members(battery), t.OVERWATCH)
    if not guns:
        table.note("SP-68", f"{target.name} is out of the range of {battery.name}.", battery)
        return
    search = _search(table, guns[0], target, distance(emplacement(table, guns[0]), aim))
    if not Roll(
        table, "SP-68", "to find the battery", battery, sides=10, modifiers=search.modifiers
    ).at_least(search.needed or 0):
        return
    expend(table, guns)
    for sort in dict.fromkeys(sort_of(table, gun) for gun in guns):
        alike = [gun for gun in guns if sort_of(table, gun) == sort]
        if target.position:
            yield from shell_point(table, alike, aim)
        else:
            table.attack(alike[0], "artillery", target, "SP-68")
            yield from shell_stands(table, alike, table.members(platoon_of(table, target)))
