"""What a piece is, and the state that it is in."""

from collections.abc import Callable, Iterable, Sequence
from itertools import product
from typing import TypeVar

from enfilade_engine.kernel import Piece, Point, Unit, centre_of, distance
from enfilade_engine.rulesets.star_army import terms as t
from enfilade_engine.rulesets.star_army.charts.armies import Army, Attribute, Suit, Troops
from enfilade_engine.rulesets.star_army.charts.sheets import Sheet
from enfilade_engine.rulesets.star_army.profiles import Model
from enfilade_engine.rulesets.star_army.scenario import Battle

_K = TypeVar("_K")
STUNNED, OUT_OF_THE_FIGHT, PATCHED_UP = "stunned", "out-of-the-fight", "patched-up"
SOLDIER, ASSISTANT, SQUAD_LEADER, PLATOON_LEADER, COMPANY_COMMANDER = range(5)
_COMBATANTS = ("infantry", "vehicle", "structure")


def model(table: Battle, piece: Piece) -> Model:
    return table.scenario.profiles[piece.profile]


def troops_of(table: Battle, piece: Piece) -> Troops:
    return table.scenario.charts.troops[table.scenario.profiles[piece.profile].troops]


def army_of(table: Battle, side: str) -> Army:
    return table.scenario.charts.armies[table.scenario.side_plan(side).army]


def sheet_of(table: Battle, piece: Piece) -> Sheet:
    charts = table.scenario.charts
    owner = (
        charts.troops[army_of(table, piece.side).troops]
        if is_structure(piece)
        else troops_of(table, piece)
    )
    return charts.sheets[owner.sheet]


def is_figure(piece: Piece) -> bool:
    return piece.role == "infantry"


def is_vehicle(piece: Piece) -> bool:
    return piece.role == "vehicle"


def is_structure(piece: Piece) -> bool:
    return piece.role == "structure"


def is_marker(piece: Piece) -> bool:
    return piece.role == "marker"


def is_bug(table: Battle, piece: Piece) -> bool:
    return troops_of(table, piece).bug


def is_bug_side(table: Battle, side: str) -> bool:
    return table.scenario.charts.troops[army_of(table, side).troops].bug


def is_played(table: Battle, side: str) -> bool:
    return bool(table.sides[side].seats)


def has_attribute(table: Battle, piece: Piece, attribute: Attribute) -> bool:
    """SA-018, SA-019."""
    return (
        table.scenario.options.special_attributes
        and is_figure(piece)
        and attribute in troops_of(table, piece).attributes
    )


def fears(table: Battle, piece: Piece, enemy: Piece) -> bool:
    """SA-021."""
    return has_attribute(table, enemy, "terror") and has_attribute(table, piece, "fear")


def suit_of(table: Battle, piece: Piece) -> Suit | None:
    """SA-011, SA-012: the package that powered armour brings."""
    powered = is_figure(piece) and troops_of(table, piece).powered
    return table.scenario.charts.suits.get(piece[t.ARMOUR]) if powered else None


def wears_bta(table: Battle, piece: Piece) -> bool:
    suit = suit_of(table, piece)
    return suit is not None and suit.sealed


def normal_move(table: Battle, figure: Piece) -> int:
    troops = troops_of(table, figure)
    by_attribute = not troops.powered and (
        "fast" in troops.attributes or "slow" in troops.attributes
    )
    if by_attribute and not table.scenario.options.special_attributes:
        return table.scenario.charts.ranges.plain_move
    return troops.move


def is_fit(piece: Piece) -> bool:
    return not piece.removed and t.STATUS.name not in piece.traits


def is_up(piece: Piece) -> bool:
    """On the table and able to fight."""
    return piece.position is not None and not piece.removed and t.STATUS.name not in piece.traits


def is_retrieving(table: Battle, figure: Piece) -> bool:
    return bool(figure[t.CARRYING]) or model(table, figure).medic


def upright(table: Battle) -> list[Piece]:
    """Everything that `is_up`."""
    status = t.STATUS.name
    return [piece for piece in table.on_table() if status not in piece.traits]


def fighters(table: Battle, side: str) -> list[Piece]:
    status = t.STATUS.name
    return [p for p in table.friends(side) if p.role in _COMBATANTS and status not in p.traits]


def foes(table: Battle, side: str) -> list[Piece]:
    return fighters(table, table.opponent(side).id)


def markers_of(table: Battle, side: str) -> list[Piece]:
    return [piece for piece in table.friends(side) if piece.role == "marker"]


def whereabouts(table: Battle, piece: Piece) -> Piece:
    """The piece itself, or whatever carries it."""
    while piece.carrier:
        piece = table.pieces[piece.carrier]
    return piece


def is_present(table: Battle, piece: Piece) -> bool:
    """In this battle: on the table, aboard something that is, or in the air."""
    root = whereabouts(table, piece)
    return (
        not piece.removed
        and not root.removed
        and (root.position is not None or root.role == "aircraft")
    )


def head_count(table: Battle, side: str) -> int:
    return sum(
        p.side == side and p.role in _COMBATANTS and is_fit(p) and is_present(table, p)
        for p in table.pieces.values()
    )


def fighting_strength(table: Battle, unit: Unit) -> int:
    """Stunned figures still count; medics never do."""
    return sum(
        p[t.STATUS] != OUT_OF_THE_FIGHT and not model(table, p).medic and not is_prisoner(table, p)
        for p in table.members(unit)
    )


def is_prisoner(table: Battle, figure: Piece) -> bool:
    return bool(figure.carrier) and table.pieces[figure.carrier].side != figure.side


def in_melee(table: Battle, figure: Piece) -> bool:
    bout = figure[t.MELEE]
    return bool(bout) and any(foe[t.MELEE] == bout for foe in foes(table, figure.side))


def nearest_to(at: Point, pieces: Iterable[Piece]) -> Piece:
    return min(pieces, key=lambda piece: distance(at, piece.at))


def closest_pair(ours: Sequence[Piece], theirs: Sequence[Piece]) -> tuple[Piece, Piece]:
    return min(product(ours, theirs), key=lambda pair: distance(pair[0].at, pair[1].at))


def middle_of(pieces: Iterable[Piece]) -> Point:
    return centre_of(piece.at for piece in pieces)


def distinct(pieces: Iterable[Piece]) -> list[Piece]:
    return list({piece.id: piece for piece in pieces}.values())


def among(piece: Piece, pieces: Iterable[Piece]) -> bool:
    return any(piece is other for other in pieces)


def sorted_into(pieces: Iterable[Piece], key: Callable[[Piece], _K]) -> list[list[Piece]]:
    heaps: dict[_K, list[Piece]] = {}
    for piece in pieces:
        heaps.setdefault(key(piece), []).append(piece)
    return list(heaps.values())


def named_pieces(table: Battle, ids: Iterable[int | str]) -> list[Piece]:
    return [table.pieces[str(key)] for key in ids]


def take_off(table: Battle, piece: Piece, cause: str, rule: str) -> None:
    """Removes a piece that leaves in one piece, with whoever it carries."""
    for passenger in table.passengers(piece):
        wounded = passenger[t.STATUS] == OUT_OF_THE_FIGHT
        fate = "captured" if passenger.side != piece.side else "carried-off" if wounded else cause
        take_off(table, passenger, fate, rule)
    table.remove(piece, cause, rule)
