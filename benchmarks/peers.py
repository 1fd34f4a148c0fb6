"""Other libraries doing like work. They come with the `bench` extra."""

import random
from functools import cache

import pytest


@cache
def eventsourcing_rebuild():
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
    return lambda: application.repository.get(marcher.id).version


def catanatron_games():
    catan = pytest.importorskip("catanatron")

    def play():
        actions = 0
        for seed in range(1, 11):
            random.seed(seed)
            game = catan.Game([catan.RandomPlayer(colour) for colour in catan.Color], seed=seed)
            game.play()
            actions += len(game.state.actions)
        return actions

    return play
