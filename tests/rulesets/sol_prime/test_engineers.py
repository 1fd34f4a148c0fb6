import pytest

from enfilade_engine.kernel import events
from enfilade_engine.testing import at
from tests.rulesets.sol_prime.positions import (
    HULK,
    aim,
    battle,
    can,
    duel,
    go,
    harm,
    mistake,
    next_cycle,
    unit,
)

SAPPERS = unit("sappers", "engineers", (90, 90))


def mined(stand, strength=2, y=16, *, friends=(), **keys):
    fields = {"minefields": [{"strength": strength, "at": (50, y)}]}
    return go(
        battle(
            [unit("a", stand, (50, 10)), *friends],
            SAPPERS,
            attacker="red",
            blue_keys=fields,
            **keys,
        ),
        "a",
    )


@pytest.mark.rule("SP-77")
def test_only_a_defender_with_engineers_lays_mines():
    def fields(*strengths, **keys):
        return {"blue_keys": {"minefields": [{"strength": n} for n in strengths], **keys}}

    assert "SP-77" in mistake([], SAPPERS, **fields(1))
    for strengths in ((1, 1), (0, 0)):
        assert "SP-77" in mistake([], SAPPERS, attacker="red", **fields(*strengths))
    assert "SP-104" in mistake([], SAPPERS, attacker="red", **fields(3, technology="laser"))


@pytest.mark.rule("SP-77")
def test_the_attacker_cannot_tell_a_dummy_from_a_minefield():
    seen = []
    for order in (("3", "0"), ("0", "3")):
        drill = battle(
            unit("a", HULK, (50, 10)),
            SAPPERS,
            attacker="red",
            blue_keys={"minefields": [{"strength": 3}, {"strength": 0}]},
        )
        for strength, x in zip(order, (50, 60), strict=True):
            drill.do("place-minefield", strength=strength, at=at(x, 16))
        go(drill, "a")
        seen.append(
            (
                [e for e in drill.events(events.Event) if e.seen_by("red")],
                drill.verbs,
                drill.preview("move", path=at(50, 20)),
            )
        )
    assert seen[0] == seen[1]
    assert drill.do("move", path=at(50, 20)).piece("a.1").at == at(50, 20)
    assert len(drill.state.areas) == 1


@pytest.mark.rule("SP-78")
@pytest.mark.parametrize("strength", [1, 2, 3])
def test_a_roll_at_or_under_the_strength_strikes_a_mine_and_halts(strength):
    for face, y in ((strength, 14.001), (strength + 1, 20)):
        drill = mined(HULK, strength, always={"SP-78": [face], "SP-79": [1]}).do(
            "move", path=at(50, 20)
        )
        assert (drill.piece("a.1").at, len(drill.rolls("SP-78"))) == (at(50, y), 1)


@pytest.mark.rule("SP-78")
def test_mines_threaten_friends_each_turn_but_never_hover_or_vtol_craft():
    for stand in ("hover-tank", "gunship"):
        assert not mined(stand).do("move", path=at(50, 20)).rolls("SP-78")
    fields = {"minefields": [{"strength": 1, "at": (50, 10)}]}
    drill = go(
        battle(
            unit("a", "engineers", (50, 10)),
            attacker="blue",
            red_keys=fields,
            always={"SP-78": [6]},
        ),
        "a",
    )
    next_cycle(drill.do("move", path=at(50, 11)), "a").do("move", path=at(50, 10))
    assert len(drill.rolls("SP-78")) == 2


@pytest.mark.rule("SP-79")
@pytest.mark.parametrize(
    ("stand", "face", "expected"),
    [
        (HULK, 3, "destroyed"),
        (HULK, 2, "none"),
        (HULK | {"mobility": "wheeled"}, 2, "immobilised"),
        ("infantry", 3, "destroyed"),
        ("infantry", 2, "suppressed"),
        ("mobile-infantry", 2, "none"),
        ("powersuits", 3, "destroyed"),
    ],
)
def test_mine_damage(stand, face, expected):
    assert (
        harm(
            mined(stand, y=13, dice={"SP-78": [1], "SP-79": [face]}).do("move", path=at(50, 12)),
            "a.1",
        )
        == expected
    )


@pytest.mark.rule("SP-80")
def test_an_engineer_that_stops_at_a_minefield_clears_it():
    drill = mined("engineers", y=13)
    assert not can(drill, "clear-mines")
    assert not drill.do("move", path=at(50, 10.8)).do("clear-mines").state.areas
    assert not can(mined("infantry", y=13).do("move", path=at(50, 10.8)), "clear-mines")


@pytest.mark.rule("SP-80")
@pytest.mark.parametrize(("face", "left"), [(2, 0), (1, 1)])
def test_artillery_clears_mines_as_armour_four(face, left):
    drill = mined("self-propelled-gun", y=30, dice={"SP-60": [10], "SP-80": [face]})
    assert len(drill.do("bombard", at=at(50, 30)).state.areas) == left


@pytest.mark.rule("SP-81")
def test_engineers_lay_smoke_instead_of_firing():
    drill = duel("engineers", "infantry", 8)
    assert drill.refused("lay-smoke", at=at(50, 11.5)).rule == "SP-81"
    drill.do("lay-smoke", at=at(50, 11))
    assert (can(drill, "fire"), can(drill, "move")) == (False, True)
    assert aim(go(drill, "b"))["smoke"] == -4
    assert not can(duel("infantry", "infantry", 8), "lay-smoke")
    assert "SP-81" in mistake(unit("a", {"kind": "heavy-weapons", "engineer": True}))


@pytest.mark.rule("SP-82")
def test_an_engineer_stops_beside_a_structure_and_blows_two_sections_on_leaving():
    fort = unit("b", "bunker", (50, 13.2), (48.8, 12), (51.2, 12))
    drill = go(battle(unit("a", "engineers", (50, 10)), fort, dice={"SP-82": [2, 1]}), "a").do(
        "move", path=at(50, 12)
    )
    assert drill.decision.kind != "demolition"
    next_cycle(drill, "a").do("move", path=at(50, 10))
    assert drill.refused("demolish", sections=["b.1", "b.2", "b.3"]).code == "wrong-count"
    drill.do("demolish", sections=["b.1", "b.2"])
    assert [harm(drill, f"b.{n}") for n in (1, 2, 3)] == ["destroyed", "none", "none"]


@pytest.mark.rule("SP-78")
def test_a_squad_unloaded_into_a_minefield_risks_it_once():
    drill = mined("apc", y=12.6, friends=[unit("p", "infantry", aboard="a")], always={"SP-78": [6]})
    assert len(drill.do("disembark", at=at(50, 11)).rolls("SP-78")) == 1
    assert len(drill.do("move", piece="p.1", path=at(50, 12)).rolls("SP-78")) == 1


@pytest.mark.rule("SP-66")
@pytest.mark.rule("SP-77")
def test_mines_and_ammunition_are_paid_for_and_dummies_are_free():
    def cost(strength, lots):
        game = mined(
            "self-propelled-gun",
            strength,
            friends=[unit("g", "towed-howitzer", (5, 5), (7, 5), lots=lots)],
        ).game
        return game.ruleset.price(game.scenario)

    plain, dear = cost(0, 1), cost(3, 2)
    assert plain["blue"] == 4000 + 2000
    assert {side: dear[side] - plain[side] for side in plain} == {"red": 2000, "blue": 6000}
