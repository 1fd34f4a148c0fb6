"""The clauses that exempt one kind of stand or weapon from a general rule."""

import pytest

from enfilade_engine.rulesets.sol_prime import terms as t
from enfilade_engine.testing import at
from tests.rulesets.sol_prime.positions import (
    HULK,
    ROCKETS,
    TANK,
    aim,
    area,
    battle,
    can,
    duel,
    go,
    harm,
    kill,
    targets,
    unit,
)

ANSWERED = {"SP-84": [10]}


def flown_in(red, blue, **keys):
    """Red's aircraft `a` has just come on at (50, 0), heading north."""
    drill = battle(red, blue, always=ANSWERED, **keys).skip_to("activate", side="red")
    return go(drill.do("call-air"), "a").do("fly-in", at=at(50, 50))


@pytest.mark.rule("SP-95")
@pytest.mark.parametrize(("kind", "fires"), [("vehicle", True), ("vtol", False)])
def test_a_vtol_craft_cannot_fire_at_aircraft_whatever_it_carries(kind, fires):
    watcher = unit("b", {"kind": kind, "mounts": [{"weapon": "ad-gun"}]}, (50, 8), overwatch=True)
    assert (flown_in(unit("a", "fighter"), watcher).decision.kind == "overwatch") == fires


@pytest.mark.rule("SP-47")
def test_an_apw_is_free_of_the_priorities():
    foes = [unit("c", "infantry", (52, 13)), unit("d", "infantry", (50, 18))]
    drill = duel(TANK, TANK, 5, foes=foes)
    assert drill.choices("fire", piece="a.1", target="d.1") == ["apwp"]


@pytest.mark.rule("SP-47")
def test_fire_at_aircraft_is_free_of_the_priorities():
    red = [unit("a", "fighter"), unit("c", TANK, (52, 8))]
    drill = flown_in(red, unit("b", "laser-tower", (50, 12), overwatch=True))
    assert targets(drill, "b.1") == ["c.1", "a.1"]


@pytest.mark.rule("SP-38")
def test_an_amds_does_not_protect_aircraft():
    red = [unit("a", {"kind": "fighter"}), unit("c", "amds-vehicle", (52, 2))]
    drill = flown_in(red, unit("b", "missile-battery", (50, 12), overwatch=True))
    assert aim(drill, target="a.1", **{"weapon-2": "none"}) == {"air target": -2}


@pytest.mark.rule("SP-34")
def test_a_vtol_craft_launches_on_the_move_without_penalty():
    drill = duel("gunship", HULK, 20).do("move", path=at(50, 12))
    assert aim(drill, weapon="air-he-missile") == {}


@pytest.mark.rule("SP-40")
@pytest.mark.parametrize("apart", [3, 9])
def test_range_does_not_alter_a_gun_against_infantry(apart):
    drill = kill(duel(TANK, "infantry", apart), 1, weapon="tank-gun", **{"weapon-2": "none"})
    assert drill.modifiers("SP-43") == {"weapon": 1}


@pytest.mark.rule("SP-35")
def test_an_immobilised_vehicle_cannot_evade():
    red = [unit("a", TANK, (50, 10)), unit("c", ROCKETS, (50, 6))]
    drill = go(battle(red, unit("b", HULK | {"mobility": "wheeled"}, (50, 16))), "a")
    assert harm(kill(drill, 2)) == "immobilised"
    assert go(drill, "c").always("SP-33", 1).do("fire").decision.kind != "missile"
    assert drill.rolls("SP-33")


@pytest.mark.rule("SP-101")
def test_a_structure_fires_smoke_without_a_morale_test():
    drill = duel(ROCKETS, {"kind": "structure", "smoke": True}, 10, always={"SP-33": [1]})
    assert drill.do("fire").do("defend").modifiers("SP-33") == {"smoke": -4}


@pytest.mark.rule("SP-63")
def test_artillery_neither_immobilises_nor_reaches_a_hovering_craft():
    """A heavy Plasma piece is rated 3, so a 1 only equals the flank armour."""
    foes, dice = [unit("c", "gunship", (51.5, 30))], {"SP-60": [10], "SP-63": [1]}
    drill = duel("self-propelled-gun", HULK | {"mobility": "wheeled"}, 20, foes=foes, dice=dice)
    drill.do("bombard", at=at(50, 30))
    assert (harm(drill), len(drill.rolls("SP-63"))) == ("none", 1)


@pytest.mark.rule("SP-44")
def test_suppression_ends_overwatch():
    drill = kill(duel("infantry", "infantry", 5, b={"overwatch": True}), 1)
    assert (harm(drill), drill.piece("b.1")[t.OVERWATCH]) == ("suppressed", False)


@pytest.mark.rule("SP-58")
@pytest.mark.parametrize(("hit", "observes"), [(False, True), (True, False)])
def test_a_suppressed_observer_calls_no_fire(hit, observes):
    guns = [unit("g", "towed-howitzer", off_table=10)]
    drill = duel("observers", "infantry", 5, b={"overwatch": True}, friends=guns)
    drill.do("move", path=at(50, 9))
    drill.always("SP-28", 10 if hit else 1).always("SP-43", 1).do("fire")
    while not drill.unit("g")[t.ACTIVATED]:
        drill.default()
    assert ("bombard" in drill.verbs) == observes


@pytest.mark.rule("SP-80")
def test_suppressed_engineers_lift_no_mines():
    fields = {"minefields": [{"strength": 1, "at": (50, 12.5)}]}
    drill = battle(
        unit("a", "engineers", (50, 10)),
        attacker="blue",
        red_keys=fields,
        dice={"SP-78": [1], "SP-79": [1]},
    )
    assert can(go(drill, "a"), "clear-mines")
    drill.always("SP-44", 1).do("move", path=at(50, 11))
    assert (harm(drill, "a.1"), can(drill, "clear-mines")) == ("suppressed", False)


@pytest.mark.rule("SP-99")
@pytest.mark.parametrize(("stand", "watches"), [(TANK, True), ("ad-gun-vehicle", False)])
def test_any_move_takes_air_defense_off_overwatch(stand, watches):
    drill = duel(stand, HULK, 40, a={"overwatch": True}).do("move", path=at(50, 11))
    assert drill.piece("a.1")[t.OVERWATCH] == watches


@pytest.mark.rule("SP-70")
@pytest.mark.parametrize(("enemy", "tests"), [(TANK, 1), ("truck", 0), ("pillbox", 0)])
def test_only_combat_vehicles_and_infantry_call_for_a_test(enemy, tests):
    assert len(duel(TANK, enemy, 15).do("move", path=at(50, 11)).rolls("SP-70")) == tests


@pytest.mark.rule("SP-71")
def test_a_platoon_that_will_not_leave_cover_may_still_watch():
    drill = duel(TANK, TANK, 15, terrain=[area("woods", 49, 9.5, 2, 1)], dice={"SP-71": [1]})
    assert drill.do("move", path=at(50, 8)).do("overwatch").piece("a.1")[t.OVERWATCH]


@pytest.mark.rule("SP-31")
def test_hull_down_is_no_help_against_fire_from_above():
    def shot(*orders):
        drill = duel("gunship", HULK, 8, terrain=[area("crest", 48, 17.2, 4, 0.2)])
        for order in orders:
            drill.do(order)
        return aim(drill, weapon="air-gun")

    assert [shot(), shot("pop-up")] == [{"hull down": -2}, {}]


@pytest.mark.rule("SP-100")
@pytest.mark.parametrize(("structure", "enters"), [("bunker", True), ("pillbox", False)])
def test_an_enemy_section_is_taken_only_if_it_has_no_crew(structure, enters):
    assert can(duel("infantry", structure, 1.3), "enter") == enters


@pytest.mark.rule("SP-97")
@pytest.mark.parametrize(("carrier", "unloads"), [("apc", True), ("vtol-transport", False)])
def test_only_a_vtol_craft_cannot_load_and_unload_in_a_turn(carrier, unloads):
    drill = go(battle(unit("a", {carrier: 1, "infantry": 1}, (50, 10), (51, 10))), "a")
    if "land" in drill.verbs:
        drill.do("land")
    assert can(drill.do("board"), "disembark", "a.2") == unloads


def test_ammunition_that_a_referee_gives_a_tank_does_not_make_it_artillery():
    drill = battle(unit("a", TANK, (50, 10)), unit("b", TANK, (50, 20)))
    drill.table.set(drill.piece("a.1"), t.AMMUNITION, 1)
    assert "bombard" not in go(drill, "a").verbs


def test_bombs_that_a_referee_gives_a_fighter_cannot_be_dropped():
    drill = battle(unit("a", "fighter"), unit("b", TANK, (50, 10)), always=ANSWERED)
    drill.skip_to("activate", side="red").table.set(drill.piece("a.1"), t.BOMBS, 1)
    assert "bomb" not in go(drill.do("call-air"), "a").do("fly-in", at=at(50, 50)).verbs
