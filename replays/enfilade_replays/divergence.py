"""The first difference between two runs of a record, and the rule to blame for it."""

from collections.abc import Iterator, Sequence
from itertools import zip_longest
from typing import Any, Literal

import msgspec

from enfilade_engine.kernel.events import AnyEvent, DiceRolled
from enfilade_engine.kernel.running import facts

_LONGEST_VALUE = 200


class Divergence(msgspec.Struct, frozen=True):
    kind: Literal["illegal", "changed"]
    """A recorded command is now refused, or it now has another outcome."""
    version: int
    rule: str
    field: str = ""
    recorded: Any = None
    present: Any = None
    message: str = ""

    def __str__(self) -> str:
        where = f"record {self.version}" + (f", {self.rule}" if self.rule else "")
        if self.message:
            return f"{where}: {self.message}"
        return f"{where}: {self.field} was {shown(self.recorded)}, is {shown(self.present)}"


def first_divergence(
    version: int, recorded: Sequence[AnyEvent], present: Sequence[AnyEvent], rule: str = ""
) -> Divergence | None:
    """`rule` takes the blame if no event up to the difference cites one."""
    if recorded == present:
        return None
    nothing: dict[str, Any] = {}
    pairs = zip_longest(facts(recorded), facts(present), fillvalue=nothing)
    for index, (then, now) in enumerate(pairs):
        # Where one run rolls or acts and the other goes on to ask, the deed is what changed.
        deed, other = (now, then) if then.get("type") == "decision_asked" else (then, now)
        rule = deed.get("rule") or other.get("rule") or rule
        if then.get("type") != now.get("type"):
            return Divergence("changed", version, rule, "event", then.get("type"), now.get("type"))
        if then != now:
            field, old, new = next(differences(then["type"], then, now))
            if field.startswith("dice_rolled.modifiers"):
                field = "dice_rolled.modifiers"
                old, new = _modifiers(recorded[index]), _modifiers(present[index])
            elif field == "trait_set.value":
                field = ".".join(filter(None, ("trait_set", then["subject"], then["trait"])))
            return Divergence("changed", version, rule, field, old, new)
    return None


def _modifiers(roll: AnyEvent) -> list[str]:
    """With their names, which are prose and so are not compared, but say what changed."""
    assert isinstance(roll, DiceRolled)
    return [f"{modifier.value:+} {modifier.name}" for modifier in roll.modifiers]


def differences(name: str, then: Any, now: Any) -> Iterator[tuple[str, Any, Any]]:
    """Each field in which two pieces of plain data differ, by its dotted name."""
    if then == now:
        return
    if isinstance(then, dict) and isinstance(now, dict):
        for key in {**then, **now}:
            if (key in then) != (key in now):
                yield f"{name}.{key}", then.get(key), now.get(key)
            else:
                yield from differences(f"{name}.{key}", then[key], now[key])
    elif _are_maps(then) and _are_maps(now) and len(then) == len(now):
        for index, pair in enumerate(zip(then, now, strict=True)):
            yield from differences(f"{name}.{index}", *pair)
    else:
        yield name, then, now


def _are_maps(value: Any) -> bool:
    return isinstance(value, list) and all(isinstance(item, dict) for item in value)


def shown(value: Any) -> str:
    if value is None:
        return "absent"
    try:
        return msgspec.json.encode(value).decode()[:_LONGEST_VALUE]
    except TypeError:
        return repr(value)[:_LONGEST_VALUE]
