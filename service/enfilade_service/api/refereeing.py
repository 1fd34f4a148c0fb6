"""What only a referee can do. Each act is logged with its reason."""

from collections.abc import Sequence

from enfilade.v1 import games_pb2 as pb
from enfilade.v1 import referee_pb2 as rpc
from enfilade_engine import Game, Refusal, Result
from enfilade_engine.kernel import events, slug, suggestion
from enfilade_service.api.calls import Call, text
from enfilade_service.hosting.hosted import Hosted
from enfilade_service.wire.mirror import point_from, value_from

_MOST_CORRECTIONS = 200
_LONGEST_REASON = 2000


async def end_game(call: Call, request: rpc.EndGameRequest) -> pb.Change:
    def act(hosted: Hosted, holder: str) -> None:
        sides, winners = hosted.game.state.sides, tuple(dict.fromkeys(request.winners))
        for side in winners:
            if side not in sides:
                raise Refusal(
                    "no-such-side", f"There is no side {side[:100]!r}. {suggestion(side, sides)}"
                )
        hosted.game.end(
            Result(winners, "awarded" if winners else "void"), reason=_reason(request.reason)
        )

    return await call.change(request, act, "referee", ends_game=True)


async def correct_table(call: Call, request: rpc.CorrectTableRequest) -> pb.Change:
    def act(hosted: Hosted, holder: str) -> None:
        if not 1 <= len(request.corrections) <= _MOST_CORRECTIONS:
            raise Refusal("wrong-count", f"Give 1 to {_MOST_CORRECTIONS} corrections.")
        changes = [_event(hosted.game, correction) for correction in request.corrections]
        hosted.game.correct(changes, _reason(request.reason))

    return await call.change(request, act, "referee")


def _reason(reason: str) -> str:
    if not reason.strip():
        raise Refusal("missing-argument", "A referee must give a reason, for the log.")
    return text(reason, "reason", _LONGEST_REASON)


def _event(game: Game, correction: pb.Correction) -> events.AnyEvent:
    match correction.WhichOneof("kind"):
        case "place":
            place = correction.place
            at = point_from(place.position) if place.HasField("position") else None
            if not (at and game.table.terrain.holds(at) and 0 <= place.elevation <= 100):
                raise Refusal("out-of-bounds", "A piece must be placed on the table.")
            return events.PiecePlaced(
                _piece(game, place.piece), at, place.facing % 360, place.elevation
            )
        case "remove":
            cause = slug(text(correction.remove.cause, "cause")) or "referee"
            return events.PieceRemoved(_piece(game, correction.remove.piece), cause)
        case "set_trait":
            return _trait(game, correction)
    raise Refusal("missing-argument", "A correction must place, remove or set a trait.")


def _piece(game: Game, piece: str) -> str:
    if piece not in game.state.pieces:
        hint = suggestion(piece, game.state.pieces)
        raise Refusal("no-such-entity", f"There is no piece {piece[:100]!r}. {hint}")
    return piece


def _trait(game: Game, correction: pb.Correction) -> events.TraitSet:
    """Only markers and counters: the rules rely on the form of their other traits."""
    message, known = correction.set_trait, game.ruleset.vocabulary.traits
    settable = [name for name, trait in known.items() if trait.role in ("marker", "counter")]
    if message.trait not in settable:
        hint = suggestion(message.trait, settable)
        raise Refusal("no-such-trait", f"{message.trait[:100]!r} is no marker or counter. {hint}")
    trait, value = known[message.trait], value_from(message.value)
    if value is not None and type(value) is not type(trait.default):
        raise Refusal("wrong-type", f"{trait.name!r} takes a value such as {trait.default!r}.")
    if value not in (None, trait.default) and value not in trait.settable:
        raise Refusal("out-of-bounds", f"{trait.name!r} can {_settings(trait.settable)}.")
    if game.state.find(message.subject) is None:
        raise Refusal("no-such-entity", f"There is no {message.subject[:100]!r} to correct.")
    stored = None if value == trait.default else value
    return events.TraitSet(message.subject, trait.name, stored, trait.secret)


def _settings(settable: Sequence[object]) -> str:
    if isinstance(settable, range):
        return f"be from {settable[0]} to {settable[-1]}"
    return f"be {', '.join(map(repr, settable))} or cleared" if settable else "only be cleared"
