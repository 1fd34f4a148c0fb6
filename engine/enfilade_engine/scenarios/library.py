"""The scenarios that come with the rulesets."""

from functools import cache

from enfilade_engine.kernel.plans import Scenario, slug
from enfilade_engine.kernel.refusals import Refusal, suggestion
from enfilade_engine.rulesets import get_ruleset, ruleset_names
from enfilade_engine.scenarios.parsing import parse_scenario


def scenario_names(ruleset: str | None = None) -> list[str]:
    """In a fixed order: by ruleset, each with its starter first."""
    names = []
    for owner in [ruleset] if ruleset else ruleset_names():
        files = [file.name for file in get_ruleset(owner).scenarios.iterdir()]
        stems = sorted(name.removesuffix(".toml") for name in files if name.endswith(".toml"))
        names += [f"{owner}/{stem}" for stem in sorted(stems, key=lambda stem: stem != "starter")]
    return names


def scenario_text(name: str) -> str:
    owner, _, stem = (slug(part) for part in name.partition("/"))
    if owner not in ruleset_names() or f"{owner}/{stem}" not in scenario_names(owner):
        hint = suggestion(name, scenario_names())
        raise Refusal("no-such-scenario", f"There is no scenario {name[:100]!r}. {hint}")
    return get_ruleset(owner).scenarios.joinpath(f"{stem}.toml").read_text(encoding="utf-8")


def load_scenario(name: str) -> Scenario:
    """A built-in scenario, such as "one-page/starter"."""
    return _parsed(scenario_text(name))


@cache
def _parsed(text: str) -> Scenario:
    return parse_scenario(text)
