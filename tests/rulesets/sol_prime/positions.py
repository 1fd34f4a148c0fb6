from itertools import islice

import pytest

from enfilade_engine.kernel import Answer
from enfilade_engine.scenarios import ScenarioError
from enfilade_engine.testing import Drill

TANK = {"kind": "tank", "armour": 5, "flank": 4, "mounts": [{"weapon": "tank-gun"}]}
HULK = {"kind": "vehicle", "armour": 5, "flank": 4}
ROCKETS = {"kind": "vehicle", "mounts": [{"weapon": "he-missile"}]}
STEADY = {"SP-03": [1], "SP-04": [6]} | {f"SP-{rule}": [10] for rule in (70, 71, 72, 73)}


def unit(name, pieces, *positions, **keys):
    """`pieces` is a profile's name, a profile's statistics, or counts by name."""
    plan = {"name": name, "positions": positions or None, "overwatch": False, **keys}
    count = plan.pop("count", len(positions) or 1)
    if isinstance(pieces, str):
        return plan | {"pieces": {pieces: count}}
    if "kind" in pieces:
        return plan | {"pieces": {f"{name}-type": count}, "profile": pieces}
    return plan | {"pieces": pieces}


def area(kind, west, south, width, depth, **keys):
    return {"kind": kind, "rectangle": [west, south, width, depth], **keys}


def battle(red, blue=(), *, red_keys=None, blue_keys=None, dice=None, always=None, **keys):
    """Plasma armies that pass platoon morale. A squad in a far corner keeps each in the game."""
    sides, profiles = [], {}
    for name, edge, units, own, corner in (
        ("red", "south", red, red_keys, (1, 1)),
        ("blue", "north", blue, blue_keys, (99, 99)),
    ):
        plans = [dict(plan) for plan in ([units] if isinstance(units, dict) else units)]
        plans.append(unit(f"{name}-reserve", "infantry", corner))
        profiles |= {f"{p['name']}-type": p.pop("profile") for p in plans if "profile" in p}
        sides.append(
            {"name": name, "edge": edge, "technology": "plasma", "units": plans} | (own or {})
        )
    scenario = {"ruleset": "sol-prime", "table": {"width": 100, "depth": 100}, "sides": sides}
    return Drill(
        scenario | {"profiles": profiles} | keys, dice=dice, always=STEADY | (always or {})
    )


def duel(firer, target, apart, *, a=None, b=None, friends=(), foes=(), **keys):
    """Red's `a`, activated at (50, 10), faces blue's `b` due north of it."""
    red = [unit("a", firer, (50, 10), **a or {}), *friends]
    blue = [unit("b", target, (50, 10 + apart), **b or {}), *foes]
    return go(battle(red, blue, **keys), "a")


def go(drill, name, *together):
    """Takes default answers until the platoon is awaiting orders."""
    for _ in range(200):
        decision = drill.decision
        if (
            decision.kind in ("orders", "fly-in", "flight")
            and decision.subject.split(".")[0] == name
        ):
            return drill
        if "activate" in drill.verbs and name in drill.choices("activate"):
            drill.do("activate", unit=name, **{"others": together} if together else {})
        else:
            drill.default()
    raise AssertionError(f"{name} is never activated")


def next_cycle(drill, name, *together):
    return go(drill.skip_to(turn=drill.state.turn + 1), name, *together)


def can(drill, verb, stand="a.1"):
    return verb in drill.verbs and stand in _slot(drill, verb, 0).values


def targets(drill, stand="a.1", verb="fire"):
    return _slot(drill, verb, 1, piece=stand).values if can(drill, verb, stand) else []


def _slot(drill, verb, index, **arguments):
    option = drill.decision.option(verb)
    return next(islice(option.slots_for(Answer(option.verb, arguments)), index, None))


def aim(drill, **arguments):
    """The modifiers to hit, from a shot that is fired and misses."""
    drill.always("SP-28", 1).always("SP-33", 1).always("SP-39", 1).always("SP-43", 1)
    drill.do("fire", **arguments)
    if drill.decision.kind == "missile":
        drill.default()
    return drill.modifiers("SP-33" if drill.rolls("SP-33") else "SP-28")


def kill(drill, face, **arguments):
    """Fires a shot that hits, with this face to kill."""
    drill.always("SP-28", 24).always("SP-33", 10).always("SP-39", face).always("SP-43", face)
    drill.do("fire", **arguments)
    return drill.default() if drill.decision.kind == "missile" else drill


def harm(drill, stand="b.1"):
    piece = drill.piece(stand)
    return piece.removed or next(
        (m for m in ("suppressed", "immobilised") if m in piece.traits), "none"
    )


def mistake(*armies, **keys):
    with pytest.raises(ScenarioError) as raised:
        battle(*armies, **keys)
    return str(raised.value)
