"""What a game amounts to at a version, so that it can be taken up without its earlier records.

A snapshot is only a cache. One that is missing, damaged or from other code is passed over.
"""

import zlib
from collections.abc import Iterable
from hashlib import blake2b
from importlib.resources import files

import msgspec

from enfilade_engine import Record, State
from enfilade_replays.chain import UNREADABLE
from enfilade_service.store import Snapshot

SNAPSHOT_EVERY = 64


class Summary(msgspec.Struct):
    """What a server must know of the records so far, beside the state."""

    newest_revision: int = 0
    joined: dict[str, str] = {}
    orders: dict[str, Record] = {}

    def add(self, record: Record) -> None:
        self.newest_revision = max(self.newest_revision, record.revision)
        if record.kind == "join":
            self.joined[record.seat] = str(record.details.get("player", ""))
        elif record.kind == "setting" and record.topic == "orders":
            self.orders[record.seat] = record


class _Body(msgspec.Struct):
    summary: Summary
    views: list[tuple[str | None, msgspec.Raw]]


def _stamp() -> bytes:
    """Of the code that decides what a snapshot holds, so nobody need remember to raise it."""
    digest = blake2b(digest_size=16)
    kernel = files("enfilade_engine.kernel")
    for name in ("entities", "events", "fold", "records", "state"):
        digest.update(kernel.joinpath(f"{name}.py").read_bytes())
    digest.update(files("enfilade_service.hosting").joinpath("snapshots.py").read_bytes())
    return digest.digest()


STAMP = _stamp()


def snapshot_of(version: int, summary: Summary, states: Iterable[State]) -> Snapshot:
    views = [(state.viewer, msgspec.Raw(msgspec.msgpack.encode(state))) for state in states]
    return Snapshot(version, STAMP, zlib.compress(msgspec.msgpack.encode(_Body(summary, views)), 1))


def summary_in(snapshot: Snapshot) -> Summary | None:
    return body.summary if (body := _opened(snapshot)) else None


def state_in(snapshot: Snapshot, viewer: str | None) -> State | None:
    try:
        view = dict(body.views).get(viewer) if (body := _opened(snapshot)) else None
        return msgspec.msgpack.decode(view, type=State) if view else None
    except UNREADABLE:
        return None


def _opened(snapshot: Snapshot) -> _Body | None:
    try:
        return msgspec.msgpack.decode(zlib.decompress(snapshot.body), type=_Body)
    except (zlib.error, *UNREADABLE):
        return None
