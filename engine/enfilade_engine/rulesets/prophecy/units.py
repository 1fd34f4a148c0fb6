"""What a unit is, and where it stands in its company and battalion."""

from enfilade_engine.kernel import Point, Unit, centre_of
from enfilade_engine.rulesets.prophecy import terms as t
from enfilade_engine.rulesets.prophecy.charts import Alien, Condition
from enfilade_engine.rulesets.prophecy.profiles import Model
from enfilade_engine.rulesets.prophecy.scenario import Battle


def model_of(table: Battle, unit: Unit) -> Model:
    return table.scenario.profiles[table.pieces[unit.pieces[0]].profile]


def in_play(table: Battle, side: str | None = None) -> list[Unit]:
    """The fighting units that remain, on the table or off it."""
    return [
        u for u in table.units.values() if u.pieces and side in (None, u.side) and not u[t.FATE]
    ]


def is_on_table(table: Battle, unit: Unit) -> bool:
    return bool(table.standing(unit))


def known_enemies(table: Battle, side: str) -> list[Unit]:
    others = in_play(table, table.opponent(side).id)
    return [unit for unit in others if not unit.hidden and is_on_table(table, unit)]


def mid_point(table: Battle, unit: Unit) -> Point:
    """PW-20."""
    return centre_of([piece.at for piece in table.standing(unit)])


def formations(table: Battle, echelon: str, side: str | None = None) -> list[Unit]:
    return [
        u
        for u in table.units.values()
        if not u.pieces and u[t.ECHELON] == echelon and side in (None, u.side)
    ]


def battalion_of(table: Battle, unit: Unit) -> Unit:
    while unit.parent:
        unit = table.units[unit.parent]
    return unit


def under_command(table: Battle, battalion: Unit) -> list[Unit]:
    units = in_play(table, battalion.side)
    return [u for u in units if battalion_of(table, u) is battalion and not u[t.BLOOD_LUST]]


def roster(table: Battle, company: Unit) -> list[Unit]:
    """The units that the company began with, whatever has become of them."""
    return [unit for unit in table.units.values() if unit[t.RAISED_IN] == company.id]


def is_asset(table: Battle, unit: Unit) -> bool:
    return unit[t.OFF_TABLE] or model_of(table, unit).flies


def is_spent(unit: Unit) -> bool:
    """Depleted, or lost to its side altogether."""
    lost = unit[t.FATE] not in ("", "exited") or unit[t.CAPTIVE] or unit[t.BLOOD_LUST]
    return lost or unit[t.DEPLETED]


def is_alien(table: Battle, unit: Unit, *kinds: Alien) -> bool:
    aliens = table.sides[unit[t.RAISED_BY] or unit.side][t.ALIENS]
    return bool(aliens) and any(kind in aliens for kind in kinds)


def has_condition(table: Battle, unit: Unit, condition: Condition) -> bool:
    return condition in table.sides[unit[t.RAISED_BY] or unit.side][t.CONDITIONS]


def is_fearless(table: Battle, unit: Unit) -> bool:
    """PW-97, PW-99, PW-100."""
    return unit[t.BLOOD_LUST] or is_alien(table, unit, "hive", "totally-alien")


def riding(unit: Unit) -> str:
    """The transport that infantry are in or on now; empty for anything else."""
    return unit[t.TRANSPORT] if unit[t.MOUNTED] else ""


def flight(table: Battle, unit: Unit) -> str:
    """Either "vtol" or "aerospace"; empty for a unit on the ground. PW-28."""
    model = model_of(table, unit)
    return model.arm if model.flies else "vtol" if riding(unit) == "dropship" else ""


def carrier_of(table: Battle, unit: Unit) -> Unit | None:
    aboard = next((piece.carrier for piece in table.members(unit)), "")
    return table.units[table.pieces[aboard].unit] if aboard else None


def cargo(table: Battle, carrier: Unit) -> list[Unit]:
    if not carrier[t.CAPACITY]:
        return []
    return [unit for unit in in_play(table) if carrier_of(table, unit) is carrier]


def is_working(unit: Unit) -> bool:
    """PW-38, PW-63: digging or clearing mines leaves no time for anything else."""
    return unit[t.DIGGING] or unit[t.CLEARING]


def may_move(unit: Unit) -> bool:
    return not (unit[t.MOVED] or unit[t.SCREENED] or unit[t.LEAVING] or is_working(unit))


def is_idle(unit: Unit) -> bool:
    return may_move(unit) and not unit[t.CHANGED_MODE]
