"""What a winning seven brings, and where it enters."""

import pytest

from enfilade_engine.testing import at
from tests.rulesets.star_army.missions.openings import reinforced
from tests.rulesets.star_army.positions import (
    LASER,
    area,
    assets,
    mission,
    next_orders,
    pieces,
    shots,
    unit,
    units,
)

ARRIVALS = {
    "free-company": (
        "mortars, strafing, vehicle, sniper or gun, squad with asset, squad",
        "vehicle, sniper or gun, squad with asset, none, none, none",
    ),
    "rebels": (
        "mortars, vehicle, rest of platoon, squad, squad, none",
        "rest of platoon, squad, none, none, none, none",
    ),
    "iss": (
        "artillery, strafing, rest of platoon, squad with asset, squad, squad",
        "strafing, rest of platoon, squad with asset, squad, none, none",
    ),
    "pdf": (
        "mortars, strafing, vehicle, rest of platoon, squad, none",
        "vehicle, rest of platoon, squad, none, none, none",
    ),
    "star-army": (
        "artillery, bombing, vehicle, rest of platoon, squad, squad",
        "vehicle, rest of platoon, squad, squad, none, none",
    ),
    "hishen": (
        "artillery, bombing, vehicle, rest of platoon, squad, squad",
        "rest of platoon, squad, squad, none, none, none",
    ),
}


@pytest.mark.rule("SA-161")
@pytest.mark.parametrize(
    ("investment", "passes", "squads"), [(4, (4, 4), 1), (3, (1, 1), 0), (4, (5, 5), 0)]
)
def test_a_winning_seven_within_investment_brings_help(investment, passes, squads):
    assert (
        len(units(reinforced(5, investment=investment, passes=passes), "red", "squad")) - 2
        == squads
    )


@pytest.mark.rule("SA-161")
def test_an_enemy_with_no_troops_gets_a_marker():
    drill = mission(
        "patrol",
        theirs={"investment": 4},
        options={"reinforcements": True},
        dice={"SA-037": [3, 4], "SA-161": [1, 1, 3]},
    )
    assert [p.at for p in pieces(drill, "blue", "marker")] == [at(6, 30), at(30, 30)]


@pytest.mark.rule("SA-162")
@pytest.mark.rule("SA-163")
def test_after_support_only_the_one_pass_column_serves():
    drill = reinforced(
        1, {"SA-037": [4, 3, 4, 3], "SA-161": [1] * 4, "SA-162": [1, 5]}, always={"SA-159": [3, 2]}
    )
    assert (shots(drill, ""), [roll.outcome for roll in next_orders(drill).rolls("SA-162")]) == (
        ["artillery"],
        ["artillery", "none"],
    )


@pytest.mark.rule("SA-091")
@pytest.mark.rule("SA-168")
@pytest.mark.parametrize(
    ("army", "faces", "tactics", "profile", "riders"),
    [
        ("star-army", [1], "defend", "star-army-apc", 8),
        ("star-army", [5], "defend", "star-army-medium-tank", 0),
        ("star-army", [5], "attack", "star-army-heavy-tank", 0),
        ("hishen", [5], "defend", "hishen-heavy-tank", 0),
        ("free-company", [3], "attack", "pdf-truck", 8),
    ],
)
def test_vehicle_reinforcements(army, faces, tactics, profile, riders):
    drill = reinforced(
        3,
        {"SA-091": faces, "SA-037": [4, 3, 4, 3], "SA-161": [1] * 4, "SA-162": [3, 3]},
        army=army,
        ours={"tactics": tactics},
    ).skip_to("orders", turn=2)
    vehicles = pieces(drill, "red", "vehicle")
    assert ([v.profile for v in vehicles], len(drill.table.passengers(vehicles[0]))) == (
        [profile] * 2,
        riders,
    )


@pytest.mark.rule("SA-168")
def test_the_rest_of_a_platoon_brings_its_assets():
    drill = reinforced(5, {"SA-037": [4, 3, 4, 3], "SA-161": [1] * 4, "SA-162": [5, 4]}).skip_to(
        "orders", turn=2
    )
    assert (
        len(units(drill, "red", "squad")) - 2,
        len(units(drill, "red", "command")),
        len(assets(drill, "red")),
    ) == (3, 1, 2)


@pytest.mark.rule("SA-169")
@pytest.mark.parametrize(
    ("face", "west", "east", "north"),
    [(1, 0, 5, 12), (2, 0, 12, 5), (4, 94, 106, 5), (5, 188, 200, 5), (6, 195, 200, 12)],
)
def test_where_reinforcements_enter(face, west, east, north):
    assert reinforced(5, {"SA-169": [face]}).slot("deploy").region.box == (
        west * 1000,
        0,
        east * 1000,
        north * 1000,
    )


@pytest.mark.rule("SA-162")
@pytest.mark.parametrize("army", ARRIVALS)
def test_every_cell_of_the_reinforcement_tables(army):
    always = {"SA-091": [1], "SA-159": [3, 2], "SA-165": [1], "SA-167": [6], "SA-048": [1]}
    columns = (
        ", ".join(
            reinforced(face, army=army, passes=passes, always=always).rolls("SA-162")[0].outcome
            for face in range(1, 7)
        )
        for passes in ((4, 4), (4, 5))
    )
    assert tuple(columns) == ARRIVALS[army]


@pytest.mark.rule("SA-156")
@pytest.mark.parametrize(
    ("tactics", "attacks", "guns"),
    [("defend", ["sniper"], []), ("attack", [], ["light-machine-gun"])],
)
def test_a_free_company_sends_a_sniper_to_defend_and_a_gun_to_attack(tactics, attacks, guns):
    drill = reinforced(4, {"SA-156": [1, 6, 1]}, army="free-company", ours={"tactics": tactics})
    assert (shots(drill, ""), assets(drill, "red")) == (attacks, guns)


@pytest.mark.rule("SA-161")
def test_a_reinforcing_marker_avoids_a_section_that_the_enemy_holds():
    drill = mission(
        "patrol",
        unit("a", LASER, (30, 30)),
        markers=0,
        terrain=[area("rocks", 23, 0, 2, 36)],
        theirs={"investment": 4},
        options={"reinforcements": True},
        dice={"SA-037": [3, 4], "SA-161": [1, 1, 3]},
    )
    assert [p.at for p in pieces(drill, "blue", "marker")] == [at(18, 30)]
