"""The book's tactics for a side that nobody plays (SA-147 to SA-154, SA-181)."""

from collections.abc import Sequence
from itertools import islice

from enfilade_engine.kernel import (
    ONE,
    Piece,
    Placed,
    Point,
    Procedure,
    Roll,
    bearing,
    distance,
    divide_up,
    edge_point,
    gap_to_outline,
    has_room,
    in_arc,
    modifiers,
    net,
    offset,
    path_length,
    towards,
    within,
)
from enfilade_engine.rulesets.star_army import terms as t
from enfilade_engine.rulesets.star_army.battle.activation import Activation
from enfilade_engine.rulesets.star_army.battle.aiming import Shot, open_targets, plan_fire
from enfilade_engine.rulesets.star_army.battle.charging import Runs
from enfilade_engine.rulesets.star_army.battle.crews import fate_shot, tempts_fate
from enfilade_engine.rulesets.star_army.battle.damage import put_down
from enfilade_engine.rulesets.star_army.battle.dice import (
    MOST_PASSES,
    chance,
    pass_dice,
    pool_purpose,
)
from enfilade_engine.rulesets.star_army.battle.driving import Driver
from enfilade_engine.rulesets.star_army.battle.ducking import way_to_cover
from enfilade_engine.rulesets.star_army.battle.fight import Fight
from enfilade_engine.rulesets.star_army.battle.figures import (
    ASSISTANT,
    among,
    fighters,
    foes,
    head_count,
    is_figure,
    is_retrieving,
    is_structure,
    is_up,
    is_vehicle,
    model,
    nearest_to,
    sorted_into,
    troops_of,
)
from enfilade_engine.rulesets.star_army.battle.going import (
    can_stand,
    ground_for,
    others_than,
    shelters,
    way_to,
)
from enfilade_engine.rulesets.star_army.battle.groups import Group, group_of, main_body
from enfilade_engine.rulesets.star_army.battle.sight import Sight, approach
from enfilade_engine.rulesets.star_army.battle.transport import get_out
from enfilade_engine.rulesets.star_army.battle.weapons import (
    crew_of,
    has_thrown_this_turn,
    is_loader,
)
from enfilade_engine.rulesets.star_army.missions.intelligence import disclose_investment
from enfilade_engine.rulesets.star_army.missions.objectives import leave_by, within_reach_of_edge
from enfilade_engine.rulesets.star_army.missions.sections import far_edge, inward
from enfilade_engine.rulesets.star_army.scenario import Battle

_ODDS = 2
_PLACES_TRIED = 3


def non_player_acts(fight: Fight, group: Group) -> Procedure[None]:
    act = Activation(fight, group)
    if group[0].carrier:
        carrier = fight.table.pieces[group[0].carrier]
        if (
            not is_vehicle(carrier)
            or not carrier[t.STOPPED]
            or not _should_unload(fight.table, carrier)
        ):
            return
        yield from get_out(act, group)
    if act.able:
        yield from (_Crew(act) if is_vehicle(group[0]) else _Infantry(act)).play()
    act.finish()


def _should_unload(table: Battle, vehicle: Piece) -> bool:
    reach = table.scenario.charts.contacts.diversion
    return table.sides[vehicle.side][t.TACTICS] == "defend" or any(
        within(vehicle, foe, reach) for foe in foes(table, vehicle.side)
    )


class _Tactics:
    def __init__(self, act: Activation) -> None:
        self.act, self.table, self.rules = act, act.table, act.fight.charts.contacts
        self.side, self.leader = act.table.sides[act.side], act.group[0]
        self.own_mission = act.table.units[self.leader.unit][t.OWN_TACTICS]
        self.enemies = foes(act.table, act.side)

    @property
    def mission(self) -> str:
        return self.own_mission or self.side[t.TACTICS]

    @property
    def outnumbers(self) -> bool:
        return head_count(self.table, self.side.id) >= _ODDS * head_count(
            self.table, self.table.opponent(self.side.id).id
        )

    def sees_enemy(self) -> bool:
        sight = Sight(self.table)
        return any(
            sight.sees(piece, foe, turning=True) for piece in self.act.able for foe in self.enemies
        )

    def diverted_to(self) -> Piece | None:
        """SA-181: the enemy that draws an attacker from its objective, if any does."""
        leader, enemies = self.leader, self.enemies
        passed = pass_dice(self.table, "SA-181", "to pursue the objective", leader, leader[t.REP])
        near = [foe for foe in enemies if within(leader, foe, self.rules.diversion)]
        flanking = [foe for foe in near if approach(leader, foe.at, foe.at) != "front"]
        drawn = (
            enemies
            if not passed
            else (flanking if is_vehicle(leader) else near)
            if passed == 1 and flanking
            else []
        )
        return nearest_to(leader.at, drawn) if drawn else None

    def objective(self) -> tuple[Piece | None, str]:
        """The enemy to go for, or else the edge to leave by."""
        if self.mission == "patrol" or self.side[t.AFTER_CONTACT]:
            self._patrol()
        if self.mission in ("patrol", "withdraw"):
            return None, far_edge(
                self.table, self.side.id
            ) if self.mission == "patrol" else self.side.edge
        if self.mission == "attack" and not self.own_mission:
            if self.enemies and (diversion := self.diverted_to()):
                return diversion, ""
            if self.side[t.AIM] == "exit":
                return None, far_edge(self.table, self.side.id)
        quarry = [
            foe for foe in self.enemies if is_vehicle(foe) == is_vehicle(self.leader)
        ] or self.enemies
        return (nearest_to(self.leader.at, quarry) if quarry else None), ""

    def _patrol(self) -> None:
        """SA-152."""
        table, side = self.table, self.side
        if side[t.AFTER_CONTACT] and not self.enemies:
            table.set(side, t.TACTICS, side[t.AFTER_CONTACT])
            table.clear(side, t.AFTER_CONTACT)
        elif side[t.TACTICS] == "patrol" and self.sees_enemy():
            disclose_investment(table, side)
            passed = pass_dice(
                table,
                "SA-152",
                "on meeting the enemy",
                side,
                side[t.INVESTMENT],
                2 + self.outnumbers,
            )
            table.set(side, t.TACTICS, "defend" if passed else "withdraw")
            table.set(side, t.AFTER_CONTACT, ("", "withdraw", "patrol")[passed])

    def open_fire(self, preferred: Piece | None) -> Procedure[None]:
        act = self.act
        if aims := act.aims():
            targets = sorted(
                open_targets(self.table, act.side),
                key=lambda foe: (foe is not preferred, distance(aims[0].shooter.at, foe.at)),
            )
            shots: list[Shot] = []
            for unit in sorted_into(targets, lambda foe: foe.unit):
                shots += plan_fire(
                    [
                        aim
                        for aim in aims
                        if not among(aim.shooter, (shot.shooter for shot in shots))
                    ],
                    unit[0],
                )
            yield from act.fire(shots)


class _Infantry(_Tactics):
    def play(self) -> Procedure[None]:
        act, table = self.act, self.table
        if act.engaged:
            yield from act.fight_on()
            return
        for figure in act.able:
            put_down(table, figure)
            if patients := act.patients(figure):
                yield from act.treat(figure, nearest_to(figure.at, patients))
        yield from act.pop_up()
        act.reload([figure for figure in act.able if figure[t.EMPTY]])
        self.enemies = foes(table, act.side)
        if not act.able:
            return
        self.leader = act.able[0]
        target, edge = self.objective()
        if squad := main_body(table, act.able):
            yield from act.head_for(
                act.movers, towards(squad.at, self.leader.at, self.rules.spacing)
            )
        elif edge:
            yield from self._make_for(edge)
        elif target and (victim := self._worth_charging(target)):
            yield from act.charge(victim)
        elif target:
            yield from (self._attack if self.mission == "attack" else self._defend)(target)
        if target and is_up(target):
            for figure in act.able:
                table.turn(figure, bearing(figure.at, target.at))
        yield from self.open_fire(target)

    def _worth_charging(self, target: Piece) -> Piece | None:
        """An attacker charges whoever is close. A defender charges only to retake a position."""
        table, sight, chargers = self.table, Sight(self.table), self.act.chargers
        victims = (
            [target]
            if self.mission == "attack"
            else [
                foe
                for foe in self.enemies
                if any(area.kind == t.POSITION.name for area in table.terrain.at(foe.at))
            ]
        )
        reach = self.act.fight.charts.ranges.charge
        return next(
            (
                foe
                for foe in victims
                if not is_structure(foe)
                and any(
                    within(p, foe, reach) and sight.sees(p, foe, turning=True) for p in chargers
                )
            ),
            None,
        )

    def _make_for(self, edge: str) -> Procedure[None]:
        act, table = self.act, self.table
        if leavers := within_reach_of_edge(act, edge):
            yield from leave_by(act, leavers, edge)
        elif self.mission != "withdraw" or not (
            yield from self._take_cover(
                act.movers, edge_point(table, edge, self.leader.at), closer=True
            )
        ):
            yield from act.head_for(
                act.movers, edge_point(table, edge, self.leader.at), fast=self.mission == "attack"
            )

    def _roll(self, rule: str, *, in_cover: bool = False) -> int:
        pool = modifiers(("in cover", in_cover), ("twice the numbers", self.outnumbers))
        return pass_dice(
            self.table,
            rule,
            pool_purpose("for tactics", pool),
            self.leader,
            self.leader[t.REP],
            2 + net(pool),
        )

    def _has_odds(self, target: Piece) -> bool:
        return len(self.act.able) >= _ODDS * len(group_of(self.table, target))

    def _attack(self, target: Piece) -> Procedure[None]:
        """SA-149."""
        act, passed, odds = self.act, self._roll("SA-149"), self._has_odds(target)
        if passed == MOST_PASSES and odds:
            yield from self._encircle(target, "SA-149", needs_cover=False)
        elif (passed == 1 and odds) or not self.sees_enemy():
            self._set_up_weapons(target)
            yield from act.head_for(
                act.movers, towards(target.at, self.leader.at, 2 * ONE), fast=True
            )
        elif passed == MOST_PASSES:
            self._set_up_weapons(target)
            if not (yield from self._take_cover(act.movers, target.at, closer=True)):
                act.go_prone(self._exposed(act.able, target))
        else:
            yield from self._stand(act.able, target, far_cover=not passed)

    def _defend(self, target: Piece) -> Procedure[None]:
        """SA-150."""
        act = self.act
        yield from self._lob_grenades()
        if not act.able or not is_up(target):
            return
        passed = self._roll(
            "SA-150", in_cover=2 * len(self._exposed(act.able, target)) < len(act.able)
        )
        dug_in = any(area.kind == t.POSITION.name for area in self.table.terrain.at(self.leader.at))
        if not dug_in and (flank := self._flank_of_the_line()):
            yield from act.head_for(act.movers, flank)
        elif passed == MOST_PASSES and self._has_odds(target) and not dug_in:
            yield from self._encircle(target, "SA-150", needs_cover=True)
        elif passed == 1:
            self._set_up_weapons(target)
            act.go_prone(self._exposed(act.able, target))
        else:
            yield from self._stand(act.able, target, far_cover=not passed)

    def _flank_of_the_line(self) -> Point | None:
        """Where a newcomer ties in to friends who hold a Defensive Position; None once it has."""
        table, friends = self.table, fighters(self.table, self.side.id)
        lines = [
            area
            for area in table.areas.values()
            if area.kind == t.POSITION.name and any(area.outline.contains(p.at) for p in friends)
        ]
        if not lines or any(
            gap_to_outline(self.leader, line.outline) <= 2 * self.rules.spacing for line in lines
        ):
            return None
        line = min(lines, key=lambda area: distance(self.leader.at, area.outline.centre)).outline
        facing, reach = (
            nearest_to(line.centre, friends).facing,
            distance(line.centre, line.points[0]) + self.rules.spacing,
        )
        flank = offset(
            line.centre,
            facing,
            0,
            -reach if chance(table, "SA-150", "for the left of the line", self.leader) else reach,
        )
        return (
            flank
            if can_stand(table, self.leader, flank)
            else offset(line.centre, facing, -self.rules.spacing)
        )

    def _lob_grenades(self) -> Procedure[None]:
        """SA-151."""
        table, shots = self.table, []
        for figure in self.act.unfired:
            name = (
                ""
                if is_retrieving(table, figure) or is_loader(table, figure)
                else troops_of(table, figure).grenade
            )
            near = [
                foe
                for foe in open_targets(table, figure.side)
                if is_figure(foe) and within(figure, foe, self.rules.grenade_range)
            ]
            if (
                name
                and near
                and not has_thrown_this_turn(figure)
                and (
                    figure[t.GRENADE_KIND] == name
                    or (
                        not figure[t.GRENADE]
                        and Roll(table, "SA-151", "to try a grenade", figure).at_least(6)
                    )
                )
            ):
                shots.append(Shot(figure, name, spot=nearest_to(figure.at, near).at))
        yield from self.act.fire(shots)

    def _exposed(self, figures: Sequence[Piece], target: Piece) -> list[Piece]:
        sight = Sight(self.table)
        return [
            figure for figure in figures if is_up(figure) and not sight.in_cover(figure, target.at)
        ]

    def _set_up_weapons(self, target: Piece) -> None:
        sight = Sight(self.table)
        for gunner in self.act.gunners_to_set_up:
            if among(gunner, self.act.able) and sight.sees(gunner, target, turning=True):
                self.act.set_up_weapon(gunner, hasty=self.act.is_fully_crewed(gunner))
        emplaced = [figure for figure in self.act.able if figure[t.EMPLACED]]
        self.act.fight.halted.update(
            p.id for gunner in emplaced for p in (gunner, *crew_of(self.table, gunner))
        )

    def _stand(
        self, figures: Sequence[Piece], target: Piece, *, far_cover: bool = False
    ) -> Procedure[None]:
        """Those in the open make for cover. With none near they drop, or run for some farther."""
        act, table, at = self.act, self.table, target.at
        exposed = [figure for figure in self._exposed(figures, target) if act.left(figure)]
        if exposed and not (yield from self._take_cover(exposed, at)):
            if far_cover and (distant := shelters(table, exposed[0].at, table.state.width)):
                yield from act.head_for(exposed, distant[0])
            else:
                act.go_prone(exposed)
        if is_up(target):
            self._set_up_weapons(target)

    def _take_cover(
        self, figures: Sequence[Piece], goal: Point, *, closer: bool = False
    ) -> Procedure[bool]:
        """SA-148: cover before concealment, and as far apart as the ground allows."""
        table, sight = self.table, Sight(self.table)
        taken: list[Placed] = [*others_than(table, *figures)]
        runs: Runs = []
        for figure, concealing in (
            (figure, concealing) for figure in figures for concealing in (False, True)
        ):
            if runs and runs[-1][0] is figure:
                continue
            spots = [
                s
                for s in shelters(table, figure.at, self.act.left(figure), concealing=concealing)
                if not closer or distance(s, goal) < distance(figure.at, goal) - ONE
            ]
            spots.sort(
                key=lambda s: (
                    not sight.is_open(figure, s, goal),
                    any(distance(s, path[-1]) < self.rules.spacing for _, path in runs),
                )
            )
            good = (
                s
                for s in spots
                if (concealing or sight.cover_at(s, goal))
                and can_stand(table, figure, s)
                and has_room(figure.footprint(s), taken)
            )
            if path := next(
                filter(
                    None,
                    (
                        way_to(table, figure, spot, self.act.left(figure))
                        for spot in islice(good, _PLACES_TRIED)
                    ),
                ),
                None,
            ):
                taken.append(figure.footprint(path[-1]))
                runs.append((figure, path))
        yield from self.act.run(runs, facing=bearing(figures[0].at, goal) if runs else None)
        return bool(runs)

    def _encircle(self, target: Piece, rule: str, *, needs_cover: bool) -> Procedure[None]:
        """Half, with the support weapon, shoot from cover while the rest go round a flank."""
        act, table = self.act, self.table
        ranked = sorted(
            act.able, key=lambda p: (not p[t.ASSET], p[t.RANK] == ASSISTANT, -p[t.RANK])
        )
        base, flankers = ranked[: divide_up(len(ranked), 2)], ranked[divide_up(len(ranked), 2) :]
        heading, side = (
            bearing(self.leader.at, target.at),
            -1 if chance(table, rule, "for the left flank", self.leader) else 1,
        )
        flank = table.terrain.clamp(
            offset(target.at, heading, 0, side * act.fight.charts.ranges.charge // 2), ONE
        )
        for figure in flankers if any(p[t.RANK] == ASSISTANT for p in flankers) else ():
            table.set(figure, t.TEAM, f"{figure.unit}/fire-team")
        yield from self._stand(base, target)
        flankers = [figure for figure in flankers if among(figure, act.movers)]
        if not needs_cover:
            yield from act.head_for(flankers, flank, fast=True)
        elif not (yield from self._take_cover(flankers, flank, closer=True)) and is_up(target):
            yield from self._stand(flankers, target)


class _Crew(_Tactics):
    def play(self) -> Procedure[None]:
        table, vehicle, driver = self.table, self.leader, Driver(self.act)
        under_fire = vehicle[t.UNDER_FIRE]
        table.clear(vehicle, t.UNDER_FIRE)
        yield from self.act.pop_up()
        if not self.act.able:
            return
        self.enemies = foes(table, vehicle.side)
        target, edge = self.objective()
        if edge and within_reach_of_edge(self.act, edge):
            yield from leave_by(self.act, [vehicle], edge)
            return
        goal = edge_point(table, edge, vehicle.at) if edge else target.at if target else None
        if not model(table, vehicle).tank_class:
            yield from self._escort(driver, goal)
        elif goal:
            yield from self._manoeuvre(driver, goal, under_fire=under_fire, stand_off=not edge)
        if target and is_up(target) and driver.may("fire"):
            if not in_arc(
                vehicle.at, vehicle.facing, 2 * driver.rules.steering, target.at
            ) and driver.may("turn"):
                driver.turn(driver.steered(target.at, driver.widest_turn))
            if (
                driver.may("fire")
                and (shot := fate_shot(table, vehicle, target))
                and (yield from tempts_fate(table, vehicle))
            ):
                yield from self.act.fire([shot])
        if driver.may("fire"):
            yield from self.open_fire(target)

    def _manoeuvre(
        self, driver: Driver, goal: Point, *, under_fire: bool, stand_off: bool
    ) -> Procedure[None]:
        """SA-154."""
        table, vehicle = self.table, self.leader
        passed = pass_dice(table, "SA-154", "for tactics", vehicle, vehicle[t.REP])
        attacking = self.mission != "defend"
        reach = (
            driver.allowance()
            if passed and not attacking
            else self.act.fight.charts.ranges.duck_back
        )
        if (under_fire or not attacking) and (cover := way_to_cover(table, vehicle, goal, reach)):
            if len(cover) > 1:
                yield from self._drive(driver, cover[-1], reach, stop=True)
        elif attacking and passed:
            keep = (driver.rules.minimum_range + 2 * vehicle.base.radius) * stand_off
            yield from self._drive(
                driver,
                goal,
                min(
                    driver.allowance(by_road=driver.on_road) * passed // 2,
                    distance(vehicle.at, goal) - keep,
                ),
            )

    def _escort(self, driver: Driver, goal: Point | None) -> Procedure[None]:
        """SA-153: unarmed it hangs back from its infantry; armed it joins them."""
        table, vehicle = self.table, self.leader
        infantry = [*filter(is_figure, fighters(table, vehicle.side))]
        if table.passengers(vehicle) and _should_unload(table, vehicle):
            table.set(vehicle, t.STOPPED, True)
        elif goal and (table.passengers(vehicle) or not infantry):
            if model(table, vehicle).main_gun or table.passengers(vehicle):
                yield from self._drive(
                    driver, goal, distance(vehicle.at, goal) - self.rules.escort, stop=True
                )
        elif infantry:
            friend = nearest_to(vehicle.at, infantry).at
            forward = bearing(friend, goal) if goal else inward(table, vehicle.side)
            station = (
                offset(friend, forward, 0, self.rules.spacing)
                if model(table, vehicle).main_gun
                else offset(friend, forward, -self.rules.escort)
            )
            station = table.terrain.clamp(station, vehicle.base.radius)
            if distance(vehicle.at, station) > self.rules.spacing:
                yield from self._drive(driver, station, distance(vehicle.at, station), stop=True)

    def _drive(
        self, driver: Driver, goal: Point, farthest: int, *, stop: bool = False
    ) -> Procedure[None]:
        vehicle = self.leader
        if farthest <= 0:
            return
        way = ground_for(self.table, vehicle).head_for(vehicle.at, goal, farthest)
        aim = way[1] if len(way) > 1 else goal
        if not in_arc(vehicle.at, vehicle.facing, 2 * driver.rules.steering, aim) and driver.may(
            "turn"
        ):
            driver.turn(driver.steered(aim, driver.widest_turn))
        if driver.may("move"):
            line = (vehicle.at, driver.ahead_towards(aim))
            paths = [
                driver.ground(by_road=by_road).as_far_as(
                    line, min(farthest, driver.allowance(by_road=by_road))
                )
                for by_road in (False, True)[: 1 + driver.on_road]
            ]
            yield from driver.drive(max(paths, key=path_length), stop=stop)
