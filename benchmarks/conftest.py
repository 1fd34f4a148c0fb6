"""Turns each benchmark into a rate, and prints the ratios that the targets are stated in."""

from statistics import median
from time import perf_counter

import pytest

RATES, VERDICTS, NOTES = {}, [], []


@pytest.fixture
def rate(benchmark):
    """Times `work`, which gives the number of things that it did."""

    def measure(name, work, rounds=5):
        RATES[name] = benchmark.pedantic(work, rounds=rounds) / benchmark.stats["median"]

    return measure


@pytest.fixture
def race(benchmark):
    """Times `work` and its peer in turn, since a shared machine's speed drifts within a run.

    `target` is the least that the ratio of their rates should be. `prepare` gives `work` its
    arguments, untimed.
    """

    def measure(name, work, peer, peer_work, *, target, rounds=7, prepare=tuple):
        theirs = []

        def before_each_round():
            arguments, began = prepare(), perf_counter()
            theirs.append(peer_work() / (perf_counter() - began))
            return arguments, {}

        done = benchmark.pedantic(work, setup=before_each_round, rounds=rounds)
        ours = [done / seconds for seconds in benchmark.stats["data"]]
        ratios = [own / other for own, other in zip(ours, theirs, strict=True)]
        VERDICTS.append(
            f"{name:<26}{median(ours):>10,.0f} / {peer:<24}{median(theirs):>8,.0f}"
            f" = {median(ratios):5.2f} ({min(ratios):.2f} to {max(ratios):.2f})"
            f"  target {target:<4} {'met' if median(ratios) >= target else 'SHORT'}"
        )

    return measure


@pytest.fixture
def note():
    return NOTES.append


def pytest_terminal_summary(terminalreporter):
    write = terminalreporter.write_line
    terminalreporter.section("per second")
    for name, value in RATES.items():
        write(f"{name:<26}{value:>10,.0f}")
    terminalreporter.section("targets: rates per second, and their median ratio over the rounds")
    for line in (*VERDICTS, *NOTES):
        write(line)
