"""Which web pages may call the server.

A server with no operator key trusts whoever can reach it, and a browser lets any page reach
loopback. So a foreign Origin is refused before any handler runs, and so is a foreign Host, which is
how a page whose name has been rebound to loopback would arrive.
"""

from urllib.parse import urlsplit

from enfilade_service.http_transport.asgi import (
    Application,
    Message,
    Receive,
    Scope,
    Send,
    encoded,
    header,
    respond,
)
from enfilade_service.http_transport.rpcs import CODE_HEADER, RULE_HEADER
from enfilade_service.settings import OPERATOR_KEY_HEADER, Settings, is_loopback_host

_PREFLIGHT = {
    "access-control-allow-methods": "POST",
    "access-control-allow-headers": f"authorization, {OPERATOR_KEY_HEADER}, content-type, "
    "connect-protocol-version, connect-timeout-ms, grpc-timeout, x-grpc-web, x-user-agent",
    "access-control-max-age": "7200",
}
_EXPOSED = f"{CODE_HEADER}, {RULE_HEADER}, grpc-status, grpc-message, grpc-status-details-bin"


def guarded(application: Application, settings: Settings) -> Application:
    allowed = {origin.lower().rstrip("/") for origin in settings.cors_origins}

    async def guard(scope: Scope, receive: Receive, send: Send) -> None:
        host, origin = header(scope, "host").lower(), header(scope, "origin").lower()

        async def send_with_consent(message: Message) -> None:
            if message["type"] == "http.response.start":
                consent = {
                    "access-control-allow-origin": origin,
                    "access-control-expose-headers": _EXPOSED,
                    "vary": "origin",
                }
                message = {**message, "headers": [*message["headers"], *encoded(consent)]}
            await send(message)

        if not (settings.operator_key or _names_loopback(host)):
            await respond(
                send, 403, b"With no operator key, this server answers only to localhost."
            )
        elif origin in ("", f"http://{host}", f"https://{host}"):
            await application(scope, receive, send)
        elif not allowed & {origin, "*"}:
            await respond(send, 403, b"Pages from that origin may not call. See --cors-origin.")
        elif scope["method"] == "OPTIONS":
            await respond(send_with_consent, 204, headers=_PREFLIGHT)
        else:
            await application(scope, receive, send_with_consent)

    return guard


def _names_loopback(host: str) -> bool:
    try:
        return "@" not in host and is_loopback_host(urlsplit(f"//{host}").hostname or "")
    except ValueError:
        return False
