"""The games in memory, and the one way to change them: persist, then reply, then publish.

Memory is only a cache of the store. Whenever the two might differ, the game is dropped.
"""

import asyncio
import time
from collections import defaultdict
from collections.abc import AsyncIterator, Callable, Coroutine, Iterator
from contextlib import asynccontextmanager, contextmanager, suppress
from typing import Any, TypeVar
from weakref import WeakValueDictionary

import structlog

from enfilade_engine import Refusal
from enfilade_replays import ReplayError
from enfilade_service.hosting.autoplay import has_immediate_move, play_due_move, progress_of
from enfilade_service.hosting.hosted import Hosted, Request, now_ms
from enfilade_service.hosting.waves import Waves
from enfilade_service.settings import Settings
from enfilade_service.store import Access, ConflictError, Credential, Store, StoreError

T = TypeVar("T")
_RACES_TO_LOSE = 5
_SWEEP_SECONDS = 0.5
_RETRY_FAILED_SECONDS = 60
_EXPECTED = (Refusal, ReplayError, StoreError, ConflictError)

log = structlog.get_logger()


@contextmanager
def rule_failures(game_id: str) -> Iterator[None]:
    """Turns a fault in rule code into a refusal, and logs it."""
    try:
        yield
    except _EXPECTED:
        raise
    except Exception as error:
        log.exception("rules failed", game=game_id)
        message = f"The rules failed here ({type(error).__name__}). Nothing was changed."
        raise Refusal("rules-failed", f"{message} Undo, or answer otherwise.") from None


class Host:
    def __init__(self, store: Store, settings: Settings) -> None:
        self.store, self.settings = store, settings
        self.games: dict[str, Hosted] = {}
        self.closing = False
        self._waves = Waves()
        self._locks: WeakValueDictionary[str, asyncio.Lock] = WeakValueDictionary()
        self._watchers: defaultdict[str, set[asyncio.Event]] = defaultdict(set)
        self._players: dict[str, asyncio.Task[None]] = {}
        self._changes: set[asyncio.Task[Any]] = set()
        self._sweeper = asyncio.create_task(self._sweep())
        store.listen(self.publish)

    @asynccontextmanager
    async def open(self, access: Access) -> AsyncIterator[Hosted]:
        """The game, no older than the access. Nobody else reads or changes it meanwhile."""
        async with self._locks.setdefault(access.game_id, asyncio.Lock()):
            hosted = await self._load(access)
            with rule_failures(access.game_id):
                try:
                    yield hosted
                except Exception as error:
                    if not isinstance(error, _EXPECTED):
                        self.games.pop(access.game_id, None)
                    raise

    async def wait_for_wave(self) -> None:
        """At once, unless other changes are in hand."""
        if self._changes or self._waves:
            await self._waves.join()

    async def change(
        self,
        access: Access,
        request: Request,
        act: Callable[[Hosted], object],
        reply: Callable[[Hosted, range], T],
        swap: tuple[bytes, Credential] | None = None,
    ) -> T:
        """Runs `act`, stores what it appended, and replies about those versions."""
        # A client that hangs up must not stop a change halfway.
        return await asyncio.shield(self._track(self._change(access, request, act, reply, swap)))

    def publish(self, game_id: str) -> None:
        for woken in self._watchers.get(game_id, ()):
            woken.set()

    @contextmanager
    def watching(self, game_id: str) -> Iterator[asyncio.Event]:
        woken = asyncio.Event()
        self._watchers[game_id].add(woken)
        try:
            yield woken
        finally:
            self._watchers[game_id].remove(woken)
            if not self._watchers[game_id]:
                del self._watchers[game_id]

    def play_on(self, game_id: str) -> None:
        """Plays the server's moves in the background, for as long as any is due."""
        if game_id not in self._players and not self.closing:
            self._players[game_id] = asyncio.create_task(self._play(game_id))

    def stop_streams(self) -> None:
        self.closing = True
        for game_id in self._watchers:
            self.publish(game_id)

    async def close(self) -> None:
        self.stop_streams()
        background = [self._sweeper, *self._players.values()]
        for task in background:
            task.cancel()
        await asyncio.gather(*background, *self._changes, return_exceptions=True)
        await self.store.close()

    def _track(self, work: Coroutine[Any, Any, T]) -> "asyncio.Task[T]":
        task = asyncio.create_task(work)
        self._changes.add(task)
        task.add_done_callback(self._untrack)
        return task

    def _untrack(self, task: "asyncio.Task[Any]") -> None:
        self._changes.remove(task)
        if not task.cancelled():
            task.exception()  # Whoever awaited it may have gone.

    async def _change(
        self,
        access: Access,
        request: Request,
        act: Callable[[Hosted], object],
        reply: Callable[[Hosted, range], T],
        swap: tuple[bytes, Credential] | None,
    ) -> T:
        for _ in range(_RACES_TO_LOSE):
            async with self.open(access) as hosted:
                if versions := await hosted.answer_to(request):
                    return reply(hosted, versions)
                with suppress(ConflictError):
                    return reply(hosted, await self._commit(hosted, request, act, swap))
        raise Refusal("contended", "Other calls keep changing the game first. Try again.")

    async def _commit(
        self,
        hosted: Hosted,
        request: Request,
        act: Callable[[Hosted], object],
        swap: tuple[bytes, Credential] | None,
    ) -> range:
        before = hosted.game.version
        if before >= self.settings.limits.records_per_game and not request.ends_game:
            raise Refusal("too-large", f"A game has at most {before} records.")
        try:
            act(hosted)
            if hosted.game.version > before or swap:
                sealed = hosted.seal_new(request)
                snapshot = hosted.snapshot_if_due()
                await self.store.append(hosted.id, sealed, progress_of(hosted), swap, snapshot)
                self.publish(hosted.id)
        except BaseException:
            if hosted.game.version > before or swap:
                self.games.pop(hosted.id, None)
            raise
        if has_immediate_move(hosted):
            self.play_on(hosted.id)
        return range(before + 1, hosted.game.version + 1)

    async def _load(self, access: Access) -> Hosted:
        hosted = self.games.get(access.game_id)
        if hosted is None or hosted.serial != access.serial:
            hosted = self.games[access.game_id] = await Hosted.load(self.store, access)
        elif hosted.game.version < access.version:
            await hosted.catch_up(access.version)
        hosted.last_used = time.monotonic()
        return hosted

    async def _play(self, game_id: str) -> None:
        def more_to_play(hosted: Hosted, versions: range) -> int:
            return hosted.game.version if versions else 0

        try:
            if row := await self.store.game(game_id):
                access = Access(game_id, "", "token", row.progress.version, row.serial)
                while await self.change(access, Request(""), play_due_move, more_to_play):
                    if not ((hosted := self.games.get(game_id)) and has_immediate_move(hosted)):
                        break
        except StoreError as error:
            log.warning("store unavailable", game=game_id, code=error.code)
        except Refusal as refusal:
            log.warning("cannot play on", game=game_id, code=refusal.code)
            if refusal.code != "contended":
                await self._rest(game_id)
        finally:
            del self._players[game_id]

    async def _rest(self, game_id: str) -> None:
        """Until somebody changes the game, since the same move would only fail again."""
        with self.watching(game_id) as woken, suppress(TimeoutError):
            await asyncio.wait_for(woken.wait(), _RETRY_FAILED_SECONDS)

    async def _sweep(self) -> None:
        while True:
            with suppress(StoreError):
                for game_id in await self.store.due(now_ms()):
                    self.play_on(game_id)
            stale = time.monotonic() - self.settings.idle_seconds
            for hosted in [hosted for hosted in self.games.values() if hosted.last_used < stale]:
                del self.games[hosted.id]
            await asyncio.sleep(_SWEEP_SECONDS)
