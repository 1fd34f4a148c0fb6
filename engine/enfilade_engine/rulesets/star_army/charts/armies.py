"""The army lists, and the tables that differ by army. A six-tuple is read with one die."""

from typing import Annotated, Literal, TypeVar

from msgspec import Meta
from msgspec.structs import replace

from enfilade_engine.kernel import ONE, Count, Label, Length, Plan, ProfileName, key_of
from enfilade_engine.rulesets.star_army.charts.sheets import SheetName
from enfilade_engine.rulesets.star_army.charts.weapons import Armour, WeaponName

ArmyName = Annotated[str, key_of("charts.armies")]
TroopName = Annotated[str, key_of("charts.troops")]
MissionKind = Literal["patrol", "attack", "defend"]
World = Literal["controlling", "contesting"]
Rep = Annotated[int, Meta(ge=1, le=6)]
Attribute = Literal[
    "agile", "combat-artist", "fast", "fear", "hard-as-nails", "infrared", "slight", "slow",
    "steady", "terror", "vicious",
]  # fmt: skip
Arrival = Literal[
    "none", "squad", "squad-with-asset", "rest-of-platoon", "vehicle", "sniper-or-gun", "mortars",
    "artillery", "bombing", "strafing",
]  # fmt: skip
Insertion = Literal["walking", "truck", "apc", "tank", "dropship", "orbital-drop"]
Mishap = Literal["sniper", "spider-hole", "mine", "artillery", "mortars"]
_T = TypeVar("_T")
OnD6 = Annotated[tuple[_T, ...], Meta(min_length=6, max_length=6)]


class Troops(Plan, frozen=True, kw_only=True):
    name: Label
    army: ArmyName
    sheet: SheetName
    squad: Annotated[tuple[ProfileName, ...], Meta(min_length=1, max_length=100)]
    """The leader, the assistant and the rest. The last is the common soldier."""
    reps: OnD6[Rep]
    armours: OnD6[Armour]
    move: Length = 8 * ONE
    attributes: tuple[Attribute, ...] = ()
    grenade: WeaponName = "frag-grenade"
    assets: tuple[WeaponName, ...] = ()
    """What its squads may be issued, besides their army's assets."""
    powered: bool = False
    """Whether Exo or BTA armour brings its whole package."""
    targeting: bool = False
    com_linked: bool = False
    retrieves: bool = False
    charge_dice: Count = 0
    reaction_dice: Count = 2
    least_investment: Count = 0
    least_bug_investment: Count = 0
    feigns_death: bool = False
    bug: bool = False


class Suit(Plan, frozen=True, kw_only=True):
    throw: Length
    fast_beyond: Length = 8 * ONE
    jump: Length = 0
    sealed: bool = False
    """BTA's own rules: its damage tables, its nerve, its weight and its air."""


class Army(Plan, frozen=True, kw_only=True):
    troops: TroopName
    attachment: TroopName = ""
    assets: tuple[WeaponName, ...] = ()
    morale: Count
    most_investment: tuple[Count, Count] = (5, 5)
    """Controlling, then contesting."""
    always: World | None = None
    gaea_prime: bool = False
    fleet: Label = "pdf"
    """The first word of its vehicles' profiles."""
    vehicles: OnD6[Label] = ("truck", "truck", "apc", "apc", "light-tank", "medium-tank")
    heavier_on: MissionKind | None = None
    """The mission on which a vehicle roll of 5 counts as 6."""
    best_vehicle_on: Count = 6
    """A vehicle roll of 6 stands only if a second die is no higher than this."""
    crews: OnD6[Rep] = (3, 3, 4, 4, 4, 5)
    fighting_vehicle_dice: Count = 0
    structure_bonus: int = 0
    reinforcements: tuple[OnD6[Arrival], OnD6[Arrival]] = (("none",) * 6, ("none",) * 6)
    """For one pass, then two."""
    insertions: tuple[OnD6[Insertion], OnD6[Insertion]] = (("walking",) * 6, ("walking",) * 6)
    """Controlling, then contesting."""
    leaves_by_air: bool = False
    mishaps: OnD6[Mishap] = ("sniper", "sniper", "sniper", "mine", "mine", "artillery")
    mine: WeaponName = "anti-personnel-mine"
    bug_investment: OnD6[Count] = (1, 1, 2, 2, 3, 3)


def _squad(*counted: tuple[str, int]) -> tuple[str, ...]:
    return tuple(profile for profile, count in counted for _ in range(count))


def _worn(soft: int) -> tuple[Armour, ...]:
    return tuple("soft" if face < soft else "hard" for face in range(6))


_PDF = Troops(
    name="PDF",
    army="pdf",
    sheet="pdf",
    squad=_squad(("pdf-leader", 2), ("pdf-gunner", 1), ("pdf-soldier", 5)),
    reps=(5, 4, 4, 4, 3, 3),
    armours=_worn(4),
    attributes=("fear",),
    retrieves=True,
)
_STAR_ARMY = Troops(
    name="Star Army",
    army="star-army",
    sheet="star-army",
    squad=_squad(
        ("star-army-soldier", 2),
        ("star-army-grenadier", 1),
        ("star-army-gunner", 1),
        ("star-army-soldier", 4),
    ),
    reps=(5, 5, 4, 4, 4, 3),
    armours=_worn(0),
    move=10 * ONE,
    attributes=("agile", "fast", "fear"),
    targeting=True,
    com_linked=True,
    retrieves=True,
)
_ISS = replace(
    _STAR_ARMY,
    name="ISS",
    army="iss",
    sheet="iss",
    squad=_squad(("iss-soldier", 2), ("iss-grenadier", 2), ("iss-soldier", 4)),
    reps=(5, 5, 5, 5, 4, 4),
    armours=("bta",) * 6,
    move=12 * ONE,
    attributes=("agile", "hard-as-nails", "vicious"),
    grenade="inferno-grenade",
    powered=True,
    charge_dice=1,
)
TROOP_LISTS = {
    "pdf": _PDF,
    "rebels": replace(
        _PDF,
        name="Rebel",
        army="rebels",
        armours=_worn(5),
        retrieves=False,
        squad=_squad(("rebel-leader", 2), ("rebel-gunner", 1), ("rebel-soldier", 5)),
    ),
    "free-company": replace(
        _PDF,
        name="Free Company",
        army="free-company",
        armours=_worn(3),
        retrieves=False,
        squad=_squad(("free-company-leader", 2), ("free-company-soldier", 6)),
    ),
    "star-army": _STAR_ARMY,
    "rangers": replace(
        _STAR_ARMY,
        name="Ranger",
        reps=(5, 5, 5, 4, 4, 4),
        armours=("exo",) * 6,
        move=16 * ONE,
        powered=True,
        least_investment=3,
        squad=_squad(
            ("ranger-soldier", 2),
            ("ranger-grenadier", 2),
            ("ranger-gunner", 2),
            ("ranger-soldier", 2),
        ),
    ),
    "iss": _ISS,
    "special-forces": replace(
        _ISS,
        name="Special Forces",
        reps=(6, 6, 5, 5, 5, 5),
        least_bug_investment=4,
        squad=_squad(
            ("special-forces-soldier", 2),
            ("special-forces-grenadier", 2),
            ("special-forces-soldier", 4),
        ),
    ),
    "symons": replace(
        _STAR_ARMY,
        name="Symon",
        sheet="symons",
        squad=_squad(("symon-soldier", 8)),
        reps=(4,) * 6,
        armours=("exo",) * 6,
        move=16 * ONE,
        attributes=("combat-artist", "hard-as-nails", "infrared"),
        grenade="",
        powered=True,
    ),
    "grath": Troops(
        name="Grath",
        army="hishen",
        sheet="grath",
        squad=_squad(
            ("grath-leader", 1), ("grath-soldier", 1), ("grath-grenadier", 1), ("grath-soldier", 5)
        ),
        reps=(4,) * 6,
        armours=("exo",) * 6,
        move=6 * ONE,
        attributes=("hard-as-nails", "slow", "vicious"),
        assets=("anti-air-launcher", "light-machine-gun", "rocket-launcher"),
        charge_dice=1,
    ),
    "hishen": Troops(
        name="Hishen",
        army="hishen",
        sheet="hishen",
        squad=_squad(("hishen-leader", 2), ("hishen-soldier", 6)),
        reps=(4, 4, 4, 3, 3, 3),
        armours=_worn(6),
        move=6 * ONE,
        attributes=("slight", "slow", "fear"),
        feigns_death=True,
    ),
    "bugs": Troops(
        name="Bug",
        army="bugs",
        sheet="bugs",
        squad=_squad(("bug-warrior", 12)),
        reps=(4,) * 6,
        armours=_worn(0),
        move=12 * ONE,
        attributes=("hard-as-nails", "infrared", "steady", "terror", "vicious"),
        grenade="",
        charge_dice=1,
        reaction_dice=3,
        bug=True,
    ),
}
SUITS = {"exo": Suit(throw=8 * ONE), "bta": Suit(throw=12 * ONE, jump=24 * ONE, sealed=True)}

_MILITIA = Army(
    troops="pdf",
    morale=2,
    most_investment=(3, 3),
    assets=(
        "anti-air-launcher",
        "flame-thrower",
        "rifle-grenade",
        "law",
        "heavy-machine-gun",
        "rocket-launcher",
        "satchel-charge",
    ),
    insertions=(
        ("walking", "walking", "walking", "truck", "truck", "apc"),
        ("walking", "walking", "truck", "truck", "apc", "apc"),
    ),
)
_REGULARS = Army(
    troops="star-army",
    attachment="symons",
    morale=3,
    most_investment=(5, 3),
    gaea_prime=True,
    assets=("anti-air-launcher", "heavy-machine-gun", "plasma-gun", "rocket-launcher"),
    fleet="star-army",
    vehicles=("apc", "apc", "light-tank", "medium-tank", "medium-tank", "heavy-tank"),
    heavier_on="attack",
    crews=(4, 4, 4, 5, 5, 5),
    fighting_vehicle_dice=1,
    structure_bonus=1,
    reinforcements=(
        ("vehicle", "rest-of-platoon", "squad", "squad", "none", "none"),
        ("artillery", "bombing", "vehicle", "rest-of-platoon", "squad", "squad"),
    ),
    insertions=(
        ("walking", "walking", "walking", "apc", "apc", "tank"),
        ("walking", "walking", "apc", "apc", "tank", "dropship"),
    ),
    bug_investment=(3, 3, 3, 3, 4, 4),
)
ARMIES = {
    "pdf": replace(
        _MILITIA,
        always="controlling",
        gaea_prime=True,
        reinforcements=(
            ("vehicle", "rest-of-platoon", "squad", "none", "none", "none"),
            ("mortars", "strafing", "vehicle", "rest-of-platoon", "squad", "none"),
        ),
    ),
    "rebels": replace(
        _MILITIA,
        troops="rebels",
        most_investment=(2, 2),
        always="contesting",
        best_vehicle_on=3,
        structure_bonus=-1,
        reinforcements=(
            ("rest-of-platoon", "squad", "none", "none", "none", "none"),
            ("mortars", "vehicle", "rest-of-platoon", "squad", "squad", "none"),
        ),
        insertions=(
            ("walking", "walking", "walking", "walking", "truck", "apc"),
            ("walking", "walking", "walking", "truck", "truck", "apc"),
        ),
        mishaps=("sniper", "sniper", "sniper", "mine", "spider-hole", "mortars"),
    ),
    "free-company": replace(
        _MILITIA,
        troops="free-company",
        vehicles=("truck", "truck", "truck", "apc", "light-tank", "medium-tank"),
        crews=(3, 4, 4, 4, 5, 5),
        structure_bonus=-1,
        reinforcements=(
            ("vehicle", "sniper-or-gun", "squad-with-asset", "none", "none", "none"),
            ("mortars", "strafing", "vehicle", "sniper-or-gun", "squad-with-asset", "squad"),
        ),
        mishaps=("sniper", "sniper", "sniper", "mine", "mine", "mortars"),
    ),
    "star-army": _REGULARS,
    "iss": replace(
        _REGULARS,
        troops="iss",
        attachment="",
        most_investment=(3, 5),
        assets=("anti-air-launcher", "plasma-gun", "rocket-launcher"),
        structure_bonus=0,
        reinforcements=(
            ("strafing", "rest-of-platoon", "squad-with-asset", "squad", "none", "none"),
            ("artillery", "strafing", "rest-of-platoon", "squad-with-asset", "squad", "squad"),
        ),
        insertions=(
            ("walking", "walking", "walking", "walking", "dropship", "dropship"),
            ("dropship",) * 6,
        ),
        leaves_by_air=True,
        mine="large-inferno-mine",
        bug_investment=(3, 3, 4, 4, 5, 5),
    ),
    "hishen": Army(
        troops="hishen",
        attachment="grath",
        morale=3,
        most_investment=(4, 4),
        assets=("anti-air-launcher", "heavy-machine-gun", "rocket-launcher", "satchel-charge"),
        fleet="hishen",
        vehicles=("apc", "apc", "apc", "medium-tank", "medium-tank", "heavy-tank"),
        heavier_on="defend",
        reinforcements=(
            ("rest-of-platoon", "squad", "squad", "none", "none", "none"),
            ("artillery", "bombing", "vehicle", "rest-of-platoon", "squad", "squad"),
        ),
        insertions=_REGULARS.insertions,
        mishaps=("sniper", "sniper", "spider-hole", "spider-hole", "mine", "artillery"),
        bug_investment=(2, 2, 3, 3, 3, 4),
    ),
    "bugs": Army(troops="bugs", morale=4),
}

_LIGHT = ("rifle-grenade", "law")
_MEDIUM = ("anti-air-launcher", *_LIGHT, "rocket-launcher", "satchel-charge")
_HEAVY = (*_MEDIUM, "heavy-machine-gun", "light-machine-gun")
ASSETS_AVAILABLE = {
    "patrol": (
        ("rifle-grenade",),
        ("rifle-grenade", "rocket-launcher"),
        ("rifle-grenade", "rocket-launcher"),
    ),
    "attack": (_LIGHT, _MEDIUM, (*_HEAVY, "flame-thrower", "plasma-gun")),
    "defend": (_LIGHT, _MEDIUM, _HEAVY),
}
