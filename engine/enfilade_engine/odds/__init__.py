"""Odds, found by running the real rules over the dice that could fall."""

from enfilade_engine.odds.chances import Chance
from enfilade_engine.odds.commands import odds_of
from enfilade_engine.odds.effects import Effect
from enfilade_engine.odds.matchups import Force, Matchup, matchup_odds
from enfilade_engine.odds.reckoning import Effort, Odds, Outcome, RollOdds

__all__ = [
    "Chance",
    "Effect",
    "Effort",
    "Force",
    "Matchup",
    "Odds",
    "Outcome",
    "RollOdds",
    "matchup_odds",
    "odds_of",
]
