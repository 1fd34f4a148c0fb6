"""What the commands share."""

import json
import sys
from pathlib import Path
from typing import Annotated

import typer

from enfilade_engine import Scenario, parse_scenario, scenario_text
from enfilade_engine.scenarios.parsing import MOST_SCENARIO_BYTES, decode_text
from enfilade_replays.narration import printable

FAILED_CHECK, BAD_INPUT = 1, 2

AsJson = Annotated[bool, typer.Option("--json", help="Print JSON for programs.")]
ScenarioArgument = Annotated[
    str, typer.Argument(help="A built-in scenario's name, or a TOML file.")
]


def say(*lines: str) -> None:
    for line in lines:
        print(printable(line))


def complain(*lines: str) -> None:
    for line in lines:
        print(printable(line), file=sys.stderr)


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
