"""Reads what a person wrote into the plain data that a type describes, noting every mistake.

A bad value is replaced by a blank one, so that reading can go on to find the rest.
"""

from collections.abc import Callable, Iterable, Mapping
from decimal import Decimal
from typing import Any

from msgspec import inspect as types

from enfilade_engine.kernel.plans import Mistake
from enfilade_engine.kernel.quantities import ONE, decimal
from enfilade_engine.kernel.refusals import suggestion
from enfilade_engine.scenarios.places import KeyPath, squash

_LARGEST = 10**9
Sequences = types.VarTupleType | types.ListType


def match(name: str, valid: Iterable[str]) -> str | None:
    """The valid name that this one spells, in whatever case and spacing."""
    names = list(valid)
    if name in names:
        return name
    alike = [candidate for candidate in names if squash(candidate) == squash(name)]
    return alike[0] if alike and squash(name) else None


def bare(kind: types.Type) -> types.Type:
    """The type under any annotation, and without its "or None"."""
    if isinstance(kind, types.Metadata):
        return bare(kind.type)
    if isinstance(kind, types.UnionType):
        others = [member for member in kind.types if not isinstance(member, types.NoneType)]
        return bare(others[0]) if len(others) == 1 else kind
    return kind


class Reader:
    def __init__(self, catalogue: Callable[[str], Iterable[str]]) -> None:
        self.mistakes: list[Mistake] = []
        self._catalogue = catalogue

    def fail(self, path: KeyPath, message: str) -> None:
        self.mistakes.append(Mistake(path, message))

    def name(self, name: str, valid: Iterable[str], path: KeyPath, what: str) -> str | None:
        if isinstance(valid, dict) and name in valid:
            return name
        names = list(valid)
        found = match(name, names)
        if found is None:
            self.fail(path, f"Unknown {what} {name[:100]!r}. {suggestion(name.strip(), names)}")
        return found

    def read(
        self, value: Any, kind: types.Type, path: KeyPath, extra: Mapping[str, Any] | None = None
    ) -> Any:
        extra = extra or {}
        match kind:
            case types.Metadata():
                return self.read(value, kind.type, path, {**extra, **(kind.extra or {})})
            case types.UnionType():
                return self._union(value, kind, path, extra)
            case types.BoolType() if isinstance(value, bool):
                return value
            case types.IntType() if isinstance(value, int | Decimal) and not isinstance(
                value, bool
            ):
                return self._number(
                    Decimal(value), kind, path, ONE if "thousandths" in extra else 1
                )
            case types.StrType() if isinstance(value, str):
                return self._text(value, kind, path, extra.get("catalogue"))
            case types.LiteralType() | types.EnumType() if isinstance(value, str | int):
                listed = {str(item): item for item in _members(kind)}
                return listed.get(self.name(str(value), listed, path, "value") or "", blank(kind))
            case types.VarTupleType() | types.ListType() if isinstance(value, list):
                return self._sequence(value, kind, path)
            case types.TupleType() if isinstance(value, list):
                return self._row(value, kind.item_types, path)
            case types.StructType(array_like=True) if isinstance(value, list):
                return self._row(value, [field.type for field in kind.fields], path)
            case types.StructType(array_like=False) if isinstance(value, dict):
                return self.struct(value, kind, path)
            case types.DictType() if isinstance(value, dict):
                return self._mapping(value, kind, path)
        self.fail(path, f"Expected {_wanted(kind)}, not {_found(value)}.")
        return blank(kind)

    def struct(
        self,
        table: dict[str, Any],
        kind: types.StructType,
        path: KeyPath,
        inherited: Mapping[str, Any] | None = None,
    ) -> dict[str, Any]:
        fields = {field.encode_name: field for field in kind.fields}
        read: dict[str, Any] = {}
        for key, value in table.items():
            if name := self.name(key, fields, (*path, key), "key"):
                if name in read:
                    self.fail((*path, key), f"{name!r} is given twice.")
                read[name] = self.read(value, fields[name].type, (*path, name))
        read = {**(inherited or {}), **read}
        for name, field in fields.items():
            if field.required and name not in read:
                self.fail(path, f"{name!r} is missing.")
                read[name] = blank(field.type)
        return read

    def _union(
        self, value: Any, kind: types.UnionType, path: KeyPath, extra: Mapping[str, Any]
    ) -> Any:
        members = [member for member in kind.types if not isinstance(member, types.NoneType)]
        # TOML has no null, so a house rule clears a cell with this word.
        clears = kind.includes_none and isinstance(value, str) and squash(value) == "none"
        for member in members:
            attempt = Reader(self._catalogue)
            read = attempt.read(value, member, path, extra)
            if not attempt.mistakes:
                return read
        return None if clears else self.read(value, members[0], path, extra)

    def _number(self, number: Decimal, kind: types.IntType, path: KeyPath, scale: int) -> int:
        least = -_LARGEST if kind.ge is None else kind.ge
        most = _LARGEST if kind.le is None else kind.le
        shown = decimal if scale == ONE else str
        if not number.is_finite() or not Decimal(least) / scale <= number <= Decimal(most) / scale:
            self.fail(
                path, f"Expected a number from {shown(least)} to {shown(most)}, not {number}."
            )
        elif scale == 1 and number != int(number):
            self.fail(path, f"Expected a whole number, not {number}.")
        else:
            return round(number * scale)
        return max(least, 0)

    def _text(self, text: str, kind: types.StrType, path: KeyPath, catalogue: str | None) -> str:
        if catalogue:
            what = catalogue.rpartition(".")[2].removesuffix("s").replace("_", " ")
            return (self.name(text, self._catalogue(catalogue), path, what) or "") if text else ""
        text = " ".join(text.split())
        if len(text) > (kind.max_length or len(text)):
            self.fail(path, f"This text is longer than {kind.max_length} characters.")
        return text[: kind.max_length]

    def _sequence(self, items: list[Any], kind: Sequences, path: KeyPath) -> list[Any]:
        if len(items) > (kind.max_length or len(items)):
            self.fail(path, f"There are {len(items)} items; the limit is {kind.max_length}.")
        elif len(items) < (kind.min_length or 0):
            self.fail(path, f"At least {kind.min_length} are needed, not {len(items)}.")
        kept = enumerate(items[: kind.max_length])
        return [self.read(item, kind.item_type, (*path, index)) for index, item in kept]

    def _row(self, items: list[Any], kinds: Iterable[types.Type], path: KeyPath) -> list[Any]:
        wanted = list(kinds)
        if len(items) != len(wanted):
            self.fail(path, f"Expected {len(wanted)} values, not {len(items)}.")
            return [blank(kind) for kind in wanted]
        return [self.read(items[i], kind, (*path, i)) for i, kind in enumerate(wanted)]

    def _mapping(
        self, table: dict[str, Any], kind: types.DictType, path: KeyPath
    ) -> dict[Any, Any]:
        read = {}
        for key, value in table.items():
            before = len(self.mistakes)
            numeric = isinstance(bare(kind.key_type), types.IntType) and is_integer(key)
            name = self.read(int(key) if numeric else key, kind.key_type, (*path, key))
            if name in read:
                self.fail((*path, key), f"{name!r} is given twice.")
            known = len(self.mistakes) == before
            item = self.read(value, kind.value_type, (*path, key))
            if known:
                read[name] = item
        return read


def is_integer(text: str) -> bool:
    return len(text) < 12 and text.removeprefix("-").isdecimal()


def _members(kind: types.LiteralType | types.EnumType) -> list[Any]:
    return list(kind.values) if isinstance(kind, types.LiteralType) else [m.value for m in kind.cls]


def blank(kind: types.Type) -> Any:
    if isinstance(kind, types.UnionType):
        return None if kind.includes_none else blank(kind.types[0])
    match kind := bare(kind):
        case types.IntType():
            return max(kind.ge or 0, 0)
        case types.LiteralType() | types.EnumType():
            return _members(kind)[0]
        case types.TupleType():
            return [blank(item) for item in kind.item_types]
        case types.StructType():
            needed = {f.encode_name: blank(f.type) for f in kind.fields if f.required}
            return list(needed.values()) if kind.array_like else needed
    return {types.BoolType: False, types.StrType: "", types.DictType: {}}.get(type(kind), [])


def _wanted(kind: types.Type) -> str:
    match kind:
        case types.LiteralType() | types.EnumType():
            return "one of " + ", ".join(map(str, _members(kind)))
        case types.StructType(array_like=True):
            return f"[{', '.join(field.name for field in kind.fields)}]"
        case types.StructType() | types.DictType():
            return "a table"
    words = {types.BoolType: "true or false", types.IntType: "a number", types.StrType: "text"}
    return words.get(type(kind), "a list")


def _found(value: object) -> str:
    if isinstance(value, dict | list):
        return "a table" if isinstance(value, dict) else "a list"
    return f"the text {value[:60]!r}" if isinstance(value, str) else str(value).lower()[:60]
