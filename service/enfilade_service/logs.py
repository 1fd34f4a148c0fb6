"""Structured logs on standard error."""

import asyncio
import logging
import re
import sys
import threading
from contextlib import suppress
from datetime import UTC, datetime

import msgspec
import structlog
from structlog.typing import EventDict

_is_one_word = re.compile(r"[\w.:/-]+", re.ASCII).fullmatch


def configure_logs(level: str = "info", *, as_json: bool = False) -> None:
    structlog.configure(
        # A rich traceback would print local variables, and with them tokens and secrets.
        processors=[structlog.processors.format_exc_info, _as_json if as_json else _as_text],
        wrapper_class=structlog.make_filtering_bound_logger(
            logging.getLevelNamesMapping()[level.upper()]
        ),
        logger_factory=lambda *_: _STANDARD_ERROR,
    )


def _as_json(_: object, level: str, fields: EventDict) -> str:
    stamped = {**fields, "level": level, "timestamp": datetime.now(UTC)}
    return msgspec.json.encode(stamped, enc_hook=repr).decode()


def _as_text(_: object, level: str, fields: EventDict) -> str:
    """structlog's own console renderer costs as much as a third of a command's rules."""
    traceback = fields.pop("exception", "")
    words = [msgspec.to_builtins(datetime.now(UTC)), level, fields.pop("event")]
    for name, value in fields.items():
        plain = isinstance(value, str) and _is_one_word(value)
        words.append(f"{name}={value}" if plain else f"{name}={value!r}")
    return " ".join(words) + (traceback and f"\n{traceback}")


class _StandardError(threading.local):
    """The `info` lines of one turn of an event loop go out in one write, and any other at once."""

    def __init__(self) -> None:
        self._lines: list[str] = []

    def info(self, line: str) -> None:
        self._lines.append(line)
        if len(self._lines) == 1:
            try:
                asyncio.get_running_loop().call_soon(self._write)
            except RuntimeError:
                self._write()

    def error(self, line: str) -> None:
        self._lines.append(line)
        self._write()

    debug = warning = exception = critical = error

    def _write(self) -> None:
        lines, self._lines = self._lines, []
        # A full disk under the log must not fail a call whose change is already durable.
        with suppress(OSError, ValueError):
            sys.stderr.write("".join(f"{line}\n" for line in lines))
            sys.stderr.flush()


_STANDARD_ERROR = _StandardError()
