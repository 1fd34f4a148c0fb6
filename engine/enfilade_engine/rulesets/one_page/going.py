"""Where each kind of mover may go and stop."""

from __future__ import annotations

from collections.abc import Sequence

from enfilade_engine.kernel import Area, Ground, Piece, Point, Rate, touching_any
from enfilade_engine.kernel.geometry.bases import near_point
from enfilade_engine.rulesets.one_page.charts import Going
from enfilade_engine.rulesets.one_page.cover import going
from enfilade_engine.rulesets.one_page.scenario import Battle
from enfilade_engine.rulesets.one_page.terms import IMMOBILISED
from enfilade_engine.rulesets.one_page.units import is_vehicle, model, save_of

TERRAIN_RULES = {"infantry": "OP-11", "walker": "OP-11", "ground": "OP-12", "hover": "OP-13"}
_KEEPING_CLEAR = 100


def allowance(table: Battle, piece: Piece) -> int:
    return 0 if piece[IMMOBILISED] else table.scenario.charts.movement[model(table, piece).mobility]


def ground_for(table: Battle, piece: Piece, *, overrunning: bool = False) -> Ground:
    mobility = model(table, piece).mobility
    if mobility == "hover":
        return Ground(table.terrain)

    def rate(areas: tuple[Area, ...]) -> Rate:
        worst = 1
        for area in areas:
            kind = going(table, area)
            if kind.impassable or kind.open_water:
                return None
            if mobility == "ground" and kind.cover != "none":
                if kind.cover == "hard" or (
                    kind.cover == "moderate" and not _is_heavy(table, piece)
                ):
                    return None
                worst = 2
        return worst

    reach = 2 * allowance(table, piece) + piece.base.radius
    in_the_way = [
        enemy
        for enemy in near_point(piece.at, reach, table.enemies(piece.side))
        if not overrunning or is_vehicle(table, enemy)
    ]
    return Ground(table.terrain, rate, obstacles=in_the_way, berth=piece.base.inner_radius // 2)


def _is_heavy(table: Battle, vehicle: Piece) -> bool:
    return save_of(table, vehicle) <= table.scenario.charts.heavy_vehicle_save


def can_stand(table: Battle, piece: Piece, at: Point) -> bool:
    if not (areas := table.terrain.at(at)):
        return True
    kinds = [going(table, area) for area in areas]
    mobility = model(table, piece).mobility
    if mobility == "hover":
        return all(kind.open_water or kind == Going() for kind in kinds)
    barred = {"hard"} if mobility == "ground" else set()
    if mobility == "ground" and not _is_heavy(table, piece):
        barred.add("moderate")
    return not any(kind.impassable or kind.open_water or kind.cover in barred for kind in kinds)


def keeps_clear(piece: Piece, at: Point, facing: int, enemies: Sequence[Piece]) -> bool:
    """Only an assault may make contact."""
    return not touching_any([piece.footprint(at, facing)], enemies, _KEEPING_CLEAR)
