"""Durable logs, in SQLite or PostgreSQL."""

from enfilade_service.store.model import (
    Access,
    ConflictError,
    Credential,
    GameInfo,
    GameRow,
    Progress,
    Snapshot,
    Status,
    StoreError,
)
from enfilade_service.store.opening import copy_games, is_postgres, open_store
from enfilade_service.store.store import Store

__all__ = [
    "Access",
    "ConflictError",
    "Credential",
    "GameInfo",
    "GameRow",
    "Progress",
    "Snapshot",
    "Status",
    "Store",
    "StoreError",
    "copy_games",
    "is_postgres",
    "open_store",
]
