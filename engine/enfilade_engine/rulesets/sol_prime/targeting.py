"""Weapon systems, and what each may fire at."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from enfilade_engine.kernel import Piece, Point, distance, in_arc
from enfilade_engine.kernel.geometry.bases import near_point
from enfilade_engine.kernel.remembering import until_terrain_changes
from enfilade_engine.rulesets.sol_prime import terms as t
from enfilade_engine.rulesets.sol_prime.profiles import AIRCRAFT, INFANTRY, VEHICLES
from enfilade_engine.rulesets.sol_prime.scenario import Battle
from enfilade_engine.rulesets.sol_prime.sight import sees, town_bars_fire
from enfilade_engine.rulesets.sol_prime.stands import (
    FLYERS,
    has_apw,
    is_aircraft,
    is_combat_vehicle,
    is_flyer,
    is_infantry,
    is_structure,
    kind,
)
from enfilade_engine.rulesets.sol_prime.weapons import Weapon

_TANKS = ("tank", "tank-destroyer")


class System(NamedTuple):
    """What fires at one target: a mount, a pair of wing stores or one air defense launcher."""

    name: str
    weapon_name: str
    weapon: Weapon
    barrels: int
    frontal: bool
    mount: int
    """Systems of the same mount count once against the limit on systems."""

    @property
    def is_missile(self) -> bool:
        return self.weapon.action == "missile"

    @property
    def is_launcher(self) -> bool:
        return self.is_missile and self.weapon.air_only

    @property
    def is_wing_store(self) -> bool:
        return self.weapon.action in ("missile", "rocket")


def systems(table: Battle, stand: Piece) -> list[System]:
    """SP-19, SP-26, SP-45, SP-46, SP-89, SP-99."""
    return _systems(table, stand.profile, table.sides[stand.side][t.TECHNOLOGY])


@until_terrain_changes
def _systems(table: Battle, profile: str, technology: str) -> list[System]:
    statistics, chart = table.scenario.profiles[profile], table.scenario.charts.weapons
    on_foot, flying = statistics.kind in INFANTRY, statistics.kind in FLYERS
    all_frontal = flying or statistics.kind == "towed"
    found: list[System] = []

    def fit(name: str, barrels: int, mount: int, *, fixed: bool) -> None:
        alike = sum(system.weapon_name == name for system in found)
        label = f"{name}-{alike + 1}" if alike else name
        found.append(
            System(label, name, chart[name], barrels, all_frontal or (fixed and not on_foot), mount)
        )

    for index, mount in enumerate(statistics.mounts):
        weapon, together = chart[mount.weapon], mount.count
        if weapon.action == "bomb":
            continue
        if statistics.kind in AIRCRAFT:
            together = min(2, together)
        elif weapon.action == "missile" and weapon.air_only:
            together = 1
        for _ in range(mount.count // together):
            fit(
                mount.weapon,
                together,
                index,
                fixed=mount.fixed or not (statistics.turret or weapon.action == "apw"),
            )
    issue = table.scenario.charts.levels[technology]
    if on_foot:
        fit(issue.law, 1, -1, fixed=False)
    if has_apw(statistics):
        fit(issue.apw, 1, -2, fixed=False)
    return found


def ready_systems(table: Battle, stand: Piece) -> list[System]:
    used, fitted = stand[t.WEAPONS_FIRED] + stand[t.STORES_USED], systems(table, stand)
    return [system for system in fitted if system.name not in used] if used else fitted


def possible_targets(table: Battle, side: str) -> list[Piece]:
    """SP-42: a stand in a structure is reached only through it, whoever owns it."""
    stands = table.on_table()
    held = {section: stand.side for stand in stands if (section := stand[t.INSIDE])}
    if not held:
        return [stand for stand in stands if stand.side != side]
    return [
        stand for stand in stands if held.get(stand.id, stand.side) != side and not stand[t.INSIDE]
    ]


def can_engage(table: Battle, firer: Piece, system: System, target: Piece) -> bool:
    weapon = system.weapon
    return (
        weapon.minimum <= distance(firer.at, target.at) <= weapon.range
        and suits(table, firer, weapon, target)
        and (not system.frontal or is_ahead(table, firer, target.at))
        and sees(table, firer, target)
        and not town_bars_fire(table, firer, target)
    )


def is_ahead(table: Battle, stand: Piece, point: Point) -> bool:
    return in_arc(stand.at, stand.facing, table.scenario.charts.frontal_fire_arc, point)


def suits(table: Battle, firer: Piece, weapon: Weapon, target: Piece) -> bool:
    """SP-45, SP-46, SP-93, SP-95, SP-98."""
    firing = kind(table, firer)
    anti_air = weapon.air_only or firing == "air-defence"
    if is_infantry(table, target):
        return (
            not anti_air
            and weapon.infantry is not None
            and (firing not in INFANTRY or weapon.action == "apw")
        )
    if weapon.vehicle is None:
        return False
    if not is_flyer(table, target):
        return not anti_air
    if firing in AIRCRAFT:
        return firing == "fighter" or not target.elevation
    if is_aircraft(table, target):
        fixed_gun = firing == "structure" and weapon.action in ("gun", "energy")
        return firing != "vtol" and (anti_air or fixed_gun)
    return True


def engageable(
    table: Battle, firer: Piece, system: System, among: Sequence[Piece]
) -> Iterator[Piece]:
    near = near_point(firer.at, system.weapon.range, among)
    return (target for target in near if can_engage(table, firer, system, target))


def targets(table: Battle, firer: Piece, system: System, among: Sequence[Piece]) -> list[Piece]:
    """Nearest first."""
    legal = list(engageable(table, firer, system, among))
    legal.sort(key=lambda target: distance(firer.at, target.at))
    return (
        _by_priority(table, firer, legal)
        if len(legal) > 1 and _heeds_priorities(table, firer, system)
        else legal
    )


def _heeds_priorities(table: Battle, firer: Piece, system: System) -> bool:
    if (
        not table.scenario.options.target_priorities
        or system.weapon.action == "apw"
        or system.weapon.air_only
    ):
        return False
    firing = kind(table, firer)
    if firing in (*_TANKS, "structure"):
        return True
    guided = any(other.is_missile and not other.weapon.air_only for other in systems(table, firer))
    return guided and firing in VEHICLES and firing != "air-defence"


def _by_priority(table: Battle, firer: Piece, legal: list[Piece]) -> list[Piece]:
    """SP-47. Whatever can reach an aircraft is anti-aircraft fire, which is free."""

    def nearest(group: list[Piece]) -> Iterator[str]:
        least = distance(firer.at, group[0].at) if group else 0
        return (target.id for target in group if distance(firer.at, target.at) == least)

    reach = table.scenario.charts.priority_infantry_reach
    allowed = [x.id for x in legal if is_infantry(table, x) and distance(firer.at, x.at) <= reach]
    if tanks := [x for x in legal if kind(table, x) in _TANKS]:
        allowed += nearest(tanks)
    else:
        allowed += nearest([x for x in legal if is_combat_vehicle(table, x)])
        allowed += nearest([x for x in legal if is_structure(table, x)])
    return [x for x in legal if not allowed or x.id in allowed or is_aircraft(table, x)]
