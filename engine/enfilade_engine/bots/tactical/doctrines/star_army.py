"""Whoever walks into sight is shot first, so take cover and wait, unless the mission says go."""

from collections.abc import Mapping
from functools import cached_property

from enfilade_engine.bots.tactical.doctrine import Doctrine, Group, Plan, share
from enfilade_engine.kernel import Area, Entity, OneOf, Option, Piece
from enfilade_engine.odds.filling import completions
from enfilade_engine.rulesets.star_army import terms as t
from enfilade_engine.rulesets.star_army.battle import figures, weapons
from enfilade_engine.rulesets.star_army.battle.sight import Sight
from enfilade_engine.rulesets.star_army.scenario import StarArmyScenario

_STUNNED = 0.4
_RASHNESS = 1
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
        "fast-move",
        "withdraw",
        "call-evac",
        "reverse",
        "put-down",
        "pick-up",
        "dispatch",
        "capture",
    )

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

    @cached_property
    def _sight(self) -> Sight:
        return Sight(self.table)

    def sees(self, a: Piece, b: Piece) -> bool:
        return self._sight.is_open(a, a.at, b.at, a, b)

    def cover(self, group: Group, firer: Piece) -> int:
        covered = sum(self._sight.cover_at(piece.at, firer.at) is not None for piece in group)
        return round(2.4 * covered / len(group))

    def cover_in(self, area: Area) -> int:
        going = self.table.scenario.charts.terrain.get(area.kind)
        return 2 * bool(going and going.cover)

    def zeal(self) -> float:
        """In a plain battle the hints lead to the enemy, who had better do the walking."""
        state = self.table.state
        fit = (1 if p.side == self.side else -1 for p in state.pieces.values() if figures.is_fit(p))
        must_attack = 2 * state.turn > state.turn_limit and sum(fit) <= 0
        return 0.3 if state[t.MISSION] or must_attack else 0

    def revise(self, option: Option, plans: Mapping[str, Plan]) -> Plan | None:
        if option.verb is t.READY_GRENADE:
            return self._load_a_launcher(option)
        if option.verb in _CHORES:
            return self.usual(option, _CHORES[option.verb])
        if option.verb in (t.CHARGE, t.JUMP_CHARGE) and (plan := plans.get(option.verb.name)):
            return Plan(plan.gain - _RASHNESS, plan.command)
        return super().revise(option, plans)

    def _load_a_launcher(self, option: Option) -> Plan | None:
        """Only a readied grenade can be fired in a reaction. One in the hand might be dropped."""
        for answer in completions(
            option, lambda slot, _: slot.values if isinstance(slot, OneOf) else ()
        ):
            if not weapons.weapon_named(self.table, answer.one("grenade")).thrown:
                return Plan(self.good_shot, answer.command)
        return None
