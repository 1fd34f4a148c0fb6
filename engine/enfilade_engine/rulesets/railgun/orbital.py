"""Orbital strikes: plotted in secret, and landed in the enemy's next turn."""

from __future__ import annotations

from collections.abc import Iterator

from enfilade_engine.kernel import (
    Answer,
    Area,
    Estimate,
    Modifier,
    Number,
    Option,
    Polygon,
    Procedure,
    Slot,
    Spot,
    ask_or_done,
    modifiers,
)
from enfilade_engine.rulesets.railgun import terms as t
from enfilade_engine.rulesets.railgun.artillery import (
    bombard,
    estimate_barrage,
    is_intercepted,
    square,
)
from enfilade_engine.rulesets.railgun.scenario import Battle
from enfilade_engine.rulesets.railgun.stands import firing_side, in_secret, moving_side


def plot_orbital_strikes(table: Battle) -> Procedure[None]:
    """RG-04, RG-68. One secret decision plots them all, so the enemy cannot count them."""
    side = table.sides[moving_side(table)]
    granted = any(plan.orbital_strikes for plan in table.scenario.sides if plan.id == side.id)
    if not (granted or in_secret(table)):
        return
    options = [_plot_option(table, side.id)] if side[t.ORBITAL_STRIKES] else []
    prompt = "Plot orbital strikes, to land in the enemy's next turn."
    answer = yield from ask_or_done(
        table, side, "orbital-strike", prompt, options, rule="RG-68", secret=True
    )
    if not answer:
        return
    table.add(side, t.ORBITAL_STRIKES, -answer.number("strikes"))
    for template in _templates(table, answer):
        table.lay(
            Area(
                id=table.unused_id(f"plot.{side.id}"),
                name=t.ORBITAL_PLOT.label,
                side=side.id,
                hidden=True,
                kind=t.ORBITAL_PLOT.name,
                outline=template,
            )
        )


def _plot_option(table: Battle, side: str) -> Option:
    def slots(answer: Answer) -> Iterator[Slot]:
        yield Number("strikes", 1, table.sides[side][t.ORBITAL_STRIKES], default=1)
        hints = [enemy.at for enemy in table.enemies(side)]
        for name in _strike_slots(answer):
            yield Spot(name, table.outline, hints=hints)

    def estimate(answer: Answer) -> Estimate:
        return estimate_barrage(table, side, _templates(table, answer), _skill(table))

    def trial(table: Battle, answer: Answer) -> None:
        for template in _templates(table, answer):
            _strike(table, side, template)

    return Option(
        t.PLOT,
        slots,
        rule="RG-68",
        estimate=estimate,
        trial=trial,
        assumes="Nobody moves before the strikes land, and quality checks are left out.",
    )


def _strike_slots(answer: Answer) -> list[str]:
    return ["at", *(f"at-{number}" for number in range(2, answer.number("strikes") + 1))]


def _templates(table: Battle, answer: Answer) -> list[Polygon]:
    size = table.scenario.charts.orbital_template
    return [square(answer.point(name), size) for name in _strike_slots(answer)]


def _skill(table: Battle) -> tuple[Modifier, ...]:
    charts = table.scenario.charts
    return modifiers((charts.orbital_troops, charts.troops[charts.orbital_troops].to_hit))


def land_orbital_strikes(table: Battle) -> None:
    """RG-68."""
    side = firing_side(table)
    for plot in [
        a for a in table.areas.values() if a.kind == t.ORBITAL_PLOT.name and a.side == side
    ]:
        table.lift(plot)
        _strike(table, side, plot.outline)


def _strike(table: Battle, side: str, template: Polygon) -> None:
    with table.action("orbital-strike", table.sides[side], "RG-68"):
        table.attack(None, "orbital", template.centre, "RG-68")
        if not is_intercepted(table, side, "orbital", template):
            bombard(table, side, template, _skill(table))
