"""The names that this ruleset stores, and how a frontend shows them."""

from dataclasses import replace

from enfilade_engine.kernel import Names, TerrainKind, Trait, Verb, common, counter, marker

# The game and its sides
TURN_ORDER = common.TURN_ORDER
EARNED = Trait[int]("earned", "Points from scenario actions", 0, "length")

# Units
TRAINING = Trait[str]("training", "Training", "")
ACTIVATION_BONUS = Trait[int]("activation-bonus", "Activation bonus", 0)
ACTIVATED = common.ACTIVATED
AIMING = marker("aiming", "Aiming")
STUNNED = marker("stunned", "Crew stunned")
BAILED_OUT = Trait[bool]("bailed-out", "Dismounted crew", False)

# Pieces
SUPPRESSED = common.SUPPRESSED
IMMOBILISED = common.IMMOBILISED
WEAPONS_LOST = Trait[Names]("weapons-lost", "Weapons destroyed", ())
SHOTS_SPENT = Trait[Names]("shots-spent", "Limited shots fired", ())
DAMAGE_THIS_TURN = Trait[Names]("damage-this-turn", "Damage this turn", (), "internal")
EXTRA_SHOTS = counter("extra-shots", "Extra rockets or missiles")

ACTIVATE = common.ACTIVATE
MOVE = replace(common.MOVE, label="Move in formation")
MOVE_SINGLY = Verb("move-singly", "Move figure by figure", "prepare")
MOVE_PIECE = Verb("move-piece", "Move a figure", "move")
FIRE = common.FIRE
SPLIT_FIRE = Verb("split-fire", "Split fire", "attack")
AIM = Verb("aim", "Aim", "prepare")
ASSAULT = common.ASSAULT
DISENGAGE = Verb("disengage", "Disengage", "withdraw")
BOARD = common.BOARD
DISEMBARK = common.DISEMBARK
PERFORM = Verb("perform", "Scenario action", "support")
ASSIGN_HITS = Verb("assign-hits", "Assign hits", "select")
TAKE_LOSSES = common.TAKE_LOSSES

SCRUB = replace(common.SCRUB, label="Undergrowth")
WOODS = common.WOODS
WOODEN_BUILDING = TerrainKind("wooden-building", "Wooden building", "building")
BUILDING = common.BUILDING
RUBBLE = TerrainKind("rubble", "Rubble", "rough")
WALL = common.WALL
BUNKER = common.BUNKER
DEEP_WATER = replace(common.DEEP_WATER, label="Open water")
CHASM = TerrainKind("chasm", "Chasm", "impassable")
CRAG = TerrainKind("crag", "Crag", "impassable", level=1)
SITE = TerrainKind("site", "Site of a scenario action", "zone")
