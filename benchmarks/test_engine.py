import tomllib
from collections.abc import Generator
from contextlib import suppress
from functools import cache, partial
from random import Random

import pytest

from benchmarks.peers import catanatron_games
from enfilade_engine import (
    Situation,
    get_bot,
    load_scenario,
    new_game,
    open_game,
    parse_scenario,
    play_out,
    ruleset_names,
    scenario_text,
)
from enfilade_engine.kernel import Ground, Point, Table
from enfilade_engine.kernel.dice import KeyedDice
from enfilade_engine.kernel.table import GameOver
from enfilade_engine.scenarios.writing import as_toml

BOT = get_bot("random")
DICE = KeyedDice(bytes(32))


@cache
def lines():
    random = Random(1)
    return [
        [Point(random.randrange(60_000), random.randrange(60_000)) for _ in "ab"]
        for _ in range(2000)
    ]


def test_dice(rate):
    rate("dice", lambda: len(DICE.roll("", 0, 10_000, 6, "ordered")))


def test_sight(rate):
    """More lines than the terrain remembers, so none is answered from its cache."""
    terrain = new_game("one-page/starter", 1).table.terrain
    rate("sight lines", lambda: len([terrain.clear(a, b, bool) for a, b in lines()]))


def test_path_finding(rate):
    ground = Ground(
        new_game("one-page/starter", 1).table.terrain, lambda areas: None if areas else 1
    )
    rate("paths found", lambda: len([ground.find(a, b) for a, b in lines()[:200]]))


@pytest.mark.parametrize("ruleset", ruleset_names())
def test_attack(rate, ruleset):
    """The first twenty attacks that the bots make, each up to its first decision."""
    attacks, seed = [], 0
    while len(attacks) < 20:
        game = new_game(f"{ruleset}/starter", seed := seed + 1)
        assert seed < 100
        while game.decision and len(attacks) < 20:
            command = BOT(Situation(game))
            option = game.decision.option(command.verb)
            if option.verb.role == "attack" and option.trial:
                paused = open_game(game.secret, game.records)
                trial = paused.decision.option(command.verb).trial
                attacks.append((trial, paused.decision.accept(command), paused.state))
            game.submit(command)

    def resolve():
        for trial, answer, state in attacks:
            with suppress(GameOver):
                procedure = trial(Table(game.scenario, state.copy(), DICE), answer)
                if isinstance(procedure, Generator):
                    next(procedure, None)
        return len(attacks)

    rate(f"attacks: {ruleset}", resolve, rounds=20)


def commands_in(scenario, games):
    return sum(play_out(new_game(scenario, seed), BOT).version - 2 for seed in range(games))


@pytest.mark.parametrize("ruleset", ruleset_names())
def test_whole_games(race, ruleset):
    scenario = load_scenario(f"{ruleset}/starter")
    race(
        f"bot commands: {ruleset}",
        partial(commands_in, scenario, 15),
        "catanatron actions",
        catanatron_games(),
        target=0.3,
    )


def side_by_side(copies):
    """The one-page starter, repeated along a wider table."""
    starter = tomllib.loads(scenario_text("one-page/starter"))
    width = starter["table"]["width"]

    def repeated(items):
        return [shifted(item, copy) for copy in range(copies) for item in items]

    def shifted(item, copy):
        moved = {
            key: [item[key][0] + copy * width, *item[key][1:]]
            for key in ("at", "circle", "rectangle")
            if key in item
        }
        moved |= {
            key: [[x + copy * width, y] for x, y in item[key]]
            for key in ("polygon", "line")
            if key in item
        }
        return item | moved | ({"name": f"{item['name']} {copy}"} if "name" in item else {})

    starter["table"]["width"] *= copies
    starter |= {key: repeated(starter[key]) for key in ("terrain", "objectives")}
    for side in starter["sides"]:
        side["units"] = repeated(side["units"])
    return parse_scenario(as_toml(starter))


def test_scaling(race):
    large, small = (
        partial(commands_in, side_by_side(10), 2),
        partial(commands_in, side_by_side(1), 20),
    )
    race("commands at scale 10", large, "commands at scale 1", small, target=0.1)
