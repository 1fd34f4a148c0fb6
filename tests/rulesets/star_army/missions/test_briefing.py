"""Worlds, investment, conditions, intelligence and the force that is sent."""

from collections import Counter

import pytest

from enfilade_engine.kernel import events
from enfilade_engine.rulesets.star_army import terms as t
from enfilade_engine.testing import at
from tests.rulesets.star_army.missions.openings import CLEAR
from tests.rulesets.star_army.positions import (
    assets,
    contact,
    duel,
    mission,
    needed,
    pieces,
    thrown,
    units,
)

SQUAD = {"SA-145": [1, 1, 1], "SA-162": [5]}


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


@pytest.mark.rule("SA-026")
@pytest.mark.rule("SA-029")
@pytest.mark.parametrize(
    ("use", "offered"), [("in-place-of-the-third-squad", True), ("none", False)]
)
def test_only_a_grath_squad_is_offered_the_light_machine_gun(use, offered):
    drill = mission("defend", [], ours={"army": "hishen"}, theirs={"army": "pdf"})
    drill.skip_to("attachment").do("choose", choice=use).skip_to("asset")
    assert ("light-machine-gun" in drill.choices("choose")) == offered
    if offered:
        assert "light-machine-gun" in assets(drill.do("choose", choice="light-machine-gun"), "red")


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
