"""A replay as text that can be read, or compared with another."""

from collections.abc import Iterator

from enfilade_engine import REFEREE, Command, Record
from enfilade_engine.kernel import Point
from enfilade_engine.kernel.records import line_to
from enfilade_replays.narration import narrate, point_text, printable, vocabulary_of
from enfilade_replays.replay import Replay


def transcript(replay: Replay, viewer: str | None = REFEREE) -> Iterator[str]:
    if viewer is not REFEREE and replay.view is REFEREE:
        replay = replay.seen_by(viewer)
    vocabulary, timeline = vocabulary_of(replay.setup.ruleset), replay.timeline()
    standing = {record.version for record in line_to(replay.records, len(replay.records))}
    opening = timeline.at(1)
    whose = "" if replay.view is REFEREE else f", as seen by {replay.view or 'a spectator'}"
    yield printable(f"{replay.setup.title or opening.name} ({opening.ruleset}{whose})")
    for record in replay.records:
        undone = record.version not in standing and record.kind != "return"
        yield printable(f"{record.version:>4} {headline(record)}{' (undone)' * undone}")
        state = timeline.at(record.version)
        for event in record.events:
            if sentence := narrate(event, state, vocabulary):
                yield printable(f"       {sentence}")


def headline(record: Record) -> str:
    """Who did what."""
    who = record.seat if record.actor == "seat" else f"{record.seat} ({record.actor})"
    who = who if record.seat else f"the {record.actor}"
    what = {
        "create": "creates the game",
        "join": "takes the seat",
        "start": "starts play",
        "command": command_text(record.command) if record.command else "answers",
        "return": f"returns to version {record.parent} ({record.topic})",
        "resync": "plays the step afresh, under changed rules",
        "correction": "corrects the table",
        "concede": "concedes",
        "ruling": "ends the game",
        "consent": f"consent to {record.topic}",
        "setting": f"sets {record.topic}",
    }[record.kind]
    return f"{who}: {what}{record.reason and f' ({record.reason})'}"


def command_text(command: Command) -> str:
    arguments = (f"{slot}={_argument_text(value)}" for slot, value in command.arguments.items())
    return " ".join((command.verb, *arguments))


def _argument_text(value: object) -> str:
    match value:
        case Point():
            return point_text(value)
        case [int(x), int(y)]:
            return point_text(Point(x, y))
        case [*items]:
            return f"[{', '.join(map(_argument_text, items))}]"
        case dict():
            return f"[{', '.join(f'{key}: {share}' for key, share in value.items())}]"
    return str(value)
