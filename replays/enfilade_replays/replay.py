"""A recorded game in memory: the whole of it, or one side's view."""

from collections.abc import Sequence
from dataclasses import KW_ONLY, dataclass
from functools import cached_property
from itertools import chain

from msgspec.structs import replace

from enfilade_engine import REFEREE, SPECTATOR, Game, Record, State, open_game
from enfilade_engine.kernel.fold import fold
from enfilade_engine.kernel.records import Setup, Timeline, line_to
from enfilade_replays.chain import UNREADABLE, StoredRecord, decode_record, encode_record, seal


class ReplayError(ValueError):
    """`code` is one of not-a-replay, unknown-format, truncated, damaged, too-large, view-only,
    and unplayable: the file is sound, but the installed rules cannot take it up.
    """

    def __init__(self, code: str, message: str) -> None:
        super().__init__(code, message)
        self.code, self.message = code, message

    def __str__(self) -> str:
        return self.message


@dataclass(frozen=True)
class Replay:
    """Get one from `read_replay`, `decode_replay` or `Replay.of`, which check what they give."""

    stored: Sequence[StoredRecord]
    secret: bytes | None
    _: KW_ONLY
    view: str | None = REFEREE
    """The side, or `SPECTATOR`, whose view it is. A view has no secret and can only be folded."""

    @classmethod
    def of(cls, game: Game) -> "Replay":
        return cls(seal(game.records, game.secret), game.secret)

    @cached_property
    def records(self) -> list[Record]:
        records = []
        try:
            for stored in self.stored:
                records.append(decode_record(stored.body))
        except UNREADABLE as error:
            message = f"Record {len(records) + 1} is unreadable: {error}"
            raise ReplayError("damaged", message) from None
        return records

    @property
    def setup(self) -> Setup:
        assert self.records[0].setup is not None
        return self.records[0].setup

    @property
    def is_excerpt(self) -> bool:
        """Whether it starts from a position that must be taken on trust."""
        return any(map(given_events, self.records))

    def state(self, version: int | None = None, *, viewer: str | None = REFEREE) -> State:
        """Folds the events, and needs no rules."""
        if version is None and viewer in (REFEREE, self.view):
            return self._last_state.copy()
        return self._fold(len(self.stored) if version is None else version, viewer)

    @cached_property
    def _last_state(self) -> State:
        return self._fold(len(self.stored), self.view)

    def _fold(self, version: int, viewer: str | None) -> State:
        if not 0 <= version <= len(self.stored):
            raise IndexError(f"there is no version {version}")
        line = [record.events for record in line_to(self.records, version)]
        state = State(viewer=self.view if viewer is REFEREE else viewer)
        return fold(state, chain.from_iterable(reversed(line)))

    def game(self, version: int | None = None) -> Game:
        """The game at a version, ready to play on."""
        return open_game(secret_of(self), self.records[:version])

    def seen_by(self, viewer: str | None) -> "Replay":
        """Each record keeps its hash, as a receipt to check against the whole replay later."""
        if viewer in (REFEREE, self.view):
            return self
        if self.view is not REFEREE and viewer != SPECTATOR:
            raise ReplayError(
                "view-only", f"This is another's view, so it lacks what {viewer} saw."
            )
        seats = side.seats if (side := self.state(1).sides.get(viewer)) else ()
        stored = [
            StoredRecord(encode_record(record_as_seen(record, viewer, seats)), original.hash)
            for record, original in zip(self.records, self.stored, strict=True)
        ]
        return Replay(stored, None, view=viewer)


def secret_of(replay: Replay) -> bytes:
    if replay.secret is None:
        raise ReplayError("view-only", "This is one side's view. It can be shown, but not re-run.")
    return replay.secret


def timeline_of(replay: Replay, viewer: str | None = REFEREE) -> Timeline:
    return Timeline(replay.records, replay.view if viewer is REFEREE else viewer)


def given_events(record: Record) -> int:
    """How many of a record's events only arrange the opening position of an excerpt."""
    given = record.details.get("given") if record.kind == "start" else 0
    return given if isinstance(given, int) and given > 0 else 0


def record_as_seen(record: Record, viewer: str | None, seats: Sequence[str]) -> Record:
    """What of a record a side with these seats may know."""
    if viewer is REFEREE:
        return record
    own, details = record.seat in seats, record.details
    # The details of a correction and of an excerpt count events, some of which may be secret.
    if record.kind == "correction" or (record.private and not own):
        details = {}
    elif given := given_events(record):
        details = {"given": sum(event.seen_by(viewer) for event in record.events[:given])}
    return replace(
        record,
        events=tuple(event for event in record.events if event.seen_by(viewer)),
        command=record.command if own else None,
        setup=record.setup and replace(record.setup, scenario={}),
        entropy=record.entropy if own else b"",
        details=details,
        actor="seat" if record.actor == "orders" and not own else record.actor,
    )
