import pytest

from enfilade_engine.kernel import ONE
from enfilade_engine.rulesets.prophecy import terms as t
from enfilade_engine.testing import at
from tests.rulesets.prophecy.positions import (
    battle,
    begin_round,
    duel,
    fire,
    mistakes,
    offered,
    points,
    present,
    reach,
    seen_by,
    targets,
    unit,
    value,
)


def cost(drill, key):
    return (
        drill.preview("activate", unit=key).estimate.cost // ONE
        if key in offered(drill, "activate")
        else 0
    )


@pytest.mark.rule("PW-02")
@pytest.mark.parametrize(
    "pieces",
    [{"infantry": 2}, {"infantry": 6}, {"over-size-tank": 2}, {"infantry": 2, "light-tank": 2}],
)
def test_a_unit_is_three_to_five_like_models_or_one_over_size(pieces):
    assert "pieces" in mistakes({"name": "a", "pieces": pieces})


@pytest.mark.rule("PW-03")
@pytest.mark.rule("PW-05")
def test_assets_stand_outside_companies_and_have_no_markers():
    red = [
        unit("a", at=(5, 5)),
        unit("huge", "over-size-tank", (10, 5)),
        unit("air", "light-vtol", (90, 5)),
        unit("guns", "light-artillery", off_table=True),
    ]
    drill = battle(red, unit("b", at=(50, 30)))
    assert [drill.unit(key).parent for key in ("a", "air", "guns")] == [
        "red.company.company",
        *["red.battalion.battalion"] * 2,
    ]
    assert [drill.unit(key)[t.OFFICER] for key in ("a", "huge", "air", "guns")] == [
        "average",
        "",
        "",
        "",
    ]
    assert cost(drill, "air") == 1
    assert fire(begin_round(drill, 2), firer="b", target="huge").rolls("PW-66") == []
    assert "no company" in mistakes(red[2])


def unmarked(count=4):
    return [unit(f"u{i}", at=(10 + 6 * i, 5), officer=None, experience=None) for i in range(count)]


def markers(drill, trait):
    return [drill.unit(f"u{i}")[trait] for i in range(4)]


@pytest.mark.rule("PW-04")
def test_markers_are_drawn_one_two_and_one_in_four():
    drill = battle(unmarked(), dice={"PW-04": [1, 2, 3, 4, 4, 3, 2, 1]})
    assert markers(drill, t.OFFICER) == ["poor", "average", "average", "good"]
    assert markers(drill, t.EXPERIENCE) == ["veteran", "regular", "regular", "green"]


@pytest.mark.rule("PW-04")
def test_a_player_may_assign_markers_from_the_same_mix():
    drill = battle(unmarked(), red_keys={"markers": "assigned"}).do("choose", choice="good")
    assert drill.choices("choose") == ["average", "poor"]
    assert markers(drill.skip_to("movement"), t.OFFICER) == ["good", "average", "average", "poor"]


@pytest.mark.rule("PW-06")
def test_one_marker_may_serve_a_company():
    drill = battle(unmarked(), options="company_markers", dice={"PW-04": [1, 2]})
    assert (markers(drill, t.OFFICER), markers(drill, t.EXPERIENCE)) == (
        ["poor"] * 4,
        ["regular"] * 4,
    )


@pytest.mark.rule("PW-105")
@pytest.mark.parametrize(
    ("condition", "trait", "wanted"),
    [
        ("experienced", t.EXPERIENCE, "veteran"),
        ("inexperienced", t.EXPERIENCE, "green"),
        ("good-officers", t.OFFICER, "good"),
        ("poor-officers", t.OFFICER, "poor"),
    ],
)
def test_conditions_make_half_the_markers_of_one_kind(condition, trait, wanted):
    drill = battle(unmarked(), red_keys={"conditions": [condition]}, always={"PW-04": [2]})
    assert markers(drill, trait).count(wanted) == 2


SIX_BY_FOUR = {"table": {"width": 72, "depth": 48}, "first_side": None}


@pytest.mark.rule("PW-09")
def test_the_toss_decides_who_picks_an_edge_and_sets_up_first():
    drill = battle(unit("a"), unit("b"), dice={"PW-09": [2]}, **SIX_BY_FOUR)
    assert (drill.decision.side, drill.choices("choose")) == ("blue", ["north", "south"])
    assert drill.do("choose", choice="south").slot("deploy").region.box == (12000, 0, 60000, 8000)
    assert drill.default().slot("deploy").region.box == (12000, 40000, 60000, 48000)
    assert drill.default().decision.side == "blue"


@pytest.mark.rule("PW-10")
@pytest.mark.rule("PW-108")
@pytest.mark.parametrize(
    ("conditions", "defender", "attacker"),
    [
        ([], (12000, 24000, 60000, 48000), 8000),
        (["early-arrival"], (0, 16000, 72000, 48000), 16000),
    ],
)
def test_the_defender_sets_up_first_and_deeper(conditions, defender, attacker):
    keys = {"conditions": conditions}
    drill = battle(
        unit("a"),
        unit("b"),
        mission="attack",
        attacker="red",
        red_keys=keys,
        blue_keys=keys,
        **SIX_BY_FOUR,
    ).default()
    assert (drill.decision.side, drill.slot("deploy").region.box) == ("blue", defender)
    assert drill.default().slot("deploy").region.box == (12000, 0, 60000, attacker)
    assert drill.default().decision.side == "red"


def companies(count, stem="c"):
    return [unit(f"{stem}{i}", company=f"{stem}{i}") for i in range(count)]


@pytest.mark.rule("PW-11")
@pytest.mark.parametrize(("count", "most"), [(3, 1), (9, 4)])
def test_half_the_companies_may_march(count, most):
    drill = battle([*companies(count), unit("air", "light-vtol")])
    assert drill.slot("plan-marches").limit == most


def marching(flank):
    drill = battle(companies(2)).do(
        "plan-marches", companies=["red.company.c1"], **{"flank-1": flank}
    )
    return drill.do("deploy", at=at(50, 5))


@pytest.mark.rule("PW-11")
@pytest.mark.rule("PW-12")
def test_a_march_is_secret_costs_five_and_is_announced_a_round_ahead():
    west, east = (
        marching(flank).do("call-march", company="red.company.c1") for flank in ("left", "right")
    )
    assert points(west) == 7
    assert not present(begin_round(west, 2), "c1")
    assert seen_by(west, "blue") == seen_by(begin_round(east, 2), "blue")
    assert west.game.view("blue").units["red.company.c1"][t.CALLED]


@pytest.mark.rule("PW-13")
@pytest.mark.parametrize(
    ("flank", "zone"),
    [
        ("left", (0, 0, 4000, 66666)),
        ("right", (96000, 0, 100000, 66666)),
        ("home", (0, 0, 100000, 4000)),
    ],
)
def test_a_march_arrives_before_points_are_rolled(flank, zone):
    drill = reach(marching(flank).do("call-march", company="red.company.c1"), "deploy", 3)
    assert (drill.slot("deploy").region.box, len(drill.rolls("PW-15"))) == (zone, 2)
    reach(drill.default(), "movement" if flank == "home" else "activation")
    assert (present(drill, "c1"), cost(drill, "c1")) == (True, 0 if flank == "home" else 2)


@pytest.mark.rule("PW-14")
@pytest.mark.parametrize(
    ("option", "zone"), [("", (0, 0, 4000, 66666)), ("flank_encounters", (0, 0, 100000, 4000))]
)
def test_the_smaller_of_two_marches_on_a_flank_is_sent_home(option, zone):
    red = [unit("a", at=(50, 5)), unit("c", "light-tank", company="march")]
    blue = [unit("b", at=(50, 95)), unit("d", "heavy-tank", company="march")]
    left_, right = (
        {"flank_marches": [{"companies": ["march"], "flank": flank}]} for flank in ("left", "right")
    )
    drill = battle(red, blue, red_keys=left_, blue_keys=right, options=option).do(
        "call-march", company="red.company.march"
    )
    assert reach(drill, "deploy", 3).slot("deploy").region.box == zone


@pytest.mark.rule("PW-15")
@pytest.mark.rule("PW-16")
def test_two_dice_of_points_activate_a_surprised_force_unit_by_unit():
    red = [unit(name, at=(40 + 6 * i, 10)) for i, name in enumerate("acd")]
    drill = battle(red, red_keys={"surprised": True}, dice={"PW-15": [1, 1]})
    assert points(drill) == 2
    assert drill.do("activate", unit="a").do("activate", unit="d").choices("move") == ["a", "d"]


@pytest.mark.rule("PW-16")
@pytest.mark.rule("PW-17")
@pytest.mark.parametrize(("faces", "next_cost"), [((10, 5), 0), ((6, 10), 1), ((10, 4), 1)])
def test_a_loss_or_a_shaken_result_ends_free_activation_for_good(faces, next_cost):
    drill = begin_round(fire(duel(), *faces), 6)
    assert (cost(drill, "b"), drill.unit("b")[t.ACTIVATED]) == (next_cost, not next_cost)


@pytest.mark.rule("PW-17")
def test_free_activation_does_not_return_with_coherency():
    drill = battle([unit("c", at=(50, 10)), unit("d", at=(50, 8)), unit("a", at=(50, 18))])
    reach(drill.do("move", unit="a", path=at(50, 22)), "activation", 3).do("activate", unit="a")
    assert cost(reach(drill.do("move", unit="a", path=at(50, 16)), "activation", 5), "a") == 1


@pytest.mark.rule("PW-18")
@pytest.mark.rule("PW-107")
@pytest.mark.parametrize(
    ("keys", "expected"),
    [
        ({"activation_dice": 1, "activation_die": 12}, 3),
        ({"activation_bonus": 1}, 7),
        ({"conditions": ["good-command"]}, 7),
        ({"conditions": ["bad-command"]}, 5),
    ],
)
def test_other_activation_rolls(keys, expected):
    assert points(duel(red_keys=keys, always={"PW-15": [3]})) == expected


@pytest.mark.rule("PW-18")
def test_an_erratic_force_rolls_a_d12():
    assert (
        points(duel(red_keys={"activation_dice": 1, "activation_die": 12}, dice={"PW-15": [11]}))
        == 11
    )


@pytest.mark.rule("PW-21")
@pytest.mark.rule("PW-22")
@pytest.mark.rule("PW-108")
@pytest.mark.parametrize(
    ("company", "conditions", "limit"),
    [
        ("Company", [], 8),
        ("Other", [], 24),
        ("Company", ["enemy-ecm"], 6),
        ("Other", ["enemy-ecm"], 18),
    ],
)
def test_units_beyond_coherency_pay_double(company, conditions, limit):
    def cost_at(gap):
        red = [
            unit("c", at=(50, 10)),
            unit("d", at=(50, 8), company="Company" if company == "Company" else "Third"),
            unit("a", at=(50, 10.75 + gap), company=company),
        ]
        return cost(battle(red, red_keys={"conditions": conditions}), "a")

    assert (cost_at(limit), cost_at(limit + 0.01)) == (0, 2)


@pytest.mark.rule("PW-21")
def test_the_owner_names_the_command_unit_of_a_split_company():
    red = [unit(name, at=(50, y)) for name, y in zip("acdef", (5, 7, 9, 30, 32), strict=True)]
    assert battle(red).do("choose", choice="e").choices("activate") == ["a", "c", "d"]


@pytest.mark.rule("PW-22")
def test_a_detached_link_unit_still_connects_its_company():
    red = [
        unit("a", at=(50, 5)),
        unit("c", at=(50, 7)),
        unit("link", at=(50, 25)),
        unit("e", at=(50, 45), company="Other"),
    ]
    assert battle(red).choices("activate") == ["link"]


@pytest.mark.rule("PW-106")
def test_a_force_short_of_ammunition_has_a_d6_and_three_shots():
    keys = {"conditions": ["short-of-ammunition"]}
    drill = duel(red_keys=keys, dice={"PW-106": [1]}).do("choose", choice="whole-force")
    for round_ in (1, 3, 5, 7):
        fire(begin_round(drill, round_))
    assert targets(begin_round(drill, 9)) == []
    each = battle(unmarked(), red_keys=keys, dice={"PW-106": [1, 2, 3, 6]}).do(
        "choose", choice="each-unit"
    )
    assert markers(each, t.AMMUNITION) == [4, 5, 6, 9]


@pytest.mark.rule("PW-107")
def test_conditions_that_modify_fire_and_morale():
    assert value(fire(duel(red_keys={"conditions": ["advanced-weapons"]}))) == 7
    drill = fire(duel(blue_keys={"conditions": ["advanced-armour", "low-morale"]}))
    assert (value(drill), drill.modifiers("PW-66")["low morale"]) == (5, -1)
    assert (
        fire(duel(blue_keys={"conditions": ["high-morale"]})).modifiers("PW-66")["high morale"] == 1
    )
