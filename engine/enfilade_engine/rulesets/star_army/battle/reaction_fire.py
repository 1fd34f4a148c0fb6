"""Fire at the cause of a test, and the say that its player has in it (SA-056, SA-069, SA-070)."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence

from enfilade_engine.kernel import (
    Answer,
    Option,
    Piece,
    Procedure,
    Refusal,
    Slot,
    SomeOf,
    Trigger,
    choose,
    distance,
    is_declining,
    offer_reaction,
    seat_for,
)
from enfilade_engine.rulesets.star_army import terms as t
from enfilade_engine.rulesets.star_army.battle.aiming import (
    Aim,
    Shot,
    declared_targets,
    dice_slot,
    pair_off,
    require_one_swath,
)
from enfilade_engine.rulesets.star_army.battle.figures import (
    distinct,
    in_melee,
    is_figure,
    is_structure,
    is_up,
    named_pieces,
)
from enfilade_engine.rulesets.star_army.battle.shooting import estimate_fire
from enfilade_engine.rulesets.star_army.battle.sight import Sight
from enfilade_engine.rulesets.star_army.battle.slots import ids_of, one_of
from enfilade_engine.rulesets.star_army.battle.structures import firepower_of, share_dice
from enfilade_engine.rulesets.star_army.battle.weapons import weapon_named
from enfilade_engine.rulesets.star_army.scenario import Battle

_KIND = "reaction-fire"


class _Planned:
    """A shot as the rules would fire it, until its player declares otherwise."""

    def __init__(self, aim: Aim, shot: Shot, causes: Sequence[Piece], *, rolled: bool) -> None:
        self.aim, self.shot, self.causes, self.rolled = aim, shot, causes, rolled
        self.shooter, self.dice = shot.shooter, sum(dice for _, dice in shot.targets)
        self.declared = False

    @property
    def first(self) -> Piece:
        return self.shot.targets[0][0]

    def targets(self) -> Iterator[Piece]:
        return (foe for foe in self.causes if self.shot.weapon in self.aim.weapons_for(foe))


def plan_reaction(
    table: Battle,
    shooters: Sequence[Piece],
    causes_of: Callable[[Piece], Sequence[Piece]],
    *,
    turning: bool = False,
    only: Callable[[Piece, str], bool] = lambda shooter, name: True,
    one_shot: bool = False,
) -> Procedure[list[Shot]]:
    """SA-056: fire at whoever caused the test. A figure with a choice of weapons is asked."""
    sight = Sight(table)
    aims = [
        Aim(sight, shooter, active=False, turning=turning) for shooter in shooters if is_up(shooter)
    ]
    for aim in aims:
        aim.usable = [name for name in aim.usable if only(aim.shooter, name)]

    def targets_of(shooter: Piece) -> list[Piece]:
        live = (
            cause for cause in causes_of(shooter) if is_up(cause) and not in_melee(table, cause)
        )
        return sorted(live, key=lambda cause: distance(shooter.at, cause.at))

    volley, paired = [], set()
    for aim, target in pair_off(aims, targets_of, at_random=True):
        shooter, names, causes = aim.shooter, aim.weapons_for(target), targets_of(aim.shooter)
        if is_figure(shooter) and len(names) > 1:
            prompt = f"Which weapon does {shooter.name} fire at {target.name}?"
            names = [
                (
                    yield from choose(
                        table, shooter, "weapon", prompt, aim.preferred(target), rule="SA-056"
                    )
                )
            ]
        dice = (
            share_dice(table, firepower_of(table, shooter), 1)[0]
            if is_structure(shooter)
            else int(one_shot)
        )
        volley += [
            _Planned(aim, aim.shot(name, target, causes, dice), causes, rolled=target.id in paired)
            for name in names
        ]
        paired.add(target.id)
    seats = (seat_for(table, plan.shooter) for plan in volley if len(plan.causes) > 1)
    for seat in filter(None, dict.fromkeys(seats)):
        yield from _Declarations(table, volley, seat).take()
    return [plan.shot for plan in volley]


class _Declarations:
    """One seat redirects any of its shots, one at a time, until it declines."""

    def __init__(self, table: Battle, volley: Sequence[_Planned], seat: str) -> None:
        self.table, self.volley = table, volley
        self.own = [plan for plan in volley if seat_for(table, plan.shooter) == seat]

    def take(self) -> Procedure[None]:
        table = self.table
        if is_declining(table, self.own[0].shooter.side, _KIND):
            return
        option = Option(
            t.DECLARE_SHOT,
            self._slots,
            rule="SA-070",
            check=self._check,
            estimate=lambda answer: estimate_fire(table, [self._shot(answer)]),
        )
        while plan := next(self._open(), None):
            name = table.units[plan.shooter.unit].name
            answer = yield from offer_reaction(
                table,
                plan.shooter,
                _KIND,
                f"Declare a shot for {name}? Decline, and the rest fire with their dice spread.",
                [option],
                rule="SA-070",
                trigger=Trigger("firing", plan.first.id, f"{name} fires in reaction."),
            )
            if answer is None:
                return
            self._declare(answer)

    def _open(self) -> Iterator[_Planned]:
        """The shots that could be fired in more than one way."""
        for plan in self.own:
            if not plan.declared and (
                len(plan.shot.targets) > 1
                or any(
                    foe is not plan.first and self._may_lead(plan, foe) for foe in plan.targets()
                )
            ):
                yield plan

    def _paired_with(self, target: Piece, but: _Planned) -> list[_Planned]:
        return [
            plan
            for plan in self.volley
            if plan.first is target and not plan.rolled and plan.shooter is not but.shooter
        ]

    def _other_target(self, displaced: _Planned, by: _Planned) -> Piece | None:
        """One that nobody will be paired with, once `by` has taken this shot's."""
        free = (
            foe
            for foe in displaced.targets()
            if foe is not displaced.first and not self._paired_with(foe, by)
        )
        return None if displaced.declared else next(free, None)

    def _may_lead(self, plan: _Planned, target: Piece) -> bool:
        """SA-069: whether that may be the shot's first target."""
        return target is plan.first or (
            not plan.rolled
            and all(self._other_target(other, plan) for other in self._paired_with(target, plan))
        )

    def _chosen(self, answer: Answer) -> _Planned:
        wanted = answer.one("piece"), answer.one("weapon")
        return next(plan for plan in self._open() if (plan.shooter.id, plan.shot.weapon) == wanted)

    def _slots(self, answer: Answer) -> Iterator[Slot]:
        plans = list(self._open())
        yield one_of("piece", distinct(plan.shooter for plan in plans))
        names = (plan.shot.weapon for plan in plans if plan.shooter.id == answer.one("piece"))
        yield one_of("weapon", [*dict.fromkeys(names)])
        plan = self._chosen(answer)
        most = 1 if weapon_named(self.table, plan.shot.weapon).blast else plan.dice
        planned = ids_of(target for target, _ in plan.shot.targets)
        yield SomeOf("targets", list(plan.targets()), 1, most, default=planned)
        yield dice_slot(named_pieces(self.table, answer.some("targets")), plan.dice)

    def _shot(self, answer: Answer) -> Shot:
        shooter = self.table.pieces[answer.one("piece")]
        return Shot(shooter, answer.one("weapon"), declared_targets(self.table, answer))

    def _check(self, answer: Answer) -> None:
        require_one_swath(self.table, answer)
        plan, first = self._chosen(answer), self.table.pieces[answer.some("targets")[0]]
        if not self._may_lead(plan, first):
            why = (
                f"{plan.shooter.name} is left over, and must fire first at {plan.first.name}."
                if plan.rolled
                else f"Shooters pair off one to one, and {first.name} is taken."
            )
            raise Refusal("one-to-one", why, "SA-069")

    def _declare(self, answer: Answer) -> None:
        plan, shot = self._chosen(answer), self._shot(answer)
        if (first := shot.targets[0][0]) is not plan.first:
            displaced = self._paired_with(first, plan)
            targets = [self._other_target(other, plan) or first for other in displaced]
            for other, target in zip(displaced, targets, strict=True):
                other.shot = other.aim.shot(other.shot.weapon, target, other.causes, other.dice)
        plan.shot, plan.declared = shot, True
