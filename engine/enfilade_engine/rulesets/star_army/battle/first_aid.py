"""A medic's work on the battlefield."""

from enfilade_engine.kernel import (
    Piece,
    Procedure,
)
from enfilade_engine.rulesets.star_army import terms as t
from enfilade_engine.rulesets.star_army.battle.activation import LEAST_MOVE, Activation
from enfilade_engine.rulesets.star_army.battle.damage import finish_off
from enfilade_engine.rulesets.star_army.battle.dice import MOST_PASSES, pass_dice
from enfilade_engine.rulesets.star_army.battle.ducking import wounded_near
from enfilade_engine.rulesets.star_army.battle.figures import (
    PATCHED_UP,
    model,
)
from enfilade_engine.rulesets.star_army.scenario import Battle


def patients(act: Activation, medic: Piece) -> list[Piece]:
    """SA-088."""
    table, limit = act.table, act.fight.charts.organisation.medic_turns
    wounded = (
        wounded_near(table, medic, max(LEAST_MOVE, act.left(medic)))
        if model(table, medic).medic
        else []
    )
    return [
        p
        for p in wounded
        if not p[t.TREATED] and not p[t.SUIT_FAILED] and table.state.turn - p[t.WOUNDED_ON] <= limit
    ]


def treat(act: Activation, medic: Piece, patient: Piece) -> Procedure[None]:
    if (yield from act.walk_to(medic, patient)) and patient.on_table:
        yield from give_aid(act.table, medic, patient)
    act.fight.finished.add(medic.id)


def give_aid(table: Battle, medic: Piece, patient: Piece) -> Procedure[None]:
    table.set(patient, t.TREATED, True)
    passed = pass_dice(table, "SA-088", "to treat the wounded", medic, medic[t.REP])
    if passed == MOST_PASSES:
        table.set(patient, t.STATUS, PATCHED_UP)
    elif not passed:
        yield from finish_off(table, patient, medic, "SA-088")
