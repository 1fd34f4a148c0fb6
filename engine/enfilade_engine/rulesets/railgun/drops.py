"""Arriving from orbit: jumptroops, remote launchers and dropships."""

from collections.abc import Iterator

from enfilade_engine.kernel import (
    DONE,
    OBJECTIVE,
    ONE,
    Answer,
    Command,
    Estimate,
    Facing,
    Option,
    Piece,
    Point,
    Procedure,
    Refusal,
    Spot,
    Unit,
    ask,
    gap_to_outline,
    has_room,
    inward,
    offset,
    require_room,
    spots_around,
    touches,
)
from enfilade_engine.rulesets.railgun import terms as t
from enfilade_engine.rulesets.railgun.artillery import scatter
from enfilade_engine.rulesets.railgun.going import places_near
from enfilade_engine.rulesets.railgun.quality import (
    DEPARTED,
    DESTROYED,
    passes_check,
    quality_number,
    remove_with_cargo,
    rout,
)
from enfilade_engine.rulesets.railgun.scenario import Battle, RailgunUnit
from enfilade_engine.rulesets.railgun.sight import is_ground_cover
from enfilade_engine.rulesets.railgun.spotting import spot_around
from enfilade_engine.rulesets.railgun.stands import d10, halved, moving_side, profile

_TURNS_ON_THE_GROUND = 2
_NOT_CLEAR = (t.STREAM, t.FORDABLE_RIVER, t.IMPASSABLE_RIVER, t.CLIFF, t.RIDGE, t.TRENCH, t.WRECK)


def comes_from_orbit(table: Battle, plan: RailgunUnit) -> bool:
    placed = plan.is_placed
    return plan.jumps or (
        not placed and any(table.scenario.profiles[name].hold for name in plan.pieces)
    )


def due_to_arrive(table: Battle) -> Iterator[tuple[RailgunUnit, Unit, list[Piece]]]:
    """The moving side's units whose turn has come, with their stands that are still in reserve."""
    side = table.scenario.side_plan(moving_side(table))
    for plan in side.units:
        unit = table.units[plan.id]
        waiting = [
            s
            for s in table.members(unit)
            if s.position is None and not (s.carrier or s[t.OFF_TABLE])
        ]
        if waiting and plan.arrives <= table.state.turn:
            yield plan, unit, waiting


def make_landings(table: Battle) -> Procedure[None]:
    """RG-80, RG-82: at the start of the movement phase."""
    for ship in table.friends(moving_side(table)):
        if (
            profile(table, ship).hold
            and table.state.turn >= ship[t.LANDED_ON] + _TURNS_ON_THE_GROUND
        ):
            remove_with_cargo(table, ship, DEPARTED, "RG-82")
    for plan, unit, waiting in due_to_arrive(table):
        if plan.jumps:
            yield from _jump(table, unit, waiting)
        elif comes_from_orbit(table, plan):
            for ship in waiting:
                yield from _land(table, ship)


def _goals(table: Battle) -> list[Point]:
    objectives = [a.outline.centre for a in table.terrain.areas if a.kind == OBJECTIVE.name]
    return objectives or [table.outline.centre]


def _jump(table: Battle, unit: Unit, stands: list[Piece]) -> Procedure[None]:
    goals = _goals(table)
    slots = [
        Spot("at", table.outline, hints=goals),
        Facing("facing", default=inward(table, unit.side)),
    ]

    def estimate(answer: Answer) -> Estimate:
        return Estimate(
            needed=quality_number(table, unit),
            summary="Each stand drifts half a D10 inches, and tests if it comes down in cover.",
        )

    def drop_all(table: Battle, answer: Answer) -> None:
        spacing, facing = table.scenario.charts.jump_spacing, answer.number("facing")
        with table.action("jump", table.units[unit.id], "RG-80"):
            for index, stand in enumerate(stands):
                along = (2 * index + 1 - len(stands)) * spacing // 2
                aim = offset(answer.point("at"), facing, 0, along)
                _drop(table, table.pieces[stand.id], aim, facing)

    options = [
        Option(t.JUMP, slots, rule="RG-80", estimate=estimate, trial=drop_all),
        Option(DONE, label="Stay in orbit"),
    ]
    answer = yield from ask(
        table,
        unit,
        "jump",
        f"Drop {unit.name}.",
        options,
        rule="RG-80",
        default=Command(t.JUMP.name, {"at": table.terrain.clamp(goals[0])}),
    )
    if answer.verb is t.JUMP:
        drop_all(table, answer)


def _drop(table: Battle, stand: Piece, aim: Point, facing: int) -> None:
    """RG-80, RG-81, RG-84."""
    drift = halved(d10(table, "RG-80", "for drift", stand).total() * ONE)
    at, others = scatter(table, "RG-80", stand, aim, drift), table.on_table()
    on_cliff = any(area.kind == t.CLIFF.name for area in table.terrain.at(at))
    fits = has_room(stand.footprint(at), others) and not on_cliff
    place = (
        (at if fits else places_near(table, [stand], at, others)[0])
        if table.terrain.holds(at)
        else None
    )
    if place is None:
        table.remove(stand, DESTROYED, "RG-80")
        return
    # The check comes first, as a stick of jumptroops has no cohesion to keep in the air.
    rough = any(is_ground_cover(table, area) for area in table.terrain.at(place))
    survives = not rough or passes_check(table, stand, "RG-81", "on landing")
    table.place(stand, place, facing)
    if not survives:
        rout(table, stand, "RG-81")
    elif profile(table, stand).disposable:
        table.place(stand, None)
        table.set(stand, t.OFF_TABLE, True)
    else:
        table.set(stand, t.FINISHED, True)
        table.set(stand, t.SET_DOWN, True)
        spot_around(table, stand)


def _is_landing_ground(table: Battle, ship: Piece, at: Point) -> bool:
    clearance, footprint = table.scenario.charts.landing_clearance, ship.footprint(at)
    broken = [kind.name for kind in _NOT_CLEAR]
    return table.terrain.holds(at, ship.base.radius) and not any(
        gap_to_outline(footprint, area.outline) < clearance
        if is_ground_cover(table, area)
        else area.kind in broken and touches(footprint, area.outline)
        for area in table.terrain.near(at, clearance + ship.base.radius)
    )


def _landing_site(table: Battle, ship: Piece, near: Point, others: list[Piece]) -> Point | None:
    reach = max(table.state.width, table.state.depth)
    spots = spots_around(near, max(ONE, reach // 100), reach)
    return next(
        (
            at
            for at in spots
            if _is_landing_ground(table, ship, at) and has_room(ship.footprint(at), others)
        ),
        None,
    )


def _land(table: Battle, ship: Piece) -> Procedure[None]:
    known = table.on_table(ship.side)
    sites = [site for goal in _goals(table) if (site := _landing_site(table, ship, goal, known))]

    def check(at: Point) -> None:
        if not _is_landing_ground(table, ship, at):
            raise Refusal("cannot-stop", "A dropship needs clear ground, well away from cover.")
        require_room(ship.footprint(at), known)

    slots = [
        Spot("at", table.outline, check=check, hints=sites),
        Facing("facing", default=inward(table, ship.side)),
    ]
    options = [Option(t.LAND, slots, rule="RG-82"), Option(DONE, label="Stay in orbit")]
    default = Command(t.LAND.name, {"at": sites[0]}) if sites else None
    answer = yield from ask(
        table, ship, "land", f"Land {ship.name}.", options, rule="RG-82", default=default
    )
    if answer.verb is t.LAND and (
        site := _landing_site(table, ship, answer.point("at"), table.on_table())
    ):
        with table.action("land", ship, "RG-82"):
            table.place(ship, site, answer.number("facing"))
            table.set(ship, t.LANDED_ON, table.state.turn)
            spot_around(table, ship)
