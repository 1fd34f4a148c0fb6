"""Every cell of the combat chart, on both sides of each threshold, with real shots."""

import pytest

from enfilade_engine.testing import at
from tests.rulesets.railgun.positions import battle, can_fire, fire, like, north, unit

COLUMNS = ("light", "medium", "heavy", "superheavy", "soft", "armoured-infantry")
# The lowest total that pins, then the lowest that kills.
CHART = """
small-arms          -     -      -      -     6/8  6/-
rpg                 7/10  11/13  -      -     6/8  -
cannon              3/7   8/12   -      -     3/5  4/-
heavy-missile       5/6   6/9    7/10   9/12  5/6  -
light-missile       6/9   9/11   11/13  -     5/7  -
light-railgun       6/9   9/11   10/-   -     5/6  8/-
medium-railgun      5/7   6/9    9/11   10/-  5/6  8/-
heavy-railgun       4/5   5/7    6/9    9/11  5/6  8/-
superheavy-railgun  4/5   5/6    5/7    6/9   5/6  7/-
mega-railgun        4/5   4/5    4/5    4/5   3/4  6/-
artillery           9/-   10/-   10/-   10/-  8/-  8/-
"""
CELLS = [
    (row[0], armour, cell)
    for row in map(str.split, CHART.strip().splitlines())
    for armour, cell in zip(COLUMNS, row[1:], strict=True)
]


def position(weapon, armour, bonus):
    profiles = like("walkers" if armour == "armoured-infantry" else "target", armour=armour)
    profiles["piece"] = (
        {"based_on": "athena"}
        if weapon == "artillery"
        else {"based_on": "phalanx", "weapons": {weapon: 10}}
    )
    return battle(
        [unit("r", "special", (20, 20))],
        [unit("b", "piece", north(8), race={"to_hit": bonus})],
        profiles=profiles,
        always={"RG-17": [10], "RG-08": [10]},
    )


def outcome(weapon, armour, total):
    bonus = max(0, total - 10)
    drill = position(weapon, armour, bonus)
    if weapon == "artillery":
        drill.skip_to("artillery").dice("RG-61", total - bonus)
        drill.do("barrage", piece="b.1", at=at(20, 20))
        pinned = bool(drill.rolls("RG-17"))
    else:
        pinned = "pinned" in fire(drill, total - bonus).piece("r.1").traits
    return "kill" if drill.piece("r.1").removed else "pin" if pinned else "nothing"


@pytest.mark.rule("RG-55")
@pytest.mark.parametrize(("weapon", "armour", "cell"), CELLS)
def test_a_cell_at_its_thresholds(weapon, armour, cell):
    if cell == "-":
        assert not can_fire(position(weapon, armour, 9))
        return
    pin, kill = cell.split("/")
    expected = {int(pin) - 1: "nothing", int(pin): "pin"}
    expected |= {19: "pin"} if kill == "-" else {int(kill) - 1: "pin", int(kill): "kill"}
    assert {total: outcome(weapon, armour, total) for total in expected} == expected
