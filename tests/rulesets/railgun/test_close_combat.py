import pytest

from enfilade_engine.rulesets.railgun import terms as t
from enfilade_engine.testing import at
from tests.rulesets.railgun.positions import battle, can_fire, duel, fire, move, north, unit


def charge(red="phalanx", blue="phalanx", *others, **keys):
    """Red drives an inch, which brings it within an inch of Blue."""
    drill = battle([unit("r", red, (20, 20))], [unit("b", blue, north(2)), *others], **keys)
    return move(drill.skip_to("move"), 20, 22).skip_to("close-combat")


@pytest.mark.rule("RG-69")
def test_a_mover_halts_an_inch_from_the_enemy_and_only_the_fighters_fire():
    drill = charge("phalanx", "phalanx", unit("o", "phalanx", north(8)))
    assert (drill.piece("r.1").at, drill.piece("r.1")[t.SPENT]) == (at(20, 21), 1000)
    assert drill.choices("fire") == ["b.1"]


@pytest.mark.rule("RG-69")
def test_passing_just_over_an_inch_away_does_not_halt():
    def end(x):
        return (
            move(battle([unit("r", "truck", (20, 20))], [unit("b", "target", (x, 23))]), 20, 27)
            .piece("r.1")
            .at.y
        )

    assert end(21.51) == 27000
    assert end(21.45) < 23000


@pytest.mark.rule("RG-70")
def test_the_stationary_side_fires_first_and_checks_follow_each_sides_fire():
    drill = charge()
    assert drill.decision.side == "blue"
    assert fire(drill.dice("RG-70", 6), 5).modifiers("RG-55") == {"close range": 1}
    assert drill.piece("r.1").removed == "routed"
    assert len(drill.rolls("RG-55")) == 1


@pytest.mark.rule("RG-70")
def test_a_stand_tests_once_in_every_round_that_it_is_pinned():
    drill = battle(
        [unit("r", "target", (20, 20))],
        [unit("b", "phalanx", (20, 21), (20.6, 21))],
        always={"RG-55": [5]},
        dice={"RG-70": [7, 7, 6]},
    )
    drill.skip_to("move", side="blue")
    assert (len(drill.rolls("RG-55")), len(drill.rolls("RG-70"))) == (6, 3)


@pytest.mark.rule("RG-70")
def test_each_round_costs_an_inch_of_the_move():
    drill = charge("phalanx", "target", dice={"RG-55": [1, 1, 10]}).skip_to("move-on")
    assert drill.slot("move", piece="r.1").allowance == (6 - 1 - 3) * 1000


@pytest.mark.rule("RG-70")
def test_stands_that_cannot_harm_each_other_do_not_fight():
    drill = move(duel("hummer", "hummer", 2), 20, 22).do("done")
    assert drill.decision.kind == "move-on"
    assert move(drill, 20, 25).piece("r.1").at == at(20, 25)


@pytest.mark.rule("RG-71")
def test_infantry_strikes_flank_armour_in_close_combat():
    assert not can_fire(duel("militia", "paladin", 1))
    assert fire(charge("paladin", "militia"), 1).rolls("RG-55")[0].needed == 7
    assert fire(charge("paladin", "phalanx"), 1).rolls("RG-55")[0].needed == 9


@pytest.mark.rule("RG-72")
def test_stands_pivot_before_firing_from_the_second_round():
    drill = charge(always={"RG-55": [1]})
    assert "pivot" not in drill.verbs
    assert "pivot" not in drill.default().verbs
    drill.default().do("pivot", piece="b.1", facing=0)
    assert drill.verbs == ["fire", "done"]
    drill.default().default()
    assert [roll.needed for roll in drill.rolls("RG-55")] == [6, 6, 6, 5]


@pytest.mark.rule("RG-73")
def test_a_survivor_moves_on_into_more_fire_and_tests_for_it_afterwards():
    drill = charge("phalanx", "target", unit("o", "phalanx", north(12)), dice={"RG-55": [10]})
    move(drill.skip_to("move-on"), 20, 24)
    fire(drill.dice("RG-08", 7), 7, "o.1")
    assert drill.piece("r.1").at == at(20, 22)
    assert len(drill.rolls("RG-08")) == 1
    assert can_fire(drill, "r.1")


@pytest.mark.rule("RG-73")
def test_a_survivor_may_fight_again_and_a_stand_that_has_fired_still_fights():
    drill = charge("phalanx", "target", unit("o", "phalanx", north(4)), dice={"RG-55": [10]})
    fire(move(drill.skip_to("move-on"), 20, 24), 1, "o.1").skip_to("close-combat")
    assert (drill.piece("r.1").at, drill.choices("fire")) == (at(20, 23), ["o.1"])
