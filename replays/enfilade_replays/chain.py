"""Records as they are stored: bytes that are never encoded again, in a keyed hash chain."""

from collections.abc import Iterable
from hashlib import blake2b
from typing import Any

import msgspec

from enfilade_engine import Record

_encode = msgspec.msgpack.Encoder().encode
_decode = msgspec.msgpack.Decoder(Record).decode


class StoredRecord(msgspec.Struct, frozen=True):
    body: bytes
    hash: bytes
    meta: dict[str, Any] = {}
    """Times and request ids, which lie outside the chain."""

    def decode(self) -> Record:
        return _decode(self.body)


def encode_record(record: Record) -> bytes:
    return _encode(record)


def link(secret: bytes, previous: bytes, body: bytes) -> bytes:
    """Keyed, so that a seat can hold it as a receipt without learning what the body hides."""
    return blake2b(previous + body, key=secret, digest_size=32, person=b"enfilade-chain").digest()


def seal(
    records: Iterable[Record],
    secret: bytes,
    previous: bytes = b"",
    meta: dict[str, Any] | None = None,
) -> list[StoredRecord]:
    """`previous` is the hash of the record before the first; the first of a game has none."""
    sealed = []
    for record in records:
        body = _encode(record)
        previous = link(secret, previous, body)
        sealed.append(StoredRecord(body, previous, meta or {}))
    return sealed
