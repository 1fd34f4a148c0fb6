"""Replay files: write, read, verify and tell."""

from enfilade_replays.divergence import Divergence
from enfilade_replays.files import decode_replay, encode_replay, read_replay, write_replay
from enfilade_replays.replay import Replay, ReplayError
from enfilade_replays.transcript import transcript
from enfilade_replays.verifying import verify

__all__ = [
    "Divergence",
    "Replay",
    "ReplayError",
    "decode_replay",
    "encode_replay",
    "read_replay",
    "transcript",
    "verify",
    "write_replay",
]
