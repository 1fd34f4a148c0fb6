"""The names that Duel stores, and how a frontend shows them."""

from enfilade_engine.kernel import TerrainKind, Verb, common, marker

ACTED = marker("acted", "Acted")
MOVE = common.MOVE
SHOOT = Verb("shoot", "Shoot", "attack")
ROCK = TerrainKind("rock", "Rock", "impassable")
