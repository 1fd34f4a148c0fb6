"""From hits to casualties, and the tests that they cause."""

from collections.abc import Sequence
from enum import IntEnum

from enfilade_engine.kernel import Option, Piece, Procedure, Roll, ask, within
from enfilade_engine.rulesets.star_army import terms as t
from enfilade_engine.rulesets.star_army.battle.dice import chance, pass_dice
from enfilade_engine.rulesets.star_army.battle.fight import OVERWHELMING, Alarm, Fight
from enfilade_engine.rulesets.star_army.battle.figures import (
    OUT_OF_THE_FIGHT,
    STUNNED,
    fighters,
    has_attribute,
    is_bug,
    is_figure,
    is_fit,
    is_up,
    model,
    sheet_of,
    suit_of,
    wears_bta,
    whereabouts,
)
from enfilade_engine.rulesets.star_army.battle.going import set_down
from enfilade_engine.rulesets.star_army.battle.sight import Sight
from enfilade_engine.rulesets.star_army.battle.weapons import weapon_named
from enfilade_engine.rulesets.star_army.charts.sheets import Condition
from enfilade_engine.rulesets.star_army.charts.weapons import impact_on
from enfilade_engine.rulesets.star_army.scenario import Battle


class Wound(IntEnum):
    CARRY_ON = 0
    STUNNED = 1
    OUT_OF_THE_FIGHT = 2
    DEAD = 3

    @classmethod
    def of(cls, condition: Condition) -> "Wound":
        return cls[condition.upper().replace("-", "_")]


def recover(table: Battle, figure: Piece) -> Wound:
    """SA-049."""
    tough = (
        has_attribute(table, figure, "hard-as-nails")
        or suit_of(table, figure)
        or is_bug(table, figure)
    )
    passed = pass_dice(
        table, "SA-049", "to recover from knock down", figure, figure[t.REP], 3 if tough else 2
    )
    return Wound.of(sheet_of(table, figure).recover[passed])


def recover_gravely(table: Battle, figure: Piece) -> Wound:
    """As after melee, where Stunned counts as Out of the Fight."""
    wound = recover(table, figure)
    return Wound.OUT_OF_THE_FIGHT if wound == Wound.STUNNED else wound


def roll_damage(table: Battle, figure: Piece, impact: int) -> Wound:
    """SA-073, or SA-015 and SA-016 for BTA."""
    bta = wears_bta(table, figure)
    roll = Roll(table, "SA-015" if bta else "SA-073", "for damage", figure)
    effect = roll.read(
        lambda face: "dead" if face == 1 else "penetrated" if face <= impact else "knocked-down",
        needed=impact,
    )
    if effect == "dead":
        return Wound.DEAD
    if effect == "knocked-down":
        return recover(table, figure)
    if not bta:
        return Wound.OUT_OF_THE_FIGHT
    if chance(table, "SA-016", "for systems failure", figure, impact) or figure[t.BACKUP_POWER]:
        table.set(figure, t.SUIT_FAILED, True)
        return max(Wound.OUT_OF_THE_FIGHT, recover(table, figure))
    table.set(figure, t.BACKUP_POWER, True)
    return recover(table, figure)


class Harm:
    """One volley, blast or round of melee: first collected, then resolved together (SA-067)."""

    def __init__(self, fight: Fight, rule: str) -> None:
        self.fight, self.table, self.rule = fight, fight.table, rule
        self.alarm = Alarm()
        self._hits: list[tuple[Piece, int, Piece | None, int, str]] = []
        self._wounds: dict[str, list[tuple[Wound, Piece | None]]] = {}
        self._shot_at = Alarm()
        self._felt_by_bta = Alarm()
        """SA-010: the same, without the fire that has no effect on BTA."""

    def hit(
        self,
        figure: Piece,
        impact: int | None,
        source: Piece | None = None,
        rank: int = OVERWHELMING,
        *,
        weapon: str = "",
    ) -> None:
        """SA-010: a weapon with no effect only draws a test."""
        if impact is None:
            self.miss(figure, source, rank, weapon=weapon)
        else:
            self._hits.append((figure, impact, source, rank, weapon))

    def miss(
        self,
        figure: Piece,
        source: Piece | None = None,
        rank: int = OVERWHELMING,
        *,
        weapon: str = "",
        ducks: bool = False,
    ) -> None:
        harmless = weapon and impact_on(weapon_named(self.table, weapon).impacts, "bta") is None
        for shots in (self._shot_at,) if harmless else (self._shot_at, self._felt_by_bta):
            stress = shots.add(figure, "received-fire", [source] if source else [])
            stress.rank, stress.ducks = max(stress.rank, rank), stress.ducks or ducks

    def wound(self, figure: Piece, wound: Wound, source: Piece | None = None) -> None:
        self._wounds.setdefault(figure.id, []).append((wound, source))

    def resolve(self, *, provokes: bool = True) -> Procedure[None]:
        table = self.table
        for figure, impact, source, rank, weapon in self._hits:
            self.wound(figure, roll_damage(table, figure, impact), source)
            self.miss(figure, source, rank, weapon=weapon)
        fallen = []
        for key, wounds in self._wounds.items():
            figure = table.pieces[key]
            if figure.removed:
                continue
            if figure.position is None:
                set_down(table, figure, whereabouts(table, figure).at)
            was_fit = is_fit(figure)
            yield from self._suffer(figure, wounds)
            if was_fit and not is_fit(figure):
                fallen.append((figure, [source for _, source in wounds if source]))
        if provokes:
            self._call_for_tests(fallen)
            self.fight.raise_alarm(self.alarm)

    def _suffer(
        self, figure: Piece, wounds: Sequence[tuple[Wound, Piece | None]]
    ) -> Procedure[None]:
        table, worst = self.table, max(wound for wound, _ in wounds)
        if figure[t.STAR] and worst:
            impersonal = self.fight.charts.shooting.impersonal_rep
            worst = _star_wound(
                table,
                figure,
                [(wound, source[t.REP] if source else impersonal) for wound, source in wounds],
            )
            if worst < Wound.OUT_OF_THE_FIGHT and is_fit(figure):
                table.clear(figure, t.SUIT_FAILED)
        if not worst:
            return
        if figure[t.GRENADE] == "ready" and weapon_named(table, figure[t.GRENADE_KIND]).thrown:
            self.fight.dropped_grenades.append((figure[t.GRENADE_KIND], figure.at))
        let_go(table, figure)
        table.clear(figure, t.GRENADE, t.GRENADE_KIND, t.DUCKED, t.FAST, t.MELEE)
        if worst == Wound.DEAD:
            yield from _die(table, figure, self.rule)
        elif figure[t.STATUS] != OUT_OF_THE_FIGHT:
            table.set(figure, t.PRONE, True)
            table.set(figure, t.STATUS, STUNNED if worst == Wound.STUNNED else OUT_OF_THE_FIGHT)
            if worst == Wound.OUT_OF_THE_FIGHT:
                table.set(figure, t.WOUNDED_ON, table.state.turn)

    def _call_for_tests(self, fallen: Sequence[tuple[Piece, list[Piece]]]) -> None:
        """SA-046, SA-047."""
        table, reach, sight = self.table, self.fight.charts.ranges.reaction, Sight(self.table)
        figures = [piece for piece in table.pieces.values() if is_figure(piece) and is_up(piece)]
        for key in self._shot_at:
            if is_up(target := table.pieces[key]):
                for friend in figures:
                    if friend.side != target.side or not within(friend, target, reach):
                        continue
                    felt = self._felt_by_bta if wears_bta(table, friend) else self._shot_at
                    if shot := felt.get(key):
                        stress = self.alarm.add(
                            friend,
                            "received-fire",
                            (c for c in shot.causes if c.side != friend.side),
                        )
                        stress.rank = max(stress.rank, shot.rank)
                        stress.ducks |= shot.ducks and friend is target
        for casualty, sources in fallen:
            for friend in figures:
                if (
                    friend.side == casualty.side
                    and within(friend, casualty, reach)
                    and sheet_of(table, friend).man_down
                    and sight.is_open(friend, friend.at, casualty.at)
                ):
                    self.alarm.add(
                        friend, "man-down", (s for s in sources if s.side != friend.side)
                    )


def _star_wound(table: Battle, star: Piece, wounds: Sequence[tuple[Wound, int]]) -> Wound:
    """SA-005, then SA-006. Each wound comes with the Rep of whoever dealt it."""
    meanings = table.scenario.charts.stars.power
    dice = Roll(table, "SA-005", "Star Power", star, star[t.STAR_POWER]).read_each(
        lambda face: meanings[face - 1]
    )
    table.add(star, t.STAR_POWER, -dice.count("lost"))
    left = sorted(wounds)
    for _ in range(dice.count("saves")):
        wound, rep = left.pop()
        left = sorted([*left, (Wound(max(0, wound - 1)), rep)])
    return max(
        min(wound, Wound.OUT_OF_THE_FIGHT) if rep < star[t.REP] else wound for wound, rep in left
    )


def finish_off(table: Battle, casualty: Piece, killer: Piece, rule: str) -> Procedure[None]:
    """A death that no wound roll brings. SA-006: a lower Rep cannot kill a Star even so."""
    if not casualty[t.STAR] or killer[t.REP] >= casualty[t.REP]:
        yield from _die(table, casualty, rule)
        return
    table.note("SA-006", "Larger Than Life: Out of the Fight, but alive.", casualty)
    if casualty[t.STATUS] != OUT_OF_THE_FIGHT:
        table.set(casualty, t.STATUS, OUT_OF_THE_FIGHT)
        table.set(casualty, t.WOUNDED_ON, table.state.turn)


def _die(table: Battle, figure: Piece, rule: str) -> Procedure[None]:
    if figure[t.STAR] and (yield from _cheats_death(table, figure)):
        table.remove(figure, "cheated-death", "SA-007")
    else:
        table.remove(figure, "killed", rule)


def _cheats_death(table: Battle, star: Piece) -> Procedure[bool]:
    options, prompt = (
        [Option(t.ACCEPT_DEATH), Option(t.CHEAT_DEATH)],
        f"{star.name} is slain. Cheat death, at the cost of one Rep?",
    )
    answer = yield from ask(table, star, "cheat-death", prompt, options, rule="SA-007")
    if answer.verb is t.CHEAT_DEATH:
        table.set(
            star,
            t.REP,
            max(min(star[t.REP], table.scenario.charts.stars.least_rep), star[t.REP] - 1),
        )
    return answer.verb is t.CHEAT_DEATH


def put_down(table: Battle, bearer: Piece) -> None:
    if key := bearer[t.CARRYING]:
        casualty = table.pieces[key]
        table.clear([p for p in table.pieces.values() if p[t.CARRYING] == key], t.CARRYING)
        if casualty.carrier:
            table.place(casualty, whereabouts(table, bearer).at)


def prisoners_of(table: Battle, guard: Piece) -> list[Piece]:
    return [held for held in table.passengers(guard) if held.side != guard.side]


def can_guard(table: Battle, figure: Piece) -> bool:
    armed = is_figure(figure) and bool(model(table, figure).weapons)
    return (
        armed and len(prisoners_of(table, figure)) < table.scenario.charts.melee.prisoners_per_guard
    )


def let_go(table: Battle, figure: Piece) -> None:
    """SA-074, SA-087: it drops its wounded, and its prisoners pass to a comrade or go free."""
    put_down(table, figure)
    for prisoner in prisoners_of(table, figure):
        reach = table.scenario.charts.ranges.reaction
        guards = [
            p
            for p in fighters(table, figure.side)
            if p is not figure and within(p, figure, reach) and can_guard(table, p)
        ]
        if guards:
            table.carry(prisoner, guards[0])
        elif prisoner[t.STATUS] == OUT_OF_THE_FIGHT:
            table.place(prisoner, figure.at)
        else:
            table.remove(prisoner, "routed", "SA-074")
