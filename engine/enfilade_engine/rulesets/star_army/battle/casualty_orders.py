"""Orders about the fallen of either side (SA-074, SA-087, SA-088, SA-090)."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence

from enfilade_engine.kernel import (
    Answer,
    Area,
    Estimate,
    Option,
    Piece,
    Procedure,
    Verb,
    disc,
    traits,
)
from enfilade_engine.rulesets.star_army import terms as t
from enfilade_engine.rulesets.star_army.battle.activation import Activation
from enfilade_engine.rulesets.star_army.battle.damage import can_guard, finish_off, put_down
from enfilade_engine.rulesets.star_army.battle.ducking import (
    bearers_for,
    lift_casualty,
    wounded_near,
)
from enfilade_engine.rulesets.star_army.battle.figures import (
    OUT_OF_THE_FIGHT,
    is_bug,
    is_up,
    model,
    named_pieces,
    nearest_to,
    wears_bta,
)
from enfilade_engine.rulesets.star_army.battle.first_aid import give_aid, patients, treat
from enfilade_engine.rulesets.star_army.battle.orders import Order
from enfilade_engine.rulesets.star_army.battle.slots import one_of, some_of


def casualty_orders(act: Activation) -> Iterator[Order]:
    table, able = act.table, act.able
    fallen = [
        p
        for p in table.on_table()
        if not is_up(p) and any(act.can_reach(figure, p) for figure in able)
    ]
    helpless = [p for p in fallen if p.side != act.side and not p.removed]

    def errand(
        verb: Verb,
        rule: str,
        targets: Sequence[Piece],
        who: Callable[[Piece], list[Piece]],
        deed: Callable[[Piece, Piece], Procedure[None] | None],
    ) -> Iterator[Order]:
        """The nearest suitable figure walks over and does it."""

        def runners(target: Piece) -> list[Piece]:
            return [
                p
                for p in who(target)
                if act.can_reach(p, target) and (p.id, target.id) not in act.errands
            ]

        def run(answer: Answer) -> Procedure[None]:
            target = table.pieces[answer.one("target")]
            figure = nearest_to(target.at, runners(target))
            act.errands.add((figure.id, target.id))
            if (yield from act.walk_to(figure, target)):
                yield from deed(figure, target) or ()

        if reachable := [target for target in targets if runners(target)]:
            yield Order(Option(verb, [one_of("target", reachable)], rule=rule), run)

    def dispatch(figure: Piece, foe: Piece) -> Procedure[None]:
        if not foe.removed:
            table.attack(figure, "melee", foe, "SA-074")
            table.set(foe, t.CHECKED, True)
            yield from finish_off(table, foe, figure, "SA-074")

    def capture(figure: Piece, foe: Piece) -> None:
        if not foe.removed:
            table.carry(foe, figure)

    def pick_up(figure: Piece, casualty: Piece) -> None:
        bearers = bearers_for(
            table,
            casualty,
            [
                figure,
                *(
                    p
                    for p in act.able
                    if p is not figure and wears_bta(table, casualty) and act.can_reach(p, casualty)
                ),
            ],
        )
        if bearers and casualty.on_table:
            lift_casualty(table, casualty, bearers)

    def take_weapon(figure: Piece, owner: Piece) -> None:
        table.set(figure, t.ASSET, owner[t.ASSET])
        table.clear(owner, t.ASSET, t.EMPLACED)

    fighting = [figure for figure in able if not model(table, figure).medic]
    yield from errand(t.DISPATCH, "SA-074", helpless, lambda _: fighting, dispatch)
    yield from errand(
        t.CAPTURE,
        "SA-074",
        [p for p in helpless if not is_bug(table, p)],
        lambda _: [p for p in able if can_guard(table, p)],
        capture,
    )
    wounded = [
        p
        for p in fallen
        if p.side == act.side and not p.removed and p[t.STATUS] == OUT_OF_THE_FIGHT
    ]
    yield from errand(
        t.PICK_UP,
        "SA-087",
        wounded,
        lambda casualty: bearers_for(
            table, casualty, [p for p in able if act.can_reach(p, casualty)]
        ),
        pick_up,
    )
    dropped = [
        p for p in _bodies(act) if p[t.ASSET] and any(act.can_reach(figure, p) for figure in able)
    ]
    yield from errand(
        t.TAKE_WEAPON,
        "SA-039",
        dropped,
        lambda _: [p for p in fighting if not p[t.ASSET]],
        take_weapon,
    )
    yield from _care_orders(act)


def _bodies(act: Activation) -> list[Piece]:
    return [
        p
        for p in act.table.pieces.values()
        if p.position
        and (p.removed == "killed" or (not p.removed and p[t.STATUS] == OUT_OF_THE_FIGHT))
    ]


def _care_orders(act: Activation) -> Iterator[Order]:
    table, able = act.table, act.able

    def set_wounded_down(answer: Answer) -> None:
        for bearer in named_pieces(table, answer.some("pieces")):
            put_down(table, bearer)

    def open_station(answer: Answer) -> None:
        outline = disc(able[0].at, act.fight.charts.ranges.way_station, 12)
        table.lay(
            Area(
                id=f"{act.side}.way-station",
                name=t.WAY_STATION.label,
                kind=t.WAY_STATION.name,
                outline=outline,
                traits=traits((t.DUG_BY, act.side)),
            )
        )

    if bearers := [figure for figure in able if figure[t.CARRYING]]:
        yield Order(Option(t.PUT_DOWN, [some_of(bearers)], rule="SA-087"), set_wounded_down)
    if medic := next((figure for figure in able if patients(act, figure)), None):
        option = Option(
            t.TREAT,
            [one_of("target", patients(act, medic))],
            rule="SA-088",
            estimate=lambda _: Estimate(needed=medic[t.REP]),
            assumes="The medic reaches the casualty.",
            trial=lambda other, answer: give_aid(
                other, other.pieces[medic.id], other.pieces[answer.one("target")]
            ),
        )
        yield Order(option, lambda answer: treat(act, medic, table.pieces[answer.one("target")]))
    if table.scenario.options.way_stations and (
        bearers or wounded_near(table, able[0], act.fight.charts.ranges.com_link)
    ):
        yield Order(Option(t.OPEN_STATION, rule="SA-090"), open_station, minor=True)
