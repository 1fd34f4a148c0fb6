"""Clauses of the battle rules that are easily missed."""

import pytest

from enfilade_engine.kernel import events
from enfilade_engine.rulesets.star_army import terms as t
from enfilade_engine.testing import at
from tests.rulesets.star_army.positions import (
    BTA,
    LASER,
    PDF,
    RIFLE,
    area,
    areas,
    arranged,
    as_usual,
    battle,
    duel,
    fate,
    needed,
    next_orders,
    row,
    shots,
    thrown,
    unit,
)

EVEN = {"SA-082": [1], "SA-084": [1], "SA-085": [1], "SA-048": [1]}
KILL = {"SA-071": [6], "SA-073": [1]}
STAR = {"star": True, "leaders": 1, "leader_rep": 5}


def targets(drill, piece):
    return [attack.target for attack in drill.events(events.AttackMade) if attack.attacker == piece]


@pytest.mark.rule("SA-006")
@pytest.mark.rule("SA-074")
def test_a_lower_rep_cannot_dispatch_a_star():
    drill = arranged(
        duel(PDF, PDF, 3, b=STAR, always={"SA-037": [4, 6]}), ("b.1", t.STATUS, "stunned")
    )
    assert fate(drill.do("dispatch")) == "out-of-the-fight"


@pytest.mark.rule("SA-007")
@pytest.mark.rule("SA-074")
def test_a_dispatched_star_may_cheat_death():
    drill = arranged(duel(PDF, PDF, 3, a={"rep": 5}, b=STAR), ("b.1", t.STATUS, "out-of-the-fight"))
    drill.do("dispatch").do("cheat-death")
    assert (fate(drill), drill.piece("b.1")[t.REP]) == ("cheated-death", 4)


@pytest.mark.rule("SA-006")
@pytest.mark.rule("SA-088")
def test_a_medic_cannot_kill_a_star():
    drill = battle(unit("a", PDF, *row(2, 10), medic=True, **STAR), always={"SA-088": [6]})
    drill = arranged(drill, ("a.1", t.STATUS, "out-of-the-fight")).do("treat")
    assert (thrown(drill, "SA-088"), fate(drill, "a.1")) == ([2], "out-of-the-fight")


@pytest.mark.rule("SA-006")
@pytest.mark.rule("SA-119")
@pytest.mark.parametrize(("keys", "result"), [(STAR, "out-of-the-fight"), ({}, "killed")])
def test_checking_for_dead_spares_a_star(keys, result):
    drill = arranged(duel(apart=6, b=keys), ("b.1", t.STATUS, "out-of-the-fight"))
    assert fate(drill.do("move", path=at(50, 14))) == result


@pytest.mark.rule("SA-081")
@pytest.mark.rule("SA-083")
def test_the_charge_example_starts_out_of_sight():
    red, blue = unit("a", PDF, (50, 10)), unit("b", PDF, (50, 18))
    drill = battle(
        red,
        blue,
        terrain=[area("wall", 40, 13, 20, 0.5)],
        dice={"SA-082": [1, 1, 1, 6]},
        always=EVEN,
    )
    assert "fire" not in drill.verbs
    drill.do("charge")
    assert (thrown(drill, "SA-045"), thrown(drill, "SA-071"), len(drill.rolls("SA-084"))) == (
        [],
        [1],
        2,
    )


@pytest.mark.rule("SA-081")
def test_an_unseen_enemy_with_no_way_to_it_cannot_be_charged():
    terrain = [area("wall", 0, 13, 150, 0.5), area("lava", 0, 14, 150, 2)]
    assert "charge" not in duel(PDF, apart=7, terrain=terrain).verbs


@pytest.mark.rule("SA-011")
@pytest.mark.parametrize(("apart", "total"), [(8, 8), (9, 9)])
def test_powered_armour_charges_fast_beyond_eight_inches(apart, total):
    drill = duel("ranger-soldier", LASER, apart, always=EVEN).do("charge")
    assert needed(drill, "SA-071") == [total]


@pytest.mark.rule("SA-048")
@pytest.mark.rule("SA-083")
def test_a_repulsed_charge_shakes_those_who_stayed_behind():
    drill = battle(
        unit("a", PDF, *row(2, 10, apart=3)),
        unit("b", "grath-soldier", (50, 16)),
        dice={"SA-082": [6, 6, 1, 1, 1]},
        always={"SA-048": [6]},
    )
    as_usual(drill.do("go-prone", pieces=["a.2"]).do("charge").default())
    assert (fate(drill, "a.1"), fate(drill, "a.2")) == ("routed", "routed")


@pytest.mark.rule("SA-086")
def test_a_group_charged_while_active_fights_only_one_round():
    drill = battle(
        unit("a", LASER, *row(3, 10)),
        unit("b", "grath-soldier", *row(3, 14)),
        dice={"SA-046": [1, 1]},
        always=EVEN | {"SA-084": [6]},
    )
    as_usual(drill.do("fire"))
    assert (len(drill.rolls("SA-084")), drill.decision.side, drill.verbs) == (
        2,
        "blue",
        ["fight-on", "break-off"],
    )
    assert len(drill.default().rolls("SA-084")) == 4


@pytest.mark.rule("SA-094")
def test_a_whole_volley_falls_on_tank_riders():
    blue = [unit("b", "pdf-light-tank", (50, 20)), unit("c", {RIFLE: 3}, aboard="b")]
    drill = battle(unit("a", PDF, *row(3, 10)), blue, always={"SA-071": [6], "SA-073": [1]})
    drill.do("fire")
    assert [fate(drill, f"c.{number}") for number in (1, 2, 3)] == ["killed"] * 3


@pytest.mark.rule("SA-010")
@pytest.mark.parametrize(("blue", "tests"), [(BTA, 0), ("ranger-soldier", 1)])
@pytest.mark.parametrize(("face", "prone"), [(1, False), (6, True)])
def test_bta_ignores_a_blast_that_cannot_hurt_it(blue, tests, face, prone):
    drill = duel("grath-grenadier", blue, always={"SA-076": [1], "SA-071": [face]})
    assert len(arranged(drill, ("b.1", t.PRONE, prone)).do("fire").rolls("SA-046")) == tests


@pytest.mark.rule("SA-064")
@pytest.mark.rule("SA-100")
def test_a_vehicle_s_machine_gun_runs_dry_for_one_activation():
    drill = duel("pdf-medium-tank", apart=20, dice={"SA-071": [2, 1, 1, 2, 2]})
    fired = []
    for _ in range(3):
        before = len(shots(drill, "a.1"))
        fired.append(shots(drill.do("fire"), "a.1")[before:].count("mounted-machine-gun"))
        next_orders(drill)
    assert fired == [2, 1, 2]


@pytest.mark.rule("SA-098")
def test_secondary_weapons_may_take_another_target():
    blue = [unit("b", "pdf-truck", (50, 30)), unit("c", RIFLE, (55, 30))]
    drill = battle(unit("a", "pdf-light-tank", (50, 10)), blue, always={"SA-099": [6]})
    drill.do("fire", target="b.1", **{"secondaries-at": "c.1"})
    assert list(zip(shots(drill, "a.1"), targets(drill, "a.1"), strict=True)) == [
        ("small-projectile", "b.1"),
        ("mounted-machine-gun", "c.1"),
    ]


@pytest.mark.rule("SA-060")
@pytest.mark.parametrize("blue", ["pdf-truck", "small-bunker"])
@pytest.mark.parametrize(("hits", "fires"), [(True, 2), (False, 0)])
def test_flame_lingers_on_hulls_and_walls(blue, hits, fires):
    always = {"SA-101": [1 if hits else 6], "SA-071": [6 if hits else 2], "SA-103": [6]}
    drill = duel(PDF, blue, 6, a={"assets": ["flame-thrower"]}, always=always).do("fire")
    assert len(areas(drill, "flames")) == fires


@pytest.mark.rule("SA-057")
@pytest.mark.rule("SA-113")
def test_a_structure_takes_a_parting_shot():
    drill = battle(unit("a", "large-bunker", (50, 10), firepower=6), unit("b", PDF, (50, 20)))
    assert drill.do("fire").decision.kind == "parting-shot"
    assert thrown(drill.do("fire"), "SA-071") == [3, 3]


@pytest.mark.rule("SA-120")
def test_a_support_weapon_adds_its_rating_to_a_building():
    red = unit("a", LASER, (50, 10), assets=["heavy-machine-gun"])
    drill = battle(red, unit("b", RIFLE, (50, 30)), terrain=[area("building", 48, 12, 4, 4)])
    drill.do("enter").skip_to("orders", side="red", turn=2)
    while "hold-fire" not in drill.verbs:
        drill.default()
    assert thrown(drill.do("fire"), "SA-071") == [2]


@pytest.mark.rule("SA-013")
@pytest.mark.parametrize(("y", "set_off"), [(20, True), (30, False)])
def test_a_jump_clears_a_mine_unless_it_lands_there(y, set_off):
    mines = {"mines": [{"weapon": "anti-personnel-mine", "at": (50, 20)}]}
    drill = battle(unit("a", BTA, (50, 10)), theirs=mines).do("jump", at=at(50, y))
    assert (not areas(drill, "mine")) == set_off


@pytest.mark.rule("SA-047")
@pytest.mark.parametrize(("terrain", "tests"), [([], 1), ([area("wall", 52.2, 19, 0.1, 4)], 0)])
def test_man_down_needs_sight_of_the_casualty(terrain, tests):
    blue = [unit("b", RIFLE, (50, 21)), unit("c", RIFLE, (54.5, 21))]
    drill = battle(unit("a", LASER, (50, 10)), blue, terrain=terrain, dice=KILL)
    assert len(drill.do("fire", target="b.1").rolls("SA-047")) == tests


@pytest.mark.rule("SA-048")
def test_exactly_half_strength_is_not_under_half():
    drill = battle(
        unit("a", LASER, (50, 10)),
        unit("b", RIFLE, *row(4, 21)),
        dice=KILL | {"SA-047": [6], "SA-048": [1]},
    )
    drill = arranged(drill, ("b.4", t.STATUS, "out-of-the-fight")).do("fire", target="b.1")
    assert drill.default().decision.kind == "parting-shot"
    drill.do("hold-fire")
    assert sorted(fate(drill, key) for key in ("b.2", "b.3")) == ["fit", "routed"]


@pytest.mark.rule("SA-035")
def test_a_leader_adds_nothing_to_in_sight():
    drill = duel(apart=20, terrain=[area("wall", 40, 14, 11, 0.5)], b={"leaders": 1})
    drill.do("move", path=at(58, 10))
    assert (thrown(drill, "SA-045"), thrown(drill, "SA-035")) == ([2], [])


@pytest.mark.rule("SA-071")
@pytest.mark.parametrize(("face", "dead"), [(4, 1), (5, 2), (6, 3)])
def test_each_later_target_is_harder_to_hit(face, dead):
    drill = battle(
        unit("a", PDF, (50, 10)),
        unit("b", RIFLE, *row(3, 21, apart=1.2)),
        always=EVEN | KILL | {"SA-071": [face]},
    )
    drill.do("fire", target="b.1")
    assert [fate(drill, f"b.{number}") for number in (1, 2, 3)].count("killed") == dead


@pytest.mark.rule("SA-071")
@pytest.mark.parametrize(("face", "result"), [(5, "fit"), (6, "killed")])
def test_snap_fire_misses_on_nine(face, result):
    drill = duel(dice={"SA-046": [1, 6], "SA-071": [2, face, 2, 2], "SA-073": [1]})
    assert fate(drill.do("fire"), "a.1") == result


@pytest.mark.rule("SA-101")
@pytest.mark.parametrize(("terrain", "rep"), [([], 4), ([area("rocks", 47, 20, 6, 4)], 3)])
def test_cover_costs_a_tank_hunter_a_point_of_rep(terrain, rep):
    drill = duel(
        PDF, "hishen-medium-tank", a={"assets": ["law"]}, terrain=terrain, always={"SA-101": [6]}
    )
    assert needed(drill.do("fire"), "SA-101") == [rep]


@pytest.mark.rule("SA-087")
@pytest.mark.parametrize(("choice", "dice"), [("drop", 9), ("keep", 7)])
def test_keeping_the_wounded_costs_two_dice_in_melee(choice, dice):
    drill = battle(
        unit("a", PDF, (50, 10), armour="soft"), unit("b", PDF, *row(2, 15)), always=EVEN
    )
    drill = arranged(drill, ("b.2", t.STATUS, "out-of-the-fight"), ("b.1", t.CARRYING, "b.2"))
    assert thrown(drill.do("charge").do("choose", choice=choice), "SA-084")[1] == dice


@pytest.mark.rule("SA-106")
@pytest.mark.parametrize(("trucks", "result"), [(2, "routed"), (3, "fit")])
def test_only_the_last_of_a_platoon_flees_a_crisis(trucks, result):
    red, blue = (
        unit("a", PDF, (50, 10), assets=["law"]),
        unit("b", "pdf-truck", *row(trucks, 21, apart=3)),
    )
    drill = battle(red, blue, always={"SA-101": [1], "SA-103": [1], "SA-106": [6]})
    assert fate(drill.do("fire", target="b.1"), "b.2") == result


@pytest.mark.rule("SA-078")
@pytest.mark.parametrize(("y", "result"), [(11.4, "killed"), (12, "fit")])
def test_a_grenade_dropped_over_a_wall_lands_on_one_pass(y, result):
    always = {"SA-076": [1], "SA-073": [1], "SA-080": [6]}
    drill = duel(
        PDF,
        apart=2.5,
        terrain=[area("wall", 45, 10.6, 10, 0.3)],
        dice={"SA-078": [1, 6]},
        always=always,
    )
    assert fate(drill.do("ready-grenade").do("fire-at-spot", at=at(50, y))) == result


@pytest.mark.rule("SA-115")
@pytest.mark.parametrize(("firepower", "tests"), [(3, 1), (4, 0)])
def test_dice_equal_to_firepower_are_effective(firepower, tests):
    drill = duel(
        PDF, "small-bunker", b={"firepower": firepower, "armour": "hard"}, always={"SA-115": [6]}
    )
    assert len(drill.do("fire").rolls("SA-115")) == tests
