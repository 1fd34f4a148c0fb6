"""One contract, for SQLite and PostgreSQL alike."""

import asyncio

import pytest

from enfilade_replays.chain import StoredRecord
from enfilade_service.store import (
    ConflictError,
    Credential,
    GameInfo,
    GameRow,
    Progress,
    StoreError,
    migrations,
    open_store,
)

TOKEN, INVITATION = Credential(b"t", "red"), Credential(b"i", "blue", "invitation")


def record(number):
    return StoredRecord(bytes([number, 0]), bytes([number]) * 32, {"time_ms": number})


def row(game_id, **labels):
    info = GameInfo("one-page", "Tïtle", "sandbox", {"red": "red"}, 0, b"c", b"n", b"f", labels)
    return GameRow(game_id, b"secret", info, Progress(1, "playing", "red"))


@pytest.fixture
def with_store(store_address):
    def run(work):
        async def opened():
            store = await open_store(store_address)
            try:
                if not await store.game("a"):
                    await store.create(row("a", club="50%?"), [record(1)], [TOKEN, INVITATION])
                return await work(store)
            finally:
                await store.close()

        return asyncio.run(opened())

    return run


def test_what_is_written_is_read_back_after_reopening(with_store):
    with_store(lambda store: store.append("a", [record(2), record(3)], Progress(3, "finished")))
    assert with_store(lambda store: store.records("a", 1, 3)) == [record(2), record(3)]
    assert with_store(lambda store: store.game("a")) == row("a", club="50%?")._replace(
        progress=Progress(3, "finished"), serial=1
    )
    assert with_store(lambda store: store.access(b"t")) == ("a", "red", "token", 3, 1)


def test_racing_appends_have_one_winner_and_do_not_harm_their_neighbours(with_store):
    async def race(store):
        appends = [
            store.append("a", [record(number)], Progress(2, "playing")) for number in range(2, 8)
        ]
        *outcomes, _ = await asyncio.gather(
            *appends, store.create(row("b"), [record(1)], []), return_exceptions=True
        )
        assert sum(isinstance(outcome, ConflictError) for outcome in outcomes) == 5
        assert await store.records("a", 1, 9) == [record(2 + outcomes.index(None))]
        assert await store.game("b")

    with_store(race)


@pytest.mark.parametrize("stale", ["", "c"])
def test_appends_to_many_games_at_once_each_reach_their_own(with_store, stale):
    async def append_to_all(store):
        for name in "bcd":
            await store.create(row(name), [record(1)], [])
        appends = [
            store.append(name, [record(n), record(n + 1)], Progress(3 + (name == stale), "playing"))
            for n, name in enumerate("abcd", 2)
        ]
        outcomes = await asyncio.gather(*appends, return_exceptions=True)
        for n, (name, outcome) in enumerate(zip("abcd", outcomes, strict=True), 2):
            expected = [] if name == stale else [record(n), record(n + 1)]
            assert isinstance(outcome, ConflictError) == (name == stale)
            assert await store.records(name, 1, 9) == expected
            assert (await store.game(name)).progress.version == 1 + len(expected)

    with_store(append_to_all)


def test_a_conflict_writes_nothing(with_store):
    async def conflict(store):
        with pytest.raises(ConflictError):
            await store.create(row("a"), [record(9)], [Credential(b"x", "red")])
        with pytest.raises(ConflictError):
            await store.append(
                "a", [record(2)], Progress(2, "playing"), (b"used", Credential(b"x", "blue"))
            )
        assert (await store.records("a", 0, 9), await store.access(b"x")) == ([record(1)], None)

    with_store(conflict)


def test_credentials_are_swapped_and_reissued(with_store):
    async def swap(store):
        assert not await store.reissue("a", Credential(b"x", "blue"))
        await store.append("a", [], Progress(1, "playing"), (b"i", Credential(b"b", "blue")))
        assert not await store.reissue("a", Credential(b"x", "red"), only=b"stale")
        assert await store.reissue("a", Credential(b"r", "red"), only=b"t")
        assert await store.credentials("a") == [Credential(b"b", "blue"), Credential(b"r", "red")]

    with_store(swap)


def test_listing_due_games_and_deleting(with_store):
    async def work(store):
        await store.create(
            row("b")._replace(progress=Progress(1, "waiting", due_ms=2**41)), [record(1)], []
        )
        filters = ({}, {"labels": {"club": "50%?"}}, {"status": "waiting"}, {"awaited_seat": "red"})
        assert [[game.id for game in await store.games(0, 9, **f)] for f in filters] == [
            ["a", "b"],
            ["a"],
            ["b"],
            ["a"],
        ]
        assert (await store.due(2**41 - 1), await store.due(2**41)) == ([], ["b"])
        assert (await store.delete("a"), await store.delete("a"), await store.delete("b")) == (
            True,
            False,
            True,
        )
        assert (await store.access(b"t"), await store.records("a", 0, 9)) == (None, [])
        assert await store.create(row("b"), [record(1)], []) > 2

    with_store(work)


def test_a_migration_is_applied_once_and_an_older_release_then_refuses_the_store(
    with_store, monkeypatch
):
    with_store(lambda store: store.game("a"))
    known = len(migrations.MIGRATIONS)
    with monkeypatch.context() as newer:
        newer.setattr(
            migrations,
            "MIGRATIONS",
            (*migrations.MIGRATIONS, ("ALTER TABLE games ADD extra {bytes}",)),
        )
        for _ in range(2):
            assert with_store(lambda store: store.records("a", 0, 1)) == [record(1)]
    with pytest.raises(StoreError, match=f"schema {known + 1}; this release knows {known}"):
        with_store(lambda store: store.game("a"))
