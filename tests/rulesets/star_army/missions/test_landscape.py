"""The ground that a mission is fought over."""

from collections import Counter

import pytest

from enfilade_engine.rulesets.star_army import terms as t
from tests.rulesets.star_army.missions.openings import CLEAR
from tests.rulesets.star_army.positions import (
    areas,
    mission,
)


def landscape(*sections, **dice):
    faces = [face for section in (*sections, *[CLEAR] * 9)[:9] for face in section]
    return mission(
        "patrol",
        terrain=[],
        dice={"SA-130": faces},
        always={"SA-131": [1], "SA-132": [1], "SA-145": [6]} | dice,
    )


@pytest.mark.rule("SA-130")
def test_the_terrain_example_keeps_the_centre_and_gathers_like_sections():
    closed, cluttered = [1, 1], [3, 3]
    kinds = landscape(
        CLEAR, closed, CLEAR, cluttered, CLEAR, closed, cluttered, cluttered, CLEAR
    ).state[t.SECTIONS]
    assert (Counter(kinds), kinds[4]) == ({"clear": 4, "cluttered": 3, "closed": 2}, "clear")
    first, second = (index for index, kind in enumerate(kinds) if kind == "closed")
    assert second - first in (1, 3)


@pytest.mark.rule("SA-131")
@pytest.mark.parametrize(("section", "count"), [([3, 3], 2), ([1, 1], 3), (CLEAR, 0)])
def test_how_many_pieces_a_section_has(section, count):
    assert len(areas(landscape(section), "rocks")) == count


@pytest.mark.rule("SA-132")
@pytest.mark.parametrize(
    ("sections", "buildings", "roads"), [([[4, 5]], 1, {"track"}), ([[4, 5], [4, 5]], 2, {"road"})]
)
def test_buildings_are_joined_by_a_road(sections, buildings, roads):
    drill = landscape(*sections)
    assert [area[t.FIREPOWER] for area in areas(drill, "building")] == [2] * buildings
    assert {area.kind for area in drill.state.areas.values()} == {"building", *roads}


@pytest.mark.rule("SA-130")
def test_the_defender_chooses_among_equally_good_layouts():
    drill = mission(
        "defend", terrain=[], dice={"SA-130": [1, 1]}, always={"SA-130": CLEAR, "SA-131": [1]}
    )
    layouts = [choice.split("-") for choice in drill.choices("choose")]
    assert (drill.decision.side, [layout.index("closed") + 1 for layout in layouts]) == (
        "red",
        [1, *sorted({3, 7, 9}, reverse=True)],
    )


@pytest.mark.rule("SA-131")
@pytest.mark.parametrize(
    ("section", "faces", "kind"),
    [
        ([3, 3], [3, 4], "rocks"), ([3, 3], [4, 4], "woods"), ([3, 3], [5, 5], "woods"),
        ([3, 3], [5, 6], "swamp"), ([3, 3], [6, 6], "lava"), ([1, 1], [2, 2], "rocks"),
        ([1, 1], [2, 3], "woods"), ([1, 1], [4, 4], "woods"), ([1, 1], [4, 5], "swamp"),
        ([1, 1], [5, 6], "lava"),
    ],
)  # fmt: skip
def test_the_type_of_a_piece(section, faces, kind):
    drill = mission(
        "patrol",
        terrain=[],
        markers=0,
        dice={"SA-130": section, "SA-131": [1, *faces]},
        always={"SA-130": CLEAR, "SA-131": [1]},
    )
    assert next(iter(drill.state.areas.values())).kind == kind


@pytest.mark.rule("SA-132")
def test_four_buildings_make_a_crossroads():
    drill = landscape([5, 6])
    boxes = [road.outline.box for road in areas(drill, "track")]
    assert len(areas(drill, "building")) == 4
    assert any(east - west >= 36_000 for west, _, east, _ in boxes)
    assert (min(box[1] for box in boxes) <= 0, max(box[3] for box in boxes) >= 36_000) == (
        True,
        True,
    )
