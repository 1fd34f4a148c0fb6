"""Sharing a batch's games out among processes or a cluster's workers."""

import os
from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator, Sequence
from concurrent.futures import FIRST_COMPLETED, Executor, Future, ProcessPoolExecutor, wait
from concurrent.futures.process import BrokenProcessPool
from contextlib import closing, contextmanager
from dataclasses import replace
from multiprocessing import get_context
from typing import NamedTuple

from enfilade_engine import Refusal, get_ruleset
from enfilade_service.batches.games import Batch, Failure, GameRecord, play_game

_CONNECT_SECONDS = 10
_QUEUED_ON_A_CLUSTER = 2000


class _Task(NamedTuple):
    which: int
    batch: Batch
    number: int
    keep_replay: bool
    revision: int

    def failed(self, error: BaseException) -> GameRecord:
        failure = Failure(f"Its worker failed: {type(error).__name__}: {error}")
        return GameRecord(self.number, self.batch.seed_of(self.number), failure=failure)


_Finished = Generator[tuple[_Task, GameRecord], None, None]


def run_batch(batch: Batch, *, workers: int | None = None, scheduler: str = "") -> list[GameRecord]:
    """Plays every game, on all cores unless told otherwise. The records come in order."""
    return run_batches([batch], workers=workers, scheduler=scheduler)[0]


def run_batches(
    batches: Sequence[Batch],
    *,
    workers: int | None = None,
    scheduler: str = "",
    with_replays: bool = False,
    on_game: Callable[[int, GameRecord], object] | None = None,
) -> list[list[GameRecord]]:
    """`on_game` is told each batch's index and record as games finish, in no fixed order.

    Only it is given the replays of games that ended well, which would otherwise fill the memory.
    """
    tasks = [
        _Task(which, batch, number, with_replays, get_ruleset(batch.scenario.ruleset).revision)
        for which, batch in enumerate(batches)
        for number in batch.numbers
    ]
    records: list[list[GameRecord]] = [[] for _ in batches]
    processes = min(workers or _cores(), len(tasks))
    finished = (
        _on_a_cluster(tasks, scheduler)
        if scheduler
        else _in_processes(tasks, processes)
        if processes > 1
        else _here(tasks)
    )
    with closing(finished):
        for task, record in finished:
            if on_game:
                on_game(task.which, record)
            records[task.which].append(record if record.failure else replace(record, replay=b""))
    return [sorted(played, key=lambda record: record.number) for played in records]


def _cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def _play(task: _Task) -> GameRecord:
    return play_game(task.batch, task.number, task.keep_replay, task.revision)


def _here(tasks: Iterable[_Task]) -> _Finished:
    return ((task, _play(task)) for task in tasks)


def _in_processes(tasks: Iterable[_Task], processes: int) -> _Finished:
    """A process that dies takes its whole pool down, so those games are each tried again alone."""
    waiting = deque(tasks)
    while waiting:
        suspects = []
        with _pool(processes) as pool:
            for task, future in _finishing(pool, waiting, 2 * processes):
                if isinstance(future.exception(), BrokenProcessPool):
                    suspects.append(task)
                else:
                    yield task, _record(task, future)
        for task in suspects:
            with _pool(1) as pool:
                yield task, _record(task, pool.submit(_play, task))


@contextmanager
def _pool(processes: int) -> Iterator[Executor]:
    # Forking is unsafe once gRPC or a progress bar has started a thread.
    pool = ProcessPoolExecutor(processes, get_context("spawn"))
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
        for task, future in _finishing(
            client.get_executor(pure=False), deque(tasks), _QUEUED_ON_A_CLUSTER
        ):
            yield task, _record(task, future)


def _finishing(
    executor: Executor, waiting: deque[_Task], most_queued: int
) -> Iterator[tuple[_Task, Future[GameRecord]]]:
    """Takes tasks from `waiting` until there are none, or the executor will take no more."""
    running: dict[Future[GameRecord], _Task] = {}
    while True:
        try:
            while waiting and len(running) < most_queued:
                running[executor.submit(_play, waiting[0])] = waiting[0]
                waiting.popleft()
        except BrokenProcessPool:
            most_queued = 0
        if not running:
            return
        for future in wait(running, return_when=FIRST_COMPLETED).done:
            yield running.pop(future), future


def _record(task: _Task, future: Future[GameRecord]) -> GameRecord:
    try:
        return future.result()
    except Exception as error:
        return task.failed(error)
