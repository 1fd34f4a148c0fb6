"""Games, their logs and their credentials, in either database."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

import msgspec

from enfilade_replays.chain import StoredRecord
from enfilade_service.store.model import (
    Access,
    ConflictError,
    Credential,
    Database,
    GameInfo,
    GameRow,
    Progress,
    Sql,
)

_encode = msgspec.msgpack.encode
_decode = msgspec.msgpack.decode
_GAME = "SELECT id, secret, info, progress, serial FROM games"


class Store:
    def __init__(self, database: Database) -> None:
        self._database = database

    async def create(
        self, row: GameRow, records: Sequence[StoredRecord], credentials: Sequence[Credential]
    ) -> int:
        """Gives the game's serial number, or raises `ConflictError` if its id is taken."""

        def work(sql: Sql) -> int:
            inserted = sql(
                "INSERT INTO games"
                " (id, secret, info, progress, version, status, awaited_seat, due_ms)"
                " VALUES (?, ?, ?, ?, ?, ?, ?, ?) ON CONFLICT (id) DO NOTHING RETURNING serial",
                (row.id, row.secret, _encode(row.info), *_progress_columns(row.progress)),
            )
            if not inserted:
                raise ConflictError
            for label in row.info.labels.items():
                sql("INSERT INTO labels VALUES (?, ?, ?)", (row.id, *label))
            _insert_records(sql, row.id, 0, records)
            _insert_credentials(sql, row.id, credentials)
            return int(inserted[0][0])

        return await self._database.write(work)

    async def append(
        self,
        game_id: str,
        records: Sequence[StoredRecord],
        progress: Progress,
        swap: tuple[bytes, Credential] | None = None,
    ) -> None:
        """Raises `ConflictError` unless the records are next in the log.

        `swap` uses up the credential with a digest, and grants another, in the same transaction.
        """
        expected = progress.version - len(records)

        def work(sql: Sql) -> None:
            if not sql(
                "UPDATE games"
                " SET progress = ?, version = ?, status = ?, awaited_seat = ?, due_ms = ?"
                " WHERE id = ? AND version = ? RETURNING 1",
                (*_progress_columns(progress), game_id, expected),
            ):
                raise ConflictError
            _insert_records(sql, game_id, expected, records)
            if swap:
                if not sql("DELETE FROM credentials WHERE digest = ? RETURNING 1", swap[:1]):
                    raise ConflictError
                _insert_credentials(sql, game_id, swap[1:])

        await self._database.write(work, game_id)

    async def reissue(
        self, game_id: str, credential: Credential, only: bytes | None = None
    ) -> bool:
        """Replaces the holder's token, if it has one and that has the digest `only`, if given."""

        def work(sql: Sql) -> bool:
            return bool(
                sql(
                    "UPDATE credentials SET digest = ? WHERE game_id = ? AND holder = ?"
                    " AND kind = 'token' AND digest = COALESCE(?, digest) RETURNING 1",
                    (credential.digest, game_id, credential.holder, only),
                )
            )

        return await self._database.write(work, game_id)

    async def delete(self, game_id: str) -> bool:
        statement = "DELETE FROM games WHERE id = ? RETURNING 1"
        return await self._database.write(lambda sql: bool(sql(statement, (game_id,))), game_id)

    async def access(self, digest: bytes) -> Access | None:
        query = (
            "SELECT id, holder, kind, version, serial FROM credentials"
            " JOIN games ON id = game_id WHERE digest = ?"
        )
        found = await self._database.peek(lambda sql: sql(query, (digest,)))
        return Access(*found[0]) if found else None

    async def credentials(self, game_id: str) -> list[Credential]:
        query = "SELECT digest, holder, kind FROM credentials WHERE game_id = ? ORDER BY holder"
        return [
            Credential(*row)
            for row in await self._database.read(lambda sql: sql(query, (game_id,)))
        ]

    async def game(self, game_id: str) -> GameRow | None:
        found = await self._database.peek(lambda sql: sql(f"{_GAME} WHERE id = ?", (game_id,)))
        return _game_row(found[0]) if found else None

    async def records(self, game_id: str, after: int, until: int) -> list[StoredRecord]:
        def work(sql: Sql) -> list[StoredRecord]:
            rows = sql(
                "SELECT body, hash, meta FROM records"
                " WHERE game_id = ? AND version > ? AND version <= ? ORDER BY version",
                (game_id, after, until),
            )
            return [StoredRecord(body, digest, _decode(meta)) for body, digest, meta in rows]

        return await self._database.read(work)

    async def games(
        self,
        after_serial: int,
        limit: int,
        labels: Mapping[str, str] | None = None,
        status: str = "",
        awaited_seat: str = "",
    ) -> list[GameRow]:
        query = f"{_GAME} WHERE serial > ?"
        values: list[object] = [after_serial]
        for column, value in (("status", status), ("awaited_seat", awaited_seat)):
            if value:
                query += f" AND {column} = ?"
                values.append(value)
        for label in (labels or {}).items():
            query += " AND id IN (SELECT game_id FROM labels WHERE name = ? AND value = ?)"
            values += label
        query += " ORDER BY serial LIMIT ?"
        rows = await self._database.read(lambda sql: sql(query, (*values, limit)))
        return [_game_row(row) for row in rows]

    async def due(self, now_ms: int) -> list[str]:
        query = "SELECT id FROM games WHERE due_ms <= ? ORDER BY due_ms LIMIT 1000"
        return [row[0] for row in await self._database.read(lambda sql: sql(query, (now_ms,)))]

    def listen(self, on_change: Callable[[str], None]) -> None:
        """Reports, without any guarantee, the games that other servers change."""
        self._database.listen(on_change)

    async def close(self) -> None:
        await self._database.close()


def _progress_columns(progress: Progress) -> tuple[object, ...]:
    return (
        _encode(progress),
        progress.version,
        progress.status,
        progress.awaited_seat,
        progress.due_ms,
    )


def _game_row(row: Sequence[Any]) -> GameRow:
    return GameRow(
        row[0], row[1], _decode(row[2], type=GameInfo), _decode(row[3], type=Progress), row[4]
    )


def _insert_records(sql: Sql, game_id: str, after: int, records: Sequence[StoredRecord]) -> None:
    for version, record in enumerate(records, after + 1):
        values = (game_id, version, record.body, record.hash, _encode(record.meta))
        sql("INSERT INTO records VALUES (?, ?, ?, ?, ?)", values)


def _insert_credentials(sql: Sql, game_id: str, credentials: Sequence[Credential]) -> None:
    for digest, holder, kind in credentials:
        sql("INSERT INTO credentials VALUES (?, ?, ?, ?)", (digest, game_id, holder, kind))
