"""Orders to reload, to set up a support weapon, and to ready or disable a grenade."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from functools import partial

from enfilade_engine.kernel import (
    Answer,
    OneOf,
    Option,
    Piece,
    Slot,
    within,
)
from enfilade_engine.rulesets.star_army import terms as t
from enfilade_engine.rulesets.star_army.battle.activation import Activation
from enfilade_engine.rulesets.star_army.battle.charging import most_fast_move
from enfilade_engine.rulesets.star_army.battle.figures import (
    foes,
    is_retrieving,
)
from enfilade_engine.rulesets.star_army.battle.orders import Order, chosen
from enfilade_engine.rulesets.star_army.battle.slots import one_of, some_of
from enfilade_engine.rulesets.star_army.battle.weapons import (
    carried_weapons,
    has_thrown_this_turn,
    range_of,
    ready_grenade,
    weapon_named,
)


def weapon_orders(act: Activation) -> Iterator[Order]:
    table = act.table
    if empty := [
        p for p in act.unfired if p[t.EMPTY] and not (p[t.FAST] and most_fast_move(table, p))
    ]:
        yield Order(
            Option(t.RELOAD, [some_of(empty)], rule="SA-065"),
            lambda answer: act.reload(chosen(act, answer)),
        )
    if gunners := [p for p in act.gunners_to_set_up if p.id not in act.fight.halted]:

        def slots(answer: Answer) -> Iterator[Slot]:
            yield one_of("piece", gunners)
            yield OneOf(
                "hasty",
                ["no", "yes"][: 1 + act.is_fully_crewed(table.pieces[answer.one("piece")])],
                default="no",
                rule="SA-062",
            )

        yield Order(
            Option(t.SET_UP, slots, rule="SA-061"),
            lambda answer: act.set_up_weapon(
                table.pieces[answer.one("piece")], hasty=answer.one("hasty") == "yes"
            ),
        )
    if throwers := [
        p
        for p in act.unfired
        if not p[t.GRENADE]
        and not has_thrown_this_turn(p)
        and not is_retrieving(table, p)
        and _grenades(act, p)
    ]:
        near = any(
            within(p, foe, range_of(table, p, _grenades(act, p)[-1]))
            for foe in foes(table, act.side)
            for p in throwers
        )
        yield Order(
            Option(t.READY_GRENADE, partial(_grenade_slots, act, throwers), rule="SA-076"),
            partial(_ready, act),
            minor=not near,
        )
    if holders := [
        figure
        for figure in act.able
        if figure[t.GRENADE] == "ready" and figure.id not in act.readied
    ]:
        yield Order(
            Option(t.DISARM_GRENADE, [some_of(holders)], rule="SA-077"),
            lambda answer: table.clear(chosen(act, answer), t.GRENADE, t.GRENADE_KIND),
            minor=True,
        )


def _grenades(act: Activation, figure: Piece) -> list[str]:
    return [
        name for name in carried_weapons(act.table, figure) if weapon_named(act.table, name).grenade
    ]


def _grenade_slots(act: Activation, throwers: Sequence[Piece], answer: Answer) -> Iterator[Slot]:
    yield one_of("piece", throwers)
    yield one_of("grenade", _grenades(act, act.table.pieces[answer.one("piece")]))


def _ready(act: Activation, answer: Answer) -> None:
    act.readied.add(answer.one("piece"))
    ready_grenade(act.table, act.table.pieces[answer.one("piece")], answer.one("grenade"))
