"""`enfilade replay`."""

from pathlib import Path
from typing import Annotated

import typer

from enfilade_engine import SPECTATOR, Refusal
from enfilade_engine.kernel import suggestion
from enfilade_replays import Replay, ReplayError, read_replay, transcript, verify
from enfilade_service.cli.common import BAD_INPUT, FAILED_CHECK, say

app = typer.Typer(help="Check and read recorded games.", no_args_is_help=True)


@app.command("verify")
def verify_files(
    paths: Annotated[list[Path], typer.Argument(help="Replay files, or folders of them.")],
    head: Annotated[str, typer.Option(help="A receipt's hash, which the file must hold.")] = "",
) -> None:
    """Re-run each game's commands, and compare every roll and outcome."""
    files = [
        f for path in paths for f in (sorted(path.rglob("*.msgpack")) if path.is_dir() else [path])
    ]
    if not files:
        raise Refusal("no-replays", "There is no .msgpack file there.")
    worst = 0
    for file in files:
        try:
            replay = read_replay(file)
            fault = verify(replay) or _missing_receipt(replay, head)
        except ReplayError as error:
            say(f"{file}: {error}")
            worst = BAD_INPUT
            continue
        say(f"{file}: {fault or f'verified, {len(replay.stored)} records'}")
        worst = max(worst, FAILED_CHECK * bool(fault))
    raise typer.Exit(worst)


def _missing_receipt(replay: Replay, head: str) -> str:
    held = not head or any(stored.hash.hex() == head.strip().lower() for stored in replay.stored)
    return "" if held else "no record has that hash, so this is not the game of the receipt"


@app.command()
def show(
    file: Path,
    side: Annotated[
        str | None, typer.Option(help="Only what this side, or 'spectator', saw.")
    ] = None,
) -> None:
    """Print a game's transcript, with each roll explained."""
    replay = read_replay(file)
    viewers = [*replay.state(1).sides, "spectator"]
    if side is not None and side not in viewers:
        raise Refusal("no-such-side", f"There is no side {side!r}. {suggestion(side, viewers)}")
    say(*transcript(replay, SPECTATOR if side == "spectator" else side))
