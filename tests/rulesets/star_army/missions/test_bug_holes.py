"""Where Bug Holes open, and what comes out."""

import pytest

from enfilade_engine.rulesets.star_army import terms as t
from enfilade_engine.testing import at
from tests.rulesets.star_army.missions.openings import CLEAR
from tests.rulesets.star_army.positions import (
    LASER,
    area,
    areas,
    mission,
    needed,
    pieces,
    row,
    unit,
)


def swarmed(dice, red=None, **keys):
    always = {"SA-177": [1, 6, *[1] * 7], "SA-178": [1]} | keys.pop("always", {})
    theirs = {"army": "bugs"} | keys.pop("theirs", {})
    return mission("patrol", red, theirs=theirs, dice=dice, always=always, **keys)


@pytest.mark.rule("SA-175")
@pytest.mark.rule("SA-176")
@pytest.mark.rule("SA-178")
@pytest.mark.parametrize(
    ("faces", "total", "holes", "bugs"),
    [([3, 3], 3, 1, 2), ([3, 3], 4, 1, 3), ([3, 3], 6, 1, 4), ([3, 4], 1, 0, 0)],
)
def test_a_bug_hole_opens_and_empties(faces, total, holes, bugs):
    dice = {"SA-037": [3, 4], "SA-176": faces, "SA-177": [1, 6, *[1] * 7], "SA-178": [total]}
    drill = mission(
        "patrol",
        unit("a", LASER, *row(3, 3, 18)),
        theirs={"army": "bugs", "investment": 0},
        dice=dice,
    )
    assert (
        needed(drill, "SA-176"),
        len(areas(drill, "bug-hole")),
        len(pieces(drill, "blue", "infantry")),
    ) == ([3], holes, bugs)


@pytest.mark.rule("SA-177")
@pytest.mark.parametrize(
    ("terrain", "direction", "centres"),
    [
        ([], 1, [at(18, 30)]),
        ([area("lava", 16, 28, 4, 4)], 2, [at(30, 30)]),
        ([area("lava", 16, 28, 4, 4)], 1, []),
    ],
)
def test_a_bug_hole_shifts_from_lava(terrain, direction, centres):
    dice = {
        "SA-037": [3, 4],
        "SA-176": [1, 1],
        "SA-177": [1, 6, *[1] * 7, direction],
        "SA-178": [1],
    }
    drill = mission(
        "patrol",
        theirs={"army": "bugs"},
        dice=dice,
        terrain=[area("rocks", 0, 10, 36, 2), *terrain],
    )
    assert [hole.outline.centre for hole in areas(drill, "bug-hole")] == centres


@pytest.mark.rule("SA-176")
@pytest.mark.parametrize(("investment", "holes"), [(2, 2), (3, 3)])
def test_one_pass_opens_further_holes_up_to_the_investment(investment, holes):
    drill = swarmed(
        {"SA-037": [1, 6] * 4, "SA-176": [1, 1]},
        theirs={"investment": investment},
        always={"SA-176": [1, 6]},
    )
    assert len(areas(drill.skip_to(turn=5), "bug-hole")) == holes


@pytest.mark.rule("SA-176")
@pytest.mark.parametrize("seats", [[], ["Hive"]])
def test_a_bug_marker_tests_for_a_hole_whoever_plays_the_bugs(seats):
    drill = swarmed({"SA-176": [1, 1]}, theirs={"seats": seats}).do("move", path=at(18, 11.5))
    assert (len(areas(drill, "bug-hole")), pieces(drill, "blue", "marker")) == (1, [])


@pytest.mark.rule("SA-177")
def test_a_hole_among_the_enemy_opens_two_dice_from_them():
    dice = {"SA-037": [1, 6], "SA-176": [1, 1], "SA-177": [*[1] * 7, 6, 1, 2, 3]}
    assert areas(swarmed(dice), "bug-hole")[0].outline.centre == at(18, 8)


@pytest.mark.rule("SA-178")
@pytest.mark.parametrize(("face", "bugs"), [(1, 4), (3, 7), (4, 8), (5, 14), (6, 21)])
def test_a_vehicle_draws_bugs_as_six_figures(face, bugs):
    red = [unit("a", LASER, (18, 3)), unit("v", "pdf-truck", (10, 3))]
    drill = swarmed(
        {"SA-037": [1, 6], "SA-176": [1, 1], "SA-178": [face]}, red, theirs={"investment": 5}
    )
    assert (areas(drill, "bug-hole")[0][t.UNDERGROUND], pieces(drill, "blue", "infantry")) == (
        bugs,
        [],
    )


@pytest.mark.rule("SA-177")
def test_a_bug_hole_shifts_from_a_closed_section():
    dice = {"SA-130": [1, 1], "SA-037": [1, 6], "SA-176": [1, 1], "SA-177": [6, *[1] * 8, 2]}
    drill = swarmed(dice, terrain=[], markers=0, always={"SA-130": CLEAR, "SA-131": [1]})
    assert [hole.outline.centre for hole in areas(drill, "bug-hole")] == [at(18, 30)]
