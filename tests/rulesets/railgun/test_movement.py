import pytest

from enfilade_engine.rulesets.railgun import terms as t
from enfilade_engine.testing import at
from tests.rulesets.railgun.positions import (
    area,
    band,
    battle,
    can_fire,
    cost,
    duel,
    fire,
    like,
    lone,
    move,
    movers,
    north,
    refused_move,
    unit,
)

CLASSES = ("phalanx", "lynx", "walkers", "hammer", "falcon")
ROAD = area("road", 19.5, 0, 1, 60)


def crossing_costs(kind, **keys):
    """Of half an inch of it, per inch: tracked, wheeled, leg, hover, and a grav going through."""
    drills = [lone(name, terrain=[band(kind, 20.1, 10)], **keys) for name in CLASSES]
    costs = [cost(drill, 20.6, manner="forward") for drill in drills]
    return [spent and round((spent - 0.1) * 2, 3) for spent in costs]


@pytest.mark.rule("RG-18")
def test_a_stand_moves_up_to_its_allowance_and_turns_freely():
    drill = lone("phalanx")
    assert refused_move(drill, 20, 26.01).code == "too-far"
    drill.do("move", piece="r.1", path=[at(20, 23), at(23, 23)], facing=200)
    assert (drill.piece("r.1").at, drill.piece("r.1").facing) == (at(23, 23), 200)
    turned = lone("phalanx").do("turn", piece="r.1", facing=90).piece("r.1")
    assert (turned.facing, turned[t.TRAVELLED]) == (90, 0)


@pytest.mark.rule("RG-18")
def test_reversing_is_at_quarter_rate_except_for_gravs():
    drill = lone("phalanx")
    assert cost(drill, 18.49, manner="reverse") is None
    assert move(drill, 20, 18.5, manner="reverse").piece("r.1").facing == 0
    assert move(lone("falcon"), 20, 1, facing=0).piece("r.1")[t.SPENT] == 19000


@pytest.mark.rule("RG-19")
@pytest.mark.parametrize(
    ("kind", "costs"),
    [
        ("light-woods", [1, 1, 1, 2, 2]),
        ("heavy-woods", [2, 2, 1, None, None]),
        ("forest", [None, None, 1, None, None]),
        ("urban", [2, 2, 1, 2, None]),
    ],
)
def test_woods_and_towns_by_movement_class(kind, costs):
    assert crossing_costs(kind) == costs


@pytest.mark.rule("RG-20")
def test_swamp_quarters_the_rate_of_all_but_infantry():
    assert crossing_costs("swamp") == [4, 4, 1, 4, 4]
    assert not move(lone("walkers", terrain=[band("swamp", 21, 5)]), 20, 22).rolls("RG-20")
    assert not move(lone("falcon", terrain=[band("swamp", 21, 5)]), 20, 22).rolls("RG-20")


@pytest.mark.rule("RG-20")
def test_a_vehicle_sticks_on_three_or_less_and_goes_back_to_half_its_allowance():
    def bogged(face, south, goal):
        return move(
            lone("phalanx", terrain=[band("swamp", south, 5)], dice={"RG-20": [face]}), 20, goal
        )

    assert bogged(4, 22, 23).piece("r.1").at == at(20, 23)
    drill = bogged(3, 22, 23)
    assert drill.piece("r.1").at == at(20, 22.25)
    assert movers(drill.skip_to("move", side="red", turn=2)) == []
    assert bogged(3, 24, 24.5).piece("r.1").at == at(20, 24.01)


def recovering(*faces):
    red = [unit("r", "target", (20, 20), stuck=True), unit("w", "special", (20.6, 20))]
    drill = battle(
        red,
        terrain=[band("swamp", 19.8, 2)],
        profiles=like("target", recovery=True),
        dice={"RG-21": faces},
    )
    return drill.do("recover", piece="w.1")


@pytest.mark.rule("RG-21")
def test_a_recovery_vehicle_risks_sticking_and_then_frees_on_six_or_less():
    assert [recovering(3).piece(key)[t.STUCK] for key in ("r.1", "w.1")] == [True, True]
    assert recovering(4, 7).piece("r.1")[t.STUCK]
    assert "recover" not in recovering(4, 7).verbs
    drill = recovering(4, 6).skip_to("move", side="red", turn=2).dice("RG-20", 4, 4)
    move(move(drill, 20, 19), 20.6, 19, "w.1")
    assert len(drill.rolls("RG-20")) == 2


@pytest.mark.rule("RG-22")
def test_swamp_may_be_closed_to_vehicles():
    assert crossing_costs("swamp", impassable_swamp=True) == [None, None, 1, None, None]
    assert (
        refused_move(
            lone("phalanx", terrain=[band("swamp", 21, 5)], impassable_swamp=True), 20, 21.2
        ).rule
        == "RG-22"
    )


@pytest.mark.rule("RG-23")
def test_a_stream_costs_half_the_allowance_unless_a_road_crosses_it():
    stream = band("stream", 20.5, 0.2)
    assert [cost(lone(name, terrain=[stream]), 21, manner="forward") for name in CLASSES] == [
        4,
        4,
        1,
        7,
        1,
    ]
    assert cost(lone("phalanx", terrain=[stream, ROAD]), 21) == 0.5
    drill = lone("phalanx", terrain=[stream]).do("move", piece="r.1", path={"toward": at(20, 40)})
    assert abs(drill.piece("r.1").at.y - 23000) < 20


@pytest.mark.rule("RG-24")
def test_rivers_by_movement_class():
    assert crossing_costs("fordable-river") == [2, 2, 2, 0.5, 1]
    assert crossing_costs("impassable-river") == [None, None, None, 0.5, 1]
    river = [band("impassable-river", 20, 5)]
    assert cost(lone("special", terrain=river, profiles=like("phalanx", amphibious=True)), 21) == 4
    assert (
        refused_move(lone("phalanx", terrain=[band("impassable-river", 21, 5)]), 20, 22).rule
        == "RG-24"
    )


@pytest.mark.rule("RG-24")
def test_an_amphibian_afloat_fires_only_in_close_combat():
    keys = {
        "terrain": [band("impassable-river", 21.2, 20)],
        "profiles": like("phalanx", amphibious=True),
    }
    assert not can_fire(duel("special", "target", 5, **keys))
    assert can_fire(duel("special", "target", 5, profiles=keys["profiles"]))
    assert can_fire(duel("special", "target", 1, **keys).skip_to("close-combat"))


@pytest.mark.rule("RG-25")
def test_rafts_cross_an_inch_a_turn_and_cannot_fire():
    drill = lone("powered-infantry", terrain=[band("impassable-river", 20.001, 5)], rafts=True)
    assert cost(drill, 21)
    assert cost(drill, 21.01) is None
    assert not can_fire(
        duel("militia", "walkers", 2, terrain=[band("impassable-river", 22, 5)], rafts=True)
    )


@pytest.mark.rule("RG-26")
def test_roads_speed_all_but_gravs_and_paths_are_clear_going():
    assert crossing_costs("road") == crossing_costs("bridge") == [0.5, 0.25, 0.5, 0.5, 1]
    assert cost(lone("lynx", terrain=[ROAD]), 44) == 6
    wood = [band("forest", 21, 5), area("track", 19.5, 0, 1, 60)]
    assert cost(lone("phalanx", terrain=wood), 26) == 6
    assert cost(lone("falcon", terrain=wood), 26, manner="forward") is None


def blocked(way, victim, mover, y=20):
    red = [unit("r", mover, (20, y)), unit("v", victim, (20, 23))]
    return fire(
        battle(red, [unit("b", "paladin", (20, 33))], terrain=[area(way, 19.5, 0, 1, 30)]),
        10,
        target="v.1",
    )


@pytest.mark.rule("RG-27")
def test_a_wreck_costs_two_inches_to_pass_and_closes_a_bridge():
    assert cost(blocked("road", "phalanx", "phalanx"), 26) == 3 + 2
    assert cost(blocked("road", "phalanx", "walkers"), 24) == 2
    assert refused_move(blocked("bridge", "phalanx", "phalanx"), 20, 26).rule == "RG-27"


@pytest.mark.rule("RG-27")
def test_only_a_battle_tank_pushes_a_battle_tank_aside():
    assert "push" not in blocked("road", "phalanx", "lynx", 22).verbs
    assert "push" not in blocked("road", "phalanx", "phalanx", 20).verbs
    assert "push" in blocked("road", "lynx", "lynx", 22).verbs
    drill = blocked("bridge", "phalanx", "phalanx", 22).do("push", piece="r.1")
    assert (cost(drill, 28), cost(drill, 28.1)) == (3, None)


@pytest.mark.rule("RG-28")
def test_light_infantry_climbs_a_cliff_after_a_turn_at_its_foot():
    assert crossing_costs("cliff") == [None, None, None, None, 1]
    assert crossing_costs("ridge") == [1] * 5

    def next_turn(profile, south):
        return lone(profile, terrain=[band("cliff", south, 0.3)]).skip_to(
            "move", side="red", turn=2
        )

    assert cost(next_turn("militia", 20.3), 22) == 2
    assert cost(next_turn("militia", 21), 22) is None
    assert cost(next_turn("armoured-infantry", 20.3), 22) is None


@pytest.mark.rule("RG-33")
@pytest.mark.parametrize(
    ("profile", "troops", "inches"),
    [
        ("target", "green", 1),
        ("target", "average", 2),
        ("target", "veteran", 3),
        ("target", "elite", 4),
        ("falcon", "green", 4),
    ],
)
def test_cohesion_distance(profile, troops, inches):
    def may_leave(apart):
        return (
            cost(battle([unit("r", profile, (20, 20), north(apart), troops=troops)]), 19)
            is not None
        )

    assert may_leave(inches)
    assert not may_leave(inches + 0.001)


@pytest.mark.rule("RG-33")
def test_recon_stands_ignore_cohesion():
    assert (
        cost(
            battle([unit("r", "special", (20, 20), north(9))], profiles=like("target", recon=True)),
            19,
        )
        == 1
    )


@pytest.mark.rule("RG-34")
def test_a_stray_tests_one_worse():
    drill = battle([unit("r", "target", (20, 20), (20, 14))], [unit("b", "phalanx", north(10))])
    fire(drill, 6).dice("RG-08", 7).dice("RG-16", 10).do("done")
    assert (drill.rolls("RG-08")[0].needed, drill.piece("r.1").removed) == (8, "routed")


@pytest.mark.rule("RG-34")
def test_a_stand_may_leave_its_unit_but_must_head_back_when_it_next_moves():
    drill = move(battle([unit("r", "target", (20, 20), (20, 19))]), 20, 26)
    drill.skip_to("move", side="red", turn=2)
    assert refused_move(drill, 20, 27).rule == "RG-34"
    assert cost(drill, 25) == 1


@pytest.mark.rule("RG-35")
@pytest.mark.parametrize(("profile", "inches"), [("predator", 12), ("peltast", 16), ("walkers", 4)])
def test_a_strategic_move_is_doubled_and_at_least_twelve_for_vehicles(profile, inches):
    drill = lone(profile)
    assert cost(drill, 20 + inches, mode="strategic") == inches
    assert cost(drill, 20.01 + inches, mode="strategic") is None


@pytest.mark.rule("RG-35")
def test_a_strategic_move_stays_over_ten_inches_away_and_cannot_be_mixed():
    assert refused_move(duel("target", "target", 10), 20, 19, mode="strategic").rule == "RG-35"
    drill = duel("target", "target", 12)
    assert refused_move(drill, 20, 22, mode="strategic").rule == "RG-35"
    move(drill, 20, 21.99, mode="strategic", then="go-on")
    assert refused_move(drill, 20, 21, mode="normal").rule == "RG-35"


@pytest.mark.rule("RG-35")
def test_a_hidden_enemy_stops_a_strategic_move_short():
    drill = duel(
        "walkers", "target", 15, terrain=[band("forest", 34, 5)], hidden_units=True
    ).skip_to("move")
    move(drill, 20, 30, mode="strategic").do("decline", until="phase")
    assert 24800 < drill.piece("r.1").at.y < 25000
    assert drill.piece("b.1").hidden


@pytest.mark.rule("RG-36")
def test_a_strategic_mover_is_easier_to_hit_tests_worse_and_cannot_fire():
    drill = move(duel("phalanx", "phalanx", 14).do("done"), 20, 21, mode="strategic")
    assert fire(drill, 6).modifiers("RG-55") == {"snap-fire": -1, "strategic move": 1}
    drill.dice("RG-08", 8).do("done")
    assert drill.modifiers("RG-08") == {"strategic move": -1}
    assert (drill.decision.kind, drill.decision.side) == ("move", "blue")
    assert can_fire(drill.skip_to("first-fire", side="red"), "r.1")
    assert drill.state.turn == 2


@pytest.mark.rule("RG-36")
def test_a_strategic_mover_is_normal_against_artillery_and_in_close_combat():
    blue = [unit("b", "gravsled", north(20)), unit("a", "athena", off_table=True)]
    drill = move(battle([unit("r", "phalanx", (20, 20))], blue), 20, 21, mode="strategic").do(
        "done"
    )
    assert drill.dice("RG-61", 1).do("barrage", piece="a.1", at=at(20, 21)).modifiers("RG-61") == {}
    assert can_fire(move(drill, 20, 22, "b.1").skip_to("close-combat"), "r.1")
