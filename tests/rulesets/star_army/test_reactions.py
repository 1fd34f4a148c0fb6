"""The reaction system, and each army's sheet."""

import pytest

from enfilade_engine.rulesets.star_army import terms as t
from enfilade_engine.testing import at
from tests.rulesets.star_army.positions import (
    BTA,
    LASER,
    PDF,
    RIFLE,
    ROUNDS,
    SMG,
    area,
    arranged,
    battle,
    duel,
    fate,
    hit,
    next_orders,
    reaction,
    row,
    shots,
    thrown,
    unit,
)

SCREEN = [area("wall", 40, 14, 11, 0.5)]
SHEETS = {
    PDF: (
        ["halt", "snap fire", "fire"],
        ["leave", "duck back", "snap fire"],
        ["leave", "duck back", "retrieve"],
    ),
    LASER: (
        ["snap fire", "fire", "fire"],
        ["halt", "snap fire", "fire"],
        ["duck back", "retrieve", "retrieve"],
    ),
    BTA: (
        ["fire", "fire", "fire"],
        ["halt", "snap fire", "fire"],
        ["duck back", "retrieve", "carry on"],
    ),
    "symon-soldier": (
        ["halt", "snap fire", "fire"],
        ["halt", "snap fire", "fire"],
        ["duck back", "retrieve", "retrieve"],
    ),
    "grath-soldier": (
        ["halt", "snap fire", "fire"],
        ["halt", "snap fire", "fire"],
        ["duck back"] * 3,
    ),
    RIFLE: (["halt", "snap fire", "fire"], ["duck back", "snap fire", "fire"], ["duck back"] * 3),
}
HEAVY_GUN = {"assets": ["heavy-machine-gun"], "set_up": True}


def step_out(blue=RIFLE, **keys):
    return duel(blue=blue, apart=20, terrain=SCREEN, **keys).do("move", path=at(58, 10))


@pytest.mark.rule("SA-050")
@pytest.mark.rule("SA-051")
@pytest.mark.rule("SA-052")
@pytest.mark.rule("SA-053")
@pytest.mark.rule("SA-054")
@pytest.mark.parametrize("profile", SHEETS)
def test_each_army_reads_its_own_sheet(profile):
    in_sight = [reaction(step_out(profile, dice={"SA-045": faces})) for faces in ROUNDS]
    fired_on = [
        reaction(duel(blue=profile, apart=20, dice={"SA-046": faces}).do("fire"))
        for faces in ROUNDS
    ]
    outgunned = [
        reaction(duel(blue=profile, apart=20, a=HEAVY_GUN, dice={"SA-046": faces}).do("fire"))
        for faces in ROUNDS
    ]
    assert (in_sight, fired_on, outgunned) == SHEETS[profile]


@pytest.mark.rule("SA-053")
def test_grath_in_reach_charge_even_when_outgunned():
    drill = duel(
        blue="grath-soldier",
        apart=5,
        a=HEAVY_GUN,
        dice={"SA-046": [1, 6]},
        always={"SA-082": [1], "SA-084": [1]},
    ).do("fire")
    assert (reaction(drill), len(drill.default().rolls("SA-084"))) == ("charge", 2)


@pytest.mark.rule("SA-049")
@pytest.mark.rule("SA-053")
@pytest.mark.parametrize(
    ("faces", "result"), [((1, 1, 6), "fit"), ((1, 6, 6), "stunned"), ((6, 6, 6), "killed")]
)
def test_grath_shrug_off_a_knock_down(faces, result):
    assert fate(hit(blue="grath-soldier", damage=[6], dice={"SA-049": faces})) == result


@pytest.mark.rule("SA-003")
@pytest.mark.rule("SA-045")
@pytest.mark.parametrize(("facing", "tests"), [(180, 1), (0, 0)])
def test_only_those_facing_a_newcomer_test_in_sight(facing, tests):
    assert len(step_out(b={"facing": facing}).rolls("SA-045")) == tests


@pytest.mark.rule("SA-045")
@pytest.mark.parametrize(("press_on", "x"), [(0, 52), (2, 54)])
def test_the_mover_may_go_two_more_inches_before_the_test(press_on, x):
    drill = duel(
        apart=20, terrain=SCREEN, dice={"SA-045": [1, 1], "SA-071": [6, 6, 6], "SA-073": [1, 1, 1]}
    )
    assert drill.do("move", path=at(58, 10), **{"press-on": press_on}).piece("a.1").at == at(x, 10)


@pytest.mark.rule("SA-045")
def test_an_enemy_already_seen_causes_no_test():
    assert not duel().do("move", path=at(55, 10)).rolls("SA-045")


@pytest.mark.rule("SA-056")
def test_a_halt_ends_the_move_and_reaction_fire_spares_the_active_fire():
    halted = step_out(
        dice={"SA-045": [1, 1]}, house_rules={"sheets.star-army.outgunned": ["halt"] * 3}
    )
    assert (halted.piece("a.1").at, "move" in halted.verbs, "fire" in halted.verbs) == (
        at(54, 10),
        False,
        True,
    )
    drill = duel(
        blue=LASER, apart=20, terrain=SCREEN, dice={"SA-045": [1, 1], "SA-046": [1, 1]}
    ).do("move", path=at(58, 13))
    assert (shots(drill, "a.1"), drill.piece("a.1").at, "fire" in drill.verbs) == (
        ["laser-rifle"],
        at(58, 13),
        True,
    )


@pytest.mark.rule("SA-042")
def test_cover_adds_a_die_and_half_strength_takes_one():
    assert thrown(duel(terrain=[area("rocks", 48, 20, 4, 3)]).do("fire"), "SA-046") == [3]
    drill = arranged(
        battle(unit("a", LASER, (50, 10)), unit("b", RIFLE, (50, 20), (70, 20))),
        ("b.2", t.STATUS, "out-of-the-fight"),
    )
    assert thrown(drill.do("fire"), "SA-046") == [1]


@pytest.mark.rule("SA-043")
def test_two_tests_share_a_roll_and_the_worse_result_stands():
    drill = battle(
        unit("a", LASER, *row(2, 10)),
        unit("b", RIFLE, *row(3, 20)),
        dice={"SA-071": [6, 2], "SA-073": [1], "SA-043": [1, 6]},
    ).do("fire")
    assert (len(drill.rolls("SA-043")), reaction(drill, "b.2")) == (1, "duck back")


@pytest.mark.rule("SA-044")
def test_a_figure_ducking_back_cannot_return_fire():
    red = [unit("a", LASER, (50, 10)), unit("c", LASER, (54, 30), facing=180, rep=2)]
    terrain = [area("wall", 45, 24, 7.5, 0.5), area("rocks", 55, 19, 3, 2)]
    drill = battle(
        red,
        unit("b", RIFLE, (50, 20)),
        terrain=terrain,
        dice={"SA-046": [6, 6, 1, 1], "SA-045": [1, 1]},
    ).do("fire")
    assert (shots(drill, "c.1"), shots(drill, "b.1"), drill.piece("b.1")[t.DUCKED]) == (
        ["laser-rifle"],
        [],
        True,
    )


@pytest.mark.rule("SA-046")
@pytest.mark.rule("SA-047")
@pytest.mark.parametrize(("gap", "result"), [(4, "duck back"), (4.1, "carry on")])
@pytest.mark.parametrize("dice", [{}, {"SA-071": [6], "SA-073": [1], "SA-047": [1, 6]}])
def test_friends_within_four_inches_test_too(gap, result, dice):
    blue = [unit("b", RIFLE, (50, 20)), unit("c", RIFLE, (51 + gap, 20))]
    assert (
        reaction(
            battle(unit("a", LASER, (50, 10)), blue, dice=dice).do("fire", target="b.1"), "c.1"
        )
        == result
    )


@pytest.mark.rule("SA-048")
@pytest.mark.parametrize(("faces", "left"), [((1, 1), 0), ((1, 6), 2), ((6, 6), 3)])
def test_the_owner_picks_who_fails_cohesion(faces, left):
    drill = battle(
        unit("a", LASER, (50, 10)),
        unit("b", LASER, *row(7, 20)),
        dice={"SA-071": [6], "SA-073": [1], "SA-047": [6, 6], "SA-048": faces},
    ).do("fire")
    chosen = ["b.2", "b.3", "b.4"][:left]
    if left:
        drill.do("choose", pieces=chosen).do("hold-fire")
    assert [p.id for p in drill.state.pieces.values() if p.removed == "routed"] == chosen


@pytest.mark.rule("SA-055")
@pytest.mark.parametrize(("x", "ducked"), [(55.3, True), (55.9, False)])
def test_a_duck_back_seeks_cover_within_six_inches_or_drops(x, ducked):
    drill = duel(terrain=[area("rocks", x, 20.4, 3, 1.2)]).do("fire")
    assert (drill.piece("b.1")[t.DUCKED], drill.piece("b.1")[t.PRONE]) == (ducked, not ducked)
    assert ("fire" in next_orders(drill).verbs) != ducked


@pytest.mark.rule("SA-057")
@pytest.mark.parametrize(("face", "result"), [(3, "routed"), (4, "killed")])
def test_a_parting_shot_counts_its_target_as_fast(face, result):
    drill = duel(blue=PDF, dice={"SA-071": [2, face], "SA-073": [1]}).do("fire")
    assert (fate(drill.do("fire")), len(drill.rolls("SA-046"))) == (result, 1)


@pytest.mark.rule("SA-063")
@pytest.mark.parametrize(
    ("red", "blue", "apart", "result"),
    [
        (LASER, SMG, 10, "fire"),
        (LASER, SMG, 25, "duck back"),
        (RIFLE, SMG, 10, "fire"),
        ("pdf-gunner", SMG, 10, "duck back"),
    ],
)
def test_a_higher_rank_or_a_longer_range_outguns(red, blue, apart, result):
    assert reaction(duel(red, blue, apart, dice={"SA-046": [1, 1]}).do("fire")) == result


@pytest.mark.rule("SA-067")
def test_the_exchange_of_fire_example_ends_when_one_side_is_outgunned():
    drill = duel(blue=SMG, always={"SA-046": [1]}).do("fire")
    assert (len(shots(drill, "a.1")), len(shots(drill, "b.1")), drill.piece("a.1")[t.PRONE]) == (
        1,
        1,
        True,
    )


@pytest.mark.rule("SA-067")
def test_a_chain_of_return_fire_always_ends():
    drill = duel(blue=LASER, always={"SA-046": [1]}).do("fire")
    assert (len(shots(drill, "a.1")), len(shots(drill, "b.1"))) == (11, 10)


@pytest.mark.rule("SA-087")
@pytest.mark.parametrize(
    ("answer", "in_cover", "rolls"), [({}, True, [2]), ({"pieces": []}, False, [])]
)
def test_a_duck_back_fetches_the_wounded_with_a_fast_move_if_desired(answer, in_cover, rolls):
    drill = battle(
        unit("a", "pdf-gunner", (50, 10)),
        unit("b", LASER, (50, 30), (53, 30), (90, 90)),
        terrain=[area("rocks", 62, 29, 3, 2)],
        dice={"SA-046": [1, 6], "SA-040": [2, 4]},
    )
    arranged(drill, ("b.2", t.STATUS, "out-of-the-fight")).do("fire").do("choose", **answer)
    assert (drill.piece("b.2").carrier, drill.piece("b.1")[t.DUCKED], thrown(drill, "SA-040")) == (
        "b.1",
        in_cover,
        rolls,
    )


@pytest.mark.rule("SA-087")
def test_a_bearer_cannot_shoot():
    drill = arranged(
        battle(unit("a", LASER, *row(2, 10)), unit("b", RIFLE, (50, 30))),
        ("a.2", t.STATUS, "out-of-the-fight"),
    ).do("pick-up")
    assert "fire" not in drill.verbs
    assert "fire" in drill.do("put-down").verbs


def with_medic(**keys):
    drill = battle(unit("a", LASER, (50, 10), medic=True), **keys)
    return arranged(drill, ("a.1", t.STATUS, "out-of-the-fight"), ("a.1", t.WOUNDED_ON, 1))


@pytest.mark.rule("SA-088")
@pytest.mark.parametrize(
    ("faces", "result"), [((4, 4), "fit"), ((4, 5), "out-of-the-fight"), ((5, 5), "killed")]
)
def test_a_medic_has_one_attempt(faces, result):
    drill = with_medic(dice={"SA-088": faces}).do("treat")
    assert fate(drill, "a.1") == result
    assert "treat" not in drill.skip_to("orders").verbs


@pytest.mark.rule("SA-088")
@pytest.mark.parametrize(("turn", "in_time"), [(4, True), (5, False)])
def test_a_medic_has_three_activation_rolls(turn, in_time):
    assert ("treat" in with_medic().skip_to("orders", turn=turn).verbs) == in_time
