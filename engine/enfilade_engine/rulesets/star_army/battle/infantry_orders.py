"""What a player may tell active infantry to do."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial

from enfilade_engine.kernel import (
    ONE,
    TOUCHING,
    Answer,
    Estimate,
    Facing,
    Number,
    OneOf,
    Option,
    Path,
    Piece,
    Point,
    Procedure,
    Refusal,
    Route,
    Slot,
    SomeOf,
    Spot,
    Verb,
    bearing,
    distance,
    final_heading,
    gap,
    path_length,
    stop_where_free,
    towards,
    within,
)
from enfilade_engine.rulesets.star_army import terms as t
from enfilade_engine.rulesets.star_army.battle.activation import Activation, jump_range
from enfilade_engine.rulesets.star_army.battle.casualty_orders import casualty_orders
from enfilade_engine.rulesets.star_army.battle.charging import charge_pools, most_fast_move
from enfilade_engine.rulesets.star_army.battle.fight import Fight
from enfilade_engine.rulesets.star_army.battle.figures import (
    ASSISTANT,
    among,
    fighters,
    foes,
    is_figure,
    is_retrieving,
    is_structure,
    named_pieces,
    nearest_to,
)
from enfilade_engine.rulesets.star_army.battle.fire_orders import FireOrders
from enfilade_engine.rulesets.star_army.battle.going import can_stand, ground_for, others_than
from enfilade_engine.rulesets.star_army.battle.groups import (
    are_linked,
    group_of,
    main_body,
    soldiers_rep,
    team_of,
    teammates,
)
from enfilade_engine.rulesets.star_army.battle.melee import melee_pool
from enfilade_engine.rulesets.star_army.battle.orders import (
    Order,
    ids_of,
    one_of,
    some_of,
    yes_or_no,
)
from enfilade_engine.rulesets.star_army.battle.transport import boarding_orders, disembark_orders
from enfilade_engine.rulesets.star_army.battle.travel import keep_station
from enfilade_engine.rulesets.star_army.battle.weapons import (
    carried_weapons,
    has_thrown_this_turn,
    range_of,
    ready_grenade,
    weapon_named,
)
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
            yield from self._weapon_orders()
            yield from casualty_orders(act)
            yield from boarding_orders(act)
            yield from self._posture_orders()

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
                lambda answer: act.jump(self._chosen(answer), answer.point("at")),
            )
        if any(figure[t.DUCKED] for figure in act.able):
            yield Order(Option(t.POP_UP, rule="SA-055"), lambda _: act.pop_up())

    def _chosen(self, answer: Answer) -> list[Piece]:
        return named_pieces(self.table, answer.some("pieces"))

    def _move_slots(self, movers: Sequence[Piece], fast: bool, answer: Answer) -> Iterator[Slot]:
        """The path is the first figure's, and the others keep station."""
        act, table = self.act, self.table
        yield some_of(movers)
        lead = self._chosen(answer)[0]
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
            for p in self._chosen(answer)
            for run in keep_station(table, [p], path, self.act.allowances([p]))
        )
        if not any(
            path_length(stop_where_free(p, way, others_than(table, p))) > TOUCHING
            for p, way in runs
        ):
            raise Refusal("occupied", "Somebody is standing in the way.")

    def _move(self, move: Callable[..., Procedure[None]], answer: Answer) -> Procedure[None]:
        figures = self._chosen(answer)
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
        lead = self._chosen(answer)[0]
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

    def _weapon_orders(self) -> Iterator[Order]:
        act, table = self.act, self.table
        if empty := [
            p for p in act.unfired if p[t.EMPTY] and not (p[t.FAST] and most_fast_move(table, p))
        ]:
            yield Order(
                Option(t.RELOAD, [some_of(empty)], rule="SA-065"),
                lambda answer: act.reload(self._chosen(answer)),
            )
        if gunners := [p for p in act.gunners_to_set_up if p.id not in act.fight.halted]:

            def slots(answer: Answer) -> Iterator[Slot]:
                yield one_of("piece", gunners)
                yield OneOf(
                    "hasty",
                    ["no", "yes"][: 1 + act.is_fully_crewed(table.pieces[answer.one("piece")])],
                    default="no",
                    rule="SA-062",
                )

            yield Order(
                Option(t.SET_UP, slots, rule="SA-061"),
                lambda answer: act.set_up_weapon(
                    table.pieces[answer.one("piece")], hasty=answer.one("hasty") == "yes"
                ),
            )
        if throwers := [
            p
            for p in act.unfired
            if not p[t.GRENADE]
            and not has_thrown_this_turn(p)
            and not is_retrieving(table, p)
            and self._grenades(p)
        ]:
            near = any(
                within(p, foe, range_of(table, p, self._grenades(p)[-1]))
                for foe in foes(table, act.side)
                for p in throwers
            )
            yield Order(
                Option(t.READY_GRENADE, partial(self._grenade_slots, throwers), rule="SA-076"),
                self._ready,
                minor=not near,
            )
        if holders := [
            figure
            for figure in act.able
            if figure[t.GRENADE] == "ready" and figure.id not in act.readied
        ]:
            yield Order(
                Option(t.DISARM_GRENADE, [some_of(holders)], rule="SA-077"),
                lambda answer: table.clear(self._chosen(answer), t.GRENADE, t.GRENADE_KIND),
                minor=True,
            )

    def _grenades(self, figure: Piece) -> list[str]:
        return [
            name
            for name in carried_weapons(self.table, figure)
            if weapon_named(self.table, name).grenade
        ]

    def _grenade_slots(self, throwers: Sequence[Piece], answer: Answer) -> Iterator[Slot]:
        yield one_of("piece", throwers)
        yield one_of("grenade", self._grenades(self.table.pieces[answer.one("piece")]))

    def _ready(self, answer: Answer) -> None:
        self.act.readied.add(answer.one("piece"))
        ready_grenade(self.table, self.table.pieces[answer.one("piece")], answer.one("grenade"))

    def _posture_orders(self) -> Iterator[Order]:
        act, table, able = self.act, self.table, self.act.able

        def face(answer: Answer) -> None:
            for figure in self._chosen(answer):
                table.turn(figure, answer.number("facing"))

        enemies = foes(table, act.side)
        facing = (
            bearing(able[0].at, nearest_to(able[0].at, enemies).at) if enemies else able[0].facing
        )
        yield Order(
            Option(t.TURN, [some_of(able), Facing("facing", default=facing)], rule="SA-039"),
            face,
            minor=True,
        )
        if standing := [figure for figure in able if not figure[t.PRONE]]:
            yield Order(
                Option(t.GO_PRONE, [some_of(standing)], rule="SA-041"),
                lambda answer: act.go_prone(self._chosen(answer)),
                minor=True,
            )
        yield from self._regroup_orders(able)

    def _regroup_orders(self, able: Sequence[Piece]) -> Iterator[Order]:
        """SA-034."""
        table, team = self.table, team_of(able[0])
        near = [
            p
            for p in fighters(table, self.act.side)
            if is_figure(p)
            and team_of(p) != team
            and any(are_linked(table, p, ours) for ours in able)
        ]
        kin = [figure for figure in near if figure.unit == able[0].unit]
        strays = [
            p
            for p in near
            if able[0][t.RANK] and p.unit != able[0].unit and not group_of(table, p)[0][t.RANK]
        ]
        assistant = next((figure for figure in able[1:] if figure[t.RANK] == ASSISTANT), None)
        can_split = (
            assistant is not None and not any(figure[t.TEAM] for figure in able) and len(able) >= 4
        )
        changes = [
            change
            for change, possible in (("merge", kin), ("attach", strays), ("split", can_split))
            if possible
        ]

        def slots(answer: Answer) -> Iterator[Slot]:
            yield one_of("change", changes)
            if answer.one("change") == "attach":
                yield some_of(strays)
            elif answer.one("change") == "split":
                soldiers, count = [p for p in able[1:] if p is not assistant], len(able) // 2 - 1
                yield SomeOf(
                    "pieces",
                    soldiers,
                    count,
                    count,
                    label="Who goes with the assistant",
                    default=ids_of(soldiers[-count:]),
                )

        def regroup(answer: Answer) -> None:
            if answer.one("change") == "merge":
                table.clear([*able, *teammates(table, kin[0])], t.TEAM)
            elif answer.one("change") == "attach":
                for stray in self._chosen(answer):
                    table.set(stray, t.TEAM, team)
            elif assistant:
                for figure in (assistant, *self._chosen(answer)):
                    table.set(figure, t.TEAM, f"{assistant.unit}/fire-team")

        if changes:
            yield Order(Option(t.REGROUP, slots, rule="SA-034"), regroup, minor=True)


def _charge(act: Activation, answer: Answer) -> Procedure[None]:
    return act.charge(act.table.pieces[answer.one("target")], jumping=answer.verb is t.JUMP_CHARGE)
