"""Whether mercenaries will risk their skins. PW-81, PW-82."""

from enfilade_engine.kernel import Roll, Unit, modifiers
from enfilade_engine.rulesets.prophecy import terms as t
from enfilade_engine.rulesets.prophecy.scenario import Battle
from enfilade_engine.rulesets.prophecy.units import is_asset, is_spent, roster

_ATTITUDE = {"dislike": -1, "neutral": 0, "support": 1}


def is_untried(unit: Unit, occasion: str) -> bool:
    return (
        unit[t.TROOPS] == "mercenary"
        and occasion not in unit[t.LOYALTY_TESTED]
        and not unit[t.LEAVING]
    )


def try_loyalty(table: Battle, unit: Unit, occasion: str) -> None:
    """Tests mercenaries, the first time that the occasion arises."""
    if is_untried(unit, occasion) and not (unit[t.CAPTIVE] or unit[t.BLOOD_LUST]):
        table.set(unit, t.LOYALTY_TESTED, (*unit[t.LOYALTY_TESTED], occasion))
        roll_for_loyalty(table, unit)


def roll_for_loyalty(table: Battle, unit: Unit) -> None:
    charts, employer = table.scenario.charts, table.scenario.side_plan(unit.side)
    ours, theirs = table.sides[unit.side][t.FORCE_POINTS], table.opponent(unit.side)[t.FORCE_POINTS]
    steps = 100 * abs(ours - theirs) // (charts.mercenary_odds_step * max(1, min(ours, theirs)))
    company = [] if is_asset(table, unit) else roster(table, table.units[unit.parent])
    applied = modifiers(
        ("extra pay", employer.mercenary_pay),
        ("attitude", _ATTITUDE[employer.mercenary_attitude]),
        ("odds", steps if ours > theirs else -steps),
        ("worn units in company", -sum(other[t.WORN] or is_spent(other) for other in company)),
    )

    def result_of(total: int) -> str:
        if total >= charts.mercenaries_carry_on:
            return "carry-on"
        return "no-advance" if total >= charts.mercenaries_hold else "leave"

    roll = Roll(table, "PW-81", "for loyalty", unit, sides=10, modifiers=applied)
    result = roll.read(result_of, needed=charts.mercenaries_carry_on)
    table.set(unit, t.WAVERING, result == "no-advance" or unit[t.WAVERING])
    table.set(unit, t.LEAVING, result == "leave")
    if result != "carry-on":
        table.clear(unit, t.ON_PLAN)
