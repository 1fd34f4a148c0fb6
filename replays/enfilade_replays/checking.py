"""Checking many files: one finding for each, and their sum by rule."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from multiprocessing import get_context
from pathlib import Path
from typing import Any, Literal

from msgspec import Struct

from enfilade_engine import ScenarioError
from enfilade_engine.scenarios import amend_scenario
from enfilade_replays.divergence import Divergence
from enfilade_replays.files import read_replay
from enfilade_replays.replay import Replay, ReplayError
from enfilade_replays.verifying import scenario_of, verify

Status = Literal["verified", "changed", "illegal", "wrong-game", "damaged", "unreadable"]
NO_RULE = "no rule"


class Finding(Struct, frozen=True):
    file: str
    status: Status
    message: str
    ruleset: str = ""
    records: int = 0
    divergence: Divergence | None = None
    excerpt: bool = False
    unused_changes: dict[str, str] = {}
    """The changes that do not fit this game's charts, and why."""

    @property
    def was_checked(self) -> bool:
        return self.status not in ("damaged", "unreadable")

    def __str__(self) -> str:
        return f"{self.file}: {self.status}: {self.message}"


def replay_files(paths: Iterable[str | Path]) -> list[Path]:
    """Each file once, in a fixed order. A folder stands for the .msgpack files under it."""
    found: dict[Path, Path] = {}
    for path in map(Path, paths):
        for file in sorted(path.rglob("*.msgpack")) if path.is_dir() else [path]:
            if not file.is_dir():
                found.setdefault(file.resolve(), file)
    return list(found.values())


def check_file(
    path: str | Path,
    *,
    changes: Mapping[str, Any] | None = None,
    todays_book: bool = False,
    head: str = "",
) -> Finding:
    """A bad file is a finding, not an error. `head` is a receipt's hash, which it must hold."""
    try:
        replay = read_replay(path)
        fitting, unused = split_changes(replay, changes or {}, todays_book)
        divergence = verify(replay, changes=fitting, todays_book=todays_book)
    except ReplayError as error:
        damaged = error.code in ("damaged", "truncated")
        return Finding(str(path), "damaged" if damaged else "unreadable", str(error))
    except OSError as error:
        return Finding(str(path), "unreadable", f"{error.strerror}.")
    count, excerpt = len(replay.stored), replay.is_excerpt
    status: Status = "verified"
    message = f"{count} records" + ", from an opening position that is taken on trust" * excerpt
    if divergence:
        status, message = divergence.kind, str(divergence)
    elif head and not any(stored.hash.hex() == head.strip().lower() for stored in replay.stored):
        status, message = "wrong-game", "no record has the receipt's hash"
    ruleset = replay.setup.ruleset
    return Finding(str(path), status, message, ruleset, count, divergence, excerpt, unused)


def check_files(
    paths: Iterable[str | Path],
    *,
    changes: Mapping[str, Any] | None = None,
    todays_book: bool = False,
    head: str = "",
    workers: int = 1,
) -> Iterator[Finding]:
    """Of files, or folders of them. The findings come in order, however many make them."""
    files = replay_files(paths)
    check = partial(check_file, changes=changes, todays_book=todays_book, head=head)
    if min(workers, len(files)) <= 1:
        yield from map(check, files)
        return
    # Forking is unsafe in a process that has threads, as a caller's may.
    pool = ProcessPoolExecutor(min(workers, len(files)), get_context("spawn"))
    try:
        yield from pool.map(check, files)
    finally:
        pool.shutdown(cancel_futures=True)


def split_changes(
    replay: Replay, changes: Mapping[str, Any], todays_book: bool = False
) -> tuple[dict[str, Any], dict[str, str]]:
    """Those that fit the game, and why the others do not. A folder may hold several rulesets."""
    fitting, unused = {}, {}
    for name, value in changes.items():
        try:
            amend_scenario(scenario_of(replay), {name: value}, todays_book=todays_book)
            fitting[name] = value
        except ScenarioError as error:
            unused[name] = " ".join(problem.message for problem in error.problems)
    return fitting, unused


def games_by_rule(findings: Iterable[Finding]) -> dict[str, int]:
    """How many games first diverge at each rule, most first."""
    counts = Counter(f.divergence.rule or NO_RULE for f in findings if f.divergence)
    return dict(sorted(counts.items(), key=lambda item: (-item[1], item[0])))
