"""A command that has been judged, and the terms in which it is judged."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from enfilade_engine.kernel import Command, Piece

Group = Sequence[Piece]
"""Pieces that move and are shot at together."""
Given = Mapping[str, object]
"""Arguments that are settled beforehand, by slot."""


class Plan(NamedTuple):
    gain: float
    command: Command


def share(amount: float) -> float:
    return min(1, max(0, amount))


def saturated(risk: float) -> float:
    """A sum of chances of being destroyed, which can happen only once."""
    return risk / (1 + risk / 2)
