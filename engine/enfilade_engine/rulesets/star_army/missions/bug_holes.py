"""Where Bugs come from (SA-176 to SA-178)."""

from enfilade_engine.kernel import (
    ONE,
    Area,
    Base,
    Footprint,
    Piece,
    Point,
    Roll,
    Side,
    bearing,
    disc,
    distance,
    divide_up,
    has_room,
    lay_feature,
    modifiers,
    offset,
    spots_around,
    traits,
)
from enfilade_engine.rulesets.star_army import terms as t
from enfilade_engine.rulesets.star_army.battle.dice import MOST_PASSES, pass_dice, roll_off
from enfilade_engine.rulesets.star_army.battle.figures import (
    army_of,
    foes,
    is_figure,
    is_present,
    is_vehicle,
    nearest_to,
)
from enfilade_engine.rulesets.star_army.battle.going import going_of, others_than
from enfilade_engine.rulesets.star_army.battle.lists import man_unit, new_unit
from enfilade_engine.rulesets.star_army.missions.sections import (
    SECTION_NUMBERS,
    next_section,
    section_at,
    section_centre,
)
from enfilade_engine.rulesets.star_army.scenario import Battle, StarArmyUnit


def bug_holes(table: Battle, side: str) -> list[Area]:
    """Those that have Bugs still to come."""
    return [area for area in table.areas.values() if area[t.UNDERGROUND] and area[t.DUG_BY] == side]


def try_for_hole(table: Battle, bugs: Side) -> None:
    level, opened = bugs[t.INVESTMENT], table.state[t.HOLES_OPENED]
    if opened >= level:
        return
    with table.secretly(bugs.id):
        passed = pass_dice(table, "SA-176", "for a Bug Hole", bugs, level)
    if (passed == MOST_PASSES or (passed and opened)) and (at := _where(table, bugs)):
        table.add(table.state, t.HOLES_OPENED)
        swarm = traits((t.DUG_BY, bugs.id), (t.UNDERGROUND, _how_many(table, bugs)))
        lay_feature(table, t.BUG_HOLE, disc(at, ONE, 8), swarm)


def _where(table: Battle, bugs: Side) -> Point | None:
    section: int | None = roll_off(table, "SA-177", "for the section", SECTION_NUMBERS)
    for displaced in (False, True):
        if section is None:
            break
        at = section_centre(table, section)
        if near := [foe for foe in foes(table, bugs.id) if section_at(table, foe.at) == section]:
            foe, apart = (
                nearest_to(at, near),
                ONE * Roll(table, "SA-177", "for how far from the enemy", bugs, 2).total(),
            )
            at = table.terrain.clamp(offset(foe.at, bearing(foe.at, at), apart), ONE)
        closed = table.state[t.SECTIONS][section - 1 : section] == ("closed",)
        if not closed and not any(
            going_of(table, area).impassable for area in table.terrain.at(at)
        ):
            return at
        if not displaced:
            section = next_section(
                table,
                section,
                Roll(table, "SA-177", "for the direction that it shifts", bugs).pick(
                    (0, 90, 180, 270)
                ),
            )
    table.note("SA-177", "The Bug Hole opens somewhere else.")
    return None


def _how_many(table: Battle, bugs: Side) -> int:
    rules = table.scenario.charts.missions
    present = [p for p in table.pieces.values() if p.side != bugs.id and is_present(table, p)]
    figures = sum(
        rules.vehicle_as_figures if is_vehicle(piece) else is_figure(piece) for piece in present
    )
    with table.secretly(bugs.id):
        total = Roll(
            table,
            "SA-178",
            "for how many Bugs",
            bugs,
            modifiers=modifiers(("Investment", bugs[t.INVESTMENT])),
        ).total()
    for_every_two, more = rules.swarms[min(rules.swarms, key=lambda row: abs(row - total))]
    return divide_up(figures * for_every_two, 2) + more


def emerge(table: Battle, bugs: Side) -> list[Piece]:
    """As many as there is room for come out, nearest the enemy first."""
    charts, out = table.scenario.charts, []
    warrior = charts.troops[army_of(table, bugs.id).troops].squad[-1]
    base, most = table.scenario.profiles[warrior].base, charts.organisation.most_bugs
    for hole in bug_holes(table, bugs.id):
        centre, enemies, others = hole.outline.centre, foes(table, bugs.id), others_than(table)
        prey = nearest_to(centre, enemies).at if enemies else centre
        spots = [
            spot
            for spot in sorted(
                spots_around(centre, base.width + ONE // 5, charts.missions.emergence),
                key=lambda spot: distance(spot, prey),
            )
            if table.terrain.holds(spot, base.radius)
            and not any(going_of(table, a).impassable for a in table.terrain.at(spot))
            and has_room(Footprint(spot, Base(base.width + ONE)), others)
        ][: hole[t.UNDERGROUND]]
        table.add(hole, t.UNDERGROUND, -len(spots))
        for first in range(0, len(spots), most):
            unit, places = new_unit(table, bugs.id, "swarm", "squad"), spots[first : first + most]
            man_unit(table, unit, StarArmyUnit(name=unit.name, pieces={warrior: len(places)}))
            for bug, spot in zip(table.members(unit), places, strict=True):
                table.place(bug, spot, bearing(spot, prey))
                out.append(bug)
    return out
