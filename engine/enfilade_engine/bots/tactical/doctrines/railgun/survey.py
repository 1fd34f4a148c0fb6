"""Where a stand should be. It draws snap-fire, fires, and is then fired at before it can move."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import islice
from typing import TYPE_CHECKING, NamedTuple

from msgspec.structs import replace

from enfilade_engine.bots.tactical.ground import Survey, waypoints
from enfilade_engine.bots.tactical.plans import Group, saturated, share
from enfilade_engine.kernel import (
    OBJECTIVE,
    ONE,
    Area,
    Path,
    Piece,
    Point,
    bearing,
    distance,
    gap,
    gap_to_outline,
    offset,
    towards,
)
from enfilade_engine.kernel.lazy import lazy
from enfilade_engine.rulesets.railgun import setting_up, sight, spotting, stands, targeting
from enfilade_engine.rulesets.railgun import terms as t

if TYPE_CHECKING:
    from enfilade_engine.bots.tactical.doctrines.railgun import Railgun

_MOST_FOES = 9
_ADVANCES = 0.6
"""The chance that an enemy comes on by a full move in its next turn."""
_SWERVES = 0.2
"""The chance that it then finds a line of sight that a straight advance would not give."""
_SNAP = 0.7
"""What a snap shot counts for, against first fire."""
_RIVAL = 0.7
"""How much of an enemy's fire each other target draws."""
_COVER = 0.03
"""The share of its worth that each point of cover saves a stand in later turns."""
_PRUDENCE = 0.04
"""How much more cautious it is for each point by which it leads."""
_HOLDS = 0.6
"""The chance that reaching an objective decides who scores it."""


class _Foe(NamedTuple):
    stand: Piece
    advanced: Piece
    """It, after a move towards the nearest of its enemies."""
    attention: float
    """The share of its fire that the mover would draw."""
    may_snap: bool


class StandSurvey(Survey):
    eagerness = 0.05
    doctrine: Railgun

    @lazy
    def _move(self) -> int:
        return max(ONE, stands.profile(self.table, self.movers[0]).move)

    @lazy
    def _near(self) -> list[_Foe]:
        table, gunnery, mover = self.table, self.doctrine.gunnery, self.movers[0]
        friends, foes = [friend for (friend,) in self.friends], []
        for (stand,) in self.enemies[:_MOST_FOES]:
            prey = min((mover, *friends), key=lambda friend: distance(friend.at, stand.at))
            move = min(stands.profile(table, stand).move, max(0, gap(stand, prey) - ONE))
            reach = max(gunnery.reach(stand, mover), gunnery.reach(mover, stand))
            if gap(mover, stand) <= reach + move + self.stride:
                advanced = replace(stand, position=towards(stand.at, prey.at, move))
                rivals = sum(gunnery.duel(friend, advanced)[1] > 0 for friend in friends)
                may_snap = targeting.has_fire_left(table, stand, "snap-fire")
                foes.append(_Foe(stand, advanced, 1 / (1 + rivals * _RIVAL), may_snap))
        return foes

    @lazy
    def _is_shot_again(self) -> bool:
        return self.table.state.turn < self.table.state.turn_limit

    @lazy
    def _fires_again(self) -> bool:
        return self._is_shot_again or setting_up.attacker(self.table) == self.doctrine.side

    @lazy
    def _dread(self) -> float:
        """What its own loss counts for."""
        prudence = max(0.4, min(2, 1 + _PRUDENCE * self.doctrine.lead))
        return self.worth * self.doctrine.caution * prudence

    def _ghost(self, place: Point) -> Piece:
        mover = self.movers[0]
        if place == self.here:
            return mover
        return replace(mover, position=place, traits=mover.traits | {t.TRAVELLED.name: ONE})

    def exchange(self, ghosts: Group) -> float:
        table, gunnery, ghost = self.table, self.doctrine.gunnery, self._ghost(ghosts[0].at)
        charts, shelter = table.scenario.charts, gunnery.shelter(ghost)
        is_strategic = ghost.at != self.here and self.route.allowance > self._move
        exposure = -charts.strategic_hit_bonus * is_strategic
        is_spotted = not shelter.cover or spotting.is_spotted_by(
            table, ghost, [foe.stand for foe in self._near]
        )
        will_be_spotted = is_spotted or spotting.is_spotted_by(
            table, ghost, [foe.advanced for foe in self._near]
        )
        dealt = taken = 0.0
        for stand, advanced, attention, may_snap in self._near:
            ours_now, theirs_now = gunnery.duel(ghost, stand, 0, exposure)
            ours, theirs = gunnery.duel(ghost, advanced, charts.snap_fire_penalty, exposure)
            if not theirs and not shelter.is_deep:
                theirs = _SWERVES * gunnery.harm(
                    advanced, ghost, gap(advanced, ghost), shelter.cover
                )
            best = max(ours_now * stand[t.SPOTTED], _ADVANCES * ours)
            dealt = max(dealt, self.doctrine.worth(stand) * best)
            theirs_now, theirs = theirs_now * is_spotted, theirs * will_be_spotted
            first_fire = (1 - _ADVANCES) * theirs_now + _ADVANCES * theirs
            taken += attention * (_SNAP * may_snap * theirs_now + self._is_shot_again * first_fire)
        return (
            dealt * (self._fires_again and not is_strategic)
            + self.worth * _COVER * shelter.cover * self._is_shot_again
            - self._dread * saturated(taken)
        )

    def toll(self, path: Path) -> float:
        """Snap-fire on the way, from those who have no shot at the end."""
        duel, snap = self.doctrine.gunnery.duel, self.table.scenario.charts.snap_fire_penalty
        ghosts, taken = [self._ghost(place) for place in waypoints(path, 2 * ONE)], 0.0
        for foe in self._near:
            if foe.may_snap:
                harms = [duel(ghost, foe.stand, 0, snap)[1] for ghost in ghosts]
                taken += max(harms) - harms[-1]
        return self._dread * saturated(taken)

    def _moves_to(self, stand: Piece, area: Area) -> float:
        move = max(ONE, stands.profile(self.table, stand).move)
        return gap_to_outline(stand, area.outline) / move

    @lazy
    def _errands(self) -> list[tuple[Area, float]]:
        """Each objective, worth the less for every friend who is better placed to take it."""
        errands = []
        for area in self.table.terrain.areas:
            if area.kind == OBJECTIVE.name:
                moves = self._moves_to(self.movers[0], area)
                rank = 1 + sum(self._moves_to(stand, area) <= moves for (stand,) in self.friends)
                errands.append((area, _HOLDS * self.doctrine.prize(area) / (rank * rank)))
        return errands

    def prospects(self, ghosts: Group) -> float:
        spare, best = 0.8 * (self.table.state.turn_limit - self.table.state.turn), 0.0
        for area, prize in self._errands:
            late = self._moves_to(ghosts[0], area) - spare
            best = max(best, prize if late <= 0 else prize * share(0.5 - late) * bool(spare))
        return best

    @lazy
    def goal(self) -> Point:
        """Its unit if it has strayed, or else the nearest cover that it can enter."""
        refuges = [
            area.outline
            for area in (() if self.route.hints else self.table.terrain.areas)
            if sight.is_ground_cover(self.table, area) and self.may_enter(area)
        ]
        nearest = min(refuges, key=lambda outline: outline.distance_to(self.here), default=None)
        return nearest.centre if nearest else self.usual_goal()

    def longing(self, place: Point) -> float:
        moves = max(0, distance(place, self.goal) - 2 * ONE) / self._move
        return self.eagerness * self.worth * moves * self._is_shot_again

    def places(self) -> Iterator[Point]:
        here, reach, ahead = self.here, self.route.allowance, bearing(self.here, self.goal)
        aims = [offset(here, ahead + turn, reach) for turn in (0, 35, -35, 90, -90, 140, -140, 180)]
        aims += [offset(here, ahead + turn, reach // 2) for turn in (0, 180)]
        radius = self.movers[0].base.radius
        at_the_edge, out_of_sight = radius * 3 // 4, 3 * radius
        for area in self.table.terrain.near(here, reach):
            if self.doctrine.cover_in(area):
                aims += islice(self.posts(area, at_the_edge, self.threat or self.goal), 0, 5, 2)
                aims += islice(self.posts(area, at_the_edge, here), 1)
                aims += islice(self.posts(area, out_of_sight, here), 1)
        return filter(self.has_room, (self.straight_towards(aim, reach) for aim in aims))

    def facing(self, path: Path) -> int | None:
        return self.doctrine.facing(self._ghost(path[-1]))
