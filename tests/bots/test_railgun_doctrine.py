import pytest

from enfilade_engine import Situation, get_bot
from enfilade_engine.kernel import bearing, turn_between
from tests.rulesets.railgun.positions import area, battle, move, unit

WOOD = area("light-woods", 23, 18, 5, 4)


def choice(drill):
    return get_bot("tactical")(Situation(drill.game))


def move_phase(red, blue, **keys):
    """The bot's first movement phase, against an enemy who holds its fire."""
    drill = battle(red, blue, posts=False, **keys).skip_to("move")
    while drill.state.active_side == "red" and drill.decision.kind in ("move", "snap-fire"):
        if drill.decision.trigger:
            drill.default()
        else:
            command = choice(drill)
            drill.do(command.verb, **command.arguments)
    return drill


def in_the_wood(drill, stand):
    """How far in."""
    (wood,) = drill.state.areas.values()
    at = drill.piece(stand).at
    return wood.outline.distance_to_edge(at) if wood.outline.contains(at) else 0


@pytest.mark.parametrize(("gun_at", "verb"), [(32, "fire"), (45, "decline")])
def test_it_takes_a_good_snap_shot_and_saves_a_poor_one(gun_at, verb):
    drill = battle([unit("r", "paladin", (20, 20))], [unit("b", "paladin", (20, gun_at))])
    move(drill.skip_to("move"), 20, 25)
    assert drill.decision.trigger
    assert choice(drill).verb == verb


def test_it_takes_the_shot_that_it_saved_once_the_enemy_has_moved():
    drill = battle([unit("r", "paladin", (20, 20))], [unit("b", "paladin", (20, 45))])
    move(drill.skip_to("move"), 20, 25).skip_to("closing-fire")
    assert choice(drill).verb == "fire"


def test_an_outranged_stand_hides_deep_in_cover():
    drill = move_phase(
        [unit("r", "peltast", (20, 20))], [unit("b", "paladin", (22, 38))], terrain=[WOOD]
    )
    assert in_the_wood(drill, "r.1") > 300


def test_a_stand_that_outranges_the_enemy_fires_from_the_edge_of_cover():
    drill = move_phase(
        [unit("r", "phalanx", (21, 20))], [unit("b", "peltast", (25, 40))], terrain=[WOOD]
    )
    assert 0 < in_the_wood(drill, "r.1") <= 250


def test_it_faces_the_enemy_that_can_hurt_it_rather_than_the_nearest():
    blue = [unit("gun", "paladin", (38, 20)), unit("foot", "militia", (12, 20))]
    drill = move_phase([unit("r", "phalanx", (20, 20))], blue)
    stand, gun = drill.piece("r.1"), drill.piece("gun.1")
    assert turn_between(stand.facing, bearing(stand.at, gun.at)) < 60


def test_it_pivots_to_an_enemy_that_has_gone_round_its_flank():
    drill = battle([unit("r", "hammer", (20, 24))], [unit("b", "phalanx", (24, 30))])
    move(drill.skip_to("move"), 17, 32).skip_to("pivot")
    assert choice(drill).verb == "pivot"


def test_far_from_the_enemy_it_makes_a_strategic_move_towards_cover():
    far_wood = area("light-woods", 18, 40, 5, 4)
    drill = battle(
        [unit("r", "phalanx", (20, 20))], [unit("b", "phalanx", (20, 150))], terrain=[far_wood]
    )
    command = choice(drill.skip_to("move"))
    assert command.arguments["mode"] == "strategic"
    assert command.arguments["path"][-1].y > 31_000


def test_troops_get_out_into_the_cover_that_their_carrier_has_reached():
    red = [unit("bus", "dragoon", (23.2, 20)), unit("foot", "militia", aboard="bus")]
    drill = move_phase(red, [unit("b", "phalanx", (20, 150))], terrain=[WOOD])
    assert not drill.piece("foot.1").carrier
    assert in_the_wood(drill, "foot.1")
