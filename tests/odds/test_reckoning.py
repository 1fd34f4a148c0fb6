from collections import Counter
from fractions import Fraction
from itertools import count

import pytest
from msgspec.structs import replace

from enfilade_engine import (
    Command,
    Refusal,
    Situation,
    get_bot,
    load_scenario,
    new_game,
    odds_of,
    parse_scenario,
    ruleset_names,
)
from enfilade_engine.kernel.enumeration import (
    TooManyOutcomesError,
    enumerate_outcomes,
    spread_outcomes,
)
from enfilade_engine.odds import Effort, Matchup, commands, matchup_odds
from enfilade_engine.odds.trials import scenario_known_to
from tests.odds.matchups import force
from tests.rulesets.one_page.positions import battle, duel, unit
from tests.rulesets.railgun import positions as railgun

VOLLEY = Matchup("one-page", force("gunner:3"), force("trooper:9"), 10_000)
SLIGHT = Effort(runs=60, samples=10)


def test_too_many_outcomes_are_sampled_and_labelled_with_an_interval():
    exact, sampled = matchup_odds(VOLLEY), matchup_odds(VOLLEY, Effort(runs=5, samples=300))
    assert (exact.exact, sampled.exact, sampled.samples) == (True, False, 300)
    truth, guess = (odds.chance(lambda o: o.lost("target")) for odds in (exact, sampled))
    low, high = guess.interval
    assert low < truth.value < high < low + 0.12
    assert truth.interval == (float(truth), float(truth))
    assert matchup_odds(VOLLEY, Effort(runs=5, samples=300)) == sampled


def test_a_clock_cuts_the_work_short():
    ticks = count()
    odds = matchup_odds(VOLLEY, Effort(clock=lambda: next(ticks), seconds=20))
    assert odds.samples == 10 + 19


def test_a_hopeless_enumeration_is_given_up_long_before_its_budget():
    runs = []

    def twenty_rolls(dice):
        runs.append([dice.roll("X", 0, 1, 6, "sum") for _ in range(20)])

    with pytest.raises(TooManyOutcomesError):
        enumerate_outcomes(twenty_rolls, 20_000)
    assert len(runs) == 50


def test_rerolling_without_end_is_given_up():
    def until_a_six(dice):
        while dice.roll("X", 0, 1, 6, "sum") != (6,):
            pass

    with pytest.raises(TooManyOutcomesError):
        enumerate_outcomes(until_a_six)
    assert spread_outcomes(until_a_six, 3) == [None] * 3


def test_a_spread_sample_runs_each_outcome_once_and_in_proportion():
    runs = []

    def hit_then_wound(dice):
        runs.append(dice)
        return sum(
            dice.roll("X", 0, 1, 6, [face > needed for face in range(1, 7)])[0] > needed
            for needed in (3, 4)
        )

    assert Counter(spread_outcomes(hit_then_wound, 12)) == {0: 4, 1: 6, 2: 2}
    assert len(runs) == 4


def test_odds_leave_the_game_and_its_dice_alone():
    drill = duel("gunner", "trooper", 10)
    before, version = drill.state.copy(), drill.game.version
    # The drill has no dice scripted for this, so any use of them would fail.
    odds = odds_of(drill.game, Command("fire", {"target": "b"}))
    assert odds.rolls[0].results["3 passed"].value == Fraction(1, 8)
    assert (drill.state, drill.game.version, drill.table.emitted) == (before, version, [])


def test_an_illegal_command_is_refused():
    with pytest.raises(Refusal, match="not a legal target"):
        odds_of(duel("gunner", "trooper", 10).game, Command("fire", {"target": "c"}))


def test_a_test_in_the_middle_of_a_step_has_odds():
    task = {"name": "hack", "at": [50, 10], "needs": 5}
    drill = battle(unit("a", "militia", (50, 10)), actions=[task]).do("aim")
    odds = odds_of(drill.game, Command("perform", {"site": "site.1"}))
    assert odds.chance(lambda o: any(e.kind == "lifted" for e in o.effects)).value == Fraction(1, 3)


def test_a_hidden_unit_does_not_change_the_odds():
    def barrage(place):
        red = [railgun.unit("Seen", "phalanx", (20, 30)), railgun.unit("Lurker", "militia", place)]
        blue = [railgun.unit("Gun", "athena", (20, 60)), railgun.unit("Eye", "phalanx", (20, 50))]
        wood = railgun.area("light-woods", 20.3, 25, 30, 10)
        game = new_game(
            parse_scenario(railgun.scenario(red, blue, terrain=[wood], hidden_units=True)), 1
        )
        while game.pending().kind != "artillery":
            game.submit(game.pending().default)
        assert "lurker.1" not in game.view("blue").pieces
        return odds_of(game, Command("barrage", {"piece": "gun.1", "at": (20_000, 30_000)}))

    under_the_template = barrage((20.6, 30))
    assert under_the_template == barrage((40, 30))
    assert under_the_template.chance(lambda outcome: outcome.gained("seen", "pinned")).value


def test_a_trial_cannot_read_another_sides_plans():
    scenario = load_scenario("railgun/starter")
    own, other = scenario.sides
    known = scenario_known_to(
        replace(scenario, sides=(own, replace(other, orbital_strikes=2))), own.id
    )
    assert known.sides[0] == own
    assert (known.sides[1].id, known.sides[1].units, known.sides[1].orbital_strikes) == (
        other.id,
        (),
        0,
    )


@pytest.mark.parametrize("ruleset", ruleset_names())
def test_every_trial_runs_on_a_view_and_misses_nothing_of_the_scenario(ruleset, monkeypatch):
    game, found = new_game(f"{ruleset}/starter", 3), 0
    while (decision := game.decision) and found < 12:
        command = get_bot("random")(Situation(game))
        if decision.option(command.verb).trial:
            odds, found = odds_of(game, command, SLIGHT), found + 1
            assert odds.chance(lambda outcome: True).value == 1
            with monkeypatch.context() as patched:
                patched.setattr(commands, "scenario_known_to", lambda scenario, side: scenario)
                assert odds_of(game, command, SLIGHT) == odds
        game.submit(command)
    assert found


@pytest.mark.parametrize(
    ("matchup", "said"),
    [
        (
            Matchup("railgun", force("phalanx"), force("peltast"), 10_000),
            "before the quality check",
        ),
        (
            Matchup("sol-prime", force("medium-tank"), force("light-tank"), 5000, verb="assault"),
            "reach contact through any Overwatch fire",
        ),
        (
            Matchup("sol-prime", force("missile-carrier"), force("light-tank"), 10_000),
            "declines to react (missile",
        ),
        (
            Matchup("star-army", force("star-army-soldier"), force("star-army-soldier"), 10_000),
            "before the reaction tests",
        ),
        (
            Matchup(
                "star-army",
                force("star-army-soldier"),
                force("star-army-soldier"),
                5000,
                verb="charge",
            ),
            "in reply is counted",
        ),
    ],
)
def test_odds_say_what_they_pass_over_or_leave_out(matchup, said):
    assert any(said in sentence for sentence in matchup_odds(matchup, SLIGHT).assumptions)


@pytest.mark.parametrize(
    ("terms", "problem"),
    [
        ({"verb": "fier"}, "'fier' is not an attack.*fire"),
        ({"verb": "fire", "arguments": {"weapon": "sling"}}, "'sling' is not a legal weapon"),
    ],
)
def test_a_matchup_names_the_word_that_is_wrong(terms, problem):
    with pytest.raises(Refusal, match=problem):
        matchup_odds(Matchup("railgun", force("phalanx"), force("peltast"), 10_000, **terms))
