"""What a release offered is still there. docs/regression.md says how to add to the lists."""

import re

import pytest

from enfilade_engine import get_ruleset, new_game, parse_scenario, ruleset_names
from recording import names
from recording.names import RELEASED, declared_names, listed_names, lost_names

each_ruleset = pytest.mark.parametrize("ruleset", ruleset_names())


@each_ruleset
def test_no_released_name_is_gone(ruleset):
    assert lost_names(ruleset) == []


@each_ruleset
def test_every_declared_name_is_listed(ruleset):
    assert sorted(declared_names(ruleset) - listed_names(ruleset)) == []


def test_a_lost_name_or_a_changed_default_is_noticed(monkeypatch):
    gone = {"verb load", "slot firer", "trait spent 1", "key sides.units.off_board"}
    monkeypatch.setattr(names, "listed_names", lambda ruleset: {"verb board", "slot piece", *gone})
    assert set(lost_names("railgun")) == gone


@each_ruleset
def test_keys_have_underscores_and_other_names_hyphens(ruleset):
    for sort, name, *_ in map(str.split, listed_names(ruleset)):
        if sort == "key":
            assert re.fullmatch(r"[a-z0-9_.*]+", name)
        elif sort not in ("rule", "entry", "value"):
            assert re.fullmatch(r"[a-z0-9/-]+", name)


@pytest.mark.parametrize("ruleset", ["one-page", "railgun", "sol-prime", "star-army"])
def test_a_terrain_chart_has_rows_only_for_kinds_of_terrain(ruleset):
    rows = {
        line.rpartition(".")[2]
        for line in declared_names(ruleset)
        if "entry charts.terrain." in line
    }
    assert set() < rows <= set(get_ruleset(ruleset).vocabulary.terrain)


@pytest.mark.parametrize(
    "file", sorted(RELEASED.glob("*/*.toml")), ids=lambda file: f"{file.parent.name}/{file.stem}"
)
def test_a_released_scenario_file_still_starts_a_game(file):
    game = new_game(parse_scenario(file.read_bytes()), 1)
    assert game.state.ruleset == file.parent.name
    assert game.pending().options
