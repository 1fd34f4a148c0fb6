"""Activating platoons on the ground: what their stands may be ordered to do."""

from __future__ import annotations

from collections.abc import Callable, Sequence

from enfilade_engine.kernel import (
    DONE,
    Answer,
    Option,
    Piece,
    Procedure,
    Refusal,
    SomeOf,
    Unit,
    Verb,
    ask,
    ask_or_done,
)
from enfilade_engine.rulesets.sol_prime import (
    artillery,
    close_combat,
    engineers,
    movement,
    transport,
    vtol,
)
from enfilade_engine.rulesets.sol_prime import terms as t
from enfilade_engine.rulesets.sol_prime.activation import PACES, Activation
from enfilade_engine.rulesets.sol_prime.batteries import is_loaded
from enfilade_engine.rulesets.sol_prime.firing import Gunnery, one_of
from enfilade_engine.rulesets.sol_prime.morale import platoon_passes, platoon_test, stand_passes
from enfilade_engine.rulesets.sol_prime.nerve import dares_overwatch
from enfilade_engine.rulesets.sol_prime.overwatch import draw_fire
from enfilade_engine.rulesets.sol_prime.scenario import Battle
from enfilade_engine.rulesets.sol_prime.stands import (
    adjacent,
    is_aircraft,
    is_armed,
    is_manned,
    is_vtol,
)
from enfilade_engine.rulesets.sol_prime.targeting import System
from enfilade_engine.rulesets.sol_prime.victory import end_if_eliminated

_BARRED = {
    t.FIRE: Refusal(
        "no-target", "No stand that may still fire has a target in range, arc and sight.", "SP-25"
    ),
    t.MOVE: Refusal("cannot-move", "No stand has a move left.", "SP-02"),
    t.ASSAULT: Refusal(
        "no-target",
        "No stand that may still move and has not fired can reach an enemy in sight.",
        "SP-51",
    ),
    t.TAKE_OVERWATCH: Refusal(
        "cannot-overwatch",
        "Overwatch is for stands that held their fire and moved half at most.",
        "SP-14",
    ),
    t.RALLY: Refusal(
        "cannot-rally", "Only a Shaken platoon rallies, and it does nothing else.", "SP-74"
    ),
    t.BOMBARD: Refusal(
        "no-artillery", "No piece here has ammunition, its shot and an observer.", "SP-58"
    ),
    t.BOARD: Refusal(
        "cannot-board", "Loading takes half a move, beside an activated carrier with room.", "SP-57"
    ),
    t.DISEMBARK: Refusal(
        "cannot-disembark",
        "Unloading takes half a move, from an activated carrier on the ground.",
        "SP-57",
    ),
}
_MUST_FIRE = {
    DONE: Refusal(
        "must-fire", "The platoon failed its test to go on Overwatch, so must fire.", "SP-72"
    )
}


def activate(table: Battle, platoons: Sequence[Unit]) -> Procedure[None]:
    """SP-02, SP-44."""
    activation = Activation(table, platoons)
    suppressed = [stand for stand in activation.members if stand[t.SUPPRESSED]]
    for stand in activation.stands:
        activation[stand].charged = engineers.sections_beside(table, stand)
    while activation.members and (answer := (yield from _ask_for_orders(activation))):
        actor = activation.named(answer) if "piece" in answer.arguments else platoons[0]
        with table.action(answer.verb.name, actor):
            yield from _ORDERS[answer.verb](activation, answer) or ()
        named = [
            key
            for value in answer.arguments.values()
            for key in (value if isinstance(value, tuple) else [value])
        ]
        activation.has_acted += [
            table.pieces[key].unit for key in named if isinstance(key, str) and key in table.pieces
        ]
        end_if_eliminated(table)
    for stand in suppressed:
        if not stand.removed and stand_passes(table, stand, "SP-44", "to shake off suppression"):
            table.clear(stand, t.SUPPRESSED)


def _ask_for_orders(activation: Activation) -> Procedure[Answer | None]:
    table, platoon = activation.table, activation.platoons[0]
    gunnery = _gunnery(activation, activation.stands)
    offered = [
        gunnery.option() if gunnery.is_possible() else None,
        artillery.bombard_option(activation),
        movement.move_option(activation),
        movement.turn_option(activation),
        close_combat.assault_option(activation),
        _overwatch_option(activation),
        _rally_option(activation),
        transport.board_option(activation),
        transport.disembark_option(activation),
        transport.enter_option(activation),
        close_combat.attach_option(activation),
        _leader_option(activation),
        engineers.smoke_option(activation),
        engineers.clearing_option(activation),
    ]
    if any(is_vtol(table, stand) for stand in activation.stands):
        offered += [vtol.height_option(activation, verb) for verb in vtol.CHANGES_OF_HEIGHT]
    options = [option for option in offered if option]
    prompt = f"Give orders to {' and '.join(each.name for each in activation.platoons)}."
    compelled = _gunnery(
        activation, [s for s in activation.stands if activation.suffers(s, "must-fire")]
    )
    if compelled.is_possible():
        return (
            yield from ask(
                table,
                platoon,
                "orders",
                prompt,
                options,
                rule="SP-72",
                default=compelled.first_command,
                barred=_BARRED | _MUST_FIRE,
            )
        )
    return (
        yield from ask_or_done(
            table, platoon, "orders", prompt, options, rule="SP-02", barred=_BARRED
        )
    )


def _gunnery(activation: Activation, stands: Sequence[Piece]) -> Gunnery:
    table = activation.table

    def paces(stand: Piece) -> Sequence[str]:
        """SP-29."""
        has_moved = activation[stand].travelled and not is_vtol(table, stand)
        if has_moved or stand[t.DROPPED] or not activation.may_travel(stand):
            return ()
        return PACES[PACES.index(stand[t.PACE]) :]

    def usable(stand: Piece, system: System) -> bool:
        """SP-34."""
        return (
            not system.is_missile
            or is_vtol(table, stand)
            or not (activation[stand].travelled or stand[t.PACE] == "full")
        )

    ready = [stand for stand in stands if activation.may_fire(stand) and is_manned(table, stand)]
    return Gunnery(table, ready, paces=paces, usable=usable)


def _fire(activation: Activation, answer: Answer) -> Procedure[None]:
    table, stand = activation.table, activation.named(answer)
    gunnery = _gunnery(activation, [stand])
    activation.note_fire(stand)
    if "then" in answer.arguments:
        activation[stand].fastest = answer.one("then")
        activation.set_pace(stand, answer.one("then"))
    yield from gunnery.resolve(answer)
    yield from draw_fire(table, stand, "fire")


def can_watch(table: Battle, stand: Piece) -> bool:
    """SP-14, SP-17."""
    able = is_armed(table, stand) and is_manned(table, stand) and not is_aircraft(table, stand)
    return (
        able
        and (stand.on_table or is_loaded(table, stand))
        and not (stand[t.SUPPRESSED] or stand[t.OVERWATCH])
    )


def _overwatch_option(activation: Activation) -> Option | None:
    table = activation.table
    able = [
        stand
        for stand in activation.members
        if can_watch(table, stand)
        and activation.may_fire(stand)
        and stand[t.PACE] != "full"
        and not activation.suffers(stand, "no-overwatch")
    ]
    return (
        Option(
            t.TAKE_OVERWATCH,
            [SomeOf("pieces", able, default=tuple(s.id for s in able))],
            rule="SP-14",
        )
        if able
        else None
    )


def _take_overwatch(activation: Activation, answer: Answer) -> None:
    table = activation.table
    stands = [table.pieces[key] for key in answer.some("pieces")]
    for platoon in activation.platoons:
        own = [stand for stand in stands if stand.unit == platoon.id]
        if own and dares_overwatch(activation, platoon):
            for stand in own:
                table.set(stand, t.OVERWATCH, True)
                activation[stand].finished = True


def _rally_option(activation: Activation) -> Option | None:
    table = activation.table
    shaken = [
        p
        for p in activation.platoons
        if p[t.SHAKEN] and p.id not in activation.has_acted and table.members(p)
    ]
    if not shaken:
        return None
    return Option(
        t.RALLY,
        [one_of("unit", shaken)],
        rule="SP-74",
        estimate=lambda answer: platoon_test(table, table.units[answer.one("unit")]),
        trial=_test_to_rally,
    )


def _rally(activation: Activation, answer: Answer) -> None:
    """SP-74."""
    activation.has_acted.append(answer.one("unit"))
    for stand in activation.table.members(activation.table.units[answer.one("unit")]):
        activation[stand].finished = True
    _test_to_rally(activation.table, answer)


def _test_to_rally(table: Battle, answer: Answer) -> None:
    platoon = table.units[answer.one("unit")]
    if platoon_passes(table, platoon, "SP-74", "to rally"):
        table.clear(platoon, t.SHAKEN)


def _leader_option(activation: Activation) -> Option | None:
    """SP-76."""
    table = activation.table

    def hosts(stand: Piece) -> list[Piece]:
        if not stand[t.LEADERS] or activation.has_moved_leader:
            return []
        return [
            f
            for f in table.friends(stand.side)
            if f.id != stand.id
            and not f.elevation
            and is_manned(table, f)
            and adjacent(table, stand, f)
        ]

    return activation.option(
        t.TRANSFER_LEADER, "SP-76", hosts, lambda stand, answer: [one_of("target", hosts(stand))]
    )


def _transfer_leader(activation: Activation, answer: Answer) -> None:
    activation.has_moved_leader = True
    activation.table.add(activation.named(answer), t.LEADERS, -1)
    activation.table.add(activation.named(answer, "target"), t.LEADERS)


_ORDERS: dict[Verb, Callable[[Activation, Answer], Procedure[None] | None]] = {
    t.FIRE: _fire,
    t.BOMBARD: artillery.bombard,
    t.MOVE: movement.move,
    t.TURN: movement.turn,
    t.ASSAULT: close_combat.assault,
    t.TAKE_OVERWATCH: _take_overwatch,
    t.RALLY: _rally,
    t.BOARD: transport.board,
    t.DISEMBARK: transport.disembark,
    t.ENTER: transport.enter,
    t.ATTACH: close_combat.attach,
    t.TRANSFER_LEADER: _transfer_leader,
    t.LAY_SMOKE: engineers.make_smoke,
    t.CLEAR_MINES: engineers.clear_mines,
    **dict.fromkeys(vtol.CHANGES_OF_HEIGHT, vtol.change_height),
}
