"""Figures, vehicles, structures and markers. Points and base sizes are ours, not the book's."""

from collections.abc import Iterator, Mapping
from typing import Literal

from enfilade_engine.kernel import ONE, Base, Count, Length, Profile
from enfilade_engine.rulesets.star_army.charts.armies import TROOP_LISTS, Rep, TroopName
from enfilade_engine.rulesets.star_army.charts.weapons import Armour, WeaponName


class Model(Profile, frozen=True, kw_only=True):
    troops: TroopName = "pdf"
    weapons: tuple[WeaponName, ...] = ()
    """A vehicle's secondary weapons."""
    medic: bool = False
    main_gun: WeaponName = ""
    armour: Armour = "soft"
    """Of a vehicle. A figure's comes from its list."""
    road_speed: Length = 0
    speed: Length = 0
    mobility: Literal["tracked", "wheeled", "walker", "grav"] = "tracked"
    capacity: Count = 0
    """In squads."""
    tank_class: Count = 0
    """0 for a transport, whose passengers ride inside; 1 to 3 for light to heavy tanks."""
    crew_bonus: int = 0
    rep: Rep = 4
    """Of a structure."""
    bunker: bool = False


_FIGURES: Mapping[tuple[str, str], Mapping[str, tuple[str, ...]]] = {
    ("pdf", "pdf"): {
        "leader": ("submachine-gun",),
        "gunner": ("saw",),
        "soldier": ("assault-rifle",),
    },
    ("rebel", "rebels"): {
        "leader": ("submachine-gun",),
        "gunner": ("saw",),
        "soldier": ("assault-rifle",),
    },
    ("free-company", "free-company"): {
        "leader": ("submachine-gun",),
        "soldier": ("assault-rifle",),
    },
    ("star-army", "star-army"): {
        "grenadier": ("grenade-launcher",),
        "gunner": ("rapid-fire-laser",),
        "soldier": ("laser-rifle",),
    },
    ("ranger", "rangers"): {
        "grenadier": ("grenade-launcher",),
        "gunner": ("rapid-fire-laser",),
        "soldier": ("laser-rifle",),
    },
    ("iss", "iss"): {
        "grenadier": ("rapid-fire-laser", "grenade-launcher"),
        "soldier": ("rapid-fire-laser",),
    },
    ("special-forces", "special-forces"): {
        "grenadier": ("rapid-fire-laser", "grenade-launcher"),
        "soldier": ("rapid-fire-laser",),
    },
    ("symon", "symons"): {"soldier": ("rapid-fire-laser",)},
    ("grath", "grath"): {
        "leader": ("big-submachine-gun",),
        "grenadier": ("rifle-grenade",),
        "soldier": ("big-assault-rifle",),
    },
    ("hishen", "hishen"): {"leader": ("submachine-gun",), "soldier": ("assault-rifle",)},
}
_GUN, _ROCKETS = "mounted-machine-gun", "mounted-rockets"
_HULLS: Mapping[str, tuple[str, Armour, int, int, int]] = {
    "truck": ("truck", "soft", 24, 12, 0),
    "apc": ("APC", "hard", 24, 12, 0),
    "light-tank": ("light tank", "hard", 36, 18, 1),
    "medium-tank": ("medium tank", "exo", 24, 18, 2),
    "heavy-tank": ("heavy tank", "bta", 24, 12, 3),
}
_ARMAMENT = {
    ("pdf", "truck"): ("",),
    ("pdf", "apc"): (_GUN,),
    ("pdf", "light-tank"): ("small-projectile", _GUN),
    ("pdf", "medium-tank"): ("medium-projectile", _GUN, _GUN),
    ("star-army", "apc"): (_ROCKETS, _GUN),
    ("star-army", "light-tank"): ("small-beam", _ROCKETS),
    ("star-army", "medium-tank"): ("heavy-beam", _GUN, _GUN),
    ("star-army", "heavy-tank"): ("particle-plasma-gun", _GUN, _GUN, "mounted-anti-air"),
    ("hishen", "apc"): (_ROCKETS, _GUN),
    ("hishen", "medium-tank"): ("medium-beam", _GUN),
    ("hishen", "heavy-tank"): ("heavy-beam", _GUN, _ROCKETS),
}


def _figures() -> Iterator[tuple[str, Model]]:
    for (stem, troops), kinds in _FIGURES.items():
        title = TROOP_LISTS[troops].name
        for kind, weapons in kinds.items():
            yield (
                f"{stem}-{kind}",
                Model(name=f"{title} {kind}", troops=troops, weapons=weapons, points=ONE),
            )
        yield f"{stem}-medic", Model(name=f"{title} medic", troops=troops, medic=True, points=ONE)
    yield "bug-warrior", Model(name="Warrior Bug", troops="bugs", points=ONE)


def _vehicles() -> Iterator[tuple[str, Model]]:
    for (fleet, hull), (main_gun, *secondaries) in _ARMAMENT.items():
        title, armour, road_speed, speed, tank_class = _HULLS[hull]
        yield (
            f"{fleet}-{hull}",
            Model(
                name=f"{TROOP_LISTS[fleet].name} {title}",
                role="vehicle",
                base=Base(2 * ONE, 4 * ONE),
                points=6 * ONE,
                troops=fleet,
                main_gun=main_gun,
                weapons=tuple(secondaries),
                armour=armour,
                road_speed=road_speed * ONE,
                speed=speed * ONE,
                capacity=2 if hull == "truck" else 1,
                tank_class=tank_class,
                crew_bonus=-1 if hull == "truck" else int(tank_class > 1),
            ),
        )


def _structures() -> Iterator[tuple[str, Model]]:
    for size, across, rep in (("small", 3, 3), ("large", 4, 4), ("massive", 6, 5)):
        for kind in ("building", "bunker"):
            yield (
                f"{size}-{kind}",
                Model(
                    name=f"{size.capitalize()} {kind}",
                    role="structure",
                    base=Base(across * ONE, across * ONE),
                    points=2 * rep * ONE,
                    weapons=(f"{kind}-fire",),
                    rep=rep,
                    bunker=kind == "bunker",
                ),
            )


PROFILES = {
    **dict(_figures()),
    **dict(_vehicles()),
    **dict(_structures()),
    "pef": Model(name="Possible Enemy Force", role="marker"),
    "dropship": Model(name="Dropship", role="aircraft", base=Base(3 * ONE)),
    "gunship": Model(name="Gunship", role="aircraft", base=Base(3 * ONE)),
}
