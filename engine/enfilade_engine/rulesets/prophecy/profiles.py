"""Every size and role of model, at the book's price. Mobility and upgrades belong to the unit."""

from typing import Literal

from enfilade_engine.kernel import ONE, Base, Profile
from enfilade_engine.rulesets.prophecy.charts import Size

Arm = Literal["vehicle", "infantry", "power-armour", "vtol", "aerospace"]
Weapon = Literal["direct", "missile", "artillery", "aa", "small-arms"]


class Model(Profile, frozen=True, kw_only=True):
    base: Base = Base(750)
    arm: Arm = "vehicle"
    size: Size = "light"
    weapon: Weapon = "direct"
    recce: bool = False

    @property
    def on_foot(self) -> bool:
        return self.arm in ("infantry", "power-armour")

    @property
    def flies(self) -> bool:
        return self.arm in ("vtol", "aerospace")

    @property
    def over_size(self) -> bool:
        return self.size == "over-size"


_SIZES: dict[Size, int] = {"light": 4, "medium": 5, "heavy": 6, "very-heavy": 7, "over-size": 40}
_TYPES: dict[str, tuple[str, Arm, Weapon, int]] = {
    "tank": ("tank", "vehicle", "direct", 0),
    "missile-tank": ("missile tank", "vehicle", "missile", 0),
    "aa-tank": ("AA tank", "vehicle", "aa", 0),
    "artillery": ("artillery", "vehicle", "artillery", 1),
    "vtol": ("VTOL", "vtol", "missile", 3),
    "aerospace": ("aerospace fighter", "aerospace", "missile", 4),
}


def _vehicle(size: Size, label: str, arm: Arm, weapon: Weapon, extra: int) -> Model:
    huge = size == "over-size"
    return Model(
        name=f"{size.replace('very-', 'very ').capitalize()} {label}",
        role="aircraft"
        if arm != "vehicle"
        else "artillery"
        if weapon == "artillery"
        else "vehicle",
        base=Base(2 * ONE if huge else 750),
        points=(_SIZES[size] + extra * (5 if huge else 1)) * ONE,
        arm=arm,
        size=size,
        weapon=weapon,
    )


def _stand(name: str, arm: Arm, weapon: Weapon, points: int) -> Model:
    return Model(name=name, arm=arm, weapon=weapon, points=points * ONE)


PROFILES = {
    "infantry": _stand("Infantry", "infantry", "small-arms", 2),
    "aa-infantry": _stand("AA infantry", "infantry", "aa", 2),
    "power-armour": _stand("Power armoured infantry", "power-armour", "small-arms", 3),
    "aa-power-armour": _stand("AA power armoured infantry", "power-armour", "aa", 3),
    "recce-tank": Model(name="Recce tank", role="vehicle", points=5 * ONE, recce=True),
    **{f"{size}-{key}": _vehicle(size, *kind) for key, kind in _TYPES.items() for size in _SIZES},
}
