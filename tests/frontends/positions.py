"""Small scenarios for the frontends' tests."""

from enfilade_service import command

AMBUSH = """
ruleset = "railgun"
title = "Ambush"
turn_limit = 2
attacker = "Red"
table = { width = 24, depth = 24 }

[[sides]]
name = "Red"
edge = "south"
units = [{ name = "Runner", pieces = { phalanx = 1 }, at = [12, 4] }]

[[sides]]
name = "Blue"
edge = "north"
units = [
    { name = "Far", pieces = { phalanx = 1 }, at = [14, 20] },
    { name = "Near", pieces = { phalanx = 1 }, at = [12, 14] },
]
"""
"""Red moves first, in sight of two tanks that may snap-fire: one 10 inches away, and one 16."""


HIDDEN = f"""
options = {{ hidden_units = true }}
terrain = [{{ kind = "forest", rectangle = [13, 17, 8, 7] }}]
{AMBUSH}""".replace('"Far", pieces = { phalanx', '"Far", pieces = { armoured-infantry')
"""Far is infantry, unseen in a forest."""


def ambush(client, **options):
    """Red's seat and Blue's, once Blue has held its first fire."""
    created = client.create_game(text=AMBUSH, seed=1, **options)
    red, blue = (client.game(created.game.id, created.tokens[seat]) for seat in ("red", "blue"))
    blue.submit(blue.decision().id, command("done"))
    return red, blue


def run_the_gauntlet(red):
    """Red's tank moves three inches north."""
    return red.submit(red.decision().id, command("move", piece="runner.1", path=(12, 7)))


def records_of(game):
    return [u.record for u in game.watch(1, catch_up_only=True) if u.HasField("record")]
