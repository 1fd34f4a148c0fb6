"""Possible Enemy Forces, and what they turn out to be."""

import pytest

from enfilade_engine.kernel import distance
from enfilade_engine.rulesets.star_army import terms as t
from enfilade_engine.testing import at
from tests.rulesets.star_army.positions import (
    area,
    areas,
    assets,
    contact,
    mission,
    pieces,
    units,
)


@pytest.mark.rule("SA-143")
def test_three_markers_with_the_higher_of_two_dice_for_rep():
    drill = mission("patrol", markers=3, dice={"SA-143": [2, 1, 2, 6, 2, 2, 4, 1, 1]})
    assert [(p.at, p[t.REP]) for p in pieces(drill, "blue", "marker")] == [
        (at(18, 30), 2),
        (at(30, 18), 2),
        (at(6, 18), 1),
    ]


@pytest.mark.rule("SA-144")
@pytest.mark.parametrize(
    ("faces", "y", "count"),
    [([6, 6], 30, 1), ([1, 6, 3], 22, 1), ([1, 1, 4], 14, 1), ([1, 1, 3], 30, 2)],
)
def test_a_lone_marker_advances_or_splits(faces, y, count):
    drill = mission(
        "patrol", terrain=[area("rocks", 0, 6, 36, 2)], dice={"SA-143": [2, 4, 4], "SA-144": faces}
    ).do("done")
    assert (pieces(drill, "blue", "marker")[0].at, len(pieces(drill, "blue", "marker"))) == (
        at(18, y),
        count,
    )


@pytest.mark.rule("SA-144")
def test_markers_gather():
    drill = mission("patrol", markers=2, dice={"SA-143": [2, 4, 4], "SA-144": [1, 1, 2]}).do("done")
    assert pieces(drill, "blue", "marker")[0].at == at(11, 30)


@pytest.mark.rule("SA-145")
@pytest.mark.rule("SA-162")
@pytest.mark.parametrize(
    ("world", "faces", "squads", "positions"),
    [
        ("controlling", [4, 4], 0, 0),
        ("controlling", [3, 3, 4], 1, 0),
        ("controlling", [3, 4, 4], 0, 0),
        ("controlling", [3, 4, 5], 1, 1),
        ("contesting", [3, 3, 4], 1, 1),
    ],
)
def test_resolving_a_marker(world, faces, squads, positions):
    drill = contact({"SA-145": faces, "SA-162": [5]}, ours={"world": world})
    assert (
        pieces(drill, "blue", "marker"),
        len(units(drill, "blue", "squad")),
        len(areas(drill, "defensive-position")),
    ) == ([], squads, positions)


@pytest.mark.rule("SA-002")
@pytest.mark.rule("SA-146")
@pytest.mark.parametrize(
    ("faces", "squads", "bunkers", "length"),
    [([3, 4, 5], 1, 0, 9), ([5, 5, 1, 3], 2, 0, 15), ([1, 2], 0, 1, 0), ([1, 4, 3, 4, 2], 1, 0, 7)],
)
def test_defensive_positions(faces, squads, bunkers, length):
    drill = contact({"SA-145": [1, 1, 6], "SA-146": faces, "SA-137": [1, 6, 6]})
    lengths = [
        round(distance(*area.outline.edges[0]) / 1000)
        for area in areas(drill, "defensive-position")
    ]
    assert (len(units(drill, "blue", "squad")), len(areas(drill, "bunker")), sum(lengths)) == (
        squads,
        bunkers,
        length,
    )


@pytest.mark.rule("SA-146")
@pytest.mark.parametrize(
    ("faces", "squads", "count"), [([1, 1], 3, 0), ([2, 2], 2, 1), ([4, 5], 1, 1), ([6, 6], 3, 2)]
)
def test_the_assets_in_a_position(faces, squads, count):
    drill = contact({"SA-145": [1, 1, 6], "SA-146": faces})
    assert (len(units(drill, "blue", "squad")), len(assets(drill, "blue"))) == (squads, count)


@pytest.mark.rule("SA-146")
def test_reconnaissance_finds_a_building():
    drill = contact(
        {"SA-145": [1, 1, 6], "SA-146": [1, 4], "SA-137": [6, 1, 1]}, always={"SA-146": [1]}
    )
    assert (len(areas(drill, "building")), units(drill, "blue", "squad")) == (1, [])


@pytest.mark.rule("SA-143")
def test_a_marker_starts_behind_cover_if_its_section_has_any():
    drill = mission("patrol", terrain=[area("rocks", 16, 31, 4, 2)], dice={"SA-143": [2]})
    (marker,) = pieces(drill, "blue", "marker")
    assert marker.at.y > 32_000


@pytest.mark.rule("SA-144")
def test_a_marker_advances_by_way_of_cover():
    terrain = [area("rocks", 0, 6, 36, 2), area("rocks", 21, 23, 3, 3)]
    drill = mission("patrol", terrain=terrain, dice={"SA-143": [2, 4, 4], "SA-144": [1, 6, 3]})
    assert (
        areas(drill, "rocks")[1].outline.distance_to(drill.do("done").piece("blue.pef-1.1").at)
        <= 1000
    )
