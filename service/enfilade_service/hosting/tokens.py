"""Tokens and invitations. Only their hashes are ever stored."""

import secrets
from base64 import urlsafe_b64encode
from hashlib import blake2b, sha256

from enfilade_engine import Refusal

REFEREE_HOLDER = "referee"
SPECTATOR_HOLDER = "spectator"
_SHORTEST_REQUEST_ID = 16


def digest_of(token: str) -> bytes:
    return sha256(token.encode(errors="replace")).digest()


def fresh_token() -> str:
    return "t" + secrets.token_urlsafe(32)


def derived_token(nonce: bytes, *parts: str) -> str:
    """The same again for a retried request, though the store holds too little to rebuild it."""
    digest = blake2b("\0".join(parts).encode(), key=nonce, digest_size=32).digest()
    return "t" + urlsafe_b64encode(digest).decode().rstrip("=")


def unguessable(request_id: str) -> str:
    """The id of a request that gives out tokens; a fresh one if the client sent none."""
    if request_id and len(request_id) < _SHORTEST_REQUEST_ID:
        message = f"This request_id guards tokens: use {_SHORTEST_REQUEST_ID}+ random characters."
        raise Refusal("weak-request-id", message)
    return request_id or fresh_token()


def game_id_for(request_id: str) -> str:
    return blake2b(request_id.encode(), digest_size=10, person=b"enfilade-game").hexdigest()
