"""The tables of missions and campaigns."""

from collections.abc import Mapping
from typing import Annotated, Literal, TypeVar

from msgspec import Meta, field

from enfilade_engine.kernel import ONE, Count, Degrees, Length, Plan, key_of
from enfilade_engine.rulesets.star_army.charts.armies import MissionKind, OnD6, Rep
from enfilade_engine.rulesets.star_army.charts.weapons import WeaponName

SectionKind = Literal["clear", "cluttered", "closed"]
_PieceKind = Annotated[str, key_of("terrain")]
_T = TypeVar("_T")
On2D6 = Annotated[tuple[_T, ...], Meta(min_length=11, max_length=11)]


class Landscape(Plan, frozen=True, kw_only=True):
    sections: On2D6[SectionKind] = (
        "closed", "closed", "clear", "clear", "cluttered", "clear", "cluttered", "clear", "clear",
        "closed", "closed",
    )  # fmt: skip
    buildings: Mapping[int, Count] = field(default_factory=lambda: {9: 0, 11: 3})
    """The section rolls that bring half a die of buildings, and how many more."""
    cluttered: On2D6[_PieceKind] = (*["rocks"] * 6, *["woods"] * 3, "swamp", "lava")
    closed: On2D6[_PieceKind] = (*["rocks"] * 3, *["woods"] * 4, "swamp", "swamp", "lava", "lava")
    cluttered_pieces: Count = 1
    closed_pieces: Count = 2
    cluttered_gap: Length = 3 * ONE
    least_cluttered_gap: Length = 4 * ONE
    piece: Annotated[int, Meta(ge=ONE, le=20 * ONE, extra={"thousandths": True})] = 3 * ONE
    road: Annotated[int, Meta(ge=ONE, le=20 * ONE, extra={"thousandths": True})] = 2 * ONE
    crossroads_at: Count = 4


class Defence(Plan, frozen=True):
    squads: Count = 0
    assets: Count = 0
    structure: Literal["small-bunker", "large-bunker", "building"] | None = None


_Setback = Literal["flank-attack", "unexpected-resistance", "overwhelming-odds", "ambush"]


class Contacts(Plan, frozen=True, kw_only=True):
    markers: Annotated[int, Meta(ge=0, le=20)] = 3
    moves: tuple[Length, Length, Length] = (0, 8 * ONE, 16 * ONE)
    gathers_on: tuple[Count, Count, Count] = (0, 3, 2)
    splits_on: tuple[Count, Count, Count] = (0, 2, 3)
    gathers_to: Length = 4 * ONE
    player_move: Length = 8 * ONE
    position_from: Count = 5
    position_length: Length = 6 * ONE
    defences: On2D6[Defence] = (
        Defence(3), Defence(structure="small-bunker"), Defence(2, 1), Defence(structure="building"),
        Defence(1), Defence(1), Defence(1), Defence(1, 1), Defence(2),
        Defence(structure="large-bunker"), Defence(3, 2),
    )  # fmt: skip
    setbacks: Mapping[str, OnD6[_Setback]] = field(
        default_factory=lambda: {
            "patrol": ("flank-attack",) * 3 + ("unexpected-resistance",) * 3,
            "defend": ("flank-attack",) * 2 + ("overwhelming-odds",) * 4,
            "attack": ("unexpected-resistance",) * 4 + ("ambush",) * 2,
        }
    )
    spacing: Length = 3 * ONE
    odds: Count = 2
    """How many times the enemy's number makes a non-player bold."""
    grenade_range: Length = 6 * ONE
    grenade_on: Count = 6
    escort: Length = 12 * ONE
    diversion: Length = 24 * ONE
    destroy_on: tuple[Count, Count] = (4, 2)
    """A non-player attacker's chance of the first objective: controlling, then contesting."""


class Ambusher(Plan, frozen=True):
    count: Count
    rep: Rep
    weapon: WeaponName


class Evacuation(Plan, frozen=True):
    seats: Count
    turns: Count = 0
    die_divisor: Count = 0
    """If not 0, a die divided by this is added to the turns."""


class Support(Plan, frozen=True, kw_only=True):
    reinforcement_total: Count = 7
    sniper_squad_leader: Count = 1
    sniper_officer: Count = 2
    sniper_specialist: Count = 1
    hole_bearings: OnD6[Degrees] = (180, 180, 180, 270, 90, 0)
    hole_distance: Length = 6 * ONE
    ambushers: OnD6[Ambusher] = (
        Ambusher(1, 4, "rocket-launcher"), Ambusher(1, 4, "assault-rifle"),
        Ambusher(2, 4, "submachine-gun"), Ambusher(2, 3, "submachine-gun"),
        Ambusher(2, 3, "submachine-gun"), Ambusher(3, 3, "heavy-machine-gun"),
    )  # fmt: skip
    artillery_hits_on: Count = 4
    artillery_kills_on: Count = 3
    mortar_kills_on: Count = 1
    mortar_rounds: Count = 3
    bombing_gap: Count = 2
    pilots: OnD6[Rep] = (3, 4, 4, 4, 5, 5)
    flight_path: Length = 6 * ONE
    strafed: tuple[Count, Count] = (1, 3)
    entry_stretch: Length = 12 * ONE
    dismount_at: Length = 12 * ONE
    insertion_shift: Mapping[str, int] = field(
        default_factory=lambda: {"patrol": -2, "attack": 1, "defend": 0}
    )
    headings: OnD6[Literal[0, 90, 180, 270]] = (0, 0, 0, 90, 270, 180)
    deviations: OnD6[tuple[Degrees, Count]] = ((0, 0), (0, 1), (0, 2), (90, 1), (180, 1), (180, 2))
    """The direction from the line of fire, and the dice for the distance."""
    evacuations: Annotated[tuple[Evacuation, ...], Meta(min_length=1)] = (
        *[Evacuation(0)] * 2,
        *[Evacuation(4, 0, 1)] * 2,
        *[Evacuation(8, 1, 2)] * 2,
        *[Evacuation(8, 2)] * 2,
        Evacuation(8, 1),
    )
    """For totals from 2 up."""
    dropship_door: Annotated[int, Meta(ge=1, le=100)] = 4
    evac_odds: Count = 3
    drop_impact: Count = 1


_Weather = Literal["terrible", "lifting", "poor", "worsening"]
_Force = tuple[Count, Count]


class Missions(Plan, frozen=True, kw_only=True):
    bad_weather_on: Count = 1
    weather: OnD6[_Weather] = ("terrible", "lifting", "poor", "poor", "worsening", "terrible")
    night_on: Count = 6
    intel: tuple[Count, Count] = (2, 1)
    """Controlling, then contesting."""
    forces: Mapping[str, OnD6[_Force]] = field(
        default_factory=lambda: {
            "attack": ((2, 1),) * 3 + ((3, 2),) * 3,
            "defend": ((1, 0), (2, 1), (2, 1), (2, 1), (2, 1), (3, 2)),
            "patrol": ((1, 0),) * 6,
        }
    )
    """Squads and assets, for an Investment difference from -3 to +2."""
    patrol_depth: Length = 6 * ONE
    exit_percent: Count = 75
    bug_investment: Count = 3
    vehicle_as_figures: Count = 6
    swarms: Mapping[int, tuple[Count, Count]] = field(
        default_factory=lambda: {6: (1, 0), 7: (2, 0), 8: (2, 0), 9: (2, 1), 10: (4, 0), 11: (6, 0)}
    )
    """Bugs for every two enemy figures, and how many more."""
    emergence: Length = 6 * ONE


class Aftermath(Plan, frozen=True):
    next: MissionKind
    winner_morale: int = 0
    loser_morale: int = 0
    loser_investment: int = 0


_Margins = tuple[Aftermath, Aftermath, Aftermath]
_LULL = Aftermath("patrol")


class Campaigns(Plan, frozen=True, kw_only=True):
    missions_a_month: Annotated[int, Meta(ge=1, le=30)] = 2
    success: Mapping[str, _Margins] = field(
        default_factory=lambda: {
            "patrol": (_LULL, _LULL, Aftermath("attack")),
            "defend": (_LULL, Aftermath("patrol", 0, -1), Aftermath("attack", 1, -1, -1)),
            "attack": (_LULL, Aftermath("attack", 0, -1), Aftermath("attack", 1, -1, -1)),
        }
    )
    failure: Mapping[str, _Margins] = field(
        default_factory=lambda: {
            "patrol": (_LULL, _LULL, Aftermath("defend")),
            "defend": (_LULL, Aftermath("defend", 0, -1), Aftermath("defend", 1, -1, -1)),
            "attack": (_LULL, Aftermath("patrol", 0, -1), Aftermath("defend", 1, -1, -1)),
        }
    )
    fame: Mapping[str, Count] = field(
        default_factory=lambda: {"patrol": 1, "defend": 2, "attack": 3}
    )
    fame_for_rep: Count = 15
    lost_leader_rep: Rep = 4
    replacements: tuple[Count, Count] = (2, 1)
    """On two passes, for a squad over half strength: controlling, then contesting."""
