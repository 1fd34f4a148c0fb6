"""Turning to face an enemy that has gone round a flank."""

from __future__ import annotations

from collections.abc import Iterator

from enfilade_engine.kernel import (
    Answer,
    Entity,
    Facing,
    OneOf,
    Option,
    Piece,
    Point,
    Procedure,
    Refusal,
    Slot,
    ask_or_done,
    bearing,
)
from enfilade_engine.rulesets.railgun import terms as t
from enfilade_engine.rulesets.railgun.going import (
    allowance,
)
from enfilade_engine.rulesets.railgun.scenario import Battle
from enfilade_engine.rulesets.railgun.stands import (
    imagined,
    in_front,
    in_secret,
    is_infantry,
)


def pivot_a_stand(table: Battle, owner: Entity, stands: list[Piece]) -> Procedure[bool]:
    """RG-07."""
    movers = [enemy for enemy in table.enemies(owner.side) if enemy[t.STARTED_AT]]
    flanked = {
        stand.id: flankers
        for stand in stands
        if stand.on_table
        and not (stand[t.PIVOTED] or stand[t.STUCK] or is_infantry(table, stand))
        and allowance(table, stand)
        and (flankers := [enemy for enemy in movers if _has_outflanked(table, enemy, stand)])
    }

    def slots(answer: Answer) -> Iterator[Slot]:
        yield OneOf("piece", [table.pieces[key] for key in flanked])
        stand = table.pieces[answer.one("piece")]
        yield Facing("facing", default=bearing(stand.at, flanked[stand.id][0].at))

    def check(answer: Answer) -> None:
        stand = table.pieces[answer.one("piece")]
        if not any(
            in_front(table, stand, enemy, answer.number("facing")) for enemy in flanked[stand.id]
        ):
            raise Refusal("wrong-facing", "A stand that went round its flank must end up in front.")

    options = [Option(t.PIVOT, slots, rule="RG-07", check=check)] if flanked else []
    answer = yield from ask_or_done(
        table,
        owner,
        "pivot",
        "Pivot to face enemies that reached a flank.",
        options,
        rule="RG-07",
        secret=in_secret(table),
    )
    if answer:
        pivot(table, answer, "RG-07")
    return answer is not None


def pivot(table: Battle, answer: Answer, rule: str) -> None:
    stand = table.pieces[answer.one("piece")]
    with table.action("pivot", stand, rule):
        table.turn(stand, answer.number("facing"))
        table.set(stand, t.PIVOTED, True)


def _has_outflanked(table: Battle, enemy: Piece, stand: Piece) -> bool:
    if in_front(table, stand, enemy):
        return False
    return in_front(
        table, stand, imagined(enemy, Point(*map(int, enemy[t.STARTED_AT])), enemy.facing, 0)
    )
