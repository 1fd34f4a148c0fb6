import msgspec
import pytest
from msgspec.structs import replace

from enfilade_engine import SPECTATOR, Command, Game, Record, Refusal
from enfilade_engine.kernel import events
from enfilade_engine.kernel.undoing import is_free_undo, redo_target, undo_target
from enfilade_engine.testing import at
from tests.kernel.ambush import PLAN, WOUNDS, ambush, do, rules


def walking(**changes):
    game = ambush(**changes)
    do(game, "walk", path=at(0, 3))
    return game


def of_type(record, kind):
    return [event for event in record.events if isinstance(event, kind)]


def refusal(action):
    with pytest.raises(Refusal) as caught:
        action()
    return caught.value.code


def test_a_reaction_interrupts_a_move_and_says_which():
    game = walking()
    assert (game.decision.seat, game.state.pieces["walker.1"].at) == ("blue", at(0, 1))
    record = do(game, "shoot")
    (shot,), (rest,) = of_type(record, events.ActionBegun), of_type(record, events.PieceMoved)
    assert (shot.action, shot.interrupts, rest.action) == (2, 1, 1)


@pytest.mark.parametrize(("until", "asked"), [("now", "blue"), ("action", "red"), ("phase", "red")])
def test_a_reaction_can_be_declined_for_the_rest_of_the_move(until, asked):
    game = walking()
    do(game, "decline", until=until)
    assert game.decision.seat == asked
    if asked == "red":
        do(game, "walk", path=at(0, 4))
        assert game.decision.seat == "blue"


def test_games_that_differ_only_in_secrets_look_the_same_until_the_reveal():
    games = walking(), walking(lair=15_000, plan=2)
    for viewer in ("red", SPECTATOR):
        first, second = (
            [e for r in game.records for e in r.events if e.seen_by(viewer)] for game in games
        )
        assert first == second
        assert "sniper" not in repr(first)
    assert games[1].view("blue").sides["blue"][PLAN] == 2
    do(games[1], "shoot")
    assert games[1].view("red").pieces["sniper.1"].at == at(15, 0)


@pytest.mark.parametrize(
    ("command", "code"),
    [
        (Command("fly"), "not-offered"),
        (Command("walk"), "missing-argument"),
        (Command("walk", {"path": "north"}), "wrong-type"),
        (Command("walk", {"path": at(0, 4)}), "too-far"),
        (Command("walk", {"path": [at(0, 0)] * 201}), "too-large"),
        (Command("walk", {"path": at(0, 1), "pace": 2}), "unknown-argument"),
    ],
)
def test_a_refusal_has_a_code_and_a_rule_and_changes_nothing(command, code):
    game = ambush()
    before = game.state.copy()
    with pytest.raises(Refusal) as caught:
        game.submit(command)
    assert (caught.value.code, caught.value.rule, game.version, game.state) == (
        code,
        "T-1",
        2,
        before,
    )


def test_only_the_awaited_seat_may_answer():
    assert refusal(lambda: ambush().submit(Command("done"), seat="blue")) == "not-your-turn"


def test_undo_and_redo_return_with_the_same_dice_and_new_decision_ids():
    game = walking()
    asked, shot = game.decision_id, do(game, "shoot")
    after = game.state.copy()
    game.return_to(undo_target(game.records, "blue"))
    game.return_to(undo_target(game.records, "red"))
    assert game.state.pieces["walker.1"].at == at(0, 0)
    for _ in range(2):
        game.return_to(redo_target(game.records), topic="redo")
    assert (game.state, refusal(lambda: redo_target(game.records))) == (after, "nothing-to-redo")
    game.return_to(asked)
    assert game.decision_id > asked
    assert do(game, "shoot").events == shot.events


def test_an_undo_is_free_only_until_a_roll_a_reveal_or_another_seat():
    game = walking()
    assert is_free_undo(game.records, "red", 2)
    assert not is_free_undo(game.records, "red", 3), "a return to the present would only stall"
    warning = events.Noted("T-1", "Something is near.", audience=("red",))
    assert not is_free_undo(
        [*game.records[:2], replace(game.records[2], events=(warning,))], "red", 2
    )
    do(game, "decline")
    assert (is_free_undo(game.records, "red", 2), is_free_undo(game.records, "blue", 3)) == (
        False,
        True,
    )
    do(game, "shoot")
    assert not is_free_undo(game.records, "blue", 4)


def test_a_game_plays_on_under_corrected_rules_by_a_resync_that_reading_does_not_write():
    old = walking(needs=1)
    do(old, "shoot")
    game = Game(rules(needs=7, revision=2), old.secret, old.records)
    assert (game.state, game.decision.kind, game.version) == (old.state, "walk", old.version)
    assert game.state.pieces["walker.1"][WOUNDS] == 1
    do(game, "walk", path=at(0, 1))
    assert [record.kind for record in game.records[old.version :]] == ["resync", "command"]
    assert game.state == game.view(None)
    assert game.state.pieces["walker.1"][WOUNDS] == 0


def test_a_game_of_a_newer_revision_can_be_read_and_conceded_but_not_played():
    newer = walking(revision=2)
    game = Game(rules(), newer.secret, newer.records)
    assert refusal(lambda: do(game, "shoot")) == "newer-revision"
    game.concede("red")
    assert game.result.winners == ("blue",)


def test_a_procedure_that_raises_leaves_the_game_as_it_was():
    game = walking(fail=True)
    before = game.state.copy()
    with pytest.raises(ZeroDivisionError):
        do(game, "shoot")
    assert (game.state, game.version) == (before, 3)
    assert do(game, "decline").version == 4


def test_a_correction_restarts_the_step_on_the_corrected_table():
    game = walking()
    game.correct(
        [events.PiecePlaced("walker.1", at(5, 5)), events.TraitSet("blue", "plan", 9, True)],
        "misplaced",
    )
    reloaded = Game(game.ruleset, game.secret, game.records)
    assert (reloaded.decision.kind, reloaded.state.pieces["walker.1"].at) == ("walk", at(5, 5))
    assert game.view("red").sides["blue"].secrets == {}
    assert do(reloaded, "walk", path=at(5, 6)).version == game.version + 1


def test_any_version_of_a_long_game_is_the_same_in_any_order_of_asking():
    game, seen = ambush(), {}
    for number in range(150):
        do(game, "walk", path=at(0, 1 + number % 2))
        do(game, "decline")
        seen[game.version] = game.state.copy()
    for version in (*sorted(seen, reverse=True), *seen):
        assert game.view(None, version) == seen[version]


def test_reworded_prose_is_no_reason_to_resync():
    old = walking()
    do(old, "shoot")
    reworded = msgspec.msgpack.encode(old.records).replace(b"to hit", b"to aim")
    game = Game(old.ruleset, old.secret, msgspec.msgpack.decode(reworded, type=list[Record]))
    assert do(game, "decline").version == old.version + 1
