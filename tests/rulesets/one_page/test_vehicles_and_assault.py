import pytest

from enfilade_engine.kernel import in_contact
from enfilade_engine.rulesets.one_page import terms as t
from enfilade_engine.scenarios import ScenarioError
from enfilade_engine.testing import at
from tests.rulesets.one_page.positions import battle, duel, fallen, row, unit


def shelled(*damage, target="tank", others=()):
    """One unsaved hit for each damage roll."""
    hits = [6] * len(damage) + [1] * (6 - len(damage))
    dice = {"OP-17": hits, "OP-18": [1] * len(damage), "OP-23": damage}
    blue = [unit("b", target, (50, 30)), *others]
    drill = battle(unit("a", "heavy-tank", (50, 10)), blue, dice=dice, always={"OP-18": [6]})
    return drill.do("fire", target="b")


@pytest.mark.rule("OP-18")
@pytest.mark.parametrize(
    ("armour", "save"), [("none", 6), ("light", 5), ("medium", 4), ("heavy", 3), ("very-heavy", 2)]
)
def test_vehicle_armour_saves_for_its_passengers_too(armour, save):
    blue = [unit("b", "hull", (50, 30)), unit("c", "militia", aboard="b")]
    dice = {"OP-17": [6, 6, 1], "OP-18": [save, save - 1], "OP-23": [1]}
    profiles = {"hull": {"based_on": "apc", "armour": armour}}
    drill = battle(unit("a", "tank-hunter", (50, 10)), blue, profiles=profiles, dice=dice)
    drill.do("fire", target="b")
    assert (len(drill.rolls("OP-23")), len(drill.rolls("OP-18")), fallen(drill, "c")) == (1, 1, [])


@pytest.mark.rule("OP-22")
def test_small_arms_harm_only_unarmoured_vehicles():
    assert "fire" in duel("gunner", "truck", 10).verbs
    assert "fire" not in duel("gunner", "apc", 10).verbs
    assert "fire" in duel("tank-hunter", "apc", 10).verbs


@pytest.mark.rule("OP-23")
@pytest.mark.parametrize("face", [1, 2])
def test_a_stunned_crew_takes_two_off_its_next_activation_only(face):
    drill = shelled(face).do("done")
    assert drill.modifiers("OP-07") == {"crew stunned": -2}
    assert drill.skip_to(turn=2, side="blue").modifiers("OP-07") == {}


@pytest.mark.rule("OP-23")
@pytest.mark.parametrize("face", [3, 4])
def test_the_owner_picks_the_weapon_that_is_destroyed(face):
    drill = shelled(face)
    assert (drill.decision.side, sorted(drill.choices("choose"))) == (
        "blue",
        ["light-cannon", "lmg"],
    )
    assert "fire" not in drill.do("choose", choice="light-cannon").do("done").verbs


@pytest.mark.rule("OP-23")
def test_five_immobilises_for_good_and_six_destroys():
    drill = shelled(5).skip_to(turn=3, side="blue")
    assert drill.verbs == ["fire", "aim", "done"]
    assert shelled(6).piece("b.1").removed == "destroyed"


@pytest.mark.rule("OP-24")
def test_a_result_repeated_in_one_turn_escalates():
    assert shelled(5, 5).piece("b.1").removed == "destroyed"
    vehicle = shelled(1, 2, 1, target="apc").piece("b.1")
    assert (vehicle[t.WEAPONS_LOST], vehicle[t.IMMOBILISED], vehicle.removed) == (
        ("lmg",),
        True,
        "",
    )
    drill = shelled(5).skip_to(turn=2).dice("OP-17", 6, 1, 1, 1, 1, 1).dice("OP-18", 1)
    assert not drill.dice("OP-23", 5).do("fire", target="b").piece("b.1").removed


@pytest.mark.rule("OP-25")
def test_crew_and_passengers_bail_out_and_take_a_hit_each():
    drill = shelled(6, target="truck", others=[unit("c", {"trooper": 3}, aboard="b")])
    saves = [(roll.subject, len(roll.faces), roll.needed) for roll in drill.rolls("OP-18")[1:]]
    assert saves == [("c", 3, 5), ("b.1-crew", 1, 6)]
    assert all(drill.piece(figure).on_table for figure in ("c.1", "c.3", "b.1-crew.1"))


@pytest.mark.rule("OP-28")
def test_infantry_assault_with_half_a_move_into_contact():
    assert duel("militia", "militia", 3.1).refused("assault", target="b").rule == "OP-28"
    assert "assault" not in duel("walker", "militia", 2).verbs
    drill = duel("militia", "militia", 3, always={"OP-29": [1]})
    assert drill.refused("move", path=at(50, 13)).rule == "OP-28"
    drill.do("assault", target="b")
    assert in_contact(drill.piece("a.1"), drill.piece("b.1"))


@pytest.mark.rule("OP-29")
def test_melee_is_simultaneous_and_cannot_be_turned_into_suppression():
    red = unit("a", "trooper", *row(2, 10), (60, 5), training="veteran")
    blue = unit("b", "trooper", *row(2, 13), (60, 20))
    dice = {"OP-29": [4, 4, 5, 4], "OP-18": [4, 4, 4]}
    drill = battle(red, blue, dice=dice).do("assault", target="b")
    assert [(len(roll.faces), roll.result) for roll in drill.rolls("OP-29")] == [(2, 2), (2, 1)]
    assert fallen(drill, "b") == ["b.1", "b.2"]
    assert drill.choices("take-losses") == ["a.1", "a.2"]
    assert fallen(drill.do("take-losses", casualties=["a.1"]), "a") == ["a.1"]


@pytest.mark.rule("OP-30", "OP-22")
def test_only_special_weapons_hurt_armour_in_an_assault():
    dice = {"OP-30": [4, 3, 1], "OP-18": [1], "OP-23": [5]}
    drill = duel("sapper", "tank", 4, dice=dice).do("assault", target="b")
    assert (drill.piece("b.1")[t.IMMOBILISED], drill.rolls("OP-29")) == (True, [])
    assert duel("trooper", "tank", 4).do("assault", target="b").rolls("OP-29") == []
    drill = duel("trooper", "truck", 4, dice={"OP-29": [1]}).do("assault", target="b")
    assert len(drill.rolls("OP-29")) == 1


@pytest.mark.rule("OP-31")
def test_engaged_infantry_spend_an_action_and_half_a_move_to_break_contact():
    drill = duel("militia", "militia", 2, always={"OP-29": [1]}).do("assault", target="b")
    assert drill.verbs == ["assault", "disengage", "done"]
    assert drill.refused("disengage", path=at(50, 8.9)).code == "too-far"
    assert "fire" in drill.do("disengage", path=at(50, 9)).verbs


@pytest.mark.rule("OP-31")
def test_nobody_fires_into_a_melee():
    red = [unit("a", "militia", (50, 10)), unit("c", "gunner", (60, 10))]
    drill = battle(red, unit("b", "militia", (50, 13)), always={"OP-29": [1]})
    drill.do("activate", unit="a").do("assault", target="b").do("done")
    assert (drill.decision.subject, "fire" in drill.verbs) == ("c", False)


@pytest.mark.rule("OP-31", "OP-32")
@pytest.mark.parametrize(("dodge", "save", "lost"), [(4, [], []), (3, [5], []), (3, [4], ["a.1"])])
def test_a_vehicle_breaking_contact_drives_over_figures(dodge, save, lost):
    red = unit("a", "trooper", (50, 20), (58, 18), training="veteran")
    drill = battle(red, unit("b", "tank", (50, 25)), dice={"OP-32": [dodge], "OP-18": save})
    drill.do("assault", target="b", pieces=["a.1"]).do("done").do("move", path=at(50, 13))
    assert (len(drill.rolls("OP-32")), fallen(drill, "a")) == (1, lost)


@pytest.mark.rule("OP-32")
def test_each_vehicle_of_a_unit_overruns_only_if_it_is_itself_breaking_contact():
    def column(*walkers):
        red = unit("a", "trooper", (50, 22.75), (60, 20), training="veteran")
        drill = battle(red, unit("b", "walker", *walkers), always={"OP-32": [6]})
        return drill.do("done").do("move-singly")

    drill = column((50, 25), (60, 24))
    assert drill.refused("move-piece", piece="b.2", path=[at(60, 20), at(60, 16)])
    drill.do("move-piece", piece="b.1", path=at(50, 18))
    assert [roll.subject for roll in drill.rolls("OP-32")] == ["a.1"]


@pytest.mark.rule("OP-31")
def test_infantry_that_cannot_move_cannot_disengage():
    assert duel("militia", "militia", 0, house_rules={"movement.infantry": 0}).verbs == [
        "assault",
        "done",
    ]


@pytest.mark.rule("OP-25", "OP-07")
def test_a_dismounted_crew_keeps_its_activation_bonus():
    dice = {"OP-17": [6, 1, 1], "OP-18": [1, 6], "OP-23": [6]}
    blue = unit("b", "truck", (50, 30), activation_bonus=2)
    drill = battle(unit("a", "tank-hunter", (50, 10)), blue, dice=dice)
    assert drill.do("fire", target="b").do("done").modifiers("OP-07")["scenario"] == 2


@pytest.mark.parametrize(
    ("profile", "said"),
    [
        ({"based_on": "trooper", "capacity": 2}, "Only a vehicle"),
        ({"based_on": "trooper", "crew": 1}, "Only a vehicle"),
        ({"based_on": "tank", "crew_profile": "truck"}, "must be infantry"),
    ],
)
def test_only_vehicles_carry_and_only_infantry_crew(profile, said):
    with pytest.raises(ScenarioError, match=said):
        battle(unit("a", "odd", (50, 10)), profiles={"odd": profile})


@pytest.mark.rule("OP-25", "OP-19")
def test_a_hit_from_bailing_out_may_be_taken_as_suppression():
    dice = {"OP-17": [6, 1, 1], "OP-18": [1, 1], "OP-23": [6]}
    drill = duel("tank-hunter", "truck", 15, dice=dice).do("fire", target="b")
    crewman = drill.do("take-losses", suppressed=["b.1-crew.1"]).piece("b.1-crew.1")
    assert (crewman[t.SUPPRESSED], crewman.removed) == (True, "")


def test_a_dismounted_crew_is_outside_the_victory_count():
    result = shelled(6, target="truck").finish().game.result
    assert (result.reason, result.scores) == ("turn-limit", {"red": 1000, "blue": 0})


@pytest.mark.rule("OP-09")
def test_passengers_are_lost_with_a_vehicle_that_flees_the_table():
    red = [unit("a", "apc", (50, 10), (54, 10)), unit("c", "militia", aboard="a")]
    drill = battle(red, dice={"OP-07": [1]})
    drill.table.remove(drill.piece("a.2"), "destroyed", "OP-23")
    assert drill.do("activate", unit="a").piece("c.1").removed == "routed"


@pytest.mark.parametrize(("aboard", "has_room"), [(4, True), (5, False)])
def test_passengers_already_aboard_take_up_room(aboard, has_room):
    red = [
        unit("a", "militia", *row(2, 10)),
        unit("mule", "apc", (50, 15)),
        unit("c", {"militia": aboard}, aboard="mule"),
    ]
    assert ("board" in battle(red).do("activate", unit="a").verbs) == has_room
