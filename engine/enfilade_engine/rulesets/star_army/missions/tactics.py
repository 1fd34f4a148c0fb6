"""What a group that nobody plays is after, and whom it shoots (SA-147, SA-152, SA-181)."""

from enfilade_engine.kernel import (
    Piece,
    Procedure,
    distance,
    within,
)
from enfilade_engine.rulesets.star_army import terms as t
from enfilade_engine.rulesets.star_army.battle.activation import Activation
from enfilade_engine.rulesets.star_army.battle.aiming import Shot, open_targets, plan_fire
from enfilade_engine.rulesets.star_army.battle.dice import (
    pass_dice,
)
from enfilade_engine.rulesets.star_army.battle.figures import (
    among,
    fighters,
    foes,
    head_count,
    is_vehicle,
    nearest_to,
    sorted_into,
)
from enfilade_engine.rulesets.star_army.battle.sight import Sight, approach
from enfilade_engine.rulesets.star_army.missions.intelligence import disclose_investment
from enfilade_engine.rulesets.star_army.missions.sections import far_edge


class Tactics:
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
        return head_count(self.table, self.side.id) >= self.rules.odds * head_count(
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

    def _has_beaten_off_the_enemy(self) -> bool:
        sight = Sight(self.table)
        return not any(
            within(piece, foe, self.rules.diversion) or sight.sees(piece, foe, turning=True)
            for piece in fighters(self.table, self.side.id)
            for foe in self.enemies
        )

    def _patrol(self) -> None:
        """SA-152."""
        table, side = self.table, self.side
        if side[t.AFTER_CONTACT] and self._has_beaten_off_the_enemy():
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
