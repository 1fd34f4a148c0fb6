"""Watching a game, and exporting it. A slow reader holds no lock and no queue, only its place."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import suppress

from enfilade.v1 import games_pb2 as pb
from enfilade.v1 import referee_pb2 as rpc
from enfilade_engine import Refusal, State
from enfilade_engine.kernel.fold import fold
from enfilade_replays import Replay, encode_replay
from enfilade_service.api.calls import Call, checked_version
from enfilade_service.hosting.hosted import Hosted, read_records
from enfilade_service.hosting.tokens import digest_of
from enfilade_service.wire.games import state_message, update_message

CHUNK_BYTES = 256 * 2**10
_BATCH = 32
_POLL_SECONDS = 5
"""Only a backstop, for a change on another server whose notice went astray."""


async def watch_game(call: Call, request: rpc.WatchGameRequest) -> AsyncIterator[pb.Update]:
    host, game_id = call.host, request.game_id
    access = await call.access(game_id)
    with call.throttle.stream(digest_of(call.token)), host.watching(game_id) as woken:
        async with host.open(access) as hosted:
            version = checked_version(hosted, request.after_version)
            state = hosted.game.view(hosted.viewer(access.holder), version).copy()
            opening = pb.Update(state=state_message(state, version), whole=True)
        del hosted  # An idle game may leave memory while it is watched.
        yield opening
        while not host.closing:
            woken.clear()
            # Checked each time, so that a reissued token's streams close.
            access = await call.access(game_id, counted=False)
            if version < access.version:
                async with host.open(access) as hosted:
                    updates, state = _next_updates(hosted, version, state)
                del hosted
                version += len(updates)
                for update in updates:
                    yield update
            elif request.catch_up_only:
                return
            else:
                with suppress(TimeoutError):
                    async with asyncio.timeout(_POLL_SECONDS):
                        await woken.wait()
    raise Refusal("shutting-down", f"The server is stopping. Watch again after version {version}.")


def _next_updates(hosted: Hosted, version: int, state: State) -> tuple[list[pb.Update], State]:
    updates = []
    for record in hosted.game.records[version : version + _BATCH]:
        before = state
        if record.parent == record.version - 1:
            state = fold(before.copy(), record.events)
        else:
            state = hosted.game.view(before.viewer, record.version).copy()
        updates.append(update_message(hosted, record.version, before, state))
    return updates, state


async def export_replay(
    call: Call, request: rpc.ExportReplayRequest
) -> AsyncIterator[rpc.ExportReplayResponse]:
    access = await call.access(request.game_id)
    with call.throttle.stream(digest_of(call.token)):
        async with call.host.open(access) as hosted:
            stored = await read_records(call.host.store, hosted.id, 0, hosted.game.version)
            replay = Replay(stored, hosted.game.secret)
            viewer = None if hosted.is_open_to(access.holder) else hosted.viewer(access.holder)
        data = await asyncio.to_thread(
            lambda: encode_replay(replay if viewer is None else replay.seen_by(viewer))
        )
        for start in range(0, len(data), CHUNK_BYTES):
            yield rpc.ExportReplayResponse(chunk=data[start : start + CHUNK_BYTES])
