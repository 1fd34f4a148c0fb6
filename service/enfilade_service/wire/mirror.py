"""Copies an engine value into the message whose fields have the same names."""

from collections.abc import Callable
from math import isfinite
from typing import Any, TypeVar

from google.protobuf.descriptor import FieldDescriptor
from google.protobuf.message import Message

from enfilade.v1 import table_pb2
from enfilade_engine import Point, Refusal
from enfilade_engine.kernel import ONE, Value, decimal
from enfilade_engine.kernel.quantities import FARTHEST

M = TypeVar("M", bound=Message)
Copier = Callable[[Any, Any], None]
_Plan = tuple[list[str], list[tuple[str, Copier, bool]]]
"""The fields that are copied as they are; and each other's copier, and whether it can be unset."""
_PLANS: dict[tuple[type, type, str], _Plan] = {}


def mirror(source: object, message: M, skip: str = "") -> M:
    """A double on the wire is always thousandths in the engine. Unmatched fields are left alone."""
    message.SetInParent()
    key = type(source), type(message), skip
    plain, others = _PLANS.get(key) or _PLANS.setdefault(key, _plan(source, message, skip))
    for name in plain:
        if value := getattr(source, name):
            setattr(message, name, value)
    for name, copy, has_presence in others:
        if (value := getattr(source, name)) or (has_presence and value is not None):
            copy(message, value)
    return message


def thousandths(number: float) -> int:
    if not isfinite(number) or abs(number) * ONE > FARTHEST:
        limit = decimal(FARTHEST)
        raise Refusal("out-of-bounds", f"A length lies within {limit} of zero; {number} does not.")
    return round(number * ONE)


def point_from(message: table_pb2.Point) -> Point:
    return Point(thousandths(message.x), thousandths(message.y))


def value_from(message: table_pb2.Value) -> Value | None:
    kind = message.WhichOneof("kind")
    if kind != "list":
        return getattr(message, kind) if kind else None
    if any(item.WhichOneof("kind") not in ("number", "text") for item in message.list.values):
        raise Refusal("wrong-type", "A list holds only numbers and texts.")
    return tuple(
        item.text if item.HasField("text") else item.number for item in message.list.values
    )


def _fill_value(value: Value, message: table_pb2.Value) -> None:
    if isinstance(value, bool):
        message.flag = value
    elif isinstance(value, int):
        message.number = value
    elif isinstance(value, str):
        message.text = value
    else:
        message.list.SetInParent()
        for item in value:
            _fill_value(item, message.list.values.add())


def fill_point(point: Point, message: table_pb2.Point) -> None:
    message.x, message.y = point.x / ONE, point.y / ONE


def _plan(source: object, message: Any, skip: str) -> _Plan:
    plain, others = [], []
    for field in message.DESCRIPTOR.fields:
        if field.name == skip or not hasattr(source, field.name):
            continue
        if field.is_repeated or field.has_presence or field.type == FieldDescriptor.TYPE_DOUBLE:
            others.append((field.name, _copier(field), field.has_presence))
        else:
            plain.append(field.name)
    return plain, others


def _copier(field: Any) -> Copier:
    name, kind = field.name, field.message_type
    is_map = kind is not None and kind.GetOptions().map_entry
    item = kind.fields_by_name["value"] if is_map else field
    if item.message_type is None:
        scaled = item.type == FieldDescriptor.TYPE_DOUBLE
        if is_map:
            return lambda message, values: getattr(message, name).update(
                {key: value / ONE for key, value in values.items()} if scaled else values
            )
        if field.is_repeated:
            return lambda message, values: getattr(message, name).extend(values)
        return lambda message, value: setattr(message, name, value / ONE if scaled else value)
    special: dict[str, Callable[[Any, Any], object]] = {"Value": _fill_value, "Point": fill_point}
    fill = special.get(item.message_type.name, mirror)

    def copy(message: Any, value: Any) -> None:
        target = getattr(message, name)
        if is_map:
            for key, entry in value.items():
                fill(entry, target[key])
        elif field.is_repeated:
            for entry in value.values() if isinstance(value, dict) else value:
                fill(entry, target.add())
        else:
            fill(value, target)

    return copy
