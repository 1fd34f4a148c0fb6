"""Limits on how fast a caller may ask, and on how many streams it may hold."""

import time
from collections import Counter
from collections.abc import Callable, Hashable, Iterator
from contextlib import contextmanager

from enfilade_engine import Refusal
from enfilade_service.settings import Limits


class Throttle:
    def __init__(self, limits: Limits, clock: Callable[[], float] = time.monotonic) -> None:
        self.open_streams = 0
        self._limits, self._clock = limits, clock
        self._second = 0
        self._requests: Counter[Hashable] = Counter()
        self._streams: Counter[Hashable] = Counter()

    def count(self, caller: Hashable) -> None:
        if (second := int(self._clock())) != self._second:
            self._second, self._requests = second, Counter()
        self._requests[caller] += 1
        if self._requests[caller] > (most := self._limits.requests_per_second):
            raise Refusal("too-fast", f"The limit is {most} requests a second. Try again shortly.")

    @contextmanager
    def stream(self, caller: Hashable) -> Iterator[None]:
        if self._streams[caller] >= (most := self._limits.streams_per_token):
            raise Refusal("too-many-streams", f"One caller may hold {most} streams at once.")
        if self.open_streams >= self._limits.streams:
            raise Refusal("too-many-streams", "The server has no room for another stream.")
        self._streams[caller] += 1
        self.open_streams += 1
        try:
            yield
        finally:
            self.open_streams -= 1
            self._streams[caller] -= 1
            if not self._streams[caller]:
                del self._streams[caller]
