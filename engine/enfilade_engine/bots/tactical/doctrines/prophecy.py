"""Fire follows movement in the same round, so step into sight only to take a good shot."""

from collections import Counter
from collections.abc import Mapping
from functools import cached_property

from enfilade_engine.bots.tactical.doctrine import Doctrine, Group, Plan
from enfilade_engine.kernel import Answer, Command, OneOf, Option, Piece, Point, Unit, offset
from enfilade_engine.rulesets.prophecy import fire_values, firing, morale, units
from enfilade_engine.rulesets.prophecy import terms as t
from enfilade_engine.rulesets.prophecy.scenario import ProphecyScenario
from enfilade_engine.rulesets.prophecy.sight import Sight, Stance

_SPENT, _OVERKILL = 0.1, 0.8
"""What a model counts for if its unit is depleted, or has enough fire declared at it."""
_ALWAYS = (t.DELAY, t.EXIT, t.SEARCH, t.CALL_MARCH, t.RAZE)


class Prophecy(Doctrine[ProphecyScenario]):
    aggression = 5
    caution = 1
    unseen = (0.05, 0.3)
    ignored = ("offer-draw", "accept-draw", "call-nuclear", "lay-smoke", "lay-mines")
    setbacks = {"depleted": 0.5, "worn": 0.1, "jammed": 0.1, "scrambled": 0.2}

    def worth(self, piece: Piece) -> float:
        """Companies break by their depleted units, so a model matters as it brings that nearer."""
        unit = self.table.units[piece.unit]
        if unit.id not in self._worths:
            began = len(unit.pieces)
            floor = self.table.scenario.charts.depleted_at.get(began, began // 2)
            spare = len(self.table.members(unit)) - floor
            weight = (1 + 2 / spare) / 2 if spare > 0 else _SPENT
            covered = self._shots_declared[unit.id] >= spare > 0
            self._worths[unit.id] = 5 * weight * (_OVERKILL if covered else 1)
        return self._worths[unit.id]

    @cached_property
    def _worths(self) -> dict[str, float]:
        return {}

    @cached_property
    def _shots_declared(self) -> Counter[str]:
        own = self.table.units_of(self.side)
        return Counter(shot.target for unit in own for shot in firing.declared_by(unit))

    @cached_property
    def _aspects(self) -> dict[str, fire_values.Aspect]:
        return {}

    def volley(self, firers: Group, target: Piece, apart: int, cover: int) -> float:
        table = self.table
        firer, victim = table.units[firers[0].unit], table.units[target.unit]
        effect = {"full": 1, "half": 0.35, "none": 0}[morale.reaction_of(table, firer).fire]
        if not effect or not fire_values.may_engage(table, firer, victim):
            return 0
        if victim.id not in self._aspects:
            self._aspects[victim.id] = fire_values.aspect_of(table, victim, None)
        place = offset(units.mid_point(table, firer), 0, apart)
        aspect = self._aspects[victim.id]._replace(at=place, cover=bool(cover))
        value = fire_values.fire_value(table, firer, aspect).total
        return effect * (max(0, min(10, value)) + max(0, min(10, value // 2))) / 10

    @cached_property
    def _stances(self) -> dict[tuple[str, Point], Stance]:
        return {}

    def _stance(self, piece: Piece) -> Stance:
        """Of its unit, shifted by as much as the piece is imagined to be."""
        unit, shift = self.table.units[piece.unit], piece.at - self.table.pieces[piece.id].at
        if (unit.id, shift) not in self._stances:
            place = units.mid_point(self.table, unit) + shift
            self._stances[unit.id, shift] = Stance(self.table, unit, place)
        return self._stances[unit.id, shift]

    def sees(self, a: Piece, b: Piece) -> bool:
        return self._stance(a).sight_of(self._stance(b)) > Sight.NONE

    def cover(self, group: Group, firer: Piece) -> int:
        return self._stance(firer).sight_of(self._stance(group[0])) < Sight.CLEAR

    def zeal(self) -> float:
        return 0.3

    def advice(self) -> Command | None:
        """Rally those that cannot fire in full, and activate the strongest first."""
        for unit in self._offered(t.RALLY.name):
            if morale.reaction_of(self.table, unit).fire != "full":
                return Command(t.RALLY.name, {"unit": unit.id})
        if waiting := self._offered(t.ACTIVATE.name):
            best = max(
                waiting,
                key=lambda u: (
                    morale.reaction_of(self.table, u).fire == "full",
                    len(self.table.members(u)),
                ),
            )
            return Command(t.ACTIVATE.name, {"unit": best.id})
        return None

    def _offered(self, verb: str) -> list[Unit]:
        for option in self.decision.options:
            if option.verb.name == verb:
                slot = next(iter(option.slots_for(Answer(option.verb))))
                return (
                    [self.table.units[key] for key in slot.values]
                    if isinstance(slot, OneOf)
                    else []
                )
        return []

    def revise(self, option: Option, plans: Mapping[str, Plan]) -> Plan | None:
        if option.verb in _ALWAYS and option.verb.name not in plans:
            return self.usual(option, 1000 if option.verb is t.EXIT else 0.01)
        return super().revise(option, plans)
