import pytest

from enfilade_engine.testing import at
from tests.rulesets.one_page.positions import area, battle, row, unit


def mover(profile, *terrain):
    return battle(unit("a", profile, (50, 10)), terrain=terrain)


def reaches(drill, y):
    return drill.preview("move", path=[at(50, y)]).legal


@pytest.mark.rule("OP-10")
@pytest.mark.parametrize(
    ("profile", "allowance"), [("militia", 6), ("walker", 9), ("tank", 12), ("skimmer", 18)]
)
def test_each_type_moves_its_allowance_and_may_move_twice(profile, allowance):
    drill = mover(profile)
    assert drill.refused("move", path=at(50, 10.1 + allowance)).code == "too-far"
    drill.do("move", path=at(50, 10 + allowance)).do("move", path=at(50, 10 + 2 * allowance))
    assert drill.piece("a.1").at == at(50, 10 + 2 * allowance)


@pytest.mark.rule("OP-10")
def test_a_unit_moves_in_formation_or_figure_by_figure():
    drill = battle(unit("a", "militia", *row(2, 10))).do("move", path=at(50, 15))
    assert drill.piece("a.2").at == at(52, 15)
    drill.do("move-singly")
    assert drill.refused("move-piece", piece="a.2", path=at(50.5, 15)).code == "occupied"
    drill.do("move-piece", piece="a.2", path=at(58, 15))
    assert drill.choices("move-piece") == ["a.1"]
    assert (drill.piece("a.1").at, drill.piece("a.2").at) == (at(50, 15), at(58, 15))


@pytest.mark.rule("OP-11")
@pytest.mark.parametrize(("profile", "end"), [("militia", 16), ("walker", 19)])
def test_legs_ignore_all_but_impassable_terrain(profile, end):
    for kind in ("woods", "building", "bunker"):
        assert reaches(mover(profile, area(kind, 0, 12, 100, 2)), end)
    for kind in ("chasm", "deep-water"):
        assert (
            mover(profile, area(kind, 0, 12, 100, 2)).refused("move", path=at(50, 15)).rule
            == "OP-11"
        )


@pytest.mark.rule("OP-11")
def test_a_destination_is_reached_round_an_obstacle():
    drill = mover("militia", area("crag", 49, 11, 2, 2)).do("move", path=at(50, 14))
    assert drill.piece("a.1").at == at(50, 14)
    assert len(drill.game.records[-1].command.arguments["path"]) == 4


@pytest.mark.rule("OP-12")
def test_ground_vehicles_go_at_half_speed_in_cover_and_only_heavy_ones_in_moderate():
    for profile, kind in (("apc", "woods"), ("tank", "rubble")):
        drill = mover(profile, area(kind, 0, 12, 100, 50))
        assert (reaches(drill, 17), reaches(drill, 17.1)) == (True, False)
    assert not reaches(mover("apc", area("rubble", 0, 12, 100, 1)), 14)
    assert not reaches(mover("heavy-tank", area("bunker", 0, 12, 100, 1)), 14)


@pytest.mark.rule("OP-13")
def test_hover_crosses_anything_but_stops_only_in_the_open_or_on_water():
    drill = mover(
        "skimmer",
        area("chasm", 0, 12, 100, 3),
        area("woods", 0, 16, 100, 3),
        area("deep-water", 0, 20, 100, 3),
    )
    assert [reaches(drill, y) for y in (13, 17, 21, 28)] == [False, False, True, True]


@pytest.mark.rule("OP-25")
def test_boarding_and_leaving_each_cost_an_action():
    red = [unit("a", "militia", *row(2, 10)), unit("mule", "apc", (50, 15))]
    drill = battle(red).do("activate", unit="a").do("board", carrier="mule.1")
    assert (drill.piece("a.1").carrier, drill.verbs) == ("mule.1", ["disembark", "done"])
    drill.do("disembark", at=at(50, 20))
    assert (drill.piece("a.1").at, drill.decision.subject) == (at(49, 20), "mule")
    crowd = [unit("a", "militia", *row(4, 10, 47), *row(3, 12, 47)), unit("mule", "apc", (50, 16))]
    assert "board" not in battle(crowd).do("activate", unit="a").verbs
