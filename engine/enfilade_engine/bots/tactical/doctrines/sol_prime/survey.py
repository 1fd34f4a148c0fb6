"""Where a stand should be. It gets one shot, before its move or after it, or else it watches."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import islice
from math import fsum
from typing import TYPE_CHECKING, NamedTuple

from msgspec.structs import replace

from enfilade_engine.bots.tactical.ground import Survey
from enfilade_engine.bots.tactical.plans import Group, saturated, share
from enfilade_engine.kernel import (
    ONE,
    ROUNDING,
    Area,
    Path,
    Piece,
    Point,
    bearing,
    centre_of,
    distance,
    final_heading,
    offset,
    turn_between,
)
from enfilade_engine.kernel.lazy import lazy
from enfilade_engine.rulesets.sol_prime import movement, stands
from enfilade_engine.rulesets.sol_prime import terms as t
from enfilade_engine.rulesets.sol_prime.activation import PACES

if TYPE_CHECKING:
    from enfilade_engine.bots.tactical.doctrines.sol_prime import SolPrime

WORTH_FIRING = 0.2
"""A poorer chance of a kill is better kept on Overwatch, for a nearer target."""
_MOST_FOES = 8
_CHARGES = 0.2
"""The chance that an enemy drives at the stand and lives to fire."""
_WATCH = 0.2
"""The chance that its own Overwatch is called on."""
_WATCHED = 0.4
"""The chance that an enemy on Overwatch has kept its shot for the end of the move."""
_SPENT = 0.6
"""What an enemy's fire counts for once its platoon has acted in this cycle."""
_RIVAL = 1.4
"""How much of an enemy's fire each nearer friend draws."""
_PRUDENCE = {-2: 0.7, -1: 0.85, 0: 1, 1: 1.3, 2: 2}
"""What its caution is multiplied by, for its lead in stands."""
_DARING = 0.6
"""And again, in the second half of the game, unless it is ahead."""
_URGE, _STANDOFF = 0.02, 18 * ONE
"""What it would then give for each inch nearer the enemy, and how near it would come."""
_HUDDLE, _ARMY_RADIUS = 0.05, 5 * ONE
"""The cost of each inch beyond that from the middle of the army, which is beaten in detail."""
_STRAY = 0.04
"""The cost of losing touch with its platoon."""


class _Foe(NamedTuple):
    stand: Piece
    rivals: list[int]
    """How far it is from each of the others who may draw its fire."""


class StandSurvey(Survey):
    doctrine: SolPrime

    @lazy
    def _near(self) -> list[_Foe]:
        return [
            _Foe(foe, [distance(foe.at, friend.at) for (friend,) in self.friends])
            for (foe,) in self.enemies[:_MOST_FOES]
        ]

    @lazy
    def _followers(self) -> int:
        """Those of its platoon who have yet to act, and can be expected to go with it."""
        waiting = self.doctrine.actors(t.MOVE)
        return sum(
            stand.id != self.movers[0].id and not stand[t.WEAPONS_FIRED] for stand in waiting
        )

    @lazy
    def _army(self) -> Point:
        return centre_of(piece.at for piece in self.table.friends(self.doctrine.side))

    @lazy
    def _dread(self) -> float:
        """What its own loss counts for."""
        prudence = _PRUDENCE[max(-2, min(2, self.doctrine.lead))]
        return self.worth * self.doctrine.caution * prudence * (_DARING if self._is_urgent else 1)

    @lazy
    def _is_urgent(self) -> bool:
        state = self.table.state
        return self.doctrine.lead <= 0 and 2 * state.turn > state.turn_limit

    @lazy
    def _half_move(self) -> int:
        mover = self.movers[0]
        return stands.allowance(self.table, mover) // 2 - mover[t.SPENT]

    def _pace(self, place: Point) -> str:
        if place == self.here:
            return self.movers[0][t.PACE]
        cost = self.route.ground.cost((self.here, place)) or self.route.allowance
        return "half" if cost <= self._half_move + ROUNDING else "full"

    def _shots(self, firer: Piece, pace: str) -> dict[str, float]:
        foes = () if firer[t.WEAPONS_FIRED] else self._near
        return self.doctrine.gunnery.shots(firer, (foe.stand for foe in foes), pace)

    def _best_shot(self, firer: Piece, pace: str) -> float:
        shots, worth, pieces = self._shots(firer, pace), self.doctrine.worth, self.table.pieces
        return max((chance * worth(pieces[key]) for key, chance in shots.items()), default=0)

    @lazy
    def _parting_shots(self) -> dict[str, float]:
        return {pace: self._best_shot(self.movers[0], pace) for pace in PACES}

    def pace_to_fire_first(self, path: Path) -> str | None:
        """The pace to declare, unless the shot is better from the end of the move."""
        pace, ghost = self._pace(path[-1]), replace(self.movers[0], position=path[-1])
        least = max(WORTH_FIRING, self._best_shot(ghost, pace))
        return pace if self._parting_shots[pace] >= least else None

    @lazy
    def _woods(self) -> list[Area]:
        areas = self.table.terrain.areas
        return [area for area in areas if area.kind == t.WOODS.name and self.may_enter(area)]

    @lazy
    def _woods_sight(self) -> int:
        return stands.level(self.table, self.table.opponent(self.doctrine.side).id).woods_sight

    def _is_hidden(self, place: Point) -> bool:
        return any(
            wood.outline.contains(place)
            and wood.outline.distance_to_edge(place) > self._woods_sight
            for wood in self._woods
        )

    def exchange(self, ghosts: Group) -> float:
        doctrine, gunnery, (ghost,) = self.doctrine, self.doctrine.gunnery, ghosts
        pace, is_hidden = self._pace(ghost.at), self._is_hidden(ghost.at)
        may_watch, shots = not ghost[t.WEAPONS_FIRED] and pace != "full", self._shots(ghost, pace)
        dealt, taken = self._parting_shots[pace], 0.0
        for foe, rivals in () if is_hidden else self._near:
            apart, theirs, risk = distance(foe.at, ghost.at), gunnery.shot(foe, ghost), 0.0
            if doctrine.acts_again(foe):
                closed = max(
                    min(apart, 3 * ONE), apart - stands.allowance(self.table, foe) * 5 // 6
                )
                risk = max(theirs, _CHARGES * gunnery.harm(foe, ghost, closed, 0, "full"))
                nearer = fsum(share(0.5 + (apart - other) / (4 * ONE)) for other in rivals)
                risk /= 1 + max(_RIVAL * nearer, self._followers)
                risk *= _SPENT if self.table.units[foe.unit][t.ACTIVATED] else 1
                if may_watch:
                    dealt = max(
                        dealt,
                        _WATCH * doctrine.worth(foe) * gunnery.harm(ghost, foe, closed, 0, pace),
                    )
            taken += risk + _WATCHED * theirs * foe[t.OVERWATCH] / (1 + self._followers)
            dealt = max(dealt, shots.get(foe.id, 0) * (doctrine.worth(foe) + self._dread * risk))
        return dealt - self._dread * saturated(taken)

    def longing(self, place: Point) -> float:
        strays = movement.strayed_from(self.table, replace(self.movers[0], position=place))
        if self.goal != self.threat:
            return _STRAY * bool(strays) + super().longing(place)
        astray = max(0, distance(place, self._army) - _ARMY_RADIUS) / ONE
        beyond = max(0, distance(place, self.goal) - _STANDOFF) / ONE
        return _STRAY * bool(strays) + _HUDDLE * astray + _URGE * beyond * self._is_urgent

    def places(self) -> Iterator[Point]:
        here, left, half = self.here, self.route.allowance, self._half_move
        turning, ahead = self.table.scenario.charts.turning, bearing(here, self.goal)
        fans = (
            (half // 2, (0,)),
            (min(left, half), (0, 30, -30, 80, -80, 180)),
            (left, (0, 30, -30, 80, -80, 140, -140, 180)),
        )
        places = [
            self.straight_towards(offset(here, ahead + turn, reach), reach - turning * bool(turn))
            for reach, turns in fans
            for turn in (turns if reach > turning else ())
        ]
        places += (self.goal, *self.shelters(left))
        for wood in self._woods:
            places += islice(self.posts(wood, self._woods_sight + ONE // 4, here), 2)
        return (p for p in places if 0 < distance(here, p) <= left and self.has_room(p))

    def facing(self, path: Path) -> int | None:
        """Turning costs an inch, so it is done only to bring the front armour round."""
        way = super().facing(path)
        slack = self.table.scenario.charts.front_armour_arc // 3
        return None if way is None or turn_between(final_heading(path, way), way) < slack else way
