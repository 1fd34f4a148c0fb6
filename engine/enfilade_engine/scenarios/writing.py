"""Plain data as scenario text."""

import json
from collections.abc import Mapping


def as_toml(document: Mapping[str, object]) -> str:
    """One line for each top-level key. Keys whose value is None are left out."""
    return "".join(f"{pair}\n" for pair in _pairs(document))


def _pairs(table: Mapping[str, object]) -> list[str]:
    return [f"{_value(key)} = {_value(item)}" for key, item in table.items() if item is not None]


def _value(value: object) -> str:
    if isinstance(value, Mapping):
        return "{" + ", ".join(_pairs(value)) + "}"
    if isinstance(value, list | tuple):
        return "[" + ", ".join(map(_value, value)) + "]"
    return json.dumps(value, ensure_ascii=False) if isinstance(value, str | bool) else str(value)
