"""Terrain, intelligence, forces, Possible Enemy Forces and objectives."""

from collections import Counter

import pytest

from enfilade_engine.kernel import distance, events
from enfilade_engine.rulesets.star_army import terms as t
from enfilade_engine.testing import at
from tests.rulesets.star_army.positions import (
    LASER,
    RIFLE,
    area,
    areas,
    assets,
    contact,
    duel,
    mission,
    needed,
    pieces,
    row,
    thrown,
    unit,
    units,
)

SQUAD = {"SA-145": [1, 1, 1], "SA-162": [5]}
CLEAR = [3, 4]


def landscape(*sections, **dice):
    faces = [face for section in (*sections, *[CLEAR] * 9)[:9] for face in section]
    return mission(
        "patrol",
        terrain=[],
        dice={"SA-130": faces},
        always={"SA-131": [1], "SA-132": [1], "SA-145": [6]} | dice,
    )


@pytest.mark.rule("SA-130")
def test_the_terrain_example_keeps_the_centre_and_gathers_like_sections():
    closed, cluttered = [1, 1], [3, 3]
    kinds = landscape(
        CLEAR, closed, CLEAR, cluttered, CLEAR, closed, cluttered, cluttered, CLEAR
    ).state[t.SECTIONS]
    assert (Counter(kinds), kinds[4]) == ({"clear": 4, "cluttered": 3, "closed": 2}, "clear")
    first, second = (index for index, kind in enumerate(kinds) if kind == "closed")
    assert second - first in (1, 3)


@pytest.mark.rule("SA-131")
@pytest.mark.parametrize(("section", "count"), [([3, 3], 2), ([1, 1], 3), (CLEAR, 0)])
def test_how_many_pieces_a_section_has(section, count):
    assert len(areas(landscape(section), "rocks")) == count


@pytest.mark.rule("SA-132")
@pytest.mark.parametrize(
    ("sections", "buildings", "roads"), [([[4, 5]], 1, {"track"}), ([[4, 5], [4, 5]], 2, {"road"})]
)
def test_buildings_are_joined_by_a_road(sections, buildings, roads):
    drill = landscape(*sections)
    assert [area[t.FIREPOWER] for area in areas(drill, "building")] == [2] * buildings
    assert {area.kind for area in drill.state.areas.values()} == {"building", *roads}


def head_to_head(decoys):
    red = unit("a", LASER, *[(10 + n, 3) for n in range(2 if decoys else 5)])
    blue = {"seats": None, "units": [unit("b", RIFLE, (18, 30))]}
    drill = mission(
        "defend",
        red,
        theirs=blue,
        markers=3,
        options={"secret_forces": True},
        always={"SA-143": [4]},
    ).skip_to("secret-forces", side="red")
    return drill.do("select", **{"pef-1": [] if decoys else ["a"], "pef-2": []}).skip_to(
        "orders", side="blue"
    )


@pytest.mark.rule("SA-133")
def test_secret_forces_stay_secret_until_seen():
    first, second = (
        [e for e in head_to_head(decoys).events(events.Event) if e.seen_by("blue")]
        for decoys in (True, False)
    )
    assert first == second
    drill = head_to_head(True)
    assert "a.1" not in drill.game.view("blue").pieces
    while not drill.piece("a.1").on_table:
        if "move" in drill.verbs:
            drill.do("move", path={"toward": at(18, 11)})
        else:
            drill.default()
    assert "a.1" in drill.game.view("blue").pieces
    assert not drill.rolls("SA-145")


@pytest.mark.rule("SA-134")
@pytest.mark.parametrize(
    ("army", "faces", "world"),
    [
        ("bugs", [3, 5], "controlling"),
        ("bugs", [6, 5, 6, 4], "contesting"),
        ("pdf", [], "contesting"),
        ("rebels", [], "controlling"),
    ],
)
def test_who_contests_the_world(army, faces, world):
    assert (
        mission(
            "patrol", ours={"world": None}, theirs={"army": army}, dice={"SA-134": faces}
        ).state.sides["red"][t.WORLD]
        == world
    )


@pytest.mark.rule("SA-135")
@pytest.mark.parametrize(("faces", "level"), [((4, 5), 4), ((1, 2), 2)])
def test_investment_is_the_higher_die_capped_and_concealed(faces, level):
    drill = mission(
        "patrol",
        theirs={"investment": 0},
        dice={"SA-135": faces, "SA-139": [6], "SA-137": [1, 6, 6]},
    )
    assert drill.state.sides["blue"][t.INVESTMENT] == level
    assert (
        drill.game.view("red").sides["blue"][t.INVESTMENT]
        == drill.game.view("red").sides["blue"][t.KNOWN_INVESTMENT]
        == 0
    )


@pytest.mark.rule("SA-136")
@pytest.mark.parametrize(
    ("kind", "faces", "night", "weather"),
    [
        ("defend", [6, 2], True, ""),
        ("defend", [5, 1, 1], False, "terrible"),
        ("patrol", [1, 2], False, "lifting"),
    ],
)
def test_night_and_weather(kind, faces, night, weather):
    state = mission(kind, dice={"SA-136": faces}).state
    assert (state[t.NIGHT], state[t.WEATHER]) == (night, weather)


@pytest.mark.rule("SA-136")
@pytest.mark.parametrize(
    ("weather", "after"), [("lifting", ""), ("worsening", "terrible"), ("poor", "poor")]
)
def test_doubles_change_the_weather(weather, after):
    assert duel(weather=weather, dice={"SA-037": [3, 3]}).state[t.WEATHER] == after


@pytest.mark.rule("SA-137")
@pytest.mark.rule("SA-138")
@pytest.mark.rule("SA-139")
@pytest.mark.parametrize(
    ("recon", "world", "intel", "target"),
    [([4, 3, 3], "controlling", 4, 5), ([3, 3, 3], "contesting", 3, 3)],
)
def test_reconnaissance_and_intel(recon, world, intel, target):
    drill = mission("defend", ours={"world": world}, dice={"SA-137": recon, "SA-138": [1, 3, 4]})
    assert (drill.state.sides["red"][t.INTEL], needed(drill, "SA-139")) == (intel, [target])


@pytest.mark.rule("SA-139")
@pytest.mark.parametrize(
    ("kind", "faces", "known"),
    [("defend", [1, 1], 3), ("defend", [6, 6], 0), ("patrol", [1, 3], 3), ("patrol", [1, 4], 0)],
)
def test_good_intel_discloses_the_enemy_investment(kind, faces, known):
    assert (
        mission(kind, dice={"SA-139": faces}, always={"SA-137": [6]}).state.sides["blue"][
            t.KNOWN_INVESTMENT
        ]
        == known
    )


@pytest.mark.rule("SA-027")
@pytest.mark.rule("SA-029")
@pytest.mark.rule("SA-030")
@pytest.mark.rule("SA-089")
@pytest.mark.parametrize(("face", "commands", "count"), [(3, 2, 3), (4, 1, 2)])
def test_a_platoon_comes_with_its_command_assets_and_medic(face, commands, count):
    drill = mission("defend", [], dice={"SA-030": [face]}).skip_to("asset")
    assert drill.choices("choose") == ["anti-air-launcher", "rocket-launcher", "heavy-machine-gun"]
    drill.skip_to("orders")
    assert [len(unit.pieces) for unit in units(drill, "red", "command")] == [4] * commands
    assert sorted(len(unit.pieces) for unit in units(drill, "red", "squad")) == [8, 8, 9]
    assert len(assets(drill, "red")) == count


@pytest.mark.rule("SA-028")
@pytest.mark.parametrize(
    ("use", "squads", "count"),
    [("in-place-of-the-third-squad", 3, 2), ("in-place-of-an-asset", 4, 1)],
)
def test_symons_replace_a_squad_or_an_asset(use, squads, count):
    drill = mission("defend", []).skip_to("attachment").do("choose", choice=use).skip_to("orders")
    assert Counter(unit[t.TROOPS] for unit in units(drill, "red", "squad")) == {
        "symons": 1,
        "star-army": squads - 1,
    }
    assert len(assets(drill, "red")) == count


@pytest.mark.rule("SA-029")
@pytest.mark.rule("SA-089")
@pytest.mark.parametrize(("asset", "medic", "count", "figures"), [(2, 1, 1, 9), (3, 2, 0, 8)])
def test_a_lone_squad_rolls_for_an_asset_and_a_medic(asset, medic, count, figures):
    drill = contact(SQUAD | {"SA-029": [asset], "SA-089": [medic]})
    assert (len(assets(drill, "blue")), len(pieces(drill, "blue", "infantry"))) == (count, figures)


@pytest.mark.rule("SA-141")
@pytest.mark.rule("SA-142")
@pytest.mark.parametrize(
    ("faces", "setback", "markers"), [([1, 1], [], 1), ([1, 6, 3], [], 1), ([1, 6, 4], [4], 2)]
)
def test_bad_intel_risks_unexpected_resistance(faces, setback, markers):
    drill = contact(
        {"SA-137": [1, 6, 6], "SA-139": [6], "SA-141": faces, "SA-142": setback},
        always={"SA-145": [6]},
    )
    assert (len(units(drill, "blue", "marker")), len(drill.rolls("SA-141")[0].faces)) == (
        markers,
        2,
    )


@pytest.mark.rule("SA-142")
def test_missions_go_wrong_in_their_own_ways():
    bad = {"SA-137": [1, 6, 6], "SA-139": [6, 6], "SA-141": [6, 6]}
    assert (
        len(
            units(
                contact(bad | {"SA-142": [3]}, "defend", always={"SA-145": [6]}), "blue", "marker"
            )
        )
        == 3
    )
    assert thrown(contact(bad | {"SA-142": [5]}, "attack"), "SA-045") == [4]
    flanked = contact(bad | {"SA-142": [2, 4, 3]}, "defend")
    assert pieces(flanked, "blue", "infantry")[0].at == at(30, 6)


@pytest.mark.rule("SA-143")
def test_three_markers_with_the_higher_of_two_dice_for_rep():
    drill = mission("patrol", markers=3, dice={"SA-143": [2, 1, 2, 6, 2, 2, 4, 1, 1]})
    assert [(p.at, p[t.REP]) for p in pieces(drill, "blue", "marker")] == [
        (at(18, 30), 2),
        (at(30, 18), 2),
        (at(6, 18), 1),
    ]


@pytest.mark.rule("SA-144")
@pytest.mark.parametrize(
    ("faces", "y", "count"),
    [([6, 6], 30, 1), ([1, 6, 3], 22, 1), ([1, 1, 4], 14, 1), ([1, 1, 3], 30, 2)],
)
def test_a_lone_marker_advances_or_splits(faces, y, count):
    drill = mission(
        "patrol", terrain=[area("rocks", 0, 6, 36, 2)], dice={"SA-143": [2, 4, 4], "SA-144": faces}
    ).do("done")
    assert (pieces(drill, "blue", "marker")[0].at, len(pieces(drill, "blue", "marker"))) == (
        at(18, y),
        count,
    )


@pytest.mark.rule("SA-144")
def test_markers_gather():
    drill = mission("patrol", markers=2, dice={"SA-143": [2, 4, 4], "SA-144": [1, 1, 2]}).do("done")
    assert pieces(drill, "blue", "marker")[0].at == at(11, 30)


@pytest.mark.rule("SA-145")
@pytest.mark.rule("SA-162")
@pytest.mark.parametrize(
    ("world", "faces", "squads", "positions"),
    [
        ("controlling", [4, 4], 0, 0),
        ("controlling", [3, 3, 4], 1, 0),
        ("controlling", [3, 4, 4], 0, 0),
        ("controlling", [3, 4, 5], 1, 1),
        ("contesting", [3, 3, 4], 1, 1),
    ],
)
def test_resolving_a_marker(world, faces, squads, positions):
    drill = contact({"SA-145": faces, "SA-162": [5]}, ours={"world": world})
    assert (
        pieces(drill, "blue", "marker"),
        len(units(drill, "blue", "squad")),
        len(areas(drill, "position")),
    ) == ([], squads, positions)


@pytest.mark.rule("SA-002")
@pytest.mark.rule("SA-146")
@pytest.mark.parametrize(
    ("faces", "squads", "bunkers", "length"),
    [([3, 4, 5], 1, 0, 9), ([5, 5, 1, 3], 2, 0, 15), ([1, 2], 0, 1, 0), ([1, 4, 3, 4, 2], 1, 0, 7)],
)
def test_defensive_positions(faces, squads, bunkers, length):
    drill = contact({"SA-145": [1, 1, 6], "SA-146": faces, "SA-137": [1, 6, 6]})
    lengths = [round(distance(*area.outline.edges[0]) / 1000) for area in areas(drill, "position")]
    assert (len(units(drill, "blue", "squad")), len(areas(drill, "bunker")), sum(lengths)) == (
        squads,
        bunkers,
        length,
    )


@pytest.mark.rule("SA-147")
@pytest.mark.parametrize(
    ("kind", "face", "tactics"),
    [
        ("patrol", 3, "defend"),
        ("patrol", 4, "attack"),
        ("defend", 1, "attack"),
        ("attack", 6, "defend"),
    ],
)
def test_the_enemy_mission_follows_from_the_players(kind, face, tactics):
    assert (
        mission(kind, dice={"SA-147": [face]}).skip_to("orders").state.sides["blue"][t.TACTICS]
        == tactics
    )


@pytest.mark.rule("SA-175")
@pytest.mark.rule("SA-176")
@pytest.mark.rule("SA-178")
@pytest.mark.parametrize(
    ("faces", "total", "holes", "bugs"),
    [([3, 3], 3, 1, 2), ([3, 3], 4, 1, 3), ([3, 3], 6, 1, 4), ([3, 4], 1, 0, 0)],
)
def test_a_bug_hole_opens_and_empties(faces, total, holes, bugs):
    dice = {"SA-037": [3, 4], "SA-176": faces, "SA-177": [1, 6, *[1] * 7], "SA-178": [total]}
    drill = mission(
        "patrol",
        unit("a", LASER, *row(3, 3, 18)),
        theirs={"army": "bugs", "investment": 0},
        dice=dice,
    )
    assert (
        needed(drill, "SA-176"),
        len(areas(drill, "bug-hole")),
        len(pieces(drill, "blue", "infantry")),
    ) == ([3], holes, bugs)


@pytest.mark.rule("SA-177")
@pytest.mark.parametrize(
    ("terrain", "direction", "centres"),
    [
        ([], 1, [at(18, 30)]),
        ([area("lava", 16, 28, 4, 4)], 2, [at(30, 30)]),
        ([area("lava", 16, 28, 4, 4)], 1, []),
    ],
)
def test_a_bug_hole_shifts_from_lava(terrain, direction, centres):
    dice = {
        "SA-037": [3, 4],
        "SA-176": [1, 1],
        "SA-177": [1, 6, *[1] * 7, direction],
        "SA-178": [1],
    }
    drill = mission(
        "patrol",
        theirs={"army": "bugs"},
        dice=dice,
        terrain=[area("rocks", 0, 10, 36, 2), *terrain],
    )
    assert [hole.outline.centre for hole in areas(drill, "bug-hole")] == centres


@pytest.mark.rule("SA-179")
def test_a_patrol_visits_three_sections_and_reports_back():
    drill = mission("patrol", unit("a", "ranger-soldier", (6, 30), leaders=1), markers=0)
    for seen, x in enumerate((18, 30), 1):
        assert len(drill.do("done").state[t.RECONNOITRED]) == seen
        assert len(drill.do("move", path=at(x, 30)).do("done").state[t.RECONNOITRED]) == seen
    drill.do("done").do("move", path=at(30, 14)).do("exit")
    assert (drill.game.result.winners, drill.game.result.reason) == (("red",), "patrol-reported")


@pytest.mark.rule("SA-179")
def test_leaving_early_fails_a_patrol():
    assert mission("patrol").do("withdraw").game.result.winners == ("blue",)


@pytest.mark.rule("SA-180")
def test_an_attack_clears_the_table():
    assert contact({"SA-145": [6, 6]}, "attack").do("done").game.result.reason == "table-cleared"


@pytest.mark.rule("SA-180")
@pytest.mark.parametrize(("leaving", "kills", "won"), [(3, 1, True), (2, 1, False), (4, 0, False)])
def test_an_attack_breaks_through_with_three_quarters(leaving, kills, won):
    drill = mission(
        "attack",
        unit("a", LASER, *row(4, 30, 10)),
        markers=0,
        theirs={"units": [unit("b", RIFLE, (10, 20), rep=1)]},
        dice={"SA-071": [5 * kills + 1], "SA-073": [1]},
    )
    drill.do("choose", choice="exit").do("fire", shooters=["a.1"]).do(
        "exit", figures=[f"a.{n + 1}" for n in range(leaving)]
    )
    assert bool(drill.game.result or drill.do("done").game.result) == (won or leaving == 4)
    assert (drill.game.result is not None and drill.game.result.winners == ("red",)) == won


@pytest.mark.rule("SA-182")
def test_a_defence_deploys_in_the_near_sections_and_fails_to_one_exit():
    drill = mission(
        "defend",
        unit("a", LASER),
        markers=0,
        theirs={"units": [unit("b", RIFLE, (3, 4))]},
        dice={"SA-180": [6]},
        always={"SA-181": [1]},
    )
    assert drill.refused("deploy", at=at(30, 12.1)).rule == "SA-182"
    assert drill.do("deploy", at=at(30, 12)).finish().game.result.reason == "line-breached"


@pytest.mark.rule("SA-183")
def test_the_order_of_a_briefing():
    drill = mission(
        "patrol",
        [],
        terrain=[],
        ours={"investment": 0, "insertion": None},
        always={"SA-130": CLEAR, "SA-135": [3], "SA-170": [1], "SA-145": [6]},
    ).skip_to("orders")
    order = [*dict.fromkeys(roll.rule for roll in drill.events(events.DiceRolled))]
    steps = ["SA-130", "SA-136", "SA-137", "SA-139", "SA-022", "SA-170", "SA-143", "SA-037"]
    assert [rule for rule in order if rule in steps] == steps
