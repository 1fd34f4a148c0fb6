"""How a force reaches the table (SA-014, SA-170, SA-171)."""

from collections.abc import Sequence

from enfilade_engine.kernel import (
    ONE,
    Piece,
    Procedure,
    Roll,
    Side,
    Unit,
    box,
    choose,
    edge_zone,
    inward,
    offset,
)
from enfilade_engine.rulesets.star_army import terms as t
from enfilade_engine.rulesets.star_army.battle.damage import Harm
from enfilade_engine.rulesets.star_army.battle.dice import look_up
from enfilade_engine.rulesets.star_army.battle.driving import stay_or_go
from enfilade_engine.rulesets.star_army.battle.fight import Fight
from enfilade_engine.rulesets.star_army.battle.figures import army_of, is_figure, wears_bta
from enfilade_engine.rulesets.star_army.battle.going import set_down
from enfilade_engine.rulesets.star_army.battle.lists import new_unit
from enfilade_engine.rulesets.star_army.missions.aircraft import launch
from enfilade_engine.rulesets.star_army.missions.forces import call_up_vehicle, deploy_unit
from enfilade_engine.rulesets.star_army.missions.sections import (
    ENTRY_DEPTH,
    is_grounded,
    section_centre,
    world_column,
)
from enfilade_engine.rulesets.star_army.scenario import Battle

_HULLS = {"truck": "truck", "apc": "apc", "tank": "medium-tank"}


def insert(fight: Fight, side: Side, units: Sequence[Unit]) -> Procedure[None]:
    table, mission = fight.table, side[t.TACTICS]
    infantry = [
        unit for unit in units if all(is_figure(p) and not p.carrier for p in table.members(unit))
    ]
    means = (yield from _means(table, side, infantry)) if infantry else "walking"
    home = edge_zone(
        table, side.edge, table.state.depth // 3 if mission == "defend" else ENTRY_DEPTH
    )
    zone = box(*planned) if (planned := table.scenario.side_plan(side.id).zone) else home
    if means in _HULLS:
        units = [*_ride(table, side, infantry, means), *units]
    elif means == "dropship" and mission != "defend":
        for unit in infantry:
            ship = launch(table, side, "dropship", "inbound")
            for figure in table.members(unit):
                table.carry(figure, ship)
    elif means == "orbital-drop":
        yield from _drop_from_orbit(
            fight, [figure for unit in infantry for figure in table.members(unit)]
        )
    for unit in units:
        yield from deploy_unit(table, unit, zone, "SA-182" if mission == "defend" else "SA-170")


def _means(table: Battle, side: Side, infantry: Sequence[Unit]) -> Procedure[str]:
    means: str | None = table.scenario.side_plan(side.id).insertion
    if not means:
        shift = table.scenario.charts.support.insertion_shift[side[t.TACTICS]]
        means = look_up(
            table,
            "SA-170",
            "for insertion",
            side,
            army_of(table, side.id).insertions[world_column(side)],
            (side[t.TACTICS], shift),
        )
        means = "walking" if means == "dropship" and is_grounded(table) else means
        if side[t.TACTICS] != "defend" and all(
            wears_bta(table, p) for unit in infantry for p in table.members(unit)
        ):
            means = yield from choose(
                table,
                side,
                "insertion",
                "How does the force arrive?",
                [*dict.fromkeys([means, "orbital-drop"])],
                rule="SA-014",
            )
    return means


def _ride(table: Battle, side: Side, infantry: Sequence[Unit], means: str) -> list[Unit]:
    """A vehicle for each squad; command teams ride with the first. Defenders have dismounted."""
    fleet = army_of(table, side.id).fleet
    profile = next(
        name
        for name in (f"{fleet}-{_HULLS[means]}", f"pdf-{_HULLS[means]}")
        if name in table.scenario.profiles
    )
    squads = [unit for unit in infantry if unit[t.ECHELON] != "command"] or infantry[:1]
    vehicles = [
        call_up_vehicle(table, new_unit(table, side.id, means, "vehicles"), profile) for _ in squads
    ]
    units = [table.units[vehicle.unit] for vehicle in vehicles]
    for vehicle in vehicles:
        if means == "truck" and side[t.TACTICS] == "attack":
            table.set(vehicle, t.ON_LOAN, True)
        elif means != "apc":
            table.set(vehicle, t.LIFT, means)
            if side[t.TACTICS] == "defend":
                stay_or_go(table, vehicle)
    for unit in infantry if side[t.TACTICS] != "defend" else ():
        ride = next(
            (vehicle for squad, vehicle in zip(squads, vehicles, strict=True) if squad is unit),
            vehicles[0],
        )
        for figure in table.members(unit):
            table.carry(figure, ride)
    return units


def recall_empty_trucks(table: Battle, side: str) -> None:
    """SA-171: in an Attack a squad gets down when it likes, and its truck then rolls to stay."""
    for truck in table.friends(side):
        if truck[t.ON_LOAN] and not table.passengers(truck):
            table.clear(truck, t.ON_LOAN)
            stay_or_go(table, truck)


def _drop_from_orbit(fight: Fight, troopers: Sequence[Piece]) -> Procedure[None]:
    table, harm = fight.table, Harm(fight, "SA-014")
    landed: dict[int, list[Piece]] = {}
    for trooper in troopers:
        low, high = Roll(table, "SA-014", "to drop from orbit", trooper, 2).faces()
        at = section_centre(table, low)
        if others := landed.setdefault(low, []):
            at = offset(
                Roll(table, "SA-014", "for whom he lands by", trooper).pick(others).at,
                0,
                ONE * Roll(table, "SA-014", "for how far north", trooper).total(),
            )
        set_down(table, trooper, at, inward(table, trooper.side))
        others.append(trooper)
        if low == high:
            harm.hit(trooper, fight.charts.support.drop_impact)
    yield from harm.resolve(provokes=False)
