"""Hits on infantry: saves, then casualties or suppression."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from enfilade_engine.kernel import (
    Allocation,
    Answer,
    Command,
    Option,
    Piece,
    Procedure,
    Roll,
    Slot,
    SomeOf,
    Unit,
    ask,
)
from enfilade_engine.rulesets.one_page.scenario import Battle
from enfilade_engine.rulesets.one_page.terms import ASSIGN_HITS, SUPPRESSED, TAKE_LOSSES
from enfilade_engine.rulesets.one_page.units import model, passes, save_of, training


def hit_infantry(
    table: Battle, unit: Unit, exposed: Sequence[Piece], hits: int, *, may_suppress: bool, rule: str
) -> Procedure[None]:
    """Only `exposed` figures can be hit. With mixed armour, the owner shares the hits out."""
    by_armour: dict[str, list[Piece]] = {}
    for figure in sorted(exposed, key=lambda figure: save_of(table, figure)):
        if not figure.removed:
            by_armour.setdefault(model(table, figure).armour, []).append(figure)
    if not (hits and by_armour):
        return
    answer = yield from ask(
        table,
        unit,
        "assign-hits",
        f"Share {hits} hits on {unit.name} among its kinds of armour.",
        [Option(ASSIGN_HITS, [Allocation("hits", list(by_armour), hits, _caps(by_armour, hits))])],
        rule="OP-18",
        default=Command(ASSIGN_HITS.name, {"hits": _best_armour_first(by_armour, hits)}),
    )
    for armour, share in answer.shares("hits").items():
        figures = by_armour[armour]
        saved = passes(Roll(table, "OP-18", "to save", unit, share), save_of(table, figures[0]))
        if unsaved := share - saved:
            yield from _take_losses(table, unit, figures, unsaved, may_suppress, rule)


def _caps(by_armour: dict[str, list[Piece]], hits: int) -> dict[str, int]:
    """No figure takes a second hit until each has taken one, or one could soak up a volley."""
    each = -(-hits // sum(map(len, by_armour.values())))
    return {armour: each * len(figures) for armour, figures in by_armour.items()}


def _best_armour_first(by_armour: dict[str, list[Piece]], hits: int) -> dict[str, int]:
    shares = {}
    for armour, cap in _caps(by_armour, hits).items():
        shares[armour] = min(cap, hits)
        hits -= shares[armour]
    return shares


def _take_losses(
    table: Battle, unit: Unit, figures: list[Piece], unsaved: int, may_suppress: bool, rule: str
) -> Procedure[None]:
    """OP-19."""
    upright = [figure for figure in figures if not figure[SUPPRESSED]]
    room = training(table, unit).suppress - sum(piece[SUPPRESSED] for piece in table.members(unit))
    most = max(0, min(room, unsaved, len(upright))) if may_suppress else 0
    if unsaved - most >= len(figures):
        for figure in figures:
            table.remove(figure, "killed", rule)
        return

    def slots(answer: Answer) -> Iterator[Slot]:
        if most:
            yield SomeOf("suppressed", upright, 0, most, rule="OP-19")
        fallen = min(unsaved - len(answer.arguments.get("suppressed", ())), len(figures))
        hindmost = tuple(figure.id for figure in figures[::-1][:fallen])
        yield SomeOf("casualties", figures, fallen, fallen, rule="OP-19", default=hindmost)

    ducking = {"suppressed": [figure.id for figure in upright[::-1][:most]]} if most else {}
    answer = yield from ask(
        table,
        unit,
        "take-losses",
        f"{unit.name} has {unsaved} unsaved {'hit' if unsaved == 1 else 'hits'} to take.",
        [Option(TAKE_LOSSES, slots)],
        rule="OP-19",
        default=Command(TAKE_LOSSES.name, ducking),
    )
    for chosen in answer.arguments.get("suppressed", ()):
        table.set(table.pieces[chosen], SUPPRESSED, True)
    for chosen in answer.some("casualties"):
        table.remove(table.pieces[chosen], "killed", rule)
