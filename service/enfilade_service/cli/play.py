"""`enfilade play`: finding or making a game and its seats, for the terminal client."""

import os
import secrets
import shlex
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from datetime import timedelta
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Annotated
from urllib.parse import parse_qs, urlencode

import grpc
import typer

from enfilade.v1.games_pb2 import NewGame
from enfilade_engine import Refusal, parse_scenario
from enfilade_engine.kernel import slug, suggestion
from enfilade_replays import (
    Replay,
    ReplayError,
    decode_replay,
    encode_replay,
    read_replay,
    write_replay,
)
from enfilade_service.cli.common import read_scenario_text, say
from enfilade_service.client import Client, RemoteGame
from enfilade_service.logs import configure_logs
from enfilade_service.server import serving_in_thread
from enfilade_service.settings import Settings
from enfilade_service.terminal import Console, Sitting

_SAVED = ".msgpack"


def play(
    scenario: Annotated[
        str, typer.Argument(help="A built-in scenario, a TOML file, or a saved .msgpack game.")
    ] = "",
    seat: Annotated[
        list[str] | None, typer.Option(help="A seat to play; the first side's by default.")
    ] = None,
    bot: Annotated[str, typer.Option(help="The bot for the other seats.")] = "tactical",
    hot_seat: Annotated[bool, typer.Option("--hot-seat", help="Play every seat here.")] = False,
    seed: Annotated[int | None, typer.Option(help="Fixes the dice.", min=0, max=2**62)] = None,
    save: Annotated[Path | None, typer.Option(help="The file to save to.")] = None,
    server: Annotated[str, typer.Option(help="HOST:PORT of a server to play on.")] = "",
    invite: Annotated[
        bool, typer.Option("--invite", help="Make a match, and invite the other seats.")
    ] = False,
    join: Annotated[
        str, typer.Option(help="A ticket, or a browser's seat link, to play from.")
    ] = "",
    player: Annotated[str, typer.Option(help="Your name, in a match.")] = "",
    clock: Annotated[
        int | None, typer.Option(help="Seconds for each decision.", min=1, max=10**8)
    ] = None,
    tls: Annotated[bool, typer.Option("--tls", help="The server uses TLS.")] = False,
    tls_authority: Annotated[
        Path | None, typer.Option(help="A PEM certificate to trust. Implies --tls.")
    ] = None,
    operator_key: Annotated[
        str, typer.Option(envvar="ENFILADE_OPERATOR_KEY", help="If the server needs one.")
    ] = "",
) -> None:
    """Play in the terminal: against a bot, hot-seat, or on a server."""
    if bool(scenario) == bool(join):
        raise Refusal("missing-argument", "Give either a scenario or --join. See `scenario list`.")
    if (join or invite) and not server:
        raise Refusal("missing-argument", "--join and --invite need a --server.")
    if (tls or tls_authority) and not server:
        raise Refusal("missing-argument", "--tls and --tls-authority need a --server.")
    is_saved = scenario.endswith(_SAVED)
    if (is_saved or join) and (invite or clock or seed is not None):
        raise Refusal("not-offered", "--invite, --clock and --seed are only for a new game.")
    trust = (
        grpc.ssl_channel_credentials(tls_authority.read_bytes() if tls_authority else None)
        if tls or tls_authority
        else None
    )
    secure = ["--tls-authority", str(tls_authority)] if tls_authority else ["--tls"] * tls
    way_in = ["--server", server, *secure]
    with (
        Client(server, operator_key=operator_key, credentials=trust)
        if server
        else _own_server() as client
    ):
        if join:
            games = _joined(client, join, player)
            keeper = games[0]
        else:
            seating = _Seating(seat or [], bot, hot_seat)
            if is_saved:
                created = _resumed(client, Path(scenario), seating)
            else:
                created = _created(client, scenario, seating, seed, invite, clock)
            games = _seated(client, created, seating, player, way_in)
            keeper = client.game(created.game.id, created.tokens.get("referee", games[0].token))
        usual = save or Path(scenario if is_saved else f"enfilade-{keeper.id[:8]}{_SAVED}")
        if server:
            ticket = urlencode({"game": keeper.id, "token": [game.token for game in games]}, True)
            say(f"To come back to this game: {_join_command(way_in, ticket)}")
        saver = _Saver(keeper, usual)
        # A game of our own lives nowhere else, so find out now if it cannot be kept.
        if keeps := bool(save or not server):
            saver.save(str(usual), quietly=True)
        try:
            Sitting(Console(), games, saver.save).play()
        finally:
            if keeps:
                saver.save()


@contextmanager
def _own_server() -> Iterator[Client]:
    configure_logs("error")
    key = secrets.token_urlsafe()
    with TemporaryDirectory() as folder:
        settings = Settings(listen="127.0.0.1:0", store=f"{folder}/game.sqlite", operator_key=key)
        with (
            serving_in_thread(settings) as server,
            Client(server.address, operator_key=key) as client,
        ):
            yield client


class _Seating:
    """Which seats are played at this keyboard."""

    def __init__(self, named: list[str], bot: str, hot_seat: bool) -> None:
        self.mine, self._bot, self._hot_seat = [slug(seat) for seat in named], bot, hot_seat

    def settle(
        self, seats: list[str], usual: list[str], earlier_bots: dict[str, str]
    ) -> dict[str, str]:
        """Gives the bots for the rest."""
        for seat in self.mine:
            if seat not in seats:
                raise Refusal(
                    "no-such-seat", f"There is no seat {seat!r}. {suggestion(seat, seats)}"
                )
        self.mine = seats if self._hot_seat else self.mine or usual
        if not self.mine:
            raise Refusal("no-such-seat", "That game has no seat for a player.")
        return {seat: earlier_bots.get(seat, self._bot) for seat in seats if seat not in self.mine}


def _created(
    client: Client,
    scenario: str,
    seating: _Seating,
    seed: int | None,
    invite: bool,
    clock: int | None,
) -> NewGame:
    text = read_scenario_text(scenario)
    sides = [list(side.seat_ids) for side in parse_scenario(text).sides if side.seat_ids]
    bots = seating.settle([seat for side in sides for seat in side], next(iter(sides), []), {})
    return client.create_game(
        text=text,
        match=invite,
        seed=seed,
        bots=None if invite else bots,
        decision_clock=timedelta(seconds=clock) if clock else None,
    )


def _resumed(client: Client, file: Path, seating: _Seating) -> NewGame:
    replay = read_replay(file)
    seats = [seat for side in replay.state().sides.values() for seat in side.seats]
    # Seats may have changed hands since the game was created, so go by who answered last.
    last = {
        r.seat: r.actor
        for r in replay.records
        if r.kind == "command" and r.actor in ("seat", "bot")
    }
    bots = dict(replay.setup.bots)
    people = [seat for seat in seats if last.get(seat, "bot" if seat in bots else "seat") == "seat"]
    return client.import_replay(
        encode_replay(replay), bots=seating.settle(seats, people or seats[:1], bots)
    )


def _seated(
    client: Client, created: NewGame, seating: _Seating, name: str, way_in: list[str]
) -> list[RemoteGame]:
    game_id, invitations = created.game.id, created.invitations
    if not invitations:
        return [client.game(game_id, created.tokens[seat]) for seat in seating.mine]
    for seat in sorted(set(invitations) - set(seating.mine)):
        ticket = urlencode({"game": game_id, "invitation": invitations[seat]})
        say(f"Send this to whoever plays {seat}: {_join_command(way_in, ticket)}")
    return [client.claim_seat(game_id, invitations[seat], player=name) for seat in seating.mine]


def _joined(client: Client, ticket: str, name: str) -> list[RemoteGame]:
    fields = parse_qs(ticket.rpartition("#")[2])
    game_id, tokens = fields.get("game", [""])[0], fields.get("token", [])
    if not (game_id and (tokens or "invitation" in fields) and "".join(tokens).isascii()):
        raise Refusal("bad-token", "A ticket reads game=ID&token=TOKEN or game=ID&invitation=CODE.")
    claimed = [
        client.claim_seat(game_id, code, player=name) for code in fields.get("invitation", [])
    ]
    return claimed + [client.game(game_id, token) for token in tokens]


def _join_command(way_in: list[str], ticket: str) -> str:
    return shlex.join(["enfilade", "play", *way_in, "--join", ticket])


class _Saver:
    def __init__(self, game: RemoteGame, file: Path) -> None:
        self._game, self._file = game, file

    def save(self, name: str = "", *, quietly: bool = False) -> None:
        """A file that is named becomes the usual one."""
        file = Path(os.path.expanduser(name)) if name else self._file
        file = file if file.suffix == _SAVED else file.with_name(file.name + _SAVED)
        replay = decode_replay(self._game.export_replay())
        if name and file.exists() and not _is_same_game(file, replay):
            raise FileExistsError(0, "It holds something else. Use another name.", str(file))
        write_replay(replay, file)
        self._file = file
        if quietly:
            return
        resume = f" To resume: {shlex.join(['enfilade', 'play', str(file)])}"
        say(f"Saved {file}.{resume * bool(replay.secret and not replay.state().result)}")


def _is_same_game(file: Path, replay: Replay) -> bool:
    with suppress(ReplayError):
        return read_replay(file).stored[0].hash == replay.stored[0].hash
    return False
