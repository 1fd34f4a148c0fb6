"""Where an undo or a redo leads, and whether it would teach a seat anything."""

from collections.abc import Sequence

from enfilade_engine.kernel.events import DiceRolled, Revealed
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
    """Whether all since `version` is the seat's own doing, with no die rolled or secret shown."""
    for record in line_to(records, len(records)):
        if record.version <= version:
            return record.version == version
        if record.kind in OUT_OF_TURN or record.kind == "return":
            continue
        if record.kind != "command" or record.seat != seat:
            return False
        if any(isinstance(event, DiceRolled | Revealed) for event in record.events):
            return False
    return False
