"""The bots that can be asked for by name."""

from enfilade_engine.bots.random_bot import random_bot
from enfilade_engine.bots.situation import Bot
from enfilade_engine.bots.tactical import tactical_bot
from enfilade_engine.kernel import Refusal, suggestion

_BOTS: dict[str, Bot] = {"random": random_bot, "tactical": tactical_bot}


def bot_names() -> list[str]:
    return list(_BOTS)


def get_bot(name: str) -> Bot:
    if name not in _BOTS:
        raise Refusal("no-such-bot", f"There is no bot {name[:100]!r}. {suggestion(name, _BOTS)}")
    return _BOTS[name]
