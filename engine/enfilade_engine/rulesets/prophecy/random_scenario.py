"""Rolling the scenario, its time limit and its terrain."""

from itertools import product

from enfilade_engine.kernel import (
    ONE,
    Point,
    Roll,
    TerrainKind,
    disc,
    events,
    lay_feature,
    modifiers,
    rectangle,
    strip,
)
from enfilade_engine.rulesets.prophecy import terms as t
from enfilade_engine.rulesets.prophecy.charts import Mission
from enfilade_engine.rulesets.prophecy.scenario import Battle

_SCENARIOS: tuple[tuple[Mission, int | None], ...] = (
    ("destroy", None), ("raze", 0), ("raze", 1), ("attack", 0), ("attack", 1),
    ("convoy", 1), ("convoy", 0), ("defectors", 0), ("defectors", 1), ("breakout", None),
)  # fmt: skip
"""By D10: the mission, and whether player A or B attacks, razes, runs the convoy or rescues."""

_FEATURES = (
    None,
    None,
    None,
    t.LIGHT_WOODS,
    t.HEAVY_WOODS,
    t.HILL,
    t.URBAN,
    t.FIELDS,
    t.SCRUB,
    t.ROUGH_GROUND,
)
_PLOTS_ACROSS = 6
_PLOT_DEPTHS = (28, 50, 72)
"""Per cent of the way from one base edge to the other."""


def settle_mission(table: Battle) -> None:
    """PW-110, PW-111."""
    scenario, state, charts = table.scenario, table.state, table.scenario.charts
    mission, attacker = scenario.mission, scenario.attacker
    if mission == "random":
        face = Roll(table, "PW-110", "for the scenario", sides=10).total(
            lambda face: _SCENARIOS[face - 1][0]
        )
        mission, player = _SCENARIOS[face - 1]
        attacker = "" if player is None else scenario.sides[player].id
    table.set(state, t.MISSION, mission)
    table.set(state, t.ATTACKER, attacker)
    if not scenario.turn_limit:
        limit = charts.usual_turn_limit
        if mission == "attack":
            extra = modifiers(("basic time", charts.attack_extra_turns))
            limit = Roll(table, "PW-111", "for the time limit", count=2, modifiers=extra).total()
        table.emit(
            events.TableLaid(
                state.ruleset, state.name, state.width, state.depth, state.length_unit, limit
            )
        )


def roll_terrain(table: Battle) -> None:
    """A roll for each plot of a grid, but for the hamlets and the road that a mission needs."""
    state, mission = table.state, table.state[t.MISSION]
    north_south = table.scenario.sides[0].edge in ("south", "north")
    across, deep = (state.width, state.depth) if north_south else (state.depth, state.width)
    radius = min(across // (4 * _PLOTS_ACROSS), deep // 16)

    def point(along: int, inward: int) -> Point:
        return Point(along, inward) if north_south else Point(inward, along)

    for percent, plot in product(_PLOT_DEPTHS, range(_PLOTS_ACROSS)):
        if percent == _PLOT_DEPTHS[1] and mission in ("raze", "defectors"):
            kind: TerrainKind | None = t.URBAN
        else:
            roll = Roll(table, "PW-110", "for terrain", sides=len(_FEATURES))
            kind = _FEATURES[roll.total() - 1]
        if kind:
            centre = point(across * (2 * plot + 1) // (2 * _PLOTS_ACROSS), deep * percent // 100)
            outline = (
                rectangle(centre, radius * 4 // 3, radius * 4 // 3)
                if kind is t.URBAN
                else disc(centre, radius, 8)
            )
            lay_feature(table, kind, outline)
    if mission == "convoy":
        lay_feature(
            table, t.ROAD, strip((point(across // 2, 0), point(across // 2, deep)), 2 * ONE)
        )
