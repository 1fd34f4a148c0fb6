from enfilade_engine import Situation, get_bot
from enfilade_engine.kernel import distance
from enfilade_engine.testing import at
from tests.rulesets.sol_prime.positions import battle, duel, go, unit

MISSES = {"SP-28": [1]}


def choice(drill):
    return get_bot("tactical")(Situation(drill.game))


def activation(drill):
    """The commands that the bot gives its platoon."""
    given, platoon = [], drill.decision.subject
    while (drill.decision.kind, drill.decision.subject) == ("orders", platoon):
        given.append(command := choice(drill))
        drill.do(command.verb, **command.arguments)
    return given


def test_an_outranged_tank_drives_up_and_then_fires():
    drill = duel("medium-tank", "main-battle-tank", 18, always=MISSES)
    assert [command.verb for command in activation(drill)][:2] == ["move", "fire"]
    assert distance(drill.piece("a.1").at, drill.piece("b.1").at) < 8000


def test_with_nothing_in_reach_it_waits_on_overwatch_until_time_is_short():
    drill = go(
        battle(unit("a", "medium-tank", (3, 3)), unit("b", "medium-tank", (3, 50)), turn_limit=4),
        "a",
    )
    assert "overwatch" in [command.verb for command in activation(drill)]
    waited_at = drill.piece("a.1").at
    activation(go(drill.skip_to(turn=3), "a"))
    assert drill.piece("a.1").at.y > waited_at.y + 2000


def test_a_platoon_closes_up_on_the_rest_of_its_army():
    rest = unit("rest", "medium-tank", *[(70 + 1.5 * n, 10) for n in range(6)])
    drill = duel("medium-tank", "medium-tank", 60, friends=[rest])
    activation(drill)
    assert drill.piece("a.1").at.x > 54_000


def test_a_tank_shoots_rather_than_charges():
    drill = duel("medium-tank", "missile-carrier", 6, always=MISSES)
    assert "assault" in drill.verbs
    verbs = [command.verb for command in activation(drill)]
    assert "fire" in verbs
    assert "assault" not in verbs


def test_overwatch_is_held_until_the_enemy_has_nearly_used_up_its_move():
    watcher = unit("b", "medium-tank", (50, 30), overwatch=True)
    drill = go(battle(unit("a", "medium-tank", (50, 10)), watcher), "a")
    drill.do("move", path=[at(50, 22)])
    offers = 0
    while choice(drill).verb == "decline":
        assert drill.decision.kind == "overwatch"
        offers += 1
        drill.default()
    assert choice(drill).verb == "fire"
    assert offers > 4
    assert drill.piece("a.1").at.y >= 21_000
