"""Engineers: smoke, clearing mines and demolition."""

from __future__ import annotations

from collections.abc import Iterator

from enfilade_engine.kernel import (
    Answer,
    Area,
    Estimate,
    Option,
    Piece,
    Procedure,
    Roll,
    Slot,
    SomeOf,
    Spot,
    ask_or_done,
    gap_to_outline,
    gap_to_point,
    modifiers,
    offset,
)
from enfilade_engine.rulesets.sol_prime import terms as t
from enfilade_engine.rulesets.sol_prime.activation import Activation
from enfilade_engine.rulesets.sol_prime.blasts import blast, neutral_buildings
from enfilade_engine.rulesets.sol_prime.casualties import Harm
from enfilade_engine.rulesets.sol_prime.cover import lay_smoke
from enfilade_engine.rulesets.sol_prime.firing import one_of
from enfilade_engine.rulesets.sol_prime.mines import centre, counters
from enfilade_engine.rulesets.sol_prime.scenario import Battle
from enfilade_engine.rulesets.sol_prime.stands import adjacent, armour, is_structure, profile


def smoke_option(activation: Activation) -> Option | None:
    """SP-81."""
    table = activation.table

    def slots(stand: Piece, answer: Answer) -> Iterator[Slot]:
        reach = stand.base.radius + table.scenario.charts.engineering.smoke_reach
        yield Spot(
            "at",
            table.outline,
            stand.at,
            reach,
            hints=[table.terrain.clamp(offset(stand.at, stand.facing, reach))],
        )

    return activation.option(
        t.LAY_SMOKE,
        "SP-81",
        lambda stand: profile(table, stand).engineer and not stand[t.WEAPONS_FIRED],
        slots,
    )


def make_smoke(activation: Activation, answer: Answer) -> None:
    table, stand = activation.table, activation.named(answer)
    table.set(stand, t.WEAPONS_FIRED, ("smoke",))
    table.clear(stand, t.OVERWATCH)
    lay_smoke(table, answer.point("at"), 0)


def clearing_option(activation: Activation) -> Option | None:
    """SP-80. A base can reach the field while its centre stays safely outside."""
    table, charts = activation.table, activation.table.scenario.charts

    def fields(stand: Piece) -> list[Area]:
        if (
            not profile(table, stand).engineer
            or stand[t.SUPPRESSED]
            or activation[stand].has_cleared
        ):
            return []
        reach = charts.engineering.mine_radius + charts.adjacent
        return [
            field
            for field in counters(table, t.MINEFIELD.name)
            if gap_to_point(stand, centre(field)) <= reach
        ]

    return activation.option(
        t.CLEAR_MINES, "SP-80", fields, lambda stand, answer: [one_of("minefield", fields(stand))]
    )


def clear_mines(activation: Activation, answer: Answer) -> None:
    activation[activation.named(answer)].has_cleared = True
    activation.table.lift(activation.table.areas[answer.one("minefield")])


def sections_beside(table: Battle, stand: Piece) -> list[str]:
    if not (stand.on_table and profile(table, stand).engineer):
        return []
    return [section.id for section in _sections(table) if _is_beside(table, stand, section)]


def _sections(table: Battle) -> list[Piece | Area]:
    return [*(p for p in table.on_table() if is_structure(table, p)), *neutral_buildings(table)]


def _is_beside(table: Battle, stand: Piece, section: Piece | Area) -> bool:
    if isinstance(section, Area):
        return gap_to_outline(stand, section.outline) <= table.scenario.charts.adjacent
    return adjacent(table, stand, section)


def _armour(table: Battle, key: str) -> int:
    return table.areas[key][t.ARMOUR] if key in table.areas else armour(table, table.pieces[key])


def offer_demolition(activation: Activation, stand: Piece) -> Procedure[None]:
    """SP-82: of the sections that it began the activation beside, and has now left."""
    table, chart = activation.table, activation.table.scenario.charts.engineering
    charged = activation[stand].charged
    if not (charged and stand.on_table):
        return
    left = [s for s in _sections(table) if s.id in charged and not _is_beside(table, stand, s)]
    if not left:
        return
    activation[stand].charged = []

    def demolish(on: Battle, answer: Answer) -> Procedure[None]:
        engineer = on.pieces[stand.id]
        for key in answer.some("sections"):
            section = on.pieces.get(key)
            on.attack(engineer, "demolition", section or on.areas[key].outline.centre, "SP-82")
            applied = modifiers(("charges", chart.demolition), ("armour", -_armour(on, key)))
            if not Roll(on, "SP-82", "to demolish", engineer, modifiers=applied).at_least(1):
                continue
            if section:
                yield from blast(on, section, Harm.DESTROYED, "SP-82")
            else:
                on.lift(on.areas[key])

    def estimate(answer: Answer) -> Estimate:
        return Estimate(
            needed=_armour(table, answer.some("sections")[0]) + 1,
            modifiers=modifiers(("charges", chart.demolition)),
        )

    option = Option(
        t.DEMOLISH,
        [SomeOf("sections", left, most=chart.demolition_sections)],
        estimate=estimate,
        trial=demolish,
    )
    if answer := (
        yield from ask_or_done(
            table,
            stand,
            "demolition",
            f"{stand.name} may blow its charges.",
            [option],
            rule="SP-82",
        )
    ):
        with table.action(t.DEMOLISH.name, stand, "SP-82"):
            yield from demolish(table, answer)
