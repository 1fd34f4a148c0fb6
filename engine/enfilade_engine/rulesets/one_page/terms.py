"""The names that this ruleset stores, and how a frontend shows them."""

from enfilade_engine.kernel import TerrainKind, Trait, Verb, counter, marker

Names = tuple[int | str, ...]

# The game and its sides
INITIATIVE_ORDER = Trait[Names]("initiative-order", "Initiative order", (), "internal")
EARNED = Trait[int]("earned", "Points from scenario actions", 0, "length")

# Units
TRAINING = Trait[str]("training", "Training", "")
ACTIVATION_BONUS = Trait[int]("activation-bonus", "Activation bonus", 0)
ACTIVATED = marker("activated", "Activated")
AIMING = marker("aiming", "Aiming")
STUNNED = marker("stunned", "Crew stunned")
BAILED_OUT = Trait[bool]("bailed-out", "Dismounted crew", False)

# Pieces
SUPPRESSED = marker("suppressed", "Suppressed")
IMMOBILISED = marker("immobilised", "Immobilised")
WEAPONS_LOST = Trait[Names]("weapons-lost", "Weapons destroyed", ())
SHOTS_SPENT = Trait[Names]("shots-spent", "Limited shots fired", ())
DAMAGE_THIS_TURN = Trait[Names]("damage-this-turn", "Damage this turn", (), "internal")
EXTRA_SHOTS = counter("extra-shots", "Extra rockets or missiles")

ACTIVATE = Verb("activate", "Activate", "select")
MOVE = Verb("move", "Move in formation", "move")
MOVE_SINGLY = Verb("move-singly", "Move figure by figure", "prepare")
MOVE_FIGURE = Verb("move-figure", "Move a figure", "move")
FIRE = Verb("fire", "Fire", "attack")
SPLIT_FIRE = Verb("split-fire", "Split fire", "attack")
AIM = Verb("aim", "Aim", "prepare")
ASSAULT = Verb("assault", "Assault", "assault")
DISENGAGE = Verb("disengage", "Disengage", "withdraw")
BOARD = Verb("board", "Board", "transport")
DISEMBARK = Verb("disembark", "Disembark", "transport")
PERFORM = Verb("perform", "Scenario action", "support")
ASSIGN_HITS = Verb("assign-hits", "Assign hits", "select")
TAKE_LOSSES = Verb("take-losses", "Take losses", "select")

UNDERGROWTH = TerrainKind("undergrowth", "Undergrowth", "vegetation")
WOODS = TerrainKind("woods", "Woods", "vegetation")
WOODEN_BUILDING = TerrainKind("wooden-building", "Wooden building", "building")
BUILDING = TerrainKind("building", "Building", "building")
RUBBLE = TerrainKind("rubble", "Rubble", "rough")
WALL = TerrainKind("wall", "Wall", "wall")
BUNKER = TerrainKind("bunker", "Bunker", "building")
WATER = TerrainKind("water", "Open water", "water")
CHASM = TerrainKind("chasm", "Chasm", "impassable")
CRAG = TerrainKind("crag", "Crag", "impassable", level=1)
SITE = TerrainKind("site", "Site of a scenario action", "zone")
