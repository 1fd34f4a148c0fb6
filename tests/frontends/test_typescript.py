import re
import shutil
import subprocess
from pathlib import Path

import pytest

from enfilade.v1.games_pb2 import STATUS_FINISHED
from enfilade_engine import ruleset_names
from tests.frontends.programs import require

ROOT = Path(__file__).parents[2]
EXAMPLE = Path("examples/typescript")


def run(folder, *command):
    done = subprocess.run(command, cwd=folder, capture_output=True, text=True, timeout=900)
    assert done.returncode == 0, done.stdout[-2000:] + done.stderr[-2000:]
    return done.stdout


@pytest.fixture(scope="module")
def example(tmp_path_factory):
    """Generated from proto/ and compiled afresh, in a copy."""
    require("node", "npm")
    root = tmp_path_factory.mktemp("typescript")
    shutil.copytree(ROOT / "proto", root / "proto", ignore=shutil.ignore_patterns("*_pb2*", "__*"))
    shutil.copytree(
        ROOT / EXAMPLE,
        root / EXAMPLE,
        ignore=shutil.ignore_patterns("node_modules", "dist", "generated"),
    )
    if (installed := ROOT / EXAMPLE / "node_modules").is_dir():
        (root / EXAMPLE / "node_modules").symlink_to(installed)
    else:
        run(root / EXAMPLE, "npm", "install", "--no-audit", "--no-fund")
    run(root / EXAMPLE, "npm", "run", "build")
    return root / EXAMPLE


@pytest.mark.parametrize("ruleset", ruleset_names())
def test_the_typescript_client_finishes_a_starter(example, server, client, ruleset):
    told = run(example, "node", "dist/play.js", server.address, f"{ruleset}/starter", "1")
    game_id = re.search(r"in game (\S+)", told)[1]
    (game,) = (game for game in client.games() if game.id == game_id)
    assert (game.ruleset, game.status) == (ruleset, STATUS_FINISHED)
    assert "The game ends" in told
