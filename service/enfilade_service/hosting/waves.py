"""Under load, changes are let through in waves.

gRPC hands over calls one by one, so each would run alone: on cold processor caches, and with a
commit of its own. A wave shares one commit, and does each stage of its work in a row.
"""

import asyncio

_LARGEST_WAVE = 16
_LULL_SECONDS = 0.002


class Waves:
    def __init__(self) -> None:
        self._held: list[asyncio.Future[None]] = []
        self._timer: asyncio.TimerHandle | None = None

    def __bool__(self) -> bool:
        return bool(self._held)

    def join(self) -> asyncio.Future[None]:
        """Done when the wave is full, or at the first lull in which nobody else has joined."""
        self._held.append(turn := asyncio.get_running_loop().create_future())
        if len(self._held) >= _LARGEST_WAVE:
            self._release()
        elif self._timer is None:
            self._await_lull(0)
        return turn

    def _await_lull(self, were_held: int) -> None:
        if len(self._held) == were_held:
            self._release()
        else:
            loop = asyncio.get_running_loop()
            self._timer = loop.call_later(_LULL_SECONDS, self._await_lull, len(self._held))

    def _release(self) -> None:
        if self._timer:
            self._timer.cancel()
        held, self._held, self._timer = self._held, [], None
        for turn in held:
            if not turn.done():
                turn.set_result(None)
