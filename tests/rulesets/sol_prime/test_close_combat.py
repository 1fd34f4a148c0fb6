import pytest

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
    targets,
    unit,
)


def fought(drill, *faces, **arguments):
    drill.dice("SP-49", *faces).do("assault", **arguments)
    return [{m.name: m.value for m in roll.modifiers} for roll in drill.rolls("SP-49")]


@pytest.mark.rule("SP-48")
def test_two_may_combine_unless_both_are_vehicles():
    def pair(pieces):
        return go(
            battle(unit("a", pieces, (49.4, 10), (50.6, 10)), unit("b", "infantry", (50, 12))), "a"
        )

    assert pair("apc").refused("assault", piece="a.1", partner="a.2").code == "unknown-argument"
    assert fought(pair("infantry"), 6, 1, piece="a.1", partner="a.2")[0] == {"two attackers": 1}
    assert fought(pair({"apc": 1, "infantry": 1}), 6, 1, piece="a.2", partner="a.1")[0] == {
        "armour": 2,
        "two attackers": 1,
    }
    drill = pair({"apc": 1, "engineers": 1})
    assert fought(drill, 1, 6, piece="a.1", partner="a.2", lead="a.2")[0] == {
        "engineer": 1,
        "two attackers": 1,
    }
    assert [harm(drill, key) for key in ("a.1", "a.2", "b.1")] == ["destroyed", "destroyed", "none"]


@pytest.mark.rule("SP-48")
def test_contact_needs_a_close_combat_and_the_movement_to_make_it():
    assert duel(HULK, HULK, 5).refused("move", path=at(50, 14)).rule == "SP-48"
    assert [can(duel(HULK, HULK, apart), "assault") for apart in (13, 13.1)] == [True, False]


@pytest.mark.rule("SP-49")
@pytest.mark.parametrize(
    ("faces", "loser"),
    [((1, 4), "b.1"), ((1, 6), "a.1"), ((1, 5, 3, 3, 2, 3), "a.1"), ((1, 5, 3, 2), "b.1")],
)
def test_the_lower_roll_dies_and_ties_are_rolled_again_unmodified(faces, loser):
    drill = duel(HULK, "infantry", 5)
    assert len(fought(drill, *faces)) == len(faces)
    assert [key for key in ("a.1", "b.1") if drill.piece(key).removed] == [loser]


@pytest.mark.rule("SP-49")
def test_a_winner_moves_on_with_what_is_left():
    drill = duel(HULK, HULK, 5)
    fought(drill, 6, 1)
    assert [drill.preview("move", path=at(50, y)).legal for y in (22, 22.1)] == [True, False]


@pytest.mark.rule("SP-50")
@pytest.mark.parametrize(
    ("morale", "value"),
    [("guard", 3), ("elite", 1), ("veteran", 0), ("green", -1), ("militia", -3)],
)
def test_morale_in_close_combat(morale, value):
    assert fought(duel(HULK, HULK, 5, a={"morale": morale}), 6, 1)[0].get("morale", 0) == value


@pytest.mark.rule("SP-50")
@pytest.mark.parametrize(
    ("defender", "cover", "expected"),
    [
        ("powersuits", "light", {"armour": 2, "cover": 1}),
        ("infantry", "medium", {"cover": 2}),
        ("infantry", "very-heavy", {"cover": 3}),
        (HULK, "heavy", {"armour": 4}),
    ],
)
def test_only_defending_infantry_have_cover(defender, cover, expected):
    drill = duel(
        "mobile-engineers",
        defender,
        5,
        a={"leader": True},
        terrain=[area("fieldworks", 40, 5, 20, 20, cover=cover)],
    )
    assert fought(drill, 6, 1) == [{"armour": 1, "leader": 2, "engineer": 1}, expected]


@pytest.mark.rule("SP-51")
def test_somebody_must_have_seen_the_target_before_the_move():
    hill = {"terrain": [area("hill", 49, 12, 2, 1)]}
    assert not can(duel(HULK, HULK, 6, **hill), "assault")
    assert not can(duel(HULK, HULK, 6, **hill).do("move", path=at(53, 14)), "assault")
    watcher = [unit("c", "infantry", (60, 16))]
    assert can(duel(HULK, HULK, 6, friends=watcher, **hill), "assault")
    assert can(duel(HULK, HULK, 6, friends=watcher, **hill).do("move", path=at(53, 14)), "assault")


@pytest.mark.rule("SP-51")
def test_fire_and_close_combat_exclude_each_other():
    drill = duel(TANK, HULK, 5)
    aim(drill, then="full")
    assert not can(drill, "assault")
    drill = duel(TANK, HULK, 5, foes=[unit("c", HULK, (55, 15))])
    fought(drill, 6, 1, target="b.1")
    assert (can(drill, "fire"), can(drill, "assault")) == (False, True)


@pytest.mark.rule("SP-52")
def test_two_squads_attach_and_move_with_the_vehicle():
    drill = go(
        battle([unit("a", HULK, (50, 10)), unit("e", "infantry", (49, 10), (51, 10), (50, 9))]),
        "a",
        "e",
    )
    drill.do("attach", piece="e.1").do("attach", piece="e.2")
    assert not can(drill, "attach", "e.3")
    assert drill.refused("move", piece="a.1", path=at(50, 12.1)).rule == "SP-52"
    drill.do("move", piece="a.1", path=at(50, 12))
    assert [drill.piece(key).at for key in ("e.1", "e.2", "e.3")] == [
        at(49, 12),
        at(51, 12),
        at(50, 9),
    ]


@pytest.mark.rule("SP-53")
def test_escorts_shield_a_vehicle_from_infantry_but_not_from_vehicles():
    blue = [unit("b", HULK, (50, 15)), unit("e", "infantry", (51, 15), attached=True)]
    assert targets(go(battle(unit("a", HULK, (50, 10)), blue), "a"), verb="assault") == [
        "b.1",
        "e.1",
    ]
    drill = go(battle(unit("a", "mobile-infantry", (50, 10), (51, 10)), blue), "a")
    assert targets(drill, verb="assault") == ["e.1"]
    fought(drill, 1, 6, piece="a.2")
    assert targets(drill, verb="assault") == ["b.1", "e.1"]


@pytest.mark.rule("SP-48")
def test_a_charge_goes_round_what_bars_the_way():
    def car(length):
        wall = area("wall", 50 - length / 2, 14, length, 0.2)
        return duel(HULK | {"mobility": "wheeled"}, HULK, 8, terrain=[wall])

    assert not can(car(20), "assault")
    drill = car(4)
    fought(drill, 6, 1)
    assert harm(drill) == "destroyed"


@pytest.mark.rule("SP-48")
def test_a_charge_goes_the_long_way_round_by_moving_first():
    drill = duel(HULK, HULK, 6, terrain=[area("swamp", 47, 11, 6, 3)])
    assert not can(drill, "assault")
    drill.do("move", path=[at(50, 10), at(53.1, 10.9), at(53.1, 14.1)])
    fought(drill, 6, 1)
    assert harm(drill) == "destroyed"


@pytest.mark.rule("SP-48")
def test_a_charge_may_join_a_road_on_the_way():
    road = [area("road", 49, 12, 2, 30)]
    assert [can(duel(HULK, HULK, n, terrain=road), "assault") for n in (23, 23.1)] == [True, False]


@pytest.mark.rule("SP-48")
def test_an_armed_structure_is_fought_as_a_unit_and_an_unarmed_one_is_not():
    assert not can(duel(HULK, "bunker", 5), "assault")
    assert duel(HULK, "bunker", 5).preview("move", path=at(50, 13.75)).legal
    assert duel(HULK, "pillbox", 5).refused("move", path=at(50, 13.75)).rule == "SP-48"
    drill = duel(HULK, "pillbox", 5, foes=[unit("c", "infantry", inside="b")], dice={"SP-64": [3]})
    assert fought(drill, 2, 1, target="b.1") == [{"armour": 4}, {"armour": 4}]
    assert (harm(drill), harm(drill, "c.1")) == ("destroyed", "destroyed")


@pytest.mark.rule("SP-49")
@pytest.mark.parametrize(("face", "loser"), [(2, "b.1"), (3, "a.1")])
def test_after_two_ties_the_defender_cannot_tie_again(face, loser):
    drill = duel(HULK, HULK, 5)
    fought(drill, 4, 4, 2, 2, 3, face)
    assert [key for key in ("a.1", "b.1") if drill.piece(key).removed] == [loser]


@pytest.mark.rule("SP-51")
def test_a_squad_cannot_charge_what_it_first_sees_on_unloading():
    def unloaded(width):
        keys = {"terrain": [area("hill", 50 - width, 10.7, 0.1 + width, 0.3)]} if width else {}
        red = unit("a", {"apc": 1, "mobile-infantry": 1}, at=(50, 10), aboard="a")
        return go(battle(red, unit("b", HULK, (50, 13)), **keys), "a").do(
            "disembark", at=at(51, 10)
        )

    assert [can(unloaded(width), "assault", "a.2") for width in (0, 1)] == [True, False]
