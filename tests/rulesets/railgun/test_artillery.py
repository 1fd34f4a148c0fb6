from fractions import Fraction

import pytest

from enfilade_engine.kernel import Command, events
from enfilade_engine.odds import odds_of
from enfilade_engine.rulesets.railgun import RULESET
from enfilade_engine.rulesets.railgun import terms as t
from enfilade_engine.testing import at
from tests.rulesets.railgun.positions import (
    band,
    battle,
    can_fire,
    cost,
    like,
    lone,
    move,
    north,
    unit,
)

OBSERVER = unit("o", "walkers", north(12))


def under_guns(red, gun="athena", blue=(OBSERVER,), homing=False, **keys):
    return battle(red, [*blue, unit("a", gun, off_table=True, self_homing=homing)], **keys).skip_to(
        "artillery"
    )


def shell(drill, x=20, y=20):
    return drill.do("barrage", piece="a.1", at=at(x, y))


def shelled(drill):
    return [roll.purpose.split()[2] + roll.purpose.split()[3] for roll in drill.rolls("RG-61")]


@pytest.mark.rule("RG-17")
def test_artillery_checks_close_the_phase_and_include_friends():
    blue = [unit("o", "target", (22, 20)), unit("z", "athena", off_table=True)]
    drill = under_guns(
        [unit("r", "target", (20, 20))], "zeus", blue, homing=True, always={"RG-61": [10]}
    )
    assert not shell(drill).rolls("RG-17")
    drill.dice("RG-17", 7, 6).do("done")
    assert (drill.piece("r.1").removed, drill.piece("o.1").removed) == ("", "routed")


@pytest.mark.rule("RG-61")
def test_a_square_template_affects_all_that_touch_it_once_a_turn():
    red = [unit("r", "target", (21.25, 20), (18.7, 20), (21.15, 21.15))]
    drill = shell(under_guns(red, "apollo", homing=True, always={"RG-61": [1]}))
    assert shelled(drill) == ["r1", "r3"]
    assert drill.state.active_side == "blue"


@pytest.mark.rule("RG-61")
def test_a_longbow_is_a_heavy_missile_in_the_artillery_phase():
    def struck(face):
        drill = under_guns(
            [unit("r", "target", (20, 20))], "longbow", dice={"RG-61": [face], "RG-17": [1]}
        )
        return drill.do("launch", piece="a.1", target="r.1").piece("r.1").removed

    assert [struck(face) for face in (5, 6, 8, 9)] == ["", "routed", "routed", "destroyed"]


@pytest.mark.rule("RG-62")
def test_off_board_guns_reach_any_spot_that_is_observed():
    drill = under_guns([], "apollo", terrain=[band("forest", 10, 5)], homing=True)
    assert drill.refused("barrage", piece="a.1", at=at(20, 5)).rule == "RG-62"
    assert shell(drill, 150, 150).events(events.AttackMade)[0].aim == at(150, 150)


@pytest.mark.rule("RG-62")
def test_a_gun_on_the_board_spots_for_itself_within_its_range():
    drill = battle(
        [unit("r", "target", (20, 20))],
        [unit("a", "apollo", north(25), self_homing=True)],
        posts=False,
    )
    drill.skip_to("artillery").dice("RG-61", 1)
    assert drill.refused("barrage", piece="a.1", at=at(20, 15.2)).code == "too-far"
    assert drill.preview("barrage", piece="a.1", at=at(20, 15.25)).legal
    assert shelled(shell(drill)) == ["r1"]


def blind(*others, **keys):
    trench = [band("trench", 19.8, 0.4)]
    return under_guns(
        [unit("r", "walkers", (20, 20)), *others],
        "apollo",
        homing=True,
        terrain=trench,
        always={"RG-61": [1]},
        **keys,
    )


@pytest.mark.rule("RG-63")
def test_an_unspotted_stand_is_caught_on_five_or_less():
    assert shelled(shell(blind(dice={"RG-63": [5]}))) == ["r1"]
    assert shelled(shell(blind(dice={"RG-63": [6]}))) == []


@pytest.mark.rule("RG-63")
def test_a_spotted_stand_wholly_under_the_template_does_away_with_the_roll():
    assert shelled(shell(blind(unit("s", "target", (20, 20.75))))) == ["r1", "s1"]
    assert shelled(shell(blind(unit("s", "target", (20, 20.8)), dice={"RG-63": [6]}))) == ["s1"]


@pytest.mark.rule("RG-64")
def test_with_hidden_units_there_is_no_such_roll_and_the_firer_learns_nothing():
    drill = shell(blind(hidden_units=True))
    assert not drill.rolls("RG-63")
    assert [roll.audience for roll in drill.rolls("RG-61")] == [("red",)]
    assert "r.1" not in drill.game.view("blue").pieces


@pytest.mark.rule("RG-65")
def test_point_defence_mode_needs_a_half_move_and_starts_when_the_phase_ends():
    assert "guard" not in lone("phalanx").verbs
    assert "guard" in move(lone("avenger"), 20, 23).verbs
    assert "guard" not in move(lone("avenger"), 20, 23.01).verbs
    drill = battle([unit("r", "avenger", (20, 20))], [unit("b", "truck", north(10))]).do(
        "guard", piece="r.1"
    )
    assert (cost(drill, 23), cost(drill, 23.01)) == (3, None)
    assert not drill.piece("r.1")[t.POINT_DEFENCE]
    assert drill.do("done").piece("r.1")[t.POINT_DEFENCE]
    assert can_fire(drill, "r.1")
    move(drill.skip_to("move", side="red"), 20, 16).do("done")
    assert not drill.piece("r.1")[t.POINT_DEFENCE]


def defended(guards, gun, face, x=20):
    red = [
        unit("r", "target", (20, 20)),
        unit("g", "avenger", *[(60 + 1.5 * n, 20) for n in range(guards or 1)]),
    ]
    drill = battle(
        red,
        [OBSERVER, unit("a", gun, off_table=True, self_homing=gun == "apollo")],
        always={"RG-61": [1]},
    )
    for number in range(1, guards + 1):
        drill.do("guard", piece=f"g.{number}")
    return not shelled(shell(drill.skip_to("artillery").dice("RG-66", face), x))


@pytest.mark.rule("RG-66")
@pytest.mark.parametrize(
    ("guards", "rockets", "other"),
    [
        (0, None, None),
        (1, None, 9),
        (2, 9, 7),
        (3, 9, 7),
        (4, 7, 5),
        (5, 7, 5),
        (6, 5, 3),
        (7, 5, 3),
    ],
)
def test_the_point_defence_chart(guards, rockets, other):
    for gun, needed in (("apollo", rockets), ("athena", other), ("mass-driver", None)):
        assert not defended(guards, gun, needed - 1 if needed else 10)
        assert not needed or defended(guards, gun, needed)


@pytest.mark.rule("RG-66")
def test_a_barrage_on_a_point_defence_vehicle_is_intercepted_at_plus_three():
    assert defended(1, "athena", 6, x=60)
    assert not defended(1, "athena", 5, x=60)


@pytest.mark.rule("RG-67")
def test_rockets_scatter_when_the_firer_fails_a_check():
    def impact(gun, *faces, **keys):
        drill = shell(under_guns([], gun, dice={"RG-67": faces}, **keys))
        assert not drill.piece("a.1").removed
        return drill.events(events.AttackMade)[0].aim

    assert impact("apollo", 7) == impact("athena") == impact("zeus", homing=True) == at(20, 20)
    assert impact("apollo", 6, 4, 90) == at(24, 20)
    assert RULESET.price(under_guns([], "zeus", homing=True).game.scenario)["blue"] == 60000


@pytest.mark.rule("RG-68")
def test_an_orbital_strike_is_plotted_in_secret_and_lands_in_the_enemys_turn():
    blue = [unit("b", "target", (23.75, 40), (16.2, 40))]
    drill = battle(
        [unit("r", "target", (20, 20))],
        blue,
        sides=({"orbital_strikes": 2}, {}),
        always={"RG-61": [1]},
    )
    assert drill.refused("plot", strikes=3).code == "out-of-bounds"
    drill.do("plot", **{"strikes": 2, "at": at(20, 40), "at-2": at(90, 90)})
    assert (len(drill.game.view("red").areas), len(drill.game.view("blue").areas)) == (2, 0)
    assert not drill.skip_to("move", side="blue").rolls("RG-61")
    assert shelled(drill.do("done")) == ["b1"]
    assert (drill.decision.kind, drill.verbs) == ("orbital-strike", ["done"])


def battery(kind, **keys):
    return like("athena", battery={"kind": kind, "template": 1, "range": 40, **keys})


@pytest.mark.rule("RG-66")
def test_nothing_intercepts_a_meson_gun():
    red = [unit("g", "avenger", (20, 20))]
    blue = [unit("o", "walkers", north(30)), unit("a", "special", off_table=True)]
    drill = battle(red, blue, profiles=battery("meson-gun"), always={"RG-61": [1], "RG-66": [10]})
    assert shelled(shell(drill.do("guard", piece="g.1").skip_to("artillery"))) == ["g1"]


@pytest.mark.rule("RG-61")
def test_a_battery_rolls_its_dice_but_further_hits_add_nothing():
    drill = under_guns(
        [unit("r", "target", (20, 20))], "special", profiles=battery("howitzer", dice=3)
    )
    shell(drill.dice("RG-61", 1, 10, 10).dice("RG-17", 7))
    assert (len(drill.rolls("RG-61")), len(drill.rolls("RG-17"))) == (3, 1)


@pytest.mark.rule("RG-68")
def test_the_odds_of_an_orbital_strike_are_those_of_its_landing_now():
    drill = battle([], [unit("b", "truck", (20, 40))], sides=({"orbital_strikes": 1}, {}))
    assert drill.preview("plot", at=at(20, 40)).estimate.needed == 9
    odds = odds_of(drill.game, Command("plot", {"at": at(20, 40)}))
    caught_unspotted, hit = Fraction(5, 10), Fraction(2, 10)
    assert odds.chance(lambda o: o.gained("b", "pinned")).value == caught_unspotted * hit
