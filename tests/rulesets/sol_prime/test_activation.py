import pytest

from enfilade_engine.rulesets.sol_prime import terms as t
from enfilade_engine.testing import at
from tests.rulesets.sol_prime.positions import (
    HULK,
    TANK,
    aim,
    battle,
    can,
    duel,
    go,
    harm,
    kill,
    mistake,
    unit,
)


def squads(count, prefix="r", y=5, **keys):
    return [unit(f"{prefix}{n}", "infantry", (10 + 3 * n, y), **keys) for n in range(count)]


@pytest.mark.rule("SP-01")
def test_a_side_spends_its_points_and_then_the_turn_passes():
    drill = battle(squads(5), squads(2, "b", 95), always={"SP-04": [2]})
    drill.do("activate", unit="r0").do("done")
    assert "r0" not in drill.choices("activate")
    assert drill.refused("done").code == "not-offered"
    drill.do("activate", unit="r1").do("done")
    assert drill.decision.side == "blue"
    drill.default().do("done")
    assert drill.choices("activate") == ["r2", "r3", "r4", "red-reserve"]
    assert len(drill.skip_to(turn=2).choices("activate")) == 6


@pytest.mark.rule("SP-02")
def test_a_stand_moves_before_or_after_firing_but_not_both():
    drill = duel(TANK, HULK, 10).do("move", path=at(50, 11))
    aim(drill)
    assert not can(drill, "move")
    drill = duel(TANK, HULK, 10)
    aim(drill, then="half")
    assert not can(drill, "fire")
    assert drill.do("move", path=at(50, 11)).piece("a.1").at == at(50, 11)


@pytest.mark.rule("SP-03")
@pytest.mark.parametrize(
    ("red", "blue", "die", "first"),
    [(2, 1, 2, "red"), (1, 2, 1, "blue"), (1, 1, 1, "red"), (1, 1, 2, "blue")],
)
def test_the_side_with_more_platoons_starts(red, blue, die, first):
    assert (
        battle(squads(red), squads(blue, "b", 95), always={"SP-03": [die]}).decision.side == first
    )


@pytest.mark.rule("SP-03")
def test_team_mates_roll_together_and_spend_their_own_points():
    red = [*squads(3, seat="left"), *squads(3, "s", 9, seat="right")]
    drill = battle(red, red_keys={"seats": ["left", "right"]}, dice={"SP-04": [1, 2]})
    assert (len(drill.rolls("SP-04")), drill.decision.seat) == (2, "left")
    drill.default().do("done")
    assert (drill.decision.seat, drill.choices("activate")) == ("right", ["s0", "s1", "s2"])
    assert drill.default().do("done").decision.seat == "right"


@pytest.mark.rule("SP-04")
@pytest.mark.parametrize(
    ("count", "command", "points"),
    [
        (4, "standard", 2),
        (5, "standard", 3),
        (10, "advanced", 4),
        (11, "standard", 4),
        (5, "primitive", 2),
    ],
)
def test_the_activation_roll(count, command, points):
    drill = battle(squads(count - 1), red_keys={"command": command}, always={"SP-04": [3]})
    assert drill.state.sides["red"][t.ACTIVATION_POINTS] == (points,)


@pytest.mark.rule("SP-04")
def test_losses_leave_the_activation_modifiers_alone():
    foes = [unit("hq", "command-centre", (55, 15)), *squads(3, "b", 95)]
    drill = duel("plasma-tank", "truck", 5, foes=foes, options={"target_priorities": False})
    kill(
        drill,
        6,
        target="b.1",
        weapon="plasma-cannon",
        **{"weapon-2": "plasma-missile", "target-2": "hq.1"},
    ).skip_to(turn=2)
    assert (harm(drill), harm(drill, "hq.1")) == ("destroyed", "destroyed")
    last = [roll for roll in drill.skip_to(side="blue").rolls("SP-04") if roll.side == "blue"][-1]
    assert [(m.name, m.value) for m in last.modifiers] == [("command centre", 1)]


@pytest.mark.rule("SP-04")
@pytest.mark.parametrize(
    ("significant", "expected"), [(True, {}), (False, {"number of platoons": -1})]
)
def test_significant_reinforcements_change_the_modifiers(significant, expected):
    drill = battle([*squads(3), unit("late", "apc", (50, 5), arrives=2, significant=significant)])
    assert not drill.piece("late.1").on_table
    assert drill.skip_to(turn=2).modifiers("SP-04") == expected
    assert "late" in drill.choices("activate")


@pytest.mark.rule("SP-05")
def test_a_platoon_is_six_stands_or_six_carriers_with_twelve_squads():
    assert (
        len(battle(unit("a", {"apc": 6, "infantry": 12}, at=(50, 10), aboard="a")).unit("a").pieces)
        == 18
    )
    assert len(battle(unit("a", {"light-tank": 6}, at=(50, 10))).unit("a").pieces) == 6
    for pieces in ({"light-tank": 7}, {"apc": 7}, {"apc": 6, "infantry": 13}, {"infantry": 7}):
        assert "SP-05" in mistake(unit("a", pieces))


@pytest.mark.rule("SP-06")
def test_only_a_stray_must_end_near_its_platoon():
    drill = go(battle(unit("a", HULK, (50, 10), (52, 10))), "a").do(
        "move", piece="a.1", path=at(50, 20)
    )
    assert drill.refused("move", piece="a.2", path=at(52.1, 20)).rule == "SP-06"
    assert drill.do("move", piece="a.2", path=at(52, 20)).piece("a.2").at == at(52, 20)


@pytest.mark.rule("SP-06")
def test_a_stray_that_cannot_rejoin_comes_as_near_as_it_can():
    drill = go(battle(unit("a", "infantry", (50, 10), (50, 20))), "a")
    assert drill.refused("move", piece="a.1", path=at(50, 11)).rule == "SP-06"
    assert drill.preview("move", piece="a.1", path=at(50, 12)).legal


@pytest.mark.rule("SP-07")
@pytest.mark.parametrize("together", [True, False])
def test_unloading_another_platoon_needs_both_activated(together):
    drill = battle([unit("a", "apc", (50, 10)), unit("p", "infantry", aboard="a")])
    assert drill.choices("activate") == ["a", "red-reserve"]
    drill.do("activate", unit="a", others=["p"] * together)
    assert drill.state.sides["red"][t.ACTIVATION_POINTS] == (4 - together,)
    assert can(drill, "move")
    assert can(drill, "disembark", "p.1") == together


@pytest.mark.rule("SP-83")
def test_engineers_keep_up_four_buildings_each():
    works = [unit(f"w{n}", "barracks", (10 + 3 * n, 5)) for n in range(4)]
    red = [
        unit("a", TANK, (50, 10)),
        unit("radar", "ground-radar", (5, 5)),
        *works,
        unit("e", "engineers", (5, 9)),
    ]
    drill = battle(red, unit("b", HULK, (50, 15)), options={"upkeep": True})
    assert drill.refused("deactivate", units=["w0", "w1"]).code == "wrong-count"
    assert "radar" not in aim(go(drill.do("deactivate", units=["radar"]), "a"))
    assert battle(red).decision.kind == "activate"


@pytest.mark.rule("SP-83")
@pytest.mark.parametrize(
    ("stand", "count", "facilities", "short"),
    [
        ("infantry", 2, {"barracks": 2}, "barracks"),
        ("apc", 6, {"maintenance": 1}, "maintenance"),
        ("gunship", 2, {"hangar": 1, "vtol-pad": 1}, "hangar"),
        ("gunship", 8, {"hangar": 5, "vtol-pad": 1}, "vtol-pad"),
        ("fighter", 8, {"hangar": 5, "fighter-strip": 1}, "fighter-strip"),
        ("fighter", 8, {"hangar": 5, "bomber-strip": 1}, "fighter-strip"),
        ("bomber", 8, {"hangar": 5, "bomber-strip": 1, "fighter-strip": 1}, "bomber-strip"),
    ],
)
def test_a_base_needs_room_for_what_is_stationed_there(stand, count, facilities, short):
    def army(size):
        return [
            unit("base", facilities, at=(50, 30)),
            *(unit(f"u{n}", stand, (10 + 3 * n, 5), stationed=True) for n in range(size)),
        ]

    assert battle(army(count), options={"upkeep": True}).unit(f"u{count - 1}").pieces
    assert f"needs {short} room" in mistake(army(count + 1), options={"upkeep": True})


@pytest.mark.rule("SP-104")
@pytest.mark.parametrize(
    ("stand", "lacking", "enough"),
    [
        ("mobile-infantry", "basic", "laser"),
        ("hover-tank", "basic", "laser"),
        ("main-battle-tank", "basic", "laser"),
        ("field-generator", "basic", "laser"),
        ("powersuits", "laser", "plasma"),
        (HULK | {"range_finder": "cybernetic"}, "laser", "plasma"),
        (HULK | {"mounts": [{"weapon": "plasma-missile"}]}, "laser", "plasma"),
    ],
)
def test_technology_limits_equipment(stand, lacking, enough):
    assert "SP-104" in mistake(unit("a", stand, (50, 10)), red_keys={"technology": lacking})
    assert battle(unit("a", stand, (50, 10)), red_keys={"technology": enough}).piece("a.1").on_table


def test_the_larger_surviving_share_wins_on_time():
    drill = kill(duel(TANK, "truck", 5, turn_limit=1), 6).finish()
    assert (drill.game.result.winners, drill.game.result.scores) == (
        ("red",),
        {"red": 1000, "blue": 500},
    )


def test_a_profile_of_the_scenario_takes_its_role_from_its_kind():
    drill = battle([unit("a", TANK, (50, 10)), unit("c", {"kind": "bomber"})])
    assert (drill.piece("a.1").role, drill.piece("c.1").role) == ("vehicle", "aircraft")
