"""Resolving a volley on the Ranged Combat Table and the anti-vehicle tables."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import cycle

from enfilade_engine.kernel import (
    ONE,
    Estimate,
    Modifier,
    Piece,
    Point,
    Procedure,
    Roll,
    bearing,
    modifiers,
    net,
    within,
)
from enfilade_engine.rulesets.star_army import terms as t
from enfilade_engine.rulesets.star_army.battle.aiming import Shot
from enfilade_engine.rulesets.star_army.battle.armour import penetrate, spill
from enfilade_engine.rulesets.star_army.battle.blasts import (
    caught_in,
    explode,
    leave_burning,
    near_miss,
    throw,
)
from enfilade_engine.rulesets.star_army.battle.damage import Harm
from enfilade_engine.rulesets.star_army.battle.dice import chance, pass_dice, pool_purpose
from enfilade_engine.rulesets.star_army.battle.fight import Fight
from enfilade_engine.rulesets.star_army.battle.figures import (
    fears,
    has_attribute,
    is_bug,
    is_figure,
    is_fit,
    is_played,
    is_structure,
    is_up,
    is_vehicle,
    nearest_to,
    suit_of,
    troops_of,
)
from enfilade_engine.rulesets.star_army.battle.sight import Sight
from enfilade_engine.rulesets.star_army.battle.structures import reduce_structure, suppress
from enfilade_engine.rulesets.star_army.battle.weapons import (
    crew_of,
    expend,
    hull_face,
    impact_against,
    is_main_gun,
    range_of,
    ready_grenade,
    riders_on,
    weapon_named,
    weapon_rank,
)
from enfilade_engine.rulesets.star_army.charts.weapons import impact_on
from enfilade_engine.rulesets.star_army.scenario import Battle

BEFORE_REACTIONS = "The odds end before the reaction tests that the attack causes."


def hindrances(
    sight: Sight, shot: Shot, target: Piece, place: int = 0, *, fleeing: bool = False
) -> list[Modifier]:
    """SA-071: each reason to miss, with how far it raises the total that is needed."""
    table, shooter = sight.table, shot.shooter
    hurried = (shooter[t.FAST] and not has_attribute(table, shooter, "agile")) or fears(
        table, shooter, target
    )
    return [
        *modifiers(
            ("moved fast", 2 * hurried),
            ("snap firing", 2 * shot.snap),
            ("second or later target", min(place, 2)),
        ),
        *shelter_of(sight, target, shooter.at, fleeing=fleeing),
    ]


def shelter_of(
    sight: Sight, target: Piece, enemy: Point | None, *, fleeing: bool = False
) -> tuple[Modifier, ...]:
    if is_structure(target):
        return ()
    return modifiers(
        ("target in cover", 2 * sight.in_cover(target, enemy)),
        ("target concealed", sight.is_concealed(target)),
        ("target prone", target[t.PRONE]),
        ("target moved fast", target[t.FAST] or fleeing),
    )


def total_needed(table: Battle, reasons: Sequence[Modifier]) -> int:
    rules = table.scenario.charts.shooting
    return min(
        rules.sure_hit, rules.least_hit + max((reason.value for reason in reasons), default=0)
    )


def marksmanship(table: Battle, shot: Shot) -> tuple[Modifier, ...]:
    """SA-072."""
    shooter = shot.shooter
    targeting = not is_structure(shooter) and bool(
        troops_of(table, shooter).targeting or suit_of(table, shooter)
    )
    return modifiers(
        ("Rep", shooter[t.REP] + shot.rep_shift),
        ("Targeting", table.scenario.charts.shooting.targeting * targeting),
    )


def fire_volley(
    fight: Fight, shots: Sequence[Shot], *, provokes: bool = True, parting: bool = False
) -> Procedure[None]:
    """SA-067: everyone shoots before anybody falls."""
    if shots:
        volley = _Volley(fight, parting)
        with fight.table.action("fire", shots[0].shooter, "SA-067"):
            for shot in shots:
                volley.fire(shot)
            volley.suppress_structures()
            yield from volley.harm.resolve(provokes=provokes and not parting)


class _Volley:
    def __init__(self, fight: Fight, parting: bool) -> None:
        self.table, self.charts, self.parting = fight.table, fight.charts, parting
        self.harm, self.sight = Harm(fight, "SA-073"), Sight(fight.table)
        self._suppressing: dict[str, list[tuple[Piece, int]]] = {}
        self._riders: dict[str, Iterator[Piece]] = {}

    def fire(self, shot: Shot) -> None:
        table, shooter, name = self.table, shot.shooter, shot.weapon
        weapon, first = weapon_named(table, name), shot.targets[0][0] if shot.targets else None
        if (first and first.removed) or (
            weapon.grenade and not shooter[t.GRENADE] and not ready_grenade(table, shooter, name)
        ):
            return
        aim = shot.spot or shot.targets[0][0].at
        if is_figure(shooter):
            table.turn(shooter, bearing(shooter.at, aim))
        expend(table, shooter, name)
        table.attack(shooter, name, first or aim, "SA-071")
        if first and is_vehicle(first) and (rider := self._rider_to_shoot(shot, first)):
            first, shot.targets, aim = rider, [(rider, shot.targets[0][1])], rider.at
        if first and is_vehicle(first):
            self._at_vehicle(shot, first)
        elif first and is_structure(first):
            self._at_structure(shot, first)
        elif weapon.thrown:
            throw(self.harm, shooter, name, aim)
        elif weapon.blast:
            self._at_spot(shot, aim)
        else:
            self._at_figures(shot)

    def _rider_to_shoot(self, shot: Shot, tank: Piece) -> Piece | None:
        """SA-094: fire that cannot hurt a tank brings its riders down, and takes them in turn."""
        table = self.table
        if shot.hands_of_fate or impact_against(table, shot.weapon, tank, shot.shooter.at):
            return None
        if riders_on(table, tank):
            self._riders[tank.id] = cycle(spill(table, tank))
        return next(self._riders[tank.id]) if tank.id in self._riders else None

    def _roll_to_hit(
        self, shot: Shot, targets: Sequence[tuple[Piece, int]]
    ) -> list[tuple[Piece, bool]]:
        """SA-070: the highest dice go to the first target. Also SA-064 and SA-075."""
        table, shooter, rules = self.table, shot.shooter, self.charts.shooting
        reasons = [
            hindrances(self.sight, shot, target, place, fleeing=self.parting)
            for place, (target, _) in enumerate(targets)
        ]
        dice = [
            (target, total_needed(table, why))
            for (target, count), why in zip(targets, reasons, strict=True)
            for _ in range(count)
        ]
        skill = marksmanship(table, shot)
        roll = Roll(
            table,
            "SA-071",
            f"to hit{''.join(f', {why.name}' for why in reasons[0])}",
            shooter,
            len(dice),
            modifiers=skill,
        )
        pitiful = is_figure(shooter) and shooter[t.REP] == rules.pitiful_rep
        if len(dice) == 1 and not pitiful:
            return [(dice[0][0], bool(roll.at_least(dice[0][1])))]

        def scored(faces: tuple[int, ...]) -> list[bool]:
            return [
                face + net(skill) >= needed
                for face, (_, needed) in zip(reversed(faces), dice, strict=True)
            ]

        faces = roll.faces(
            lambda faces: (
                f"{sum(scored(faces))} hit, needing {'/'.join(str(needed) for _, needed in dice)}"
            )
        )
        hits = [
            hit
            or (
                pitiful
                and face == 6
                and chance(table, "SA-075", "for a pitiful shot", shooter, rules.pitiful_rep)
            )
            for face, hit in zip(reversed(faces), scored(faces), strict=True)
        ]
        if not is_structure(shooter):
            fed = shooter[t.ASSET] == shot.weapon and crew_of(table, shooter)
            if faces.count(1) >= (rules.ones_with_loader if fed else rules.ones_to_empty):
                table.set(shooter, t.EMPTY, (*shooter[t.EMPTY], shot.weapon))
        return [(target, hit) for (target, _), hit in zip(dice, hits, strict=True)]

    def _at_figures(self, shot: Shot) -> None:
        table, shooter = self.table, shot.shooter
        rank = weapon_rank(
            table, shot.weapon, sum(dice for _, dice in shot.targets) * is_structure(shooter)
        )
        for target, hit in self._roll_to_hit(shot, shot.targets):
            impact = impact_against(table, shot.weapon, target)
            if hit:
                self.harm.hit(target, impact, shooter, rank, weapon=shot.weapon)
            else:
                self.harm.miss(target, shooter, rank, weapon=shot.weapon)
            self._provoke(shooter, target)

    def _provoke(self, shooter: Piece, target: Piece) -> None:
        """SA-125."""
        if is_vehicle(shooter) and is_bug(self.table, target):
            self.table.set(self.table.units[target.unit], t.PROVOKED_BY, shooter.id)

    def _at_spot(self, shot: Shot, aim: Point) -> None:
        """SA-079: the figure nearest the spot sets the number to hit."""
        table, shooter = self.table, shot.shooter
        near = [
            p
            for p in caught_in(table, aim, weapon_named(table, shot.weapon).blast)
            if is_figure(p) and is_fit(p)
        ]
        if near:
            hit = self._roll_to_hit(shot, [(nearest_to(aim, near), 1)])[0][1]
        else:
            hurried = shot.snap or (shooter[t.FAST] and not has_attribute(table, shooter, "agile"))
            needed = total_needed(table, modifiers(("hurried", 2 * hurried)))
            hit = bool(
                Roll(
                    table, "SA-071", "to hit", shooter, modifiers=marksmanship(table, shot)
                ).at_least(needed)
            )
        for figure in near:
            self._provoke(shooter, figure)
        (explode if hit else near_miss)(self.harm, shot.weapon, aim, shooter)
        for area in table.terrain.at(aim) if hit else ():
            impact = area[t.DESIGN] and impact_on(
                weapon_named(table, shot.weapon).anti_vehicle, area[t.ARMOUR]
            )
            if impact:
                reduce_structure(self.harm, area, impact, shooter)

    def _placed_bonus(self, shot: Shot, target: Piece) -> int:
        """SA-110."""
        weapon = weapon_named(self.table, shot.weapon)
        placed = weapon.thrown and weapon.one_shot and within(shot.shooter, target, ONE // 4)
        return self.charts.shooting.placed_satchel * placed

    def _at_vehicle(self, shot: Shot, vehicle: Piece) -> None:
        table, shooter = self.table, shot.shooter
        table.set(vehicle, t.UNDER_FIRE, not is_played(table, vehicle.side))
        if shot.hands_of_fate:
            lucky = Roll(table, "SA-107", "for the Hands of Fate", shooter, 2).at_most(1) == 2
            penetrate(self.harm, vehicle, self.charts.vehicles.fate_impact * lucky, shooter)
            return
        impact = impact_against(table, shot.weapon, vehicle, shooter.at)
        if impact is None:
            return
        if is_vehicle(shooter) and not is_main_gun(table, shooter, shot.weapon):
            if self._roll_to_hit(shot, [(vehicle, 1)])[0][1]:
                penetrate(self.harm, vehicle, impact, shooter)
            return
        rule, rep = gunnery(self.sight, shot, vehicle)
        passed = pass_dice(table, rule, pool_purpose("to hit", rep), shooter, net(rep))
        face, by_vehicle = hull_face(vehicle, shooter.at), is_vehicle(shooter)
        if not passed or (passed == 1 and by_vehicle and self.sight.in_cover(vehicle, shooter.at)):
            return
        leave_burning(table, shot.weapon, vehicle.at, shooter)
        glancing = passed == 1 and (face == "front" or (face == "rear" and not by_vehicle))
        penetrate(
            self.harm, vehicle, impact + self._placed_bonus(shot, vehicle) - glancing, shooter
        )

    def _at_structure(self, shot: Shot, structure: Piece) -> None:
        table, impact = self.table, impact_against(self.table, shot.weapon, structure)
        if shot.suppresses or not impact:
            self._suppressing.setdefault(structure.id, []).append(
                (shot.shooter, sum(dice for _, dice in shot.targets))
            )
        elif self._roll_to_hit(shot, [(structure, 1)])[0][1]:
            leave_burning(table, shot.weapon, structure.at, shot.shooter)
            reduce_structure(
                self.harm,
                table.areas[structure[t.SITE]],
                impact + self._placed_bonus(shot, structure),
                shot.shooter,
            )

    def suppress_structures(self) -> None:
        for key, fire in self._suppressing.items():
            if is_up(structure := self.table.pieces[key]):
                suppress(
                    self.harm,
                    structure,
                    sum(dice for _, dice in fire),
                    [shooter for shooter, _ in fire],
                )


def gunnery(sight: Sight, shot: Shot, vehicle: Piece) -> tuple[str, tuple[Modifier, ...]]:
    """The rule for a shot at a vehicle, and what makes up the Rep that it is taken on."""
    table, shooter = sight.table, shot.shooter
    rep = ("Rep", shooter[t.REP] + shot.rep_shift)
    if is_vehicle(shooter):
        return "SA-099", modifiers(
            rep,
            (
                "long range",
                -(not within(shooter, vehicle, table.scenario.charts.vehicles.long_range)),
            ),
        )
    far = not within(shooter, vehicle, range_of(table, shooter, shot.weapon, vehicle) // 2)
    return "SA-101", modifiers(
        rep, ("over half range", -far), ("target in cover", -sight.in_cover(vehicle, shooter.at))
    )


def estimate_fire(table: Battle, shots: Sequence[Shot]) -> Estimate:
    """The first shot's numbers, and how much is fired in all."""
    summary = (
        f"{len(shots)} weapons, {sum(dice for shot in shots for _, dice in shot.targets)} dice"
    )
    if not shots or not shots[0].targets:
        return Estimate(summary=summary)
    shot, sight = shots[0], Sight(table)
    target = shot.targets[0][0]
    if is_vehicle(target) and (
        is_figure(shot.shooter) or is_main_gun(table, shot.shooter, shot.weapon)
    ):
        rep = gunnery(sight, shot, target)[1]
        return Estimate(needed=net(rep), modifiers=rep, summary=summary)
    return Estimate(
        needed=total_needed(table, hindrances(sight, shot, target)),
        modifiers=marksmanship(table, shot),
        summary=summary,
    )
