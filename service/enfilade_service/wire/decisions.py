"""Decisions, slots and previews as messages."""

from enfilade.v1 import decisions_pb2 as pb
from enfilade_engine import Decision
from enfilade_engine.kernel import (
    Allocation,
    Answer,
    Facing,
    Number,
    OneOf,
    Option,
    Preview,
    Route,
    Slot,
    SomeOf,
    Spot,
)
from enfilade_engine.kernel.slots import as_choice
from enfilade_service.wire.commands import fill_argument, fill_command
from enfilade_service.wire.mirror import mirror


def decision_message(decision: Decision) -> pb.Decision:
    message = pb.Decision(
        side=decision.side,
        seat=decision.seat,
        kind=decision.kind,
        prompt=decision.prompt,
        rule=decision.rule,
        subject=decision.subject,
    )
    if decision.trigger:
        mirror(decision.trigger, message.trigger)
    for option in decision.options:
        verb = option.verb
        offered = message.options.add(
            verb=verb.name, label=option.label or verb.label, role=verb.role, rule=option.rule
        )
        for slot in _known_slots(option):
            _fill_slot(slot, offered.slots.add())
    fill_command(decision.default, message.default_command)
    return message


def preview_message(preview: Preview) -> pb.Preview:
    message = mirror(preview.estimate, pb.Preview(legal=preview.legal))
    if preview.refusal:
        mirror(preview.refusal, message.refusal)
    if preview.answer:
        fill_command(preview.answer.command, message.command)
    if slot := preview.next_slot:
        _fill_slot(slot, message.next_slot)
        if isinstance(slot, Route):
            for outline in slot.ground.reach(slot.start, slot.allowance):
                mirror(outline, message.next_slot.path.reach.add())
    for slot in preview.open_slots:
        _fill_slot(slot, message.defaulted_slots.add())
    return message


def _known_slots(option: Option) -> list[Slot]:
    if not callable(option.slots):
        return list(option.slots)
    first = next(iter(option.slots(Answer(option.verb))), None)
    return [first] if first else []


def _fill_slot(slot: Slot, message: pb.Slot) -> None:
    message.name, message.label = slot.name, slot.label or slot.name.replace("-", " ").capitalize()
    if slot.default is not None:
        fill_argument(slot.default, message.default_argument)
    choices = [pb.Choice(**as_choice(choice)._asdict()) for choice in getattr(slot, "choices", ())]
    match slot:
        case OneOf():
            message.one_of.CopyFrom(pb.OneOfSlot(choices=choices))
        case SomeOf():
            message.some_of.CopyFrom(
                pb.SomeOfSlot(choices=choices, least=slot.least, most=slot.limit)
            )
        case Allocation():
            caps = {value: slot.cap(value) for value in slot.values}
            least = slot.total if slot.least is None else slot.least
            message.allocation.CopyFrom(
                pb.AllocationSlot(choices=choices, total=slot.total, least=least, caps=caps)
            )
        case Number():
            mirror(slot, message.number)
        case Facing():
            message.facing.SetInParent()
        case Spot():
            mirror(slot, message.point)
        case Route():
            mirror(slot, message.path)
