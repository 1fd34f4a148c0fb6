"""The browser client's files, read once. A request's path is only ever a key."""

from hashlib import blake2b
from importlib.resources import files
from pathlib import PurePath

from enfilade_service.http_transport.asgi import Scope, Send, header, respond

_TYPES = {
    ".html": "text/html; charset=utf-8",
    ".js": "text/javascript; charset=utf-8",
    ".css": "text/css; charset=utf-8",
    ".svg": "image/svg+xml",
}
_PRECAUTIONS = {
    "content-security-policy": "default-src 'self'; base-uri 'none'; frame-ancestors 'none'",
    "x-content-type-options": "nosniff",
    "referrer-policy": "no-referrer",
    "cache-control": "no-cache",
}
_FOLDERS = {
    "/": files("enfilade_service") / "web",
    "/shared/": files("enfilade_replays") / "assets",
}


class Pages:
    def __init__(self) -> None:
        self._files = {
            prefix + file.name: file.read_bytes()
            for prefix, folder in _FOLDERS.items()
            for file in folder.iterdir()
            if PurePath(file.name).suffix in _TYPES
        }

    async def serve(self, scope: Scope, send: Send) -> None:
        path = "/index.html" if scope["path"] == "/" else scope["path"]
        if (body := self._files.get(path)) is None:
            await respond(send, 404, b"There is no such page.")
        elif scope["method"] not in ("GET", "HEAD"):
            await respond(send, 405, b"A page can only be fetched.", {"allow": "GET, HEAD"})
        elif header(scope, "if-none-match") == (tag := f'"{blake2b(body).hexdigest()[:32]}"'):
            await respond(send, 304, headers={"etag": tag})
        else:
            described = {"content-type": _TYPES[PurePath(path).suffix], "etag": tag}
            await respond(send, 200, body, described | _PRECAUTIONS)
