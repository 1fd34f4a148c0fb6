"""The book's tables and constants. A house rule may override any of them by name."""

from collections.abc import Mapping

from msgspec import field

from enfilade_engine.kernel import Plan
from enfilade_engine.rulesets.star_army.charts.armies import (
    ARMIES,
    ASSETS_AVAILABLE,
    SUITS,
    TROOP_LISTS,
    Army,
    Suit,
    Troops,
)
from enfilade_engine.rulesets.star_army.charts.fighting import (
    GOING,
    Going,
    Melee,
    Organisation,
    Ranges,
    Shooting,
    Stars,
    Structures,
    Vehicles,
)
from enfilade_engine.rulesets.star_army.charts.operations import (
    Campaigns,
    Contacts,
    Landscape,
    Missions,
    Support,
)
from enfilade_engine.rulesets.star_army.charts.sheets import SHEETS, Sheet, VehicleSheet
from enfilade_engine.rulesets.star_army.charts.weapons import WEAPONS, Weapon, WeaponName

_Assets = tuple[WeaponName, ...]


class Charts(Plan, frozen=True, kw_only=True):
    weapons: Mapping[str, Weapon] = field(default_factory=WEAPONS.copy)
    sheets: Mapping[str, Sheet] = field(default_factory=SHEETS.copy)
    vehicle_sheet: VehicleSheet = VehicleSheet()
    troops: Mapping[str, Troops] = field(default_factory=TROOP_LISTS.copy)
    suits: Mapping[str, Suit] = field(default_factory=SUITS.copy)
    armies: Mapping[str, Army] = field(default_factory=ARMIES.copy)
    assets: Mapping[str, tuple[_Assets, _Assets, _Assets]] = field(
        default_factory=lambda: dict(ASSETS_AVAILABLE)
    )
    """By mission, for Investment Levels 1, 2, and 3 or more."""
    terrain: Mapping[str, Going] = field(default_factory=GOING.copy)
    ranges: Ranges = Ranges()
    shooting: Shooting = Shooting()
    melee: Melee = Melee()
    vehicles: Vehicles = Vehicles()
    structures: Structures = field(default_factory=Structures)
    stars: Stars = Stars()
    organisation: Organisation = Organisation()
    landscape: Landscape = field(default_factory=Landscape)
    contacts: Contacts = field(default_factory=Contacts)
    support: Support = field(default_factory=Support)
    missions: Missions = field(default_factory=Missions)
    campaign: Campaigns = field(default_factory=Campaigns)
