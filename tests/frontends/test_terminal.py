import re
import shlex
from functools import partial
from random import Random

import pytest
import structlog

from enfilade.v1.decisions_pb2 import Argument, Choice, Slot
from enfilade_engine import ruleset_names
from enfilade_replays import read_replay, verify
from enfilade_service import Client
from enfilade_service.cli import main
from enfilade_service.cli import play as play_command
from enfilade_service.terminal import Sitting
from enfilade_service.terminal.arguments import read_argument
from tests.frontends.positions import AMBUSH, HIDDEN, ambush, records_of, run_the_gauntlet
from tests.service.certificates import certificate_in
from tests.service.servers import connected

MOVE_NORTH = ["Done", "Move", "12 7", ""]


@pytest.fixture
def play(monkeypatch, capsys, tmp_path):
    """Runs `enfilade play` and gives its exit code and screen.

    The player is a function of the prompt and the text above it, or lines to type, of which a
    capitalised one stands for the number of the option with that label.
    """
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("COLUMNS", "80")
    monkeypatch.delenv("ENFILADE_OPERATOR_KEY", raising=False)
    (tmp_path / "ambush.toml").write_text(AMBUSH)
    logging = structlog.get_config()
    structlog.configure(logger_factory=structlog.ReturnLoggerFactory())

    def run(arguments, player):
        screen, typist = [], player if callable(player) else typing(player)

        def read(prompt):
            screen.append(capsys.readouterr().out)
            line = typist(prompt, screen[-1])
            screen.append(f"{prompt}{line}\n")
            return line

        monkeypatch.setattr("builtins.input", read)
        with pytest.raises(SystemExit) as stop:
            main(["play", *arguments.split()])
        return stop.value.code, "".join([*screen, *capsys.readouterr()])

    yield run
    structlog.configure(**logging)


def typing(lines):
    left = list(lines)

    def type_next(prompt, above):
        while left and callable(left[0]):
            left.pop(0)()
        if not left:
            raise EOFError
        line = left.pop(0)
        return re.findall(rf"(\d+)\. {line}", above)[-1] if line[:1].isupper() else line

    return type_next


def novice(tries):
    """Tries options at random for a while, and then takes every default."""
    random, prompts = Random(1), []

    def answer(prompt, above):
        prompts.append(prompt)
        assert len(prompts) < 20_000, "the game does not end"
        if len(prompts) > tries or "Enter to" in prompt or not above.count("\n") > 1:
            return ""
        if "X Y" in prompt:
            return "20 20"
        return random.choice(re.findall(r"^ *(\d+)\. ", above, re.MULTILINE) or ["1"])

    return answer


@pytest.mark.parametrize("ruleset", ruleset_names())
def test_the_terminal_client_finishes_a_starter(play, ruleset):
    code, screen = play(f"{ruleset}/starter --seed 1 --bot random --save game.msgpack", novice(60))
    replay = read_replay("game.msgpack")
    assert code == 0
    assert "Game over" in screen
    assert replay.state().result
    assert any(record.actor == "seat" for record in replay.records)


def test_a_move_shows_its_reach_and_a_reaction_its_odds_and_dice(play):
    _, screen = play("ambush.toml --hot-seat --seed 1", [*MOVE_NORTH, "Fire", "Near", ""])
    assert "+ in reach" in screen
    assert "costs 3 " in screen
    assert "Blue: Snap-fire at Runner" in screen
    assert re.search(r"Odds.*\n +\d+\.\d%  \w", screen)
    assert re.search(r"Near.* rolls .*needs \d.*: \d+ .*\[RG-\d+\]", screen)


def test_the_map_puts_north_at_the_top(play):
    _, screen = play("ambush.toml --hot-seat", [])
    rows = [line.split("|")[1] for line in screen.splitlines() if line.endswith("|")]
    places = {
        mark: (row.index(mark), height)
        for height, row in enumerate(reversed(rows))
        for mark in row.split()
    }
    assert (len(rows[0]), len(rows)) == (48, 24)
    assert places == {"a": (24, 4), "A": (28, 20), "B": (24, 14)}


def test_a_move_out_of_reach_goes_as_far_as_it_can_and_a_detail_can_be_changed(play):
    _, screen = play("ambush.toml --hot-seat", ["Done", "Move", "manner", "Reverse", "0 4"])
    assert "goes as far as it can" in screen
    assert "Manner: Reverse" in screen
    assert 0 < float(re.search(r"Path: \(12, 4\) to \(([\d.]+), 4\)", screen)[1]) < 12


def test_hot_seat_keeps_each_sides_secrets_until_the_keyboard_is_passed(play, tmp_path):
    (tmp_path / "hidden.toml").write_text(HIDDEN)
    _, screen = play("hidden.toml --hot-seat --seed 1", [""] * 10)
    _, blues, reds, *_ = re.split(r"Pass the keyboard to \w+", screen)
    assert "Far 1/1" in blues
    assert "Red (you)" in reds
    assert "Far" not in reds


def test_slips_are_explained_and_lose_nothing(play):
    slips = [
        "99",
        "look nobody",
        "orders charge",
        "orders react within far",
        "save no/folder",
        "undo",
    ]
    code, screen = play("ambush.toml --hot-seat --save game.msgpack", slips)
    assert code == 0
    for cause in (
        "'99' is not a number",
        "called 'nobody'",
        "An order reads",
        "'far' is not a distance",
        "No such file",
        "undo",
    ):
        assert cause in screen
    assert len(read_replay("game.msgpack").records) == 2


def test_a_game_is_saved_on_leaving_and_resumes_in_the_same_seat_where_undo_still_works(play):
    _, screen = play(
        "ambush.toml --seat blue --bot random --seed 1", ["orders decline", "", "quit"]
    )
    saved = re.search(r"To resume: enfilade play (\S+)", screen)[1]
    before = read_replay(saved)
    _, screen = play(saved, ["orders", "undo"])
    after = read_replay(saved)
    assert "Blue (you)" in screen
    assert "1. decline" in screen
    assert after.records[: len(before.records)] == before.records
    assert (after.records[-1].kind, after.records[-1].seat) == ("return", "blue")
    assert verify(after) is None


def test_saving_does_not_overwrite_another_file(play, tmp_path):
    (tmp_path / "other.msgpack").write_text("precious")
    _, screen = play("ambush.toml --hot-seat", ["save other"])
    assert "holds something else" in screen
    assert (tmp_path / "other.msgpack").read_text() == "precious"


def test_a_save_that_cannot_be_written_is_found_out_before_play(play):
    code, screen = play("ambush.toml --hot-seat --save no/folder.msgpack", ["Done"])
    assert code == 2
    assert "Choose" not in screen


def test_standing_orders_spare_a_remote_player_the_question(play, server, client):
    red, blue = ambush(client)
    run_the_gauntlet(red)
    ticket = f"game={blue.id}&token={blue.token}&token={red.token}"
    _, screen = play(
        f"--server {server.address} --join {ticket}",
        ["orders decline with A", "orders react with B against vehicle within 11"],
    )
    assert "1. decline with Far\n  2. react with Near against vehicle within 11 in" in screen
    assert "blue (orders): fire piece=near" in screen
    assert [record.actor for record in records_of(blue) if record.command.verb == "fire"] == [
        "orders"
    ]


def test_an_invitation_link_takes_a_seat_and_a_draw_needs_its_consent(play, server, client):
    created = client.create_game(text=AMBUSH, match=True, title="\x1b[2JDuel")
    red = client.claim_seat(created.game.id, created.invitations["red"])
    link = f"http://games.example/#game={red.id}&invitation={created.invitations['blue']}"
    _, screen = play(
        f"--server {server.address} --join {link} --player Blue", [red.agree_draw, "wait", "y", ""]
    )
    assert "red proposes a draw" in screen
    assert "Game over: no winner (agreed)" in screen
    assert "\x1b" not in screen
    assert "To come back to this game" in screen


def command_after(words, screen):
    """The arguments of the `enfilade play` command that follows some words."""
    return " ".join(shlex.split(re.search(f"{words}: enfilade play (.*)", screen)[1]))


def test_an_invited_friend_joins_over_tls_and_the_host_comes_back_to_a_clock(play, tmp_path):
    chain, key = certificate_in(tmp_path)
    with connected(tmp_path / "store", tls_certificate=chain, tls_key=key) as plain:
        way_in = f"--server {plain.server.address} --tls-authority {chain}"
        # Each leaves as soon as it is seated, since it would wait for the other.
        with pytest.MonkeyPatch.context() as patch:
            patch.setattr(Sitting, "play", lambda sitting: None)
            code, hosting = play(
                f"ambush.toml {way_in} --seat blue --invite --clock 7200 --player Ann", []
            )
            assert code == 0
            code, _ = play(command_after("whoever plays red", hosting), [])
            assert code == 0
            code, refused = play(command_after("whoever plays red", hosting), [])
            assert (code, "has been used" in refused) == (2, True)
        _, screen = play(command_after("come back to this game", hosting), [])
    assert re.search(r"The default is taken in (6\d{3}|7[012]\d\d) seconds", screen)


def test_tls_alone_does_not_trust_a_private_certificate(play, tmp_path, monkeypatch):
    monkeypatch.setattr(play_command, "Client", partial(Client, retry_seconds=0))
    chain, key = certificate_in(tmp_path)
    with connected(tmp_path / "store", tls_certificate=chain, tls_key=key) as plain:
        code, screen = play(f"ambush.toml --server {plain.server.address} --tls", [])
    assert (code, "CERTIFICATE_VERIFY_FAILED" in screen) == (2, True)


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("", "scenario or --join"),
        ("ambush.toml --seat green", "no seat 'green'"),
        ("ambush.toml --bot clever", "clever"),
        ("ambush.toml --invite", "--server"),
        ("ambush.toml --tls", "--server"),
        ("missing.msgpack", "missing.msgpack"),
    ],
)
def test_bad_arguments_name_their_cause(play, arguments, cause):
    code, screen = play(arguments, [])
    assert code == 2
    assert cause in screen


CHOICES = [Choice(value=value) for value in "xyz"]


@pytest.mark.parametrize(
    ("slot", "text", "argument"),
    [
        ({"some_of": {"choices": CHOICES}}, "3, 1", {"choices": {"values": ["z", "x"]}}),
        ({"some_of": {"choices": CHOICES}}, "none", {"choices": {}}),
        (
            {"allocation": {"choices": CHOICES, "total": 4}},
            "1=2 3 3",
            {"shares": {"counts": {"x": 2, "z": 2}}},
        ),
        ({"number": {"least": -1, "most": 3}}, "-1", {"number": -1}),
        ({"facing": {}}, "sw", {"number": 225}),
        (
            {"path": {}},
            "1 2; (3.5, 4)",
            {"path": {"points": [{"x": 1, "y": 2}, {"x": 3.5, "y": 4}]}},
        ),
        ({"point": {"hints": [{"x": 5, "y": 6}]}}, "1", {"point": {"x": 5, "y": 6}}),
    ],
)
def test_every_kind_of_slot_can_be_typed(slot, text, argument):
    assert read_argument(None, Slot(**slot), text, None) == Argument(**argument)
