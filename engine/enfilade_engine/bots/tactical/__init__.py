"""A bot that plays to win. It sees only its seat's view."""

from enfilade_engine.bots.tactical.choosing import tactical_bot

__all__ = ["tactical_bot"]
