"""Profiles random-bot games: `python benchmarks/profile_core.py [SCENARIO ...]`."""

import cProfile
import pstats
import sys

from enfilade_engine import get_bot, load_scenario, new_game, play_out, ruleset_names

COMMANDS = 3000


def profile(name):
    scenario, profiler, commands, seed = load_scenario(name), cProfile.Profile(), 0, 0
    with profiler:
        while commands < COMMANDS:
            seed += 1
            commands += play_out(new_game(scenario, seed), get_bot("random")).version
    print(f"{name}: {seed} games, {commands} records")
    pstats.Stats(profiler).strip_dirs().sort_stats("cumulative").print_stats(55)


if __name__ == "__main__":
    for name in sys.argv[1:] or [f"{ruleset}/starter" for ruleset in ruleset_names()]:
        profile(name)
