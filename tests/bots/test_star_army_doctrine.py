from enfilade_engine import Situation, get_bot
from enfilade_engine.rulesets.star_army import terms as t
from tests.rulesets.star_army.positions import LASER, RIFLE, area, arranged, battle, row, unit

RIDGE = area("rocks", 30, 30, 40, 4)


def activation(drill):
    """The verbs of the commands that the bot gives Red's group."""
    verbs, turn = [], drill.state.turn
    while (drill.decision.kind, drill.decision.side, drill.state.turn) == ("orders", "red", turn):
        command = get_bot("tactical")(Situation(drill.game))
        verbs.append(command.verb)
        drill.do(command.verb, **command.arguments)
    return verbs


def is_in(drill, figure, kind):
    areas = drill.table.terrain.at(drill.piece(figure).at)
    return any(each.kind == kind for each in areas)


def test_each_figure_takes_its_own_post_in_cover_and_lies_down():
    drill = battle(
        unit("a", LASER, *row(4, 10, x=46, apart=3)),
        unit("b", RIFLE, *row(4, 50)),
        terrain=[RIDGE, area("woods", 47, 14, 6, 3)],
    )
    activation(drill.skip_to("orders"))
    for figure in ("a.1", "a.2", "a.3", "a.4"):
        assert is_in(drill, figure, "woods")
        assert drill.piece(figure)[t.PRONE]


def test_no_figure_walks_alone_into_the_sight_of_a_squad():
    def moves_against(enemies):
        drill = battle(
            unit("a", LASER, (50, 10)),
            unit("b", RIFLE, *row(enemies, 50, x=66, apart=1.1)),
            terrain=[area("rocks", 40, 28, 21, 4), area("woods", 57, 10, 2, 2)],
        )
        return "move" in activation(drill.skip_to("orders"))

    assert moves_against(1)
    assert not moves_against(8)


def test_one_figure_stays_down_before_a_squad_and_pops_up_before_another_figure():
    def pops_up_against(enemies):
        drill = battle(
            unit("a", LASER, (50, 10)),
            unit("b", RIFLE, *row(enemies, 70)),
            terrain=[area("woods", 45, 8, 10, 2.5)],
        )
        return "pop-up" in activation(arranged(drill, ("a.1", t.DUCKED, True)))

    assert pops_up_against(1)
    assert not pops_up_against(6)


def test_it_goes_to_the_enemy_when_time_is_short_and_it_is_not_ahead():
    def advance_on(turn):
        drill = battle(unit("a", LASER, (50, 10)), unit("b", RIFLE, (50, 90)), turn_limit=4)
        activation(drill.skip_to("orders", side="red", turn=turn))
        return drill.piece("a.1").at.y - 10_000

    assert advance_on(1) == 0
    assert advance_on(3) > 5000


def test_an_idle_group_does_not_keep_opening_way_stations():
    drill = battle(
        unit("a", LASER, *row(4, 10)),
        unit("b", RIFLE, *row(4, 50)),
        terrain=[RIDGE, area("woods", 45, 8, 12, 4)],
        options={"way_stations": True},
    )
    activation(arranged(drill, ("a.4", t.STATUS, "out-of-the-fight")))
    assert "open-station" in arranged(drill).verbs
    assert "open-station" not in activation(drill)
