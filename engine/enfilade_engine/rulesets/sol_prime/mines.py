"""Minefields: laying them face down, and driving into them."""

from collections.abc import Iterator
from functools import partial
from itertools import pairwise

from enfilade_engine.kernel import (
    INWARD,
    ONE,
    Area,
    Choice,
    Command,
    OneOf,
    Option,
    Path,
    Piece,
    Point,
    Procedure,
    Roll,
    Spot,
    ask,
    disc,
    distance,
    distance_to_segment,
    first_where,
    modifiers,
    offset,
    traits,
)
from enfilade_engine.rulesets.sol_prime import terms as t
from enfilade_engine.rulesets.sol_prime.casualties import Harm, harm_chart, inflict
from enfilade_engine.rulesets.sol_prime.scenario import Battle, SolPrimeSide
from enfilade_engine.rulesets.sol_prime.stands import armour, drive, is_infantry

_PROBE = ONE // 10


def counters(table: Battle, kind: str) -> list[Area]:
    return [area for area in table.areas.values() if area.kind == kind]


def centre(counter: Area) -> Point:
    return Point(*map(int, counter[t.CENTRE]))


def lay_minefields(table: Battle, army: SolPrimeSide) -> Procedure[None]:
    """SP-77. The planned ones go down in order of position, which says nothing of strength."""
    for at, strength in sorted((field.at, field.strength) for field in army.minefields if field.at):
        _lay(table, army.id, at, strength)
    in_hand = sorted((field.strength for field in army.minefields if not field.at), reverse=True)
    middle, inward = table.outline.centre, INWARD[army.edge]
    apart = 2 * table.scenario.charts.engineering.mine_radius
    while in_hand:
        strengths = [
            Choice(str(n), f"Strength {n}" if n else "Dummy") for n in dict.fromkeys(in_hand)
        ]
        aside = apart * (len(in_hand) // 2) * (-1) ** len(in_hand)
        hint = table.terrain.clamp(offset(middle, inward, 0, aside))
        slots = [OneOf("strength", strengths), Spot("at", table.outline, hints=[hint])]
        default = Command(t.PLACE_MINEFIELD.name, {"strength": strengths[0].value, "at": hint})
        answer = yield from ask(
            table,
            table.sides[army.id],
            "minefield",
            "Lay a minefield counter.",
            [Option(t.PLACE_MINEFIELD, slots)],
            rule="SP-77",
            default=default,
            secret=True,
        )
        in_hand.remove(int(answer.one("strength")))
        _lay(table, army.id, answer.point("at"), int(answer.one("strength")))


def _lay(table: Battle, side: str, at: Point, strength: int) -> None:
    outline = disc(at, max(_PROBE, table.scenario.charts.engineering.mine_radius), 12)
    number = table.unused_id("area.minefield")
    field = Area(
        id=number,
        name=f"Minefield {number.rpartition('-')[2]}",
        side=side,
        kind=t.MINEFIELD.name,
        outline=outline,
        traits=traits((t.CENTRE, (at.x, at.y))),
    )
    table.set(table.lay(field), t.STRENGTH, strength)


def minefields_along(table: Battle, stand: Piece, path: Path) -> Iterator[tuple[int, Area]]:
    """SP-78: each field that endangers the stand, with how far along the path it is entered."""
    if stand.elevation or drive(table, stand) == "hover":
        return
    radius = table.scenario.charts.engineering.mine_radius
    for field in counters(table, t.MINEFIELD.name):
        middle = centre(field)
        if any(distance_to_segment(middle, a, b) < radius for a, b in pairwise(path)):
            entry = first_where(path, partial(_is_within, middle, radius), _PROBE)
            if entry is not None:
                yield entry, field


def _is_within(middle: Point, radius: int, point: Point) -> bool:
    return distance(middle, point) < radius


def set_down_among_mines(table: Battle, stand: Piece, risked: list[str]) -> Procedure[bool]:
    """SP-78, for a stand unloaded or dropped. Adds to `risked`; true if it strikes a mine."""
    for field in counters(table, t.MINEFIELD.name):
        if _is_within(centre(field), table.scenario.charts.engineering.mine_radius, stand.at):
            risked.append(field.id)
            if (yield from risk_mines(table, stand, field)):
                return True
    return False


def risk_mines(table: Battle, stand: Piece, field: Area) -> Procedure[bool]:
    """SP-78, SP-79. True if the stand strikes a mine."""
    strength = field[t.STRENGTH]
    if not strength:
        table.note("SP-77", f"{field.name} is a dummy.", stand)
        table.lift(field)
        return False
    table.set(field, t.KNOWN_STRENGTH, strength)
    if Roll(table, "SP-78", "to miss the mines", stand).at_least(strength + 1):
        return False
    table.attack(None, "mine", stand, "SP-79")
    protection = 0 if is_infantry(table, stand) else armour(table, stand)
    applied = modifiers(("mine", strength), ("flank armour", -protection))
    chart, unshakeable = harm_chart(table, stand, may_immobilise=True), drive(table, stand) == "jet"
    harm = Roll(table, "SP-79", "for mine damage", stand, modifiers=applied).read(
        lambda net: Harm.NO_EFFECT if unshakeable and chart(net) is Harm.SUPPRESSED else chart(net)
    )
    yield from inflict(table, stand, harm, "SP-79")
    return True
