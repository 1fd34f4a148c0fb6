"""Filling in an option, slot by slot. Previews say what comes next and what is legal."""

from collections.abc import Iterator
from dataclasses import dataclass

from enfilade.v1.decisions_pb2 import (
    Argument,
    Choice,
    Command,
    Decision,
    Option,
    Preview,
    Refusal,
    Slot,
)
from enfilade.v1.referee_pb2 import PreviewCommandRequest
from enfilade.v1.table_pb2 import Point
from enfilade_service.client import RemoteGame
from enfilade_service.terminal.arguments import argument_text, choices_of, offer, read_argument
from enfilade_service.terminal.console import Console, whole_number
from enfilade_service.terminal.scene import Scene

_MOST_PROSPECTS, _MOST_OUTCOMES = 12, 5
_HOSTILE_ROLES = ("attack", "assault")
"""Odds are slow to work out, so for other options they wait to be asked for."""


class GoBackError(Exception):
    """The player wants the list of options again."""


@dataclass
class _Field:
    slot: Slot
    argument: Argument | None = None


class Form:
    def __init__(
        self, console: Console, game: RemoteGame, scene: Scene, decision: Decision, option: Option
    ) -> None:
        self._console, self._game, self._scene = console, game, scene
        self._decision, self._option = decision, option
        self._fields: list[_Field] = []
        self._preview = Preview()

    def fill(self) -> Command:
        if refusal := self._take([]):
            self._console.warn(_refusal_text(refusal))
            raise GoBackError
        while True:
            while (index := self._next_question()) is not None:
                self._ask(index)
            if (index := self._review()) is None:
                return self._preview.command
            self._ask(index)

    def _next_question(self) -> int | None:
        """A detail with a default is not asked. It can be changed by name, or in the review."""
        for index, field in enumerate(self._fields):
            names_pieces = any(choice.subject for choice in choices_of(field.slot))
            is_detail = field.slot.HasField("default_argument") and not names_pieces
            if field.argument is None and (not is_detail or self._option.role == "pass"):
                return index
        return None

    def _ask(self, index: int) -> None:
        slot, earlier = self._fields[index].slot, self._fields[:index]
        if len(slot.one_of.choices) == 1 and not self._take(
            [*earlier, _Field(slot, Argument(choice=slot.one_of.choices[0].value))]
        ):
            self._console.say(f"{slot.label}: {slot.one_of.choices[0].label}")
            return
        how = offer(self._console, self._scene, slot, lambda choice: self._prospect(index, choice))
        changeable = {
            f.slot.name: at
            for at, f in enumerate(earlier)
            if f.argument is None and len(f.slot.one_of.choices) != 1
        }
        for name, at in changeable.items():
            detail = earlier[at].slot
            value = argument_text(detail, detail.default_argument)
            self._console.say(f"{detail.label}: {value}. Type {name} to change it.")
        has_default = slot.HasField("default_argument")
        usual = f"; Enter for {argument_text(slot, slot.default_argument)}" * has_default
        while True:
            text = self._console.ask(f"{slot.label} ({how}{usual})")
            if text in changeable:
                self._ask(changeable[text])
                return
            if text == "back" or not (text or has_default):
                raise GoBackError
            try:
                argument = (
                    read_argument(self._scene, slot, text, self._origin())
                    if text
                    else slot.default_argument
                )
            except ValueError as error:
                self._console.warn(str(error))
                continue
            refusal = self._take([*earlier, _Field(slot, argument)])
            may_stop_short = refusal and slot.HasField("path") and argument.HasField("point")
            if may_stop_short and not self._take(
                [*earlier, _Field(slot, Argument(toward=argument.point))]
            ):
                self._console.say("That is out of reach, so the move goes as far as it can.")
                return
            if not refusal:
                return
            self._console.warn(_refusal_text(refusal))

    def _take(self, fields: list[_Field]) -> Refusal | None:
        """Makes these the answers so far, unless the rules refuse them."""
        preview = self._try(fields)
        if preview.HasField("refusal"):
            return preview.refusal
        known = {field.slot.name for field in fields}
        later = [*preview.defaulted_slots, *[preview.next_slot] * (not preview.legal)]
        self._fields = [*fields, *(_Field(slot) for slot in later if slot.name not in known)]
        self._preview = preview
        return None

    def _try(self, fields: list[_Field], *, include_odds: bool = False) -> Preview:
        arguments = {f.slot.name: f.argument for f in fields if f.argument is not None}
        command = Command(verb=self._option.verb, arguments=arguments)
        request = PreviewCommandRequest(
            game_id=self._game.id,
            decision_id=self._decision.id,
            command=command,
            include_odds=include_odds,
        )
        client = self._game.client
        return client.call(client.stub.PreviewCommand, request, token=self._game.token)

    def _prospect(self, index: int, choice: Choice) -> str:
        slot = self._fields[index].slot
        if (
            self._option.role not in _HOSTILE_ROLES
            or not 0 < len(slot.one_of.choices) <= _MOST_PROSPECTS
        ):
            return ""
        own = any(
            piece.side == self._decision.side for piece in self._scene.pieces_of(choice.subject)
        )
        return (
            ""
            if own
            else _estimate_text(
                self._try([*self._fields[:index], _Field(slot, Argument(choice=choice.value))])
            )
        )

    def _origin(self) -> Point | None:
        arguments = self._preview.command.arguments
        ends = [
            arguments[name].path.points[-1]
            for name in sorted(arguments)
            if arguments[name].path.points
        ]
        return ends[0] if ends else self._scene.locate(self._decision.subject)

    def _review(self) -> int | None:
        """The field that the player wants to change, if any."""
        if self._option.role == "pass":
            return None
        preview = self._try(self._fields, include_odds=self._option.role in _HOSTILE_ROLES)
        lines = [*filter(None, [_estimate_text(preview)]), *_odds_lines(preview)]
        if not lines and all(field.argument is not None for field in self._fields):
            return None
        arguments = preview.command.arguments
        self._console.numbered(
            [
                f"{f.slot.label}: {argument_text(f.slot, arguments[f.slot.name])}"
                for f in self._fields
            ]
        )
        self._console.say(*lines)
        while text := self._console.ask(
            f"{self._option.label} (Enter to confirm, a number to change, odds, or back)"
        ):
            if text == "back":
                raise GoBackError
            if text == "odds":
                odds = list(_odds_lines(self._try(self._fields, include_odds=True)))
                self._console.say(*odds or ["There are no odds to give for this."])
                continue
            try:
                return whole_number(text, 1, len(self._fields)) - 1
            except ValueError as error:
                self._console.warn(str(error))
        return None


def _refusal_text(refusal: Refusal) -> str:
    return f"{refusal.message}{f' [{refusal.rule}]' * bool(refusal.rule)}"


def _estimate_text(preview: Preview) -> str:
    modifiers = ", ".join(f"{modifier.value:+} {modifier.name}" for modifier in preview.modifiers)
    parts = (
        preview.summary.rstrip("."),
        f"needs {preview.needed}" * preview.HasField("needed"),
        modifiers,
        f"costs {round(preview.cost, 1):g} {preview.cost_unit}" * preview.HasField("cost"),
    )
    return "; ".join(filter(None, parts))


def _odds_lines(preview: Preview) -> Iterator[str]:
    odds = preview.odds
    if not odds.outcomes:
        return
    yield "Odds:" if odds.exact else f"Odds, from {odds.samples} samples:"
    for outcome in odds.outcomes[:_MOST_OUTCOMES]:
        yield f"{outcome.chance.probability:>8.1%}  {outcome.description}"
    if rest := odds.outcomes[_MOST_OUTCOMES:]:
        yield f"{sum(outcome.chance.probability for outcome in rest):>8.1%}  Something else"
    yield from odds.assumptions
