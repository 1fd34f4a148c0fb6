"""Fire follows movement in the same round, so step into sight only to take a good shot."""

from collections import Counter
from collections.abc import Hashable, Iterator

from enfilade_engine.bots.tactical.doctrine import Doctrine
from enfilade_engine.bots.tactical.plans import Group, Plan
from enfilade_engine.kernel import (
    ONE,
    Command,
    Option,
    Piece,
    Point,
    Unit,
    Verb,
    distance,
    divide_up,
    offset,
)
from enfilade_engine.kernel.lazy import lazy
from enfilade_engine.rulesets.prophecy import fire_values, firing, morale, units
from enfilade_engine.rulesets.prophecy import terms as t
from enfilade_engine.rulesets.prophecy.scenario import ProphecyScenario
from enfilade_engine.rulesets.prophecy.sight import Sight, Stance

_SPENT, _OVERKILL = 0.1, 0.85
"""What a model counts for if its unit is depleted, or has enough fire declared at it."""
_FAR = 30 * ONE
"""Beyond this, one model stands for its unit in judging sight."""
_BRINK = 0.8
"""How much more a model counts for as its unit nears depletion."""
_LAST_STRAW = 1.8
"""And again, once its side has a depleted unit."""
_ALWAYS = (t.DELAY, t.EXIT, t.SEARCH, t.CALL_MARCH, t.RAZE)


class Prophecy(Doctrine[ProphecyScenario]):
    aggression = 5
    caution = 1.5
    unseen = (0.05, 0.12)
    ignored = (t.OFFER_DRAW, t.ACCEPT_DRAW, t.CALL_NUCLEAR, t.LAY_SMOKE, t.LAY_MINES)
    setbacks = {"depleted": 0.5, "worn": 0.1, "jammed": 0.1, "scrambled": 0.2}

    def worth(self, piece: Piece) -> float:
        """Companies break by their depleted units, so a model matters as it brings that nearer."""
        unit = self.table.units[piece.unit]
        if unit.id not in self._worths:
            began = len(unit.pieces)
            floor = self.table.scenario.charts.depleted_at.get(began, began // 2)
            spare = len(self.table.members(unit)) - floor
            weight = (1 + _BRINK / spare) / (1 + _BRINK / 2) if spare > 0 else _SPENT
            covered = self._shots_declared[unit.id] >= spare > 0
            if spare > 0 and any(u[t.DEPLETED] for u in self.table.units_of(unit.side)):
                weight *= _LAST_STRAW
            self._worths[unit.id] = 5 * weight * (_OVERKILL if covered else 1)
        return self._worths[unit.id]

    @lazy
    def _worths(self) -> dict[str, float]:
        return {}

    @lazy
    def _shots_declared(self) -> Counter[str]:
        own = self.table.units_of(self.side)
        return Counter(shot.target for unit in own for shot in firing.declared_by(unit))

    @lazy
    def _aspects(self) -> dict[str, fire_values.Aspect]:
        return {}

    def volley(self, firers: Group, target: Piece, apart: int, cover: int) -> float:
        """Fire values go by bands of range."""
        fire = self.table.scenario.charts.fire
        band, is_close = divide_up(apart, fire.range_band), apart <= fire.close_range
        key = firers[0].unit, target.unit, band, is_close, apart <= fire.militia_close_range, cover
        if key not in self._volleys:
            self._volleys[key] = self._volley(firers, target, apart, cover)
        return self._volleys[key]

    @lazy
    def _volleys(self) -> dict[Hashable, float]:
        return {}

    def _volley(self, firers: Group, target: Piece, apart: int, cover: int) -> float:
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

    @lazy
    def _stances(self) -> dict[tuple[str, Point, bool], Stance]:
        return {}

    def _stance(self, piece: Piece, other: Piece) -> Stance:
        """Of its unit, shifted by as much as the piece is imagined to be."""
        is_far = distance(piece.at, other.at) > _FAR
        if (key := (piece.id, piece.at, is_far)) not in self._stances:
            unit, shift = self.table.units[piece.unit], piece.at - self.table.pieces[piece.id].at
            stance = Stance(self.table, unit, units.mid_point(self.table, unit) + shift)
            stance.models = [piece] if is_far else stance.models
            self._stances[key] = stance
        return self._stances[key]

    def sees(self, a: Piece, b: Piece) -> bool:
        return self._stance(a, b).sees(self._stance(b, a))

    def cover(self, group: Group, firer: Piece) -> int:
        return self._stance(firer, group[0]).sight_of(self._stance(group[0], firer)) < Sight.CLEAR

    def zeal(self) -> float:
        return 0.3

    def advice(self) -> Iterator[Command]:
        """Rally those that cannot fire in full, and activate the strongest first."""
        for unit in self._offered(t.RALLY):
            if not self._fires_in_full(unit):
                yield Command(t.RALLY.name, {"unit": unit.id})
        if waiting := self._offered(t.ACTIVATE):
            best = max(waiting, key=lambda u: (self._fires_in_full(u), len(self.table.members(u))))
            yield Command(t.ACTIVATE.name, {"unit": best.id})

    def _fires_in_full(self, unit: Unit) -> bool:
        return morale.reaction_of(self.table, unit).fire == "full"

    def _offered(self, verb: Verb) -> list[Unit]:
        return [self.table.units[key] for key in self.choices(verb)]

    def plan(self, option: Option) -> Plan | None:
        plan = super().plan(option)
        if option.verb in _ALWAYS and not plan:
            return self.usual(option, 1000 if option.verb is t.EXIT else 0.01)
        return plan
