"""Where one figure should lie in wait: in cover, among its comrades, with a field of fire."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import islice
from typing import TYPE_CHECKING

from enfilade_engine.bots.tactical.ground import Survey, waypoints
from enfilade_engine.kernel import ONE, Path, Piece, Point, centre_of, distance, towards
from enfilade_engine.kernel.lazy import lazy
from enfilade_engine.rulesets.star_army.battle import figures

if TYPE_CHECKING:
    from enfilade_engine.bots.tactical.doctrines.star_army import StarArmy

_SHELTER, _FIELD_OF_FIRE = 0.5, 0.3
"""In figures: what cover is worth, and what it is worth to see an enemy who has none."""
_CONTENT = 0.75
"""The worth of a post that no figure would leave."""
_HUDDLE = 0.04
"""The cost of each inch beyond four from its comrades."""
_AMBUSH = 0.2
"""The cost of each enemy who sees it come into sight in cover. In the open it is double."""
_DEPTH = 600
_SEARCH = 16 * ONE
_CHARGE_REACH, _HOP = 15 * ONE, 4 * ONE
"""It makes no more than a hop to a post that the enemy could charge."""


class FigureSurvey(Survey):
    doctrine: StarArmy

    def better_paths(self) -> list[tuple[float, Path]]:
        """A post may be more than one move away."""
        if (staying := self.value(self.here)) > _CONTENT:
            return []
        ranked = sorted(
            ((self.value(p) - self._delay(p), p) for p in {*self.places()}), reverse=True
        )
        best, found = staying + self.doctrine.inertia, []
        for value, post in ranked:
            if value <= best or value - (ambush := self._ambush(post)) <= best:
                continue
            path = self.route.toward(post)
            if path and (net := value - max(ambush, self.toll(path))) > best:
                best, found = net, [(net - staying, path)]
        return found

    def places(self) -> Iterator[Point]:
        here, threat = self.here, self.threat or self.goal
        for area in self.table.terrain.near(here, _SEARCH):
            if not self.doctrine.cover_in(area):
                continue
            beyond = towards(here, threat, distance(here, area.outline.centre) + 3 * ONE)
            for lure, count in ((threat, 2), (beyond, 2), (here, 1)):
                for post in islice(self.posts(area, _DEPTH, lure), count):
                    if distance(here, post) < _HOP or all(
                        distance(post, foe.at) > _CHARGE_REACH for foe in self._enemy
                    ):
                        yield post

    def value(self, place: Point) -> float:
        sight, mover = self.doctrine.sight, self.movers[0]
        is_covered, edge = bool(sight.cover_at(place, None)), 0.0
        few = self._enemy[:: 1 + len(self._enemy) // 3]
        for foe in few:
            approach = towards(place, foe.at, min(5 * ONE, distance(place, foe.at)))
            for at, weight in ((approach, 1), (foe.at, 0.5)):
                if sight.is_open(mover, place, at):
                    edge += weight * (is_covered - bool(sight.cover_at(at, place)) + 0.2) / len(few)
        astray = max(0, distance(place, self._comrades) / ONE - 4)
        return _FIELD_OF_FIRE * edge + _SHELTER * is_covered - _HUDDLE * astray

    def toll(self, path: Path) -> float:
        return max(map(self._ambush, waypoints(path, 2 * ONE)), default=0)

    def _delay(self, post: Point) -> float:
        moves = distance(self.here, post) / self.stride
        return 0.1 * moves + 0.15 * int(moves)

    def _ambush(self, place: Point) -> float:
        """Everybody who sees a figure come into sight fires at it, however many did so before."""
        sight, mover = self.doctrine.sight, self.movers[0]
        watchers = sum(sight.sees(foe, mover, place) for foe in self._unaware)
        return _AMBUSH * watchers * (1 if sight.cover_at(place, None) else 2)

    @lazy
    def _enemy(self) -> list[Piece]:
        return figures.foes(self.table, self.doctrine.side)

    @lazy
    def _unaware(self) -> list[Piece]:
        aware = {foe.unit for foe in self._enemy if self.doctrine.sight.sees(foe, self.movers[0])}
        return [foe for foe in self._enemy if foe.unit not in aware]

    @lazy
    def _comrades(self) -> Point:
        unit = self.table.units[self.movers[0].unit]
        return centre_of(piece.at for piece in self.table.standing(unit) if figures.is_fit(piece))
