"""Edited, dropped, reordered and cut records are found, and what is sound can be salvaged."""

from contextlib import suppress
from functools import cache
from itertools import accumulate
from random import Random

import msgpack
import pytest
from hypothesis import given
from hypothesis import strategies as st

from enfilade_engine import Refusal, play_out
from enfilade_replays import (
    ReplayError,
    compare,
    decode_replay,
    encode_replay,
    replay_page,
    rerecord,
    salvage,
    shrink,
    transcript,
    verify,
)
from tests.replays.games import (
    BOT,
    bot_game,
    every_event,
    first_roll,
    forged,
    match,
    packed,
    unpacked,
)


@cache
def whole():
    return encode_replay(match())


def edit(items):
    items[6]["body"] = items[6]["body"].replace(b"command", b"concede", 1)


def drop(items):
    del items[6]


def reorder(items):
    items[6], items[7] = items[7], items[6]


def repeat(items):
    items.insert(6, items[5])


@pytest.mark.parametrize("spoil", [edit, drop, reorder, repeat])
def test_a_spoilt_record_is_named_and_those_before_it_are_salvaged(spoil):
    spoil(items := unpacked(whole()))
    with pytest.raises(ReplayError, match="damaged at record 6"):
        decode_replay(packed(items))
    saved, fault = salvage(packed(items))
    assert (saved.stored, fault.code) == (match().stored[:5], "damaged")


@pytest.mark.parametrize("viewer", [None, "red"])
def test_the_trailer_betrays_a_dropped_last_record(viewer):
    items = unpacked(encode_replay(match().seen_by(viewer)))
    del items[-2]
    with pytest.raises(ReplayError, match="trailer's count"):
        decode_replay(packed(items))


def test_an_edited_view_fails_its_checksum():
    edit(items := unpacked(encode_replay(match().seen_by("red"))))
    with pytest.raises(ReplayError, match="checksum"):
        decode_replay(packed(items))


def test_nothing_may_follow_the_trailer():
    with pytest.raises(ReplayError, match="follows the trailer"):
        decode_replay(whole() + b"\0")


def test_a_forged_die_has_a_sound_chain_but_does_not_verify():
    version, roll = first_roll(bot_game(), "OP-07")
    wanted = roll.faces[0] % 6 + 1

    def load_the_die(records):
        next(e for e in records[version - 1]["events"] if "faces" in e)["faces"] = [wanted]

    found = verify(decode_replay(forged(encode_replay(bot_game()), load_the_die)))
    assert (found.version, found.rule, found.field) == (version, "OP-07", "dice_rolled.faces")
    assert (found.recorded, found.present) == ([wanted], list(roll.faces))


def test_a_correction_cannot_smuggle_in_dice():
    def smuggle(records):
        record = next(record for record in records if record["kind"] == "correction")
        roll = {"type": "dice_rolled", "rule": "", "purpose": "", "sides": 6, "faces": [6]}
        record["events"][record["details"]["kept"]] = roll

    with pytest.raises(ReplayError, match="not a well-formed correction"):
        verify(decode_replay(forged(whole(), smuggle)))


@given(st.floats(0, 1, exclude_max=True))
def test_a_file_cut_anywhere_is_salvaged_to_its_last_whole_record(share):
    length = int(share * len(whole()))
    ends = list(accumulate(len(msgpack.packb(item)) for item in unpacked(whole())))[1:-1]
    with pytest.raises(ReplayError) as raised:
        decode_replay(whole()[:length])
    if count := sum(end <= length for end in ends):
        assert raised.value.code == "truncated"
        assert salvage(whole()[:length])[0].stored == match().stored[:count]
    else:
        with pytest.raises(ReplayError):
            salvage(whole()[:length])


def test_a_salvaged_game_verifies_and_plays_on_as_it_would_have():
    data = encode_replay(bot_game())
    saved = decode_replay(encode_replay(salvage(data[: len(data) // 2])[0]))
    assert 2 < len(saved.stored) < len(bot_game().stored)
    assert verify(saved) is None
    assert play_out(saved.game(), BOT).state == bot_game().state()


def test_salvage_stops_before_a_record_that_does_not_fold():
    lost = {"type": "piece_removed", "piece": "nobody", "cause": "lost"}
    saved, fault = salvage(forged(whole(), lambda records: records[7]["events"].append(lost)))
    assert len(saved.stored) == 7
    assert "Record 8 does not fold" in str(fault)


@given(st.floats(0, 1, exclude_max=True), st.binary(max_size=6), st.integers(0, 6))
def test_changed_bytes_never_pass_for_another_game(share, inserted, removed):
    at = int(share * len(whole()))
    data = whole()[:at] + inserted + whole()[at + removed :]
    with suppress(ReplayError):
        assert decode_replay(data).records == match().records
    with suppress(ReplayError):
        saved = salvage(data)[0].records
        assert saved == match().records[: len(saved)]


def test_an_area_with_no_outline_is_damage():
    def empty(records):
        records[2]["events"][2]["area"]["outline"]["points"] = []

    with pytest.raises(ReplayError, match="Record 3 has an area with no outline"):
        decode_replay(forged(encode_replay(every_event()), empty))


def test_a_log_that_folds_only_for_the_referee_is_damage_to_whoever_shows_a_view():
    data = forged(encode_replay(every_event()), lambda r: r[4]["events"][0].update(units=[]))
    for show in (replay_page, lambda replay: list(transcript(replay, viewer="red"))):
        with pytest.raises(ReplayError, match="Record 5 does not fold"):
            show(decode_replay(data))


ODD = [
    None,
    True,
    -1,
    0,
    2**63 - 1,
    -(2**63),
    1.5,
    "",
    "red",
    "x",
    b"",
    [],
    [[]],
    [0],
    {},
    {"a": 1},
]


def places(value, key=None, holder=None):
    if holder is not None:
        yield holder, key
    if isinstance(value, dict | list):
        for inner in list(value) if isinstance(value, dict) else range(len(value)):
            # One record's scenario is larger than all the rest, and must not take every draw.
            if inner not in ("charts", "profiles"):
                yield from places(value[inner], inner, value)


def use_every_tool(data, original):
    with suppress(ReplayError):
        replay = salvage(data)[0]
        tools = (
            verify,
            rerecord,
            replay_page,
            lambda r: list(transcript(r)),
            lambda r: shrink(r, version=len(r.stored)),
            lambda r: str(compare(r, original).divergence),
            lambda r: list(transcript(r, viewer="red")),
        )
        for tool in tools:
            with suppress(ReplayError, Refusal):
                tool(replay)
        return True
    return False


def spoil_at_random(random):
    def spoil(records):
        for _ in range(random.randint(1, 2)):
            holder, key = random.choice(list(places(random.choice(records))) or [({0: 0}, 0)])
            # Mostly of the right type, or it would seldom get past the decoder.
            alike = [value for value in ODD if type(value) is type(holder[key])]
            holder[key] = random.choice(alike if alike and random.randrange(4) else ODD)
            if not random.randrange(8):
                del holder[key]

    return spoil


@pytest.mark.parametrize("game", [match, every_event])
def test_nonsense_under_a_sound_chain_is_refused_or_survived_by_every_tool(game):
    data = encode_replay(game())
    opened = [use_every_tool(forged(data, spoil_at_random(Random(n))), game()) for n in range(30)]
    assert sum(opened) > 20


def test_a_file_from_another_writer_may_order_its_keys_otherwise_and_add_its_own():
    items = [dict(reversed(item.items())) | {"signed": True} for item in unpacked(whole())]
    assert decode_replay(packed(items)) == match()
    one_odd_record = unpacked(whole())
    one_odd_record[3]["signed"] = True
    assert decode_replay(packed(one_odd_record)) == match()
