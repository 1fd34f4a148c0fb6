"""What the book leaves to a player in a charge or a reaction, and what it does not."""

import pytest

from enfilade_engine.kernel import events
from enfilade_engine.testing import at
from tests.rulesets.star_army.positions import (
    BTA,
    LASER,
    PDF,
    RIFLE,
    area,
    battle,
    duel,
    fate,
    row,
    thrown,
    unit,
)

EVEN = {"SA-082": [1], "SA-084": [1], "SA-085": [1], "SA-048": [1], "SA-040": [4]}
NO_DEFENSIVE_FIRE = {"SA-082": [1, 1, 6, 6]}
UNPLAYED = {"seats": []}


def asked(drill, kind):
    return [event.side for event in drill.events(events.DecisionAsked) if event.kind == kind]


def charging(red, blue, dice=NO_DEFENSIVE_FIRE):
    return battle(unit("a", PDF, *red), unit("b", PDF, *blue), dice=dice, always=EVEN).do("charge")


def in_melee(drill):
    melee = [attack for attack in drill.events(events.AttackMade) if attack.weapon == "melee"]
    return sorted(attack.attacker for attack in melee)


@pytest.mark.rule("SA-069")
@pytest.mark.parametrize(("answer", "opponent"), [({}, "b.1"), ({"targets": ["b.2"]}, "b.2")])
def test_the_charging_side_picks_its_opponents(answer, opponent):
    drill = charging([(50, 10)], row(2, 15, apart=3))
    assert (drill.decision.kind, drill.decision.side) == ("pair-chargers", "red")
    assert in_melee(drill.do("choose", **answer)) == ["a.1", opponent]


@pytest.mark.rule("SA-069")
def test_chargers_may_cross_over_but_not_double_up():
    drill = charging(row(2, 10, apart=3), row(2, 15, apart=3))
    assert drill.refused("choose", targets=["b.1", "b.1"]).code == "repeated"
    drill.do("choose", pieces=["a.1"], targets=["b.2"])
    assert drill.piece("a.1").at.x > 52_000 > 51_000 > drill.piece("a.2").at.x


@pytest.mark.rule("SA-069")
def test_a_pairing_must_be_in_reach_and_leave_nobody_out():
    # The second charger can reach only the first defender.
    drill = charging([(50, 10), (46, 8)], row(2, 15, apart=4))
    refusals = [
        drill.refused("choose", pieces=["a.1", "a.2"], targets=["b.1", "b.2"]),
        drill.refused("choose", pieces=["a.2"], targets=["b.2"]),
    ]
    assert [(r.code, r.rule) for r in refusals] == [
        ("too-far", "SA-069"),
        ("not-offered", "SA-069"),
    ]
    drill = charging([(50, 10), (46, 9.5)], [(54, 14), (50, 16)])
    assert drill.refused("choose", pieces=["a.1"], targets=["b.2"]).code == "one-to-one"


@pytest.mark.rule("SA-069")
def test_two_chargers_cannot_be_named_for_one_opponent():
    drill = charging([(50, 10), (46, 10), (44.5, 11)], row(2, 15, apart=4))
    assert drill.refused("choose", pieces=["a.2", "a.3"]).code == "one-to-one"


@pytest.mark.rule("SA-069")
def test_nobody_is_asked_to_pair_with_the_only_opponent_in_reach():
    drill = charging([(50, 10)], [(50, 18), (53, 20)])
    assert (asked(drill, "pair-chargers"), in_melee(drill)) == ([], ["a.1", "b.1"])


@pytest.mark.rule("SA-081")
@pytest.mark.parametrize(("answer", "rolls", "pool"), [({}, [2], 1), ({"pieces": []}, [], 0)])
def test_a_charger_short_of_contact_may_take_a_fast_move(answer, rolls, pool):
    drill = charging([(50, 10), (52, 7)], [(50, 18)])
    assert (drill.decision.kind, drill.choices("choose")) == ("fast-movers", ["a.2"])
    drill.do("choose", **answer)
    ours, theirs = thrown(drill, "SA-084")
    assert (thrown(drill, "SA-040"), ours - theirs) == (rolls, pool)


@pytest.mark.rule("SA-081")
def test_somebody_must_try_for_a_charge_that_nobody_can_walk():
    drill = charging(row(2, 10), [(50, 22)])
    assert drill.refused("choose", pieces=[]).code == "wrong-count"
    assert [roll.subject for roll in drill.do("choose", pieces=["a.2"]).rolls("SA-040")] == ["a.2"]


def ambush(movers, watchers=((50, 30),), **keys):
    """Red steps out from behind a wall, and Blue passes In Sight. Sixes hit, and then kill."""
    return battle(
        unit("a", PDF, *movers),
        unit("b", RIFLE, *watchers),
        terrain=[area("wall", 30, 12, 40, 0.2)],
        dice={"SA-045": [1, 1]},
        always={"SA-071": [6], "SA-073": [1], "SA-181": [1], "*": [6]},
        **keys,
    ).do("move", path=at(movers[0][0], 16), **{"press-on": 2})


def killed(drill, count):
    return [n for n in range(1, count + 1) if fate(drill, f"a.{n}") == "killed"]


@pytest.mark.rule("SA-070")
def test_reaction_fire_is_spread_unless_its_player_declares_it():
    drill = ambush(row(2, 9))
    assert (drill.decision.kind, drill.decision.side) == ("reaction-fire", "blue")
    assert killed(drill.default(), 2) == [1, 2]
    drill = ambush(row(2, 9)).do("declare-shot", targets=["a.2"])
    assert (killed(drill, 2), thrown(drill, "SA-073")) == ([2], [1, 1, 1])


@pytest.mark.rule("SA-070")
def test_declared_reaction_dice_fall_as_they_were_shared():
    drill = ambush(row(2, 9)).do("declare-shot", dice={"a.1": 1, "a.2": 2})
    assert [roll.subject for roll in drill.rolls("SA-073")] == ["a.1", "a.2", "a.2"]


@pytest.mark.rule("SA-068")
def test_declared_reaction_fire_keeps_to_its_swath():
    refusal = ambush(row(2, 9, apart=4.5)).refused("declare-shot", targets=["a.1", "a.2"])
    assert (refusal.code, refusal.rule) == ("outside-swath", "SA-068")


@pytest.mark.rule("SA-069")
def test_reacting_shooters_swap_targets_and_stay_one_to_one():
    drill = ambush(row(2, 9, apart=4.5), row(2, 30, apart=4.5))
    drill.do("declare-shot", piece="b.1", targets=["a.2"])
    attacks = [(a.attacker, a.target) for a in drill.events(events.AttackMade)]
    assert (attacks, asked(drill, "reaction-fire")) == ([("b.1", "a.2"), ("b.2", "a.1")], ["blue"])


@pytest.mark.rule("SA-069")
def test_a_surplus_shooter_keeps_the_target_that_he_rolled():
    drill = ambush(row(2, 9), row(3, 30))
    (first, other) = drill.slot("declare-shot", piece="b.3", weapon="assault-rifle").default
    assert drill.refused("declare-shot", piece="b.3", targets=[other]).code == "one-to-one"
    assert drill.preview("declare-shot", piece="b.3", targets=[first]).legal
    drill.do("declare-shot", piece="b.1", targets=["a.2"]).do("decline")
    assert [attack.target for attack in drill.events(events.AttackMade)] == ["a.2", "a.1", first]


@pytest.mark.rule("SA-070")
@pytest.mark.parametrize(("movers", "keys"), [(1, {}), (2, {"theirs": UNPLAYED})])
def test_reaction_fire_with_one_target_or_no_player_asks_nobody(movers, keys):
    drill = ambush(row(movers, 9), **keys)
    assert (asked(drill, "reaction-fire"), len(killed(drill, movers))) == ([], movers)


@pytest.mark.rule("SA-083")
def test_the_one_shot_at_a_charge_may_go_to_any_charger():
    drill = charging(row(2, 10), [(50, 15)], {"SA-082": [1, 6, 6, 6]})
    assert drill.refused("declare-shot", targets=["a.1", "a.2"]).code == "wrong-count"
    drill.do("declare-shot", targets=["a.2"])
    assert (drill.events(events.AttackMade)[0].target, thrown(drill, "SA-071")) == ("a.2", [1])


@pytest.mark.rule("SA-055")
@pytest.mark.parametrize(("west", "east", "side"), [(3, 4, -1), (4, 3, 1)])
def test_a_duck_back_makes_for_the_nearest_cover_unasked(west, east, side):
    woods = [area("woods", 48 - west, 19, 2, 4), area("woods", 50 + east, 19, 2, 4)]
    drill = duel(terrain=woods, dice={"SA-046": [6, 6]}).do("fire")
    assert 3000 < side * (drill.piece("b.1").at.x - 50_000) < 4000
    assert {event.kind for event in drill.events(events.DecisionAsked)} == {"orders"}


@pytest.mark.rule("SA-010")
@pytest.mark.parametrize(
    ("shooter", "target", "friend", "tested"),
    [
        (RIFLE, RIFLE, BTA, ["b"]),
        (RIFLE, BTA, RIFLE, ["c"]),
        ("grath-soldier", RIFLE, BTA, ["b", "c"]),
    ],
)
def test_bta_beside_lighter_armour_heeds_only_fire_that_could_hurt_it(
    shooter, target, friend, tested
):
    blue = [unit("b", target, (50, 30)), unit("c", friend, (53, 30))]
    drill = battle(unit("a", shooter, (50, 10)), blue, always={"SA-071": [2, 2, 1]})
    drill.do("fire", target="b.1")
    assert [roll.subject for roll in drill.rolls("SA-046")] == tested


@pytest.mark.rule("SA-094")
@pytest.mark.rule("SA-113")
@pytest.mark.parametrize(("riders", "dice"), [(2, [3]), (0, [])])
def test_a_bunker_fires_at_tank_riders_but_not_at_a_tank(riders, dice):
    blue = [unit("b", "pdf-medium-tank", (50, 40))]
    blue += [unit("c", {LASER: riders}, aboard="b")] if riders else []
    drill = battle(unit("a", "massive-bunker", (50, 10), firepower=6, armour="exo"), blue)
    drill = drill.do("fire") if riders else drill.skip_to("orders", side="blue")
    assert (thrown(drill, "SA-071")[:1], "red" in asked(drill, "orders")) == (dice, bool(riders))
