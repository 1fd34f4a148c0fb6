import pytest

from enfilade_engine.rulesets.railgun import terms as t
from enfilade_engine.testing import at
from tests.rulesets.railgun.positions import (
    battle,
    can_fire,
    cost,
    duel,
    fire,
    like,
    lone,
    move,
    movers,
    north,
    unit,
)


def laden(passenger="walkers", carrier="truck", blue=(), **keys):
    return battle([unit("r", carrier, (20, 20)), unit("p", passenger, aboard="r")], blue, **keys)


@pytest.mark.rule("RG-29")
def test_loading_costs_half_and_stops_at_capacity():
    drill = battle(
        [unit("r", "truck", (20, 20)), unit("p", "walkers", (21, 20), (19, 20), (20, 21.01))]
    )
    assert drill.refused("board", carrier="r.1", pieces=["p.1", "p.2"]).code == "wrong-count"
    assert drill.refused("board", carrier="r.1", pieces=["p.3"]).code == "not-offered"
    drill.do("board", carrier="r.1", pieces=["p.1"])
    assert drill.piece("p.1").carrier == "r.1"
    assert "board" not in drill.verbs
    assert (cost(drill, 24), cost(drill, 24.01)) == (4, None)


@pytest.mark.rule("RG-29")
def test_unloading_needs_half_the_allowance_and_is_not_moving():
    assert "disembark" in move(laden(), 20, 24).verbs
    assert "disembark" not in move(laden(), 20, 24.01).verbs
    carrier = laden().do("disembark", carrier="r.1").piece("r.1")
    assert (carrier[t.SPENT], carrier[t.TRAVELLED]) == (4000, 0)


@pytest.mark.rule("RG-29")
def test_infantry_that_walked_to_its_carrier_stays_aboard_that_turn():
    drill = battle([unit("r", "truck", (20, 20)), unit("p", "walkers", (22, 20))])
    assert "disembark" not in move(drill, 20.8, 20, "p.1").do("board", carrier="r.1").verbs


@pytest.mark.rule("RG-30")
def test_the_books_dismounting_example_leaves_half_an_inch():
    drill = move(laden("special", profiles=like("walkers", move=3)), 20, 22)
    drill.do("disembark", carrier="r.1", at=at(20.7, 22))
    assert drill.slot("move", piece="p.1").allowance == 500


@pytest.mark.rule("RG-31")
def test_passengers_dismount_after_the_first_round_and_stay_put():
    drill = laden("militia", blue=[unit("b", "militia", north(2))], always={"RG-55": [1]})
    move(drill.skip_to("move"), 20, 22).skip_to("close-combat", side="red")
    assert "disembark" not in drill.verbs
    drill.do("done").skip_to("close-combat", side="red").do(
        "disembark", carrier="r.1", at=at(20.7, 21.2)
    )
    fire(drill, 10, "p.1", weapon="small-arms").skip_to("move-on")
    assert movers(drill) == ["r.1"]
    assert drill.slot("move", piece="r.1").allowance == (8 - 1 - 4 - 2) * 1000


@pytest.mark.rule("RG-32")
def test_a_towed_gun_is_manhandled_an_inch_and_then_cannot_fire():
    assert (cost(lone("gun"), 21), cost(lone("gun"), 21.01)) == (1, None)
    assert can_fire(duel("target", "gun", 8).do("done"), "r.1")
    assert not can_fire(move(duel("target", "gun", 8), 20, 21).do("done"), "r.1")


@pytest.mark.rule("RG-32")
def test_a_gun_on_tow_cannot_fire_until_it_is_dropped_off():
    blue = [unit("b", "target", north(8))]
    assert not can_fire(laden("gun", blue=blue).do("done"), "p.1")
    assert can_fire(laden("gun", blue=blue).do("disembark", carrier="r.1").do("done"), "p.1")


@pytest.mark.rule("RG-45")
def test_mounted_infantry_fires_at_half_range_and_minus_two():
    def mounted(inches):
        return laden("light-weapons", blue=[unit("b", "truck", north(inches))]).do("done")

    assert fire(mounted(3), 1, "p.1").modifiers("RG-55") == {"mounted": -2}
    assert fire(mounted(4.5), 1, "p.1").modifiers("RG-55") == {"mounted": -2, "long range": -1}
    assert not can_fire(mounted(4.51), "p.1")


@pytest.mark.rule("RG-46")
def test_passengers_test_when_the_carrier_is_killed_and_go_with_it_when_it_routs():
    def shot(face, dice):
        return fire(laden(blue=[unit("b", "phalanx", north(10))], dice=dice), face)

    assert shot(7, {"RG-46": [6]}).piece("p.1").removed == "destroyed"
    drill = shot(7, {"RG-46": [7]})
    assert drill.piece("p.1").on_table
    assert movers(drill) == []
    assert shot(5, {"RG-08": [6]}).do("done").piece("p.1").removed == "routed"


@pytest.mark.rule("RG-29")
def test_a_mixed_platoon_may_start_in_its_own_carriers():
    drill = battle([unit("r", {"truck": 2, "walkers": 2}, aboard="r")]).do("deploy", at=at(20, 3))
    assert [drill.piece(f"r.{number}").carrier for number in (1, 2, 3, 4)] == ["", "", "r.1", "r.2"]
    assert movers(drill) == ["r.1", "r.2"]


@pytest.mark.rule("RG-29")
def test_half_a_move_on_the_diagonal_leaves_half_for_unloading():
    assert "disembark" in move(laden(), 22.829, 22.83).verbs
