"""Whoever walks into sight is shot first, so take cover and wait, unless the mission says go."""

from collections.abc import Iterator

from enfilade_engine.bots.tactical.doctrine import Doctrine
from enfilade_engine.bots.tactical.doctrines.star_army.survey import FigureSurvey
from enfilade_engine.bots.tactical.ground import Survey
from enfilade_engine.bots.tactical.moves import plan_move
from enfilade_engine.bots.tactical.plans import Group, Plan, share
from enfilade_engine.kernel import (
    ONE,
    Area,
    Command,
    Entity,
    OneOf,
    Option,
    Piece,
    Route,
    bearing,
    turn_between,
    within,
)
from enfilade_engine.kernel.lazy import lazy
from enfilade_engine.odds.filling import completions
from enfilade_engine.rulesets.star_army import terms as t
from enfilade_engine.rulesets.star_army.battle import figures, weapons
from enfilade_engine.rulesets.star_army.battle.sight import Sight
from enfilade_engine.rulesets.star_army.scenario import StarArmyScenario
from enfilade_engine.rulesets.star_army.victory import casualties_of

_PATIENCE, _LONGEST_WAIT = 0.65, 20
"""The share of a battle, and the most turns, for which it waits, if it is not ahead."""
_GLANCE = 30
"""How many degrees off a figure's facing the nearest enemy may be."""
_WATCHERS = 1.5
"""The most enemies for each of them that figures will pop up in front of."""
_STUNNED = 0.4
_RASHNESS = 2
"""A charge is judged on few trials, and leaves cover behind."""
_CHORES = {
    t.EXIT: 100,
    t.EVACUATE: 100,
    t.DISEMBARK: 0.5,
    t.FIGHT_ON: 0.05,
    t.RELOAD: 0.05,
    t.POP_UP: 0.02,
    t.SET_UP: 0.01,
    t.CALL_PICKUP: 0.01,
}


class StarArmy(Doctrine[StarArmyScenario]):
    aggression = 0.5
    caution = 1.5
    ambush = 1
    inertia = 0.12
    unseen = (0.5, 0.8)
    good_shot = 0.2
    most_targets = 2
    runs = 4
    ignored = (
        t.FAST_MOVE, t.WITHDRAW, t.CALL_EVAC, t.REVERSE, t.PUT_DOWN, t.PICK_UP, t.CAPTURE,
        t.OPEN_STATION,
    )  # fmt: skip

    def is_active(self, piece: Piece) -> bool:
        return figures.is_up(piece) and super().is_active(piece)

    def setback(self, entity: Entity) -> float:
        status = entity[t.STATUS]
        return _STUNNED if status == figures.STUNNED else bool(status)

    def harm(self, firer: Piece, target: Piece, apart: int, cover: int) -> float:
        table = self.table
        if "marker" in (firer.role, target.role) or "aircraft" in (firer.role, target.role):
            return 0
        hits = share((firer[t.REP] - cover) / 6)
        harms = [0.4 * (apart < figures.normal_move(table, firer)) * figures.is_bug(table, firer)]
        for name in weapons.carried_weapons(table, firer):
            weapon = weapons.weapon_named(table, name)
            if (
                apart <= weapon.range
                and weapons.impact_against(table, name, target, firer.at) is not None
            ):
                harms.append(0.6 * hits * (3 if weapon.blast else min(weapon.dice, 2)))
        return max(harms) / (1 if figures.is_figure(target) else 3)

    @lazy
    def sight(self) -> Sight:
        return Sight(self.table)

    def sees(self, a: Piece, b: Piece) -> bool:
        return self.sight.is_open(a, a.at, b.at, a, b)

    def cover(self, group: Group, firer: Piece) -> int:
        covered = sum(self.sight.cover_at(piece.at, firer.at) is not None for piece in group)
        return round(2.4 * covered / len(group))

    def cover_in(self, area: Area) -> int:
        going = self.table.scenario.charts.terrain.get(area.kind)
        return 2 * bool(going and going.cover)

    @lazy
    def _lies_in_wait(self) -> bool:
        """In a plain battle the enemy had better do the walking, while there is time."""
        table, state = self.table, self.table.state
        if state[t.MISSION] or not table.enemies(self.side):
            return False
        return state.turn <= min(_LONGEST_WAIT, _PATIENCE * state.turn_limit) or casualties_of(
            table, table.opponent(self.side).id
        ) > casualties_of(table, self.side)

    def zeal(self) -> float:
        return 0 if self._lies_in_wait else 0.3

    def survey(self, movers: Group, route: Route) -> Survey:
        takes_post = self._lies_in_wait and len(movers) == 1 and figures.is_figure(movers[0])
        return (FigureSurvey if takes_post else Survey)(self, movers, route)

    def advice(self) -> Iterator[Command]:
        """Before anybody fires, all look to their front, come up, take their posts and lie down."""
        if not self._lies_in_wait:
            return
        foes = figures.foes(self.table, self.side)
        for figure in self.actors(t.TURN) if foes else ():
            way = bearing(figure.at, figures.nearest_to(figure.at, foes).at)
            if turn_between(figure.facing, way) > _GLANCE:
                yield Command(t.TURN.name, {"pieces": [figure.id], "facing": way})
        if self.option(t.POP_UP) and self._dares_pop_up(foes):
            yield Command(t.POP_UP.name)
        for foe in self.actors(t.DISPATCH):
            if foe[t.STATUS] == figures.STUNNED and self._is_at_hand(foe, foes):
                yield Command(t.DISPATCH.name, {"target": foe.id})
        if move := self.option(t.MOVE):
            for figure in self.actors(t.MOVE):
                if plan := plan_move(self, move, {"pieces": [figure.id]}):
                    arrives = self.sight.cover_at(plan.command.arguments["path"][-1], None)
                    then = {"then-prone": "yes" if arrives else "no"}
                    yield Command(t.MOVE.name, plan.command.arguments | then)
        if self.option(t.GO_PRONE):
            staying = [figure.id for figure in self.actors(t.GO_PRONE)]
            yield Command(t.GO_PRONE.name, {"pieces": staying})

    def _dares_pop_up(self, foes: Group) -> bool:
        ducked = [p for p in self.table.friends(self.side) if p[t.DUCKED] and figures.is_up(p)]
        watchers = sum(any(self.sight.sees(foe, p, p.at) for p in ducked) for foe in foes)
        return watchers <= _WATCHERS * len(ducked)

    def _is_at_hand(self, stunned: Piece, foes: Group) -> bool:
        """Whether it can be finished off without a walk under fire."""
        return len(foes) < 2 or any(
            within(figure, stunned, 2 * ONE) for figure in figures.fighters(self.table, self.side)
        )

    def plan(self, option: Option) -> Plan | None:
        if option.verb in (t.MOVE, t.POP_UP) and self._lies_in_wait:
            return None
        if option.verb is t.DISPATCH:
            return None
        if option.verb is t.READY_GRENADE:
            return self._load_a_launcher(option)
        if option.verb in _CHORES:
            return self.usual(option, _CHORES[option.verb])
        if option.verb in (t.CHARGE, t.JUMP_CHARGE) and (plan := super().plan(option)):
            return Plan(plan.gain - _RASHNESS, plan.command)
        return super().plan(option)

    def _load_a_launcher(self, option: Option) -> Plan | None:
        """Only a readied grenade can be fired in a reaction. One in the hand might be dropped."""
        for answer in completions(
            option, lambda slot, _: slot.values if isinstance(slot, OneOf) else ()
        ):
            if not weapons.weapon_named(self.table, answer.one("grenade")).thrown:
                return Plan(self.good_shot, answer.command)
        return None
