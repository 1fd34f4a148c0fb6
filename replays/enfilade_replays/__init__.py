"""Replay files: write, read, verify, compare, repair and tell.

`enfilade_replays.testing` is public too. It stands apart because it imports pytest.
"""

from enfilade_replays.chain import StoredRecord
from enfilade_replays.checking import Finding, check_file, check_files
from enfilade_replays.comparing import Comparison, compare
from enfilade_replays.divergence import Divergence
from enfilade_replays.excerpts import shrink
from enfilade_replays.files import decode_replay, encode_replay, read_replay, write_replay
from enfilade_replays.junit import junit_report
from enfilade_replays.page import replay_page
from enfilade_replays.replay import Replay, ReplayError
from enfilade_replays.rerecording import Rerecording, rerecord
from enfilade_replays.salvaging import salvage
from enfilade_replays.transcript import transcript
from enfilade_replays.verifying import verify

__all__ = [
    "Comparison",
    "Divergence",
    "Finding",
    "Replay",
    "ReplayError",
    "Rerecording",
    "StoredRecord",
    "check_file",
    "check_files",
    "compare",
    "decode_replay",
    "encode_replay",
    "junit_report",
    "read_replay",
    "replay_page",
    "rerecord",
    "salvage",
    "shrink",
    "transcript",
    "verify",
    "write_replay",
]
