"""A player's active fire (SA-068 to SA-070, SA-076 to SA-079)."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial

from msgspec.structs import replace

from enfilade_engine.kernel import (
    TOUCHING,
    Answer,
    Base,
    OneOf,
    Option,
    Piece,
    Point,
    Refusal,
    Slot,
    SomeOf,
    Spot,
    distance,
    within,
)
from enfilade_engine.rulesets.star_army import terms as t
from enfilade_engine.rulesets.star_army.battle.activation import Activation
from enfilade_engine.rulesets.star_army.battle.aiming import (
    Aim,
    Shot,
    declared_targets,
    dice_slot,
    open_targets,
    plan_fire,
    require_one_swath,
)
from enfilade_engine.rulesets.star_army.battle.fight import Fight
from enfilade_engine.rulesets.star_army.battle.figures import (
    is_figure,
    is_structure,
    is_up,
    is_vehicle,
    named_pieces,
)
from enfilade_engine.rulesets.star_army.battle.orders import Order
from enfilade_engine.rulesets.star_army.battle.shooting import (
    BEFORE_REACTIONS,
    estimate_fire,
    fire_volley,
)
from enfilade_engine.rulesets.star_army.battle.slots import one_of, some_of
from enfilade_engine.rulesets.star_army.battle.weapons import (
    is_main_gun,
    range_of,
    reaches,
    weapon_named,
)


class FireOrders:
    """`fire` pairs everyone off, but for figures whose shots were declared one by one."""

    def __init__(self, act: Activation) -> None:
        self.act, self.table = act, act.table
        self.declared: dict[str, Shot] = {}
        self._aims: dict[str, Aim] = {}

    def orders(self) -> Iterator[Order]:
        aims = self.act.aims()
        self._aims = {aim.shooter.id: aim for aim in aims}
        self.declared = {
            key: shot for key, shot in self.declared.items() if self._still_stands(shot)
        }
        enemies = open_targets(self.table, self.act.side) if aims else []
        targets = [foe for foe in enemies if any(aim.weapons_for(foe) for aim in aims)]
        if targets:
            targets.sort(key=lambda foe: distance(aims[0].shooter.at, foe.at))
            yield self._attack(
                Option(t.FIRE, partial(self._fire_slots, targets), rule="SA-069"), self._volley
            )
            if is_figure(aims[0].shooter) and (
                undeclared := [
                    a.shooter
                    for a in aims
                    if a.shooter.id not in self.declared and any(map(a.weapons_for, targets))
                ]
            ):
                slots = partial(self._declaration_slots, undeclared, targets)
                check = partial(require_one_swath, self.table)
                yield Order(
                    Option(t.DECLARE_SHOT, slots, rule="SA-070", check=check), self._declare
                )
        if bombers := [aim.shooter for aim in aims if self._blasts(aim)]:
            in_reach = any(
                within(
                    p,
                    foe,
                    range_of(self.table, p, name) + weapon_named(self.table, name).blast // 2,
                )
                for p in bombers
                for name in self._blasts(self._aims[p.id])
                for foe in enemies
                if targets or weapon_named(self.table, name).thrown
            )
            order = self._attack(
                Option(t.FIRE_AT_SPOT, partial(self._spot_slots, bombers, enemies), rule="SA-079"),
                self._spot_shot,
            )
            yield order._replace(minor=not in_reach)

    def _attack(self, option: Option, plan: Callable[[Answer], list[Shot]]) -> Order:
        def require_shots(answer: Answer) -> None:
            if not plan(answer):
                raise Refusal(
                    "no-target",
                    "Nobody can fire at that without hitting friends. Declare the shot to do so.",
                    "SA-079",
                )

        option.check = require_shots
        option.estimate = lambda answer: estimate_fire(self.table, plan(answer))
        option.assumes = BEFORE_REACTIONS
        option.trial = lambda table, answer: fire_volley(
            Fight(table), [shot.on(table) for shot in plan(answer)]
        )
        return Order(option, lambda answer: self.act.fire(plan(answer)))

    def _still_stands(self, shot: Shot) -> bool:
        aim = self._aims.get(shot.shooter.id)
        return aim is not None and all(
            is_up(target) and shot.weapon in aim.weapons_for(target) for target, _ in shot.targets
        )

    def _fire_slots(self, targets: Sequence[Piece], answer: Answer) -> Iterator[Slot]:
        yield one_of("target", targets)
        yield some_of([aim.shooter for aim in self._aims.values()], "pieces")
        target = self.table.pieces[answer.one("target")]
        if is_structure(target):
            yield one_of("intent", ["reduce", "suppress"])
        if others := [foe for foe in targets if foe is not target and self._secondaries_bear(foe)]:
            yield one_of("secondaries-at", [target, *others])

    def _secondaries_bear(self, foe: Piece) -> bool:
        return any(
            not is_main_gun(self.table, aim.shooter, name)
            for aim in self._aims.values()
            if is_vehicle(aim.shooter)
            for name in aim.weapons_for(foe)
        )

    def _volley(self, answer: Answer) -> list[Shot]:
        aims = [self._aims[key] for key in answer.some("pieces") if key not in self.declared]
        suppressing = answer.arguments.get("intent") == "suppress"
        table, target = self.table, answer.one("target")
        shots = plan_fire(aims, table.pieces[target], suppressing=suppressing)
        if (second := str(answer.arguments.get("secondaries-at", target))) != target:
            rest = plan_fire(aims, table.pieces[second], suppressing=suppressing)
            shots = [
                *(shot for shot in shots if is_main_gun(table, shot.shooter, shot.weapon)),
                *(shot for shot in rest if not is_main_gun(table, shot.shooter, shot.weapon)),
            ]
        return [*(shot.on(table) for shot in self.declared.values()), *shots]

    def _declaration_slots(
        self, shooters: Sequence[Piece], enemies: Sequence[Piece], answer: Answer
    ) -> Iterator[Slot]:
        yield OneOf("piece", shooters)
        aim = self._aims[answer.one("piece")]
        yield one_of(
            "weapon", [*dict.fromkeys(name for foe in enemies for name in aim.weapons_for(foe))]
        )
        name = answer.one("weapon")
        dice = weapon_named(self.table, name).dice
        yield SomeOf("targets", [foe for foe in enemies if name in aim.weapons_for(foe)], 1, dice)
        yield dice_slot(named_pieces(self.table, answer.some("targets")), dice)

    def _declare(self, answer: Answer) -> None:
        targets = declared_targets(self.table, answer)
        self.declared[answer.one("piece")] = Shot(
            self.table.pieces[answer.one("piece")], answer.one("weapon"), targets
        )

    def _blasts(self, aim: Aim) -> list[str]:
        return [name for name in dict.fromkeys(aim.usable) if weapon_named(self.table, name).blast]

    def _spot_slots(
        self, shooters: Sequence[Piece], enemies: Sequence[Piece], answer: Answer
    ) -> Iterator[Slot]:
        table = self.table
        yield one_of("piece", shooters)
        aim = self._aims[answer.one("piece")]
        yield one_of("weapon", self._blasts(aim))
        shooter, name = aim.shooter, answer.one("weapon")
        reach = range_of(table, shooter, name) + shooter.base.inner_radius

        def check(spot: Point) -> None:
            if not weapon_named(table, name).thrown and not aim.sight.sees_spot(shooter, spot):
                raise Refusal("no-sight", f"{shooter.name} cannot see that spot.", "SA-079")
            if is_vehicle(shooter) and not reaches(
                table, shooter, name, replace(shooter, position=spot, base=Base(TOUCHING))
            ):
                raise Refusal("out-of-arc", "That weapon cannot bear on the spot.", "SA-098")

        yield Spot(
            "at",
            table.outline,
            shooter.at,
            reach,
            check,
            [foe.at for foe in enemies if distance(shooter.at, foe.at) <= reach],
        )

    def _spot_shot(self, answer: Answer) -> list[Shot]:
        return [
            Shot(
                self.table.pieces[answer.one("piece")],
                answer.one("weapon"),
                spot=answer.point("at"),
            )
        ]
