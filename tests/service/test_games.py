"""Sandboxes, through real gRPC."""

from concurrent.futures import ThreadPoolExecutor
from typing import get_args

import grpc
import pytest
from grpc_health.v1 import health_pb2, health_pb2_grpc
from grpc_reflection.v1alpha.proto_reflection_descriptor_database import (
    ProtoReflectionDescriptorDatabase,
)

from enfilade.v1 import events_pb2, games_pb2
from enfilade.v1 import referee_pb2 as rpc
from enfilade_engine import ruleset_names, scenario_names, scenario_text
from enfilade_engine.kernel.events import AnyEvent
from enfilade_replays import decode_replay, verify
from enfilade_service import Toward, command, play_seat
from enfilade_service.remote_bot import random_remote_bot
from tests.service.servers import (
    STARTER,
    awaited,
    connected,
    eventually,
    failure,
    play_default,
    refusal,
    sandbox,
)

KINDS = ("sides", "units", "pieces", "areas")


def activated(client, **options):
    """A game in which the awaited seat is choosing an action."""
    holders = sandbox(client, seed=3, **options)
    play_default(awaited(holders))
    return holders, awaited(holders)


def test_the_catalogue_describes_every_ruleset_profile_and_scenario(client):
    rulesets = {ruleset.name: ruleset for ruleset in client.rulesets()}
    assert list(rulesets) == ruleset_names()
    assert all(
        ruleset.rules and ruleset.verbs and client.profiles(name)
        for name, ruleset in rulesets.items()
    )
    assert ("woods", "vegetation") in [
        (term.name, term.role) for term in rulesets["one-page"].terrain
    ]
    tank = next(profile for profile in client.profiles("one-page") if profile.name == "tank")
    assert (tank.label, tank.base.depth, tank.statistics["armour"]) == ("Tank", 5, "medium")
    assert [scenario.name for scenario in client.scenarios()] == scenario_names()
    assert client.scenario(STARTER).text == scenario_text(STARTER)
    assert refusal(client.profiles, "chess") == ("NOT_FOUND", "no-such-ruleset")


def test_health_and_reflection(client):
    with grpc.insecure_channel(client.server.address) as channel:
        check = health_pb2.HealthCheckRequest(service="enfilade.v1.RefereeService")
        assert (
            health_pb2_grpc.HealthStub(channel).Check(check).status
            == health_pb2.HealthCheckResponse.SERVING
        )
        assert (
            "enfilade.v1.RefereeService"
            in ProtoReflectionDescriptorDatabase(channel).get_services()
        )


def test_every_field_of_every_event_has_a_place_on_the_wire():
    for kind in get_args(AnyEvent):
        message = events_pb2.Event.DESCRIPTOR.fields_by_name[
            kind.__struct_config__.tag
        ].message_type
        assert set(kind.__struct_fields__) - {"action", "audience"} == set(message.fields_by_name)


def test_creating_is_safe_to_retry(client):
    def create(_, title="Once"):
        return client.create_game(
            STARTER, title=title, labels={"t": "retry"}, request_id="a long random request id"
        )

    with ThreadPoolExecutor(4) as pool:
        first, *others = pool.map(create, range(4))
    assert others == [first] * 3
    assert sorted(first.tokens) == ["blue", "red", "referee", "spectator"]
    assert len(list(client.games(labels={"t": "retry"}))) == 1
    assert refusal(create, 0, "Another") == ("ALREADY_EXISTS", "request-reused")
    assert refusal(client.create_game, STARTER, request_id="1") == (
        "INVALID_ARGUMENT",
        "weak-request-id",
    )


def test_a_broken_scenario_lists_its_mistakes(client):
    text = scenario_text(STARTER).replace("gunner", "guner")
    error = failure(client.create_game, text=text)
    assert (error.status.name, len(error.problems)) == ("INVALID_ARGUMENT", 2)
    assert "Did you mean 'gunner'?" in error.problems[1]
    flood = failure(
        client.create_game, text="".join(f'"é{n}{"é" * 90}" = 1\n' for n in range(300)) + text
    )
    assert (flood.code, "more" in flood.problems[-1]) == ("bad-scenario", True)


def test_games_are_listed_by_label_status_and_awaited_seat_in_pages(client):
    games = [
        sandbox(client, seed=3, labels={"t": "list", "n": str(n)}, players={"Red": "Ada"})
        for n in range(3)
    ]
    games[1]["red"].concede()
    seat = games[0]["red"].info().awaited_seat

    def found(**filters):
        return [game.labels["n"] for game in client.games(**{"labels": {"t": "list"}} | filters)]

    assert found(status=games_pb2.STATUS_FINISHED) == ["1"]
    assert found(awaited_seat=seat) == ["0", "2"]
    assert found(labels={"t": "list", "n": "2"}) == ["2"]
    assert found(labels={"t": "' OR ''='"}) == []
    request = rpc.ListGamesRequest(labels={"t": "list"}, page_size=2)
    page = client.call(client.stub.ListGames, request)
    request.page_token = page.next_page_token
    last = client.call(client.stub.ListGames, request)
    assert (len(page.games), len(last.games), last.next_page_token) == (2, 1, "")
    assert [seat.player for seat in last.games[0].seats] == ["Ada", ""]


def test_every_call_on_a_game_needs_its_own_token(client):
    holders, stranger = sandbox(client), sandbox(client)["referee"]
    for token in ("", "guess", stranger.token):
        game = client.game(holders["red"].id, token)
        calls = (
            game.info,
            game.state,
            game.decision,
            game.undo,
            game.redo,
            game.concede,
            game.agree_draw,
        )
        for call in (
            *calls,
            game.fork,
            game.export_replay,
            game.delete,
            game.reissue_token,
            game.watch().__next__,
        ):
            assert refusal(call) == ("UNAUTHENTICATED", "bad-token")
    assert refusal(holders["spectator"].undo) == ("PERMISSION_DENIED", "forbidden")
    assert refusal(holders["red"].end, ["red"], "because") == ("PERMISSION_DENIED", "forbidden")


def test_only_the_awaited_side_sees_and_answers_the_decision(client):
    holders, mover = activated(client)
    other = holders["blue" if mover is holders["red"] else "red"]
    decision, glimpse = mover.decision(), other.decision()
    assert (glimpse.id, glimpse.seat, glimpse.kind, len(glimpse.options)) == (
        decision.id,
        decision.seat,
        "",
        0,
    )
    assert refusal(other.submit, decision.id, command("done")) == (
        "FAILED_PRECONDITION",
        "not-your-turn",
    )
    assert refusal(other.preview, command("done")) == ("FAILED_PRECONDITION", "not-your-turn")


def test_a_preview_guides_a_command_and_changes_nothing(client):
    _, mover = activated(client)
    before, route = mover.state(), mover.preview(command("move")).next_slot.path
    x, y = route.start.x, route.start.y
    assert (route.allowance, max(point.x for point in route.reach[0].points)) == (6, x + 6)
    near = mover.preview(command("move", path=(x - 4, y)))
    assert (near.legal, near.cost, len(near.command.arguments["path"].path.points)) == (True, 4, 2)
    assert mover.preview(command("move", path=Toward(0, y))).cost == 6
    far = mover.preview(command("move", path=(x - 7, y))).refusal
    assert (far.code, far.message) == ("too-far", "That path costs 7 of 6 allowed.")
    assert mover.preview(command("fire")).refusal.rule == "OP-16"
    assert mover.state() == before


def test_an_illegal_or_stale_command_is_refused_and_changes_nothing(client):
    _, mover = activated(client)
    before, asked = mover.state(), mover.decision().id
    error = failure(mover.submit, asked, command("assault", target="anvil"))
    assert (error.status.name, error.code, error.rule) == ("INVALID_ARGUMENT", "no-target", "OP-28")
    assert refusal(mover.submit, asked - 1, command("done")) == ("ABORTED", "stale-decision")
    assert refusal(mover.state, 99) == ("OUT_OF_RANGE", "no-such-version")
    assert mover.state() == before


def test_a_double_click_appends_once_and_gets_the_same_reply_even_after_a_restart(tmp_path):
    with connected(tmp_path / "store") as client:
        game = sandbox(client)["referee"]
        decision = game.decision()
        with ThreadPoolExecutor(4) as pool:
            replies = list(
                pool.map(
                    lambda _: game.submit(
                        decision.id, decision.default_command, request_id="click"
                    ),
                    range(4),
                )
            )
        play_default(game)
    with connected(tmp_path / "store") as client:
        game = client.game(game.id, game.token)
        assert (
            replies == [game.submit(decision.id, decision.default_command, request_id="click")] * 4
        )
        assert game.info().version == 4
        assert refusal(game.submit, 4, command("done"), request_id="click") == (
            "ALREADY_EXISTS",
            "request-reused",
        )


def test_undo_goes_back_past_a_bots_moves_and_redo_returns(client):
    red = sandbox(client, seed=3, bots={"blue": "random"})["red"]
    while True:
        eventually(lambda: red.info().awaited_seat == "red")
        before, version = red.state(), play_default(red).receipt.version
        eventually(lambda: red.info().awaited_seat == "red")
        if (after := red.state()).version > version:
            break
    for step, expected in ((red.undo, before), (red.redo, after)):
        expected.version = step().receipt.version
        assert red.state() == expected
    assert refusal(red.redo) == ("FAILED_PRECONDITION", "nothing-to-redo")


def test_a_draw_needs_every_seat_and_makes_no_decision_stale(client):
    holders, mover = activated(client)
    decision = mover.decision()
    holders["red"].agree_draw()
    assert [(p.topic, p.agreed_seats) for p in holders["blue"].info().proposals] == [
        ("draw", ["red"])
    ]
    mover.submit(decision.id, decision.default_command)
    holders["blue"].agree_draw()
    holders["red"].decline_proposals()
    holders["red"].agree_draw()
    assert not holders["red"].info().HasField("result")
    holders["blue"].agree_draw()
    assert holders["red"].info().result.reason == "agreed"
    assert refusal(holders["red"].concede) == ("FAILED_PRECONDITION", "game-over")


@pytest.mark.parametrize("ruleset", ruleset_names())
def test_a_client_plays_a_whole_game_and_never_has_to_fold(client, ruleset):
    seat, *others = [seat for side in client.scenarios(ruleset)[0].sides for seat in side.seats]
    game = sandbox(client, f"{ruleset}/starter", seed=2, bots=dict.fromkeys(others, "random"))[seat]
    known, versions, undone = {}, [], False
    for update in play_seat(game, random_remote_bot(1), after_version=1):
        known = {} if update.whole else {key: known[key] for key in known if key not in update.gone}
        known |= {entity.id: entity for kind in KINDS for entity in getattr(update.state, kind)}
        versions.append(update.state.version)
        if update.state.version % 10 == 0 or update.state.HasField("result"):
            state = game.state(update.state.version)
            assert known == {entity.id: entity for kind in KINDS for entity in getattr(state, kind)}
        if not undone and update.record.HasField("command"):
            undone = game.undo()
    assert versions == list(range(1, game.info().version + 1))
    assert verify(decode_replay(game.export_replay())) is None


def test_a_watch_resumes_from_every_version_without_gap_or_repeat(client):
    game = sandbox(client, seed=3)["referee"]
    for step in (play_default,) * 4 + (type(game).undo,) + (play_default,) * 2:
        step(game)
    whole = list(game.watch(1, catch_up_only=True))
    assert [update.whole for update in whole] == [True, *[False] * 5, True, False, False]
    for version in range(1, 10):
        opening, *rest = game.watch(version, catch_up_only=True)
        assert (opening.state, rest) == (game.state(version), whole[version:])


def test_forks_and_imports_are_new_games_that_play_on_alike(client):
    holders, _ = activated(client)
    original = holders["referee"]
    copies = [original.fork(), client.import_replay(original.export_replay())]
    expected = play_default(original).records[0].events
    for created in copies:
        assert created.game.id != original.id
        assert refusal(client.game(created.game.id, original.token).info)[1] == "bad-token"
        assert (
            play_default(client.game(created.game.id, created.tokens["referee"])).records[0].events
            == expected
        )
    assert original.fork(1).game.version == 2
    assert refusal(holders["red"].fork) == ("PERMISSION_DENIED", "forbidden")
    assert refusal(client.import_replay, holders["red"].export_replay()) == (
        "INVALID_ARGUMENT",
        "view-only",
    )
    assert refusal(client.import_replay, original.export_replay()[:-200]) == (
        "INVALID_ARGUMENT",
        "truncated",
    )


def test_a_sandboxs_referee_may_delete_it(client):
    holders = sandbox(client)
    updates = holders["red"].watch()
    next(updates)
    assert refusal(holders["red"].delete)[1] == "forbidden"
    holders["referee"].delete()
    assert refusal(next, updates)[1] == refusal(holders["red"].state)[1] == "bad-token"
