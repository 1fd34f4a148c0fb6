"""The reaction system: taking the tests that are due until none is left (SA-042 to SA-056)."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence

from enfilade_engine.kernel import Piece, Procedure, Roll, net, within
from enfilade_engine.rulesets.star_army import terms as t
from enfilade_engine.rulesets.star_army.battle.aiming import Shot
from enfilade_engine.rulesets.star_army.battle.assaults import attack_at_close_quarters
from enfilade_engine.rulesets.star_army.battle.blasts import explode
from enfilade_engine.rulesets.star_army.battle.charging import charge, run_up
from enfilade_engine.rulesets.star_army.battle.crews import structure_reacts, vehicle_reacts
from enfilade_engine.rulesets.star_army.battle.damage import Harm
from enfilade_engine.rulesets.star_army.battle.dice import MOST_PASSES, pool_purpose
from enfilade_engine.rulesets.star_army.battle.ducking import (
    duck_back,
    finish_ducking,
    retrieve_wounded,
)
from enfilade_engine.rulesets.star_army.battle.fight import Alarm, Fight
from enfilade_engine.rulesets.star_army.battle.figures import (
    among,
    closest_pair,
    distinct,
    foes,
    in_melee,
    is_bug,
    is_figure,
    is_retrieving,
    is_structure,
    is_up,
    is_vehicle,
    named_pieces,
    nearest_to,
    normal_move,
    sheet_of,
    sorted_into,
    troops_of,
    wears_bta,
)
from enfilade_engine.rulesets.star_army.battle.groups import (
    Group,
    groups_among,
    leader_die,
    team_of,
    teammates,
)
from enfilade_engine.rulesets.star_army.battle.melee import tidy_melees
from enfilade_engine.rulesets.star_army.battle.morale import (
    cohesion_test,
    free_will,
    leave_battlefield,
    reaction_pool,
    threat_from,
)
from enfilade_engine.rulesets.star_army.battle.pairing import plan_runs
from enfilade_engine.rulesets.star_army.battle.reaction_fire import plan_reaction
from enfilade_engine.rulesets.star_army.battle.shooting import fire_volley
from enfilade_engine.rulesets.star_army.battle.sight import Sight, note_seen, sighting
from enfilade_engine.rulesets.star_army.battle.weapons import answering_rank, is_loader
from enfilade_engine.rulesets.star_army.charts.sheets import Reaction

_BEST_TO_WORST: tuple[Reaction, ...] = (
    "carry-on",
    "cohesion",
    "fire",
    "charge",
    "rush",
    "snap-fire",
    "halt",
    "duck-back",
    "retrieve",
    "leave",
)
_RULES = {"in-sight": "SA-045", "received-fire": "SA-046", "man-down": "SA-047"}


def settle(fight: Fight) -> Procedure[None]:
    """Volleys are answered in the order that they were fired."""
    table = fight.table
    while fight.dropped_grenades or fight.alarms or fight.ducking:
        if fight.dropped_grenades:
            name, at = fight.dropped_grenades.popleft()
            harm = Harm(fight, "SA-077")
            table.attack(None, name, at, "SA-077")
            explode(harm, name, at, None, hits_vehicles=True)
            yield from harm.resolve()
        elif fight.alarms:
            yield from _answer(fight, fight.alarms.popleft())
        else:
            key = next(iter(fight.ducking))
            if is_up(table.pieces[key]):
                yield from finish_ducking(fight, table.pieces[key], fight.ducking[key])
            del fight.ducking[key]
    tidy_melees(table)


def _answer(fight: Fight, alarm: Alarm) -> Procedure[None]:
    table = fight.table
    for tested in sorted_into(filter(is_up, named_pieces(table, alarm)), lambda piece: piece.side):
        shots: list[Shot] = []
        with table.action("reaction", tested[0], "SA-042"):
            for team in sorted_into(filter(is_figure, tested), team_of):
                for group in groups_among(table, teammates(table, team[0])):
                    if testers := [
                        figure for figure in group if figure.id in alarm and is_up(figure)
                    ]:
                        shots += yield from _GroupTest(fight, group, testers, alarm).take()
            for piece in tested:
                if is_vehicle(piece) and is_up(piece):
                    shots += yield from vehicle_reacts(fight, piece, alarm[piece.id])
                elif is_structure(piece) and is_up(piece):
                    shots += structure_reacts(fight, piece, alarm[piece.id])
            yield from fire_volley(
                fight,
                [
                    shot
                    for shot in shots
                    if is_up(shot.shooter) and all(target.on_table for target, _ in shot.targets)
                ],
            )


class _GroupTest:
    """One roll for a group, read figure by figure."""

    def __init__(self, fight: Fight, group: Group, testers: Sequence[Piece], alarm: Alarm) -> None:
        self.fight, self.table, self.group, self.testers, self.alarm = (
            fight,
            fight.table,
            group,
            testers,
            alarm,
        )
        self.causes = distinct(cause for figure in testers for cause in alarm[figure.id].causes)
        self.sight = Sight(fight.table)

    def take(self) -> Procedure[list[Shot]]:
        passes = yield from self._roll()
        outcomes = {figure.id: [*self._read(figure, passes[figure.id])] for figure in self.testers}
        if any("cohesion" in results for results in outcomes.values()):
            yield from cohesion_test(self.fight, self.group, self.causes)
        by_result: dict[Reaction, list[Piece]] = {}
        for figure in filter(is_up, self.testers):
            result = max(outcomes[figure.id], key=_BEST_TO_WORST.index)
            if figure.id in self.fight.ducking and result != "leave":
                continue  # SA-044: a Duck Back under way can only get worse.
            if result in ("carry-on", "cohesion", "halt", "leave") or self.fight.may_react(figure):
                by_result.setdefault(result, []).append(figure)
        for result, figures in by_result.items():
            if result not in ("carry-on", "cohesion"):
                self.table.note(
                    "SA-056", f"{', '.join(p.name for p in figures)}: {result.replace('-', ' ')}."
                )
        return (yield from self._carry_out(by_result))

    def _roll(self) -> Procedure[dict[str, int]]:
        table, alarm, passes = self.table, self.alarm, {}
        tests = [
            test
            for test in _RULES
            if any(test in alarm[figure.id].tests for figure in self.testers)
        ]
        title, led = " and ".join(tests).replace("-", " ").title(), "in-sight" not in tests
        for star in self.testers:
            if star[t.STAR] and led:
                passes[star.id] = yield from free_will(table, star, title)
        rollers = [figure for figure in self.testers if figure.id not in passes]
        if not rollers:
            return passes
        pools = [
            reaction_pool(table, p, self.sight.in_cover(p, threat_from(p, alarm[p.id].causes)))
            for p in rollers
        ]
        dice = [
            max(0, troops_of(table, p).reaction_dice + net(pool) + alarm[p.id].extra_dice)
            for p, pool in zip(rollers, pools, strict=True)
        ]
        reps = [figure[t.REP] + alarm[figure.id].rep_shift for figure in rollers]
        rule = _RULES[tests[0]] if len(tests) == 1 else "SA-043"
        roll = Roll(
            table,
            rule,
            pool_purpose(f"for {title}", max(pools, key=net)),
            table.units[rollers[0].unit],
            max(dice),
        )
        if len({*dice}) == len({*reps}) == 1:
            scores = [roll.at_most(reps[0])] * len(rollers)
        else:
            faces = roll.faces(ordered=True)
            scores = [
                sum(face <= rep for face in faces[:count])
                for count, rep in zip(dice, reps, strict=True)
            ]
        bonus = leader_die(table, self.group) if led else 0
        return passes | {
            p.id: min(MOST_PASSES, score + bonus) for p, score in zip(rollers, scores, strict=True)
        }

    def _read(self, figure: Piece, passed: int) -> Iterator[Reaction]:
        table, stress, sheet = self.table, self.alarm[figure.id], sheet_of(self.table, figure)
        causes = [cause for cause in stress.causes if cause.position is not None]
        rank, outgunned = answering_rank(table, figure, causes), False
        results: list[Reaction] = []
        if (
            "in-sight" in stress.tests
            and not is_retrieving(table, figure)
            and not is_loader(table, figure)
        ):
            results.append((sheet.in_sight if rank else sheet.in_sight_unable)[passed])
        if "received-fire" in stress.tests:
            exempt = figure[t.STAR] or is_retrieving(table, figure) or is_loader(table, figure)
            outgunned = stress.rank > rank and not exempt
            row = sheet.outgunned if outgunned else sheet.received_fire
            if sheet.retrieving and is_retrieving(table, figure):
                row = sheet.retrieving
            elif sheet.in_charge_reach and passed and self._quarry(figure):
                row = sheet.in_charge_reach
            results.append(row[passed])
        if "man-down" in stress.tests and sheet.man_down:
            results.append(sheet.man_down[passed])
        if stress.ducks and not is_bug(table, figure):
            results.append("duck-back")
        yield "carry-on"
        for result in results:
            if result in ("charge-or-duck", "charge-or-retrieve"):
                result = (
                    "charge"
                    if self._quarry(figure)
                    else "duck-back"
                    if result == "charge-or-duck"
                    else "retrieve"
                )
            if result == "retrieve" and not troops_of(table, figure).retrieves:
                result = "duck-back"
            if result not in ("duck-back", "retrieve") or outgunned or not wears_bta(table, figure):
                yield result

    def _quarry(self, figure: Piece) -> Piece | None:
        """The nearest cause that the figure could charge."""
        reach = self.fight.charts.ranges.charge
        near = [
            c
            for c in self.alarm[figure.id].causes
            if is_up(c)
            and is_figure(c)
            and within(figure, c, reach)
            and self.sight.sees(figure, c, turning=True)
        ]
        return nearest_to(figure.at, near) if near else None

    def _carry_out(self, by_result: Mapping[Reaction, list[Piece]]) -> Procedure[list[Shot]]:
        fight, table, alarm = self.fight, self.table, self.alarm

        def free(*results: Reaction) -> list[Piece]:
            return [
                p
                for result in results
                for p in by_result.get(result, ())
                if is_up(p) and not in_melee(table, p)
            ]

        yield from leave_battlefield(fight, by_result.get("leave", ()), self.causes)
        fight.halted.update(
            figure.id for result in ("halt", "snap-fire") for figure in by_result.get(result, ())
        )
        fetchers = free("retrieve")
        went = (
            (yield from retrieve_wounded(fight, fetchers, threat_from(fetchers[0], self.causes)))
            if fetchers
            else []
        )
        for figure in (*by_result.get("duck-back", ()), *by_result.get("retrieve", ())):
            if is_up(figure) and not among(figure, went):
                table.clear(figure, t.MELEE)
                yield from duck_back(fight, figure, threat_from(figure, alarm[figure.id].causes))
        if (chargers := free("charge")) and (
            quarry := next(filter(None, map(self._quarry, chargers)), None)
        ):
            yield from charge(
                fight, chargers, quarry, {p.id: normal_move(table, p) for p in chargers}
            )
        if rushers := free("rush"):
            yield from rush(fight, rushers)
        shots = yield from plan_reaction(
            table, free("fire", "snap-fire"), lambda figure: alarm[figure.id].causes
        )
        for shot in shots:
            shot.snap = among(shot.shooter, by_result.get("snap-fire", ()))
        return shots


def rush(fight: Fight, bugs: Sequence[Piece]) -> Procedure[None]:
    """SA-126: straight at the nearest enemy, and into melee if they get there."""
    table = fight.table
    if enemies := foes(table, bugs[0].side):
        _, target = closest_pair(bugs, enemies)
        reach = {bug.id: normal_move(table, bug) for bug in bugs}
        if plan_runs(table, bugs, [target], reach):
            yield from attack_at_close_quarters(fight, bugs, target, reach)
        else:
            note_seen(fight, bugs)
            yield from run_up(fight, bugs, [target], reach)
            fight.raise_alarm(sighting(fight, bugs))
