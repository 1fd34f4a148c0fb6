from functools import cache

import pytest

from enfilade_engine import Game, get_bot, new_game, parse_scenario, play_out, scenario_text
from enfilade_replays import Replay, decode_replay, encode_replay, verify


@cache
def recording():
    return encode_replay(
        Replay.of(play_out(new_game("one-page/armoured-thrust", 1), get_bot("random")))
    )


@cache
def long_game():
    """Nobody can hurt anybody, so the position is as rich at the end as at the start."""
    text = scenario_text("one-page/starter").replace("turn_limit = 6", "turn_limit = 1000")
    unarmed = [
        f'"profiles.{name}.weapons" = []' for name in ("sergeant", "gunner", "trooper", "grenadier")
    ]
    text += "\n".join(["[house_rules]", "movement.infantry = 0.02", *unarmed])
    game = play_out(new_game(parse_scenario(text), 1), get_bot("random"), most_commands=10_000)
    assert game.version > 10_000
    return game


def test_decode_and_fold(rate):
    """From the file's bytes, with its hash chain checked."""
    data = recording()
    events = sum(len(record.events) for record in decode_replay(data).records)
    rate("decode and fold", lambda: decode_replay(data).state() and events, rounds=50)


def test_verify(rate):
    replay = decode_replay(recording())
    rate("records verified", lambda: verify(replay) or len(replay.records))


def loaded(version):
    """As a server holds it: folded once."""
    game = Game(long_game().ruleset, long_game().secret, long_game().records[:version])
    assert game.decision
    return game


@pytest.mark.parametrize("version", [100, 10_000])
def test_undo_and_resume(rate, version):
    game = loaded(version)

    def undo_to_each_of_the_last_96():
        for back in range(96):
            game.return_to(version - back)
            assert game.decision
        return 96

    rate(f"undo and resume at {version}", undo_to_each_of_the_last_96)


@pytest.mark.parametrize("version", [100, 10_000])
def test_seek(rate, version):
    game = loaded(version)
    rate(
        f"seek at {version}",
        lambda: len([game.view(None, version - back) for back in range(96)]),
        rounds=20,
    )


@pytest.mark.parametrize("version", [100, 10_000])
def test_cold_load(rate, version):
    """After a restart or an eviction, the log is folded from its start."""
    long_game()
    rate(f"cold loads at {version}", lambda: loaded(version) and 1)
