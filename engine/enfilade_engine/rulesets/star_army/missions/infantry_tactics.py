"""How non-player infantry attack and defend (SA-148 to SA-151)."""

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
    modifiers,
    net,
    offset,
    towards,
    within,
)
from enfilade_engine.rulesets.star_army import terms as t
from enfilade_engine.rulesets.star_army.battle.aiming import Shot, open_targets
from enfilade_engine.rulesets.star_army.battle.damage import put_down
from enfilade_engine.rulesets.star_army.battle.dice import (
    MOST_PASSES,
    chance,
    pass_dice,
    pool_purpose,
)
from enfilade_engine.rulesets.star_army.battle.figures import (
    ASSISTANT,
    among,
    fighters,
    foes,
    is_figure,
    is_retrieving,
    is_structure,
    is_up,
    nearest_to,
    troops_of,
)
from enfilade_engine.rulesets.star_army.battle.first_aid import patients, treat
from enfilade_engine.rulesets.star_army.battle.going import (
    can_stand,
    others_than,
    shelters,
    way_to,
)
from enfilade_engine.rulesets.star_army.battle.groups import group_of, main_body
from enfilade_engine.rulesets.star_army.battle.pairing import Runs
from enfilade_engine.rulesets.star_army.battle.sight import Sight
from enfilade_engine.rulesets.star_army.battle.weapons import (
    crew_of,
    has_thrown_this_turn,
    is_loader,
)
from enfilade_engine.rulesets.star_army.missions.objectives import leave_by, within_reach_of_edge
from enfilade_engine.rulesets.star_army.missions.tactics import Tactics

_PLACES_TRIED = 3


class InfantryTactics(Tactics):
    def play(self) -> Procedure[None]:
        act, table = self.act, self.table
        if act.engaged:
            yield from act.fight_on()
            return
        for figure in act.able:
            put_down(table, figure)
            if wounded := patients(act, figure):
                yield from treat(act, figure, nearest_to(figure.at, wounded))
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
            [target, *self.enemies]
            if self.mission == "attack"
            else [
                foe
                for foe in self.enemies
                if any(area.kind == t.DEFENSIVE_POSITION.name for area in table.terrain.at(foe.at))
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
        elif (
            self.mission == "attack"
            and self.enemies
            and (victim := self._worth_charging(nearest_to(self.leader.at, self.enemies)))
        ):
            yield from act.charge(victim)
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
        return len(self.act.able) >= self.rules.odds * len(group_of(self.table, target))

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
        dug_in = any(
            area.kind == t.DEFENSIVE_POSITION.name for area in self.table.terrain.at(self.leader.at)
        )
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
            if area.kind == t.DEFENSIVE_POSITION.name
            and any(area.outline.contains(p.at) for p in friends)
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
                        and Roll(table, "SA-151", "to try a grenade", figure).at_least(
                            self.rules.grenade_on
                        )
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
