"""Stands. Our copy of the book ends before its troop lists, so each `note` says what is ours."""

from typing import Annotated, Any, Literal

from msgspec import Meta
from msgspec.structs import force_setattr

from enfilade_engine.kernel import ONE, Base, Count, Length, Plan, Profile, key_of
from enfilade_engine.rulesets.sol_prime.charts import Cover, Size
from enfilade_engine.rulesets.sol_prime.weapons import WeaponName

Kind = Literal[
    "infantry", "heavy-weapons", "mobile-infantry", "powersuit", "tank", "tank-destroyer", "apc",
    "walker", "air-defence", "vehicle", "towed", "vtol", "fighter", "bomber", "air-transport",
    "structure",
]  # fmt: skip
Installation = Literal[
    "none", "command-centre", "ground-radar", "air-radar", "field-generator", "barracks",
    "maintenance", "hangar", "vtol-pad", "fighter-strip", "bomber-strip",
]  # fmt: skip
INFANTRY = ("infantry", "heavy-weapons", "mobile-infantry", "powersuit")
JET_INFANTRY = ("mobile-infantry", "powersuit")
VEHICLES = ("tank", "tank-destroyer", "apc", "walker", "air-defence", "vehicle")
AIRFIELDS = ("vtol-pad", "fighter-strip", "bomber-strip")
"""Flat installations, which neither block sight nor hold a squad."""
AIRCRAFT = ("fighter", "bomber", "air-transport")


class Mount(Plan, frozen=True):
    weapon: WeaponName
    count: Annotated[int, Meta(ge=1, le=12)] = 1
    fixed: bool = False
    """Outside the turret, so that it fires only into the frontal arc."""


class Ordnance(Plan, frozen=True):
    calibre: Annotated[str, key_of("charts.calibres")]
    rockets: bool = False
    range: Length = 0
    """0 reaches anywhere."""


class Stand(Profile, frozen=True, kw_only=True):
    kind: Kind = "infantry"
    mobility: Literal["tracked", "wheeled", "hover"] = "tracked"
    speed: Literal["slow", "mechanised", "fast"] = "mechanised"
    armour: Count = 0
    flank: Count | None = None
    fortified: Cover = "none"
    size: Size = "normal"
    range_finder: Annotated[str, key_of("charts.range_finders")] = "standard"
    turret: bool = True
    mounts: Annotated[tuple[Mount, ...], Meta(max_length=12)] = ()
    ordnance: Ordnance | None = None
    bays: Count = 0
    smoke: bool = False
    stealth: bool = False
    amds: bool = False
    engineer: bool = False
    observer: bool = False
    assault_armour: bool = False
    installation: Installation = "none"
    garage: bool = False
    """A section that a vehicle can enter."""

    def __post_init__(self) -> None:
        # A scenario's own profile need not repeat what its kind already says.
        if self.role == "infantry" and self.kind not in INFANTRY:
            force_setattr(self, "role", _role_of(self))


def _role_of(stand: Stand) -> str:
    if stand.kind in (*AIRCRAFT, "vtol"):
        return "aircraft"
    if stand.kind == "structure":
        return "structure"
    return "artillery" if stand.kind == "towed" or stand.ordnance else "vehicle"


_OURS = "Every value is ours."
_SQUAD = (
    "Movement, armour and the weapon are the book's; the choice of arms and the points are ours."
)
_TANK = "The armour is the book's; the choice of arms and every other value are ours."
_WORKS = "The armour and what it does are the book's; size, arms and points are ours."


def _stand(name: str, kind: Kind, points: int, *arms: str | Mount, **values: Any) -> Stand:
    usual: dict[str, Any] = {"note": _OURS}
    if kind in INFANTRY:
        usual = {"base": Base(750), "note": _SQUAD}
    elif kind == "structure":
        usual = {"base": Base(1500), "note": _WORKS}
    mounts = tuple(Mount(arm) if isinstance(arm, str) else arm for arm in arms)
    return Stand(name=name, kind=kind, points=points * ONE, mounts=mounts, **usual | values)


def _pair(weapon: str) -> Mount:
    return Mount(weapon, 2)


PROFILES = {
    "infantry": _stand("Infantry", "infantry", 2),
    "gun-squad": _stand("Infantry with gun", "infantry", 3, "inf-gun"),
    "gaw-squad": _stand("Infantry with GAW", "infantry", 3, "inf-gaw"),
    "engineers": _stand("Engineers", "infantry", 4, engineer=True),
    "observers": _stand("Forward observers", "infantry", 4, observer=True),
    "tow-squad": _stand("TOW squad", "heavy-weapons", 5, "inf-tow"),
    "laser-squad": _stand("Laser gun squad", "heavy-weapons", 6, "inf-laser-gun"),
    "mortar-squad": _stand(
        "Mortar squad",
        "heavy-weapons",
        5,
        ordnance=Ordnance("light", range=30 * ONE),
        note="Movement, armour and ratings are the book's; range and points are ours.",
    ),
    "mobile-infantry": _stand("Mobile infantry", "mobile-infantry", 5),
    "mobile-engineers": _stand("Mobile engineers", "mobile-infantry", 7, engineer=True),
    "powersuits": _stand("Powersuits", "powersuit", 7),
    "assault-powersuits": _stand(
        "Assault powersuits", "powersuit", 12, "inf-plasma-tow", assault_armour=True
    ),
    "light-tank": _stand(
        "Light tank",
        "tank",
        10,
        "tank-gun",
        armour=4,
        flank=3,
        size="small",
        mobility="wheeled",
        speed="fast",
        note=_TANK,
    ),
    "medium-tank": _stand(
        "Medium tank", "tank", 14, "heavy-gun", armour=5, flank=4, smoke=True, note=_TANK
    ),
    "main-battle-tank": _stand(
        "Main battle tank",
        "tank",
        22,
        "ion-cannon",
        armour=6,
        flank=5,
        size="large",
        smoke=True,
        range_finder="advanced",
        note=_TANK,
    ),
    "hover-tank": _stand(
        "Hover tank",
        "tank",
        16,
        _pair("laser-cannon"),
        armour=4,
        flank=3,
        mobility="hover",
        speed="fast",
    ),
    "plasma-tank": _stand(
        "Plasma tank",
        "tank",
        32,
        "plasma-cannon",
        "plasma-missile",
        armour=7,
        flank=6,
        size="very-large",
        speed="slow",
        smoke=True,
        range_finder="cybernetic",
    ),
    "tank-destroyer": _stand(
        "Tank destroyer",
        "tank-destroyer",
        13,
        "heavy-laser-cannon",
        armour=5,
        flank=3,
        turret=False,
    ),
    "missile-carrier": _stand(
        "Missile carrier",
        "vehicle",
        9,
        "he-missile",
        armour=2,
        flank=1,
        size="small",
        mobility="wheeled",
        speed="fast",
        turret=False,
    ),
    "scout-car": _stand(
        "Scout car",
        "vehicle",
        7,
        "light-gun",
        armour=2,
        flank=1,
        size="very-small",
        mobility="wheeled",
        speed="fast",
        stealth=True,
        observer=True,
    ),
    "walker": _stand(
        "Combat walker",
        "walker",
        20,
        "laser-cannon",
        "tank-gun",
        armour=5,
        flank=4,
        size="large",
        speed="slow",
    ),
    "apc": _stand("APC", "apc", 6, armour=3, flank=2, bays=1, smoke=True),
    "truck": _stand("Truck", "vehicle", 2, mobility="wheeled", bays=1),
    "amds-vehicle": _stand("AMDS vehicle", "vehicle", 10, armour=3, flank=2, amds=True),
    "ad-gun-vehicle": _stand(
        "Air defence guns", "air-defence", 9, _pair("ad-gun"), armour=3, flank=2
    ),
    "ad-missile-vehicle": _stand(
        "Air defence missiles", "air-defence", 12, _pair("ad-he-missile"), armour=2, flank=1
    ),
    "towed-gun": _stand("Towed gun", "towed", 6, "heavy-gun", armour=2, size="small", turret=False),
    "towed-howitzer": _stand(
        "Towed howitzer", "towed", 8, armour=2, turret=False, ordnance=Ordnance("medium")
    ),
    "self-propelled-gun": _stand(
        "Self-propelled gun",
        "vehicle",
        15,
        armour=3,
        flank=2,
        speed="slow",
        ordnance=Ordnance("heavy"),
    ),
    "rocket-launcher": _stand(
        "Rocket launcher",
        "vehicle",
        12,
        armour=2,
        mobility="wheeled",
        ordnance=Ordnance("light", rockets=True),
    ),
    "gunship": _stand(
        "VTOL gunship", "vtol", 18, "air-he-missile", "air-gun", armour=2, smoke=True
    ),
    "vtol-transport": _stand("VTOL transport", "vtol", 10, armour=1, size="large", bays=1),
    "fighter": _stand(
        "Fighter",
        "fighter",
        18,
        "air-gun",
        _pair("air-he-missile"),
        armour=2,
        smoke=True,
        note="The load is the book's example; armour, chaff and points are ours.",
    ),
    "bomber": _stand(
        "Bomber",
        "bomber",
        24,
        "air-gun",
        _pair("rocket-pod"),
        _pair("bomb"),
        armour=3,
        smoke=True,
        note="The load is the book's example; armour, chaff and points are ours.",
    ),
    "strike-bomber": _stand(
        "Strike bomber",
        "bomber",
        28,
        "laser-cannon",
        _pair("rocket-pod"),
        _pair("air-he-missile"),
        armour=3,
        note="The load is the book's example; armour and points are ours.",
    ),
    "air-transport": _stand("Air transport", "air-transport", 10, armour=2, bays=2),
    "building": _stand("Building", "structure", 1, size="large"),
    "bunker": _stand("Bunker", "structure", 4, fortified="medium", size="small"),
    "pillbox": _stand("Pillbox", "structure", 10, "tank-gun", fortified="medium", size="small"),
    "laser-tower": _stand("Laser tower", "structure", 16, "heavy-laser-cannon", fortified="heavy"),
    "missile-battery": _stand(
        "Air defence site", "structure", 12, _pair("ad-he-missile"), fortified="light"
    ),
    "command-centre": _stand(
        "Command Center",
        "structure",
        20,
        fortified="heavy",
        size="large",
        installation="command-centre",
    ),
    "ground-radar": _stand("Ground Radar", "structure", 15, installation="ground-radar"),
    "air-radar": _stand("Air Radar", "structure", 12, installation="air-radar"),
    "field-generator": _stand(
        "Field Generator", "structure", 20, fortified="light", installation="field-generator"
    ),
    "barracks": _stand("Barracks", "structure", 1, size="large", installation="barracks"),
    "maintenance": _stand(
        "Maintenance facility",
        "structure",
        3,
        size="large",
        installation="maintenance",
        garage=True,
    ),
    "hangar": _stand(
        "Hangar", "structure", 3, size="very-large", installation="hangar", garage=True
    ),
    "vtol-pad": _stand("VTOL pad", "structure", 2, size="large", installation="vtol-pad"),
    "fighter-strip": _stand(
        "Fighter strip", "structure", 3, size="very-large", installation="fighter-strip"
    ),
    "bomber-strip": _stand(
        "Bomber strip", "structure", 4, size="very-large", installation="bomber-strip"
    ),
}
