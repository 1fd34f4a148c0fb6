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
        len(areas(drill, "defensive-position")),
    ) == ([], squads, positions)


@pytest.mark.rule("SA-002")
@pytest.mark.rule("SA-146")
@pytest.mark.parametrize(
    ("faces", "squads", "bunkers", "length"),
    [([3, 4, 5], 1, 0, 9), ([5, 5, 1, 3], 2, 0, 15), ([1, 2], 0, 1, 0), ([1, 4, 3, 4, 2], 1, 0, 7)],
)
def test_defensive_positions(faces, squads, bunkers, length):
    drill = contact({"SA-145": [1, 1, 6], "SA-146": faces, "SA-137": [1, 6, 6]})
    lengths = [
        round(distance(*area.outline.edges[0]) / 1000)
        for area in areas(drill, "defensive-position")
    ]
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
    drill.do("choose", choice="exit").do("fire", pieces=["a.1"]).do(
        "exit", pieces=[f"a.{n + 1}" for n in range(leaving)]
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


@pytest.mark.rule("SA-130")
def test_the_defender_chooses_among_equally_good_layouts():
    drill = mission(
        "defend", terrain=[], dice={"SA-130": [1, 1]}, always={"SA-130": CLEAR, "SA-131": [1]}
    )
    layouts = [choice.split("-") for choice in drill.choices("choose")]
    assert (drill.decision.side, [layout.index("closed") + 1 for layout in layouts]) == (
        "red",
        [1, *sorted({3, 7, 9}, reverse=True)],
    )


@pytest.mark.rule("SA-131")
@pytest.mark.parametrize(
    ("section", "faces", "kind"),
    [
        ([3, 3], [3, 4], "rocks"), ([3, 3], [4, 4], "woods"), ([3, 3], [5, 5], "woods"),
        ([3, 3], [5, 6], "swamp"), ([3, 3], [6, 6], "lava"), ([1, 1], [2, 2], "rocks"),
        ([1, 1], [2, 3], "woods"), ([1, 1], [4, 4], "woods"), ([1, 1], [4, 5], "swamp"),
        ([1, 1], [5, 6], "lava"),
    ],
)  # fmt: skip
def test_the_type_of_a_piece(section, faces, kind):
    drill = mission(
        "patrol",
        terrain=[],
        markers=0,
        dice={"SA-130": section, "SA-131": [1, *faces]},
        always={"SA-130": CLEAR, "SA-131": [1]},
    )
    assert next(iter(drill.state.areas.values())).kind == kind


@pytest.mark.rule("SA-132")
def test_four_buildings_make_a_crossroads():
    drill = landscape([5, 6])
    boxes = [road.outline.box for road in areas(drill, "track")]
    assert len(areas(drill, "building")) == 4
    assert any(east - west >= 36_000 for west, _, east, _ in boxes)
    assert (min(box[1] for box in boxes) <= 0, max(box[3] for box in boxes) >= 36_000) == (
        True,
        True,
    )


@pytest.mark.rule("SA-135")
@pytest.mark.parametrize(
    ("army", "controlling", "contesting"),
    [
        ("free-company", 3, 3),
        ("iss", 3, 5),
        ("star-army", 5, 3),
        ("hishen", 4, 4),
        ("pdf", 3, None),
        ("rebels", None, 2),
    ],
)
def test_each_army_has_its_highest_investment(army, controlling, contesting):
    for ours, level in (("contesting", controlling), ("controlling", contesting)):
        if level:
            drill = mission(
                "patrol",
                ours={"world": ours},
                theirs={"army": army, "investment": 0},
                dice={"SA-135": [1, 6]},
            )
            assert drill.state.sides["blue"][t.INVESTMENT] == level


@pytest.mark.rule("SA-136")
@pytest.mark.rule("SA-137")
@pytest.mark.rule("SA-139")
@pytest.mark.parametrize(("weather", "target"), [("clear", 6), ("poor", 5), ("terrible", 4)])
def test_weather_spoils_intel_and_grounds_reconnaissance(weather, target):
    assert needed(mission("defend", weather=weather), "SA-139") == [target]


@pytest.mark.rule("SA-139")
@pytest.mark.rule("SA-141")
def test_first_contact_discloses_investment_and_is_tested_once():
    bad = {"SA-137": [1, 6, 6], "SA-139": [6], "SA-141": [1, 1]}
    drill = contact(bad, markers=2, always={"SA-145": [6]})
    assert (needed(drill, "SA-141"), needed(drill, "SA-145")) == ([5], [3, 3])
    assert drill.game.view("red").sides["blue"][t.KNOWN_INVESTMENT] == 3
    assert not contact({"SA-145": [6, 6]}).rolls("SA-141")


@pytest.mark.rule("SA-146")
@pytest.mark.parametrize(
    ("faces", "squads", "count"), [([1, 1], 3, 0), ([2, 2], 2, 1), ([4, 5], 1, 1), ([6, 6], 3, 2)]
)
def test_the_assets_in_a_position(faces, squads, count):
    drill = contact({"SA-145": [1, 1, 6], "SA-146": faces})
    assert (len(units(drill, "blue", "squad")), len(assets(drill, "blue"))) == (squads, count)


@pytest.mark.rule("SA-146")
def test_reconnaissance_finds_a_building():
    drill = contact(
        {"SA-145": [1, 1, 6], "SA-146": [1, 4], "SA-137": [6, 1, 1]}, always={"SA-146": [1]}
    )
    assert (len(areas(drill, "building")), units(drill, "blue", "squad")) == (1, [])


def swarmed(dice, red=None, **keys):
    always = {"SA-177": [1, 6, *[1] * 7], "SA-178": [1]} | keys.pop("always", {})
    theirs = {"army": "bugs"} | keys.pop("theirs", {})
    return mission("patrol", red, theirs=theirs, dice=dice, always=always, **keys)


@pytest.mark.rule("SA-176")
@pytest.mark.parametrize(("investment", "holes"), [(2, 2), (3, 3)])
def test_one_pass_opens_further_holes_up_to_the_investment(investment, holes):
    drill = swarmed(
        {"SA-037": [1, 6] * 4, "SA-176": [1, 1]},
        theirs={"investment": investment},
        always={"SA-176": [1, 6]},
    )
    assert len(areas(drill.skip_to(turn=5), "bug-hole")) == holes


@pytest.mark.rule("SA-176")
@pytest.mark.parametrize("seats", [[], ["Hive"]])
def test_a_bug_marker_tests_for_a_hole_whoever_plays_the_bugs(seats):
    drill = swarmed({"SA-176": [1, 1]}, theirs={"seats": seats}).do("move", path=at(18, 11.5))
    assert (len(areas(drill, "bug-hole")), pieces(drill, "blue", "marker")) == (1, [])


@pytest.mark.rule("SA-177")
def test_a_hole_among_the_enemy_opens_two_dice_from_them():
    dice = {"SA-037": [1, 6], "SA-176": [1, 1], "SA-177": [*[1] * 7, 6, 1, 2, 3]}
    assert areas(swarmed(dice), "bug-hole")[0].outline.centre == at(18, 8)


@pytest.mark.rule("SA-178")
@pytest.mark.parametrize(("face", "bugs"), [(1, 4), (3, 7), (4, 8), (5, 14), (6, 21)])
def test_a_vehicle_draws_bugs_as_six_figures(face, bugs):
    red = [unit("a", LASER, (18, 3)), unit("v", "pdf-truck", (10, 3))]
    drill = swarmed(
        {"SA-037": [1, 6], "SA-176": [1, 1], "SA-178": [face]}, red, theirs={"investment": 5}
    )
    assert (areas(drill, "bug-hole")[0][t.UNDERGROUND], pieces(drill, "blue", "infantry")) == (
        bugs,
        [],
    )


@pytest.mark.rule("SA-179")
@pytest.mark.parametrize(("y", "leaders", "seen"), [(29.5, 1, (2,)), (29.4, 1, ()), (33, 0, ())])
def test_only_a_leader_within_six_inches_reconnoitres(y, leaders, seen):
    drill = mission("patrol", unit("a", LASER, (18, y), leaders=leaders), markers=0)
    assert drill.do("done").state[t.RECONNOITRED] == seen


@pytest.mark.rule("SA-180")
@pytest.mark.parametrize(
    ("ours", "face", "aim"),
    [
        ("contesting", 4, "destroy"),
        ("contesting", 5, "exit"),
        ("controlling", 2, "destroy"),
        ("controlling", 3, "exit"),
    ],
)
def test_a_non_player_rolls_its_objective_in_secret(ours, face, aim):
    drill = mission("defend", ours={"world": ours}, dice={"SA-180": [face]})
    assert (drill.state.sides["blue"][t.AIM], drill.game.view("red").sides["blue"][t.AIM]) == (
        aim,
        "",
    )
    assert not drill.rolls("SA-180")[0].seen_by("red")


@pytest.mark.rule("SA-182")
def test_a_defence_is_won_when_the_last_marker_is_gone():
    result = contact({"SA-145": [6, 6]}, "defend").do("done").game.result
    assert (result.winners, result.reason) == (("red",), "line-held")


@pytest.mark.rule("SA-177")
def test_a_bug_hole_shifts_from_a_closed_section():
    dice = {"SA-130": [1, 1], "SA-037": [1, 6], "SA-176": [1, 1], "SA-177": [6, *[1] * 8, 2]}
    drill = swarmed(dice, terrain=[], markers=0, always={"SA-130": CLEAR, "SA-131": [1]})
    assert [hole.outline.centre for hole in areas(drill, "bug-hole")] == [at(18, 30)]


@pytest.mark.rule("SA-143")
def test_a_marker_starts_behind_cover_if_its_section_has_any():
    drill = mission("patrol", terrain=[area("rocks", 16, 31, 4, 2)], dice={"SA-143": [2]})
    (marker,) = pieces(drill, "blue", "marker")
    assert marker.at.y > 32_000


@pytest.mark.rule("SA-144")
def test_a_marker_advances_by_way_of_cover():
    terrain = [area("rocks", 0, 6, 36, 2), area("rocks", 21, 23, 3, 3)]
    drill = mission("patrol", terrain=terrain, dice={"SA-143": [2, 4, 4], "SA-144": [1, 6, 3]})
    assert (
        areas(drill, "rocks")[1].outline.distance_to(drill.do("done").piece("blue.pef-1.1").at)
        <= 1000
    )
