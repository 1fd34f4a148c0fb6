"""Bots: functions from a seat's situation to a command."""

from enfilade_engine.bots.registry import bot_names, get_bot
from enfilade_engine.bots.situation import Bot, Situation, play_move, play_out

__all__ = [
    "Bot",
    "Situation",
    "bot_names",
    "get_bot",
    "play_move",
    "play_out",
]
