"""The movement phase: the orders that a stand can be given, and what opens and closes the phase."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import cast

from enfilade_engine.kernel import (
    OBJECTIVE,
    Answer,
    Entity,
    Facing,
    OneOf,
    Option,
    Path,
    Piece,
    Procedure,
    Refusal,
    Route,
    Slot,
    ask_or_done,
    gap,
    gap_to_outline,
    require_room,
    touching_any,
    within,
)
from enfilade_engine.kernel.geometry.bases import near_point
from enfilade_engine.rulesets.railgun import terms as t
from enfilade_engine.rulesets.railgun.going import (
    Manner,
    Mode,
    allowance,
    barring_rule,
    can_spend_half,
    ground_for,
    is_free_to_move,
    mode_of,
    movement_left,
    skimming_height,
)
from enfilade_engine.rulesets.railgun.quality import destroy
from enfilade_engine.rulesets.railgun.scenario import Battle
from enfilade_engine.rulesets.railgun.stands import (
    d10,
    halved,
    imagined,
    in_play,
    in_secret,
    is_battle_tank,
    is_infantry,
    is_vehicle,
    mates,
    moving_side,
    out_of_cohesion,
    profile,
)
from enfilade_engine.rulesets.railgun.swamps import recover, recovery_options
from enfilade_engine.rulesets.railgun.transport import (
    board,
    disembark,
    disembark_options,
    transport_options,
)
from enfilade_engine.rulesets.railgun.travel import Order, comes_within, heading, travel

_LAST_MOVE = (
    t.SPENT,
    t.TRAVELLED,
    t.STARTED_AT,
    t.MODE_FIXED,
    t.FINISHED,
    t.HIGH,
    t.SWAMP_TESTED,
    t.HAS_TOWED,
    t.SET_DOWN,
)
_BARRED = {
    t.MOVE: Refusal(
        "cannot-move", "Every stand has moved, or is pinned, halted or stuck.", "RG-18"
    ),
    t.FIRE: Refusal("not-now", "Stands fire during the enemy's movement phase.", "RG-03"),
    t.BOARD: Refusal(
        "cannot-board", "No carrier has room, half its move and troops beside it.", "RG-29"
    ),
    t.DISEMBARK: Refusal(
        "cannot-disembark", "No carrier has passengers and half its move left.", "RG-29"
    ),
    t.UNLOAD_DROPSHIP: Refusal(
        "not-now", "A dropship unloads on the turn after it lands.", "RG-82"
    ),
    t.PUSH: Refusal(
        "cannot-push",
        "No vehicle that is heavy enough is beside a wreck with half its move.",
        "RG-27",
    ),
    t.RECOVER: Refusal("cannot-recover", "No recovery vehicle is beside a stuck stand.", "RG-21"),
    t.GUARD: Refusal(
        "cannot-guard", "It takes point defence gear and at most half a move.", "RG-65"
    ),
}


def begin_movement(table: Battle) -> None:
    for stand in in_play(table, moving_side(table)):
        if stand[t.HIGH]:
            table.move(stand, (stand.at,), elevation=skimming_height(table, stand.at))
        table.clear(stand, *_LAST_MOVE)
        table.set(stand, t.STRAGGLING, out_of_cohesion(table, stand))


def end_movement(table: Battle) -> None:
    """RG-28, RG-65, RG-76."""
    charts = table.scenario.charts
    cliffs = [area.outline for area in table.terrain.areas if area.kind == t.CLIFF.name]
    for stand in table.friends(moving_side(table)):
        model = profile(table, stand)
        waited = model.mobility == "leg" and model.armour == "soft" and not stand[t.TRAVELLED]
        table.set(
            stand,
            t.CLIMBING,
            waited and any(gap_to_outline(stand, cliff) <= charts.contact for cliff in cliffs),
        )
        table.set(
            stand,
            t.POINT_DEFENCE,
            (stand[t.GUARDING] or stand[t.POINT_DEFENCE]) and _moved_slowly(table, stand),
        )
        table.clear(stand, t.GUARDING, t.HALTED, t.MOVING_ON, t.STRAGGLING)
        if stand[t.HIGH] and d10(table, "RG-76", "for a strategic missile", stand).read(
            lambda total: "destroyed" if total >= charts.strategic_missile_on else None
        ):
            destroy(table, stand, "RG-76")


def _moved_slowly(table: Battle, stand: Piece) -> bool:
    return mode_of(stand) == "normal" and stand[t.SPENT] <= halved(allowance(table, stand))


def move_a_stand(table: Battle, owner: Entity, stands: list[Piece]) -> Procedure[bool]:
    """RG-06, RG-18."""
    standing = [stand for stand in stands if stand.position is not None]
    open_ships = [
        s for s in standing if profile(table, s).hold and s[t.LANDED_ON] + 1 == table.state.turn
    ]
    options = [
        *_options(table, standing),
        *_guard_options(table, standing),
        *disembark_options(table, open_ships, t.UNLOAD_DROPSHIP, "RG-82"),
    ]
    return (
        yield from _give_order(
            table, owner, "move", "Move your stands, one at a time.", options, "RG-18"
        )
    )


def complete_a_move(table: Battle, owner: Entity, stands: list[Piece]) -> Procedure[bool]:
    """RG-73."""
    options = _options(table, [stand for stand in stands if stand[t.MOVING_ON]])
    return (
        yield from _give_order(
            table,
            owner,
            "move-on",
            "Complete the moves that close combat halted.",
            options,
            "RG-73",
        )
    )


def _give_order(
    table: Battle, owner: Entity, kind: str, prompt: str, options: list[Option], rule: str
) -> Procedure[bool]:
    answer = yield from ask_or_done(
        table, owner, kind, prompt, options, rule=rule, barred=_BARRED, secret=in_secret(table)
    )
    if answer:
        stand = table.pieces[answer.one("carrier" if "carrier" in answer.arguments else "piece")]
        with table.action(answer.verb.name, stand, rule):
            yield from _carry_out(table, stand, answer)
    return answer is not None


def _carry_out(table: Battle, stand: Piece, answer: Answer) -> Procedure[None]:
    match answer.verb:
        case t.MOVE:
            table.set(stand, t.MODE_FIXED, True)
            table.set(stand, t.STRATEGIC, answer.one("mode") == "strategic")
            table.set(stand, t.HIGH, answer.one("mode") == "high")
            yield from travel(
                table,
                Order(
                    stand,
                    answer.path("path"),
                    cast("Manner", answer.one("manner")),
                    answer.number("facing"),
                ),
            )
            if answer.one("then") == "stop" and not (stand.removed or stand[t.HALTED]):
                table.set(stand, t.FINISHED, True)
        case t.TURN:
            table.turn(stand, answer.number("facing"))
            table.set(stand, t.FINISHED, True)
        case t.BOARD:
            board(table, answer)
        case t.DISEMBARK | t.UNLOAD_DROPSHIP:
            disembark(table, answer)
        case t.PUSH:
            for tally in (t.SPENT, t.TRAVELLED):
                table.add(stand, tally, halved(allowance(table, stand)))
            table.set(stand, t.MODE_FIXED, True)
            table.lift(table.areas[answer.one("wreck")])
        case t.RECOVER:
            recover(table, answer)
        case t.GUARD:
            table.set(stand, t.GUARDING, True)
            table.set(stand, t.MODE_FIXED, True)


def _options(table: Battle, stands: Sequence[Piece]) -> list[Option]:
    free = [stand for stand in stands if is_free_to_move(stand)]
    unfinished = [stand for stand in free if not stand[t.FINISHED] and allowance(table, stand)]
    options = []
    if movers := [stand for stand in unfinished if movement_left(table, stand)]:
        options.append(_move_option(table, movers))
    if turners := [stand for stand in unfinished if not is_infantry(table, stand)]:
        options.append(Option(t.TURN, [OneOf("piece", turners), Facing("facing")], rule="RG-18"))
    return [
        *options,
        *transport_options(table, free),
        *_push_options(table, free),
        *recovery_options(table, free),
    ]


def _move_option(table: Battle, movers: Sequence[Piece]) -> Option:
    def slots(answer: Answer) -> Iterator[Slot]:
        yield OneOf("piece", movers)
        stand = table.pieces[answer.one("piece")]
        modes = _modes(table, stand)
        yield OneOf(
            "mode",
            modes,
            rule="RG-74" if profile(table, stand).mobility == "grav" else "RG-35",
            default=modes[0],
        )
        mode = cast("Mode", answer.one("mode"))
        manners = _manners(table, stand, mode)
        yield OneOf("manner", manners, default=manners[0])
        manner = cast("Manner", answer.one("manner"))
        yield _route(table, stand, mode, manner)
        yield Facing("facing", default=heading(stand, answer.path("path"), manner))
        yield OneOf("then", ("stop", "go-on"), label="Afterwards", default="stop")

    return Option(t.MOVE, slots, rule="RG-18")


def _modes(table: Battle, stand: Piece) -> list[Mode]:
    """RG-35, RG-74."""
    if stand[t.MODE_FIXED]:
        return [mode_of(stand)]
    mobility, reach = profile(table, stand).mobility, table.scenario.charts.strategic_distance
    modes: list[Mode] = ["normal"]
    if mobility != "towed" and not touching_any([stand], table.enemies(stand.side), reach):
        modes.append("strategic")
    return [*modes, "high"] if mobility == "grav" else modes


def _manners(table: Battle, stand: Piece, mode: Mode) -> list[Manner]:
    if profile(table, stand).mobility == "grav":
        return ["overfly"] if mode == "high" else ["overfly", "forward"]
    return ["forward", "reverse"] if is_vehicle(table, stand) else ["forward"]


def _route(table: Battle, stand: Piece, mode: Mode, manner: Manner) -> Route:
    known = [other for other in table.on_table(stand.side) if other is not stand]
    enemies = [other for other in known if other.side != stand.side]
    unit = mates(table, stand) if stand[t.STRAGGLING] and out_of_cohesion(table, stand) else []
    charts = table.scenario.charts

    def check(path: Path) -> None:
        end = imagined(stand, path[-1], stand.facing, 0)
        if mode == "strategic" and any(
            comes_within(stand, path, enemy, charts.strategic_distance) for enemy in enemies
        ):
            raise Refusal(
                "too-near", "A strategic move must keep its distance from the enemy.", "RG-35"
            )
        if (
            unit
            and len(path) > 1
            and min(gap(end, mate) for mate in unit) >= min(gap(stand, mate) for mate in unit)
        ):
            raise Refusal("must-rejoin", f"{stand.name} must move towards its unit.", "RG-34")
        # A move may be aimed at an enemy that will halt it before the bases meet.
        halts = mode != "high"
        solid = (
            o
            for o in near_point(end.at, end.base.radius, known)
            if not (
                halts
                and o.side != stand.side
                and not o[t.HIGH]
                and not within(stand, o, charts.close_combat_range)
            )
        )
        require_room(end, solid, "RG-18")

    hints = [mate.at for mate in unit]
    if not (hints or enemies):
        hints = [area.outline.centre for area in table.terrain.areas if area.kind == OBJECTIVE.name]
    ground, left = ground_for(table, stand, manner, mode), movement_left(table, stand, mode)
    return Route(
        "path", ground, stand.at, left, check, hints, lambda path: barring_rule(table, ground, path)
    )


def _push_options(table: Battle, stands: Sequence[Piece]) -> list[Option]:
    """RG-27."""
    wrecks, reach = (
        [a for a in table.terrain.areas if a.kind == t.WRECK.name],
        table.scenario.charts.contact,
    )
    jobs = {
        stand.id: near
        for stand in (stands if wrecks else ())
        if is_vehicle(table, stand)
        and not stand.elevation
        and can_spend_half(table, stand)
        and (
            near := [
                w
                for w in wrecks
                if gap_to_outline(stand, w.outline) <= reach
                and (is_battle_tank(table, stand) or not w[t.TANK_WRECK])
            ]
        )
    }

    def slots(answer: Answer) -> Iterator[Slot]:
        yield OneOf("piece", [table.pieces[key] for key in jobs])
        near = jobs[answer.one("piece")]
        yield OneOf("wreck", near, default=near[0].id)

    return [Option(t.PUSH, slots, rule="RG-27")] if jobs else []


def _guard_options(table: Battle, stands: Sequence[Piece]) -> list[Option]:
    """RG-65."""
    able = [
        s
        for s in stands
        if profile(table, s).point_defence
        and not (s[t.GUARDING] or s[t.POINT_DEFENCE])
        and _moved_slowly(table, s)
    ]
    return [Option(t.GUARD, [OneOf("piece", able)], rule="RG-65")] if able else []
