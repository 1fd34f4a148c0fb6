"""The entries of a game's log, and the state at any of them.

A record's state is its parent's state with its own events folded in. Undo, redo and resync need
nothing more than a parent that is not the record before.
"""

from collections.abc import Callable, Iterator, Sequence
from typing import Any, Literal

from msgspec import Struct

from enfilade_engine.kernel.decisions import Command
from enfilade_engine.kernel.events import AnyEvent
from enfilade_engine.kernel.fold import fold
from enfilade_engine.kernel.state import State

RecordKind = Literal[
    "create", "join", "start", "command", "return", "resync", "correction", "concede", "ruling",
    "consent", "setting",
]  # fmt: skip
Actor = Literal["seat", "bot", "orders", "clock", "referee", "system"]
OUT_OF_TURN = frozenset({"join", "consent", "setting"})
"""Records that leave the position alone."""

_SNAPSHOT_EVERY = 48


class Setup(Struct, frozen=True, omit_defaults=True):
    ruleset: str
    commitment: bytes
    scenario: dict[str, Any] = {}
    """Resolved, with all its charts and profiles. No seat is shown it."""
    title: str = ""
    mode: Literal["sandbox", "match"] = "sandbox"
    players: dict[str, str] = {}
    bots: dict[str, str] = {}
    labels: dict[str, str] = {}


class Record(Struct, frozen=True, omit_defaults=True, gc=False):
    version: int
    kind: RecordKind
    actor: Actor
    parent: int
    revision: int
    seat: str = ""
    events: tuple[AnyEvent, ...] = ()
    command: Command | None = None
    """Shown only to its own side: it may tell of plans that the events do not."""
    setup: Setup | None = None
    entropy: bytes = b""
    topic: str = ""
    """Which sort of return, consent or setting it is, such as "undo" or "draw"."""
    details: dict[str, Any] = {}
    reason: str = ""
    private: bool = False
    """Whether its details are shown only to its own side."""


def line_to(records: Sequence[Record], version: int) -> Iterator[Record]:
    """The records that led to a version, latest first, leaving out what was undone."""
    while version:
        record = records[version - 1]
        yield record
        version = record.parent


class Timeline:
    """One viewer's states over a growing log. Its snapshots are only a cache.

    `recall` may give a fresh copy of the state at a version, from snapshots kept elsewhere.
    """

    def __init__(
        self,
        records: Sequence[Record],
        viewer: str | None,
        recall: Callable[[int], State | None] | None = None,
    ) -> None:
        self._records, self._viewer, self._recall = records, viewer, recall
        self._snapshots: dict[int, State] = {}
        self._latest, self._state, self._since_snapshot = 0, State(viewer=viewer), 0

    def at(self, version: int) -> State:
        """The state is lent: it changes with the next call, so copy it to keep it."""
        if not 0 <= version <= len(self._records):
            raise IndexError(f"there is no version {version}")
        missing, base = [], version
        while base and base != self._latest and base not in self._snapshots:
            record = self._records[base - 1]
            if self._recall and record.parent != self._latest and (found := self._recall(base)):
                self._snapshots[base] = found
                break
            missing.append(record)
            base = record.parent
        if base != self._latest:
            self._state = self._snapshots[base].copy() if base else State(viewer=self._viewer)
            self._since_snapshot = 0
        self._latest = -1
        for record in reversed(missing):
            fold(self._state, record.events)
            self._since_snapshot += 1
            if self._since_snapshot >= _SNAPSHOT_EVERY:
                self._snapshots[record.version], self._since_snapshot = self._state.copy(), 0
        self._latest = version
        return self._state
