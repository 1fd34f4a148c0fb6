"""One game in a server's memory."""

import time
from collections.abc import Sequence
from typing import Any, NamedTuple

from enfilade_engine import REFEREE, SPECTATOR, Record, open_game
from enfilade_engine.kernel.records import OUT_OF_TURN, line_to
from enfilade_replays import Replay
from enfilade_replays.chain import StoredRecord, seal
from enfilade_service.hosting.tokens import REFEREE_HOLDER
from enfilade_service.store import GameRow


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

    def __init__(self, row: GameRow, stored: Sequence[StoredRecord]) -> None:
        self.id, self.info, self.serial = row.id, row.info, row.serial
        self.stored: list[StoredRecord] = []
        self.answered: dict[tuple[str, str], range] = {}
        self.joined: dict[str, str] = {}
        self.orders: dict[str, Record] = {}
        self.last_used = time.monotonic()
        records = Replay(stored, row.secret).records
        self.game = open_game(row.secret, records)
        self._note(stored, records)

    def catch_up(self, stored: Sequence[StoredRecord]) -> None:
        records = Replay(stored, self.game.secret).records
        self.game.extend(records)
        self._note(stored, records)

    def seal_new(self, request: Request) -> list[StoredRecord]:
        """The game's latest records, which must now be stored, or else this object dropped."""
        records = self.game.records[len(self.stored) :]
        sealed = seal(records, self.game.secret, self.stored[-1].hash, request.meta())
        self._note(sealed, records)
        return sealed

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
        asked_ms: int = self.stored[record.version - 1].meta["time_ms"]
        return asked_ms + self.info.clock_ms

    def _note(self, stored: Sequence[StoredRecord], records: Sequence[Record]) -> None:
        self.stored += stored
        for entry, record in zip(stored, records, strict=True):
            if "request" in entry.meta:
                key = (entry.meta["holder"], entry.meta["request"])
                first = self.answered[key].start if key in self.answered else record.version
                self.answered[key] = range(first, record.version + 1)
            if record.kind == "join":
                self.joined[record.seat] = str(record.details.get("player", ""))
            elif record.kind == "setting" and record.topic == "orders":
                self.orders[record.seat] = record
