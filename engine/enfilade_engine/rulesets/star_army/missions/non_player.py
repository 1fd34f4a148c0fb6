"""The activation of a group that nobody plays (SA-147)."""

from enfilade_engine.kernel import (
    Procedure,
)
from enfilade_engine.rulesets.star_army import terms as t
from enfilade_engine.rulesets.star_army.battle.activation import Activation
from enfilade_engine.rulesets.star_army.battle.fight import Fight
from enfilade_engine.rulesets.star_army.battle.figures import (
    is_vehicle,
)
from enfilade_engine.rulesets.star_army.battle.groups import Group
from enfilade_engine.rulesets.star_army.battle.transport import get_out
from enfilade_engine.rulesets.star_army.missions.infantry_tactics import InfantryTactics
from enfilade_engine.rulesets.star_army.missions.vehicle_tactics import (
    VehicleTactics,
    should_unload,
)


def non_player_acts(fight: Fight, group: Group) -> Procedure[None]:
    act = Activation(fight, group)
    if group[0].carrier:
        carrier = fight.table.pieces[group[0].carrier]
        if (
            not is_vehicle(carrier)
            or not carrier[t.STOPPED]
            or not should_unload(fight.table, carrier)
        ):
            return
        yield from get_out(act, group)
    if act.able:
        yield from (VehicleTactics(act) if is_vehicle(group[0]) else InfantryTactics(act)).play()
    act.finish()
