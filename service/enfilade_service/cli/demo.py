"""`enfilade demo`: a whole battle through a real server."""

import os
import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from textwrap import shorten
from typing import Annotated

import typer

from enfilade.v1 import games_pb2
from enfilade_replays import decode_replay, verify, write_replay
from enfilade_service.cli.common import FAILED_CHECK, say
from enfilade_service.client import Client, RemoteGame
from enfilade_service.remote_bot import play_seat, random_remote_bot
from enfilade_service.settings import SettingsError

_SCENARIO = "one-page/starter"
_WORTH_TELLING = ("phase_begun", "dice_rolled", "piece_removed", "noted", "game_ended")


def demo(
    seed: Annotated[
        int, typer.Option(help="Fixes the dice and the players' choices.", min=0, max=2**62)
    ] = 7,
    out: Annotated[Path, typer.Option("--out", "-o", help="Where to save the replay.")] = Path(
        "demo.msgpack"
    ),
) -> None:
    """Play a battle over gRPC, with an undo and a restart, then export and verify its replay."""
    bot = random_remote_bot(seed)
    with TemporaryDirectory() as folder:
        store = Path(folder) / "demo.sqlite"
        with _server(store) as client:
            created = client.create_game(_SCENARIO, seed=seed, bots={"blue": "random"})
            say(f"== Created '{created.game.title}'. This client plays Red; the server plays Blue.")
            red = client.game(created.game.id, created.tokens["red"])
            version = _tell_until(red, play_seat(red, bot, after_version=1), turn=2)
            red.submit((decision := red.decision()).id, decision.default_command)
            say("== Red makes a move, thinks better of it, and undoes it.")
            red.undo()
            version = _tell_until(red, play_seat(red, bot, after_version=version), turn=3)
            before = red.state()
        say(f"== Stopped the server at version {before.version}.")
        with _server(store) as client:
            red = client.game(red.id, red.token)
            _report(
                red.state() == before, "The game is exactly as it was.", "The game has changed."
            )
            _tell_until(red, play_seat(red, bot, after_version=version), turn=None)
            replay = decode_replay(red.export_replay())
    write_replay(replay, out)
    fault = verify(replay)
    _report(not fault, f"Exported {out} and verified its {len(replay.stored)} records.", str(fault))
    say(f"== To read it: enfilade replay show {out}")


def _report(passed: bool, success: str, failure: str) -> None:
    say(f"== {success if passed else failure}")
    if not passed:
        raise typer.Exit(FAILED_CHECK)


def _tell_until(game: RemoteGame, updates: Iterator[games_pb2.Update], turn: int | None) -> int:
    """Comments on play until it is Red's move in that turn, and gives the version."""
    version = 0
    for update in updates:
        state, version = update.state, update.state.version
        if update.record.kind == "return" or update.record.HasField("command"):
            say(f"{version:>4} {shorten(update.record.description, 100)}")
        events = [
            event for event in update.record.events if event.WhichOneof("kind") in _WORTH_TELLING
        ]
        say(*(f"       {event.description}" for event in events))
        if (
            turn
            and state.turn >= turn
            and state.awaited_seat == "red"
            and game.info().version == version
        ):
            break
    return version


@contextmanager
def _server(store: Path) -> Iterator[Client]:
    arguments = ["serve", "--listen", "127.0.0.1:0", "--store", str(store), "--log-level", "error"]
    # The user's own ENFILADE_* settings are for their own server.
    environment = {k: v for k, v in os.environ.items() if not k.startswith("ENFILADE_")}
    program = [sys.executable, "-m", "enfilade_service", *arguments]
    with subprocess.Popen(program, stdout=subprocess.PIPE, text=True, env=environment) as process:
        try:
            assert process.stdout
            if not (banner := process.stdout.readline().split()):
                raise SettingsError("The demo's server did not start.")
            say(f"== Started a server on {banner[-1]}, with a SQLite store.")
            with Client(banner[-1]) as client:
                yield client
        finally:
            process.terminate()
