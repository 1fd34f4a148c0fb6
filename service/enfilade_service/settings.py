"""How a server is set up, and how much it will take."""

from dataclasses import dataclass, field
from ipaddress import ip_address
from pathlib import Path

DEFAULT_ADDRESS = "127.0.0.1:50051"
DEFAULT_STORE = "enfilade.sqlite"
OPERATOR_KEY_HEADER = "enfilade-operator-key"


class SettingsError(ValueError):
    pass


@dataclass(frozen=True, kw_only=True)
class Limits:
    message_bytes: int = 4 * 2**20
    requests_per_second: int = 2000
    """For each token, and for each address that calls without a valid one."""
    streams_per_token: int = 256
    streams: int = 20_000
    records_per_game: int = 500_000


@dataclass(frozen=True, kw_only=True)
class Settings:
    listen: str = DEFAULT_ADDRESS
    store: str = DEFAULT_STORE
    operator_key: str = field(default="", repr=False)
    tls_certificate: Path | None = None
    tls_key: Path | None = None
    metrics: str = ""
    http: str = ""
    """HOST:PORT for Connect, gRPC-Web and the browser client; empty for none."""
    cors_origins: tuple[str, ...] = ()
    idle_seconds: float = 300
    drain_seconds: float = 10
    limits: Limits = field(default_factory=Limits)


def split_address(address: str) -> tuple[str, int]:
    host, _, port = address.rpartition(":")
    if not (host and port.isascii() and port.isdecimal() and int(port[:6]) < 2**16):
        raise SettingsError(f"{address!r} is not HOST:PORT.")
    return host, int(port)


def is_loopback_host(host: str) -> bool:
    try:
        return ip_address(host.strip("[]")).is_loopback
    except ValueError:
        return host == "localhost"
