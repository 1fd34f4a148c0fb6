import json
import shlex

import pytest

from enfilade_engine import Command, new_game, parse_scenario
from enfilade_engine.scenarios.writing import as_toml
from enfilade_replays import Replay, write_replay
from enfilade_service.cli import main


def side(name, edge, y, *squads):
    units = [
        {"name": squad, "training": "veteran", "pieces": {"militia": 1}, "at": [10 + 5 * index, y]}
        for index, squad in enumerate(squads)
    ]
    return {"name": name, "edge": edge, "units": units, "initiative_bonus": 9 * (name == "Red")}


FIGHT = {
    "ruleset": "one-page",
    "table": {"width": 40, "depth": 40},
    "sides": [side("Red", "south", 10, "a", "b"), side("Blue", "north", 30, "x", "y")],
}


@pytest.fixture
def odds(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "fight.toml").write_text(as_toml(FIGHT))
    game = new_game(parse_scenario(as_toml(FIGHT)), 1)
    game.submit(Command("activate", {"unit": "a"}))
    game.concede("blue")
    write_replay(Replay.of(game), "fight.msgpack")

    def run(arguments):
        with pytest.raises(SystemExit) as stopped:
            main(["odds", *shlex.split(arguments)])
        return stopped.value.code, *capsys.readouterr()

    return run


def fractions(result):
    status, out, err = result
    assert status == 0, err
    return {
        each["command"]: [o["chance"]["fraction"] for o in each["outcomes"]]
        for each in json.loads(out)
    }


def test_a_matchup_is_told_with_its_fractions_and_assumptions(odds):
    status, out, _ = odds("one-page militia militia --range 20 --cover --attacker training=veteran")
    assert status == 0
    assert "(exact)" in out
    assert "27.8%  5/18   Target: suppressed." in out
    assert "20 cm apart" in out


def test_a_sample_says_so(odds):
    _, out, _ = odds("one-page gunner trooper:3 --range 20 --runs 0 --samples 100")
    assert "sampled from 100 trials" in out


def test_a_position_lists_each_option_that_rolls(odds):
    assert fractions(odds("fight.toml --json")) == {
        f"activate unit={unit}": ["2/3", "1/3"] for unit in "ab"
    }


def test_a_later_position_is_reached_by_commands_or_from_a_replay(odds):
    shots = {f"fire target={unit}": ["7/12", "5/12"] for unit in "xy"}
    assert fractions(odds("fight.toml --after 'activate unit=a' --json")) == shots
    assert fractions(odds("fight.msgpack --version 3 --json")) == shots
    assert list(fractions(odds("fight.msgpack fire target=y --version 3 --json"))) == [
        "fire target=y"
    ]


def test_a_move_rolls_nothing(odds):
    status, out, _ = odds("fight.msgpack move path=10,12.5 --version 3")
    assert (status, "no roll" in out) == (0, True)


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("one-page militia militia", "--range"),
        ("one-page milita militia --range 5", "Did you mean 'militia'"),
        ("one-page militia:0 militia --range 5", "PROFILE:COUNT"),
        ("one-page militia militia --range 50", "no attack"),
        ("one-page militia militia --range nan", "range"),
        ("one-page militia militia --range 5 --terrain wods", "Did you mean 'woods'"),
        ("one-page militia militia fire wepon=rifle --range 5", "takes no 'wepon'"),
        ("one-page militia militia --range 5 --attacker training=vetran", "Did you mean 'veteran'"),
        ("fight.toml --range 5", "A matchup starts with"),
        ("fight.toml activate", "Choose from a, b"),
        ("fight.toml --version 2", "Only a replay"),
        ("fight.msgpack", "earlier --version"),
        ("fight.msgpack --version 9", "from 1 to 4"),
        ("fight.msgpack move path=here --version 3", "takes a point"),
    ],
)
def test_bad_input_is_named(odds, arguments, cause):
    status, _, err = odds(arguments)
    assert status == 2
    assert cause in err
