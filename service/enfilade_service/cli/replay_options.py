"""What the `enfilade replay` commands share."""

from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Annotated

import typer

from enfilade_engine import SPECTATOR, Refusal
from enfilade_engine.kernel import suggestion
from enfilade_replays import Replay, ReplayError, read_replay
from enfilade_replays.checking import replay_files

Paths = Annotated[list[Path], typer.Argument(help="Replay files, or folders of them.")]
File = Annotated[Path, typer.Argument(help="A replay file.")]
Out = Annotated[Path, typer.Option("--out", "-o", help="The file to write.")]
Side = Annotated[str | None, typer.Option(help="Only what this side, or 'spectator', saw.")]
Settings = Annotated[
    list[str] | None,
    typer.Option(
        "--set", metavar="NAME=VALUE", help="Change a chart or profile value. Repeatable."
    ),
]
TodaysBook = Annotated[
    bool,
    typer.Option("--todays-book", help="Use today's profiles and charts, not the recorded ones."),
]


def files_under(paths: list[Path]) -> list[Path]:
    for path in paths:
        if not replay_files([path]):
            raise Refusal("no-replays", f"There is no .msgpack file under {path}.")
    return replay_files(paths)


def read_named(file: Path) -> Replay:
    """An error names the file."""
    try:
        return read_replay(file)
    except ReplayError as error:
        raise ReplayError(error.code, f"{file}: {error}") from None


def require_each_change_used(unused_by_game: Iterable[Mapping[str, str]]) -> None:
    """A change that fits no game is a mistake, and must not pass for one that alters nothing."""
    games = list(unused_by_game)
    for name in games[0] if games else ():
        if all(name in unused for unused in games):
            reasons = " ".join(dict.fromkeys(unused[name] for unused in games))
            raise Refusal("no-such-value", f"--set {name} fits no game. {reasons}")


def viewer_from(replay: Replay, side: str | None) -> str | None:
    viewers = [*replay.state(1).sides, "spectator"]
    if side is not None and side not in viewers:
        raise Refusal("no-such-side", f"There is no side {side!r}. {suggestion(side, viewers)}")
    return SPECTATOR if side == "spectator" else side


def require_another_file(out: Path, *sources: Path) -> None:
    if out.exists() and any(source.exists() and out.samefile(source) for source in sources):
        raise Refusal("same-file", f"Writing {out} would destroy the replay. Name another file.")
