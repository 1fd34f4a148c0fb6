"""The file is what its pages say."""

import json
import re
from typing import get_args

import msgspec
import pytest

from enfilade_engine import SPECTATOR
from enfilade_engine import kernel as k
from enfilade_engine.kernel import dice, events
from enfilade_engine.kernel.records import Record, RecordKind, Setup
from enfilade_replays import (
    ReplayError,
    decode_replay,
    encode_replay,
    read_replay,
    shrink,
    verify,
    write_replay,
)
from enfilade_replays.chain import link
from enfilade_replays.replay import timeline_of
from tests.replays import plain_reader
from tests.replays.games import (
    as_documented,
    bot_game,
    every_event,
    forged,
    match,
    packed,
    unpacked,
)

PAGE = (plain_reader.DOCS / "replay-format.md").read_text(encoding="utf-8")


@pytest.mark.parametrize("viewer", [None, "red", SPECTATOR])
def test_a_replay_comes_back_as_it_was_written(tmp_path, viewer):
    replay = match().seen_by(viewer)
    write_replay(replay, tmp_path / "game.msgpack")
    again = read_replay(tmp_path / "game.msgpack")
    assert (again, again.view) == (replay, viewer)
    assert encode_replay(again) == (tmp_path / "game.msgpack").read_bytes()
    assert [file.name for file in tmp_path.iterdir()] == ["game.msgpack"]


def test_every_kind_of_record_verifies():
    assert {record.kind for record in match().records} == set(get_args(RecordKind))
    assert verify(decode_replay(encode_replay(match()))) is None


@pytest.mark.parametrize("viewer", [None, "red", "blue", SPECTATOR])
@pytest.mark.parametrize("game", [match, every_event, lambda: shrink(bot_game(), version=30)])
def test_a_reader_written_from_the_pages_folds_every_version_alike(game, viewer):
    replay = game().seen_by(viewer)
    timeline = timeline_of(replay)
    for version, state in enumerate(plain_reader.read(encode_replay(replay))):
        assert state == as_documented(timeline.at(version))


def test_that_reader_has_met_every_type_of_event():
    records = [*match().records, *every_event().records, *bot_game().records]
    assert {type(e) for record in records for e in record.events} == set(get_args(events.AnyEvent))


def stored_fields(struct):
    def default(field):
        value = (
            field.default if field.default_factory is msgspec.NODEFAULT else field.default_factory()
        )
        return plain_reader.REQUIRED if field.required else json.loads(msgspec.json.encode(value))

    return {field.name: default(field) for field in msgspec.structs.fields(struct)}


def test_the_events_page_has_every_field_with_its_default():
    page = plain_reader.FIELDS
    for kind in get_args(events.AnyEvent):
        documented = page["event"] | page[kind.__struct_config__.tag]
        assert documented == {"type": plain_reader.REQUIRED} | stored_fields(kind)
    for name, kind in {"side": k.Side, "unit": k.Unit, "piece": k.Piece, "area": k.Area}.items():
        assert page["entity"] | page[name] == stored_fields(kind)
    shapes = {
        "base": k.Base,
        "outline": k.Polygon,
        "result": k.Result,
        "modifier": events.Modifier,
        "trigger": events.Trigger,
    }
    for name, kind in shapes.items():
        assert page[name] == stored_fields(kind)


def test_the_format_page_has_a_row_for_every_field_and_kind_of_record():
    rows = re.findall(r"`(\w+)`", " ".join(re.findall(r"^\|[^|]*", PAGE, re.MULTILINE)))
    assert {*Record.__struct_fields__, *Setup.__struct_fields__, *get_args(RecordKind)} <= set(rows)


def test_the_test_vectors_hold_for_the_engine_and_for_the_pages_formulas():
    table = PAGE[PAGE.index("| Test vector") :].split("\n\n")[0]
    printed = re.findall(r"`([0-9a-f ]+)` \|$", table, re.MULTILINE)

    def vectors(secret, commit, chain, key, face):
        def faces(key, first, sides):
            return " ".join(str(face(key, n, sides)) for n in range(first, first + 10))

        first, bare, mixed = (
            chain(secret, b"", b"first"),
            key(secret, []),
            key(secret, [b"red", b"blue"]),
        )
        hashes = [secret, commit(secret), first, chain(secret, first, b"second"), bare]
        return [
            *(h.hex() for h in hashes),
            faces(bare, 0, 6),
            faces(bare, 0, 10),
            mixed.hex(),
            faces(mixed, 1000, 360),
        ]

    assert printed == vectors(
        dice.secret_from_seed(1),
        dice.commitment_to,
        link,
        dice.dice_key,
        lambda key, number, sides: dice.KeyedDice(key).face(number, sides),
    )
    digest = plain_reader.digest
    assert printed == vectors(
        digest(b"1", person="enfilade-seed"),
        lambda secret: digest(secret, person="enfilade-commit"),
        lambda secret, previous, body: digest(previous + body, secret, 32, "enfilade-chain"),
        plain_reader.dice_key,
        plain_reader.face,
    )


def test_unknown_fields_are_ignored_wherever_they_are():
    def embellish(records):
        records[0]["setup"]["novel"] = 1
        for record in records:
            for holder in (record, *record.get("events", [])):
                holder["novel"] = {"a": [1]}

    items = unpacked(forged(encode_replay(match()), embellish))
    replay = decode_replay(packed([item | {"novel": 1} for item in items]))
    assert replay.state() == match().state()
    assert verify(replay) is None


def test_an_unknown_version_is_refused_by_name():
    header, *rest = unpacked(encode_replay(match()))
    with pytest.raises(ReplayError, match="format version 2; this release reads 1") as raised:
        decode_replay(packed([header | {"version": 2}, *rest]))
    assert raised.value.code == "unknown-format"


def test_an_unknown_event_type_is_an_error():
    data = forged(encode_replay(match()), lambda r: r[3]["events"].append({"type": "teleported"}))
    with pytest.raises(ReplayError, match=r"Record 4 .*'teleported'"):
        decode_replay(data)


def test_a_view_holds_no_secret_and_cannot_be_rerun():
    whole = every_event()
    secrets = (whole.secret, b"pincer-movement", b"charts")
    assert all(secret in encode_replay(whole) for secret in secrets)
    assert not any(secret in encode_replay(whole.seen_by("red")) for secret in secrets)
    assert b"pincer-movement" in encode_replay(whole.seen_by("blue"))
    with pytest.raises(ReplayError, match="not re-run"):
        verify(whole.seen_by("red"))
    with pytest.raises(ReplayError, match="lacks what blue saw"):
        whole.seen_by("red").seen_by("blue")
