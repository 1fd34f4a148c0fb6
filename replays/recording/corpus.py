"""Tops up the corpus: a whole game of each scenario, then more until every dice rule is reached.

python -m recording.corpus [RULESET...]
"""

import sys
from collections.abc import Iterator
from itertools import count
from pathlib import Path
from typing import Annotated, NamedTuple

import typer

from enfilade_engine import (
    Scenario,
    get_bot,
    get_ruleset,
    load_scenario,
    new_game,
    parse_scenario,
    play_out,
    ruleset_names,
    scenario_names,
)
from enfilade_engine.kernel.events import DiceRolled
from enfilade_replays import Replay, encode_replay, read_replay, shrink, write_replay
from recording.dice_rules import dice_rules
from recording.ledger import altered_recordings, fault_in, read_ledger, recordings, write_ledger

CORPUS = Path(__file__).parents[1] / "corpus"
MOST_BYTES = 10_000_000
SEARCH_RECORDS = 20_000
_FEWEST_SEEDS = 4
_BYTES_TO_FILL = 1_500_000
"""Further whole games are added while a ruleset's folder is smaller than this."""
_LARGEST_OPENING_BYTES = 150_000


class Trial(NamedTuple):
    scenario: str
    seed: int
    size: int
    rolls: dict[str, int]
    """The record in which each rule first rolls."""


def first_rolls(replay: Replay) -> dict[str, int]:
    return {
        event.rule: record.version
        for record in reversed(replay.records)
        for event in record.events
        if isinstance(event, DiceRolled) and event.rule
    }


def rules_reached(folder: Path) -> set[str]:
    return {rule for file in recordings(folder) for rule in first_rolls(read_replay(file))}


def is_part(file: Path) -> bool:
    """A part game's name has the rule that it was kept for, as in starter-7.op-30.msgpack."""
    return "." in file.stem


def scenarios_without_a_game(folder: Path, ruleset: str) -> list[str]:
    whole = {file.stem.rpartition("-")[0] for file in recordings(folder) if not is_part(file)}
    return [name for name in _built_in(ruleset) if name not in whole]


def top_up(folder: Path, ruleset: str, search_records: int = SEARCH_RECORDS) -> None:
    """`folder` may hold scenario files of its own, for rules that the built-in ones miss."""
    folder.mkdir(parents=True, exist_ok=True)
    _drop_stale(folder, ruleset)
    scenarios = _built_in(ruleset)
    scenarios |= {f.stem: parse_scenario(f.read_bytes()) for f in sorted(folder.glob("*.toml"))}
    wanted = dice_rules(ruleset) - rules_reached(folder)
    unplayed = scenarios_without_a_game(folder, ruleset)
    trials = list(_search(scenarios, wanted, search_records)) if wanted or unplayed else []
    for name in unplayed:
        best = max((t for t in trials if t.scenario == name), key=lambda t: _worth(t, wanted))
        _add(_play(scenarios[name], best.seed), folder / f"{name}-{best.seed}.msgpack")
        wanted -= best.rolls.keys()
    while useful := [trial for trial in trials if wanted & trial.rolls.keys()]:
        best = max(useful, key=lambda trial: _worth(trial, wanted))
        version, rule = max((best.rolls[rule], rule) for rule in wanted & best.rolls.keys())
        part = _part(_play(scenarios[best.scenario], best.seed), version)
        _add(part, folder / f"{best.scenario}-{best.seed}.{rule.lower()}.msgpack")
        wanted -= first_rolls(part).keys()
    for trial in trials[: _FEWEST_SEEDS * len(scenarios)]:
        if size_of(folder) + trial.size < _BYTES_TO_FILL:
            file = folder / f"{trial.scenario}-{trial.seed}.msgpack"
            _add(_play(scenarios[trial.scenario], trial.seed), file)
    write_ledger(folder, ruleset)


def size_of(folder: Path) -> int:
    return sum(file.stat().st_size for file in folder.rglob("*.msgpack"))


def _add(replay: Replay, file: Path) -> None:
    if not file.exists():
        write_replay(replay, file)


def _built_in(ruleset: str) -> dict[str, Scenario]:
    return {name.partition("/")[2]: load_scenario(name) for name in scenario_names(ruleset)}


def _drop_stale(folder: Path, ruleset: str) -> None:
    revision = get_ruleset(ruleset).revision
    stale = {file: fault for file in recordings(folder) if (fault := fault_in(file))}
    changed = [*altered_recordings(folder), *stale.values()]
    if changed and revision <= read_ledger(folder)[0]:
        problem = (
            f"The recordings of {ruleset} have changed, so raise its revision from {revision}."
        )
        raise SystemExit("\n".join([*changed, problem]))
    for file, fault in stale.items():
        print(f"Dropped {fault}")
        file.unlink()


def _search(scenarios: dict[str, Scenario], wanted: set[str], records: int) -> Iterator[Trial]:
    """Each scenario gets a like share of records, so that the choice is the same on any machine."""
    spent, unseen = dict.fromkeys(scenarios, 0), set(wanted)
    seeds = {name: count(1) for name in scenarios}
    opening = list(scenarios) * _FEWEST_SEEDS
    while opening or (unseen and sum(spent.values()) < records):
        name = opening.pop(0) if opening else min(spent, key=spent.__getitem__)
        replay = _play(scenarios[name], seed := next(seeds[name]))
        trial = Trial(name, seed, sum(len(s.body) for s in replay.stored), first_rolls(replay))
        spent[name] += len(replay.stored)
        unseen -= trial.rolls.keys()
        yield trial


def _play(scenario: Scenario, seed: int) -> Replay:
    return Replay.of(play_out(new_game(scenario, seed), get_bot("random")))


def _worth(trial: Trial, wanted: set[str]) -> float:
    return (len(wanted & trial.rolls.keys()) + len(trial.rolls) / 4) / trial.size


def _part(replay: Replay, version: int) -> Replay:
    """The game up to a record or, if that is long, only the record's own step."""
    opening = Replay(replay.stored[:version], replay.secret)
    return (
        opening
        if len(encode_replay(opening)) <= _LARGEST_OPENING_BYTES
        else shrink(replay, version)
    )


def main(
    rulesets: Annotated[list[str] | None, typer.Argument()] = None,
    search: Annotated[
        int, typer.Option(help="Records to play for each ruleset, at most.")
    ] = SEARCH_RECORDS,
) -> None:
    for ruleset in rulesets or ruleset_names():
        top_up(folder := CORPUS / ruleset, ruleset, search)
        rules, reached, files = dice_rules(ruleset), rules_reached(folder), recordings(folder)
        print(f"{ruleset}: {len(files)} recordings, {size_of(folder):,} bytes", end="; ")
        print(
            f"{len(rules & reached)} of {len(rules)} dice rules",
            *sorted(rules - reached),
            sep=", not ",
        )
    if size_of(CORPUS) >= MOST_BYTES:
        sys.exit(f"The corpus must stay under {MOST_BYTES:,} bytes.")


if __name__ == "__main__":
    typer.run(main)
