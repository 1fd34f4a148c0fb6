"""All that the kernel knows of a rulebook."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from importlib.resources.abc import Traversable
from typing import Any, Generic, Literal, TypeVar

from enfilade_engine.kernel.decisions import Procedure
from enfilade_engine.kernel.plans import Mistake, Profile, Scenario
from enfilade_engine.kernel.table import Table
from enfilade_engine.kernel.vocabulary import Vocabulary

S = TypeVar("S", bound=Scenario)


def listed_points(scenario: Scenario) -> dict[str, int]:
    return {
        side.id: sum(scenario.profiles[name].points for u in side.units for name in u.profiles)
        for side in scenario.sides
    }


@dataclass(frozen=True, kw_only=True)
class Ruleset(Generic[S]):
    name: str
    title: str
    credit: str
    revision: int
    """Rises whenever the same commands and dice would give different events."""
    length_unit: Literal["in", "cm"]
    vocabulary: Vocabulary
    scenario_type: type[S]
    profiles: Mapping[str, Profile]
    scenarios: Traversable
    """A folder of TOML files, of which one is `starter.toml`."""
    set_up: Callable[[Table[S]], Procedure[None]]
    """The first step. The table's size and the sides are already there."""
    next_step: Callable[[Table[S]], Procedure[None]]
    """Plays one activation or phase step, chosen from the folded state alone."""
    check: Callable[[S], Iterable[Mistake]] = lambda scenario: ()
    price: Callable[[S], Mapping[str, int]] = listed_points
    """Each side's cost, in thousandths of a point."""
    plays_sides: bool = False
    """Whether the rules can play a side that has no seat."""


AnyRuleset = Ruleset[Any]
