"""The Fire action: who can shoot at what, and rolling to hit."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from enfilade_engine.kernel import (
    Allocation,
    Answer,
    Estimate,
    Modifier,
    OneOf,
    Option,
    Piece,
    Procedure,
    Refusal,
    Roll,
    Slot,
    Unit,
    gap,
    modifiers,
    touching_any,
)
from enfilade_engine.kernel.lazy import lazy
from enfilade_engine.rulesets.one_page.casualties import hit_infantry
from enfilade_engine.rulesets.one_page.cover import cover_of, sees
from enfilade_engine.rulesets.one_page.damage import hit_vehicle, small_arms_can_harm
from enfilade_engine.rulesets.one_page.scenario import Battle
from enfilade_engine.rulesets.one_page.terms import (
    AIMING,
    FIRE,
    SHOTS_SPENT,
    SPLIT_FIRE,
    SUPPRESSED,
)
from enfilade_engine.rulesets.one_page.units import (
    contacts,
    enemy_units,
    is_infantry,
    passes,
    training,
    usable_weapons,
)

HOLD_FIRE = "hold-fire"


class Shot(NamedTuple):
    firer: Piece
    weapon: str
    target: Unit | Piece
    """A unit of infantry, or one vehicle."""
    dice: int
    exposed: Sequence[Piece]


def is_threatened(table: Battle, unit: Unit) -> bool:
    """OP-07: whether any figure sees an enemy within range of a weapon that it could use."""
    chart, enemies = table.scenario.charts.weapons, table.enemies(unit.side)
    for piece in table.standing(unit):
        reach = max([chart[name].range for name in usable_weapons(table, piece)], default=-1)
        if any(sees(table, piece, enemy) for enemy in touching_any([piece], enemies, reach)):
            return True
    return False


class Volley:
    """A unit's Fire action while it is being declared."""

    def __init__(self, table: Battle, unit: Unit) -> None:
        self.table, self.unit = table, unit
        self._firers = [piece for piece in table.standing(unit) if not piece[SUPPRESSED]]
        self._shielded: dict[str, bool] = {}
        self._bearing: dict[tuple[str, str], list[str]] = {}

    @lazy
    def _targets(self) -> list[Unit]:
        return enemy_units(self.table, self.unit.side)

    def _is_possible(self) -> bool:
        return any(self._can_engage(f, target) for target in self._targets for f in self._firers)

    def options(self) -> list[Option]:
        verbs = [FIRE, SPLIT_FIRE] if len(self._firers) > 1 else [FIRE]
        return [
            Option(
                verb,
                self._slots,
                rule="OP-16",
                check=self._check,
                estimate=self._estimate,
                trial=self._trial,
                when=self._is_possible,
            )
            for verb in verbs
        ]

    def resolve(self, answer: Answer) -> Procedure[None]:
        yield from resolve_shots(self.table, self.unit, self._shots(answer), "OP-17")

    def _trial(self, table: Battle, answer: Answer) -> Procedure[None]:
        return Volley(table, table.units[self.unit.id]).resolve(answer)

    def _is_shielded_by_melee(self, target: Unit) -> bool:
        touching = contacts(self.table, target) if is_infantry(self.table, target) else []
        return bool(touching) and all(piece.unit != self.unit.id for piece in touching)

    def _exposed(self, firer: Piece, name: str, target: Unit) -> Iterator[Piece]:
        table, weapon = self.table, self.table.scenario.charts.weapons[name]
        if weapon.assault_only:
            return
        harms_all = weapon.heavy or is_infantry(table, target)
        for piece in touching_any([firer], table.standing(target), weapon.range):
            if (harms_all or small_arms_can_harm(table, piece)) and sees(table, firer, piece):
                if target.id not in self._shielded:
                    self._shielded[target.id] = self._is_shielded_by_melee(target)
                if not self._shielded[target.id]:
                    yield piece

    def _weapons(self, firer: Piece, target: Unit) -> list[str]:
        if (key := (firer.id, target.id)) not in self._bearing:
            usable = usable_weapons(self.table, firer)
            self._bearing[key] = [
                name for name in usable if any(self._exposed(firer, name, target))
            ]
        return self._bearing[key]

    def _can_engage(self, firer: Piece, target: Unit) -> bool:
        return bool(self._weapons(firer, target))

    def _dice(self, firer: Piece, name: str, exposed: Sequence[Piece]) -> int:
        """OP-33, OP-34."""
        weapon = self.table.scenario.charts.weapons[name]
        close = weapon.close_range and any(gap(firer, p) <= weapon.close_range for p in exposed)
        return weapon.close_fire_points if close else weapon.fire_points

    def _best(self, firer: Piece, weapons: Sequence[str], target: Unit) -> str:
        """The most dice, but a limited shot is kept for a vehicle."""
        chart, on_foot = self.table.scenario.charts.weapons, is_infantry(self.table, target)

        def merit(name: str) -> tuple[bool, int]:
            exposed = list(self._exposed(firer, name, target))
            return not (on_foot and chart[name].shots), self._dice(firer, name, exposed)

        return max(weapons, key=merit) if len(weapons) > 1 else weapons[0]

    def _slots(self, answer: Answer) -> Iterator[Slot]:
        if answer.verb is FIRE:
            engageable = [
                t for t in self._targets if any(self._can_engage(f, t) for f in self._firers)
            ]
            yield OneOf("target", engageable)
        for firer in self._firers:
            if answer.verb is SPLIT_FIRE and (
                own := [t for t in self._targets if self._can_engage(firer, t)]
            ):
                yield OneOf(
                    f"{firer.id}:target", [*own, HOLD_FIRE], label=f"Target of {firer.name}"
                )
            target = self._target_of(firer, answer)
            if target and (weapons := self._weapons(firer, target)):
                yield from self._weapon_slots(firer, weapons, target, answer)

    def _weapon_slots(
        self, firer: Piece, weapons: list[str], target: Unit, answer: Answer
    ) -> Iterator[Slot]:
        if len(weapons) > 1:
            best = self._best(firer, weapons, target)
            yield OneOf(
                f"{firer.id}:weapon", weapons, label=f"Weapon of {firer.name}", default=best
            )
        if not is_infantry(self.table, target):
            name = answer.arguments.get(f"{firer.id}:weapon", weapons[0])
            if len(vehicles := list(self._exposed(firer, name, target))) > 1:
                dice, label = self._dice(firer, name, vehicles), f"Dice of {firer.name}"
                default = {vehicles[0].id: dice}
                yield Allocation(
                    f"{firer.id}:dice", vehicles, dice, label=label, rule="OP-17", default=default
                )

    def _target_of(self, firer: Piece, answer: Answer) -> Unit | None:
        slot = "target" if answer.verb is FIRE else f"{firer.id}:target"
        return self.table.units.get(answer.arguments.get(slot, HOLD_FIRE))

    def _shots(self, answer: Answer) -> list[Shot]:
        shots = []
        for firer in self._firers:
            target = self._target_of(firer, answer)
            if not target or not (weapons := self._weapons(firer, target)):
                continue
            name = answer.arguments.get(f"{firer.id}:weapon", weapons[0])
            exposed = list(self._exposed(firer, name, target))
            dice = self._dice(firer, name, exposed)
            if is_infantry(self.table, target):
                shots.append(Shot(firer, name, target, dice, exposed))
                continue
            shares = answer.arguments.get(f"{firer.id}:dice", {exposed[0].id: dice})
            shots += [Shot(firer, name, self.table.pieces[v], n, ()) for v, n in shares.items()]
        return shots

    def _check(self, answer: Answer) -> None:
        if not any(self._target_of(firer, answer) for firer in self._firers):
            raise Refusal("wrong-count", "At least one figure must fire.")

    def _estimate(self, answer: Answer) -> Estimate:
        pools = _pools(self._shots(answer))
        needed, applied = _to_hit(self.table, self.unit, pools[0]) if pools else (None, ())
        summary = "; ".join(f"{sum(s.dice for s in p)} dice at {p[0].target.name}" for p in pools)
        return Estimate(needed=needed, modifiers=applied, summary=summary)


def resolve_shots(table: Battle, unit: Unit, shots: Sequence[Shot], rule: str) -> Procedure[None]:
    """Everything is declared before any die is rolled, so early losses do not change the cover."""
    pools = [(pool, *_to_hit(table, unit, pool)) for pool in _pools(shots)]
    for firer_id, name in dict.fromkeys((shot.firer.id, shot.weapon) for shot in shots):
        if table.scenario.charts.weapons[name].shots:
            firer = table.pieces[firer_id]
            table.set(firer, SHOTS_SPENT, (*firer[SHOTS_SPENT], name))
    table.set(unit, AIMING, False)
    for pool, needed, applied in pools:
        target = pool[0].target
        for shot in pool:
            table.attack(shot.firer, shot.weapon, target, "OP-16")
        dice = sum(shot.dice for shot in pool)
        hits = passes(Roll(table, rule, "to hit", unit, dice, modifiers=applied), needed)
        if isinstance(target, Piece):
            yield from hit_vehicle(table, target, hits)
        else:
            seen = {piece.id for shot in pool for piece in shot.exposed}
            exposed = [piece for piece in table.standing(target) if piece.id in seen]
            yield from hit_infantry(table, target, exposed, hits, may_suppress=True, rule="OP-19")


def _pools(shots: Sequence[Shot]) -> list[list[Shot]]:
    pools: dict[str, list[Shot]] = {}
    for shot in shots:
        pools.setdefault(shot.target.id, []).append(shot)
    return list(pools.values())


def _to_hit(table: Battle, unit: Unit, pool: Sequence[Shot]) -> tuple[int, tuple[Modifier, ...]]:
    """OP-14, OP-26: cover cannot push the number past 6, but aiming then helps."""
    charts, target = table.scenario.charts, pool[0].target
    sheltered = table.units[target.unit] if isinstance(target, Piece) else target
    expertise = training(table, unit).expertise
    cover = cover_of(table, sheltered, [shot.firer for shot in pool])
    felt = max(0, min(cover, charts.worst_hit_number - expertise))
    return expertise, modifiers(("cover", -felt), ("aimed", charts.aim_bonus * unit[AIMING]))
