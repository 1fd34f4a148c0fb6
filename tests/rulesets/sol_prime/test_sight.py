import pytest

from tests.rulesets.sol_prime.positions import (
    HULK,
    TANK,
    aim,
    area,
    can,
    duel,
    unit,
)

LASER = HULK | {"mounts": [{"weapon": "heavy-laser-cannon"}]}


@pytest.mark.rule("SP-19")
@pytest.mark.parametrize("firer", ["tank-destroyer", "towed-gun"])
def test_a_fixed_gun_has_a_thirty_degree_arc(firer):
    assert can(duel(firer, HULK, 10, a={"facing": 15}), "fire")
    drill = duel(firer, HULK, 10, a={"facing": 16})
    assert not can(drill, "fire")
    assert "stationary" not in aim(drill.do("turn", facing=0))


@pytest.mark.rule("SP-19")
@pytest.mark.parametrize("firer", [TANK, "gun-squad"])
def test_turrets_and_infantry_fire_all_round(firer):
    assert can(duel(firer, HULK, 10, a={"facing": 180}), "fire")


@pytest.mark.rule("SP-21")
def test_hills_woods_and_buildings_block_sight_but_stands_do_not():
    for kind in ("hill", "woods", "building"):
        assert not can(duel(TANK, HULK, 10, terrain=[area(kind, 45, 13, 10, 4)]), "fire")
    assert not can(duel(TANK, HULK, 10, friends=[unit("hut", "building", (50, 15))]), "fire")
    assert can(duel(TANK, HULK, 10, friends=[unit("c", HULK, (50, 15))]), "fire")
    assert can(duel(TANK, HULK, 10, terrain=[area("hill", 45, 8, 10, 6)]), "fire")


@pytest.mark.rule("SP-22")
@pytest.mark.parametrize(("technology", "depth"), [("basic", 1), ("laser", 1), ("plasma", 3)])
def test_sight_through_woods(technology, depth):
    seen = [
        can(
            duel(
                TANK,
                HULK,
                10,
                terrain=[area("woods", 45, 13, 10, d)],
                red_keys={"technology": technology},
            ),
            "fire",
        )
        for d in (depth, depth + 0.1)
    ]
    assert seen == [True, False]


@pytest.mark.rule("SP-23")
@pytest.mark.parametrize(("south", "seen"), [(12, True), (11, False), (14, False), (13.9, True)])
def test_dead_ground_lies_an_inch_either_side_of_an_obstacle(south, seen):
    drill = duel(
        "gunship", TANK, 10, terrain=[area("woods", 45, south, 10, 5)], b={"overwatch": True}
    )
    assert not can(drill, "fire")
    assert (drill.do("pop-up").decision.kind == "overwatch") == seen
    assert can(drill.skip_to("orders"), "fire") == seen


@pytest.mark.rule("SP-24")
@pytest.mark.parametrize(
    ("weather", "target", "limit"),
    [("clear", HULK, 30), ("clear", "infantry", 15), ("hazy", HULK, 15), ("hazy", "infantry", 10)],
)
def test_sighting_distances(weather, target, limit):
    rules = {"weapons.heavy-laser-cannon.range": 40}
    assert [
        can(duel(LASER, target, d, weather=weather, house_rules=rules), "fire")
        for d in (limit, limit + 0.1)
    ] == [True, False]


@pytest.mark.rule("SP-54")
@pytest.mark.parametrize(
    ("town", "fires"),
    [((19, 10), True), ((18.9, 10), False), ((5, 6), True), ((5, 6.1), False), ((9.5, 11), False)],
)
def test_fire_in_and_out_of_a_town_is_from_within_an_inch_of_its_edge(town, fires):
    assert (
        can(duel("gun-squad", HULK, 10, terrain=[area("urban", 40, town[0], 20, town[1])]), "fire")
        == fires
    )


@pytest.mark.rule("SP-54")
@pytest.mark.parametrize(("apart", "seen"), [(2, True), (2.1, False)])
def test_inside_a_town_there_is_only_close_combat_at_two_inches(apart, seen):
    drill = duel("mobile-infantry", "infantry", apart, terrain=[area("urban", 40, 5, 20, 20)])
    assert (can(drill, "fire"), can(drill, "assault")) == (False, seen)
