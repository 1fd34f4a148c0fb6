import pytest

from enfilade_replays import write_replay
from tests.browser_fixtures import browser  # noqa: F401
from tests.replays.games import bot_game
from tests.service.conftest import enfilade, quiet_logs  # noqa: F401


@pytest.fixture
def file(tmp_path):
    write_replay(bot_game(), tmp_path / "game.msgpack")
    return tmp_path / "game.msgpack"


@pytest.fixture
def folder(tmp_path):
    """Two games that roll to activate, and one that stops before any unit does."""
    (tmp_path / "games" / "old").mkdir(parents=True)
    for name, game in {"a": bot_game(1), "b": bot_game(2, 10), "old/c": bot_game(3, 0)}.items():
        write_replay(game, tmp_path / "games" / f"{name}.msgpack")
    return tmp_path / "games"
