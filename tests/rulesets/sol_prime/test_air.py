import pytest

from enfilade_engine.kernel import events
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
    targets,
    unit,
)


def on_call(plane, *blue, friends=(), **keys):
    keys["always"] = {"SP-84": [10]} | keys.get("always", {})
    return battle([unit("a", plane), *friends], blue, **keys).skip_to("activate", side="red")


def sortie(plane, *blue, inches=40, **keys):
    """Red's aircraft has just come on at (50, 0), heading north."""
    return go(on_call(plane, *blue, **keys).do("call-air"), "a").do(
        "fly-in", at=at(50, 50), inches=inches
    )


def loaded(kind, **weapons):
    return {
        "kind": kind,
        "mounts": [
            {"weapon": name.replace("_", "-"), "count": count} for name, count in weapons.items()
        ],
    }


@pytest.mark.rule("SP-84")
@pytest.mark.parametrize(("face", "comes"), [(6, True), (5, False)])
def test_air_support_comes_on_a_six(face, comes):
    drill = on_call("fighter", friends=[unit("c", HULK, (5, 5))], dice={"SP-84": [face]})
    assert "a" not in drill.choices("activate")
    drill.do("call-air")
    assert ("a" in drill.choices("activate"), "call-air" in drill.verbs) == (comes, False)


@pytest.mark.rule("SP-84")
def test_air_support_modifiers():
    drill = on_call(
        "fighter",
        friends=[unit("hq", "command-centre", (5, 5))],
        weather="poor",
        blue_keys={"technology": "basic"},
    )
    assert drill.do("call-air").modifiers("SP-84") == {
        "command centre": 1,
        "technology": 2,
        "weather": -1,
    }


@pytest.mark.rule("SP-85")
def test_aircraft_enter_anywhere_and_then_fly_straight_at_full_speed():
    drill = go(on_call("fighter", terrain=[area("building", 5, 60, 20, 20)]).do("call-air"), "a")
    drill.do("fly-in", at=at(50, 70), facing=90, inches=10).do("done")
    assert drill.piece("a.1").at == at(10, 70)
    assert next_cycle(drill, "a").verbs == ["fly", "done"]
    assert drill.do("fly", inches=5).do("done").piece("a.1").at == at(50, 70)


@pytest.mark.rule("SP-86")
def test_an_aircraft_stays_away_a_turn_and_then_returns_by_the_same_edge():
    drill = go(on_call("fighter", friends=[unit("c", HULK, (5, 5))]).do("call-air"), "a")
    drill.do("fly-in", at=at(95, 5), facing=45).do("done")
    assert drill.piece("a.1")[t.LEFT_BY] == "east"
    assert "a" not in drill.skip_to("activate", side="red", turn=2).choices("activate")
    assert next_cycle(drill, "a").refused("fly-in", at=at(50, 50), facing=0).rule == "SP-86"
    assert drill.preview("fly-in", at=at(50, 50), facing=270).legal
    assert next_cycle(drill, "a").preview("fly-in", at=at(50, 50), facing=0).legal


@pytest.mark.rule("SP-87")
def test_aircraft_take_the_first_points_and_the_rest_fly_without_firing():
    drill = sortie("fighter", unit("b", HULK, (60, 30)), inches=10, friends=[unit("c", "fighter")])
    go(drill, "c").do("fly-in", at=at(60, 50), inches=10).always("SP-04", 1).skip_to(
        "activate", side="red", turn=2
    )
    assert drill.choices("activate") == ["a", "c"]
    drill.do("activate", unit="a").do("done")
    assert (
        drill.piece("c.1").at,
        drill.unit("c")[t.ACTIVATED],
        drill.events(events.AttackMade),
    ) == (at(60, 50), True, [])


@pytest.mark.rule("SP-18")
@pytest.mark.rule("SP-88")
def test_strafing_is_frontal_on_the_way_and_against_flank_armour():
    drill = sortie(loaded("fighter", air_gun=1), unit("b", HULK, (50, 25), (55, 25)))
    assert not can(drill, "fire")
    assert targets(drill.do("fly", inches=20)) == ["b.1"]
    assert kill(drill, 1).modifiers("SP-39") == {"weapon": 1, "flank armour": -4}
    assert drill.modifiers("SP-28") == {}


@pytest.mark.rule("SP-88")
@pytest.mark.rule("SP-89")
@pytest.mark.parametrize(
    ("first", "second"),
    [
        ("air-he-missile", "rocket-pod"),
        ("air-he-missile", "laser-cannon"),
        ("rocket-pod", "laser-cannon"),
    ],
)
def test_two_of_three_systems_fire_and_wing_stores_go_in_pairs(first, second):
    drill = sortie("strike-bomber", unit("b", HULK | {"flank": 12}, (50, 8)))
    aim(drill, weapon=first, **{"weapon-2": "none"})
    aim(drill, weapon=second)
    dice = sum(len(roll.faces) for roll in drill.rolls("SP-28") + drill.rolls("SP-33"))
    assert (dice, can(drill, "fire")) == (3 if second == "laser-cannon" else 4, False)


@pytest.mark.rule("SP-89")
def test_aircraft_loads():
    for plane in (
        loaded("fighter", air_he_missile=4),
        loaded("fighter", rocket_pod=2),
        loaded("fighter", bomb=2),
        loaded("bomber", bomb=6),
        loaded("bomber", rocket_pod=1, air_he_missile=1),
        loaded("bomber", air_gun=1, laser_cannon=1),
    ):
        assert "SP-89" in mistake(unit("a", plane))
    assert battle([unit("a", "fighter"), unit("c", "bomber")]).piece("c.1")[t.BOMBS] == 2


@pytest.mark.rule("SP-90")
def test_two_bombs_a_turn_ahead_within_ten_inches_and_never_with_direct_fire():
    plane, blue = loaded("bomber", bomb=4, air_gun=1), unit("b", HULK, (50, 5))
    drill = sortie(plane, blue, always={"SP-91": [1], "SP-92": [1]})
    assert [
        drill.preview("bomb", at=spot).legal for spot in (at(50, 10), at(50, 10.1), at(53, 5))
    ] == [True, False, False]
    assert drill.do("bomb", at=at(50, 10)).verbs == ["bomb", "fly", "done"]
    assert drill.do("bomb", at=at(50, 10)).verbs == ["fly", "done"]
    drill = sortie(plane, blue)
    aim(drill)
    assert "bomb" not in drill.verbs


@pytest.mark.rule("SP-91")
@pytest.mark.parametrize(("face", "y"), [(1, 9), (2, 6), (3, 11), (4, 4)])
def test_a_bomb_falls_long_on_odd_and_short_on_even(face, y):
    drill = sortie(
        "bomber", unit("b", "truck", (52, y), (47.9, y)), dice={"SP-91": [face], "SP-92": [1]}
    ).do("bomb", at=at(50, 8))
    assert (harm(drill), harm(drill, "b.2")) == ("destroyed", "none")


@pytest.mark.rule("SP-92")
@pytest.mark.parametrize(
    ("face", "expected"),
    [
        (3, ["none", "suppressed", "none"]),
        (4, ["none", "suppressed", "suppressed"]),
        (5, ["destroyed", "destroyed", "suppressed"]),
        (8, ["destroyed"] * 3),
    ],
)
def test_bomb_damage(face, expected):
    blue = [
        unit("b", HULK, (50, 9)),
        unit("c", "infantry", (51, 9)),
        unit("d", "infantry", (49, 9), dug_in=True),
    ]
    drill = sortie("bomber", *blue, dice={"SP-91": [1], "SP-92": [face]}).do("bomb", at=at(50, 8))
    assert [harm(drill, f"{name}.1") for name in "bcd"] == expected


def intercepted(plane):
    drill = sortie("air-transport", unit("b", plane), inches=5).do("done")
    go(drill.skip_to("activate", side="blue").do("call-air"), "b")
    return drill.do("fly-in", at=at(50, 40), facing=0)


@pytest.mark.rule("SP-20")
@pytest.mark.rule("SP-93")
def test_only_fighters_attack_aircraft():
    assert not can(intercepted("strike-bomber"), "fire", "b.1")
    drill = intercepted("fighter")
    kill(drill, 1, weapon="air-gun", **{"weapon-2": "none"})
    assert (drill.modifiers("SP-28"), drill.modifiers("SP-39")) == (
        {"air target": -4},
        {"weapon": 1, "armour": -2},
    )
    assert aim(drill) == {"air target": -2}


@pytest.mark.rule("SP-94")
@pytest.mark.parametrize(("squad", "acts"), [("mobile-infantry", True), ("infantry", False)])
def test_air_drops(squad, acts):
    friends = [unit("p", squad, aboard="a"), unit("c", HULK, (5, 5))]
    drill = sortie("air-transport", unit("b", "infantry", (55, 20)), friends=friends).do(
        "fly", inches=30
    )
    assert [
        drill.preview("drop", at=spot).legal
        for spot in (at(60, 10), at(60.1, 10), at(55, 18), at(55, 18.1))
    ] == [True, False, True, False]
    drill.do("drop", at=at(55, 15)).do("done")
    assert ("p" in drill.choices("activate")) == acts
    go(drill, "p").do("move", path=at(55, 14))
    assert (drill.state.turn, can(drill, "fire", "p.1")) == (1, not acts)


@pytest.mark.rule("SP-95")
def test_vtol_craft_move_freely_and_fire_ahead():
    drill = duel("gunship", HULK, 8, a={"facing": 90}, terrain=[area("swamp", 0, 0, 100, 12)])
    assert not can(drill, "fire")
    assert drill.preview("move", path=at(10, 10), facing=0).legal
    assert can(drill.do("turn", facing=0), "fire")
    assert (
        aim(duel(TANK, "gunship", 8))
        == aim(duel("ad-gun-vehicle", "gunship", 8))
        == {"stationary": 1}
    )


@pytest.mark.rule("SP-96")
def test_popping_up_and_settling_cost_two_inches_each():
    drill = duel(
        "gunship", TANK, 10, terrain=[area("hill", 45, 13, 10, 3)], b={"overwatch": True}
    ).do("pop-up")
    assert drill.decision.kind == "overwatch"
    aim(drill.do("decline"))
    drill.do("decline").do("settle")
    assert (drill.decision.kind, drill.piece("a.1")[t.SPENT]) == ("orders", 4000)


@pytest.mark.rule("SP-97")
def test_a_vtol_lands_to_load_and_cannot_unload_in_the_same_turn():
    drill = go(
        battle(
            [unit("a", "vtol-transport", (50, 10)), unit("p", "infantry", (52, 10), (50, 12.1))]
        ),
        "a",
        "p",
    )
    assert not can(drill, "board", "p.1")
    assert drill.do("land").choices("board") == ["p.1"]
    drill.do("board").do("move", piece="a.1", path=at(50, 40)).do("land")
    assert not can(drill, "disembark", "p.1")
    assert next_cycle(drill, "a", "p").refused("disembark", at=at(52.1, 40)).rule == "SP-97"
    assert drill.do("disembark", at=at(52, 40)).piece("p.1").on_table


@pytest.mark.rule("SP-95")
@pytest.mark.rule("SP-98")
@pytest.mark.parametrize(
    ("firer", "air", "ground"),
    [
        ("ad-gun-vehicle", True, False),
        ("ad-missile-vehicle", True, False),
        ("missile-battery", True, False),
        ("gaw-squad", True, False),
        ("laser-tower", True, True),
        (TANK, False, True),
        ("gunship", False, True),
    ],
)
def test_who_fires_at_aircraft(firer, air, ground):
    assert (
        sortie("fighter", unit("b", firer, (50, 8), overwatch=True)).decision.kind == "overwatch"
    ) == air
    assert can(duel(firer, HULK, 8), "fire") == ground


@pytest.mark.rule("SP-99")
def test_launchers_fire_one_at_a_time_and_keep_overwatch_until_the_last():
    drill = sortie("fighter", unit("b", "ad-missile-vehicle", (50, 20), overwatch=True))
    aim(drill, **{"weapon-2": "none"})
    assert (drill.piece("b.1")[t.OVERWATCH], drill.decision.kind) == (True, "overwatch")
    aim(drill)
    assert (drill.piece("b.1")[t.OVERWATCH], len(drill.rolls("SP-33"))) == (False, 2)


@pytest.mark.rule("SP-99")
def test_launchers_split_their_targets_and_moving_ends_overwatch():
    drill = duel(
        "ad-missile-vehicle",
        "gunship",
        10,
        foes=[unit("c", "gunship", (55, 20))],
        always={"SP-33": [1]},
    )
    drill.do("fire", target="b.1", **{"target-2": "c.1"}).default().default()
    assert [attack.target for attack in drill.events(events.AttackMade)] == ["b.1", "c.1"]
    assert (
        not duel("ad-gun-vehicle", HULK, 50, a={"overwatch": True})
        .do("move", path=at(50, 11))
        .piece("a.1")[t.OVERWATCH]
    )
