from enfilade_engine.kernel import events
from enfilade_engine.rulesets.star_army import terms as t
from enfilade_engine.testing import Drill, at

RIFLE, LASER, SMG, BTA, BUG = (
    "hishen-soldier",
    "star-army-soldier",
    "hishen-leader",
    "iss-soldier",
    "bug-warrior",
)
PDF = "pdf-soldier"
# Red acts first on 3 and Blue on 2. Shots miss, tests fail harmlessly and leaders add nothing.
QUIET = {
    "SA-037": [3, 2],
    "SA-022": [3],
    "SA-035": [6],
    "SA-043": [6],
    "SA-045": [6],
    "SA-046": [6],
    "SA-047": [1],
    "SA-049": [1],
    "SA-069": [1],
    "SA-071": [2],
    "SA-104": [6],
    "SA-105": [6],
    "SA-112": [1],
    "SA-119": [1],
}
CALM = {
    "SA-136": [5],
    "SA-137": [1],
    "SA-138": [1],
    "SA-139": [1],
    "SA-143": [1],
    "SA-147": [1],
    "SA-180": [1],
    "SA-089": [6],
    "SA-029": [6, 5, 4, 3, 2, 1],
    "SA-030": [6],
    "SA-093": [3],
    "SA-146": [3],
}
ROUNDS = (6, 6), (1, 6), (1, 1)
"""Two dice that pass none, one and both."""


def unit(name, pieces, *positions, **keys):
    pieces = {pieces: len(positions) or 1} if isinstance(pieces, str) else pieces
    return {
        "name": name,
        "pieces": pieces,
        "positions": positions or None,
        "rep": 4,
        "leaders": 0,
        **keys,
    }


def row(count, y, x=50, apart=1.5):
    return [(x + apart * index, y) for index in range(count)]


def area(kind, west, south, width, depth):
    return {"kind": kind, "rectangle": [west, south, width, depth]}


def listed(units):
    return units if isinstance(units, list) else [units]


def battle(red, blue=(), *, dice=None, always=None, terrain=(), ours=None, theirs=None, **keys):
    """Each side also has a figure deep in a corner wood, who keeps the game from ending."""
    theirs = {"army": "hishen", **(theirs or {})}
    reserve = [unit("blue reserve", BUG if theirs["army"] == "bugs" else RIFLE, (197, 197), rep=1)]
    sides = [
        {
            "name": "red",
            "edge": "south",
            "army": "star-army",
            "units": [*listed(red), unit("red reserve", LASER, (197, 3), rep=1)],
            **(ours or {}),
        },
        {"name": "blue", "edge": "north", "units": [*listed(blue or []), *reserve], **theirs},
    ]
    woods = [area("woods", 194, 194, 6, 6), area("woods", 194, 0, 6, 6)]
    scenario = {
        "ruleset": "star-army",
        "table": {"width": 200, "depth": 200},
        "sides": sides,
        "terrain": [*terrain, *woods],
    }
    return Drill(scenario | keys, dice=dice, always=QUIET | (always or {}))


def duel(red=LASER, blue=RIFLE, apart=10, a=None, b=None, **keys):
    """Red's `a.1` faces Blue's `b.1`, their centres one more than `apart` from each other."""
    return battle(
        unit("a", red, (50, 10), **(a or {})),
        unit("b", blue, (50, 11 + apart), **(b or {})),
        **keys,
    )


def hit(red=LASER, blue=RIFLE, damage=(), *, dice=None, **keys):
    """Red's one shot lands."""
    return duel(
        red, blue, dice={"SA-071": [6], "SA-073": damage, "SA-015": damage} | (dice or {}), **keys
    ).do("fire")


def mission(
    kind, red=None, *, dice=None, always=None, ours=None, theirs=None, markers=1, rules=None, **keys
):
    """A ridge hides the markers, which wait in section 1 with a Rep too low to move."""
    red = [unit("a", LASER, (18, 3), leaders=1)] if red is None else listed(red)
    sides = [
        {
            "name": "red",
            "edge": "south",
            "army": "star-army",
            "world": "controlling",
            "investment": 3,
            "insertion": "walking",
            "units": red,
        }
        | (ours or {}),
        {"name": "blue", "edge": "north", "army": "hishen", "investment": 3, "seats": []}
        | (theirs or {}),
    ]
    scenario = {
        "ruleset": "star-army",
        "mission": kind,
        "table": {"width": 36, "depth": 36},
        "sides": sides,
        "terrain": [area("rocks", 0, 10, 36, 2)],
        "house_rules": {"contacts.markers": markers, **(rules or {})},
    }
    return Drill(scenario | keys, dice=dice, always=QUIET | CALM | (always or {}))


def contact(dice, kind="patrol", **keys):
    """Red climbs the ridge and sees the marker."""
    return mission(kind, dice=dice, **keys).skip_to("orders").do("move", path=at(18, 11.5))


def next_orders(drill, side="red"):
    return drill.skip_to("orders", side=side, turn=drill.state.turn + 1)


def as_usual(drill):
    """Leaves Fast Moves, pairings and reaction dice to their defaults."""
    while drill.decision.kind in ("fast-movers", "pair-chargers", "reaction-fire"):
        drill.default()
    return drill


def arranged(drill, *settings):
    """Sets traits, and goes on to Red's next activation."""
    for key, trait, value in settings:
        drill.table.set(drill.state.find(key), trait, value)
    return next_orders(drill)


def fate(drill, piece="b.1"):
    return drill.piece(piece).removed or drill.piece(piece)[t.STATUS] or "fit"


def reaction(drill, piece="b.1"):
    """The first result that the log gives for the piece."""
    notes = [
        note.text
        for note in drill.events(events.Noted)
        if note.rule == "SA-056" and drill.piece(piece).name in note.text
    ]
    return notes[0].rpartition(": ")[2].rstrip(".") if notes else "carry on"


def shots(drill, piece):
    return [attack.weapon for attack in drill.events(events.AttackMade) if attack.attacker == piece]


def thrown(drill, rule):
    """The size of each pool rolled under the rule."""
    return [len(roll.faces) for roll in drill.rolls(rule)]


def needed(drill, rule):
    return [roll.needed for roll in drill.rolls(rule)]


def areas(drill, kind):
    return [area for area in drill.state.areas.values() if area.kind == kind]


def units(drill, side, formation):
    return [unit for unit in drill.table.units_of(side) if unit[t.ECHELON] == formation]


def pieces(drill, side, role):
    return [
        p
        for p in drill.state.pieces.values()
        if p.side == side and p.role == role and not p.removed
    ]


def assets(drill, side):
    return [p[t.ASSET] for p in pieces(drill, side, "infantry") if p[t.ASSET]]


def acted(drill, side="red", turn=1):
    """Whom the side is asked to give orders to in that turn."""
    asked = []
    while drill.state.turn <= turn:
        if (drill.state.turn, drill.decision.kind, drill.decision.side) == (turn, "orders", side):
            asked.append(drill.decision.subject)
        drill.default()
    return asked
