import pytest

from enfilade_engine.rulesets.sol_prime import terms as t
from enfilade_engine.testing import at
from tests.rulesets.sol_prime.positions import (
    HULK,
    TANK,
    aim,
    area,
    battle,
    can,
    duel,
    go,
    harm,
    kill,
    mistake,
    next_cycle,
    unit,
)

MOVERS = [
    HULK,
    HULK | {"mobility": "wheeled"},
    HULK | {"mobility": "hover"},
    "infantry",
    "mobile-infantry",
]


def alone(stand, *terrain, **keys):
    return go(battle(unit("a", stand, (50, 20)), terrain=list(terrain), **keys), "a")


def cost(drill, *points, **arguments):
    preview = drill.preview("move", path=[at(*point) for point in points], **arguments)
    return preview.estimate.cost / 1000 if preview.legal else None


@pytest.mark.rule("SP-08")
def test_the_rear_arc_costs_an_inch_and_reversing_costs_double():
    drill = alone(HULK)
    assert [cost(drill, end) for end in ((54, 20), (53, 24), (53, 16))] == [4, 5, 6]
    assert cost(drill, (50, 22), (53, 18)) == 8
    assert cost(drill, (50, 16), gear="reverse") == 8
    assert cost(drill, (50, 24), gear="reverse") is None
    assert drill.do("move", path=at(50, 16), gear="reverse").piece("a.1").facing == 0
    assert cost(alone("infantry"), (50, 18)) == 2


@pytest.mark.rule("SP-09")
def test_another_facing_costs_an_inch():
    assert alone(HULK).do("move", path=at(62, 20)).piece("a.1").facing == 90
    drill = alone(HULK)
    assert drill.refused("move", path=at(61.1, 20), facing=0).rule == "SP-09"
    piece = drill.do("move", path=at(61, 20), facing=10).piece("a.1")
    assert (piece.facing, piece[t.SPENT]) == (10, 12000)


@pytest.mark.rule("SP-10")
@pytest.mark.parametrize(
    ("stand", "inches"),
    [
        ("infantry", 2),
        ("tow-squad", 2),
        ("mobile-infantry", 8),
        ("powersuits", 8),
        (HULK | {"speed": "slow"}, 8),
        (HULK, 12),
        ("light-tank", 16),
        ("gunship", 40),
    ],
)
def test_movement_allowances(stand, inches):
    drill = alone(stand)
    assert (cost(drill, (50, 20 + inches)), cost(drill, (50, 20.1 + inches))) == (inches, None)


@pytest.mark.rule("SP-10")
def test_tracks_are_never_fast_nor_wheels_slow():
    for fault in ({"speed": "fast"}, {"mobility": "wheeled", "speed": "slow"}):
        assert "SP-10" in mistake(unit("a", HULK | fault))


@pytest.mark.rule("SP-11")
@pytest.mark.parametrize(
    ("kind", "rates"),
    [
        ("road", (0.5, 0.5, 0.5, 1, 1)),
        ("rough-ground", (2, 3, 1, 1, 1)),
        ("urban", (3, 3, 3, 1, 1)),
        ("woods", (3, 4, 2, 1, 1)),
        ("swamp", (4, None, 1, 2, 1)),
        ("shallow-water", (2, 4, 1, 2, 1)),
        ("snow", (2, 2, 1, 2, 1)),
        ("mud", (2, 2, 1, 2, 1)),
    ],
)
def test_terrain_costs(kind, rates):
    assert (
        tuple(cost(alone(mover, area(kind, 40, 20, 20, 5)), (50, 21)) for mover in MOVERS) == rates
    )


@pytest.mark.rule("SP-12")
@pytest.mark.parametrize(
    ("patch", "costs"),
    [
        (area("hill", 40, 20.5, 20, 5), (3, 3, 2, 2, 2)),
        (area("wall", 40, 20.4, 20, 0.2), (5, None, 1, 2, 1)),
        (area("hill", 40, 15, 20, 5.5), (1, 1, 1, 1, 1)),
    ],
)
def test_hills_and_walls_add_a_flat_cost(patch, costs):
    assert tuple(cost(alone(mover, patch), (50, 21)) for mover in MOVERS) == costs


@pytest.mark.rule("SP-13")
def test_deep_water_is_crossed_in_one_move_or_not_at_all():
    river = area("deep-water", 0, 20.25, 100, 0.5)
    assert [cost(alone(mover, river), (50, 21)) for mover in MOVERS] == [2.5, 2.5, 1, None, 1]
    assert alone(HULK, river).refused("move", path=[at(50, 20.5)]).rule == "SP-13"
    assert cost(alone("infantry", river, area("road", 49, 0, 2, 40)), (50, 20.5)) == 0.5


@pytest.mark.rule("SP-14")
@pytest.mark.parametrize(("inches", "allowed"), [(6, True), (6.1, False)])
def test_overwatch_is_taken_and_kept_with_half_a_move_at_most(inches, allowed):
    assert can(alone(TANK).do("move", path=at(50, 20 + inches)), "overwatch") == allowed
    drill = next_cycle(alone(TANK).do("overwatch"), "a")
    assert drill.do("move", path=at(50, 20 + inches)).piece("a.1")[t.OVERWATCH] == allowed


@pytest.mark.rule("SP-14")
def test_a_stand_that_fired_cannot_go_on_overwatch():
    drill = duel(TANK, HULK, 10)
    aim(drill, then="half")
    assert not can(drill, "overwatch")


@pytest.mark.rule("SP-15")
@pytest.mark.rule("SP-16")
def test_overwatch_interrupts_a_move_at_any_inch_and_is_then_spent():
    drill = duel(HULK, TANK, 16, b={"overwatch": True}).do("move", path=at(50, 20))
    assert (drill.decision.kind, drill.piece("a.1").at) == ("overwatch", at(50, 14))
    assert drill.do("decline").piece("a.1").at == at(50, 15)
    aim(drill)
    assert drill.rolls("SP-28")[0].needed == 11
    assert (drill.piece("a.1").at, drill.piece("b.1")[t.OVERWATCH]) == (at(50, 20), False)


@pytest.mark.rule("SP-15")
def test_a_stand_destroyed_on_the_way_goes_no_farther():
    drill = kill(duel(HULK, TANK, 16, b={"overwatch": True}).do("move", path=at(50, 20)), 6)
    assert (harm(drill, "a.1"), drill.piece("a.1").at) == ("destroyed", at(50, 14))


@pytest.mark.rule("SP-15")
def test_overwatch_follows_fire_made_before_moving_and_may_wait_for_the_activation_to_end():
    drill = duel(TANK, TANK, 10, b={"overwatch": True})
    aim(drill, then="half")
    assert (drill.decision.kind, len(drill.rolls("SP-28"))) == ("overwatch", 1)
    assert drill.do("decline").do("done").decision.trigger.kind == "activation-ended"


@pytest.mark.rule("SP-16")
@pytest.mark.parametrize(("facing", "kind"), [(180, "overwatch"), (150, "orders")])
def test_a_fixed_gun_cannot_turn_to_fire_from_overwatch(facing, kind):
    drill = duel(TANK, "tank-destroyer", 10, b={"overwatch": True, "facing": facing})
    assert drill.do("move", path=at(50, 11)).decision.kind == kind


@pytest.mark.rule("SP-17")
def test_any_stands_may_begin_on_overwatch():
    drill = battle(unit("a", TANK, (50, 10), (52, 10), overwatch=None)).do(
        "overwatch", pieces=["a.2"]
    )
    assert [drill.piece(key)[t.OVERWATCH] for key in ("a.1", "a.2")] == [False, True]


@pytest.mark.rule("SP-56")
def test_an_apc_has_one_bay_for_two_squads_who_die_with_it():
    assert "SP-56" in mistake([unit("a", "apc"), unit("p", "infantry", count=3, aboard="a")])
    assert "SP-56" in mistake(unit("a", {"kind": "apc", "bays": 2}))
    drill = kill(duel(TANK, "apc", 5, foes=[unit("p", "infantry", count=2, aboard="b")]), 6)
    assert [harm(drill, key) for key in ("b.1", "p.1", "p.2")] == ["destroyed"] * 3


@pytest.mark.rule("SP-57")
def test_unloading_costs_the_squad_half_its_move_and_the_carrier_nothing():
    drill = go(battle(unit("a", {"apc": 1, "infantry": 1}, at=(50, 10), aboard="a")), "a").do(
        "move", path=at(50, 22)
    )
    assert drill.refused("disembark", at=at(52, 22)).rule == "SP-57"
    drill.do("disembark", at=at(51, 22))
    assert (cost(drill, (52, 22)), cost(drill, (52.1, 22))) == (1, None)


@pytest.mark.rule("SP-57")
@pytest.mark.parametrize(
    ("start", "stop", "loads"), [(52, 51, True), (52.2, 51, False), (52, 51.5, False)]
)
def test_loading_needs_half_a_move_beside_the_carrier(start, stop, loads):
    drill = go(battle(unit("a", {"apc": 1, "infantry": 1}, (50, 10), (start, 10))), "a")
    assert can(drill.do("move", piece="a.2", path=at(stop, 10)), "board", "a.2") == loads
    if loads:
        assert drill.do("board").do("move", path=at(50, 22)).piece("a.2").carrier == "a.1"


@pytest.mark.rule("SP-15")
def test_overwatch_may_fire_at_a_stand_other_than_the_one_that_acted():
    drill = duel(HULK, TANK, 30, b={"overwatch": True}, friends=[unit("c", HULK, (50, 35))])
    kill(drill.do("move", path=at(50, 12)), 6)
    assert (harm(drill, "c.1"), drill.piece("a.1").at) == ("destroyed", at(50, 12))
