"""Every registered ruleset joins this suite with all its scenarios."""

import subprocess
import sys
from hashlib import sha256

import msgspec
import pytest

from enfilade_engine import get_bot, new_game, play_out, ruleset_names, scenario_names
from enfilade_engine.testing import check_conformance

DIGEST = """
import sys, hashlib, msgspec
sys.path[:0] = {path!r}
from enfilade_engine import get_bot, new_game, play_out
game = play_out(new_game({name!r}, 5), get_bot("random"))
print(hashlib.sha256(msgspec.msgpack.encode(game.records)).hexdigest())
"""


@pytest.mark.parametrize("name", scenario_names())
def test_a_bot_game_conforms(name):
    game = check_conformance(name, seed=1, every=1 if name.endswith("/starter") else 23)
    assert game.result is not None


@pytest.mark.parametrize("ruleset", ruleset_names())
def test_a_game_depends_on_neither_hash_seed_nor_other_games(ruleset, monkeypatch):
    name, bot = f"{ruleset}/starter", get_bot("random")
    game, neighbour = new_game(name, 5), new_game(name, 6)
    while not game.result:
        play_out(neighbour, bot, most_commands=3)
        play_out(game, bot, most_commands=7)
    for hash_seed in ("1", "2"):
        monkeypatch.setenv("PYTHONHASHSEED", hash_seed)
        program = DIGEST.format(path=sys.path, name=name)
        elsewhere = subprocess.check_output([sys.executable, "-c", program], text=True).strip()
        assert elsewhere == sha256(msgspec.msgpack.encode(game.records)).hexdigest()
