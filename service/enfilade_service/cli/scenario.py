"""`enfilade scenario`."""

from decimal import Decimal
from typing import Annotated

import typer

from enfilade_engine import ScenarioError, get_ruleset, load_scenario, scenario_names
from enfilade_engine.kernel import ONE, decimal
from enfilade_engine.scenarios.house_rules import list_values
from enfilade_engine.scenarios.writing import as_toml
from enfilade_service.cli.common import (
    BAD_INPUT,
    AsJson,
    ScenarioArgument,
    read_scenario,
    read_scenario_text,
    say,
    say_json,
)

app = typer.Typer(help="List, show and check scenarios.", no_args_is_help=True)


@app.command("list")
def list_scenarios(as_json: AsJson = False) -> None:
    """List the built-in scenarios."""
    scenarios = {name: load_scenario(name) for name in scenario_names()}
    if as_json:
        say_json(
            [
                {
                    "name": name,
                    "ruleset": scenario.ruleset,
                    "title": scenario.title,
                    "description": scenario.description,
                    "seats": [seat for side in scenario.sides for seat in side.seat_ids],
                }
                for name, scenario in scenarios.items()
            ]
        )
    else:
        width = max(map(len, scenarios))
        say(*(f"{name:{width}}  {scenario.title}" for name, scenario in scenarios.items()))


@app.command()
def show(scenario: ScenarioArgument) -> None:
    """Print a scenario's TOML, ready to edit."""
    say(*read_scenario_text(scenario).expandtabs(4).removesuffix("\n").split("\n"))


@app.command()
def check(scenario: ScenarioArgument, as_json: AsJson = False) -> None:
    """List every mistake in a scenario or, if it has none, its forces and their cost."""
    try:
        plan = read_scenario(scenario)
    except ScenarioError as error:
        if not as_json:
            raise
        say_json({"valid": False, "problems": [problem._asdict() for problem in error.problems]})
        raise typer.Exit(BAD_INPUT) from None
    prices = get_ruleset(plan.ruleset).price(plan)
    sides = [
        {
            "id": side.id,
            "units": len(side.units),
            "pieces": sum(len(unit.profiles) for unit in side.units),
            "points": prices.get(side.id, 0) / ONE,
        }
        for side in plan.sides
    ]
    if as_json:
        say_json({"valid": True, "ruleset": plan.ruleset, "sides": sides, "problems": []})
        return
    say(f"{plan.title or 'The scenario'} is a valid {plan.ruleset} scenario.")
    for side, force in zip(plan.sides, sides, strict=True):
        cost = f", {decimal(prices[side.id])} points" if prices.get(side.id) else ""
        listed = (
            f"{force['units']} units, {force['pieces']} pieces"
            if force["pieces"]
            else "raised in play"
        )
        say(f"  {side.name}: {listed}{cost}")


@app.command()
def values(
    ruleset: Annotated[str, typer.Argument(help="A ruleset's name.")], as_json: AsJson = False
) -> None:
    """List every chart cell, constant and profile value that a house rule can override."""
    rules = get_ruleset(ruleset)
    found = dict((*list_values(rules, "charts"), *list_values(rules, "profiles")))
    if as_json:
        say_json({k: float(v) if isinstance(v, Decimal) else v for k, v in found.items()})
    else:
        say(*as_toml(found).splitlines())
