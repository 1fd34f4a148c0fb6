"""Rolling a force's technology, strength and conditions."""

from __future__ import annotations

from collections.abc import Mapping
from typing import TypeVar, get_args

from msgspec.structs import replace

from enfilade_engine.kernel import (
    Roll,
)
from enfilade_engine.rulesets.prophecy import terms as t
from enfilade_engine.rulesets.prophecy.charts import Alien
from enfilade_engine.rulesets.prophecy.checking import clash
from enfilade_engine.rulesets.prophecy.scenario import Battle, ProphecySide

_Row = TypeVar("_Row")
_MOST_CONDITION_ROLLS = 40


def _d100(table: Battle, rule: str, purpose: str, side: str, chart: Mapping[int, _Row]) -> _Row:
    """PW-01: tens and units, on which a 10 is a nought and two noughts are 100."""

    def total(faces: tuple[int, ...]) -> int:
        return faces[0] % 10 * 10 + faces[1] % 10 or 100

    def row(faces: tuple[int, ...]) -> _Row:
        return chart[min((top for top in chart if top >= total(faces)), default=max(chart))]

    roll = Roll(table, rule, purpose, table.sides[side], 2, 10)
    return row(roll.faces(lambda faces: f"{total(faces)}: {row(faces)}", ordered=True))


def roll_background(table: Battle, side: ProphecySide) -> tuple[ProphecySide, int]:
    """The side's plan with all that was random settled, and its secret change in strength."""
    charts, change = table.scenario.charts, 0
    if side.technology == "random":
        side = replace(
            side,
            technology=_d100(table, "PW-101", "for technology", side.id, charts.technology_rolls),
        )
    if side.random_strength:
        with table.secretly(side.id):
            change = _d100(table, "PW-104", "for strength", side.id, charts.strength_rolls)
        change *= 2 if table.scenario.options.double_strength_changes else 1
    side = _roll_conditions(table, side)
    owner = table.sides[side.id]
    table.set(owner, t.TECHNOLOGY, side.technology)
    table.set(owner, t.CONDITIONS, side.conditions)
    table.set(owner, t.ALIENS, side.aliens)
    table.set(owner, t.ALIEN_POWER, side.alien_power * ("totally-alien" in side.aliens))
    table.set(owner, t.NUCLEAR_DEVICES, side.nuclear_devices)
    return side, change


def _roll_conditions(table: Battle, side: ProphecySide) -> ProphecySide:
    """PW-109: a result that repeats or opposes an earlier one is rolled again."""
    owed = side.random_conditions
    for _ in range(_MOST_CONDITION_ROLLS):
        if not owed:
            break
        result = _d100(
            table, "PW-109", "for a condition", side.id, table.scenario.charts.condition_rolls
        )
        if result == "roll-twice":
            owed += 1
        elif result not in (*side.conditions, *side.aliens):
            key = "aliens" if result in get_args(Alien) else "conditions"
            changed = replace(side, **{key: (*getattr(side, key), result)})
            if not clash(changed):
                side, owed = changed, owed - 1
    return side
