"""What a store keeps. The structs are stored as msgpack, so their names and defaults are fixed."""

from collections.abc import Callable, Sequence
from typing import Any, Literal, NamedTuple, Protocol, TypeVar

from msgspec import Struct

from enfilade_engine import Result

T = TypeVar("T")
Status = Literal["waiting", "playing", "finished"]
Sql = Callable[[str, Sequence[Any]], list[Any]]
"""Runs one statement, whose parameters are written `?`, and gives its rows."""


class StoreError(Exception):
    """`code` is storage-unavailable, storage-full or storage-damaged."""

    def __init__(self, code: str, message: str) -> None:
        super().__init__(message)
        self.code = code


class ConflictError(Exception):
    """Another writer got there first. Nothing was written."""


class GameInfo(Struct, frozen=True, omit_defaults=True):
    """Fixed at creation. A fork or an import has its own, whatever its first record says."""

    ruleset: str
    title: str
    mode: Literal["sandbox", "match"]
    seats: dict[str, str]
    """Each seat's side."""
    created_ms: int
    commitment: bytes
    nonce: bytes
    fingerprint: bytes
    """Of the request that created it, to tell a retry from a reused request id."""
    labels: dict[str, str] = {}
    bots: dict[str, str] = {}
    players: dict[str, str] = {}
    referee: str = ""
    clock_ms: int = 0


class Progress(Struct, frozen=True, omit_defaults=True):
    """A summary of the log, for listings."""

    version: int
    status: Status
    awaited_seat: str = ""
    due_ms: int | None = None
    """When some server should next play a move for a bot, an order or the clock."""
    joined: dict[str, str] = {}
    result: Result | None = None


class GameRow(NamedTuple):
    id: str
    secret: bytes
    info: GameInfo
    progress: Progress
    serial: int = 0
    """Given by the store in order of creation, and never reused."""


class Credential(NamedTuple):
    digest: bytes
    holder: str
    kind: Literal["token", "invitation"] = "token"


class Access(NamedTuple):
    """A credential's holder, and how far its game had got when it was checked."""

    game_id: str
    holder: str
    kind: str
    version: int
    serial: int


class Snapshot(NamedTuple):
    """Only a cache. Its body means something only to the code whose stamp it bears."""

    version: int
    stamp: bytes
    body: bytes


class Database(Protocol):
    """What differs between SQLite and PostgreSQL. Work runs in one transaction, or not at all."""

    column_types: dict[str, str]

    async def peek(self, work: Callable[[Sql], T]) -> T:
        """A read of a row or two."""

    async def read(self, work: Callable[[Sql], T]) -> T: ...

    def read_now(self, work: Callable[[Sql], T]) -> T:
        """A small read that blocks its thread, for code that cannot await."""

    async def write(self, work: Callable[[Sql], T], changed: str = "") -> T:
        """Returns once the work is durable, and tells other servers of the `changed` game."""

    def lock_schema(self, sql: Sql) -> None: ...

    def listen(self, on_change: Callable[[str], None]) -> None: ...

    async def close(self) -> None: ...
