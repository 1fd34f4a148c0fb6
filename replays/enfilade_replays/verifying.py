"""Verifying: running a replay's commands again, and comparing the events."""

from collections.abc import Mapping
from typing import Any

from msgspec import ValidationError
from msgspec.structs import replace

from enfilade_engine import Game, Record, Refusal, Scenario, get_ruleset
from enfilade_engine.kernel.events import Checkpoint, DiceRolled, GameEnded
from enfilade_engine.scenarios import amend_scenario
from enfilade_replays.divergence import Divergence, first_divergence
from enfilade_replays.replay import Replay, ReplayError, given_events, secret_of


def verify(
    replay: Replay, *, changes: Mapping[str, Any] | None = None, todays_book: bool = False
) -> Divergence | None:
    """None if every roll and every outcome follows from the secret, the commands and the rules.

    `changes` are house rules to try, and `todays_book` swaps in today's charts and profiles.
    """
    game = restart(replay, changes=changes, todays_book=todays_book)
    divergence = first_divergence(1, replay.records[0].events, game.records[0].events)
    for record in replay.records[1:]:
        divergence = divergence or rerun(game, record)
    return divergence


def restart(
    replay: Replay, *, changes: Mapping[str, Any] | None = None, todays_book: bool = False
) -> Game:
    """The replay's game, just created."""
    setup, secret, scenario = replay.setup, secret_of(replay), scenario_of(replay)
    if changes or todays_book:
        scenario = amend_scenario(scenario, changes, todays_book=todays_book)
    display = {key: getattr(setup, key) for key in ("title", "mode", "players", "bots", "labels")}
    return Game.create(get_ruleset(setup.ruleset), scenario, secret, **display)


def scenario_of(replay: Replay) -> Scenario:
    """With the charts and profiles that it was played under."""
    secret_of(replay)
    try:
        scenario = replay.game(1).scenario
    except (Refusal, ValueError, ValidationError) as error:
        raise ReplayError("unplayable", f"The replay's scenario cannot be used: {error}") from None
    if scenario.ruleset != replay.setup.ruleset:
        raise ReplayError("damaged", "The replay's scenario is for another ruleset.")
    return scenario


def rerun(game: Game, record: Record) -> Divergence | None:
    """Applies the record, and compares what happens with what it says happened."""
    rule = game.state.pending.rule if game.state.pending else ""
    try:
        present = apply(game, record)
    except Refusal as refusal:
        what = record.command.verb if record.command else record.kind
        message = f"{what!r} is now refused: {refusal.message}"
        return Divergence("illegal", record.version, refusal.rule or rule, message=message)
    except ReplayError:
        raise
    except Exception as error:
        message = f"the rules now fail with {type(error).__name__}: {error}"
        return Divergence("changed", record.version, rule, message=message)
    if present.parent != record.parent:
        return Divergence("changed", record.version, rule, "parent", record.parent, present.parent)
    return first_divergence(record.version, record.events, present.events, rule)


def apply(game: Game, record: Record) -> Record:
    """Does to the game what the record says was done."""
    match record:
        case Record(kind="command") if record.command:
            return game.submit(record.command, seat=record.seat, actor=record.actor)
        case Record(kind="start") if given_events(record) and not game.started:
            return _start_from_position(game, record)
        case Record(kind="start"):
            return game.start()
        case Record(kind="join"):
            return game.join(record.seat, record.entropy, record.details.get("player", ""))
        case Record(kind="return"):
            return game.return_to(
                record.parent, topic=record.topic, seat=record.seat, actor=record.actor
            )
        case Record(kind="resync"):
            return game.resync()
        case Record(kind="concede"):
            return game.concede(record.seat, actor=record.actor)
        case Record(kind="ruling", events=(GameEnded() as ending,)):
            return game.end(
                ending.result, seat=record.seat, actor=record.actor, reason=record.reason
            )
        case Record(kind="correction", details={"kept": int(kept), "changes": int(count)}):
            changes = record.events[kept : kept + count]
            if not any(isinstance(change, DiceRolled) for change in changes):
                return game.correct(changes, record.reason)
        case Record(kind="consent" | "setting"):
            return game.remark(
                record.kind,
                record.topic,
                record.details,
                seat=record.seat,
                actor=record.actor,
                private=record.private,
            )
    raise ReplayError("damaged", f"Record {record.version} is not a well-formed {record.kind}.")


def _start_from_position(game: Game, record: Record) -> Record:
    position = record.events[: given_events(record)]
    arranged = replace(record, events=(*position, Checkpoint()), revision=game.ruleset.revision)
    rehearsal = Game(game.ruleset, game.secret, [*game.records, arranged])
    rehearsal.scenario = game.scenario
    game.extend([replace(arranged, events=rehearsal.resync().events)])
    return game.records[-1]
