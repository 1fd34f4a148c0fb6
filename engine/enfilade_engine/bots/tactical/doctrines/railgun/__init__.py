"""Whoever moves is shot first, so reach cover before the enemy does, and let them come."""

from collections.abc import Iterator
from math import fsum

from enfilade_engine.bots.tactical.doctrine import Doctrine
from enfilade_engine.bots.tactical.doctrines.railgun.gunnery import Gunnery
from enfilade_engine.bots.tactical.doctrines.railgun.survey import StandSurvey
from enfilade_engine.bots.tactical.ground import Survey
from enfilade_engine.bots.tactical.moves import plan_move
from enfilade_engine.bots.tactical.plans import Group, Plan
from enfilade_engine.kernel import (
    TOUCHING,
    Area,
    Command,
    Option,
    Piece,
    Route,
    bearing,
    gap,
    towards,
    turn_between,
)
from enfilade_engine.kernel.lazy import lazy
from enfilade_engine.rulesets.railgun import quality, sight, stands
from enfilade_engine.rulesets.railgun import terms as t
from enfilade_engine.rulesets.railgun.scenario import RailgunScenario

_GOOD_SNAP = 2.2
"""In points. A poorer snap shot can wait for the last chance, when the enemy has moved."""
_PIN = 0.4
"""A pin calls for a quality check, which about half of all stands fail."""


class Railgun(Doctrine[RailgunScenario]):
    fights_by_unit = False
    stands_fast = True
    caution = 1.6
    patient = True
    bails_at = 0.55
    ignored = (t.TURN, t.LAY_SMOKE)
    setbacks = {t.PINNED.name: _PIN, t.SHELLED.name: _PIN, t.HITS.name: 0.3, t.STUCK.name: 0.3}

    @lazy
    def gunnery(self) -> Gunnery:
        return Gunnery(self.table)

    @lazy
    def lead(self) -> float:
        """In points, for losses alone."""
        routed = self.table.scenario.charts.routed_worth_percent / 100
        counts = {quality.DESTROYED: 1, quality.ROUTED: routed}
        return fsum(
            self.worth(stand) * counts[stand.removed] * (-1 if stand.side == self.side else 1)
            for stand in self.table.pieces.values()
            if stand.removed in counts
        )

    def harm(self, firer: Piece, target: Piece, apart: int, cover: int) -> float:
        return self.gunnery.harm(firer, target, apart, cover)

    def cover_in(self, area: Area) -> int:
        return sight.going(self.table, area).cover

    def pace(self, piece: Piece) -> int:
        return stands.profile(self.table, piece).move // 2

    def survey(self, movers: Group, route: Route) -> Survey:
        return StandSurvey(self, movers, route)

    def facing(self, stand: Piece) -> int:
        """The way that puts the most danger well within its front arc."""
        dangers = [
            (bearing(stand.at, foe.at), 0.01 + self.harm(foe, stand, apart, 0))
            for foe in self.table.enemies(self.side)
            for apart in [max(0, gap(stand, foe) - 2 * self.pace(foe))]
        ]
        half_arc = max(1, self.table.scenario.charts.front_arc // 2)

        def exposure(facing: int) -> float:
            asides = ((min(1, turn_between(facing, way) / half_arc), d) for way, d in dangers)
            return fsum(danger * aside * aside * aside for aside, danger in asides)

        ways = ((way + swing) % 360 for way, _ in dangers for swing in (0, 20, -20))
        return min(ways, key=exposure, default=stand.facing)

    def advice(self) -> Iterator[Command]:
        """An outflanked stand turns to the enemy, and troops get out once they are in cover."""
        for stand in self.actors(t.PIVOT) if self.decision.kind == "pivot" else ():
            yield Command(t.PIVOT.name, {"piece": stand.id, "facing": self.facing(stand)})
        for carrier in self.actors(t.DISEMBARK):
            for area in sight.screens_round(self.table, carrier):
                at = towards(carrier.at, area.outline.centre, 2 * carrier.base.radius + TOUCHING)
                yield Command(t.DISEMBARK.name, {"carrier": carrier.id, "at": at})

    def plan(self, option: Option) -> Plan | None:
        if option.verb is t.MOVE:
            moves = (self._move(option, stand) for stand in self.actors(t.MOVE))
            return next(filter(None, moves), None)
        plan = super().plan(option)
        waits = self.decision.kind == "snap-fire" and plan and plan.gain < _GOOD_SNAP
        return None if waits else plan

    def _move(self, option: Option, stand: Piece) -> Plan | None:
        """A stand in the open with nothing to shoot at may make a strategic move."""
        is_busy = self.gunnery.shelter(stand).cover or any(
            self.harm(stand, foe, gap(stand, foe), 0) for foe in self.table.enemies(self.side)
        )
        modes = ["normal"] if is_busy else ["normal", "strategic"]
        plans = (plan_move(self, option, {"piece": stand.id, "mode": mode}) for mode in modes)
        return max(filter(None, plans), key=lambda plan: plan.gain, default=None)
