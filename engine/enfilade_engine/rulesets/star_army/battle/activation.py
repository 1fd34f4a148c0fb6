"""One group's activation: what each figure has left, and the things that it can do (SA-039)."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import product

from enfilade_engine.kernel import (
    ONE,
    ROUNDING,
    TOUCHING,
    Path,
    Piece,
    Point,
    Procedure,
    bearing,
    distance,
    has_room,
    offset,
    path_length,
    towards,
    within,
)
from enfilade_engine.rulesets.star_army import terms as t
from enfilade_engine.rulesets.star_army.battle.aiming import Aim, Shot
from enfilade_engine.rulesets.star_army.battle.assaults import attack_at_close_quarters
from enfilade_engine.rulesets.star_army.battle.charging import (
    charge,
    most_fast_move,
    roll_fast_move,
)
from enfilade_engine.rulesets.star_army.battle.crews import cross_country_speed
from enfilade_engine.rulesets.star_army.battle.dice import MOST_PASSES, pass_dice
from enfilade_engine.rulesets.star_army.battle.fight import Fight
from enfilade_engine.rulesets.star_army.battle.figures import (
    among,
    foes,
    in_melee,
    is_fit,
    is_retrieving,
    is_up,
    is_vehicle,
    named_pieces,
    nearest_to,
    normal_move,
    suit_of,
)
from enfilade_engine.rulesets.star_army.battle.going import (
    can_stand,
    free_spot,
    ground_for,
    others_than,
)
from enfilade_engine.rulesets.star_army.battle.groups import Group
from enfilade_engine.rulesets.star_army.battle.hazards import check_for_dead, go, land
from enfilade_engine.rulesets.star_army.battle.melee import engage, fight_round
from enfilade_engine.rulesets.star_army.battle.pairing import Runs, plan_runs
from enfilade_engine.rulesets.star_army.battle.reactions import settle
from enfilade_engine.rulesets.star_army.battle.shooting import fire_volley
from enfilade_engine.rulesets.star_army.battle.sight import Sight, note_seen, sighting
from enfilade_engine.rulesets.star_army.battle.travel import keep_station, show_themselves, travel
from enfilade_engine.rulesets.star_army.battle.weapons import crew_of, weapon_named
from enfilade_engine.rulesets.star_army.scenario import Battle

LEAST_MOVE = ONE // 4


class Activation:
    """Both players' orders and non-player tactics act through this."""

    def __init__(self, fight: Fight, group: Group) -> None:
        self.fight, self.table, self.group, self.side = fight, fight.table, group, group[0].side
        self.spent: Counter[str] = Counter(dict.fromkeys([piece.id for piece in group], 0))
        self.fired: set[str] = set()
        self.readied: set[str] = set()
        self.errands: set[tuple[str, str]] = set()
        self.reloading = {p.id: len(p[t.EMPTY]) for p in group if is_vehicle(p) and p[t.EMPTY]}
        """How many weapons each piece is reloading. A vehicle's crew needs no telling."""
        table = fight.table
        note_seen(fight, [piece for piece in group if is_up(piece)])
        table.clear(group, t.FAST)
        for piece, readiness in product(group, (t.GRENADE, t.EMPLACED)):
            if piece[readiness]:
                table.set(piece, readiness, "ready")

    def finish(self) -> None:
        """SA-065: a weapon works again once the activation that reloaded it is over."""
        for piece in filter(is_fit, named_pieces(self.table, self.reloading)):
            self.table.set(piece, t.EMPTY, piece[t.EMPTY][self.reloading[piece.id] :])

    @property
    def able(self) -> list[Piece]:
        finished = self.fight.finished
        return [piece for piece in self.group if piece.id not in finished and is_up(piece)]

    @property
    def movers(self) -> list[Piece]:
        return [piece for piece in self.able if self.left(piece) >= LEAST_MOVE]

    @property
    def unfired(self) -> list[Piece]:
        return [piece for piece in self.able if piece.id not in self.fired]

    def left(self, piece: Piece) -> int:
        """SA-041: getting up takes half a move."""
        if piece.id in self.fight.halted:
            return 0
        whole = (
            cross_country_speed(self.table, piece)
            if is_vehicle(piece)
            else normal_move(self.table, piece)
        )
        return max(0, whole - self.spent[piece.id] - whole // 2 * piece[t.PRONE])

    def allowances(self, pieces: Iterable[Piece]) -> dict[str, int]:
        return {piece.id: self.left(piece) for piece in pieces}

    def may_fast_move(self, figure: Piece) -> bool:
        return (
            bool(most_fast_move(self.table, figure))
            and not figure[t.FAST]
            and figure.id not in self.reloading
        )

    def run(
        self, runs: Runs, *, press_on: int | None = None, facing: int | None = None
    ) -> Procedure[None]:
        table = self.table
        if not runs:
            return
        for piece, path in runs:
            if piece[t.PRONE] and len(path) > 1:
                self.spent[piece.id] += normal_move(table, piece) // 2
            suit = suit_of(table, piece)
            if suit and self.spent[piece.id] + path_length(path) > suit.fast_beyond + ROUNDING:
                table.set(piece, t.FAST, True)
        with table.action("move", runs[0][0], "SA-040"):
            self.spent.update(
                (yield from travel(self.fight, runs, press_on=press_on, facing=facing))
            )

    def move(
        self,
        movers: Sequence[Piece],
        path: Path,
        *,
        press_on: int | None = None,
        facing: int | None = None,
    ) -> Procedure[None]:
        yield from self.run(
            keep_station(self.table, movers, path, self.allowances(movers)),
            press_on=press_on,
            facing=facing,
        )

    def fast_move(
        self,
        movers: Sequence[Piece],
        path: Path,
        *,
        press_on: int | None = None,
        facing: int | None = None,
    ) -> Procedure[None]:
        """SA-040: the whole distance is compulsory, so the path runs on if it is too short."""
        reach = {
            figure.id: self.left(figure) + roll_fast_move(self.table, figure) for figure in movers
        }
        if len(path) > 1 and (beyond := max(reach.values()) - path_length(path)) > 0:
            path = (*path, towards(path[-1], path[-2], -beyond))
        yield from self.run(
            keep_station(self.table, movers, path, reach), press_on=press_on, facing=facing
        )
        self.fight.halted.update(reach)

    def head_for(
        self, movers: Sequence[Piece], goal: Point, *, fast: bool = False
    ) -> Procedure[None]:
        if movers := [piece for piece in movers if is_up(piece) and self.left(piece)]:
            lead = nearest_to(goal, movers)
            fast = (
                fast
                and all(map(self.may_fast_move, movers))
                and distance(lead.at, goal) > self.left(lead)
            )
            path = ground_for(self.table, lead).head_for(
                lead.at, goal, self.left(lead) + fast * most_fast_move(self.table, lead)
            )
            yield from (self.fast_move if fast else self.move)(movers, path)

    def jump(self, jumpers: Sequence[Piece], to: Point) -> Procedure[None]:
        """SA-013: whoever is near and sees the landing tests In Sight, at a penalty."""
        table, fight, shift, farthest = (
            self.table,
            self.fight,
            to - jumpers[0].at,
            jump_range(self.table, jumpers[0]),
        )
        with table.action("jump", jumpers[0], "SA-013"):
            for figure in jumpers:
                suit = suit_of(table, figure)
                if (
                    suit
                    and is_up(figure)
                    and (spot := free_spot(table, figure, figure.at + shift, 3 * ONE))
                ):
                    table.set(figure, t.FAST, distance(figure.at, spot) > suit.fast_beyond)
                    yield from land(fight, figure, spot)
                fight.halted.add(figure.id)
            yield from fight.meet_markers(fight)
            near = [
                foe
                for foe in foes(table, self.side)
                if any(within(foe, p, farthest) for p in jumpers if p.position)
            ]
            fight.seen -= {(foe.unit, figure.id) for foe in near for figure in jumpers}
            alarm = sighting(fight, jumpers)
            for foe in near:
                if foe.id in alarm:
                    alarm[foe.id].rep_shift = -fight.charts.shooting.jump_rep
            fight.raise_alarm(alarm)
            yield from check_for_dead(fight, jumpers)
            yield from settle(fight)

    def pop_up(self) -> Procedure[None]:
        if ducked := [piece for piece in self.able if piece[t.DUCKED]]:
            self.table.clear(ducked, t.DUCKED)
            yield from show_themselves(self.fight, ducked)

    def go_prone(self, figures: Iterable[Piece]) -> None:
        for figure in filter(is_up, figures):
            self.table.set(figure, t.PRONE, True)
            self.fight.halted.add(figure.id)

    def aims(self) -> list[Aim]:
        sight = Sight(self.table)
        aims = (
            Aim(sight, piece, active=True)
            for piece in self.unfired
            if not in_melee(self.table, piece)
        )
        return [aim for aim in aims if aim.usable]

    def fire(self, shots: Sequence[Shot]) -> Procedure[None]:
        self.fired.update(shot.shooter.id for shot in shots)
        yield from fire_volley(self.fight, shots)
        yield from settle(self.fight)

    @property
    def chargers(self) -> list[Piece]:
        return [
            p for p in self.movers if p.id not in self.fired and not is_retrieving(self.table, p)
        ]

    def chargeable(self, targets: Iterable[Piece], *, jumping: bool = False) -> Iterator[Piece]:
        """SA-081: those within the luckiest Fast Move, and in sight now or on the way."""
        table, chargers, sight = self.table, self.chargers, Sight(self.table)
        reach = {
            p.id: jump_range(table, p)
            if jumping
            else self.left(p) + most_fast_move(table, p) * self.may_fast_move(p)
            for p in chargers
        }
        for target in targets:
            near = [figure for figure in chargers if within(figure, target, reach[figure.id])]
            if any(sight.sees(figure, target, turning=True) for figure in near) or (
                near
                and not jumping
                and plan_runs(table, [nearest_to(target.at, near)], [target], reach)
            ):
                yield target

    def charge(self, target: Piece, *, jumping: bool = False) -> Procedure[None]:
        chargers = self.chargers
        if jumping:
            yield from charge(
                self.fight,
                chargers,
                target,
                {p.id: jump_range(self.table, p) for p in chargers},
                jumping=True,
            )
        else:
            yield from attack_at_close_quarters(
                self.fight, chargers, target, self.allowances(chargers)
            )
        yield from self.fight.meet_markers(self.fight)
        yield from check_for_dead(self.fight, chargers)
        yield from settle(self.fight)

    @property
    def engaged(self) -> list[Piece]:
        return [figure for figure in self.able if in_melee(self.table, figure)]

    def fight_on(self) -> Procedure[None]:
        """SA-086: the rest of the group join in if they can reach."""
        table, engaged = self.table, self.engaged
        enemies = [
            foe
            for foe in foes(table, self.side)
            if any(foe[t.MELEE] == figure[t.MELEE] for figure in engaged)
        ]
        joining = [figure for figure in self.chargers if not among(figure, engaged)]
        runs = plan_runs(table, joining, enemies, self.allowances(joining))
        for figure, path in runs:
            yield from go(self.fight, figure, path)
        self.fight.finished.update(figure.id for figure in self.group)
        yield from fight_round(
            self.fight, engage(table, [*engaged, *(p for p, _ in runs if is_up(p))]), self.side
        )
        yield from settle(self.fight)

    def retreats(self) -> Runs:
        """A step away from the enemy for each engaged figure; none if any is hemmed in."""
        table, step = self.table, self.fight.charts.ranges.break_off + TOUCHING
        runs: Runs = []
        for figure in self.engaged:
            enemies = foes(table, self.side)
            away = bearing(nearest_to(figure.at, enemies).at, figure.at)
            spots = (
                offset(figure.at, away + swing, length)
                for length in (step, 2 * step)
                for swing in (0, 45, -45)
            )
            clear = (
                s
                for s in spots
                if can_stand(table, figure, s)
                and has_room(figure.footprint(s), others_than(table, figure))
                and not any(
                    within(figure.footprint(s), foe, step - 2 * TOUCHING) for foe in enemies
                )
            )
            if (spot := next(clear, None)) is None:
                return []
            runs.append((figure, (figure.at, spot)))
        return runs

    def break_off(self) -> Procedure[None]:
        runs = self.retreats()
        enemies = [
            foe
            for foe in foes(self.table, self.side)
            if any(foe[t.MELEE] == figure[t.MELEE] for figure, _ in runs)
        ]
        with self.table.action("break-off", runs[0][0], "SA-086"):
            for figure, path in runs:
                self.spent[figure.id] += path_length(path)
                yield from go(self.fight, figure, path, figure.facing)
            self.fight.seen -= {(foe.unit, figure.id) for foe in enemies for figure, _ in runs}
            yield from show_themselves(self.fight, [figure for figure, _ in runs])

    def reload(self, figures: Sequence[Piece]) -> None:
        self.reloading |= {figure.id: len(figure[t.EMPTY]) for figure in figures}
        self.fired.update(figure.id for figure in figures)

    @property
    def gunners_to_set_up(self) -> list[Piece]:
        return [
            p
            for p in self.unfired
            if p[t.ASSET]
            and weapon_named(self.table, p[t.ASSET]).crew
            and not p[t.EMPLACED]
            and not self.spent[p.id]
        ]

    def is_fully_crewed(self, gunner: Piece) -> bool:
        return (
            len(crew_of(self.table, gunner)) + 1 >= weapon_named(self.table, gunner[t.ASSET]).crew
        )

    def set_up_weapon(self, gunner: Piece, *, hasty: bool) -> None:
        """SA-061, SA-062."""
        table, crew = self.table, [gunner, *crew_of(self.table, gunner)]
        self.fight.halted.update(figure.id for figure in crew)
        if hasty:
            passed = pass_dice(table, "SA-062", "for a hasty set-up", gunner, gunner[t.REP])
            table.set(gunner, t.EMPLACED, ("when-next-active", "for-reactions", "ready")[passed])
            if passed == MOST_PASSES:
                return
        else:
            table.add(gunner, t.SET_UP_WORK)
            if gunner[t.SET_UP_WORK] > weapon_named(table, gunner[t.ASSET]).crew - len(crew):
                table.set(gunner, t.EMPLACED, "ready")
        self.fight.finished.update(figure.id for figure in crew)

    def walk_to(self, figure: Piece, target: Piece) -> Procedure[bool]:
        """Into contact with a casualty. False if it was stopped on the way."""
        if not within(figure, target, LEAST_MOVE):
            goal = towards(target.at, figure.at, figure.base.radius + target.base.radius)
            runs = plan_runs(self.table, [figure], [target], self.allowances([figure]))
            ground = ground_for(self.table, figure)
            yield from self.run(
                runs or [(figure, ground.head_for(figure.at, goal, self.left(figure)))]
            )
        return (
            among(figure, self.able)
            and target.position is not None
            and within(figure, target, ONE + LEAST_MOVE)
        )

    def can_reach(self, figure: Piece, target: Piece) -> bool:
        return within(figure, target, max(LEAST_MOVE, self.left(figure)))


def jump_range(table: Battle, figure: Piece) -> int:
    suit = suit_of(table, figure)
    return suit.jump if suit else 0
