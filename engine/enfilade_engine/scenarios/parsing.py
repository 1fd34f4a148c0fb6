"""From a scenario's TOML to the resolved scenario, or to every mistake in it."""

import re
import tomllib
import unicodedata
from collections.abc import Iterable, Mapping
from contextlib import suppress
from decimal import Decimal
from typing import Any, NamedTuple

import msgspec
from msgspec import inspect as types

from enfilade_engine.kernel.plans import Mistake, Scenario, slug
from enfilade_engine.kernel.ruleset import AnyRuleset
from enfilade_engine.rulesets import get_ruleset, ruleset_names
from enfilade_engine.scenarios.checking import common_mistakes
from enfilade_engine.scenarios.house_rules import (
    Tree,
    apply_house_rules,
    book_of,
    field_type,
    plain,
    restore,
    shape_of,
)
from enfilade_engine.scenarios.places import KeyPath, Places, deepest_nesting
from enfilade_engine.scenarios.reading import Reader, bare, match

MOST_SCENARIO_BYTES = 1_000_000
DEEPEST_NESTING = 20
_MOST_MISTAKES = 200


class Problem(NamedTuple):
    line: int
    """0 if it has no place in a file."""
    place: str
    message: str

    def __str__(self) -> str:
        parts = (self.line and f"line {self.line}", self.place, self.message)
        return ": ".join(part for part in parts if part)


class ScenarioError(ValueError):
    def __init__(self, problems: Iterable[Problem]) -> None:
        self.problems = tuple(problems)
        super().__init__(self.problems)

    def __str__(self) -> str:
        return "\n".join(map(str, self.problems))


def parse_scenario(source: str | bytes, ruleset: AnyRuleset | None = None) -> Scenario:
    """`ruleset` stands in for the installed one that the text names."""
    text = decode_text(source)
    document = _parse_toml(text)
    scenario, mistakes = _Resolver(document).resolve(ruleset)
    if scenario is None or mistakes:
        places = Places(text)
        problems = [Problem(places.line_of(path), _worded(path), why) for path, why in mistakes]
        raise ScenarioError(sorted(set(problems))[:_MOST_MISTAKES])
    return scenario


def amend_scenario(
    scenario: Scenario, changes: Mapping[str, Any] | None = None, *, todays_book: bool = False
) -> Scenario:
    """The scenario with further house rules and, if asked, today's charts and profiles."""
    ruleset, tree = get_ruleset(scenario.ruleset), plain(scenario)
    if todays_book:
        book = book_of(ruleset)
        own = {name: tree["profiles"][name] for name in scenario.custom_profiles}
        restore(book, scenario.house_rules)
        tree |= {"charts": book["charts"], "profiles": tree["profiles"] | book["profiles"] | own}
    resolver = _Resolver({}, tree, ruleset)
    shape = shape_of(ruleset.scenario_type)
    tree["house_rules"] |= apply_house_rules(resolver.reader, tree, shape, changes or {})
    if resolver.reader.mistakes:
        raise ScenarioError(Problem(0, _worded(p[1:]), why) for p, why in resolver.reader.mistakes)
    return msgspec.convert(tree, type(scenario), str_keys=True)


def decode_text(source: str | bytes) -> str:
    if len(source) > MOST_SCENARIO_BYTES:
        raise ScenarioError(
            [Problem(0, "", f"A scenario is at most {MOST_SCENARIO_BYTES:,} bytes.")]
        )
    if isinstance(source, bytes):
        wide = source[:2] in (b"\xff\xfe", b"\xfe\xff")
        try:
            source = source.decode("utf-16" if wide else "utf-8")
        except UnicodeDecodeError as error:
            line = error.object.count(b"\n", 0, error.start) + 1
            raise ScenarioError(
                [Problem(line, "", "This is not UTF-8. Save it as such.")]
            ) from None
    return re.sub(r"\r\n?", "\n", source.removeprefix("\ufeff"))


def _parse_toml(text: str) -> Tree:
    if deepest_nesting(text) > DEEPEST_NESTING:
        raise ScenarioError([Problem(0, "", f"Values nest at most {DEEPEST_NESTING} deep.")])
    try:
        return tomllib.loads(text, parse_float=Decimal)
    except (ValueError, ArithmeticError) as error:
        line = re.search(r"line (\d+)", str(error))
        at = int(line[1]) if line else text.count("\n") + 1
        message = f"This is not valid TOML: {error}.{_odd_character(text, str(error))}"
        raise ScenarioError([Problem(at, "", message)]) from None


def _odd_character(text: str, error: str) -> str:
    """Word processors put in spaces, quotes and dashes that look like the plain ones."""
    if place := re.search(r"line (\d+), column (\d+)", error):
        character = text.split("\n")[int(place[1]) - 1][int(place[2]) - 1 :][:1]
        if not character.isascii():
            return f" The character there is {unicodedata.name(character, 'not ASCII')}."
    return ""


def _worded(path: KeyPath) -> str:
    parts = (f"[{part + 1}]" if isinstance(part, int) else f".{part[:100]}" for part in path)
    return "".join(parts).removeprefix(".")


def _entry(table: object, name: str) -> Any:
    key = match(name, table) if isinstance(table, dict) else None
    return table[key] if isinstance(table, dict) and key else None


def _tables(value: object) -> list[Tree]:
    return [item for item in value if isinstance(item, dict)] if isinstance(value, list) else []


class _Resolver:
    def __init__(
        self, document: Tree, book: Tree | None = None, ruleset: AnyRuleset | None = None
    ) -> None:
        self.reader = Reader(self._catalogue)
        self._document, self._book, self._ruleset = document, book or {}, ruleset

    def resolve(self, ruleset: AnyRuleset | None) -> tuple[Scenario | None, list[Mistake]]:
        reader = self.reader
        self._ruleset = ruleset = ruleset or self._named_ruleset()
        if ruleset is None:
            return None, reader.mistakes
        shape, self._book = shape_of(ruleset.scenario_type), book_of(ruleset)
        changes = apply_house_rules(reader, self._book, shape, self._section("house_rules"))
        custom = self._add_profiles(self._section("profiles"), shape)
        for derived in ("charts", "custom_profiles"):
            if self._section(derived):
                reader.fail((derived,), "Change a chart or a constant under [house_rules].")
        tree = reader.struct(self._document, shape, ())
        tree |= {**self._book, "ruleset": ruleset.name}
        tree |= {"house_rules": changes, "custom_profiles": custom}
        try:
            scenario = msgspec.convert(plain(tree), ruleset.scenario_type, str_keys=True)
        except msgspec.ValidationError as error:
            return None, reader.mistakes or [Mistake((), f"{error}.")]
        return scenario, [*reader.mistakes, *self._further_mistakes(scenario, ruleset)]

    def _further_mistakes(self, scenario: Scenario, ruleset: AnyRuleset) -> list[Mistake]:
        misread = [mistake.path for mistake in self.reader.mistakes]
        found = list(common_mistakes(scenario, ruleset))
        # Blanks stand in for what was misread, and a ruleset's check may trip over one.
        with suppress(*((Exception,) if misread or found else ())):
            found.extend(ruleset.check(scenario))
        if any(path[:1] == ("table",) or not path for path in misread):
            return [mistake for mistake in found if "table" not in mistake.message]
        spoilt = {_item_of(path) for path in misread}
        return [mistake for mistake in found if _item_of(mistake.path) not in spoilt]

    def _named_ruleset(self) -> AnyRuleset | None:
        name = _entry(self._document, "ruleset")
        if not isinstance(name, str):
            self.reader.fail(("ruleset",), f"Name the ruleset: {', '.join(ruleset_names())}.")
            return None
        name = self.reader.name(name, ruleset_names(), ("ruleset",), "ruleset")
        return get_ruleset(name) if name else None

    def _section(self, name: str) -> Tree:
        key = match(name, self._document)
        section = self._document.pop(key) if key else {}
        if isinstance(section, dict):
            return section
        self.reader.fail((name,), "Expected a table.")
        return {}

    def _add_profiles(self, written: Tree, shape: types.StructType) -> list[str]:
        mapping, profiles = bare(field_type(shape, "profiles")), self._book["profiles"]
        assert isinstance(mapping, types.DictType)
        kind = bare(mapping.value_type)
        assert isinstance(kind, types.StructType)
        for name, table in written.items():
            path = ("profiles", name)
            if not isinstance(table, dict) or not slug(name):
                self.reader.fail(path, "Expected a named table of statistics.")
                continue
            if match(name, profiles):
                self.reader.fail(path, "That profile exists. Rename yours, or use [house_rules].")
            inherited: Tree = {}
            if key := match("based_on", table):
                parent = self.reader.name(str(table.pop(key)), profiles, (*path, key), "profile")
                inherited = profiles[parent] if parent else next(iter(profiles.values()), {})
            inherited = {**inherited, "name": " ".join(name.split())[:200], "note": ""}
            profiles[slug(name)] = self.reader.struct(table, kind, path, inherited)
        return [slug(name) for name in written if slug(name) in profiles]

    def _catalogue(self, name: str) -> Iterable[str]:
        assert self._ruleset
        if name == "terrain":
            return self._ruleset.vocabulary.terrain
        if name in ("sides", "units"):
            items = _tables(_entry(self._document, "sides"))
            if name == "units":
                items = [unit for side in items for unit in _tables(_entry(side, "units"))]
            return [slug(str(_entry(item, "name"))) for item in items]
        found = self._book
        for part in name.split("."):
            found = found[part]
        return found


def _item_of(path: KeyPath) -> KeyPath:
    """The side, unit, area or profile that a path lies in."""
    if path[:1] == ("sides",) and path[2:3] == ("units",):
        return path[:4]
    return path[:2]
