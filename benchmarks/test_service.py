import asyncio
import re
import subprocess
import sys
from contextlib import contextmanager
from functools import partial
from pathlib import Path

import grpc
import pytest

from enfilade.v1 import referee_pb2 as rpc
from enfilade_engine import get_bot, new_game, play_out, ruleset_names
from enfilade_service import Client
from enfilade_service.wire.commands import fill_command
from tests.service.servers import STARTER, ServerProcess, play_default

CLIENTS = 32


@contextmanager
def echo_server(store):
    program = [sys.executable, Path(__file__).with_name("echo_server.py"), store]
    with subprocess.Popen(program, stdout=subprocess.PIPE, text=True) as process:
        try:
            yield process.stdout.readline().strip()
        finally:
            process.kill()


def send(address, method, conversations):
    """Each client sends its requests in turn, with their metadata, and all the clients at once."""

    async def converse(call, requests):
        for request, metadata in requests:
            await call(request, metadata=metadata)

    async def everyone():
        async with grpc.aio.insecure_channel(address) as channel:
            await asyncio.gather(*(converse(channel.unary_unary(method), c) for c in conversations))

    asyncio.run(everyone())
    return sum(map(len, conversations))


def test_durable_commands(race, tmp_path):
    """Each client plays a whole recorded game of its own, with the token of the seat to move.

    The server has its default settings, and logs each call to a file. The echo is spared tokens, a
    log and metrics; neither side's client reads its replies.
    """
    games = [play_out(new_game(STARTER, seed), get_bot("random")) for seed in range(CLIENTS)]
    with (
        echo_server(tmp_path / "echo") as echo,
        (tmp_path / "log").open("w") as log,
        ServerProcess(tmp_path / "store", stderr=log) as server,
        Client(server.address) as client,
    ):

        def conversation(seed):
            created, requests = client.create_game(STARTER, seed=seed), []
            for record in games[seed].records[2:]:
                request = rpc.SubmitCommandRequest(
                    game_id=created.game.id,
                    decision_id=record.parent,
                    request_id=str(record.version),
                )
                fill_command(record.command, request.command)
                metadata = client.metadata(created.tokens[record.seat])
                requests.append((request.SerializeToString(), metadata))
            return requests

        def create_games():
            return (
                server.address,
                "/enfilade.v1.RefereeService/SubmitCommand",
                list(map(conversation, range(CLIENTS))),
            )

        echoes = partial(send, echo, "/bench/Echo", [[(bytes(100), ())] * 70] * CLIENTS)
        race("durable commands", send, "durable echo", echoes, target=0.5, prepare=create_games)


def test_round_trip(rate, tmp_path):
    with ServerProcess(tmp_path / "store") as server, Client(server.address) as client:
        created = client.create_game(STARTER)
        game = client.game(created.game.id, created.tokens["referee"])
        rate("GetState round trips", lambda: len([game.state() for _ in range(200)]))


@pytest.mark.skipif(sys.platform != "linux", reason="reads /proc")
def test_memory_of_a_thousand_watched_games(note, tmp_path):
    """The starters in turn, each ten commands into play."""
    names, watchers = ruleset_names(), []
    with (
        ServerProcess(tmp_path / "store", "--idle-seconds", "3600") as server,
        Client(server.address) as client,
    ):
        for number in range(1000):
            created = client.create_game(f"{names[number % len(names)]}/starter", seed=number)
            game = client.game(created.game.id, created.tokens["referee"])
            for _ in range(10):
                if game.decision().id:
                    play_default(game)
            watchers.append(client.game(game.id, created.tokens["spectator"]).watch())
            assert next(watchers[-1]).whole
        status = Path(f"/proc/{server.process.pid}/status").read_text()
        for watcher in watchers:
            watcher.close()
    megabytes = int(re.search(r"VmHWM:\s+(\d+)", status)[1]) * 1024 / 1e6
    note(f"1,000 watched games: {megabytes:.0f} MB at the peak, target under 500")


def test_simulate(race):
    """The whole command, from the start of Python."""

    def simulate(workers, games=600):
        options = ["--games", str(games), "--workers", str(workers)]
        subprocess.check_output(
            [sys.executable, "-m", "enfilade_service", "simulate", STARTER, *options]
        )
        return games

    race(
        "simulate on 2 workers",
        partial(simulate, 2),
        "on 1 worker",
        partial(simulate, 1),
        target=1.7,
        rounds=5,
    )
