"""Structured logs on standard error."""

import logging
import re
import sys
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
        logger_factory=lambda *_: _Tolerant(),
    )


def _as_json(_: object, level: str, fields: EventDict) -> str:
    stamped = {**fields, "level": level, "timestamp": datetime.now(UTC)}
    return msgspec.json.encode(stamped, enc_hook=repr).decode()


def _as_text(_: object, level: str, fields: EventDict) -> str:
    """structlog's own console renderer costs as much as a third of a command's rules."""
    traceback = fields.pop("exception", "")
    words = [datetime.now(UTC).isoformat(timespec="milliseconds"), level, fields.pop("event")]
    for name, value in fields.items():
        plain = isinstance(value, str) and _is_one_word(value)
        words.append(f"{name}={value}" if plain else f"{name}={value!r}")
    return " ".join(words) + (traceback and f"\n{traceback}")


class _Tolerant:
    """A full disk under the log must not fail a call whose change is already durable."""

    def msg(self, line: str) -> None:
        try:
            sys.stderr.write(line + "\n")
            sys.stderr.flush()
        except (OSError, ValueError):
            return

    debug = info = warning = error = exception = critical = msg
