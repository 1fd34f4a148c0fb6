"""Railgun: 2100, a game of science-fiction armoured combat by Ty Beard."""

from importlib.resources import files

from enfilade_engine.kernel import Ruleset
from enfilade_engine.rulesets.railgun.checking import check
from enfilade_engine.rulesets.railgun.profiles import PROFILES
from enfilade_engine.rulesets.railgun.rule_index import VOCABULARY
from enfilade_engine.rulesets.railgun.scenario import RailgunScenario, price
from enfilade_engine.rulesets.railgun.setting_up import set_up
from enfilade_engine.rulesets.railgun.turn import next_step

RULESET = Ruleset(
    name="railgun",
    title="Railgun: 2100",
    credit="Railgun: 2100, by Ty Beard (January 2022).",
    revision=1,
    length_unit="in",
    vocabulary=VOCABULARY,
    scenario_type=RailgunScenario,
    profiles=PROFILES,
    scenarios=files(__name__) / "scenarios",
    set_up=set_up,
    next_step=next_step,
    check=check,
    price=price,
)

__all__ = ["RULESET"]
