"""Tops up the corpus: a whole game of each scenario, then more until every dice rule is reached.

python -m recording.corpus [RULESET...]
"""

import sys
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from itertools import count
from pathlib import Path
from typing import Annotated, NamedTuple

import typer

from enfilade_engine import (
    Bot,
    Command,
    Refusal,
    Scenario,
    Situation,
    get_ruleset,
    load_scenario,
    new_game,
    parse_scenario,
    play_out,
    ruleset_names,
    scenario_names,
)
from enfilade_engine.bots.random_bot import random_bot, random_command
from enfilade_engine.kernel.events import DiceRolled
from enfilade_replays import Replay, encode_replay, read_replay, shrink, write_replay
from recording.dice_rules import dice_rules
from recording.ledger import altered_recordings, fault_in, read_ledger, recordings, write_ledger

CORPUS = Path(__file__).parents[1] / "corpus"
MOST_BYTES = 10_000_000
PATIENCE = 5_000
_FEWEST_SEEDS = 3
_BYTES_TO_FILL = 1_200_000
"""Further whole games are added while a ruleset's folder is smaller than this."""
_LARGEST_OPENING_BYTES = 150_000


class Trial(NamedTuple):
    scenario: str
    seed: int
    replay: Replay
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


def top_up(folder: Path, ruleset: str, patience: int = PATIENCE, first_seed: int = 1) -> None:
    """`folder` may hold scenario files of its own, for rules that the built-in ones miss."""
    folder.mkdir(parents=True, exist_ok=True)
    _drop_stale(folder, ruleset)
    scenarios = _built_in(ruleset)
    scenarios |= {f.stem: parse_scenario(f.read_bytes()) for f in sorted(folder.glob("*.toml"))}
    wanted = dice_rules(ruleset) - rules_reached(folder)
    unplayed = scenarios_without_a_game(folder, ruleset)
    trials = list(_search(scenarios, wanted, patience, first_seed)) if wanted or unplayed else []
    for name in unplayed:
        best = max((t for t in trials if t.scenario == name), key=lambda t: _worth(t, wanted))
        _add(best.replay, folder / f"{name}-{best.seed}.msgpack")
        wanted -= best.rolls.keys()
    while useful := [trial for trial in trials if wanted & trial.rolls.keys()]:
        best = max(useful, key=lambda trial: _worth(trial, wanted))
        version, rule = max((best.rolls[rule], rule) for rule in wanted & best.rolls.keys())
        part = _part(best.replay, version)
        _add(part, folder / f"{best.scenario}-{best.seed}.{rule.lower()}.msgpack")
        wanted -= first_rolls(part).keys()
    for trial in trials[: _FEWEST_SEEDS * len(scenarios)]:
        if size_of(folder) + trial.size < _BYTES_TO_FILL:
            file = folder / f"{trial.scenario}-{trial.seed}.msgpack"
            _add(trial.replay, file)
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


def _search(
    scenarios: dict[str, Scenario], wanted: set[str], patience: int, first_seed: int
) -> Iterator[Trial]:
    """Patience is in records with no new rule, not in time, so any machine chooses alike."""
    unseen = set(wanted)
    # The two bots play differently enough that each reaches rules which the other misses.
    for bot in (_curious_bot(), random_bot):
        barren = dict.fromkeys(scenarios, 0)
        seeds = {name: count(first_seed) for name in scenarios}
        opening = list(scenarios) * _FEWEST_SEEDS
        while opening or (unseen and sum(barren.values()) < patience):
            name = opening.pop(0) if opening else min(barren, key=barren.__getitem__)
            seed = next(seeds[name])
            replay = Replay.of(play_out(new_game(scenarios[name], seed), bot))
            rolls, size = first_rolls(replay), len(encode_replay(replay))
            barren[name] = 0 if unseen & rolls.keys() else barren[name] + len(replay.stored)
            unseen -= rolls.keys()
            yield Trial(name, seed, replay, size, rolls)
        if not unseen:
            return


def _curious_bot() -> Bot:
    """The random bot, but drawn to the verbs that the search has used least."""
    used: Counter[str] = Counter()

    def choose(situation: Situation) -> Command:
        options = [o for o in situation.decision.options if o.verb.role not in ("pass", "withdraw")]
        command = None
        if options and not situation.random.randrange(3):
            with suppress(Refusal):
                command = random_command(situation, min(options, key=lambda o: used[o.verb.name]))
        command = command or random_bot(situation)
        used[command.verb] += 1
        return command

    return choose


def _worth(trial: Trial, wanted: set[str]) -> float:
    return (len(wanted & trial.rolls.keys()) + len(trial.rolls) / 4) / trial.size


def _part(replay: Replay, version: int) -> Replay:
    """The game up to a record or, if that is long, only the record's own step."""
    opening = Replay(replay.stored[:version], replay.secret)
    return (
        opening
        if len(encode_replay(opening)) <= _LARGEST_OPENING_BYTES
        else shrink(replay, version=version)
    )


def main(
    rulesets: Annotated[list[str] | None, typer.Argument()] = None,
    patience: Annotated[
        int, typer.Option(help="Records to play in vain before giving up.")
    ] = PATIENCE,
    seed: Annotated[
        int, typer.Option(help="The first seed. Another may find what one missed.")
    ] = 1,
) -> None:
    for ruleset in rulesets or ruleset_names():
        top_up(folder := CORPUS / ruleset, ruleset, patience, seed)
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
