"""The one fold. It knows no rules, and nothing else changes a state."""

from collections.abc import Callable, Iterable
from typing import Any, TypeVar

from enfilade_engine.kernel import events as e
from enfilade_engine.kernel.entities import Piece
from enfilade_engine.kernel.state import State

E = TypeVar("E", bound=e.Event)
APPLY: dict[type[e.Event], Callable[[State, Any], None]] = {}


class FoldError(ValueError):
    """An event does not fit the state before it."""


def fold(state: State, events: Iterable[e.Event]) -> State:
    """Applies those of the events that the state's viewer may see."""
    viewer = state.viewer
    for event in events:
        if viewer is None or event.audience is None or viewer in event.audience:
            try:
                APPLY[type(event)](state, event)
            except LookupError as missing:
                tag = event.__struct_config__.tag
                raise FoldError(f"a {tag} event refers to nothing: {missing}") from missing
    return state


def _applies(*kinds: type[E]) -> Callable[[Callable[[State, E], None]], None]:
    return lambda apply: APPLY.update(dict.fromkeys(kinds, apply))


@_applies(e.AttackMade, e.Noted)
def _change_nothing(state: State, event: e.Event) -> None:
    pass


@_applies(e.TableLaid)
def _lay_table(state: State, event: e.TableLaid) -> None:
    state.ruleset, state.name, state.length_unit = event.ruleset, event.title, event.length_unit
    state.width, state.depth, state.turn_limit = event.width, event.depth, event.turn_limit


@_applies(e.TableCleared)
def _clear_table(state: State, event: e.TableCleared) -> None:
    state.areas.clear()
    for piece in state.pieces.values():
        piece.position, piece.carrier, piece.elevation = None, "", 0


@_applies(e.SideFormed)
def _form_side(state: State, event: e.SideFormed) -> None:
    state.sides[event.side.id] = event.side.copy()


@_applies(e.UnitFormed)
def _form_unit(state: State, event: e.UnitFormed) -> None:
    state.units[event.unit.id] = event.unit.copy()


@_applies(e.UnitAssigned)
def _assign_unit(state: State, event: e.UnitAssigned) -> None:
    unit = state.units[event.unit]
    unit.side, unit.seat, unit.parent = event.side, event.seat, event.parent
    for piece in unit.pieces:
        state.pieces[piece].side = event.side


@_applies(e.UnitDisbanded)
def _disband_unit(state: State, event: e.UnitDisbanded) -> None:
    for piece in state.units.pop(event.unit).pieces:
        del state.pieces[piece]


def _join_unit(state: State, piece: Piece) -> None:
    state.pieces[piece.id] = piece
    state.units[piece.unit].pieces += (piece.id,)


def _leave_unit(state: State, piece: Piece) -> None:
    unit = state.units[piece.unit]
    unit.pieces = tuple(member for member in unit.pieces if member != piece.id)


@_applies(e.PieceAdded)
def _add_piece(state: State, event: e.PieceAdded) -> None:
    _join_unit(state, event.piece.copy())


@_applies(e.PieceAssigned)
def _assign_piece(state: State, event: e.PieceAssigned) -> None:
    piece = state.pieces[event.piece]
    _leave_unit(state, piece)
    piece.unit, piece.side = event.unit, state.units[event.unit].side
    _join_unit(state, piece)


@_applies(e.PiecePlaced)
def _place_piece(state: State, event: e.PiecePlaced) -> None:
    piece = state.pieces[event.piece]
    piece.position, piece.facing, piece.elevation = event.position, event.facing, event.elevation
    piece.carrier = piece.removed = ""


@_applies(e.PieceMoved)
def _move_piece(state: State, event: e.PieceMoved) -> None:
    piece = state.pieces[event.piece]
    piece.position, piece.facing, piece.elevation = event.path[-1], event.facing, event.elevation


@_applies(e.PieceCarried)
def _carry_piece(state: State, event: e.PieceCarried) -> None:
    piece = state.pieces[event.piece]
    piece.position, piece.carrier = None, event.carrier


@_applies(e.PieceRemoved)
def _remove_piece(state: State, event: e.PieceRemoved) -> None:
    piece = state.pieces[event.piece]
    piece.removed, piece.carrier = event.cause, ""


@_applies(e.Revealed)
def _reveal(state: State, event: e.Revealed) -> None:
    for unit in event.units:
        state.units.setdefault(unit.id, unit.copy()).hidden = False
    for piece in event.pieces:
        if piece.id not in state.pieces:
            _join_unit(state, piece.copy())
        state.pieces[piece.id].hidden = False
    for area in event.areas:
        state.areas.setdefault(area.id, area.copy()).hidden = False


@_applies(e.Concealed)
def _conceal(state: State, event: e.Concealed) -> None:
    for subject in event.subjects:
        entity = state.find(subject)
        if entity is None:
            raise KeyError(subject)
        entity.hidden = True
        if state.viewer is not None and not (entity.side and entity.side == state.viewer):
            if isinstance(entity, Piece):
                _leave_unit(state, entity)
            for entities in (state.pieces, state.units, state.areas):
                entities.pop(subject, None)


@_applies(e.TraitSet)
def _set_trait(state: State, event: e.TraitSet) -> None:
    subject = event.subject
    entity = state.pieces.get(subject) or state.units.get(subject) or state.find(subject)
    if entity is None:
        raise KeyError(event.subject)
    values = (entity.secrets if event.secret else entity.traits).copy()
    if event.value is None:
        values.pop(event.trait, None)
    else:
        values[event.trait] = event.value
    if event.secret:
        entity.secrets = values
    else:
        entity.traits = values


@_applies(e.AreaLaid)
def _lay_area(state: State, event: e.AreaLaid) -> None:
    state.areas[event.area.id] = event.area.copy()


@_applies(e.AreaLifted)
def _lift_area(state: State, event: e.AreaLifted) -> None:
    del state.areas[event.area]


@_applies(e.ActionBegun)
def _begin_action(state: State, event: e.ActionBegun) -> None:
    state.actions_begun = event.action


@_applies(e.DiceRolled)
def _roll_dice(state: State, event: e.DiceRolled) -> None:
    state.dice_rolled += len(event.faces)


@_applies(e.DecisionAsked)
def _ask_decision(state: State, event: e.DecisionAsked) -> None:
    state.pending = event
    state.decisions_asked += 1


@_applies(e.PhaseBegun)
def _begin_phase(state: State, event: e.PhaseBegun) -> None:
    state.turn, state.phase, state.active_side = event.turn, event.phase, event.side
    state.phases_begun += 1


@_applies(e.Checkpoint)
def _begin_step(state: State, event: e.Checkpoint) -> None:
    state.steps_begun += 1
    state.pending = None


@_applies(e.MissionEnded)
def _end_mission(state: State, event: e.MissionEnded) -> None:
    state.missions += (event.result,)


@_applies(e.GameEnded)
def _end_game(state: State, event: e.GameEnded) -> None:
    state.result, state.pending = event.result, None
