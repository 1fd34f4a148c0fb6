"""The `enfilade` command. It exits 0 on success, 1 for a failed check and 2 for bad input."""

import io
import os
import sys

import typer

from enfilade_engine import Refusal, ScenarioError
from enfilade_replays import ReplayError
from enfilade_service.cli import demo, odds, play, replay, scenario, serve, simulate, store
from enfilade_service.cli.common import BAD_INPUT, complain
from enfilade_service.client import ServiceError
from enfilade_service.settings import SettingsError
from enfilade_service.store import StoreError

app = typer.Typer(
    help="A referee for science-fiction miniatures wargames.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
)
app.command()(demo.demo)
app.command()(play.play)
app.command()(serve.serve)
app.command()(simulate.simulate)
app.command()(odds.odds)
app.add_typer(scenario.app, name="scenario")
app.add_typer(replay.app, name="replay")
app.add_typer(store.app, name="store")


def main(arguments: list[str] | None = None) -> None:
    if isinstance(sys.stdout, io.TextIOWrapper):
        # A name that the terminal's encoding lacks is escaped, rather than fatal.
        sys.stdout.reconfigure(errors="backslashreplace")
    try:
        app(arguments, prog_name="enfilade")
    except ScenarioError as error:
        complain(*map(str, error.problems))
    except (Refusal, ReplayError, ServiceError, SettingsError, StoreError) as error:
        complain(str(error))
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return
    except OSError as error:
        complain(f"{error.filename}: {error.strerror}" if error.filename else str(error))
    sys.exit(BAD_INPUT)
