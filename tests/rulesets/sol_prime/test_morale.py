import pytest

from enfilade_engine.rulesets.sol_prime import terms as t
from enfilade_engine.testing import at
from tests.rulesets.sol_prime.positions import (
    HULK,
    ROCKETS,
    TANK,
    area,
    battle,
    can,
    duel,
    go,
    harm,
    kill,
    mistake,
    unit,
)

COPSE = area("woods", 49, 9, 2, 2)


def under_fire(count, *losses, **keys):
    """Red's tanks destroy so many of blue's trucks, one at a time."""
    red = unit("a", TANK, *((44 + 2 * n, 10) for n in range(6)))
    blue = unit("b", "truck", *((44 + 2 * n, 15) for n in range(count)), **keys.pop("b", {}))
    drill = go(battle(red, blue, **keys), "a")
    for n in losses:
        kill(drill, 6, piece=f"a.{n}", target=f"b.{n}")
    return drill


def reaction(face, **keys):
    return (
        duel(ROCKETS, HULK, 10, always={"SP-35": [face], "SP-33": [1]}, **keys)
        .do("fire", target="b.1")
        .do("defend")
    )


@pytest.mark.rule("SP-69")
@pytest.mark.parametrize(
    ("morale", "number"), [("guard", 1), ("elite", 2), ("veteran", 3), ("green", 4), ("militia", 5)]
)
def test_a_stand_fails_at_or_under_its_number(morale, number):
    assert [
        reaction(face, b={"morale": morale}).rolls("SP-35")[0].result
        for face in (number, number + 1)
    ] == [0, 1]


@pytest.mark.rule("SP-69")
def test_a_near_leader_and_cover_help_a_stand():
    for x, expected in ((54, {"leader": 2}), (54.1, {})):
        assert (
            reaction(1, foes=[unit("c", "infantry", (x, 20), leader=True)]).modifiers("SP-35")
            == expected
        )
    assert reaction(1, terrain=[area("fieldworks", 49, 19, 2, 2)]).modifiers("SP-35") == {
        "cover": 1
    }


@pytest.mark.rule("SP-70")
@pytest.mark.parametrize(
    ("enemy", "apart", "tests"),
    [(TANK, 20, 1), (TANK, 20.1, 0), ("infantry", 10, 1), ("infantry", 10.1, 0), (HULK, 5, 0)],
)
def test_advancing_near_the_enemy_takes_a_test(enemy, apart, tests):
    assert len(duel(TANK, enemy, apart).do("move", path=at(50, 11)).rolls("SP-70")) == tests
    assert not duel(TANK, enemy, apart).do("move", path=at(50, 9)).rolls("SP-70")


@pytest.mark.rule("SP-70")
def test_failing_to_advance_leaves_fire_and_retreat():
    drill = duel(TANK, TANK, 10, always={"SP-70": [3]}).do("move", path=at(50, 11))
    assert drill.piece("a.1").at == at(50, 10)
    assert drill.refused("move", path=at(50, 11)).rule == "SP-70"
    assert [can(drill, verb) for verb in ("overwatch", "assault", "fire")] == [False, False, True]
    assert drill.do("move", path=at(50, 9)).piece("a.1").at == at(50, 9)


@pytest.mark.rule("SP-71")
def test_failing_to_leave_cover_leaves_fire_and_overwatch():
    drill = duel(TANK, TANK, 10, terrain=[COPSE], always={"SP-71": [2]}).do("move", path=at(50, 8))
    assert [can(drill, verb) for verb in ("move", "fire")] == [False, True]
    assert drill.do("overwatch").piece("a.1")[t.OVERWATCH]
    assert duel(TANK, TANK, 10, terrain=[COPSE], always={"SP-71": [3]}).do(
        "move", path=at(50, 8)
    ).piece("a.1").at == at(50, 8)
    assert not duel(TANK, TANK, 10, terrain=[COPSE]).do("move", path=at(50, 9.5)).rolls("SP-71")
    assert not duel(TANK, TANK, 25, terrain=[COPSE]).do("move", path=at(50, 8)).rolls("SP-71")


@pytest.mark.rule("SP-72")
def test_failing_to_go_on_overwatch_compels_fire():
    drill = duel(TANK, TANK, 10, always={"SP-72": [3]}).do("overwatch")
    assert (drill.piece("a.1")[t.OVERWATCH], drill.verbs) == (False, ["fire"])
    assert drill.refused("done").rule == "SP-72"
    assert drill.preview("fire", **drill.decision.default.arguments).legal
    assert not duel(TANK, TANK, 20.1).do("overwatch").rolls("SP-72")


@pytest.mark.rule("SP-73")
@pytest.mark.parametrize(
    ("count", "losses", "tests"), [(5, 2, 0), (5, 3, 1), (5, 4, 2), (4, 1, 0), (4, 2, 1)]
)
def test_each_loss_after_a_fifth_takes_a_test(count, losses, tests):
    assert len(under_fire(count, *range(1, losses + 1)).rolls("SP-73")) == tests


@pytest.mark.rule("SP-69")
@pytest.mark.rule("SP-73")
def test_a_platoon_is_shaken_and_then_routs():
    drill = under_fire(4, 1, 2, dice={"SP-73": [3, 5]})
    assert (drill.unit("b")[t.SHAKEN], harm(drill, "b.4")) == (True, "none")
    kill(drill, 6, piece="a.3", target="b.3")
    assert (drill.modifiers("SP-73"), harm(drill, "b.4")) == ({"shaken": -2}, "routed")


@pytest.mark.rule("SP-74")
@pytest.mark.parametrize(("face", "shaken"), [(6, False), (5, True)])
def test_rallying_takes_the_whole_activation(face, shaken):
    drill = go(under_fire(4, 1, 2, dice={"SP-73": [3], "SP-74": [face]}), "b").do("rally")
    assert (drill.unit("b")[t.SHAKEN], can(drill, "move", "b.3")) == (shaken, False)
    drill = go(under_fire(4, 1, 2, dice={"SP-73": [3]}), "b").do("turn", piece="b.3", facing=0)
    assert drill.refused("rally").rule == "SP-74"


@pytest.mark.rule("SP-75")
@pytest.mark.parametrize(
    ("count", "leader", "expected"), [(2, "a", {"leader": 2, "cover": 1}), (3, "c", {})]
)
def test_a_platoon_needs_its_own_leader_and_half_its_stands_in_cover(count, leader, expected):
    red = [
        unit("a", TANK, *((50 + 2 * n, 10) for n in range(count)), leader=leader == "a"),
        unit("c", "infantry", (50, 8), leader=leader == "c"),
    ]
    drill = go(battle(red, unit("b", TANK, (50, 20)), terrain=[COPSE]), "a")
    assert drill.do("overwatch").modifiers("SP-72") == expected


@pytest.mark.rule("SP-76")
@pytest.mark.parametrize(("face", "leaders"), [(3, [0, 0]), (4, [1, 0])])
def test_a_leader_may_survive_his_stand(face, leaders):
    drill = under_fire(3, 1, b={"leader": True}, dice={"SP-76": [face]})
    assert [drill.piece(key)[t.LEADERS] for key in ("b.2", "b.3")] == leaders


@pytest.mark.rule("SP-76")
def test_a_player_has_one_leader_who_may_join_a_touching_stand():
    assert "SP-76" in mistake([unit("a", TANK, leader=True), unit("c", TANK, leader=True)])
    drill = go(battle(unit("a", TANK, (50, 10), (51, 10), (48, 10), leader=True)), "a")
    assert drill.choices("transfer-leader", piece="a.1") == ["a.2"]
    assert [drill.do("transfer-leader").piece("a.2")[t.LEADERS], drill.piece("a.1")[t.LEADERS]] == [
        1,
        0,
    ]
