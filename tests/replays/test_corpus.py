"""The recorded games still play as they did. docs/regression.md says how to accept a change."""

import pytest

from enfilade_engine import get_ruleset, ruleset_names
from enfilade_replays import check_files, read_replay
from enfilade_replays.checking import games_by_rule, replay_files
from recording.corpus import CORPUS, is_part, rules_reached, scenarios_without_a_game, size_of
from recording.dice_rules import dice_rules
from recording.ledger import altered_recordings, fault_in, read_ledger, recordings

each_ruleset = pytest.mark.parametrize("ruleset", ruleset_names())

# A chart value, what it is altered to, and the rule that reads it.
BITES = {
    "one-page": ("personal_saves.medium", 2, "OP-18"),
    "prophecy": ("fire.direct", 5, "PW-43"),
    "sol-prime": ("paces.stationary", 3, "SP-28"),
    "star-army": ("melee.charge_in_cover", 0, "SA-082"),
    "railgun": ("weapons.medium-railgun.long", -3, "RG-55"),
}


@pytest.mark.parametrize("file", replay_files([CORPUS]), ids=lambda f: f"{f.parent.name}/{f.stem}")
def test_a_recording_verifies_under_its_own_charts_and_todays(file):
    assert fault_in(file) == ""


@each_ruleset
def test_every_built_in_scenario_has_a_whole_game(ruleset):
    assert scenarios_without_a_game(CORPUS / ruleset, ruleset) == []
    whole = [file for file in recordings(CORPUS / ruleset) if not is_part(file)]
    assert all(read_replay(file).state().result for file in whole)


@each_ruleset
def test_the_recordings_reach_every_rule_that_rolls_dice(ruleset):
    assert rules_reached(CORPUS / ruleset) == dice_rules(ruleset)


@each_ruleset
def test_the_recordings_are_those_of_the_present_revision(ruleset):
    revision, listed = read_ledger(CORPUS / ruleset)
    assert revision == get_ruleset(ruleset).revision
    assert altered_recordings(CORPUS / ruleset) == []
    assert sorted(listed) == sorted(file.name for file in recordings(CORPUS / ruleset))


@each_ruleset
def test_an_altered_value_is_blamed_on_the_rule_that_reads_it(ruleset):
    name, value, rule = BITES[ruleset]
    findings = list(check_files(recordings(CORPUS / ruleset), changes={name: value}))
    assert list(games_by_rule(findings)) == [rule]


def test_the_corpus_is_under_ten_megabytes():
    assert 0 < size_of(CORPUS) < 10_000_000
