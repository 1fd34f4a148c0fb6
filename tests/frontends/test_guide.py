"""Runs the commands of docs/frontends.md as they are written."""

import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

from enfilade_engine import get_ruleset, ruleset_names
from tests.frontends.programs import require

ROOT = Path(__file__).parents[2]
GUIDE = (ROOT / "docs/frontends.md").read_text()
CLIENTS = (
    "service/enfilade_service/web/*",
    "service/enfilade_service/terminal/*.py",
    "service/enfilade_service/cli/play.py",
    "examples/typescript/*.ts",
)


def blocks(language):
    return re.findall(rf"^```{language}\n(.*?)^```$", GUIDE, re.MULTILINE | re.DOTALL)


@pytest.fixture(scope="module")
def environment(tmp_path_factory):
    """The guide's server, on ports of its own."""
    command = re.search(r"^\$ enfilade (serve .*)$", GUIDE, re.MULTILINE)[1]
    arguments = [*re.sub(r":\d+", ":0", command).split(), "--log-level", "error"]
    clean = {
        k: v
        for k, v in os.environ.items()
        if not k.startswith("ENFILADE_") and not k.lower().endswith("_proxy")
    }
    sources = os.pathsep.join(
        str(ROOT / name) for name in ("proto", "engine", "replays", "service")
    )
    with subprocess.Popen(
        [sys.executable, "-m", "enfilade_service", *arguments],
        cwd=tmp_path_factory.mktemp("server"),
        env=clean | {"PYTHONPATH": sources},
        stdout=subprocess.PIPE,
        text=True,
    ) as server:
        try:
            yield clean | {name: server.stdout.readline().split()[-1] for name in ("GRPC", "HTTP")}
        finally:
            server.terminate()


def run(environment, folder, *command):
    done = subprocess.run(command, cwd=folder, env=environment, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout[-1000:] + done.stderr
    return done.stdout


def test_the_commands_print_what_the_guide_says(environment, tmp_path):
    require("grpcurl", "curl", "jq")
    script = "".join(blocks("sh"))
    printed = run(environment, tmp_path, "bash", "-euo", "pipefail", "-c", script)
    promises = re.findall(r"^#> (.*)$", script, re.MULTILINE)
    assert len(promises) > 5
    for promise in promises:
        assert promise in printed
        printed = printed.partition(promise)[2]


def test_the_guides_client_finishes_a_game(environment, tmp_path):
    require("node")
    (tmp_path / "client.mjs").write_text("".join(blocks("js")))
    assert "The game ends" in run(environment, tmp_path, "node", "client.mjs")


@pytest.mark.parametrize("pattern", CLIENTS)
def test_no_client_names_a_ruleset_or_one_of_its_rules(pattern):
    rulesets = [re.sub("-", "[-_ ]?", name) for name in ruleset_names()]
    rules = [
        re.escape(rule) for name in ruleset_names() for rule in get_ruleset(name).vocabulary.rules
    ]
    files = sorted(ROOT.glob(pattern))
    assert files
    for file in files:
        assert not re.findall(
            rf"\b({'|'.join([*rulesets, *rules])})\b", file.read_text(), re.IGNORECASE
        ), file
