"""Placing and moving Possible Enemy Forces (SA-143, SA-144)."""

from msgspec.structs import replace

from enfilade_engine.kernel import (
    ONE,
    Path,
    Piece,
    Point,
    Procedure,
    Roll,
    Side,
    add_piece,
    distance,
    gap,
    has_room,
    inward,
    path_length,
    split_path,
    spots_around,
    stop_where_free,
    traits,
)
from enfilade_engine.rulesets.star_army import terms as t
from enfilade_engine.rulesets.star_army.battle.dice import chance, pass_dice
from enfilade_engine.rulesets.star_army.battle.fight import Fight
from enfilade_engine.rulesets.star_army.battle.figures import (
    foes,
    markers_of,
    nearest_to,
)
from enfilade_engine.rulesets.star_army.battle.going import (
    can_stand,
    ground_for,
    others_than,
    set_down,
    shelters,
)
from enfilade_engine.rulesets.star_army.battle.lists import new_unit
from enfilade_engine.rulesets.star_army.battle.reactions import settle
from enfilade_engine.rulesets.star_army.battle.sight import Sight
from enfilade_engine.rulesets.star_army.missions.sections import (
    from_baseline,
    section_centre,
    section_outline,
)
from enfilade_engine.rulesets.star_army.scenario import Battle

_LEAST_PROGRESS = 2 * ONE


def new_marker(table: Battle, side: Side) -> Piece:
    unit = new_unit(table, side.id, "PEF", "marker")
    rep = Roll(table, "SA-143", "for the PEF's Rep", unit, 2).faces()[-1]
    return add_piece(table, unit, "pef", name=unit.name, starting=traits((t.REP, rep)))


def place_marker(table: Battle, side: Side, section: int | None = None) -> None:
    """Out of the enemy's sight if the section allows, and otherwise in its centre."""
    section = section or Roll(table, "SA-143", "for the PEF's section", side).total()
    marker, centre, sight = new_marker(table, side), section_centre(table, section), Sight(table)
    eyes = [foe.at for foe in foes(table, side.id)] or [
        from_baseline(table, table.opponent(side.id).id, ONE)
    ]
    bounds, others = section_outline(table, section), others_than(table)
    spots = (
        spot
        for spot in spots_around(centre, 3 * ONE // 2, table.state.width // 5)
        if bounds.contains(spot)
    )
    unseen = (
        s
        for s in spots
        if not any(sight.is_open(marker, eye, s) for eye in eyes)
        and can_stand(table, marker, s)
        and has_room(marker.footprint(s), others)
    )
    set_down(table, marker, next(unseen, centre), inward(table, side.id))


def is_spotted(table: Battle, marker: Piece, at: Point | None = None) -> bool:
    sight, ghost = Sight(table), replace(marker, position=at) if at else marker
    return any(
        sight.sees(ghost, foe)
        for foe in (*foes(table, marker.side), *markers_of(table, table.opponent(marker.side).id))
    )


def creep(fight: Fight, marker: Piece, path: Path) -> Procedure[None]:
    """It stops as soon as it is seen."""
    table = fight.table
    for reached in range(ONE, path_length(path), ONE):
        if is_spotted(table, marker, split_path(path, reached)[0][-1]):
            path = split_path(path, reached)[0]
            break
    table.move(marker, stop_where_free(marker, path, others_than(table, marker)))
    yield from fight.meet_markers(fight)
    yield from settle(fight)


def prey_of(table: Battle, marker: Piece) -> Point:
    enemy = table.opponent(marker.side).id
    enemies = foes(table, marker.side) or markers_of(table, enemy)
    return nearest_to(marker.at, enemies).at if enemies else from_baseline(table, enemy, 6 * ONE)


def marker_acts(fight: Fight, marker: Piece) -> Procedure[None]:
    table, rules, ground = fight.table, fight.charts.contacts, ground_for(fight.table, marker)
    prey = prey_of(table, marker)
    passed = pass_dice(table, "SA-144", "for the PEF's move", marker, marker[t.REP])
    others, reach = (
        [other for other in markers_of(table, marker.side) if other is not marker],
        rules.moves[passed],
    )
    if not passed:
        return
    if not chance(
        table,
        "SA-144",
        "to gather" if others else "to split",
        marker,
        (rules.gathers_on if others else rules.splits_on)[passed],
    ):
        sheltered = [
            spot
            for spot in shelters(table, marker.at, reach)
            if distance(spot, prey) <= distance(marker.at, prey) - _LEAST_PROGRESS
            and can_stand(table, marker, spot)
        ]
        goal = min(sheltered, key=lambda spot: distance(spot, prey), default=prey)
        yield from creep(fight, marker, ground.head_for(marker.at, goal, reach))
    elif others:
        other = nearest_to(marker.at, others)
        yield from creep(
            fight,
            marker,
            ground.head_for(
                marker.at, other.at, max(0, min(reach, gap(marker, other) - rules.gathers_to))
            ),
        )
    else:
        set_down(table, new_marker(table, table.sides[marker.side]), marker.at)
        yield from creep(fight, marker, (marker.at,))
