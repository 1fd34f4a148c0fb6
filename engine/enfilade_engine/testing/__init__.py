"""Tools for testing a ruleset, inside this project or outside it."""

from enfilade_engine.testing.conformance import check_conformance
from enfilade_engine.testing.drill import Drill, at

__all__ = [
    "Drill",
    "at",
    "check_conformance",
]
