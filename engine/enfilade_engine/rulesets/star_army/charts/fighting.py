"""The constants of a battle."""

from collections.abc import Mapping
from typing import Annotated, Literal

from msgspec import Meta, field

from enfilade_engine.kernel import ONE, Count, Degrees, Length, Plan
from enfilade_engine.rulesets.star_army.charts.armies import OnD6, Rep
from enfilade_engine.rulesets.star_army.charts.sheets import Condition
from enfilade_engine.rulesets.star_army.charts.weapons import Armour


class Going(Plan, frozen=True, kw_only=True):
    cover: Armour | None = None
    """Cover also blocks sight. This is its armour against a blast."""
    conceals: bool = False
    slow: bool = False
    impassable: bool = False
    solid: bool = False
    """Not even a grav vehicle crosses it."""
    thin: bool = False
    """Figures shelter behind it, not in it."""
    water: bool = False
    road: bool = False


GOING = {
    "rocks": Going(cover="hard"),
    "woods": Going(cover="soft", slow=True),
    "swamp": Going(slow=True),
    "lava": Going(impassable=True),
    "wall": Going(cover="hard", thin=True),
    "scrub": Going(conceals=True),
    "deep-water": Going(impassable=True, water=True),
    "road": Going(road=True),
    "track": Going(road=True),
    "building": Going(cover="hard", impassable=True, solid=True),
    "bunker": Going(cover="hard", impassable=True, solid=True),
    "defensive-position": Going(cover="hard"),
    "wreck": Going(cover="hard"),
}


class Ranges(Plan, frozen=True, kw_only=True):
    cohesion: Length = 4 * ONE
    com_link: Length = 12 * ONE
    reaction: Length = 4 * ONE
    duck_back: Length = 6 * ONE
    in_sight_move: Length = 2 * ONE
    plain_move: Length = 8 * ONE
    charge: Length = 12 * ONE
    break_off: Length = ONE
    swath: Length = ONE
    cover_edge: Length = 1500
    """From a figure's centre: how much cover it can see through, and be seen through."""
    dim_sight: Length = 12 * ONE
    dark_sight: Length = 6 * ONE
    dropped_grenade: Length = ONE
    crew: Length = 4 * ONE
    check_for_dead: Length = 3 * ONE
    doorway: Length = 2 * ONE
    way_station: Length = 3 * ONE
    bugs_merge: Length = 3 * ONE
    bugs_pause: Length = ONE


class Shooting(Plan, frozen=True, kw_only=True):
    least_hit: Count = 8
    sure_hit: Count = 10
    targeting: Count = 1
    pitiful_rep: Count = 3
    ones_to_empty: Count = 2
    ones_with_loader: Count = 3
    blast_rank: Count = 5
    most_gun_rank: Count = 4
    impersonal_rep: Count = 4
    """For snipers, mines, shells and lingering fire."""
    placed_satchel: Count = 2
    jump_rep: Count = 1
    most_reactions: Count = 10


class Melee(Plan, frozen=True, kw_only=True):
    charge_in_cover: int = 1
    charge_flank: int = -1
    charge_rear: int = -2
    charge_outnumbered: int = -1
    outnumbered_odds: Count = 3
    fear: int = -1
    one_hand: int = 1
    two_hands: int = 2
    against: tuple[int, int, int, int] = (2, 1, -1, -3)
    death_from_above: int = 3
    vicious: int = 2
    combat_artist: int = 1
    slight: int = -1
    carrying: int = -2
    bug_multiplier: Count = 2
    leader_hit_on: Count = 6
    free_hack: OnD6[Condition] = (
        "dead",
        "out-of-the-fight",
        "out-of-the-fight",
        "carry-on",
        "carry-on",
        "carry-on",
    )
    prisoners_per_guard: Count = 6


class Vehicles(Plan, frozen=True, kw_only=True):
    actions: Count = 2
    steering: Degrees = 45
    moving_turn: Degrees = 90
    main_arc: Degrees = 180
    secondary_arc: Degrees = 90
    minimum_range: Length = 4 * ONE
    long_range: Length = 48 * ONE
    weak_armour: Count = 2
    crisis: Length = 6 * ONE
    fate_impact: Count = 1
    non_player_fate: Count = 2
    weapon_dice: Count = 1
    flank_dice: Count = 1
    rear_dice: Count = 2
    platoon: Annotated[int, Meta(ge=1, le=10)] = 3
    squad_size: Count = 8


_ByTotal = Annotated[tuple[Count, ...], Meta(min_length=1)]
_ArmourByTotal = Annotated[tuple[Armour, ...], Meta(min_length=1)]


class Structures(Plan, frozen=True, kw_only=True):
    """The tables are keyed by Rep, and read with a modified die."""

    firepower: Mapping[int, _ByTotal] = field(
        default_factory=lambda: {
            3: (2, 2, 2, 4, 4, 4, 6, 6, 8, 8),
            4: (4, 4, 4, 6, 6, 6, 8, 8, 10, 10),
            5: (8, 8, 8, 10, 10, 10, 12, 12, 12, 12),
        }
    )
    armour: Mapping[int, _ArmourByTotal] = field(
        default_factory=lambda: {
            3: ("soft", "soft", "soft", "soft", "hard", "hard", "hard", "exo", "exo", "exo"),
            4: ("soft", "soft", "soft", "hard", "hard", "hard", "exo", "exo", "exo", "bta"),
            5: ("soft", "soft", "hard", "hard", "hard", "exo", "exo", "exo", "bta", "bta"),
        }
    )
    sizes: OnD6[Literal["small", "large", "massive"]] = (
        "small",
        "small",
        "small",
        "large",
        "large",
        "massive",
    )
    bunker_bonus: int = 4
    controlling_bonus: int = 1
    contesting_bonus: int = -1
    most_dice: Count = 12
    most_groups: Count = 4


class Stars(Plan, frozen=True, kw_only=True):
    rep: Rep = 5
    least_rep: Rep = 2
    most_rep: Rep = 6
    power: OnD6[Literal["saves", "kept", "lost"]] = (
        "saves",
        "saves",
        "saves",
        "kept",
        "kept",
        "lost",
    )


class Organisation(Plan, frozen=True, kw_only=True):
    squads: Annotated[int, Meta(ge=1, le=10)] = 3
    platoons: Annotated[int, Meta(ge=1, le=10)] = 2
    command_team: Annotated[int, Meta(ge=1, le=20)] = 4
    platoon_assets: Count = 2
    squad_asset_chance: Count = 2
    company_chance: Count = 3
    medic_rep: Rep = 4
    medic_turns: Count = 3
    medic_chance: Count = 2
    squads_per_medic: Annotated[int, Meta(ge=1, le=100)] = 6
    most_bugs: Annotated[int, Meta(ge=1, le=100)] = 12
