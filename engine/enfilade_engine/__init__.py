"""The pure engine: commands in, events out. Rulesets are written with `enfilade_engine.kernel`."""

from enfilade_engine.bots import Bot, Situation, get_bot, play_move, play_out
from enfilade_engine.games import new_game, open_game
from enfilade_engine.kernel import (
    Command,
    Decision,
    Point,
    Refusal,
    Result,
    Ruleset,
    Scenario,
    State,
)
from enfilade_engine.kernel.game import Game
from enfilade_engine.kernel.records import Record
from enfilade_engine.kernel.state import REFEREE, SPECTATOR
from enfilade_engine.odds import Odds, odds_of
from enfilade_engine.rulesets import get_ruleset, ruleset_names
from enfilade_engine.scenarios import (
    ScenarioError,
    load_scenario,
    parse_scenario,
    scenario_names,
    scenario_text,
)

__all__ = [
    "REFEREE",
    "SPECTATOR",
    "Bot",
    "Command",
    "Decision",
    "Game",
    "Odds",
    "Point",
    "Record",
    "Refusal",
    "Result",
    "Ruleset",
    "Scenario",
    "ScenarioError",
    "Situation",
    "State",
    "get_bot",
    "get_ruleset",
    "load_scenario",
    "new_game",
    "odds_of",
    "open_game",
    "parse_scenario",
    "play_move",
    "play_out",
    "ruleset_names",
    "scenario_names",
    "scenario_text",
]
