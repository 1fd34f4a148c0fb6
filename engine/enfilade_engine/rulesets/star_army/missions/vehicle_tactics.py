"""How non-player transports and tanks move (SA-153, SA-154)."""

from enfilade_engine.kernel import (
    Piece,
    Point,
    Procedure,
    bearing,
    distance,
    edge_point,
    in_arc,
    inward,
    offset,
    path_length,
    within,
)
from enfilade_engine.rulesets.star_army import terms as t
from enfilade_engine.rulesets.star_army.battle.crews import fate_shot, tempts_fate
from enfilade_engine.rulesets.star_army.battle.dice import (
    pass_dice,
)
from enfilade_engine.rulesets.star_army.battle.driving import Driver
from enfilade_engine.rulesets.star_army.battle.ducking import way_to_cover
from enfilade_engine.rulesets.star_army.battle.figures import (
    fighters,
    foes,
    is_figure,
    is_up,
    model,
    nearest_to,
)
from enfilade_engine.rulesets.star_army.battle.going import (
    ground_for,
)
from enfilade_engine.rulesets.star_army.missions.objectives import leave_by, within_reach_of_edge
from enfilade_engine.rulesets.star_army.missions.tactics import Tactics
from enfilade_engine.rulesets.star_army.scenario import Battle


def should_unload(table: Battle, vehicle: Piece) -> bool:
    reach = table.scenario.charts.contacts.diversion
    return table.sides[vehicle.side][t.TACTICS] == "defend" or any(
        within(vehicle, foe, reach) for foe in foes(table, vehicle.side)
    )


class VehicleTactics(Tactics):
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
        if table.passengers(vehicle) and should_unload(table, vehicle):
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
