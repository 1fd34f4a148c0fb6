"""`enfilade replay accept`, `shrink` and `salvage`."""

import json

import pytest

from enfilade_engine import SPECTATOR, get_ruleset, ruleset_names
from enfilade_engine.kernel.fold import fold
from enfilade_engine.kernel.running import last_checkpoint
from enfilade_replays import (
    Replay,
    encode_replay,
    read_replay,
    rerecord,
    shrink,
    transcript,
    verify,
)
from enfilade_replays.chain import seal
from enfilade_replays.excerpts import arrange
from tests.replays.games import alter_rules, bot_game, every_event, first_roll, install, match

CRAWL = {"movement.infantry": 1}
ELITE_SHOTS = {f"training.{level}.expertise": 2 for level in ("green", "seasoned", "veteran")}


def contents(folder):
    return {file: file.read_bytes() for file in folder.rglob("*.*")}


def test_accepting_no_change_writes_nothing(enfilade, folder):
    before = contents(folder)
    assert enfilade("replay", "accept", folder)[:2] == (0, "Re-recorded 0 of 3 games.\n")
    assert contents(folder) == before


def test_new_rules_are_accepted_only_with_a_new_revision(enfilade, folder, monkeypatch):
    before = contents(folder)
    alter_rules(monkeypatch, "one-page", raise_revision=False)
    code, _, complaints = enfilade("replay", "accept", folder)
    assert (code, contents(folder)) == (2, before)
    assert "Raise the revision" in complaints
    rules = get_ruleset("one-page")
    install(monkeypatch, rules, revision=rules.revision + 1)
    assert enfilade("replay", "verify", folder)[0] == 1
    assert enfilade("replay", "accept", folder)[1].endswith("Re-recorded 3 of 3 games.\n")
    assert enfilade("replay", "verify", folder)[0] == 0
    assert read_replay(folder / "a.msgpack").records[-1].revision == rules.revision + 1


def test_one_damaged_file_stops_any_from_being_rewritten(enfilade, folder):
    (folder / "z.msgpack").write_text("hello")
    before = contents(folder)
    code, _, complaints = enfilade("replay", "accept", folder, "--set", "movement.infantry=1")
    assert (code, contents(folder)) == (2, before)
    assert "z.msgpack" in complaints


def test_a_finished_game_is_cut_at_the_illegal_command_and_finished_by_a_bot(enfilade, file):
    cut = verify(bot_game(), changes=CRAWL).version
    code, said, _ = enfilade("replay", "accept", file, "--set", "movement.infantry=1")
    again = read_replay(file)
    assert code == 0
    assert f"cut short at record {cut} (" in said
    assert f"a bot played records {cut} to {len(again.stored)}" in said
    assert again.records[1 : cut - 1] == bot_game().records[1 : cut - 1]
    assert again.state().result
    assert verify(again) is None


def test_an_unfinished_game_is_only_cut_short():
    outcome = rerecord(bot_game(1, 20), changes=CRAWL)
    assert (len(outcome.replay.stored), outcome.bot_from) == (outcome.cut_at - 1, None)


def test_accepting_keeps_every_kind_of_record_and_its_time():
    timed = Replay(seal(match().records, match().secret, meta={"time_ms": 5}), match().secret)
    again = rerecord(timed, changes={"weapons.missile.range": 1}).replay
    assert again.setup.scenario != timed.setup.scenario
    assert again.records[1:] == match().records[1:]
    assert all(stored.meta == {"time_ms": 5} for stored in again.stored)


def test_shrinking_keeps_the_divergence_and_little_else(enfilade, file, tmp_path):
    settings = [word for name in ELITE_SHOTS for word in ("--set", f"{name}=2")]
    small = tmp_path / "small.msgpack"
    code, said, _ = enfilade("replay", "shrink", file, "-o", small, *settings, "--json")
    version, roll = first_roll(bot_game(), "OP-17")
    found = json.loads(said)["divergence"]
    assert (code, found["rule"], found["recorded"]) == (0, "OP-17", roll.needed)
    assert found["version"] == len(read_replay(small).stored) < version
    assert enfilade("replay", "verify", small, *settings)[0] == 1
    code, said, _ = enfilade("replay", "verify", small)
    assert code == 0
    assert "taken on trust" in said
    assert "fields" not in "".join(transcript(read_replay(small)))


@pytest.mark.parametrize("ruleset", ruleset_names())
def test_an_excerpt_verifies_and_ends_as_the_game_stood(ruleset):
    replay = bot_game(1, 60, f"{ruleset}/starter")
    for version in (3, len(replay.stored) // 2, len(replay.stored)):
        excerpt = shrink(replay, version=version)
        assert verify(excerpt) is None
        state, whole = excerpt.state(), replay.state(version)
        state.decisions_asked = whole.decisions_asked
        assert state == whole
        assert all(last_checkpoint(record.events) is None for record in excerpt.records[2:-1])


def test_every_record_of_a_match_can_be_shrunk_to():
    for version in range(1, len(match().stored) + 1):
        excerpt = shrink(match(), version=version)
        assert verify(excerpt) is None
        assert excerpt.state().pieces == match().state(version).pieces


@pytest.mark.parametrize("viewer", [None, "red", "blue", SPECTATOR])
def test_an_arranged_position_shows_each_viewer_what_it_knew(viewer):
    replay = every_event()
    for version in range(2, len(replay.stored)):
        state = fold(replay.state(1, viewer=viewer), arrange(replay.state(version)))
        known = replay.state(version, viewer=viewer)
        for name in ("sides", "units", "pieces", "areas", "traits", "missions"):
            assert getattr(state, name) == getattr(known, name)


@pytest.mark.parametrize(
    ("arguments", "complaint"), [([], "verifies"), (["--version", 9999], "run from 1")]
)
def test_shrinking_needs_something_to_keep(enfilade, file, tmp_path, arguments, complaint):
    code, _, complaints = enfilade("replay", "shrink", file, "-o", tmp_path / "out", *arguments)
    assert code == 2
    assert complaint in complaints


def test_salvage_writes_a_whole_file(enfilade, file, tmp_path):
    file.write_bytes(encode_replay(bot_game())[:-150])
    count, saved = len(bot_game().stored) - 1, tmp_path / "saved.msgpack"
    code, said, _ = enfilade("replay", "salvage", file, "-o", saved)
    assert (code, said) == (
        0,
        f"The file is cut off after record {count}. Wrote {count} records to {saved}.\n",
    )
    assert enfilade("replay", "verify", saved)[0] == 0


@pytest.mark.parametrize(
    "words", [["salvage", "-o"], ["shrink", "-o"], ["html", "-o"], ["verify", "--junit"]]
)
def test_no_command_writes_over_its_source(enfilade, file, words):
    code, _, complaints = enfilade("replay", *words, file, file)
    assert (code, file.read_bytes()) == (2, encode_replay(bot_game()))
    assert "would destroy" in complaints
