"""Where two recordings part. It needs no rules."""

from itertools import zip_longest
from typing import Any

import msgspec

from enfilade_engine import Record
from enfilade_replays.divergence import Divergence, differences, first_divergence, shown
from enfilade_replays.replay import Replay, timeline_of

_INPUTS = ("kind", "seat", "parent", "command", "entropy", "topic", "details")


class Comparison(msgspec.Struct, frozen=True):
    """Wording, times, players' names and revisions do not count as differences."""

    setup: tuple[str, ...]
    """How the games differed before play: in their dice, scenario, charts or profiles."""
    divergence: Divergence | None
    """The first record that differs. `recorded` is the first file's value."""

    @property
    def same(self) -> bool:
        return not (self.setup or self.divergence)


def compare(first: Replay, second: Replay) -> Comparison:
    before = differences("scenario", first.setup.scenario, second.setup.scenario)
    setup = [f"{name} was {shown(then)}, is {shown(now)}" for name, then, now in before]
    if first.view != second.view:
        setup = ["the files are different views, so they hold different events"]
    if first.setup.commitment != second.setup.commitment:
        setup.insert(0, "the secrets differ, and so do the dice")
    return Comparison(tuple(setup), _first_parting(first, second))


def _first_parting(first: Replay, second: Replay) -> Divergence | None:
    timeline = timeline_of(first)
    for version, (then, now) in enumerate(zip_longest(first.records, second.records), 1):
        if then is None or now is None:
            message = f"the {'first' if then is None else 'second'} file has ended"
            return Divergence("changed", version, "", "record", message=message)
        pending = timeline.at(version - 1).pending
        rule = pending.rule if pending else ""
        for field, old, new in differences("record", _inputs(then), _inputs(now)):
            return Divergence("changed", version, rule, field.removeprefix("record."), old, new)
        if divergence := first_divergence(version, then.events, now.events, rule):
            return divergence
    return None


def _inputs(record: Record) -> Any:
    inputs = {name: getattr(record, name) for name in _INPUTS}
    if record.kind == "join":
        del inputs["details"]
    return msgspec.msgpack.decode(msgspec.msgpack.encode(inputs))
