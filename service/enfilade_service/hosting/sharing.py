"""Games of one scenario share it. With its charts and profiles, it outweighs all else in them."""

from hashlib import blake2b
from typing import Any
from weakref import WeakValueDictionary

from msgspec.msgpack import encode
from msgspec.structs import replace

from enfilade_engine import Scenario, get_ruleset
from enfilade_engine.kernel.archived import ArchivedGame
from enfilade_service.hosting.log import Log


class _Shared:
    def __init__(self, stored: dict[str, Any]) -> None:
        self.stored = stored
        self.scenario: Scenario | None = None


_IN_USE: WeakValueDictionary[tuple[type, bytes], _Shared] = WeakValueDictionary()


class SharingGame(ArchivedGame):
    def __init__(self, secret: bytes, log: Log, newest_revision: int) -> None:
        setup = log[0].setup
        assert setup is not None
        super().__init__(get_ruleset(setup.ruleset), secret, log, newest_revision, log.recall)
        key = self.ruleset.scenario_type, blake2b(encode(setup.scenario)).digest()
        self._shared = _IN_USE.setdefault(key, _Shared(setup.scenario))
        log[0] = replace(log[0], setup=replace(setup, scenario=self._shared.stored))

    @property
    def scenario(self) -> Scenario:
        """Not before it is needed: a game can be shown even if today's rules cannot read it."""
        if self._shared.scenario is None:
            self._shared.scenario = super().scenario
        return self._shared.scenario
