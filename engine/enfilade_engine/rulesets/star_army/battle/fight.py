"""What is remembered for the length of one activation or event, and the tests that are due."""

import dataclasses
from collections import Counter, deque
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Literal

from enfilade_engine.kernel import Path, Piece, Point, Procedure
from enfilade_engine.rulesets.star_army.battle.figures import distinct
from enfilade_engine.rulesets.star_army.scenario import Battle

Test = Literal["in-sight", "received-fire", "man-down", "clank", "crisis"]
OVERWHELMING = 100
"""The Outgunned Ranking of fire that nobody can answer."""


@dataclass
class Stress:
    """The tests that one piece takes on a single roll (SA-043)."""

    tests: list[Test] = dataclasses.field(default_factory=list)
    causes: list[Piece] = dataclasses.field(default_factory=list)
    rank: int = 0
    ducks: bool = False
    """It scores no better than Duck Back."""
    rep_shift: int = 0
    extra_dice: int = 0


class Alarm(dict[str, Stress]):
    """Everyone's tests from one volley or sighting, by piece."""

    def add(self, piece: Piece, test: Test, causes: Iterable[Piece] = ()) -> Stress:
        stress = self.setdefault(piece.id, Stress())
        if test not in stress.tests:
            stress.tests.append(test)
        stress.causes = distinct([*stress.causes, *causes])
        return stress


def _no_markers(fight: "Fight") -> Procedure[None]:
    yield from ()


class Fight:
    """Chains of reactions end because each piece has only so many in one fight.

    `meet_markers` resolves any Possible Enemy Force that has come into sight.
    """

    def __init__(
        self, table: Battle, meet_markers: Callable[["Fight"], Procedure[None]] = _no_markers
    ) -> None:
        self.table, self.charts, self.meet_markers = table, table.scenario.charts, meet_markers
        self.alarms: deque[Alarm] = deque()
        self.dropped_grenades: deque[tuple[str, Point]] = deque()
        self.seen: set[tuple[str, str]] = set()
        """Each watching unit, with an enemy that can no longer surprise it."""
        self.halted: set[str] = set()
        self.finished: set[str] = set()
        self.ducking: dict[str, Path] = {}
        """The rest of each Duck Back that was interrupted."""
        self.burnt: set[tuple[str, str]] = set()
        self._reactions: Counter[str] = Counter()

    def raise_alarm(self, alarm: Alarm) -> None:
        if alarm:
            self.alarms.append(alarm)

    def may_react(self, piece: Piece) -> bool:
        """Spends one of the piece's reactions."""
        self._reactions[piece.id] += 1
        if self._reactions[piece.id] <= self.charts.shooting.most_reactions:
            return True
        self.table.note("SA-067", "Has reacted as often as it may, and halts.", piece)
        self.halted.add(piece.id)
        return False
