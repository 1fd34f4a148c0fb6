"""Line of sight, cover and concealment (SA-003, SA-066)."""

from collections.abc import Sequence
from itertools import product
from typing import Literal

from enfilade_engine.kernel import (
    ONE,
    TOUCHING,
    Area,
    Path,
    Piece,
    Point,
    bearing,
    crossed_by,
    distance,
    in_arc,
    path_length,
    split_path,
    turn_between,
    within,
)
from enfilade_engine.kernel.geometry.bases import all_crossed_by
from enfilade_engine.kernel.lazy import lazy
from enfilade_engine.rulesets.star_army import terms as t
from enfilade_engine.rulesets.star_army.battle.fight import Alarm, Fight
from enfilade_engine.rulesets.star_army.battle.figures import (
    foes,
    has_attribute,
    in_melee,
    is_bug,
    is_figure,
    is_up,
    is_vehicle,
    markers_of,
    suit_of,
    upright,
)
from enfilade_engine.rulesets.star_army.battle.going import OPEN_GROUND
from enfilade_engine.rulesets.star_army.scenario import Battle

FRONT_ARC = 180
_FLANK_FROM = 45
Approach = Literal["front", "flank", "rear"]


def approach(target: Piece, start: Point, end: Point) -> Approach:
    angles = [turn_between(target.facing, bearing(target.at, point)) for point in (start, end)]
    if min(angles) > FRONT_ARC // 2:
        return "rear"
    return "flank" if angles[0] > _FLANK_FROM else "front"


class Sight:
    """Who can see whom as the pieces now stand. Make a new one after they move.

    Cover blocks a line unless it all lies close to one end, where it shelters whoever is there.
    """

    def __init__(self, table: Battle) -> None:
        self.table, self._terrain = table, table.terrain
        self._going, self._ranges = table.scenario.charts.terrain, table.scenario.charts.ranges
        self._night, self._murky = table.state[t.NIGHT], bool(table.state[t.WEATHER])

    @lazy
    def _standing(self) -> list[Piece]:
        return upright(self.table)

    def sees(
        self, viewer: Piece, target: Piece, at: Point | None = None, *, turning: bool = False
    ) -> bool:
        """`at` supposes the target there instead, and `turning` lets the viewer face it first."""
        a, b = viewer.at, at or target.at
        all_round = turning or viewer.role in ("structure", "marker")
        if not all_round and not in_arc(a, viewer.facing, FRONT_ARC, b):
            return False
        if not self.is_open(target if viewer.role == "marker" else viewer, a, b, viewer, target):
            return False
        if (viewer[t.DUCKED] and self._hides(a, b)) or (
            at is None and target[t.DUCKED] and self._hides(b, a)
        ):
            return False
        return not self._is_screened(viewer, target, a, b)

    def sees_spot(self, viewer: Piece, spot: Point) -> bool:
        return self.is_open(viewer, viewer.at, spot, viewer) and not self._is_screened(
            viewer, viewer, viewer.at, spot
        )

    def is_open(self, eyes: Piece, a: Point, b: Point, *ends: Piece) -> bool:
        """Whether terrain, light and weather allow sight between two points."""
        edge, length, within_cover = self._ranges.cover_edge, distance(a, b), False
        for area, start, end in self._terrain.along(a, b):
            going = self._going.get(area.kind)
            if going is None or not going.cover:
                continue
            if going.solid and any(piece[t.SITE] == area.id for piece in ends):
                continue
            if start <= TOUCHING and end >= length - TOUCHING:
                within_cover = True
            elif end > edge and start < length - edge:
                return False
        if not (self._night or self._murky or within_cover):
            return True
        return length - ONE <= self._limit(eyes, b, within_cover, length)

    def _limit(self, eyes: Piece, seen: Point, within_cover: bool, unlimited: int) -> int:
        table = self.table
        bug = is_bug(table, eyes)
        infrared = bug or has_attribute(table, eyes, "infrared") or suit_of(table, eyes)
        dark = (
            self._night
            and not infrared
            and not any(area.kind == t.LIT_GROUND.name for area in self._terrain.at(seen))
        )
        obscured = within_cover or (self._murky and not bug)
        if dark and obscured:
            return self._ranges.dark_sight
        return self._ranges.dim_sight if dark or obscured else unlimited

    def _is_screened(self, viewer: Piece, target: Piece, a: Point, b: Point) -> bool:
        for piece in all_crossed_by(self._standing, a, b):
            if piece is viewer or piece is target:
                continue
            friend = piece.side == viewer.side and is_figure(viewer) and is_figure(piece)
            if is_vehicle(piece) or (friend and not (piece[t.PRONE] or piece[t.DUCKED])):
                return True
        return False

    def _hides(self, at: Point, enemy: Point) -> bool:
        area = self.cover_at(at, enemy)
        return area is not None and not (area.outline.contains(at) and area.outline.contains(enemy))

    def cover_at(self, at: Point, enemy: Point | None) -> Area | None:
        """The terrain that shelters a place from an enemy, or from nobody in particular."""
        for area in self._terrain.at(at):
            if self._going.get(area.kind, OPEN_GROUND).cover:
                return area
        for area, start, _ in self._terrain.along(at, enemy) if enemy else ():
            if start <= self._ranges.cover_edge and self._going.get(area.kind, OPEN_GROUND).cover:
                return area
        return None

    def in_cover(self, target: Piece, enemy: Point | None) -> bool:
        if self.cover_at(target.at, enemy):
            return True
        if enemy is None or not is_figure(target):
            return False
        return any(
            is_vehicle(hull)
            and hull.base.radius > ONE
            and within(hull, target, ONE // 2)
            and distance(enemy, hull.at) < distance(enemy, target.at)
            and crossed_by(hull, enemy, target.at, target.base.radius)
            for hull in self._standing
        )

    def is_concealed(self, target: Piece) -> bool:
        return any(
            self._going.get(area.kind, OPEN_GROUND).conceals for area in self._terrain.at(target.at)
        )


def watchers(table: Battle, side: str) -> list[Piece]:
    """The side's enemies that could take an In Sight test."""
    return [foe for foe in foes(table, side) if not foe[t.SUPPRESSED] and not in_melee(table, foe)]


def note_seen(fight: Fight, movers: Sequence[Piece]) -> None:
    """Marks the movers as no surprise to any unit that can see them already."""
    if movers:
        sight = Sight(fight.table)
        for watcher, mover in product(foes(fight.table, movers[0].side), movers):
            if (watcher.unit, mover.id) not in fight.seen and sight.sees(watcher, mover):
                fight.seen.add((watcher.unit, mover.id))


def first_seen(
    fight: Fight, paths: Sequence[tuple[Piece, Path]], step: int = ONE, *, by_markers: bool = True
) -> int | None:
    """How far the movers go before one of them comes into somebody's sight."""
    table, side = fight.table, paths[0][0].side
    looking = watchers(table, side) + (
        markers_of(table, table.opponent(side).id) if by_markers else []
    )
    sight, soonest = Sight(table), None
    for mover, path in paths:
        unaware = [watcher for watcher in looking if (watcher.unit, mover.id) not in fight.seen]
        length = path_length(path) if unaware else 0
        for reached in range(step, length + step, step):
            if soonest is not None and reached >= soonest:
                break
            at = split_path(path, reached)[0][-1]
            if any(sight.sees(watcher, mover, at) for watcher in unaware):
                soonest = min(reached, length)
                break
    return soonest


def sighting(fight: Fight, movers: Sequence[Piece]) -> Alarm:
    """SA-045: the In Sight tests due to those who now see one of the movers for the first time."""
    alarm, movers = Alarm(), [mover for mover in movers if is_up(mover)]
    if movers:
        sight = Sight(fight.table)
        pairs = [
            (w, m)
            for w, m in product(watchers(fight.table, movers[0].side), movers)
            if (w.unit, m.id) not in fight.seen and sight.sees(w, m)
        ]
        for watcher, mover in pairs:
            alarm.add(watcher, "in-sight", [mover])
            fight.seen.add((watcher.unit, mover.id))
    return alarm
