"""Sharing a batch's games out among processes or a cluster's workers."""

import os
import time
from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator, Sequence
from concurrent.futures import FIRST_COMPLETED, Executor, Future, ProcessPoolExecutor, wait
from concurrent.futures.process import BrokenProcessPool
from contextlib import closing, contextmanager
from dataclasses import replace
from itertools import islice
from multiprocessing import get_context
from typing import NamedTuple

from enfilade_engine import Refusal, get_ruleset
from enfilade_service.batches.games import Batch, Failure, GameSummary, play_game

_CONNECT_SECONDS = 10
_SECONDS_A_SHARE = 0.25
_QUEUED_ON_A_CLUSTER = 2000


class _Task(NamedTuple):
    which: int
    batch: Batch
    number: int
    keep_replay: bool
    revision: int

    def failed(self, error: BaseException) -> GameSummary:
        failure = Failure(f"Its worker failed: {type(error).__name__}: {error}")
        return GameSummary(self.number, self.batch.seed_of(self.number), failure=failure)


_Finished = Generator[tuple[_Task, GameSummary], None, None]


def run_batch(
    batch: Batch, *, workers: int | None = None, scheduler: str = ""
) -> list[GameSummary]:
    """Plays every game, on all cores unless told otherwise. The games come in order."""
    return run_batches([batch], workers=workers, scheduler=scheduler)[0]


def run_batches(
    batches: Sequence[Batch],
    *,
    workers: int | None = None,
    scheduler: str = "",
    with_replays: bool = False,
    on_game: Callable[[int, GameSummary], object] | None = None,
) -> list[list[GameSummary]]:
    """`on_game` is told each batch's index and summary as games finish, in no fixed order.

    Only it is given the replays of games that ended well, which would otherwise fill the memory.
    """
    tasks = [
        _Task(which, batch, number, with_replays, get_ruleset(batch.scenario.ruleset).revision)
        for which, batch in enumerate(batches)
        for number in batch.numbers
    ]
    summaries: list[list[GameSummary]] = [[] for _ in batches]
    processes = min(workers or _cores(), len(tasks))
    finished = (
        _on_a_cluster(tasks, scheduler)
        if scheduler
        else _in_processes(tasks, processes)
        if processes > 1
        else _here(tasks)
    )
    with closing(finished):
        for task, summary in finished:
            if on_game:
                on_game(task.which, summary)
            summaries[task.which].append(
                summary if summary.failure else replace(summary, replay=b"")
            )
    return [sorted(played, key=lambda summary: summary.number) for played in summaries]


def _cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def _play(tasks: Sequence[_Task]) -> list[GameSummary]:
    return [play_game(task.batch, task.number, task.keep_replay, task.revision) for task in tasks]


def _here(tasks: Iterable[_Task]) -> _Finished:
    return ((task, _play([task])[0]) for task in tasks)


class _Shares:
    """How many games to hand a process at once: enough to make the handing over cheap, and fewer
    towards the end, so that all finish together.
    """

    def __init__(self, processes: int) -> None:
        self._processes, self._began, self.played = processes, time.monotonic(), 0

    def size(self, waiting: int) -> int:
        seconds_spent = (time.monotonic() - self._began) * self._processes
        by_time = int(_SECONDS_A_SHARE * self.played / seconds_spent) if self.played else 1
        return max(1, min(by_time, waiting // (4 * self._processes)))


def _in_processes(tasks: Iterable[_Task], processes: int) -> _Finished:
    """A process that dies takes its whole pool down, so those games are each tried again alone."""
    waiting, shares = deque(tasks), _Shares(processes)
    while waiting:
        suspects: deque[_Task] = deque()
        with _pool(processes) as pool:
            for share, future in _finishing(pool, waiting, 2 * processes, shares.size):
                if isinstance(future.exception(), BrokenProcessPool):
                    suspects += share
                else:
                    shares.played += len(share)
                    yield from _summaries(share, future)
        while suspects:
            with _pool(1) as pool:
                for share, future in _finishing(pool, suspects, 1):
                    yield from _summaries(share, future)


@contextmanager
def _pool(processes: int) -> Iterator[Executor]:
    # A fork starts with everything loaded, but is unsafe once anything has started a thread.
    threads = "/proc/self/task"
    is_alone = os.path.isdir(threads) and len(os.listdir(threads)) == 1
    pool = ProcessPoolExecutor(processes, get_context("fork" if is_alone else "spawn"))
    try:
        yield pool
    finally:
        pool.shutdown(cancel_futures=True)


def _on_a_cluster(tasks: Iterable[_Task], scheduler: str) -> _Finished:
    if "://" in scheduler and not scheduler.startswith(("tcp://", "tls://")):
        raise Refusal("no-scheduler", "A scheduler's address starts with tcp:// or tls://.")
    try:
        from distributed import Client
    except ImportError:
        raise Refusal(
            "missing-extra", "A cluster needs Dask: pip install 'enfilade[dask]'."
        ) from None
    try:
        client = Client(scheduler, set_as_default=False, timeout=_CONNECT_SECONDS)
    except (OSError, ValueError) as error:
        raise Refusal(
            "no-scheduler", f"Cannot reach a Dask scheduler at {scheduler}: {error}"
        ) from None
    with closing(client):
        executor = client.get_executor(pure=False)
        for share, future in _finishing(executor, deque(tasks), _QUEUED_ON_A_CLUSTER):
            yield from _summaries(share, future)


def _finishing(
    executor: Executor,
    waiting: deque[_Task],
    most_queued: int,
    share_size: Callable[[int], int] = lambda waiting: 1,
) -> Iterator[tuple[list[_Task], Future[list[GameSummary]]]]:
    """Takes tasks from `waiting` until there are none, or the executor will take no more."""
    running: dict[Future[list[GameSummary]], list[_Task]] = {}
    while True:
        try:
            while waiting and len(running) < most_queued:
                share = list(islice(waiting, share_size(len(waiting))))
                running[executor.submit(_play, share)] = share
                for _ in share:
                    waiting.popleft()
        except BrokenProcessPool:
            most_queued = 0
        if not running:
            return
        for future in wait(running, return_when=FIRST_COMPLETED).done:
            yield running.pop(future), future


def _summaries(share: list[_Task], future: Future[list[GameSummary]]) -> _Finished:
    try:
        summaries = future.result()
    except Exception as error:
        summaries = [task.failed(error) for task in share]
    yield from zip(share, summaries, strict=True)
