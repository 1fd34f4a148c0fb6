"""Declaring fire, and resolving a shot."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from enfilade_engine.kernel import (
    Answer,
    Estimate,
    OneOf,
    Option,
    Point,
    Procedure,
    SomeOf,
    Unit,
    offset,
)
from enfilade_engine.rulesets.prophecy import terms as t
from enfilade_engine.rulesets.prophecy.casualties import Damage, FireValue, inflict, roll_damage
from enfilade_engine.rulesets.prophecy.fire_values import aspect_of, fire_value, may_engage
from enfilade_engine.rulesets.prophecy.formation import facing_of
from enfilade_engine.rulesets.prophecy.mercenaries import try_loyalty
from enfilade_engine.rulesets.prophecy.morale import reaction_of
from enfilade_engine.rulesets.prophecy.orders import Order, unit_order
from enfilade_engine.rulesets.prophecy.scenario import Battle
from enfilade_engine.rulesets.prophecy.sight import Survey
from enfilade_engine.rulesets.prophecy.units import (
    flight,
    is_on_table,
    is_working,
    mid_point,
    model_of,
)

_WEAPON_NAMES = {
    "direct": "guns",
    "missile": "missiles",
    "artillery": "high explosive",
    "aa": "AA weapons",
    "small-arms": "infantry weapons",
}

AS_DECLARED = "No other fire is resolved first, and the odds end before any morale test."


class Shot(NamedTuple):
    """Fire that has been declared and is still to be resolved."""

    verb: str
    target: str = ""
    observer: str = ""
    x: int = 0
    y: int = 0
    facing: int = 0
    order: int = 0


def declared_by(unit: Unit) -> list[Shot]:
    row, width = unit[t.DECLARED], len(Shot._fields)
    return [Shot._make(row[start : start + width]) for start in range(0, len(row), width)]


def is_artillery(table: Battle, unit: Unit) -> bool:
    """PW-86: ECM takes the place of the guns."""
    return model_of(table, unit).weapon == "artillery" and unit[t.WARHEAD] != "ecm"


def is_able_to_fire(table: Battle, unit: Unit) -> bool:
    """PW-27, PW-39, PW-74, PW-78, PW-106."""
    if (
        unit[t.MOUNTED]
        or unit[t.SUBMERGED]
        or unit[t.LEAVING]
        or unit[t.SPOTTING]
        or is_working(unit)
    ):
        return False
    present = unit[t.OFF_TABLE] or is_on_table(table, unit)
    return present and unit[t.AMMUNITION] != 0 and reaction_of(table, unit).fire != "none"


def has_a_shot(table: Battle, unit: Unit) -> bool:
    return not unit[t.FIRED] and not is_artillery(table, unit) and is_able_to_fire(table, unit)


def is_fair_game(table: Battle, firer: Unit, target: Unit) -> bool:
    """PW-91: aggressive aliens may be able to think of only one enemy."""
    obsessed = reaction_of(table, firer).must == "answer-fire"
    return may_engage(table, firer, target) and not (
        obsessed and firer[t.LAST_ATTACKER] != target.id
    )


def in_sights(survey: Survey, firer: Unit) -> Iterator[Unit]:
    enemies = survey.enemies_of(firer)
    return (e for e in enemies if survey.sees(firer, e) and is_fair_game(survey.table, firer, e))


def targets_for(survey: Survey, firer: Unit) -> Iterable[Unit]:
    """PW-46."""
    if not survey.table.scenario.options.priority_fire:
        return in_sights(survey, firer)
    targets = list(in_sights(survey, firer))
    attackers = [e for e in targets if e.id in firer[t.ATTACKERS] + firer[t.EARLIER_ATTACKERS]]
    nearest = min((survey.apart(firer, target) for target in targets), default=0)
    return attackers or [target for target in targets if survey.apart(firer, target) == nearest]


def fire_orders(survey: Survey, units: Sequence[Unit], *, at_aircraft: bool = False) -> list[Order]:
    table = survey.table

    def targets(unit: Unit) -> Iterator[Unit]:
        return (e for e in targets_for(survey, unit) if not at_aircraft or flight(table, e))

    firers = [unit for unit in units if has_a_shot(table, unit)]
    rule = "PW-46" if table.scenario.options.priority_fire else "PW-42"

    def estimate(unit: Unit, answer: Answer) -> Estimate:
        return fire_value(
            table, unit, aspect_of(table, table.units[answer.one("target")], unit)
        ).estimate()

    return unit_order(
        table,
        t.FIRE,
        "PW-39",
        firers,
        lambda unit, answer: declare(table, unit, Shot(t.FIRE.name, answer.one("target"), unit.id)),
        lambda unit, answer: [OneOf("target", list(targets(unit)), rule=rule)],
        able=lambda unit: any(targets(unit)),
        estimate=estimate,
        trial=lambda view, answer: shoot(
            view, answer.one("unit"), answer.one("target"), answer.one("unit")
        ),
        assumes=AS_DECLARED,
    )


def commit_to_fire(table: Battle, unit: Unit) -> bool:
    """Uses up the unit's shot. False if mercenaries think better of it."""
    table.set(unit, t.FIRED, True)
    table.clear(unit, t.DELAYED)
    try_loyalty(table, unit, "firing")
    if unit[t.LEAVING]:
        return False
    if unit[t.AMMUNITION] > 0:
        table.add(unit, t.AMMUNITION, -1)
    model = model_of(table, unit)
    table.set(
        unit,
        t.TRACKED,
        model.weapon in ("missile", "artillery") and not model.flies and unit[t.WARHEAD] != "ecm",
    )
    return True


def declare(table: Battle, unit: Unit, shot: Shot) -> None:
    if commit_to_fire(table, unit):
        order = sum(len(declared_by(other)) for other in table.units_of(unit.side))
        table.set(unit, t.DECLARED, (*unit[t.DECLARED], *shot._replace(order=order)))


def shoot(
    table: Battle, firer_id: str, target_id: str, observer_id: str, *, fleeting: bool = False
) -> Procedure[None]:
    """The observer is the firer or its spotter; counter-battery fire has none."""
    firer, target = table.units[firer_id], table.units[target_id]
    if target[t.FATE]:
        table.note("PW-39", f"{firer.name} fires in vain: {target.name} is already gone.", firer)
        return
    value = fire_value(
        table, firer, aspect_of(table, target, table.units.get(observer_id)), fleeting=fleeting
    )
    table.attack(firer, weapon_name(table, firer), target, value.rule)
    _come_under_fire(table, target, firer, direct=observer_id == firer_id)
    yield from inflict(table, target, roll_for(table, firer, value), firer[t.WARHEAD])


def roll_for(table: Battle, firer: Unit, value: FireValue) -> Damage:
    return roll_damage(table, firer, value, halved=reaction_of(table, firer).fire == "half")


def weapon_name(table: Battle, firer: Unit) -> str:
    if firer[t.WARHEAD] != "standard":
        return "ECM" if firer[t.WARHEAD] == "ecm" else "chemical weapons"
    return _WEAPON_NAMES[model_of(table, firer).weapon]


def _come_under_fire(table: Battle, target: Unit, firer: Unit, *, direct: bool) -> None:
    """Notes what the morale test will need. PW-35, PW-52."""
    table.set(target, t.ATTACKERS, tuple(dict.fromkeys((*target[t.ATTACKERS], firer.id))))
    table.set(target, t.LAST_ATTACKER, firer.id)
    from_hiding = firer[t.APPEARED] and not firer[t.ATTACKERS]
    if from_hiding or flight(table, firer) or is_artillery(table, firer):
        table.set(target, t.UNSEEN_FIRE, True)
    if direct and _is_behind_front(table, target, mid_point(table, firer)):
        table.set(target, t.FLANKED, True)


def _is_behind_front(table: Battle, unit: Unit, point: Point) -> bool:
    facing = facing_of(table, unit)
    return any(
        offset(Point(0, 0), -facing, point.y - m.at.y, point.x - m.at.x).y < 0
        for m in table.standing(unit)
    )


def delay_orders(table: Battle, units: Sequence[Unit]) -> list[Order]:
    """PW-50."""
    ready = [unit for unit in units if has_a_shot(table, unit) and not unit[t.DELAYED]]

    def delay(answer: Answer) -> None:
        for key in answer.some("units"):
            table.set(table.units[key], t.DELAYED, True)

    slot = SomeOf("units", ready, default=tuple(unit.id for unit in ready))
    return [Order(Option(t.DELAY, [slot], rule="PW-50"), delay)] if ready else []
