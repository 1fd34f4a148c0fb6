"""The clauses that limit a rule, or lift it."""

import pytest

from enfilade_engine.kernel import ONE
from enfilade_engine.rulesets.prophecy import terms as t
from enfilade_engine.testing import at
from tests.rulesets.prophecy.positions import (
    area,
    battle,
    begin_round,
    duel,
    fire,
    left,
    middle,
    mistakes,
    offered,
    order,
    points,
    present,
    reach,
    scenario,
    targets,
    unit,
    value,
    wound,
)


def gone(drill, key="b"):
    return [piece for piece in drill.unit(key).pieces if drill.piece(piece).removed]


@pytest.mark.rule("PW-40")
def test_the_owner_chooses_which_models_to_remove():
    drill = reach(duel(), "fire").dice("PW-43", 1).do("fire", unit="a", target="b")
    assert (drill.decision.side, drill.refused("take-losses", pieces=["b.1"]).code) == (
        "blue",
        "wrong-count",
    )
    assert gone(drill.do("take-losses", pieces=["b.1", "b.3"])) == ["b.1", "b.3"]


@pytest.mark.rule("PW-83")
def test_each_model_answers_for_its_own_chemical_roll():
    drill = duel(a={"warhead": "chemical"}, options="chemical")
    assert gone(fire(drill, 6, 2, 3, 1, 9, 9)) == ["b.1", "b.3"]


@pytest.mark.rule("PW-63")
@pytest.mark.rule("PW-56")
def test_a_lane_is_no_help_against_mines_laid_over_it():
    red = [unit("a", at=(50, 10)), unit("guns", "light-artillery", (56, 8))]
    drill = battle(red, terrain=[area("minefield", 47, 11, 6, 6)]).do("clear-mines", unit="a")
    order(drill, "fire", "lay-mines", unit="guns", at=at(50, 14), facing=0)
    assert (
        len(reach(drill, "movement", 3).do("move", unit="a", path=at(50, 15)).rolls("PW-62")) == 1
    )


def with_a_march(losses, **keys):
    red = [unit("a", at=(50, 10)), unit("c", company="March")]
    marches = {"flank_marches": [{"companies": ["March"], "flank": "left"}]}
    return wound(battle(red, red_keys=marches, **keys), "a", losses)


@pytest.mark.rule("PW-12")
@pytest.mark.rule("PW-115")
@pytest.mark.parametrize(
    ("losses", "dice", "called"), [(3, [2, 3], True), (3, [2, 2], False), (2, [6, 6], False)]
)
def test_a_broken_side_must_call_its_march_as_soon_as_it_can_pay(losses, dice, called):
    drill = begin_round(with_a_march(losses, dice={"PW-15": [6, 6, 6, 6, *dice]}), 3)
    assert (drill.game.result, drill.unit("red.company.march")[t.CALLED]) == (None, called)


@pytest.mark.rule("PW-16")
def test_troops_who_take_to_their_drop_ships_no_longer_activate_free():
    drill = duel("infantry", a={"transport": "dropship", "dismounted": True})
    assert drill.unit("a")[t.ACTIVATED]
    assert not begin_round(drill.do("mount", unit="a"), 3).unit("a")[t.ACTIVATED]


@pytest.mark.rule("PW-72")
@pytest.mark.rule("PW-91")
def test_even_aggressive_aliens_do_not_charge_from_a_demoralised_battalion():
    blue = [unit("b", at=(50, 30)), unit("c", at=(56, 30)), unit("d", at=(44, 30))]
    keys = {"blue_keys": {"aliens": ["aggressive"]}, "options": "aliens", "rear": True}
    drill = fire(battle(unit("a", at=(50, 10)), blue, **keys))
    begin_round(drill, 2)
    assert drill.unit("b")[t.LATEST_RESULT] == "charge"
    drill.table.set(drill.unit("blue.battalion.battalion"), t.DEMORALISED, True)
    assert middle(begin_round(drill, 3), "b") == at(50, 30)


@pytest.mark.rule("PW-102")
@pytest.mark.rule("PW-78")
def test_bikes_obey_the_technology_level_and_animals_do_not():
    keys = {"red_keys": {"technology": "low"}, "options": "mounted_infantry"}
    assert "no gev" in mistakes(unit("a", "infantry", transport="mounts", mobility="gev"), **keys)
    assert (
        scenario(unit("a", "infantry", transport="mounts", mobility="walker"), **keys)
        .sides[0]
        .units
    )


@pytest.mark.rule("PW-74")
@pytest.mark.rule("PW-75")
@pytest.mark.parametrize(
    ("terrain", "transport"), [([area("calm-water", 40, 0, 20, 4)], "boats"), ([], "none")]
)
def test_bought_units_may_swim_or_bring_boats_if_there_is_water(terrain, transport):
    drill = battle([], red_keys={"budget": 40}, options="amphibious", terrain=terrain)
    drill.do("buy", profile="light-tank", amphibious="yes").do(
        "buy", profile="infantry", transport="boats"
    )
    drill.do("buy", profile="infantry", transport="apc", start="dismounted").do("done").skip_to(
        "movement"
    )
    assert drill.unit("red-1-light-tank")[t.AMPHIBIOUS]
    assert (present(drill, "red-2-infantry"), drill.unit("red-2-infantry")[t.TRANSPORT]) == (
        True,
        transport,
    )
    assert not drill.unit("red-3-infantry")[t.MOUNTED]


@pytest.mark.rule("PW-38")
def test_a_defender_may_be_allowed_to_start_dug_in():
    drill = duel(mission="attack", attacker="red", options="prepared_defence")
    assert drill.choices("entrench") == ["b"]
    assert value(fire(drill.do("entrench", units=["b"]))) == 6 - 2


@pytest.mark.rule("PW-03")
@pytest.mark.rule("PW-101")
@pytest.mark.parametrize(("budget", "legal"), [(599, False), (600, True)])
def test_a_budget_buys_a_battalion_for_each_three_hundred_points(budget, legal):
    drill = battle([], red_keys={"budget": budget}, always={"PW-101": [1]}).do(
        "buy", profile="light-tank"
    )
    assert drill.preview("buy", profile="light-tank", company=2, battalion=2).legal == legal
    assert not drill.preview("buy", profile="light-tank", company=1, battalion=2).legal
    assert not drill.preview("buy", profile="light-vtol", battalion=2).legal
    drill.do("roll-force")
    assert sum(u[t.ECHELON] == "battalion" for u in drill.table.units_of("red")) == 1 + legal


@pytest.mark.rule("PW-92")
def test_wheeners_in_the_air_gain_nothing_and_their_infantry_cost_no_more():
    blue = [unit("b", "medium-vtol", (50, 30)), unit("c", "infantry", (9, 90))]
    drill = battle(
        unit("a", at=(50, 10)), blue, blue_keys={"aliens": ["wheeners"]}, options="aliens"
    )
    assert (value(fire(drill)), drill.unit("c")[t.PRICE]) == (1, 10 * ONE)


@pytest.mark.rule("PW-79")
def test_militia_vehicles_keep_the_usual_close_range():
    drill = duel("light-tank", "infantry", 4, a={"troops": "militia"}, options="militia")
    assert value(fire(drill.do("activate", unit="a"))) == 4 - 1


@pytest.mark.rule("PW-86")
def test_ecm_infantry_keep_the_infantry_rules():
    assert value(fire(duel("infantry", apart=4, a={"warhead": "ecm"}, options="ecm"))) == 4


@pytest.mark.rule("PW-87")
def test_an_ecm_double_does_not_drive_off_a_ground_unit_nor_a_single_an_aircraft():
    assert not fire(duel(a={"warhead": "ecm"}, options="ecm"), 1).unit("b")[t.LEAVING]
    blue = [unit("b", "medium-vtol", (50, 80)), unit("c", at=(9, 90))]
    drill = battle(unit("a", "medium-aa-tank", (50, 10), warhead="ecm"), blue, options="ecm")
    assert begin_round(fire(drill, 2), 3).unit("b")[t.FATE] == ""


@pytest.mark.rule("PW-74")
def test_amphibians_on_land_or_a_bridge_fire_as_usual_and_submerged_ones_not_at_all():
    keys, lake = (
        {"a": {"amphibious": True}, "options": "amphibious"},
        area("calm-water", 0, 5, 100, 10),
    )
    assert value(fire(duel(**keys))) == 6
    assert value(fire(duel(terrain=[lake, area("bridge", 45, 5, 10, 10)], **keys))) == 6
    assert (
        targets(
            duel(terrain=[lake], **keys).do("move", unit="a", path=at(50, 11), depth="submerged")
        )
        == []
    )


@pytest.mark.rule("PW-62")
@pytest.mark.rule("PW-49")
@pytest.mark.rule("PW-38")
def test_aircraft_ignore_mines_and_neither_dig_nor_make_smoke():
    red = [unit("a", "light-vtol", (50, 10)), unit("c", at=(9, 9))]
    drill = battle(red, terrain=[area("minefield", 47, 7, 6, 6)]).do("activate", unit="a")
    assert (offered(drill, "dig-in"), offered(drill, "make-smoke")) == (["c"], ["c"])
    assert drill.do("move", unit="a", path=at(50, 12)).rolls("PW-62") == []


@pytest.mark.rule("PW-49")
@pytest.mark.rule("PW-38")
@pytest.mark.rule("PW-63")
def test_moving_and_fieldworks_exclude_each_other():
    def after(verb, **arguments):
        red = [unit("a", at=(50, 10)), unit("c", at=(57, 8))]
        drill = battle(red, unit("b", at=(50, 3)), terrain=[area("minefield", 47, 11, 6, 6)])
        drill.do(verb, unit="a", **arguments)
        others = [
            v for v in ("move", "make-smoke", "dig-in", "clear-mines") if "a" in offered(drill, v)
        ]
        return others, targets(drill)

    assert after("move", path=at(50.5, 10)) == after("make-smoke") == ([], ["b"])
    assert after("dig-in") == after("clear-mines") == ([], [])


@pytest.mark.rule("PW-50")
def test_troops_who_have_just_dismounted_may_not_delay():
    red = [unit("a", "infantry", (50, 10), transport="apc"), unit("c", at=(56, 10))]
    assert reach(battle(red).do("dismount", unit="a"), "overwatch").choices("delay") == ["c"]


def spotting(**keys):
    guns = unit("guns", "medium-artillery", off_table=True)
    blue = [unit("b", at=(50, 30)), unit("air", "light-vtol", (60, 30))]
    return battle([unit("a", at=(50, 10)), guns], blue, **keys)


@pytest.mark.rule("PW-54")
def test_a_unit_that_has_fired_or_is_digging_cannot_spot():
    assert "strike" not in reach(spotting(), "fire").do("fire", unit="a", target="b").verbs
    assert spotting().do("dig-in", unit="a").state[t.ROUND] == 2


@pytest.mark.rule("PW-54")
@pytest.mark.rule("PW-52")
def test_indirect_fire_neither_reaches_aircraft_nor_flanks():
    assert reach(spotting(), "fire").choices("strike", unit="guns") == ["b"]
    red = [unit("a", at=(50, 35)), unit("guns", "medium-artillery", (56, 35))]
    drill = order(
        battle(red, unit("b", at=(50, 30))), "fire", "strike", unit="guns", target="b", observer="a"
    )
    assert "attacked in the flank" not in begin_round(drill, 2).modifiers("PW-66")


@pytest.mark.rule("PW-54")
def test_a_spotted_strike_needs_points_for_both_the_guns_and_the_spotter():
    drill = spotting(red_keys={"activation_bonus": -11})
    assert "strike" not in reach(drill, "fire").verbs


@pytest.mark.rule("PW-58")
@pytest.mark.rule("PW-66")
def test_aircraft_are_unseen_attackers_whom_counter_battery_cannot_track():
    red = [unit("a", "medium-vtol", (50, 10)), unit("c", at=(9, 9))]
    drill = battle(red, unit("b", "medium-artillery", (50, 30))).do("activate", unit="a")
    assert "counter-battery" not in reach(fire(drill), "fire", 2).verbs
    assert drill.modifiers("PW-66")["unseen enemy"] == -1


@pytest.mark.rule("PW-71")
@pytest.mark.parametrize(("depleted", "fate"), [(1, ""), (2, "routed")])
def test_demoralisation_turns_the_last_row_into_a_rout(depleted, fate):
    blue = [unit(name, at=(x, 30)) for name, x in (("b", 50), ("c", 56), ("d", 44))]
    drill = battle(unit("a", at=(50, 10)), blue, rear=True, dice={"PW-66": [1]})
    for key in "cd"[:depleted]:
        wound(drill, key, 3)
    assert begin_round(fire(drill), 2).unit("b")[t.FATE] == fate


@pytest.mark.rule("PW-70")
def test_a_rally_needs_activation_and_lapses():
    drill = reach(fire(duel(), 10, 1), "activation", 2)
    assert "rally" not in drill.verbs
    drill.do("activate", unit="b").do("rally", unit="b")
    assert not begin_round(drill, 4).unit("b")[t.RALLIED]


@pytest.mark.rule("PW-97")
def test_a_hive_fights_on_when_depleted():
    blue = [unit("b", at=(50, 30)), unit("c", at=(56, 30)), unit("air", "light-vtol", (60, 90))]
    drill = battle(
        unit("a", at=(50, 10)),
        [*blue, unit("d", at=(44, 30))],
        blue_keys={"aliens": ["hive"]},
        options="aliens",
    )
    for key in ("b", "c", "air"):
        wound(drill, key, 3)
    assert (begin_round(drill, 3).game.result, drill.unit("air")[t.LEAVING]) == (None, False)


@pytest.mark.rule("PW-100")
def test_the_totally_alien_need_no_coherency():
    red = [
        unit(name, "infantry", (50, y), transport="dropship")
        for name, y in (("c", 5), ("d", 7), ("a", 60))
    ]
    drill = battle(red, red_keys={"aliens": ["totally-alien"]}, options="aliens")
    assert points(drill.do("dismount", unit="a")) == 11


@pytest.mark.rule("PW-98")
def test_mind_stealers_take_a_unit_that_blunders_into_them_but_not_their_own_kind():
    def after_touching(red_aliens):
        keys = {"red_keys": {"aliens": red_aliens}, "blue_keys": {"aliens": ["mind-stealers"]}}
        drill = duel(apart=5, options="aliens", rear=True, **keys)
        drill.do("move", unit="a", path=at(50, 14.2), shape="line")
        return drill.unit("a").side, drill.unit("b").side

    assert after_touching([]) == ("blue", "blue")
    assert after_touching(["mind-stealers"]) == ("red", "blue")


@pytest.mark.rule("PW-108")
def test_riding_animals_are_not_agile_vehicles():
    drill = duel(
        "infantry",
        a={"transport": "mounts", "mobility": "walker"},
        options="mounted_infantry",
        red_keys={"conditions": ["agile-vehicles"]},
    )
    assert drill.refused("move", unit="a", path=[at(50, 20.1)]).code == "too-far"


@pytest.mark.rule("PW-76")
def test_fighting_vehicles_take_no_more_stands_than_there_are_vehicles():
    red = [unit("a", at=(50, 10), count=4, capacity=1), unit("c", "infantry", (50, 8.5))]
    assert "board" not in battle(red, options="fighting_transports").verbs


@pytest.mark.rule("PW-112")
def test_only_the_convoys_line_units_may_leave():
    red = [unit("a", at=(50, 95)), unit("air", "light-vtol", (60, 95))]
    drill = battle(red, unit("b", at=(50, 5)), mission="convoy", attacker="red").do(
        "activate", unit="air"
    )
    assert drill.choices("exit") == ["a"]
    assert "exit" not in reach(drill, "movement", 2).verbs


@pytest.mark.rule("PW-33")
def test_an_attacker_cannot_choose_to_hide():
    drill = battle(
        unit("a"), unit("b", at=(50, 90)), mission="attack", attacker="red", options="hidden_units"
    )
    assert drill.decision.kind == "deploy"


@pytest.mark.rule("PW-71")
def test_later_demoralisation_does_not_turn_an_old_result_into_a_rout():
    blue = [unit(name, at=(x, 30)) for name, x in (("b", 50), ("c", 56), ("d", 44))]
    drill = begin_round(fire(battle(unit("a", at=(50, 10)), blue, rear=True), 6, 1), 2)
    drill.table.set(drill.unit("blue.company.company"), t.DEMORALISED, True)
    assert targets(drill.do("activate", unit="b"), "b") == []
    assert left(drill) == 4


@pytest.mark.rule("PW-70")
@pytest.mark.rule("PW-91")
def test_a_rally_calms_a_charge():
    drill = begin_round(fire(duel(blue_keys={"aliens": ["aggressive"]}, options="aliens")), 2)
    assert middle(begin_round(drill.do("activate", unit="b").do("rally", unit="b"), 3), "b") == at(
        50, 30
    )


@pytest.mark.rule("PW-54")
def test_a_unit_hit_by_delayed_fire_cannot_spot_that_round():
    drill = reach(spotting(), "overwatch", 2).do("delay", units=["b"])
    order(begin_round(drill, 3), "delayed-fire", "fire", unit="b", target="a")
    assert reach(drill, "fire").verbs == ["fire", "done"]


@pytest.mark.rule("PW-69")
def test_passing_aerospace_do_not_pin_a_unit_that_may_not_advance():
    red = [unit("a", at=(50, 10)), unit("air", "light-aerospace")]
    drill = reach(battle(red, unit("b", at=(50, 30))).do("activate", unit="air"), "movement")
    fire(drill.do("fly-in", unit="air", at=at(50, 50)).dice("PW-66", 4))
    reach(drill, "overwatch").do("delay", units=["air"])
    reach(reach(drill, "activation", 2).do("activate", unit="b"), "movement")
    assert drill.refused("move", unit="b", path=at(50, 28)).rule == "PW-69"
    assert drill.preview("move", unit="b", path=at(50, 34)).legal


@pytest.mark.rule("PW-115")
def test_assets_alone_do_not_keep_a_side_in_the_battle():
    blue = [unit("b", at=(50, 30)), unit("guns", "light-artillery", off_table=True)]
    drill = wound(battle(unit("a", at=(50, 10)), blue, options="fight_on"), "b", 3)
    assert begin_round(drill, 2).game.result.reason == "depletion"


@pytest.mark.rule("PW-116")
def test_a_lead_of_more_than_fifty_wins_nothing_if_both_scores_are_negative():
    red, blue = (
        [unit(f"{stem}{i}", at=(20 + 6 * i, y)) for i in range(7)]
        for stem, y in (("r", 10), ("b", 90))
    )
    drill = battle(red, blue, options="scoring")
    for key in ("r0", "r1", "r2", "r3", "b0", "b1", "b2", "b3", "b4"):
        wound(drill, key, 5)
    result = begin_round(drill, 2).game.result
    assert (result.winners, result.scores) == (
        (),
        {"red": (125 - 150) * ONE, "blue": 100 * ONE - 187_500},
    )


@pytest.mark.rule("PW-81")
def test_outnumbered_mercenaries_are_less_willing():
    drill = duel(a={"troops": "mercenary", "experience": None}, options="mercenaries")
    assert fire(drill).modifiers("PW-81") == {"odds": -1}


@pytest.mark.rule("PW-34")
def test_aircraft_fly_over_hidden_units_without_finding_them():
    red = [unit("a", "light-vtol", (50, 10)), unit("c", at=(9, 9))]
    drill = battle(red, unit("b", at=(50, 20), hidden=True), options="hidden_units")
    reach(drill.do("activate", unit="a"), "movement").do("move", unit="a", path=at(50, 30))
    assert (middle(drill), drill.unit("b").hidden) == (at(50, 30), True)


@pytest.mark.rule("PW-26")
@pytest.mark.parametrize(("kind", "may"), [("heavy-woods", False), ("light-woods", True)])
def test_infantry_cannot_remount_where_their_apcs_cannot_go(kind, may):
    drill = duel(
        "infantry", a={"transport": "apc", "dismounted": True}, terrain=[area(kind, 40, 5, 20, 10)]
    )
    assert ("mount" in drill.verbs) == may


@pytest.mark.rule("PW-97")
@pytest.mark.rule("PW-21")
def test_a_hive_unit_out_of_coherency_pays_fourfold():
    red = [unit("c", at=(50, 5)), unit("d", at=(50, 7)), unit("a", at=(50, 30))]
    assert (
        points(
            battle(red, red_keys={"aliens": ["hive"]}, options="aliens").do("activate", unit="a")
        )
        == 12 - 4
    )
