"""`enfilade replay verify` and `diff`, and the helper for pytest."""

import json
import os
import subprocess
import sys
from pathlib import Path
from xml.etree import ElementTree

import msgspec
import pytest

from enfilade_engine import get_ruleset, new_game, play_out
from enfilade_engine.kernel import events as e
from enfilade_engine.rulesets.one_page import charts
from enfilade_engine.scenarios import amend_scenario
from enfilade_replays import (
    Replay,
    check_files,
    compare,
    decode_replay,
    encode_replay,
    verify,
    write_replay,
)
from enfilade_replays.divergence import first_divergence
from enfilade_replays.verifying import scenario_of
from tests.replays.games import (
    BOT,
    SLOWER,
    alter_rules,
    bot_game,
    first_roll,
    forged,
    install,
    match,
)

SET_SLOWER = [word for name, value in SLOWER.items() for word in ("--set", f"{name}={value}")]
NAMES = ["a.msgpack", "b.msgpack", "c.msgpack"]


def test_sound_games_exit_0(enfilade, folder):
    code, said, complaints = enfilade("replay", "verify", folder, folder / "a.msgpack")
    assert (code, complaints) == (0, "")
    assert said.endswith("3 files: 3 verified\n")


def test_a_changed_value_is_traced_to_its_record_rule_and_field(enfilade, folder):
    code, said, _ = enfilade("replay", "verify", folder, *SET_SLOWER)
    version, roll = first_roll(bot_game(), "OP-07")
    assert code == 1
    assert (
        f"a.msgpack: changed: record {version}, OP-07: dice_rolled.needed was {roll.needed}, is 6\n"
        in said
    )
    assert said.endswith("\nOP-07 changes 2 of 3 games\n3 files: 2 changed, 1 verified\n")


def test_a_command_that_is_now_illegal_is_told_apart(enfilade, file):
    code, said, _ = enfilade("replay", "verify", file, "--set", "movement.infantry=0.5", "--json")
    (finding,) = json.loads(said)["findings"]
    assert (code, finding["status"]) == (1, "illegal")
    assert finding["divergence"]["rule"] in ("OP-10", "OP-11")  # The two rules of infantry moves.
    assert bot_game().records[finding["divergence"]["version"] - 1].command.verb.startswith("move")


def test_bad_files_exit_2_without_hiding_the_others(enfilade, folder, tmp_path):
    data = encode_replay(bot_game())
    (folder / "cut.msgpack").write_bytes(data[:-200])
    (folder / "text\x1b<.msgpack").write_text("hello")
    (folder / "unknown.msgpack").write_bytes(
        forged(data, lambda r: r[0]["setup"].update(ruleset="chess"))
    )
    write_replay(bot_game().seen_by("red"), folder / "view.msgpack")
    report = tmp_path / "reports" / "junit.xml"
    arguments = [folder, tmp_path / "missing.msgpack", *SET_SLOWER, "--workers", 1]
    code, said, _ = enfilade("replay", "verify", *arguments, "--json", "--junit", report)
    summary = json.loads(said)
    assert code == 2
    assert summary["statuses"] == {"changed": 2, "verified": 1, "damaged": 1, "unreadable": 4}
    assert (summary["games"], summary["rules"]) == (8, {"OP-07": 2})
    suite = ElementTree.parse(report).find("testsuite")
    assert [suite.get(count) for count in ("tests", "failures", "errors")] == ["8", "2", "5"]
    assert [fault.get("type") for fault in suite.iter("failure")] == ["changed", "changed"]
    assert "\x1b" not in enfilade("replay", "verify", *arguments)[1]


@pytest.mark.parametrize(
    ("arguments", "complaint"),
    [
        (["--set", "coherancy=4"], "Did you mean 'coherency'"),
        (["--set", "coherency=wide"], "--set coherency fits no game"),
        (["--set", "coherency"], "NAME=VALUE"),
    ],
)
def test_a_mistaken_setting_is_never_taken_for_a_harmless_one(enfilade, file, arguments, complaint):
    code, said, complaints = enfilade("replay", "verify", file, *arguments)
    assert (code, said) == (2, "")
    assert complaint in complaints


def test_a_setting_applies_to_the_games_that_have_it(enfilade, folder):
    write_replay(bot_game(1, 3, "railgun/starter"), folder / "railgun.msgpack")
    assert "OP-07 changes 2 of 4 games" in enfilade("replay", "verify", folder, *SET_SLOWER)[1]


def test_an_empty_folder_is_bad_input(enfilade, file, tmp_path):
    (tmp_path / "empty").mkdir()
    code, _, complaints = enfilade("replay", "verify", file, tmp_path / "empty")
    assert code == 2
    assert "no .msgpack file" in complaints


def test_a_receipt_catches_a_game_that_was_cut_and_sealed_again(enfilade, file):
    receipt = bot_game().stored[20].hash.hex()
    assert enfilade("replay", "verify", file, "--head", receipt.upper())[0] == 0
    write_replay(Replay(bot_game().stored[:20], bot_game().secret), file)
    assert enfilade("replay", "verify", file)[0] == 0
    code, said, _ = enfilade("replay", "verify", file, "--head", receipt)
    assert code == 1
    assert "wrong-game" in said


def test_a_replay_keeps_its_own_charts_unless_todays_are_asked_for(enfilade, file, monkeypatch):
    for level, row in charts.TRAINING.items():
        monkeypatch.setitem(charts.TRAINING, level, msgspec.structs.replace(row, activation=6))
    assert enfilade("replay", "verify", file)[0] == 0
    code, said, _ = enfilade("replay", "verify", file, "--todays-book")
    assert code == 1
    assert "OP-07: dice_rolled.needed" in said


def test_todays_book_keeps_the_games_own_house_rules():
    game = play_out(new_game(amend_scenario(scenario_of(bot_game()), SLOWER), 1), BOT, 10)
    assert verify(Replay.of(game), todays_book=True) is None


def test_changed_rule_code_is_blamed(monkeypatch):
    replay = bot_game()
    alter_rules(monkeypatch, "one-page")
    found = verify(replay)
    assert (found.kind, found.rule, found.present) == ("changed", "XX-01", "dice_rolled")


def test_rules_that_crash_are_a_finding(monkeypatch):
    replay = bot_game()
    install(monkeypatch, get_ruleset("one-page"), next_step=lambda table: 1 / 0)
    assert "ZeroDivisionError" in str(verify(replay))


def test_prose_may_change_but_a_modifier_is_reported_by_name():
    def roll(purpose, name, value):
        return [e.DiceRolled("A-1", purpose, 6, (4,), modifiers=(e.Modifier(name, value),))]

    assert first_divergence(3, roll("to hit", "cover", -1), roll("to strike", "walls", -1)) is None
    found = first_divergence(3, roll("to hit", "cover", -1), roll("to hit", "cover", -2))
    assert str(found) == 'record 3, A-1: dice_rolled.modifiers was ["-1 cover"], is ["-2 cover"]'


def test_a_game_verifies_when_all_its_prose_has_been_reworded():
    def reword(records):
        for event in (event for record in records for event in record.get("events", [])):
            event.update({key: "other words" for key in ("purpose", "prompt") if key in event})

    assert verify(decode_replay(forged(encode_replay(bot_game()), reword))) is None


def test_a_new_roll_is_blamed_rather_than_the_question_that_it_delays():
    asked, roll = e.DecisionAsked("act", "red", "red", rule="A-1"), e.DiceRolled("A-2", "", 6, (1,))
    assert first_divergence(3, [asked], [roll, asked]).rule == "A-2"
    assert first_divergence(3, [roll, asked], [asked]).rule == "A-2"


def test_several_processes_find_what_one_does(folder):
    files = [folder]
    assert [Path(finding.file).name for finding in check_files(files)] == NAMES
    assert list(check_files(files, changes=SLOWER, workers=2)) == list(
        check_files(files, changes=SLOWER)
    )


def test_diff_names_the_changed_value_and_the_first_record_that_it_alters(enfilade, file, tmp_path):
    game = play_out(new_game(amend_scenario(scenario_of(bot_game()), SLOWER), 1), BOT, 10)
    write_replay(Replay.of(game), other := tmp_path / "other.msgpack")
    assert enfilade("replay", "diff", file, file)[:2] == (0, "The play is the same.\n")
    code, said, _ = enfilade("replay", "diff", file, other)
    assert code == 1
    assert "scenario.charts.training.green.activation was 5, is 6\n" in said
    assert said.endswith(f"{verify(bot_game(), changes=SLOWER)}\n")
    assert json.loads(enfilade("replay", "diff", file, other, "--json")[1])["same"] is False
    other.write_text("hello")
    code, _, complaints = enfilade("replay", "diff", file, other)
    assert code == 2
    assert complaints.startswith(f"{other}: ")


def test_diff_tells_other_dice_another_command_and_an_earlier_end():
    assert compare(bot_game(1), bot_game(2, 10)).setup == (
        "the secrets differ, and so do the dice",
    )
    shorter = Replay(bot_game().stored[:9], bot_game().secret)
    assert str(compare(bot_game(), shorter).divergence) == "record 10: the second file has ended"
    other = forged(encode_replay(match()), lambda records: records[5]["command"].update(verb="nap"))
    found = compare(match(), decode_replay(other)).divergence
    assert (found.version, found.field, found.present) == (6, "command.verb", "nap")


def test_another_project_runs_its_recordings_under_pytest(folder, tmp_path):
    (tmp_path / "empty").mkdir()
    (tmp_path / "test_games.py").write_text(
        "from enfilade_replays.testing import recorded_games_test\n"
        "test_same = recorded_games_test('games')\n"
        f"test_slower = recorded_games_test('games', changes={SLOWER})\n"
        "test_empty = recorded_games_test('empty')\n"
    )
    environment = {"PYTHONPATH": os.pathsep.join(sys.path), "PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1"}
    program = [sys.executable, "-m", "pytest", "-q"]
    said = subprocess.run(
        program, cwd=tmp_path, env=environment, capture_output=True, text=True
    ).stdout
    assert "3 failed, 4 passed" in said
    assert "test_slower[b.msgpack]" in said
    assert "OP-07: dice_rolled.needed" in said
    assert "There is no .msgpack file under empty" in said
