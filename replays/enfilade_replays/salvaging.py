"""Rescuing what is sound in a cut or damaged file."""

from bisect import bisect_left

from enfilade_replays.files import check_log, decode_replay, scan
from enfilade_replays.replay import Replay, ReplayError


def salvage(data: bytes) -> tuple[Replay, ReplayError | None]:
    """The game up to its last sound record, and what was wrong with the file, if anything."""
    try:
        return decode_replay(data), None
    except ReplayError as error:
        fault = error
    header, stored, _, _ = scan(data)

    def opening(count: int) -> Replay:
        return Replay(stored[:count], header.get("secret"), view=header.get("view"))

    def is_unsound(count: int) -> bool:
        try:
            check_log(opening(count))
        except ReplayError:
            return True
        return False

    sound = bisect_left(range(1, len(stored) + 1), True, key=is_unsound)
    if not sound:
        raise ReplayError(fault.code, f"{fault} Nothing can be salvaged.")
    return opening(sound), fault
