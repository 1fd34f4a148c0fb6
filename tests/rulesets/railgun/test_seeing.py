import pytest

from enfilade_engine.rulesets.railgun import terms as t
from enfilade_engine.testing import at
from tests.rulesets.railgun.positions import (
    area,
    band,
    battle,
    can_fire,
    duel,
    fire,
    like,
    move,
    north,
    unit,
)

# Against vehicles, then personnel: moving in cover, still in cover, still in the open.
SPOTTING = """
green    personnel        20 10 40  10 1 20
green    vehicle          10  5 40   5 1 10
green    recon-vehicle    20 10 40  10 1 20
green    recon-personnel  30 15 40  15 1 30
average  personnel        30 15 45  15 1 30
average  vehicle          20 10 45  10 1 20
average  recon-vehicle    30 15 45  15 1 30
average  recon-personnel  40 20 45  20 1 40
veteran  personnel        40 20 50  20 1 40
veteran  vehicle          30 15 50  15 1 30
veteran  recon-vehicle    40 20 50  20 1 40
veteran  recon-personnel  50 25 50  25 1 50
elite    vehicle          30 15 50  15 1 30
"""


def in_sight(*terrain, inches=8, **keys):
    return can_fire(duel("phalanx", "target", inches, terrain=terrain, **keys))


@pytest.mark.rule("RG-37")
def test_any_part_of_a_stand_may_see_past_a_wood():
    assert in_sight(area("forest", 10, 23, 10.2, 2))
    assert not in_sight(area("forest", 10, 23, 10.3, 2))


@pytest.mark.rule("RG-38")
def test_the_carl_rule_limits_a_vehicle_at_the_edge_to_its_front_arc():
    wood = [band("light-woods", 15, 5.2)]
    assert in_sight(*wood, facing=90)
    assert in_sight(*wood, facing=0, carl_rule=True)
    assert not in_sight(*wood, facing=90, carl_rule=True)
    assert not can_fire(
        duel("target", "phalanx", 8, terrain=wood, facing=90, carl_rule=True).do("done"), "r.1"
    )
    assert can_fire(
        duel("target", "powered-missiles", 8, terrain=wood, facing=90, carl_rule=True).do("done"),
        "r.1",
    )


@pytest.mark.rule("RG-39")
@pytest.mark.parametrize(
    "row", SPOTTING.strip().splitlines(), ids=lambda row: "-".join(row.split()[:2])
)
def test_each_cell_of_the_spotting_chart(row):
    troops, kind, *ranges = row.split()
    observer = like("target" if "vehicle" in kind else "walkers", recon="recon" in kind)
    states = [
        (profile, state)
        for profile in ("target", "walkers")
        for state in ("moving", "cover", "open")
    ]
    for (profile, state), inches in zip(states, map(int, ranges), strict=True):
        # One target at the limit to the north, and one just past it to the south.
        edge, creep = inches + 0.5, 0.2 * (state == "moving")
        red = [
            unit("n", profile, (60, 60 + edge + creep)),
            unit("s", profile, (60, 60 - edge - 0.002 - creep)),
        ]
        cover = [] if state == "open" else [band("light-woods", 0, 150)]
        drill = battle(
            red, [unit("b", "special", (60, 60), troops=troops)], profiles=observer, terrain=cover
        )
        if creep:
            move(move(drill, 60, 60 + edge, "n.1"), 60, 60 - edge - 0.002, "s.1")
        assert (drill.piece("n.1")[t.SPOTTED], drill.piece("s.1")[t.SPOTTED]) == (True, False), (
            profile,
            state,
        )


@pytest.mark.rule("RG-39")
def test_firing_or_moving_in_the_open_is_spotted_at_any_distance():
    assert move(duel("target", "walkers", 100), 20, 21).piece("r.1")[t.SPOTTED]
    drill = duel("powered-missiles", "target", 9, terrain=[band("forest", 29, 5)])
    assert not drill.piece("b.1")[t.SPOTTED]
    assert fire(drill, 1).piece("b.1")[t.SPOTTED]


@pytest.mark.rule("RG-39")
def test_only_a_low_tech_stand_needs_sight_to_spot():
    keys = {"terrain": [band("forest", 23, 2)], "profiles": like("target", low_tech=True)}
    assert duel("target", "target", 8, **keys).piece("r.1")[t.SPOTTED]
    assert not duel("special", "target", 8, **keys).piece("r.1")[t.SPOTTED]
    assert duel("special", "target", 8, profiles=keys["profiles"]).piece("r.1")[t.SPOTTED]


@pytest.mark.rule("RG-40")
def test_a_spot_is_shared_and_lapses_at_the_start_of_a_phase():
    blue = [unit("b", "phalanx", north(14)), unit("o", "truck", north(9, 22))]
    drill = battle([unit("r", "target", (20, 20))], blue, terrain=[band("light-woods", 15, 5.2)])
    assert can_fire(drill)
    move(drill.skip_to("move", side="blue"), 22, 36, "o.1")
    assert drill.piece("r.1")[t.SPOTTED]
    drill.do("done")
    assert not drill.piece("r.1")[t.SPOTTED]
    assert drill.decision.kind == "move"


@pytest.mark.rule("RG-41")
def test_a_ridge_blocks_sight_unless_either_stand_touches_it():
    assert not in_sight(band("ridge", 20.3, 0.2))
    assert in_sight(band("ridge", 20.25, 0.2))
    assert in_sight(band("ridge", 28.05, 0.2))


@pytest.mark.rule("RG-41")
def test_a_hill_blocks_sight_and_lets_a_stand_on_it_see_over_lower_cover():
    wood = band("forest", 23, 2)
    assert not in_sight(band("hill", 23, 2))
    assert in_sight(wood, band("hill", 26, 5, level=2))
    assert not in_sight(wood, band("hill", 26, 5, level=1))
    assert in_sight(wood, band("hill", 26, 5, level=1), band("hill", 16, 5, level=1))
    assert not in_sight(band("urban", 23, 2, level=3), band("hill", 26, 5, level=2))


@pytest.mark.rule("RG-42")
def test_only_a_stand_at_the_edge_of_cover_exchanges_fire_with_the_outside():
    assert in_sight(band("forest", 15, 5.25))
    assert not in_sight(band("forest", 15, 5.3))
    assert not in_sight(band("forest", 28.2, 5))
    assert not in_sight(band("forest", 19.9, 3))
    assert not in_sight(band("forest", 27.25, 5))


@pytest.mark.rule("RG-42")
def test_sight_within_one_cover_is_two_inches():
    assert in_sight(band("urban", 10, 30), inches=2)
    assert not in_sight(band("urban", 10, 30), inches=2.01)


@pytest.mark.rule("RG-43")
def test_a_soft_edge_lets_sight_an_inch_in_and_out():
    assert in_sight(band("forest", 15, 6.25), soft_edged_cover=True)
    assert not in_sight(band("forest", 15, 6.3), soft_edged_cover=True)
    assert in_sight(band("forest", 27.25, 5), soft_edged_cover=True)


@pytest.mark.rule("RG-44")
def test_smoke_blocks_sight_and_clears_on_two_or_less_in_either_command_phase():
    blue = [unit("b", "phalanx", north(8)), unit("a", "athena", off_table=True)]
    drill = battle([unit("r", "phalanx", (20, 20))], blue, dice={"RG-44": [3, 2]}).skip_to(
        "artillery"
    )
    drill.do("lay-smoke", piece="a.1", at=at(20, 24))
    assert (drill.decision.kind, len(drill.rolls("RG-44"))) == ("move", 1)
    assert can_fire(drill.do("done"))


@pytest.mark.rule("RG-85")
def test_stealth_halves_the_range_at_which_a_stand_is_spotted():
    def spotted(inches):
        return duel("walkers", "special", inches, profiles=like("walkers", stealth=True)).piece(
            "r.1"
        )[t.SPOTTED]

    assert (spotted(15), spotted(15.01)) == (True, False)
