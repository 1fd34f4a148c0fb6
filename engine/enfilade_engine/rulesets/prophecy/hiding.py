"""Hidden units, and bought ones that have yet to be seen. PW-33, PW-34."""

from itertools import pairwise

from enfilade_engine.kernel import (
    ONE,
    Path,
    Unit,
    crossed_by,
    first_where,
    gap_to_point,
    overlap,
    split_path,
)
from enfilade_engine.rulesets.prophecy import terms as t
from enfilade_engine.rulesets.prophecy.formation import places_near, set_down
from enfilade_engine.rulesets.prophecy.scenario import Battle
from enfilade_engine.rulesets.prophecy.sight import stance_of
from enfilade_engine.rulesets.prophecy.units import cargo, carrier_of, flight, mid_point


def can_hide(table: Battle, side: str) -> bool:
    """PW-95."""
    return table.scenario.options.hidden_units and "psionic" not in table.opponent(side)[t.ALIENS]


def keeps_secrets(table: Battle, side: str) -> bool:
    """PW-33, PW-104: whether the side may have units that the enemy does not know of."""
    return can_hide(table, side) or table.scenario.side_plan(side).random_strength


def bring_to_light(table: Battle, unit: Unit) -> None:
    """With it appear its carrier or its passengers, and its prepared position."""
    if unit.hidden:
        outer = carrier_of(table, unit) or unit
        dug = [area for key in [position_id(outer)] if (area := table.areas.get(key))]
        table.reveal(outer, *cargo(table, outer), *dug)


def position_id(unit: Unit) -> str:
    """Of the position that a unit starts in. Numbering it would betray the hidden ones."""
    return f"{unit.id}.position"


def halt_for_hidden_enemies(table: Battle, unit: Unit, path: Path) -> Path:
    """Cuts the path short of the first hidden enemy that it would run into, and reveals them."""
    if not table.scenario.options.hidden_units or flight(table, unit):
        return path
    extent, short = stance_of(table, unit).base.radius, table.scenario.charts.adjacent
    in_the_way = [
        piece
        for piece in table.on_table()
        if piece.hidden
        and piece.side != unit.side
        and not piece.elevation
        and any(crossed_by(piece, a, b, extent) for a, b in pairwise(path))
    ]
    if not in_the_way:
        return path
    length = first_where(
        path, lambda at: any(gap_to_point(p, at) <= extent + short for p in in_the_way), ONE // 4
    )
    path = split_path(path, length or 0)[0]
    met = min(in_the_way, key=lambda piece: gap_to_point(piece, path[-1]))
    bring_to_light(table, table.units[met.unit])
    return path


def stumble_on_hidden_enemies(table: Battle, unit: Unit) -> None:
    """A unit that has been set down on hidden enemies reveals them and gives way."""
    if not table.scenario.options.hidden_units:
        return
    models = table.standing(unit)
    underfoot = [
        p
        for p in table.on_table()
        if p.hidden
        and p.side != unit.side
        and any(m.elevation == p.elevation and overlap(m, p) for m in models)
    ]
    for piece in underfoot:
        bring_to_light(table, table.units[piece.unit])
    if underfoot and (
        places := places_near(table, unit, mid_point(table, unit), models[0].facing, 6 * ONE)
    ):
        set_down(table, unit, places, models[0].facing)
