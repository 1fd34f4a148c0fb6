"""The whole service, ready for a transport: each RPC's handler, with its logging and metrics."""

import re
import time
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from functools import cache
from typing import Any

import structlog
from prometheus_client import CollectorRegistry, Counter, Gauge, Histogram, ProcessCollector

from enfilade.v1 import referee_pb2
from enfilade_service.api import catalogue, creating, games, playing, refereeing, streams
from enfilade_service.api.calls import Call
from enfilade_service.api.throttle import Throttle
from enfilade_service.errors import code_of
from enfilade_service.hosting.host import Host
from enfilade_service.settings import OPERATOR_KEY_HEADER

DESCRIPTOR = referee_pb2.DESCRIPTOR.services_by_name["RefereeService"]
_MODULES = (catalogue, creating, games, playing, refereeing, streams)

log = structlog.get_logger()


def handler_for(method: str) -> Callable[[Call, Any], Any]:
    """`GetState` is the function `get_state`, in one of the modules."""
    name = re.sub(r"(?<!^)([A-Z])", r"_\1", method).lower()
    (handler,) = (getattr(module, name) for module in _MODULES if hasattr(module, name))
    return handler  # type: ignore[no-any-return]


class Service:
    def __init__(self, host: Host) -> None:
        self.host, self.throttle = host, Throttle(host.settings.limits)
        self.metrics = registry = CollectorRegistry()
        calls = Counter("enfilade_calls", "Calls ended", ["method", "code"], registry=registry)
        seconds = Histogram(
            "enfilade_call_duration_seconds", "Call durations", ["method"], registry=registry
        )
        self._calls, self._seconds = cache(calls.labels), cache(seconds.labels)
        in_memory = Gauge("enfilade_games_in_memory", "Games loaded", registry=registry)
        in_memory.set_function(lambda: len(host.games))
        streaming = Gauge("enfilade_open_streams", "Streams open", registry=registry)
        streaming.set_function(lambda: self.throttle.open_streams)
        ProcessCollector(registry=registry)

    @contextmanager
    def call(self, method: str, peer: str, headers: Mapping[str, Any]) -> Iterator[Call]:
        """`peer` is the caller's address without its port; header names are in lower case."""
        scheme, _, token = str(headers.get("authorization", "")).partition(" ")
        token = token.strip() if scheme.lower() == "bearer" else ""
        call = Call(
            self.host, self.throttle, method, peer, token, str(headers.get(OPERATOR_KEY_HEADER, ""))
        )
        began, code = time.perf_counter(), "cancelled"
        try:
            yield call
            code = "ok"
        except Exception as error:
            if (code := code_of(error)) == "internal":
                log.exception("call failed", method=method, **call.logged)
            raise
        finally:
            seconds = time.perf_counter() - began
            self._calls(method, code).inc()
            self._seconds(method).observe(seconds)
            log.info(
                "call",
                method=method,
                code=code,
                duration_ms=round(seconds * 1000, 2),
                **call.logged,
            )
