"""Arriving and leaving by truck, dropship and drop."""

import pytest

from enfilade_engine.rulesets.star_army import terms as t
from enfilade_engine.testing import at
from tests.rulesets.star_army.missions.openings import flown_in
from tests.rulesets.star_army.positions import (
    BTA,
    LASER,
    RIFLE,
    area,
    fate,
    mission,
    needed,
    next_orders,
    pieces,
    row,
    unit,
)


@pytest.mark.rule("SA-170")
@pytest.mark.parametrize(
    ("kind", "face", "profiles"),
    [
        ("patrol", 5, []),
        ("patrol", 6, ["star-army-apc"]),
        ("attack", 5, ["star-army-medium-tank"]),
        ("defend", 5, ["star-army-apc"]),
    ],
)
def test_the_insertion_roll(kind, face, profiles):
    drill = mission(
        kind, unit("a", LASER), ours={"insertion": None}, dice={"SA-170": [face]}
    ).skip_to("orders")
    assert [vehicle.profile for vehicle in pieces(drill, "red", "vehicle")] == profiles
    assert bool(drill.piece("a.1").carrier) == (bool(profiles) and kind != "defend")


@pytest.mark.rule("SA-171")
@pytest.mark.parametrize(("face", "stays"), [(3, 1), (4, 0)])
def test_a_truck_sets_down_its_squad_twelve_inches_in(face, stays):
    drill = (
        mission(
            "patrol",
            unit("a", LASER, rep=3),
            ours={"insertion": "truck"},
            markers=0,
            dice={"SA-171": [face]},
        )
        .default()
        .do("drive", path=at(18, 14))
    )
    assert (drill.piece("a.1").at.y, len(pieces(drill, "red", "vehicle"))) == (12_000, stays)


@pytest.mark.rule("SA-172")
@pytest.mark.parametrize(
    ("faces", "landed"), [([1, 1, 6, 6, 6, 6], False), ([1, 6, 6, 6, 6, 6], True)]
)
def test_ground_fire_may_drive_a_dropship_off(faces, landed):
    drill = flown_in(
        {"SA-172": [3, 3, *faces[:2], *[6] * 5], "SA-037": [3, 6]},
        theirs={"units": [unit("b", RIFLE, (22, 4), rep=2)]},
    )
    assert pieces(drill, "red", "aircraft")[0].on_table == landed


@pytest.mark.rule("SA-173")
def test_a_dropship_unloads_four_then_four_then_leaves():
    drill = flown_in()
    counts = []
    for turn in (3, 4):
        drill.skip_to(turn=turn)
        counts.append(len(drill.table.standing(drill.unit("a"))))
    assert (counts, pieces(drill.skip_to(turn=5), "red", "aircraft")) == ([4, 8], [])


@pytest.mark.rule("SA-174")
@pytest.mark.parametrize(("faces", "turn", "seats"), [([6], 3, 8), ([3, 3], 4, 8), ([1, 2], 3, 4)])
def test_an_evac_arrives_on_its_turn(faces, turn, seats):
    drill = (
        mission(
            "patrol",
            unit("a", BTA, (18, 3), leaders=1),
            dice={"SA-174": faces},
            always={"SA-166": [1], "SA-172": [3]},
        )
        .do("call-evac")
        .skip_to("landing-zone")
    )
    assert (drill.state.turn, pieces(drill, "red", "aircraft")[0][t.SEATS_FREE]) == (turn, seats)
    assert fate(drill.do("land").skip_to("orders").do("evacuate").finish(), "a.1") == "evacuated"


@pytest.mark.rule("SA-174")
def test_who_may_and_must_leave_by_air():
    assert "call-evac" not in mission("patrol").verbs
    assert (
        "call-evac"
        in mission("patrol", theirs={"units": [unit("b", RIFLE, *row(3, 30, 20))]}).verbs
    )
    drill = mission(
        "patrol",
        unit("a", BTA, (18, 3), leaders=1),
        ours={"army": "iss", "world": "contesting"},
        weather="terrible",
    )
    assert "withdraw" not in drill.verbs
    assert drill.do("call-evac").do("done").game.result.reason == "stranded"


@pytest.mark.rule("SA-014")
def test_bta_may_drop_from_orbit():
    drill = mission(
        "patrol",
        unit("a", {BTA: 2}),
        ours={"insertion": None},
        markers=0,
        dice={"SA-170": [1], "SA-014": [5, 6, 5, 5, 3], "SA-015": [1]},
    ).do("choose", choice="orbital-drop")
    assert (
        [drill.piece(key).at for key in ("a.1", "a.2")],
        needed(drill, "SA-015"),
        fate(drill, "a.2"),
    ) == ([at(18, 18), at(18, 21)], [1], "killed")


@pytest.mark.rule("SA-171")
@pytest.mark.parametrize(("face", "stays"), [(3, 1), (4, 0)])
def test_in_an_attack_a_truck_rolls_to_stay_when_its_squad_gets_down(face, stays):
    drill = mission(
        "attack",
        unit("a", LASER, rep=3),
        ours={"insertion": "truck"},
        dice={"SA-171": [face]},
        terrain=[area("rocks", 0, 22, 36, 2)],
    )
    drill.skip_to("orders").do("drive", path=at(18, 14), stop="yes")
    assert (drill.piece("a.1").on_table, drill.rolls("SA-171")) == (False, [])
    while "disembark" not in drill.verbs:
        drill.default()
    assert len(pieces(next_orders(drill.do("disembark")), "red", "vehicle")) == stays
