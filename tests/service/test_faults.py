"""Crashes, full disks, lost databases and several servers."""

import os
import resource
import signal
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from random import Random

import pytest

from enfilade.v1 import referee_pb2 as rpc
from enfilade_engine import scenario_text
from enfilade_engine.kernel import Roll
from enfilade_replays import decode_replay, verify
from enfilade_service import Client, ServiceError, command
from enfilade_service.api import playing
from tests.service.servers import (
    PATIENCE,
    STARTER,
    ServerProcess,
    connected,
    eventually,
    failure,
    play_default,
    refusal,
    sandbox,
)

KILLS = int(os.environ.get("ENFILADE_TEST_KILLS", "3"))
MOST_GAMES_EACH = 20 * KILLS + 200


def play_and_watch(client, stop, acknowledged):
    """Plays whole games until told to stop, checking each one's log against its receipts."""
    for _ in range(MOST_GAMES_EACH):
        game, receipts = sandbox(client)["referee"], []
        with ThreadPoolExecutor(1) as pool:
            watched = pool.submit(watch_to_the_end, game)
            try:
                while (decision := game.decision()).id and not stop.is_set():
                    receipts.append(game.submit(decision.id, decision.default_command).receipt)
                    acknowledged.append(game.id)
            finally:
                if not game.info().HasField("result"):
                    game.end([], "time")
        replay = decode_replay(game.export_replay())
        hashes = [stored.hash for stored in replay.stored]
        commands = [
            (r.version, hashes[r.version - 1]) for r in replay.records if r.kind == "command"
        ]
        assert commands == [(receipt.version, receipt.hash) for receipt in receipts]
        assert watched.result() == hashes[1:]
        assert verify(replay) is None
        if stop.is_set():
            return


def watch_to_the_end(game):
    hashes = []
    for update in game.watch(1):
        hashes += [update.record.hash] * update.HasField("record")
        if update.state.HasField("result"):
            return hashes
    raise AssertionError("the watch ended early")


def test_killing_the_server_under_load_loses_and_repeats_nothing(store_address):
    stop, acknowledged, random = threading.Event(), [], Random(1)
    with (
        ServerProcess(store_address, "--log-level", "error", stderr=None) as server,
        Client(server.address, retry_seconds=PATIENCE) as client,
        ThreadPoolExecutor(4) as pool,
    ):
        players = [pool.submit(play_and_watch, client, stop, acknowledged) for _ in range(4)]
        try:
            for _ in range(KILLS):
                goal = len(acknowledged) + random.randint(5, 40)
                eventually(
                    lambda goal=goal: len(acknowledged) >= goal or any(p.done() for p in players)
                )
                time.sleep(random.uniform(0, 0.02))
                server.kill()
                server.start()
        finally:
            stop.set()
        for player in players:
            player.result()
    assert len(acknowledged) >= 5 * KILLS


def test_a_bot_game_resumes_by_itself_after_a_crash(tmp_path):
    with (
        ServerProcess(tmp_path / "store") as server,
        Client(server.address, retry_seconds=PATIENCE) as client,
    ):
        sandbox(client, "one-page/armoured-thrust", bots={"column": "random", "garrison": "random"})
        server.kill()
        server.start()
        assert eventually(lambda: next(client.games()).result.reason)


def test_sigterm_drains_and_tells_watchers_where_to_resume(tmp_path):
    with (
        ServerProcess(tmp_path / "store") as server,
        Client(server.address, retry_seconds=0) as client,
    ):
        updates = sandbox(client)["red"].watch()
        next(updates)
        server.process.send_signal(signal.SIGTERM)
        error = failure(next, updates)
        assert (error.status.name, error.code) == ("UNAVAILABLE", "shutting-down")
        assert "after version 2" in str(error)
        assert server.process.wait(PATIENCE) == 0


@pytest.mark.skipif(not hasattr(resource, "prlimit"), reason="needs Linux")
def test_a_store_that_cannot_grow_refuses_clearly_and_recovers(tmp_path):
    with (
        ServerProcess(tmp_path / "store") as server,
        Client(server.address, retry_seconds=0) as client,
    ):
        game = sandbox(client)["referee"]
        before = game.state()
        soft, hard = resource.prlimit(server.process.pid, resource.RLIMIT_FSIZE)
        resource.prlimit(server.process.pid, resource.RLIMIT_FSIZE, (1, hard))
        assert refusal(play_default, game) == ("UNAVAILABLE", "storage-unavailable")
        assert game.state() == before
        resource.prlimit(server.process.pid, resource.RLIMIT_FSIZE, (soft, hard))
        assert play_default(game).receipt.version == 3


def test_a_call_to_a_server_that_hangs_ends_at_its_deadline_and_can_be_repeated(tmp_path):
    with ServerProcess(tmp_path / "store") as server, Client(server.address) as client:
        game = sandbox(client)["referee"]
        decision = game.decision()
        arguments = decision.id, decision.default_command
        server.process.send_signal(signal.SIGSTOP)
        os.waitpid(server.process.pid, os.WUNTRACED)
        with Client(server.address, timeout_seconds=0.05, retry_seconds=0) as hasty:
            hung = failure(hasty.game(game.id, game.token).submit, *arguments, request_id="once")
        assert hung.status.name == "DEADLINE_EXCEEDED"
        server.process.send_signal(signal.SIGCONT)
        assert game.submit(*arguments, request_id="once").receipt.version == 3


def test_a_full_disk_has_its_own_status(tmp_path):
    with connected(tmp_path / "store") as client:
        writer = client.server._service.host.store._database._writer
        writer.execute("PRAGMA max_page_count = 1")
        assert refusal(sandbox, client) == ("RESOURCE_EXHAUSTED", "storage-full")
        assert list(client.games()) == []
        writer.execute("PRAGMA max_page_count = 100000")
        assert sandbox(client)["red"].info().version == 2


def test_a_lost_database_gives_a_clear_status_and_comes_back(postgres):
    with connected(postgres.new_database()) as client:
        game = sandbox(client)["referee"]
        receipt, decision = play_default(game).receipt, game.decision()
        postgres.stop()
        try:
            assert refusal(game.submit, decision.id, decision.default_command) == (
                "UNAVAILABLE",
                "storage-unavailable",
            )
        finally:
            postgres.start()
        assert (
            game.submit(decision.id, decision.default_command).receipt.version
            == receipt.version + 1
        )


def test_a_rule_that_raises_is_a_clear_refusal_and_changes_nothing(client, monkeypatch):
    game = sandbox(client)["referee"]
    before = game.state()
    with monkeypatch.context() as broken:
        broken.setattr(Roll, "at_least", lambda *_, **__: 1 / 0)
        assert refusal(play_default, game) == ("FAILED_PRECONDITION", "rules-failed")
    assert game.state() == before
    assert play_default(game).receipt.version == 3


def test_a_rule_that_raises_while_odds_are_reckoned_is_a_clear_refusal(client, monkeypatch):
    game = sandbox(client)["referee"]
    play_default(game)
    monkeypatch.setattr(playing, "odds_of", lambda *_: 1 / 0)
    assert refusal(game.preview, command("aim"), include_odds=True) == (
        "FAILED_PRECONDITION",
        "rules-failed",
    )


def test_a_watcher_that_never_reads_and_a_bot_game_stall_nobody(client):
    stand_off = scenario_text(STARTER).replace("turn_limit = 6", "turn_limit = 1000")
    stand_off += "[house_rules]\nmovement.infantry = 0"
    busy = sandbox(client, None, text=stand_off, bots={"red": "random", "blue": "random"})[
        "referee"
    ]
    request = rpc.WatchGameRequest(game_id=busy.id, after_version=1)
    stalled = client.stub.WatchGame(request, metadata=client.metadata(busy.token))
    eventually(lambda: busy.info().version > 300)
    assert play_default(sandbox(client)["referee"]).receipt.version == 3
    last = busy.end([], "still going").receipt.version
    assert [next(stalled).state.version for _ in range(last)] == list(range(1, last + 1))
    stalled.cancel()


def test_two_servers_share_a_game(postgres):
    url = postgres.new_database()
    with (
        ServerProcess(url) as doomed,
        Client(doomed.address, retry_seconds=0) as first,
        connected(url) as second,
    ):
        here = sandbox(first, seed=3)["referee"]
        there = second.game(here.id, here.token)
        updates, receipts = there.watch(), []
        next(updates)

        def attempt(game, decision):
            try:
                return game.submit(decision.id, decision.default_command).receipt
            except ServiceError as error:
                return error.code

        with ThreadPoolExecutor(4) as pool:
            for _ in range(10):
                outcomes = list(pool.map(attempt, [here, there] * 2, [here.decision()] * 4))
                assert outcomes.count("stale-decision") == 3
                receipts += [outcome for outcome in outcomes if outcome != "stale-decision"]
        receipts.append(play_default(here).receipt)
        doomed.kill()
        receipts.append(play_default(there).receipt)
        assert [next(updates).record.hash for _ in receipts] == [
            receipt.hash for receipt in receipts
        ]
        assert verify(decode_replay(there.export_replay())) is None
