from contextlib import closing, contextmanager
from datetime import timedelta

import pytest

from enfilade.v1.decisions_pb2 import StandingOrder
from enfilade_engine import (
    Command,
    Decision,
    get_bot,
    load_scenario,
    new_game,
    parse_scenario,
    play_move,
    ruleset_names,
)
from enfilade_engine.kernel import Option, Trigger, Verb
from enfilade_replays import Replay, decode_replay, verify
from enfilade_service import Client, ServiceError, Settings, serving_in_thread
from enfilade_service.hosting import autoplay, host, hosted
from enfilade_service.hosting.orders import Order, ordered_answer
from tests.frontends.positions import AMBUSH, ambush, records_of, run_the_gauntlet


def react(**conditions):
    return StandingOrder(response="RESPONSE_REACT", **conditions)


def decline(**conditions):
    return StandingOrder(response="RESPONSE_DECLINE", **conditions)


def ask(**conditions):
    return StandingOrder(response="RESPONSE_ASK", **conditions)


def settled(blue):
    """Waits until a person must answer. Gives the units that fired, and whether Blue is asked."""
    while (decision := blue.decision()).automatic:
        wait_for_record(blue, after=decision.id)
    units = {piece.id: piece.unit for piece in blue.state().pieces}
    ordered = [record for record in records_of(blue) if record.actor == "orders"]
    fired = {
        units[r.command.arguments["piece"].choice] for r in ordered if r.command.verb == "fire"
    }
    return fired, decision.HasField("trigger")


def wait_for_record(game, after):
    with closing(game.watch(after)) as updates:
        return next(update.record for update in updates if update.HasField("record"))


@contextmanager
def server_on(store):
    with (
        serving_in_thread(Settings(listen="127.0.0.1:0", store=str(store))) as server,
        Client(server.address, retry_seconds=60) as client,
    ):
        yield client


@pytest.mark.parametrize(
    ("orders", "fired", "asked"),
    [
        ([], set(), True),
        ([decline()], set(), False),
        ([react(pieces=["near"]), decline()], {"near"}, False),
        ([react(pieces=["far"]), decline()], {"far"}, False),
        ([react(within=11), decline()], {"near"}, False),
        ([react(within=2), decline()], set(), False),
        ([react(within=2)], set(), True),
        ([react(target_roles=["infantry"]), decline()], set(), False),
        ([react(target_roles=["vehicle"], pieces=["far"]), decline()], {"far"}, False),
        ([react(kinds=["anti-air"])], set(), True),
        ([react(verbs=["pop-up"]), decline()], set(), False),
        ([ask(target_roles=["vehicle"]), react()], set(), True),
        ([ask(within=2), decline()], set(), False),
        ([decline(pieces=["far"]), react()], {"near"}, False),
        ([decline(pieces=["far"])], set(), True),
        ([decline(pieces=["far", "near"])], set(), False),
    ],
)
def test_each_piece_follows_the_first_order_that_fits_it(client, orders, fired, asked):
    red, blue = ambush(client)
    blue.set_standing_orders(orders)
    run_the_gauntlet(red)
    assert settled(blue) == (fired, asked)


def test_orders_given_while_asked_answer_at_once_and_the_replay_verifies(client):
    red, blue = ambush(client)
    run_the_gauntlet(red)
    blue.set_standing_orders([react(pieces=["near"]), decline()])
    assert settled(blue) == ({"near"}, False)
    if not blue.info().HasField("result"):
        blue.concede()
    replay = decode_replay(blue.export_replay())
    assert "orders" in {record.actor for record in replay.records}
    assert verify(replay) is None


def test_the_other_side_cannot_read_them(client):
    red, blue = ambush(client)
    blue.set_standing_orders([react(kinds=["a-private-word"], within=7.5)])
    assert list(blue.standing_orders()) == [react(kinds=["a-private-word"], within=7.5)]
    assert not red.standing_orders()
    assert b"a-private-word" in blue.export_replay()
    assert b"a-private-word" not in red.export_replay()
    assert "a-private-word" not in str(records_of(red))


@pytest.mark.parametrize(
    "order",
    [
        StandingOrder(),
        react(pieces=["runner"]),
        react(target_roles=["tank"]),
        react(within=-1),
        react(verbs=["dance"]),
    ],
)
def test_a_bad_order_is_refused_and_the_old_ones_stand(client, order):
    _, blue = ambush(client)
    blue.set_standing_orders([decline()])
    with pytest.raises(ServiceError, match="order"):
        blue.set_standing_orders([order])
    assert list(blue.standing_orders()) == [decline()]


def test_an_undo_goes_back_past_what_orders_answered(client):
    red, blue = ambush(client)
    blue.set_standing_orders([decline()])
    moved = run_the_gauntlet(red).receipt.version
    settled(blue)
    red.undo()
    assert red.state().pieces == red.state(moved - 1).pieces


def test_orders_survive_a_restart(tmp_path):
    with server_on(tmp_path / "games.sqlite") as client:
        red, blue = ambush(client)
        blue.set_standing_orders([react(pieces=["near"]), decline()])
    with server_on(tmp_path / "games.sqlite") as client:
        run_the_gauntlet(client.game(red.id, red.token))
        assert settled(client.game(blue.id, blue.token)) == ({"near"}, False)


@pytest.mark.parametrize("ruleset", ruleset_names())
def test_blanket_orders_answer_every_reaction_of_a_starter_legally(ruleset):
    game, bot = new_game(load_scenario(f"{ruleset}/starter"), 1), get_bot("random")
    while (decision := game.decision) and game.version < 300:
        view = game.view(decision.side)
        answer = ordered_answer([Order("react"), Order("decline")], decision, view)
        assert (answer is None) == (decision.trigger is None)
        game.submit(answer, actor="orders") if answer else play_move(game, bot)
    assert verify(Replay.of(game)) is None


def test_an_order_to_decline_holds_fire_even_where_the_default_is_to_shoot():
    view = new_game(parse_scenario(AMBUSH), 1).view("blue")
    options = [Option(Verb("hold", "Hold", "pass")), Option(Verb("shoot", "Shoot", "attack"))]
    decision = Decision(
        "chance",
        "blue",
        "blue",
        "Shoot?",
        options,
        Command("shoot"),
        trigger=Trigger("move", "runner.1", ""),
    )
    assert ordered_answer([Order("decline")], decision, view) == Command("hold")


def test_the_clock_takes_the_default_for_an_absent_seat(client):
    created = client.create_game(text=AMBUSH, seed=1, decision_clock=timedelta(seconds=1))
    referee, begun = client.game(created.game.id, created.tokens["referee"]), 2
    record = wait_for_record(referee, after=begun)
    assert (record.actor, record.seat, record.command.verb) == ("clock", "blue", "done")
    assert (
        record.create_time.ToMilliseconds()
        >= records_of(referee)[0].create_time.ToMilliseconds() + 1000
    )
    assert verify(decode_replay(referee.export_replay())) is None


def test_the_deadline_survives_a_restart_and_new_orders(tmp_path, monkeypatch):
    with server_on(tmp_path / "games.sqlite") as client:
        red, _ = ambush(client, decision_clock=timedelta(days=1))
        decision = red.decision()
        version = red.set_standing_orders([decline()]).receipt.version
    with server_on(tmp_path / "games.sqlite") as client:
        assert client.game(red.id, red.token).decision() == decision
    for module in (autoplay, host, hosted):
        monkeypatch.setattr(module, "now_ms", decision.expire_time.ToMilliseconds)
    with server_on(tmp_path / "games.sqlite") as client:
        red = client.game(red.id, red.token)
        record = wait_for_record(red, after=version)
        assert (record.actor, record.command) == ("clock", decision.default_command)
        assert (
            red.decision().expire_time.ToDatetime()
            == decision.expire_time.ToDatetime() + timedelta(days=1)
        )
