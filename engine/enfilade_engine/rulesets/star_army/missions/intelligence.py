"""Who holds the world, Investment, weather and Intel (SA-134 to SA-139, SA-175)."""

from enfilade_engine.kernel import Roll, Side, modifiers
from enfilade_engine.rulesets.star_army import terms as t
from enfilade_engine.rulesets.star_army.battle.dice import (
    MOST_PASSES,
    chance,
    look_up,
    pass_dice,
    roll_off,
    successes,
)
from enfilade_engine.rulesets.star_army.battle.figures import army_of, is_bug_side
from enfilade_engine.rulesets.star_army.missions.sections import (
    is_grounded,
    mission_sides,
    world_column,
)
from enfilade_engine.rulesets.star_army.scenario import Battle


def settle_world(table: Battle) -> None:
    """SA-134."""
    sides = mission_sides(table)
    fixed = [table.scenario.side_plan(side.id).world for side in sides]
    fixed = fixed if any(fixed) else [army_of(table, side.id).always for side in sides]
    if any(fixed):
        contester = (
            sides[0]
            if fixed[0] == "contesting" or (not fixed[0] and fixed[1] == "controlling")
            else sides[1]
        )
    else:
        contester = roll_off(
            table,
            "SA-134",
            "to contest the world",
            sides,
            lambda side: side[t.MORALE] or army_of(table, side.id).morale,
        )
    for side in sides:
        table.set(side, t.WORLD, "contesting" if side is contester else "controlling")


def roll_investment(table: Battle, side: Side) -> None:
    level, charts = table.scenario.side_plan(side.id).investment, table.scenario.charts
    table.clear(side, t.KNOWN_INVESTMENT)
    with table.secretly(side.id):
        if not level and not is_bug_side(table, side.id):
            highest = Roll(table, "SA-135", "for Investment", side, 2).faces()[-1]
            level = min(highest, army_of(table, side.id).most_investment[world_column(side)])
        elif not level and table.scenario.campaign_months:
            level = look_up(
                table,
                "SA-175",
                "for Bug Investment",
                side,
                army_of(table, table.opponent(side.id).id).bug_investment,
            )
    table.set(
        side,
        t.INVESTMENT,
        max(1, (level or charts.missions.bug_investment) - side[t.INVESTMENT_LOST]),
    )


def disclose_investment(table: Battle, side: Side) -> None:
    table.set(side, t.KNOWN_INVESTMENT, side[t.INVESTMENT])


def roll_conditions(table: Battle, mission: str) -> None:
    """SA-136. A battle that is no mission is fought on a clear day, unless its scenario differs."""
    scenario, rules = table.scenario, table.scenario.charts.missions
    night, weather = scenario.night, scenario.weather
    if night is None and mission in ("attack", "defend"):
        night = bool(Roll(table, "SA-136", "for night").at_least(rules.night_on))
    if (
        weather is None
        and mission
        and chance(table, "SA-136", "for inclement weather", None, rules.bad_weather_on)
    ):
        weather = look_up(table, "SA-136", "for the weather", None, rules.weather)
    table.set(table.state, t.NIGHT, bool(night))
    table.set(table.state, t.WEATHER, "" if weather in (None, "clear") else str(weather))


def change_weather(table: Battle) -> None:
    weather = table.state[t.WEATHER]
    table.set(
        table.state, t.WEATHER, {"lifting": "", "worsening": "terrible"}.get(weather, weather)
    )


def gather_intel(table: Battle, side: Side) -> None:
    """SA-137 to SA-139. The Intel Level lasts for a whole campaign."""
    rules, level = table.scenario.charts.missions, side[t.INVESTMENT]
    with table.secretly(side.id):
        flown = (
            not is_grounded(table)
            and Roll(
                table,
                "SA-137",
                "for aerial reconnaissance",
                side,
                modifiers=modifiers(("Investment", level)),
            ).total()
            > Roll(table, "SA-137", "against it", side, 2).total()
        )
        intel = (
            side[t.INTEL]
            or successes(table, "SA-138", "for Intel Level", side, level)
            + rules.intel[world_column(side)]
        )
        target = intel + flown - bool(table.state[t.WEATHER])
        passed = pass_dice(
            table,
            "SA-139",
            "for Pre-Mission Intel",
            side,
            target,
            1 if table.state[t.MISSION] == "patrol" else 2,
        )
        good = passed == MOST_PASSES or (
            passed == 1 and chance(table, "SA-139", "for conflicting reports", side)
        )
    table.set(side, t.INTEL, intel)
    table.set(side, t.RECONNAISSANCE, flown)
    table.set(side, t.BAD_INTEL, not good)
    if good:
        disclose_investment(table, table.opponent(side.id))
