"""What the commands share."""

import json
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import Annotated

import typer
from rich.cells import cell_len, set_cell_size

from enfilade_engine import Refusal, Scenario, parse_scenario, scenario_text
from enfilade_engine.scenarios import amend_scenario
from enfilade_engine.scenarios.house_rules import parse_value
from enfilade_engine.scenarios.parsing import MOST_SCENARIO_BYTES, decode_text
from enfilade_replays.narration import printable

FAILED_CHECK, BAD_INPUT = 1, 2

AsJson = Annotated[bool, typer.Option("--json", help="Print JSON for programs.")]
ScenarioArgument = Annotated[
    str, typer.Argument(help="A built-in scenario's name, or a TOML file.")
]
HouseRules = Annotated[
    list[str] | None,
    typer.Option("--house-rule", metavar="NAME=VALUE", help="Override a value; may be repeated."),
]


def say(*lines: str) -> None:
    for line in lines:
        print(printable(line))


def complain(*lines: str) -> None:
    for line in lines:
        print(printable(line), file=sys.stderr)


def say_table(rows: Sequence[Sequence[str]]) -> None:
    cells = [[printable(cell) for cell in row] for row in rows]
    widths = [max(map(cell_len, column)) for column in zip(*cells, strict=True)]
    say(*("  ".join(map(set_cell_size, row, widths)).rstrip() for row in cells))


def say_json(value: object) -> None:
    print(json.dumps(value, indent=2, default=str))


def read_scenario_text(name_or_file: str) -> str:
    path = Path(name_or_file)
    if path.suffix or path.exists():
        with path.open("rb") as file:
            return decode_text(file.read(MOST_SCENARIO_BYTES + 1))
    return scenario_text(name_or_file)


def read_scenario(name_or_file: str) -> Scenario:
    return parse_scenario(read_scenario_text(name_or_file))


def read_settings(settings: Sequence[str] | None) -> dict[str, object]:
    """Each is NAME=VALUE."""
    values = {}
    for setting in settings or ():
        name, equals, value = setting.partition("=")
        if not (equals and name.strip()):
            raise Refusal("wrong-type", f"Write NAME=VALUE, not {setting[:100]!r}.")
        values[name.strip()] = parse_value(value.strip())
    return values


def with_house_rules(scenario: Scenario, settings: Sequence[str] | None) -> Scenario:
    return amend_scenario(scenario, read_settings(settings)) if settings else scenario
