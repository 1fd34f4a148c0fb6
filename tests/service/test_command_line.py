import json
import os
import subprocess
import sys

from enfilade_engine import scenario_text
from enfilade_replays import read_replay
from tests.service.servers import STARTER


def test_a_shown_scenario_can_be_saved_and_checked(enfilade, tmp_path):
    listed = {
        entry["name"]: entry for entry in json.loads(enfilade("scenario", "list", "--json")[1])
    }
    assert listed[STARTER]["ruleset"] == "one-page"
    file = tmp_path / "mine.toml"
    file.write_text(enfilade("scenario", "show", STARTER)[1])
    code, said, _ = enfilade("scenario", "check", file)
    assert (code, said.splitlines()[1]) == (0, "  Red: 2 units, 11 pieces")


def test_a_broken_or_missing_scenario_is_bad_input(enfilade, tmp_path):
    file = tmp_path / "mine.toml"
    assert enfilade("scenario", "check", file) == (2, "", f"{file}: No such file or directory\n")
    file.write_text('ruleset = "one-page"\n"\\u001b[2Jtitel" = "x"')
    code, _, complaint = enfilade("scenario", "check", file)
    assert (code, "\x1b" in complaint, "Did you mean 'title'?" in complaint) == (2, False, True)
    code, said, _ = enfilade("scenario", "check", file, "--json")
    assert (code, json.loads(said)["problems"][-1]["line"]) == (2, 2)
    assert "Did you mean 'one-page/starter'?" in enfilade("scenario", "show", "one-page/startr")[2]


def test_house_rule_names_are_listed_as_a_scenario_would_write_them(enfilade):
    assert (
        '"weapons.rifle.range" = 24' in enfilade("scenario", "values", "one-page")[1].splitlines()
    )


def test_the_demo_undoes_restarts_and_verifies(enfilade, tmp_path, monkeypatch):
    monkeypatch.setenv("PYTHONPATH", os.pathsep.join(sys.path))
    code, said, _ = enfilade("demo", "--out", tmp_path / "demo.msgpack")
    assert (code, said.count("== Started a server")) == (0, 2)
    assert "to hit (needs" in said
    replay = read_replay(tmp_path / "demo.msgpack")
    assert replay.state().result
    assert [record.kind for record in replay.records].count("return") == 1


def test_a_name_that_the_terminal_cannot_show_is_escaped(tmp_path):
    file = tmp_path / "mine.toml"
    file.write_text(scenario_text(STARTER).replace("Patrol clash", "Zoë"), encoding="utf-8")
    environment = os.environ | {
        "PYTHONPATH": os.pathsep.join(sys.path),
        "PYTHONIOENCODING": "ascii",
    }
    command = [sys.executable, "-m", "enfilade_service", "scenario", "check", file]
    assert subprocess.check_output(command, env=environment).startswith(b"Zo\\xeb is a valid")


def test_the_release_can_be_asked_for(enfilade):
    code, said, _ = enfilade("--version")
    assert (code, said.split()[0], said.split()[1].count(".")) == (0, "enfilade", 2)
