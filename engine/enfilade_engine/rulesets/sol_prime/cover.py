"""Cover, hull-down positions and smoke."""

from enfilade_engine.kernel import Area, Piece, Point, gap_to_outline, lay_feature, rectangle
from enfilade_engine.rulesets.sol_prime import terms as t
from enfilade_engine.rulesets.sol_prime.charts import Going
from enfilade_engine.rulesets.sol_prime.scenario import Battle
from enfilade_engine.rulesets.sol_prime.stands import (
    POPPED_UP,
    is_structure,
    is_vehicle,
    outer_shell,
    profile,
)

_CLEAR = Going()


def going(table: Battle, area: Area) -> Going:
    return table.scenario.charts.terrain.get(area.kind, _CLEAR)


def cover_at(table: Battle, stand: Piece) -> int:
    """SP-31: the cover that holds from every side, as a positive number."""
    chart = table.scenario.charts.cover
    if stand.elevation or not stand.on_table or is_structure(table, stand):
        return 0
    grades = [
        _grade(table, area) for area in table.terrain.at(stand.at) if not going(table, area).linear
    ]
    if stand[t.DUG_IN]:
        grades.append(chart["heavy"])
    if stand[t.INSIDE]:
        grades += [chart["light"], chart[profile(table, outer_shell(table, stand)).fortified]]
    return max(grades, default=0)


def cover_from(table: Battle, firer: Piece, target: Piece) -> tuple[str, int]:
    """SP-31: the better of cover and a hull-down position."""
    cover = cover_at(table, target)
    if firer.elevation >= POPPED_UP or target.elevation or is_structure(table, target):
        return "cover", cover
    walls = [
        c.area for c in table.terrain.along(firer.at, target.at) if _shelters(table, c.area, target)
    ]
    if walls and is_vehicle(table, target):
        to_hit = table.scenario.charts.to_hit
        hull_down = -(
            to_hit.hull_down if profile(table, target).turret else to_hit.hull_down_turretless
        )
        if hull_down > cover:
            return "hull down", hull_down
    return "cover", max([cover, *(_grade(table, wall) for wall in walls)])


def is_in_cover(table: Battle, stand: Piece) -> bool:
    if stand.elevation or not stand.on_table:
        return False
    nearby = table.terrain.near(stand.at, stand.base.radius + table.scenario.charts.adjacent)
    return bool(cover_at(table, stand)) or any(_shelters(table, area, stand) for area in nearby)


def lay_smoke(table: Battle, centre: Point, facing: int) -> None:
    width = max(2, table.scenario.charts.smoke_width)
    outline = rectangle(centre, width, width, facing)
    lay_feature(table, t.SMOKE, outline)


def _grade(table: Battle, area: Area) -> int:
    return table.scenario.charts.cover[area[t.COVER] or going(table, area).cover]


def _shelters(table: Battle, area: Area, stand: Piece) -> bool:
    return (
        going(table, area).linear
        and gap_to_outline(stand, area.outline) <= table.scenario.charts.adjacent
    )
