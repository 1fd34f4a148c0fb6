"""Sol Prime: micro-armour battles of platoons, guns and aircraft."""

from importlib.resources import files

from enfilade_engine.kernel import Ruleset
from enfilade_engine.rulesets.sol_prime.checking import check, price
from enfilade_engine.rulesets.sol_prime.profiles import PROFILES
from enfilade_engine.rulesets.sol_prime.rule_index import VOCABULARY
from enfilade_engine.rulesets.sol_prime.scenario import SolPrimeScenario
from enfilade_engine.rulesets.sol_prime.setting_up import set_up
from enfilade_engine.rulesets.sol_prime.turn import next_step

RULESET = Ruleset(
    name="sol-prime",
    title="Sol Prime",
    credit="Sol Prime, by John P Kelly.",
    revision=1,
    length_unit="in",
    vocabulary=VOCABULARY,
    scenario_type=SolPrimeScenario,
    profiles=PROFILES,
    scenarios=files(__name__) / "scenarios",
    set_up=set_up,
    next_step=next_step,
    check=check,
    price=price,
)

__all__ = ["RULESET"]
