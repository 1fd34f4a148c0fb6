import pytest

from enfilade_engine.kernel import centre_of, net
from enfilade_engine.kernel.events import DiceRolled, Event
from enfilade_engine.rulesets.prophecy import terms as t
from enfilade_engine.rulesets.prophecy.casualties import lose
from enfilade_engine.scenarios import ScenarioError, parse_scenario
from enfilade_engine.scenarios.writing import as_toml
from enfilade_engine.testing import Drill

FIRE_RULES = ("PW-43", "PW-44", "PW-45", "PW-59", "PW-61")


def unit(name, profile="medium-tank", at=None, count=5, **keys):
    """Models in line abreast, an inch apart, with an average officer and regular troops."""
    pieces = {profile: 1 if profile.startswith("over-size") else count}
    usual = {"officer": "average", "experience": "regular", "shape": "line"}
    return {"name": name, "pieces": pieces, "at": at, **usual, **keys}


def area(kind, west, south, width, depth, **keys):
    return {"kind": kind, "rectangle": [west, south, width, depth], **keys}


def plan(red, blue=None, *, red_keys=None, blue_keys=None, options="", rear=False, **keys):
    """`rear` gives each side a second battalion, so that losses do not end the game."""
    red, blue = _listed(red), _listed(unit("far", "infantry", (90, 98)) if blue is None else blue)
    if rear:
        red = [*red, unit("red rear", "infantry", (5, 1), battalion="Rear", company="Rear")]
        blue = [*blue, unit("blue rear", "infantry", (5, 99), battalion="Rear", company="Rear")]
    sides = [
        {"name": "red", "edge": "south", "units": red, **(red_keys or {})},
        {"name": "blue", "edge": "north", "units": blue, **(blue_keys or {})},
    ]
    table, switches = {"width": 100, "depth": 100}, dict.fromkeys(options.split(), True)
    return {
        "ruleset": "prophecy",
        "table": table,
        "first_side": "red",
        "sides": sides,
        "options": switches,
        **keys,
    }


def battle(*forces, dice=None, always=None, **keys):
    """Red plays first. Dice show their highest face: 12 points, a miss and steady morale."""
    return Drill(plan(*forces, **keys), dice=dice, always={"*": [100], **(always or {})})


def duel(firer="medium-tank", target="medium-tank", apart=20, *, a=None, b=None, **keys):
    """Red's `a` faces Blue's `b`, with their mid-points so far apart."""
    red, blue = (
        unit("a", firer, (50, 10), **(a or {})),
        unit("b", target, (50, 10 + apart), **(b or {})),
    )
    return battle(red, blue, **keys)


def mistakes(*forces, **keys):
    with pytest.raises(ScenarioError) as raised:
        parse_scenario(as_toml(plan(*forces, **keys)))
    return str(raised.value)


def scenario(*forces, **keys):
    return parse_scenario(as_toml(plan(*forces, **keys)))


def reach(drill, kind, round_=None):
    """Passes until that decision, which must come in the given round or else in this one."""
    round_ = round_ or drill.state[t.ROUND]
    while (drill.state[t.ROUND], drill.decision.kind) != (round_, kind):
        assert drill.state[t.ROUND] <= round_, f"round {round_} had no {kind} decision"
        drill.default()
    return drill


def begin_round(drill, round_):
    while not drill.game.result and drill.state[t.ROUND] < round_:
        drill.default()
    return drill


def resolve(drill):
    """Finishes the present phase."""
    phase = drill.state.phases_begun
    while not drill.game.result and drill.state.phases_begun == phase:
        drill.default()
    return drill


def order(drill, kind, verb, *faces, **arguments):
    """Gives one order, with the next dice as scripted, and finishes its phase."""
    phase = reach(drill, kind).state.phases_begun
    drill.dice("*", *faces).do(verb, **arguments)
    return resolve(drill) if drill.state.phases_begun == phase else drill


def fire(drill, *faces, firer="a", target="b"):
    return order(drill, "fire", "fire", *faces, unit=firer, target=target)


def shots(drill):
    return [roll for roll in drill.events(DiceRolled) if roll.rule in FIRE_RULES]


def value(drill):
    """The Fire Value of the latest shot."""
    roll = shots(drill)[-1]
    return roll.needed - net(roll.modifiers)


def left(drill, key="b"):
    return len(drill.table.members(drill.unit(key)))


def middle(drill, key="a"):
    return centre_of(piece.at for piece in drill.table.standing(drill.unit(key)))


def present(drill, key):
    return bool(drill.table.standing(drill.unit(key)))


def points(drill, side="red"):
    return drill.unit(f"{side}.battalion.battalion")[t.POINTS]


def wound(drill, key, count):
    victim = drill.unit(key)
    lose(drill.table, victim, drill.table.members(victim)[-count:], "PW-40")
    return drill


def areas(drill, kind):
    return [area for area in drill.state.areas.values() if area.kind == kind]


def offered(drill, verb, **arguments):
    return drill.choices(verb, **arguments) if verb in drill.verbs else []


def targets(drill, firer="a"):
    """Of ordinary fire, in this round."""
    round_ = drill.state[t.ROUND]
    while drill.state[t.ROUND] == round_ and drill.decision.kind != "fire":
        drill.default()
    able = drill.state[t.ROUND] == round_ and firer in offered(drill, "fire")
    return drill.choices("fire", unit=firer) if able else []


def seen_by(drill, side):
    return [event for event in drill.events(Event) if event.seen_by(side)]


def _listed(units):
    return units if isinstance(units, list) else [units]
