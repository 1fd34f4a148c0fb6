"""Judging where to stand: fields of fire, cover, and the objectives."""

from bisect import bisect_left
from collections.abc import Iterator, Sequence
from math import fsum
from typing import Any, NamedTuple

from msgspec.structs import replace

from enfilade_engine.bots.tactical.doctrine import Doctrine, Group
from enfilade_engine.kernel import OBJECTIVE, ONE, Area, Piece, Point, centre_of, distance, towards

_MOST_ENEMIES = 6
_EAGERNESS = 0.01
"""The share of its worth that a group would give to be one move nearer to its goal."""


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

    def __init__(
        self, doctrine: Doctrine[Any], movers: Group, stride: int, hints: Sequence[Point] = ()
    ) -> None:
        self._doctrine, self._stride, self._hints = doctrine, max(stride, ONE), hints
        table, moving = doctrine.table, [piece.id for piece in movers]
        self.movers = _central_first(movers)
        self.here = here = self.movers[0].at
        self._friends = groups_of(
            doctrine, [p for p in table.friends(doctrine.side) if p.id not in moving]
        )
        enemies = sorted(
            groups_of(doctrine, table.enemies(doctrine.side)),
            key=lambda group: distance(here, group[0].at),
        )
        self.threat = enemies[0][0].at if enemies else None
        enemies.sort(
            key=lambda group: distance(here, group[0].at) / fsum(map(doctrine.worth, group))
        )
        self._foes = [
            _Foe(
                group,
                fsum(map(doctrine.worth, group)),
                bool(doctrine.ambush) and not doctrine.sees(self.movers[0], group[0]),
                sorted(distance(group[0].at, friend[0].at) for friend in self._friends),
            )
            for group in enemies[:_MOST_ENEMIES]
        ]
        cargo = [passenger for piece in movers for passenger in table.passengers(piece)]
        self.worth = fsum(map(doctrine.worth, (*movers, *cargo)))
        self.objectives = [area for area in table.terrain.areas if area.kind == OBJECTIVE.name]
        self._prizes = self._claims()
        self._caution = doctrine.caution * (1 + doctrine.prudence * max(0, doctrine.lead))
        self._harms: dict[tuple[str, str, int, int], float] = {}

    @property
    def goals(self) -> list[Point]:
        """Where it would go if nobody were shooting."""
        state = self._doctrine.table.state
        otherwise = self.threat or Point(state.width // 2, state.depth // 2)
        return [*self._hints] or [area.outline.centre for area, _ in self._prizes] or [otherwise]

    def value(self, place: Point) -> float:
        shift = place - self.here
        ghosts = [replace(piece, position=piece.at + shift) for piece in self.movers]
        far = min(distance(place, goal) for goal in self.goals) / self._stride
        pull = self._doctrine.zeal() * bool(self._hints) + _EAGERNESS
        return self._exchange(ghosts) + self._prospects(ghosts) - pull * self.worth * far

    def _exchange(self, ghosts: Group) -> float:
        doctrine, lead, dealt, taken = self._doctrine, ghosts[0], 0.0, 0.0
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
            if seen and ours and (cover := doctrine.cover(foe.group, lead)):
                ours = self._harm(ghosts, enemy, apart, cover)
            if (seen or doctrine.ambush) and theirs and (cover := doctrine.cover(ghosts, enemy)):
                theirs = self._harm(foe.group, lead, apart, cover)
            if not seen:
                ours, theirs = ours * doctrine.unseen[0], theirs * doctrine.unseen[1]
            elif foe.is_unaware:
                theirs *= 1 + doctrine.ambush
            dealt = max(dealt, foe.worth * min(1, ours / len(foe.group)))
            taken += theirs / (1 + bisect_left(foe.rivals, between))
        return doctrine.aggression * dealt - self._caution * self.worth * min(
            1.5, taken / len(ghosts)
        )

    def _harm(self, firers: Group, target: Piece, apart: int, cover: int) -> float:
        key = firers[0].id, target.id, apart // ONE, cover
        if key not in self._harms:
            apart = key[2] * ONE + ONE // 2
            self._harms[key] = self._doctrine.volley(firers, target, apart, cover)
        return self._harms[key]

    def _claims(self) -> list[tuple[Area, float]]:
        """The objective that most needs this group, and what it is worth that the group goes."""
        claims = []
        for area in self.objectives:
            centre = area.outline.centre
            away = distance(self.here, centre)
            nearer = sum(distance(friend[0].at, centre) < away for friend in self._friends)
            claims.append((self._doctrine.prize(area) / (1 + nearer * nearer), -away, area))
        best = max(claims, key=lambda claim: claim[:2], default=None)
        return [(best[2], best[0])] if best else []

    def _prospects(self, ghosts: Group) -> float:
        """An objective can wait for as long as there is still time to reach it."""
        state, total = self._doctrine.table.state, 0.0
        spare = (
            max(0, state.turn_limit - state.turn) * self._doctrine.moves_per_turn
            if state.turn_limit
            else 0
        )
        for area, prize in self._prizes:
            centre = area.outline.centre
            radius = distance(centre, area.outline.points[0])
            moves = max(0, min(distance(g.at, centre) for g in ghosts) - radius) / self._stride
            late = moves - 0.85 * spare
            total -= prize * (0.3 + 0.15 * late if late > 0 else 0)
        return total

    def shelters(self, reach: int) -> Iterator[Point]:
        """Places in cover, or behind it, that are about `reach` away or nearer."""
        doctrine, radius = self._doctrine, self.movers[0].base.inner_radius
        threat = self.threat or self.goals[0]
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
