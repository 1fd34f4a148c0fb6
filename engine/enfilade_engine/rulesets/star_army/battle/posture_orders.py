"""Minor orders: how a group faces and stands, and who is in it."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from enfilade_engine.kernel import (
    Answer,
    Facing,
    Option,
    Piece,
    Slot,
    SomeOf,
    bearing,
)
from enfilade_engine.rulesets.star_army import terms as t
from enfilade_engine.rulesets.star_army.battle.activation import Activation
from enfilade_engine.rulesets.star_army.battle.figures import (
    ASSISTANT,
    fighters,
    foes,
    is_figure,
    nearest_to,
)
from enfilade_engine.rulesets.star_army.battle.groups import (
    are_linked,
    group_of,
    team_of,
    teammates,
)
from enfilade_engine.rulesets.star_army.battle.orders import Order, chosen
from enfilade_engine.rulesets.star_army.battle.slots import ids_of, one_of, some_of


def posture_orders(act: Activation) -> Iterator[Order]:
    table, able = act.table, act.able

    def face(answer: Answer) -> None:
        for figure in chosen(act, answer):
            table.turn(figure, answer.number("facing"))

    enemies = foes(table, act.side)
    facing = bearing(able[0].at, nearest_to(able[0].at, enemies).at) if enemies else able[0].facing
    yield Order(
        Option(t.TURN, [some_of(able), Facing("facing", default=facing)], rule="SA-039"),
        face,
        minor=True,
    )
    if standing := [figure for figure in able if not figure[t.PRONE]]:
        yield Order(
            Option(t.GO_PRONE, [some_of(standing)], rule="SA-041"),
            lambda answer: act.go_prone(chosen(act, answer)),
            minor=True,
        )
    yield from _regroup_orders(act, able)


def _regroup_orders(act: Activation, able: Sequence[Piece]) -> Iterator[Order]:
    """SA-034."""
    table, team = act.table, team_of(able[0])
    near = [
        p
        for p in fighters(table, act.side)
        if is_figure(p) and team_of(p) != team and any(are_linked(table, p, ours) for ours in able)
    ]
    kin = [figure for figure in near if figure.unit == able[0].unit]
    strays = [
        p
        for p in near
        if able[0][t.RANK] and p.unit != able[0].unit and not group_of(table, p)[0][t.RANK]
    ]
    assistant = next((figure for figure in able[1:] if figure[t.RANK] == ASSISTANT), None)
    can_split = (
        assistant is not None and not any(figure[t.TEAM] for figure in able) and len(able) >= 4
    )
    changes = [
        change
        for change, possible in (("merge", kin), ("attach", strays), ("split", can_split))
        if possible
    ]

    def slots(answer: Answer) -> Iterator[Slot]:
        yield one_of("change", changes)
        if answer.one("change") == "attach":
            yield some_of(strays)
        elif answer.one("change") == "split":
            soldiers, count = [p for p in able[1:] if p is not assistant], len(able) // 2 - 1
            yield SomeOf(
                "pieces",
                soldiers,
                count,
                count,
                label="Who goes with the assistant",
                default=ids_of(soldiers[-count:]),
            )

    def regroup(answer: Answer) -> None:
        if answer.one("change") == "merge":
            table.clear([*able, *teammates(table, kin[0])], t.TEAM)
        elif answer.one("change") == "attach":
            for stray in chosen(act, answer):
                table.set(stray, t.TEAM, team)
        elif assistant:
            for figure in (assistant, *chosen(act, answer)):
                table.set(figure, t.TEAM, f"{assistant.unit}/fire-team")

    if changes:
        yield Order(Option(t.REGROUP, slots, rule="SA-034"), regroup, minor=True)
