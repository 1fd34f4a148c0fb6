"""Runs a folder of recordings under pytest, as one test for each file.

from enfilade_replays.testing import recorded_games_test

test_recorded_games = recorded_games_test(Path(__file__).parent / "games")
"""

from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any

import pytest

from enfilade_replays.checking import check_file, replay_files
from enfilade_replays.narration import printable

__all__ = ["recorded_games_test"]


def recorded_games_test(
    folder: str | Path, *, changes: Mapping[str, Any] | None = None, todays_book: bool = False
) -> Callable[[Path], None]:
    """A test function to assign to a name that pytest collects. An empty folder fails it."""
    folder = Path(folder)
    files = replay_files([folder]) or [folder]

    @pytest.mark.parametrize("file", files, ids=[f.relative_to(folder).as_posix() for f in files])
    def test(file: Path) -> None:
        if file.is_dir():
            pytest.fail(f"There is no .msgpack file under {file}.", pytrace=False)
        finding = check_file(file, changes=changes, todays_book=todays_book)
        faults = [f"{name}: {why}" for name, why in finding.unused_changes.items()]
        if faults or finding.status != "verified":
            pytest.fail(printable(" ".join(faults) or str(finding)), pytrace=False)

    return test
