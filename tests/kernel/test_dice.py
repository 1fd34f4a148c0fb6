from collections import Counter
from hashlib import blake2b

import pytest

from enfilade_engine.kernel.dice import KeyedDice, dice_key, secret_from_seed

KEY = bytes(range(32))


def test_a_die_is_the_documented_function_of_key_and_number():
    for number in (0, 1, 2**40):
        message = number.to_bytes(8, "big") + bytes(4)
        digest = blake2b(message, key=KEY, digest_size=8, person=b"enfilade-die").digest()
        assert KeyedDice(KEY).face(number, 10) == int.from_bytes(digest, "big") % 10 + 1


def test_draws_beyond_the_last_whole_cycle_are_rejected():
    # Two thirds of 2**64: folding the other third back in would make the low half twice as likely.
    sides = 2**65 // 3
    low = sum(KeyedDice(KEY).face(number, sides) <= sides // 2 for number in range(2000))
    assert 900 < low < 1100


@pytest.mark.parametrize(("sides", "critical"), [(6, 20.5), (10, 27.9)])
def test_faces_pass_a_chi_squared_test_at_one_in_a_thousand(sides, critical):
    counts = Counter(KeyedDice(KEY).roll("", 0, 3000 * sides, sides, "ordered"))
    assert sorted(counts) == list(range(1, sides + 1))
    assert sum((count - 3000) ** 2 / 3000 for count in counts.values()) < critical


def test_every_seats_entropy_changes_the_key():
    shares = ([], [b"ab"], [b"a", b"b"], [b"b", b"a"], [b"ab", b""])
    assert len({dice_key(secret_from_seed(1), entropy) for entropy in shares}) == len(shares)
