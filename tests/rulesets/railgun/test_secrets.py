import pytest

from enfilade_engine.kernel import events
from enfilade_engine.testing import at
from tests.rulesets.railgun.positions import band, battle, fire, move, unit

WOOD = [band("forest", 30, 10)]


def ambush(profile, place, **keys):
    red = [unit("r", "phalanx", (20, 20))]
    return battle(red, [unit("b", profile, place)], terrain=WOOD, hidden_units=True, **keys)


def known_to(drill, side):
    return [event for event in drill.events(events.Event) if event.seen_by(side)]


@pytest.mark.rule("RG-64")
def test_red_cannot_tell_an_ambush_that_holds_its_fire_from_one_that_has_no_shot():
    def played(profile, place):
        drill, offered = ambush(profile, place, turn_limit=2), []
        move(drill.skip_to("move"), 20, 24)
        while not drill.game.result:
            if drill.decision.side == "red":
                offered.append(drill.verbs)
            drill.default()
        return known_to(drill, "red"), offered

    assert played("powered-missiles", (20, 30.1)) == played("militia", (5, 38))


@pytest.mark.rule("RG-64")
def test_an_ambusher_appears_when_it_fires_and_vanishes_after_that_player_turn():
    drill = move(ambush("powered-missiles", (20, 32)).skip_to("move"), 20, 25)
    assert drill.verbs == ["decline"]
    drill.do("decline")
    assert drill.game.view("red").pending.kind == "secret"
    assert "b.1" not in drill.game.view("red").pieces
    fire(drill, 1)
    assert drill.game.view("red").pieces["b.1"].at == at(20, 32)
    drill.skip_to("move", side="blue")
    assert "b.1" not in drill.game.view("red").pieces


@pytest.mark.rule("RG-39")
def test_a_mover_spots_a_hidden_stand_the_instant_it_is_in_range():
    drill = ambush("target", (20, 33.5)).skip_to("move")
    move(drill, 20, 26).do("decline", until="phase")
    seen = known_to(drill, "red")
    index = next(
        i for i, e in enumerate(seen) if isinstance(e, events.Revealed) and e.pieces[0].id == "b.1"
    )
    assert [e for e in seen[:index] if isinstance(e, events.PieceMoved)][-1].path[-1] == at(20, 23)


@pytest.mark.rule("RG-64")
def test_passengers_stay_hidden_in_a_spotted_carrier():
    red = [unit("r", "truck", (20, 20)), unit("p", "walkers", aboard="r")]
    drill = battle(red, [unit("b", "target", (20, 30))], hidden_units=True).skip_to("move")
    assert [key for key in ("r.1", "p.1") if key in drill.game.view("blue").pieces] == ["r.1"]
    assert "p.1" in drill.do("disembark", carrier="r.1").game.view("blue").pieces


@pytest.mark.rule("RG-68")
def test_blue_cannot_tell_whether_a_strike_was_plotted():
    def planning():
        return battle([], sides=({"orbital_strikes": 1}, {}))

    assert known_to(planning().do("plot", at=at(9, 9)), "blue") == known_to(
        planning().do("done"), "blue"
    )


@pytest.mark.rule("RG-64")
def test_point_defence_that_misses_does_not_count_or_locate_hidden_stands():
    def shelled(*places):
        red = [unit("g", "avenger", *places)]
        blue = [unit("a", "athena", off_table=True)]
        drill = battle(red, blue, hidden_units=True, always={"RG-66": [1], "RG-61": [1]})
        drill.skip_to("move").do("guard", piece="g.1").skip_to("artillery")
        drill.do("barrage", piece="a.1", at=at(20, 20))
        assert drill.rolls("RG-66")
        return known_to(drill, "blue")

    assert shelled((20, 20)) == shelled((60, 20))
