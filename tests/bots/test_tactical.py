import pytest

from enfilade_engine import (
    Command,
    Situation,
    get_bot,
    load_scenario,
    new_game,
    parse_scenario,
    play_move,
    play_out,
    ruleset_names,
)
from enfilade_engine.bots.tactical import doctrines, tactical_bot
from enfilade_engine.kernel import distance, events
from enfilade_engine.testing import at
from tests.rulesets.one_page.positions import area, battle, unit
from tests.rulesets.railgun import positions as railgun


def choice(game):
    return tactical_bot(Situation(game))


def railgun_game(red, blue, kind, **keys):
    """At the first decision of that kind."""
    game = new_game(parse_scenario(railgun.scenario(red, blue, **keys)), 1)
    while game.pending().kind != kind:
        game.submit(game.pending().default)
    return game


@pytest.mark.parametrize("ruleset", ruleset_names())
def test_it_plays_each_starter_to_its_end_and_thinking_changes_nothing(ruleset):
    game = new_game(f"{ruleset}/starter", 1)
    side, roles = game.scenario.sides[0].id, set()
    while decision := game.decision:
        if decision.side != side:
            play_move(game, get_bot("random"))
            continue
        before = game.view(side).copy()
        command = choice(game)
        assert game.view(side) == before
        roles.add(decision.option(command.verb).verb.role)
        game.submit(command)
    assert {"move", "attack"} <= roles


def test_it_beats_the_random_bot_in_most_games():
    scenario, wins = load_scenario("one-page/starter"), 0
    for seed in range(8):
        own, other = ("red", "blue") if seed % 2 else ("blue", "red")
        game = play_out(new_game(scenario, seed), {own: tactical_bot, other: get_bot("random")})
        wins += own in game.result.winners
    assert wins >= 6


def test_it_plays_a_ruleset_that_it_has_no_doctrine_for(monkeypatch):
    monkeypatch.setattr(doctrines, "_DOCTRINES", {})
    game = play_out(
        new_game("one-page/starter", 1), {"red": tactical_bot, "blue": lambda s: s.decision.default}
    )
    assert game.result.winners == ("red",)


def test_it_shoots_at_the_target_that_the_odds_favour():
    targets = [unit("armoured", "power-trooper", (48, 30)), unit("exposed", "militia", (56, 32))]
    drill = battle(
        unit("a", "gunner", (50, 10), training="veteran"),
        targets,
        terrain=[area("bunker", 48, 8.5, 4, 3)],
    )
    assert choice(drill.game).arguments == {"target": "exposed"}


def test_it_steps_into_cover_under_fire():
    guns = unit("b", "gunner", (48, 40), (50, 40), (52, 40), training="elite")
    drill = battle(unit("a", "sniper", (50, 10)), guns, terrain=[area("building", 53, 9, 3, 3)])
    play_move(drill.game, tactical_bot)
    (building,) = drill.state.areas.values()
    assert building.outline.contains(drill.piece("a.1").at)


def test_it_takes_the_objective_in_time():
    drill = battle(
        unit("a", "militia", (20, 10)), objectives=[{"name": "well", "at": [8, 25]}], turn_limit=2
    )
    play_out(drill.game, {"red": tactical_bot, "blue": lambda s: s.decision.default})
    assert drill.game.result.winners == ("red",)
    assert distance(drill.piece("a.1").at, at(8, 25)) <= 3750


def test_it_shells_the_thickest_of_the_enemy():
    red = [
        railgun.unit("Lone", "militia", (30, 45)),
        railgun.unit("Crowd", "militia", (20, 40), (20.5, 40), (20, 40.5)),
    ]
    blue = [railgun.unit("Gun", "athena", (25, 70)), railgun.unit("Eye", "hummer", (25, 50))]
    command = choice(railgun_game(red, blue, "artillery"))
    assert command.verb == "barrage"
    assert distance(command.arguments["at"], at(20, 40)) <= 500


@pytest.mark.parametrize(("enemy_at", "verb"), [((20, 28), "disembark"), ((20, 150), "move")])
def test_troops_ride_until_they_are_near_the_enemy(enemy_at, verb):
    red = [railgun.unit("Bus", "dragoon", (20, 20)), railgun.unit("Foot", "militia", aboard="Bus")]
    game = railgun_game(red, [railgun.unit("B", "phalanx", enemy_at)], "move", posts=False)
    assert choice(game).verb == verb


def test_a_hidden_enemy_does_not_change_its_mind():
    def first_move(place):
        blue = [
            railgun.unit("Seen", "phalanx", (40, 45)),
            railgun.unit("Lurker", "armoured-missiles", place),
        ]
        wood = railgun.area("light-woods", 0, 28, 35, 6)
        game = railgun_game(
            [railgun.unit("A", "phalanx", (20, 20))],
            blue,
            "move",
            terrain=[wood],
            hidden_units=True,
        )
        assert "lurker.1" not in game.view("red").pieces
        return choice(game)

    assert first_move((20, 30)) == first_move((2, 30))


def test_a_situation_recalls_only_the_events_that_its_side_was_shown():
    blue = [railgun.unit("Lurker", "militia", (20, 30))]
    wood = railgun.area("light-woods", 0, 28, 35, 6)
    game = railgun_game(
        [railgun.unit("A", "phalanx", (20, 20))], blue, "move", terrain=[wood], hidden_units=True
    )
    game.submit(Command("move", {"piece": "a.1", "path": at(20, 19), "then": "go-on"}))
    while game.pending().side != "red":
        game.submit(game.pending().default)
    seen = list(Situation(game).seen_events())
    subjects = [subject for event in seen for subject in event.about()]
    assert "a.1" in subjects
    assert "lurker.1" not in subjects
    assert isinstance(seen[-1], events.TableLaid)
