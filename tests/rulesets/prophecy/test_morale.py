import pytest

from enfilade_engine.kernel import ONE, distance
from enfilade_engine.rulesets.prophecy import RULESET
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
    reach,
    shots,
    targets,
    unit,
    value,
    wound,
)

ALIENS = {"options": "aliens militia mercenaries"}


def result_at(total, experience, sign="add", aliens=(), **keys):
    """The officer's bonus is set so that a roll of 5 makes the total."""
    house = {"officers": {"average": total - 5}}
    drill = duel(
        b={"experience": experience, **keys},
        blue_keys={"aliens": list(aliens)},
        house_rules=house,
        **ALIENS,
    )
    fire(drill, 10, 5)
    if not drill.game.result and drill.decision.kind == "leadership":
        drill.do("choose", choice=sign)
    return drill.unit("b")[t.FATE] or drill.unit("b")[t.LATEST_RESULT] or "carry-on"


def assert_column(rows, lowest, experience, **keys):
    for row, below, total in zip(rows, [*rows[1:], "routed"], lowest, strict=True):
        assert (result_at(total, experience, **keys), result_at(total - 1, experience, **keys)) == (
            row,
            below,
        )


@pytest.mark.rule("PW-67")
@pytest.mark.parametrize(
    ("experience", "lowest"),
    [("green", (10, 7, 5, 0)), ("regular", (7, 5, 3, -1)), ("veteran", (9, 6, 3, -2))],
)
def test_the_morale_table(experience, lowest):
    assert_column(["carry-on", "no-advance", "half-fire", "no-fire"], lowest, experience)


@pytest.mark.rule("PW-80")
@pytest.mark.parametrize(
    ("experience", "lowest"),
    [("green", (8, 4, 1)), ("regular", (7, 3, 0)), ("veteran", (7, 2, -1))],
)
def test_the_militia_morale_table(experience, lowest):
    assert_column(["no-advance", "half-fire", "half-retreat"], lowest, experience, troops="militia")


@pytest.mark.rule("PW-91")
@pytest.mark.parametrize(
    ("experience", "lowest"),
    [("green", (7, 5, 2, 0)), ("regular", (9, 6, 1, -1)), ("veteran", (10, 7, 0, -2))],
)
def test_the_aggressive_morale_table(experience, lowest):
    assert_column(
        ["charge", "answer-fire", "carry-on", "retreat"], lowest, experience, aliens=["aggressive"]
    )


@pytest.mark.rule("PW-96")
@pytest.mark.parametrize(
    ("experience", "lowest"),
    [("green", (9, 7, 3, 0)), ("regular", (7, 6, 2, -1)), ("veteran", (8, 4, 1, -2))],
)
def test_the_psionic_morale_table(experience, lowest):
    assert_column(
        ["carry-on", "half-fire", "no-fire", "retreat-firing"],
        lowest,
        experience,
        aliens=["psionic"],
    )


def companies(b=None, **keys):
    red = [unit("a", at=(50, 10)), unit("guns", "medium-artillery", (56, 10))]
    blue = [unit("b", at=(50, 30), **(b or {})), unit("c", at=(56, 30)), unit("d", at=(44, 30))]
    return battle(red, blue, rear=True, **keys)


@pytest.mark.rule("PW-64")
def test_only_units_fired_at_test_even_if_unharmed():
    assert [roll.subject for roll in begin_round(fire(companies()), 3).rolls("PW-66")] == ["b"]


@pytest.mark.rule("PW-65")
@pytest.mark.parametrize(
    ("count", "lost", "state"),
    [
        (5, 2, "worn"),
        (5, 3, "depleted"),
        (4, 1, "worn"),
        (4, 2, "depleted"),
        (3, 1, "worn"),
        (3, 2, "depleted"),
    ],
)
def test_worn_and_depleted(count, lost, state):
    drill = begin_round(
        fire(wound(companies({"count": count}, house_rules={"fire": {"direct": 1}}), "b", lost)), 2
    )
    expected = (
        {"worn": -1} if state == "worn" else {"depleted": -3, "depleted units in company": -1}
    )
    assert drill.modifiers("PW-66") == {"average officer": 2, **expected}


@pytest.mark.rule("PW-66")
@pytest.mark.rule("PW-96")
@pytest.mark.parametrize(
    ("aliens", "officer", "expected"),
    [
        ([], "good", {"good officer": 3, "unseen enemy": -1, "extra firers": -1}),
        (["psionic"], "poor", {"poor officer": 1, "extra firers": -2}),
    ],
)
def test_the_morale_factors(aliens, officer, expected):
    drill = wound(companies({"officer": officer}, blue_keys={"aliens": aliens}, **ALIENS), "c", 3)
    reach(drill, "fire").do("fire", unit="a", target="b").do("strike", unit="guns", target="b")
    assert begin_round(drill, 2).modifiers("PW-96" if aliens else "PW-66") == {
        **expected,
        "depleted units in company": -1,
    }


def active(drill, round_, key="b"):
    return reach(drill, "activation", round_).do("activate", unit=key)


@pytest.mark.rule("PW-68")
@pytest.mark.rule("PW-67")
def test_a_result_lasts_two_rounds():
    drill = fire(duel(dice={"PW-66": [1]}), 6)
    assert targets(active(drill, 2), "b") == []
    assert targets(active(drill, 4), "b") == ["a"]


@pytest.mark.rule("PW-68")
def test_the_worse_of_two_results_applies():
    drill = reach(duel(), "overwatch").do("delay")
    order(drill.dice("PW-66", 1), "delayed-fire", "fire", 6, unit="a", target="b")
    fire(begin_round(drill, 3))
    assert drill.rolls("PW-66")[-1].outcome == "carry on"
    assert targets(active(drill, 4), "b") == []


@pytest.mark.rule("PW-69")
def test_no_advance_allows_any_move_that_is_no_closer():
    drill = reach(active(fire(duel(), 10, 4), 2), "movement")
    assert drill.refused("move", unit="b", path=at(50, 29.9)).rule == "PW-69"
    assert middle(drill.do("move", unit="b", path=at(55, 30)), "b") == at(55, 30)


def shaken_veterans():
    drill = wound(wound(companies({"experience": "veteran"}, dice={"PW-66": [7]}), "c", 3), "d", 3)
    active(fire(drill), 2)
    assert drill.rolls("PW-66")[-1].result == 7
    return drill


@pytest.mark.rule("PW-71")
def test_the_books_veterans_in_a_demoralised_company_fire_at_half_effect():
    assert left(fire(shaken_veterans(), 3, firer="b", target="a"), "a") == 4


@pytest.mark.rule("PW-71")
def test_one_depleted_unit_in_three_does_not_demoralise():
    assert not begin_round(wound(companies(), "c", 5), 2).unit("blue.company.company")[
        t.DEMORALISED
    ]


@pytest.mark.rule("PW-70")
def test_the_books_veterans_rally_for_a_second_point_and_only_once():
    drill = shaken_veterans().do("rally", unit="b")
    assert (points(drill, "blue"), offered(drill, "rally")) == (10, [])
    assert reach(drill, "movement").refused("move", unit="b", path=at(50, 29)).code == "no-advance"
    assert left(fire(drill, 3, firer="b", target="a"), "a") == 3


@pytest.mark.rule("PW-72")
def test_a_demoralised_battalion_cannot_advance_even_if_rallied():
    drill = active(wound(wound(companies(), "c", 3), "d", 3), 2, "c")
    assert (
        reach(drill.do("rally", unit="b"), "movement")
        .refused("move", unit="b", path=at(50, 29))
        .rule
        == "PW-72"
    )


@pytest.mark.rule("PW-79")
@pytest.mark.parametrize(("apart", "expected"), [(3, 3), (3.1, 1)])
def test_militia_pay_to_activate_and_shoot_worse(apart, expected):
    drill = duel("infantry", "infantry", apart, a={"troops": "militia"}, **ALIENS).do(
        "activate", unit="a"
    )
    assert (points(drill), value(fire(drill))) == (11, expected)


@pytest.mark.rule("PW-80")
def test_militia_retreat_half_a_move_without_firing():
    drill = active(fire(duel(b={"troops": "militia"}, **ALIENS), 6, 1), 2)
    assert targets(drill, "b") == []
    assert middle(drill, "b").y == pytest.approx(34 * ONE, abs=10)


MERCENARY = {"troops": "mercenary", "experience": None}


@pytest.mark.rule("PW-81")
@pytest.mark.parametrize(
    ("face", "moves", "leaves"),
    [(7, True, False), (6, False, False), (2, False, False), (1, False, True)],
)
def test_mercenaries_test_before_closing_to_twelve_inches(face, moves, leaves):
    drill = duel(a=MERCENARY, b={"count": 4}, dice={"PW-81": [face]}, **ALIENS).do(
        "move", unit="a", path=at(50, 18)
    )
    assert (middle(drill) == at(50, 18), drill.unit("a")[t.LEAVING]) == (moves, leaves)
    assert len(begin_round(drill, 3).rolls("PW-81")) == (1 if moves or leaves else 2)


@pytest.mark.rule("PW-81")
def test_mercenaries_test_once_on_firing_and_once_under_fire():
    keys = {"mercenary_pay": 3, "mercenary_attitude": "dislike"}
    drill = duel(
        target="light-tank", apart=60, a=MERCENARY, red_keys=keys, **ALIENS, b={"count": 3}
    )
    assert drill.do("move", unit="a", path=at(50, 17)).rolls("PW-81") == []
    assert fire(drill).modifiers("PW-81") == {"extra pay": 3, "attitude": -1, "odds": 2}
    fire(wound(begin_round(drill, 2), "a", 1), firer="b", target="a")
    assert drill.modifiers("PW-81")["worn units in company"] == -1
    assert len(fire(active(drill, 3, "a")).rolls("PW-81")) == 2


@pytest.mark.rule("PW-82")
def test_mercenaries_are_veterans_and_leave_when_depleted():
    drill = wound(battle(unit("a", at=(50, 7), **MERCENARY), rear=True, **ALIENS), "a", 3)
    assert drill.unit("a")[t.EXPERIENCE] == "veteran"
    assert begin_round(drill, 4).unit("a")[t.FATE] == "withdrawn"


@pytest.mark.rule("PW-91")
def test_aggressive_officers_lead_either_way_into_a_charge_or_a_grudge():
    def led(face, sign):
        drill = fire(
            companies(blue_keys={"aliens": ["aggressive"]}, dice={"PW-91": [face]}, **ALIENS)
        )
        return active(drill.skip_to("leadership").do("choose", choice=sign), 2)

    assert distance(middle(reach(led(8, "add"), "fire"), "b"), at(50, 22)) <= 10
    assert targets(led(8, "subtract"), "b") == ["a"]
    assert distance(middle(reach(led(1, "subtract"), "fire"), "b"), at(50, 38)) <= 10


@pytest.mark.rule("PW-96")
def test_psionics_fire_at_full_effect_as_they_retreat():
    drill = fire(duel(b={"officer": "poor"}, blue_keys={"aliens": ["psionic"]}, **ALIENS), 6, 1)
    fire(active(drill, 2), 1, firer="b", target="a")
    assert (round(middle(drill, "b").y, -2), left(drill, "a")) == (38 * ONE, 3)


@pytest.mark.rule("PW-90")
@pytest.mark.rule("PW-92")
def test_wheeners_add_to_cover_and_combine_with_other_types():
    drill = duel(
        blue_keys={"aliens": ["wheeners", "hive"]},
        terrain=[area("urban", 40, 29.5, 20, 9)],
        **ALIENS,
    )
    assert (value(fire(drill)), drill.rolls("PW-66")) == (4, [])
    assert RULESET.price(drill.game.scenario)["blue"] == 5 * 6 * ONE
    assert "both" in mistakes(unit("a"), red_keys={"aliens": ["aggressive", "psionic"]}, **ALIENS)


@pytest.mark.rule("PW-93")
@pytest.mark.rule("PW-01")
def test_the_books_bio_aliens_regrow_after_one_round_and_four():
    drill = companies(blue_keys={"aliens": ["bio"]}, dice={"PW-93": [1, 8, 10]}, **ALIENS)
    fire(wound(drill, "b", 1), 1)
    assert (left(begin_round(drill, 2)), drill.unit("b")[t.DEPLETED]) == (2, True)
    assert (left(begin_round(drill, 3)), drill.unit("b")[t.DEPLETED]) == (3, False)
    assert [left(begin_round(drill, round_)) for round_ in (5, 6, 7)] == [3, 4, 5]
    assert not drill.unit("b")[t.WORN]


@pytest.mark.rule("PW-97")
def test_hives_start_free_then_pay_double_and_never_test():
    drill = duel(blue_keys={"aliens": ["hive"]}, **ALIENS)
    assert begin_round(drill, 2).unit("b")[t.ACTIVATED]
    active(fire(begin_round(drill, 3), 1), 4)
    assert (points(drill, "blue"), drill.rolls("PW-66")) == (10, [])


def stolen(**keys):
    blue = [unit("b", at=(50, 15), **keys), unit("c", at=(56, 15)), unit("d", at=(44, 15))]
    drill = battle(unit("a", at=(50, 10)), blue, red_keys={"aliens": ["mind-stealers"]}, **ALIENS)
    return drill.do("move", unit="a", path=at(50, 14.2), shape="line")


@pytest.mark.rule("PW-98")
def test_a_touched_unit_joins_its_captors_company_unless_robotic():
    assert stolen(robotic=True).unit("b").side == "blue"
    drill = stolen()
    assert (drill.unit("b").side, drill.unit("b").parent) == ("red", "red.company.company")
    fire(wound(begin_round(drill, 2), "b", 3), firer="c", target="a")
    assert "depleted units in company" not in begin_round(drill, 3).modifiers("PW-66")
    assert targets(active(drill, 3), "b") == ["c", "d"]


@pytest.mark.rule("PW-99")
def test_a_captive_left_idle_turns_on_its_captors_for_good():
    drill = reach(stolen(), "movement", 3)
    assert (drill.unit("b").side, drill.unit("b")[t.BLOOD_LUST]) == ("blue", True)
    fire(drill.do("move", unit="a", path=at(50, 14.22), shape="line"))
    assert (drill.unit("b").side, begin_round(drill, 4).rolls("PW-66")) == ("blue", [])
    assert "b" not in reach(drill, "movement").choices("move")
    assert shots(begin_round(drill, 5))[-1].subject == "b"


@pytest.mark.rule("PW-100")
def test_the_totally_alien():
    keys = {"red_keys": {"aliens": ["totally-alien"], "alien_power": 2}, **ALIENS}
    drill = duel("medium-vtol", "medium-aa-tank", **keys)
    assert (points(drill), value(fire(drill))) == (12, 4 + 2)
    assert value(fire(begin_round(drill, 2), firer="b", target="a")) == 3 - 2
    assert RULESET.price(drill.game.scenario)["red"] == 3 * 40 * ONE
    assert "only aircraft" in mistakes(unit("a"), **keys)
