"""The damage roll, and what becomes of the models and units that are lost."""

from collections.abc import Sequence
from enum import IntEnum
from typing import Literal, NamedTuple

from enfilade_engine.kernel import (
    Estimate,
    Modifier,
    Option,
    Piece,
    Procedure,
    Roll,
    SomeOf,
    Unit,
    ask,
    net,
)
from enfilade_engine.rulesets.prophecy import terms as t
from enfilade_engine.rulesets.prophecy.orders import costing
from enfilade_engine.rulesets.prophecy.scenario import Battle
from enfilade_engine.rulesets.prophecy.units import cargo, flight, is_alien, is_on_table, model_of

Fate = Literal["destroyed", "routed", "withdrawn", "exited"]


class Damage(IntEnum):
    NONE = 0
    SINGLE = 1
    DOUBLE = 2


class FireValue(NamedTuple):
    rule: str
    base: int
    factors: tuple[Modifier, ...] = ()

    @property
    def total(self) -> int:
        return self.base + net(self.factors)

    @property
    def die_modifiers(self) -> tuple[Modifier, ...]:
        """A roll's modifiers add to its die, and this roll must be low, so the signs reverse."""
        return tuple([Modifier(factor.name, -factor.value) for factor in self.factors])

    def estimate(self, cost: int = 0) -> Estimate:
        paid = costing(cost) if cost else Estimate()
        return Estimate(
            paid.cost, paid.cost_unit, self.base, self.die_modifiers, f"Fire Value {self.total}"
        )


def roll_damage(table: Battle, roller: Unit, value: FireValue, *, halved: bool = False) -> Damage:
    """PW-40, PW-41, PW-47."""
    shift, needed = net(value.factors), value.total

    def damage(total: int) -> Damage:
        face = total + shift
        return Damage(max(0, (face <= needed) + (face <= needed // 2) - halved))

    purpose = f"for damage at Fire Value {needed}" + " and half effect" * halved
    roll = Roll(table, value.rule, purpose, roller, sides=10, modifiers=value.die_modifiers)
    return roll.read(damage, needed=value.base, compare="at-most")


def inflict(
    table: Battle, unit: Unit, damage: Damage, warhead: str = "standard"
) -> Procedure[None]:
    if not damage:
        return
    over_size = model_of(table, unit).over_size
    if warhead == "ecm":
        _jam(table, unit, damage)
    elif warhead == "chemical" and unit[t.UNPROTECTED]:
        remove_unit(table, unit, "destroyed", "PW-83")
    elif over_size and damage < Damage.DOUBLE:
        table.note("PW-48", f"The hit does not harm {unit.name}.", unit)
    elif warhead == "chemical":
        _poison(table, unit, damage)
    else:
        models = yield from _choose_losses(table, unit, damage.value)
        lose(table, unit, models, "PW-48" if over_size else "PW-40")


def _choose_losses(table: Battle, unit: Unit, count: int) -> Procedure[list[Piece]]:
    """PW-40. Off the table the models are all alike, and to ask would betray a hidden unit."""
    models = table.members(unit)
    if count >= len(models) or unit.hidden or not is_on_table(table, unit):
        return models[-count:]
    last = tuple(model.id for model in models[-count:])
    options = [Option(t.TAKE_LOSSES, [SomeOf("pieces", models, count, count, default=last)])]
    answer = yield from ask(
        table,
        unit,
        "take-losses",
        f"Remove {count} of the models of {unit.name}.",
        options,
        rule="PW-40",
    )
    return [model for model in models if model.id in answer.some("pieces")]


def _poison(table: Battle, unit: Unit, damage: Damage) -> None:
    """PW-83, PW-94."""
    charts, bio = table.scenario.charts, is_alien(table, unit, "bio")
    rule, chance = (
        ("PW-94", charts.bio_alien_chemical_kill) if bio else ("PW-83", charts.chemical_kill)
    )
    killed = [
        model
        for model in table.members(unit)
        if Roll(table, rule, "for poisoning", model, sides=10).at_most(chance * damage)
    ]
    lose(table, unit, killed, rule)


def _jam(table: Battle, unit: Unit, damage: Damage) -> None:
    """PW-86, PW-87."""
    if unit[t.SCRAMBLED]:
        return
    table.set(unit, t.JAMMED, True)
    if damage is Damage.DOUBLE:
        table.set(unit, t.SCRAMBLED, True)
        if flight(table, unit):
            table.set(unit, t.LEAVING, True)


def lose(
    table: Battle, unit: Unit, models: Sequence[Piece], rule: str, fate: Fate = "destroyed"
) -> None:
    """Passengers share the fate of the model that carries them. PW-17, PW-76."""
    if not models:
        return
    for passenger in cargo(table, unit):
        keys = [model.id for model in models]
        lose(
            table, passenger, [p for p in table.members(passenger) if p.carrier in keys], rule, fate
        )
    for model in models:
        table.remove(model, fate, rule)
    table.clear(unit, t.ON_PLAN)
    if table.members(unit):
        take_stock(table, unit)
    else:
        table.set(unit, t.FATE, fate)


def remove_unit(table: Battle, unit: Unit, fate: Fate, rule: str) -> None:
    lose(table, unit, table.members(unit), rule, fate)


def take_stock(table: Battle, unit: Unit) -> None:
    """PW-65."""
    left, began = len(table.members(unit)), len(unit.pieces)
    table.set(unit, t.WORN, left < began)
    table.set(unit, t.DEPLETED, left <= table.scenario.charts.depleted_at.get(began, began // 2))
