"""Turns each benchmark into a rate, and prints the ratios that the targets are stated in."""

from fnmatch import fnmatch

import pytest

# What is measured, what it is divided by, and the least that the ratio should be.
TARGETS = [
    ("decode and fold", "eventsourcing rebuild", 15),
    ("bot commands: *", "catanatron actions", 0.3),
    ("durable commands", "durable echo", 0.5),
    ("undo and resume at 10000", "undo and resume at 100", 0.5),
    ("seek at 10000", "seek at 100", 0.5),
    ("cold resume at 10000", "cold resume at 100", 0.5),
    ("commands at scale 10", "commands at scale 1", 0.1),
    ("simulate on 2 workers", "simulate on 1 workers", 1.7),
]
RATES, NOTES = {}, []


@pytest.fixture
def rate(benchmark):
    """Times `work`, which gives the number of things that it did."""

    def measure(name, work, rounds=5, setup=None):
        done = benchmark.pedantic(work, setup=setup, rounds=rounds)
        RATES[name] = benchmark.extra_info["per_second"] = done / benchmark.stats["median"]

    return measure


@pytest.fixture
def note():
    return NOTES.append


def pytest_terminal_summary(terminalreporter):
    write = terminalreporter.write_line
    terminalreporter.section("per second")
    for name, value in RATES.items():
        write(f"{name:<36}{value:>14,.1f}")
    terminalreporter.section("targets")
    for pattern, peer, target in TARGETS:
        for name in (name for name in RATES if fnmatch(name, pattern) and peer in RATES):
            ratio = RATES[name] / RATES[peer]
            verdict = "met" if ratio >= target else "SHORT"
            write(f"{name:<30}/ {peer:<24}{ratio:>7.2f}  target {target:<4} {verdict}")
    for line in NOTES:
        write(line)
