"""Opening a store by its address, and copying one into another."""

from enfilade_service.store.migrations import migrate
from enfilade_service.store.model import ConflictError, Database, StoreError
from enfilade_service.store.sqlite import SqliteDatabase
from enfilade_service.store.store import Store


def is_postgres(address: str) -> bool:
    return address.startswith(("postgresql://", "postgres://"))


async def open_store(address: str) -> Store:
    """A SQLite file or a `postgresql://` URL. It is created or migrated as need be."""
    database = _postgres(address) if is_postgres(address) else SqliteDatabase(address)
    try:
        await migrate(database)
    except BaseException:
        await database.close()
        raise
    return Store(database)


def _postgres(url: str) -> Database:
    try:
        from enfilade_service.store.postgres import PostgresDatabase
    except ImportError:
        message = "PostgreSQL needs Enfilade's `postgres` extra, which is not installed."
        raise StoreError("storage-unavailable", message) from None
    return PostgresDatabase(url)


async def copy_games(source: Store, target: Store) -> tuple[int, list[str]]:
    """Copies each game as it stands, while servers play on. Gives the count, and those skipped.

    A game that the target already has is skipped, never overwritten.
    """
    copied, skipped, after = 0, [], 0
    while rows := await source.games(after, 100):
        after = rows[-1].serial
        for listed in rows:
            row, credentials = listed, await source.credentials(listed.id)
            # Claiming a seat changes the log and the credentials together, so read them as a pair.
            while (
                latest := await source.game(row.id)
            ) and latest.progress.joined != row.progress.joined:
                row, credentials = latest, await source.credentials(row.id)
            records = await source.records(row.id, 0, row.progress.version)
            if latest is None or len(records) < row.progress.version:
                continue
            try:
                await target.create(row, records, credentials)
                copied += 1
            except ConflictError:
                skipped.append(row.id)
    return copied, skipped
