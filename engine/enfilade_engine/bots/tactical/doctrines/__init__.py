"""The doctrine for each built-in ruleset."""

from typing import Any

from enfilade_engine.bots.situation import Situation
from enfilade_engine.bots.tactical.doctrine import Doctrine
from enfilade_engine.bots.tactical.doctrines.one_page import OnePage
from enfilade_engine.bots.tactical.doctrines.railgun import Railgun

_DOCTRINES: dict[str, type[Doctrine[Any]]] = {
    "one-page": OnePage,
    "railgun": Railgun,
}


def doctrine_for(situation: Situation) -> Doctrine[Any]:
    return _DOCTRINES.get(situation.ruleset.name, Doctrine)(situation)
