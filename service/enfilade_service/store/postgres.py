"""PostgreSQL, for several servers on one database."""

import asyncio
import threading
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from typing import Any

import psycopg

from enfilade_service.store.model import Sql, StoreError, T

_CONNECTIONS = 8
_CHANNEL = "enfilade_games"
_SCHEMA_LOCK = 0x656E66696C616465
_OPTIONS: dict[str, Any] = {"connect_timeout": 5, "tcp_user_timeout": 15_000, "keepalives_idle": 10}


class PostgresDatabase:
    column_types = {"bytes": "BYTEA", "serial": "BIGINT GENERATED ALWAYS AS IDENTITY PRIMARY KEY"}

    def __init__(self, url: str) -> None:
        self._url = url
        self._threads = ThreadPoolExecutor(_CONNECTIONS, "store")
        self._connections: dict[int, psycopg.Connection[Any]] = {}
        self._listener: asyncio.Task[None] | None = None

    async def peek(self, work: Callable[[Sql], T]) -> T:
        return await self.read(work)

    async def read(self, work: Callable[[Sql], T]) -> T:
        return await asyncio.get_running_loop().run_in_executor(
            self._threads, self._run, work, None
        )

    def read_now(self, work: Callable[[Sql], T]) -> T:
        return self._run(work, None)

    async def write(self, work: Callable[[Sql], T], changed: str = "") -> T:
        return await asyncio.get_running_loop().run_in_executor(
            self._threads, self._run, work, changed
        )

    def lock_schema(self, sql: Sql) -> None:
        sql("SELECT pg_advisory_xact_lock(?)", (_SCHEMA_LOCK,))

    def listen(self, on_change: Callable[[str], None]) -> None:
        self._listener = asyncio.create_task(self._relay(on_change))

    async def close(self) -> None:
        if self._listener:
            self._listener.cancel()
            await asyncio.gather(self._listener, return_exceptions=True)
        await asyncio.to_thread(self._threads.shutdown)
        for connection in self._connections.values():
            connection.close()

    async def _relay(self, on_change: Callable[[str], None]) -> None:
        while True:
            with suppress(psycopg.Error):
                connecting = psycopg.AsyncConnection.connect(self._url, autocommit=True, **_OPTIONS)
                async with await connecting as connection:
                    await connection.execute(f"LISTEN {_CHANNEL}")
                    async for notice in connection.notifies():
                        on_change(notice.payload)
            await asyncio.sleep(1)

    def _run(self, work: Callable[[Sql], T], changed: str | None, *, retry: bool = True) -> T:
        """`changed` is None for a read."""
        thread, may_have_committed = threading.get_ident(), False
        was_connected = thread in self._connections
        try:
            if not was_connected:
                self._connections[thread] = psycopg.connect(self._url, autocommit=True, **_OPTIONS)
            connection = self._connections[thread]
            if changed is None:
                return work(_sql(connection))
            with connection.transaction():
                outcome = work(_sql(connection))
                if changed:
                    connection.execute("SELECT pg_notify(%s, %s)", (_CHANNEL, changed))
                may_have_committed = True
            return outcome
        except psycopg.errors.DiskFull:
            raise StoreError(
                "storage-full", "The store's disk is full. Nothing was changed."
            ) from None
        except psycopg.Error as error:
            if broken := self._connections.pop(thread, None):
                broken.close()
            # A connection that sat idle through a restart fails once, though the database is back.
            if retry and was_connected and not may_have_committed:
                return self._run(work, changed, retry=False)
            # The driver's own words may quote the address, password and all.
            message = f"The database is unavailable ({type(error).__name__}). Try again."
            raise StoreError("storage-unavailable", message) from None


def _sql(connection: psycopg.Connection[Any]) -> Sql:
    def run(statement: str, values: Sequence[Any]) -> list[Any]:
        cursor = connection.execute(statement.replace("?", "%s"), values)
        return cursor.fetchall() if cursor.description else []

    return run
