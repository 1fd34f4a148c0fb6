"""Sight, concealment and cover."""

from collections.abc import Sequence

from enfilade_engine.kernel import Area, Piece, Unit, touches, within
from enfilade_engine.rulesets.one_page.charts import Going
from enfilade_engine.rulesets.one_page.scenario import Battle

_OPEN = Going()


def going(table: Battle, area: Area) -> Going:
    return table.scenario.charts.terrain.get(area.kind, _OPEN)


def sees(table: Battle, observer: Piece, target: Piece) -> bool:
    """OP-27. A figure deep in cover is concealed because every line to it runs through too much."""
    charts = table.scenario.charts
    depths: dict[str, int] = {}
    for area, start, end in table.terrain.along(observer.at, target.at):
        kind = charts.terrain.get(area.kind, _OPEN)
        if kind.blocks_sight:
            return False
        if kind.cover == "none" or kind.linear:
            continue
        depths[area.id] = depths.get(area.id, 0) + end - start
        if depths[area.id] > charts.concealment_depth:
            shared = area.outline.contains(observer.at) and area.outline.contains(target.at)
            if not (shared and within(observer, target, charts.shared_cover_range)):
                return False
    return True


def cover_of(table: Battle, unit: Unit, firers: Sequence[Piece]) -> int:
    """OP-26: the best grade that at least half of the unit has."""
    grades = sorted((_grade(table, piece, firers) for piece in table.standing(unit)), reverse=True)
    return grades[(len(grades) - 1) // 2] if grades else 0


def _grade(table: Battle, piece: Piece, firers: Sequence[Piece]) -> int:
    nearby = table.terrain.near(piece.at, 2 * piece.base.radius)
    if not nearby:
        return 0

    def shelters(area: Area) -> bool:
        if not going(table, area).linear:
            return area.outline.contains(piece.at)
        return touches(piece, area.outline) and all(
            area.outline.spans(f.at, piece.at) for f in firers
        )

    grades = table.scenario.charts.cover
    return max((grades[going(table, area).cover] for area in nearby if shelters(area)), default=0)
