import pytest

from enfilade_engine.kernel import Command
from enfilade_engine.odds import Effort, odds_of
from enfilade_engine.rulesets.railgun import RULESET
from enfilade_engine.rulesets.railgun import terms as t
from enfilade_engine.scenarios import ScenarioError
from enfilade_engine.testing import at
from tests.rulesets.railgun.positions import band, battle, cost, fire, movers, north, unit


def jump(pieces="powered-infantry", blue=(), *, faces=(2, 360), y=19, homing=False, **keys):
    """Unless told otherwise, each stand drifts an inch north."""
    red = [unit("r", pieces, jumps=True, self_homing=homing)]
    return battle(red, blue, always={"RG-80": faces}, **keys).do("jump", at=at(20, y))


@pytest.mark.rule("RG-80")
def test_jumptroops_scatter_from_a_line_and_cannot_move():
    drill = jump({"powered-infantry": 2}, faces=(5, 90, 10, 180), y=20)
    assert drill.state.phase == "movement"
    assert [drill.piece(key).at for key in ("r.1", "r.2")] == [at(22.5, 20), at(20.5, 15)]
    assert movers(drill) == []
    assert jump(faces=(10, 180), y=4).piece("r.1").removed == "destroyed"


@pytest.mark.rule("RG-80")
def test_jumptroops_are_spotted_as_stationary_and_may_fight_on_landing():
    assert jump(blue=[unit("b", "target", north(20))]).piece("r.1")[t.SPOTTED]
    assert not jump(blue=[unit("b", "target", north(20.1))]).piece("r.1")[t.SPOTTED]
    drill = jump(blue=[unit("b", "target", north(1))]).skip_to("close-combat")
    assert (drill.state.turn, drill.choices("fire")) == (1, ["r.1"])


@pytest.mark.rule("RG-81")
@pytest.mark.parametrize("kind", ["light-woods", "heavy-woods", "forest", "urban", "swamp"])
def test_landing_in_cover_takes_a_check(kind):
    assert jump(terrain=[band(kind, 19.5, 2)], dice={"RG-81": [6]}).piece("r.1").removed
    assert jump(terrain=[band(kind, 19.5, 2)], dice={"RG-81": [7]}).piece("r.1").on_table


@pytest.mark.rule("RG-81")
def test_landing_in_water_is_safe():
    drill = jump(terrain=[band("impassable-river", 19.5, 2)]).skip_to("move", side="red", turn=2)
    assert cost(drill, 21) == 4


def dropship(blue=(), count=2, **keys):
    return battle(
        [unit("d", "dropship"), unit("r", "target", count=count, aboard="d")], blue, **keys
    )


@pytest.mark.rule("RG-82")
def test_a_dropship_lands_two_inches_clear_of_cover_with_fifty_points():
    drill = dropship(count=10, terrain=[band("urban", 22.75, 3), band("fordable-river", 5, 3)])
    assert drill.refused("land", at=at(20, 20.01)).rule == "RG-82"
    assert drill.refused("land", at=at(20, 6)).rule == "RG-82"
    assert drill.do("land", at=at(20, 20)).piece("d.1").at == at(20, 20)
    with pytest.raises(ScenarioError, match="has room"):
        dropship(count=11)


@pytest.mark.rule("RG-82")
def test_a_dropship_unloads_on_its_second_turn_and_leaves_on_its_third():
    drill = dropship().do("land", at=at(20, 20))
    assert drill.refused("unload-dropship", carrier="d.1").rule == "RG-82"
    drill.skip_to("move", side="red", turn=2).do("unload-dropship", carrier="d.1", pieces=["r.1"])
    assert drill.slot("move", piece="r.1").allowance == 3000
    drill.skip_to("move", side="red", turn=3)
    assert [drill.piece(key).removed for key in ("d.1", "r.1", "r.2")] == [
        "departed",
        "",
        "departed",
    ]
    assert drill.finish().game.result.scores["blue"] == 0


@pytest.mark.rule("RG-82")
def test_a_full_hold_can_be_unloaded_at_once():
    red = [unit("d", "dropship"), unit("r", "militia", count=50, aboard="d")]
    drill = battle(red).do("land", at=at(20, 20)).skip_to("move", side="red", turn=2)
    assert len(drill.do("unload-dropship", carrier="d.1").table.standing(drill.unit("r"))) == 50


@pytest.mark.rule("RG-83")
def test_three_kills_or_failed_checks_destroy_a_dropship_and_its_cargo():
    blue = [unit("b", "phalanx", *[north(10, x) for x in (19, 20, 21)])]
    drill = dropship(blue).do("land", at=at(20, 20)).do("done")
    fire(fire(drill, 10), 10, "b.2")
    assert (drill.piece("d.1")[t.HITS], drill.piece("d.1").removed) == (2, "")
    fire(drill.dice("RG-08", 6), 7, "b.3")
    assert [drill.piece(key).removed for key in ("d.1", "r.1", "r.2")] == ["destroyed"] * 3


@pytest.mark.rule("RG-84")
def test_each_remote_launcher_that_lands_leaves_the_board_and_fires_once():
    drill = jump(
        {"dmrl": 2}, terrain=[band("urban", 19.5, 2)], dice={"RG-81": [7, 6], "RG-67": [7]}
    )
    assert not drill.piece("r.1").on_table
    assert drill.skip_to("artillery").choices("barrage") == ["r.1"]
    drill.do("barrage", piece="r.1", at=at(150, 5))
    assert (drill.piece("r.1").removed, len(drill.rolls("RG-67"))) == ("expended", 1)


@pytest.mark.rule("RG-84")
def test_self_homing_launchers_cost_triple_and_do_not_scatter():
    drill = jump("dmrl", homing=True).skip_to("artillery").do("barrage", piece="r.1", at=at(150, 5))
    assert not drill.rolls("RG-67")
    assert RULESET.price(drill.game.scenario)["red"] == 3 * RULESET.profiles["dmrl"].points


@pytest.mark.rule("RG-81")
def test_the_odds_of_a_jump_into_a_forest_are_those_of_the_check():
    drill = battle([unit("r", "militia", jumps=True)], terrain=[band("forest", 10, 20)])
    assert drill.preview("jump", at=at(20, 20)).estimate.needed == 7
    odds = odds_of(drill.game, Command("jump", {"at": at(20, 20)}), Effort(runs=0, samples=300))
    assert 0.5 < odds.expected_losses["r"] < 0.7
