"""`enfilade replay`, and its commands for reading and watching."""

import typer

from enfilade_replays import replay_page, transcript
from enfilade_service.cli import replay_checks, replay_edits
from enfilade_service.cli import replay_options as options
from enfilade_service.cli.common import say

app = typer.Typer(help="Check, repair, read and watch recorded games.", no_args_is_help=True)
app.command()(replay_checks.verify)
app.command()(replay_checks.diff)
app.command()(replay_edits.accept)
app.command()(replay_edits.shrink)
app.command()(replay_edits.salvage)


@app.command()
def show(file: options.File, side: options.Side = None) -> None:
    """Print a game's transcript, with each roll explained."""
    replay = options.read_named(file)
    say(*transcript(replay, viewer=options.viewer_from(replay, side)))


@app.command()
def html(file: options.File, out: options.Out, side: options.Side = None) -> None:
    """Write one self-contained web page on which to watch the game."""
    options.require_another_file(out, file)
    replay = options.read_named(file)
    out.write_bytes(replay_page(replay, viewer=options.viewer_from(replay, side)).encode())
    say(f"Wrote {out}. Open it in a browser.")
