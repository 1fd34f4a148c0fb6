"""Other libraries doing like work, measured in the same run. They come with the `bench` extra."""

import random

import pytest


def test_eventsourcing_rebuilds_an_aggregate(rate):
    domain = pytest.importorskip("eventsourcing.domain")
    application = pytest.importorskip("eventsourcing.application").Application()

    class Marcher(domain.Aggregate):
        @domain.event("Moved")
        def move(self, x, y):
            self.position = (x, y)

    # The library finds an event's class by its path.
    utilities = pytest.importorskip("eventsourcing.utils")
    for kind in (Marcher, Marcher.Created, Marcher.Moved):
        utilities.register_topic(utilities.get_topic(kind), kind)
    marcher = Marcher()
    for step in range(9_999):
        marcher.move(step, step)
    application.save(marcher)
    rate("eventsourcing rebuild", lambda: application.repository.get(marcher.id).version)


def test_catanatron_plays_random_games(rate):
    catan = pytest.importorskip("catanatron")

    def play():
        actions = 0
        for seed in range(1, 11):
            random.seed(seed)
            game = catan.Game([catan.RandomPlayer(colour) for colour in catan.Color], seed=seed)
            game.play()
            actions += len(game.state.actions)
        return actions

    rate("catanatron actions", play, rounds=3)
