"""Infantry's own transport, and carriers of other units."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from functools import partial

from enfilade_engine.kernel import (
    ONE,
    Answer,
    Area,
    OneOf,
    Point,
    Procedure,
    Slot,
    Unit,
    Verb,
    centre_of,
    disc,
    lay_feature,
    offset,
)
from enfilade_engine.rulesets.prophecy import terms as t
from enfilade_engine.rulesets.prophecy.aliens import steal_minds
from enfilade_engine.rulesets.prophecy.fieldworks import risk_mines
from enfilade_engine.rulesets.prophecy.formation import facing_of, places_near, set_down
from enfilade_engine.rulesets.prophecy.going import gait_of
from enfilade_engine.rulesets.prophecy.hiding import stumble_on_hidden_enemies
from enfilade_engine.rulesets.prophecy.orders import (
    Order,
    Outcome,
    affords,
    cost_for,
    costing,
    pay,
    unit_order,
)
from enfilade_engine.rulesets.prophecy.profiles import Model
from enfilade_engine.rulesets.prophecy.scenario import Battle
from enfilade_engine.rulesets.prophecy.sight import stance_of
from enfilade_engine.rulesets.prophecy.units import (
    cargo,
    carrier_of,
    flight,
    in_play,
    is_on_table,
    is_working,
    mid_point,
    model_of,
)

_WADING_REACH = 3 * ONE
"""How far a unit's mid-point may shift between its boats and the shore."""


def fits(passenger: Model, count: int, transport: str, carrier: Model, vehicles: int) -> bool:
    """PW-29, PW-76."""
    if not carrier.over_size:
        return passenger.on_foot and transport == "none" and count <= vehicles
    if passenger.on_foot:
        return transport in ("none", "apc", "mounts")
    return passenger.arm == "vehicle" and passenger.size == "light"


def transport_orders(table: Battle, activated: Sequence[Unit]) -> list[Order]:
    def cost(unit: Unit, *, own_transport: bool) -> int:
        free = own_transport and unit[t.TRANSPORT] == "mounts"
        return 0 if free else cost_for(table, unit, table.scenario.charts.mounting_cost)

    def order(
        verb: Verb,
        rule: str,
        units: Sequence[Unit],
        act: Callable[[Unit, Answer], Outcome],
        details: Callable[[Unit, Answer], Iterable[Slot]] = lambda unit, answer: (),
    ) -> list[Order]:
        if not units:
            return []
        cost_of = partial(cost, own_transport=verb in (t.MOUNT, t.DISMOUNT))

        def carry_out(unit: Unit, answer: Answer) -> Procedure[None]:
            pay(table, unit, cost_of(unit))
            table.set(unit, t.CHANGED_MODE, True)
            with table.action(verb.name, unit, rule):
                yield from act(unit, answer) or ()

        solvent = [unit for unit in units if affords(table, unit, cost_of(unit))]
        return unit_order(
            table,
            verb,
            rule,
            solvent,
            carry_out,
            details,
            estimate=lambda unit, answer: costing(cost_of(unit)),
        )

    free = [
        u
        for u in activated
        if not (u[t.CHANGED_MODE] or u[t.LEAVING] or u[t.SCREENED] or is_working(u))
    ]
    present = [unit for unit in free if is_on_table(table, unit)]
    changers = [unit for unit in present if _places_in_other_mode(table, unit)]
    carriers = [unit for unit in in_play(table) if unit[t.CAPACITY]]
    return [
        *order(
            t.MOUNT,
            "PW-26",
            [u for u in changers if not u[t.MOUNTED]],
            lambda unit, answer: change_mode(table, unit),
        ),
        *order(
            t.DISMOUNT,
            "PW-26",
            [u for u in changers if u[t.MOUNTED]],
            lambda unit, answer: change_mode(table, unit),
        ),
        *order(
            t.BOARD,
            "PW-76",
            [unit for unit in present if _with_room_for(table, unit, carriers)],
            lambda unit, answer: embark(table, unit, table.units[answer.one("carrier")]),
            lambda unit, answer: [OneOf("carrier", _with_room_for(table, unit, carriers))],
        ),
        *order(
            t.DISEMBARK,
            "PW-29",
            [unit for unit in free if _places_astern(table, unit)],
            lambda unit, answer: _unload(table, unit),
        ),
    ]


def _boats_at_hand(table: Battle, unit: Unit) -> Area | None:
    """PW-75."""
    if not (
        table.scenario.options.amphibious
        and model_of(table, unit).on_foot
        and unit[t.TRANSPORT] == "none"
    ):
        return None
    touched = (area for piece in table.standing(unit) for area in table.terrain.touching(piece))
    return next((area for area in touched if area.kind == t.BOATS.name), None)


def _places_in_other_mode(table: Battle, unit: Unit) -> list[Point] | None:
    transport = "boats" if _boats_at_hand(table, unit) else unit[t.TRANSPORT]
    if transport == "none" or unit[t.SUBMERGED]:
        return None
    gait = gait_of(table, unit, "" if unit[t.MOUNTED] else transport)
    if transport in ("boats", "dropship"):
        reach = _WADING_REACH if transport == "boats" else ONE
        return places_near(
            table, unit, mid_point(table, unit), facing_of(table, unit), reach, gait=gait
        )
    places = [piece.at for piece in table.standing(unit)]
    return places if all(gait.rate(table.terrain.at(at)) for at in places) else None


def change_mode(table: Battle, unit: Unit) -> Procedure[None]:
    """PW-26, PW-75, PW-78. Boats are left on the shore."""
    places, boats, transport = (
        _places_in_other_mode(table, unit),
        _boats_at_hand(table, unit),
        unit[t.TRANSPORT],
    )
    if not places:
        return
    if boats:
        table.lift(boats)
        table.set(unit, t.TRANSPORT, "boats")
    table.set(unit, t.MOUNTED, not unit[t.MOUNTED])
    if flight(table, unit):
        table.clear(unit, t.ON_PLAN)
    if boats or transport in ("boats", "dropship"):
        set_down(table, unit, places, facing_of(table, unit))
        if transport == "boats":
            table.clear(unit, t.TRANSPORT)
            lay_feature(table, t.BOATS, disc(centre_of(places), ONE, 12))
        yield from _touch_down(table, unit)


def _with_room_for(table: Battle, unit: Unit, carriers: Sequence[Unit]) -> list[Unit]:
    return [
        carrier
        for carrier in carriers
        if carrier.side == unit.side
        and not (carrier.hidden or carrier[t.SUBMERGED] or unit[t.CAPACITY])
        and is_on_table(table, carrier)
        and len(cargo(table, carrier)) < carrier[t.CAPACITY]
        and fits(
            model_of(table, unit),
            len(table.members(unit)),
            unit[t.TRANSPORT],
            model_of(table, carrier),
            len(table.members(carrier)),
        )
        and stance_of(table, unit).is_within(
            stance_of(table, carrier), table.scenario.charts.adjacent
        )
    ]


def embark(table: Battle, unit: Unit, carrier: Unit) -> None:
    """Stands go one to a vehicle, starting with those that are lost first."""
    vehicles = table.members(carrier)[::-1]
    table.clear(unit, t.TRACKED, t.DETACHED)
    for index, piece in enumerate(table.members(unit)):
        table.carry(piece, vehicles[index % len(vehicles)])


def _places_astern(table: Battle, unit: Unit) -> list[Point] | None:
    carrier = carrier_of(table, unit)
    if not carrier or carrier[t.SUBMERGED] or not is_on_table(table, carrier):
        return None
    stance = stance_of(table, carrier)
    astern = offset(stance.at, stance.facing, -stance.base.radius - ONE)
    return places_near(table, unit, astern, stance.facing, ONE)


def _unload(table: Battle, unit: Unit) -> Procedure[None]:
    carrier, places = carrier_of(table, unit), _places_astern(table, unit)
    assert carrier
    assert places
    set_down(table, unit, places, facing_of(table, carrier))
    yield from _touch_down(table, unit)


def _touch_down(table: Battle, unit: Unit) -> Procedure[None]:
    stumble_on_hidden_enemies(table, unit)
    yield from risk_mines(table, unit, (mid_point(table, unit),))
    if not unit[t.FATE]:
        steal_minds(table, unit)
