"""The doctrine for each built-in ruleset. Each is imported only when its ruleset is played."""

from importlib import import_module
from typing import Any

from enfilade_engine.bots.situation import Situation
from enfilade_engine.bots.tactical.doctrine import Doctrine

_DOCTRINES = {
    "one-page": ("one_page", "OnePage"),
    "railgun": ("railgun", "Railgun"),
    "prophecy": ("prophecy", "Prophecy"),
    "sol-prime": ("sol_prime", "SolPrime"),
    "star-army": ("star_army", "StarArmy"),
}


def doctrine_for(situation: Situation) -> Doctrine[Any]:
    if situation.ruleset.name not in _DOCTRINES:
        return Doctrine(situation)
    module, name = _DOCTRINES[situation.ruleset.name]
    kind: type[Doctrine[Any]] = getattr(import_module(f"{__name__}.{module}"), name)
    return kind(situation)
