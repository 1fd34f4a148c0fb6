"""Standing orders: answering a reaction by condition, through nothing but its options."""

from collections.abc import Callable, Iterator, Sequence
from itertools import islice
from typing import Literal

import msgspec

from enfilade_engine import Command, Decision, Record, State
from enfilade_engine.kernel import (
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
_HOSTILE_ROLES = ("attack", "assault")


class Order(msgspec.Struct, frozen=True, omit_defaults=True):
    response: Literal["react", "decline", "ask"]
    kinds: tuple[str, ...] = ()
    pieces: tuple[str, ...] = ()
    target_roles: tuple[str, ...] = ()
    within: int = 0
    verbs: tuple[str, ...] = ()


def orders_in(setting: Record | None) -> list[Order]:
    try:
        return msgspec.convert(setting.details.get("orders"), list[Order]) if setting else []
    except msgspec.ValidationError:
        return []


def ordered_answer(orders: Sequence[Order], decision: Decision, view: State) -> Command | None:
    """Each piece follows the first order that fits it. None if the seat should be asked."""
    if decision.trigger is None:
        return None
    search = _Search(decision, view, _pieces_of(view, view.find(decision.trigger.actor)))
    for order in filter(search.concerns, orders):
        is_for_all = not (order.pieces or order.within or order.verbs)
        if order.response == "react":
            if reaction := search.reaction(order):
                return reaction
        elif order.response == "ask":
            if is_for_all or search.reaction(order):
                return None
        elif is_for_all:
            return _declining(decision)
        else:
            search.declined.append(order)
    return _declining(decision) if search.is_all_declined() else None


def _declining(decision: Decision) -> Command | None:
    """Not the default, which for some reactions is to act."""
    passes = (
        Command(option.verb.name) for option in decision.options if option.verb.role == "pass"
    )
    return next((command for command in passes if decision.preview(command).legal), None)


def _pieces_of(view: State, entity: Entity | None) -> list[Piece]:
    if isinstance(entity, Unit):
        return [view.pieces[piece] for piece in entity.pieces if piece in view.pieces]
    return [entity] if isinstance(entity, Piece) else []


class _Search:
    """Looks for a legal command that names only permitted friends, and no enemy but the trigger."""

    def __init__(self, decision: Decision, view: State, targets: list[Piece]) -> None:
        self._decision, self._view, self._targets = decision, view, targets
        offered = (option.verb for option in decision.options if option.verb.role != "pass")
        self._verbs = [
            verb.name for verb in sorted(offered, key=lambda verb: verb.role not in _HOSTILE_ROLES)
        ]
        self.declined: list[Order] = []
        """The orders so far that hold some pieces back."""

    def concerns(self, order: Order) -> bool:
        roles = {piece.role for piece in self._targets}
        return (not order.kinds or self._decision.kind in order.kinds) and (
            not order.target_roles or not roles.isdisjoint(order.target_roles)
        )

    def reaction(self, order: Order) -> Command | None:
        return next((found for found in self._attempts(order) if isinstance(found, Command)), None)

    def is_all_declined(self) -> bool:
        """Whether orders hold back every piece, leaving nothing that a player could do."""
        return bool(self.declined) and not any(self._attempts(Order("ask")))

    def _attempts(self, order: Order) -> Iterator[Command | Slot | None]:
        """Legal commands, slots that only a player can fill, and None for each dead end."""
        for verb in self._verbs:

            def may_react(piece: Piece, verb: str = verb) -> bool:
                held = any(self._fits(earlier, piece, verb) for earlier in self.declined)
                return self._fits(order, piece, verb) and not held

            if any(map(may_react, self._reactors())):
                yield from islice(self._completions(Command(verb), may_react), _MOST_TRIES)

    def _reactors(self) -> list[Piece]:
        view, decision = self._view, self._decision
        named = [
            p for p in _pieces_of(view, view.find(decision.subject)) if p.side == decision.side
        ]
        return named or [piece for piece in view.pieces.values() if piece.side == decision.side]

    def _completions(
        self, command: Command, may_react: Callable[[Piece], bool]
    ) -> Iterator[Command | Slot | None]:
        preview = self._decision.preview(command)
        # A default might name a piece that the order does not, so choose those slots too.
        slot = next(filter(_names_pieces, preview.open_slots), preview.next_slot)
        if not isinstance(slot, OneOf | SomeOf | Allocation):
            yield command if preview.legal else slot
            return
        yield None
        values = [
            c.value for c in map(as_choice, slot.choices) if self._permits(c.subject, may_react)
        ]
        for argument in _arguments(slot, values):
            filled = Command(command.verb, {**command.arguments, slot.name: argument})
            yield from self._completions(filled, may_react)

    def _permits(self, subject: str, may_react: Callable[[Piece], bool]) -> bool:
        pieces = _pieces_of(self._view, self._view.find(subject))
        if not pieces:
            return True
        if pieces[0].side != self._decision.side:
            return not self._targets or any(piece in self._targets for piece in pieces)
        return any(map(may_react, pieces))

    def _fits(self, order: Order, piece: Piece, verb: str) -> bool:
        if order.verbs and verb not in order.verbs:
            return False
        if order.pieces and not any(name in order.pieces for name in self._lineage(piece)):
            return False
        return not order.within or any(
            piece.on_table and target.on_table and gap(piece, target) <= order.within
            for target in self._targets
        )

    def _lineage(self, piece: Piece) -> Iterator[str]:
        yield piece.id
        unit = self._view.units.get(piece.unit)
        while unit:
            yield unit.id
            unit = self._view.units.get(unit.parent)


def _names_pieces(slot: Slot) -> bool:
    choices = slot.choices if isinstance(slot, OneOf | SomeOf | Allocation) else ()
    return any(as_choice(choice).subject for choice in choices)


def _arguments(slot: OneOf | SomeOf | Allocation, values: list[str]) -> Sequence[object]:
    """The ways to fill a slot from the permitted values, the fullest or most usual first."""
    if isinstance(slot, OneOf):
        return sorted(values, key=lambda value: value != slot.default)
    if isinstance(slot, SomeOf):
        together = [values[: slot.limit]] if values or not slot.least else []
        return together + [[value] for value in values if len(values) > 1]
    shares, left = {}, slot.total
    for value in values:
        shares[value] = min(left, slot.cap(value))
        left -= shares[value]
    return [shares] if values else []
