"""How far a stand may move, what the ground costs it, and where it can be set down."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from itertools import pairwise
from typing import Literal

from enfilade_engine.kernel import (
    ONE,
    TOUCHING,
    Area,
    Ground,
    Path,
    Piece,
    Placed,
    Point,
    Rate,
    distance,
    distance_to_segment,
    has_room,
    spots_around,
)
from enfilade_engine.rulesets.railgun import terms as t
from enfilade_engine.rulesets.railgun.scenario import Battle
from enfilade_engine.rulesets.railgun.sight import going, is_ground_cover
from enfilade_engine.rulesets.railgun.stands import halved, is_vehicle, profile

Manner = Literal["forward", "reverse", "overfly"]
Mode = Literal["normal", "strategic", "high"]

ROADS = (t.ROAD.name, t.BRIDGE.name)
HIGH_ELEVATION = 20
_WAYS = (*ROADS, t.TRACK.name)
_RIVERS = (t.FORDABLE_RIVER.name, t.IMPASSABLE_RIVER.name)
_UNLIMITED = 5000 * ONE
_CROWD = 3 * ONE


def mode_of(stand: Piece) -> Mode:
    return "high" if stand[t.HIGH] else "strategic" if stand[t.STRATEGIC] else "normal"


def allowance(table: Battle, stand: Piece, mode: Mode | None = None) -> int:
    """RG-32, RG-35, RG-75: for the whole phase."""
    charts, model, mode = table.scenario.charts, profile(table, stand), mode or mode_of(stand)
    if model.mobility == "towed":
        return charts.manhandling
    if mode == "strategic":
        return max(
            charts.strategic_multiple * model.move,
            charts.strategic_vehicle_move * is_vehicle(table, stand),
        )
    return _UNLIMITED if mode == "high" else model.move


def movement_left(table: Battle, stand: Piece, mode: Mode | None = None) -> int:
    whole = allowance(table, stand, mode)
    return max(0, (halved(whole) if stand[t.GUARDING] else whole) - stand[t.SPENT])


def is_free_to_move(stand: Piece) -> bool:
    """RG-20, RG-46, RG-59, RG-69."""
    return stand.on_table and not (
        stand[t.PINNED] or stand[t.HALTED] or stand[t.STUCK] or stand[t.BAILED_OUT]
    )


def can_spend_half(table: Battle, stand: Piece) -> bool:
    return 0 < halved(allowance(table, stand)) <= movement_left(table, stand)


@dataclass
class _Country(Ground):
    """Ground with streams and wrecks, whose price depends on whether a road lies there too."""

    stream_toll: int = 0
    wreck_toll: int | None = None
    """None for a mover that wrecks do not hinder."""

    def surcharge(self, path: Path) -> int | None:
        total = 0
        wading = [area.id for area in self.terrain.at(path[0])]
        passed: list[str] = []
        for a, b in pairwise(path):
            for stretch in self.terrain.stretches(a, b):
                kinds = [area.kind for area in stretch.areas]
                on_a_way = any(kind in _WAYS for kind in kinds)
                for area in stretch.areas:
                    if area.kind == t.STREAM.name and not on_a_way and area.id not in wading:
                        total += self.stream_toll
                    elif on_a_way and area.id not in passed and self._is_blocked_by(area, a, b):
                        if t.BRIDGE.name in kinds:
                            return None
                        total += self.wreck_toll or 0
                        passed.append(area.id)
                wading = [area.id for area in stretch.areas]
        return total

    def _is_blocked_by(self, area: Area, a: Point, b: Point) -> bool:
        """A vehicle that is already beside a wreck may back away from it freely."""
        if area.kind != t.WRECK.name or self.wreck_toll is None:
            return False
        centre = area.outline.centre
        return distance_to_segment(centre, a, b) < distance(centre, a) - TOUCHING


def ground_for(
    table: Battle, stand: Piece, manner: Manner = "forward", mode: Mode | None = None
) -> Ground:
    """RG-18 to RG-28, RG-74."""
    model, charts, margin = profile(table, stand), table.scenario.charts, stand.base.inner_radius
    if manner == "overfly":
        return Ground(table.terrain, margin=margin)
    slowness = charts.reversing_cost if manner == "reverse" else 1
    whole = allowance(table, stand, mode)
    known: dict[tuple[str, ...], Rate] = {}

    def rate(areas: tuple[Area, ...]) -> Rate:
        if not areas:
            return slowness
        kinds = tuple([area.kind for area in areas])
        if kinds not in known:
            cost = _inch_cost(table, stand, kinds, whole)
            exact = None if cost is None else Fraction(max(cost, 1) * slowness, ONE)
            known[kinds] = exact.numerator if exact and exact.denominator == 1 else exact
        return known[kinds]

    hindrances = (t.STREAM.name, t.WRECK.name)
    if model.mobility in ("leg", "grav") or not any(
        a.kind in hindrances for a in table.terrain.areas
    ):
        return Ground(table.terrain, rate, margin=margin)
    return _Country(
        table.terrain,
        rate,
        margin=margin,
        stream_toll=0 if model.amphibious else halved(whole),
        wreck_toll=charts.wreck_bypass if is_vehicle(table, stand) else None,
    )


def _inch_cost(table: Battle, stand: Piece, kinds: Sequence[str], whole: int) -> int | None:
    """The best road or path there, or else the worst of the ground."""
    ways = [kind for kind in kinds if kind in _WAYS]
    if ways and profile(table, stand).mobility != "grav":
        return min(
            (cost for way in ways if (cost := _cost_in(table, stand, way, whole))), default=None
        )
    costs = [_cost_in(table, stand, kind, whole) for kind in kinds if kind not in _WAYS]
    if None in costs:
        return None
    return max((cost for cost in costs if cost is not None and cost != ONE), default=ONE)


def _cost_in(table: Battle, stand: Piece, kind: str, whole: int) -> int | None:
    model, options, charts = profile(table, stand), table.scenario.options, table.scenario.charts
    if kind not in charts.terrain:
        return ONE
    if model.mobility == "leg":
        if kind == t.CLIFF.name and stand[t.CLIMBING]:
            return ONE
        # Jumptroops land safely in water, so they must be able to leave it.
        if (
            kind == t.IMPASSABLE_RIVER.name
            and charts.raft_move
            and (options.rafts or is_afloat(table, stand))
        ):
            return whole * ONE // charts.raft_move
    elif kind == t.SWAMP.name and options.impassable_swamp:
        return None
    costs = charts.terrain[kind].costs
    swims = model.amphibious and "amphibious" in costs and model.mobility not in ("hover", "grav")
    return costs.get("amphibious" if swims else model.mobility, ONE)


def is_afloat(table: Battle, stand: Piece) -> bool:
    """RG-24, RG-25."""
    model = profile(table, stand)
    if stand.position is None or not (model.mobility == "leg" or model.amphibious):
        return False
    kinds = [area.kind for area in table.terrain.at(stand.at)]
    water = _RIVERS if model.amphibious else (t.IMPASSABLE_RIVER.name,)
    return any(kind in water for kind in kinds) and not any(kind in _WAYS for kind in kinds)


def barring_rule(table: Battle, ground: Ground, path: Path) -> str:
    """The rule that closes a path which has no cost."""
    for a, b in pairwise(path):
        for stretch in table.terrain.stretches(a, b):
            if ground.rate(stretch.areas) is None:
                area = next(area for area in stretch.areas if ground.rate((area,)) is None)
                closed = area.kind == t.SWAMP.name and table.scenario.options.impassable_swamp
                return "RG-22" if closed else going(table, area).rule
    return "RG-27" if ground.surcharge(path) is None else "RG-18"


def skimming_height(table: Battle, at: Point) -> int:
    """RG-74: one level above any cover there."""
    return max(
        (area.level + 1 for area in table.terrain.at(at) if is_ground_cover(table, area)), default=0
    )


def can_stand(table: Battle, stand: Piece, at: Point) -> bool:
    kinds = [area.kind for area in table.terrain.at(at)]
    return (
        table.terrain.holds(at, stand.base.inner_radius)
        and _inch_cost(table, stand, kinds, ONE) is not None
    )


def places_near(
    table: Battle,
    stands: Sequence[Piece],
    centre: Point,
    in_the_way: Sequence[Piece],
    reach: int = _CROWD,
) -> list[Point | None]:
    """The nearest free place for each, or None."""
    taken: list[Placed] = [
        other for other in in_the_way if distance(other.at, centre) <= 2 * reach + other.base.radius
    ]
    places = []
    for stand in stands:
        spots = spots_around(centre, stand.base.radius + 2 * TOUCHING, reach)
        free = (
            at
            for at in spots
            if has_room(stand.footprint(at), taken) and can_stand(table, stand, at)
        )
        places.append(place := next(free, None))
        if place:
            taken.append(stand.footprint(place))
    return places
