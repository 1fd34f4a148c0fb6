"""The book's tables and constants. A house rule may override any of them by name."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Annotated, Any, Literal

from msgspec import field

from enfilade_engine.kernel import ONE, Count, Length, Plan, key_of

Armour = Literal["light", "medium", "heavy", "superheavy", "soft", "armoured-infantry"]
ARMOURS: tuple[Armour, ...] = (
    "light",
    "medium",
    "heavy",
    "superheavy",
    "soft",
    "armoured-infantry",
)
Mobility = Literal["leg", "tracked", "wheeled", "towed", "hover", "grav"]
Size = Literal["infantry", "very-light", "light", "medium", "heavy", "superheavy"]

WeaponName = Annotated[str, key_of("charts.weapons")]
TroopClass = Annotated[str, key_of("charts.troops")]


class Troops(Plan, frozen=True):
    quality: Count
    to_hit: int
    cohesion: Length
    most_attacks: Count
    spotting: Annotated[str, key_of("charts.spotting")]


class Cell(Plan, frozen=True):
    """The lowest totals that pin and that kill; None where none does."""

    pin: Count | None = None
    kill: Count | None = None
    check_penalty: Count = 0


class Weapon(Plan, frozen=True):
    against: Mapping[Armour, Cell]
    close: int = 1
    long: int = -1
    kind: Literal["gun", "railgun", "missile", "rockets", "artillery"] = "gun"


class Going(Plan, frozen=True):
    costs: Mapping[str, Length | None]
    """Of an inch, for each movement class; None where that class may not go."""
    rule: str = "RG-19"
    cover: Count = 0
    blocks_sight: bool = False
    linear: bool = False
    """Its cover is only for a stand that is behind it and touching it."""


class SpottingRanges(Plan, frozen=True):
    """A stand that fires, or moves in the open, is spotted from any distance."""

    moving_in_cover: Length
    still_in_cover: Length
    still_in_open: Length


class Spotter(Plan, frozen=True):
    vehicle: SpottingRanges
    personnel: SpottingRanges


class Interception(Plan, frozen=True):
    rockets: Count | None
    other: Count | None


def _row(*cells: tuple[Any, ...]) -> dict[Armour, Cell]:
    return {armour: Cell(*cell) for armour, cell in zip(ARMOURS, cells, strict=True)}


def _costs(*inches: int | None, **water: int | None) -> dict[str, int | None]:
    columns = dict(
        zip(("tracked", "wheeled", "leg", "towed", "hover", "grav"), inches, strict=True)
    )
    return {name: cost and cost * ONE for name, cost in (columns | water).items()}


def _spotters(*rows: tuple[int, ...]) -> dict[str, Spotter]:
    def ranges(inches: tuple[int, ...]) -> SpottingRanges:
        return SpottingRanges(*(reach * ONE for reach in inches))

    kinds = ("personnel", "vehicle", "recon-vehicle", "recon-personnel")
    return {
        kind: Spotter(ranges(row[:3]), ranges(row[3:]))
        for kind, row in zip(kinds, rows, strict=True)
    }


TROOPS = {
    "green": Troops(9, -1, 1 * ONE, 1, "green"),
    "average": Troops(7, 0, 2 * ONE, 1, "average"),
    "veteran": Troops(5, 1, 3 * ONE, 2, "veteran"),
    "elite": Troops(3, 2, 4 * ONE, 3, "veteran"),
}
WEAPONS = {
    "small-arms": Weapon(_row((), (), (), (), (6, 8), (6,)), 2, -2),
    "rpg": Weapon(_row((7, 10), (11, 13), (), (), (6, 8), ())),
    "cannon": Weapon(_row((3, 7), (8, 12), (), (), (3, 5), (4,))),
    "heavy-missile": Weapon(_row((5, 6), (6, 9), (7, 10), (9, 12), (5, 6), ()), 0, 0, "missile"),
    "light-missile": Weapon(_row((6, 9), (9, 11), (11, 13), (), (5, 7), ()), 0, 0, "missile"),
    "light-railgun": Weapon(_row((6, 9), (9, 11), (10,), (), (5, 6), (8,)), kind="railgun"),
    "medium-railgun": Weapon(_row((5, 7), (6, 9), (9, 11), (10,), (5, 6), (8,)), kind="railgun"),
    "heavy-railgun": Weapon(_row((4, 5), (5, 7), (6, 9), (9, 11), (5, 6), (8,)), kind="railgun"),
    "superheavy-railgun": Weapon(
        _row((4, 5), (5, 6), (5, 7), (6, 9), (5, 6), (7,)), kind="railgun"
    ),
    "mega-railgun": Weapon(
        _row((4, 5), (4, 5), (4, 5), (4, 5), (3, 4), (6, None, 1)), kind="railgun"
    ),
    "artillery": Weapon(_row((9,), (10,), (10,), (10,), (8,), (8,)), 0, 0, "artillery"),
    "rockets": Weapon(dict.fromkeys(ARMOURS, Cell(0)), 0, 0, "rockets"),
}
_CLEAR = _costs(1, 1, 1, 1, 1, 1)
_ROAD = {**dict.fromkeys(_CLEAR, ONE // 2), "wheeled": ONE // 4, "grav": ONE}
_AS_A_ROAD = {"hover": ONE // 2}
TERRAIN = {
    "light-woods": Going(_costs(1, 1, 1, 1, 2, 2), cover=1, blocks_sight=True),
    "heavy-woods": Going(_costs(2, 2, 1, 2, None, None), cover=1, blocks_sight=True),
    "forest": Going(_costs(None, None, 1, None, None, None), cover=2, blocks_sight=True),
    "swamp": Going(_costs(4, 4, 1, 4, 4, 4), "RG-20", cover=1, blocks_sight=True),
    "urban": Going(_costs(2, 2, 1, 2, 2, None), cover=2, blocks_sight=True),
    "smoke": Going(_CLEAR, cover=2, blocks_sight=True),
    "trench": Going(_CLEAR, cover=2),
    "stream": Going(_CLEAR, "RG-23", cover=2, linear=True),
    "ridge": Going(_CLEAR, "RG-28", cover=2, blocks_sight=True, linear=True),
    "fordable-river": Going(_costs(2, 2, 2, 2, 1, 1, amphibious=2) | _AS_A_ROAD, "RG-24"),
    "impassable-river": Going(
        _costs(None, None, None, None, 1, 1, amphibious=4) | _AS_A_ROAD, "RG-24"
    ),
    "cliff": Going(_costs(None, None, None, None, None, 1), "RG-28"),
    "road": Going(_ROAD, "RG-26"),
    "bridge": Going(_ROAD, "RG-26"),
    "track": Going(_CLEAR, "RG-26"),
}
SPOTTING = {
    "green": _spotters(
        (20, 10, 40, 10, 1, 20),
        (10, 5, 40, 5, 1, 10),
        (20, 10, 40, 10, 1, 20),
        (30, 15, 40, 15, 1, 30),
    ),
    "average": _spotters(
        (30, 15, 45, 15, 1, 30),
        (20, 10, 45, 10, 1, 20),
        (30, 15, 45, 15, 1, 30),
        (40, 20, 45, 20, 1, 40),
    ),
    "veteran": _spotters(
        (40, 20, 50, 20, 1, 40),
        (30, 15, 50, 15, 1, 30),
        (40, 20, 50, 20, 1, 40),
        (50, 25, 50, 25, 1, 50),
    ),
}
POINT_DEFENCE = {
    1: Interception(None, 9),
    2: Interception(9, 7),
    4: Interception(7, 5),
    6: Interception(5, 3),
}
TRANSPORT_POINTS = {
    "infantry": 1,
    "very-light": 2,
    "light": 3,
    "medium": 5,
    "heavy": 8,
    "superheavy": 12,
}


class Charts(Plan, frozen=True, kw_only=True):
    troops: Mapping[str, Troops] = field(default_factory=TROOPS.copy)
    weapons: Mapping[str, Weapon] = field(default_factory=WEAPONS.copy)
    terrain: Mapping[str, Going] = field(default_factory=TERRAIN.copy)
    spotting: Mapping[str, Mapping[str, Spotter]] = field(default_factory=SPOTTING.copy)
    point_defence: Mapping[int, Interception] = field(default_factory=POINT_DEFENCE.copy)
    """By the least number of stands in point defence mode."""
    transport_points: Mapping[str, Count] = field(default_factory=TRANSPORT_POINTS.copy)

    front_arc: Count = 120
    flank_armour: Armour = "light"
    long_range_percent: Count = 150
    snap_fire_penalty: Count = 1
    mounted_fire_penalty: Count = 2
    extra_pin_penalty: Count = 1
    rocket_template: Length = ONE
    close_combat_range: Length = ONE
    close_combat_cost: Length = ONE

    cohesion_penalty: Count = 1
    grav_cohesion: Length = 4 * ONE
    breaking_losses: tuple[Count, Count] = (2, 3)
    """A fraction of the unit."""
    routed_worth_percent: Count = 50

    reversing_cost: Count = 4
    strategic_multiple: Count = 2
    strategic_vehicle_move: Length = 12 * ONE
    strategic_distance: Length = 10 * ONE
    strategic_hit_bonus: Count = 1
    strategic_check_penalty: Count = 1
    sticks_on: Count = 3
    recovers_on: Count = 6
    wreck_bypass: Length = 2 * ONE
    raft_move: Length = ONE
    manhandling: Length = ONE
    contact: Length = ONE // 2
    """How near a stand must be to board, tow, push or climb."""
    dismount_rounding: Length = ONE // 2
    strategic_missile_on: Count = 9

    sight_within_cover: Length = 2 * ONE
    soft_edge_depth: Length = ONE
    smoke_clears_on: Count = 2

    unspotted_affected_on: Count = 5
    direct_interception_bonus: Count = 3
    orbital_template: Length = 7 * ONE
    orbital_troops: TroopClass = "average"
    self_homing_multiple: Count = 3
    jump_spacing: Length = ONE
    landing_clearance: Length = 2 * ONE
