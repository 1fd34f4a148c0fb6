"""What each ruleset needs, beyond two units on a table, to come to a plain attack."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from enfilade_engine.kernel import Command


class Staging(NamedTuple):
    cover: str = ""
    """The kind of terrain that "in cover" means; otherwise the first kind of vegetation."""
    between_centres: bool = False
    """Whether the book measures a range so, rather than from edge to edge."""
    keys: Mapping[str, object] = {}
    side_keys: Sequence[Mapping[str, object]] = ({},)
    """Alternatives, of which the first that suits the profiles is taken."""
    unit_keys: Mapping[str, object] = {}
    answers: Mapping[str, Command] = {}
    """By kind of decision, where the default would not lead to an attack."""
    spoilers: tuple[str, ...] = ()
    """Traits that a unit may pick up on the way, and that would change the odds."""


_STAGINGS = {
    "one-page": Staging("woods"),
    "railgun": Staging("light-woods"),
    "prophecy": Staging("light-woods", between_centres=True),
    "sol-prime": Staging(
        "woods",
        between_centres=True,
        unit_keys={"overwatch": False},
        side_keys=[{"technology": level} for level in ("basic", "laser", "plasma")],
    ),
    "star-army": Staging(
        "woods",
        keys={"night": False, "weather": "clear"},
        side_keys=[{"army": army} for army in ("star-army", "hishen", "bugs")],
        unit_keys={"rep": 4, "leaders": 0},
    ),
}


def staging_for(ruleset: str) -> Staging:
    return _STAGINGS.get(ruleset, Staging())
