"""Games saved in each released format open for ever. The samples are never regenerated."""

import asyncio
import json
import shutil
import sqlite3
from contextlib import closing

import pytest

from enfilade_engine import SPECTATOR, play_out, ruleset_names
from enfilade_replays import Replay, decode_replay, encode_replay, read_replay, replay_page
from enfilade_replays.files import FORMAT_VERSION
from enfilade_service.store import open_store
from recording.samples import SAMPLES, plain_state
from tests.replays import plain_reader
from tests.replays.games import BOT, alter_rules, as_documented
from tests.service.servers import connected

VIEWERS = {"referee": None, "spectator": SPECTATOR}
FOLDERS = sorted(file.parent for file in SAMPLES.glob("*/*/games.json"))


@pytest.fixture(params=FOLDERS, ids=lambda folder: f"{folder.parent.name}/{folder.name}")
def sample(request):
    return request.param


@pytest.fixture(params=["same rules", "altered rules"])
def altered(request, sample, monkeypatch):
    if request.param == "altered rules":
        alter_rules(monkeypatch, sample.name)
    return request.param == "altered rules"


def games_in(sample):
    return json.loads((sample / "games.json").read_text(encoding="utf-8"))


def assert_folds_to(replay, states):
    for viewer, expected in states.items():
        state = plain_state(replay.state(viewer=VIEWERS.get(viewer, viewer)))
        assert state == expected


def assert_played_on(before, after, altered):
    count = len(before.stored)
    assert [stored.body for stored in after.stored[:count]] == [s.body for s in before.stored]
    assert after.records[-1].kind == "command"
    assert len(after.records) > count
    if altered:
        assert after.records[count].kind == "resync"


@pytest.mark.parametrize("ruleset", ruleset_names())
def test_every_ruleset_has_samples_of_the_present_format(ruleset):
    assert SAMPLES / f"v{FORMAT_VERSION}" / ruleset in FOLDERS


def test_a_replay_folds_to_the_same_state(sample, altered):
    games = games_in(sample)
    for name, game in games.items():
        assert_folds_to(read_replay(sample / f"{name}.msgpack"), game["states"])
    view = read_replay(sample / "view.msgpack")
    assert plain_state(view.state()) == games["unfinished"]["states"][view.view]
    assert "Sample match" in replay_page(view)


def test_the_samples_are_a_finished_game_and_a_refereed_match_in_mid_decision(sample):
    match = read_replay(sample / "unfinished.msgpack")
    assert read_replay(sample / "finished.msgpack").state().result
    assert (match.setup.mode, bool(match.state().pending)) == ("match", True)
    kinds = {record.kind for record in match.records}
    assert kinds >= {"join", "setting", "consent", "return", "correction"}


@pytest.mark.parametrize("name", ["unfinished", "view"])
def test_the_plain_reader_agrees(sample, name):
    file = sample / f"{name}.msgpack"
    assert plain_reader.read(file.read_bytes())[-1] == as_documented(read_replay(file).state())


def test_an_unfinished_replay_can_be_played_on(sample, altered):
    before = read_replay(sample / "unfinished.msgpack")
    game = play_out(before.game(), BOT, 10)
    assert game.state == decode_replay(encode_replay(Replay.of(game))).state()
    assert game.records[-1].kind == "command"
    assert game.version > len(before.stored)
    if altered:
        assert game.records[len(before.stored)].kind == "resync"


def schema_once_opened(store):
    async def open_and_close():
        await (await open_store(str(store))).close()

    asyncio.run(open_and_close())
    with closing(sqlite3.connect(store)) as connection:
        rows = connection.execute("SELECT sql FROM sqlite_master WHERE sql IS NOT NULL")
        return sorted(sql.split() for (sql,) in rows)


def test_a_released_store_migrates_to_the_schema_of_a_new_one(sample, tmp_path):
    """It would not, if a released step of the migrations were edited."""
    released = shutil.copy(sample / "store.sqlite", tmp_path)
    assert schema_once_opened(released) == schema_once_opened(tmp_path / "new.sqlite")


def test_a_store_opens_whole_and_its_match_can_be_played_on(sample, altered, tmp_path):
    games = games_in(sample)
    with connected(shutil.copy(sample / "store.sqlite", tmp_path)) as client:
        assert {game.id for game in client.games()} == {game["id"] for game in games.values()}
        for game in games.values():
            stored = client.game(game["id"], game["tokens"]["referee"]).export_replay()
            assert_folds_to(decode_replay(stored), game["states"])
        match = games["unfinished"]
        holders = {name: client.game(match["id"], token) for name, token in match["tokens"].items()}
        referee = holders["referee"]
        # Under other rules the step starts afresh, and may then wait for another seat.
        seat = holders[referee.decision().seat]
        decision = seat.decision()
        seat.submit(decision.id, decision.default_command)
        after = decode_replay(referee.export_replay())
    assert_played_on(read_replay(sample / "unfinished.msgpack"), after, altered)
