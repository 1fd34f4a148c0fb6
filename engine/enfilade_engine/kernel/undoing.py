"""Where an undo or a redo leads, and whether it would teach a seat anything."""

from collections.abc import Sequence

from enfilade_engine.kernel.events import DiceRolled, Event, Noted, Revealed
from enfilade_engine.kernel.records import OUT_OF_TURN, Record, line_to
from enfilade_engine.kernel.refusals import Refusal

_BY_HAND = ("seat", "referee")


def undo_target(records: Sequence[Record], seat: str | None = None) -> int:
    """The version before a seat's last command, or anyone's, past whatever the server played."""
    for record in line_to(records, len(records)):
        undoable = record.kind in ("command", "concede", "ruling")
        if undoable and record.actor in _BY_HAND and seat in (None, record.seat):
            return record.parent
    raise Refusal("nothing-to-undo", "There is no command to take back.")


def redo_target(records: Sequence[Record]) -> int:
    """The version that the last undo left, if nothing has been played since."""
    redone = 0
    for record in reversed(records):
        if record.kind in OUT_OF_TURN:
            continue
        if record.kind != "return":
            break
        if record.topic == "redo":
            redone += 1
        elif redone:
            redone -= 1
        else:
            return record.version - 1
    raise Refusal("nothing-to-redo", "There is no undo to reverse.")


def is_free_undo(records: Sequence[Record], seat: str, version: int) -> bool:
    """Whether it takes back only the seat's own commands, with no die rolled or secret shown."""
    takes_back = False
    for record in line_to(records, len(records)):
        if record.version <= version:
            return takes_back and record.version == version
        if record.kind in OUT_OF_TURN or record.kind == "return":
            continue
        if record.kind != "command" or record.seat != seat or any(map(_teaches, record.events)):
            return False
        takes_back = True
    return False


def _teaches(event: Event) -> bool:
    """A private note tells a side of something hidden, such as why its move stopped short."""
    private_note = isinstance(event, Noted) and event.audience is not None
    return private_note or isinstance(event, DiceRolled | Revealed)
