"""The one-page science-fiction skirmish rules."""

from importlib.resources import files

from enfilade_engine.kernel import Ruleset
from enfilade_engine.rulesets.one_page.checking import check
from enfilade_engine.rulesets.one_page.profiles import PROFILES
from enfilade_engine.rulesets.one_page.rule_index import VOCABULARY
from enfilade_engine.rulesets.one_page.scenario import OnePageScenario
from enfilade_engine.rulesets.one_page.setting_up import set_up
from enfilade_engine.rulesets.one_page.turn import next_step

RULESET = Ruleset(
    name="one-page",
    title="One-page rules",
    credit="A one-page science-fiction wargame; our copy names no author.",
    revision=1,
    length_unit="cm",
    vocabulary=VOCABULARY,
    scenario_type=OnePageScenario,
    profiles=PROFILES,
    scenarios=files(__name__) / "scenarios",
    set_up=set_up,
    next_step=next_step,
    check=check,
)

__all__ = ["RULESET"]
