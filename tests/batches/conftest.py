import pytest

from enfilade_engine.scenarios.writing import as_toml
from enfilade_service.cli import main

BOTS = """
import os
from enfilade_engine import Command, get_bot

def _unless_unlucky(situation, mishap):
    if situation.view.decisions_asked == 3 and situation.random.randrange(3) == 0:
        return mishap()
    return get_bot("random")(situation)

def raising(situation):
    return _unless_unlucky(situation, lambda: 1 / 0)

def cheating(situation):
    return Command("win")

def dying(situation):
    return _unless_unlucky(situation, lambda: os._exit(3))
"""


def _side(name, edge, y, squad):
    return {
        "name": name,
        "edge": edge,
        "units": [{"name": squad, "pieces": {"trooper": 2}, "at": [15, y]}],
    }


SKIRMISH = {
    "ruleset": "one-page",
    "title": "[bold]$x^$",
    "turn_limit": 4,
    "table": {"width": 30, "depth": 30},
    "sides": [_side("Red", "south", 10, "=SUM(A1)"), _side("Blue", "north", 20, "Owls")],
}


@pytest.fixture
def simulate(tmp_path, monkeypatch, capsys):
    """Runs the command in a folder that holds skirmish.toml and bots.py."""
    monkeypatch.chdir(tmp_path)
    (tmp_path / "skirmish.toml").write_text(as_toml(SKIRMISH))
    (tmp_path / "bots.py").write_text(BOTS)

    def run(arguments):
        with pytest.raises(SystemExit) as stopped:
            main(["simulate", "skirmish.toml", *arguments.split()])
        return stopped.value.code, *capsys.readouterr()

    return run
