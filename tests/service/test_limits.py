"""Oversized and damaged input gets a clear refusal, never an internal error."""

import grpc
import msgspec
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from enfilade.v1 import games_pb2
from enfilade_engine import Refusal, get_bot, new_game, play_out, ruleset_names
from enfilade_replays import Replay, encode_replay, files
from enfilade_replays.chain import StoredRecord, link
from enfilade_service import Limits, ServiceError, Toward, command
from enfilade_service.api.service import DESCRIPTOR
from enfilade_service.api.throttle import Throttle
from tests.service.servers import (
    STARTER,
    connected,
    eventually,
    failure,
    play_default,
    refusal,
    sandbox,
)

UNCLEAR = ("INTERNAL", "UNKNOWN")
numbers = st.floats() | st.floats(0, 60)
places = st.tuples(numbers, numbers)
words = st.text(st.characters(codec="utf-8"), max_size=5)
arguments = st.one_of(
    words,
    st.integers(-(2**63), 2**63 - 1),
    places,
    places.map(lambda place: Toward(*place)),
    st.lists(places, min_size=1, max_size=3),
    st.lists(words, max_size=3),
    st.dictionaries(words, st.integers(-5, 5), max_size=2),
)


def outcome(action, *arguments):
    try:
        action(*arguments)
    except ServiceError as error:
        return error.status.name, error.code
    return "OK", ""


@pytest.mark.parametrize("bad", [float("nan"), float("inf"), -float("inf"), 1e300])
def test_coordinates_must_be_finite_and_bounded(client, bad):
    game = sandbox(client)["referee"]
    play_default(game)
    assert refusal(game.submit, 3, command("move", path=(bad, 1))) == (
        "INVALID_ARGUMENT",
        "out-of-bounds",
    )
    fix = games_pb2.Correction(place={"piece": "anvil.1", "position": {"x": 1, "y": bad}})
    assert refusal(game.correct, [fix], "test") == ("INVALID_ARGUMENT", "out-of-bounds")


def test_sizes_are_limited(client, monkeypatch):
    too_large, game = ("RESOURCE_EXHAUSTED", "too-large"), sandbox(client)["referee"]
    play_default(game)
    assert refusal(game.submit, 3, command("move", path=[(1, 1)] * 201)) == too_large
    assert refusal(client.create_game, STARTER, title="x" * 201) == too_large
    assert (
        refusal(client.create_game, STARTER, labels=dict.fromkeys(map(str, range(33)), ""))
        == too_large
    )
    assert refusal(client.create_game, STARTER, labels={"a": "\0"})[1] == "bad-text"
    assert "1,000,000 bytes" in str(failure(client.create_game, text="#" * 1_000_001))
    assert refusal(client.create_game, text="#" * 5_000_000)[0] == "RESOURCE_EXHAUSTED"
    replay = game.export_replay()
    monkeypatch.setattr(files, "MOST_REPLAY_BYTES", len(replay) - 1)
    assert refusal(client.import_replay, replay) == too_large


def test_streams_and_records_are_limited(tmp_path):
    with connected(
        tmp_path / "store", limits=Limits(streams_per_token=2, records_per_game=3)
    ) as client:
        holders = sandbox(client)
        streams = [holders["red"].watch() for _ in range(2)]
        for stream in streams:
            next(stream)
        assert refusal(next, holders["red"].watch()) == ("RESOURCE_EXHAUSTED", "too-many-streams")
        streams[0].close()
        eventually(lambda: outcome(next, holders["red"].watch())[0] == "OK")
        play_default(holders["referee"])
        assert refusal(play_default, holders["referee"])[1] == "too-large"


def test_a_game_whose_log_is_full_can_still_be_ended_but_only_once(tmp_path):
    with connected(tmp_path / "store", limits=Limits(records_per_game=2)) as client:
        conceded, awarded = sandbox(client)["red"], sandbox(client)["referee"]
        conceded.concede()
        awarded.end(["red"], "stalling")
        assert [game.info().result.winners for game in (conceded, awarded)] == [["blue"], ["red"]]
        assert [refusal(call)[1] for call in (conceded.concede, conceded.undo)] == [
            "game-over",
            "too-large",
        ]


def test_a_listing_by_an_unknown_status_is_refused(client):
    assert refusal(next, client.games(status=99)) == ("INVALID_ARGUMENT", "wrong-type")


def test_the_request_rate_is_limited_for_each_caller_and_each_second():
    now = [0.0]
    throttle = Throttle(Limits(requests_per_second=2), lambda: now[0])
    for caller in ("a", "a", "b"):
        throttle.count(caller)
    with pytest.raises(Refusal, match="2 requests a second"):
        throttle.count("a")
    now[0] = 1.0
    throttle.count("a")


def test_a_caller_over_the_rate_is_refused_and_others_are_not(tmp_path):
    with connected(tmp_path / "store") as client:
        holders = sandbox(client)
        client.server._service.throttle = Throttle(Limits(requests_per_second=1), lambda: 0)
        calls = [holders[holder].info for holder in ("red", "red", "blue")]
        assert [outcome(call) for call in calls] == [
            ("OK", ""),
            ("RESOURCE_EXHAUSTED", "too-fast"),
            ("OK", ""),
        ]


@pytest.mark.parametrize("method", [method.name for method in DESCRIPTOR.methods])
def test_a_malformed_message_is_an_invalid_argument(client, method):
    with (
        grpc.insecure_channel(client.server.address) as channel,
        pytest.raises(grpc.RpcError) as caught,
    ):
        list(channel.unary_stream(f"/{DESCRIPTOR.full_name}/{method}")(b"\xff\xff\xff"))
    assert caught.value.code() == grpc.StatusCode.INVALID_ARGUMENT


@pytest.mark.parametrize("ruleset", ruleset_names())
def test_wild_commands_are_accepted_or_refused_by_the_rules(client, ruleset):
    game = sandbox(client, f"{ruleset}/starter", seed=1)["referee"]

    @settings(max_examples=60)
    @given(st.integers(0, 99), st.lists(arguments, min_size=3, max_size=3))
    def submit(pick, values):
        if not (decision := game.decision()).id:
            game.undo(2)
            return
        option = decision.options[pick % len(decision.options)]
        filled = dict(zip([slot.name for slot in option.slots], values, strict=False))
        status, _ = outcome(game.submit, decision.id, command(option.verb, **filled))
        assert status in ("OK", "INVALID_ARGUMENT")
        if status != "OK" and pick % 2:
            play_default(game)

    submit()


def leaves(tree, path=()):
    items = (
        tree.items()
        if isinstance(tree, dict)
        else enumerate(tree)
        if isinstance(tree, list)
        else ()
    )
    for key, value in items:
        if key not in ("charts", "profiles"):
            yield (*path, key)
            yield from leaves(value, (*path, key))


def test_a_forged_replay_with_a_sound_chain_is_refused_or_served(client):
    replay = Replay.of(play_out(new_game(STARTER, 1), get_bot("random"), most_commands=3))
    bodies = msgspec.msgpack.encode(
        [msgspec.msgpack.decode(stored.body) for stored in replay.stored]
    )
    paths = [path for path in leaves(msgspec.msgpack.decode(bodies)) if len(path) > 1]

    @given(
        st.sampled_from(paths), st.sampled_from([None, -1, 0, 2**63, "", "x\0", [], {}, True, 1.5])
    )
    def serve(path, junk):
        holder = records = msgspec.msgpack.decode(bodies)
        for key in path[:-1]:
            holder = holder[key]
        holder[path[-1]] = junk
        stored = []
        for body in map(msgspec.msgpack.encode, records):
            stored.append(
                StoredRecord(body, link(replay.secret, stored[-1].hash if stored else b"", body))
            )

        def use():
            created = client.import_replay(encode_replay(Replay(stored, replay.secret)))
            game = client.game(created.game.id, created.tokens["referee"])
            list(game.watch(1, catch_up_only=True))
            play_default(game)

        assert outcome(use)[0] not in UNCLEAR

    serve()
