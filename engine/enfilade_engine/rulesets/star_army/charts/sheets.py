"""The reaction sheets. Each row gives the result for no pass, one pass and two."""

from typing import Annotated, Literal

from msgspec.structs import replace

from enfilade_engine.kernel import Count, Plan, key_of

Reaction = Literal[
    "carry-on", "fire", "charge", "charge-or-duck", "charge-or-retrieve", "rush", "snap-fire",
    "halt", "duck-back", "retrieve", "cohesion", "leave",
]  # fmt: skip
Row = tuple[Reaction, Reaction, Reaction]
Leavers = tuple[Count, Count, Count]
"""One figure in so many leaves: 0 for none, 1 for all."""
Condition = Literal["carry-on", "stunned", "out-of-the-fight", "dead"]
SheetName = Annotated[str, key_of("charts.sheets")]


class Sheet(Plan, frozen=True, kw_only=True):
    """A result of "retrieve" is a Duck Back on which wounded are fetched."""

    in_sight: Row
    in_sight_unable: Row
    received_fire: Row
    outgunned: Row
    retrieving: Row | None = None
    in_charge_reach: Row | None = None
    man_down: Row | None = None
    cohesion: Leavers
    cohesion_under_half: Leavers
    recover: tuple[Condition, Condition, Condition] = ("dead", "out-of-the-fight", "stunned")
    cover_dice: Count = 1
    half_strength_dice: Count = 1


_STAR_ARMY = Sheet(
    in_sight=("snap-fire", "fire", "fire"),
    in_sight_unable=("snap-fire", "charge-or-retrieve", "charge-or-retrieve"),
    received_fire=("halt", "snap-fire", "fire"),
    outgunned=("duck-back", "retrieve", "retrieve"),
    retrieving=("halt", "carry-on", "carry-on"),
    man_down=("cohesion", "retrieve", "carry-on"),
    cohesion=(2, 3, 0),
    cohesion_under_half=(1, 1, 0),
)
_HISHEN = Sheet(
    in_sight=("halt", "snap-fire", "fire"),
    in_sight_unable=("halt", "duck-back", "duck-back"),
    received_fire=("duck-back", "snap-fire", "fire"),
    outgunned=("duck-back", "duck-back", "duck-back"),
    man_down=("cohesion", "duck-back", "carry-on"),
    cohesion=(1, 2, 0),
    cohesion_under_half=(1, 1, 0),
)
_STEADFAST: Row = ("cohesion", "carry-on", "carry-on")

SHEETS = {
    "pdf": replace(
        _HISHEN,
        in_sight_unable=("halt", "duck-back", "retrieve"),
        received_fire=("leave", "duck-back", "snap-fire"),
        outgunned=("leave", "duck-back", "retrieve"),
        retrieving=("leave", "carry-on", "carry-on"),
    ),
    "star-army": _STAR_ARMY,
    "iss": replace(
        _STAR_ARMY,
        in_sight=("fire", "fire", "fire"),
        in_sight_unable=("fire", "charge-or-retrieve", "charge-or-retrieve"),
        outgunned=("duck-back", "retrieve", "carry-on"),
        man_down=_STEADFAST,
        cohesion_under_half=(1, 2, 0),
    ),
    "symons": replace(
        _STAR_ARMY,
        in_sight=("halt", "snap-fire", "fire"),
        in_sight_unable=("halt", "charge-or-retrieve", "charge-or-retrieve"),
        man_down=_STEADFAST,
        cohesion=(1, 2, 0),
    ),
    "grath": replace(
        _HISHEN,
        in_sight_unable=("halt", "charge-or-duck", "charge-or-duck"),
        received_fire=("halt", "snap-fire", "fire"),
        in_charge_reach=("halt", "charge", "charge"),
        man_down=_STEADFAST,
        cohesion=(2, 3, 0),
        recover=("dead", "stunned", "carry-on"),
    ),
    "hishen": _HISHEN,
    "bugs": Sheet(
        in_sight=("halt", "rush", "rush"),
        in_sight_unable=("halt", "rush", "rush"),
        received_fire=("cohesion", "halt", "rush"),
        outgunned=("cohesion", "halt", "rush"),
        cohesion=(1, 3, 0),
        cohesion_under_half=(1, 1, 0),
        cover_dice=0,
    ),
}

CrewReaction = Literal[
    "carry-on", "fire", "hurried-fire", "beams-fire", "halt", "seek-cover", "leave"
]
CrewRow = tuple[CrewReaction, CrewReaction, CrewReaction]


class VehicleSheet(Plan, frozen=True, kw_only=True):
    in_sight: CrewRow = ("halt", "hurried-fire", "fire")
    in_sight_undergunned: CrewRow = ("halt", "seek-cover", "fire")
    clank: CrewRow = ("seek-cover", "beams-fire", "fire")
    clank_undergunned: CrewRow = ("leave", "seek-cover", "fire")
    crisis: CrewRow = ("seek-cover", "carry-on", "carry-on")
    crisis_undergunned: CrewRow = ("leave", "seek-cover", "carry-on")
    crisis_last_of_platoon: CrewRow = ("leave", "carry-on", "carry-on")
    cover_dice: Count = 1
    hurried_rep: Count = 1
