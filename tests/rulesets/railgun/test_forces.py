import pytest

from enfilade_engine.rulesets.railgun import RULESET
from enfilade_engine.scenarios import ScenarioError, load_scenario, parse_scenario
from enfilade_engine.testing import at
from tests.rulesets.railgun.positions import battle, duel, fire, like, move, north, scenario, unit

CODES = {
    "S": "small-arms",
    "R": "rpg",
    "C": "cannon",
    "H": "heavy-missile",
    "L": "light-missile",
    "1": "light-railgun",
    "2": "medium-railgun",
    "3": "heavy-railgun",
    "4": "superheavy-railgun",
}
ARMOUR = {
    "S": "soft",
    "A": "armoured-infantry",
    "L": "light",
    "M": "medium",
    "H": "heavy",
    "VH": "superheavy",
}
SIZES = {
    "-": "infantry",
    "VL": "very-light",
    "L": "light",
    "M": "medium",
    "H": "heavy",
    "SH": "superheavy",
}
# Class, armour, move, capacity, size, points, then weapons; a star is two missiles.
LISTS = """
peltast            tracked L  8  0 L  4    1:10
phalanx            tracked M  6  0 M  8    2:14
paladin            tracked H  6  0 H  12   3:16
predator           tracked VH 4  0 SH 16   4:18
tiger              tracked L  6  0 M  2    3:16
obsolete-mbt       tracked L  6  0 M  3    1:10
archer             tracked L  6  0 M  8    C:8 H:20
avenger            tracked L  6  0 M  12   C:16
hovertruck         hover   S  12 1 L  0.5  S:4
dragoon            hover   L  12 1 L  2    C:8
grenadier          hover   L  12 1 L  4    C:8 H*:10
hussar             hover   L  12 0 L  4    C:8 H:10
hammer             hover   L  12 0 M  8    2:14
rhino-tank         hover   M  12 0 H  12   3:16
gravsled           grav    L  36 1 L  2    S:4
hoplite            grav    L  36 1 M  8    C:8 H*:10
falcon             grav    L  36 0 M  16   2:14
hawk               grav    L  36 0 H  24   3:16
hummer             wheeled L  6  1 VL 0.25 S:4
hummer-c           wheeled L  6  0 VL 2    C:8
hummer-m           wheeled L  6  0 VL 4    S:4 H*:10
rhino-carrier      wheeled L  6  1 L  1    C:8
lynx               wheeled L  6  0 L  3    1:8
cougar             wheeled L  4  0 M  6    2:8
militia            leg     S  2  0 -  0.5  S:2 R:2
light-infantry     leg     S  2  0 -  1    S:2 R:2 L*:4
light-weapons      leg     S  2  0 -  2    S:1 R:2 C:6
armoured-infantry  leg     A  2  0 -  2    S:2 R:2 L*:4
armoured-weapons   leg     A  2  0 -  4    S:1 R:2 C:6 L*:4
armoured-missiles  leg     A  2  0 -  4    S:1 R:2 H*:10
powered-infantry   leg     A  4  0 -  4    S:2 R:2 L*:6
powered-weapons    leg     A  4  0 -  8    S:2 R:2 C:8 L*:6
powered-missiles   leg     A  4  0 -  8    S:2 R:2 H*:10
"""


@pytest.mark.rule("RG-10")
@pytest.mark.parametrize("row", LISTS.strip().splitlines(), ids=lambda row: row.split()[0])
def test_a_profile_is_as_listed(row):
    name, mobility, armour, inches, capacity, size, points, *weapons = row.split()
    stand = RULESET.profiles[name]
    assert (stand.mobility, stand.armour, stand.move) == (
        mobility,
        ARMOUR[armour],
        int(inches) * 1000,
    )
    assert (stand.capacity, stand.size, stand.points) == (
        int(capacity),
        SIZES[size],
        float(points) * 1000,
    )
    assert stand.weapons == {CODES[w[0]]: int(w.split(":")[1]) * 1000 for w in weapons}
    assert stand.missiles == 2 * ("*" in row)


@pytest.mark.rule("RG-10")
@pytest.mark.parametrize(
    ("name", "inches", "template", "reach", "points"),
    [
        ("apollo", 6, 2, 30, 10),
        ("athena", 6, 1, 160, 6),
        ("zeus", 4, 5, 120, 20),
        ("mass-driver", 4, 1, 200, 20),
        ("longbow", 4, 0, 160, 12),
    ],
)
def test_an_artillery_profile_is_as_listed(name, inches, template, reach, points):
    stand = RULESET.profiles[name]
    listed = (stand.move, stand.battery.template, stand.battery.range, stand.points)
    assert listed == tuple(1000 * value for value in (inches, template, reach, points))
    assert (stand.armour, stand.mobility) == ("light", "tracked")


@pytest.mark.rule("RG-10")
def test_a_force_costs_its_fractional_points():
    red = [unit("r", {"hummer": 3, "militia": 1, "phalanx": 1}, at=(20, 20))]
    assert RULESET.price(parse_scenario(scenario(red, [])))["red"] == 9250


def pinned(face, **keys):
    """A pinned tank takes its check."""
    drill = battle(
        [unit("r", "target", (20, 20), **keys)], [unit("b", "phalanx", north(10))], turn_limit=1
    )
    return fire(drill, 6).dice("RG-08", face).do("done")


@pytest.mark.rule("RG-11")
@pytest.mark.parametrize(
    ("troops", "quality", "to_hit"),
    [("green", 9, -1), ("average", 7, 0), ("veteran", 5, 1), ("elite", 3, 2)],
)
def test_class_sets_quality_and_marksmanship(troops, quality, to_hit):
    assert not pinned(quality, troops=troops).piece("r.1").removed
    assert pinned(quality - 1, troops=troops).piece("r.1").removed
    assert (
        fire(duel("phalanx", "target", 10, troops=troops), 3).rolls("RG-55")[0].result == 3 + to_hit
    )


@pytest.mark.rule("RG-12")
def test_race_shifts_quality_and_marksmanship():
    assert not pinned(5, race={"quality": -2}).piece("r.1").removed
    assert pinned(4, race={"quality": -2}).piece("r.1").removed
    drill = battle(
        [unit("r", "target", (20, 20))], [unit("b", "phalanx", north(10), race={"to_hit": -1})]
    )
    assert fire(drill, 9).rolls("RG-55")[0].outcome == "pin"


@pytest.mark.rule("RG-13")
def test_a_natural_one_fails_and_the_stand_counts_half():
    assert not pinned(2, troops="elite", race={"quality": -2}).piece("r.1").removed
    drill = pinned(1, troops="elite", race={"quality": -2})
    assert drill.finish().game.result.scores == {"red": 0, "blue": 4000}


@pytest.mark.rule("RG-14")
def test_a_stand_tests_once_for_fire_and_once_for_artillery():
    blue = [
        unit("b", "phalanx", north(10), north(10, 21)),
        unit("a", "athena", count=2, off_table=True),
    ]
    drill = battle(
        [unit("r", "target", (20, 20))], blue, always={"RG-08": [7], "RG-17": [7], "RG-61": [10]}
    )
    fire(fire(drill, 6), 6, "b.2").do("done")
    drill.do("barrage", piece="a.1", at=at(20, 20)).do("barrage", piece="a.2", at=at(20, 20))
    assert (len(drill.rolls("RG-08")), len(drill.rolls("RG-17"))) == (1, 1)


@pytest.mark.rule("RG-14")
def test_a_later_pin_is_ignored_by_a_stand_that_has_passed():
    red = [unit("r", "phalanx", (20, 20)), unit("s", "truck", (26, 20))]
    blue = [unit("b", "phalanx", north(10), north(10, 21)), unit("w", "walkers", (26, 24))]
    drill = fire(battle(red, blue, dice={"RG-08": [7]}), 6).do("done")
    move(drill, 26, 23, "s.1").do("decline", until="action").do("done").do("done")
    move(drill, 28, 20, "s.1")
    fire(drill, 7, "b.2", target="r.1")
    assert drill.rolls("RG-55")[-1].outcome == "pin"
    assert drill.skip_to("move", side="blue").rolls("RG-08")[1:] == []


def after_losses(stands, kills, **dice):
    red = [unit("r", "target", *[(20 + index, 20) for index in range(stands)])]
    drill = battle(
        red, [unit("b", "phalanx", *[north(10, 20 + index) for index in range(kills)])], dice=dice
    )
    for number in range(1, kills + 1):
        fire(drill, 10, f"b.{number}")
    return drill.do("done")


@pytest.mark.rule("RG-15")
def test_a_unit_tests_as_one_at_two_thirds_losses():
    assert not after_losses(6, 3).rolls("RG-15")
    assert not after_losses(5, 3).rolls("RG-15")
    drill = after_losses(6, 4, **{"RG-15": [6]})
    assert [drill.piece(key).removed for key in ("r.5", "r.6")] == ["routed", "routed"]


@pytest.mark.rule("RG-15")
def test_a_broken_unit_tests_again_only_after_more_losses():
    drill = after_losses(6, 4, **{"RG-15": [7, 7]}).skip_to("first-fire", turn=3)
    assert len(drill.rolls("RG-15")) == 1
    fire(drill, 10).skip_to("move", side="blue")
    assert len(drill.rolls("RG-15")) == 2
    assert not drill.piece("r.6").removed


@pytest.mark.rule("RG-16")
def test_the_last_stand_of_a_pair_tests_once():
    assert after_losses(2, 1, **{"RG-16": [6]}).piece("r.2").removed == "routed"
    drill = after_losses(2, 1, **{"RG-16": [7]}).finish()
    assert len(drill.rolls("RG-16")) == 1


@pytest.mark.rule("RG-86")
def test_platoons_have_three_to_five_stands_and_may_be_grouped():
    def force(count):
        return [unit("r", "target", count=count, at=(20, 20), formation="A Company")], [
            unit("b", "target", count=3, at=(60, 60))
        ]

    for count in (3, 5):
        drill = battle(*force(count), posts=False, standard_platoons=True)
        assert drill.unit(drill.unit("r").parent).name == "A Company"
    for count in (2, 6):
        with pytest.raises(ScenarioError, match="3 to 5 stands"):
            battle(*force(count), posts=False, standard_platoons=True)


@pytest.mark.parametrize(
    ("units", "message"),
    [
        ([unit("r", "phalanx", jumps=True)], "Only infantry"),
        ([unit("r", "dmrl")], "unit that jumps"),
        ([unit("r", "phalanx", off_table=True)], "Only artillery"),
        ([unit("r", "athena", self_homing=True)], "Only multiple rocket"),
        ([unit("r", {"dropship": 1, "phalanx": 1})], "of their own"),
        ([unit("r", "militia", (5, 5), jumps=True)], "only one of"),
        ([unit("r", "militia", (5, 5), arrives=2)], "arrives later"),
        ([unit("r", {})], "at least one"),
        ([unit("r", "dragoon"), unit("s", "phalanx", aboard="r")], "has room"),
        ([unit("r", "special")], "Only gravs"),
    ],
)
def test_a_mistaken_force_is_named(units, message):
    rockets = like("phalanx", weapons={"rockets": 4}) if message == "Only gravs" else None
    with pytest.raises(ScenarioError, match=message):
        parse_scenario(scenario(units, [], profiles=rockets))


def test_the_built_in_forces_are_of_the_advertised_sizes():
    def sizes(name):
        return [
            sum(len(u.profiles) for u in side.units)
            for side in load_scenario(f"railgun/{name}").sides
        ]

    assert sizes("starter") == [12, 12]
    assert min(sizes("combined-arms")) >= 40
