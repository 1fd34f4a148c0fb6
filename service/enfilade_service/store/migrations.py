"""The schema, as steps that only ever grow in number. A released step is never edited."""

from enfilade_service.store.model import Database, Sql, StoreError

MIGRATIONS = (
    (
        """CREATE TABLE games (
            serial {serial}, id TEXT NOT NULL UNIQUE, secret {bytes} NOT NULL,
            info {bytes} NOT NULL, progress {bytes} NOT NULL, version BIGINT NOT NULL,
            status TEXT NOT NULL, awaited_seat TEXT NOT NULL, due_ms BIGINT)""",
        "CREATE INDEX games_due ON games (due_ms) WHERE due_ms IS NOT NULL",
        """CREATE TABLE records (
            game_id TEXT NOT NULL REFERENCES games (id) ON DELETE CASCADE, version BIGINT NOT NULL,
            body {bytes} NOT NULL, hash {bytes} NOT NULL, meta {bytes} NOT NULL,
            request {bytes}, PRIMARY KEY (game_id, version))""",
        "CREATE INDEX records_by_request ON records (game_id, request) WHERE request IS NOT NULL",
        """CREATE TABLE labels (
            game_id TEXT NOT NULL REFERENCES games (id) ON DELETE CASCADE,
            name TEXT NOT NULL, value TEXT NOT NULL, PRIMARY KEY (game_id, name))""",
        "CREATE INDEX labels_by_value ON labels (name, value)",
        """CREATE TABLE credentials (
            digest {bytes} PRIMARY KEY,
            game_id TEXT NOT NULL REFERENCES games (id) ON DELETE CASCADE,
            holder TEXT NOT NULL, kind TEXT NOT NULL)""",
        "CREATE INDEX credentials_by_game ON credentials (game_id)",
        """CREATE TABLE snapshots (
            game_id TEXT NOT NULL REFERENCES games (id) ON DELETE CASCADE, version BIGINT NOT NULL,
            stamp {bytes} NOT NULL, body {bytes} NOT NULL, PRIMARY KEY (game_id, version))""",
    ),
)


async def migrate(database: Database) -> None:
    def work(sql: Sql) -> None:
        database.lock_schema(sql)
        sql("CREATE TABLE IF NOT EXISTS migrations (number INTEGER PRIMARY KEY)", ())
        applied = len(sql("SELECT number FROM migrations", ()))
        if applied > len(MIGRATIONS):
            message = f"The store has schema {applied}; this release knows {len(MIGRATIONS)}."
            raise StoreError("storage-unavailable", message)
        for number, statements in enumerate(MIGRATIONS[applied:], applied + 1):
            for statement in statements:
                sql(statement.format_map(database.column_types), ())
            sql("INSERT INTO migrations VALUES (?)", (number,))

    await database.write(work)
