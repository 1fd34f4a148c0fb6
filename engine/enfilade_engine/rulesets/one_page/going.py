"""Where each kind of mover may go and stop."""

from collections.abc import Sequence

from enfilade_engine.kernel import Area, Ground, Piece, Point, Rate, distance, within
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
    heavy = save_of(table, piece) <= table.scenario.charts.heavy_vehicle_save

    def rate(areas: tuple[Area, ...]) -> Rate:
        worst = 1
        for area in areas:
            kind = going(table, area)
            if kind.impassable or kind.open_water:
                return None
            if mobility == "ground" and kind.cover != "none":
                if kind.cover == "hard" or (kind.cover == "moderate" and not heavy):
                    return None
                worst = 2
        return worst

    reach = 2 * allowance(table, piece) + piece.base.radius
    in_the_way = [
        enemy
        for enemy in table.enemies(piece.side)
        if distance(piece.at, enemy.at) <= reach + enemy.base.radius
        and (is_vehicle(table, enemy) or not overrunning)
    ]
    return Ground(table.terrain, rate, obstacles=in_the_way, berth=piece.base.inner_radius // 2)


def can_stand(table: Battle, piece: Piece, at: Point) -> bool:
    kinds = [going(table, area) for area in table.terrain.at(at)]
    mobility = model(table, piece).mobility
    if mobility == "hover":
        return all(kind.open_water or kind == Going() for kind in kinds)
    barred = {"hard"} if mobility == "ground" else set()
    if mobility == "ground" and save_of(table, piece) > table.scenario.charts.heavy_vehicle_save:
        barred.add("moderate")
    return not any(kind.impassable or kind.open_water or kind.cover in barred for kind in kinds)


def keeps_clear(piece: Piece, at: Point, facing: int, enemies: Sequence[Piece]) -> bool:
    """Only an assault may make contact."""
    footprint = piece.footprint(at, facing)
    return not any(within(footprint, enemy, _KEEPING_CLEAR) for enemy in enemies)
