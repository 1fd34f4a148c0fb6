import pytest

from enfilade_engine.kernel import events
from enfilade_engine.rulesets.sol_prime import terms as t
from enfilade_engine.testing import at
from tests.rulesets.sol_prime.positions import (
    HULK,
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

MARK = at(50, 40)
OBSERVER = unit("eye", "observers", (50, 30))


def gun(calibre="medium", **keys):
    return {"kind": "vehicle", "armour": 2, "ordnance": {"calibre": calibre, **keys}}


def battery(*blue, piece=None, count=1, friends=(OBSERVER,), a=None, **keys):
    keys["always"] = {"SP-60": [10], "SP-63": [1]} | keys.get("always", {})
    return go(
        battle(
            [unit("a", piece or gun(), count=count, off_table=10, **a or {}), *friends],
            blue,
            **keys,
        ),
        "a",
    )


@pytest.mark.rule("SP-58")
@pytest.mark.parametrize(("calibre", "least"), [("light", 4), ("medium", 6), ("heavy", 8)])
def test_minimum_and_maximum_range(calibre, least):
    drill = duel(gun(calibre, range=20), HULK, 50)
    assert [
        drill.preview("bombard", at=at(50, 10 + d)).legal for d in (least - 0.1, least, 20, 20.1)
    ] == [False, True, True, False]


@pytest.mark.rule("SP-58")
def test_an_unseen_point_needs_an_unsuppressed_observer_or_a_leader():
    assert battery().preview("bombard", at=MARK).legal
    assert battery().refused("bombard", at=at(50, 61)).rule == "SP-58"
    assert (
        battery(friends=[unit("c", HULK, (50, 30), leader=True)]).preview("bombard", at=MARK).legal
    )
    assert not can(battery(friends=[unit("c", "infantry", (50, 30))]), "bombard")
    drill = battery(unit("b", "infantry", (50, 35)), always={"SP-44": [1]})
    kill(go(drill.do("done"), "b"), 1)
    assert not can(next_cycle(drill, "a"), "bombard")


@pytest.mark.rule("SP-59")
def test_a_counter_has_one_observer_and_one_type_of_gun():
    others = [OBSERVER, unit("c", gun(), off_table=10), unit("d", gun("heavy"), off_table=10)]
    drill = battle(
        [unit("a", gun(), off_table=10), *others],
        unit("b", HULK, (50, 40)),
        always={"SP-60": [10], "SP-63": [1]},
    )
    go(drill, "a", "c", "d")
    assert drill.choices("bombard", piece="a.1", at=MARK) == ["c.1"]
    assert len(drill.do("bombard", piece="a.1", at=MARK).rolls("SP-63")[0].faces) == 2
    assert not can(drill, "bombard", "d.1")


@pytest.mark.rule("SP-60")
@pytest.mark.parametrize(("technology", "rating"), [("basic", 6), ("laser", 5), ("plasma", 4)])
def test_immediate_fire_must_reach_the_artillery_rating(technology, rating):
    for face, lands in ((rating, 1), (rating - 1, 0)):
        drill = battery(
            unit("b", HULK, (50, 40)), red_keys={"technology": technology}, dice={"SP-60": [face]}
        ).do("bombard", at=MARK)
        assert (
            len(drill.rolls("SP-63")),
            drill.piece("a.1")[t.AMMUNITION],
            can(drill, "bombard"),
        ) == (lands, 5 - lands, False)


@pytest.mark.rule("SP-60")
def test_arrival_modifiers():
    drill = duel(
        gun(),
        HULK,
        50,
        friends=[unit("hq", "command-centre", (5, 5))],
        red_keys={"psionic": True},
        dice={"SP-60": [1]},
    )
    assert drill.do("bombard", at=at(50, 30)).modifiers("SP-60") == {
        "target visible": 2,
        "command centre": 2,
        "psionic": 2,
    }


@pytest.mark.rule("SP-61")
def test_delayed_fire_lands_as_the_next_cycle_opens():
    drill = battery(unit("b", HULK, (50, 40))).do("bombard", at=MARK, timing="next-cycle")
    assert not go(drill, "b").rolls("SP-63")
    drill.skip_to(turn=2)
    assert (len(drill.rolls("SP-63")), drill.rolls("SP-60"), drill.state.areas) == (1, [], {})
    assert can(go(drill, "a"), "bombard")


@pytest.mark.rule("SP-62")
@pytest.mark.parametrize(
    ("calibre", "rockets", "radius"),
    [
        ("light", False, 1),
        ("medium", False, 2),
        ("heavy", False, 3),
        ("light", True, 2),
        ("medium", True, 3),
        ("heavy", True, 4),
    ],
)
def test_blast_areas(calibre, rockets, radius):
    drill = battery(
        unit("b", "truck", (50 + radius, 40), (49.9 - radius, 40)),
        piece=gun(calibre, rockets=rockets),
    ).do("bombard", at=MARK)
    assert [harm(drill, key) for key in ("b.1", "b.2")] == ["destroyed", "none"]


@pytest.mark.rule("SP-63")
@pytest.mark.parametrize(
    ("calibre", "rockets", "technology", "ratings"),
    [
        ("light", False, "basic", [-1, 1]),
        ("light", False, "laser", [0, 2]),
        ("light", False, "plasma", [1, 3]),
        ("medium", False, "basic", [0, 2]),
        ("medium", False, "laser", [1, 3]),
        ("medium", False, "plasma", [2, 4]),
        ("heavy", False, "basic", [1, 3]),
        ("heavy", False, "laser", [2, 4]),
        ("heavy", False, "plasma", [3, 5]),
        ("light", True, "laser", [1, 3]),
    ],
)
def test_artillery_ratings(calibre, rockets, technology, ratings):
    blue = unit("b", {"truck": 1, "infantry": 1}, (50, 40), (51, 40))
    drill = battery(
        blue, piece=gun(calibre, rockets=rockets), red_keys={"technology": technology}
    ).do("bombard", at=MARK)
    assert [sum(m.value for m in roll.modifiers) for roll in drill.rolls("SP-63")] == ratings


@pytest.mark.rule("SP-63")
def test_every_piece_rolls_against_friend_and_foe():
    blue = [unit("b", HULK, (50, 40), (51, 40)), unit("dug", "infantry", (49, 40), dug_in=True)]
    drill = battery(
        *blue,
        count=2,
        friends=[OBSERVER, unit("own", "infantry", (50, 39))],
        dice={"SP-63": [1, 1, 1, 3, 2, 2, 3, 1]},
    )
    drill.do("bombard", piece="a.1", at=MARK)
    assert [harm(drill, key) for key in ("own.1", "b.1", "b.2", "dug.1")] == [
        "destroyed",
        "destroyed",
        "none",
        "suppressed",
    ]


@pytest.mark.rule("SP-64")
@pytest.mark.parametrize(
    ("within", "wall", "escape", "expected"),
    [
        ("infantry", 2, 1, "none"),
        ("infantry", 3, 4, "none"),
        ("infantry", 3, 3, "destroyed"),
        ("apc", 3, 5, "none"),
        ("apc", 3, 4, "destroyed"),
    ],
)
def test_escaping_a_shelled_building(within, wall, escape, expected):
    shed = unit("b", {"kind": "structure", "fortified": "medium", "garage": True}, (50, 40))
    drill = battery(shed, unit("c", within, inside="b"), dice={"SP-64": [wall, escape]}).do(
        "bombard", at=MARK
    )
    assert (bool(drill.piece("b.1").removed), harm(drill, "c.1")) == (wall == 3, expected)


@pytest.mark.rule("SP-65")
@pytest.mark.parametrize(("single", "second"), [(True, "destroyed"), (False, "none")])
def test_one_roll_may_serve_a_whole_building(single, second):
    drill = battery(
        unit("b", "bunker", (50, 40), (51.5, 40)),
        options={"one_roll_per_building": single},
        dice={"SP-64": [3, 1]},
    )
    assert (harm(drill.do("bombard", at=MARK)), harm(drill, "b.2")) == ("destroyed", second)


@pytest.mark.rule("SP-66")
@pytest.mark.parametrize(("rockets", "lots", "turns"), [(False, 1, 5), (True, 1, 2), (True, 2, 4)])
def test_ammunition(rockets, lots, turns):
    drill = battery(piece=gun(rockets=rockets), a={"lots": lots})
    for _ in range(turns):
        drill.do("bombard", at=MARK).skip_to(turn=drill.state.turn + 1).do("activate", unit="a")
    assert not can(drill, "bombard")


@pytest.mark.rule("SP-67")
def test_an_off_table_distance_is_measured_from_mid_edge_and_kept_secret():
    assert [
        battery(piece=gun(range=50)).preview("bombard", at=at(50, y)).legal for y in (40, 40.1)
    ] == [True, False]
    seen = []
    for behind in (10, 30):
        drill = battle(
            [unit("a", gun(), off_table=behind), OBSERVER],
            unit("b", gun(range=125), off_table=10, overwatch=True),
            always={"SP-60": [10]},
        )
        go(drill, "a").do("bombard", at=MARK)
        seen.append(
            (
                [e for e in drill.events(events.Event) if e.seen_by("blue")],
                drill.verbs,
                drill.preview("counter-battery").estimate,
            )
        )
    assert seen[0] == seen[1]
    assert not drill.do("counter-battery").rolls("SP-68")
    assert not drill.piece("b.1")[t.OVERWATCH]


@pytest.mark.rule("SP-68")
@pytest.mark.parametrize(("face", "expected"), [(6, "destroyed"), (5, "none")])
def test_counterbattery_needs_a_six_and_ends_overwatch(face, expected):
    drill = (
        battery(unit("b", gun(), off_table=40, overwatch=True), dice={"SP-68": [face]})
        .do("bombard", at=MARK)
        .do("counter-battery")
    )
    assert (harm(drill, "a.1"), drill.piece("b.1")[t.OVERWATCH], drill.modifiers("SP-68")) == (
        expected,
        False,
        {},
    )
    assert (
        battery(unit("b", gun(), off_table=40)).do("bombard", at=MARK).decision.kind
        != "counter-battery"
    )


@pytest.mark.rule("SP-68")
def test_counterbattery_modifiers_and_a_target_on_the_table():
    blue = [
        unit("b", gun(), off_table=60.1, overwatch=True),
        unit("hq", "command-centre", (90, 90)),
    ]
    drill = go(
        battle(
            unit("a", "towed-howitzer", (50, 10)),
            blue,
            red_keys={"technology": "laser"},
            always={"*": [6]},
        ),
        "a",
    )
    drill.do("bombard", at=MARK).do("counter-battery")
    assert drill.modifiers("SP-68") == {
        "command centre": 1,
        "technology": 1,
        "long range": -1,
        "towed target": 2,
    }
    assert harm(drill, "a.1") == "destroyed"


@pytest.mark.rule("SP-67")
@pytest.mark.parametrize("behind", [1, 100])
def test_an_off_table_battery_is_asked_to_reply_whether_or_not_it_is_in_range(behind):
    blue = unit("b", gun(range=100), off_table=behind, overwatch=True)
    drill = go(battle(unit("a", gun(), (50, 10)), blue, dice={"SP-60": [10]}), "a")
    assert drill.do("bombard", at=MARK).decision.kind == "counter-battery"


def test_a_new_calibre_needs_a_rating_for_every_technology():
    siege = {"radius": 4, "rocket_radius": 5, "minimum": 9, "vehicle": {"basic": 3}, "infantry": {}}
    assert "calibres.siege.vehicle.laser" in mistake([], house_rules={"calibres.siege": siege})
