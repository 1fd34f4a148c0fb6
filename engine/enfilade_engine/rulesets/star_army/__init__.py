"""5150: Star Army: battles, solo missions and the campaign."""

from importlib.resources import files

from enfilade_engine.kernel import Ruleset
from enfilade_engine.rulesets.star_army.checking import check
from enfilade_engine.rulesets.star_army.profiles import PROFILES
from enfilade_engine.rulesets.star_army.rule_index import VOCABULARY
from enfilade_engine.rulesets.star_army.scenario import StarArmyScenario
from enfilade_engine.rulesets.star_army.setting_up import set_up
from enfilade_engine.rulesets.star_army.turn import next_step

RULESET = Ruleset(
    name="star-army",
    title="5150: Star Army",
    credit="5150: Star Army, by Ed Teixeira (Two Hour Wargames, 2011).",
    revision=1,
    length_unit="in",
    vocabulary=VOCABULARY,
    scenario_type=StarArmyScenario,
    profiles=PROFILES,
    scenarios=files(__name__) / "scenarios",
    set_up=set_up,
    next_step=next_step,
    check=check,
    plays_sides=True,
)

__all__ = ["RULESET"]
