"""Hits on vehicles (SA-103, SA-106)."""

from collections.abc import Sequence

from enfilade_engine.kernel import Piece, lay_feature, offset, rectangle, within
from enfilade_engine.rulesets.star_army import terms as t
from enfilade_engine.rulesets.star_army.battle.damage import Harm, Wound, recover
from enfilade_engine.rulesets.star_army.battle.dice import MOST_PASSES, pass_dice
from enfilade_engine.rulesets.star_army.battle.fight import Alarm
from enfilade_engine.rulesets.star_army.battle.figures import fighters, is_up, is_vehicle, model
from enfilade_engine.rulesets.star_army.battle.going import set_down
from enfilade_engine.rulesets.star_army.battle.sight import Sight
from enfilade_engine.rulesets.star_army.scenario import Battle


def spill(table: Battle, vehicle: Piece) -> list[Piece]:
    """Puts its passengers on the ground beside it."""
    passengers = table.passengers(vehicle)
    for figure in passengers:
        set_down(
            table, figure, offset(vehicle.at, vehicle.facing, 0, vehicle.base.width), vehicle.facing
        )
    return passengers


def penetrate(harm: Harm, vehicle: Piece, impact: int | None, source: Piece | None) -> None:
    table = harm.table
    if impact is None or not is_up(vehicle):
        return
    passed = pass_dice(table, "SA-103", "for penetration", vehicle, impact) if impact > 0 else 0
    if not passed:
        harm.alarm.add(vehicle, "clank", [source] if source else [])
        return
    for figure in spill(table, vehicle):
        harm.wound(figure, Wound.DEAD if passed == MOST_PASSES else recover(table, figure), source)
    call_crisis(table, harm.alarm, vehicle, [source] if source else [])
    table.remove(vehicle, "destroyed" if passed == MOST_PASSES else "disabled", "SA-103")
    hulk = rectangle(
        vehicle.at, vehicle.base.width, vehicle.base.depth or vehicle.base.width, vehicle.facing
    )
    lay_feature(table, t.WRECK, hulk, name=f"Wreck of {vehicle.name}")


def call_crisis(table: Battle, alarm: Alarm, lost: Piece, causes: Sequence[Piece]) -> None:
    sight, reach = Sight(table), table.scenario.charts.vehicles.crisis
    for friend in filter(is_vehicle, fighters(table, lost.side)):
        cares = (
            friend is not lost and model(table, friend).tank_class <= model(table, lost).tank_class
        )
        if cares and within(friend, lost, reach) and sight.sees(friend, lost, turning=True):
            alarm.add(friend, "crisis", causes)
