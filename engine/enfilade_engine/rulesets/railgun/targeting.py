"""Fire eligibility: which weapons are ready, and what they may be aimed at."""

from collections.abc import Iterator, Sequence
from typing import Literal

from enfilade_engine.kernel import Piece, gap, touching_any
from enfilade_engine.kernel.remembering import until_terrain_changes, until_the_piece_changes
from enfilade_engine.rulesets.railgun import terms as t
from enfilade_engine.rulesets.railgun.charts import Armour, Cell
from enfilade_engine.rulesets.railgun.going import is_afloat
from enfilade_engine.rulesets.railgun.profiles import Stand
from enfilade_engine.rulesets.railgun.scenario import Battle
from enfilade_engine.rulesets.railgun.sight import carl_rule_allows, cover_from, sees
from enfilade_engine.rulesets.railgun.stands import (
    at_close_quarters,
    body_of,
    halved,
    in_front,
    is_battle_tank,
    is_infantry,
    is_vehicle,
    profile,
)

Timing = Literal["first-fire", "snap-fire", "close-combat", "anti-air"]
_NO_EFFECT = Cell()


def effective_range(table: Battle, firer: Piece, weapon: str) -> int:
    """RG-45."""
    listed = profile(table, firer).weapons[weapon]
    return halved(listed) if firer.carrier else listed


def longest_range(table: Battle, firer: Piece, weapon: str) -> int:
    """RG-56, RG-57."""
    charts, effective = table.scenario.charts, effective_range(table, firer, weapon)
    return (
        effective
        if charts.weapons[weapon].kind == "missile"
        else effective * charts.long_range_percent // 100
    )


def _flank_of(table: Battle, model: Stand) -> Armour:
    if model.mobility == "leg" or (model.armour == "soft" and not model.flank):
        return model.armour
    return model.flank or table.scenario.charts.flank_armour


def armour_facing(table: Battle, firer: Piece, target: Piece, *, close: bool = False) -> Armour:
    """RG-54, RG-71."""
    model = profile(table, target)
    flank = _flank_of(table, model)
    if flank == model.armour or (close and is_infantry(table, firer)):
        return flank
    return model.armour if in_front(table, target, body_of(table, firer)) else flank


def cell_for(table: Battle, weapon: str, armour: Armour) -> Cell:
    return table.scenario.charts.weapons[weapon].against.get(armour, _NO_EFFECT)


@until_terrain_changes
def _faces_affected(table: Battle, weapon: str, target: str) -> list[bool]:
    model = table.scenario.profiles[target]
    faces = (model.armour, _flank_of(table, model))
    return [cell_for(table, weapon, armour) != _NO_EFFECT for armour in faces]


def may_fire(table: Battle, stand: Piece, *, close: bool = False) -> bool:
    """RG-24, RG-25, RG-32, RG-36, RG-45: what bars every weapon of a stand on the table."""
    model, body = profile(table, stand), body_of(table, stand)
    if body.position is None or (
        stand.carrier and (model.mobility != "leg" or profile(table, body).hold)
    ):
        return False
    if (model.mobility == "towed" and stand[t.TRAVELLED]) or (body[t.STRATEGIC] and not close):
        return False
    return (close and is_vehicle(table, body)) or not is_afloat(table, body)


def unfired_weapons(table: Battle, stand: Piece, timing: Timing) -> list[str]:
    """RG-47, RG-48, RG-73, RG-78: those that it has yet to use its ordinary shot with."""
    model = profile(table, stand)
    if timing == "anti-air":
        return list(model.weapons) if model.anti_air and not stand[t.FIRED_AT_POP_UP] else []
    fired = stand[t.FIRED_THIS_ROUND if timing == "close-combat" else t.WEAPONS_FIRED]
    if fired and model.mobility != "leg":
        return []
    return [weapon for weapon in model.weapons if weapon not in fired]


def has_fire_left(table: Battle, stand: Piece, timing: Timing) -> bool:
    return not stand.removed and bool(stand[t.FOLLOW_UPS] or unfired_weapons(table, stand, timing))


def _has_missile_ready(table: Battle, stand: Piece) -> bool:
    """RG-48, RG-57."""
    model = profile(table, stand)
    moved = stand[t.TRAVELLED] or body_of(table, stand)[t.TRAVELLED]
    return not (
        0 < model.missiles <= stand[t.MISSILES_FIRED] or (moved and model.mobility == "leg")
    )


def gunner_of(table: Battle, stand: Piece, timing: Timing) -> "Gunner | None":
    """None if it has no weapon ready."""
    if stand.carrier:
        return _ready_gunner(table, stand, timing)
    return _gunner_on_its_own(table, stand, timing)


def _ready_gunner(table: Battle, stand: Piece, timing: Timing) -> "Gunner | None":
    gunner = Gunner(table, stand, timing) if has_fire_left(table, stand, timing) else None
    return gunner if gunner and gunner.is_ready else None


_gunner_on_its_own = until_the_piece_changes(_ready_gunner)


class Gunner:
    """One stand's choice of shots at one instant."""

    def __init__(self, table: Battle, stand: Piece, timing: Timing) -> None:
        self.table, self.stand, self.timing = table, stand, timing
        self.body = body_of(table, stand)
        self._close = timing == "close-combat"
        self._unfired = unfired_weapons(table, stand, timing)
        follow_ups = stand[t.FOLLOW_UPS] if timing in ("first-fire", "snap-fire") else ()
        chart = table.scenario.charts.weapons
        self.reaches = {
            weapon: longest_range(table, stand, weapon)
            for weapon in (*self._unfired, *map(str, follow_ups))
            if chart[weapon].kind != "missile" or _has_missile_ready(table, stand)
        }
        self._longest = max(self.reaches.values(), default=0)
        self._guesses = not table.scenario.options.measure_first
        self.is_ready = bool(self.reaches) and may_fire(table, stand, close=self._close)
        self.can_pop_up = (
            profile(table, stand).mobility == "grav"
            and not stand[t.HIGH]
            and timing in ("first-fire", "snap-fire")
        )

    def can_fire_at(self, targets: Sequence[Piece], *, pop_up: bool = False) -> bool:
        for target in self._within_reach(targets):
            if any(self.weapons_against(target, pop_up=pop_up)):
                return True
        return False

    def _within_reach(self, targets: Sequence[Piece]) -> Sequence[Piece]:
        """RG-02: a firer that may not measure can try for anything."""
        return targets if self._guesses else touching_any([self.body], targets, self._longest)

    def weapons_against(self, target: Piece, *, pop_up: bool = False) -> Iterator[str]:
        """RG-02, RG-52, RG-53, RG-60."""
        table, stand, body = self.table, self.stand, self.body
        apart = gap(body, target)
        if (apart > self._longest and not self._guesses) or not target[t.SPOTTED]:
            return
        if self._close and not at_close_quarters(table, body, [target]):
            return
        model = profile(table, stand)
        if (
            model.unstabilised
            and stand[t.TRAVELLED] > halved(model.move)
            and not is_infantry(table, target)
        ):
            return
        if not (self._close or pop_up or carl_rule_allows(table, body, target)):
            return
        in_sight = True if pop_up or self._close else None
        for weapon, reach in self.reaches.items():
            repeats = weapon not in self._unfired and target.id in stand[t.FIRED_AT]
            if (
                repeats
                or (apart > reach and not self._guesses)
                or not self._might_affect(weapon, target)
            ):
                continue
            guided = table.scenario.charts.weapons[weapon].kind == "missile"
            if in_sight is None and not guided:
                in_sight = sees(table, body, target)
            if guided or in_sight:
                yield weapon

    def _might_affect(self, weapon: str, target: Piece) -> bool:
        """RG-02: a firer that may not check the angle can hope for either face."""
        front, flank = _faces_affected(self.table, weapon, target.profile)
        if front == flank or (self._guesses and not self._close):
            return front or flank
        return self._affects(weapon, target)

    def _affects(self, weapon: str, target: Piece) -> bool:
        armour = armour_facing(self.table, self.stand, target, close=self._close)
        return cell_for(self.table, weapon, armour) != _NO_EFFECT

    def choices(self, enemies: Sequence[Piece], *, pop_up: bool = False) -> dict[str, list[str]]:
        """RG-50: the weapons that it may use on each target, nearest first."""
        ranked = sorted(
            ((gap(self.body, enemy), enemy) for enemy in self._within_reach(enemies)),
            key=lambda pair: pair[0],
        )
        nearer: dict[str, list[tuple[int, Piece]]] = {weapon: [] for weapon in self.reaches}
        choices: dict[str, list[str]] = {}
        for apart, target in ranked:
            for weapon in self.weapons_against(target, pop_up=pop_up):
                if self._close or all(
                    far == apart or self._may_ignore(other, target) for far, other in nearer[weapon]
                ):
                    choices.setdefault(target.id, []).append(weapon)
                if not self._guesses or self._affects(weapon, target):
                    nearer[weapon].append((apart, target))
        return choices

    def _may_ignore(self, nearer: Piece, target: Piece) -> bool:
        """RG-51."""
        table, here = self.table, self.body.at
        return (
            nearer[t.ENGAGED]
            or nearer[t.PINNED]
            or is_infantry(table, nearer) != is_infantry(table, target)
            or (is_battle_tank(table, target) and not is_battle_tank(table, nearer))
            or bool(cover_from(table, nearer, here) and not cover_from(table, target, here))
        )
