"""`enfilade replay accept`, `shrink` and `salvage`."""

from pathlib import Path
from typing import Annotated, Any

import msgspec
import typer

import enfilade_replays as replays
from enfilade_engine import Refusal, get_bot
from enfilade_replays import ReplayError, Rerecording, write_replay
from enfilade_replays.checking import split_changes
from enfilade_replays.files import read_bounded
from enfilade_service.cli import replay_options as options
from enfilade_service.cli.common import AsJson, read_settings, say, say_json


def accept(
    paths: options.Paths,
    settings: options.Settings = None,
    todays_book: options.TodaysBook = False,
    bot: Annotated[
        str, typer.Option(help="Finishes a game whose commands no longer do.")
    ] = "random",
    as_json: AsJson = False,
) -> None:
    """Re-record, in place, each game that now plays differently. One fault, and none is written."""
    changes, player = read_settings(settings), get_bot(bot)
    outcomes, unused_by_game = [], []
    for file in options.files_under(paths):
        try:
            replay = replays.read_replay(file)
            fitting, unused = split_changes(replay, changes, todays_book)
            outcome = replays.rerecord(replay, changes=fitting, todays_book=todays_book, bot=player)
        except (Refusal, ReplayError) as error:
            raise Refusal(error.code, f"{file}: {error} No file was changed.") from None
        outcomes.append((file, outcome, outcome.replay is not replay))
        unused_by_game.append(unused)
    options.require_each_change_used(unused_by_game)
    rewritten = [(file, outcome) for file, outcome, changed in outcomes if changed]
    for file, outcome in rewritten:
        write_replay(outcome.replay, file)
    if as_json:
        say_json({"games": len(outcomes), "rerecorded": [_facts(*pair) for pair in rewritten]})
    else:
        say(*(f"{file}: {_account(outcome)}" for file, outcome in rewritten))
        say(f"Re-recorded {len(rewritten)} of {len(outcomes)} games.")


def _facts(file: Path, outcome: Rerecording) -> dict[str, Any]:
    return {
        "file": str(file),
        "records": len(outcome.replay.stored),
        "divergence": msgspec.to_builtins(outcome.divergence, str_keys=True),
        "cut_at": outcome.cut_at,
        "cut_because": outcome.cut_because,
        "bot_from": outcome.bot_from,
    }


def _account(outcome: Rerecording) -> str:
    parts = [str(outcome.divergence or "the same play, with the new charts and profiles")]
    if outcome.cut_at:
        parts.append(f"cut short at record {outcome.cut_at} ({outcome.cut_because.rstrip('.')})")
    if outcome.bot_from:
        parts.append(f"a bot played records {outcome.bot_from} to {len(outcome.replay.stored)}")
    return "; ".join(parts)


def shrink(
    file: options.File,
    out: options.Out,
    version: Annotated[
        int | None,
        typer.Option(help="Keep the record with this version, not the first that diverges."),
    ] = None,
    settings: options.Settings = None,
    todays_book: options.TodaysBook = False,
    as_json: AsJson = False,
) -> None:
    """Cut a game down to the step where it first diverges, and the position before that step."""
    options.require_another_file(out, file)
    replay, changes = options.read_named(file), read_settings(settings)
    small = replays.shrink(replay, version=version, changes=changes, todays_book=todays_book)
    divergence = replays.verify(small, changes=changes, todays_book=todays_book)
    write_replay(small, out)
    if as_json:
        fault = msgspec.to_builtins(divergence, str_keys=True)
        say_json({"file": str(out), "records": len(small.stored), "divergence": fault})
    else:
        verdict = f"It diverges at {divergence}" if divergence else "It verifies."
        say(f"Wrote {out}: {len(small.stored)} records, from {len(replay.stored)}. {verdict}")


def salvage(file: options.File, out: options.Out, as_json: AsJson = False) -> None:
    """Copy a cut or damaged file up to its last sound record."""
    options.require_another_file(out, file)
    replay, fault = replays.salvage(read_bounded(file))
    write_replay(replay, out)
    if as_json:
        say_json({"file": str(out), "records": len(replay.stored), "fault": fault and str(fault)})
    else:
        say(f"{fault or 'The file is whole.'} Wrote {len(replay.stored)} records to {out}.")
