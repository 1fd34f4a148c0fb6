"""Sticking in a swamp, and being pulled out."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import pairwise

from enfilade_engine.kernel import (
    TOUCHING,
    Answer,
    Estimate,
    Ground,
    OneOf,
    Option,
    Path,
    Piece,
    Slot,
    distance,
    path_length,
    split_path,
    within,
)
from enfilade_engine.rulesets.railgun import terms as t
from enfilade_engine.rulesets.railgun.going import ROADS, allowance, places_near
from enfilade_engine.rulesets.railgun.scenario import Battle
from enfilade_engine.rulesets.railgun.stands import d10, halved, is_infantry, profile


def risk_sticking(
    table: Battle, stand: Piece, path: Path, ground: Ground, spent_before: int
) -> bool:
    """RG-20. True if it sticks."""
    if is_infantry(table, stand) or stand[t.SWAMP_TESTED]:
        return False
    spans = list(_swampy_spans(table, stand, path))
    if not spans or not _sticks(table, stand, "RG-20"):
        return False
    halfway = path_length(
        ground.as_far_as(path, max(0, halved(allowance(table, stand)) - spent_before))
    )
    lengths = (max(start + TOUCHING, min(halfway, end - TOUCHING)) for start, end in spans)
    place = split_path(path, min(lengths, key=lambda length: abs(length - halfway)))[0][-1]
    others = [other for other in table.on_table() if other is not stand]
    table.place(stand, places_near(table, [stand], place, others)[0] or stand.at)
    return True


def _swampy_spans(table: Battle, stand: Piece, path: Path) -> Iterator[tuple[int, int]]:
    firm = () if profile(table, stand).mobility == "grav" else (*ROADS, t.TRACK.name)
    before = 0
    for a, b in pairwise(path):
        for start, end, areas in table.terrain.stretches(a, b):
            kinds = [area.kind for area in areas]
            if t.SWAMP.name in kinds and not any(kind in firm for kind in kinds):
                yield before + start, before + end
        before += distance(a, b)


def _sticks(table: Battle, stand: Piece, rule: str) -> bool:
    table.set(stand, t.SWAMP_TESTED, True)
    stuck = not d10(table, rule, "to keep from sticking", stand).at_least(
        table.scenario.charts.sticks_on + 1
    )
    table.set(stand, t.STUCK, stuck)
    return stuck


def recovery_options(table: Battle, stands: Sequence[Piece]) -> list[Option]:
    """RG-21."""
    charts = table.scenario.charts
    jobs = {
        stand.id: stuck
        for stand in stands
        if profile(table, stand).recovery
        and not stand[t.HAS_TOWED]
        and (
            stuck := [
                f
                for f in table.friends(stand.side)
                if f[t.STUCK] and within(stand, f, charts.contact)
            ]
        )
    }

    def slots(answer: Answer) -> Iterator[Slot]:
        yield OneOf("piece", [table.pieces[key] for key in jobs])
        stuck = jobs[answer.one("piece")]
        yield OneOf("stuck", stuck, default=stuck[0].id)

    def estimate(answer: Answer) -> Estimate:
        return Estimate(
            summary=f"Frees it on {charts.recovers_on} or less, unless the tow sticks too."
        )

    return (
        [Option(t.RECOVER, slots, rule="RG-21", estimate=estimate, trial=recover)] if jobs else []
    )


def recover(table: Battle, answer: Answer) -> None:
    stand, stuck = table.pieces[answer.one("piece")], table.pieces[answer.one("stuck")]
    table.set(stand, t.FINISHED, True)
    table.set(stand, t.HAS_TOWED, True)
    if not stand[t.SWAMP_TESTED] and _sticks(table, stand, "RG-21"):
        return
    if d10(table, "RG-21", f"to free {stuck.name}", stand).at_most(
        table.scenario.charts.recovers_on
    ):
        table.set(stuck, t.STUCK, False)
        table.set(stuck, t.FINISHED, True)
