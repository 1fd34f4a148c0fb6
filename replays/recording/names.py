"""Lists the names that replays, scenario files and programs rely on. A list only ever grows.

python -m recording.names [RULESET...]
"""

import ast
import inspect
import json
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Annotated

import msgspec
import typer
from msgspec import inspect as types

from enfilade_engine import get_ruleset, kernel, load_scenario, ruleset_names, scenario_names
from enfilade_engine.kernel import events
from enfilade_engine.scenarios import scenario_text
from enfilade_replays import read_replay
from recording.corpus import CORPUS
from recording.ledger import recordings

RELEASED = Path(__file__).parents[1] / "released"
_CALLS = {
    "slot": (0, "OneOf SomeOf Allocation Number Facing Spot Route one_of yes_or_no"),
    "decision": (2, "ask ask_or_done choose offer_reaction"),
    "action": (0, "action"),
    "phase": (0, "begin_phase"),
    "trigger": (0, "Trigger"),
    "cause": (1, "remove"),
    "reason": (1, "end_game Result"),
    "refusal": (0, "Refusal"),
}
"""The sorts of name that rule code spells out, and in which argument of which calls."""


def listed_names(ruleset: str) -> set[str]:
    file = RELEASED / ruleset / "names.txt"
    return set(file.read_text(encoding="utf-8").splitlines()) if file.exists() else set()


def declared_names(ruleset: str) -> set[str]:
    """A trait is listed with its default, which a replay leaves out and so relies on."""
    rules = get_ruleset(ruleset)
    vocabulary, charts = rules.vocabulary, load_scenario(f"{ruleset}/starter").charts
    return {
        *(f"rule {name}" for name in vocabulary.rules),
        *(f"verb {name}" for name in vocabulary.verbs),
        *(f"terrain {name}" for name in vocabulary.terrain),
        *(f"trait {t.name} {json.dumps(t.default)}" for t in vocabulary.traits.values()),
        *(f"profile {name}" for name in rules.profiles),
        *(f"scenario {name}" for name in scenario_names(ruleset)),
        *_keys(types.type_info(rules.scenario_type), ""),
        *_entries(charts, "charts"),
    }


def lost_names(ruleset: str) -> list[str]:
    """A name that rule code spells out counts as kept while any string in the code is that name."""
    declared, spelt = declared_names(ruleset), _strings(ruleset)
    return sorted(
        line
        for line in listed_names(ruleset) - declared
        if not (line.split()[0] in _CALLS and line.split()[1] in spelt)
    )


def _keys(kind: types.Type, path: str) -> Iterator[str]:
    match kind:
        case types.StructType():
            for field in kind.fields:
                yield f"key {(key := f'{path}.{field.encode_name}'.lstrip('.'))}"
                yield from _keys(field.type, key)
        case types.LiteralType():
            yield from (f"value {path} {value}" for value in kind.values)
        case types.DictType():
            yield from _keys(kind.value_type, f"{path}.*")
        case types.Metadata():
            yield from _keys(kind.type, path)
        case types.CollectionType():
            yield from _keys(kind.item_type, path)
        case types.UnionType(types=parts) | types.TupleType(item_types=parts):
            yield from (line for part in parts for line in _keys(part, path))


def _entries(chart: object, path: str) -> Iterator[str]:
    """The rows that house rules can name."""
    if isinstance(chart, msgspec.Struct):
        for name in chart.__struct_fields__:
            yield from _entries(getattr(chart, name), f"{path}.{name}")
    elif isinstance(chart, Mapping):
        yield from (f"entry {path}.{key}" for key in chart)


def _nodes(package: Path) -> Iterator[ast.AST]:
    for file in package.rglob("*.py"):
        yield from ast.walk(ast.parse(file.read_text(encoding="utf-8")))


def _package(ruleset: str) -> Path:
    return Path(inspect.getfile(get_ruleset(ruleset).scenario_type)).parent


def _strings(ruleset: str) -> set[object]:
    packages = (_package(ruleset), Path(inspect.getfile(kernel)).parent)
    return {n.value for package in packages for n in _nodes(package) if isinstance(n, ast.Constant)}


def _spelt_in_calls(ruleset: str) -> Iterator[tuple[str, object]]:
    for call in (node for node in _nodes(_package(ruleset)) if isinstance(node, ast.Call)):
        called = getattr(call.func, "id", None) or getattr(call.func, "attr", "")
        for sort, (position, functions) in _CALLS.items():
            if called in functions.split() and len(call.args) > position:
                yield sort, getattr(call.args[position], "value", None)


def _recorded(ruleset: str) -> Iterator[tuple[str, object]]:
    for record in (r for file in recordings(CORPUS / ruleset) for r in read_replay(file).records):
        if record.command:
            yield from (("slot", name) for name in record.command.arguments)
        for event in record.events:
            match event:
                case events.DecisionAsked(kind=kind, trigger=trigger):
                    yield from (("decision", kind), ("trigger", trigger and trigger.kind))
                case events.ActionBegun():
                    yield "action", event.kind
                case events.PhaseBegun():
                    yield "phase", event.phase
                case events.PieceRemoved():
                    yield "cause", event.cause
                case events.GameEnded() | events.MissionEnded():
                    yield "reason", event.result.reason


def release(ruleset: str) -> None:
    """Adds today's names to the list, and keeps a copy of each scenario that has none."""
    (folder := RELEASED / ruleset).mkdir(parents=True, exist_ok=True)
    spelt, used = _strings(ruleset), (*_spelt_in_calls(ruleset), *_recorded(ruleset))
    names = listed_names(ruleset) | declared_names(ruleset)
    names |= {f"{sort} {name}" for sort, name in used if isinstance(name, str) and name in spelt}
    (folder / "names.txt").write_text("\n".join(sorted(names)) + "\n", encoding="utf-8")
    for name in scenario_names(ruleset):
        if not (copy := folder / f"{name.partition('/')[2]}.toml").exists():
            copy.write_text(scenario_text(name), encoding="utf-8")


def main(rulesets: Annotated[list[str] | None, typer.Argument()] = None) -> None:
    for ruleset in rulesets or ruleset_names():
        release(ruleset)
        print(f"{ruleset}: {len(listed_names(ruleset))} names")


if __name__ == "__main__":
    typer.run(main)
