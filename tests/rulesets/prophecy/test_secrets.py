"""Two games that differ only in a secret must look the same to the other side."""

import pytest

from tests.rulesets.prophecy.positions import (
    area,
    battle,
    begin_round,
    offered,
    present,
    reach,
    seen_by,
    unit,
)


def assert_alike(side, one, other, until=5):
    """Plays both by their defaults, comparing events, views and the first slot of each option."""

    def offers(drill):
        verbs = [verb for verb in drill.verbs if verb in ("activate", "move", "fire", "delay")]
        return drill.verbs, [offered(drill, verb) for verb in verbs]

    while one.state.turn < until:
        assert seen_by(one, side) == seen_by(other, side)
        assert one.game.view(side) == other.game.view(side)
        assert one.decision.side == other.decision.side
        if one.decision.side == side:
            assert offers(one) == offers(other)
        one.default()
        other.default()


@pytest.mark.rule("PW-33")
def test_neither_the_place_nor_the_kind_of_a_hidden_unit_shows():
    def hiding(profile, place, **keys):
        blue = [unit("b", at=(50, 40)), unit("lurker", profile, place, hidden=True, **keys)]
        return battle(unit("a", at=(50, 10)), blue, options="hidden_units")

    assert_alike(
        "red",
        hiding("heavy-tank", (56, 40), prepared=True),
        hiding("infantry", (50, 35), count=3),
        until=3,
    )


@pytest.mark.rule("PW-33")
def test_mines_under_a_hidden_unit_make_no_sound():
    def hiding(place):
        blue = unit("b", at=place, hidden=True)
        terrain = [area("minefield", 47, 37, 6, 6)]
        return battle(
            unit("a", at=(50, 10)),
            blue,
            options="hidden_units",
            terrain=terrain,
            dice={"PW-62": [2]},
        )

    mined, safe = hiding((50, 40)), hiding((20, 40))
    assert seen_by(begin_round(mined, 3), "red") == seen_by(begin_round(safe, 3), "red")
    assert mined.piece("b.5").removed


@pytest.mark.rule("PW-11")
def test_the_flank_of_a_march_does_not_show():
    def marching(flank):
        red = [unit("a", at=(50, 10)), unit("c", company="March")]
        return battle(red, red_keys={"flank_marches": [{"companies": ["March"], "flank": flank}]})

    assert_alike("blue", marching("left"), marching("home"), until=3)


def bought(strength, *orders, options=""):
    keys = {"budget": 60, "random_strength": True}
    drill = battle(
        [], unit("b", at=(50, 90)), red_keys=keys, dice={"PW-104": strength}, options=options
    )
    for order in ({"profile": "medium-tank", "pieces": 5}, *orders):
        drill.do("buy", **order)
    return drill.do("done")


@pytest.mark.rule("PW-104")
def test_what_is_bought_and_kept_off_the_table_does_not_give_the_strength_roll_away():
    guns = {"profile": "light-artillery", "posting": "off-table"}
    weak, strong = (
        bought([1, 6], guns),
        bought([10, 10], {"profile": "light-aerospace", "pieces": 5}),
    )
    assert_alike("blue", weak, strong, until=3)
    assert {piece.profile for piece in strong.game.view("blue").pieces.values()} == {"medium-tank"}
    assert len([p for p in strong.game.view("blue").pieces.values() if p.side == "red"]) == 5
    (flight,) = reach(strong, "activation").choices("activate")
    assert "reveal" not in strong.verbs
    assert flight in strong.do("activate", unit=flight).game.view("blue").units


@pytest.mark.rule("PW-104")
@pytest.mark.rule("PW-13")
def test_a_bought_company_on_the_march_is_unknown_until_it_arrives():
    drill, key = bought([5, 10], {"profile": "light-tank", "company": 2}), "red-2-light-tank"
    drill.do("plan-marches", companies=["red.company.company-2"], **{"flank-1": "left"}).default()
    begin_round(drill.do("call-march", company="red.company.company-2"), 2)
    assert key not in drill.game.view("blue").units
    assert present(reach(drill, "deploy", 3).default(), key)
    assert key in drill.game.view("blue").units


@pytest.mark.rule("PW-33")
def test_a_bought_unit_that_hides_was_never_shown():
    drill = bought([5, 10], {"profile": "infantry"}, options="hidden_units")
    drill.do("hide", units=["red-2-infantry"]).skip_to("activation")
    assert "infantry" not in repr(seen_by(drill, "blue")).lower()
    assert "red-1-medium-tank" in drill.game.view("blue").units
    assert present(drill, "red-2-infantry")
