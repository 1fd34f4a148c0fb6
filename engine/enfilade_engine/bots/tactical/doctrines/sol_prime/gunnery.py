"""Quick estimates of the chance that a stand's fire kills."""

from collections.abc import Iterable

from enfilade_engine.bots.tactical.plans import share
from enfilade_engine.kernel import ONE, Piece, distance
from enfilade_engine.rulesets.sol_prime import cover, sight, stands, targeting
from enfilade_engine.rulesets.sol_prime.scenario import Battle

_MISSILE_HITS = 0.4
"""Most targets evade or fire smoke."""


class Gunnery:
    def __init__(self, table: Battle) -> None:
        self._table = table
        self._systems: dict[tuple[str, str], list[targeting.System]] = {}

    def harm(
        self, firer: Piece, target: Piece, apart: int, cover: int, pace: str = "stationary"
    ) -> float:
        """At that range, against front armour."""
        survives = 1.0
        for system in self._suited(firer, target):
            if system.weapon.minimum <= apart <= system.weapon.range:
                hits = self._hits(firer, system, target, apart, cover, pace)
                kills = hits * self._pierces(system, target, apart)
                for _ in range(system.barrels):
                    survives *= 1 - kills
        return 1 - survives

    def shot(self, firer: Piece, target: Piece, pace: str = "stationary") -> float:
        """With the two where they are; 0 if there is no shot."""
        apart = distance(firer.at, target.at)
        harm = self.harm(firer, target, apart, 0, pace)
        if not harm or not sight.sees(self._table, firer, target):
            return 0
        shelter = cover.cover_from(self._table, firer, target)[1]
        return self.harm(firer, target, apart, shelter, pace) if shelter else harm

    def shots(self, firer: Piece, foes: Iterable[Piece], pace: str) -> dict[str, float]:
        """By target. Under the target priorities, a tank in sight leaves a tank no other choice."""
        table, shots = self._table, {}
        is_bound = table.scenario.options.target_priorities and self.is_tank(firer)
        for foe in sorted(
            foes, key=lambda foe: (not self.is_tank(foe), distance(firer.at, foe.at))
        ):
            if chance := self.shot(firer, foe, pace):
                shots[foe.id] = chance
                if is_bound and self.is_tank(foe):
                    break
        return shots

    def is_tank(self, stand: Piece) -> bool:
        return stands.kind(self._table, stand) in ("tank", "tank-destroyer")

    def _suited(self, firer: Piece, target: Piece) -> list[targeting.System]:
        if (key := (firer.id, target.profile)) not in self._systems:
            self._systems[key] = [
                system
                for system in targeting.systems(self._table, firer)
                if system.weapon.range
                and targeting.suits(self._table, firer, system.weapon, target)
            ]
        return self._systems[key]

    def _hits(
        self,
        firer: Piece,
        system: targeting.System,
        target: Piece,
        apart: int,
        cover: int,
        pace: str,
    ) -> float:
        table, charts = self._table, self._table.scenario.charts
        size = charts.size_to_hit[stands.profile(table, target).size]
        size = charts.to_hit.infantry if target.role == "infantry" else size
        if system.is_missile:
            hindrance = bool(cover) + 2 * (pace == "half")
            return share(_MISSILE_HITS + (size - hindrance) / 15) * (pace != "full")
        skill = charts.range_finders[stands.profile(table, firer).range_finder]
        skill += charts.paces[pace] * (firer.role != "infantry")
        margin = system.weapon.range - apart + (size + skill - cover) * ONE + ONE // 2
        return share(margin / system.weapon.range)

    def _pierces(self, system: targeting.System, target: Piece, apart: int) -> float:
        weapon, chart = system.weapon, self._table.scenario.charts.to_kill
        rating = (weapon.infantry if target.role == "infantry" else weapon.vehicle) or 0
        if target.role == "infantry":
            rating -= chart.kills_infantry // 2  # Suppression counts for half.
        elif weapon.action == "gun":
            rating += chart.short_range * (3 * apart < weapon.range)
            rating += chart.long_range * (3 * apart > 2 * weapon.range)
        return share((6 + rating - stands.armour(self._table, target, flank=False)) / 6)
