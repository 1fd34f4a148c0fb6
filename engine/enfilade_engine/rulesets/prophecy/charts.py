"""The book's tables and constants. A house rule may override any of them by name."""

from collections.abc import Mapping
from typing import Annotated, Any, Literal, cast

from msgspec import Meta, field

from enfilade_engine.kernel import ONE, Count, Length, Plan, PointValue

Going = Literal["easy", "good", "bad", "difficult", "impassable"]
Mobility = Literal["tracked", "gev", "walker"]
Size = Literal["light", "medium", "heavy", "very-heavy", "over-size"]
Officer = Literal["poor", "average", "good"]
Experience = Literal["green", "regular", "veteran"]
Alien = Literal[
    "aggressive", "wheeners", "bio", "psionic", "hive", "mind-stealers", "totally-alien"
]
Condition = Literal[
    "experienced", "inexperienced", "good-officers", "poor-officers", "short-of-ammunition",
    "low-morale", "good-command", "bad-command", "advanced-armour", "advanced-weapons",
    "enemy-ecm", "early-arrival", "agile-vehicles", "high-morale",
]  # fmt: skip
Mission = Literal["battle", "destroy", "raze", "attack", "convoy", "defectors", "breakout"]
Stride = Annotated[int, Meta(ge=100, le=1000 * ONE, extra={"thousandths": True})]
Positive = Annotated[int, Meta(ge=1, le=1000)]


class Rates(Plan, frozen=True):
    easy: Stride
    good: Stride
    bad: Stride
    difficult: Stride


class Needs(Plan, frozen=True):
    """The lowest total that gives a morale result."""

    green: int
    regular: int
    veteran: int


class Reaction(Plan, frozen=True):
    advances: bool = False
    fire: Literal["full", "half", "none"] = "full"
    must: Literal["nothing", "charge", "answer-fire", "retreat", "half-retreat"] = "nothing"


class Technology(Plan, frozen=True):
    largest: Mapping[Mobility, Size]
    """The largest ground vehicle of each mobility type that it has at all."""
    largest_aircraft: Size = "over-size"
    lacks: tuple[Literal["infantry", "power-armour", "missile", "artillery"], ...] = ()
    extra_points: int = 0
    """Per cent."""


class Prices(Plan, frozen=True):
    """For each model, on top of its profile's points."""

    motorised: PointValue = ONE
    dropship: PointValue = 3 * ONE
    carrier: PointValue = ONE
    off_table: PointValue = 2 * ONE
    """The 3 points of off-table artillery, less the 1 that its profile has for being on it."""
    militia: PointValue = -ONE
    mercenary: PointValue = -ONE
    wheener_vehicle: PointValue = ONE
    over_size_factor: Count = 5
    minefield: PointValue = 10 * ONE


class FireValues(Plan, frozen=True):
    direct: int = 10
    against_infantry: int = 4
    against_power_armour: int = 3
    against_vehicles: int = 4
    aa_against_vehicles: int = 1
    aa_against_aircraft: int = 3
    vehicles_against_aircraft: int = 1
    aerospace_against_aerospace: int = 3
    aerospace_against_vtols: int = 4
    vtols_against_vtols: int = 3
    vtols_against_aerospace: int = 2
    mines: int = 2
    range_band: Stride = 6 * ONE
    close_range: Length = 4 * ONE
    militia_close_range: Length = 3 * ONE
    beyond_close_range: int = -2
    cover: int = -1
    prepared: int = -2
    aa_against_infantry: int = 1
    militia: int = -1
    afloat: int = -1
    fleeting: int = -1


class MoraleFactors(Plan, frozen=True):
    unseen: int = -1
    flank: int = -1
    extra_firer: int = -1
    psionic_extra_firer: int = -2
    depleted_in_company: int = -1
    worn: int = -1
    depleted: int = -3
    nuclear: int = -4


def _rates(*inches: int) -> Rates:
    return Rates(*(rate * ONE for rate in inches))


def _going(**kinds: str) -> dict[str, Going]:
    return {kind: cast(Going, going) for going, listed in kinds.items() for kind in listed.split()}


def _copy_of(chart: Mapping[Any, Any]) -> Any:
    return field(default_factory=lambda: dict(chart))


_RATES = {
    "recce": _rates(16, 14, 10, 2),
    "tracked": _rates(10, 8, 6, 2),
    "gev": _rates(14, 12, 8, 2),
    "walker": _rates(10, 10, 6, 2),
    "infantry": _rates(2, 2, 2, 2),
    "power-armour": _rates(4, 4, 4, 4),
    "vtol": _rates(30, 30, 30, 30),
}
_GOING = {
    "tracked": _going(
        easy="road bridge",
        good="scrub desert",
        bad="rough-ground fields urban hill snow",
        difficult="mountain light-woods river",
        impassable="swamp heavy-woods calm-water rough-water",
    ),
    "gev": _going(
        easy="road bridge calm-water",
        good="desert snow",
        bad="swamp scrub hill rough-water",
        difficult="urban fields rough-ground river",
        impassable="mountain light-woods heavy-woods",
    ),
    "walker": _going(
        easy="road bridge",
        good="scrub hill rough-ground fields snow",
        bad="light-woods heavy-woods mountain swamp river desert",
        difficult="urban",
        impassable="calm-water rough-water",
    ),
    "infantry": _going(easy="road bridge", impassable="calm-water rough-water"),
    "amphibious": _going(bad="calm-water rough-water"),
    "hover-bike": _going(difficult="light-woods heavy-woods"),
}
_MORALE = {
    "standard": {
        "carry-on": Needs(10, 7, 9),
        "no-advance": Needs(7, 5, 6),
        "half-fire": Needs(5, 3, 3),
        "no-fire": Needs(0, -1, -2),
    },
    "militia": {
        "no-advance": Needs(8, 7, 7),
        "half-fire": Needs(4, 3, 2),
        "half-retreat": Needs(1, 0, -1),
    },
    "aggressive": {
        "charge": Needs(7, 9, 10),
        "answer-fire": Needs(5, 6, 7),
        "carry-on": Needs(2, 1, 0),
        "retreat": Needs(0, -1, -2),
    },
    "psionic": {
        "carry-on": Needs(9, 7, 8),
        "half-fire": Needs(7, 6, 4),
        "no-fire": Needs(3, 2, 1),
        "retreat-firing": Needs(0, -1, -2),
    },
}
_REACTIONS = {
    "carry-on": Reaction(advances=True),
    "no-advance": Reaction(),
    "half-fire": Reaction(fire="half"),
    "no-fire": Reaction(fire="none"),
    "half-retreat": Reaction(fire="none", must="half-retreat"),
    "retreat": Reaction(fire="none", must="retreat"),
    "retreat-firing": Reaction(must="retreat"),
    "charge": Reaction(advances=True, must="charge"),
    "answer-fire": Reaction(must="answer-fire"),
}
_TECHNOLOGY = {
    "low": Technology({"tracked": "heavy"}, "heavy", ("power-armour",), extra_points=10),
    "mid": Technology({"tracked": "very-heavy", "gev": "medium"}, "very-heavy", ("power-armour",)),
    "high": Technology({"gev": "over-size", "walker": "medium"}, lacks=("missile",)),
    "ultra": Technology(
        {"gev": "over-size", "walker": "over-size"}, lacks=("missile", "artillery", "infantry")
    ),
}
_CONDITION_ROLLS = {
    5: "experienced", 10: "inexperienced", 15: "good-officers", 20: "poor-officers",
    25: "short-of-ammunition", 30: "low-morale", 35: "good-command", 40: "bad-command",
    45: "advanced-armour", 50: "advanced-weapons", 55: "enemy-ecm", 60: "early-arrival",
    65: "aggressive", 70: "bio", 75: "psionic", 80: "hive", 85: "mind-stealers",
    90: "agile-vehicles", 95: "high-morale", 100: "roll-twice",
}  # fmt: skip
_STRENGTH_ROLLS = {2: -20, 7: -15, 15: -10, 34: -5, 66: 0, 85: 5, 93: 10, 98: 15, 100: 20}


class Charts(Plan, frozen=True, kw_only=True):
    # Organisation and command
    fewest_models: Positive = 3
    most_models: Positive = 5
    unit_coherency: Length = ONE
    company_coherency: Length = 8 * ONE
    battalion_coherency: Length = 24 * ONE
    company_coherency_under_ecm: Length = 6 * ONE
    battalion_coherency_under_ecm: Length = 18 * ONE
    activation_cost: Count = 1
    rally_cost: Count = 1
    mounting_cost: Count = 1
    spotting_cost: Count = 1
    strike_costs: tuple[Count, ...] = (1, 3, 5)
    flank_march_cost: Count = 5
    nuclear_cost: Count = 5
    psionic_activation_bonus: int = 3
    condition_modifier: Count = 1

    # Deployment and movement
    deployment_divisor: Annotated[int, Meta(ge=3, le=100)] = 6
    arrival_depth: Stride = 4 * ONE
    rates: Mapping[str, Rates] = _copy_of(_RATES)
    terrain: Mapping[str, Mapping[str, Going]] = _copy_of(_GOING)
    """Ground that is not listed is good going. The last two lists amend another."""
    agile_bonus: Length = 2 * ONE
    aerospace_passes: Count = 5
    largest_hold: Count = 3
    adjacent: Length = ONE
    contact: Length = ONE // 4

    # Fire
    sizes: Mapping[Size, int] = _copy_of(
        {"light": 1, "medium": 2, "heavy": 3, "very-heavy": 4, "over-size": 5}
    )
    over_size_numbers: Count = 5
    fire: FireValues = FireValues()
    edge_depth: Length = ONE
    sight_through_edge: Length = 3 * ONE
    combat_distance: Length = ONE
    smoke_length: Stride = 8 * ONE
    smoke_width: Stride = ONE
    smoke_turns: Positive = 3
    minefield_side: Stride = 6 * ONE
    lane_width: Stride = ONE
    chemical_kill: Count = 2
    """On a D10, for each point of damage."""
    bio_alien_chemical_kill: Count = 4
    vaporised_within: Length = 100 * ONE
    blasted_within: Length = 240 * ONE
    irradiated_within: Length = 400 * ONE
    blast_survival: Count = 2
    prepared_blast_survival: Count = 6

    # Morale
    officers: Mapping[Officer, int] = _copy_of({"poor": 1, "average": 2, "good": 3})
    factors: MoraleFactors = MoraleFactors()
    morale: Mapping[str, Mapping[str, Needs]] = _copy_of(_MORALE)
    """A total below every row is a rout."""
    reactions: Mapping[str, Reaction] = _copy_of(_REACTIONS)
    depleted_at: Mapping[int, Count] = _copy_of({3: 1, 4: 2, 5: 2})
    mercenaries_carry_on: int = 7
    mercenaries_hold: int = 2
    mercenary_approach: Length = 12 * ONE
    mercenary_odds_step: Positive = 25

    # Forces and scenarios. A D100 table is keyed by the highest roll of each row.
    prices: Prices = Prices()
    battalion_points: Stride = 300 * ONE
    """A force bought in play may have a battalion for each whole such sum in its budget."""
    technology: Mapping[str, Technology] = _copy_of(_TECHNOLOGY)
    technology_rolls: Mapping[int, Literal["low", "mid", "high", "ultra"]] = _copy_of(
        {25: "low", 50: "mid", 75: "high", 100: "ultra"}
    )
    strength_rolls: Mapping[int, Annotated[int, Meta(ge=-45, le=100)]] = _copy_of(_STRENGTH_ROLLS)
    condition_rolls: Mapping[int, str] = _copy_of(_CONDITION_ROLLS)
    ammunition_bonus: Count = 3
    usual_turn_limit: Positive = 20
    attack_extra_turns: Count = 4
    percent_to_destroy: Count = 75
    percent_to_hold: Count = 50
    percent_of_convoy: Count = 50
    percent_to_break_out: Count = 60
    building_strength: Positive = 5
    defectors: Positive = 3
    defectors_to_rescue: Positive = 2
    defector_found_on: Count = 1
    winning_margin: PointValue = 50 * ONE
