"""Records the samples of the present format through a real server. A released one is never redone.

python -m recording.samples [RULESET...]
"""

import json
import shutil
import sqlite3
from contextlib import closing, suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Annotated, Any

import msgspec
import typer

from enfilade.v1 import decisions_pb2, events_pb2, games_pb2
from enfilade_engine import SPECTATOR, State, load_scenario, ruleset_names, scenario_names
from enfilade_engine.kernel.running import last_checkpoint
from enfilade_replays import Replay, decode_replay, write_replay
from enfilade_replays.files import FORMAT_VERSION
from enfilade_service import Client, RemoteGame, Settings, serving_in_thread
from enfilade_service.logs import configure_logs
from enfilade_service.remote_bot import random_remote_bot

SAMPLES = Path(__file__).parents[1] / "samples"
_SEED = 1
_OPENING_COMMANDS = 12
_MOST_MATCHES = 20


class _EndedEarlyError(Exception):
    pass


def record_samples(folder: Path, ruleset: str) -> None:
    """A store of two games, their replays, and what each must always fold to."""
    # A match's dice cannot be chosen, and one may end before it has shown all that it should.
    for seed in range(_MOST_MATCHES):
        with suppress(_EndedEarlyError):
            return _record(folder, ruleset, seed)
    raise SystemExit(f"Every match of {ruleset} ended too early.")


def _record(folder: Path, ruleset: str, seed: int) -> None:
    with TemporaryDirectory() as scratch:
        made, store = Path(scratch) / "sample", Path(scratch) / "live.sqlite"
        made.mkdir()
        with (
            serving_in_thread(Settings(listen="127.0.0.1:0", store=str(store))) as server,
            Client(server.address) as client,
        ):
            games = {
                "unfinished": _unfinished(client, ruleset, seed),
                "finished": _finished(client, ruleset),
            }
            manifest = {name: _export(made, name, holders) for name, holders in games.items()}
        with closing(sqlite3.connect(store)) as connection:
            connection.execute("VACUUM INTO ?", (str(made / "store.sqlite"),))
        (made / "games.json").write_text(json.dumps(manifest) + "\n", encoding="utf-8")
        shutil.copytree(made, folder)


def plain_state(state: State) -> Any:
    return msgspec.json.decode(msgspec.json.encode(state))


def _export(folder: Path, name: str, holders: dict[str, RemoteGame]) -> dict[str, Any]:
    replay = _replay(holders["referee"])
    write_replay(replay, folder / f"{name}.msgpack")
    sides = list(replay.state().sides)
    if name == "unfinished":
        write_replay(replay.seen_by(sides[0]), folder / "view.msgpack")
    views = {"referee": None, "spectator": SPECTATOR} | {side: side for side in sides}
    return {
        "id": holders["referee"].id,
        "tokens": {holder: game.token for holder, game in holders.items()},
        "states": {key: plain_state(replay.state(viewer=viewer)) for key, viewer in views.items()},
    }


def _replay(referee: RemoteGame) -> Replay:
    return decode_replay(referee.export_replay())


def _finished(client: Client, ruleset: str) -> dict[str, RemoteGame]:
    """A sandbox that the server's bots play out."""
    name = f"{ruleset}/starter"
    bots = {seat: "random" for side in load_scenario(name).sides for seat in side.seat_ids}
    created = client.create_game(name, seed=_SEED, bots=bots, labels={"purpose": "sample"})
    referee = client.game(created.game.id, created.tokens["referee"])
    with closing(referee.watch()) as updates:
        next(update for update in updates if update.state.HasField("result"))
    return {"referee": referee}


def _unfinished(client: Client, ruleset: str, seed: int) -> dict[str, RemoteGame]:
    """A match with joins, standing orders, consents, an undo and a correction, in mid-decision."""
    scenarios = {name: load_scenario(name) for name in scenario_names(ruleset)}
    name = next(key for key, s in scenarios.items() if all(side.seat_ids for side in s.sides))
    created = client.create_game(name, match=True, title="Sample match", referee="Referee")
    holders = {
        holder: client.claim_seat(
            created.game.id, created.invitations[holder], player=holder.title()
        )
        for holder in sorted(created.invitations)
    }
    referee, seats = holders["referee"], [g for holder, g in holders.items() if holder != "referee"]
    bot = random_remote_bot(seed)

    def play() -> None:
        seat = holders[referee.state().awaited_seat]
        decision = seat.decision()
        seat.submit(decision.id, bot(seat, decision))
        if referee.state().HasField("result"):
            raise _EndedEarlyError

    seats[0].set_standing_orders(
        [decisions_pb2.StandingOrder(response=decisions_pb2.StandingOrder.RESPONSE_ASK)]
    )
    for _ in range(_OPENING_COMMANDS):
        play()
    seats[0].agree_draw()
    seats[1].decline_proposals()
    # Back past the commands of two seats, so that neither can undo it alone.
    commands = [record for record in _replay(referee).records if record.command]
    others = [record for record in commands if record.seat != commands[-1].seat] or commands
    for seat in seats:
        if _replay(referee).records[-1].kind != "return":
            seat.undo(others[-1].parent)
    while referee.state().turn < 1:
        play()
    piece = next(p for p in referee.state().pieces if p.HasField("position") and not p.removed)
    turned = events_pb2.PiecePlaced(
        piece=piece.id, position=piece.position, facing=piece.facing + 90
    )
    referee.correct([games_pb2.Correction(place=turned)], "It was set down facing the wrong way.")
    # Best is a step with a command already in it, which some rulesets seldom have.
    for _ in range(_OPENING_COMMANDS):
        play()
        if last_checkpoint(_replay(referee).records[-1].events) is None:
            break
    return holders


def main(rulesets: Annotated[list[str] | None, typer.Argument()] = None) -> None:
    configure_logs("error")
    for ruleset in rulesets or ruleset_names():
        folder = SAMPLES / f"v{FORMAT_VERSION}" / ruleset
        if folder.exists():
            print(f"{ruleset}: kept the samples that it has")
        else:
            record_samples(folder, ruleset)
            print(f"{ruleset}: {sum(file.stat().st_size for file in folder.iterdir()):,} bytes")


if __name__ == "__main__":
    typer.run(main)
