"""Judging where to stand: fields of fire, cover, and the objectives."""

from __future__ import annotations

from bisect import bisect_left
from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import lru_cache
from math import fsum
from typing import TYPE_CHECKING, Any, ClassVar, NamedTuple

from msgspec.structs import replace

from enfilade_engine.bots.tactical.plans import Group
from enfilade_engine.kernel import (
    OBJECTIVE,
    ONE,
    Area,
    Path,
    Piece,
    Point,
    Polygon,
    Refusal,
    Route,
    bearing,
    centre_of,
    distance,
    has_room,
    offset,
    path_length,
    split_path,
    towards,
)
from enfilade_engine.kernel.lazy import lazy

if TYPE_CHECKING:
    from enfilade_engine.bots.tactical.doctrine import Doctrine

_MOST_ENEMIES, _MOST_ROUTES = 6, 5
_BEARINGS = (0, 40, -40, 90, -90, 180)


class _Foe(NamedTuple):
    group: Group
    worth: float
    is_unaware: bool
    rivals: list[int]
    """How far it is from each other friendly group, which may draw its fire."""


def groups_of(doctrine: Doctrine[Any], pieces: Sequence[Piece]) -> list[Group]:
    """Each has its most central piece first."""
    groups: dict[str, list[Piece]] = {}
    for piece in pieces:
        if doctrine.is_active(piece):
            groups.setdefault(piece.unit if doctrine.fights_by_unit else piece.id, []).append(piece)
    return [_central_first(group) for group in groups.values()]


def _central_first(group: Group) -> Group:
    if len(group) < 3:
        return group
    centre = centre_of(piece.at for piece in group)
    return sorted(group, key=lambda piece: distance(piece.at, centre))


class Survey:
    """What it would be worth to one group to stand here or there. Places are its first piece's."""

    eagerness: ClassVar[float] = 0.01
    """The share of its worth that a group would give to be one move nearer to its goal."""

    def __init__(self, doctrine: Doctrine[Any], movers: Group, route: Route) -> None:
        self.doctrine, self.table, self.route = doctrine, doctrine.table, route
        self.stride = max(route.allowance, ONE)
        self.movers = _central_first(movers)
        self.here = self.movers[0].at
        moving = [piece.id for piece in movers]
        self.friends = groups_of(
            doctrine, [p for p in self.table.friends(doctrine.side) if p.id not in moving]
        )
        self.enemies = sorted(
            groups_of(doctrine, self.table.enemies(doctrine.side)),
            key=lambda group: distance(self.here, group[0].at),
        )
        self.threat = self.enemies[0][0].at if self.enemies else None
        cargo = [passenger for piece in movers for passenger in self.table.passengers(piece)]
        self.worth = fsum(map(doctrine.worth, (*movers, *cargo)))
        self._harms: dict[tuple[str, str, int, int], float] = {}

    def better_paths(self) -> list[tuple[float, Path]]:
        """With the gain from each, best first. Places are judged before any route is sought."""
        lead, route, staying = self.here - self.route.start, self.route, self.value(self.here)
        margin = self.movers[0].base.radius
        places = dict.fromkeys(self.table.terrain.clamp(p, margin) for p in self.places())
        ranked = sorted(((self.value(place), place) for place in places), reverse=True)
        found: list[tuple[float, Path]] = []
        to_beat = least = staying + self.doctrine.inertia * self.worth
        for value, place in ranked[:_MOST_ROUTES]:
            if value <= to_beat:
                break
            if path := _way_to(route, place - lead):
                value = value if path[-1] + lead == place else self.value(path[-1] + lead)
                value -= self.toll(path)
                found.append((value, path))
                to_beat = max(to_beat, value)
        if not found and ranked and ranked[0][0] > least and (path := route.toward(self.goal)):
            found.append((self.value(path[-1] + lead) - self.toll(path), path))
        return sorted(((v - staying, path) for v, path in found if v > least), reverse=True)

    def places(self) -> Iterator[Point]:
        """Those worth judging."""
        here, reach, ahead = self.here, self.route.allowance, bearing(self.here, self.goal)
        yield from (offset(here, ahead + turn, reach) for turn in _BEARINGS)
        yield from (offset(here, ahead + turn, reach // 2) for turn in (0, 180))
        for place in (self.goal, *self.shelters(reach)):
            yield towards(here, place, min(reach, distance(here, place)))

    def toll(self, path: Path) -> float:
        """What the way there costs, beyond the danger at its end."""
        return 0

    def facing(self, path: Path) -> int | None:
        return bearing(path[-1], self.threat) if self.threat else None

    @lazy
    def goal(self) -> Point:
        """Where it would go if nobody were shooting."""
        return self.usual_goal()

    def usual_goal(self) -> Point:
        state = self.table.state
        goals = self.route.hints or [area.outline.centre for area, _ in self._prizes]
        otherwise = self.threat or Point(state.width // 2, state.depth // 2)
        return min(goals, key=lambda goal: distance(goal, self.here), default=otherwise)

    def value(self, place: Point) -> float:
        shift = place - self.here
        ghosts = [replace(piece, position=piece.at + shift) for piece in self.movers]
        return self.exchange(ghosts) + self.prospects(ghosts) - self.longing(place)

    def longing(self, place: Point) -> float:
        """What it loses by being so far from its goal."""
        pull = self.doctrine.zeal() * bool(self.route.hints) + self.eagerness
        return pull * self.worth * distance(place, self.goal) / self.stride

    @lazy
    def _foes(self) -> list[_Foe]:
        doctrine = self.doctrine
        pressing = sorted(
            self.enemies,
            key=lambda group: distance(self.here, group[0].at) / fsum(map(doctrine.worth, group)),
        )
        return [
            _Foe(
                group,
                fsum(map(doctrine.worth, group)),
                bool(doctrine.ambush) and not doctrine.sees(self.movers[0], group[0]),
                sorted(distance(group[0].at, friend[0].at) for friend in self.friends),
            )
            for group in pressing[:_MOST_ENEMIES]
        ]

    def exchange(self, ghosts: Group) -> float:
        """The harm that the movers would do, less what they would take, were they these."""
        doctrine, lead, dealt, taken = self.doctrine, ghosts[0], 0.0, 0.0
        for foe in self._foes:
            enemy = foe.group[0]
            between = distance(lead.at, enemy.at)
            apart = max(
                0, between - lead.base.inner_radius - enemy.base.inner_radius - doctrine.pace(enemy)
            )
            ours, theirs = (
                self._harm(ghosts, enemy, apart, 0),
                self._harm(foe.group, lead, apart, 0),
            )
            if not (ours or theirs):
                continue
            seen = doctrine.sees(lead, enemy)
            is_best_target = foe.worth * min(1, ours / len(foe.group)) > dealt
            if seen and is_best_target and (cover := doctrine.cover(foe.group, lead)):
                ours = self._harm(ghosts, enemy, apart, cover)
            if (seen or doctrine.ambush) and theirs and (cover := doctrine.cover(ghosts, enemy)):
                theirs = self._harm(foe.group, lead, apart, cover)
            if not seen:
                ours, theirs = ours * doctrine.unseen[0], theirs * doctrine.unseen[1]
            elif foe.is_unaware:
                theirs *= 1 + doctrine.ambush
            dealt = max(dealt, foe.worth * min(1, ours / len(foe.group)))
            taken += theirs / (1 + bisect_left(foe.rivals, between))
        return doctrine.aggression * dealt - doctrine.caution * self.worth * min(
            1.5, taken / len(ghosts)
        )

    def _harm(self, firers: Group, target: Piece, apart: int, cover: int) -> float:
        key = firers[0].id, target.id, apart // ONE, cover
        if key not in self._harms:
            apart = key[2] * ONE + ONE // 2
            self._harms[key] = self.doctrine.volley(firers, target, apart, cover)
        return self._harms[key]

    @lazy
    def _prizes(self) -> list[tuple[Area, float]]:
        """The objective that most needs this group, and what it is worth that the group goes."""
        claims = []
        for area in self.table.terrain.areas:
            if area.kind != OBJECTIVE.name:
                continue
            centre = area.outline.centre
            away = distance(self.here, centre)
            nearer = sum(distance(friend[0].at, centre) < away for friend in self.friends)
            claims.append((self.doctrine.prize(area) / (1 + nearer * nearer), -away, area))
        best = max(claims, key=lambda claim: claim[:2], default=None)
        return [(best[2], best[0])] if best else []

    def prospects(self, ghosts: Group) -> float:
        """An objective can wait for as long as there is still time to reach it."""
        state, total = self.table.state, 0.0
        spare = (
            max(0, state.turn_limit - state.turn) * self.doctrine.moves_per_turn
            if state.turn_limit
            else 0
        )
        for area, prize in self._prizes:
            centre = area.outline.centre
            radius = distance(centre, area.outline.points[0])
            moves = max(0, min(distance(g.at, centre) for g in ghosts) - radius) / self.stride
            late = moves - 0.85 * spare
            total -= prize * (0.3 + 0.15 * late if late > 0 else 0)
        return total

    @lazy
    def _others(self) -> list[Piece]:
        return [piece for piece in self.table.on_table() if piece.id != self.movers[0].id]

    def has_room(self, place: Point) -> bool:
        return has_room(self.movers[0].footprint(place), self._others)

    def may_enter(self, area: Area) -> bool:
        centre = area.outline.centre
        return self.route.ground.cost((centre, offset(centre, 0, ONE // 10))) is not None

    def straight_towards(self, aim: Point, allowance: int) -> Point:
        path = self.here, self.table.terrain.clamp(aim, ONE)
        return self.route.ground.as_far_as(path, allowance)[-1]

    def posts(self, area: Area, depth: int, lure: Point) -> Iterator[Point]:
        """The free places that far inside the area's edge, the nearest to the lure first."""
        ring = _inside_the_edge(area.outline, depth, self.movers[0].base.radius * 9 // 4)
        return filter(self.has_room, sorted(ring, key=lambda place: distance(place, lure)))

    def shelters(self, reach: int) -> Iterator[Point]:
        """Places in cover, or behind it, that are about `reach` away or nearer."""
        doctrine, radius = self.doctrine, self.movers[0].base.inner_radius
        threat = self.threat or self.goal
        for area in doctrine.table.terrain.near(self.here, reach):
            if not doctrine.cover_in(area):
                continue
            outline = area.outline
            nearest, facing = (
                outline.nearest_edge_point(self.here),
                outline.nearest_edge_point(threat),
            )
            if doctrine.is_wall(area):
                for edge in (
                    nearest,
                    outline.nearest_edge_point(towards(outline.centre, threat, -ONE)),
                ):
                    yield towards(edge, threat, -radius // 2)
            else:
                depth = radius * (2 if len(self.movers) > 1 else 1) * 4 // 5
                yield towards(nearest, outline.centre, depth)
                yield towards(facing, outline.centre, depth)
                yield outline.centre


def _way_to(route: Route, place: Point) -> Path | None:
    with suppress(Refusal):
        return route.accept((route.start, place))
    return route.toward(place)


def waypoints(path: Path, step: int) -> list[Point]:
    """A place at every step along the path, and its end."""
    lengths = range(step // 2, path_length(path), step)
    return [*(split_path(path, length)[0][-1] for length in lengths), path[-1]]


@lru_cache(maxsize=256)
def _inside_the_edge(outline: Polygon, depth: int, step: int) -> list[Point]:
    places = (
        offset(towards(a, b, along), bearing(a, b), 0, aside)
        for a, b in outline.edges
        for along in range(min(step, distance(a, b)) // 2, distance(a, b), max(step, ONE // 2))
        for aside in (depth, -depth)
    )
    return [p for p in places if outline.contains(p) and outline.distance_to_edge(p) > depth * 0.8]
