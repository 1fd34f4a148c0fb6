"""Every weapon, with its Impacts against Soft Body, Hard Body, Exo and BTA armour."""

from typing import Annotated, Literal

from msgspec import Meta
from msgspec.structs import replace

from enfilade_engine.kernel import ONE, Count, Length, Plan, key_of

Armour = Literal["soft", "hard", "exo", "bta"]
ARMOURS: tuple[Armour, ...] = ("soft", "hard", "exo", "bta")
Impacts = tuple[Count | None, Count | None, Count | None, Count | None]
WeaponName = Annotated[str, key_of("charts.weapons")]
NE = None
NO_EFFECT: Impacts = (NE, NE, NE, NE)


class Weapon(Plan, frozen=True):
    range: Length
    dice: Annotated[int, Meta(ge=1, le=20)]
    impacts: Impacts
    anti_vehicle: Impacts = NO_EFFECT
    """Against vehicles and structures."""
    anti_vehicle_range: Length = 0
    """If it differs from `range`."""
    blast: Length = 0
    """The circle's diameter."""
    path: Length = 0
    """The width of the trail that leads to the circle."""
    lingers: bool = False
    once_a_turn: bool = False
    one_shot: bool = False
    crew: Count = 0
    """More than 0 if it must be set up."""
    grenade: bool = False
    thrown: bool = False
    one_handed: bool = False
    beam: bool = False


def _gun(reach: int, dice: int, impacts: Impacts) -> Weapon:
    return Weapon(reach * ONE, dice, impacts)


def _shell(reach: int, circle: int, impacts: Impacts, anti_vehicle: Impacts = NO_EFFECT) -> Weapon:
    return Weapon(reach * ONE, 1, impacts, anti_vehicle, blast=circle * ONE)


def _mounted(reach: int, circle: int, impacts: Impacts, *, beam: bool = False) -> Weapon:
    return replace(_shell(reach, circle, impacts, impacts), beam=beam)


_FRAGMENTS: Impacts = (2, 1, NE, NE)
_INFERNO: Impacts = (6, 5, 5, 4)
_ROCKET: Impacts = (5, 3, 2, 1)
_HEAVY_ROUNDS: Impacts = (5, 4, 1, 0)
_FLAME: Impacts = (4, 3, 3, 2)
_PLASMA: Impacts = (6, 6, 5, 4)
_BOMB: Impacts = (5, 4, 3, 2)
_UNLIMITED = 1000

WEAPONS = {
    "assault-rifle": _gun(48, 3, (3, 2, NE, NE)),
    "big-assault-rifle": _gun(48, 3, (4, 3, 2, 1)),
    "semi-auto-rifle": _gun(48, 2, (3, 2, NE, NE)),
    "laser-rifle": _gun(48, 1, (4, 3, 2, 1)),
    "rapid-fire-laser": _gun(48, 3, (4, 3, 2, 1)),
    "saw": Weapon(48 * ONE, 4, (3, 2, 0, NE), (3, 2, NE, NE)),
    "submachine-gun": Weapon(24 * ONE, 3, (1, 0, NE, NE), one_handed=True),
    "big-submachine-gun": Weapon(24 * ONE, 3, (5, 4, 2, 1), one_handed=True),
    "frag-grenade": replace(_shell(6, 5, _FRAGMENTS, (2, NE, NE, NE)), grenade=True, thrown=True),
    "inferno-grenade": replace(
        _shell(6, 5, _INFERNO, _INFERNO), grenade=True, thrown=True, lingers=True
    ),
    "rifle-grenade": replace(_shell(24, 5, _FRAGMENTS), grenade=True),
    "grenade-launcher": replace(_shell(24, 5, _INFERNO, _INFERNO), grenade=True, lingers=True),
    "anti-air-launcher": replace(
        _shell(_UNLIMITED, 3, _INFERNO, _ROCKET), anti_vehicle_range=48 * ONE, once_a_turn=True
    ),
    "flame-thrower": replace(
        _shell(12, 3, _FLAME, _FLAME), path=ONE, lingers=True, once_a_turn=True
    ),
    "plasma-gun": replace(
        _shell(24, 3, _PLASMA, _PLASMA), path=ONE, lingers=True, once_a_turn=True
    ),
    "law": replace(_shell(36, 3, _INFERNO, _ROCKET), one_shot=True),
    "rocket-launcher": replace(_shell(48, 3, _INFERNO, _ROCKET), once_a_turn=True, crew=2),
    "heavy-machine-gun": Weapon(60 * ONE, 4, _HEAVY_ROUNDS, _HEAVY_ROUNDS, crew=3),
    "light-machine-gun": Weapon(48 * ONE, 6, (3, 2, 0, NE), (3, 2, NE, NE), crew=2),
    "satchel-charge": replace(_shell(3, 3, (6, 5, 4, 3), _BOMB), one_shot=True, thrown=True),
    "anti-personnel-mine": _shell(0, 5, _FRAGMENTS, _FRAGMENTS),
    "anti-tank-mine": _shell(0, 0, NO_EFFECT, (6, 5, 4, 3)),
    "inferno-mine": replace(_shell(0, 5, _INFERNO, _INFERNO), lingers=True),
    "large-inferno-mine": replace(_shell(0, 10, _INFERNO, _INFERNO), lingers=True),
    "small-projectile": _mounted(60, 3, (4, 3, 2, 1)),
    "medium-projectile": _mounted(60, 5, _BOMB),
    "small-beam": _mounted(48, 1, (3, 3, 2, 1), beam=True),
    "medium-beam": _mounted(48, 2, (4, 3, 3, 2), beam=True),
    "heavy-beam": _mounted(48, 3, (6, 4, 4, 3), beam=True),
    "particle-plasma-gun": _mounted(24, 3, _PLASMA),
    "mounted-machine-gun": Weapon(60 * ONE, 4, _HEAVY_ROUNDS, _HEAVY_ROUNDS),
    "mounted-rockets": replace(_mounted(48, 5, _ROCKET), once_a_turn=True),
    "mounted-anti-air": Weapon(48 * ONE, 1, NO_EFFECT, _ROCKET, once_a_turn=True),
    "bunker-fire": _gun(_UNLIMITED, 1, (3, 3, 3, 3)),
    "building-fire": _gun(_UNLIMITED, 1, (2, 2, 2, 2)),
    "sniper": _gun(_UNLIMITED, 1, (3, 3, 3, 3)),
    "artillery": _shell(_UNLIMITED, 10, (4, 4, 4, 4), _BOMB),
    "heavy-mortar": _mounted(_UNLIMITED, 10, (3, 2, 0, NE)),
    "bomb": _mounted(_UNLIMITED, 0, _BOMB),
    "gunship": _mounted(_UNLIMITED, 0, (3, 3, 3, 3)),
}


def impact_on(impacts: Impacts, armour: str, weakened: int = 0) -> int | None:
    """SA-009. None has no effect; `weakened` drops the armour by so many classes."""
    return impacts[max(0, [*map(str, ARMOURS)].index(armour) - weakened)]
