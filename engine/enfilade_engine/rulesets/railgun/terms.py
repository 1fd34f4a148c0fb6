"""The names that this ruleset stores, and how a frontend shows them."""

from enfilade_engine.kernel import TerrainKind, Trait, Verb, counter, marker

Items = tuple[int | str, ...]

# The game and its sides
SEGMENT = Trait[str]("segment", "Segment", "")
SEATS_DONE = Trait[Items]("seats-done", "Seats that have finished", (), "internal")
ROUND = counter("round", "Close combat round")
ORBITAL_STRIKES = counter("orbital-strikes", "Orbital strikes left", secret=True)

# Units
TROOPS = Trait[str]("troops", "Troop class", "")
RACE_QUALITY = Trait[int]("race-quality", "Racial adjustment to quality", 0)
RACE_TO_HIT = Trait[int]("race-to-hit", "Racial adjustment to hit", 0)
SELF_HOMING = Trait[bool]("self-homing", "Self-homing rockets", False)
LOSSES_TESTED = Trait[int]("losses-tested", "Losses already tested for", 0, "internal", True)

# Stands: being seen
SPOTTED = marker("spotted", "Spotted")
FIRING = marker("firing", "Has fired")
OFF_BOARD = Trait[bool]("off-board", "Off the board", False)

# Stands: moving
SPENT = Trait[int]("spent", "Movement spent", 0, "length")
TRAVELLED = Trait[int]("travelled", "Movement spent, but for unloading", 0, "internal")
STARTED_AT = Trait[Items]("started-at", "Where it was seen to start", (), "internal")
MODE_FIXED = Trait[bool]("mode-fixed", "Has chosen its mode", False, "internal")
FINISHED = marker("finished", "Has finished moving")
STRATEGIC = marker("strategic", "Strategic move")
HIGH = marker("high", "High mode")
GUARDING = marker("guarding", "Entering point defence mode")
POINT_DEFENCE = marker("point-defence", "Point defence mode")
STRAGGLING = marker("straggling", "Must rejoin its unit")
STUCK = marker("stuck", "Stuck")
SWAMP_TESTED = Trait[bool]("swamp-tested", "Has rolled for sticking", False, "internal")
HAS_TOWED = Trait[bool]("has-towed", "Has tried a recovery", False, "internal")
SET_DOWN = Trait[bool]("set-down", "Was set down this turn", False, "internal")
BAILED_OUT = marker("bailed-out", "Bailed out")
CLIMBING = marker("climbing", "Ready to climb")
HALTED = marker("halted", "Halted by the enemy")
MOVING_ON = marker("moving-on", "May complete its move")
PIVOTED = Trait[bool]("pivoted", "Has pivoted", False, "internal")
LANDED_ON = Trait[int]("landed-on", "Turn of landing", 0)

# Stands: firing
WEAPONS_FIRED = Trait[Items]("weapons-fired", "Weapons fired", ())
FIRED_AT = Trait[Items]("fired-at", "Targets this turn", (), "internal")
FOLLOW_UPS = Trait[Items]("follow-ups", "Weapons that may fire again", ())
FOLLOW_UPS_EARNED = Trait[int]("follow-ups-earned", "Extra shots earned", 0, "internal")
MISSILES_FIRED = counter("missiles-fired", "Missiles fired")
FIRED_AT_POP_UP = marker("fired-at-pop-up", "Has fired at a pop-up")
IN_CLOSE_COMBAT = marker("in-close-combat", "In close combat")
FIRED_THIS_ROUND = Trait[Items]("fired-this-round", "Weapons fired this round", (), "internal")

# Stands: being hit. A list of pins holds the penalty that each one carries.
ENGAGED = marker("engaged", "Engaged")
PINNED = marker("pinned", "Pinned")
FIRE_PINS = Trait[Items]("fire-pins", "Pins to test for", (), "internal")
CLOSE_PINS = Trait[Items]("close-pins", "Close combat pins to test for", (), "internal")
FIRE_TESTED = Trait[bool]("fire-tested", "Has tested for fire", False, "internal")
SHELLED = marker("shelled", "Must test for artillery")
HITS = counter("hits", "Hits taken")

# Areas
TANK_WRECK = Trait[bool]("tank-wreck", "Wreck of a battle tank", False)

MOVE = Verb("move", "Move", "move")
TURN = Verb("turn", "Turn on the spot", "prepare")
PIVOT = Verb("pivot", "Pivot", "prepare")
LOAD = Verb("load", "Pick up", "transport")
UNLOAD = Verb("unload", "Drop off", "transport")
DISEMBARK = Verb("disembark", "Unload a dropship", "deploy")
PUSH = Verb("push", "Push a wreck aside", "support")
RECOVER = Verb("recover", "Pull out a stuck stand", "recover")
GUARD = Verb("guard", "Enter point defence mode", "support")
FIRE = Verb("fire", "Fire", "attack")
POP_UP = Verb("pop-up", "Pop-up attack", "attack")
BARRAGE = Verb("barrage", "Fire a barrage", "attack")
LAY_SMOKE = Verb("lay-smoke", "Fire smoke", "prepare")
LAUNCH = Verb("launch", "Launch a tactical missile", "attack")
PLOT = Verb("plot", "Plot orbital strikes", "support")
JUMP = Verb("jump", "Drop jumptroops", "deploy")
LAND = Verb("land", "Land a dropship", "deploy")

LIGHT_WOODS = TerrainKind("light-woods", "Light woods", "vegetation", 1)
HEAVY_WOODS = TerrainKind("heavy-woods", "Heavy woods", "vegetation", 1)
FOREST = TerrainKind("forest", "Forest", "vegetation", 1)
SWAMP = TerrainKind("swamp", "Swamp", "rough", 1)
TOWN = TerrainKind("town", "Town", "building", 1)
TRENCH = TerrainKind("trench", "Trench", "wall")
STREAM = TerrainKind("stream", "Stream", "water")
FORDABLE_RIVER = TerrainKind("fordable-river", "Fordable river", "water")
IMPASSABLE_RIVER = TerrainKind("impassable-river", "Impassable river", "water")
ROAD = TerrainKind("road", "Road", "road")
BRIDGE = TerrainKind("bridge", "Bridge", "road")
PATH = TerrainKind("path", "Path", "road")
CLIFF = TerrainKind("cliff", "Cliff", "impassable")
RIDGE = TerrainKind("ridge", "Ridge", "hill", 1)
HILL = TerrainKind("hill", "Hill", "hill", 2)
SMOKE = TerrainKind("smoke", "Smoke", "smoke", 1)
WRECK = TerrainKind("wreck", "Wreck", "rough")
TEMPLATE = TerrainKind("template", "Barrage", "hazard")
ORBITAL_PLOT = TerrainKind("orbital-plot", "Plotted orbital strike", "zone")
