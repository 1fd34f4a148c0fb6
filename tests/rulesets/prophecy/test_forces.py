import pytest

from enfilade_engine import load_scenario
from enfilade_engine.kernel import ONE, events
from enfilade_engine.rulesets.prophecy import RULESET
from enfilade_engine.rulesets.prophecy import terms as t
from enfilade_engine.testing import at
from tests.rulesets.prophecy.positions import (
    area,
    areas,
    battle,
    duel,
    mistakes,
    scenario,
    seen_by,
    unit,
)

ALL = "militia mercenaries mounted_infantry fighting_transports"


@pytest.mark.rule("PW-89")
@pytest.mark.parametrize(
    ("profile", "keys", "each"),
    [
        ("recce-tank", {}, 5),
        ("light-tank", {}, 4),
        ("medium-aa-tank", {}, 5),
        ("heavy-missile-tank", {}, 6),
        ("very-heavy-tank", {"capacity": 1}, 8),
        ("infantry", {"transport": "mounts"}, 3),
        ("power-armour", {"transport": "dropship"}, 6),
        ("infantry", {"troops": "militia"}, 1),
        ("light-tank", {"troops": "mercenary", "experience": None}, 3),
        ("light-artillery", {}, 5),
        ("light-artillery", {"off_table": True}, 7),
        ("light-vtol", {}, 7),
        ("light-aerospace", {}, 8),
        ("over-size-aerospace", {"capacity": 1}, 13),
    ],
)
def test_points_values(profile, keys, each):
    """The last is the book's example: one model at 65."""
    forces = scenario([unit("a", profile, **keys), unit("c", "infantry")], options=ALL)
    assert RULESET.price(forces)["red"] == (5 * each + 10) * ONE


@pytest.mark.rule("PW-89")
def test_the_books_example_battalion_costs_265():
    assert RULESET.price(load_scenario("prophecy/battalion"))["red"] == 265 * ONE


@pytest.mark.rule("PW-89")
def test_minefields_cost_ten_and_go_in_the_buyers_zone():
    drill = duel(red_keys={"minefields": 1})
    assert RULESET.price(drill.game.scenario)["red"] == 35 * ONE
    assert drill.refused("place-minefield", at=at(50, 20)).code == "out-of-bounds"
    assert areas(drill.do("place-minefield", at=at(30, 12)), "minefield")[0].outline.centre == at(
        30, 12
    )
    assert "costs 35 points, and has 34" in mistakes(
        unit("a"), red_keys={"minefields": 1, "budget": 34}
    )


@pytest.mark.rule("PW-102")
@pytest.mark.rule("PW-103")
@pytest.mark.parametrize(
    ("technology", "allowed", "banned"),
    [
        (
            "low",
            ["heavy-tank", "infantry"],
            ["very-heavy-tank", "light-tank gev", "light-tank walker", "power-armour"],
        ),
        (
            "mid",
            ["very-heavy-tank", "medium-tank gev"],
            ["over-size-tank", "heavy-tank gev", "power-armour"],
        ),
        (
            "high",
            ["over-size-tank gev", "medium-tank walker", "power-armour", "light-artillery gev"],
            ["light-tank", "heavy-tank walker", "light-missile-tank gev"],
        ),
        (
            "ultra",
            ["over-size-tank walker", "power-armour"],
            ["light-tank", "light-missile-tank gev", "light-artillery gev", "infantry"],
        ),
    ],
)
def test_technology_limits(technology, allowed, banned):
    def force(kinds):
        return [
            unit(kind, kind.split()[0], mobility=[*kind.split(), "tracked"][1]) for kind in kinds
        ]

    keys = {"technology": technology}
    assert scenario(force(allowed), red_keys=keys).sides[0].technology == technology
    assert mistakes(force(banned), red_keys=keys).count("technology has no") == len(banned)


def shopping(dice, options="", **keys):
    return battle(
        [],
        red_keys={"budget": 300, **keys},
        dice=dice,
        options=options,
        always={"PW-101": [3, 6, 1, 9, 2]},
    )


def d100(*rolls):
    return [face or 10 for roll in rolls for face in divmod(roll % 100, 10)]


@pytest.mark.rule("PW-101")
@pytest.mark.rule("PW-102")
@pytest.mark.rule("PW-01")
@pytest.mark.parametrize(
    ("roll", "technology", "budget"),
    [
        (1, "low", 330),
        (25, "low", 330),
        (26, "mid", 300),
        (50, "mid", 300),
        (51, "high", 300),
        (75, "high", 300),
        (76, "ultra", 300),
        (100, "ultra", 300),
    ],
)
def test_technology_is_rolled_on_a_d100(roll, technology, budget):
    drill = shopping({"PW-101": d100(roll)}, technology="random")
    assert drill.state.sides["red"][t.TECHNOLOGY] == technology
    assert f" {budget} points" in drill.decision.prompt


@pytest.mark.rule("PW-101")
def test_a_force_is_bought_unseen_within_its_technology_before_the_terrain_is_known():
    drill = battle(
        [], red_keys={"budget": 50, "technology": "mid"}, terrain=[area("hill", 1, 1, 5, 5)]
    )
    assert drill.refused("buy", profile="heavy-tank", mobility="gev").rule == "PW-102"
    drill.do("buy", profile="heavy-tank", pieces=5)
    assert drill.refused("buy", profile="medium-tank", pieces=5).code == "too-dear"
    assert (drill.state.areas, drill.game.view("blue").pieces) == ({}, {})
    drill.do("buy-minefield").do("done")
    assert [piece.profile for piece in drill.state.pieces.values() if piece.side == "red"] == [
        "heavy-tank"
    ] * 5
    assert drill.decision.kind == "minefield"


@pytest.mark.rule("PW-101")
def test_a_rolled_force_spends_nearly_all_its_points():
    drill = shopping({}, technology="ultra").do("roll-force")
    assert 288 * ONE < sum(bought[t.PRICE] for bought in drill.table.units_of("red")) <= 300 * ONE


@pytest.mark.rule("PW-104")
@pytest.mark.parametrize(
    ("rolls", "budget"),
    [
        ((1, 2), 240),
        ((3, 7), 255),
        ((8, 15), 270),
        ((16, 34), 285),
        ((35, 66), 300),
        ((67, 85), 315),
        ((86, 93), 330),
        ((94, 98), 345),
        ((99, 100), 360),
    ],
)
def test_force_strength(rolls, budget):
    for roll in rolls:
        assert (
            f" {budget} points"
            in shopping({"PW-104": d100(roll)}, random_strength=True).decision.prompt
        )


@pytest.mark.rule("PW-104")
def test_the_change_may_be_doubled_and_is_secret_until_the_end():
    weak, strong = (
        shopping(
            {"PW-104": d100(roll)},
            "double_strength_changes agreed_draws",
            random_strength=True,
            budget=50,
        )
        for roll in (1, 100)
    )
    assert " 30 points" in weak.decision.prompt
    assert seen_by(weak, "blue") == seen_by(strong, "blue")
    weak.skip_to("activation").do("offer-draw").do("accept-draw")
    assert "-40%" in weak.events(events.Noted)[-1].text


@pytest.mark.rule("PW-109")
def test_conditions_are_rolled_and_opposites_rolled_again():
    def rolled(*rolls):
        red = shopping({"PW-109": d100(*rolls)}, random_conditions=1).state.sides["red"]
        return (*red[t.CONDITIONS], *red[t.ALIENS])

    assert rolled(96, 31, 40, 35, 70) == ("good-command", "bio")
    assert [rolled(roll) for roll in (5, 6, 61, 75, 76, 85, 95)] == [
        (name,)
        for name in (
            "experienced",
            "inexperienced",
            "aggressive",
            "psionic",
            "hive",
            "mind-stealers",
            "high-morale",
        )
    ]


@pytest.mark.rule("PW-29")
def test_a_bought_unit_may_start_aboard_a_bought_carrier():
    drill = shopping({}, budget=70).do("buy", profile="over-size-tank", capacity=1)
    drill.do("buy", profile="infantry", aboard="red-1-over-size-tank")
    assert (
        drill.refused("buy", profile="infantry", aboard="red-1-over-size-tank").code
        == "unknown-argument"
    )
    assert drill.do("done").piece("red-2-infantry.1").carrier == "red-1-over-size-tank.1"
