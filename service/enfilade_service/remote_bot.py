"""A bot that plays through the API alone, as a frontend would."""

from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import closing
from math import hypot
from random import Random

from enfilade.v1 import decisions_pb2 as pb
from enfilade.v1 import games_pb2
from enfilade_service.client import Argument, RemoteGame, ServiceError, Toward, command

RemoteBot = Callable[[RemoteGame, pb.Decision], pb.Command]

_APPETITE = {"attack": 12, "assault": 8, "move": 5, "select": 5, "pass": 0.5, "withdraw": 0.2}
_ATTEMPTS = 5


def play_seat(
    game: RemoteGame, bot: RemoteBot, *, after_version: int = 0
) -> Iterator[games_pb2.Update]:
    """Answers the token's seat's decisions until the game ends, yielding each update on the way."""
    seat, answered = game.info().caller, 0
    with closing(game.watch(after_version)) as updates:
        for update in updates:
            yield update
            if update.state.HasField("result") and update.state.version >= game.info().version:
                return
            if update.state.awaited_seat == seat and update.state.version >= answered:
                answered = _answer(game, bot, seat) or answered


def _answer(game: RemoteGame, bot: RemoteBot, seat: str) -> int:
    try:
        decision = game.decision()
        return (
            game.submit(decision.id, bot(game, decision)).receipt.version
            if decision.seat == seat
            else 0
        )
    except ServiceError as error:
        if error.code in ("stale-decision", "not-your-turn", "game-over"):
            return 0
        raise


def random_remote_bot(seed: int) -> RemoteBot:
    random = Random(seed)

    def answer(game: RemoteGame, decision: pb.Decision) -> pb.Command:
        weights = [_APPETITE.get(option.role, 1) for option in decision.options]
        for option in random.choices(decision.options, weights, k=_ATTEMPTS):
            arguments: dict[str, Argument] = {}
            slot = next((s for s in option.slots if not s.HasField("default_argument")), None)
            while True:
                if slot:
                    arguments[slot.name] = _argument(random, game, decision.side, slot)
                preview = game.preview(command(option.verb, **arguments))
                if preview.legal:
                    return preview.command
                if not preview.HasField("next_slot"):
                    break
                slot = preview.next_slot
        return decision.default_command

    return answer


def _argument(random: Random, game: RemoteGame, side: str, slot: pb.Slot) -> Argument:
    match slot.WhichOneof("kind"):
        case "one_of":
            return random.choice([choice.value for choice in slot.one_of.choices] or [""])
        case "some_of":
            return random.sample(
                [choice.value for choice in slot.some_of.choices], slot.some_of.most
            )
        case "number":
            return random.randint(slot.number.least, max(slot.number.least, slot.number.most))
        case "allocation":
            room = [
                value for value, cap in sorted(slot.allocation.caps.items()) for _ in range(cap)
            ]
            return Counter(random.sample(room, min(len(room), slot.allocation.total)))
        case "point":
            spot = slot.point
            place = random.choice(
                spot.hints or ([spot.near] if spot.HasField("near") else spot.region.points)
            )
            return place.x, place.y
        case "path":
            start, state = slot.path.start, game.state()
            enemies = [
                p.position
                for p in state.pieces
                if p.side != side and p.HasField("position") and not p.removed
            ]
            goals = [(goal.x, goal.y) for goal in slot.path.hints or enemies]
            middle = (state.width / 2, state.depth / 2)
            return Toward(
                *min(
                    goals,
                    key=lambda goal: hypot(goal[0] - start.x, goal[1] - start.y),
                    default=middle,
                )
            )
    return random.randrange(360)
