"""The replay file: a msgpack stream of a header, the stored records and a trailer."""

from collections.abc import Sequence
from contextlib import suppress
from hashlib import blake2b
from pathlib import Path
from typing import Any, NamedTuple

import msgpack
import msgspec

from enfilade_engine import SPECTATOR
from enfilade_engine.kernel import Area
from enfilade_engine.kernel.dice import commitment_to
from enfilade_engine.kernel.events import AreaLaid, Revealed
from enfilade_engine.kernel.fold import FoldError
from enfilade_replays.chain import StoredRecord, sound_links
from enfilade_replays.replay import Replay, ReplayError, timeline_of

FORMAT = "enfilade-replay"
FORMAT_VERSION = 1
MOST_REPLAY_BYTES = 128 * 2**20

_RECORD_OPENING, _TRAILER_OPENING = b"\x83\xa4body", b"\x83\xa5count"
_UNPACKING_ERRORS = (
    ValueError, TypeError, RecursionError, msgspec.MsgspecError, msgpack.UnpackException
)  # fmt: skip
_WITH_AREAS = frozenset({AreaLaid, Revealed})
_decode_stored = msgspec.msgpack.Decoder(list[StoredRecord]).decode


def encode_replay(replay: Replay) -> bytes:
    header: dict[str, Any] = {"format": FORMAT, "version": FORMAT_VERSION}
    trailer: dict[str, Any] = {"count": len(replay.stored), "hash": replay.stored[-1].hash}
    if replay.secret is None:
        header["view"], trailer["checksum"] = replay.view, _checksum(replay)
    else:
        # In the header too, so that a file whose end is lost can still be salvaged and played on.
        header["secret"] = trailer["secret"] = replay.secret
    return b"".join(map(msgspec.msgpack.encode, (header, *replay.stored, trailer)))


def write_replay(replay: Replay, path: str | Path) -> None:
    """An existing file is replaced only by a whole one."""
    path = Path(path)
    partial = path.with_name(f"{path.name}.partial")
    try:
        partial.write_bytes(encode_replay(replay))
        partial.replace(path)
    finally:
        partial.unlink(missing_ok=True)


def read_replay(path: str | Path) -> Replay:
    return decode_replay(read_bounded(path))


def read_bounded(path: str | Path) -> bytes:
    """No more of a file than it takes to see that it is too large."""
    with Path(path).open("rb") as file:
        return file.read(MOST_REPLAY_BYTES + 1)


def decode_replay(data: bytes) -> Replay:
    """Raises `ReplayError` if the hash chain or the shape of the log is wrong."""
    header, stored, trailer, problem = scan(data)
    if problem:
        raise problem
    replay = Replay(stored, header.get("secret"), view=header.get("view"))
    ending = {"count": len(stored), "hash": stored[-1].hash if stored else None}
    ending |= {"secret": replay.secret} if replay.secret else {"checksum": _checksum(replay)}
    for key, expected in ending.items():
        if trailer.get(key) != expected:
            raise ReplayError("damaged", f"The trailer's {key} does not match the records.")
    check_log(replay)
    return replay


class Contents(NamedTuple):
    header: dict[str, Any]
    stored: list[StoredRecord]
    """As far as they are sound."""
    trailer: dict[str, Any]
    fault: ReplayError | None = None


def scan(data: bytes) -> Contents:
    if len(data) > MOST_REPLAY_BYTES:
        raise ReplayError("too-large", f"A replay is at most {MOST_REPLAY_BYTES // 2**20} MiB.")
    contents = _unpack_at_once(data) or _unpack_one_by_one(data)
    header, stored = contents.header, contents.stored
    if (secret := header.get("secret")) and (sound := sound_links(secret, stored)) < len(stored):
        fault = _damage_after(sound, "its hash does not follow from the records before it")
        return Contents(header, stored[:sound], {}, fault)
    return contents


def _unpack_at_once(data: bytes) -> Contents | None:
    """A whole file as we write it: given the trailer's count, its records decode as one array."""
    first, last = data.find(_RECORD_OPENING, 0, 1024), data.rfind(_TRAILER_OPENING, -1024)
    if not 0 < first < last:
        return None
    try:
        header, trailer = msgpack.unpackb(data[:first]), msgpack.unpackb(data[last:])
        if not 0 < trailer["count"] < len(data):
            return None
        opening = msgpack.Packer().pack_array_header(trailer["count"])
        stored = _decode_stored(opening + memoryview(data)[first:last])
    except _UNPACKING_ERRORS:
        return None
    return Contents(_checked_header(header), stored, trailer)


def _unpack_one_by_one(data: bytes) -> Contents:
    unpacker = msgpack.Unpacker(max_buffer_size=max(len(data), 1))
    unpacker.feed(data)
    try:
        first = next(unpacker, None)
    except _UNPACKING_ERRORS:
        first = None
    header = _checked_header(first)
    stored: list[StoredRecord] = []
    try:
        for item in unpacker:
            if isinstance(item, dict) and "count" in item:
                if unpacker.tell() != len(data):
                    raise ValueError("something follows the trailer")
                return Contents(header, stored, item)
            if isinstance(item, dict):
                item = {key: item[key] for key in StoredRecord.__struct_fields__ if key in item}
            stored.append(msgspec.convert(item, StoredRecord, builtin_types=[bytes]))
    except _UNPACKING_ERRORS as error:
        fault = _damage_after(len(stored), str(error) or "it is not msgpack")
    else:
        fault = ReplayError("truncated", f"The file is cut off after record {len(stored)}.")
    return Contents(header, stored, {}, fault)


def _damage_after(sound: int, cause: str) -> ReplayError:
    return ReplayError("damaged", f"The file is damaged at record {sound + 1}: {cause}.")


def check_log(replay: Replay) -> None:
    """That the records form a game, and fold."""
    records = replay.records
    if not records or records[0].kind != "create" or records[0].setup is None:
        raise ReplayError("damaged", "The first record does not create a game.")
    if replay.secret and commitment_to(replay.secret) != records[0].setup.commitment:
        raise ReplayError("damaged", "The secret is not the one that the game committed to.")
    for version, record in enumerate(records, 1):
        if record.version != version or not 0 <= record.parent < version:
            raise ReplayError("damaged", f"Record {version} is out of order.")
    for version, event in [
        (r.version, event) for r in records for event in r.events if type(event) in _WITH_AREAS
    ]:
        if not all(area.outline.points for area in _areas_in(event)):
            raise ReplayError("damaged", f"Record {version} has an area with no outline.")
    _fold_every_version(replay, replay.view)


def _areas_in(event: Any) -> Sequence[Area]:
    return (event.area,) if isinstance(event, AreaLaid) else event.areas


def checked_view(replay: Replay, viewer: str | None) -> Replay:
    """A log that folds for the referee may still lack something that one side's events need."""
    if (view := replay.seen_by(viewer)) is not replay:
        _fold_every_version(view, viewer)
    return view


def check_views(replay: Replay) -> None:
    """That each side's view folds too, which a server must know before it hosts the game."""
    for viewer in (SPECTATOR, *replay.state().sides):
        _fold_every_version(replay, viewer)


def _fold_every_version(replay: Replay, viewer: str | None) -> None:
    with suppress(FoldError):
        if all(record.parent == record.version - 1 for record in replay.records):
            replay.state(viewer=viewer)
            return
    timeline = timeline_of(replay, viewer)
    for version in range(1, len(replay.stored) + 1):
        try:
            timeline.at(version)
        except FoldError as error:
            raise ReplayError("damaged", f"Record {version} does not fold: {error}.") from None


def _checked_header(header: Any) -> dict[str, Any]:
    if not isinstance(header, dict) or header.get("format") != FORMAT:
        raise ReplayError("not-a-replay", "This is not an Enfilade replay.")
    if header.get("version") != FORMAT_VERSION:
        found = f"The replay has format version {str(header.get('version'))[:20]}"
        raise ReplayError("unknown-format", f"{found}; this release reads {FORMAT_VERSION}.")
    secret, view = header.get("secret"), header.get("view")
    whole = isinstance(secret, bytes) and len(secret) == 32 and view is None
    if not (whole or (secret is None and isinstance(view, str))):
        raise ReplayError("damaged", "The header has neither a secret nor a view.")
    return header


def _checksum(replay: Replay) -> bytes:
    digest = blake2b(digest_size=32)
    for stored in replay.stored:
        digest.update(stored.body + stored.hash)
    return digest.digest()
