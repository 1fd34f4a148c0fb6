"""The first difference between two runs of a record, and the rule to blame for it."""

from collections.abc import Sequence
from itertools import zip_longest
from typing import Any, Literal

import msgspec

from enfilade_engine.kernel.events import AnyEvent
from enfilade_engine.kernel.running import facts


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
        return f"{where}: {self.field} was {_shown(self.recorded)}, is {_shown(self.present)}"


def first_divergence(
    version: int, recorded: Sequence[AnyEvent], present: Sequence[AnyEvent], rule: str = ""
) -> Divergence | None:
    """`rule` takes the blame if no event up to the difference cites one."""
    if recorded == present:
        return None
    nothing: dict[str, Any] = {}
    for then, now in zip_longest(facts(recorded), facts(present), fillvalue=nothing):
        rule = then.get("rule") or now.get("rule") or rule
        if then.get("type") != now.get("type"):
            return Divergence("changed", version, rule, "event", then.get("type"), now.get("type"))
        if then != now:
            field, old, new = _first_field(then["type"], then, now)
            return Divergence("changed", version, rule, field, old, new)
    return None


def _first_field(name: str, then: Any, now: Any) -> tuple[str, Any, Any]:
    if isinstance(then, dict) and isinstance(now, dict):
        key = next(key for key in {**then, **now} if then.get(key, ...) != now.get(key, ...))
        return _first_field(f"{name}.{key}", then.get(key), now.get(key))
    return name, then, now


def _shown(value: Any) -> str:
    return "absent" if value is None else msgspec.json.encode(value).decode()[:200]
