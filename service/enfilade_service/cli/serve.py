"""`enfilade serve`."""

import asyncio
import gc
import signal
from enum import StrEnum
from pathlib import Path
from typing import Annotated, Any

import structlog
import typer

from enfilade_service.logs import configure_logs
from enfilade_service.server import serving
from enfilade_service.settings import DEFAULT_ADDRESS, DEFAULT_STORE, Limits, Settings

_ALLOCATIONS_BETWEEN_COLLECTIONS = 10_000


class LogFormat(StrEnum):
    TEXT = "text"
    JSON = "json"


class LogLevel(StrEnum):
    INFO = "info"
    WARNING = "warning"
    ERROR = "error"


def _setting(name: str, explanation: str, **bounds: Any) -> Any:
    return typer.Option(envvar=f"ENFILADE_{name}", help=explanation, **bounds)


def serve(
    listen: Annotated[str, _setting("LISTEN", "HOST:PORT for gRPC.")] = DEFAULT_ADDRESS,
    http: Annotated[str, _setting("HTTP", "HOST:PORT for browsers, Connect and gRPC-Web.")] = "",
    cors_origin: Annotated[
        list[str] | None,
        _setting("CORS_ORIGIN", "A site whose pages may call. Repeat it for more."),
    ] = None,
    store: Annotated[
        str, _setting("STORE", "A SQLite file or a postgresql:// URL.")
    ] = DEFAULT_STORE,
    operator_key: Annotated[
        str, _setting("OPERATOR_KEY", "Guards creating, listing and deleting.")
    ] = "",
    tls_certificate: Annotated[Path | None, _setting("TLS_CERTIFICATE", "A PEM chain.")] = None,
    tls_key: Annotated[Path | None, _setting("TLS_KEY", "Its PEM private key.")] = None,
    metrics: Annotated[str, _setting("METRICS", "HOST:PORT for Prometheus.")] = "",
    log_format: Annotated[LogFormat, _setting("LOG_FORMAT", "How to write logs.")] = LogFormat.TEXT,
    log_level: Annotated[LogLevel, _setting("LOG_LEVEL", "The least to log.")] = LogLevel.INFO,
    idle_seconds: Annotated[
        float, _setting("IDLE_SECONDS", "Until an idle game leaves memory.", min=0)
    ] = Settings.idle_seconds,
    drain_seconds: Annotated[
        float, _setting("DRAIN_SECONDS", "For calls to end on SIGTERM.", min=0)
    ] = Settings.drain_seconds,
    requests_per_second: Annotated[
        int, _setting("REQUESTS_PER_SECOND", "For each token or address.", min=1)
    ] = Limits.requests_per_second,
    streams_per_token: Annotated[
        int, _setting("STREAMS_PER_TOKEN", "Open at once.", min=1)
    ] = Limits.streams_per_token,
) -> None:
    """Run the server until it is interrupted."""
    configure_logs(log_level, as_json=log_format is LogFormat.JSON)
    settings = Settings(
        listen=listen,
        http=http,
        cors_origins=tuple(cors_origin or ()),
        store=store,
        operator_key=operator_key,
        tls_certificate=tls_certificate,
        tls_key=tls_key,
        metrics=metrics,
        idle_seconds=idle_seconds,
        drain_seconds=drain_seconds,
        limits=Limits(requests_per_second=requests_per_second, streams_per_token=streams_per_token),
    )
    asyncio.run(_serve(settings))


async def _serve(settings: Settings) -> None:
    stop, log = asyncio.Event(), structlog.get_logger()
    for number in (signal.SIGINT, signal.SIGTERM):
        asyncio.get_running_loop().add_signal_handler(number, stop.set)
    async with serving(settings) as server:
        # On standard output, so that a parent process can learn a port that was left to chance.
        print(f"Listening on {server.address}", flush=True)
        if server.http_url:
            print(f"Play at {server.http_url}", flush=True)
        log.info("serving", address=server.address, metrics=server.metrics_address)
        # What is loaded by now stays for good, and a call's garbage is freed by counting.
        gc.freeze()
        gc.set_threshold(_ALLOCATIONS_BETWEEN_COLLECTIONS)
        await stop.wait()
        log.info("draining")
