"""Games, their logs and their credentials, in either database."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

import msgspec

from enfilade_replays.chain import StoredRecord
from enfilade_service.store.appends import (
    Append,
    insert_records,
    progress_columns,
    record_rows,
    request_key,
)
from enfilade_service.store.model import (
    Access,
    ConflictError,
    Credential,
    Database,
    GameInfo,
    GameRow,
    Progress,
    Snapshot,
    Sql,
)

_encode = msgspec.msgpack.encode
_decode = msgspec.msgpack.decode
_GAME = "SELECT id, secret, info, progress, serial FROM games"
_SNAPSHOTS = (
    "SELECT version, stamp, body FROM snapshots WHERE game_id = ? AND stamp = ? AND version <= ?"
)


class Store:
    def __init__(self, database: Database) -> None:
        self._database = database

    async def create(
        self,
        row: GameRow,
        records: Sequence[StoredRecord],
        credentials: Sequence[Credential],
        snapshot: Snapshot | None = None,
    ) -> int:
        """Gives the game's serial number, or raises `ConflictError` if its id is taken."""

        def work(sql: Sql) -> int:
            inserted = sql(
                "INSERT INTO games"
                " (id, secret, info, progress, version, status, awaited_seat, due_ms)"
                " VALUES (?, ?, ?, ?, ?, ?, ?, ?) ON CONFLICT (id) DO NOTHING RETURNING serial",
                (row.id, row.secret, _encode(row.info), *progress_columns(row.progress)),
            )
            if not inserted:
                raise ConflictError
            for label in row.info.labels.items():
                sql("INSERT INTO labels VALUES (?, ?, ?)", (row.id, *label))
            insert_records(sql, record_rows(row.id, 0, records))
            _keep_snapshot(sql, row.id, snapshot)
            _insert_credentials(sql, row.id, credentials)
            return int(inserted[0][0])

        return await self._database.write(work)

    async def append(
        self,
        game_id: str,
        records: Sequence[StoredRecord],
        progress: Progress,
        swap: tuple[bytes, Credential] | None = None,
        snapshot: Snapshot | None = None,
    ) -> None:
        """Raises `ConflictError` unless the records are next in the log.

        `swap` uses up the credential with a digest, and grants another, in the same transaction.
        """
        append = Append.of(game_id, records, progress)

        def with_the_rest(sql: Sql) -> None:
            append(sql)
            _keep_snapshot(sql, game_id, snapshot)
            if swap:
                if not sql("DELETE FROM credentials WHERE digest = ? RETURNING 1", swap[:1]):
                    raise ConflictError
                _insert_credentials(sql, game_id, swap[1:])

        work: Callable[[Sql], None] = with_the_rest if swap or snapshot else append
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
        return await self._database.read(lambda sql: _records(sql, game_id, after, until))

    def page(
        self, game_id: str, serial: int, stamp: bytes, after: int, until: int
    ) -> tuple[list[StoredRecord], list[Snapshot]]:
        """A few records and their snapshots, or none if the game has gone. It blocks."""

        def work(sql: Sql) -> tuple[list[StoredRecord], list[Snapshot]]:
            records = _records(sql, game_id, after, until)
            found = sql(f"{_SNAPSHOTS} AND version > ?", (game_id, stamp, until, after))
            # Asked last, since a deleted game's id can come back but its serial cannot.
            if not sql("SELECT 1 FROM games WHERE serial = ?", (serial,)):
                return [], []
            return records, [Snapshot(*row) for row in found]

        return self._database.read_now(work)

    async def last_snapshot(self, game_id: str, until: int, stamp: bytes) -> Snapshot | None:
        query = f"{_SNAPSHOTS} ORDER BY version DESC LIMIT 1"
        found = await self._database.peek(lambda sql: sql(query, (game_id, stamp, until)))
        return Snapshot(*found[0]) if found else None

    async def answer_to(self, game_id: str, holder: str, request_id: str) -> range:
        """The versions that a request appended, if any."""
        query = "SELECT version FROM records WHERE game_id = ? AND request = ?"
        key = request_key(holder, request_id)
        found = await self._database.peek(lambda sql: sql(query, (game_id, key)))
        return range(min(found)[0], max(found)[0] + 1) if found else range(0)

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


def _game_row(row: Sequence[Any]) -> GameRow:
    return GameRow(
        row[0], row[1], _decode(row[2], type=GameInfo), _decode(row[3], type=Progress), row[4]
    )


def _records(sql: Sql, game_id: str, after: int, until: int) -> list[StoredRecord]:
    rows = sql(
        "SELECT body, hash, meta FROM records"
        " WHERE game_id = ? AND version > ? AND version <= ? ORDER BY version",
        (game_id, after, until),
    )
    return [StoredRecord(body, digest, _decode(meta)) for body, digest, meta in rows]


def _keep_snapshot(sql: Sql, game_id: str, snapshot: Snapshot | None) -> None:
    """Those of other code go, since nobody will read them again."""
    if snapshot:
        sql("DELETE FROM snapshots WHERE game_id = ? AND stamp <> ?", (game_id, snapshot.stamp))
        sql(
            "INSERT INTO snapshots VALUES (?, ?, ?, ?) ON CONFLICT DO NOTHING", (game_id, *snapshot)
        )


def _insert_credentials(sql: Sql, game_id: str, credentials: Sequence[Credential]) -> None:
    for digest, holder, kind in credentials:
        sql("INSERT INTO credentials VALUES (?, ?, ?, ?)", (digest, game_id, holder, kind))
