"""The side that nobody plays."""

import pytest

from enfilade_engine.kernel import distance
from enfilade_engine.rulesets.star_army import terms as t
from enfilade_engine.testing import at
from tests.rulesets.star_army.positions import (
    LASER,
    RIFLE,
    area,
    battle,
    mission,
    needed,
    row,
    shots,
    thrown,
    unit,
)

COVER_ASIDE = [area("rocks", 52.5, 35, 8, 2)]
NEAR_COVER = [area("rocks", 40, 35, 20, 2)]


def enemy_turn(tactics, blue=None, red=None, *, always=None, **keys):
    red = red or unit("a", LASER, *row(2, 10))
    steady = {
        "SA-181": [1],
        "SA-040": [1],
        "SA-045": [6],
        "SA-082": [1],
        "SA-084": [1],
        "SA-085": [1],
        "SA-151": [1],
        "SA-048": [1],
    }
    theirs = {"seats": [], "tactics": tactics, "investment": 3}
    drill = battle(
        red,
        blue or unit("b", RIFLE, (50, 40)),
        theirs=theirs,
        always=steady | (always or {}),
        **keys,
    )
    return drill.skip_to(turn=2)


@pytest.mark.rule("SA-148")
def test_cover_is_preferred_to_concealment_and_spacing_is_kept():
    terrain = [area("scrub", 40, 38, 20, 1.5), *COVER_ASIDE, area("rocks", 42, 35, 6, 2)]
    drill = enemy_turn(
        "attack", unit("b", RIFLE, *row(2, 40)), terrain=terrain, dice={"SA-149": [1, 6]}
    )
    first, second = drill.piece("b.1").at, drill.piece("b.2").at
    assert max(first.y, second.y) < 37_000
    assert distance(first, second) >= 3000


@pytest.mark.rule("SA-149")
@pytest.mark.parametrize(
    ("faces", "terrain", "prone", "moved"),
    [
        ([1, 1], COVER_ASIDE, False, True),
        ([1, 1], [], True, False),
        ([1, 6], [], True, False),
        ([6, 6], [area("rocks", 40, 20, 3, 3)], False, True),
    ],
)
def test_attackers_seek_cover_or_drop_and_fire(faces, terrain, prone, moved):
    drill = enemy_turn("attack", terrain=terrain, dice={"SA-149": faces})
    assert (
        drill.piece("b.1")[t.PRONE],
        drill.piece("b.1").at != at(50, 40),
        shots(drill, "b.1"),
    ) == (prone, moved, ["assault-rifle"])


@pytest.mark.rule("SA-149")
def test_attackers_with_the_odds_advance_or_flank():
    blue = unit("b", RIFLE, *row(6, 40))
    drill = enemy_turn("attack", blue, dice={"SA-149": [1, 6, 6]})
    assert (thrown(drill, "SA-149"), len(drill.rolls("SA-040"))) == ([3], 6)
    assert len(enemy_turn("attack", blue, dice={"SA-149": [1, 1, 6, 1]}).rolls("SA-040")) == 3


@pytest.mark.rule("SA-149")
@pytest.mark.parametrize(("y", "charges"), [(23, True), (23.1, False)])
def test_attackers_charge_from_twelve_inches(y, charges):
    drill = enemy_turn("attack", unit("b", RIFLE, (50, y)), always={"SA-149": [1], "SA-040": [3]})
    assert bool(drill.rolls("SA-082")) == charges


@pytest.mark.rule("SA-150")
@pytest.mark.parametrize(
    ("faces", "y", "moved", "pool"),
    [
        ([1, 1], 40, True, 2),
        ([1, 6], 40, False, 2),
        ([6, 6], 40, True, 2),
        ([1, 1, 1], 36, False, 3),
    ],
)
def test_defenders_hold_cover(faces, y, moved, pool):
    drill = enemy_turn(
        "defend", unit("b", RIFLE, (50, y)), terrain=NEAR_COVER, dice={"SA-150": faces}
    )
    assert (drill.piece("b.1").at != at(50, y), thrown(drill, "SA-150")) == (moved, [pool])


@pytest.mark.rule("SA-151")
@pytest.mark.parametrize(("y", "face", "grenades"), [(17, 6, 1), (17, 5, 0), (17.1, 6, 0)])
def test_defenders_try_a_grenade_on_a_six(y, face, grenades):
    drill = enemy_turn(
        "defend",
        unit("b", RIFLE, (50, y)),
        dice={"SA-151": [face]},
        always={"SA-150": [1], "SA-076": [1], "SA-078": [1], "SA-073": [6]},
    )
    assert shots(drill, "b.1").count("frag-grenade") == grenades


@pytest.mark.rule("SA-152")
@pytest.mark.parametrize(
    ("faces", "tactics", "after"),
    [([3, 3], "defend", "patrol"), ([3, 4], "defend", "withdraw"), ([4, 4], "withdraw", "")],
)
def test_a_patrol_that_meets_the_enemy(faces, tactics, after):
    blue = enemy_turn("patrol", dice={"SA-152": faces}, always={"SA-150": [1]}).state.sides["blue"]
    assert (blue[t.TACTICS], blue[t.AFTER_CONTACT]) == (tactics, after)


@pytest.mark.rule("SA-153")
@pytest.mark.parametrize(("profile", "y"), [("pdf-truck", 72), ("pdf-apc", 60)])
def test_transports_keep_station_on_their_infantry(profile, y):
    blue = [unit("b", profile, (50, 80)), unit("c", RIFLE, (50, 60), rep=1)]
    assert round(enemy_turn("attack", blue).skip_to(turn=3).piece("b.1").at.y / 1000) == y


@pytest.mark.rule("SA-154")
@pytest.mark.parametrize(
    ("tactics", "faces", "y"),
    [
        ("attack", [1, 1], 72),
        ("attack", [1, 6], 81),
        ("attack", [6, 6], 90),
        ("defend", [1, 1], 90),
    ],
)
def test_tanks_advance_by_their_passes(tactics, faces, y):
    assert enemy_turn(
        tactics, unit("b", "hishen-medium-tank", (50, 90)), dice={"SA-154": faces}
    ).piece("b.1").at == at(50, y)


@pytest.mark.rule("SA-181")
@pytest.mark.parametrize(
    ("faces", "facing", "diverted"),
    [([1, 1], 90, False), ([1, 6], 270, False), ([1, 6], 90, True), ([6, 6], 270, True)],
)
def test_attackers_are_diverted_from_the_far_edge(faces, facing, diverted):
    blue = {"units": [unit("b", RIFLE, (30, 30), facing=facing)]}
    drill = mission(
        "defend",
        unit("a", LASER, (10, 30)),
        markers=0,
        theirs=blue,
        dice={"SA-180": [6], "SA-181": faces},
        always={"SA-040": [1], "SA-149": [1]},
    )
    assert bool(drill.do("done").rolls("SA-149")) == diverted


@pytest.mark.rule("SA-149")
@pytest.mark.parametrize(("x", "charges"), [(17, True), (16.9, False)])
def test_attackers_bound_for_the_far_edge_still_charge(x, charges):
    drill = mission(
        "defend",
        unit("a", LASER, (x, 30)),
        markers=0,
        theirs={"units": [unit("b", RIFLE, (30, 30))]},
        dice={"SA-180": [6]},
        always={"SA-181": [1], "SA-040": [4], "SA-082": [1], "SA-084": [1], "SA-085": [1]},
    )
    assert bool(drill.do("done").rolls("SA-082")) == charges


@pytest.mark.rule("SA-147")
def test_groups_act_from_the_highest_rep_down():
    blue = [unit("b", RIFLE, (30, 40), rep=3), unit("c", RIFLE, (70, 40), rep=5)]
    assert needed(enemy_turn("defend", blue, always={"SA-150": [1, 6]}), "SA-150") == [5, 3]


@pytest.mark.rule("SA-150")
@pytest.mark.parametrize(("face", "east"), [(3, True), (4, False)])
def test_newcomers_extend_a_defensive_line(face, east):
    """The line faces south, so its left is to the east."""
    blue = [unit("b", RIFLE, (50, 55)), unit("c", RIFLE, (50, 40.5), rep=1)]
    drill = enemy_turn(
        "defend",
        blue,
        terrain=[area("defensive-position", 46, 40, 8, 1.5)],
        dice={"SA-150": [1, 1, face]},
    )
    moved = drill.piece("b.1").at
    assert (moved.y < 52_000, moved.x > 50_000) == (True, east)


@pytest.mark.rule("SA-150")
@pytest.mark.parametrize(("kind", "charges"), [("defensive-position", True), ("rocks", False)])
def test_defenders_charge_only_to_retake_a_position(kind, charges):
    drill = enemy_turn(
        "defend",
        unit("b", RIFLE, (50, 20)),
        terrain=[area(kind, 46, 9, 8, 1.5)],
        always={"SA-150": [1, 6], "SA-040": [4]},
    )
    assert bool(drill.rolls("SA-082")) == charges


@pytest.mark.rule("SA-152")
def test_a_patrol_that_passes_no_dice_goes_back_the_way_it_came():
    assert enemy_turn("patrol", dice={"SA-152": [4, 4]}).piece("b.1").at == at(50, 46)


@pytest.mark.rule("SA-154")
def test_tanks_go_for_vehicles_before_nearer_infantry():
    red = [unit("a", LASER, (40, 70)), unit("v", "pdf-truck", (70, 10))]
    drill = enemy_turn(
        "attack", unit("b", "hishen-medium-tank", (50, 110)), red, dice={"SA-154": [1, 1]}
    )
    assert drill.piece("b.1").at.x > 52_000


@pytest.mark.rule("SA-154")
def test_a_defending_tank_gets_behind_cover():
    tank = unit("b", "hishen-medium-tank", (50, 90))
    drill = enemy_turn(
        "defend", tank, terrain=[area("rocks", 52, 78, 10, 3)], dice={"SA-154": [1, 1]}
    )
    assert drill.piece("b.1").at.x > 52_000


@pytest.mark.rule("SA-154")
def test_an_attacking_tank_that_is_fired_on_makes_for_cover():
    def ends_at(fires):
        drill = battle(
            unit("a", LASER, (50, 70), assets=["law"]),
            unit("b", "hishen-medium-tank", (50, 90)),
            terrain=[area("rocks", 51.5, 83, 10, 2)],
            theirs={"seats": [], "tactics": "attack"},
            always={
                "SA-181": [1],
                "SA-154": [1],
                "SA-101": [1],
                "SA-103": [6],
                "SA-104": [1],
                "SA-073": [6],
            },
        )
        return (drill.do("fire") if fires else drill).skip_to(turn=2).piece("b.1").at

    assert ends_at(fires=False).y < 80_000
    sheltered = ends_at(fires=True)
    assert sheltered.x > 51_500
    assert sheltered.y > 83_000


@pytest.mark.rule("SA-150")
@pytest.mark.parametrize(("count", "rolls"), [(4, 2), (3, 1)])
def test_defenders_with_twice_the_numbers_roll_for_a_flank(count, rolls):
    drill = enemy_turn("defend", unit("b", RIFLE, *row(count, 40)), always={"SA-150": [1]})
    assert len(drill.rolls("SA-150")) == rolls


@pytest.mark.rule("SA-152")
@pytest.mark.parametrize(("faces", "tactics"), [([3, 3], "patrol"), ([3, 4], "withdraw")])
def test_what_a_patrol_does_once_it_has_beaten_the_enemy_off(faces, tactics):
    red = [unit("a", LASER, *row(2, 10)), unit("c", LASER, (198.5, 3))]
    drill = enemy_turn("patrol", red=red, dice={"SA-152": faces}, always={"SA-150": [1]})
    for key in ("a.1", "a.2"):
        drill.table.remove(drill.piece(key), "routed", "")
    assert drill.skip_to(turn=3).state.sides["blue"][t.TACTICS] == tactics
