import pytest

from enfilade_engine.testing import at
from tests.rulesets.sol_prime.positions import (
    HULK,
    TANK,
    area,
    battle,
    can,
    duel,
    go,
    mistake,
    unit,
)


def house(armour=0, south=30):
    return [area("building", 49, south, 2, 2, armour=armour)]


@pytest.mark.rule("SP-64")
@pytest.mark.parametrize(("y", "face", "left"), [(27, 2, 0), (27, 1, 1), (26.9, 6, 1)])
def test_a_neutral_building_falls_to_a_shell_that_exceeds_its_armour(y, face, left):
    """A heavy Plasma piece is rated 3, and its blast reaches 3 inches."""
    dice = {"SP-60": [10], "SP-64": [face]}
    drill = go(battle(unit("a", "self-propelled-gun", (50, 10)), terrain=house(4), dice=dice), "a")
    assert len(drill.do("bombard", at=at(50, y)).state.areas) == left


@pytest.mark.rule("SP-64")
def test_a_structure_is_shelled_once_and_keeps_its_walls_if_it_stands():
    drill = duel("self-propelled-gun", "bunker", 20, dice={"SP-60": [10], "SP-64": [1]})
    assert len(drill.do("bombard", at=at(50, 30)).state.areas) == 1


@pytest.mark.rule("SP-92")
@pytest.mark.parametrize(("face", "left"), [(5, 0), (4, 1)])
def test_a_neutral_building_falls_to_a_bomb(face, left):
    dice = {"SP-84": [10], "SP-91": [1], "SP-92": [face]}
    drill = battle(unit("a", "bomber"), terrain=house(4, 8), dice=dice, always={"SP-04": [6]})
    go(drill.skip_to("activate", side="red").do("call-air"), "a")
    drill.do("fly-in", at=at(50, 8)).do("bomb", at=at(50, 8))
    assert len(drill.state.areas) == left


@pytest.mark.rule("SP-82")
@pytest.mark.parametrize(("face", "left"), [(2, 0), (1, 1)])
def test_engineers_demolish_a_neutral_building(face, left):
    drill = battle(unit("a", "engineers", (50, 10)), terrain=house(4, 10.5), dice={"SP-82": [face]})
    go(drill, "a").do("move", path=at(50, 9)).do("demolish", sections=list(drill.state.areas))
    assert len(drill.state.areas) == left


@pytest.mark.rule("SP-21")
def test_a_fallen_building_no_longer_blocks_sight():
    guns, dice = (
        [unit("g", "self-propelled-gun", (40, 5))],
        {"SP-60": [10], "SP-64": [1], "SP-63": [1]},
    )
    keys = {"terrain": house(0, 14), "friends": guns, "dice": dice}
    drill = duel(TANK, HULK, 10, **keys)
    assert not can(drill, "fire")
    go(drill, "g").do("bombard", at=at(50, 13.5))
    assert can(go(drill.skip_to(turn=2), "a"), "fire")


def test_only_a_building_has_armour():
    assert "SP-54" in mistake([], terrain=[area("woods", 5, 5, 2, 2, armour=2)])


@pytest.mark.rule("SP-83")
def test_stationed_troops_need_room_whatever_the_options():
    assert "needs barracks room" in mistake(unit("a", "infantry", (50, 10), stationed=True))
