"""Duel: each turn, every figure either moves or shoots."""

from collections.abc import Iterator
from importlib.resources import files

from duel import terms
from enfilade_engine import kernel as k

RULES = {"DU-1": "Each figure acts once a turn", "DU-2": "Moving", "DU-3": "Shooting"}
VOCABULARY = k.Vocabulary.of(RULES, terms)


class Charts(k.Plan, frozen=True, kw_only=True):
    move: k.Length = 4 * k.ONE
    range: k.Length = 10 * k.ONE
    to_hit: k.Count = 5


class DuelScenario(k.Scenario, frozen=True, kw_only=True):
    charts: Charts = Charts()


Battle = k.Table[DuelScenario]


def set_up(table: Battle) -> k.Procedure[None]:
    for area in table.scenario.terrain:
        k.lay_planned_area(table, area, VOCABULARY)
    for side in table.scenario.sides:
        for plan in side.units:
            unit = k.enlist(table, side, plan)
            if not k.place_as_planned(table, unit, plan, spacing=k.ONE):
                zone = k.deployment_zone(table, side, 3 * k.ONE)
                yield from k.deploy(table, unit, zone, rule="", spacing=k.ONE)
    table.begin_phase("action", turn=1)


def next_step(table: Battle) -> k.Procedure[None]:
    left = {side: len(table.friends(side)) * k.ONE for side in table.sides}
    waiting = [figure for figure in table.on_table() if not figure[terms.ACTED]]
    if not all(left.values()) or (not waiting and table.state.turn >= table.state.turn_limit):
        table.end_game(k.leaders(left), "survivors", left)
    elif waiting:
        yield from act(table, waiting[0])
    else:
        table.clear(table.pieces.values(), terms.ACTED)
        table.begin_phase("action", turn=table.state.turn + 1)


def act(table: Battle, figure: k.Piece) -> k.Procedure[None]:
    charts = table.scenario.charts

    def route(answer: k.Answer) -> Iterator[k.Slot]:
        ground = k.Ground(table.terrain, rate=lambda rocks: None if rocks else 1)
        yield k.Route("path", ground, figure.at, charts.move)

    def fire(on: Battle, answer: k.Answer) -> None:
        shoot(on, on.pieces[figure.id], on.pieces[answer.one("target")])

    options = [k.Option(terms.MOVE, route, rule="DU-2")]
    if targets := [
        enemy
        for enemy in table.enemies(figure.side)
        if k.within(figure, enemy, charts.range)
        and table.terrain.clear(figure.at, enemy.at, blocks=lambda rock: True)
    ]:
        options.append(k.Option(terms.SHOOT, [k.OneOf("target", targets)], rule="DU-3", trial=fire))
    answer = yield from k.ask_or_done(
        table, figure, "act", f"{figure.name} acts.", options, rule="DU-1"
    )
    if answer and answer.verb is terms.MOVE:
        table.move(figure, answer.path("path"))
    elif answer:
        fire(table, answer)
    table.set(figure, terms.ACTED, True)


def shoot(table: Battle, firer: k.Piece, target: k.Piece) -> None:
    table.attack(firer, "pistol", target, "DU-3")
    if k.Roll(table, "DU-3", "to hit", firer).at_least(table.scenario.charts.to_hit):
        table.remove(target, "killed", "DU-3")


RULESET = k.Ruleset(
    name="duel",
    title="Duel",
    credit="An example from Enfilade's manual.",
    revision=1,
    length_unit="in",
    vocabulary=VOCABULARY,
    scenario_type=DuelScenario,
    profiles={"duellist": k.Profile(name="Duellist", points=k.ONE)},
    scenarios=files(__name__) / "scenarios",
    set_up=set_up,
    next_step=next_step,
)
