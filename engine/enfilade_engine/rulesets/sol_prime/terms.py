"""The names that this ruleset stores, and how a frontend shows them."""

from dataclasses import replace

from enfilade_engine.kernel import Names, TerrainKind, Trait, Verb, common, counter, marker

# Sides
TECHNOLOGY = Trait[str]("technology", "Technology level", "basic")
PSIONIC = Trait[bool]("psionic", "Psionic", False)
ACTIVATION_MODIFIERS = Trait[Names]("activation-modifiers", "Activation modifiers", (), "internal")
ACTIVATION_POINTS = Trait[Names]("activation-points", "Activation Points, by seat", ())
HAS_ROLLED = Trait[bool]("has-rolled", "Has had a turn this cycle", False, "internal")
AIR_CALL = Trait[str]("air-call", "Call for air support", "")

# Platoons
MORALE = Trait[str]("morale", "Morale rating", "")
ACTIVATED = common.ACTIVATED
SHAKEN = marker("shaken", "Shaken")
ARRIVES_ON = Trait[int]("arrives-on", "Arrives in cycle", 0)
OFF_TABLE = common.OFF_TABLE
STAND_OFF = Trait[int]("stand-off", "Distance behind the edge", 0, "length", secret=True)

# Stands
OVERWATCH = marker("overwatch", "Overwatch")
SUPPRESSED = common.SUPPRESSED
IMMOBILISED = common.IMMOBILISED
DUG_IN = marker("dug-in", "Dug in")
DROPPED = marker("dropped", "Just dropped")
OBSERVING = marker("observing", "Has placed a fire counter")
DEACTIVATED = marker("deactivated", "Deactivated")
LEADERS = counter("leaders", "Leaders attached")
AMMUNITION = counter("ammunition", "Turns of fire left")
BOMBS = counter("bombs", "Bombs left")
SPENT = common.SPENT
PACE = Trait[str]("pace", "Movement", "stationary")
WEAPONS_FIRED = common.WEAPONS_FIRED
STORES_USED = Trait[Names]("stores-used", "Wing stores used", ())
ESCORTING = Trait[str]("escorting", "Attached to", "")
INSIDE = Trait[str]("inside", "Inside", "")
LEFT_ON = Trait[int]("left-on", "Left the table in cycle", 0)
LEFT_BY = Trait[str]("left-by", "Left by edge", "")

# Areas
COVER = Trait[str]("cover", "Cover", "")
ARMOUR = counter("armour", "Armour")
STRENGTH = counter("strength", "Strength, face down", secret=True)
KNOWN_STRENGTH = counter("known-strength", "Strength")
CENTRE = Trait[Names]("centre", "Where the counter lies", (), "internal")
GUNS = Trait[Names]("guns", "Pieces firing", ())

ACTIVATE = common.ACTIVATE
CALL_AIR = Verb("call-air", "Call for air support", "support")
MOVE = common.MOVE
TURN = common.TURN
FIRE = common.FIRE
TAKE_OVERWATCH = Verb("overwatch", "Go on Overwatch", "prepare")
DEFEND = Verb("defend", "React to the missile", "prepare")
ASSAULT = replace(common.ASSAULT, label="Close combat")
ATTACH = Verb("attach", "Attach to a vehicle", "prepare")
TRANSFER_LEADER = Verb("transfer-leader", "Move the leader", "prepare")
RALLY = common.RALLY
BOARD = common.BOARD
DISEMBARK = common.DISEMBARK
ENTER = replace(common.ENTER, role="prepare")
POP_UP = Verb("pop-up", "Pop up", "prepare")
SETTLE = Verb("settle", "Settle down", "prepare")
LAND = replace(common.LAND, role="transport")
TAKE_OFF = common.TAKE_OFF
BOMBARD = Verb("bombard", "Call in artillery", "attack")
COUNTER_BATTERY = common.COUNTER_BATTERY
PLACE_MINEFIELD = common.PLACE_MINEFIELD
CLEAR_MINES = common.CLEAR_MINES
LAY_SMOKE = common.LAY_SMOKE
DEMOLISH = Verb("demolish", "Demolish", "attack")
DEACTIVATE = Verb("deactivate", "Deactivate facilities", "select")
FLY_IN = common.FLY_IN
FLY = Verb("fly", "Fly on", "move")
BOMB = Verb("bomb", "Drop a bomb", "attack")
DROP = Verb("drop", "Drop a squad", "support")

ROAD = common.ROAD
ROUGH_GROUND = replace(common.ROUGH_GROUND, label="Poor ground")
URBAN = replace(common.URBAN, level=0)
WOODS = common.WOODS
SWAMP = common.SWAMP
HILL = common.HILL
CREST = TerrainKind("crest", "Crest", "wall")
WALL = replace(common.WALL, label="Low wall")
SHALLOW_WATER = TerrainKind("shallow-water", "Shallow water", "water")
DEEP_WATER = common.DEEP_WATER
SNOW = common.SNOW
MUD = TerrainKind("mud", "Mud", "rough")
FIELDWORKS = TerrainKind("fieldworks", "Fieldworks", "rough")
BUILDING = common.BUILDING
SMOKE = replace(common.SMOKE, level=0)
MINEFIELD = common.MINEFIELD
IMPACT = TerrainKind("impact", "Artillery due next cycle", "hazard")
