"""The book's tables and constants. A house rule may override any of them by name."""

from collections.abc import Mapping
from typing import Annotated, Literal

from msgspec import Meta, field

from enfilade_engine.kernel import ONE, Count, Length, Plan, key_of

Cover = Literal["none", "soft", "moderate", "hard"]
Mobility = Literal["infantry", "walker", "ground", "hover"]
Damage = Literal["stunned", "weapon-destroyed", "immobilised", "destroyed"]
DAMAGE_LADDER: tuple[Damage, ...] = ("stunned", "weapon-destroyed", "immobilised", "destroyed")

WeaponName = Annotated[str, key_of("charts.weapons")]
TrainingName = Annotated[str, key_of("charts.training")]
FirePoints = Annotated[int, Meta(ge=0, le=50)]


class Training(Plan, frozen=True):
    activation: Count
    expertise: Count
    suppress: Count


class Weapon(Plan, frozen=True):
    range: Length
    fire_points: FirePoints
    heavy: bool = False
    close_range: Length = 0
    close_fire_points: FirePoints = 0
    shots: Count = 0
    """0 for no limit."""
    assault_only: bool = False


class Going(Plan, frozen=True):
    cover: Cover = "none"
    linear: bool = False
    impassable: bool = False
    blocks_sight: bool = False
    open_water: bool = False


def _small_arm(reach: int, fire_points: int) -> Weapon:
    return Weapon(reach * ONE, fire_points)


def _heavy(reach: int, fire_points: int, shots: int = 0) -> Weapon:
    return Weapon(reach * ONE, fire_points, heavy=True, shots=shots)


TRAINING = {
    "green": Training(5, 6, 1),
    "seasoned": Training(4, 5, 2),
    "veteran": Training(3, 4, 3),
    "elite": Training(2, 4, 4),
}
WEAPONS = {
    "pistol": _small_arm(8, 1),
    "rifle": _small_arm(24, 1),
    "assault-rifle": Weapon(24 * ONE, 1, close_range=12 * ONE, close_fire_points=2),
    "sniper-rifle": _small_arm(32, 2),
    "smg": _small_arm(16, 3),
    "lmg": _small_arm(32, 3),
    "grenade-launcher": _small_arm(16, 3),
    "rpg": _heavy(24, 3),
    "light-at-gun": _heavy(32, 3),
    "light-mortar": _heavy(40, 3),
    "rocket": _heavy(40, 6, shots=1),
    "missile": _heavy(60, 6, shots=1),
    "light-cannon": _heavy(32, 4),
    "heavy-cannon": _heavy(48, 6),
    "magnetic-mine": Weapon(0, 3, heavy=True, assault_only=True),
}
TERRAIN = {
    "scrub": Going("soft"),
    "woods": Going("soft"),
    "wooden-building": Going("soft"),
    "building": Going("moderate"),
    "rubble": Going("moderate"),
    "wall": Going("moderate", linear=True),
    "bunker": Going("hard"),
    "deep-water": Going(open_water=True),
    "chasm": Going(impassable=True),
    "crag": Going(impassable=True, blocks_sight=True),
}
MOVEMENT = {"infantry": 6 * ONE, "walker": 9 * ONE, "ground": 12 * ONE, "hover": 18 * ONE}
COVER = {"none": 0, "soft": 1, "moderate": 2, "hard": 3}
PERSONAL_SAVES = {"light": 6, "medium": 5, "heavy": 4, "power": 3}
VEHICLE_SAVES = {"none": 6, "light": 5, "medium": 4, "heavy": 3, "very-heavy": 2}
DAMAGE: dict[int, Damage] = {
    1: "stunned",
    2: "stunned",
    3: "weapon-destroyed",
    4: "weapon-destroyed",
    5: "immobilised",
    6: "destroyed",
}


class Charts(Plan, frozen=True, kw_only=True):
    training: Mapping[str, Training] = field(default_factory=TRAINING.copy)
    weapons: Mapping[str, Weapon] = field(default_factory=WEAPONS.copy)
    terrain: Mapping[str, Going] = field(default_factory=TERRAIN.copy)
    movement: Mapping[str, Length] = field(default_factory=MOVEMENT.copy)
    cover: Mapping[str, Count] = field(default_factory=COVER.copy)
    personal_saves: Mapping[str, Count] = field(default_factory=PERSONAL_SAVES.copy)
    vehicle_saves: Mapping[str, Count] = field(default_factory=VEHICLE_SAVES.copy)
    damage: Mapping[int, Damage] = field(default_factory=DAMAGE.copy)
    coherency: Length = 3 * ONE
    concealment_depth: Length = 3 * ONE
    shared_cover_range: Length = 6 * ONE
    boarding_reach: Length = 6 * ONE
    actions_on_pass: Count = 2
    actions_on_failure: Count = 1
    unthreatened_bonus: Count = 1
    stunned_penalty: Count = 2
    aim_bonus: Count = 1
    worst_hit_number: Count = 6
    heavy_vehicle_save: Count = 4
    small_arms_harm_save: Count = 6
