"""What each ruleset needs, beyond two units on a table, to come to a plain attack."""

from collections.abc import Mapping
from typing import NamedTuple

from enfilade_engine.kernel import Command


class Staging(NamedTuple):
    cover: str = ""
    """The kind of terrain that "in cover" means; otherwise the first kind of vegetation."""
    keys: Mapping[str, object] = {}
    side_keys: Mapping[str, object] = {}
    unit_keys: Mapping[str, object] = {}
    answers: Mapping[str, Command] = {}
    """By kind of decision, where the default would not lead to an attack."""
    spoilers: tuple[str, ...] = ()
    """Traits that a unit may pick up on the way, and that would change the odds."""


_STAGINGS = {
    "one-page": Staging("woods"),
    "railgun": Staging("light-woods"),
}


def staging_for(ruleset: str) -> Staging:
    return _STAGINGS.get(ruleset, Staging())
