import pytest

from enfilade_engine.rulesets.railgun import terms as t
from enfilade_engine.testing import at
from tests.rulesets.railgun.positions import (
    band,
    battle,
    can_fire,
    cost,
    duel,
    fire,
    like,
    lone,
    move,
    north,
    refused_move,
    unit,
)

FOREST = [band("forest", 23, 2)]


@pytest.mark.rule("RG-74")
def test_a_grav_keeps_its_mode_for_the_turn():
    assert (
        refused_move(move(lone("falcon"), 20, 22, then="go-on"), 20, 24, mode="high").rule
        == "RG-74"
    )


@pytest.mark.rule("RG-74")
def test_a_grav_over_cover_is_a_level_above_it_and_in_the_open():
    def inside(manner):
        drill = duel("phalanx", "falcon", 12, terrain=[band("light-woods", 21, 6)]).skip_to("move")
        return move(drill, 20, 23, manner=manner)

    assert cost(lone("falcon", terrain=FOREST), 56) == 36
    assert inside("forward").decision.kind == "move"
    over = inside("overfly")
    assert over.piece("r.1").elevation == 2
    assert fire(over, 1).modifiers("RG-55") == {"snap-fire": -1}


@pytest.mark.rule("RG-75")
def test_high_mode_is_unlimited_seen_by_all_and_clear_of_guns_and_close_combat():
    blue = [unit("b", "phalanx", (20, 150)), unit("a", "athena", off_table=True)]
    drill = battle(
        [unit("r", "falcon", (20, 20))],
        blue,
        terrain=[band("forest", 140, 20)],
        always={"RG-76": [1]},
    )
    move(drill, 20, 151, mode="high")
    assert can_fire(drill)
    drill.do("decline", until="phase").skip_to("artillery").do(
        "barrage", piece="a.1", at=at(20, 151)
    )
    assert drill.piece("r.1").at == at(20, 151)
    assert not drill.rolls("RG-55") + drill.rolls("RG-61")


@pytest.mark.rule("RG-76")
def test_a_strategic_missile_kills_a_high_grav_on_nine_or_more():
    def flown(face):
        return move(lone("falcon", dice={"RG-76": [face]}), 20, 90, mode="high").do("done")

    assert flown(9).piece("r.1").removed == "destroyed"
    drill = flown(8).finish()
    assert (drill.piece("r.1").removed, drill.piece("r.1").elevation) == ("", 0)


@pytest.mark.rule("RG-77")
def test_a_pop_up_attack_fires_over_terrain():
    assert not duel("hammer", "target", 8, terrain=FOREST).preview("pop-up", piece="b.1").legal
    drill = duel("falcon", "target", 8, terrain=FOREST)
    assert not can_fire(drill)
    drill.dice("RG-55", 9).do("pop-up", piece="b.1")
    assert (drill.piece("r.1").removed, drill.piece("b.1").elevation) == ("destroyed", 0)


def popping_up():
    red = [unit("r", "target", (20, 20)), unit("aa", "avenger", (20, 17))]
    drill = battle(red, [unit("b", "falcon", north(8), north(8, 21))], terrain=FOREST)
    return drill.do("pop-up", piece="b.1", target="r.1")


@pytest.mark.rule("RG-78")
def test_an_aa_gun_fires_first_once_a_turn_and_a_kill_cancels_the_attack():
    drill = popping_up()
    assert (drill.decision.kind, drill.decision.side) == ("anti-air", "red")
    fire(drill, 7, "aa.1")
    assert (drill.piece("b.1").removed, len(drill.rolls("RG-55"))) == ("destroyed", 1)
    assert drill.dice("RG-55", 9).do("pop-up", piece="b.2").piece("r.1").removed


@pytest.mark.rule("RG-78")
def test_an_aa_gun_needs_sight_and_keeps_its_ordinary_shot():
    drill = popping_up().dice("RG-55", 3, 9).do("fire", piece="aa.1")
    assert (drill.piece("b.1")[t.PINNED], drill.piece("r.1").removed) == (True, "destroyed")
    assert drill.piece("aa.1")[t.WEAPONS_FIRED] == ()
    assert can_fire(duel("avenger", "truck", 8))
    red = [unit("r", "target", (20, 20)), unit("aa", "avenger", (20, 17))]
    drill = battle(
        red, [unit("b", "falcon", north(8))], terrain=[*FOREST, band("urban", 18, 1, level=2)]
    )
    assert drill.dice("RG-55", 9).do("pop-up", piece="b.1").piece("r.1").removed


@pytest.mark.rule("RG-79")
def test_rockets_pin_everything_under_an_inch_template_without_a_roll():
    red = [unit("r", "predator", (20, 20)), unit("s", "walkers", (20.75, 19.9), (19.2, 19.9))]
    drill = battle(
        red, [unit("b", "special", north(6))], profiles=like("falcon", weapons={"rockets": 8})
    )
    drill.do("fire", piece="b.1", target="r.1")
    assert [drill.piece(key)[t.PINNED] for key in ("r.1", "s.1", "s.2")] == [True, True, False]
    assert not drill.rolls("RG-55")
