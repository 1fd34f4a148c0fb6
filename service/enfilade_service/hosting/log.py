"""A game's records in a server's memory. Old ones are read from the store when first asked for."""

from collections.abc import Callable, Iterable, Sequence
from copy import copy
from typing import Any, overload

from msgspec import Struct

from enfilade_engine import Record, Refusal, State
from enfilade_replays import StoredRecord
from enfilade_replays.chain import UNREADABLE, decode_record
from enfilade_service.hosting.snapshots import state_in
from enfilade_service.store import Snapshot, StoreError

_PAGE = 64
ReadPage = Callable[[int, int], tuple[Sequence[StoredRecord], Sequence[Snapshot]]]
"""Gives what is stored after one version and up to another."""


class Seal(Struct, frozen=True, gc=False):
    hash: bytes
    meta: dict[str, Any]


def page_start(version: int) -> int:
    """The version after which the page that holds this one begins."""
    return (version - 1) // _PAGE * _PAGE


def deleted() -> Refusal:
    return Refusal("no-such-game", "The game has been deleted.")


class Log(Sequence[Record]):
    """Its maps are by version. A record's bytes are held only until it is decoded.

    It must be given its last page to `keep`; only full pages are read from the store.
    """

    def __init__(self, length: int, read_page: ReadPage) -> None:
        self._length, self._read_page = length, read_page
        self._records: dict[int, Record | bytes] = {}
        self._seals: dict[int, Seal] = {}
        self._snapshots: dict[int, Snapshot] = {}

    def __len__(self) -> int:
        return self._length

    @overload
    def __getitem__(self, index: int) -> Record: ...
    @overload
    def __getitem__(self, index: slice) -> list[Record]: ...
    def __getitem__(self, index: int | slice) -> Record | list[Record]:
        if isinstance(index, slice):
            return [self[each] for each in range(*index.indices(self._length))]
        version = (index if index >= 0 else index + self._length) + 1
        if not 0 < version <= self._length:
            raise IndexError(f"there is no version {version}")
        if version not in self._records:
            self._read_page_of(version)
        if isinstance(record := self._records[version], bytes):
            record = self._records[version] = _decoded(version, record)
        return record

    def __setitem__(self, index: int, record: Record) -> None:
        """Only for an equal record that takes less memory."""
        self._records[index + 1] = record

    def append(self, record: Record) -> None:
        self._length += 1
        self._records[self._length] = record

    def extend(self, records: Iterable[Record]) -> None:
        for record in records:
            self.append(record)

    def seal(self, version: int) -> Seal:
        if version not in self._seals:
            self._read_page_of(version)
        return self._seals[version]

    def recall(self, viewer: str | None, version: int) -> State | None:
        if version not in self._records:
            self._read_page_of(version)
        snapshot = self._snapshots.get(version)
        return state_in(snapshot, viewer) if snapshot else None

    def keep(self, after: int, stored: Iterable[StoredRecord]) -> None:
        for version, entry in enumerate(stored, after + 1):
            self._seals.setdefault(version, Seal(entry.hash, entry.meta))
            self._records.setdefault(version, entry.body)

    def keep_snapshot(self, snapshot: Snapshot) -> None:
        self._snapshots[snapshot.version] = snapshot

    def so_far(self) -> "Log":
        """One that does not grow with this, for another thread to read."""
        return copy(self)

    def _read_page_of(self, version: int) -> None:
        after = page_start(version)
        stored, snapshots = self._read_page(after, after + _PAGE)
        if not stored:
            raise deleted()
        if len(stored) < _PAGE:
            raise StoreError("storage-damaged", "The stored game is damaged. It lacks a record.")
        for snapshot in snapshots:
            self.keep_snapshot(snapshot)
        self.keep(after, stored)


def decode_all(after: int, stored: Iterable[StoredRecord]) -> list[Record]:
    return [_decoded(version, entry.body) for version, entry in enumerate(stored, after + 1)]


def _decoded(version: int, body: bytes) -> Record:
    try:
        return decode_record(body)
    except UNREADABLE as error:
        message = f"The stored game is damaged. Record {version} is unreadable: {error}"
        raise StoreError("storage-damaged", message) from None
