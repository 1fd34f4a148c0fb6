"""The names that Duel stores, and how a frontend shows them."""

from enfilade_engine.kernel import TerrainKind, Verb, marker

ACTED = marker("acted", "Acted")
MOVE = Verb("move", "Move", "move")
SHOOT = Verb("shoot", "Shoot", "attack")
ROCK = TerrainKind("rock", "Rock", "impassable")
