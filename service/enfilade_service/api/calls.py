"""One call in progress: who is making it, and what they may do."""

import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from hashlib import blake2b
from hmac import compare_digest
from typing import Any

from google.protobuf.message import Message

from enfilade.v1 import games_pb2
from enfilade_engine import Refusal
from enfilade_service.api.throttle import Throttle
from enfilade_service.hosting.host import Host
from enfilade_service.hosting.hosted import Hosted, Request
from enfilade_service.hosting.tokens import REFEREE_HOLDER, SPECTATOR_HOLDER, digest_of
from enfilade_service.store import Access
from enfilade_service.wire.games import fill_record

MOST_LABELS = 32
LONGEST_TEXT = 200


@dataclass
class Call:
    host: Host
    throttle: Throttle
    method: str
    peer: str
    token: str = field(default="", repr=False)
    operator_key: str = field(default="", repr=False)
    logged: dict[str, object] = field(default_factory=dict)

    async def access(self, game_id: str, *, counted: bool = True) -> Access:
        """The same refusal for a wrong token and a wrong game, so neither can be probed."""
        digest = digest_of(self.token)
        access = await self.host.store.access(digest) if self.token else None
        if access is None or access.game_id != game_id or access.kind != "token":
            self.count_by_address()
            raise Refusal("bad-token", "This call needs a valid token for that game.")
        if counted:
            self.throttle.count(digest)
        self.logged |= {"game": game_id, "seat": access.holder, "version": access.version}
        return access

    def count_by_address(self) -> None:
        self.throttle.count(self.peer)

    @property
    def is_operator(self) -> bool:
        key = self.host.settings.operator_key
        return bool(key) and compare_digest(digest_of(key), digest_of(self.operator_key))

    def require_operator(self) -> None:
        """A server with no operator key is on loopback, and trusts its callers."""
        self.count_by_address()
        if self.host.settings.operator_key and not self.is_operator:
            raise Refusal("bad-operator-key", "This call needs the server's operator key.")

    async def change(
        self,
        request: Any,
        act: Callable[[Hosted, str], object],
        *allowed: str,
        ends_game: bool = False,
    ) -> games_pb2.Change:
        """`allowed` names who may make the change: "seat", "referee" or both."""
        await self.host.wait_for_wave()
        access = await self.access(request.game_id)
        holder = access.holder
        role = holder if holder in (REFEREE_HOLDER, SPECTATOR_HOLDER) else "seat"
        if role not in allowed:
            raise Refusal("forbidden", f"This call is for a {' or a '.join(allowed)}.")

        def reply(hosted: Hosted, versions: range) -> games_pb2.Change:
            last = versions[-1] if versions else hosted.game.version
            self.logged["version"] = last
            state = hosted.game.view(hosted.viewer(holder), last)
            change = games_pb2.Change()
            change.receipt.version, change.receipt.hash = last, hosted.log.seal(last).hash
            for version in versions:
                fill_record(hosted, version, state, change.records.add())
            return change

        keyed = Request(
            holder, text(request.request_id, "request_id"), fingerprint(request), ends_game
        )
        return await self.host.change(access, keyed, lambda hosted: act(hosted, holder), reply)


def fingerprint(request: Message) -> bytes:
    content = request.DESCRIPTOR.name.encode() + request.SerializeToString(deterministic=True)
    return blake2b(content, digest_size=8).digest()


def text(value: str, what: str, longest: int = LONGEST_TEXT) -> str:
    if len(value) > longest:
        raise Refusal("too-large", f"The {what} is longer than {longest} characters.")
    if "\0" in value:
        raise Refusal("bad-text", f"The {what} holds a NUL character.")
    return value


def labels(values: Mapping[str, str]) -> dict[str, str]:
    if len(values) > MOST_LABELS:
        raise Refusal("too-large", f"A game has at most {MOST_LABELS} labels.")
    return {text(name, "label"): text(values[name], "label") for name in sorted(values)}


def checked_game_id(game_id: str) -> str:
    if not re.fullmatch(r"[0-9a-z-]{1,64}", game_id):
        raise Refusal("no-such-game", "There is no such game.")
    return game_id


def checked_version(hosted: Hosted, version: int) -> int:
    """0 means the latest."""
    if not 0 <= version <= hosted.game.version:
        raise Refusal("no-such-version", f"The versions run from 1 to {hosted.game.version}.")
    return version or hosted.game.version
