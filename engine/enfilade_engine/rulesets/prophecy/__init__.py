"""Prophecy of War: battalions of 1/300 tanks, infantry and aircraft."""

from importlib.resources import files

from enfilade_engine.kernel import Ruleset
from enfilade_engine.rulesets.prophecy.checking import check
from enfilade_engine.rulesets.prophecy.points import price
from enfilade_engine.rulesets.prophecy.profiles import PROFILES
from enfilade_engine.rulesets.prophecy.rule_index import VOCABULARY
from enfilade_engine.rulesets.prophecy.scenario import ProphecyScenario
from enfilade_engine.rulesets.prophecy.setting_up import set_up
from enfilade_engine.rulesets.prophecy.turn import next_step

RULESET = Ruleset(
    name="prophecy",
    title="Prophecy of War",
    credit="Prophecy of War, by Anthony Butcher, 1999.",
    revision=1,
    length_unit="in",
    vocabulary=VOCABULARY,
    scenario_type=ProphecyScenario,
    profiles=PROFILES,
    scenarios=files(__name__) / "scenarios",
    set_up=set_up,
    next_step=next_step,
    check=check,
    price=price,
)

__all__ = ["RULESET"]
