"""Accepting a change: playing a recording's commands again, and keeping what now happens."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from msgspec.structs import replace

from enfilade_engine import Bot, Game, Record, Refusal, get_bot, play_out
from enfilade_replays.chain import seal
from enfilade_replays.divergence import Divergence
from enfilade_replays.replay import Replay, ReplayError
from enfilade_replays.verifying import apply, restart, scenario_of, verify


@dataclass(frozen=True)
class Rerecording:
    replay: Replay
    """The very replay that was given, if nothing had to change."""
    divergence: Divergence | None = None
    cut_at: int | None = None
    """The first record that could not be followed. It and all after it are gone."""
    cut_because: str = ""
    bot_from: int | None = None
    """The first record that a bot played, to finish a game that had been finished before."""


def rerecord(
    replay: Replay,
    *,
    changes: Mapping[str, Any] | None = None,
    todays_book: bool = False,
    bot: Bot | None = None,
) -> Rerecording:
    """Raises a `Refusal` if the rules have changed and their revision has not risen."""
    game = restart(replay, changes=changes, todays_book=todays_book)
    amended = game.scenario != scenario_of(replay)
    divergence = verify(replay)
    if divergence and game.ruleset.revision <= max(record.revision for record in replay.records):
        problem = f"{game.ruleset.name} plays differently ({divergence})"
        advice = f"its revision is still {game.ruleset.revision}. Raise the revision first."
        raise Refusal("revision-not-raised", f"{problem}, but {advice}")
    if amended:
        divergence = verify(replay, changes=changes, todays_book=todays_book)
    elif not divergence:
        return Rerecording(replay)
    try:
        cut_at, cut_because = _follow(game, replay.records[1:])
        followed = game.version
        if replay.state().result:
            play_out(game, bot or get_bot("random"))
    except ReplayError:
        raise
    except Exception as error:
        message = f"The rules fail at record {game.version + 1}: {type(error).__name__}: {error}"
        raise ReplayError("unplayable", message) from error
    stored = seal(game.records, game.secret)
    for index, original in enumerate(replay.stored[:followed]):
        stored[index] = replace(stored[index], meta=original.meta)
    bot_from = followed + 1 if game.version > followed else None
    return Rerecording(Replay(stored, game.secret), divergence, cut_at, cut_because, bot_from)


def _follow(game: Game, records: list[Record]) -> tuple[int | None, str]:
    for record in records:
        try:
            apply(game, record)
        except Refusal as refusal:
            return record.version, refusal.message
    return None, ""
