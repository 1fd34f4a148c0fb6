import pytest

from enfilade_engine.rulesets.star_army import terms as t
from enfilade_engine.rulesets.star_army.battle.structures import firepower_of
from enfilade_engine.testing import at
from tests.rulesets.star_army.positions import (
    PDF,
    RIFLE,
    area,
    areas,
    battle,
    duel,
    fate,
    needed,
    next_orders,
    pieces,
    row,
    shots,
    thrown,
    unit,
)

TANK, LIGHT, HEAVY = "hishen-medium-tank", "star-army-light-tank", "star-army-heavy-tank"
MAIN_GUN_ONLY = {"profiles": {"gun": {"based_on": "pdf-medium-tank", "weapons": []}}}
LAW = {"assets": ["law"]}


def shelled(dice, target=TANK, apart=20, **keys):
    """A medium projectile, whose Impacts are 5, 4, 3 and 2."""
    return duel(
        "gun", target, apart, dice=dice, always={"SA-103": [6]}, **MAIN_GUN_ONLY, **keys
    ).do("fire")


@pytest.mark.rule("SA-092")
@pytest.mark.rule("SA-103")
@pytest.mark.parametrize(
    ("faces", "result", "clanks"),
    [((3, 3), "destroyed", 0), ((1, 5), "disabled", 0), ((4, 4), "fit", 1)],
)
def test_the_penetration_example(faces, result, clanks):
    drill = duel(TANK, LIGHT, 20, dice={"SA-099": [1, 1], "SA-103": faces}).do("fire")
    assert (needed(drill, "SA-103"), fate(drill), len(drill.rolls("SA-105"))) == (
        [3],
        result,
        clanks,
    )


@pytest.mark.rule("SA-093")
@pytest.mark.parametrize(
    ("profile", "face", "rep"),
    [("star-army-apc", 3, 4), ("star-army-apc", 4, 5), (HEAVY, 3, 5), ("pdf-truck", 4, 4)],
)
def test_crew_rep(profile, face, rep):
    assert (
        battle(unit("a", profile, (50, 10), rep=0), dice={"SA-093": [face]}).piece("a.1")[t.REP]
        == rep
    )


@pytest.mark.rule("SA-094")
@pytest.mark.parametrize(("carrier", "exposed"), [("pdf-apc", False), ("pdf-light-tank", True)])
def test_only_tank_riders_can_be_shot(carrier, exposed):
    drill = battle(
        unit("a", PDF, (50, 10)),
        [unit("b", carrier, (50, 20)), unit("c", RIFLE, aboard="b")],
        always={"SA-071": [6], "SA-073": [1]},
    )
    assert ("fire" in drill.verbs) == exposed
    assert not exposed or fate(drill.do("fire"), "c.1") == "killed"


@pytest.mark.rule("SA-094")
@pytest.mark.parametrize(("carrier", "boarded"), [("pdf-apc", 8), ("pdf-truck", 9)])
def test_capacity_is_counted_in_squads(carrier, boarded):
    drill = battle(
        [
            unit("a", PDF, *row(5, 12.6, 48, 1), *row(4, 7.4, 48, 1), rep=5),
            unit("v", carrier, (50, 10), rep=2),
        ],
        house_rules={"ranges.cohesion": 6},
    )
    assert len(drill.do("board").table.passengers(drill.piece("v.1"))) == boarded


@pytest.mark.rule("SA-095")
def test_a_vehicle_takes_two_different_actions():
    drill = duel(TANK, apart=30).do("drive", path=at(50, 12))
    assert not {"drive", "reverse"} & {*drill.verbs}
    assert drill.do("turn", facing=10).decision.side == "blue"


@pytest.mark.rule("SA-096")
def test_driving_reversing_and_turning():
    drill = duel(TANK, apart=90)
    assert [drill.preview("drive", path=at(x, 20)).legal for x in (60, 61)] == [True, False]
    assert drill.slot("reverse").most == 9
    assert drill.do("turn", facing=180).slot("drive", by="country").allowance == 13_500
    drill = next_orders(drill.do("drive", path=at(50, 8)))
    assert drill.refused("turn", facing=89).rule == "SA-096"
    assert drill.do("turn", facing=90).slot("drive", by="country").allowance == 9000


@pytest.mark.rule("SA-097")
@pytest.mark.rule("SA-121")
def test_road_speed_needs_a_road_or_grav():
    drill = duel(TANK, apart=90, terrain=[area("road", 49, 0, 2, 40)])
    assert [
        drill.preview("drive", by=by, path=[goal]).legal
        for by, goal in (("road", at(50, 34)), ("road", at(53, 20)), ("country", at(50, 29)))
    ] == [True, False, False]
    drill = duel(
        "grav",
        apart=90,
        terrain=[area("lava", 0, 15, 100, 4)],
        profiles={"grav": {"based_on": TANK, "mobility": "grav"}},
    )
    assert drill.preview("drive", path=at(50, 34)).legal


@pytest.mark.rule("SA-098")
@pytest.mark.parametrize(
    ("place", "weapons"),
    [
        ((50, 16.5), ["mounted-machine-gun"]),
        ((50, 17), ["medium-beam", "mounted-machine-gun"]),
        ((70, 20), ["medium-beam"]),
    ],
)
def test_minimum_range_and_arcs(place, weapons):
    assert (
        shots(battle(unit("a", TANK, (50, 10)), unit("b", RIFLE, place)).do("fire"), "a.1")
        == weapons
    )


@pytest.mark.rule("SA-099")
@pytest.mark.rule("SA-102")
@pytest.mark.parametrize(
    ("faces", "facing", "terrain", "impacts"),
    [
        ((1, 1), 180, [], [3]),
        ((1, 6), 180, [], [2]),
        ((1, 6), 90, [], [3]),
        ((1, 6), 0, [], [5]),
        ((6, 6), 180, [], []),
        ((1, 6), 90, [area("rocks", 45, 30, 10, 3)], []),
    ],
)
def test_the_main_gun_and_armour_location(faces, facing, terrain, impacts):
    assert (
        needed(shelled({"SA-099": faces}, b={"facing": facing}, terrain=terrain), "SA-103")
        == impacts
    )


@pytest.mark.rule("SA-099")
@pytest.mark.parametrize(("apart", "rep"), [(51, 4), (51.1, 3)])
def test_long_range_costs_a_point_of_rep(apart, rep):
    assert needed(shelled({"SA-099": [6, 6]}, apart=apart), "SA-099") == [rep]


@pytest.mark.rule("SA-100")
@pytest.mark.parametrize(("face", "impacts"), [(3, []), (4, [1])])
def test_secondary_weapons_use_the_infantry_table(face, impacts):
    drill = duel(
        TANK, TANK, 20, dice={"SA-099": [6, 6], "SA-071": [face]}, always={"SA-103": [6]}
    ).do("fire")
    assert needed(drill, "SA-103") == impacts


@pytest.mark.rule("SA-101")
@pytest.mark.parametrize(
    ("apart", "facing", "rep", "impact"),
    [(10, 180, 4, 1), (10, 90, 4, 2), (10, 0, 4, 4), (20, 180, 3, 1)],
)
def test_infantry_fire_at_a_vehicle_on_one_pass(apart, facing, rep, impact):
    drill = duel(
        PDF,
        TANK,
        apart,
        a=LAW,
        b={"facing": facing},
        dice={"SA-101": [1, 6]},
        always={"SA-103": [6]},
    ).do("fire")
    assert (needed(drill, "SA-101"), needed(drill, "SA-103")) == ([rep], [impact])


@pytest.mark.rule("SA-104")
@pytest.mark.parametrize(("faces", "rep"), [((1, 1), 4), ((1, 6), 3), ((6, 6), None)])
def test_a_vehicle_sees_someone_come_into_sight(faces, rep):
    drill = duel(
        PDF, "pdf-apc", 20, terrain=[area("wall", 40, 14, 11, 0.5)], dice={"SA-104": faces}
    ).do("move", path=at(58, 10))
    assert (drill.modifiers("SA-071")["Rep"] if drill.rolls("SA-071") else None) == rep


@pytest.mark.rule("SA-104")
@pytest.mark.rule("SA-105")
@pytest.mark.parametrize(
    ("target", "faces", "answer", "y"),
    [
        (TANK, (1, 1), 2, 31),
        (TANK, (1, 6), 1, 31),
        ("pdf-medium-tank", (1, 6), 0, 31),
        (TANK, (6, 6), 0, 40),
    ],
)
def test_the_clank_test(target, faces, answer, y):
    drill = shelled({"SA-099": [1, 1, 6, 6], "SA-105": faces}, target)
    assert (len(shots(drill, "b.1")), drill.piece("b.1").at) == (answer, at(50, y))


@pytest.mark.rule("SA-104")
def test_star_army_armour_rolls_an_extra_die():
    assert thrown(shelled({"SA-099": [1, 1]}, LIGHT, theirs={"army": "star-army"}), "SA-105") == [3]


@pytest.mark.rule("SA-106")
@pytest.mark.parametrize(
    ("friend", "x", "result"),
    [("pdf-truck", 58, "routed"), ("pdf-truck", 58.1, "fit"), (HEAVY, 58, "fit")],
)
def test_a_crisis_spreads_to_lighter_vehicles_nearby(friend, x, result):
    drill = battle(
        unit("a", "gun", (50, 10)),
        [unit("b", TANK, (50, 30)), unit("c", friend, (x, 30))],
        dice={"SA-099": [1, 1], "SA-103": [1, 1], "SA-106": [6, 6]},
        **MAIN_GUN_ONLY,
    ).do("fire")
    assert (
        fate(drill.do("hold-fire") if drill.decision.kind == "parting-shot" else drill, "c.1")
        == result
    )


@pytest.mark.rule("SA-107")
@pytest.mark.parametrize(("faces", "impacts"), [((1, 1), [1]), ((1, 2), [])])
def test_the_hands_of_fate(faces, impacts):
    assert "hands-of-fate" not in duel("pdf-apc", TANK).verbs
    drill = duel("pdf-apc", HEAVY, dice={"SA-107": faces}, always={"SA-103": [6]}).do(
        "hands-of-fate"
    )
    assert (needed(drill, "SA-103"), len(drill.rolls("SA-105"))) == (impacts, 1)


@pytest.mark.rule("SA-108")
@pytest.mark.parametrize(
    ("faces", "result", "cohesion", "assaults"),
    [([1, 1, 6, 6], "routed", 0, 0), ([1, 6, 6, 6], "fit", 1, 0), ([6] * 4, "fit", 0, 1)],
)
def test_an_overrun(faces, result, cohesion, assaults):
    drill = duel(
        "gun", dice={"SA-108": faces}, always={"SA-048": [1], "SA-103": [6]}, **MAIN_GUN_ONLY
    ).do("overrun")
    assert (fate(drill), len(drill.rolls("SA-048")), len(drill.rolls("SA-103"))) == (
        result,
        cohesion,
        assaults,
    )


@pytest.mark.rule("SA-108")
@pytest.mark.parametrize(
    ("b", "pools"), [({"facing": 90}, [3, 2]), ({"facing": 0}, [4, 2]), (LAW, [2, 3])]
)
def test_the_dice_of_an_overrun(b, pools):
    assert (
        thrown(duel(TANK, b=b, always={"SA-108": [6], "SA-103": [6]}).do("overrun"), "SA-108")
        == pools
    )


@pytest.mark.rule("SA-109")
@pytest.mark.rule("SA-110")
@pytest.mark.parametrize(
    ("a", "facing", "pools", "impact"),
    [
        ({}, 180, [3, 2], 3),
        ({}, 90, [2, 3], 3),
        ({}, 0, [2, 4], 5),
        ({"assets": ["satchel-charge"]}, 180, [3, 2], 5),
    ],
)
def test_infantry_win_a_tied_close_assault(a, facing, pools, impact):
    drill = duel(PDF, TANK, 6, a=a, b={"facing": facing}, always={"SA-109": [6], "SA-103": [6]}).do(
        "charge"
    )
    assert (thrown(drill, "SA-109"), needed(drill, "SA-103")) == (pools, [impact])


@pytest.mark.rule("SA-109")
def test_a_vehicle_that_wins_by_one_stops_the_assault():
    drill = duel(PDF, TANK, 6, dice={"SA-109": [1, 6, 6, 6, 6], "SA-048": [1, 1]}).do("charge")
    assert (drill.piece("a.1").at, shots(drill, "b.1"), len(drill.rolls("SA-048"))) == (
        at(50, 10),
        ["mounted-machine-gun"],
        1,
    )


@pytest.mark.rule("SA-111")
@pytest.mark.rule("SA-112")
def test_the_rebel_bunker_example():
    drill = duel(
        blue="large-bunker",
        theirs={"army": "rebels", "world": "contesting"},
        dice={"SA-112": [4, 3]},
    )
    (bunker,) = areas(drill, "bunker")
    assert (
        drill.piece("b.1")[t.REP],
        bunker[t.FIREPOWER],
        bunker[t.ARMOUR],
        bunker[t.ENTRANCE],
    ) == (4, 6, "hard", 0)


@pytest.mark.rule("SA-113")
@pytest.mark.parametrize(
    ("firepower", "sizes", "dice"),
    [(10, (7, 5, 4), [5, 3, 2]), (7, (7, 6), [4, 3]), (7, (6,), [4]), (20, (2,), [6])],
)
def test_a_structure_divides_its_fire(firepower, sizes, dice):
    blue = [unit(f"b{n}", RIFLE, *row(size, 40, 20 * n + 10)) for n, size in enumerate(sizes)]
    assert (
        thrown(
            battle(unit("a", "large-bunker", (50, 10), firepower=firepower), blue).do("fire"),
            "SA-071",
        )
        == dice
    )


@pytest.mark.rule("SA-113")
def test_a_blind_face_cannot_fire():
    assert duel("large-bunker", a={"blind_faces": ["north"]}).decision.side == "blue"


@pytest.mark.rule("SA-114")
@pytest.mark.parametrize(("design", "impact"), [("large-bunker", 3), ("large-building", 2)])
def test_a_structure_fires_with_its_own_rep_and_impact(design, impact):
    drill = duel(
        design, a={"firepower": 6}, b={"armour": "hard"}, dice={"SA-071": [4, 1, 1], "SA-073": [1]}
    ).do("fire")
    assert (needed(drill, "SA-073"), drill.piece("a.1")[t.EMPTY]) == ([impact], ())


@pytest.mark.rule("SA-115")
@pytest.mark.rule("SA-116")
@pytest.mark.parametrize(
    ("riflemen", "faces", "suppressed"),
    [
        (3, (5, 1), True),
        (2, (5, 1), False),
        (2, (5, 4), True),
        (3, (3, 3), False),
        (1, (6, 6), False),
    ],
)
def test_suppressing_a_bunker(riflemen, faces, suppressed):
    drill = battle(
        unit("a", PDF, *row(riflemen, 10)),
        unit("b", "small-bunker", (50, 20), firepower=4),
        dice={"SA-115": faces},
        always={"SA-046": [1], "SA-115": [6]},
    ).do("fire")
    assert bool(shots(drill, "b.1")) == (riflemen > 1 and not suppressed)
    assert not drill.skip_to("orders", side="blue").do("fire").rolls("SA-045")


@pytest.mark.rule("SA-117")
def test_the_reduction_example():
    drill = duel(
        PDF, "massive-bunker", a=LAW, b={"firepower": 12, "armour": "hard"}, dice={"SA-071": [4]}
    ).do("fire")
    assert firepower_of(drill.table, drill.piece("b.1")) == 9


def occupied(count, **keys):
    red = unit("a", PDF, *row(count, 12, 49, 1))
    return battle(
        red, unit("b", PDF, (50, 40), **LAW), terrain=[area("building", 48, 14, 4, 4)], **keys
    ).do("enter")


@pytest.mark.rule("SA-120")
@pytest.mark.parametrize(("count", "firepower"), [(1, 3), (3, 4)])
def test_occupants_add_their_target_ratings_up_to_the_listed_value(count, firepower):
    drill = occupied(count)
    assert firepower_of(drill.table, pieces(drill, "red", "structure")[0]) == firepower
    drill.skip_to("activate", turn=2).do("activate", group="a.1").do("disembark")
    assert (pieces(drill, "red", "structure"), drill.slot("move", pieces=["a.1"]).allowance) == (
        [],
        6000,
    )


@pytest.mark.rule("SA-117")
@pytest.mark.rule("SA-118")
@pytest.mark.parametrize(("optional", "result"), [(False, "killed"), (True, "out-of-the-fight")])
def test_occupants_of_a_reduced_structure(optional, result):
    drill = (
        occupied(1, dice={"SA-071": [6]}, options={"occupants_may_survive": optional})
        .skip_to("orders", side="blue")
        .do("fire")
    )
    assert (fate(drill, "a.1"), areas(drill, "building")) == (result, [])
