"""Cutting a game down to one step: the position before it, and its few commands."""

from collections.abc import Mapping
from typing import Any

from msgspec.structs import replace

from enfilade_engine import Record, Refusal, State
from enfilade_engine.kernel import events as e
from enfilade_engine.kernel.entities import Entity
from enfilade_engine.kernel.fold import fold
from enfilade_engine.kernel.records import line_to
from enfilade_engine.kernel.running import last_checkpoint
from enfilade_replays.chain import seal
from enfilade_replays.divergence import Divergence
from enfilade_replays.replay import Replay, secret_of
from enfilade_replays.verifying import verify


def shrink(
    replay: Replay,
    *,
    version: int | None = None,
    changes: Mapping[str, Any] | None = None,
    todays_book: bool = False,
) -> Replay:
    """A short replay that diverges as this one first does, or else shows the record `version`."""
    secret = secret_of(replay)
    if version is not None:
        if not 1 <= version <= len(replay.stored):
            raise Refusal("no-such-version", f"The records run from 1 to {len(replay.stored)}.")
        return _excerpt(replay, version) or Replay(replay.stored[:version], secret)
    divergence = verify(replay, changes=changes, todays_book=todays_book)
    if divergence is None:
        raise Refusal("nothing-diverges", "The game verifies, so name the record to keep.")
    if excerpt := _excerpt(replay, divergence.version):
        again = verify(excerpt, changes=changes, todays_book=todays_book)
        if again and _symptom(again) == _symptom(divergence):
            return excerpt
    return Replay(replay.stored[: divergence.version], secret)


def _symptom(divergence: Divergence) -> Divergence:
    return replace(divergence, version=0)


def _excerpt(replay: Replay, version: int) -> Replay | None:
    """None unless the record is a command, since only those belong to a step."""
    last = replay.records[version - 1]
    if last.kind != "command":
        return None
    commands = [last]
    for opening in line_to(replay.records, last.parent):
        if (checkpoint := last_checkpoint(opening.events)) is not None:
            break
        if opening.kind == "command":
            commands.insert(0, opening)
    else:
        return None
    position = arrange(fold(replay.state(opening.parent), opening.events[:checkpoint]))
    events = (*position, *opening.events[checkpoint:])
    details = {"given": len(position)}
    start = Record(0, "start", "system", 0, opening.revision, events=events, details=details)
    joins = [record for record in replay.records if record.kind == "join"]
    kept = (replay.records[0], *joins, start, *commands)
    records = [replace(record, version=n + 1, parent=n) for n, record in enumerate(kept)]
    return Replay(seal(records, secret_of(replay)), replay.secret)


def arrange(state: State) -> list[e.AnyEvent]:
    """Events that take a game just created to this state, with each secret kept to its side."""
    size = (state.width, state.depth, state.length_unit)
    events: list[e.AnyEvent] = [e.TableLaid(state.ruleset, state.name, *size, state.turn_limit)]
    for unit in state.units.values():
        events.append(e.UnitFormed(replace(unit, pieces=(), secrets={}), audience=_audience(unit)))
    for piece in state.pieces.values():
        events.append(e.PieceAdded(replace(piece, secrets={}), audience=_audience(piece)))
    for unit in state.units.values():
        if unit.pieces != tuple(key for key, p in state.pieces.items() if p.unit == unit.id):
            for key in unit.pieces:
                events.append(e.PieceAssigned(key, unit.id, audience=_audience(state.pieces[key])))
    for area in state.areas.values():
        events.append(e.AreaLaid(replace(area, secrets={}), audience=_audience(area)))
    for holder in (state, *state.sides.values()):
        events += [e.TraitSet(holder.id, name, value) for name, value in holder.traits.items()]
    groups = (state.sides, state.units, state.pieces, state.areas)
    for entity in (state, *(entity for group in groups for entity in group.values())):
        for name, value in entity.secrets.items():
            events.append(e.TraitSet(entity.id, name, value, True, audience=_owner(entity)))
    return [*events, *_counters(state)]


def _counters(state: State) -> list[e.AnyEvent]:
    """The fold counts events, and the next die and the next action's number follow from that."""
    events: list[e.AnyEvent] = [e.MissionEnded(result) for result in state.missions]
    events += [e.PhaseBegun(state.turn, state.phase, state.active_side)] * state.phases_begun
    events += [e.Checkpoint()] * state.steps_begun
    if state.actions_begun:
        events.append(e.ActionBegun("earlier-play", action=state.actions_begun))
    if state.dice_rolled:
        events.append(e.DiceRolled("", "earlier play", 1, (1,) * state.dice_rolled, audience=()))
    return events


def _owner(entity: Entity) -> tuple[str, ...]:
    return (entity.side,) if entity.side else ()


def _audience(entity: Entity) -> tuple[str, ...] | None:
    return _owner(entity) if entity.hidden else None
