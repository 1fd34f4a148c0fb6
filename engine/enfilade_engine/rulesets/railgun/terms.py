"""The names that this ruleset stores, and how a frontend shows them."""

from dataclasses import replace

from enfilade_engine.kernel import Names, TerrainKind, Trait, Verb, common, counter, marker

# The game and its sides
SEGMENT = Trait[str]("segment", "Segment", "")
SEATS_DONE = Trait[Names]("seats-done", "Seats that have finished", (), "internal")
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
FIRED = common.FIRED
OFF_TABLE = common.OFF_TABLE

# Stands: moving
SPENT = common.SPENT
TRAVELLED = Trait[int]("travelled", "Movement spent, but for unloading", 0, "internal")
STARTED_AT = Trait[Names]("started-at", "Where it was seen to start", (), "internal")
MODE_FIXED = Trait[bool]("mode-fixed", "Has chosen its mode", False, "internal")
FINISHED = marker("finished", "Has finished moving")
STRATEGIC = marker("strategic", "Strategic move")
HIGH = marker("high", "High mode", settable=False)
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
WEAPONS_FIRED = common.WEAPONS_FIRED
FIRED_AT = Trait[Names]("fired-at", "Targets this turn", (), "internal")
FOLLOW_UPS = Trait[Names]("follow-ups", "Weapons that may fire again", ())
FOLLOW_UPS_EARNED = Trait[int]("follow-ups-earned", "Extra shots earned", 0, "internal")
MISSILES_FIRED = counter("missiles-fired", "Missiles fired")
FIRED_AT_POP_UP = marker("fired-at-pop-up", "Has fired at a pop-up")
IN_CLOSE_COMBAT = marker("in-close-combat", "In close combat")
FIRED_THIS_ROUND = Trait[Names]("fired-this-round", "Weapons fired this round", (), "internal")

# Stands: being hit. A list of pins holds the penalty that each one carries.
ENGAGED = marker("engaged", "Engaged")
PINNED = marker("pinned", "Pinned")
FIRE_PINS = Trait[Names]("fire-pins", "Pins to test for", (), "internal")
CLOSE_PINS = Trait[Names]("close-pins", "Close combat pins to test for", (), "internal")
FIRE_TESTED = Trait[bool]("fire-tested", "Has tested for fire", False, "internal")
SHELLED = marker("shelled", "Must test for artillery")
HITS = counter("hits", "Hits taken")

# Areas
TANK_WRECK = Trait[bool]("tank-wreck", "Wreck of a battle tank", False)

MOVE = common.MOVE
TURN = common.TURN
PIVOT = Verb("pivot", "Pivot", "prepare")
BOARD = replace(common.BOARD, label="Pick up")
DISEMBARK = replace(common.DISEMBARK, label="Drop off")
UNLOAD_DROPSHIP = Verb("unload-dropship", "Unload a dropship", "deploy")
PUSH = Verb("push", "Push a wreck aside", "support")
RECOVER = Verb("recover", "Pull out a stuck stand", "recover")
GUARD = Verb("guard", "Enter point defence mode", "support")
FIRE = common.FIRE
POP_UP = Verb("pop-up", "Pop-up attack", "attack")
BARRAGE = Verb("barrage", "Fire a barrage", "attack")
LAY_SMOKE = replace(common.LAY_SMOKE, label="Fire smoke")
LAUNCH = Verb("launch", "Launch a tactical missile", "attack")
PLOT = Verb("plot", "Plot orbital strikes", "support")
JUMP = Verb("jump", "Drop jumptroops", "deploy")
LAND = replace(common.LAND, label="Land a dropship")

LIGHT_WOODS = common.LIGHT_WOODS
HEAVY_WOODS = common.HEAVY_WOODS
FOREST = TerrainKind("forest", "Forest", "vegetation", 1)
SWAMP = replace(common.SWAMP, level=1)
URBAN = replace(common.URBAN, label="Town")
TRENCH = TerrainKind("trench", "Trench", "wall")
STREAM = TerrainKind("stream", "Stream", "water")
FORDABLE_RIVER = TerrainKind("fordable-river", "Fordable river", "water")
IMPASSABLE_RIVER = TerrainKind("impassable-river", "Impassable river", "water")
ROAD = common.ROAD
BRIDGE = common.BRIDGE
TRACK = replace(common.TRACK, label="Path")
CLIFF = TerrainKind("cliff", "Cliff", "impassable")
RIDGE = common.RIDGE
HILL = replace(common.HILL, level=2)
SMOKE = common.SMOKE
WRECK = common.WRECK
BARRAGE_TEMPLATE = TerrainKind("barrage", "Barrage", "hazard")
ORBITAL_PLOT = TerrainKind("orbital-plot", "Plotted orbital strike", "zone")
