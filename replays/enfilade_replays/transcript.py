"""A replay as text that can be read, or compared with another."""

from collections.abc import Iterator, Sequence

from enfilade_engine import REFEREE, Command, Record
from enfilade_engine.kernel import Point
from enfilade_engine.kernel.records import OUT_OF_TURN, line_to
from enfilade_replays.files import checked_view
from enfilade_replays.narration import narrate, point_text, printable, vocabulary_of
from enfilade_replays.replay import Replay, given_events, timeline_of


def transcript(replay: Replay, *, viewer: str | None = REFEREE) -> Iterator[str]:
    replay = checked_view(replay, viewer)
    vocabulary, timeline = vocabulary_of(replay.setup.ruleset), timeline_of(replay)
    fates = fates_of(replay.records)
    opening = timeline.at(1)
    whose = "" if replay.view is REFEREE else f", as seen by {replay.view or 'a spectator'}"
    yield printable(f"{replay.setup.title or opening.name} ({opening.ruleset}{whose})")
    for record in replay.records:
        fate = f" ({fates[record.version]})" if record.version in fates else ""
        yield printable(f"{record.version:>4} {headline(record)}{fate}")
        state = timeline.at(record.version)
        for event in record.events[given_events(record) :]:
            if sentence := narrate(event, state, vocabulary):
                yield printable(f"       {sentence}")


def fates_of(records: Sequence[Record]) -> dict[int, str]:
    """The versions whose events no longer stand: "undone", or "replaced" by a step played anew."""
    standing = {record.version for record in line_to(records, len(records))}
    fates: dict[int, str] = {}
    fate = "undone"
    for record in reversed(records):
        if record.version in standing:
            fate = "replaced" if record.kind in ("correction", "resync") else "undone"
        elif record.kind == "return":
            fate = "undone"
        elif record.kind not in OUT_OF_TURN:
            fates[record.version] = fate
    return fates


def headline(record: Record) -> str:
    """Who did what."""
    who = record.seat if record.actor == "seat" else f"{record.seat} ({record.actor})"
    who = who if record.seat else f"the {record.actor}"
    return f"{who}: {_deed(record)}{record.reason and f' ({record.reason})'}"


def _deed(record: Record) -> str:
    if record.kind == "command":
        return command_text(record.command) if record.command else "answers"
    return {
        "create": "creates the game",
        "join": "takes the seat",
        "start": "starts play" + " from a given position" * bool(given_events(record)),
        "return": f"returns to version {record.parent} ({record.topic})",
        "resync": "plays the step afresh, under changed rules",
        "correction": "corrects the table",
        "concede": "concedes",
        "ruling": "ends the game",
        "consent": f"consent to {record.topic}",
        "setting": f"sets {record.topic}",
    }[record.kind]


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
