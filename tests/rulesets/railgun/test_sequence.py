import pytest

from enfilade_engine.kernel import distance, events, overlap
from enfilade_engine.rulesets.railgun import terms as t
from enfilade_engine.testing import Drill, at
from tests.rulesets.railgun.positions import (
    area,
    battle,
    can_fire,
    cost,
    duel,
    fire,
    like,
    move,
    movers,
    north,
    scenario,
    unit,
)


@pytest.mark.rule("RG-01")
def test_dice_have_ten_sides_and_halves_round_up_to_a_whole_inch():
    seven = like("phalanx", weapons={"medium-railgun": 7})
    drill = fire(duel("special", "target", 4, profiles=seven), 1)
    assert drill.rolls("RG-55")[0].sides == 10
    assert drill.modifiers("RG-55") == {"close range": 1}
    assert fire(duel("special", "target", 4.001, profiles=seven), 1).modifiers("RG-55") == {}


@pytest.mark.rule("RG-02")
def test_a_guess_that_is_out_of_range_wastes_the_shot_and_the_missile():
    drill = duel("grenadier", "paladin", 10.1, measure_first=False)
    assert drill.preview("fire", piece="b.1").estimate.needed is None
    drill.do("fire", piece="b.1", weapon="heavy-missile")
    assert not drill.rolls("RG-55")
    assert drill.piece("b.1")[t.MISSILES_FIRED] == 1
    assert drill.decision.kind == "move"
    assert not can_fire(duel("grenadier", "paladin", 10.1))
    drill = duel("grenadier", "paladin", 10, measure_first=False)
    assert fire(drill, 10, weapon="heavy-missile").piece("r.1").removed


@pytest.mark.rule("RG-02")
def test_measuring_is_banned_unless_the_scenario_allows_it():
    text = scenario([unit("r", "target", (20, 20))], [unit("b", "phalanx", north(22))])
    drill = Drill(text.replace("measure_first = true", "")).do("fire", piece="b.1")
    assert [note.rule for note in drill.events(events.Noted)] == ["RG-02"]


@pytest.mark.rule("RG-02")
def test_the_offer_of_a_shot_does_not_check_the_angle():
    def shot(facing):
        drill = duel("dragoon", "paladin", 6, facing=facing, measure_first=False, posts=False)
        return fire(drill, 10).piece("r.1").removed

    assert (shot(0), shot(180)) == ("", "destroyed")
    assert not can_fire(duel("hummer", "paladin", 3, measure_first=False, posts=False))


@pytest.mark.rule("RG-50")
def test_a_guesser_may_pass_over_a_nearer_stand_that_proves_immune():
    red = [unit("r", "paladin", (20, 20)), unit("s", "paladin", (20, 18), facing=180)]
    drill = battle(red, [unit("b", "dragoon", north(5))], measure_first=False, posts=False)
    assert drill.choices("fire", piece="b.1") == ["r.1", "s.1"]


@pytest.mark.rule("RG-06")
def test_a_stand_pinned_on_top_of_a_friend_pulls_aside():
    red = [unit("r", "target", (20, 20)), unit("s", "post", (20, 21))]
    drill = battle(red, [unit("b", "phalanx", north(12))]).do("done")
    fire(move(drill, 20, 25), 7, target="r.1")
    assert drill.piece("r.1")[t.PINNED]
    assert 490 <= distance(drill.piece("r.1").at, at(20, 21)) <= 700


@pytest.mark.rule("RG-69")
def test_a_stand_halted_on_top_of_a_friend_pulls_aside_and_stays_in_contact():
    red = [unit("r", "target", (20, 20)), unit("s", "post", (20, 23.1))]
    drill = move(battle(red, [unit("b", "target", (20, 24.5))]), 20, 24)
    assert not overlap(drill.piece("r.1"), drill.piece("s.1"))
    assert drill.piece("r.1")[t.HALTED]


@pytest.mark.rule("RG-15")
def test_passengers_lost_with_a_breaking_unit_are_tested_for_in_the_same_phase():
    red = [
        unit("p", "walkers", (21, 19), (40, 10)),
        unit("r", {"target": 1, "truck": 1}, (20, 20), (20, 19)),
    ]
    drill = battle(red, [unit("b", "phalanx", north(10))])
    fire(drill, 10, target="r.1").do("board", carrier="r.2").dice("RG-16", 6, 7).do("done")
    assert [roll.subject for roll in drill.rolls("RG-16")] == ["r", "p"]


@pytest.mark.rule("RG-03")
def test_the_player_turns_mirror_each_other_until_the_turn_limit():
    drill = duel("phalanx", "phalanx", 10, turn_limit=2).finish()
    asked = [(event.kind, event.side) for event in drill.events(events.DecisionAsked)]
    red = [("first-fire", "blue"), ("move", "red"), ("closing-fire", "blue")]
    blue = [("first-fire", "red"), ("move", "blue"), ("closing-fire", "red")]
    assert asked == (red + blue) * 2
    assert (drill.game.result.reason, drill.game.result.winners) == ("turn-limit", ())


@pytest.mark.rule("RG-04")
def test_reinforcements_come_on_in_their_own_command_phase():
    drill = battle([unit("r", "target", arrives=2)]).skip_to("deploy")
    assert (drill.state.turn, drill.state.phase, drill.state.active_side) == (2, "command", "red")
    assert drill.refused("deploy", at=at(20, 60)).code == "out-of-bounds"
    drill.do("deploy", at=at(20, 3))
    assert drill.piece("r.1").at == at(20, 3)
    assert movers(drill) == ["r.1"]


@pytest.mark.rule("RG-05")
def test_first_fire_comes_before_movement_and_has_no_penalty():
    drill = duel("phalanx", "target", 10)
    assert (drill.decision.kind, drill.decision.side) == ("first-fire", "blue")
    assert fire(drill, 6).modifiers("RG-55") == {}
    assert movers(drill) == []


@pytest.mark.rule("RG-06")
def test_snap_fire_catches_a_stand_that_dashes_between_two_towns():
    towns = [area("urban", 10, 22, 11.9, 3), area("urban", 24.1, 22, 12, 3)]
    drill = battle(
        [unit("r", "target", (20, 20), facing=90)], [unit("b", "phalanx", (23, 30))], terrain=towns
    )
    assert drill.decision.kind == "move"
    move(drill, 26, 20)
    assert (drill.decision.kind, drill.decision.trigger.actor) == ("snap-fire", "r.1")
    stops = [drill.piece("r.1").at]
    stops.append(drill.do("decline").piece("r.1").at)
    assert stops[1] - stops[0] == at(1, 0)
    fire(drill, 6)
    assert drill.modifiers("RG-55") == {"snap-fire": -1}
    assert drill.piece("r.1").at == stops[1]
    assert at(20, 20) < stops[1] < at(26, 20)
    moving, shooting = drill.events(events.ActionBegun)
    assert shooting.interrupts == moving.action


@pytest.mark.rule("RG-06")
def test_a_miss_lets_the_move_finish_and_there_is_no_second_move():
    drill = move(duel("phalanx", "target", 12).do("done"), 20, 24)
    fire(drill, 1)
    assert drill.piece("r.1").at == at(20, 24)
    assert movers(drill) == []


@pytest.mark.rule("RG-06")
def test_declining_for_the_move_leaves_a_last_shot_at_the_penalty():
    drill = move(duel("phalanx", "target", 14).do("done"), 20, 24).do("decline", until="action")
    assert drill.piece("r.1").at == at(20, 24)
    assert drill.do("done").decision.kind == "closing-fire"
    assert fire(drill, 1).modifiers("RG-55") == {"snap-fire": -1}


def outflanking(start, end):
    drill = battle([unit("r", "truck", start)], [unit("b", "target", (20, 24))])
    return move(drill, *end).do("done")


@pytest.mark.rule("RG-07")
def test_a_stand_pivots_only_after_an_enemy_goes_from_its_front_to_its_flank():
    drill = outflanking((22, 20), (24, 25))
    assert (drill.decision.kind, drill.decision.side) == ("pivot", "blue")
    assert drill.refused("pivot", piece="b.1", facing=270).rule == "RG-07"
    assert drill.do("pivot", piece="b.1", facing=120).piece("b.1").facing == 120
    assert outflanking((22, 20), (21, 21)).decision.kind == "move"
    assert outflanking((24, 24), (24, 27)).decision.kind == "move"


@pytest.mark.rule("RG-08")
def test_a_pinned_phalanx_halts_and_tests_only_when_movement_is_over():
    drill = move(duel("paladin", "phalanx", 14).do("done"), 20, 26)
    fire(drill, 6)
    assert drill.piece("r.1").at == at(20, 21)
    assert not drill.rolls("RG-08")
    assert drill.dice("RG-08", 6).do("done").piece("r.1").removed == "routed"


@pytest.mark.rule("RG-09")
def test_the_enemy_artillery_lands_after_movement_and_then_pins_are_lifted():
    drill = battle(
        [unit("r", "target", (20, 20))],
        [unit("b", "phalanx", north(10)), unit("a", "athena", off_table=True)],
    )
    fire(drill, 6).dice("RG-08", 7).do("done")
    assert (drill.decision.kind, drill.decision.side) == ("artillery", "blue")
    assert drill.piece("r.1")[t.PINNED]
    assert not drill.do("done").piece("r.1")[t.PINNED]
    phases = [event.phase for event in drill.events(events.PhaseBegun)]
    assert phases[1:7] == ["command", "first-fire", "movement", "artillery", "final", "command"]
    assert cost(drill.skip_to("move", side="red"), 26) == 6


@pytest.mark.rule("RG-03")
def test_each_seat_of_a_side_moves_its_own_units():
    red = [unit("r", "target", (20, 20)), unit("s", "target", (30, 20), seat="Two")]
    drill = battle(red, sides=({"seats": ["One", "Two"]}, {}))
    assert (drill.decision.seat, movers(drill)) == ("one", ["r.1"])
    drill.do("done")
    assert (drill.decision.seat, movers(drill)) == ("two", ["s.1"])
    assert drill.do("done").decision.seat == "blue"


def test_destroying_the_last_stand_on_the_table_wins():
    red = [unit("r", "target", (20, 20)), unit("a", "athena", off_table=True)]
    result = fire(battle(red, [unit("b", "phalanx", north(10))], posts=False), 9).game.result
    assert (result.winners, result.reason, result.scores) == (
        ("blue",),
        "elimination",
        {"red": 0, "blue": 8000},
    )
