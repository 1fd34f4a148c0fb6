"""The doctrine for each built-in ruleset."""

from typing import Any

from enfilade_engine.bots.situation import Situation
from enfilade_engine.bots.tactical.doctrine import Doctrine
from enfilade_engine.bots.tactical.doctrines.one_page import OnePage
from enfilade_engine.bots.tactical.doctrines.prophecy import Prophecy
from enfilade_engine.bots.tactical.doctrines.railgun import Railgun
from enfilade_engine.bots.tactical.doctrines.sol_prime import SolPrime
from enfilade_engine.bots.tactical.doctrines.star_army import StarArmy

_DOCTRINES: dict[str, type[Doctrine[Any]]] = {
    "one-page": OnePage,
    "railgun": Railgun,
    "prophecy": Prophecy,
    "sol-prime": SolPrime,
    "star-army": StarArmy,
}


def doctrine_for(situation: Situation) -> Doctrine[Any]:
    return _DOCTRINES.get(situation.ruleset.name, Doctrine)(situation)
