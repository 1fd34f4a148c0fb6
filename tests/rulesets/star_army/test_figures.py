"""Stars, armour, attributes, lists and groups."""

from collections import Counter

import pytest

from enfilade_engine.rulesets.star_army import terms as t
from enfilade_engine.testing import at
from tests.rulesets.star_army.positions import (
    BTA,
    BUG,
    LASER,
    PDF,
    RIFLE,
    acted,
    area,
    arranged,
    battle,
    duel,
    fate,
    hit,
    needed,
    next_orders,
    reaction,
    row,
    thrown,
    unit,
)

STAR = {"star": True, "leader_rep": 5}


@pytest.mark.rule("SA-001")
@pytest.mark.rule("SA-049")
@pytest.mark.rule("SA-058")
@pytest.mark.parametrize(
    ("faces", "result"), [((4, 4), "stunned"), ((1, 5), "out-of-the-fight"), ((5, 6), "killed")]
)
def test_recovering_counts_dice_no_higher_than_rep(faces, result):
    assert fate(hit(damage=[5], dice={"SA-049": faces})) == result


@pytest.mark.rule("SA-004")
@pytest.mark.rule("SA-022")
@pytest.mark.rule("SA-024")
def test_the_ranger_example_rolls_three_reps():
    drill = battle(
        {"name": "a", "squad": "rangers", "at": (50, 10)},
        ours={"investment": 3},
        dice={"SA-022": [5, 5, 2]},
    )
    squad = drill.table.members(drill.unit("a"))
    assert [p[t.REP] for p in squad] == [4, 5, 4, 4, 4, 4, 4, 4]
    assert Counter(p.profile for p in squad) == {
        "ranger-grenadier": 2,
        "ranger-soldier": 4,
        "ranger-gunner": 2,
    }
    assert (squad[0][t.ARMOUR], drill.slot("move", pieces=["a.1"]).allowance) == ("exo", 16_000)


@pytest.mark.rule("SA-024")
@pytest.mark.rule("SA-025")
@pytest.mark.parametrize(
    ("squad", "ours", "theirs"),
    [("rangers", {"investment": 2}, {}), ("special-forces", {}, {"army": "bugs", "investment": 3})],
)
def test_elite_lists_need_high_stakes(squad, ours, theirs):
    with pytest.raises(ValueError, match="investment of"):
        battle({"name": "a", "squad": squad, "at": (50, 10)}, ours=ours, theirs=theirs)


@pytest.mark.rule("SA-022")
@pytest.mark.rule("SA-023")
@pytest.mark.rule("SA-026")
@pytest.mark.parametrize(
    ("squad", "face", "armour", "weapons"),
    [
        ("pdf", 4, "soft", {"submachine-gun": 2, "saw": 1, "assault-rifle": 5}),
        ("pdf", 5, "hard", {"submachine-gun": 2, "saw": 1, "assault-rifle": 5}),
        ("rebels", 5, "soft", {"submachine-gun": 2, "saw": 1, "assault-rifle": 5}),
        ("free-company", 4, "hard", {"submachine-gun": 2, "assault-rifle": 6}),
        ("hishen", 6, "soft", {"submachine-gun": 2, "assault-rifle": 6}),
        ("symons", 6, "exo", {"rapid-fire-laser": 8}),
        ("grath", 6, "exo", {"big-submachine-gun": 1, "rifle-grenade": 1, "big-assault-rifle": 6}),
    ],
)
def test_squads_come_from_their_lists(squad, face, armour, weapons):
    drill = battle({"name": "a", "squad": squad, "rep": 4, "at": (50, 10)}, dice={"SA-022": [face]})
    figures = drill.table.members(drill.unit("a"))
    assert Counter(drill.table.scenario.profiles[p.profile].weapons[0] for p in figures) == weapons
    assert {p[t.ARMOUR] for p in figures} == {armour}


@pytest.mark.rule("SA-025")
def test_the_iss_combination_weapon_has_two_modes():
    assert duel("iss-grenadier").preview("declare-shot", piece="a.1").open_slots[0].values == [
        "rapid-fire-laser",
        "grenade-launcher",
    ]


@pytest.mark.rule("SA-005")
def test_the_star_power_example():
    drill = duel(
        "pdf-gunner",
        b=STAR,
        a={"rep": 5},
        dice={"SA-071": [6, 6, 6, 1], "SA-073": [2, 1, 1], "SA-005": [2, 2, 4, 5, 6]},
    ).do("fire")
    assert (fate(drill), drill.piece("b.1")[t.STAR_POWER]) == ("out-of-the-fight", 4)


@pytest.mark.rule("SA-005")
@pytest.mark.parametrize(
    ("power", "result"), [([3, 4, 4, 4, 4], "stunned"), ([1, 3, 4, 4, 4], "fit")]
)
def test_star_power_lowers_a_wound_once_for_each_success(power, result):
    assert fate(hit(damage=[2], b=STAR, dice={"SA-005": power})) == result


@pytest.mark.rule("SA-006")
def test_a_lesser_shooter_cannot_kill_a_star():
    assert fate(hit(damage=[1], b=STAR, always={"SA-005": [4]})) == "out-of-the-fight"


@pytest.mark.rule("SA-007")
@pytest.mark.parametrize(
    ("verb", "result", "rep"), [("cheat-death", "cheated-death", 4), ("accept-death", "killed", 5)]
)
def test_a_star_may_cheat_death(verb, result, rep):
    drill = hit(damage=[1], a={"rep": 5}, b=STAR, always={"SA-005": [4]}).do(verb)
    assert (fate(drill), drill.piece("b.1")[t.REP]) == (result, rep)


@pytest.mark.rule("SA-008")
@pytest.mark.rule("SA-063")
@pytest.mark.parametrize(("passes", "result"), [("2", "fire"), ("1", "snap fire"), ("0", "halt")])
def test_a_star_picks_his_result_and_is_never_outgunned(passes, result):
    drill = (
        duel("pdf-gunner", LASER, b=STAR, dice={"SA-073": [1]})
        .do("fire")
        .do("choose", passes=passes)
    )
    assert reaction(drill) == result


@pytest.mark.rule("SA-009")
@pytest.mark.rule("SA-073")
@pytest.mark.parametrize(("armour", "impact"), [("soft", 4), ("hard", 3), ("exo", 2)])
def test_damage_is_rolled_against_the_impact_for_the_armour(armour, impact):
    results = [fate(hit(damage=[face], b={"armour": armour})) for face in (1, impact, impact + 1)]
    assert results == ["killed", "out-of-the-fight", "stunned"]


@pytest.mark.rule("SA-010")
@pytest.mark.parametrize(("target", "tests"), [("ranger-soldier", 1), (BTA, 0)])
def test_a_weapon_with_no_effect_troubles_exo_but_not_bta(target, tests):
    drill = duel(RIFLE, target, always={"SA-071": [6]}).do("fire")
    assert (fate(drill), len(drill.rolls("SA-046"))) == ("fit", tests)


@pytest.mark.rule("SA-011")
@pytest.mark.rule("SA-012")
@pytest.mark.parametrize(("profile", "move", "throw"), [("ranger-soldier", 16, 8), (BTA, 12, 12)])
def test_powered_armour_moves_and_throws_farther(profile, move, throw):
    drill = duel(profile, apart=30, dice={"SA-076": [1, 1]})
    assert "fast-move" not in drill.verbs
    assert drill.slot("move", pieces=["a.1"]).allowance == move * 1000
    assert drill.do("ready-grenade").slot("fire-at-spot").within == throw * 1000 + 500
    assert not drill.do("move", path=at(50, 18)).piece("a.1")[t.FAST]
    assert drill.do("move", path=at(50, 19)).piece("a.1")[t.FAST]


@pytest.mark.rule("SA-011")
@pytest.mark.rule("SA-019")
@pytest.mark.rule("SA-049")
@pytest.mark.parametrize(
    ("profile", "dice"), [(RIFLE, 2), ("ranger-soldier", 3), ("grath-soldier", 3), (BTA, 3)]
)
def test_the_tough_recover_on_three_dice(profile, dice):
    assert thrown(hit(blue=profile, damage=[6]), "SA-049") == [dice]


@pytest.mark.rule("SA-012")
def test_bta_ignores_a_duck_back_unless_outgunned():
    drill = battle(
        unit("a", LASER, (50, 10)),
        unit("b", BTA, (50, 20), (53, 20)),
        dice={"SA-071": [6], "SA-015": [1], "SA-047": [1, 6]},
        house_rules={"sheets.iss.man_down": ["duck-back"] * 3},
    )
    assert reaction(drill.do("fire"), "b.2") == "carry on"


@pytest.mark.rule("SA-013")
def test_a_jump_clears_lava_and_is_watched_at_a_penalty():
    drill = duel(BTA, apart=40, terrain=[area("lava", 0, 15, 100, 5)])
    assert drill.refused("jump", at=at(50, 34.1)).code == "too-far"
    assert (drill.do("jump", at=at(50, 34)).piece("a.1").at, needed(drill, "SA-045")) == (
        at(50, 34),
        [3],
    )


@pytest.mark.rule("SA-013")
@pytest.mark.rule("SA-019")
def test_death_from_above_adds_three_dice():
    drill = duel(BTA, apart=20, dice={"SA-082": [1, 1, 6, 6, 6]}, always={"SA-084": [1]}).do(
        "jump-charge"
    )
    assert thrown(drill, "SA-084") == [4 + 2 + 2 + 1 + 3 + 2, 4 + 2 - 3 + 1 - 1]


@pytest.mark.rule("SA-015")
@pytest.mark.rule("SA-016")
@pytest.mark.parametrize(
    ("damage", "systems", "result", "backup"),
    [
        (1, [], "killed", False),
        (4, [4], "out-of-the-fight", False),
        (4, [5], "stunned", True),
        (5, [], "stunned", False),
    ],
)
def test_bta_has_its_own_damage_tables(damage, systems, result, backup):
    drill = hit(blue=BTA, damage=[damage], a={"assets": ["law"]}, dice={"SA-016": systems})
    assert (fate(drill), drill.piece("b.1")[t.BACKUP_POWER]) == (result, backup)


@pytest.mark.rule("SA-016")
def test_a_second_power_loss_is_total():
    drill = arranged(
        duel(blue=BTA, a={"assets": ["law"]}, dice={"SA-071": [6], "SA-015": [2], "SA-016": [6]}),
        ("b.1", t.BACKUP_POWER, True),
    )
    assert fate(drill.do("fire")) == "out-of-the-fight"


@pytest.mark.rule("SA-017")
@pytest.mark.parametrize(("count", "lifted"), [(2, False), (3, True)])
def test_disabled_bta_needs_two_bearers(count, lifted):
    drill = arranged(battle(unit("a", BTA, *row(count, 10))), ("a.1", t.STATUS, "out-of-the-fight"))
    assert ("pick-up" in drill.verbs) == lifted


@pytest.mark.rule("SA-018")
@pytest.mark.rule("SA-019")
@pytest.mark.parametrize(
    ("profile", "on", "move"),
    [(LASER, True, 10), (LASER, False, 8), (RIFLE, True, 6), (RIFLE, False, 8)],
)
def test_fast_and_slow_are_optional(profile, on, move):
    assert (
        duel(profile, options={"special_attributes": on}).slot("move", pieces=["a.1"]).allowance
        == move * 1000
    )


@pytest.mark.rule("SA-020")
@pytest.mark.parametrize(("profile", "hits"), [(LASER, 1), (PDF, 0)])
def test_the_agile_shoot_well_on_the_run(profile, hits):
    drill = (
        duel(profile, apart=30, always={"SA-040": [6], "SA-071": [4], "SA-073": [1]})
        .do("fast-move", path=at(50, 18))
        .do("fire")
    )
    assert (fate(drill) == "killed") == bool(hits)


@pytest.mark.rule("SA-021")
def test_fear_spoils_shooting_charging_and_melee():
    def facing_a_bug():
        return duel(
            blue=BUG,
            apart=5,
            theirs={"army": "bugs"},
            always={"SA-082": [1], "SA-084": [1], "SA-046": [1, 6, 6]},
        )

    assert facing_a_bug().preview("fire").estimate.needed == 10
    drill = facing_a_bug().do("charge")
    assert (thrown(drill, "SA-082"), thrown(drill, "SA-084")[0]) == ([1, 3], 4 + 2 + 1 + 1 - 1)


@pytest.mark.rule("SA-031")
@pytest.mark.rule("SA-032")
@pytest.mark.parametrize(
    ("profile", "gap", "groups"), [(PDF, 4, 1), (PDF, 4.1, 2), (LASER, 12, 1), (LASER, 12.1, 2)]
)
def test_figures_within_cohesion_distance_act_together(profile, gap, groups):
    assert len(acted(battle(unit("a", profile, (50, 10), (51 + gap, 10))))) == groups


@pytest.mark.rule("SA-031")
@pytest.mark.rule("SA-032")
@pytest.mark.parametrize(("profile", "groups"), [(PDF, 2), (LASER, 1)])
def test_only_a_com_link_works_without_sight(profile, groups):
    assert (
        len(
            acted(
                battle(
                    unit("a", profile, (50, 10), (54.5, 10)), terrain=[area("wall", 52, 5, 0.5, 10)]
                )
            )
        )
        == groups
    )


@pytest.mark.rule("SA-031")
def test_a_casualty_breaks_the_chain():
    drill = arranged(
        battle(unit("a", PDF, *row(3, 10, apart=4))), ("a.2", t.STATUS, "out-of-the-fight")
    )
    assert acted(drill, turn=2) == ["a.1", "a.3"]


@pytest.mark.rule("SA-033")
@pytest.mark.parametrize(
    ("officer", "squad", "x", "active"),
    [(4, 2, 54, ["hq.1", "a.1"]), (2, 4, 54, []), (4, 2, 56, ["hq.1"])],
)
def test_a_linked_squad_activates_on_its_officer(officer, squad, x, active):
    force = [
        unit("hq", PDF, (50, 10), command="platoon", platoon=1, rep=officer),
        unit("a", PDF, (x, 10), platoon=1, rep=squad, leaders=1),
    ]
    assert acted(battle(force, unit("b", RIFLE, (50, 90)))) == active


@pytest.mark.rule("SA-033")
def test_an_officer_activates_a_squad_on_reaching_it():
    force = [
        unit("hq", PDF, (50, 10), command="platoon", platoon=1),
        unit("a", PDF, (60, 10), platoon=1, rep=2),
    ]
    assert acted(battle(force).do("move", path=at(56, 10)))[-1] == "a.1"


@pytest.mark.rule("SA-034")
def test_a_squad_splits_into_fire_teams_and_merges():
    drill = battle(unit("a", PDF, *row(4, 10), leaders=2)).do("regroup", change="split")
    drill.skip_to("activate", turn=2)
    assert drill.choices("activate") == ["a.1", "a.2"]
    drill.default().do("regroup", change="merge")
    assert acted(next_orders(drill), turn=3) == ["a.1"]


@pytest.mark.rule("SA-034")
def test_strays_must_rejoin_or_be_attached():
    drill = battle(unit("a", PDF, (50, 10), (70, 10), leaders=1)).do("activate", group="a.2")
    assert drill.refused("move", path=at(72, 10)).rule == "SA-034"
    drill = battle(
        [unit("a", PDF, (50, 10), leaders=1, rep=5), unit("c", PDF, (52, 10), rep=2)]
    ).do("regroup", change="attach")
    assert drill.piece("c.1")[t.TEAM] == "a"


@pytest.mark.rule("SA-035")
@pytest.mark.parametrize(("die", "result"), [(4, "fire"), (5, "snap fire")])
def test_the_leader_die_example(die, result):
    blue = unit("b", RIFLE, (60, 20), (50, 20), (55, 20), rep=3, leaders=1, leader_rep=4)
    drill = battle(unit("a", LASER, (50, 10)), blue, dice={"SA-046": [5, 3], "SA-035": [die]}).do(
        "fire", target="b.2"
    )
    assert (reaction(drill, "b.2"), reaction(drill, "b.1")) == (result, "carry on")


@pytest.mark.rule("SA-036")
@pytest.mark.parametrize(("leaders", "dice"), [(2, [3]), (1, [])])
def test_an_assistant_takes_over_the_leader_die_but_a_soldier_does_not(leaders, dice):
    blue = unit("b", RIFLE, *row(3, 20), leaders=leaders, assistant_rep=3)
    drill = battle(unit("a", LASER, (50, 10)), blue, dice={"SA-071": [6], "SA-073": [1]}).do(
        "fire", target="b.1"
    )
    assert needed(drill, "SA-035") == dice


@pytest.mark.rule("SA-037")
@pytest.mark.parametrize(
    ("dice", "first"), [([4, 4, 4, 2], "red"), ([2, 4], "blue"), ([5, 4], "blue")]
)
def test_the_higher_die_acts_first_if_its_rep_allows(dice, first):
    drill = duel(dice={"SA-037": dice})
    assert (drill.decision.side, drill.state.turn) == (first, 1)


@pytest.mark.rule("SA-038")
def test_groups_act_in_descending_rep():
    drill = battle(
        [
            unit(name, PDF, (x, 10), rep=rep)
            for name, x, rep in (("a", 10, 3), ("c", 30, 5), ("e", 50, 5))
        ]
    )
    assert drill.choices("activate") == ["c.1", "e.1"]
    assert acted(drill.do("activate", group="e.1")) == ["e.1", "c.1", "a.1"]


@pytest.mark.rule("SA-039")
def test_one_active_fire_may_come_in_the_middle_of_a_move():
    drill = duel().do("move", path=at(50, 14)).do("fire")
    assert (drill.refused("fire").rule, drill.refused("charge").rule) == ("SA-066", "SA-081")
    assert drill.slot("move", pieces=["a.1"]).allowance == 6000


@pytest.mark.rule("SA-039")
def test_a_dropped_weapon_can_be_picked_up():
    drill = arranged(
        battle(unit("a", PDF, *row(2, 10), assets=["law"])), ("a.2", t.STATUS, "out-of-the-fight")
    )
    assert drill.do("take-weapon").piece("a.1")[t.ASSET] == "law"


@pytest.mark.rule("SA-040")
def test_the_fast_move_example():
    force = unit("a", PDF, *row(4, 10), leaders=2, leader_rep=5, assistant_rep=2)
    drill = battle(force, dice={"SA-040": [3, 4, 3, 6, 4, 5, 2, 5]}).do(
        "fast-move", path=at(50, 18)
    )
    assert [p.at.y - 10_000 for p in drill.table.members(drill.unit("a"))] == [
        15_000,
        8000,
        12_000,
        10_000,
    ]


@pytest.mark.rule("SA-041")
def test_going_prone_ends_the_move_and_rising_costs_half():
    drill = duel().do("go-prone")
    assert ("move" in drill.verbs, "fire" in drill.verbs) == (False, True)
    assert next_orders(drill).slot("move", pieces=["a.1"]).allowance == 5000


@pytest.mark.rule("SA-058")
def test_a_stunned_figure_spends_one_activation_doing_nothing():
    drill = hit(damage=[6])
    assert (acted(drill, "blue", 1), acted(drill, "blue", 2)) == ([], ["b.1"])


@pytest.mark.rule("SA-121")
@pytest.mark.parametrize(
    ("kind", "cost"), [("rocks", 6000), ("woods", 8000), ("swamp", 8000), ("lava", None)]
)
def test_terrain_slows_or_bars(kind, cost):
    route = duel(terrain=[area(kind, 0, 12, 100, 2)]).slot("move", pieces=["a.1"])
    assert route.ground.cost((at(50, 10), at(50, 16))) == cost
