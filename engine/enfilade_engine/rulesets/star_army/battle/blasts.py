"""Blast circles, thrown grenades and lingering fire (SA-060, SA-078 to SA-080)."""

from collections.abc import Sequence

from enfilade_engine.kernel import (
    ONE,
    Piece,
    Point,
    Polygon,
    disc,
    distance,
    gap_to_point,
    lay_feature,
    strip,
    touches,
    towards,
    traits,
)
from enfilade_engine.rulesets.star_army import terms as t
from enfilade_engine.rulesets.star_army.battle.armour import penetrate, spill
from enfilade_engine.rulesets.star_army.battle.damage import Harm
from enfilade_engine.rulesets.star_army.battle.dice import MOST_PASSES, chance, pass_dice
from enfilade_engine.rulesets.star_army.battle.fight import OVERWHELMING
from enfilade_engine.rulesets.star_army.battle.figures import (
    OUT_OF_THE_FIGHT,
    among,
    distinct,
    is_figure,
    is_fit,
    is_marker,
    is_vehicle,
    wears_bta,
)
from enfilade_engine.rulesets.star_army.battle.going import going_of
from enfilade_engine.rulesets.star_army.battle.sight import Sight
from enfilade_engine.rulesets.star_army.battle.weapons import (
    impact_against,
    riders_on,
    weapon_named,
)
from enfilade_engine.rulesets.star_army.charts.weapons import Weapon, impact_on
from enfilade_engine.rulesets.star_army.scenario import Battle


def caught_in(table: Battle, at: Point, diameter: int) -> list[Piece]:
    return [
        p
        for p in table.on_table()
        if not is_marker(p) and p.role != "aircraft" and gap_to_point(p, at) <= diameter // 2
    ]


def figures_caught(table: Battle, at: Point, diameter: int) -> list[Piece]:
    """Tank riders are thrown off into the blast. The badly wounded have suffered enough."""
    caught = caught_in(table, at, diameter)
    thrown = [
        rider
        for hull in caught
        if is_vehicle(hull) and riders_on(table, hull)
        for rider in spill(table, hull)
    ]
    return [p for p in (*caught, *thrown) if is_figure(p) and p[t.STATUS] != OUT_OF_THE_FIGHT]


def explode(
    harm: Harm,
    name: str,
    at: Point,
    source: Piece | None,
    *,
    spared: Sequence[Piece] = (),
    hits_vehicles: bool = False,
) -> None:
    table, weapon = harm.table, weapon_named(harm.table, name)
    rank, victims = (
        harm.fight.charts.shooting.blast_rank if source else OVERWHELMING,
        figures_caught(table, at, weapon.blast),
    )
    if trail := _trail(weapon, at, source):
        on_path = (p for p in table.on_table() if is_figure(p) and is_fit(p) and touches(p, trail))
        victims = distinct([*victims, *(p for p in on_path if p is not source)])
    for figure in victims:
        if among(figure, spared) or _shrugs_off(table, name, figure):
            continue
        if figure[t.PRONE] or _cover_holds(table, weapon, at, figure):
            harm.miss(figure, source, rank, weapon=name, ducks=True)
        else:
            harm.hit(figure, impact_against(table, name, figure), source, rank, weapon=name)
    for vehicle in filter(is_vehicle, caught_in(table, at, weapon.blast) if hits_vehicles else ()):
        penetrate(harm, vehicle, impact_against(table, name, vehicle), source)
    leave_burning(table, name, at, source)


def _shrugs_off(table: Battle, name: str, figure: Piece) -> bool:
    """SA-010."""
    return wears_bta(table, figure) and impact_against(table, name, figure) is None


def _trail(weapon: Weapon, at: Point, source: Piece | None) -> Polygon | None:
    if weapon.path and source and distance(source.at, at) > weapon.blast // 2 + ONE:
        return strip([towards(source.at, at, ONE), at], weapon.path)
    return None


def leave_burning(table: Battle, name: str, at: Point, source: Piece | None) -> None:
    """SA-060."""
    weapon = weapon_named(table, name)
    if not weapon.lingers:
        return
    for outline in filter(None, (disc(at, weapon.blast // 2, 8), _trail(weapon, at, source))):
        lay_feature(table, t.FLAMES, outline, traits((t.WEAPON, name)))


def _cover_holds(table: Battle, weapon: Weapon, at: Point, figure: Piece) -> bool:
    for area, _, _ in table.terrain.along(at, figure.at):
        cover = going_of(table, area).cover
        if cover and not (area.outline.contains(at) and area.outline.contains(figure.at)):
            impact = impact_on(weapon.impacts, area[t.ARMOUR] or cover)
            return not (
                impact and chance(table, "SA-080", "to blast through cover", figure, impact)
            )
    return False


def near_miss(harm: Harm, name: str, at: Point, source: Piece) -> None:
    for figure in caught_in(harm.table, at, weapon_named(harm.table, name).blast):
        if is_figure(figure) and not _shrugs_off(harm.table, name, figure):
            harm.miss(figure, source, harm.fight.charts.shooting.blast_rank, weapon=name)


def throw(harm: Harm, thrower: Piece, name: str, at: Point) -> None:
    table = harm.table
    dropped_over = gap_to_point(thrower, at) <= harm.fight.charts.ranges.dropped_grenade
    passed = pass_dice(table, "SA-078", "to throw", thrower, thrower[t.REP])
    if passed == MOST_PASSES or (passed and (dropped_over or _sees_ground(table, thrower, at))):
        explode(harm, name, at, thrower, hits_vehicles=True)
    elif passed:
        near_miss(harm, name, at, thrower)
    else:
        near = filter(is_fit, figures_caught(table, thrower.at, weapon_named(table, name).blast))
        quick = [p for p in near if pass_dice(table, "SA-078", "to dive clear", p, p[t.REP], 1)]
        for figure in quick:
            table.set(figure, t.PRONE, True)
        explode(harm, name, thrower.at, thrower, spared=quick, hits_vehicles=True)


def _sees_ground(table: Battle, thrower: Piece, at: Point) -> bool:
    """A spot behind cover is out of sight, even where a figure standing on it would not be."""
    sight = Sight(table)
    cover = sight.cover_at(at, thrower.at)
    return sight.sees_spot(thrower, at) and (cover is None or cover.outline.contains(at))
