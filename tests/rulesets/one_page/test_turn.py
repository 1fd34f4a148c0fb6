import pytest

from enfilade_engine.rulesets.one_page import terms as t
from enfilade_engine.testing import at
from tests.rulesets.one_page.positions import area, battle, duel, fallen, row, unit


def actions_taken(drill):
    taken, subject = 0, drill.decision.subject
    while not drill.game.result and drill.decision.subject == subject:
        drill.do("move", path=drill.piece(f"{subject}.1").at + at(0, -0.5))
        taken += 1
    return taken


@pytest.mark.rule("OP-02", "OP-08")
@pytest.mark.parametrize(
    ("training", "needs"), [("green", 5), ("seasoned", 4), ("veteran", 3), ("elite", 2)]
)
def test_training_sets_the_roll_for_two_actions_and_failure_leaves_one(training, needs):
    for face, actions in ((needs, 2), (needs - 1, 1)):
        drill = duel("militia", "militia", 10, training=training, dice={"OP-07": [face]})
        assert actions_taken(drill) == actions


@pytest.mark.rule("OP-01")
@pytest.mark.parametrize(
    ("bonus", "face", "actions"), [(-9, 6, 2), (-9, 5, 1), (9, 1, 1), (9, 2, 2)]
)
def test_natural_sixes_and_ones_ignore_modifiers(bonus, face, actions):
    drill = battle(unit("a", "militia", (50, 10), activation_bonus=bonus), dice={"OP-07": [face]})
    assert actions_taken(drill) == actions


@pytest.mark.rule("OP-03")
@pytest.mark.parametrize(
    ("third", "fourth", "penalty"), [(56.5, 61, 0), (56.5, 61.1, -1), (56.6, 70, -2)]
)
def test_each_stray_costs_one_on_activation(third, fourth, penalty):
    drill = battle(unit("a", "militia", *row(2, 10), (third, 10), (fourth, 10)))
    assert drill.modifiers("OP-07").get("out of coherency", 0) == penalty


@pytest.mark.rule("OP-04")
@pytest.mark.parametrize(
    ("dice", "bonus", "first"), [([4, 3], 0, "red"), ([3, 4], 0, "blue"), ([3, 4], 2, "red")]
)
def test_the_higher_modified_initiative_acts_first(dice, bonus, first):
    red = unit("a", "militia", (50, 10))
    drill = battle(red, dice={"OP-04": dice}, red_keys={"initiative_bonus": bonus})
    assert drill.decision.side == first


@pytest.mark.rule("OP-05")
def test_ties_go_to_the_attacker_and_then_to_the_last_loser():
    drill = battle(unit("a", "militia", (50, 10)), always={"OP-04": [3]}, attacker="blue")
    assert [drill.skip_to(turn=turn).decision.side for turn in (1, 2, 3)] == ["blue", "red", "blue"]


@pytest.mark.rule("OP-06")
def test_play_passes_on_a_failure_and_returns_until_every_unit_has_rolled():
    reds = [unit(name, "militia", (10 * x, 10)) for x, name in enumerate("abc", 1)]
    drill = battle(reds, dice={"OP-07": [6, 1]})
    drill.do("activate", unit="b").do("done")
    assert drill.choices("activate") == ["a", "c"]
    drill.do("activate", unit="a").do("done").do("done")
    assert [roll.subject for roll in drill.rolls("OP-07")] == ["b", "a", "far", "c"]
    assert drill.state.turn == 1
    assert drill.do("done").state.turn == 2


@pytest.mark.rule("OP-07")
@pytest.mark.parametrize(
    ("apart", "terrain", "bonus"),
    [(24, [], 0), (24.1, [], 1), (20, [area("crag", 45, 15, 10, 2)], 1)],
)
def test_no_visible_enemy_in_range_adds_one(apart, terrain, bonus):
    drill = duel("militia", "militia", apart, terrain=terrain)
    assert drill.modifiers("OP-07").get("no enemy in range", 0) == bonus


def failing_after_losses(losses, y):
    drill = battle(unit("a", "militia", *row(4, y)), dice={"OP-07": [6, 6, 1]})
    for number in range(losses):
        drill.table.remove(drill.piece(f"a.{4 - number}"), "killed", "OP-19")
    return drill.skip_to(turn=2)


@pytest.mark.rule("OP-09")
def test_a_failure_at_half_strength_is_a_double_move_home_and_no_action():
    drill = failing_after_losses(2, y=30)
    assert (drill.piece("a.1").at, drill.decision.side) == (at(50, 18), "blue")
    drill = failing_after_losses(1, y=30)
    assert (drill.piece("a.1").at, drill.decision.side) == (at(50, 30), "red")


@pytest.mark.rule("OP-09")
def test_fleeing_off_the_edge_loses_the_unit():
    red = [unit("a", "militia", *row(2, 10))]
    drill = battle(red, dice={"OP-07": [6, 6, 1]})
    drill.table.remove(drill.piece("a.2"), "killed", "OP-19")
    drill.finish()
    assert drill.piece("a.1").removed == "routed"
    assert (drill.game.result.winners, drill.game.result.reason) == (("blue",), "elimination")


@pytest.mark.rule("OP-15")
def test_a_scenario_action_exists_only_where_the_scenario_puts_it():
    hack = {"name": "Hack", "at": [50, 12], "needs": 4, "points": 2}
    assert battle(unit("a", "militia", (50, 10))).refused("perform").rule == "OP-15"
    assert "perform" not in battle(unit("a", "militia", (20, 10)), actions=[hack]).verbs
    drill = battle(unit("a", "militia", (50, 10)), actions=[hack], dice={"OP-15": [3, 4]})
    assert drill.do("perform", site="site.1").state.sides["red"][t.EARNED] == 0
    drill.do("perform", site="site.1").finish()
    assert drill.game.result.scores == {"red": 3000, "blue": 1000}


def test_time_favours_objectives_and_then_the_larger_surviving_share():
    well = {"name": "Well", "at": [50, 10]}
    red = unit("a", "militia", *row(4, 10))
    assert battle(red).finish().game.result.winners == ()
    for objectives, winner in (([], "blue"), ([well], "red")):
        drill = battle(red, objectives=objectives, turn_limit=2)
        drill.table.remove(drill.piece("a.4"), "killed", "OP-19")
        assert (drill.finish().game.result.winners, drill.state.turn) == ((winner,), 2)
    assert fallen(drill, "a") == ["a.4"]


def test_unplaced_units_deploy_in_their_zone():
    drill = battle(unit("a", {"militia": 3}))
    assert drill.refused("deploy", at=at(50, 11)).code == "out-of-bounds"
    drill.do("deploy", at=at(20, 5))
    assert [drill.piece(f"a.{n}").at for n in (1, 2, 3)] == [at(18, 5), at(20, 5), at(22, 5)]
