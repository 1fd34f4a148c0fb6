"""Adding records to logs: one game's, or many games' in two statements."""

from collections.abc import Sequence
from hashlib import blake2b
from itertools import chain
from typing import Any

from msgspec import Struct
from msgspec.msgpack import encode

from enfilade_replays import StoredRecord
from enfilade_service.store.model import ConflictError, Progress, Sql

Row = tuple[Any, ...]
_INSERT = "INSERT INTO records (game_id, version, body, hash, meta, request) VALUES "


class Append(Struct):
    """Work that raises `ConflictError` unless the game is at the expected version."""

    update: Row
    """The columns of the game's progress, its id, and the expected version."""
    records: Sequence[Row]

    @classmethod
    def of(cls, game_id: str, records: Sequence[StoredRecord], progress: Progress) -> "Append":
        expected = progress.version - len(records)
        update = (*progress_columns(progress), game_id, expected)
        return cls(update, record_rows(game_id, expected, records))

    def __call__(self, sql: Sql) -> None:
        if not sql(
            "UPDATE games SET progress = ?, version = ?, status = ?, awaited_seat = ?, due_ms = ?"
            " WHERE id = ? AND version = ? RETURNING 1",
            self.update,
        ):
            raise ConflictError
        insert_records(sql, self.records)


def append_together(sql: Sql, appends: Sequence[Append]) -> None:
    """In SQLite's dialect. Raises `ConflictError` if any one of them would."""
    updates = [append.update for append in appends]
    sql(
        "UPDATE games SET (progress, version, status, awaited_seat, due_ms)"
        " = (column1, column2, column3, column4, column5)"
        f" FROM (VALUES {_blanks(updates)}) WHERE id = column6 AND version = column7",
        [*chain.from_iterable(updates)],
    )
    if sql("SELECT changes()", ()) != [(len(appends),)]:
        raise ConflictError
    rows = [row for append in appends for row in append.records]
    sql(_INSERT + _blanks(rows), [*chain.from_iterable(rows)])


def insert_records(sql: Sql, rows: Sequence[Row]) -> None:
    for row in rows:
        sql(_INSERT + "(?, ?, ?, ?, ?, ?)", row)


def progress_columns(progress: Progress) -> Row:
    summary = (progress.version, progress.status, progress.awaited_seat, progress.due_ms)
    return encode(progress), *summary


def record_rows(game_id: str, after: int, records: Sequence[StoredRecord]) -> list[Row]:
    rows = []
    for version, record in enumerate(records, after + 1):
        meta = record.meta
        request = request_key(meta["holder"], meta["request"]) if "request" in meta else None
        rows.append((game_id, version, record.body, record.hash, encode(meta), request))
    return rows


def request_key(holder: str, request_id: str) -> bytes:
    """It is stored, so it may never change."""
    return blake2b(f"{holder}\0{request_id}".encode(), digest_size=16).digest()


def _blanks(rows: Sequence[Row]) -> str:
    return ",".join([f"({','.join('?' * len(rows[0]))})"] * len(rows))
