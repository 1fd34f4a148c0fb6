"""The one source of chance. Games use keyed dice, tests script them, and odds enumerate them."""

from collections.abc import Hashable, Iterable, Sequence
from hashlib import blake2b
from typing import Literal, Protocol

Reading = Literal["sum", "sorted", "ordered"] | Sequence[Hashable]
"""The least that a rule needs from a pool.

A sequence gives the meaning of each face in turn: the rule needs only how many dice have each
meaning. Odds are exact only as far as rules ask for little.
"""


class Dice(Protocol):
    def roll(
        self, rule: str, position: int, count: int, sides: int, reading: Reading
    ) -> tuple[int, ...]:
        """Faces for `count` dice, of which the first is the game's die number `position`."""
        ...


class KeyedDice:
    """Each die is a function of the key and its number in the game."""

    def __init__(self, key: bytes) -> None:
        self._keyed = blake2b(key=key, digest_size=8, person=b"enfilade-die")

    def roll(
        self, rule: str, position: int, count: int, sides: int, reading: Reading
    ) -> tuple[int, ...]:
        return tuple([self.face(number, sides) for number in range(position, position + count)])

    def face(self, number: int, sides: int) -> int:
        fair_limit = 2**64 - 2**64 % sides
        attempt = 0
        while True:
            digest = self._keyed.copy()
            digest.update(number.to_bytes(8, "big") + attempt.to_bytes(4, "big"))
            drawn = int.from_bytes(digest.digest(), "big")
            if drawn < fair_limit:
                return drawn % sides + 1
            attempt += 1


def secret_from_seed(seed: int) -> bytes:
    return blake2b(str(seed).encode(), digest_size=32, person=b"enfilade-seed").digest()


def commitment_to(secret: bytes) -> bytes:
    return blake2b(secret, digest_size=32, person=b"enfilade-commit").digest()


def dice_key(secret: bytes, entropy: Iterable[bytes]) -> bytes:
    """`entropy` is what the seats gave, in the order of the log."""
    digest = blake2b(key=secret, digest_size=32, person=b"enfilade-key")
    for part in entropy:
        digest.update(len(part).to_bytes(4, "big") + part)
    return digest.digest()
