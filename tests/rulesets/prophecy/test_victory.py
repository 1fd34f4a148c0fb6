import pytest

from enfilade_engine.kernel import ONE
from enfilade_engine.rulesets.prophecy import terms as t
from enfilade_engine.testing import at
from tests.rulesets.prophecy.positions import (
    area,
    areas,
    battle,
    begin_round,
    duel,
    order,
    reach,
    unit,
    wound,
)


def outcome(drill):
    result = drill.game.result
    return result and (result.winners, result.reason)


def four(stem, y, count=4):
    """Each unit is a company, so that the battalion stands while any does."""
    return [unit(f"{stem}{i}", at=(40 + 6 * i, y), company=f"{stem}{i}") for i in range(count)]


def after_losing(drill, *keys, models=5):
    for key in keys:
        wound(drill, key, models)
    return begin_round(drill, drill.state[t.ROUND] + 1)


@pytest.mark.rule("PW-110")
@pytest.mark.parametrize(
    ("face", "mission", "attacker"),
    [
        (1, "destroy", ""),
        (2, "raze", "red"),
        (3, "raze", "blue"),
        (4, "attack", "red"),
        (5, "attack", "blue"),
        (6, "convoy", "blue"),
        (7, "convoy", "red"),
        (8, "defectors", "red"),
        (9, "defectors", "blue"),
        (10, "breakout", ""),
    ],
)
def test_the_ten_scenarios_and_what_they_need(face, mission, attacker):
    drill = duel(mission="random", random_terrain=True, dice={"PW-110": [face]})
    assert (drill.state[t.MISSION], drill.state[t.ATTACKER]) == (mission, attacker)
    assert (len(areas(drill, "urban")) >= 5) == (mission in ("raze", "defectors"))
    assert [road.outline.centre for road in areas(drill, "road")] == [at(50, 50)] * (
        mission == "convoy"
    )


@pytest.mark.rule("PW-110")
def test_an_encounter_is_won_by_destroying_three_quarters():
    drill = battle(four("r", 10), four("b", 90), mission="destroy")
    assert outcome(after_losing(drill, "b0", "b1")) is None
    assert outcome(after_losing(drill, "b2")) == (("red",), "objective")


def razing(towns, turn_limit=9):
    terrain = [area("urban", 44 + 4 * i, 14, 2, 2, name=f"town {i}") for i in range(towns)]
    return battle(
        unit("a", at=(50, 10)),
        mission="raze",
        attacker="red",
        terrain=terrain,
        turn_limit=turn_limit,
    )


def raze(drill, town, rounds):
    for round_ in rounds:
        order(begin_round(drill, round_), "fire", "raze", 1, unit="a", feature=town)
    return drill


@pytest.mark.rule("PW-110")
def test_the_razer_must_flatten_every_town_and_the_protector_keep_half():
    drill = raze(razing(1), "town-0", (1, 3))
    assert outcome(drill) is None
    assert outcome(raze(drill, "town-0", (5,))) == (("red",), "objective")
    assert outcome(raze(razing(2, 3), "town-0", (1, 3, 5)).finish()) == (("blue",), "turn-limit")
    most = raze(raze(razing(3, 6), "town-0", (1, 3, 5)), "town-1", (7, 9, 11))
    assert outcome(most.finish()) == ((), "turn-limit")


@pytest.mark.rule("PW-111")
@pytest.mark.parametrize(
    ("depleted", "expected"),
    [(2, (("blue",), "turn-limit")), (3, ((), "turn-limit")), (4, (("red",), "objective"))],
)
def test_a_defender_must_keep_half_its_units_until_the_rolled_time(depleted, expected):
    drill = battle(
        unit("a", at=(50, 10)),
        four("b", 90),
        mission="attack",
        attacker="red",
        dice={"PW-111": [1, 2]},
    )
    assert drill.game.view("blue").turn_limit == 7
    after_losing(drill, *[f"b{i}" for i in range(depleted)], models=3).finish()
    assert (outcome(drill), drill.state[t.ROUND]) == (expected, 1 if depleted == 4 else 14)


@pytest.mark.rule("PW-112")
def test_a_convoy_wins_by_getting_half_off_and_loses_with_three_quarters_destroyed():
    def convoy():
        return battle(four("r", 92), four("b", 50), mission="convoy", attacker="red")

    drill = convoy().do("exit", unit="r0")
    assert outcome(reach(drill, "movement", 3)) is None
    assert outcome(begin_round(drill.do("exit", unit="r3"), 4)) == (("red",), "objective")
    assert outcome(after_losing(convoy(), "r0", "r1", "r2")) == (("blue",), "objective")
    undeployed = [unit(name, company=name) for name in "ac"]
    assert battle(undeployed, mission="convoy", attacker="red").decision.kind == "deploy"


def hunt(attacker, **keys):
    woods = [
        area("light-woods", 47, 4, 3, 2, name="west"),
        area("light-woods", 51, 4, 3, 2, name="east"),
    ]
    return battle(
        unit("a", at=(50, 3.9), mobility="walker"),
        mission="defectors",
        attacker=attacker,
        terrain=woods,
        **keys,
    )


def search(drill, round_, feature, face):
    return order(begin_round(drill, round_), "fire", "search", face, unit="a", feature=feature)


@pytest.mark.rule("PW-113")
def test_the_rescuer_searches_each_feature_in_turn_and_escorts_two_home():
    drill = search(hunt("red"), 1, "west", 2)
    assert "exit" not in begin_round(drill, 3).verbs
    assert reach(drill, "fire").choices("search", unit="a") == ["east"]
    search(search(drill, 3, "east", 1), 5, "east", 1)
    assert outcome(begin_round(reach(drill, "movement", 7).do("exit", unit="a"), 8)) == (
        ("red",),
        "objective",
    )


@pytest.mark.rule("PW-113")
def test_the_hunter_must_kill_all_three():
    drill = search(search(hunt("blue"), 1, "west", 1), 3, "east", 1)
    assert outcome(begin_round(drill, 5)) is None
    assert outcome(begin_round(search(drill, 5, "west", 1), 6)) == (("red",), "objective")


@pytest.mark.rule("PW-114")
def test_a_breakout_needs_three_units_in_five_off_the_far_edge():
    red = [*four("r", 92), unit("slow", at=(50, 91), company="slow")]
    drill = battle(red, unit("b", at=(9, 50)), mission="breakout")
    assert drill.choices("exit") == ["r0", "r1", "r2", "r3"]
    assert outcome(reach(drill.do("exit", unit="r0").do("exit", unit="r1"), "movement", 3)) is None
    assert outcome(begin_round(drill.do("exit", unit="r2"), 4)) == (("red",), "objective")


def companies(**keys):
    red, blue = (
        [unit(f"{stem}{i}", at=(40 + 6 * i, y)) for i in range(3)]
        for stem, y in (("r", 10), ("b", 90))
    )
    return battle(red, blue, **keys)


@pytest.mark.rule("PW-115")
@pytest.mark.rule("PW-72")
def test_the_first_side_wholly_demoralised_loses():
    assert outcome(after_losing(companies(), "b0", "b1", models=3)) == (("red",), "demoralisation")
    assert outcome(after_losing(companies(), "b0", "b1", "r0", "r1", models=3)) == (
        (),
        "demoralisation",
    )


@pytest.mark.rule("PW-115")
def test_fighting_on_ends_when_every_unit_is_depleted():
    drill = companies(options="fight_on")
    assert outcome(after_losing(drill, "b0", "b1", models=3)) is None
    assert outcome(after_losing(drill, "b2", models=3)) == (("red",), "depletion")


@pytest.mark.rule("PW-115")
def test_a_draw_needs_both_sides():
    assert outcome(companies(options="agreed_draws").do("offer-draw").do("decline")) is None
    assert outcome(companies(options="agreed_draws").do("offer-draw").do("accept-draw")) == (
        (),
        "agreement",
    )


@pytest.mark.rule("PW-116")
@pytest.mark.parametrize(
    ("worth", "lost", "scores", "winners"),
    [
        (50, {}, (50, 0), ()),
        (50, {"b0": 3}, (62.5, -25), ("red",)),
        (10, {"b0": 5}, (35, -37.5), ("red",)),
        (10, {"b0": 5, "r1": 5}, (-2.5, -12.5), ()),
    ],
)
def test_a_score_must_be_positive_and_more_than_fifty_ahead(worth, lost, scores, winners):
    drill = companies(
        options="scoring",
        turn_limit=1,
        objectives=[{"name": "hill", "at": (40, 10), "points": worth}],
    )
    for key, models in lost.items():
        wound(drill, key, models)
    result = drill.finish().game.result
    assert (result.winners, result.scores) == (
        winners,
        {"red": scores[0] * ONE, "blue": scores[1] * ONE},
    )


def test_the_tie_break_gives_a_timed_out_game_to_the_higher_score():
    assert outcome(wound(companies(turn_limit=1), "b0", 3).finish()) == ((), "turn-limit")
    assert outcome(wound(companies(turn_limit=1, options="tie_break"), "b0", 3).finish()) == (
        ("red",),
        "tie-break",
    )
