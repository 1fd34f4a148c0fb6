"""Declaring fire: who shoots what at whom (SA-068 to SA-070, SA-113)."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from enfilade_engine.kernel import (
    ROUNDING,
    Allocation,
    Answer,
    Piece,
    Point,
    Refusal,
    Roll,
    bearing,
    distance,
    gap_to_point,
    in_arc,
)
from enfilade_engine.rulesets.star_army.battle.figures import (
    fighters,
    foes,
    in_melee,
    is_figure,
    is_structure,
    is_vehicle,
    model,
    named_pieces,
)
from enfilade_engine.rulesets.star_army.battle.groups import groups_among
from enfilade_engine.rulesets.star_army.battle.sight import FRONT_ARC, Sight
from enfilade_engine.rulesets.star_army.battle.structures import (
    can_fire_towards,
    firepower_of,
    has_aperture,
    share_dice,
)
from enfilade_engine.rulesets.star_army.battle.weapons import (
    impact_against,
    riders_on,
    usable_weapons,
    weapon_named,
    weapons_against,
)
from enfilade_engine.rulesets.star_army.scenario import Battle


@dataclass
class Shot:
    shooter: Piece
    weapon: str
    targets: Sequence[tuple[Piece, int]] = ()
    """Each with its dice, in the order declared."""
    spot: Point | None = None
    snap: bool = False
    rep_shift: int = 0
    suppresses: bool = False
    """It suppresses a structure, even though it could reduce it."""
    hands_of_fate: bool = False

    def on(self, table: Battle) -> Shot:
        """The same shot on a copy of the table."""
        targets = [(table.pieces[target.id], dice) for target, dice in self.targets]
        return Shot(
            table.pieces[self.shooter.id],
            self.weapon,
            targets,
            self.spot,
            self.snap,
            self.rep_shift,
            self.suppresses,
            self.hands_of_fate,
        )


def across_swath(shooter: Piece, first: Piece, other: Piece) -> int:
    """How far to the right of the line of fire the other lies."""
    line, shift = first.at - shooter.at, other.at - shooter.at
    return (shift.x * line.y - shift.y * line.x) // max(1, distance(shooter.at, first.at))


def in_one_swath(table: Battle, shooter: Piece, name: str, targets: Sequence[Piece]) -> bool:
    width = weapon_named(table, name).dice * table.scenario.charts.ranges.swath + ROUNDING
    offsets = [across_swath(shooter, targets[0], other) for other in targets]
    one_side = min(offsets) >= -ROUNDING or max(offsets) <= ROUNDING
    return (
        one_side
        and max(map(abs, offsets)) <= width
        and all(
            in_arc(shooter.at, bearing(shooter.at, targets[0].at), FRONT_ARC, p.at) for p in targets
        )
    )


def spread_evenly(targets: Sequence[Piece], dice: int) -> list[tuple[Piece, int]]:
    each, odd = divmod(dice, len(targets))
    return [(target, each + (index < odd)) for index, target in enumerate(targets[:dice])]


def dice_slot(targets: Sequence[Piece], dice: int) -> Allocation:
    """SA-070."""
    evenly = {target.id: share for target, share in spread_evenly(targets, dice)}
    return Allocation("dice", targets, dice, default=evenly)


def declared_targets(table: Battle, answer: Answer) -> list[tuple[Piece, int]]:
    return [(table.pieces[key], answer.shares("dice")[key]) for key in answer.some("targets")]


def require_one_swath(table: Battle, answer: Answer) -> None:
    targets = named_pieces(table, answer.some("targets"))
    if len(answer.shares("dice")) < len(targets):
        raise Refusal("wrong-count", "Each target takes at least one die.", "SA-070")
    if len(targets) > 1 and not (
        all(map(is_figure, targets))
        and in_one_swath(table, table.pieces[answer.one("piece")], answer.one("weapon"), targets)
    ):
        raise Refusal(
            "outside-swath",
            "The targets must be figures within one swath, to one side of the first.",
            "SA-068",
        )


def open_targets(table: Battle, side: str) -> list[Piece]:
    """Nobody shoots into a melee."""
    return [foe for foe in foes(table, side) if not in_melee(table, foe)]


class Aim:
    """What one piece could shoot at now. Sight is traced only as it is needed."""

    def __init__(
        self, sight: Sight, shooter: Piece, *, active: bool, turning: bool = False
    ) -> None:
        self.sight, self.table, self.shooter = sight, sight.table, shooter
        self.usable = usable_weapons(self.table, shooter, active=active)
        self._turning = (active or turning) and is_figure(shooter)
        self._known: dict[str, list[str]] = {}

    def weapons_for(self, target: Piece) -> list[str]:
        if target.id not in self._known:
            names = weapons_against(self.table, self.shooter, target, self.usable)
            if is_structure(self.shooter) and not can_fire_towards(
                self.table, self.shooter, target.at
            ):
                names = []
            self._known[target.id] = (
                names
                if names and self.sight.sees(self.shooter, target, turning=self._turning)
                else []
            )
        return self._known[target.id]

    def preferred(self, target: Piece) -> list[str]:
        """Best first: what can harm the target, then what spares the shooter's own side."""
        table, friends = self.table, fighters(self.table, self.shooter.side)

        def drawbacks(name: str) -> tuple[bool, bool]:
            return is_figure(target) and _endangers(table, name, target, friends), impact_against(
                table, name, target, self.shooter.at
            ) is None

        names = list(dict.fromkeys(self.weapons_for(target)))
        return sorted(names, key=drawbacks) if len(names) > 1 else names

    def shot(self, name: str, first: Piece, others: Sequence[Piece], dice: int = 0) -> Shot:
        """Spreads the dice evenly over as many of the others as the swath holds."""
        weapon, targets = weapon_named(self.table, name), [first]
        dice = dice or weapon.dice
        if dice > 1 and is_figure(first) and not weapon.blast:
            for other in sorted(others, key=lambda other: distance(first.at, other.at))[: 2 * dice]:
                if (
                    len(targets) < dice
                    and other is not first
                    and is_figure(other)
                    and in_one_swath(self.table, self.shooter, name, [*targets, other])
                    and name in self.weapons_for(other)
                ):
                    targets.append(other)
        return Shot(self.shooter, name, spread_evenly(targets, dice))


def _endangers(table: Battle, name: str, target: Piece, friends: Sequence[Piece]) -> bool:
    blast = weapon_named(table, name).blast
    return bool(blast) and any(
        is_figure(p) and gap_to_point(p, target.at) <= blast // 2 for p in friends
    )


def pair_off(
    aims: Sequence[Aim], targets_of: Callable[[Piece], Sequence[Piece]], *, at_random: bool
) -> list[tuple[Aim, Piece]]:
    """SA-069: one to one while targets last. In a reaction the surplus roll for theirs."""
    taken: Counter[str] = Counter()
    pairs = []
    for aim in aims:
        ranked = sorted(targets_of(aim.shooter), key=lambda target: taken[target.id])
        target = next(filter(aim.weapons_for, ranked), None)
        if target and taken[target.id] and at_random:
            target = Roll(aim.table, "SA-069", "for a target", aim.shooter).pick(
                [*filter(aim.weapons_for, targets_of(aim.shooter))]
            )
        if target:
            taken[target.id] += 1
            pairs.append((aim, target))
    return pairs


def plan_fire(aims: Sequence[Aim], target: Piece, *, suppressing: bool = False) -> list[Shot]:
    """Active fire at a target and its unit. A blast that would catch friends is held."""
    if not aims:
        return []
    table, side = aims[0].table, aims[0].shooter.side
    unit = (
        [foe for foe in open_targets(table, side) if foe.unit == target.unit]
        if is_figure(target)
        else [target]
    )
    unit.sort(key=lambda foe: distance(target.at, foe.at))
    shots = []
    for aim, first in pair_off(aims, lambda _: unit, at_random=False):
        names = aim.weapons_for(first) if is_vehicle(aim.shooter) else aim.preferred(first)[:1]
        safe = (
            n
            for n in names
            if not is_figure(first) or not _endangers(table, n, first, fighters(table, side))
        )
        shots += [aim.shot(name, first, unit) for name in safe]
    for shot in shots:
        shot.suppresses = suppressing
    return shots


def plan_structure_fire(
    table: Battle, structure: Piece, only: Sequence[Piece] | None = None
) -> list[Shot]:
    """SA-113, SA-114. In a reaction it fires `only` the shares that fall on those units."""
    sight, name = Sight(table), model(table, structure).weapons[0]
    seen = [
        p
        for p in open_targets(table, structure.side)
        if (is_figure(p) or (is_vehicle(p) and riders_on(table, p)))
        and has_aperture(table, structure, p.at)
        and sight.sees(structure, p)
    ]
    groups = [*groups_among(table, filter(is_figure, seen)), *([p] for p in seen if is_vehicle(p))]
    # SA-094: a tank stands for the squad that rides on it.
    groups.sort(key=lambda group: len(riders_on(table, group[0]) or group), reverse=True)
    shares = share_dice(table, firepower_of(table, structure), len(groups))
    return [
        Shot(
            structure,
            name,
            spread_evenly(sorted(group, key=lambda p: distance(structure.at, p.at)), dice),
        )
        for group, dice in zip(groups, shares, strict=False)
        if dice and (only is None or any(cause.unit == group[0].unit for cause in only))
    ]
