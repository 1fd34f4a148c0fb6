from enfilade_engine.testing import Drill

RED_FIRST = {"OP-04": [6, 1], "OP-07": [6]}
BASE = 1.5


def unit(name, pieces, *positions, **keys):
    pieces = {pieces: len(positions) or 1} if isinstance(pieces, str) else pieces
    return {"name": name, "pieces": pieces, "positions": positions or None, **keys}


def row(count, y, x=50):
    """Figures abreast, half a centimetre apart."""
    return [(x + 2 * index, y) for index in range(count)]


def area(kind, west, south, width, depth):
    return {"kind": kind, "rectangle": [west, south, width, depth]}


def battle(red, blue=None, *, dice=None, always=None, red_keys=None, **keys):
    """Red wins each initiative and every activation passes, unless dice say otherwise."""
    blue = blue or unit("far", "militia", (99, 99))
    sides = [
        {"name": "red", "edge": "south", "units": _listed(red), **(red_keys or {})},
        {"name": "blue", "edge": "north", "units": _listed(blue)},
    ]
    scenario = {"ruleset": "one-page", "table": {"width": 100, "depth": 100}, "sides": sides}
    return Drill(scenario | keys, dice=dice, always=RED_FIRST | (always or {}))


def duel(firer, target, apart, **keys):
    """One red piece, `a`, with one blue figure, `b`, so far away edge to edge."""
    training = keys.pop("training", "veteran")
    red = unit("a", firer, (50, 10), training=training)
    return battle(red, unit("b", target, (50, 10 + BASE + apart)), **keys)


def fallen(drill, unit_id):
    return [piece for piece in drill.unit(unit_id).pieces if drill.piece(piece).removed]


def _listed(units):
    return units if isinstance(units, list) else [units]
