import os
import subprocess
import sys
import tomllib
from importlib.metadata import EntryPoint
from pathlib import Path

import pytest

from enfilade_engine import Refusal, get_ruleset, rulesets

EXAMPLE = Path(__file__).parents[2] / "examples" / "ruleset"


def test_the_example_ruleset_registers_by_its_entry_point_and_conforms(tmp_path):
    """In another process, so that no other test sees a sixth ruleset."""
    project = tomllib.loads((EXAMPLE / "pyproject.toml").read_text())["project"]
    ((group, points),) = project["entry-points"].items()
    installed = tmp_path / "enfilade_duel-1.0.dist-info"
    installed.mkdir()
    (installed / "METADATA").write_text(f"Name: {project['name']}\nVersion: 1.0\n")
    (installed / "entry_points.txt").write_text(f"[{group}]\nduel = {points['duel']}\n")
    path = os.pathsep.join([str(tmp_path), str(EXAMPLE), *sys.path])
    command = [sys.executable, "-m", "pytest", "-q", "-p", "no:cacheprovider", EXAMPLE]
    environment = os.environ | {"PYTHONPATH": path, "PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1"}
    run = subprocess.run(command, env=environment, capture_output=True, text=True)
    assert run.returncode == 0, run.stdout
    assert "5 passed" in run.stdout


@pytest.mark.parametrize(
    ("target", "cause"),
    [
        ("no_such_package:RULESET", "does not load: No module named 'no_such_package'"),
        ("json:RULESET", "does not load: module 'json' has no attribute"),
        ("json", "is not a Ruleset"),
        ("enfilade_engine.rulesets.railgun:RULESET", "must be named 'railgun'"),
    ],
)
def test_a_faulty_entry_point_is_refused_with_its_cause(monkeypatch, target, cause):
    point = EntryPoint("skirmish", target, rulesets.ENTRY_POINT_GROUP)
    monkeypatch.setattr(rulesets, "_entry_points", lambda: {"skirmish": point})
    with pytest.raises(Refusal, match=cause):
        get_ruleset("skirmish")
