"""Games, states and records as messages, each for one viewer."""

from collections.abc import Mapping
from typing import TypeVar, get_args

from msgspec.structs import replace

from enfilade.v1 import games_pb2 as pb
from enfilade.v1 import table_pb2
from enfilade_engine import State
from enfilade_engine.kernel import Entity
from enfilade_engine.kernel.events import AnyEvent
from enfilade_replays.narration import narrate
from enfilade_replays.replay import record_as_seen
from enfilade_replays.transcript import headline
from enfilade_service.hosting.autoplay import progress_of
from enfilade_service.hosting.consent import open_proposals
from enfilade_service.hosting.hosted import Hosted
from enfilade_service.store import GameInfo, Progress
from enfilade_service.wire.commands import fill_command
from enfilade_service.wire.mirror import mirror

E = TypeVar("E", bound=Entity)
_TAGS = {kind: str(kind.__struct_config__.tag) for kind in get_args(AnyEvent)}
STATUSES = {
    "waiting": pb.STATUS_WAITING,
    "playing": pb.STATUS_PLAYING,
    "finished": pb.STATUS_FINISHED,
}


def listed_game(game_id: str, info: GameInfo, progress: Progress) -> pb.Game:
    game = pb.Game(
        id=game_id,
        ruleset=info.ruleset,
        title=info.title,
        labels=info.labels,
        mode=pb.MODE_MATCH if info.mode == "match" else pb.MODE_SANDBOX,
        status=STATUSES[progress.status],
        version=progress.version,
        awaited_seat=progress.awaited_seat,
        referee=info.referee,
        commitment=info.commitment,
    )
    for seat, side in info.seats.items():
        game.seats.add(
            id=seat,
            side=side,
            player=progress.joined.get(seat) or info.players.get(seat, ""),
            bot=info.bots.get(seat, ""),
            claimed=info.mode == "sandbox" or seat in progress.joined or seat in info.bots,
        )
    if progress.result:
        mirror(progress.result, game.result)
    if info.clock_ms:
        game.decision_clock.FromMilliseconds(info.clock_ms)
    game.create_time.FromMilliseconds(info.created_ms)
    return game


def game_message(hosted: Hosted, holder: str) -> pb.Game:
    game = listed_game(hosted.id, hosted.info, progress_of(hosted))
    game.caller = holder
    if hosted.is_open_to(holder):
        game.secret = hosted.game.secret
    for (topic, version), seats in open_proposals(hosted.game).items():
        game.proposals.add(topic=topic, version=version, agreed_seats=seats)
    return game


def state_message(state: State, version: int) -> table_pb2.State:
    awaited = state.pending.seat if state.pending else ""
    return mirror(state, table_pb2.State(version=version, awaited_seat=awaited))


def fill_record(hosted: Hosted, version: int, state: State, message: pb.Record) -> None:
    """`state` is the viewer's own, and lends its names to the descriptions."""
    viewer, stored = state.viewer, hosted.log.seal(version)
    record = record_as_seen(hosted.game.records[version - 1], viewer, hosted.seats_of(viewer))
    message.version, message.parent, message.hash = version, record.parent, stored.hash
    message.kind, message.actor, message.seat = record.kind, record.actor, record.seat
    message.topic, message.reason = record.topic, record.reason
    message.description = headline(record)
    if "time_ms" in stored.meta:
        seconds, milliseconds = divmod(stored.meta["time_ms"], 1000)
        message.create_time.seconds, message.create_time.nanos = seconds, milliseconds * 10**6
    if record.command:
        fill_command(record.command, message.command)
    vocabulary, add_event = hosted.game.ruleset.vocabulary, message.events.add
    for event in record.events:
        entry = add_event()
        entry.action, entry.description = event.action, narrate(event, state, vocabulary)
        mirror(event, getattr(entry, _TAGS[type(event)]))


def update_message(hosted: Hosted, version: int, before: State, after: State) -> pb.Update:
    fill_record(hosted, version, after, record := pb.Record())
    if record.parent != version - 1:
        return pb.Update(record=record, state=state_message(after, version), whole=True)
    changes = replace(
        after,
        sides=_changed(before.sides, after.sides),
        units=_changed(before.units, after.units),
        pieces=_changed(before.pieces, after.pieces),
        areas=_changed(before.areas, after.areas),
    )
    gone = [key for key in (*before.units, *before.pieces, *before.areas) if not after.find(key)]
    return pb.Update(record=record, state=state_message(changes, version), gone=gone)


def _changed(before: Mapping[str, E], after: Mapping[str, E]) -> dict[str, E]:
    return {key: entity for key, entity in after.items() if before.get(key) != entity}
