"""Invitations, fair dice, undo by consent, referees and secrets."""

from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta

import pytest

from enfilade.v1 import games_pb2
from enfilade.v1 import referee_pb2 as rpc
from enfilade_engine import SPECTATOR, get_bot, new_game, play_out, scenario_names
from enfilade_engine.kernel.dice import KeyedDice, commitment_to, dice_key
from enfilade_engine.kernel.events import DiceRolled
from enfilade_replays import Replay, decode_replay, encode_replay, verify
from enfilade_service import ServiceError, command
from enfilade_service.hosting import hosted
from tests.service.servers import STARTER, awaited, match, play_default, refusal

FORBIDDEN = ("PERMISSION_DENIED", "forbidden")


def after_a_roll(client, **options):
    """The seat that has just rolled to activate, and its opponent."""
    holders = match(client, **options)
    mover = awaited(holders)
    play_default(mover)
    return holders, mover, holders["blue" if mover is holders["red"] else "red"]


def test_a_match_gives_invitations_and_rolls_nothing_until_all_are_used(client):
    created = client.create_game(STARTER, match=True)
    game_id, invitation = created.game.id, created.invitations["red"]
    assert (list(created.tokens), sorted(created.invitations)) == (["spectator"], ["blue", "red"])
    assert refusal(client.game(game_id, invitation).state)[1] == "bad-token"
    red = client.claim_seat(game_id, invitation, player="Ada")
    info = red.info()
    assert (info.status, red.decision().id, info.secret) == (games_pb2.STATUS_WAITING, 0, b"")
    assert [(seat.player, seat.claimed) for seat in info.seats] == [("Ada", True), ("", False)]
    for used in (invitation, red.token, "guess"):
        assert refusal(client.claim_seat, game_id, used) == ("UNAUTHENTICATED", "bad-invitation")
    assert (
        client.claim_seat(game_id, created.invitations["blue"]).info().status
        == games_pb2.STATUS_PLAYING
    )
    assert refusal(client.create_game, STARTER, match=True, seed=1)[1] == "seeded-match"


def test_racing_claims_have_one_winner_whose_retry_gets_the_same_token(client):
    created = client.create_game(STARTER, match=True)

    def claim(number, entropy=bytes(16)):
        request = rpc.ClaimSeatRequest(
            game_id=created.game.id,
            invitation=created.invitations["red"],
            entropy=entropy,
            request_id=f"{number:020}",
        )
        try:
            return client.call(client.stub.ClaimSeat, request).token
        except ServiceError as error:
            return error.code

    assert claim(0, b"") == "bad-entropy"
    with ThreadPoolExecutor(6) as pool:
        outcomes = list(pool.map(claim, range(6)))
    assert outcomes.count("bad-invitation") == 5
    assert list(map(claim, range(6))) == outcomes


def test_reissuing_a_token_closes_the_old_ones_streams(client):
    holders = match(client, referee="Judge")
    old = client.game(holders["red"].id, holders["red"].token)
    updates = old.watch()
    next(updates)
    holders["red"].reissue_token()
    assert refusal(next, updates)[1] == refusal(old.state)[1] == "bad-token"
    assert holders["red"].info().caller == "red"
    for holder in ("blue", "referee", "spectator"):
        assert refusal(holders[holder].reissue_token, "red") == FORBIDDEN
    assert refusal(holders["spectator"].reissue_token) == FORBIDDEN


def test_a_finished_match_proves_its_dice_offline(client, enfilade, tmp_path):
    holders, mover, other = after_a_roll(client)
    commitment, receipt = mover.info().commitment, play_default(mover).receipt
    other.concede()
    secret, file = holders["spectator"].info().secret, tmp_path / "match.msgpack"
    file.write_bytes(mover.export_replay())
    records = decode_replay(file.read_bytes()).records
    entropy = [record.entropy for record in records if record.kind == "join"]
    faces = [
        face
        for r in records
        for event in r.events
        if isinstance(event, DiceRolled)
        for face in event.faces
    ]
    assert (commitment_to(secret), [len(share) for share in entropy]) == (commitment, [32, 32])
    assert tuple(faces) == KeyedDice(dice_key(secret, entropy)).roll(
        "", 0, len(faces), 6, "ordered"
    )
    assert enfilade("replay", "verify", file, "--head", receipt.hash.hex())[0] == 0
    assert enfilade("replay", "verify", file, "--head", bytes(32).hex())[0] == 1
    assert refusal(mover.undo) == ("FAILED_PRECONDITION", "game-over")
    assert mover.fork(4).game.mode == games_pb2.MODE_SANDBOX


def test_a_seat_freely_takes_back_what_taught_it_nothing(client):
    _, mover, other = after_a_roll(client)
    start = mover.preview(command("move")).next_slot.path.start
    # Moving singly leaves the decision with the seat, whether it has one action or two.
    mover.submit(mover.decision().id, command("move-singly"))
    piece = mover.decision().options[0].slots[0].one_of.choices[0].value
    mover.submit(
        mover.decision().id,
        command("move-piece", piece=piece, path=(start.x, start.y + (3 if start.y < 30 else -3))),
    )
    assert [
        record.kind for step in (mover.undo, mover.undo, mover.redo) for record in step().records
    ] == ["return"] * 3
    assert [record.kind for record in other.redo().records] == ["consent"]


def test_a_seat_cannot_freely_take_back_the_referees_answer(client):
    holders, mover, _ = after_a_roll(client, referee="Judge")
    asked = mover.decision().id
    holders["referee"].submit(asked, command("move-singly"))
    assert [record.kind for record in mover.undo(asked).records] == ["consent"]


def test_undoing_wins_a_seat_no_time_on_the_clock(client, monkeypatch):
    _, mover, other = after_a_roll(client, decision_clock=timedelta(days=1))
    first = mover.decision()
    deadline = first.expire_time.ToMilliseconds()
    monkeypatch.setattr(hosted, "now_ms", lambda: deadline - 1)
    for _ in range(2):
        mover.submit(mover.decision().id, command("move-singly"))
        assert [record.kind for record in mover.undo().records] == ["return"]
        assert mover.decision().expire_time == first.expire_time
    asked = mover.decision().id
    mover.submit(asked, command("move-singly"))
    monkeypatch.setattr(hosted, "now_ms", lambda: deadline)
    assert [record.kind for record in mover.undo().records] == ["consent"]
    other.undo(asked)
    assert mover.decision().expire_time - first.expire_time == timedelta(days=1)


def test_undo_past_a_roll_needs_consent_which_the_log_shows_and_rolls_the_same_again(client):
    holders, mover, other = after_a_roll(client)
    rolled = list(mover.watch(4, catch_up_only=True))[1].record.events
    assert [record.kind for record in mover.undo().records] == ["consent"]
    assert mover.decision().kind == "orders"
    (proposal,) = other.info().proposals
    assert [(r.kind, r.topic) for r in other.undo(proposal.version).records] == [
        ("consent", "undo"),
        ("return", "agreed-undo"),
    ]
    assert [record.kind for record in other.redo().records] == ["consent"]
    assert play_default(mover).records[0].events == rolled
    other.concede()
    assert verify(decode_replay(holders["spectator"].export_replay())) is None


def test_a_bot_consents_to_nothing_in_a_match(client):
    assert refusal(match(client, bots={"blue": "random"})["red"].agree_draw)[1] == "no-consent"


@pytest.mark.parametrize(
    ("trait", "value", "allowed"),
    [
        (
            "status",
            {"text": "nonsense"},
            "be 'stunned', 'out-of-the-fight', 'patched-up' or cleared",
        ),
        ("grenade", {"text": "ready"}, "only be cleared"),
        ("melee", {"number": 1}, "only be cleared"),
        ("rep", {"number": -1}, "be from 0 to 1000"),
    ],
)
def test_a_referee_sets_a_trait_only_to_what_the_rules_understand(client, trait, value, allowed):
    created = client.create_game("star-army/starter", seed=1)
    referee = client.game(created.game.id, created.tokens["referee"])
    figure = referee.state().pieces[0].id

    def correct(trait, value):
        fix = {"subject": figure, "trait": trait, "value": value}
        referee.correct([games_pb2.Correction(set_trait=fix)], "misread die")

    with pytest.raises(ServiceError, match=f"{trait}' can {allowed}"):
        correct(trait, value)
    correct("status", {"text": "out-of-the-fight"})
    assert referee.state().pieces[0].traits["status"].text == "out-of-the-fight"


def test_a_referee_answers_corrects_undoes_and_awards_and_the_replay_verifies(client):
    holders, mover, _ = after_a_roll(client, referee="Judge")
    referee = holders["referee"]
    assert play_default(referee).records[0].actor == "referee"
    referee.undo()
    fixes = [
        games_pb2.Correction(remove={"piece": "anvil.1"}),
        games_pb2.Correction(remove={"piece": "anvil.2"}),
        games_pb2.Correction(
            set_trait={"subject": "osprey.1", "trait": "suppressed", "value": {"flag": True}}
        ),
    ]
    assert refusal(referee.correct, fixes, " ")[1] == "missing-argument"
    assert refusal(mover.correct, fixes, "mine") == FORBIDDEN
    assert referee.correct(fixes, "wrong list").records[0].reason == "wrong list"
    referee.correct(
        [games_pb2.Correction(place={"piece": "anvil.2", "position": {"x": 1, "y": 2}})], "restored"
    )
    pieces = {piece.id: piece for piece in mover.state().pieces}
    assert (pieces["anvil.1"].removed, pieces["anvil.2"].removed, pieces["anvil.2"].position.y) == (
        "referee",
        "",
        2,
    )
    assert pieces["osprey.1"].traits["suppressed"].flag
    play_default(awaited(holders))
    referee.end(["blue"], "late")
    assert (mover.info().result.winners, mover.info().result.reason) == (["blue"], "awarded")
    assert verify(decode_replay(mover.export_replay())) is None
    assert (
        match(client, referee="Judge")["referee"]
        .end([], "flood")
        .records[0]
        .events[0]
        .game_ended.result.reason
        == "void"
    )


def everything_shown_to(game):
    decision = game.decision()
    messages = [game.info(), game.state(), decision, *game.watch(1, catch_up_only=True)]
    messages += [game.preview(command(option.verb)) for option in decision.options]
    return b"".join(message.SerializeToString() for message in messages) + game.export_replay()


def test_nothing_a_seat_can_get_holds_the_secret_or_another_seats_entropy(client):
    holders, mover, other = after_a_roll(client, referee="Judge")
    replay = decode_replay(holders["referee"].export_replay())
    entropy = {record.seat: record.entropy for record in replay.records if record.kind == "join"}
    key = dice_key(replay.secret, entropy.values())
    for game in (mover, other, holders["spectator"]):
        shown, others = (
            everything_shown_to(game),
            [e for seat, e in entropy.items() if seat != game.info().caller],
        )
        assert not any(secret in shown for secret in (replay.secret, key, *others))
        assert refusal(game.fork) == FORBIDDEN


@pytest.mark.parametrize("name", scenario_names())
def test_no_byte_that_a_side_can_get_names_what_is_hidden_from_it(client, name):
    game = play_out(new_game(name, 1), get_bot("random"), most_commands=25)
    if game.result:
        game.return_to(game.version - 1)
    created = client.import_replay(encode_replay(Replay.of(game)))
    truth = game.state
    for holder, viewer in [
        ("spectator", SPECTATOR),
        *((s.seats[0], s.id) for s in truth.sides.values() if s.seats),
    ]:
        views = [game.view(viewer, version).copy() for version in range(1, game.version + 1)]
        never_seen = [key for key in truth.pieces if not any(view.find(key) for view in views)]
        shown = everything_shown_to(client.game(created.game.id, created.tokens[holder]))
        # Both encodings put a short text's length just before it.
        spellings = [
            bytes([base + len(key)]) + key.encode()
            for key in never_seen
            if len(key) < 32
            for base in (0, 0xA0)
        ]
        assert [
            spelling for spelling in (*spellings, game.secret, b"charts") if spelling in shown
        ] == []
