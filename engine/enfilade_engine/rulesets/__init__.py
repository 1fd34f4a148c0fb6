"""The rulesets that are installed: the packages here, and any that register an entry point."""

from collections.abc import Mapping
from functools import cache
from importlib.metadata import EntryPoint, entry_points
from pkgutil import iter_modules

from enfilade_engine.kernel.refusals import Refusal, suggestion
from enfilade_engine.kernel.ruleset import AnyRuleset, Ruleset

ENTRY_POINT_GROUP = "enfilade.rulesets"


@cache
def _entry_points() -> Mapping[str, EntryPoint]:
    """The built-in ones need no installed metadata, and no other package can take their names."""
    built_in = [
        EntryPoint(
            package.name.replace("_", "-"), f"{__name__}.{package.name}:RULESET", ENTRY_POINT_GROUP
        )
        for package in iter_modules(__path__)
    ]
    found = {point.name: point for point in (*entry_points(group=ENTRY_POINT_GROUP), *built_in)}
    return {name: found[name] for name in sorted(found)}


def ruleset_names() -> list[str]:
    return list(_entry_points())


def get_ruleset(name: str) -> AnyRuleset:
    if name not in _entry_points():
        problem = f"There is no ruleset {name[:100]!r}."
        raise Refusal("no-such-ruleset", f"{problem} {suggestion(name, _entry_points())}")
    point = _entry_points()[name]
    source = f"The entry point {name} = {point.value!r}"
    try:
        ruleset = point.load()
    except (ImportError, AttributeError) as error:
        raise Refusal("broken-ruleset", f"{source} does not load: {error}.") from error
    if not isinstance(ruleset, Ruleset):
        raise Refusal("broken-ruleset", f"{source} is not a Ruleset.")
    if ruleset.name != name:
        raise Refusal(
            "broken-ruleset", f"{source} must be named {ruleset.name!r}, like its Ruleset."
        )
    return ruleset
