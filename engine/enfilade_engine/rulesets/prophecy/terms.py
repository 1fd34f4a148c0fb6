"""The names that this ruleset stores, and how a frontend shows them."""

from dataclasses import replace

from enfilade_engine.kernel import Names, TerrainKind, Trait, Verb, common, counter, marker

Words = tuple[str, ...]

# The game
ROUND = counter("round", "Round")
FIRST_SIDE = Trait[str]("first-side", "Plays first", "")
MISSION = Trait[str]("mission", "Mission", "battle")
ATTACKER = Trait[str]("attacker", "Attacker", "")
DEFECTORS_SHOT = counter("defectors-shot", "Defectors killed where they hid")

# Sides
TECHNOLOGY = Trait[str]("technology", "Technology level", "any")
ALIENS = Trait[Words]("aliens", "Alien types", ())
ALIEN_POWER = Trait[int]("alien-power", "Alien power", 0)
CONDITIONS = Trait[Words]("conditions", "Extra conditions", ())
FORCE_POINTS = Trait[int]("force-points", "Cost of the force", 0, "length", secret=True)
NUCLEAR_DEVICES = counter("nuclear-devices", "Nuclear devices")
GROUND_ZERO = Trait[tuple[int, ...]](
    "ground-zero", "Nuclear aim points", (), "internal", secret=True
)
SEARCHED = Trait[Words]("searched", "Features searched", ())
OFFERED_DRAW = Trait[bool]("offered-draw", "Has offered a draw this round", False, "internal")

# Battalions and companies
ECHELON = Trait[str]("echelon", "Formation", "")
POINTS = counter("activation-points", "Activation Points")
FINISHED = Trait[int]("finished", "Last phase that it finished", 0, "internal")
STRENGTH_CHANGE = Trait[int]("strength-change", "Change in points, per cent", 0, secret=True)
DEMORALISED = marker("demoralised", "Demoralised")
COMMAND_UNIT = Trait[str]("command-unit", "Command unit", "", secret=True)
FLANK = Trait[str]("flank", "Flank march", "", secret=True)
MARCH_GROUP = Trait[int]("march-group", "Flank march group", 0, secret=True)
CALLED = marker("called", "Arrives next round", settable=False)

# What a unit is
RAISED_BY = Trait[str]("raised-by", "Original side", "", "internal")
RAISED_IN = Trait[str]("raised-in", "Original formation", "", "internal")
PRICE = Trait[int]("price", "Points", 0, "length")
OFFICER = Trait[str]("officer", "Officer", "")
EXPERIENCE = Trait[str]("experience", "Experience", "")
MOBILITY = Trait[str]("mobility", "Mobility", "tracked")
TRANSPORT = Trait[str]("transport", "Transport", "none")
TROOPS = Trait[str]("troops", "Troops", "professional")
WARHEAD = Trait[str]("warhead", "Armament", "standard")
CAPACITY = Trait[int]("capacity", "Units it can carry", 0)
OFF_TABLE = common.OFF_TABLE
AMPHIBIOUS = Trait[bool]("amphibious", "Amphibious", False)
UNPROTECTED = Trait[bool]("unprotected", "No chemical protection", False)
ROBOTIC = Trait[bool]("robotic", "Robotic", False)

# How a unit stands
FATE = Trait[str]("fate", "Fate", "")
WORN = marker("worn", "Worn")
DEPLETED = marker("depleted", "Depleted")
ON_PLAN = marker("on-plan", "Activates free", secret=True)
DETACHED = marker("detached", "Out of coherency", secret=True)
MOUNTED = marker("mounted", "Mounted")
SUBMERGED = marker("submerged", "Submerged")
PASSES = counter("passes", "Passes left")
AMMUNITION = Trait[int]("ammunition", "Shots left", -1, "counter", settable=range(1001))
DELAYED = marker("delayed-fire", "On delayed fire")
TRACKED = marker("tracked", "Has fired from this position")
LATEST_RESULT = Trait[str]("latest-result", "Morale result of the last round", "", "marker")
EARLIER_RESULT = Trait[str]("earlier-result", "Morale result of the round before", "", "marker")
RALLIED = marker("rallied", "Rallied")
LEAVING = marker("leaving", "Leaving the battle")
WAVERING = marker("wavering", "Mercenaries holding back")
LOYALTY_TESTED = Trait[Words]("loyalty-tested", "Mercenary tests taken", ())
JAMMED = marker("jammed", "Jammed")
SCRAMBLED = marker("scrambled", "Communications wrecked")
IRRADIATED = marker("irradiated", "Irradiated")
CAPTIVE = marker("captive", "Mind stolen")
BLOOD_LUST = marker("blood-lust", "Blood lust")
DEFECTORS = counter("defectors", "Defectors escorted")
LAST_ATTACKER = Trait[str]("last-attacker", "Last fired on by", "", "internal")
EARLIER_ATTACKERS = Trait[Words]("earlier-attackers", "Fired on last round by", (), "internal")

# What a unit has done and suffered this round
ACTIVATED = common.ACTIVATED
APPEARED = marker("appeared", "Came out of hiding")
MOVED = marker("moved", "Moved")
CHANGED_MODE = marker("changed-mode", "Mounted or dismounted")
SCREENED = marker("screened", "Made smoke")
DIGGING = marker("digging", "Preparing a position", settable=False)
CLEARING = marker("clearing", "Clearing mines")
FIRED = common.FIRED
SPOTTING = marker("spotting", "Spotting")
STRIKES = counter("strikes", "Strikes ordered")
DECLARED = Trait[Names]("declared", "Fire declared", (), "internal")
MINES_RISKED = Trait[Words]("mines-risked", "Minefields rolled for", (), "internal")
ATTACKERS = Trait[Words]("attackers", "Fired on by", ())
UNSEEN_FIRE = marker("unseen-fire", "Under unseen fire")
FLANKED = marker("flanked", "Attacked in the flank")

# Pieces and areas
REGROWS = Trait[int]("regrows", "Returns at the end of round", 0)
CLEARS = Trait[int]("clears", "Clears at the end of round", 0)
LAID = Trait[int]("laid", "Phase in which it was made", 0, "internal")
DAMAGE = counter("damage", "Damage")

BUY = Verb("buy", "Buy a unit", "select")
BUY_MINEFIELD = Verb("buy-minefield", "Buy a minefield", "prepare")
ROLL_FORCE = Verb("roll-force", "Roll for the rest of the force", "select")
PLAN_MARCHES = Verb("plan-marches", "Plan flank marches", "deploy")
HIDE = Verb("hide", "Hide units", "deploy")
ENTRENCH = Verb("entrench", "Start in prepared positions", "deploy")
PLACE_MINEFIELD = common.PLACE_MINEFIELD
ACTIVATE = common.ACTIVATE
RALLY = common.RALLY
REVEAL = common.REVEAL
CALL_MARCH = Verb("call-march", "Call a flank march", "support")
CALL_NUCLEAR = Verb("call-nuclear", "Call a nuclear strike", "support")
AIM_NUCLEAR = Verb("aim-nuclear", "Record the aim point", "attack")
OFFER_DRAW = Verb("offer-draw", "Offer a draw", "withdraw")
ACCEPT_DRAW = Verb("accept-draw", "Accept the draw", "withdraw")
MOVE = common.MOVE
EXIT = common.EXIT
FLY_IN = replace(common.FLY_IN, label="Make a pass")
MOUNT = Verb("mount", "Mount", "transport")
DISMOUNT = Verb("dismount", "Dismount", "transport")
BOARD = replace(common.BOARD, label="Board a carrier")
DISEMBARK = replace(common.DISEMBARK, label="Leave a carrier")
MAKE_SMOKE = Verb("make-smoke", "Make smoke", "prepare")
DIG_IN = Verb("dig-in", "Prepare a position", "prepare")
CLEAR_MINES = common.CLEAR_MINES
FIRE = common.FIRE
RAZE = Verb("raze", "Fire at buildings", "attack")
STRIKE = Verb("strike", "High explosive strike", "attack")
COUNTER_BATTERY = common.COUNTER_BATTERY
LAY_MINES = Verb("lay-mines", "Fire mine-laying rounds", "support")
LAY_SMOKE = replace(common.LAY_SMOKE, label="Fire smoke rounds")
SEARCH = Verb("search", "Search for defectors", "support")
TAKE_LOSSES = replace(common.TAKE_LOSSES, label="Remove models")
DELAY = Verb("delay", "Go on delayed fire", "prepare")

ROAD = common.ROAD
BRIDGE = common.BRIDGE
SCRUB = replace(common.SCRUB, label="Scrubland")
DESERT = TerrainKind("desert", "Desert", "open")
SNOW = replace(common.SNOW, role="open")
ROUGH_GROUND = common.ROUGH_GROUND
FIELDS = TerrainKind("fields", "Fields", "vegetation")
URBAN = common.URBAN
HILL = common.HILL
MOUNTAIN = TerrainKind("mountain", "Mountain", "hill", level=3)
LIGHT_WOODS = common.LIGHT_WOODS
HEAVY_WOODS = replace(common.HEAVY_WOODS, label="Dense woods")
RIVER = TerrainKind("river", "River or stream", "water")
SWAMP = common.SWAMP
CALM_WATER = TerrainKind("calm-water", "Calm open water", "water")
ROUGH_WATER = TerrainKind("rough-water", "Rough open water", "water")
HEDGE = TerrainKind("hedge", "Hedge", "wall")
WALL = common.WALL
RIDGE = replace(common.RIDGE, label="Ridge line", role="wall", level=0)
SMOKE = common.SMOKE
MINEFIELD = common.MINEFIELD
LANE = TerrainKind("cleared-lane", "Cleared lane", "open")
POSITION = TerrainKind("prepared-position", "Prepared position", "zone")
BOATS = TerrainKind("boats", "Assault boats", "zone")
