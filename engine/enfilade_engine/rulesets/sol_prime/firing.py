"""Declaring fire: the stand, its targets, its weapons, and how far it will move afterwards."""

from collections.abc import Callable, Iterator, Sequence
from itertools import count

from enfilade_engine.kernel import (
    Answer,
    Choice,
    Command,
    Entity,
    Estimate,
    OneOf,
    Option,
    Piece,
    Procedure,
    Slot,
)
from enfilade_engine.kernel.lazy import lazy
from enfilade_engine.rulesets.sol_prime import terms as t
from enfilade_engine.rulesets.sol_prime.scenario import Battle
from enfilade_engine.rulesets.sol_prime.shots import Shot, fire, to_hit
from enfilade_engine.rulesets.sol_prime.stands import is_aircraft, is_flyer, is_infantry, kind
from enfilade_engine.rulesets.sol_prime.targeting import (
    System,
    can_engage,
    engageable,
    possible_targets,
    ready_systems,
    systems,
    targets,
)

_NO_MORE = Choice("none", "Nothing more")
_PACES = {
    "stationary": Choice("stationary", "Stay still"),
    "half": Choice("half", "Move up to half"),
    "full": Choice("full", "Move in full"),
}


def _keeps_its_pace(stand: Piece) -> Sequence[str]:
    return ()


def _any_system(stand: Piece, system: System) -> bool:
    return True


class Gunnery:
    """The fire that some stands could open now.

    `paces` gives what a stand may yet declare, if its move is still to come. A `quarry` is the
    only target of the first weapon, and may be an image of a stand at a point on its way. The
    `likely_target` is the default one.
    """

    def __init__(
        self,
        table: Battle,
        stands: Sequence[Piece],
        *,
        paces: Callable[[Piece], Sequence[str]] = _keeps_its_pace,
        usable: Callable[[Piece, System], bool] = _any_system,
        quarry: Piece | None = None,
        likely_target: str = "",
    ) -> None:
        self.table, self._stands, self._paces = table, stands, paces
        self._usable, self._quarry, self._likely_target = usable, quarry, likely_target
        self._aims: dict[str, list[tuple[System, list[Piece]]]] = {}

    def is_possible(self) -> bool:
        return any(map(self._can_open, self._stands))

    def option(self) -> Option:
        return Option(
            t.FIRE,
            self._slots,
            rule="SP-25",
            estimate=self._estimate,
            trial=self._trial,
            assumes="The odds end before any reply from Overwatch.",
        )

    def first_command(self) -> Command:
        stand = next(stand for stand in self._stands if self._can_open(stand))
        return Command(t.FIRE.name, {"piece": stand.id, "target": self._opening(stand)[0].id})

    def pace(self, answer: Answer) -> str:
        declared = answer.one("then") if "then" in answer.arguments else ""
        return declared or self.table.pieces[answer.one("piece")][t.PACE]

    def resolve(self, answer: Answer) -> Procedure[None]:
        """SP-16, SP-99."""
        table, stand = self.table, self.table.pieces[answer.one("piece")]
        shots = self._shots(answer)
        yield from fire(table, stand.id, shots, self.pace(answer))
        launched = all(shot.system.is_launcher for shot in shots)
        if not (launched and any(system.is_launcher for system in ready_systems(table, stand))):
            table.clear(stand, t.OVERWATCH)

    @lazy
    def _enemies(self) -> list[Piece]:
        found, quarry = possible_targets(self.table, self._stands[0].side), self._quarry
        return [quarry if quarry and quarry.id == enemy.id else enemy for enemy in found]

    def _ready(self, stand: Piece) -> list[System]:
        pace = stand[t.PACE]
        return [
            s
            for s in ready_systems(self.table, stand)
            if self._usable(stand, s) and self._is_within_limit(stand, [s], pace)
        ]

    def _can_open(self, stand: Piece) -> bool:
        """Whether `_opening` gives anything, without finding all that it gives."""
        table, quarry = self.table, self._quarry
        if quarry:
            bears = any(can_engage(table, stand, s, quarry) for s in systems(table, stand))
            return bears and bool(self._opening(stand))
        return any(any(engageable(table, stand, s, self._enemies)) for s in self._ready(stand))

    def _aims_of(self, stand: Piece) -> list[tuple[System, list[Piece]]]:
        if stand.id not in self._aims:
            self._aims[stand.id] = [
                (s, targets(self.table, stand, s, self._enemies)) for s in self._ready(stand)
            ]
        return self._aims[stand.id]

    def _opening(self, stand: Piece) -> list[Piece]:
        found = {target.id: target for _, legal in self._aims_of(stand) for target in legal}
        return [x for x in found.values() if not self._quarry or x.id == self._quarry.id]

    def _is_within_limit(self, stand: Piece, chosen: list[System], pace: str) -> bool:
        """SP-27, SP-88."""
        table, charts = self.table, self.table.scenario.charts
        if (len(chosen) == 1 and not stand[t.WEAPONS_FIRED]) or is_infantry(table, stand):
            return True
        earlier = [
            system for system in systems(table, stand) if system.name in stand[t.WEAPONS_FIRED]
        ]
        if is_aircraft(table, stand):
            return len({system.weapon_name for system in (*earlier, *chosen)}) <= charts.air.systems
        steady = pace == "stationary" or kind(table, stand) == "walker"
        most = charts.systems_stationary if steady else charts.systems_moving
        return len({system.mount for system in (*earlier, *chosen)}) <= most

    def _slots(self, answer: Answer) -> Iterator[Slot]:
        table = self.table
        yield one_of("piece", [stand for stand in self._stands if self._can_open(stand)])
        stand = table.pieces[answer.one("piece")]
        marks, rule = self._opening(stand), self._target_rule(stand)
        if any(mark.id == self._likely_target for mark in marks):
            yield OneOf("target", marks, rule=rule, default=self._likely_target)
        else:
            yield one_of("target", marks, rule=rule)
        target = table.pieces[answer.one("target")]
        able = [
            system
            for system, legal in self._aims_of(stand)
            if any(x.id == target.id for x in legal)
        ]
        best = max(able, key=lambda system: self._promise(system, target))
        yield OneOf("weapon", [system.name for system in able], default=best.name)
        chosen = [system for system in able if system.name == answer.one("weapon")]
        if paces := [pace for pace in self._paces(stand) if self._allows(stand, chosen[0], pace)]:
            carefree = is_flyer(table, stand) or (
                is_infantry(table, stand) and not chosen[0].is_missile
            )
            yield OneOf(
                "then",
                [_PACES[pace] for pace in paces],
                label="Afterwards",
                rule="SP-34" if chosen[0].is_missile else "SP-29",
                default=paces[-1 if carefree else 0],
            )
        yield from self._further_slots(answer, stand, chosen)

    def _further_slots(self, answer: Answer, stand: Piece, chosen: list[System]) -> Iterator[Slot]:
        pace, first = self.pace(answer), answer.one("target")
        for number in count(2):
            spare = {
                system.name: (system, [target.id for target in legal])
                for system, legal in self._aims_of(stand)
                if legal
                and system not in chosen
                and self._is_within_limit(stand, [*chosen, system], pace)
                and (not self._paces(stand) or self._allows(stand, system, pace))
            }
            if not spare:
                return
            joining = next(
                (name for name, (_, legal) in spare.items() if first in legal), _NO_MORE.value
            )
            yield OneOf(
                f"weapon-{number}",
                [*spare, _NO_MORE],
                label="Another weapon",
                rule="SP-27",
                default=joining,
            )
            if answer.one(f"weapon-{number}") == _NO_MORE.value:
                return
            system, legal = spare[answer.one(f"weapon-{number}")]
            chosen.append(system)
            pieces = [self.table.pieces[target] for target in legal]
            yield OneOf(
                f"target-{number}",
                pieces,
                label="Its target",
                default=first if first in legal else legal[0],
            )

    def _allows(self, stand: Piece, system: System, pace: str) -> bool:
        """SP-34."""
        return pace != "full" or not system.is_missile or is_flyer(self.table, stand)

    def _target_rule(self, stand: Piece) -> str:
        """Cites the priorities only where they rule something out."""
        narrowed = any(
            len(legal) < sum(can_engage(self.table, stand, system, x) for x in self._enemies)
            for system, legal in self._aims_of(stand)
            if legal
        )
        return "SP-47" if narrowed else "SP-25"

    def _promise(self, system: System, target: Piece) -> int:
        rating = (
            system.weapon.infantry if is_infantry(self.table, target) else system.weapon.vehicle
        )
        return system.barrels * (3 + (rating or 0))

    def _shots(self, answer: Answer) -> list[Shot]:
        named = {s.name: s for s in systems(self.table, self.table.pieces[answer.one("piece")])}
        suffixes = [
            slot.removeprefix("target") for slot in answer.arguments if slot.startswith("target")
        ]
        return [Shot(named[answer.one(f"weapon{n}")], answer.one(f"target{n}")) for n in suffixes]

    def _estimate(self, answer: Answer) -> Estimate:
        pieces, (system, target) = self.table.pieces, self._shots(answer)[0]
        return to_hit(
            self.table, pieces[answer.one("piece")], system, pieces[target], self.pace(answer)
        )

    def _trial(self, table: Battle, answer: Answer) -> Procedure[None]:
        return fire(table, answer.one("piece"), self._shots(answer), self.pace(answer))


def one_of(name: str, choices: Sequence[Entity], *, rule: str = "") -> OneOf:
    """A slot that may be left out when there is only one choice."""
    return OneOf(name, choices, rule=rule, default=choices[0].id if len(choices) == 1 else None)
