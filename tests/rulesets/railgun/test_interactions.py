"""Where one rule makes an exception to another."""

import pytest

from enfilade_engine.kernel import within
from enfilade_engine.kernel.events import TraitSet
from enfilade_engine.rulesets.railgun import terms as t
from enfilade_engine.testing import Drill, at
from tests.rulesets.railgun.positions import (
    area,
    battle,
    can_fire,
    duel,
    fire,
    like,
    lone,
    move,
    north,
    scenario,
    targets,
    unit,
)


@pytest.mark.rule("RG-14")
def test_a_unit_tests_once_for_losses_though_a_breaking_carrier_takes_more_of_it():
    red = [
        unit(
            "p",
            "walkers",
            (21, 19),
            (40, 10),
            (41, 10),
            (20, 21),
            (20, 22),
            (21, 21),
            (21, 22),
            (19, 21),
            (19, 22),
        ),
        unit("r", {"target": 1, "truck": 1}, (20, 20), (20, 19)),
    ]
    blue = [unit("b", "phalanx", *[north(10, 17 + index) for index in range(7)])]
    drill = battle(red, blue)
    for number in range(1, 7):
        fire(drill, 10, f"b.{number}")
    fire(drill, 10, "b.7", target="r.1").do("board", carrier="r.2")
    drill.dice("RG-15", 7).dice("RG-16", 6).do("done")
    assert (drill.piece("p.1").removed, len(drill.rolls("RG-15"))) == ("routed", 1)


@pytest.mark.rule("RG-36")
def test_a_strategic_mover_that_is_assaulted_is_hit_and_fights_normally():
    drill = duel("falcon", "phalanx", 23)
    move(drill, 20, 21, mode="strategic").do("done")
    move(drill, 20, 22, "b.1").skip_to("close-combat")
    assert fire(drill, 1, "r.1").modifiers("RG-55") == {"close range": 1}
    assert fire(drill, 1, "b.1").modifiers("RG-55") == {"close range": 1}


@pytest.mark.rule("RG-36")
def test_artillery_that_made_a_strategic_move_cannot_fire():
    def fires(mode):
        drill = move(lone("athena"), 20, 21, mode=mode).skip_to("move", side="blue").do("done")
        return drill.decision.kind == "artillery"

    assert (fires("normal"), fires("strategic")) == (True, False)


@pytest.mark.rule("RG-36")
def test_infantry_dropped_off_in_a_strategic_move_is_bound_by_it():
    drill = battle([unit("r", "truck", (20, 20)), unit("p", "walkers", aboard="r")])
    move(drill, 20, 21, mode="strategic").do("disembark", carrier="r.1")
    assert drill.piece("p.1")[t.STRATEGIC]


@pytest.mark.rule("RG-65")
def test_a_strategic_mover_cannot_enter_point_defence_mode():
    assert "guard" not in move(lone("avenger"), 20, 21, mode="strategic").verbs


@pytest.mark.rule("RG-79")
def test_rockets_at_the_ground_pass_under_a_high_grav():
    red = [unit("r", "target", (20, 20)), unit("g", "gravsled", (60, 20))]
    drill = battle(
        red, [unit("b", "special", north(6))], profiles=like("falcon", weapons={"rockets": 8})
    )
    move(drill.skip_to("move"), 20.6, 20, "g.1", mode="high").do("decline", until="phase")
    drill.always("RG-76", 1).always("RG-08", 10).do("done").do("fire", piece="b.1", target="r.1")
    assert [roll.subject for roll in drill.rolls("RG-08")] == ["r.1"]


@pytest.mark.rule("RG-77")
def test_a_high_grav_makes_no_pop_up_attack():
    drill = duel("target", "falcon", 10, always={"RG-76": [1]})
    assert move(drill, 20, 21, mode="high").do("done").verbs == ["fire", "done"]


@pytest.mark.rule("RG-60")
def test_a_kill_in_close_combat_earns_no_further_shot():
    red = [unit("r", "target", (20, 20))]
    drill = battle(red, [unit("b", "phalanx", north(1), troops="elite")])
    drill.skip_to("close-combat").dice("RG-55", 10).do("fire", piece="b.1")
    earned = [e for e in drill.events(TraitSet) if e.trait == t.FOLLOW_UPS.name]
    assert (drill.piece("r.1").removed, earned) == ("destroyed", [])


@pytest.mark.rule("RG-48")
def test_mounted_infantry_fires_no_missile_after_its_carrier_moved():
    def laden():
        red = [unit("r", "truck", (20, 20)), unit("p", "armoured-missiles", aboard="r")]
        return battle(red, [unit("b", "target", north(4))])

    assert can_fire(laden().do("done"), "p.1", weapon="heavy-missile")
    assert not can_fire(move(laden(), 20, 21).do("done"), "p.1", weapon="heavy-missile")


@pytest.mark.rule("RG-50")
def test_the_firer_chooses_between_enemies_that_are_equally_near():
    drill = battle([unit("r", "target", (19, 20), (21, 20))], [unit("b", "phalanx", north(8))])
    assert targets(drill) == ["r.1", "r.2"]


@pytest.mark.rule("RG-45")
def test_nobody_fires_from_the_hold_of_a_dropship():
    red = [unit("d", "dropship", (20, 20)), unit("p", "light-weapons", aboard="d")]
    drill = battle(red, [unit("b", "truck", north(3))]).skip_to("first-fire", side="red")
    assert drill.choices("fire") == ["d.1"]


@pytest.mark.rule("RG-37")
def test_the_rims_see_past_cover_that_blocks_only_the_middle_line():
    def sees(west):
        return can_fire(duel("phalanx", "target", 8, terrain=[area("urban", west, 23, 5, 2)]))

    assert (sees(19.8), sees(19.7)) == (True, False)


@pytest.mark.rule("RG-63")
def test_a_spotted_friend_under_the_template_does_not_find_unspotted_enemies():
    blue = [unit("o", "target", (22, 20)), unit("a", "zeus", off_table=True, self_homing=True)]
    drill = battle(
        [unit("r", "walkers", (20, 20))],
        blue,
        terrain=[area("trench", 19.5, 19.5, 1, 1)],
        always={"RG-61": [1], "RG-63": [6]},
    )
    drill.skip_to("artillery").do("barrage", piece="a.1", at=at(21, 20))
    assert len(drill.rolls("RG-63")) == 1


@pytest.mark.rule("RG-73")
def test_a_stand_pinned_in_close_combat_does_not_move_on():
    drill = move(duel("phalanx", "phalanx", 2).skip_to("move"), 20, 22).skip_to("close-combat")
    fire(fire(drill.dice("RG-70", 7), 5), 10, "r.1")
    assert (drill.decision.kind, drill.decision.side) == ("move", "blue")


@pytest.mark.rule("RG-72")
def test_a_stand_that_has_fired_this_round_cannot_pivot():
    drill = duel("phalanx", "phalanx", 1, always={"RG-55": [1]}).skip_to("close-combat")
    assert drill.default().default().default().decision.side == "red"


@pytest.mark.rule("RG-69")
def test_infantry_dropped_off_beside_an_enemy_is_halted():
    red = [unit("r", "truck", (20, 20)), unit("p", "walkers", aboard="r")]
    drill = battle(red, [unit("b", "target", north(1.5))]).do(
        "disembark", carrier="r.1", at=at(20, 20.7)
    )
    assert drill.piece("p.1")[t.HALTED]


@pytest.mark.rule("RG-69")
def test_pulling_aside_never_breaks_contact():
    red = [unit("r", "target", (20, 20)), unit("s", "post", (20, 23.3))]
    drill = move(battle(red, [unit("b", "target", (20, 24.5))]), 20, 24)
    assert within(drill.piece("r.1"), drill.piece("b.1"), 1000)


@pytest.mark.rule("RG-75")
def test_a_high_grav_holds_no_objective():
    def score(mode):
        text = 'objectives = [{ name = "Hill", at = [20, 30], points = 5 }]\n'
        drill = Drill(
            text + scenario([unit("r", "falcon", (20, 20))], [], turn_limit=1),
            always={"RG-76": [1]},
        )
        return move(drill, 20, 30, mode=mode).finish().game.result.scores["red"]

    assert (score("normal"), score("high")) == (5000, 0)
