"""Scripted starts that several kinds of mission test share."""

from enfilade_engine.testing import at
from tests.rulesets.star_army.positions import (
    CALM,
    LASER,
    RIFLE,
    battle,
    mission,
    unit,
)

CLEAR = [3, 4]


OFF_BOARD = {"SA-073": [1], "SA-048": [1], "SA-160": [3], "SA-103": [6], "SA-166": [1]}


def reinforced(
    face,
    dice=None,
    *,
    army="star-army",
    blue=None,
    investment=4,
    passes=(1, 1),
    always=None,
    ours=None,
    **keys,
):
    dice = {"SA-037": [4, 3], "SA-161": passes, "SA-162": [face]} | (dice or {})
    ours = {"army": army, "investment": investment, **(ours or {})}
    always = CALM | OFF_BOARD | {"SA-169": [3]} | (always or {})
    return battle(
        unit("a", LASER, (100, 10)),
        blue or unit("b", RIFLE, (100, 100)),
        ours=ours,
        theirs={"investment": 3},
        options={"reinforcements": True},
        dice=dice,
        always=always,
        **keys,
    )


def flown_in(dice=None, **keys):
    return mission(
        "patrol",
        unit("a", {LASER: 8}),
        ours={"insertion": "dropship"},
        markers=0,
        dice=dice,
        always={"SA-166": [4], "SA-172": [3]},
        **keys,
    ).do("land", at=at(18, 8))
