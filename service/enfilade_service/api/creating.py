"""Bringing games into being: afresh, as a fork, or from a replay."""

import asyncio
import secrets
from collections.abc import AsyncIterator, Awaitable, Callable, Mapping, Sequence
from hashlib import blake2b
from typing import Any, NamedTuple

from enfilade.v1 import games_pb2 as pb
from enfilade.v1 import referee_pb2 as rpc
from enfilade_engine import Game, Refusal, get_bot, get_ruleset, load_scenario, parse_scenario
from enfilade_engine.kernel import slug, suggestion
from enfilade_engine.kernel.dice import secret_from_seed
from enfilade_replays import Replay, ReplayError, decode_replay
from enfilade_replays.chain import StoredRecord, seal
from enfilade_replays.files import MOST_REPLAY_BYTES, check_views
from enfilade_replays.replay import secret_of
from enfilade_service.api.calls import Call, checked_version, fingerprint, labels, text
from enfilade_service.hosting import tokens
from enfilade_service.hosting.autoplay import has_immediate_move, progress_of
from enfilade_service.hosting.hosted import Hosted, Request, now_ms, read_records
from enfilade_service.store import (
    Access,
    ConflictError,
    Credential,
    GameInfo,
    GameRow,
    Progress,
    Snapshot,
    Store,
)
from enfilade_service.wire.games import game_message

_CLOCK_MS = range(1000, 366 * 24 * 3600 * 1000)


class _Draft(NamedTuple):
    secret: bytes
    stored: Sequence[StoredRecord]
    info: dict[str, Any]
    """Fields of its `GameInfo`."""


async def create_game(call: Call, request: rpc.CreateGameRequest) -> pb.NewGame:
    call.require_operator()
    return await _establish(
        call, request, fingerprint(request), lambda: asyncio.to_thread(_draft, request)
    )


async def fork_game(call: Call, request: rpc.ForkGameRequest) -> pb.NewGame:
    call.require_operator()
    access = await call.access(request.game_id)

    async def draft() -> _Draft:
        async with call.host.open(access) as hosted:
            if not hosted.is_open_to(access.holder):
                raise Refusal("forbidden", "Until a game is over, only its referee may fork it.")
            version = checked_version(hosted, request.version)
            stored = await read_records(call.host.store, hosted.id, 0, version)
            info = {"title": hosted.info.title, "players": hosted.info.players | hosted.joined}
            return _Draft(hosted.game.secret, stored, info)

    return await _establish(call, request, fingerprint(request), draft)


async def import_replay(call: Call, requests: AsyncIterator[rpc.ImportReplayRequest]) -> pb.NewGame:
    call.require_operator()
    first, data = None, bytearray()
    with call.throttle.stream(call.peer):
        async for request in requests:
            first = first or request
            data += request.chunk
            if len(data) > MOST_REPLAY_BYTES:
                break
    first = first or rpc.ImportReplayRequest()
    first.chunk = blake2b(data).digest()
    return await _establish(
        call, first, fingerprint(first), lambda: asyncio.to_thread(_read, bytes(data))
    )


def _draft(request: rpc.CreateGameRequest) -> _Draft:
    if not request.WhichOneof("scenario"):
        raise Refusal("missing-argument", "Give a scenario_name or a scenario_text.")
    if request.mode not in pb.Mode.values():
        raise Refusal("wrong-type", f"There is no mode {request.mode}.")
    is_match = request.mode == pb.MODE_MATCH
    if is_match and request.HasField("seed"):
        raise Refusal("seeded-match", "A match's seed is secret, so it cannot be chosen.")
    clock_ms = request.decision_clock.seconds * 1000 + request.decision_clock.nanos // 10**6
    if request.HasField("decision_clock") and clock_ms not in _CLOCK_MS:
        raise Refusal("out-of-bounds", "A decision clock runs for between a second and a year.")
    by_name = request.HasField("scenario_name")
    scenario = (
        load_scenario(request.scenario_name) if by_name else parse_scenario(request.scenario_text)
    )
    seats = [seat for side in scenario.sides for seat in side.seat_ids]
    display: dict[str, Any] = {
        "title": text(request.title, "title") or scenario.title,
        "mode": "match" if is_match else "sandbox",
        "players": _by_seat(request.players, seats),
    }
    secret = secret_from_seed(request.seed) if request.HasField("seed") else secrets.token_bytes(32)
    bots = _by_seat(request.bots, seats)
    game = Game.create(
        get_ruleset(scenario.ruleset),
        scenario,
        secret,
        bots=bots,
        labels=labels(request.labels),
        **display,
    )
    referee = text(request.referee, "referee")
    stored = seal(game.records, secret, meta={"time_ms": now_ms()})
    return _Draft(secret, stored, display | {"referee": referee, "clock_ms": clock_ms})


def _read(data: bytes) -> _Draft:
    replay = decode_replay(data)
    secret, setup = secret_of(replay), replay.setup
    check_views(replay)
    reserved = (tokens.REFEREE_HOLDER, tokens.SPECTATOR_HOLDER)
    for seat in (seat for side in replay.state().sides.values() for seat in side.seats):
        if seat in reserved or text(seat, "seat") != slug(seat):
            raise ReplayError("damaged", f"A seat cannot be called {seat!r}.")
    return _Draft(secret, replay.stored, {"title": setup.title, "players": setup.players})


def _by_seat(values: Mapping[str, str], seats: Sequence[str]) -> dict[str, str]:
    for seat in values:
        if slug(seat) not in seats:
            raise Refusal(
                "no-such-seat", f"There is no seat {seat[:100]!r}. {suggestion(seat, seats)}"
            )
    return {slug(seat): text(values[seat], "name") for seat in sorted(values)}


async def _establish(
    call: Call, request: Any, signature: bytes, draft: Callable[[], Awaitable[_Draft]]
) -> pb.NewGame:
    """A retried request finds its game by its id, and derives the same tokens again."""
    store, request_id = call.host.store, tokens.unguessable(text(request.request_id, "request_id"))
    game_id = call.logged["game"] = tokens.game_id_for(request_id)
    while (row := await store.game(game_id)) is None:
        hosted, row, stored, snapshot = await asyncio.to_thread(
            _host, store, game_id, request, signature, await draft()
        )
        keys = _keys(row.info, request_id)
        credentials = [
            Credential(tokens.digest_of(key), holder, "invitation" if invited else "token")
            for holder, key, invited in keys
        ]
        try:
            hosted.serial = await store.create(row, stored, credentials, snapshot)
        except ConflictError:
            continue
        call.host.games.setdefault(game_id, hosted)
    if row.info.fingerprint != signature:
        raise Refusal("request-reused", "That request_id was used for another game.")
    reply = pb.NewGame()
    for holder, key, invited in _keys(row.info, request_id):
        (reply.invitations if invited else reply.tokens)[holder] = key
    async with call.host.open(
        Access(game_id, "", "token", row.progress.version, row.serial)
    ) as hosted:
        reply.game.CopyFrom(game_message(hosted, tokens.SPECTATOR_HOLDER))
        reply.game.caller = ""
        if has_immediate_move(hosted):
            call.host.play_on(game_id)
    return reply


def _host(
    store: Store, game_id: str, request: Any, signature: bytes, draft: _Draft
) -> tuple[Hosted, GameRow, list[StoredRecord], Snapshot | None]:
    replay = Replay(draft.stored[:1], draft.secret)
    seats = {seat: side.id for side in replay.state().sides.values() for seat in side.seats}
    bots = _by_seat(request.bots, list(seats))
    for name in bots.values():
        get_bot(name)
    fields = {"mode": "sandbox", **draft.info, "labels": labels(request.labels), "bots": bots}
    fields["title"] = text(request.title, "title") or fields["title"]
    info = GameInfo(
        ruleset=replay.setup.ruleset,
        seats=seats,
        created_ms=now_ms(),
        commitment=replay.setup.commitment,
        nonce=secrets.token_bytes(32),
        fingerprint=signature,
        **fields,
    )
    # Another game's request ids mean nothing here.
    stored = [StoredRecord(entry.body, entry.hash, _time_of(entry)) for entry in draft.stored]
    row = GameRow(game_id, draft.secret, info, Progress(len(stored), "waiting"))
    hosted = Hosted(store, row, stored)
    try:
        if not (
            hosted.game.started or hosted.game.result or (hosted.is_match and hosted.human_seats)
        ):
            hosted.game.start()
            stored += hosted.seal_new(Request(""))
        return hosted, row._replace(progress=progress_of(hosted)), stored, hosted.snapshot_if_due()
    except Refusal:
        raise
    except Exception as error:
        raise Refusal("rules-failed", f"The rules cannot start this game: {error!r}") from None


def _time_of(entry: StoredRecord) -> dict[str, int]:
    time_ms = entry.meta.get("time_ms")
    return {"time_ms": time_ms} if isinstance(time_ms, int) and 0 <= time_ms < 2**47 else {}


def _keys(info: GameInfo, request_id: str) -> list[tuple[str, str, bool]]:
    """Each holder, its key, and whether that is only an invitation."""
    is_match = info.mode == "match"
    holders = [seat for seat in info.seats if not (is_match and seat in info.bots)]
    holders += [tokens.REFEREE_HOLDER] * (not is_match or bool(info.referee))
    return [
        (
            holder,
            tokens.derived_token(info.nonce, request_id, holder),
            is_match and holder in holders,
        )
        for holder in (*holders, tokens.SPECTATOR_HOLDER)
    ]
