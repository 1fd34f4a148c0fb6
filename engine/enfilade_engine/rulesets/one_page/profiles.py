"""Figures and vehicles. The book has no force lists, so these combinations are ours."""

from enfilade_engine.kernel import ONE, Base, Count, Profile, ProfileName
from enfilade_engine.rulesets.one_page.charts import Mobility, WeaponName

_OURS = "Our own combination of the book's weapons and armour."


class Model(Profile, frozen=True, kw_only=True):
    base: Base = Base(1500)
    mobility: Mobility = "infantry"
    armour: str = "light"
    weapons: tuple[WeaponName, ...] = ()
    capacity: Count = 0
    crew: Count = 0
    crew_profile: ProfileName = "crewman"


def _figure(name: str, armour: str, *weapons: str) -> Model:
    return Model(name=name, armour=armour, weapons=weapons, note=_OURS)


def _vehicle(
    name: str, mobility: Mobility, armour: str, *weapons: str, capacity: int = 0, crew: int = 0
) -> Model:
    return Model(
        name=name,
        role="vehicle",
        base=Base(3 * ONE) if mobility == "walker" else Base(3 * ONE, 5 * ONE),
        mobility=mobility,
        armour=armour,
        weapons=weapons,
        capacity=capacity,
        crew=crew,
        note=_OURS,
    )


PROFILES = {
    "militia": _figure("Militia", "light", "rifle"),
    "crewman": _figure("Crewman", "light", "pistol"),
    "trooper": _figure("Trooper", "medium", "assault-rifle"),
    "sergeant": _figure("Sergeant", "medium", "smg", "pistol"),
    "gunner": _figure("Gunner", "medium", "lmg"),
    "grenadier": _figure("Grenadier", "medium", "grenade-launcher"),
    "sniper": _figure("Sniper", "light", "sniper-rifle", "pistol"),
    "tank-hunter": _figure("Tank hunter", "medium", "rpg", "pistol"),
    "rocketeer": _figure("Rocketeer", "medium", "rocket", "rifle"),
    "mortarman": _figure("Mortarman", "light", "light-mortar", "pistol"),
    "sapper": _figure("Sapper", "heavy", "smg", "magnetic-mine"),
    "power-trooper": _figure("Power trooper", "power", "assault-rifle", "grenade-launcher"),
    "truck": _vehicle("Truck", "ground", "none", capacity=8, crew=1),
    "apc": _vehicle("APC", "ground", "light", "lmg", capacity=6),
    "tank": _vehicle("Tank", "ground", "medium", "light-cannon", "lmg", crew=2),
    "heavy-tank": _vehicle("Heavy tank", "ground", "heavy", "heavy-cannon", "lmg", crew=3),
    "walker": _vehicle("Walker", "walker", "light", "light-at-gun", "lmg"),
    "skimmer": _vehicle("Skimmer", "hover", "light", "missile", "lmg", capacity=5),
}
