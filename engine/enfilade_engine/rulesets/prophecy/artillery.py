"""Artillery strikes and their spotters. PW-53 to PW-58."""

from collections.abc import Iterator, Sequence

from enfilade_engine.kernel import (
    Answer,
    Estimate,
    Facing,
    OneOf,
    Point,
    Procedure,
    Refusal,
    Slot,
    Spot,
    Unit,
    bearing,
    rectangle,
)
from enfilade_engine.rulesets.prophecy import terms as t
from enfilade_engine.rulesets.prophecy.fieldworks import lay_minefield, lay_smoke
from enfilade_engine.rulesets.prophecy.fire_values import aspect_of, fire_value
from enfilade_engine.rulesets.prophecy.firing import (
    AS_DECLARED,
    Shot,
    declare,
    is_able_to_fire,
    is_artillery,
    is_fair_game,
    shoot,
    targets_for,
)
from enfilade_engine.rulesets.prophecy.morale import reaction_of
from enfilade_engine.rulesets.prophecy.orders import (
    Order,
    affords,
    cost_for,
    costing,
    pay,
    unit_order,
)
from enfilade_engine.rulesets.prophecy.scenario import Battle
from enfilade_engine.rulesets.prophecy.sight import Survey
from enfilade_engine.rulesets.prophecy.units import flight, in_play, is_on_table, is_working


class Battery:
    """The missions open to one battalion's guns."""

    def __init__(self, survey: Survey, activated: Sequence[Unit]) -> None:
        self.survey, self.table = survey, survey.table
        self.guns = [unit for unit in activated if may_strike(self.table, unit)]
        self.spotters = [unit for unit in activated if self.guns and _may_spot(self.table, unit)]

    def orders(self) -> list[Order]:
        table, observed = self.table, [gun for gun in self.guns if self._observers(gun)]
        strike = unit_order(
            table,
            t.STRIKE,
            "PW-53",
            [gun for gun in observed if any(self._targets(gun))],
            self._order,
            self._strike_slots,
            estimate=self._estimate,
            trial=_trial,
            assumes=AS_DECLARED,
        )
        counter_battery = unit_order(
            table,
            t.COUNTER_BATTERY,
            "PW-58",
            [gun for gun in self.guns if self._batteries(gun)],
            self._order,
            lambda gun, answer: [OneOf("target", self._batteries(gun))],
            estimate=self._estimate,
            trial=_trial,
            assumes=AS_DECLARED,
        )
        free = [gun for gun in observed if reaction_of(table, gun).must != "answer-fire"]
        mines, smoke = (
            unit_order(
                table, verb, rule, free, self._order, self._area_slots, estimate=self._estimate
            )
            for verb, rule in ((t.LAY_MINES, "PW-56"), (t.LAY_SMOKE, "PW-57"))
        )
        return strike + counter_battery + mines + smoke

    def _cost(self, gun: Unit, observer: str) -> int:
        table, cost = self.table, strike_cost(self.table, gun)
        if observer in ("", gun.id):
            return cost
        return cost + cost_for(table, table.units[observer], table.scenario.charts.spotting_cost)

    def _observers(self, gun: Unit) -> list[Unit]:
        others = [
            s
            for s in self.spotters
            if s is not gun and affords(self.table, gun, self._cost(gun, s.id))
        ]
        return others if gun[t.OFF_TABLE] else [gun, *others]

    def _observers_of(self, gun: Unit, target: Unit) -> Iterator[Unit]:
        for observer in self._observers(gun):
            if not self.survey.sees(observer, target):
                continue
            if observer is not gun:
                if not flight(self.table, target) and is_fair_game(self.table, gun, target):
                    yield observer
            elif any(target is allowed for allowed in targets_for(self.survey, gun)):
                yield observer

    def _targets(self, gun: Unit) -> Iterator[Unit]:
        return (
            enemy for enemy in self.survey.enemies_of(gun) if any(self._observers_of(gun, enemy))
        )

    def _batteries(self, gun: Unit) -> list[Unit]:
        enemies = in_play(self.table, self.table.opponent(gun.side).id)
        return [
            enemy for enemy in enemies if enemy[t.TRACKED] and is_fair_game(self.table, gun, enemy)
        ]

    def _strike_slots(self, gun: Unit, answer: Answer) -> Iterator[Slot]:
        yield OneOf("target", list(self._targets(gun)), rule="PW-54")
        observers = list(self._observers_of(gun, self.table.units[answer.one("target")]))
        yield OneOf("observer", observers, default=observers[0].id, rule="PW-54")

    def _area_slots(self, gun: Unit, answer: Answer) -> Iterator[Slot]:
        observers = self._observers(gun)
        yield OneOf("observer", observers, default=observers[0].id, rule="PW-54")
        spotter = self.survey.stance(self.table.units[answer.one("observer")])

        def require_sight(at: Point) -> None:
            if not spotter.sees_point(at):
                raise Refusal("no-sight", f"{spotter.unit.name} cannot see that point.", "PW-54")

        enemies = [self.survey.stance(enemy).at for enemy in self.survey.enemies_of(gun)]
        yield Spot("at", self.table.outline, check=require_sight, hints=enemies)
        yield Facing("facing", default=bearing(spotter.at, answer.point("at")))

    def _estimate(self, gun: Unit, answer: Answer) -> Estimate:
        table, shot = self.table, _shot(answer)
        cost = self._cost(gun, shot.observer)
        if not shot.target:
            return costing(cost)
        aspect = aspect_of(table, table.units[shot.target], table.units.get(shot.observer))
        return fire_value(table, gun, aspect).estimate(cost)

    def _order(self, gun: Unit, answer: Answer) -> None:
        table, shot = self.table, _shot(answer)
        pay(table, gun, self._cost(gun, shot.observer))
        table.add(gun, t.STRIKES)
        if shot.observer not in ("", gun.id):
            table.set(table.units[shot.observer], t.SPOTTING, True)
        declare(table, gun, shot)


def strike_cost(table: Battle, gun: Unit) -> int:
    return cost_for(table, gun, table.scenario.charts.strike_costs[gun[t.STRIKES]])


def may_strike(table: Battle, unit: Unit) -> bool:
    if not is_artillery(table, unit) or unit[t.STRIKES] >= len(table.scenario.charts.strike_costs):
        return False
    searched = unit[t.FIRED] and not unit[t.STRIKES]
    return (
        not searched
        and is_able_to_fire(table, unit)
        and affords(table, unit, strike_cost(table, unit))
    )


def _may_spot(table: Battle, unit: Unit) -> bool:
    engaged = unit[t.FIRED] or unit[t.ATTACKERS] or unit[t.EARLIER_ATTACKERS]
    return not (engaged or is_working(unit) or unit[t.LEAVING]) and is_on_table(table, unit)


def _shot(answer: Answer) -> Shot:
    given = answer.arguments
    at = given.get("at", Point(0, 0))
    return Shot(
        answer.verb.name,
        given.get("target", ""),
        given.get("observer", ""),
        at.x,
        at.y,
        given.get("facing", 0),
    )


def _trial(view: Battle, answer: Answer) -> Procedure[None]:
    shot = _shot(answer)
    yield from shoot(view, answer.one("unit"), shot.target, shot.observer)


def fire_mines(table: Battle, gun: Unit, shot: Shot) -> None:
    at = Point(shot.x, shot.y)
    table.attack(gun, "mine-laying rounds", at, "PW-56")
    lay_minefield(table, at, shot.facing)


def fire_smoke(table: Battle, gun: Unit, shot: Shot) -> None:
    charts, at = table.scenario.charts, Point(shot.x, shot.y)
    table.attack(gun, "smoke rounds", at, "PW-57")
    lay_smoke(
        table,
        rectangle(at, charts.smoke_length, charts.smoke_width, shot.facing),
        rounds=2 * charts.smoke_turns,
    )
