"""How each mission is won and lost."""

import pytest

from enfilade_engine.rulesets.star_army import terms as t
from enfilade_engine.testing import at
from tests.rulesets.star_army.positions import (
    LASER,
    RIFLE,
    contact,
    mission,
    row,
    unit,
)


@pytest.mark.rule("SA-179")
def test_a_patrol_visits_three_sections_and_reports_back():
    drill = mission("patrol", unit("a", "ranger-soldier", (6, 30), leaders=1), markers=0)
    for seen, x in enumerate((18, 30), 1):
        assert len(drill.do("done").state[t.RECONNOITRED]) == seen
        assert len(drill.do("move", path=at(x, 30)).do("done").state[t.RECONNOITRED]) == seen
    drill.do("done").do("move", path=at(30, 14)).do("exit")
    assert (drill.game.result.winners, drill.game.result.reason) == (("red",), "patrol-reported")


@pytest.mark.rule("SA-179")
def test_leaving_early_fails_a_patrol():
    assert mission("patrol").do("withdraw").game.result.winners == ("blue",)


@pytest.mark.rule("SA-180")
def test_an_attack_clears_the_table():
    assert contact({"SA-145": [6, 6]}, "attack").do("done").game.result.reason == "table-cleared"


@pytest.mark.rule("SA-180")
@pytest.mark.parametrize(("leaving", "kills", "won"), [(3, 1, True), (2, 1, False), (4, 0, False)])
def test_an_attack_breaks_through_with_three_quarters(leaving, kills, won):
    drill = mission(
        "attack",
        unit("a", LASER, *row(4, 30, 10)),
        markers=0,
        theirs={"units": [unit("b", RIFLE, (10, 20), rep=1)]},
        dice={"SA-071": [5 * kills + 1], "SA-073": [1]},
    )
    drill.do("choose", choice="exit").do("fire", pieces=["a.1"]).do(
        "exit", pieces=[f"a.{n + 1}" for n in range(leaving)]
    )
    assert bool(drill.game.result or drill.do("done").game.result) == (won or leaving == 4)
    assert (drill.game.result is not None and drill.game.result.winners == ("red",)) == won


@pytest.mark.rule("SA-182")
def test_a_defence_deploys_in_the_near_sections_and_fails_to_one_exit():
    drill = mission(
        "defend",
        unit("a", LASER),
        markers=0,
        theirs={"units": [unit("b", RIFLE, (3, 4))]},
        dice={"SA-180": [6]},
        always={"SA-181": [1]},
    )
    assert drill.refused("deploy", at=at(30, 12.1)).rule == "SA-182"
    assert drill.do("deploy", at=at(30, 12)).finish().game.result.reason == "line-breached"


@pytest.mark.rule("SA-179")
@pytest.mark.parametrize(("y", "leaders", "seen"), [(29.5, 1, (2,)), (29.4, 1, ()), (33, 0, ())])
def test_only_a_leader_within_six_inches_reconnoitres(y, leaders, seen):
    drill = mission("patrol", unit("a", LASER, (18, y), leaders=leaders), markers=0)
    assert drill.do("done").state[t.RECONNOITRED] == seen


@pytest.mark.rule("SA-182")
def test_a_defence_is_won_when_the_last_marker_is_gone():
    result = contact({"SA-145": [6, 6]}, "defend").do("done").game.result
    assert (result.winners, result.reason) == (("red",), "line-held")
