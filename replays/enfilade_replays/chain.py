"""Records as they are stored: bytes that are never encoded again, in a keyed hash chain."""

from collections.abc import Iterable, Sequence
from hashlib import blake2b
from typing import Any

import msgspec

from enfilade_engine import Record

encode_record = msgspec.msgpack.Encoder().encode
decode_record = msgspec.msgpack.Decoder(Record).decode
UNREADABLE = (ValueError, msgspec.MsgspecError, RecursionError)
"""What decoding raises for bytes that are not what they should be."""


class StoredRecord(msgspec.Struct, frozen=True, gc=False, forbid_unknown_fields=True):
    """One record of a file or a store."""

    body: bytes
    hash: bytes
    meta: dict[str, Any] = {}
    """Times and request ids, which lie outside the chain."""


def _hasher(secret: bytes) -> blake2b:
    """Keyed, so that a seat can hold a hash as a receipt without learning what the body hides."""
    return blake2b(key=secret, digest_size=32, person=b"enfilade-chain")


def link(secret: bytes, previous: bytes, body: bytes) -> bytes:
    hasher = _hasher(secret)
    hasher.update(previous + body)
    return hasher.digest()


def sound_links(secret: bytes, stored: Sequence[StoredRecord]) -> int:
    """How many records, from the first, have the hash that follows from those before."""
    fresh, previous = _hasher(secret).copy, b""
    for count, record in enumerate(stored):
        hasher = fresh()
        hasher.update(previous + record.body)
        if (previous := hasher.digest()) != record.hash:
            return count
    return len(stored)


def seal(
    records: Iterable[Record],
    secret: bytes,
    previous: bytes = b"",
    meta: dict[str, Any] | None = None,
) -> list[StoredRecord]:
    """`previous` is the hash of the record before the first; the first of a game has none."""
    sealed = []
    for record in records:
        body = encode_record(record)
        previous = link(secret, previous, body)
        sealed.append(StoredRecord(body, previous, meta or {}))
    return sealed
