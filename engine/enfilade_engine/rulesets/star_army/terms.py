"""The names that this ruleset stores, and how a frontend shows them."""

from dataclasses import replace

from enfilade_engine.kernel import Names, TerrainKind, Trait, Verb, common, counter, marker

# The game
TURN_ORDER = common.TURN_ORDER
NIGHT = marker("night", "Night")
WEATHER = Trait[str]("weather", "Inclement weather", "")
SECTIONS = Trait[Names]("sections", "Terrain of sections 1 to 9", ())
MISSION = Trait[str]("mission", "Mission", "")
MONTH = counter("month", "Month")
STAGE = Trait[str]("stage", "Between missions", "", "internal")
RECONNOITRED = Trait[Names]("reconnoitred", "Sections reconnoitred", ())
LEFT_EARLY = Trait[int]("left-early", "Leaders who left with no report", 0, "internal")
HOLES_OPENED = counter("holes-opened", "Bug Holes opened")

# Sides
DIE = counter("activation-die", "Activation die")
WAITING = Trait[Names]("waiting", "Pieces yet to act, each with its Rep", (), "internal")
ACTED = Trait[Names]("acted", "Pieces that have acted", (), "internal")
COMING_ROUND = Trait[Names]("coming-round", "Stunned figures sitting this turn out", (), "internal")
SWARMED = Trait[bool]("swarmed", "Bugs have acted", False, "internal")
WORLD = Trait[str]("world", "Controlling or contesting", "")
INVESTMENT = counter("investment", "Investment Level", secret=True)
KNOWN_INVESTMENT = counter("known-investment", "Investment Level, as disclosed")
INVESTMENT_LOST = counter("investment-lost", "Investment Levels forfeited")
INTEL = counter("intel", "Intel Level", secret=True)
BAD_INTEL = marker("bad-intel", "Bad Intel")
RECONNAISSANCE = marker("reconnaissance", "Aerial reconnaissance")
TACTICS = Trait[str]("tactics", "Own mission", "", secret=True)
AFTER_CONTACT = Trait[str]("after-contact", "What a patrol does next", "", secret=True)
AIM = Trait[str]("aim", "Attack objective", "", secret=True)
SUPPORT_USED = marker("support-used", "Off-board support used")
SQUADS_ARRIVED = counter("squads-arrived", "Squads arrived", secret=True)
MEDICS_ARRIVED = counter("medics-arrived", "Medics arrived", secret=True)
VEHICLES_DUE = Trait[Names]("vehicles-due", "Rest of the vehicle platoon", (), "internal")
MORALE = counter("morale", "Campaign morale")
FAME = Trait[int]("fame", "Fame", 0)
STANDING = Trait[int]("standing", "Standing for the next campaign", 0)
EVAC_DENIED = marker("evac-denied", "Stranded by the weather")

# Units
ECHELON = Trait[str]("echelon", "Kind of unit", "")
TROOPS = Trait[str]("troops", "Army list", "")
STRENGTH = Trait[int]("strength", "Starting strength", 0)
ASSETS_ISSUED = Trait[int]("assets-issued", "Assets issued", 0)
SQUADS_JOINED = Trait[int]("squads-joined", "Squads arrived", 0)
HAS_MEDIC = marker("has-medic", "Medic present")
ON_ROSTER = marker("on-roster", "On the campaign roster")
UNIT_REP = Trait[int]("unit-rep", "Rep of its soldiers", 0)
RESTING_UNTIL = counter("resting-until", "Month of its return")
OWN_TACTICS = Trait[str]("own-tactics", "Its own mission", "")

# Figures
REP = counter("rep", "Rep")
RANK = Trait[int]("rank", "Rank", 0)
ARMOUR = Trait[str]("armour", "Armour", "")
STATUS = Trait[str](
    "status", "Status", "", "marker", settable=("stunned", "out-of-the-fight", "patched-up")
)
STAR = marker("star", "Star")
STAR_POWER = counter("star-power", "Star Power")
TEAM = Trait[str]("team", "Fire team or attachment", "")
PRONE = marker("prone", "Prone")
DUCKED = marker("ducked", "Ducked back")
FAST = marker("fast", "Moving fast")
MELEE = counter("melee", "In melee", settable=False)
EMPTY = Trait[Names]("empty", "Out of ammunition", ())
ASSET = Trait[str]("asset", "Support weapon", "")
SET_UP_WORK = counter("set-up-work", "Activations spent setting up")
EMPLACED = Trait[str]("emplaced", "Support weapon set up", "")
FIRED_THIS_TURN = Trait[Names]("fired-this-turn", "Once-a-turn weapons fired", (), "internal")
GRENADE = Trait[str]("grenade", "Grenade", "", "marker")
GRENADE_KIND = Trait[str]("grenade-kind", "Grenade in hand", "")
BACKUP_POWER = marker("backup-power", "On backup power")
SUIT_FAILED = marker("suit-failed", "Total systems failure")
CARRYING = Trait[str]("carrying", "Carrying wounded", "")
WOUNDED_ON = Trait[int]("wounded-on", "Turn of the wound", 0)
TREATED = marker("treated", "Seen by a medic")
CHECKED = marker("checked", "Checked for dead")
PROVOKED_BY = Trait[str]("provoked-by", "Vehicle that fired on it", "")

# Vehicles, aircraft and Possible Enemy Forces
STOPPED = marker("stopped", "Stopped")
LIFT = Trait[str]("lift", "Must unload its squad", "")
ON_LOAN = marker("on-loan", "May be recalled once it is empty")
FLIGHT = Trait[str]("flight", "Flight", "")
ARRIVES_ON = counter("arrives-on", "Turn of arrival")
SEATS_FREE = counter("seats-free", "Room aboard")
BOARDED = Trait[int]("boarded", "Figures through the door", 0, "internal")
UNDER_FIRE = Trait[bool]("under-fire", "Fired on since it was last active", False, "internal")
CONTENTS = Trait[Names]("contents", "Forces behind the marker", (), secret=True)

# Structures: the area keeps the fabric, and a piece stands for whoever holds it
SITE = Trait[str]("site", "Structure held", "", "internal")
DESIGN = Trait[str]("design", "Kind of structure", "")
FIREPOWER = counter("firepower", "Listed Firepower Value")
DAMAGE = counter("damage", "Firepower Value lost")
GARRISON = counter("garrison", "Firepower of its own garrison")
BLIND_FACES = Trait[Names]("blind-faces", "Faces without apertures", ())
ENTRANCE = Trait[int]("entrance", "Bearing of the entrance", -1)
SUPPRESSED = common.SUPPRESSED

# Other areas
WEAPON = Trait[str]("weapon", "Weapon", "")
UNCHECKED = marker("unchecked", "Not yet cleared", settable=False)
DUG_BY = Trait[str]("dug-by", "Dug by", "")
UNDERGROUND = counter("underground", "Bugs still underground")

ACTIVATE = common.ACTIVATE
MOVE = common.MOVE
FAST_MOVE = Verb("fast-move", "Fast Move", "move")
JUMP = Verb("jump", "Jump", "move")
POP_UP = Verb("pop-up", "Pop up", "move")
GO_PRONE = Verb("go-prone", "Go prone", "prepare")
REGROUP = Verb("regroup", "Split, merge or attach", "prepare")
FIRE = common.FIRE
DECLARE_SHOT = Verb("declare-shot", "Declare one figure's shot", "prepare")
FIRE_AT_SPOT = Verb("fire-at-spot", "Throw or fire at a spot", "attack")
HOLD_FIRE = Verb("hold-fire", "Hold fire", "pass")
RELOAD = Verb("reload", "Reload", "support")
SET_UP = Verb("set-up", "Set up a support weapon", "support")
TAKE_WEAPON = Verb("take-weapon", "Pick up a support weapon", "prepare")
READY_GRENADE = Verb("ready-grenade", "Ready a grenade", "prepare")
DISARM_GRENADE = Verb("disarm-grenade", "Disable a grenade", "prepare")
CHARGE = Verb("charge", "Charge", "assault")
JUMP_CHARGE = Verb("jump-charge", "Jump into melee", "assault")
FIGHT_ON = Verb("fight-on", "Continue the melee", "assault")
BREAK_OFF = Verb("break-off", "Break off", "withdraw")
DISPATCH = Verb("dispatch", "Dispatch a fallen enemy", "support")
CAPTURE = Verb("capture", "Capture a fallen enemy", "support")
PICK_UP = Verb("pick-up", "Pick up wounded", "recover")
PUT_DOWN = Verb("put-down", "Put down wounded", "support")
TREAT = Verb("treat", "Treat wounded", "support")
OPEN_STATION = Verb("open-station", "Open a wounded way station", "recover")
BOARD = common.BOARD
ENTER = common.ENTER
DISEMBARK = common.DISEMBARK
DRIVE = Verb("drive", "Drive forward", "move")
REVERSE = Verb("reverse", "Reverse", "withdraw")
TURN = common.TURN
STOP = Verb("stop", "Stop", "prepare")
OVERRUN = Verb("overrun", "Overrun", "assault")
HANDS_OF_FATE = Verb("hands-of-fate", "Hands of Fate shot", "attack")
CHEAT_DEATH = Verb("cheat-death", "Cheat death", "recover")
ACCEPT_DEATH = Verb("accept-death", "Die", "pass")
EVACUATE = Verb("evacuate", "Board the dropship", "move")
EXIT = replace(common.EXIT, label="Exit as the mission requires")
WITHDRAW = Verb("withdraw", "Leave by the home edge", "withdraw")
CALL_EVAC = Verb("call-evac", "Call for evacuation", "withdraw")
CALL_PICKUP = Verb("call-pickup", "Call the dropship to end the mission", "support")
REVEAL = replace(common.REVEAL, label="Reveal what the PEF is")
LAND = common.LAND
TAKE_OFF = common.TAKE_OFF
CALL_FIRE = Verb("call-fire", "Call in fire", "support")

ROCKS = TerrainKind("rocks", "Rocks or ruins (type A)", "rough")
WOODS = replace(common.WOODS, label="Woods (type B)")
SWAMP = replace(common.SWAMP, label="Marsh (type C)")
LAVA = TerrainKind("lava", "Lava (type D)", "impassable")
WALL = common.WALL
SCRUB = replace(common.SCRUB, label="Concealing scrub")
DEEP_WATER = common.DEEP_WATER
ROAD = replace(common.ROAD, label="Paved road")
TRACK = replace(common.TRACK, label="Unpaved road")
LIT_GROUND = TerrainKind("lit-ground", "Well-lit ground", "zone")
BUILDING = common.BUILDING
BUNKER = common.BUNKER
DEFENSIVE_POSITION = TerrainKind("defensive-position", "Defensive Position", "wall")
WRECK = common.WRECK
FLAMES = TerrainKind("flames", "Flame or plasma", "hazard")
MINE = TerrainKind("mine", "Mine", "hazard")
BUG_HOLE = TerrainKind("bug-hole", "Bug Hole", "hazard")
WAY_STATION = TerrainKind("way-station", "Wounded way station", "zone")
