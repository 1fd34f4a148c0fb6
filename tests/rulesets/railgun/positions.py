"""Small Railgun positions. Red attacks, so it moves first while Blue fires.

Stands are half an inch across. Red faces north and Blue south, and ranges are
measured first, unless a test says otherwise.
"""

import json

from enfilade_engine.testing import Drill, at

PROFILES = """
[profiles.post]
move = 1
[profiles.target]
based_on = "phalanx"
weapons = {}
[profiles.truck]
based_on = "dragoon"
weapons = {}
mobility = "tracked"
move = 8
[profiles.walkers]
move = 2
[profiles.gun]
based_on = "phalanx"
mobility = "towed"
armour = "soft"
move = 1
"""


def toml(value):
    if isinstance(value, dict):
        return "{" + ", ".join(f"{key} = {toml(item)}" for key, item in value.items()) + "}"
    if isinstance(value, list | tuple):
        return "[" + ", ".join(map(toml, value)) + "]"
    return json.dumps(value)


def unit(name, profile, *positions, count=1, **keys):
    pieces = profile if isinstance(profile, dict) else {profile: len(positions) or count}
    return {"name": name, "pieces": pieces, "positions": positions, **keys}


def north(inches, x=20):
    """The place whose base is so far north of that of a stand at (x, 20)."""
    return x, round(20.5 + inches, 3)


def area(kind, *rectangle, **keys):
    return {"kind": kind, "rectangle": rectangle, **keys}


def band(kind, south, depth, **keys):
    """Terrain right across the table."""
    return area(kind, 0, south, 200, depth, **keys)


def scenario(
    red, blue, *, terrain=(), profiles=None, sides=({}, {}), turn_limit=4, posts=True, **options
):
    """Each side has a far-off post as well, so that no loss ends the game."""
    red = [*red, *[unit("Red post", "post", (199, 1))] * posts]
    blue = [*blue, *[unit("Blue post", "post", (199, 199))] * posts]
    forces = [
        {"name": "Red", "edge": "south", "units": red, **sides[0]},
        {"name": "Blue", "edge": "north", "units": blue, **sides[1]},
    ]
    own = "".join(
        f"[profiles.{name}]\n" + "".join(f"{key} = {toml(item)}\n" for key, item in keys.items())
        for name, keys in (profiles or {}).items()
    )
    keys = {
        "ruleset": "railgun",
        "turn_limit": turn_limit,
        "table": {"width": 200, "depth": 200},
        "terrain": terrain,
        "options": {"measure_first": True, **options},
        "sides": forces,
    }
    return "".join(f"{key} = {toml(item)}\n" for key, item in keys.items()) + PROFILES + own


def battle(red, blue=(), *, dice=None, always=None, **keys):
    return Drill(scenario(red, blue, **keys), dice=dice, always=always)


def like(profile, **changes):
    """The `profiles` of a battle that needs one altered stand, called "special"."""
    return {"special": {"based_on": profile, **changes}}


def duel(firer, target, inches, *, troops="average", facing=0, **keys):
    """Blue's b.1 is so far north of Red's r.1."""
    return battle(
        [unit("r", target, (20, 20), facing=facing)],
        [unit("b", firer, north(inches), troops=troops)],
        **keys,
    )


def lone(profile, **keys):
    """Red's r.1 at (20, 20), about to move."""
    return battle([unit("r", profile, (20, 20))], **keys).skip_to("move")


def fire(drill, face, firer="b.1", **arguments):
    return drill.dice("RG-55", face).do("fire", piece=firer, **arguments)


def move(drill, x, y, stand="r.1", **arguments):
    return drill.do("move", piece=stand, path=[at(x, y)], **arguments)


def refused_move(drill, x, y, stand="r.1", **arguments):
    return drill.refused("move", piece=stand, path=[at(x, y)], **arguments)


def cost(drill, y, x=20, stand="r.1", **arguments):
    """In inches, of a straight move; None if it is refused."""
    preview = drill.preview("move", piece=stand, path=[at(x, y)], **arguments)
    return preview.estimate.cost / 1000 if preview.legal else None


def can_fire(drill, firer="b.1", **arguments):
    return drill.preview("fire", piece=firer, **arguments).legal


def targets(drill, firer="b.1"):
    return drill.choices("fire", piece=firer)


def movers(drill):
    return [stand for stand in drill.choices("move") if "post" not in stand]
