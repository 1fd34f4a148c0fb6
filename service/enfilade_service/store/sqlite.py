"""SQLite, with every write that is waiting committed under one sync."""

import asyncio
import os
import sqlite3
import threading
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from typing import Any

from enfilade_service.store.appends import Append, append_together
from enfilade_service.store.model import Sql, StoreError, T

Work = Callable[[Sql], Any]
Job = tuple[Work, "asyncio.Future[Any]"]
_MOST_ROWS_TOGETHER = 1000


class SqliteDatabase:
    column_types = {"bytes": "BLOB", "serial": "INTEGER PRIMARY KEY AUTOINCREMENT"}

    def __init__(self, path: str) -> None:
        try:
            # The file holds the secrets of live games.
            if not os.path.exists(path):
                os.close(os.open(path, os.O_CREAT | os.O_RDWR, 0o600))
            self._writer, self._reader, self._peeker = (_connect(path) for _ in range(3))
        except (OSError, sqlite3.Error) as error:
            raise StoreError(
                "storage-unavailable", f"Cannot open the store {path}: {error}"
            ) from None
        self._writing = ThreadPoolExecutor(1, "store-write")
        self._reading = ThreadPoolExecutor(1, "store-read")
        self._peeking = threading.Lock()
        self._waiting: list[Job] = []
        self._committer: asyncio.Task[None] | None = None

    async def peek(self, work: Callable[[Sql], T]) -> T:
        # In WAL mode a reader never waits, and a thread would cost more than the query.
        return self.read_now(work)

    def read_now(self, work: Callable[[Sql], T]) -> T:
        with self._peeking:
            return _run(self._peeker, work)

    async def read(self, work: Callable[[Sql], T]) -> T:
        return await asyncio.get_running_loop().run_in_executor(
            self._reading, _run, self._reader, work
        )

    async def write(self, work: Callable[[Sql], T], changed: str = "") -> T:
        done: asyncio.Future[T] = asyncio.get_running_loop().create_future()
        self._waiting.append((work, done))
        if self._committer is None or self._committer.done():
            self._committer = asyncio.create_task(self._commit_waiting())
        return await done

    def lock_schema(self, sql: Sql) -> None:
        """Every write already holds the only write lock."""

    def listen(self, on_change: Callable[[str], None]) -> None:
        """SQLite cannot notify. Watchers also poll, which covers a second process."""

    async def close(self) -> None:
        if self._committer:
            await self._committer
        for executor in (self._writing, self._reading):
            executor.shutdown()
        for connection in (self._peeker, self._reader, self._writer):
            connection.close()

    async def _commit_waiting(self) -> None:
        while self._waiting:
            jobs, self._waiting = self._waiting, []
            outcomes = await asyncio.get_running_loop().run_in_executor(
                self._writing, self._commit, [work for work, _ in jobs]
            )
            for (_, done), outcome in zip(jobs, outcomes, strict=True):
                if done.cancelled():
                    continue
                if isinstance(outcome, Exception):
                    done.set_exception(outcome)
                else:
                    done.set_result(outcome)

    def _commit(self, works: list[Work]) -> list[Any]:
        writer = self._writer
        try:
            writer.execute("BEGIN IMMEDIATE")
            appended = self._append_together(works)
            outcomes = [
                None if appended and isinstance(work, Append) else self._attempt(work)
                for work in works
            ]
            writer.execute("COMMIT")
        except sqlite3.Error as error:
            with suppress(sqlite3.Error):
                writer.execute("ROLLBACK")
            return [_translated(error) for _ in works]
        return outcomes

    def _append_together(self, works: list[Work]) -> bool:
        """Each statement waits for the interpreter's lock, so a few large ones are much faster."""
        appends = [work for work in works if isinstance(work, Append)]
        if not 1 < sum(len(append.records) for append in appends) <= _MOST_ROWS_TOGETHER:
            return False
        return self._attempt(lambda sql: append_together(sql, appends)) is None

    def _attempt(self, work: Work) -> Any:
        """Gives what the work gives or, having taken it back, what it raised."""
        self._writer.execute("SAVEPOINT job")
        try:
            return work(_sql(self._writer))
        except sqlite3.OperationalError:
            raise
        except Exception as refused:
            self._writer.execute("ROLLBACK TO job")
            return _translated(refused) if isinstance(refused, sqlite3.Error) else refused


def _connect(path: str) -> sqlite3.Connection:
    # An absolute path keeps names such as ":memory:" from meaning a private database.
    connection = sqlite3.connect(
        os.path.abspath(path), isolation_level=None, check_same_thread=False
    )
    for pragma in (
        "journal_mode = WAL",
        "synchronous = FULL",
        "foreign_keys = ON",
        "temp_store = MEMORY",
    ):
        connection.execute(f"PRAGMA {pragma}")
    return connection


def _sql(connection: sqlite3.Connection) -> Sql:
    return lambda statement, values: connection.execute(statement, values).fetchall()


def _run(connection: sqlite3.Connection, work: Callable[[Sql], T]) -> T:
    try:
        return work(_sql(connection))
    except sqlite3.Error as error:
        raise _translated(error) from None


def _translated(error: sqlite3.Error) -> StoreError:
    if getattr(error, "sqlite_errorcode", None) == sqlite3.SQLITE_FULL:
        return StoreError("storage-full", "The store's disk is full. Nothing was changed.")
    return StoreError("storage-unavailable", f"The store is unavailable: {error}.")
