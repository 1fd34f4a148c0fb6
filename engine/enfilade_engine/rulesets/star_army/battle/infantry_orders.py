"""What a player may tell active infantry to do."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from functools import partial

from enfilade_engine.kernel import (
    ONE,
    TOUCHING,
    Answer,
    Estimate,
    Facing,
    Number,
    Option,
    Path,
    Piece,
    Point,
    Procedure,
    Refusal,
    Route,
    Slot,
    Spot,
    Verb,
    distance,
    final_heading,
    gap,
    path_length,
    stop_where_free,
    towards,
)
from enfilade_engine.rulesets.star_army import terms as t
from enfilade_engine.rulesets.star_army.battle.activation import Activation, jump_range
from enfilade_engine.rulesets.star_army.battle.casualty_orders import casualty_orders
from enfilade_engine.rulesets.star_army.battle.charging import charge_pools, most_fast_move
from enfilade_engine.rulesets.star_army.battle.fight import Fight
from enfilade_engine.rulesets.star_army.battle.figures import (
    among,
    foes,
    is_figure,
    is_structure,
    named_pieces,
    nearest_to,
)
from enfilade_engine.rulesets.star_army.battle.fire_orders import FireOrders
from enfilade_engine.rulesets.star_army.battle.going import can_stand, ground_for, others_than
from enfilade_engine.rulesets.star_army.battle.groups import (
    group_of,
    main_body,
    soldiers_rep,
)
from enfilade_engine.rulesets.star_army.battle.melee import melee_pool
from enfilade_engine.rulesets.star_army.battle.orders import Order, chosen
from enfilade_engine.rulesets.star_army.battle.posture_orders import posture_orders
from enfilade_engine.rulesets.star_army.battle.slots import ids_of, one_of, some_of, yes_or_no
from enfilade_engine.rulesets.star_army.battle.transport import boarding_orders, disembark_orders
from enfilade_engine.rulesets.star_army.battle.travel import keep_station
from enfilade_engine.rulesets.star_army.battle.weapon_orders import weapon_orders
from enfilade_engine.rulesets.star_army.scenario import Battle

Goals = Callable[[Activation], Sequence[Point]]


class InfantryOrders:
    def __init__(self, act: Activation, goals: Goals) -> None:
        self.act, self.table, self._goals = act, act.table, goals
        self._fire = FireOrders(act)

    def orders(self) -> Iterator[Order]:
        act = self.act
        if act.group[0].carrier:
            yield from disembark_orders(act)
        if act.engaged:
            yield from self._melee_orders()
        elif act.able:
            yield from self._move_orders()
            yield from self._fire.orders()
            yield from self._charge_orders()
            yield from weapon_orders(act)
            yield from casualty_orders(act)
            yield from boarding_orders(act)
            yield from posture_orders(act)

    def barred(self) -> dict[Verb, Refusal]:
        if self.act.engaged:
            return dict.fromkeys(
                (t.MOVE, t.FAST_MOVE, t.FIRE),
                Refusal("engaged", "A group in melee fights on or breaks off.", "SA-086"),
            )
        return {
            t.MOVE: Refusal("cannot-move", "Nobody has any movement left.", "SA-040"),
            t.FAST_MOVE: Refusal(
                "cannot-move",
                "Nobody can Fast Move: not in powered armour, nor while reloading.",
                "SA-040",
            ),
            t.FIRE: Refusal(
                "no-target", "Nobody who may still fire has a target in sight and range.", "SA-066"
            ),
            t.CHARGE: Refusal(
                "no-target",
                "A charge needs unused fire, and an enemy in sight and reach.",
                "SA-081",
            ),
            t.DISEMBARK: Refusal(
                "cannot-disembark",
                "Only the passengers of a stopped vehicle can get out.",
                "SA-094",
            ),
        }

    def _melee_orders(self) -> Iterator[Order]:
        act, table = self.act, self.table

        def estimate(answer: Answer) -> Estimate:
            theirs = [
                foe for foe in foes(table, act.side) if foe[t.MELEE] == act.engaged[0][t.MELEE]
            ]
            return Estimate(
                modifiers=melee_pool(table, act.engaged, theirs), summary="Dice in melee"
            )

        option = Option(
            t.FIGHT_ON,
            rule="SA-086",
            estimate=estimate,
            trial=lambda other, _: self._twin(other).fight_on(),
        )
        yield Order(option, lambda _: act.fight_on())
        if act.retreats():
            yield Order(Option(t.BREAK_OFF, rule="SA-086"), lambda _: act.break_off())

    def _twin(self, table: Battle) -> Activation:
        """This activation, on a copy of the table."""
        twin = Activation(Fight(table), named_pieces(table, ids_of(self.act.able)))
        twin.spent, twin.fired, twin.fight.halted = (
            self.act.spent.copy(),
            self.act.fired.copy(),
            self.act.fight.halted.copy(),
        )
        return twin

    def _move_orders(self) -> Iterator[Order]:
        act, movers = self.act, self.act.movers
        if movers:
            yield Order(
                Option(
                    t.MOVE,
                    partial(self._move_slots, movers, False),
                    rule="SA-040",
                    check=self._require_progress,
                ),
                partial(self._move, act.move),
            )
        if runners := [figure for figure in movers if act.may_fast_move(figure)]:
            yield Order(
                Option(t.FAST_MOVE, partial(self._move_slots, runners, True), rule="SA-040"),
                partial(self._move, act.fast_move),
            )
        if jumpers := [
            figure
            for figure in movers
            if jump_range(self.table, figure) and not act.spent[figure.id]
        ]:
            yield Order(
                Option(t.JUMP, partial(self._jump_slots, jumpers), rule="SA-013"),
                lambda answer: act.jump(chosen(self.act, answer), answer.point("at")),
            )
        if any(figure[t.DUCKED] for figure in act.able):
            yield Order(Option(t.POP_UP, rule="SA-055"), lambda _: act.pop_up())

    def _move_slots(self, movers: Sequence[Piece], fast: bool, answer: Answer) -> Iterator[Slot]:
        """The path is the first figure's, and the others keep station."""
        act, table = self.act, self.table
        yield some_of(movers)
        lead = chosen(self.act, answer)[0]
        reach = act.left(lead) + fast * most_fast_move(table, lead)
        squad = main_body(table, act.able)

        def check(path: Path) -> None:
            if path_length(path) < ONE // 10:
                raise Refusal("no-change", "That goes nowhere.")
            if squad and distance(path[-1], squad.at) >= distance(lead.at, squad.at):
                raise Refusal(
                    "must-rejoin", f"Figures cut off must make for {squad.name}.", "SA-034"
                )

        ground = ground_for(table, lead)
        yield Route(
            "path", ground, lead.at, reach, check, [squad.at] if squad else self._goals(act)
        )
        yield Facing("facing", default=final_heading(answer.path("path"), lead.facing))
        most = act.fight.charts.ranges.in_sight_move // ONE
        yield Number(
            "press-on", 0, most, label="Further inches once seen", rule="SA-045", default=most
        )
        yield yes_or_no("then-prone")

    def _require_progress(self, answer: Answer) -> None:
        """A move that shifts nobody would spend nothing, and could be given for ever."""
        table, path = self.table, answer.path("path")
        runs = (
            run
            for p in chosen(self.act, answer)
            for run in keep_station(table, [p], path, self.act.allowances([p]))
        )
        if not any(
            path_length(stop_where_free(p, way, others_than(table, p))) > TOUCHING
            for p, way in runs
        ):
            raise Refusal("occupied", "Somebody is standing in the way.")

    def _move(self, move: Callable[..., Procedure[None]], answer: Answer) -> Procedure[None]:
        figures = chosen(self.act, answer)
        yield from move(
            figures,
            answer.path("path"),
            press_on=answer.number("press-on") * ONE,
            facing=answer.number("facing"),
        )
        if answer.one("then-prone") == "yes":
            self.act.go_prone(figure for figure in figures if among(figure, self.act.able))

    def _jump_slots(self, jumpers: Sequence[Piece], answer: Answer) -> Iterator[Slot]:
        yield some_of(jumpers)
        lead = chosen(self.act, answer)[0]
        reach = jump_range(self.table, lead)

        def check(spot: Point) -> None:
            if not can_stand(self.table, lead, spot):
                raise Refusal("cannot-stop", "Nobody can land there.")

        hints = [
            towards(lead.at, goal, min(reach, distance(lead.at, goal)))
            for goal in self._goals(self.act)
        ]
        yield Spot("at", self.table.outline, lead.at, reach, check, hints)

    def _charge_orders(self) -> Iterator[Order]:
        act, table = self.act, self.table
        if chargers := act.chargers:
            yield self._charge_order(t.CHARGE, chargers[0])
            if all(jump_range(table, p) and not act.spent[p.id] for p in chargers):
                yield self._charge_order(t.JUMP_CHARGE, chargers[0])

    def _charge_order(self, verb: Verb, first: Piece) -> Order:
        act, jumping = self.act, verb is t.JUMP_CHARGE

        def targets() -> Iterator[Piece]:
            enemies = [
                foe
                for foe in foes(self.table, act.side)
                if is_figure(foe) or not (jumping or is_structure(foe))
            ]
            enemies.sort(key=lambda foe: distance(first.at, foe.at))
            return act.chargeable(enemies, jumping=jumping)

        option = Option(
            verb,
            lambda answer: [one_of("target", list(targets()))],
            rule="SA-081",
            estimate=self._estimate_charge,
            trial=lambda other, answer: _charge(self._twin(other), answer),
            when=lambda: any(targets()),
        )
        return Order(option, partial(_charge, act))

    def _estimate_charge(self, answer: Answer) -> Estimate:
        chargers, target = self.act.chargers, self.table.pieces[answer.one("target")]
        pool = (
            charge_pools(self.table, chargers, group_of(self.table, target))[0]
            if is_figure(target)
            else ()
        )
        return Estimate(
            gap(nearest_to(target.at, chargers), target),
            "movement",
            soldiers_rep(chargers),
            pool,
            "The modifiers are dice",
        )


def _charge(act: Activation, answer: Answer) -> Procedure[None]:
    return act.charge(act.table.pieces[answer.one("target")], jumping=answer.verb is t.JUMP_CHARGE)
