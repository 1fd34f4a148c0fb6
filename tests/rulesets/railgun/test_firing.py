import pytest

from enfilade_engine.kernel import events
from enfilade_engine.rulesets.railgun import terms as t
from tests.rulesets.railgun.positions import (
    area,
    band,
    battle,
    can_fire,
    duel,
    fire,
    like,
    move,
    movers,
    north,
    targets,
    unit,
)


def gallery(*profiles, firer="phalanx", firers=1, troops="average", **keys):
    """Red's stands a.1, c.1, d.1 and so on, each an inch further from Blue's."""
    red = [
        unit(name, profile, (20 + 0.6 * index, 20 - index))
        for index, (name, profile) in enumerate(zip("acde", profiles, strict=False))
    ]
    return battle(
        red,
        [unit("b", firer, *[north(8, 20 - index) for index in range(firers)], troops=troops)],
        **keys,
    )


@pytest.mark.rule("RG-47")
def test_a_vehicle_fires_one_of_its_weapons_a_turn():
    drill = duel("hussar", "truck", 6)
    assert all(can_fire(drill, weapon=weapon) for weapon in ("cannon", "heavy-missile"))
    assert fire(drill, 1, weapon="cannon").decision.kind == "move"
    assert move(drill, 20, 22).do("done").decision.side == "blue"
    assert drill.state.active_side == "blue"


@pytest.mark.rule("RG-48")
def test_infantry_fires_each_weapon_once_at_any_targets():
    red = [unit("r", "truck", (20, 20)), unit("s", "walkers", (21, 20.2))]
    drill = battle(red, [unit("b", "light-infantry", north(2))])
    fire(fire(drill, 1, target="s.1", weapon="small-arms"), 1, target="r.1", weapon="rpg")
    assert not can_fire(drill, target="r.1", weapon="rpg")
    assert fire(drill, 1, target="r.1", weapon="light-missile").decision.kind == "move"


@pytest.mark.rule("RG-48")
def test_infantry_that_moved_fires_everything_but_missiles():
    drill = move(duel("truck", "light-infantry", 3), 20, 21).do("done")
    assert can_fire(drill, "r.1", weapon="rpg")
    assert not can_fire(drill, "r.1", weapon="light-missile")
    assert can_fire(drill.skip_to("first-fire", turn=2), "r.1", weapon="light-missile")


@pytest.mark.rule("RG-49")
def test_each_attack_is_resolved_and_marked_before_the_next_is_declared():
    drill = gallery("target", firers=3)
    assert drill.preview("fire", piece="b.1").estimate.needed == 6
    assert fire(drill, 5).piece("a.1").traits.keys() & {"engaged", "pinned"} == {"engaged"}
    assert fire(drill, 6, "b.2").piece("a.1")[t.PINNED]
    assert drill.choices("fire") == ["b.3"]
    assert [(e.attacker, e.target) for e in drill.events(events.AttackMade)] == [
        ("b.1", "a.1"),
        ("b.2", "a.1"),
    ]


@pytest.mark.rule("RG-50")
def test_a_stand_must_fire_at_the_nearest_enemy_at_that_moment():
    drill = gallery("target", "target", firers=2)
    assert drill.refused("fire", piece="b.1", target="c.1").rule == "RG-50"
    assert targets(fire(drill, 10), "b.2") == ["c.1"]
    assert targets(gallery("paladin", "truck", firer="dragoon")) == ["c.1"]


@pytest.mark.rule("RG-51")
def test_nearer_stands_that_may_be_ignored():
    both = ["a.1", "c.1"]
    assert targets(fire(gallery("target", "target", firers=2), 1), "b.2") == both
    assert targets(fire(gallery("target", "target", firers=2), 6), "b.2") == both
    assert targets(gallery("walkers", "target")) == targets(gallery("target", "walkers")) == both
    assert (
        targets(gallery("target", "target", terrain=[area("trench", 19.8, 19.8, 0.4, 0.4)])) == both
    )
    assert targets(gallery("target", "target", terrain=[band("trench", 18, 3)])) == ["a.1"]
    assert targets(gallery("lynx", "phalanx")) == both
    assert targets(gallery("phalanx", "lynx")) == ["a.1"]


@pytest.mark.rule("RG-52")
def test_an_unstabilised_gun_that_moved_over_half_fires_only_at_infantry():
    def after(y, target, profile="special"):
        drill = duel(target, profile, 10, profiles=like("phalanx", unstabilised=True))
        return can_fire(move(drill, 20, y).do("done"), "r.1")

    assert after(23, "target")
    assert not after(23.01, "target")
    assert after(26, "walkers")
    assert after(26, "target", "phalanx")


@pytest.mark.rule("RG-53")
def test_a_shot_needs_a_spotted_target_and_sight_unless_it_is_a_missile():
    drill = duel("archer", "truck", 8, terrain=[band("forest", 23, 2)])
    assert can_fire(drill, weapon="heavy-missile")
    assert not can_fire(drill, weapon="cannon")
    assert not can_fire(duel("phalanx", "walkers", 5, terrain=[band("light-woods", 15, 5.1)]))
    assert can_fire(duel("phalanx", "walkers", 5))


@pytest.mark.rule("RG-54")
@pytest.mark.parametrize(
    ("facing", "needed"), [(0, 9), (60, 9), (61, 9), (62, 5), (180, 5), (299, 9), (298, 5)]
)
def test_front_armour_faces_a_firer_with_any_part_in_the_arc(facing, needed):
    # At 10.5 inches a half-inch base subtends 1.4 degrees either way.
    assert fire(duel("phalanx", "paladin", 10, facing=facing), 1).rolls("RG-55")[0].needed == needed


@pytest.mark.rule("RG-54")
def test_a_listed_flank_is_used_and_a_soft_vehicle_is_soft_all_round():
    drill = duel("phalanx", "special", 10, facing=180, profiles=like("paladin", flank="medium"))
    assert fire(drill, 1).rolls("RG-55")[0].needed == 6
    assert can_fire(duel("hummer", "hovertruck", 3, facing=180))


@pytest.mark.rule("RG-56")
@pytest.mark.parametrize(
    ("firer", "inches", "modifier"),
    [
        ("phalanx", 7, 1),
        ("phalanx", 7.001, 0),
        ("phalanx", 14, 0),
        ("phalanx", 14.001, -1),
        ("phalanx", 21, -1),
        ("hummer", 2, 2),
        ("hummer", 4, 0),
        ("hummer", 6, -2),
        ("dragoon", 4, 1),
        ("dragoon", 12, -1),
    ],
)
def test_range_bands(firer, inches, modifier):
    assert fire(duel(firer, "hovertruck", inches), 3).rolls("RG-55")[0].result == 3 + modifier


@pytest.mark.rule("RG-56")
def test_long_range_ends_at_one_and_a_half_times_effective():
    assert not can_fire(duel("phalanx", "target", 21.001))


@pytest.mark.rule("RG-57")
def test_missiles_have_no_range_bands_and_starred_launchers_have_two():
    def shots(profile):
        drill = duel(profile, "special", 3, profiles=like("target", armour="heavy"), turn_limit=3)
        while not drill.game.result:
            if can_fire(drill):
                assert fire(drill, 1).modifiers("RG-55") == {}
            else:
                drill.default()
        return len(drill.rolls("RG-55"))

    assert (shots("grenadier"), shots("hussar")) == (2, 3)


@pytest.mark.rule("RG-57")
def test_missiles_are_spent_in_close_combat_too():
    drill = duel(
        "grenadier", "special", 1, profiles=like("target", armour="heavy"), always={"RG-55": [1]}
    )
    drill.skip_to("move", side="blue")
    assert (len(drill.rolls("RG-55")), drill.piece("b.1")[t.MISSILES_FIRED]) == (2, 2)


@pytest.mark.rule("RG-58")
@pytest.mark.parametrize(
    ("kind", "modifier"),
    [
        ("light-woods", -1),
        ("heavy-woods", -1),
        ("swamp", -1),
        ("forest", -2),
        ("urban", -2),
        ("smoke", -2),
        ("trench", -2),
    ],
)
def test_cover_modifiers(kind, modifier):
    drill = duel("phalanx", "target", 8, terrain=[band(kind, 15, 5.1)], always={"RG-44": [10]})
    assert fire(drill, 1).modifiers("RG-55") == {"cover": modifier}


@pytest.mark.rule("RG-58")
@pytest.mark.parametrize("kind", ["stream", "ridge"])
def test_a_stream_or_ridge_covers_only_a_stand_behind_and_touching_it(kind):
    def applied(south):
        return fire(
            duel("archer", "target", 8, terrain=[band(kind, south, 0.2)]), 1, weapon="heavy-missile"
        ).modifiers("RG-55")

    assert (applied(20.25), applied(20.3), applied(19.55)) == ({"cover": -2}, {}, {})


@pytest.mark.rule("RG-59")
def test_extra_pins_tell_on_infantry_but_not_on_vehicles():
    def after_three_pins(profile):
        drill = gallery(profile, firers=3)
        for firer in ("b.1", "b.2", "b.3"):
            fire(drill, 8, firer)
        assert movers(drill) == []
        return drill.dice("RG-08", 8).do("done")

    assert not after_three_pins("target").piece("a.1").removed
    drill = after_three_pins("armoured-infantry")
    assert (drill.modifiers("RG-08"), drill.piece("a.1").removed) == ({"extra pins": -2}, "routed")


@pytest.mark.rule("RG-59")
def test_a_mega_railgun_pin_on_armoured_infantry_is_tested_at_minus_one():
    drill = gallery(
        "armoured-infantry", firer="special", profiles=like("phalanx", weapons={"mega-railgun": 10})
    )
    assert fire(drill, 6).dice("RG-08", 7).do("done").piece("a.1").removed == "routed"


@pytest.mark.rule("RG-60")
@pytest.mark.parametrize(
    ("troops", "attacks"), [("green", 1), ("average", 1), ("veteran", 2), ("elite", 3)]
)
def test_fire_discipline_caps_the_attacks(troops, attacks):
    drill = gallery(*["target"] * 4, troops=troops)
    while can_fire(drill):
        fire(drill, 10)
    assert len(drill.rolls("RG-55")) == attacks


@pytest.mark.rule("RG-60")
def test_a_pin_earns_another_shot_only_on_infantry_and_at_a_new_target():
    assert targets(fire(gallery("armoured-infantry", "target", troops="veteran"), 7)) == ["c.1"]
    assert not can_fire(fire(gallery("target", "target", troops="veteran"), 6))
    assert not can_fire(fire(gallery("armoured-infantry", "target", troops="veteran"), 6))
