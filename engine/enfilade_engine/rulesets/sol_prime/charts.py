"""The book's tables and constants. A house rule may override any of them by name."""

from collections.abc import Mapping
from typing import Annotated, Literal

from msgspec import Meta, field

from enfilade_engine.kernel import ONE, Count, Degrees, Length, Plan
from enfilade_engine.rulesets.sol_prime.weapons import WEAPONS, Weapon, WeaponName

Cover = Literal["none", "light", "medium", "heavy", "very-heavy"]
Size = Literal["very-small", "small", "normal", "large", "very-large"]
SIZES: tuple[Size, ...] = ("very-small", "small", "normal", "large", "very-large")
Drive = Literal["tracked", "wheeled", "hover", "foot", "jet"]
DRIVES: tuple[Drive, ...] = ("tracked", "wheeled", "hover", "foot", "jet")
Positive = Annotated[int, Meta(ge=1, le=1000)]


class Going(Plan, frozen=True):
    cost: Mapping[str, Length] = {}
    """Of an inch, by drive: 1 unless listed, and 0 where it is not allowed."""
    crossing: Mapping[str, Length] = {}
    cover: Cover = "none"
    linear: bool = False
    """It shelters those just behind it, and vehicles there are hull down."""


class Level(Plan, frozen=True):
    """What a technology level gives."""

    rank: Count
    apw: WeaponName
    law: WeaponName
    missile_hit: Count
    artillery_rating: Count
    woods_sight: Length
    mine_strength: Count


class Grade(Plan, frozen=True):
    fails_on: Count
    close_combat: int


class Weather(Plan, frozen=True):
    vehicles: Length
    infantry: Length
    air_support: int = 0


class Calibre(Plan, frozen=True):
    radius: Length
    rocket_radius: Length
    minimum: Length
    vehicle: Mapping[str, int]
    infantry: Mapping[str, int]


class ToHit(Plan, frozen=True):
    infantry: int = -3
    aircraft: int = -4
    stealth: int = -2
    smoke: int = -4
    suppressed: int = -3
    hull_down: int = -2
    hull_down_turretless: int = -3
    radar: int = 2
    radar_with_command_centre: int = 3
    field_generator: int = -2


class Missiles(Plan, frozen=True):
    moved: int = -2
    smoke: int = -4
    evasion: int = -1
    aircraft: int = -2
    amds: int = -2
    amds_reach: Length = 6 * ONE


class ToKill(Plan, frozen=True):
    field_generator: int = -2
    short_range: int = 2
    long_range: int = -1
    kills_infantry: int = 5


class Activating(Plan, frozen=True):
    few_platoons_under: Count = 5
    few_platoons: int = -1
    many_platoons_over: Count = 10
    many_platoons: int = 1
    command_centre: int = 1
    least_points: Positive = 1


class CloseCombat(Plan, frozen=True):
    leader: int = 2
    engineer: int = 1
    two_attackers: int = 1
    best_cover: int = 3
    escorts: Count = 2


class Artillery(Plan, frozen=True):
    visible: int = 2
    command_centre: int = 2
    psionic: int = 2
    rockets: int = 1
    turns_per_lot: Count = 5
    rocket_turns_per_lot: Count = 2
    points_per_lot: Count = 1
    infantry_escape: Count = 4
    vehicle_escape: Count = 5


class CounterBattery(Plan, frozen=True):
    needed: Count = 6
    command_centre: int = 1
    far: int = -1
    far_over: Length = 150 * ONE
    towed: int = 2


class Morale(Plan, frozen=True):
    leader: int = 2
    leader_reach: Length = 4 * ONE
    shaken: int = -2
    cover: int = 1
    vehicle_threat: Length = 20 * ONE
    infantry_threat: Length = 10 * ONE
    loss_percent: Count = 20
    leader_dies_on: Count = 3


class Engineering(Plan, frozen=True):
    mine_radius: Length = 2 * ONE
    mine_armour: Count = 4
    points_per_strength: Count = 2
    smoke_reach: Length = ONE
    demolition: int = 3
    demolition_sections: Positive = 2
    buildings_kept_up: Count = 4
    free_wall: Length = 2 * ONE


class Air(Plan, frozen=True):
    call_needed: Count = 6
    command_centre: int = 1
    systems: Count = 2
    fighter_load: Count = 3
    bomber_load: Count = 5
    bombs_per_turn: Count = 2
    bomb_radius: Length = 2 * ONE
    drop_reach: Length = 10 * ONE
    drop_clearance: Length = 2 * ONE
    pop_up: Length = 2 * ONE
    vtol_loading_reach: Length = 2 * ONE


def _by_drive(*inches: int) -> dict[str, int]:
    return {drive: value * ONE for drive, value in zip(DRIVES, inches, strict=True)}


def _by_level(basic: int) -> dict[str, int]:
    return {"basic": basic, "laser": basic + 1, "plasma": basic + 2}


TERRAIN = {
    "road": Going(_by_drive(1, 1, 1, 1, 1) | dict.fromkeys(DRIVES[:3], ONE // 2)),
    "rough-ground": Going(_by_drive(2, 3, 1, 1, 1)),
    "urban": Going(_by_drive(3, 3, 3, 1, 1), cover="medium"),
    "woods": Going(_by_drive(3, 4, 2, 1, 1), cover="light"),
    "swamp": Going(_by_drive(4, 0, 1, 2, 1)),
    "wall": Going({"wheeled": 0}, _by_drive(4, 0, 0, 1, 0), "light", linear=True),
    "crest": Going(cover="light", linear=True),
    "shallow-water": Going(_by_drive(2, 4, 1, 2, 1)),
    "deep-water": Going(_by_drive(4, 4, 1, 0, 1)),
    "snow": Going(_by_drive(2, 2, 1, 2, 1)),
    "mud": Going(_by_drive(2, 2, 1, 2, 1)),
    "fieldworks": Going(cover="heavy"),
    "building": Going(_by_drive(0, 0, 0, 0, 0)),
}
UPHILL = _by_drive(2, 2, 1, 1, 1)
MOVEMENT = {
    "infantry": 2 * ONE,
    "heavy-weapons": 2 * ONE,
    "mobile-infantry": 8 * ONE,
    "powersuit": 8 * ONE,
    "slow": 8 * ONE,
    "mechanised": 12 * ONE,
    "fast": 16 * ONE,
    "air": 40 * ONE,
    "towed": ONE,
}
LEVELS = {
    "basic": Level(0, "apw", "law", 5, 6, ONE, 1),
    "laser": Level(1, "apwl", "lawl", 4, 5, ONE, 2),
    "plasma": Level(2, "apwp", "lawp", 3, 4, 3 * ONE, 3),
}
GRADES = {
    "guard": Grade(1, 3),
    "elite": Grade(2, 1),
    "veteran": Grade(3, 0),
    "green": Grade(4, -1),
    "militia": Grade(5, -3),
}
WEATHER = {
    "clear": Weather(30 * ONE, 15 * ONE),
    "hazy": Weather(15 * ONE, 10 * ONE),
    "poor": Weather(10 * ONE, 5 * ONE, air_support=-1),
}
CALIBRES = {
    "light": Calibre(ONE, 2 * ONE, 4 * ONE, _by_level(-1), _by_level(1)),
    "medium": Calibre(2 * ONE, 3 * ONE, 6 * ONE, _by_level(0), _by_level(2)),
    "heavy": Calibre(3 * ONE, 4 * ONE, 8 * ONE, _by_level(1), _by_level(3)),
}
COMMAND = {"primitive": -1, "standard": 0, "advanced": 1}
SIZE_TO_HIT = {"very-small": -2, "small": -1, "normal": 0, "large": 1, "very-large": 2}
SIZE_TO_KILL = {"very-small": 1, "small": 0, "normal": 0, "large": 0, "very-large": -1}
RANGE_FINDERS = {"primitive": -1, "standard": 0, "advanced": 1, "cybernetic": 2}
PACES = {"stationary": 1, "half": 0, "full": -2}
COVER = {"none": 0, "light": 1, "medium": 2, "heavy": 3, "very-heavy": 4}
INFANTRY_ARMOUR = {"infantry": 0, "heavy-weapons": 0, "mobile-infantry": 1, "powersuit": 2}
FORTIFICATIONS = {"none": 0, "light": 2, "medium": 4, "heavy": 6, "very-heavy": 8}
FACILITIES = {
    "barracks": 1,
    "maintenance": 6,
    "hangar": 2,
    "vtol-pad": 8,
    "fighter-strip": 8,
    "bomber-strip": 8,
}


class Charts(Plan, frozen=True, kw_only=True):
    weapons: Mapping[str, Weapon] = field(default_factory=WEAPONS.copy)
    terrain: Mapping[str, Going] = field(default_factory=TERRAIN.copy)
    uphill: Mapping[str, Length] = field(default_factory=UPHILL.copy)
    movement: Mapping[str, Length] = field(default_factory=MOVEMENT.copy)
    levels: Mapping[str, Level] = field(default_factory=LEVELS.copy)
    grades: Mapping[str, Grade] = field(default_factory=GRADES.copy)
    weather: Mapping[str, Weather] = field(default_factory=WEATHER.copy)
    calibres: Mapping[str, Calibre] = field(default_factory=CALIBRES.copy)
    command: Mapping[str, int] = field(default_factory=COMMAND.copy)
    size_to_hit: Mapping[str, int] = field(default_factory=SIZE_TO_HIT.copy)
    size_to_kill: Mapping[str, int] = field(default_factory=SIZE_TO_KILL.copy)
    range_finders: Mapping[str, int] = field(default_factory=RANGE_FINDERS.copy)
    paces: Mapping[str, int] = field(default_factory=PACES.copy)
    cover: Mapping[str, Count] = field(default_factory=COVER.copy)
    infantry_armour: Mapping[str, Count] = field(default_factory=INFANTRY_ARMOUR.copy)
    fortifications: Mapping[str, Count] = field(default_factory=FORTIFICATIONS.copy)
    facilities: Mapping[str, Count] = field(default_factory=FACILITIES.copy)
    activation: Activating = Activating()
    to_hit: ToHit = ToHit()
    to_kill: ToKill = ToKill()
    missiles: Missiles = Missiles()
    close_combat: CloseCombat = CloseCombat()
    artillery: Artillery = Artillery()
    counter_battery: CounterBattery = CounterBattery()
    morale: Morale = Morale()
    engineering: Engineering = Engineering()
    air: Air = Air()
    platoon_size: Positive = 6
    coherency: Length = 2 * ONE
    adjacent: Length = ONE // 4
    turning: Length = ONE
    reversing: Positive = 2
    front_armour_arc: Degrees = 90
    frontal_fire_arc: Degrees = 30
    dead_ground: Length = ONE
    urban_edge: Length = ONE
    urban_sight: Length = 2 * ONE
    smoke_width: Length = ONE
    field_generator_reach: Length = 12 * ONE
    priority_infantry_reach: Length = 4 * ONE
    systems_moving: Positive = 1
    systems_stationary: Positive = 2
    squads_per_bay: Count = 2
    assault_armour: Count = 1
    assault_armour_points: Count = 1
