"""The scripts that record the corpus, and what they refuse to do."""

import pytest

from enfilade_engine import get_ruleset
from recording import corpus
from recording.dice_rules import rules_rolled_in
from recording.ledger import altered_recordings, read_ledger, recordings
from tests.replays.games import alter_rules, install

RULES = {f"A-{number}" for number in range(1, 10)}


@pytest.mark.parametrize(
    ("source", "rolled"),
    [
        ("Roll(t, 'A-1', 'A-2'); t.note('A-3')", {"A-1"}),
        ("class Save(Roll): pass\nSave(t, 'A-1')", {"A-1"}),
        ("def f(x):\n rule = 'A-1' if x == 'A-3' else 'A-2'\n Roll(t, rule=rule)", {"A-1", "A-2"}),
        (
            "def d(t, why, rule='A-3'): Roll(t, rule)\n"
            "def e(rule): d(t, 'A-9', rule)\n"
            "e('A-1'); partial(e, rule='A-2'); other('A-8')",
            {"A-1", "A-2", "A-3"},
        ),
        ("def f(rule):\n def g(): Roll(t, rule)\ndef h(): rule = 'A-2'\nf('A-1')", {"A-1"}),
        ("BY = {'a': 'A-1'}\ndef which(k): return BY[k]\nRoll(t, which('A-9'))", {"A-1"}),
        (
            "class Test:\n name: str\n rule: str = 'A-1'\n"
            "Test('A-9', 'A-2'); Option(rule='A-8'); Roll(t, test.rule)",
            {"A-1", "A-2"},
        ),
        (
            "class Shot:\n def __init__(self, rule): self.rule = rule\n"
            " def fire(self): Roll(t, self.rule)\nShot('A-1')",
            {"A-1"},
        ),
    ],
)
def test_a_roll_is_traced_to_the_rules_that_may_make_it(source, rolled):
    assert rules_rolled_in([source], RULES) == rolled


def test_a_roll_that_cannot_be_traced_is_an_error():
    with pytest.raises(LookupError, match="Cannot tell which rule"):
        rules_rolled_in(["Roll(t, f'A-{n}')"], RULES)


@pytest.fixture
def record(tmp_path, monkeypatch):
    monkeypatch.setattr(corpus, "scenario_names", lambda ruleset: ["one-page/starter"])
    monkeypatch.setattr(corpus, "_FEWEST_SEEDS", 1)
    corpus.top_up(tmp_path, "one-page", 0)
    return lambda: corpus.top_up(tmp_path, "one-page", 0)


def test_changed_rules_cannot_be_recorded_until_the_revision_rises(record, tmp_path, monkeypatch):
    revision, before = read_ledger(tmp_path)
    record()
    assert read_ledger(tmp_path) == (revision, before)
    alter_rules(monkeypatch, "one-page", raise_revision=False)
    with pytest.raises(SystemExit, match="raise its revision"):
        record()
    assert (read_ledger(tmp_path), altered_recordings(tmp_path)) == ((revision, before), [])
    install(monkeypatch, get_ruleset("one-page"), revision=revision + 1)
    record()
    assert read_ledger(tmp_path)[0] == revision + 1
    assert read_ledger(tmp_path)[1] != before


def test_deleting_a_recording_is_no_way_round_that(record, tmp_path):
    (file := recordings(tmp_path)[0]).unlink()
    assert altered_recordings(tmp_path) == [file.name]
    with pytest.raises(SystemExit, match="raise its revision"):
        record()
