"""Morale of units, companies and battalions."""

from collections.abc import Sequence
from typing import cast

from enfilade_engine.kernel import Choice, Modifier, Procedure, Roll, Unit, choose, modifiers
from enfilade_engine.rulesets.prophecy import terms as t
from enfilade_engine.rulesets.prophecy.casualties import remove_unit
from enfilade_engine.rulesets.prophecy.charts import Officer, Reaction
from enfilade_engine.rulesets.prophecy.scenario import Battle
from enfilade_engine.rulesets.prophecy.units import (
    battalion_of,
    formations,
    has_condition,
    in_play,
    is_alien,
    is_fearless,
    is_spent,
    roster,
)

CARRY_ON = "carry-on"
ROUT = "rout"
_RULES = {"standard": "PW-66", "militia": "PW-80", "aggressive": "PW-91", "psionic": "PW-96"}


def has_morale(table: Battle, unit: Unit) -> bool:
    """PW-05."""
    return bool(unit[t.OFFICER]) and not is_fearless(table, unit)


def _temper(table: Battle, unit: Unit) -> str:
    """The name of the morale table that the unit uses."""
    if is_alien(table, unit, "aggressive"):
        return "aggressive"
    if is_alien(table, unit, "psionic"):
        return "psionic"
    return "militia" if unit[t.TROOPS] == "militia" else "standard"


def _ladder(table: Battle, unit: Unit) -> list[str]:
    """Its results from the top row down. Militia cannot roll Carry On, but they start there."""
    rows = table.scenario.charts.morale[_temper(table, unit)]
    ordered = sorted(rows, key=lambda result: -rows[result].regular)
    return [*[CARRY_ON] * (CARRY_ON not in rows), *ordered, ROUT]


def _is_shaken(table: Battle, unit: Unit) -> bool:
    return table.units[unit.parent][t.DEMORALISED]


def morale_of(table: Battle, unit: Unit) -> str:
    """The result that the unit acts on now. PW-68, PW-70, PW-71."""
    live = [result for result in (unit[t.LATEST_RESULT], unit[t.EARLIER_RESULT]) if result]
    if not (live or _is_shaken(table, unit)) or not has_morale(table, unit):
        return CARRY_ON
    ladder = _ladder(table, unit)
    steady = ladder.index(CARRY_ON)
    row = max(map(ladder.index, live), default=steady)
    if _is_shaken(table, unit) and _temper(table, unit) != "aggressive":
        row = min(row + 1, len(ladder) - 2)
    if unit[t.RALLIED]:
        row += (row < steady) - (row > steady)
    return ladder[row]


def reaction_of(table: Battle, unit: Unit) -> Reaction:
    return table.scenario.charts.reactions[morale_of(table, unit)]


def advance_forbidden_by(table: Battle, unit: Unit) -> str:
    """The rule that stops the unit from closing with the enemy, if one does."""
    if battalion_of(table, unit)[t.DEMORALISED]:
        return "PW-72"
    if unit[t.WAVERING]:
        return "PW-81"
    return "" if reaction_of(table, unit).advances else "PW-69"


def morale_phase(table: Battle) -> Procedure[None]:
    """PW-64. A result lasts for two rounds, so each round the older one lapses."""
    for unit in in_play(table):
        table.set(unit, t.EARLIER_RESULT, unit[t.LATEST_RESULT])
        table.clear(unit, t.LATEST_RESULT)
    yield from take_morale_tests(table, [unit for unit in in_play(table) if unit[t.ATTACKERS]])


def take_morale_tests(
    table: Battle, units: Sequence[Unit], *, nuclear: bool = False
) -> Procedure[None]:
    """All at once, so that no rout among them affects another's roll."""
    assess_formations(table)
    routed = []
    for unit in units:
        if has_morale(table, unit):
            with table.action("morale", unit, "PW-64"):
                if (yield from _routs(table, unit, nuclear=nuclear)):
                    routed.append(unit)
    for unit in routed:
        remove_unit(table, unit, "routed", "PW-67")
    assess_formations(table)


def _routs(table: Battle, unit: Unit, *, nuclear: bool) -> Procedure[bool]:
    temper, ladder = _temper(table, unit), _ladder(table, unit)
    result = yield from _roll(table, unit, _factors(table, unit, nuclear=nuclear))
    lowered = ladder[min(ladder.index(result) + _is_shaken(table, unit), len(ladder) - 1)]
    if lowered != CARRY_ON:
        table.clear(unit, t.ON_PLAN)
    if lowered == ROUT:
        return True
    # Other tables feel a demoralised company for as long as it lasts, not once at the roll.
    kept = [lowered if temper == "aggressive" else result, unit[t.LATEST_RESULT]]
    adverse = [result for result in kept if result not in ("", CARRY_ON)]
    table.set(unit, t.LATEST_RESULT, max(adverse, key=ladder.index, default=""))
    return False


def _roll(table: Battle, unit: Unit, factors: tuple[Modifier, ...]) -> Procedure[str]:
    charts, temper = table.scenario.charts, _temper(table, unit)
    needs = {
        result: getattr(row, unit[t.EXPERIENCE]) for result, row in charts.morale[temper].items()
    }
    officer = charts.officers[cast(Officer, unit[t.OFFICER])]

    def result_of(total: int) -> str:
        return max(
            (result for result in needs if total >= needs[result]),
            key=needs.__getitem__,
            default=ROUT,
        )

    if temper != "aggressive":
        applied = (Modifier(f"{unit[t.OFFICER]} officer", officer), *factors)
        roll = Roll(table, _RULES[temper], "for morale", unit, sides=10, modifiers=applied)
        return roll.read(result_of, needed=needs.get(CARRY_ON))
    total = Roll(table, _RULES[temper], "for morale", unit, sides=10, modifiers=factors).total()
    results = {"add": result_of(total + officer), "subtract": result_of(total - officer)}
    choices = [
        Choice(sign, f"{sign.capitalize()} {officer}: {result}") for sign, result in results.items()
    ]
    prompt = f"Which way does the officer of {unit.name} lead?"
    chosen = yield from choose(table, unit, "leadership", prompt, choices, rule="PW-91")
    return results[chosen.value]


def _factors(table: Battle, unit: Unit, *, nuclear: bool) -> tuple[Modifier, ...]:
    """PW-66, PW-96, PW-107."""
    charts, psionic = table.scenario.charts, _temper(table, unit) == "psionic"
    factors = charts.factors
    extra_firer = factors.psionic_extra_firer if psionic else factors.extra_firer
    spent = sum(map(is_spent, roster(table, table.units[unit.parent])))
    return modifiers(
        ("unseen enemy", factors.unseen * (unit[t.UNSEEN_FIRE] and not psionic)),
        ("attacked in the flank", factors.flank * unit[t.FLANKED]),
        ("extra firers", extra_firer * max(0, len(unit[t.ATTACKERS]) - 1)),
        ("depleted units in company", factors.depleted_in_company * spent),
        ("depleted", factors.depleted)
        if unit[t.DEPLETED]
        else ("worn", factors.worn * unit[t.WORN]),
        ("high morale", charts.condition_modifier * has_condition(table, unit, "high-morale")),
        ("low morale", -charts.condition_modifier * has_condition(table, unit, "low-morale")),
        ("nuclear strike", factors.nuclear * nuclear),
    )


def assess_formations(table: Battle) -> None:
    """PW-71, PW-72."""
    companies = formations(table, "company")
    for company in companies:
        units = roster(table, company)
        broken = 3 * sum(map(is_spent, units)) >= 2 * len(units)
        table.set(company, t.DEMORALISED, broken and not is_fearless(table, company))
    for battalion in formations(table, "battalion"):
        own = [company[t.DEMORALISED] for company in companies if company.parent == battalion.id]
        table.set(battalion, t.DEMORALISED, bool(own) and all(own))
