"""The damage roll, and what becomes of the models and units that are lost."""

from collections.abc import Sequence
from enum import IntEnum
from typing import Literal, NamedTuple

from enfilade_engine.kernel import Estimate, Modifier, Piece, Roll, Unit, net
from enfilade_engine.rulesets.prophecy import terms as t
from enfilade_engine.rulesets.prophecy.orders import costing
from enfilade_engine.rulesets.prophecy.scenario import Battle
from enfilade_engine.rulesets.prophecy.units import cargo, flight, is_alien, model_of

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


class _DamageRoll(Roll):
    def damage(self, value: FireValue, *, halved: bool) -> Damage:
        """PW-40, PW-41, PW-47."""
        hits = [(face <= value.total) + (face <= value.total // 2) for face in self._faces()]
        meanings = [Damage(max(0, hit - halved)) for hit in hits]
        faces = self._throw(meanings)
        damage = meanings[faces[0] - 1]
        outcome = (
            f"{('no', 'single', 'double')[damage]} damage at Fire Value {value.total}"
            + ", half effect" * halved
        )
        self._record(
            faces, min(damage.value, 1), outcome, value.base, "at-most", sum(map(bool, meanings))
        )
        return damage


def roll_damage(table: Battle, roller: Unit, value: FireValue, *, halved: bool = False) -> Damage:
    roll = _DamageRoll(
        table, value.rule, "for damage", roller, sides=10, modifiers=value.die_modifiers
    )
    return roll.damage(value, halved=halved)


def inflict(table: Battle, unit: Unit, damage: Damage, warhead: str = "standard") -> None:
    if not damage:
        return
    models, over_size = table.members(unit), model_of(table, unit).over_size
    if warhead == "ecm":
        _jam(table, unit, damage)
    elif warhead == "chemical" and unit[t.UNPROTECTED]:
        lose(table, unit, models, "PW-83")
    elif over_size and damage < Damage.DOUBLE:
        table.note("PW-48", f"The hit does not harm {unit.name}.", unit)
    elif warhead == "chemical":
        _poison(table, unit, damage)
    else:
        lose(table, unit, models[-damage:], "PW-48" if over_size else "PW-40")


def _poison(table: Battle, unit: Unit, damage: Damage) -> None:
    """PW-83, PW-94."""
    charts, models, bio = table.scenario.charts, table.members(unit), is_alien(table, unit, "bio")
    rule, chance = (
        ("PW-94", charts.bio_alien_chemical_kill) if bio else ("PW-83", charts.chemical_kill)
    )
    killed = Roll(table, rule, "for poisoning", unit, len(models), 10).at_most(chance * damage)
    lose(table, unit, models[len(models) - killed :], rule)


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
