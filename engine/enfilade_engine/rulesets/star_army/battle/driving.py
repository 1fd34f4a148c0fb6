"""An active vehicle's two actions (SA-095 to SA-098, SA-108, SA-171)."""

from collections.abc import Iterator
from itertools import pairwise

from enfilade_engine.kernel import (
    ONE,
    Answer,
    Estimate,
    Facing,
    Ground,
    Number,
    Option,
    Path,
    Piece,
    Point,
    Procedure,
    Refusal,
    Route,
    Slot,
    ask,
    bearing,
    distance,
    edge_point,
    first_where,
    gap,
    in_arc,
    offset,
    path_length,
    split_path,
    towards,
    turn_between,
    within,
)
from enfilade_engine.rulesets.star_army import terms as t
from enfilade_engine.rulesets.star_army.battle.activation import Activation
from enfilade_engine.rulesets.star_army.battle.aiming import open_targets, plan_structure_fire
from enfilade_engine.rulesets.star_army.battle.armour import spill
from enfilade_engine.rulesets.star_army.battle.assaults import overrun
from enfilade_engine.rulesets.star_army.battle.crews import cross_country_speed, fate_shot
from enfilade_engine.rulesets.star_army.battle.dice import chance
from enfilade_engine.rulesets.star_army.battle.ducking import wounded_near
from enfilade_engine.rulesets.star_army.battle.fight import Fight
from enfilade_engine.rulesets.star_army.battle.figures import (
    foes,
    is_figure,
    is_up,
    is_vehicle,
    model,
    named_pieces,
    take_off,
)
from enfilade_engine.rulesets.star_army.battle.fire_orders import FireOrders
from enfilade_engine.rulesets.star_army.battle.going import going_of, ground_for
from enfilade_engine.rulesets.star_army.battle.infantry_orders import Goals
from enfilade_engine.rulesets.star_army.battle.orders import Order
from enfilade_engine.rulesets.star_army.battle.reactions import settle
from enfilade_engine.rulesets.star_army.battle.shooting import (
    BEFORE_REACTIONS,
    estimate_fire,
    fire_volley,
)
from enfilade_engine.rulesets.star_army.battle.sight import Sight
from enfilade_engine.rulesets.star_army.battle.slots import one_of, yes_or_no
from enfilade_engine.rulesets.star_army.battle.travel import blockers_for, show_themselves
from enfilade_engine.rulesets.star_army.scenario import Battle


def depth_into_table(table: Battle, side: str, at: Point) -> int:
    return distance(at, edge_point(table, table.sides[side].edge, at))


class Driver:
    """A turn and a move come out of one allowance."""

    def __init__(self, act: Activation) -> None:
        self.act, self.table, self.vehicle = act, act.table, act.group[0]
        self.rules, self.speed = (
            act.fight.charts.vehicles,
            cross_country_speed(act.table, act.group[0]),
        )
        self.taken: list[str] = []

    def may(self, action: str) -> bool:
        taken = [*self.taken, *["fire"] * bool(self.act.fired)]
        has_allowance = action == "fire" or self.act.left(self.vehicle) >= (
            self.turn_cost if action == "turn" else ONE // 4
        )
        return (
            bool(self.act.able)
            and action not in taken
            and len(taken) < self.rules.actions
            and has_allowance
        )

    @property
    def turn_cost(self) -> int:
        return self.speed // (4 if self.vehicle[t.STOPPED] else 2)

    @property
    def widest_turn(self) -> int:
        return 180 if self.vehicle[t.STOPPED] else self.rules.moving_turn

    def turn(self, facing: int) -> None:
        self.taken.append("turn")
        self.act.spent[self.vehicle.id] += self.turn_cost
        self.table.set(self.vehicle, t.STOPPED, True)
        self.table.turn(self.vehicle, facing)

    def steered(self, goal: Point, widest: int) -> int:
        """The heading closest to the goal's that is no more than `widest` off the present one."""
        swing = (bearing(self.vehicle.at, goal) - self.vehicle.facing + 180) % 360 - 180
        return (self.vehicle.facing + max(-widest, min(widest, swing))) % 360

    def ahead_towards(self, goal: Point) -> Point:
        return offset(
            self.vehicle.at,
            self.steered(goal, self.rules.steering - 1),
            distance(self.vehicle.at, goal),
        )

    def allowance(self, *, by_road: bool = False) -> int:
        left = self.act.left(self.vehicle)
        return (
            left * model(self.table, self.vehicle).road_speed // max(1, self.speed)
            if by_road
            else left
        )

    def ground(self, *, by_road: bool = False) -> Ground:
        return ground_for(
            self.table,
            self.vehicle,
            by_road=by_road,
            barred_by=blockers_for(self.table, self.vehicle, self.allowance(by_road=by_road)),
        )

    @property
    def on_road(self) -> bool:
        return any(
            going_of(self.table, area).road for area in self.table.terrain.at(self.vehicle.at)
        )

    def drive(
        self, path: Path, *, stop: bool = False, facing: int | None = None
    ) -> Procedure[None]:
        table, vehicle = self.table, self.vehicle
        self.taken.append("move")
        line = self.act.fight.charts.support.dismount_at
        unloads_at = (
            first_where(path, lambda at: depth_into_table(table, vehicle.side, at) >= line, ONE)
            if vehicle[t.LIFT]
            else None
        )
        yield from self.act.run(
            [(vehicle, path if unloads_at is None else split_path(path, unloads_at)[0])],
            facing=facing,
        )
        if is_up(vehicle):
            table.set(
                vehicle,
                t.STOPPED,
                stop or unloads_at is not None or vehicle.id in self.act.fight.halted,
            )
            if (
                unloads_at is not None
                and depth_into_table(table, vehicle.side, vehicle.at) >= line - 2 * ONE
            ):
                riders = spill(table, vehicle)
                stay_or_go(table, vehicle)
                yield from show_themselves(self.act.fight, riders)

    def can_overrun(self, target: Piece) -> bool:
        vehicle, reach = self.vehicle, self.allowance()
        if (
            not is_figure(target)
            or not within(vehicle, target, reach)
            or not in_arc(vehicle.at, vehicle.facing, 2 * self.rules.steering, target.at)
        ):
            return False
        return ground_for(self.table, vehicle).affords(
            (vehicle.at, towards(vehicle.at, target.at, gap(vehicle, target))), reach
        ) and Sight(self.table).sees(vehicle, target)

    def overrun(self, target: Piece) -> Procedure[None]:
        self.taken.append("move")
        start = self.vehicle.at
        yield from overrun(self.act.fight, self.vehicle, target, self.allowance())
        self.act.spent[self.vehicle.id] += distance(start, self.vehicle.at)
        yield from settle(self.act.fight)


def stay_or_go(table: Battle, vehicle: Piece) -> None:
    """SA-171: a truck or tank that has set its squad down may be wanted elsewhere."""
    side = table.sides[vehicle.side]
    table.clear(vehicle, t.LIFT)
    with table.secretly(side.id):
        stays = chance(table, "SA-171", "to stay", vehicle, side[t.INVESTMENT])
    if not stays:
        take_off(table, vehicle, "recalled", "SA-171")


class VehicleOrders:
    def __init__(self, act: Activation, goals: Goals) -> None:
        self.act, self.table, self.vehicle, self._goals = act, act.table, act.group[0], goals
        self.driver, self._fire = Driver(act), FireOrders(act)

    def orders(self) -> Iterator[Order]:
        driver, table, vehicle = self.driver, self.table, self.vehicle
        if not self.act.able:
            return
        if driver.may("move"):
            yield Order(
                Option(t.DRIVE, self._drive_slots, rule="SA-096"),
                lambda answer: driver.drive(answer.path("path"), stop=answer.one("stop") == "yes"),
            )
            if (most := driver.allowance() // 2 // ONE) > 0:
                yield Order(
                    Option(
                        t.REVERSE,
                        [Number("inches", 1, most, default=most), yes_or_no("stop")],
                        rule="SA-096",
                    ),
                    self._reverse,
                )
            if victims := [*filter(driver.can_overrun, open_targets(table, vehicle.side))]:
                option = Option(
                    t.OVERRUN,
                    [one_of("target", victims)],
                    rule="SA-108",
                    estimate=lambda _: Estimate(needed=vehicle[t.REP]),
                    trial=self._try_overrun,
                    assumes=BEFORE_REACTIONS,
                )
                yield Order(
                    option, lambda answer: driver.overrun(table.pieces[answer.one("target")])
                )
        if driver.may("turn"):
            aim = next(
                (driver.steered(goal, driver.widest_turn) for goal in self._goals(self.act)),
                vehicle.facing,
            )
            yield Order(
                Option(
                    t.TURN, [Facing("facing", default=aim)], rule="SA-096", check=self._check_turn
                ),
                lambda answer: driver.turn(answer.number("facing")),
            )
        if driver.may("fire"):
            yield from self._fire.orders()
            yield from self._fate_orders()
        if vehicle[t.DUCKED]:
            yield Order(Option(t.POP_UP, rule="SA-104"), lambda _: self.act.pop_up())
        if not vehicle[t.STOPPED]:
            yield Order(
                Option(t.STOP, rule="SA-096"),
                lambda _: table.set(vehicle, t.STOPPED, True),
                minor=True,
            )
        elif model(table, vehicle).capacity and (wounded := wounded_near(table, vehicle, ONE)):
            yield Order(
                Option(t.PICK_UP, [one_of("target", wounded)], rule="SA-017"),
                lambda answer: table.carry(table.pieces[answer.one("target")], vehicle),
            )

    def _try_overrun(self, table: Battle, answer: Answer) -> Procedure[None]:
        return overrun(
            Fight(table),
            table.pieces[self.vehicle.id],
            table.pieces[answer.one("target")],
            self.driver.allowance(),
        )

    def _drive_slots(self, answer: Answer) -> Iterator[Slot]:
        driver, vehicle = self.driver, self.vehicle
        yield one_of("by", ["country", "road"][: 1 + driver.on_road])
        by_road = answer.one("by") == "road"

        def check(path: Path) -> None:
            if len(path) < 2 or any(
                turn_between(vehicle.facing, bearing(a, b)) > driver.rules.steering
                for a, b in pairwise(path)
            ):
                raise Refusal(
                    "too-sharp",
                    f"A vehicle drives within {driver.rules.steering} degrees of its facing.",
                )

        hints = [driver.ahead_towards(goal) for goal in self._goals(self.act)]
        yield Route(
            "path",
            driver.ground(by_road=by_road),
            vehicle.at,
            driver.allowance(by_road=by_road),
            check,
            hints,
        )
        yield yes_or_no("stop", "yes" if self.table.passengers(vehicle) else "no")

    def _reverse(self, answer: Answer) -> Procedure[None]:
        vehicle, driver = self.vehicle, self.driver
        path = driver.ground().as_far_as(
            (vehicle.at, offset(vehicle.at, vehicle.facing, -answer.number("inches") * ONE)),
            driver.allowance() // 2,
        )
        self.act.spent[vehicle.id] += path_length(path)
        yield from driver.drive(path, stop=answer.one("stop") == "yes", facing=vehicle.facing)

    def _check_turn(self, answer: Answer) -> None:
        if turn_between(self.vehicle.facing, answer.number("facing")) > self.driver.widest_turn:
            raise Refusal(
                "too-sharp", f"A moving vehicle turns by {self.driver.widest_turn} degrees at most."
            )

    def _fate_orders(self) -> Iterator[Order]:
        shots = {
            foe.id: shot
            for foe in foes(self.table, self.vehicle.side)
            if is_vehicle(foe) and (shot := fate_shot(self.table, self.vehicle, foe))
        }
        if shots:
            option = Option(
                t.HANDS_OF_FATE,
                [one_of("target", named_pieces(self.table, shots))],
                rule="SA-107",
                estimate=lambda _: Estimate(needed=1, summary="Both dice must be ones"),
                assumes=BEFORE_REACTIONS,
                trial=lambda table, answer: fire_volley(
                    Fight(table), [shots[answer.one("target")].on(table)]
                ),
            )
            yield Order(option, lambda answer: self.act.fire([shots[answer.one("target")]]))


def structure_acts(fight: Fight, structure: Piece) -> Procedure[None]:
    """SA-113, SA-116: it recovers, and opens fire without causing In Sight."""
    table = fight.table
    table.clear(structure, t.SUPPRESSED)
    if shots := plan_structure_fire(table, structure):
        fire = Option(
            t.FIRE,
            estimate=lambda _: estimate_fire(table, shots),
            assumes=BEFORE_REACTIONS,
            trial=lambda other, _: fire_volley(Fight(other), [shot.on(other) for shot in shots]),
        )
        answer = yield from ask(
            table,
            structure,
            "orders",
            f"Open fire from {structure.name}?",
            [Option(t.HOLD_FIRE), fire],
            rule="SA-113",
        )
        if answer.verb is t.FIRE:
            yield from fire_volley(fight, shots)
            yield from settle(fight)
