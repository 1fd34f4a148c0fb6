"""Overriding any chart cell, constant or profile value by its stable name.

A name is the dotted path to the value, such as `weapons.rifle.range` or `profiles.tank.armour`.
"""

import tomllib
from collections.abc import Callable, Iterator, Mapping
from decimal import Decimal
from functools import cache
from typing import Any

import msgspec
from msgspec import inspect as types

from enfilade_engine.kernel.plans import slug
from enfilade_engine.kernel.quantities import ONE
from enfilade_engine.kernel.ruleset import AnyRuleset
from enfilade_engine.scenarios.places import KeyPath
from enfilade_engine.scenarios.reading import Reader, bare, is_integer, match

Tree = dict[str, Any]


def plain(value: object) -> Any:
    """Fresh maps and lists, as a replay would hold them."""
    return msgspec.json.decode(msgspec.json.encode(value))


_type_info: Callable[[type], types.Type] = cache(types.type_info)


def shape_of(scenario_type: type) -> types.StructType:
    shape = _type_info(scenario_type)
    assert isinstance(shape, types.StructType)
    return shape


def field_type(shape: types.StructType, name: str) -> types.Type:
    return next(field.type for field in shape.fields if field.encode_name == name)


def book_of(ruleset: AnyRuleset) -> Tree:
    """Today's charts and profiles, under the keys that a scenario holds them."""
    charts = field_type(shape_of(ruleset.scenario_type), "charts")
    assert isinstance(charts, types.StructType)
    book: Tree = plain({"charts": charts.cls(), "profiles": ruleset.profiles})
    return book


def parse_value(text: str) -> Any:
    """A value typed on a command line: TOML if it parses as such, otherwise text."""
    try:
        return tomllib.loads(f"value = {text}", parse_float=Decimal)["value"]
    except (ValueError, RecursionError, ArithmeticError):
        return text


def apply_house_rules(
    reader: Reader, book: Tree, shape: types.StructType, rules: Mapping[str, Any]
) -> Tree:
    """Changes `book`, and gives each change as a full dotted name with its stored value."""
    changes: Tree = {}
    for name, value in rules.items():
        parts = name.split(".")
        root = "profiles" if match(parts[0], ["profiles"]) else "charts"
        below = parts[1:] if root == "profiles" else parts
        cell = _Cell(book, root, field_type(shape, root), root)
        _override(reader, cell, below, value, ("house_rules", name), changes)
    return changes


def restore(book: Tree, changes: Mapping[str, Any]) -> None:
    """Applies stored changes to another edition of the book, wherever they still fit."""
    for name, value in changes.items():
        *outer, last = name.split(".")
        holder: Any = book
        try:
            for part in outer:
                holder = holder[int(part) if isinstance(holder, list) else part]
            holder[int(last) if isinstance(holder, list) else last] = value
        except (LookupError, TypeError, ValueError):
            continue


def list_values(ruleset: AnyRuleset, root: str) -> Iterator[tuple[str, Any]]:
    """Each name under "charts" or "profiles", with its value as a scenario would write it."""
    kind = field_type(shape_of(ruleset.scenario_type), root)
    for name, value in _leaves(_Cell(book_of(ruleset), root, kind, root)):
        yield name.removeprefix("charts."), value


class _Cell(msgspec.Struct):
    holder: Any
    key: str | int
    kind: types.Type
    name: str

    def kinds(self) -> dict[str, types.Type]:
        """The type of each part, by its name."""
        kind, value = bare(self.kind), self._value()
        if isinstance(value, dict) and isinstance(kind, types.StructType):
            return {field.encode_name: field.type for field in kind.fields}
        if isinstance(value, dict) and isinstance(kind, types.DictType):
            return dict.fromkeys(map(str, value), kind.value_type)
        if isinstance(value, list) and isinstance(kind, types.TupleType):
            return {str(index): item for index, item in enumerate(kind.item_types)}
        if isinstance(value, list) and isinstance(kind, types.VarTupleType | types.ListType):
            return dict.fromkeys(map(str, range(len(value))), kind.item_type)
        return {}

    def part(self, name: str, kind: types.Type) -> "_Cell":
        value = self._value()
        # A map that a house rule has just written may have whole numbers for keys.
        key = (
            name
            if isinstance(value, dict) and not (name not in value and is_integer(name))
            else int(name)
        )
        return _Cell(value, key, kind, f"{self.name}.{name}")

    def _value(self) -> Any:
        return self.holder.get(self.key) if isinstance(self.holder, dict) else self.holder[self.key]


def _override(
    reader: Reader, cell: _Cell, below: list[str], value: Any, path: KeyPath, changes: Tree
) -> None:
    parts, kind = cell.kinds(), bare(cell.kind)
    if not below and isinstance(value, dict) and parts:
        for key, item in value.items():
            _override(reader, cell, key.split("."), item, (*path, key), changes)
    elif not below:
        cell.holder[cell.key] = changes[cell.name] = reader.read(value, cell.kind, path)
    elif _adds_a_row(kind, below, value) and not match(below[0], parts):
        assert isinstance(kind, types.DictType)
        row = reader.read(value, kind.value_type, path)
        cell.holder[cell.key][slug(below[0])] = changes[f"{cell.name}.{slug(below[0])}"] = row
    elif name := reader.name(below[0], parts, path, "name"):
        _override(reader, cell.part(name, parts[name]), below[1:], value, path, changes)


def _adds_a_row(kind: types.Type, below: list[str], value: Any) -> bool:
    """A whole table under a new name, such as a weapon. Anything less is taken for a typo."""
    if not (isinstance(kind, types.DictType) and len(below) == 1 and isinstance(value, dict)):
        return False
    row = bare(kind.value_type)
    if not (isinstance(bare(kind.key_type), types.StrType) and isinstance(row, types.StructType)):
        return False
    required = [field.encode_name for field in row.fields if field.required]
    return bool(required) and all(match(name, value) for name in required)


def _leaves(cell: _Cell) -> Iterator[tuple[str, Any]]:
    if parts := cell.kinds():
        for name, kind in parts.items():
            yield from _leaves(cell.part(name, kind))
    elif not isinstance(cell.holder, dict) or cell.key in cell.holder:
        value = cell.holder[cell.key]
        scaled = _in_thousandths(cell.kind) and isinstance(value, int)
        yield cell.name, Decimal(value) / ONE if scaled else value


def _in_thousandths(kind: types.Type) -> bool:
    if isinstance(kind, types.UnionType):
        return any(map(_in_thousandths, kind.types))
    return isinstance(kind, types.Metadata) and "thousandths" in (kind.extra or {})
