"""What the stands of the activated platoons have done so far, and so may still do."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import Literal

from enfilade_engine.kernel import (
    ROUNDING,
    Answer,
    Estimate,
    Ground,
    Option,
    Piece,
    Slot,
    Unit,
    Verb,
    within,
)
from enfilade_engine.rulesets.sol_prime import terms as t
from enfilade_engine.rulesets.sol_prime.firing import one_of
from enfilade_engine.rulesets.sol_prime.going import ground_for
from enfilade_engine.rulesets.sol_prime.scenario import Battle
from enfilade_engine.rulesets.sol_prime.sight import seen_by_side
from enfilade_engine.rulesets.sol_prime.stands import (
    allowance,
    can_charge,
    is_vtol,
    kind,
    outer_shell,
)

PACES = ("stationary", "half", "full")
Penalty = Literal["no-advance", "no-overwatch", "no-move", "must-fire"]


@dataclass(slots=True)
class Progress:
    travelled: bool = False
    """It has changed place, and not just its facing."""
    halted: bool = False
    """It has made its one move, though what it left unspent may go on boarding or a charge."""
    finished: bool = False
    fought: bool = False
    climbed: bool = False
    ferried: bool = False
    """It has got on or off a VTOL craft."""
    struck_mine: bool = False
    has_cleared: bool = False
    charged: list[str] = field(default_factory=list)
    """The sections that an engineer began the activation beside."""
    front: int | None = None
    """The middle of the front arc that it set out with, or has turned round to."""
    fastest: str = "full"
    minefields: list[str] = field(default_factory=list)
    sighted: list[str] | None = None
    """The enemies that its side could see before it moved."""


class Activation:
    """It lasts for one step, so it need not be stored."""

    def __init__(self, table: Battle, platoons: Sequence[Unit]) -> None:
        self.table, self.platoons, self.side = table, platoons, platoons[0].side
        self._members = [stand for platoon in platoons for stand in table.members(platoon)]
        self._progress = {stand.id: Progress() for stand in self._members}
        self.steady: dict[str, bool] = {}
        """The result of each platoon's morale test, once it has taken one."""
        self.penalties: dict[str, list[Penalty]] = {platoon.id: [] for platoon in platoons}
        self.has_acted: list[str] = []
        self.assaulted: list[str] = []
        self.has_moved_leader = False
        self.out_of_reach: set[Hashable] = set()
        """The charges found too long, which need not be costed again at each order."""

    def __getitem__(self, stand: Piece) -> Progress:
        return self._progress[stand.id]

    def includes(self, stand: Piece) -> bool:
        return stand.id in self._progress and not stand.removed and not self[stand].finished

    @property
    def members(self) -> list[Piece]:
        """Those that may still act, on the table or not."""
        return [s for s in self._members if not s.removed and not self._progress[s.id].finished]

    @property
    def stands(self) -> list[Piece]:
        done = self._progress
        return [s for s in self._members if s.position and not (s.removed or done[s.id].finished)]

    @property
    def on_table(self) -> list[Piece]:
        """Even those that have finished."""
        return [stand for stand in self._members if stand.on_table]

    def suffers(self, stand: Piece, penalty: Penalty) -> bool:
        return penalty in self.penalties[stand.unit]

    def movement_left(self, stand: Piece, *, even_if_halted: bool = False) -> int:
        """SP-02, SP-29, SP-41, SP-44, SP-94."""
        progress = self[stand]
        held = stand[t.SUPPRESSED] or stand[t.IMMOBILISED] or self.suffers(stand, "no-move")
        stopped = (
            progress.struck_mine or progress.has_cleared or (progress.halted and not even_if_halted)
        )
        if held or stopped or (stand[t.DROPPED] and stand[t.WEAPONS_FIRED]):
            return 0
        return max(
            0, allowance(self.table, stand) * PACES.index(progress.fastest) // 2 - stand[t.SPENT]
        )

    def may_travel(self, stand: Piece) -> bool:
        return self.movement_left(stand) > ROUNDING

    def may_fire(self, stand: Piece) -> bool:
        """SP-02, SP-51, SP-94."""
        progress = self[stand]
        return not (
            stand[t.WEAPONS_FIRED] or progress.fought or (stand[t.DROPPED] and progress.travelled)
        )

    def ground(self, stand: Piece, *, reversing: bool = False) -> Ground:
        return ground_for(
            self.table,
            stand,
            self.movement_left(stand, even_if_halted=True),
            reversing=reversing,
            has_climbed=self[stand].climbed,
            front=self[stand].front,
        )

    def look_around(self, stand: Piece, carrier: Piece | None = None) -> None:
        """SP-51: before it first moves, note which enemies it might go on to attack."""
        table, progress = self.table, self[stand]
        if progress.sighted is None and can_charge(table, stand):
            reach = 2 * self.movement_left(stand)
            near = (
                e
                for e in table.enemies(self.side)
                if within(carrier or stand, outer_shell(table, e), reach)
            )
            progress.sighted = [enemy.id for enemy in near if seen_by_side(table, self.side, enemy)]

    def spend(self, stand: Piece, cost: int) -> None:
        """SP-14, SP-29, SP-99. Even a movement that costs nothing ends being stationary."""
        table = self.table
        table.add(stand, t.SPENT, cost)
        over_half = stand[t.SPENT] > allowance(table, stand) // 2 + ROUNDING
        self.set_pace(stand, "full" if over_half else "half")
        if over_half or kind(table, stand) == "air-defence":
            table.clear(stand, t.OVERWATCH)

    def set_pace(self, stand: Piece, pace: str) -> None:
        self.table.set(stand, t.PACE, max(pace, stand[t.PACE], key=PACES.index))

    def note_fire(self, stand: Piece) -> None:
        """SP-02, SP-96: only a VTOL craft moves both before and after it fires."""
        if self[stand].travelled and not is_vtol(self.table, stand):
            self[stand].fastest = "stationary"

    def option(
        self,
        verb: Verb,
        rule: str,
        able: Callable[[Piece], object],
        slots: Callable[[Piece, Answer], Iterable[Slot]] = lambda stand, answer: (),
        *,
        among: Sequence[Piece] | None = None,
        check: Callable[[Answer], object] | None = None,
        estimate: Callable[[Answer], Estimate] | None = None,
        trial: Callable[[Battle, Answer], object] | None = None,
        assumes: str = "",
    ) -> Option:
        """An option whose first slot is the stand, on offer if any is able."""
        stands = self.stands if among is None else among

        def all_slots(answer: Answer) -> Iterator[Slot]:
            yield one_of("piece", [stand for stand in stands if able(stand)])
            yield from slots(self.named(answer), answer)

        return Option(
            verb,
            all_slots,
            rule=rule,
            check=check,
            estimate=estimate,
            trial=trial,
            assumes=assumes,
            when=lambda: any(map(able, stands)),
        )

    def named(self, answer: Answer, slot: str = "piece") -> Piece:
        return self.table.pieces[answer.one(slot)]
