"""Quick estimates of direct fire, read off the combat chart."""

from typing import NamedTuple

from enfilade_engine.kernel import TOUCHING, Piece, Point, gap, within
from enfilade_engine.rulesets.railgun import quality, sight, stands, targeting
from enfilade_engine.rulesets.railgun import terms as t
from enfilade_engine.rulesets.railgun.charts import Cell, Weapon
from enfilade_engine.rulesets.railgun.scenario import Battle

_ROUT = 0.75
"""A rout scores only half, but the stand is just as much gone."""
_GRAZE = 700
"""A line that crosses no more cover than this is likely to be clear from rim to rim."""


class Gun(NamedTuple):
    """One weapon against one kind of target."""

    weapon: Weapon
    cell: Cell
    effective: int
    longest: int


class Shelter(NamedTuple):
    cover: int
    is_deep: bool
    """Too far from the edge to see out, or to be seen."""


class Gunnery:
    """Harm is the share of a stand that a shot at its front would take, on average."""

    def __init__(self, table: Battle) -> None:
        self._table = table
        self._guns: dict[tuple[str, str], list[Gun]] = {}
        self._shelters: dict[tuple[Point, int], Shelter] = {}

    def guns(self, firer: Piece, target: Piece) -> list[Gun]:
        if (key := (firer.id, target.profile)) not in self._guns:
            table, model = self._table, stands.profile(self._table, firer)
            armour, chart = stands.profile(table, target).armour, table.scenario.charts.weapons
            has_missiles = not 0 < model.missiles <= firer[t.MISSILES_FIRED]
            self._guns[key] = [
                Gun(chart[name], cell, effective, targeting.longest_range(table, firer, name))
                for name, effective in model.weapons.items()
                if (cell := targeting.cell_for(table, name, armour)) != Cell()
                and (has_missiles or chart[name].kind != "missile")
            ]
        return self._guns[key]

    def reach(self, firer: Piece, target: Piece) -> int:
        return max((gun.longest for gun in self.guns(firer, target)), default=0)

    def harm(
        self, firer: Piece, target: Piece, apart: int, penalty: int, *, in_sight: bool = True
    ) -> float:
        best = 0.0
        for weapon, cell, effective, longest in self.guns(firer, target):
            if apart <= longest and (in_sight or weapon.kind == "missile"):
                band = weapon.close if 2 * apart <= effective else weapon.long * (apart > effective)
                shift = band + stands.troops(self._table, firer).to_hit - penalty
                kills, pins = _chance(cell.kill, shift), _chance(cell.pin, shift)
                nerve = quality.quality_number(self._table, self._table.units[target.unit])
                best = max(best, kills + max(0, pins - kills) * _ROUT * (nerve - 1) / 10)
        return best

    def duel(
        self, own: Piece, foe: Piece, penalty: int = 0, their_penalty: int = 0
    ) -> tuple[float, float]:
        """The harm from each one's best shot at the other, with the two where they are."""
        apart = gap(own, foe)
        if apart > self.reach(own, foe) and apart > self.reach(foe, own):
            return 0, 0
        seen = self.sees(own, foe)
        return (
            self.harm(own, foe, apart, penalty + self.shelter(foe).cover, in_sight=seen),
            self.harm(foe, own, apart, their_penalty + self.shelter(own).cover, in_sight=seen),
        )

    def shelter(self, stand: Piece) -> Shelter:
        if (key := (stand.at, stand.elevation)) not in self._shelters:
            screens, edge = sight.screens_round(self._table, stand), stand.base.radius + TOUCHING
            self._shelters[key] = Shelter(
                sight.shelters_of(self._table, stand)[0],
                any(area.outline.distance_to_edge(stand.at) > edge for area in screens),
            )
        return self._shelters[key]

    def sees(self, a: Piece, b: Piece) -> bool:
        """On the flat it looks between centres alone, which is far quicker than the rule."""
        table = self._table
        if a.elevation or b.elevation or within(a, b, table.scenario.charts.sight_within_cover):
            return sight.sees(table, a, b)
        if self.shelter(a).is_deep or self.shelter(b).is_deep:
            return False
        crossings = table.terrain.along(a.at, b.at)
        if any(crossing.area.kind in (t.HILL.name, t.RIDGE.name) for crossing in crossings):
            return sight.sees(table, a, b)
        return not any(c.depth > _GRAZE and sight.screens(table, c.area) for c in crossings)


def _chance(total: int | None, shift: int) -> float:
    return 0 if total is None else min(10, max(0, 11 - total + shift)) / 10
