"""Standing orders: answering a reaction by condition, through nothing but its options."""

from collections.abc import Iterator, Sequence
from itertools import islice
from typing import Literal

import msgspec

from enfilade_engine import Command, Decision, Record, State
from enfilade_engine.kernel import (
    DECLINE,
    Allocation,
    Entity,
    OneOf,
    Piece,
    Slot,
    SomeOf,
    Unit,
    gap,
)
from enfilade_engine.kernel.slots import as_choice

_MOST_TRIES = 200


class Order(msgspec.Struct, frozen=True, omit_defaults=True):
    response: Literal["react", "decline", "ask"]
    kinds: tuple[str, ...] = ()
    pieces: tuple[str, ...] = ()
    target_roles: tuple[str, ...] = ()
    within: int = 0


def orders_in(setting: Record | None) -> list[Order]:
    try:
        return msgspec.convert(setting.details.get("orders"), list[Order]) if setting else []
    except msgspec.ValidationError:
        return []


def ordered_answer(orders: Sequence[Order], decision: Decision, view: State) -> Command | None:
    """None if the seat should be asked."""
    if decision.trigger is None:
        return None
    targets = _pieces_of(
        view, view.find(decision.trigger.actor) if decision.trigger.actor else None
    )
    for order in orders:
        if order.kinds and decision.kind not in order.kinds:
            continue
        if order.target_roles and not any(piece.role in order.target_roles for piece in targets):
            continue
        unconditional = not (order.pieces or order.within)
        if order.response == "react" or not unconditional:
            reaction = _Search(order, decision, view, targets).reaction()
            if reaction is None:
                continue
            if order.response == "react":
                return reaction
        return decision.default if order.response == "decline" else None
    return None


def _pieces_of(view: State, entity: Entity | None) -> list[Piece]:
    if isinstance(entity, Unit):
        return [view.pieces[piece] for piece in entity.pieces]
    return [entity] if isinstance(entity, Piece) else []


class _Search:
    """Looks for a legal command that names only permitted friends, and no enemy but the trigger."""

    def __init__(self, order: Order, decision: Decision, view: State, targets: list[Piece]) -> None:
        self._order, self._decision, self._view, self._targets = order, decision, view, targets

    def reaction(self) -> Command | None:
        if not self._permits(self._decision.subject):
            return None
        verbs = [option.verb for option in self._decision.options if option.verb is not DECLINE]
        attempts = (found for verb in verbs for found in self._completions(Command(verb.name)))
        return next(filter(None, islice(attempts, _MOST_TRIES)), None)

    def _completions(self, command: Command) -> Iterator[Command | None]:
        preview = self._decision.preview(command)
        # A default might name a piece that the order does not, so choose those slots too.
        slot = next(filter(self._names_pieces, preview.open_slots), preview.next_slot)
        yield command if preview.legal and slot is None else None
        for argument in self._arguments(slot) if slot else ():
            assert slot
            yield from self._completions(
                Command(command.verb, {**command.arguments, slot.name: argument})
            )

    def _names_pieces(self, slot: Slot) -> bool:
        choices = slot.choices if isinstance(slot, OneOf | SomeOf | Allocation) else ()
        return any(as_choice(choice).subject for choice in choices)

    def _arguments(self, slot: Slot) -> Sequence[object]:
        if not isinstance(slot, OneOf | SomeOf | Allocation):
            return []
        values = [c.value for c in map(as_choice, slot.choices) if self._permits(c.subject)]
        if isinstance(slot, SomeOf):
            return [values[: slot.limit]] if values else []
        return values if isinstance(slot, OneOf) else [{value: slot.total} for value in values]

    def _permits(self, subject: str) -> bool:
        pieces = _pieces_of(self._view, self._view.find(subject))
        if not pieces:
            return True
        if pieces[0].side != self._decision.side:
            return not self._targets or any(piece in self._targets for piece in pieces)
        return any(map(self._may_react, pieces))

    def _may_react(self, piece: Piece) -> bool:
        order = self._order
        if order.pieces and piece.id not in order.pieces and piece.unit not in order.pieces:
            return False
        return not order.within or any(
            piece.on_table and target.on_table and gap(piece, target) <= order.within
            for target in self._targets
        )
