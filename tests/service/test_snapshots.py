"""A long game is taken up from a snapshot, and snapshots are only a cache."""

import shutil
import sqlite3
from contextlib import closing

import pytest

from enfilade.v1.decisions_pb2 import StandingOrder
from enfilade_engine import get_bot, new_game, play_out, ruleset_names, scenario_text
from enfilade_replays import Replay, decode_replay, encode_replay, verify
from enfilade_service import command
from enfilade_service.hosting import log
from enfilade_service.hosting.snapshots import Summary, snapshot_of, state_in
from tests.service.servers import STARTER, connected, match, play_default, refusal

STAND_OFF = scenario_text(STARTER).replace("turn_limit = 6", "turn_limit = 1000")
STAND_OFF += "[house_rules]\nmovement.infantry = 0\n" + "\n".join(
    f'"profiles.{name}.weapons" = []' for name in ("sergeant", "gunner", "trooper", "grenadier")
)
ORDER = StandingOrder(response=StandingOrder.RESPONSE_ASK, within=3)
LENGTH = 210


def play_long_match(client):
    """Gives its id, its tokens, and its first command with the reply to it."""
    holders = match(client, None, text=STAND_OFF, referee="Judge")
    referee = holders["referee"]
    holders["red"].set_standing_orders([ORDER])
    first = referee.decision()
    reply = play_default(referee, request_id="the-first")
    while play_default(referee).receipt.version < LENGTH:
        pass
    return referee.id, {holder: game.token for holder, game in holders.items()}, first, reply


@pytest.fixture(scope="module")
def played(tmp_path_factory):
    file = tmp_path_factory.mktemp("long") / "games.sqlite"
    with connected(file) as client:
        return file, *play_long_match(client)


def altered(file, folder, statement):
    folder.mkdir(exist_ok=True)
    copy = shutil.copy(file, folder)
    with closing(sqlite3.connect(copy)) as connection, connection:
        assert connection.execute(statement).rowcount != 0
    return copy


def all_that_is_shown(store, game_id, tokens):
    with connected(store) as client:
        holders = {holder: client.game(game_id, token) for holder, token in tokens.items()}
        shown = [list(holders["red"].standing_orders())]
        for game in holders.values():
            shown += [game.info(), game.decision(), *map(game.state, (0, 129, 128, 127, 3))]
        referee = holders["referee"]
        shown += referee.watch(120, catch_up_only=True)
        shown += [play_default(referee).receipt, referee.undo(100).receipt]
        shown += [play_default(referee).receipt, referee.state()]
        assert verify(decode_replay(referee.export_replay())) is None
        return shown


@pytest.mark.parametrize(
    "statement",
    [
        "DELETE FROM snapshots",
        "DELETE FROM snapshots WHERE version = 128",
        "UPDATE snapshots SET body = substr(body, 1, 500)",
        "UPDATE snapshots SET stamp = x'00', body = (SELECT min(body) FROM snapshots)",
    ],
)
def test_snapshots_that_are_lost_damaged_or_from_other_code_change_nothing(
    played, tmp_path, statement
):
    file, game_id, tokens, *_ = played
    intact = all_that_is_shown(altered(file, tmp_path / "intact", "SELECT 1"), game_id, tokens)
    assert intact[0] == [ORDER]
    assert all_that_is_shown(altered(file, tmp_path, statement), game_id, tokens) == intact


def test_resuming_decodes_only_the_opening_and_the_end(played, tmp_path, monkeypatch):
    file, game_id, tokens, *_ = played
    decoded, decode = [], log.decode_record
    monkeypatch.setattr(log, "decode_record", lambda b: decoded.append(r := decode(b)) or r)
    with connected(shutil.copy(file, tmp_path)) as client:
        assert play_default(client.game(game_id, tokens["referee"])).receipt.version == LENGTH + 1
    assert decoded
    assert [record.version for record in decoded if 5 < record.version < 192] == []


def test_a_request_from_before_the_snapshot_is_still_known(store_address):
    with connected(store_address) as client:
        game_id, tokens, first, reply = play_long_match(client)
    with connected(store_address) as client:
        referee = client.game(game_id, tokens["referee"])
        assert referee.submit(first.id, first.default_command, request_id="the-first") == reply
        reused = refusal(referee.submit, first.id, command("aim"), request_id="the-first")
        assert reused == ("ALREADY_EXISTS", "request-reused")
        assert referee.info().version == LENGTH


@pytest.mark.parametrize(
    "statement",
    [
        "UPDATE records SET body = x'c1' WHERE version = 70",
        "DELETE FROM records WHERE version = 70",
    ],
)
def test_a_damaged_old_record_is_reported_when_it_is_reached(played, tmp_path, statement):
    file, game_id, tokens, *_ = played
    with connected(altered(file, tmp_path, statement)) as client:
        referee = client.game(game_id, tokens["referee"])
        assert refusal(referee.state, 71) == ("DATA_LOSS", "storage-damaged")
        assert play_default(referee).receipt.version == LENGTH + 1


@pytest.mark.parametrize("ruleset", ruleset_names())
def test_a_snapshot_gives_back_each_view_exactly(ruleset):
    game = play_out(new_game(f"{ruleset}/starter", 1), get_bot("random"), most_commands=40)
    replay = decode_replay(encode_replay(Replay.of(game)))
    views = {viewer: replay.state(viewer=viewer) for viewer in (None, "", *game.state.sides)}
    snapshot = snapshot_of(game.version, Summary(), views.values())
    for viewer, state in views.items():
        recalled = state_in(snapshot, viewer)
        assert (recalled, list(recalled.pieces)) == (state, list(state.pieces))
