"""Beginning a game, or taking one up from its log, under the installed rulesets."""

from collections.abc import Sequence

from enfilade_engine.kernel.dice import secret_from_seed
from enfilade_engine.kernel.game import Game
from enfilade_engine.kernel.plans import Scenario
from enfilade_engine.kernel.records import Record
from enfilade_engine.rulesets import get_ruleset
from enfilade_engine.scenarios import load_scenario


def new_game(scenario: Scenario | str, seed: int) -> Game:
    """A started sandbox game of a scenario, or of the built-in one with that name."""
    scenario = load_scenario(scenario) if isinstance(scenario, str) else scenario
    game = Game.create(get_ruleset(scenario.ruleset), scenario, secret_from_seed(seed))
    game.start()
    return game


def open_game(secret: bytes, records: Sequence[Record]) -> Game:
    setup = records[0].setup
    assert setup is not None
    return Game(get_ruleset(setup.ruleset), secret, records)
