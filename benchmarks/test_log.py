import asyncio
from contextlib import ExitStack
from functools import cache, partial

from benchmarks.peers import eventsourcing_rebuild
from enfilade_engine import Game, get_bot, new_game, parse_scenario, play_out, scenario_text
from enfilade_replays import Replay, decode_replay, encode_replay, verify
from enfilade_service.hosting.autoplay import progress_of
from enfilade_service.hosting.hosted import Hosted, Request
from enfilade_service.store import Access, GameInfo, GameRow, Progress, open_store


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


def test_decode_and_fold(race):
    """From the file's bytes, with its hash chain checked."""
    data = recording()
    events = sum(len(record.events) for record in decode_replay(data).records)

    def read_50_times():
        for _ in range(50):
            decode_replay(data).state()
        return 50 * events

    race(
        "decode and fold",
        read_50_times,
        "eventsourcing rebuild",
        eventsourcing_rebuild(),
        target=15,
        rounds=15,
    )


def test_verify(rate):
    replay = decode_replay(recording())
    rate("records verified", lambda: verify(replay) or len(replay.records))


def loaded(version):
    """As a server holds it: folded once."""
    game = Game(long_game().ruleset, long_game().secret, long_game().records[:version])
    assert game.decision
    return game


def late_against_early(race, name, work_at):
    race(f"{name} at 10000", work_at(10_000), f"{name} at 100", work_at(100), target=0.5, rounds=15)


def test_undo_and_resume(race):
    def undo_to_each_of_the_last_96(game, version):
        for back in range(96):
            game.return_to(version - back)
            assert game.decision
        return 96

    late_against_early(
        race,
        "undo and resume",
        lambda version: partial(undo_to_each_of_the_last_96, loaded(version), version),
    )


def test_seek(race):
    def seek_each_of_the_last_96(game):
        return len([game.view(None, game.version - back) for back in range(96)])

    late_against_early(
        race, "seek", lambda version: partial(seek_each_of_the_last_96, loaded(version))
    )


async def store_as_played(store, version):
    """Gives access to a stored game that was written as a server writes one, record by record."""
    game = long_game()
    seats = {side: side for side in game.state.sides}
    info = GameInfo("one-page", "", "sandbox", seats, 0, b"", b"", b"")
    row, opening = (
        GameRow("long", game.secret, info, Progress(2, "playing")),
        Replay.of(game).stored[:2],
    )
    row = row._replace(serial=await store.create(row, opening, []))
    hosted = Hosted(store, row, opening)
    for record in game.records[2:version]:
        hosted.game.extend([record])
        sealed = hosted.seal_new(Request("referee", str(record.version)))
        await store.append(row.id, sealed, progress_of(hosted), snapshot=hosted.snapshot_if_due())
    return Access(row.id, "referee", "token", version, row.serial)


def test_cold_undo_seek_and_resume(race, tmp_path):
    """After a restart or an eviction: each load reads the SQLite store, and no game is kept."""

    async def load_and_go_back(store, access):
        for back in range(0, 96, 3):
            game = (await Hosted.load(store, access)).game
            assert game.decision
            assert game.view("red", access.version - back).pieces
            game.return_to(access.version - back)
            assert game.decision
        return 32

    with asyncio.Runner() as runner, ExitStack() as stores:

        def work_at(version):
            store = runner.run(open_store(str(tmp_path / str(version))))
            stores.callback(lambda: runner.run(store.close()))
            access = runner.run(store_as_played(store, version))
            return lambda: runner.run(load_and_go_back(store, access))

        late_against_early(race, "cold resume", work_at)
