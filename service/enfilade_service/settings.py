"""How a server is set up, and how much it will take."""

from dataclasses import dataclass, field
from pathlib import Path

DEFAULT_ADDRESS = "127.0.0.1:50051"
DEFAULT_STORE = "enfilade.sqlite"
OPERATOR_KEY_HEADER = "enfilade-operator-key"


@dataclass(frozen=True)
class Limits:
    message_bytes: int = 4 * 2**20
    requests_per_second: int = 2000
    """For each token, and for each address that calls without a valid one."""
    streams_per_token: int = 256
    streams: int = 20_000
    records_per_game: int = 500_000


@dataclass(frozen=True)
class Settings:
    listen: str = DEFAULT_ADDRESS
    store: str = DEFAULT_STORE
    operator_key: str = field(default="", repr=False)
    tls_certificate: Path | None = None
    tls_key: Path | None = None
    metrics: str = ""
    idle_seconds: float = 300
    drain_seconds: float = 10
    limits: Limits = field(default_factory=Limits)
