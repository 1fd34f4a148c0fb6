"""Which weapons a piece can use, on what, and what using them costs."""

from collections.abc import Sequence

from enfilade_engine.kernel import Piece, Point, distance, in_arc, offset, within
from enfilade_engine.rulesets.star_army import terms as t
from enfilade_engine.rulesets.star_army.battle.dice import MOST_PASSES, pass_dice
from enfilade_engine.rulesets.star_army.battle.figures import (
    among,
    is_figure,
    is_retrieving,
    is_up,
    is_vehicle,
    model,
    suit_of,
    troops_of,
)
from enfilade_engine.rulesets.star_army.battle.sight import Approach
from enfilade_engine.rulesets.star_army.charts.weapons import NO_EFFECT, Weapon, impact_on
from enfilade_engine.rulesets.star_army.scenario import Battle

_A_GRENADE = "grenade"


def weapon_named(table: Battle, name: str) -> Weapon:
    return table.scenario.charts.weapons[name]


def carried_weapons(table: Battle, piece: Piece) -> list[str]:
    """A vehicle's main gun comes first, as does a figure's support weapon."""
    kind = model(table, piece)
    if not is_figure(piece):
        return [name for name in (kind.main_gun, *kind.weapons) if name]
    grenade = "" if kind.medic else troops_of(table, piece).grenade
    return [name for name in (piece[t.ASSET], *kind.weapons, grenade) if name]


def crew_of(table: Battle, gunner: Piece) -> list[Piece]:
    """The gunner's nearest comrades, as many as his weapon needs. The first is the loader."""
    wanted, reach = weapon_named(table, gunner[t.ASSET]).crew - 1, table.scenario.charts.ranges.crew
    near = [
        p
        for p in table.standing(table.units[gunner.unit])
        if p is not gunner
        and is_up(p)
        and not p[t.ASSET]
        and not is_retrieving(table, p)
        and within(p, gunner, reach)
    ]
    return sorted(near, key=lambda p: (p[t.RANK], distance(p.at, gunner.at)))[: max(0, wanted)]


def is_loader(table: Battle, figure: Piece) -> bool:
    """SA-064: he does nothing but feed the weapon."""
    emplaced = t.EMPLACED.name
    unit = table.standing(table.units[figure.unit])
    gunners = [p for p in unit if emplaced in p.traits and is_up(p)]
    return any(among(figure, crew_of(table, gunner)[:1]) for gunner in gunners)


def usable_weapons(table: Battle, piece: Piece, *, active: bool) -> list[str]:
    """A launcher that is not readied is usable when active, since it can be readied then."""
    if is_figure(piece) and (is_retrieving(table, piece) or is_loader(table, piece)):
        return []
    loaded = carried_weapons(table, piece)
    for name in map(str, piece[t.EMPTY]):
        if name in loaded:
            loaded.remove(name)
    return [name for name in loaded if _is_usable(table, piece, name, active)]


def _is_usable(table: Battle, piece: Piece, name: str, active: bool) -> bool:
    weapon, fired = weapon_named(table, name), piece[t.FIRED_THIS_TURN]
    ready = ("ready",) if active else ("ready", "for-reactions")
    if name in fired or (weapon.crew and piece[t.EMPLACED] not in ready):
        return False
    if not weapon.grenade:
        return True
    if _A_GRENADE in fired:
        return False
    if piece[t.GRENADE_KIND] == name:
        return piece[t.GRENADE] in ready
    return active and not weapon.thrown and not piece[t.GRENADE]


def has_thrown_this_turn(figure: Piece) -> bool:
    return _A_GRENADE in figure[t.FIRED_THIS_TURN]


def expend(table: Battle, piece: Piece, name: str) -> None:
    """SA-059, SA-076."""
    weapon = weapon_named(table, name)
    if weapon.once_a_turn or weapon.grenade:
        table.set(
            piece,
            t.FIRED_THIS_TURN,
            (*piece[t.FIRED_THIS_TURN], _A_GRENADE if weapon.grenade else name),
        )
    if weapon.grenade:
        table.clear(piece, t.GRENADE, t.GRENADE_KIND)
    if weapon.one_shot and piece[t.ASSET] == name:
        table.clear(piece, t.ASSET)


def ready_grenade(table: Battle, figure: Piece, name: str) -> bool:
    """SA-076. True if it may be used at once."""
    passed = pass_dice(table, "SA-076", "to ready a grenade", figure, figure[t.REP])
    table.set(figure, t.GRENADE, ("when-next-active", "for-reactions", "ready")[passed])
    table.set(figure, t.GRENADE_KIND, name)
    return passed == MOST_PASSES


def range_of(table: Battle, piece: Piece, name: str, target: Piece | None = None) -> int:
    weapon, suit = weapon_named(table, name), suit_of(table, piece)
    if suit and weapon.grenade and weapon.thrown:
        return suit.throw
    return (
        target is not None and not is_figure(target) and weapon.anti_vehicle_range
    ) or weapon.range


def is_main_gun(table: Battle, piece: Piece, name: str) -> bool:
    return model(table, piece).main_gun == name


def reaches(table: Battle, piece: Piece, name: str, target: Piece) -> bool:
    """SA-098: in range and, for a vehicle's weapon, in its arc."""
    if not within(piece, target, range_of(table, piece, name, target)):
        return False
    if not is_vehicle(piece):
        return True
    rules, main = table.scenario.charts.vehicles, is_main_gun(table, piece, name)
    if main and within(piece, target, rules.minimum_range):
        return False
    return in_arc(
        piece.at, piece.facing, rules.main_arc if main else rules.secondary_arc, target.at
    )


def hull_face(vehicle: Piece, seen_from: Point) -> Approach:
    """SA-102: the hull's sides, extended, divide the ground into eight areas."""
    shift = seen_from - vehicle.at
    local = offset(Point(0, 0), -vehicle.facing, shift.y, shift.x)
    half_length = (vehicle.base.depth or vehicle.base.width) // 2
    if local.y >= half_length:
        return "front"
    return "rear" if local.y < -half_length and abs(local.x) < vehicle.base.width // 2 else "flank"


def impact_against(
    table: Battle, name: str, target: Piece, seen_from: Point | None = None
) -> int | None:
    weapon = weapon_named(table, name)
    if is_figure(target):
        return impact_on(weapon.impacts, target[t.ARMOUR])
    rear = is_vehicle(target) and seen_from is not None and hull_face(target, seen_from) == "rear"
    return impact_on(
        weapon.anti_vehicle, target[t.ARMOUR], table.scenario.charts.vehicles.weak_armour * rear
    )


def riders_on(table: Battle, vehicle: Piece) -> list[Piece]:
    """SA-094: those who ride exposed on a tank."""
    return table.passengers(vehicle) if model(table, vehicle).tank_class else []


def weapons_against(table: Battle, piece: Piece, target: Piece, usable: Sequence[str]) -> list[str]:
    """Those that can be fired at the target, leaving sight aside."""
    names = [name for name in usable if reaches(table, piece, name, target)]
    if is_vehicle(target) and not riders_on(table, target):
        return [name for name in names if impact_against(table, name, target, piece.at) is not None]
    return [
        name
        for name in names
        if weapon_named(table, name).impacts != NO_EFFECT or not is_figure(target)
    ]


def is_undergunned(table: Battle, vehicle: Piece, enemy: Piece) -> bool:
    """SA-107."""
    return is_vehicle(enemy) and not any(
        impact_against(table, name, enemy, vehicle.at) for name in carried_weapons(table, vehicle)
    )


def weapon_rank(table: Battle, name: str, dice: int = 0) -> int:
    """SA-063. A structure ranks by the dice that it fired."""
    weapon, rules = weapon_named(table, name), table.scenario.charts.shooting
    return rules.blast_rank if weapon.blast else min(dice or weapon.dice, rules.most_gun_rank)


def answering_rank(table: Battle, figure: Piece, enemies: Sequence[Piece]) -> int:
    """0 if it has nothing loaded that reaches any of them."""
    usable = usable_weapons(table, figure, active=False)
    return max(
        (
            weapon_rank(table, name)
            for name in usable
            if any(reaches(table, figure, name, enemy) for enemy in enemies)
        ),
        default=0,
    )
