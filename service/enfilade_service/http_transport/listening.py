"""Running the HTTP server on the caller's event loop."""

import asyncio
import math
import socket
from collections.abc import AsyncIterator
from contextlib import AbstractContextManager, asynccontextmanager, nullcontext
from typing import cast

import uvicorn

from enfilade_service.api.service import Service
from enfilade_service.http_transport.asgi import Application, Receive, Scope, Send, header, respond
from enfilade_service.http_transport.origins import guarded
from enfilade_service.http_transport.pages import Pages
from enfilade_service.http_transport.rpcs import PREFIX, Rpcs
from enfilade_service.settings import Settings, SettingsError, split_address


class _Embedded(uvicorn.Server):
    def capture_signals(self) -> AbstractContextManager[None]:  # type: ignore[override]
        """Signals are for the program that runs the whole server."""
        return nullcontext()


@asynccontextmanager
async def listening(service: Service, settings: Settings) -> AsyncIterator[str]:
    """Gives the URL, with the port as bound."""
    config = uvicorn.Config(
        guarded(_application(service), settings),
        lifespan="off",
        ws="none",
        log_config=None,
        access_log=False,
        server_header=False,
        # Otherwise a caller on loopback could choose the address that it is throttled by.
        proxy_headers=False,
        timeout_graceful_shutdown=math.ceil(settings.drain_seconds),
        ssl_certfile=settings.tls_certificate,
        ssl_keyfile=settings.tls_key,
    )
    config.load()
    host, port = split_address(settings.http)
    with _bound(host, port) as listener:
        server = _Embedded(config)
        running = asyncio.create_task(server.serve([listener]))
        try:
            yield f"{'https' if config.ssl else 'http'}://{host}:{listener.getsockname()[1]}"
        finally:
            server.should_exit = True
            await running


def _bound(host: str, port: int) -> socket.socket:
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        listener = socket.create_server((host.strip("[]"), port), family=family)
    except OSError as error:
        raise SettingsError(f"Cannot listen on {host}:{port}: {error.strerror}.") from None
    # Connections inherit it. Without it each reply waits 40 ms between its head and its body.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


def _application(service: Service) -> Application:
    rpcs, pages = cast(Application, Rpcs(service)), Pages()

    async def route(scope: Scope, receive: Receive, send: Send) -> None:
        if header(scope, "content-type").partition("+")[0] == "application/grpc":
            await respond(send, 415, b"This port is for Connect and gRPC-Web, not native gRPC.")
        elif scope["path"].startswith(PREFIX):
            await rpcs(scope, receive, send)
        else:
            await pages.serve(scope, send)

    return route
