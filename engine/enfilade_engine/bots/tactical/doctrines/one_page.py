"""Cover makes a hit up to three times less likely, and an objective outweighs any losses."""

from enfilade_engine.bots.tactical.doctrine import Doctrine
from enfilade_engine.bots.tactical.plans import Group, Plan
from enfilade_engine.kernel import Area, Option, Piece
from enfilade_engine.kernel.lazy import lazy
from enfilade_engine.rulesets.one_page import cover, units
from enfilade_engine.rulesets.one_page.scenario import OnePageScenario
from enfilade_engine.rulesets.one_page.terms import AIM, FIRE, MOVE_SINGLY, SPLIT_FIRE, SUPPRESSED

_VEHICLE_WORTH = 3


class OnePage(Doctrine[OnePageScenario]):
    aggression = 1.5
    caution = 1.4
    moves_per_turn = 0.8
    ignored = (SPLIT_FIRE, MOVE_SINGLY)
    setbacks = {"suppressed": 0.3, "immobilised": 0.3, "stunned": 0.15, "weapons-lost": 0.3}

    def worth(self, piece: Piece) -> float:
        return _VEHICLE_WORTH if piece.role == "vehicle" else 1

    def prize(self, objective: Area) -> float:
        """A whole force scores one point."""
        return super().prize(objective) * self._force

    @lazy
    def _force(self) -> int:
        return sum(len(unit.pieces) for unit in self.table.units_of(self.side))

    def harm(self, firer: Piece, target: Piece, apart: int, cover: int) -> float:
        table, dice = self.table, 0
        save, is_vehicle = units.save_of(table, target), target.role == "vehicle"
        for name in units.usable_weapons(table, firer):
            weapon = table.scenario.charts.weapons[name]
            if apart <= weapon.range and (weapon.heavy or not is_vehicle or save >= 6):
                dice = max(
                    dice,
                    weapon.close_fire_points
                    if apart <= weapon.close_range > 0
                    else weapon.fire_points,
                )
        hits = max(1, 7 - units.training(table, table.units[firer.unit]).expertise - cover) / 6
        return (
            dice
            * hits
            * (save - 1)
            / 6
            * (0.3 if is_vehicle else 0.7)
            * (0.5 if firer[SUPPRESSED] else 1)
        )

    def sees(self, a: Piece, b: Piece) -> bool:
        return cover.sees(self.table, a, b)

    def cover(self, group: Group, firer: Piece) -> int:
        grades = sorted((Doctrine.cover(self, [piece], firer) for piece in group), reverse=True)
        return grades[(len(grades) - 1) // 2]

    def cover_in(self, area: Area) -> int:
        return self.table.scenario.charts.cover[cover.going(self.table, area).cover]

    def pace(self, piece: Piece) -> int:
        return self.table.scenario.charts.movement["infantry"] // 2

    def plan(self, option: Option) -> Plan | None:
        if option.verb is AIM and not self.plan_for(FIRE):
            return self.usual(option, 0.1)
        return super().plan(option)
