"""`enfilade simulate`."""

import time
from collections import Counter
from pathlib import Path
from typing import Annotated

import typer

from enfilade_engine import Refusal, get_bot, new_game, play_out
from enfilade_replays import Replay, write_replay
from enfilade_service.cli.common import AsJson, ScenarioArgument, read_scenario, say, say_json


def simulate(
    scenario: ScenarioArgument,
    seed: Annotated[int, typer.Option(help="The first game's seed; each later game adds one.")] = 1,
    games: Annotated[int, typer.Option(min=1)] = 1,
    bots: Annotated[str, typer.Option(help="One for each side, or one for all.")] = "random",
    out: Annotated[Path | None, typer.Option(help="A folder to save the replays in.")] = None,
    as_json: AsJson = False,
) -> None:
    """Play seeded bot games, and count who wins."""
    plan, names = read_scenario(scenario), [name.strip() for name in bots.split(",")]
    sides = [side.id for side in plan.sides]
    if len(names) not in (1, len(sides)):
        raise Refusal("wrong-count", f"Name one bot, or one for each of {', '.join(sides)}.")
    players = {side: get_bot(names[index % len(names)]) for index, side in enumerate(sides)}
    if out:
        out.mkdir(parents=True, exist_ok=True)
    wins: Counter[str] = Counter()
    commands, began = 0, time.perf_counter()
    for number in range(games):
        game = play_out(new_game(plan, seed + number), players)
        commands += sum(record.kind == "command" for record in game.records)
        wins.update((game.result and game.result.winners) or [""])
        if out:
            write_replay(Replay.of(game), out / f"{plan.ruleset}-{seed + number}.msgpack")
    seconds = time.perf_counter() - began
    if as_json:
        totals = {"games": games, "commands": commands, "seconds": seconds}
        say_json(totals | {"wins": [wins[side] for side in sides], "draws": wins[""]})
    else:
        say(*(f"{side}: {wins[side]} wins" for side in sides), f"draws: {wins['']}")
