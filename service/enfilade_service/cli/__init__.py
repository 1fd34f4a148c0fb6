"""The `enfilade` command. It exits 0 on success, 1 for a failed check and 2 for bad input."""

import io
import os
import sys
from collections.abc import Iterable
from importlib import import_module
from importlib.metadata import version
from typing import Annotated

import typer

import enfilade_service as service
from enfilade_engine import Refusal, ScenarioError
from enfilade_replays import ReplayError
from enfilade_service.cli.common import BAD_INPUT, complain

COMMANDS = ("demo", "play", "serve", "simulate", "odds", "scenario", "replay", "store")
"""Each is a module here, with a function of that name or else a group of commands, `app`."""


def app_with(commands: Iterable[str]) -> typer.Typer:
    app = typer.Typer(no_args_is_help=True, add_completion=False, pretty_exceptions_enable=False)
    app.callback()(_enfilade)
    for name in commands:
        module = import_module(f"{__name__}.{name}")
        if hasattr(module, "app"):
            app.add_typer(module.app, name=name)
        else:
            app.command()(getattr(module, name))
    return app


def _tell_version(asked: bool) -> None:
    if asked:
        print(f"enfilade {version('enfilade')}")
        raise typer.Exit


def _enfilade(
    _: Annotated[
        bool, typer.Option("--version", callback=_tell_version, help="Print the release.")
    ] = False,
) -> None:
    """A referee for science-fiction miniatures wargames."""


def main(arguments: list[str] | None = None) -> None:
    if isinstance(sys.stdout, io.TextIOWrapper):
        # A name that the terminal's encoding lacks is escaped, rather than fatal.
        sys.stdout.reconfigure(errors="backslashreplace")
    arguments = sys.argv[1:] if arguments is None else arguments
    # Loading every command would more than double the time that most of them take to start.
    app = app_with([name for name in arguments[:1] if name in COMMANDS] or COMMANDS)
    try:
        app(arguments, prog_name="enfilade")
    except ScenarioError as error:
        complain(*map(str, error.problems))
    except (Refusal, ReplayError) as error:
        complain(str(error))
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return
    except OSError as error:
        complain(f"{error.filename}: {error.strerror}" if error.filename else str(error))
    except SystemExit:
        raise  # The usual way out, which must not load the modules of the errors below.
    except (service.SettingsError, service.StoreError, service.ServiceError) as error:
        complain(str(error))
    sys.exit(BAD_INPUT)
