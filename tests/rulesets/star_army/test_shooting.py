"""Sight, fire, support weapons, grenades and blasts."""

import pytest

from enfilade_engine.kernel import events
from enfilade_engine.rulesets.star_army import terms as t
from enfilade_engine.testing import at
from tests.rulesets.star_army.positions import (
    BTA,
    LASER,
    PDF,
    RIFLE,
    area,
    areas,
    arranged,
    as_usual,
    battle,
    duel,
    fate,
    hit,
    next_orders,
    reaction,
    row,
    shots,
    unit,
)

COVER = [area("rocks", 48, 20, 4, 3)]
LAUNCHER = {"assets": ["rocket-launcher"], "set_up": True}


@pytest.mark.rule("SA-066")
@pytest.mark.parametrize(
    ("red", "keys", "limit"),
    [
        (PDF, {"night": True}, 12),
        (PDF, {"weather": "poor"}, 12),
        (PDF, {"night": True, "weather": "poor"}, 6),
        (PDF, {"terrain": [area("woods", 0, 0, 100, 100)]}, 12),
        (BTA, {"night": True}, 48),
        (PDF, {"night": True, "terrain": [area("lit-ground", 0, 15, 100, 80)]}, 48),
    ],
)
def test_how_far_a_figure_sees(red, keys, limit):
    assert ["fire" in duel(red, apart=apart, **keys).verbs for apart in (limit, limit + 0.1)] == [
        True,
        False,
    ]


@pytest.mark.rule("SA-066")
def test_terrain_and_friends_block_sight():
    assert "fire" not in duel(terrain=[area("woods", 40, 14, 20, 2)]).verbs
    drill = battle(unit("a", LASER, (50, 10), (50, 12)), unit("b", RIFLE, (50, 20))).do("fire")
    assert (shots(drill, "a.1"), shots(drill, "a.2")) == ([], ["laser-rifle"])


@pytest.mark.rule("SA-071")
@pytest.mark.rule("SA-072")
@pytest.mark.parametrize(
    ("red", "terrain", "face"),
    [(PDF, [], 4), (LASER, [], 3), (PDF, [area("scrub", 48, 20, 4, 3)], 5), (PDF, COVER, 6)],
)
def test_the_die_needed_to_hit(red, terrain, face):
    results = [
        fate(duel(red, terrain=terrain, always={"SA-071": [roll], "SA-073": [1]}).do("fire"))
        for roll in (face - 1, face)
    ]
    assert results == ["fit", "killed"]


@pytest.mark.rule("SA-071")
@pytest.mark.parametrize("trait", [t.PRONE, t.FAST])
def test_a_prone_or_fast_target_needs_nine(trait):
    assert arranged(duel(b={"rep": 1}), ("b.1", trait, True)).preview("fire").estimate.needed == 9


def three_targets(*xs, **keys):
    return battle(
        unit("a", PDF, (50, 10)),
        unit("b", RIFLE, *[(x, 20) for x in xs]),
        always={"SA-073": [1], "SA-043": [6]},
        **keys,
    )


@pytest.mark.rule("SA-068")
@pytest.mark.parametrize(
    ("xs", "legal"),
    [((50, 53), True), ((50, 53.1), False), ((50, 49, 51), False), ((50, 49, 48), True)],
)
def test_the_swath_runs_to_one_side_of_the_first_target(xs, legal):
    targets = [f"b.{n + 1}" for n in range(len(xs))]
    assert three_targets(*xs).preview("declare-shot", piece="a.1", targets=targets).legal == legal


@pytest.mark.rule("SA-070")
@pytest.mark.rule("SA-071")
@pytest.mark.parametrize(
    ("faces", "fates"),
    [
        ([3, 5, 2], ["killed", "fit"]),
        ([4, 4, 4], ["killed", "fit"]),
        ([2, 5, 5], ["killed", "killed"]),
    ],
)
def test_the_highest_dice_go_to_the_first_target(faces, fates):
    drill = (
        three_targets(50, 52, dice={"SA-071": faces, "SA-048": [1, 1]})
        .do("declare-shot", piece="a.1", targets=["b.2", "b.1"], dice={"b.2": 1, "b.1": 2})
        .do("fire")
    )
    assert [fate(drill, "b.2"), fate(drill, "b.1")] == fates


@pytest.mark.rule("SA-069")
def test_shooters_pair_off_and_the_surplus_roll_in_a_reaction():
    drill = battle(
        unit("a", LASER, *row(2, 10)),
        unit("b", LASER, *row(3, 20)),
        dice={"SA-046": [1, 1], "SA-069": [2]},
    )
    as_usual(drill.do("fire"))
    targets = [(attack.attacker, attack.target) for attack in drill.events(events.AttackMade)]
    assert targets[:4] == [("a.1", "b.1"), ("a.2", "b.2"), ("b.1", "a.1"), ("b.2", "a.2")]
    assert len(drill.rolls("SA-069")) == 1


@pytest.mark.rule("SA-075")
@pytest.mark.parametrize(
    ("rep", "extra", "result"), [(3, 3, "killed"), (3, 4, "fit"), (2, 1, "fit")]
)
def test_only_rep_three_gets_a_pitiful_shot(rep, extra, result):
    drill = duel(
        PDF,
        a={"rep": rep},
        terrain=COVER,
        dice={"SA-037": [2, 1], "SA-071": [6, 2, 2], "SA-075": [extra], "SA-073": [1]},
    ).do("fire")
    assert fate(drill) == result


@pytest.mark.rule("SA-064")
@pytest.mark.rule("SA-065")
def test_two_ones_empty_a_weapon_until_it_is_reloaded():
    drill = duel("pdf-leader", dice={"SA-071": [1, 1, 5], "SA-073": [6]}).do("fire")
    assert (fate(drill), "fire" in next_orders(drill).verbs) == ("stunned", False)
    assert not {"fire", "fast-move", "charge"} & {*drill.do("reload").verbs}
    assert "fire" in next_orders(drill).verbs


@pytest.mark.rule("SA-064")
@pytest.mark.parametrize(
    ("faces", "empty"), [([1, 1, 2, 2], ()), ([1, 1, 1, 2], ("heavy-machine-gun",))]
)
def test_a_loader_needs_three_ones_and_does_not_shoot(faces, empty):
    drill = battle(
        unit("a", PDF, *row(2, 10), assets=["heavy-machine-gun"], set_up=True),
        unit("b", RIFLE, (50, 20)),
        dice={"SA-071": faces},
    ).do("fire")
    assert (drill.piece("a.2")[t.EMPTY], shots(drill, "a.1")) == (empty, [])


@pytest.mark.rule("SA-059")
def test_a_launcher_fires_once_a_turn_and_a_law_once_ever():
    drill = (
        duel(blue=LASER, a=LAUNCHER, b={"star": True, "leader_rep": 4}, always={"SA-046": [1]})
        .do("fire")
        .do("choose", passes="2")
    )
    assert shots(drill, "a.1") == ["rocket-launcher", "laser-rifle"]
    drill = duel(a={"assets": ["law"]}).do("fire")
    assert shots(next_orders(drill).do("fire"), "a.1") == ["law", "laser-rifle"]


@pytest.mark.rule("SA-060")
def test_flame_lays_a_path_and_burns_whoever_crosses_it():
    red = [unit("a", PDF, (50, 10), assets=["flame-thrower"], rep=5), unit("c", PDF, (47, 15))]
    drill = (
        battle(
            red,
            unit("b", RIFLE, (50, 21)),
            dice={"SA-071": [6], "SA-060": [4]},
            always={"SA-073": [1]},
        )
        .do("fire")
        .do("done")
    )
    assert len(areas(drill, "flames")) == 2
    assert fate(drill.do("move", path=at(53, 15)), "c.1") == "killed"


@pytest.mark.rule("SA-061")
@pytest.mark.parametrize(("crew", "turns"), [(3, 1), (2, 2), (1, 3)])
def test_setting_up_takes_a_turn_and_one_for_each_missing_hand(crew, turns):
    drill = battle(unit("a", PDF, *row(crew, 10), assets=["heavy-machine-gun"]))
    while not drill.piece(f"a.{crew}")[t.EMPLACED]:
        drill.do("set-up")
    assert drill.state.turn == turns + 1


@pytest.mark.rule("SA-062")
@pytest.mark.parametrize(
    ("faces", "state"), [((4, 4), "ready"), ((4, 5), "for-reactions"), ((5, 5), "when-next-active")]
)
def test_a_full_crew_may_set_up_hastily(faces, state):
    drill = battle(
        unit("a", PDF, *row(2, 10), assets=["rocket-launcher"]),
        unit("b", RIFLE, (50, 20)),
        dice={"SA-062": faces},
    )
    assert drill.do("set-up", hasty="yes").piece("a.2")[t.EMPLACED] == state
    assert duel(a={"assets": ["rocket-launcher"]}).refused("set-up", hasty="yes").rule == "SA-062"


@pytest.mark.rule("SA-076")
@pytest.mark.parametrize(("faces", "now"), [((1, 3), True), ((1, 5), False)])
def test_a_grenade_must_be_readied(faces, now):
    drill = duel(apart=5, dice={"SA-076": faces})
    assert "fire-at-spot" not in drill.verbs
    assert ("fire-at-spot" in drill.do("ready-grenade").verbs) == now
    assert "fire-at-spot" in next_orders(drill).verbs


@pytest.mark.rule("SA-077")
@pytest.mark.parametrize(("disarm", "blasts"), [(True, 0), (False, 1)])
def test_a_readied_grenade_goes_off_when_dropped(disarm, blasts):
    drill = next_orders(
        duel(dice={"SA-076": [1, 1]}, always={"SA-071": [6], "SA-073": [1]}).do("ready-grenade")
    )
    drill = (
        (drill.do("disarm-grenade") if disarm else drill).skip_to("orders", side="blue").do("fire")
    )
    assert len(shots(drill, "")) == blasts


@pytest.mark.rule("SA-078")
@pytest.mark.parametrize(
    ("faces", "terrain", "fates"),
    [
        ((1, 1), [area("wall", 40, 12, 20, 0.5)], ["fit", "killed"]),
        ((1, 6), [area("wall", 40, 12, 20, 0.5)], ["fit", "fit"]),
        ((1, 6), [], ["fit", "killed"]),
        ((6, 6, 5), [], ["killed", "fit"]),
        ((6, 6, 4), [], ["fit", "fit"]),
    ],
)
def test_throwing_a_grenade(faces, terrain, fates):
    drill = (
        duel(apart=5, terrain=terrain, dice={"SA-076": [1, 1], "SA-078": faces, "SA-073": [1]})
        .do("ready-grenade")
        .do("fire-at-spot", at=at(50, 16))
    )
    assert [fate(drill, "a.1"), fate(drill)] == fates


@pytest.mark.rule("SA-079")
def test_a_blast_catches_friend_and_foe_within_its_circle():
    red = [unit("a", PDF, (50, 10), rep=5, **LAUNCHER), unit("c", PDF, (48, 30))]
    drill = battle(
        red, unit("b", RIFLE, (50, 30), (52.1, 30)), dice={"SA-071": [6]}, always={"SA-073": [1]}
    ).do("fire-at-spot", at=at(50, 30))
    assert [fate(drill, key) for key in ("c.1", "b.1", "b.2")] == ["killed", "killed", "fit"]


@pytest.mark.rule("SA-080")
@pytest.mark.parametrize(("face", "result"), [(2, "killed"), (3, "fit")])
def test_cover_between_tests_against_the_impact(face, result):
    drill = duel(
        apart=6,
        terrain=[area("woods", 40, 16, 20, 2)],
        dice={"SA-076": [1, 1], "SA-078": [1, 1], "SA-080": [face], "SA-073": [1]},
        always={"SA-046": [1]},
    )
    drill.do("ready-grenade").do("fire-at-spot", at=at(50, 15))
    assert (fate(drill), shots(drill, "b.1")) == (result, [])


@pytest.mark.rule("SA-080")
def test_the_prone_escape_a_blast():
    drill = arranged(duel(a=LAUNCHER, dice={"SA-071": [6]}), ("b.1", t.PRONE, True)).do("fire")
    assert (fate(drill), reaction(drill)) == ("fit", "duck back")


@pytest.mark.rule("SA-074")
def test_the_fallen_are_dispatched_or_captured_six_to_a_guard():
    drill = battle(
        unit("a", LASER, (50, 10)), unit("b", PDF, *[(50 + n / 10, 11) for n in range(7)], rep=1)
    )
    arranged(drill, *[(f"b.{n}", t.STATUS, "stunned") for n in range(1, 8)])
    for _ in range(6):
        drill.do("capture")
    assert (len(drill.table.passengers(drill.piece("a.1"))), "capture" in drill.verbs) == (6, False)
    assert fate(drill.do("dispatch"), "b.7") == "killed"


@pytest.mark.rule("SA-119")
@pytest.mark.parametrize(
    ("y", "faces", "result"),
    [
        (17, [1, 1], "fit"),
        (17, [1, 6, 1], "killed"),
        (17, [1, 6, 2], "fit"),
        (18.5, [6, 6], "killed"),
        (16.9, [6, 6], "fit"),
    ],
)
def test_hishen_bodies_must_be_checked(y, faces, result):
    drill = hit(a={"rep": 6}, damage=[1, 1], dice={"SA-119": faces}).do("move", path=at(50, y))
    assert fate(drill, "a.1") == result
