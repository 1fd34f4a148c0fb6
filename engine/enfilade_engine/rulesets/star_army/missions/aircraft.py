"""Gunships, dropships and evacuation (SA-166, SA-167, SA-172 to SA-174)."""

from collections.abc import Sequence

from enfilade_engine.kernel import (
    DONE,
    INWARD,
    ONE,
    Command,
    Option,
    Piece,
    Point,
    Procedure,
    Refusal,
    Roll,
    Side,
    Spot,
    add_piece,
    ask,
    bearing,
    disc,
    distance,
    distance_to_segment,
    divide_up,
    edge_point,
    inward,
    modifiers,
    require_room,
    traits,
)
from enfilade_engine.kernel.geometry.points import nearest_on_segment
from enfilade_engine.rulesets.star_army import terms as t
from enfilade_engine.rulesets.star_army.battle.dice import half_d6, look_up, row_for, successes
from enfilade_engine.rulesets.star_army.battle.fight import Fight
from enfilade_engine.rulesets.star_army.battle.figures import (
    army_of,
    fighters,
    foes,
    head_count,
    is_bug,
    is_figure,
    is_up,
    middle_of,
    normal_move,
    sorted_into,
    suit_of,
    take_off,
)
from enfilade_engine.rulesets.star_army.battle.going import can_stand, free_spot, others_than
from enfilade_engine.rulesets.star_army.battle.groups import group_of, soldiers_rep
from enfilade_engine.rulesets.star_army.battle.lists import new_unit
from enfilade_engine.rulesets.star_army.battle.morale import cohesion_test
from enfilade_engine.rulesets.star_army.battle.reactions import settle
from enfilade_engine.rulesets.star_army.battle.sight import Sight
from enfilade_engine.rulesets.star_army.battle.travel import show_themselves
from enfilade_engine.rulesets.star_army.missions.fire_support import strike_from_the_air
from enfilade_engine.rulesets.star_army.missions.forces import deploy_unit
from enfilade_engine.rulesets.star_army.missions.sections import (
    from_baseline,
    is_grounded,
    section_centre,
)
from enfilade_engine.rulesets.star_army.scenario import Battle


def launch(table: Battle, side: Side, profile: str, flight: str) -> Piece:
    unit = new_unit(table, side.id, profile, "aircraft")
    rep = look_up(
        table,
        "SA-166",
        "for the pilot's Rep",
        unit,
        table.scenario.charts.support.pilots,
        ("Gaea Prime", army_of(table, side.id).gaea_prime),
    )
    return add_piece(
        table, unit, profile, name=unit.name, starting=traits((t.REP, rep), (t.FLIGHT, flight))
    )


def _entry_heading(table: Battle, side: str, rule: str) -> int:
    """It comes from behind, the left, the right or the far side."""
    return (
        inward(table, side)
        + look_up(
            table,
            rule,
            "for the edge of entry",
            table.sides[side],
            table.scenario.charts.support.headings,
        )
    ) % 360


def _edge_spot(table: Battle, side: str, heading: int, rule: str) -> Point:
    """On the edge from which that heading leads inward, by its lowest-numbered section first."""
    edge = next(name for name, facing in INWARD.items() if facing == heading)
    sections = {"north": (1, 2, 3), "south": (7, 8, 9), "west": (1, 4, 7), "east": (3, 6, 9)}[edge]
    return edge_point(
        table,
        edge,
        section_centre(
            table,
            sections[half_d6(table, rule, "for the point on that edge", table.sides[side]) - 1],
        ),
    )


def _units_under(table: Battle, side: str, start: Point, end: Point) -> list[list[Piece]]:
    """The enemy units near the flight path, in the order that it reaches them."""
    reach = table.scenario.charts.support.flight_path
    under = [
        foe
        for foe in foes(table, side)
        if distance_to_segment(foe.at, start, end) <= reach + foe.base.inner_radius
    ]
    return sorted(
        sorted_into(under, lambda piece: piece.unit),
        key=lambda unit: min(distance(start, piece.at) for piece in unit),
    )


def _can_see_overhead(table: Battle, unit: Sequence[Piece], start: Point, end: Point) -> bool:
    sight = Sight(table)
    return any(
        not p[t.DUCKED] and sight.is_open(p, p.at, nearest_on_segment(p.at, start, end), p)
        for p in unit
    )


def _duel(table: Battle, rule: str, aircraft: Piece, rep: int, unit: Sequence[Piece]) -> int:
    """By how many successes the pilot beats the unit."""
    ground = successes(table, rule, "against the aircraft", unit[0], soldiers_rep(unit))
    return successes(table, rule, "for the pilot", aircraft, rep) - ground


def aircraft_acts(fight: Fight, aircraft: Piece) -> Procedure[None]:
    table, flight = fight.table, aircraft[t.FLIGHT]
    if flight in ("strafing", "called") and is_grounded(table):
        table.remove(aircraft, "recalled", "SA-136")
    elif flight == "strafing":
        yield from _strafe(fight, aircraft)
    elif flight == "inbound" or (flight == "called" and table.state.turn >= aircraft[t.ARRIVES_ON]):
        yield from come_in(fight, aircraft)
    elif flight == "unloading":
        yield from _unload(fight, aircraft)
    elif flight == "boarding":
        table.clear(aircraft, t.BOARDED)
        if table.passengers(aircraft):
            everyone = not aircraft[t.SEATS_FREE] or not any(
                map(is_figure, fighters(table, aircraft.side))
            )
            default = Command(t.TAKE_OFF.name if everyone else DONE.name)
            if (
                yield from ask(
                    table,
                    aircraft,
                    "take-off",
                    "Lift off?",
                    [Option(t.TAKE_OFF), Option(DONE)],
                    rule="SA-173",
                    default=default,
                )
            ).verb is t.TAKE_OFF:
                take_off(table, aircraft, "evacuated", "SA-173")
    yield from settle(fight)


def _strafe(fight: Fight, gunship: Piece) -> Procedure[None]:
    table, side = fight.table, gunship.side
    heading = _entry_heading(table, side, "SA-166")
    start, end = (
        _edge_spot(table, side, heading, "SA-166"),
        _edge_spot(table, side, (heading + 180) % 360, "SA-166"),
    )
    with table.action("strafing", gunship, "SA-167"):
        table.place(gunship, start, bearing(start, end), 1)
        for unit in _units_under(table, side, start, end):
            if not (unit := [*filter(is_up, unit)]):
                continue
            margin = _duel(table, "SA-167", gunship, gunship[t.REP], unit)
            if margin > 0:
                count = row_for(fight.charts.support.strafed, margin) + half_d6(
                    table, "SA-167", "for how many are hit", gunship
                )
                centre = middle_of(unit)
                yield from strike_from_the_air(
                    fight,
                    "gunship",
                    sorted(unit, key=lambda p: distance(centre, p.at))[:count],
                    gunship,
                    "SA-167",
                )
            elif margin == 0:
                yield from cohesion_test(fight, group_of(table, unit[0]), [])
            elif margin < -1 and _can_see_overhead(table, unit, start, end):
                table.note("SA-167", f"{gunship.name} breaks off.", gunship)
                break
        else:
            table.move(gunship, (start, end))
        table.remove(gunship, "departed", "SA-167")


def come_in(fight: Fight, ship: Piece) -> Procedure[None]:
    """SA-172. A ship that is driven off tries again when next active."""
    table, side = fight.table, ship.side
    start = _edge_spot(table, side, _entry_heading(table, side, "SA-172"), "SA-172")
    waiting = (
        [p for p in fighters(table, side) if is_figure(p)] if ship[t.FLIGHT] == "called" else []
    )
    usual = free_spot(
        table,
        ship,
        middle_of(waiting) if waiting else from_baseline(table, side, 6 * ONE),
        table.state.width,
    )
    if usual is None:
        return

    def check(spot: Point) -> None:
        if not can_stand(table, ship, spot):
            raise Refusal("cannot-stop", "A dropship cannot land there.")
        require_room(ship.footprint(spot), others_than(table, ship))

    options = [
        Option(t.LAND, [Spot("at", table.outline, check=check, hints=[usual], default=usual)])
    ]
    zone = (
        yield from ask(
            table, ship, "landing-zone", "Choose the Landing Zone.", options, rule="SA-172"
        )
    ).point("at")
    rep = ship[t.REP]
    for unit in _units_under(table, side, start, zone):
        if not is_bug(table, unit[0]) and _can_see_overhead(table, unit, start, zone):
            margin = _duel(table, "SA-172", ship, rep, unit)
            if margin < -1:
                table.note("SA-172", f"{ship.name} breaks off.", ship)
                return
            rep = ship[t.REP] - (margin == -1)
    table.place(ship, start)
    table.move(ship, (start, zone))
    table.set(ship, t.FLIGHT, "boarding" if ship[t.FLIGHT] == "called" else "unloading")


def _unload(fight: Fight, ship: Piece) -> Procedure[None]:
    """SA-173: four figures, then the rest, and then it leaves."""
    table, aboard = fight.table, fight.table.passengers(ship)
    if not aboard:
        table.remove(ship, "departed", "SA-173")
        return
    leaving = aboard if ship[t.BOARDED] else aboard[: fight.charts.support.dropship_door]
    table.set(ship, t.BOARDED, len(leaving))
    yield from deploy_unit(
        table,
        table.units[leaving[0].unit],
        disc(ship.at, ship.base.radius + normal_move(table, leaving[0]) // 2, 12),
        "SA-173",
        pieces=leaving,
    )
    yield from show_themselves(fight, leaving)


def leaves_only_by_air(table: Battle, side: Side) -> bool:
    return army_of(table, side.id).leaves_by_air and side[t.WORLD] == "contesting"


def may_call_evac(table: Battle, group: Sequence[Piece]) -> bool:
    side = table.sides[group[0].side]
    ships = [p for p in table.pieces.values() if p.side == side.id and p.profile == "dropship"]
    if any(not ship.removed and ship[t.FLIGHT] in ("called", "boarding") for ship in ships):
        return False
    if not (group[0][t.RANK] or army_of(table, side.id).leaves_by_air) or (
        is_grounded(table) and not leaves_only_by_air(table, side)
    ):
        return False
    odds = head_count(
        table, table.opponent(side.id).id
    ) >= table.scenario.charts.support.evac_odds * head_count(table, side.id)
    return (
        odds
        or bool(suit_of(table, group[0]))
        or any(ship[t.FLIGHT] in ("inbound", "unloading") for ship in ships)
    )


def call_evac(table: Battle, side: Side) -> None:
    """SA-174."""
    if is_grounded(table):
        table.set(side, t.EVAC_DENIED, True)
        return
    rules = table.scenario.charts.support
    with table.secretly(side.id):
        reply = row_for(
            rules.evacuations,
            Roll(
                table,
                "SA-174",
                "for evacuation",
                side,
                modifiers=modifiers(("Investment", side[t.INVESTMENT])),
            ).total(),
            2,
        )
    if not reply.seats:
        table.note("SA-174", "No dropship is available this turn.")
        return
    delay = reply.turns + (
        divide_up(Roll(table, "SA-174", "for its arrival", side).total(), reply.die_divisor)
        if reply.die_divisor
        else 0
    )
    ship = launch(table, side, "dropship", "called")
    table.set(ship, t.SEATS_FREE, reply.seats)
    table.set(ship, t.ARRIVES_ON, table.state.turn + delay)
