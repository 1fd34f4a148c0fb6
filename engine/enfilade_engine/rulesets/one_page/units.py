"""What a unit is: its training, equipment and condition."""

from collections.abc import Iterable

from enfilade_engine.kernel import Piece, Roll, Unit, linked_groups, touching_any, within
from enfilade_engine.rulesets.one_page.charts import Training
from enfilade_engine.rulesets.one_page.profiles import Model
from enfilade_engine.rulesets.one_page.scenario import Battle
from enfilade_engine.rulesets.one_page.terms import EXTRA_SHOTS, SHOTS_SPENT, TRAINING, WEAPONS_LOST


def passes(roll: Roll, needed: int) -> int:
    """OP-01."""
    return roll.at_least(needed, always=6, never=1)


def model(table: Battle, piece: Piece) -> Model:
    return table.scenario.profiles[piece.profile]


def training(table: Battle, unit: Unit) -> Training:
    return table.scenario.charts.training[unit[TRAINING]]


def is_vehicle(table: Battle, piece: Piece) -> bool:
    return table.scenario.profiles[piece.profile].mobility != "infantry"


def is_infantry(table: Battle, unit: Unit) -> bool:
    return not is_vehicle(table, table.pieces[unit.pieces[0]])


def save_of(table: Battle, piece: Piece) -> int:
    charts = table.scenario.charts
    saves = charts.vehicle_saves if is_vehicle(table, piece) else charts.personal_saves
    return saves[model(table, piece).armour]


def mounted_weapons(table: Battle, piece: Piece) -> list[str]:
    """Those not yet destroyed."""
    weapons = list(model(table, piece).weapons)
    for lost in piece[WEAPONS_LOST]:
        if lost in weapons:
            weapons.remove(str(lost))
    return weapons


def usable_weapons(table: Battle, piece: Piece) -> Iterable[str]:
    if not (piece[WEAPONS_LOST] or piece[SHOTS_SPENT]):
        return dict.fromkeys(model(table, piece).weapons)
    mounted, chart = mounted_weapons(table, piece), table.scenario.charts.weapons
    return [
        name
        for name in dict.fromkeys(mounted)
        if not chart[name].shots
        or piece[SHOTS_SPENT].count(name)
        < chart[name].shots * mounted.count(name) + piece[EXTRA_SHOTS]
    ]


def strays(table: Battle, unit: Unit) -> int:
    """OP-03: the figures outside the largest linked group."""
    reach = table.scenario.charts.coherency
    groups = linked_groups(table.standing(unit), lambda a, b: within(a, b, reach))
    return sum(map(len, groups[1:]))


def has_lost_half(table: Battle, unit: Unit) -> bool:
    return 2 * len(table.members(unit)) <= len(unit.pieces)


def contacts(table: Battle, unit: Unit) -> list[Piece]:
    """The enemy pieces that touch it."""
    return touching_any(table.standing(unit), table.enemies(unit.side))


def enemy_units(table: Battle, side: str) -> list[Unit]:
    return [unit for unit in table.units.values() if unit.side != side and table.standing(unit)]
