"""The examples in the manual work."""

import re
from pathlib import Path

import pytest

from enfilade_engine import get_bot, new_game, parse_scenario, play_out

ROOT = Path(__file__).parents[2]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]


def blocks(page, language):
    return re.findall(rf"```{language}\n(.*?)```", (ROOT / "docs" / page).read_text(), re.DOTALL)


def test_the_python_examples(client, capsys):
    for example in blocks("api.md", "python"):
        exec(example.replace("127.0.0.1:50051", client.server.address), {})
    said = capsys.readouterr().out
    assert "That path costs 11 of 6 allowed." in said
    assert "Anvil 1 (Sergeant) moves 6 cm to (20, 15)" in said
    assert said.endswith("True\n")


def test_the_example_scenario_is_played_to_its_end():
    (text,) = blocks("scenarios.md", "toml")
    assert play_out(new_game(parse_scenario(text), 1), get_bot("random")).result


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    links = re.findall(r"\]\((?!https?:|#)([^)#]+)", page.read_text())
    assert [link for link in links if not (page.parent / link).exists()] == []
