"""One game in a server's memory."""

import time
from collections.abc import Sequence
from functools import partial
from typing import Any, NamedTuple

from enfilade_engine import REFEREE, SPECTATOR, Game, Refusal
from enfilade_engine.kernel.fold import FoldError
from enfilade_engine.kernel.records import OUT_OF_TURN, Timeline, line_to
from enfilade_replays.chain import StoredRecord, seal
from enfilade_service.hosting.log import Log, decode_all, deleted, page_start
from enfilade_service.hosting.sharing import SharingGame
from enfilade_service.hosting.snapshots import (
    SNAPSHOT_EVERY,
    STAMP,
    Summary,
    snapshot_of,
    summary_in,
)
from enfilade_service.hosting.tokens import REFEREE_HOLDER
from enfilade_service.store import Access, GameRow, Snapshot, Store, StoreError


def now_ms() -> int:
    return time.time_ns() // 1_000_000


class Request(NamedTuple):
    """What makes a call safe to retry."""

    holder: str
    id: str = ""
    fingerprint: bytes = b""
    ends_game: bool = False
    """If so it is taken even when the log is full, lest a losing seat fill it to deny a result."""

    def meta(self) -> dict[str, Any]:
        keyed = {"request": self.id, "holder": self.holder, "fingerprint": self.fingerprint}
        return {"time_ms": now_ms(), **(keyed if self.id else {})}


class Hosted:
    """Between changes, the game's records are exactly those that are durable."""

    def __init__(
        self,
        store: Store,
        row: GameRow,
        latest: Sequence[StoredRecord],
        resumed: tuple[Snapshot, Summary] | None = None,
    ) -> None:
        """`latest` ends the log, and reaches back to the snapshot or else to the first record."""
        self.id, self.info, self.serial = row.id, row.info, row.serial
        self.last_used = time.monotonic()
        self._store, version = store, row.progress.version
        self.log = Log(version, partial(store.page, row.id, row.serial, STAMP))
        self.log.keep(version - len(latest), latest)
        self._summary, self._resumed_at = Summary(), 0
        if resumed:
            self.log.keep_snapshot(resumed[0])
            self._summary, self._resumed_at = resumed[1], resumed[0].version
        self.joined, self.orders = self._summary.joined, self._summary.orders
        self._answered: dict[tuple[str, str], range] = {}
        self._noted = self._snapshot_at = self._resumed_at
        self._note_new()
        self.game: Game = SharingGame(row.secret, self.log, self._summary.newest_revision)

    @classmethod
    async def load(cls, store: Store, access: Access) -> "Hosted":
        row = await store.game(access.game_id)
        if row is None or row.serial != access.serial:
            raise deleted()
        version = row.progress.version
        snapshot = await store.last_snapshot(row.id, version, STAMP)
        resumed = (snapshot, summary) if snapshot and (summary := summary_in(snapshot)) else None
        after = page_start(resumed[0].version) if resumed else 0
        return cls(store, row, await read_records(store, row.id, after, version), resumed)

    async def catch_up(self, version: int) -> None:
        after = self.game.version
        stored = await read_records(self._store, self.id, after, version)
        self.game.extend(decode_all(after, stored))
        self.log.keep(after, stored)
        self._note_new()

    def seal_new(self, request: Request) -> list[StoredRecord]:
        """The game's latest records, which must now be stored, or else this object dropped."""
        previous = self.log.seal(self._noted).hash
        sealed = seal(self.log[self._noted :], self.game.secret, previous, request.meta())
        self.log.keep(self._noted, sealed)
        self._note_new()
        return sealed

    def snapshot_if_due(self) -> Snapshot | None:
        log, version = self.log, len(self.log)
        if version < self._snapshot_at + SNAPSHOT_EVERY:
            return None
        self._snapshot_at = version
        try:
            states = [self.game.view(side) for side in dict.fromkeys(self.info.seats.values())]
            # The game's own timelines would hold on to states for viewers who may never look.
            for viewer in (REFEREE, SPECTATOR):
                states.append(Timeline(log, viewer, partial(log.recall, viewer)).at(version))
        except FoldError:
            return None
        log.keep_snapshot(snapshot := snapshot_of(version, self._summary, states))
        return snapshot

    async def answer_to(self, request: Request) -> range:
        """The versions that the request appended, if it has been made before."""
        versions = self._answered.get((request.holder, request.id), range(0))
        if request.id and self._resumed_at and not versions:
            versions = await self._store.answer_to(self.id, request.holder, request.id)
            # A later one is another server's, which an append here will conflict with.
            versions = versions if versions.start <= self._resumed_at else range(0)
        if versions and self.log.seal(versions[0]).meta["fingerprint"] != request.fingerprint:
            raise Refusal("request-reused", "That request_id was used for another call.")
        return versions

    def twin(self) -> Game:
        """The game as it stands, for another thread to read while this one is played on."""
        return SharingGame(self.game.secret, self.log.so_far(), self._summary.newest_revision)

    def viewer(self, holder: str) -> str | None:
        return REFEREE if holder == REFEREE_HOLDER else self.info.seats.get(holder, SPECTATOR)

    def seats_of(self, viewer: str | None) -> list[str]:
        return [seat for seat, side in self.info.seats.items() if side == viewer]

    @property
    def human_seats(self) -> list[str]:
        return [seat for seat in self.info.seats if seat not in self.info.bots]

    @property
    def is_match(self) -> bool:
        return self.info.mode == "match"

    def is_open_to(self, holder: str) -> bool:
        """Whether the holder may have the secret, and with it every side's secrets."""
        return holder == REFEREE_HOLDER or self.game.result is not None

    @property
    def deadline_ms(self) -> int | None:
        if not (self.info.clock_ms and self.game.state.pending):
            return None
        return self._deadline_at(self.game.decision_id)

    def is_out_of_time_at(self, version: int) -> bool:
        """Whether the clock has since run out on the decision that was pending at a version."""
        return bool(self.info.clock_ms) and self._deadline_at(version) <= now_ms()

    def _deadline_at(self, version: int) -> int:
        """In a match a seat's own undo or redo wins it no time, or it could stall for ever."""
        for record in line_to(self.game.records, version):
            unagreed = record.kind == "return" and record.topic != "agreed-undo"
            stalling = self.is_match and unagreed and record.actor == "seat"
            if record.kind not in OUT_OF_TURN and not stalling:
                break
        asked_ms: int = self.log.seal(record.version).meta["time_ms"]
        return asked_ms + self.info.clock_ms

    def _note_new(self) -> None:
        for version in range(self._noted + 1, len(self.log) + 1):
            self._summary.add(self.log[version - 1])
            if "request" in (meta := self.log.seal(version).meta):
                key = (meta["holder"], meta["request"])
                first = self._answered[key].start if key in self._answered else version
                self._answered[key] = range(first, version + 1)
            self._noted = version


async def read_records(store: Store, game_id: str, after: int, until: int) -> list[StoredRecord]:
    stored = await store.records(game_id, after, until)
    if len(stored) < until - after:
        if await store.game(game_id):
            raise StoreError("storage-damaged", "The stored game is damaged. It lacks a record.")
        raise deleted()
    return stored
