"""A bot that knows only what it is offered. It leans towards the enemy, to get a fight."""

from collections import Counter

from enfilade_engine.bots.situation import Situation
from enfilade_engine.kernel import (
    OBJECTIVE,
    Allocation,
    Command,
    Facing,
    Number,
    OneOf,
    Option,
    Point,
    Refusal,
    Route,
    Slot,
    SomeOf,
    Spot,
    bearing,
    distance,
    offset,
)

_ATTEMPTS = 8
_APPETITE = {
    "attack": 40, "assault": 24, "move": 16, "select": 16, "support": 12, "deploy": 12, "pass": 2,
    "withdraw": 1,
}  # fmt: skip
_USUAL_APPETITE = 5


def random_bot(situation: Situation) -> Command:
    # Drawing again when an option proves not to be on offer is as fair as finding them all first.
    options = situation.decision.candidates
    weights = [4 * _APPETITE.get(option.verb.role, _USUAL_APPETITE) for option in options]
    for _ in range(_ATTEMPTS):
        (index,) = situation.random.choices(range(len(options)), weights)
        while not options[index].is_offered:
            weights[index] = 0
            (index,) = situation.random.choices(range(len(options)), weights)
        try:
            return random_command(situation, options[index])
        except Refusal:
            weights[index] = weights[index] // 2 + 1
    return situation.decision.default


def random_command(situation: Situation, option: Option) -> Command:
    """Fills in the option at random, and raises a `Refusal` if that proves illegal."""

    def argument_for(slot: Slot) -> object:
        keeps_default = slot.default is not None and situation.random.randrange(8) > 0
        return slot.default if keeps_default else _argument(situation, option, slot)

    return situation.decision.compose(option, argument_for)


def _argument(situation: Situation, option: Option, slot: Slot) -> object:
    random = situation.random
    match slot:
        case OneOf() if slot.choices:
            return random.choice(slot.values)
        case SomeOf() if slot.least <= slot.limit:
            return random.sample(
                slot.values, max(random.choices(range(slot.least, slot.limit + 1), k=2))
            )
        case Allocation():
            room = [value for value in slot.values for _ in range(slot.cap(value))]
            return dict(Counter(random.sample(room, min(slot.total, len(room)))))
        case Number() if slot.least <= slot.most:
            return random.randint(slot.least, slot.most)
        case Facing():
            return random.randrange(360)
        case Spot():
            return _spot(
                situation, slot, aimed=option.verb.role in ("attack", "assault", "support")
            )
        case Route():
            return {"toward": _goal(situation, slot)}
    raise Refusal("not-offered", f"Nothing fits {slot.name!r}.")


def _enemy_positions(situation: Situation) -> list[Point]:
    side, pieces = situation.decision.side, situation.view.pieces.values()
    return [piece.at for piece in pieces if piece.side != side and piece.on_table]


def _spot(situation: Situation, slot: Spot, *, aimed: bool) -> Point:
    random = situation.random
    if slot.hints and random.randrange(3) < (2 if aimed else 1):
        return random.choice(slot.hints)
    if aimed and random.randrange(4) and (enemies := _enemy_positions(situation)):
        return random.choice(enemies)
    if slot.near:
        return offset(slot.near, random.randrange(360), random.randint(0, slot.within))
    west, south, east, north = slot.region.box
    return Point(random.randint(west, east), random.randint(south, north))


def _goal(situation: Situation, slot: Route) -> Point:
    random, view, start = situation.random, situation.view, slot.start
    if slot.hints and random.randrange(8):
        return random.choice(slot.hints)
    objectives = [
        area.outline.centre for area in view.areas.values() if area.kind == OBJECTIVE.name
    ]
    goals = objectives if objectives and not random.randrange(4) else _enemy_positions(situation)
    if not goals or not random.randrange(8):
        return Point(random.randint(0, view.width), random.randint(0, view.depth))
    nearest = min(goals, key=lambda goal: distance(start, goal))
    heading = bearing(start, nearest) + random.choice((0, 0, random.randint(-35, 35)))
    return offset(start, heading, min(distance(start, nearest), 4 * slot.allowance))
