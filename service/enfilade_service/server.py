"""Starting a server, and draining it."""

import asyncio
import re
import threading
from collections.abc import AsyncIterator, Iterator
from concurrent.futures import Future
from contextlib import (
    AbstractAsyncContextManager,
    AsyncExitStack,
    asynccontextmanager,
    contextmanager,
)
from dataclasses import dataclass, field

import grpc
from grpc_health.v1 import health, health_pb2, health_pb2_grpc
from grpc_reflection.v1alpha import reflection
from prometheus_client import start_http_server

from enfilade_service.api.service import DESCRIPTOR, Service
from enfilade_service.grpc_transport import grpc_handler
from enfilade_service.hosting.host import Host
from enfilade_service.settings import Settings, SettingsError, is_loopback_host, split_address
from enfilade_service.store import open_store

_SHORTEST_OPERATOR_KEY = 16
_ORIGIN = re.compile(r"[a-z][a-z0-9+.-]*://[a-z0-9.:\[\]_-]+/?", re.IGNORECASE)


@dataclass(frozen=True, kw_only=True)
class Server:
    """Addresses are as bound, so a port of 0 in the settings is a real one here."""

    address: str
    metrics_address: str = ""
    http_url: str = ""
    _service: Service = field(repr=False)


def is_loopback(address: str) -> bool:
    return is_loopback_host(split_address(address)[0])


def check_settings(settings: Settings) -> None:
    key = settings.operator_key
    if not key and not (
        is_loopback(settings.listen) and is_loopback(settings.http or settings.listen)
    ):
        raise SettingsError(
            "Listening beyond loopback needs an operator key (ENFILADE_OPERATOR_KEY)."
        )
    if key and not (len(key) >= _SHORTEST_OPERATOR_KEY and key.isascii() and key.isprintable()):
        raise SettingsError(
            f"An operator key is {_SHORTEST_OPERATOR_KEY} or more ASCII characters."
        )
    if bool(settings.tls_certificate) != bool(settings.tls_key):
        raise SettingsError("TLS needs both a certificate and its key.")
    for origin in settings.cors_origins:
        if origin == "*" and not key:
            raise SettingsError("Letting every web page call needs an operator key.")
        if origin != "*" and not _ORIGIN.fullmatch(origin):
            raise SettingsError(f"{origin!r} is not an origin, such as https://games.example.")


@asynccontextmanager
async def serving(settings: Settings) -> AsyncIterator[Server]:
    """On leaving, streams are told to resume elsewhere and calls in progress are finished."""
    check_settings(settings)
    async with AsyncExitStack() as stack:
        host = Host(await open_store(settings.store), settings)
        stack.push_async_callback(host.close)
        service = Service(host)
        address, http_url, metrics = (
            await stack.enter_async_context(_grpc(service, settings)),
            "",
            "",
        )
        if settings.http:
            http_url = await stack.enter_async_context(_http(service, settings))
        if settings.metrics:
            metrics = stack.enter_context(_metrics(service, settings.metrics))
        stack.callback(host.stop_streams)
        yield Server(address=address, metrics_address=metrics, http_url=http_url, _service=service)


@contextmanager
def serving_in_thread(settings: Settings) -> Iterator[Server]:
    """A server for a program that is not itself asynchronous."""
    started: Future[Server] = Future()
    stop: Future[None] = Future()

    async def run() -> None:
        try:
            async with serving(settings) as server:
                started.set_result(server)
                await asyncio.wrap_future(stop)
        except Exception as error:
            if started.done():
                raise
            started.set_exception(error)

    thread = threading.Thread(target=lambda: asyncio.run(run()), name="enfilade", daemon=True)
    thread.start()
    try:
        yield started.result()
    finally:
        stop.set_result(None)
        thread.join()


@asynccontextmanager
async def _grpc(service: Service, settings: Settings) -> AsyncIterator[str]:
    options = [
        ("grpc.max_receive_message_length", settings.limits.message_bytes),
        # Sharing a port silently would split clients between unrelated servers.
        ("grpc.so_reuseport", 0),
        ("grpc.keepalive_time_ms", 60_000),
    ]
    server = grpc.aio.server(handlers=[grpc_handler(service)], options=options)
    checks = health.aio.HealthServicer()
    health_pb2_grpc.add_HealthServicer_to_server(checks, server)
    await checks.set(DESCRIPTOR.full_name, health_pb2.HealthCheckResponse.SERVING)
    reflection.enable_server_reflection(
        [DESCRIPTOR.full_name, health.SERVICE_NAME, reflection.SERVICE_NAME], server
    )
    port = _bind(server, settings)
    await server.start()
    try:
        yield f"{split_address(settings.listen)[0]}:{port}"
    finally:
        await checks.enter_graceful_shutdown()
        await server.stop(settings.drain_seconds)


def _bind(server: grpc.aio.Server, settings: Settings) -> int:
    try:
        if settings.tls_certificate and settings.tls_key:
            pair = (settings.tls_key.read_bytes(), settings.tls_certificate.read_bytes())
            return server.add_secure_port(settings.listen, grpc.ssl_server_credentials([pair]))
        return server.add_insecure_port(settings.listen)
    except OSError as error:
        raise SettingsError(f"Cannot read {error.filename}: {error.strerror}.") from None
    except RuntimeError:
        cause = "Is it in use" + (", or is the TLS key wrong?" if settings.tls_key else "?")
        raise SettingsError(f"Cannot listen on {settings.listen}. {cause}") from None


def _http(service: Service, settings: Settings) -> AbstractAsyncContextManager[str]:
    try:
        from enfilade_service.http_transport import listening
    except ImportError:
        raise SettingsError(
            "--http needs Enfilade's `web` extra, which is not installed."
        ) from None
    return listening(service, settings)


@contextmanager
def _metrics(service: Service, address: str) -> Iterator[str]:
    host, port = split_address(address)
    try:
        server, _ = start_http_server(port, host.strip("[]"), service.metrics)
    except OSError as error:
        raise SettingsError(f"Cannot listen on {address}: {error.strerror}.") from None
    try:
        yield f"{host}:{server.server_port}"
    finally:
        server.shutdown()
        server.server_close()
