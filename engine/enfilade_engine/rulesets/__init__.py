"""The rulesets that are installed: the packages here, and any that register an entry point."""

from collections.abc import Mapping
from functools import cache
from importlib import import_module
from importlib.metadata import entry_points
from pkgutil import iter_modules

from enfilade_engine.kernel.refusals import Refusal, suggestion
from enfilade_engine.kernel.ruleset import AnyRuleset

ENTRY_POINT_GROUP = "enfilade.rulesets"


@cache
def _sources() -> Mapping[str, tuple[str, str]]:
    built_in = {
        module.name.replace("_", "-"): (f"{__name__}.{module.name}", "RULESET")
        for module in iter_modules(__path__)
    }
    plugged_in = {p.name: (p.module, p.attr) for p in entry_points(group=ENTRY_POINT_GROUP)}
    return dict(sorted({**plugged_in, **built_in}.items()))


def ruleset_names() -> list[str]:
    return list(_sources())


def get_ruleset(name: str) -> AnyRuleset:
    if name not in _sources():
        problem = f"There is no ruleset {name[:100]!r}."
        raise Refusal("no-such-ruleset", f"{problem} {suggestion(name, _sources())}")
    module, attribute = _sources()[name]
    ruleset: AnyRuleset = getattr(import_module(module), attribute)
    return ruleset
