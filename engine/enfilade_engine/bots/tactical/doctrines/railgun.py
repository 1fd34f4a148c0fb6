"""Whoever moves is shot first, so let the enemy come, and keep front armour towards them."""

from collections.abc import Mapping

from enfilade_engine.bots.tactical.doctrine import Doctrine, Group, Plan
from enfilade_engine.kernel import Area, Option, Piece
from enfilade_engine.rulesets.railgun import sight, stands, targeting
from enfilade_engine.rulesets.railgun.scenario import RailgunScenario

_GOOD_SNAP = 0.8
_PIN = 0.4
"""A pin calls for a quality check, which about half of all stands fail."""


class Railgun(Doctrine[RailgunScenario]):
    fights_by_unit = False
    stands_fast = True
    caution = 1
    patient = True
    bails_at = 0.55
    moves_per_turn = 0.7
    ignored = ("turn", "lay-smoke")
    setbacks = {"pinned": _PIN, "shelled": _PIN, "hits": 0.3, "stuck": 0.3}

    def harm(self, firer: Piece, target: Piece, apart: int, cover: int) -> float:
        table, best = self.table, 0.0
        armour = stands.profile(table, target).armour
        for name, effective in stands.profile(table, firer).weapons.items():
            if apart <= targeting.longest_range(table, firer, name):
                weapon, cell = (
                    table.scenario.charts.weapons[name],
                    targeting.cell_for(table, name, armour),
                )
                shift = (
                    weapon.close * (2 * apart <= effective)
                    + weapon.long * (apart > effective)
                    - cover
                )
                kills, pins = (
                    0 if total is None else min(10, max(0, 11 - total + shift))
                    for total in (cell.kill, cell.pin)
                )
                best = max(best, (kills + _PIN * max(0, pins - kills)) / 10)
        return best

    def sees(self, a: Piece, b: Piece) -> bool:
        return sight.sees(self.table, a, b)

    def cover(self, group: Group, firer: Piece) -> int:
        return sight.cover_from(self.table, group[0], firer.at)

    def cover_in(self, area: Area) -> int:
        return sight.going(self.table, area).cover

    def is_wall(self, area: Area) -> bool:
        return sight.going(self.table, area).linear

    def pace(self, piece: Piece) -> int:
        return stands.profile(self.table, piece).move // 2

    def revise(self, option: Option, plans: Mapping[str, Plan]) -> Plan | None:
        """A poor snap shot can wait, since there is a last chance when the enemy has moved."""
        plan = plans.get(option.verb.name)
        waits = self.decision.kind == "snap-fire" and plan and plan.gain < _GOOD_SNAP
        return None if waits else plan
