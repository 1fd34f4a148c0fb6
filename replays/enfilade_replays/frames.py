"""A replay as the page's script wants it: one frame for each record, so that it never folds.

Entities and traces have the JSON shape of the API's messages, which is what table.js draws.
"""

from collections.abc import Iterator
from typing import Any

from msgspec import Struct

from enfilade_engine import Point, State
from enfilade_engine.kernel import ONE, Value, Vocabulary
from enfilade_engine.kernel import events as e
from enfilade_engine.kernel.entities import Entity
from enfilade_engine.kernel.geometry.shapes import Base
from enfilade_replays.luck import chance_of, luck_of, passing_dice
from enfilade_replays.narration import narrate, result_text
from enfilade_replays.replay import Replay, given_events, timeline_of
from enfilade_replays.transcript import fates_of, headline

Json = dict[str, Any]
_GROUPS = ("sides", "units", "pieces", "areas")
_TRACED = {e.PieceMoved: "pieceMoved", e.AttackMade: "attackMade", e.PieceRemoved: "pieceRemoved"}


def frames(replay: Replay, vocabulary: Vocabulary) -> Iterator[Json]:
    """A frame's `changes` are to the frame before it; its `parent` is what luck is summed along."""
    timeline, fates = timeline_of(replay), fates_of(replay.records)
    known: dict[str, dict[str, Entity]] = {group: {} for group in _GROUPS}
    for record in replay.records:
        state = timeline.at(record.version)
        events = record.events[given_events(record) :]
        actor = state.side_of_seat(record.seat)
        yield {
            "parent": record.parent,
            "headline": headline(record),
            "side": actor.id if actor else "",
            "fate": fates.get(record.version, ""),
            "table": _table(state),
            "changes": [change for g in _GROUPS for change in _changes(g, known[g], state)],
            "lines": [line for event in events if (line := _line(event, state, vocabulary))],
            "traces": [{_TRACED[type(x)]: _json(x)} for x in events if type(x) in _TRACED],
        }


def _table(state: State) -> Json:
    return {
        "width": state.width / ONE,
        "depth": state.depth / ONE,
        "lengthUnit": state.length_unit,
        "turn": state.turn,
        "turnLimit": state.turn_limit,
        "phase": state.phase,
        "result": result_text(state.result, state) if state.result else "",
    }


def _changes(group: str, known: dict[str, Entity], state: State) -> Iterator[list[Any]]:
    present: dict[str, Entity] = getattr(state, group)
    for gone in [key for key in known if key not in present]:
        del known[gone]
        yield [group, gone, None]
    for key, entity in present.items():
        if known.get(key) != entity:
            known[key] = entity.copy()
            yield [group, key, _json(entity)]


def _line(event: e.Event, state: State, vocabulary: Vocabulary) -> Json | None:
    if not (text := narrate(event, state, vocabulary)):
        return None
    line: Json = {"type": event.__struct_config__.tag, "text": text}
    if isinstance(event, e.DiceRolled):
        line["roll"] = {
            "side": event.side,
            "rule": event.rule,
            "faces": event.faces,
            "passes": passing_dice(event),
            "chance": chance_of(event),
            "luck": luck_of(event),
        }
    return line


def _json(value: Any) -> Any:
    match value:
        case Point() | Base():
            return {name: getattr(value, name) / ONE for name in value.__struct_fields__}
        case Struct():
            fields = ((name, getattr(value, name)) for name in value.__struct_fields__)
            return {name: _json(item) for name, item in fields if item}
        case dict():
            return {name: _trait_value(item) for name, item in value.items()}
        case tuple():
            return [_json(item) for item in value]
    return value


def _trait_value(value: Value) -> Json:
    if isinstance(value, tuple):
        return {"list": {"values": [_trait_value(item) for item in value]}}
    return {{bool: "flag", int: "number", str: "text"}[type(value)]: value}
