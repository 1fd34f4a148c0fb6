"""The vehicle, artillery and infantry lists."""

from collections.abc import Mapping
from typing import Annotated, Any, Literal

from msgspec import Meta
from msgspec.structs import replace

from enfilade_engine.kernel import ONE, Base, Count, Length, Plan, Profile
from enfilade_engine.rulesets.railgun.charts import Armour, Mobility, Size, WeaponName

_KILOMETRE = 4
_LIMITED = 2


class Battery(Plan, frozen=True):
    kind: Literal["howitzer", "rockets", "mass-driver", "meson-gun", "missile"]
    template: Length
    range: Length
    dice: Annotated[int, Meta(ge=1, le=20)] = 1
    """Rolled for each stand under the template."""


class Stand(Profile, frozen=True, kw_only=True):
    base: Base = Base(ONE // 2)
    armour: Armour = "soft"
    flank: Armour | None = None
    move: Length = 0
    mobility: Mobility = "leg"
    size: Size = "infantry"
    weapons: Mapping[WeaponName, Length] = {}
    """The effective range of each."""
    missiles: Count = 0
    """0 for no limit."""
    battery: Battery | None = None
    capacity: Count = 0
    hold: Count = 0
    """A dropship's transport points."""
    hits: Count = 1
    amphibious: bool = False
    anti_air: bool = False
    disposable: bool = False
    low_tech: bool = False
    point_defence: bool = False
    recon: bool = False
    recovery: bool = False
    stealth: bool = False
    unstabilised: bool = False


def _ranges(inches: Mapping[str, int]) -> dict[str, int]:
    return {weapon.replace("_", "-"): reach * ONE for weapon, reach in inches.items()}


def _vehicle(
    name: str,
    mobility: Mobility,
    armour: Armour,
    move: int,
    size: Size,
    points: int,
    weapons: Mapping[str, int],
    **notes: Any,
) -> Stand:
    return Stand(
        name=name,
        role="vehicle",
        mobility=mobility,
        armour=armour,
        move=move * ONE,
        size=size,
        points=points * ONE,
        weapons=_ranges(weapons),
        **notes,
    )


def _artillery(name: str, move: int, points: int, kind: Any, template: int, reach: int) -> Stand:
    chassis = _vehicle(name, "tracked", "light", move, "medium", points, {})
    return replace(chassis, role="artillery", battery=Battery(kind, template * ONE, reach * ONE))


def _infantry(name: str, armour: Armour, move: int, points: int, **weapons: int) -> Stand:
    missiles = _LIMITED * any(weapon.endswith("missile") for weapon in weapons)
    return Stand(
        name=name,
        armour=armour,
        move=move * ONE,
        points=points * ONE,
        weapons=_ranges(weapons),
        missiles=missiles,
    )


_CANNON, _SMALL_ARMS = {"cannon": 8}, {"small-arms": 4}
_MISSILE = {"heavy-missile": 10}
_ARMOURED: Armour = "armoured-infantry"
_APOLLO = _artillery("Apollo LMRL", 6, 10, "rockets", 2, 30)

PROFILES = {
    "peltast": _vehicle(
        "Peltast light tank", "tracked", "light", 8, "light", 4, {"light-railgun": 10}
    ),
    "phalanx": _vehicle(
        "Phalanx medium tank", "tracked", "medium", 6, "medium", 8, {"medium-railgun": 14}
    ),
    "paladin": _vehicle(
        "Paladin heavy tank", "tracked", "heavy", 6, "heavy", 12, {"heavy-railgun": 16}
    ),
    "predator": _vehicle(
        "Predator superheavy tank",
        "tracked",
        "superheavy",
        4,
        "superheavy",
        16,
        {"superheavy-railgun": 18},
    ),
    "tiger": _vehicle(
        "Tiger tank destroyer", "tracked", "light", 6, "medium", 2, {"heavy-railgun": 16}
    ),
    "obsolete-mbt": _vehicle(
        "Obsolete MBT", "tracked", "light", 6, "medium", 3, {"light-railgun": 10}
    ),
    "archer": _vehicle(
        "Archer", "tracked", "light", 6, "medium", 8, _CANNON | {"heavy-missile": 20}
    ),
    "avenger": _vehicle(
        "Avenger AA",
        "tracked",
        "light",
        6,
        "medium",
        12,
        {"cannon": 16},
        point_defence=True,
        anti_air=True,
    ),
    "hovertruck": replace(
        _vehicle("Hovertruck", "hover", "soft", 12, "light", 0, _SMALL_ARMS, capacity=1),
        points=ONE // 2,
    ),
    "dragoon": _vehicle("Dragoon APC", "hover", "light", 12, "light", 2, _CANNON, capacity=1),
    "grenadier": _vehicle(
        "Grenadier IFV",
        "hover",
        "light",
        12,
        "light",
        4,
        _CANNON | _MISSILE,
        capacity=1,
        missiles=_LIMITED,
    ),
    "hussar": _vehicle("Hussar CFV", "hover", "light", 12, "light", 4, _CANNON | _MISSILE),
    "hammer": _vehicle(
        "Hammer hover tank", "hover", "light", 12, "medium", 8, {"medium-railgun": 14}
    ),
    "rhino-tank": _vehicle(
        "Rhino heavy hover tank", "hover", "medium", 12, "heavy", 12, {"heavy-railgun": 16}
    ),
    "gravsled": _vehicle("Gravsled", "grav", "light", 36, "light", 2, _SMALL_ARMS, capacity=1),
    "hoplite": _vehicle(
        "Hoplite IFV",
        "grav",
        "light",
        36,
        "medium",
        8,
        _CANNON | _MISSILE,
        capacity=1,
        missiles=_LIMITED,
    ),
    "falcon": _vehicle("Falcon gunsled", "grav", "light", 36, "medium", 16, {"medium-railgun": 14}),
    "hawk": _vehicle("Hawk gravtank", "grav", "light", 36, "heavy", 24, {"heavy-railgun": 16}),
    "hummer": replace(
        _vehicle("Hummer", "wheeled", "light", 6, "very-light", 0, _SMALL_ARMS, capacity=1),
        points=ONE // 4,
    ),
    "hummer-c": _vehicle("Hummer-C", "wheeled", "light", 6, "very-light", 2, _CANNON),
    "hummer-m": _vehicle(
        "Hummer-M",
        "wheeled",
        "light",
        6,
        "very-light",
        4,
        _SMALL_ARMS | _MISSILE,
        missiles=_LIMITED,
    ),
    "rhino-carrier": _vehicle(
        "Rhino carrier", "wheeled", "light", 6, "light", 1, _CANNON, capacity=1
    ),
    "lynx": _vehicle("Lynx", "wheeled", "light", 6, "light", 3, {"light-railgun": 8}),
    "cougar": _vehicle("Cougar", "wheeled", "light", 4, "medium", 6, {"medium-railgun": 8}),
    "apollo": _APOLLO,
    "athena": _artillery("Athena rocket howitzer", 6, 6, "howitzer", 1, 40 * _KILOMETRE),
    "zeus": _artillery("Zeus HMRL", 4, 20, "rockets", 5, 30 * _KILOMETRE),
    "mass-driver": _artillery("Mass driver", 4, 20, "mass-driver", 1, 50 * _KILOMETRE),
    "longbow": _artillery("Longbow tactical missile", 4, 12, "missile", 0, 40 * _KILOMETRE),
    "militia": replace(_infantry("Militia", "soft", 2, 0, small_arms=2, rpg=2), points=ONE // 2),
    "light-infantry": _infantry(
        "Light infantry", "soft", 2, 1, small_arms=2, rpg=2, light_missile=4
    ),
    "light-weapons": _infantry(
        "Light infantry weapons", "soft", 2, 2, small_arms=1, rpg=2, cannon=6
    ),
    "armoured-infantry": _infantry(
        "Armoured infantry", _ARMOURED, 2, 2, small_arms=2, rpg=2, light_missile=4
    ),
    "armoured-weapons": _infantry(
        "Armoured heavy weapons", _ARMOURED, 2, 4, small_arms=1, rpg=2, cannon=6, light_missile=4
    ),
    "armoured-missiles": _infantry(
        "Armoured missile infantry", _ARMOURED, 2, 4, small_arms=1, rpg=2, heavy_missile=10
    ),
    "powered-infantry": _infantry(
        "Powered infantry", _ARMOURED, 4, 4, small_arms=2, rpg=2, light_missile=6
    ),
    "powered-weapons": _infantry(
        "Powered heavy weapons", _ARMOURED, 4, 8, small_arms=2, rpg=2, cannon=8, light_missile=6
    ),
    "powered-missiles": _infantry(
        "Powered missile infantry", _ARMOURED, 4, 8, small_arms=2, rpg=2, heavy_missile=10
    ),
    "dropship": replace(
        _vehicle("Dropship", "tracked", "medium", 0, "superheavy", 20, _CANNON, hold=50, hits=3),
        role="aircraft",
        base=Base(3 * ONE // 2),
        note="The book gives its hold and its hits; the rest is ours.",
    ),
    "dmrl": Stand(
        name="Remote DMRL",
        role="artillery",
        points=2 * ONE,
        battery=_APOLLO.battery,
        disposable=True,
        note="The book gives no cost; this one is ours.",
    ),
}
