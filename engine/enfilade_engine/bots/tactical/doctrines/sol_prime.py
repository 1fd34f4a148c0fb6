"""A still gun hits far more often, so shoot before moving, and watch when there is no shot."""

from collections.abc import Mapping
from functools import cached_property

from enfilade_engine.bots.tactical.doctrine import Doctrine, Group, Plan, share
from enfilade_engine.kernel import ONE, Area, Option, Piece
from enfilade_engine.rulesets.sol_prime import cover, sight, stands, targeting
from enfilade_engine.rulesets.sol_prime import terms as t
from enfilade_engine.rulesets.sol_prime.scenario import SolPrimeScenario


class SolPrime(Doctrine[SolPrimeScenario]):
    fights_by_unit = False
    caution = 1
    ignored = ("turn",)
    assault_runs = 12
    good_shot = 0.3
    runs = 40
    patient = True
    inertia = 0.08
    prudence = 1
    setbacks = {"suppressed": 0.25, "immobilised": 0.3, "shaken": 0.2}

    def worth(self, piece: Piece) -> float:
        return 1 + self.table.scenario.profiles[piece.profile].armour / 20

    def prize(self, objective: Area) -> float:
        """A whole army scores one point."""
        return super().prize(objective) * sum(
            p.side == self.side for p in self.table.pieces.values()
        )

    @cached_property
    def _systems(self) -> dict[str, list[targeting.System]]:
        return {}

    def harm(self, firer: Piece, target: Piece, apart: int, cover: int) -> float:
        table, total = self.table, 0.0
        if firer.id not in self._systems:
            self._systems[firer.id] = targeting.systems(table, firer)
        charts, model = table.scenario.charts, stands.profile(table, target)
        on_foot, armour = target.role == "infantry", stands.armour(table, target, flank=False)
        size = charts.to_hit.infantry if on_foot else charts.size_to_hit[model.size]
        skill = charts.range_finders[stands.profile(table, firer).range_finder]
        for system in self._systems[firer.id]:
            weapon = system.weapon
            rating = weapon.infantry if on_foot else weapon.vehicle
            if rating is not None and weapon.minimum <= apart <= weapon.range > 0:
                margin = weapon.range - apart + (size + skill - cover) * ONE
                hits = (
                    0.4 + (size - bool(cover)) / 10 if system.is_missile else margin / weapon.range
                )
                total += system.barrels * share(hits) * share((6 + rating - armour) / 6)
        return share(total)

    def sees(self, a: Piece, b: Piece) -> bool:
        return sight.sees(self.table, a, b)

    def cover(self, group: Group, firer: Piece) -> int:
        return cover.cover_from(self.table, firer, group[0])[1]

    def stride(self, allowance: int) -> int:
        """A full move spoils the aim and rules out Overwatch."""
        return allowance // 2 if self.lead <= 0 else allowance

    def pace(self, piece: Piece) -> int:
        return stands.allowance(self.table, piece) // 4

    def _can_wait(self) -> bool:
        """A poor shot is better kept on Overwatch, for a nearer target."""
        state, decision = self.table.state, self.decision
        if decision.trigger:
            return state.turn < state.turn_limit or decision.trigger.kind == "move"
        return state.turn < state.turn_limit and any(
            o.verb is t.TAKE_OVERWATCH for o in decision.options
        )

    def revise(self, option: Option, plans: Mapping[str, Plan]) -> Plan | None:
        if option.verb is t.TAKE_OVERWATCH:
            return self.usual(option, 0.002)
        plan = plans.get(option.verb.name)
        if plan and option.verb is t.FIRE and self._can_wait():
            return None
        if plan and option.verb is t.ASSAULT:
            return Plan(plan.gain - 0.3, plan.command)
        if option.verb in (t.DEFEND, t.FLY_IN):
            return self.usual(option, 1)
        return super().revise(option, plans)
