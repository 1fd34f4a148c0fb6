import pytest

from enfilade_engine.kernel import events
from enfilade_engine.rulesets.sol_prime import terms as t
from enfilade_engine.testing import at
from tests.rulesets.sol_prime.positions import (
    HULK,
    ROCKETS,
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


def armed(*weapons, **keys):
    return HULK | {"mounts": [{"weapon": weapon} for weapon in weapons]} | keys


@pytest.mark.rule("SP-18")
@pytest.mark.parametrize(
    ("facing", "expected"),
    [
        (180, {"armour": -5}),
        (135, {"armour": -5}),
        (134, {"flank armour": -4}),
        (0, {"flank armour": -4}),
    ],
)
def test_front_and_flank_armour(facing, expected):
    assert (
        kill(duel(TANK, HULK, 6, b={"facing": facing}), 1).modifiers("SP-39")
        == {"weapon": 3} | expected
    )


@pytest.mark.rule("SP-20")
@pytest.mark.rule("SP-39")
@pytest.mark.parametrize(
    ("size", "to_hit", "to_kill"),
    [
        ("very-small", -2, 1),
        ("small", -1, 0),
        ("normal", 0, 0),
        ("large", 1, 0),
        ("very-large", 2, -1),
    ],
)
def test_target_size(size, to_hit, to_kill):
    drill = kill(duel(TANK, HULK | {"size": size}, 6), 1)
    assert (drill.modifiers("SP-28").get("size", 0), drill.modifiers("SP-39").get("size", 0)) == (
        to_hit,
        to_kill,
    )


@pytest.mark.rule("SP-25")
def test_the_range_may_be_measured_before_one_target_is_named():
    drill = duel(armed("tank-gun"), HULK, 7.5, foes=[unit("c", HULK, (55, 10))])
    assert drill.preview("fire", target="b.1").estimate.needed == 8
    assert drill.refused("fire").code == "missing-argument"
    kill(drill, 6, target="b.1")
    assert (harm(drill), harm(drill, "c.1")) == ("destroyed", "none")


@pytest.mark.rule("SP-26")
@pytest.mark.parametrize(("faces", "hits"), [((20, 20), 2), ((20, 1), 1)])
def test_twin_guns_roll_separately_at_one_target(faces, hits):
    drill = duel("hover-tank", HULK, 10, dice={"SP-28": faces}, always={"SP-39": [1]})
    assert drill.refused("fire", **{"weapon-2": "laser-cannon"}).code == "unknown-argument"
    assert len(drill.do("fire").rolls("SP-39")[0].faces) == hits


@pytest.mark.rule("SP-27")
@pytest.mark.parametrize(
    ("kind", "then", "shots"),
    [
        ("vehicle", "stationary", 2),
        ("vehicle", "half", 1),
        ("walker", "full", 2),
        ("walker", "stationary", 2),
    ],
)
def test_how_many_systems_fire(kind, then, shots):
    drill = duel(armed("tank-gun", "laser-cannon", "ion-cannon", kind=kind), HULK, 10)
    aim(drill, then=then)
    assert len(drill.rolls("SP-28")) == shots


@pytest.mark.rule("SP-27")
def test_infantry_fire_everything_and_may_split_targets():
    squad = {"kind": "powersuit", "mounts": [{"weapon": "inf-gun"}]}
    drill = duel(squad, HULK, 4, foes=[unit("c", "infantry", (55, 10))]).do(
        "move", path=at(50, 10.5)
    )
    aim(drill, target="b.1", **{"weapon-3": "apwp"})
    assert sorted((a.weapon, a.target) for a in drill.events(events.AttackMade)) == [
        ("apwp", "c.1"),
        ("inf-gun", "b.1"),
        ("lawp", "b.1"),
    ]


@pytest.mark.rule("SP-28")
@pytest.mark.parametrize(
    ("weapon", "apart", "sides", "needed"),
    [("tank-gun", 12, 12, 12), ("heavy-gun", 7.1, 16, 8), ("heavy-laser-cannon", 20, 24, 20)],
)
def test_the_hit_die_must_reach_the_range(weapon, apart, sides, needed):
    for face, hits in ((needed - 1, 1), (needed - 2, 0)):
        drill = duel(armed(weapon), HULK, apart, always={"SP-28": [face], "SP-39": [1]}).do("fire")
        roll = drill.rolls("SP-28")[0]
        assert (roll.sides, roll.needed, roll.result) == (sides, needed, hits)
    assert not can(duel(armed(weapon), HULK, sides + 0.1), "fire")


@pytest.mark.rule("SP-29")
def test_movement_before_or_after_firing_modifies_the_roll():
    assert aim(duel(TANK, HULK, 10)) == {"stationary": 1}
    assert aim(duel(TANK, HULK, 12).do("move", path=at(50, 16))) == {}
    assert aim(duel(TANK, HULK, 12).do("move", path=at(50, 16.1))) == {"full move": -2}
    assert aim(duel(TANK, HULK, 10), then="full") == {"full move": -2}
    assert aim(duel("gun-squad", HULK, 10), then="stationary") == {}
    assert aim(duel("gun-squad", HULK, 10).do("move", path=at(50, 12))) == {}


@pytest.mark.rule("SP-29")
def test_the_declared_pace_limits_the_move():
    still, slow = duel(TANK, HULK, 10), duel(TANK, HULK, 10)
    aim(still)
    aim(slow, then="half")
    assert not can(still, "move")
    assert [slow.preview("move", path=at(50, y)).legal for y in (16, 16.1)] == [True, False]


@pytest.mark.rule("SP-30")
@pytest.mark.parametrize(
    ("finder", "value"), [("cybernetic", 2), ("advanced", 1), ("primitive", -1)]
)
def test_range_finders(finder, value):
    assert aim(duel(TANK | {"range_finder": finder}, HULK, 10))["range finder"] == value


@pytest.mark.rule("SP-31")
@pytest.mark.parametrize(
    ("cover", "value"), [("light", -1), ("medium", -2), ("heavy", -3), ("very-heavy", -4)]
)
def test_cover(cover, value):
    assert (
        aim(duel(TANK, HULK, 10, terrain=[area("fieldworks", 45, 19, 10, 2, cover=cover)]))["cover"]
        == value
    )


@pytest.mark.rule("SP-31")
@pytest.mark.parametrize(
    ("turret", "south", "value"),
    [(True, 19.2, -2), (False, 19.2, -3), (True, 17, None), (True, 20.6, None)],
)
def test_hull_down(turret, south, value):
    drill = duel(TANK, HULK | {"turret": turret}, 10, terrain=[area("crest", 45, south, 10, 0.2)])
    assert aim(drill).get("hull down") == value


@pytest.mark.rule("SP-20")
@pytest.mark.rule("SP-31")
def test_dug_in_infantry_is_at_minus_six():
    assert aim(duel("infantry", "infantry", 8, b={"dug_in": True})) == {
        "infantry target": -3,
        "cover": -3,
    }
    assert (
        not duel("infantry", HULK, 8, a={"dug_in": True})
        .do("move", path=at(50, 9))
        .piece("a.1")[t.DUG_IN]
    )


@pytest.mark.rule("SP-32")
def test_smoke_and_stealth():
    drill = duel(TANK, HULK | {"stealth": True}, 10, terrain=[area("smoke", 49.5, 15, 1, 1)])
    assert aim(drill) == {"stationary": 1, "smoke": -4, "stealth": -2}


@pytest.mark.rule("SP-33")
@pytest.mark.parametrize(
    ("technology", "needed", "bonus"),
    [("basic", 5, {}), ("laser", 4, {"technology": 1}), ("plasma", 3, {"technology": 2})],
)
def test_missiles_hit_by_technology_whatever_the_range(technology, needed, bonus):
    for apart in (4, 20):
        firer = ROCKETS | {"range_finder": "advanced"}
        drill = duel(
            firer,
            HULK | {"stealth": True},
            apart,
            red_keys={"technology": technology},
            blue_keys={"technology": "basic"},
        )
        assert aim(drill) == bonus
        assert (drill.rolls("SP-33")[0].sides, drill.rolls("SP-33")[0].needed) == (10, needed)


@pytest.mark.rule("SP-34")
def test_missiles_and_movement():
    assert not can(duel(ROCKETS, HULK, 10).do("move", path=at(50, 11)), "fire")
    assert duel(ROCKETS, HULK, 10).refused("fire", then="full").rule == "SP-34"
    assert aim(duel(ROCKETS, HULK, 10), then="half") == {"firer moved": -2}
    drill = duel(ROCKETS | {"turret": False}, HULK, 10, a={"facing": 90})
    assert not can(drill, "fire")
    assert aim(drill.do("turn", facing=0)) == {"firer moved": -2}
    assert aim(duel("gunship", HULK, 15).do("move", path=at(50, 13))) == {}


@pytest.mark.rule("SP-35")
@pytest.mark.parametrize(
    ("measure", "face", "expected"),
    [
        ("both", 4, {"smoke": -4, "evasion": -1}),
        ("smoke", 4, {"smoke": -4}),
        ("evade", 4, {"evasion": -1}),
        ("both", 3, {}),
    ],
)
def test_a_target_that_passes_morale_reacts_to_a_missile(measure, face, expected):
    drill = duel(ROCKETS, HULK | {"smoke": True}, 10, always={"SP-35": [face], "SP-33": [1]})
    assert drill.do("fire").do("defend", measure=measure).modifiers("SP-33") == expected
    assert len(drill.state.areas) == ("smoke" in expected)
    assert not drill.skip_to(turn=2).state.areas


@pytest.mark.rule("SP-35")
def test_smoke_needs_launchers():
    assert duel(ROCKETS, HULK, 10).do("fire").choices("defend") == ["evade"]


@pytest.mark.rule("SP-36")
@pytest.mark.parametrize(
    ("size", "expected"), [("large", {}), ("normal", {"size": -1}), ("very-small", {"size": -2})]
)
def test_cover_makes_a_missile_target_one_size_smaller(size, expected):
    assert (
        aim(duel(ROCKETS, HULK | {"size": size}, 10, terrain=[area("fieldworks", 45, 19, 10, 2)]))
        == expected
    )


@pytest.mark.rule("SP-37")
@pytest.mark.parametrize(
    ("weapon", "least", "most", "vehicle", "infantry"),
    [
        ("inf-gun", 0, 12, 0, 1),
        ("inf-tow", 4, 20, 3, None),
        ("inf-laser-gun", 0, 20, 3, 2),
        ("inf-plasma-tow", 4, 24, 6, 2),
        ("laser-cannon", 0, 20, 3, 2),
        ("heavy-laser-cannon", 0, 24, 4, 2),
        ("ion-cannon", 0, 20, 5, 2),
        ("plasma-cannon", 0, 20, 6, 3),
        ("he-missile", 4, 20, 3, None),
        ("plasma-missile", 4, 24, 6, 2),
        ("air-he-missile", 4, 24, 3, None),
        ("air-plasma-missile", 6, 24, 6, 2),
        ("inf-gaw", 0, 10, 0, None),
        ("ad-he-missile", 0, 24, 3, None),
        ("ad-plasma-missile", 0, 24, 6, None),
    ],
)
def test_the_printed_weapons(weapon, least, most, vehicle, infantry):
    marks = [
        unit(name, "vtol-transport", (50 + x, 10))
        for name, x in (("far", most + 0.1), ("near", -(least - 0.1 if least else 1)))
    ]
    drill = duel(
        armed(weapon),
        "vtol-transport",
        most,
        foes=[*marks, unit("squad", "infantry", (50, 4))],
        options={"target_priorities": False},
    )
    assert sorted(targets(drill)) == ["b.1"] + ["near.1"] * (not least) + ["squad.1"] * bool(
        infantry
    )
    assert kill(drill, 1, target="b.1").modifiers("SP-39").get("weapon", 0) == vehicle
    if infantry:
        assert (
            kill(next_cycle(drill, "a"), 1, target="squad.1").modifiers("SP-43")["weapon"]
            == infantry
        )


@pytest.mark.rule("SP-37")
@pytest.mark.parametrize(
    ("tank", "front", "flank"),
    [("light-tank", 4, 3), ("medium-tank", 5, 4), ("main-battle-tank", 6, 5)],
)
def test_the_printed_tanks(tank, front, flank):
    assert kill(duel(TANK, tank, 6), 1).modifiers("SP-39")["armour"] == -front
    assert (
        kill(duel(TANK, tank, 6, b={"facing": 0}), 1).modifiers("SP-39")["flank armour"] == -flank
    )


@pytest.mark.rule("SP-38")
def test_an_amds_guards_six_inches_and_carries_nothing_else():
    for x, expected in ((56, {"AMDS": -2}), (56.1, {})):
        assert (
            aim(duel(ROCKETS, HULK, 10, foes=[unit("c", "amds-vehicle", (x, 20))]), target="b.1")
            == expected
        )
    assert "SP-38" in mistake(unit("a", TANK | {"amds": True}))


@pytest.mark.rule("SP-39")
@pytest.mark.rule("SP-41")
@pytest.mark.parametrize(
    ("drive", "face", "expected"),
    [
        ("tracked", 3, "destroyed"),
        ("tracked", 2, "none"),
        ("hover", 2, "none"),
        ("wheeled", 2, "immobilised"),
        ("wheeled", 1, "none"),
    ],
)
def test_killing_and_immobilising_vehicles(drive, face, expected):
    drill = kill(duel(TANK, TANK | {"mobility": drive}, 6), face)
    assert harm(drill) == expected
    if expected == "immobilised":
        assert not can(next_cycle(drill, "b"), "move", "b.1")
        assert can(drill, "fire", "b.1")


@pytest.mark.rule("SP-40")
@pytest.mark.parametrize(
    ("weapon", "apart", "expected"),
    [
        ("tank-gun", 3.9, {"short range": 2}),
        ("tank-gun", 4, {}),
        ("tank-gun", 8, {}),
        ("tank-gun", 8.1, {"long range": -1}),
        ("laser-cannon", 2, {}),
        ("he-missile", 19, {}),
    ],
)
def test_only_guns_have_range_bands(weapon, apart, expected):
    assert (
        kill(duel(armed(weapon), HULK, apart), 1).modifiers("SP-39")
        == {"weapon": 3, "armour": -5} | expected
    )


@pytest.mark.rule("SP-42")
@pytest.mark.parametrize(
    ("wall", "squad", "expected"),
    [(1, 6, ("none", "none")), (2, 3, ("destroyed", "none")), (2, 4, ("destroyed", "suppressed"))],
)
def test_a_fortification_must_fall_before_its_occupant_is_hurt(wall, squad, expected):
    drill = duel(
        TANK, "bunker", 6, foes=[unit("c", "infantry", inside="b")], always={"SP-42": [squad]}
    )
    assert targets(drill) == ["b.1"]
    assert (harm(kill(drill, wall)), harm(drill, "c.1")) == expected


@pytest.mark.rule("SP-43")
@pytest.mark.parametrize(
    ("target", "face", "expected"),
    [
        ("infantry", 3, "suppressed"),
        ("infantry", 4, "destroyed"),
        ("mobile-infantry", 1, "suppressed"),
        ("mobile-infantry", 4, "suppressed"),
        ("mobile-infantry", 5, "destroyed"),
        ("powersuits", 1, "none"),
        ("powersuits", 2, "suppressed"),
        ("powersuits", 6, "destroyed"),
    ],
)
def test_damage_to_infantry(target, face, expected):
    assert harm(kill(duel(armed("tank-gun"), target, 3), face)) == expected


@pytest.mark.rule("SP-32")
@pytest.mark.rule("SP-44")
@pytest.mark.parametrize(("face", "after"), [(4, "none"), (3, "suppressed")])
def test_suppression(face, after):
    drill = kill(
        duel("infantry", "infantry", 5, b={"overwatch": True}, always={"SP-44": [face]}), 1
    )
    assert not drill.piece("b.1")[t.OVERWATCH]
    go(drill, "b")
    assert not can(drill, "move", "b.1")
    assert not drill.rolls("SP-44")
    assert aim(drill)["suppressed"] == -3
    assert harm(drill) == after


@pytest.mark.rule("SP-45")
@pytest.mark.parametrize(
    "firer",
    [
        "laser-squad",
        {"kind": "tank"},
        {"kind": "tank-destroyer"},
        {"kind": "apc"},
        {"kind": "vtol"},
    ],
)
def test_an_apw_reaches_infantry_at_ten_inches(firer):
    assert duel(firer, "infantry", 10).choices("fire", piece="a.1", target="b.1") == ["apwp"]
    assert not can(duel(firer, "infantry", 10.1), "fire")
    assert not can(duel("apc", HULK, 3), "fire")


@pytest.mark.rule("SP-46")
@pytest.mark.parametrize(
    ("technology", "law", "apw"),
    [("basic", "law", "apw"), ("laser", "lawl", "apwl"), ("plasma", "lawp", "apwp")],
)
def test_squads_have_the_best_law_and_apw(technology, law, apw):
    for target, weapon in ((HULK, law), ("infantry", apw)):
        assert duel("infantry", target, 4, red_keys={"technology": technology}).choices(
            "fire", piece="a.1", target="b.1"
        ) == [weapon]
    assert not can(duel("infantry", HULK, 4.1), "fire")


@pytest.mark.rule("SP-47")
def test_target_priorities():
    def choice(firer, *foes, **keys):
        placed = [unit(name, stand, (50 + x, 10)) for name, stand, x in foes]
        return sorted(key[:-2] for key in targets(duel(firer, "truck", 5, foes=placed, **keys)))

    gun = armed("heavy-gun")
    tanks = [("near", TANK, 8), ("far", "tank-destroyer", 10)]
    others = [
        ("apc", "apc", 6),
        ("apc2", "apc", 7),
        ("hut", "ground-radar", -9),
        ("close", "infantry", 4),
        ("squad", "infantry", 11),
    ]
    assert choice(TANK, *tanks, *others) == ["close", "near"]
    assert choice(TANK, *others) == ["apc", "close", "hut"]
    assert choice(TANK, others[-1]) == ["b", "squad"]
    assert choice(ROCKETS, *tanks) == choice("pillbox", *tanks) == ["near"]
    assert choice(gun, *tanks) == choice("gun-squad", *tanks) == ["b", "far", "near"]
    assert choice(TANK, *tanks, options={"target_priorities": False}) == ["b", "far", "near"]


@pytest.mark.rule("SP-55")
def test_infantry_types_and_upgrades():
    for kind, weapon in (
        ("infantry", "inf-tow"),
        ("infantry", "inf-laser-gun"),
        ("powersuit", "tank-gun"),
    ):
        assert "SP-55" in mistake(unit("a", {"kind": kind, "mounts": [{"weapon": weapon}]}))
    drill = kill(duel("infantry", {"kind": "mobile-infantry", "assault_armour": True}, 5), 1)
    assert drill.modifiers("SP-43")["armour"] == -2
    assert drill.game.ruleset.price(drill.game.scenario)["blue"] == 1000 + 2000


@pytest.mark.rule("SP-100")
@pytest.mark.parametrize(
    ("grade", "armour"), [("none", 0), ("light", 2), ("medium", 4), ("heavy", 6), ("very-heavy", 8)]
)
def test_fortification_armour(grade, armour):
    assert (
        kill(duel(TANK, {"kind": "structure", "fortified": grade}, 6), 1)
        .modifiers("SP-39")
        .get("armour", 0)
        == -armour
    )


@pytest.mark.rule("SP-100")
def test_a_section_holds_one_squad_and_has_a_free_wall():
    fort = unit("fort", "bunker", (50, 10), wall={"heading": 0})
    drill = go(battle([unit("a", "infantry", (51.2, 10), (48.8, 10)), fort]), "a").do(
        "enter", piece="a.1"
    )
    assert drill.piece("a.1")[t.INSIDE] == "fort.1"
    assert not can(drill, "enter", "a.2")
    assert drill.state.areas["fort.wall"].outline.box[3] == 12750
    assert "SP-100" in mistake(fort | {"wall": {"heading": 0, "length": 2.1}})
    assert (
        not next_cycle(drill, "a").do("move", piece="a.1", path=at(50, 8.5)).piece("a.1")[t.INSIDE]
    )


@pytest.mark.rule("SP-101")
def test_armed_fortifications_are_activated_and_never_test_morale():
    drill = go(
        battle(
            [unit("a", "pillbox", (50, 10), (52, 10), (54, 10)), unit("hut", "bunker", (5, 5))],
            unit("b", "hover-tank", (52, 20)),
        ),
        "a",
    )
    assert drill.verbs == ["fire", "overwatch", "done"]
    assert drill.do("overwatch").piece("a.1")[t.OVERWATCH]
    for _ in range(2):
        next_cycle(drill, "b")
        kill(drill, 6, target=targets(drill, "b.1")[0])
    assert len(drill.table.members(drill.unit("a"))) == 1
    assert not drill.rolls("SP-72") + drill.rolls("SP-73")
    assert not drill.unit("hut")[t.ACTIVATED]


@pytest.mark.rule("SP-102")
@pytest.mark.parametrize(
    ("works", "target", "bonus"),
    [
        (["ground-radar"], HULK, 2),
        (["ground-radar", "command-centre"], HULK, 3),
        (["air-radar"], HULK, None),
        (["air-radar"], "gunship", 2),
        (["ground-radar"], "gunship", None),
        (["command-centre"], HULK, None),
    ],
)
def test_radar(works, target, bonus):
    friends = [unit(name, name, (5 + 3 * n, 90)) for n, name in enumerate(works)]
    assert aim(duel(TANK, target, 10, friends=friends)).get("radar") == bonus


@pytest.mark.rule("SP-103")
@pytest.mark.parametrize(
    ("weapon", "side", "y", "penalty"),
    [
        ("laser-cannon", "foes", 32, -2),
        ("ion-cannon", "foes", 32.1, None),
        ("plasma-cannon", "friends", 32, None),
        ("tank-gun", "foes", 32, None),
        ("plasma-missile", "foes", 32, None),
    ],
)
def test_field_generators(weapon, side, y, penalty):
    drill = duel(
        armed(weapon),
        HULK,
        10,
        options={"target_priorities": False},
        **{side: [unit("g", "field-generator", (50, y))]},
    )
    kill(drill, 1, target="b.1")
    to_hit = drill.modifiers("SP-33" if "missile" in weapon else "SP-28")
    assert (to_hit.get("field generator"), drill.modifiers("SP-39").get("field generator")) == (
        penalty,
        penalty,
    )
