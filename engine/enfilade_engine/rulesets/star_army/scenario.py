"""The keys that a Star Army scenario adds."""

from collections.abc import Mapping
from typing import Annotated, Literal

from msgspec import Meta, field

from enfilade_engine.kernel import (
    Count,
    Edge,
    Plan,
    Point,
    Scenario,
    SidePlan,
    Table,
    TurnLimit,
    TwoSides,
    UnitName,
    UnitPlan,
)
from enfilade_engine.rulesets.star_army.charts import Charts
from enfilade_engine.rulesets.star_army.charts.armies import (
    ArmyName,
    Insertion,
    MissionKind,
    TroopName,
    World,
)
from enfilade_engine.rulesets.star_army.charts.weapons import Armour, WeaponName
from enfilade_engine.rulesets.star_army.profiles import Model

_Level = Annotated[int, Meta(ge=0, le=6)]
"""0 has it rolled."""


class Options(Plan, frozen=True, kw_only=True):
    special_attributes: bool = True
    random_events: bool = False
    reinforcements: bool = False
    ungated_reinforcements: bool = False
    way_stations: bool = False
    occupants_may_survive: bool = False
    secret_forces: bool = False


class StarArmyUnit(UnitPlan, frozen=True, kw_only=True):
    squad: TroopName = ""
    """A whole squad from that list, in place of `pieces`."""
    command: Literal["platoon", "company"] | None = None
    platoon: Annotated[int, Meta(ge=0, le=20)] = 0
    leaders: Annotated[int, Meta(ge=0, le=2)] = 2
    rep: _Level = 0
    leader_rep: _Level = 0
    assistant_rep: _Level = 0
    armour: Armour | None = None
    star: bool = False
    assets: tuple[WeaponName, ...] = ()
    set_up: bool = False
    medic: bool = False
    aboard: UnitName = ""
    firepower: Count = 0
    blind_faces: tuple[Edge, ...] = ()


class Mine(Plan, frozen=True, kw_only=True):
    weapon: WeaponName
    at: Point


class StarArmySide(SidePlan, frozen=True, kw_only=True):
    army: ArmyName
    troops: TroopName = ""
    """The list that a mission's squads are drawn from, if not the army's usual one."""
    units: tuple[StarArmyUnit, ...] = ()
    world: World | None = None
    investment: _Level = 0
    tactics: MissionKind | None = None
    insertion: Insertion | None = None
    standing: Annotated[int, Meta(ge=-5, le=5)] = 0
    """Campaigns won less campaigns lost."""
    mines: Annotated[tuple[Mine, ...], Meta(max_length=100)] = ()


class StarArmyScenario(Scenario, frozen=True, kw_only=True):
    turn_limit: TurnLimit = 200
    sides: TwoSides[StarArmySide]
    mission: MissionKind | None = None
    """The first side's."""
    campaign_months: Annotated[int, Meta(ge=0, le=600)] = 0
    random_terrain: bool = False
    night: bool | None = None
    weather: Literal["clear", "poor", "lifting", "worsening", "terrible"] | None = None
    options: Options = Options()
    charts: Charts = field(default_factory=Charts)
    profiles: Mapping[str, Model] = {}

    def profiles_of(self, unit: StarArmyUnit) -> list[str]:
        if not unit.squad:
            return unit.profiles
        squad = self.charts.troops[unit.squad].squad
        return (
            [squad[0], *[squad[-1]] * (self.charts.organisation.command_team - 1)]
            if unit.command
            else list(squad)
        )


Battle = Table[StarArmyScenario]
