"""Bunkers and buildings. An area is the fabric; a piece stands for whoever holds it."""

from collections.abc import Callable, Sequence
from functools import partial

from enfilade_engine.kernel import (
    TOUCHING,
    Area,
    Piece,
    Point,
    Polygon,
    Unit,
    add_piece,
    bearing,
    divide_up,
    inward,
    offset,
    rectangle,
    traits,
)
from enfilade_engine.rulesets.star_army import terms as t
from enfilade_engine.rulesets.star_army.battle.damage import Harm, Wound, recover_gravely
from enfilade_engine.rulesets.star_army.battle.dice import look_up, pass_dice
from enfilade_engine.rulesets.star_army.battle.figures import army_of, is_fit, is_structure
from enfilade_engine.rulesets.star_army.battle.going import set_down
from enfilade_engine.rulesets.star_army.battle.weapons import carried_weapons, weapon_named
from enfilade_engine.rulesets.star_army.scenario import Battle


def raise_structure(
    table: Battle,
    design: str,
    outline: Polygon,
    owner: str,
    *,
    name: str = "",
    key: str = "",
    firepower: int = 0,
    armour: str | None = None,
) -> Area:
    """SA-111, SA-112. `owner` is empty for a building that is only terrain."""
    kind, rules = table.scenario.profiles[design], table.scenario.charts.structures
    world = table.sides[owner][t.WORLD] if owner else ""
    shifts = (
        ("bunker", rules.bunker_bonus * kind.bunker),
        ("controlled world", rules.controlling_bonus * (world == "controlling")),
        ("contested world", rules.contesting_bonus * (world == "contesting")),
        ("army", army_of(table, owner).structure_bonus if owner else 0),
    )
    size = min(rules.firepower, key=lambda rep: abs(rep - kind.rep))
    firepower = firepower or look_up(
        table, "SA-112", "for Firepower Value", None, rules.firepower[size], *shifts
    )
    armour = armour or look_up(
        table, "SA-112", "for Armour Value", None, rules.armour[size], *shifts
    )
    entrance = _entrance(table, outline, owner) if kind.bunker and owner else t.ENTRANCE.default
    terrain = t.BUNKER if kind.bunker else t.BUILDING
    fabric = traits(
        (t.DESIGN, design), (t.FIREPOWER, firepower), (t.ARMOUR, armour), (t.ENTRANCE, entrance)
    )
    return table.lay(
        Area(
            id=key or table.unused_id(f"area.{terrain.name}"),
            name=name or kind.name,
            kind=terrain.name,
            outline=outline,
            traits=fabric,
        )
    )


def _entrance(table: Battle, outline: Polygon, owner: str) -> int:
    for area in table.areas.values():
        if area.kind == t.DEFENSIVE_POSITION.name and area.outline.gap_to(outline) <= TOUCHING:
            return _face_towards(outline.centre, area.outline.nearest_edge_point(outline.centre))
    return (inward(table, owner) + 180) % 360


def _face_towards(centre: Point, point: Point) -> int:
    return (bearing(centre, point) + 45) // 90 * 90 % 360


def roll_building(table: Battle, rule: str) -> str:
    size = look_up(table, rule, "for its size", None, table.scenario.charts.structures.sizes)
    return f"{size}-building"


def outline_for(table: Battle, design: str, at: Point) -> Polygon:
    base = table.scenario.profiles[design].base
    return rectangle(at, base.width, base.depth or base.width)


def hold_structure(table: Battle, area: Area, unit: Unit, *, garrisoned: bool) -> Piece:
    kind = table.scenario.profiles[area[t.DESIGN]]
    starting = traits(
        (t.REP, kind.rep),
        (t.ARMOUR, area[t.ARMOUR]),
        (t.SITE, area.id),
        (t.GARRISON, area[t.FIREPOWER] * garrisoned),
    )
    piece = add_piece(table, unit, area[t.DESIGN], name=area.name, starting=starting)
    table.place(piece, area.outline.centre, 0)
    return piece


def holder_of(table: Battle, area: Area) -> Piece | None:
    return next(
        (
            p
            for p in table.pieces.values()
            if is_structure(p) and p.on_table and p[t.SITE] == area.id
        ),
        None,
    )


def doorway(area: Area, near: Point) -> Point:
    """Just outside a bunker's entrance, or a building's nearest wall."""
    outline = area.outline
    if area[t.ENTRANCE] >= 0:
        west, south, east, north = outline.box
        half = (east - west if area[t.ENTRANCE] % 180 else north - south) // 2
        return offset(outline.centre, area[t.ENTRANCE], half + 600)
    wall = outline.nearest_edge_point(near)
    return offset(wall, _face_towards(outline.centre, wall), 600)


def _strength(table: Battle, structure: Piece) -> int:
    inside = (p for p in table.passengers(structure) if is_fit(p))
    return structure[t.GARRISON] + sum(
        max((weapon_named(table, name).dice for name in carried_weapons(table, figure)), default=0)
        for figure in inside
    )


def firepower_of(table: Battle, structure: Piece) -> int:
    """SA-120: surplus occupants add no fire, but they soak up damage."""
    area = table.areas[structure[t.SITE]]
    return max(0, min(area[t.FIREPOWER], _strength(table, structure) - area[t.DAMAGE]))


def has_aperture(table: Battle, structure: Piece, towards: Point) -> bool:
    return _face_towards(structure.at, towards) not in table.areas[structure[t.SITE]][t.BLIND_FACES]


def can_fire_towards(table: Battle, structure: Piece, at: Point) -> bool:
    manned = not structure[t.SUPPRESSED] and firepower_of(table, structure) > 0
    return manned and has_aperture(table, structure, at)


def share_dice(table: Battle, dice: int, groups: int) -> list[int]:
    """SA-113: the dice for each target group, largest first."""
    rules = table.scenario.charts.structures
    left = share = min(dice, rules.most_dice)
    groups, shares = min(groups, rules.most_groups), []
    for place in range(groups):
        share = left if place and place == groups - 1 else min(left, divide_up(share, 2))
        shares.append(share)
        left -= share
    return shares


def suppress(harm: Harm, structure: Piece, dice: int, shooters: Sequence[Piece]) -> None:
    """SA-115."""
    table = harm.table
    firepower = firepower_of(table, structure)
    if dice < firepower:
        table.note("SA-115", f"{dice} dice are too few to trouble it.", structure)
    elif not structure[t.SUPPRESSED]:
        passed = pass_dice(table, "SA-115", "against suppression", structure, structure[t.REP])
        if passed == 0 or (passed == 1 and dice >= 2 * firepower):
            table.set(structure, t.SUPPRESSED, True)
        else:
            harm.alarm.add(structure, "received-fire", shooters)


def reduce_structure(harm: Harm, area: Area, impact: int, source: Piece | None) -> None:
    """SA-117, SA-118."""
    table, holder = harm.table, holder_of(harm.table, area)
    table.add(area, t.DAMAGE, impact)
    if area[t.DAMAGE] >= (_strength(table, holder) if holder else area[t.FIREPOWER]):
        survivable = table.scenario.options.occupants_may_survive
        demolish(
            harm,
            area,
            partial(recover_gravely, table) if survivable else lambda _: Wound.DEAD,
            source,
            "SA-117",
        )


def demolish(
    harm: Harm, area: Area, fate: Callable[[Piece], Wound], source: Piece | None, rule: str
) -> None:
    table, holder = harm.table, holder_of(harm.table, area)
    feigning = (
        holder is not None
        and table.scenario.charts.troops[army_of(table, holder.side).troops].feigns_death
    )
    ruin = traits((t.UNCHECKED, feigning), (t.DUG_BY, holder.side if holder and feigning else ""))
    table.lay(
        Area(
            id=area.id,
            name=f"Ruins of {area.name}",
            kind=t.ROCKS.name,
            outline=area.outline,
            traits=ruin,
        )
    )
    if holder:
        inside = table.passengers(holder)
        table.remove(holder, "destroyed", rule)
        for figure in inside:
            set_down(table, figure, holder.at)
            harm.wound(figure, fate(figure), source)


def leave_structure(table: Battle, structure: Piece) -> None:
    """An empty building is nobody's."""
    if is_structure(structure) and not structure[t.GARRISON] and not table.passengers(structure):
        table.remove(structure, "vacated", "SA-120")
