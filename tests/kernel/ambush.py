"""A toy ruleset with an interrupt and a secret: Red walks, and a hidden Blue may shoot."""

from dataclasses import replace

from enfilade_engine import Game, get_ruleset
from enfilade_engine import kernel as k
from enfilade_engine.kernel.dice import secret_from_seed
from enfilade_engine.kernel.geometry.paths import steps_along

WALK, SHOOT = k.Verb("walk", "Walk", "move"), k.Verb("shoot", "Shoot", "attack")
WOUNDS, PLAN = k.counter("wounds", "Wounds"), k.counter("plan", "Plan", secret=True)


def rules(*, needs=4, lair=9000, plan=1, revision=1, fail=False):
    def set_up(table):
        for side in table.scenario.sides:
            unit = k.enlist(table, side, side.units[0], hidden=side.id == "blue")
            table.place(table.members(unit)[0], k.Point(lair if unit.hidden else 0, 0))
        table.set(table.sides["blue"], PLAN, plan)
        yield from ()

    def next_step(table):
        walker, sniper = table.pieces["walker.1"], table.pieces["sniper.1"]
        table.begin_phase("walk", turn=table.state.turn + 1)
        route = k.Route("path", k.Ground(table.terrain), walker.at, 3000)
        answer = yield from k.ask_or_done(
            table, walker, "walk", "Walk?", [k.Option(WALK, [route])], rule="T-1"
        )
        if answer is None:
            table.end_game(["red"], "rested")
        with table.action("walk", walker):
            for step in steps_along(answer.path("path"), 1000):
                table.move(walker, step)
                trigger, options = k.Trigger("move", walker.id), [k.Option(SHOOT)]
                if (
                    yield from k.offer_reaction(
                        table, sniper, "ambush", "Shoot?", options, rule="T-2", trigger=trigger
                    )
                ):
                    table.reveal(sniper)
                    with table.action("shoot", sniper):
                        table.add(
                            walker, WOUNDS, k.Roll(table, "T-2", "to hit", sniper).at_least(needs)
                        )
                    if fail:
                        raise ZeroDivisionError

    base = get_ruleset("one-page")
    return replace(
        base,
        name="ambush",
        revision=revision,
        scenario_type=k.Scenario,
        set_up=set_up,
        next_step=next_step,
    )


def ambush(**changes):
    sides = tuple(
        k.SidePlan(name=side, edge="south", units=(k.UnitPlan(name=unit, pieces={"figure": 1}),))
        for side, unit in (("red", "walker"), ("blue", "sniper"))
    )
    table = k.TablePlan(width=20_000, depth=20_000)
    scenario = k.Scenario(
        ruleset="ambush", table=table, sides=sides, profiles={"figure": k.Profile()}
    )
    game = Game.create(rules(**changes), scenario, secret_from_seed(1))
    game.start()
    return game


def do(game, verb, **arguments):
    return game.submit(k.Command(verb, arguments))
