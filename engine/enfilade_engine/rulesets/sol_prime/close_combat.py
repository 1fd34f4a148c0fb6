"""Close combat, and attaching infantry to vehicles."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from enum import Enum

from enfilade_engine.kernel import (
    Answer,
    Choice,
    Estimate,
    Modifier,
    OneOf,
    Option,
    Path,
    Piece,
    Procedure,
    Roll,
    Slot,
    in_contact,
    modifiers,
    net,
)
from enfilade_engine.rulesets.sol_prime import terms as t
from enfilade_engine.rulesets.sol_prime.activation import Activation
from enfilade_engine.rulesets.sol_prime.blasts import blast
from enfilade_engine.rulesets.sol_prime.casualties import Harm
from enfilade_engine.rulesets.sol_prime.charges import route_to, way_to, within_reach
from enfilade_engine.rulesets.sol_prime.cover import cover_from
from enfilade_engine.rulesets.sol_prime.engineers import offer_demolition
from enfilade_engine.rulesets.sol_prime.firing import one_of
from enfilade_engine.rulesets.sol_prime.nerve import dares_move
from enfilade_engine.rulesets.sol_prime.scenario import Battle
from enfilade_engine.rulesets.sol_prime.sight import seen_by_side
from enfilade_engine.rulesets.sol_prime.stands import (
    adjacent,
    armour,
    escorts,
    is_infantry,
    is_vehicle,
    outer_shell,
    platoon_of,
    profile,
)
from enfilade_engine.rulesets.sol_prime.travel import travel

_ALONE = Choice("none", "Nobody")


def assault_option(activation: Activation) -> Option | None:
    table = activation.table
    found: dict[tuple[str, str], Path | None] = {}

    def way(stand: Piece, target: Piece) -> Path | None:
        if (stand.id, target.id) not in found:
            found[stand.id, target.id] = way_to(activation, stand, target)
        return found[stand.id, target.id]

    def quarries(stand: Piece) -> Iterator[Piece]:
        return (
            enemy
            for enemy in within_reach(activation, stand)
            if way(stand, enemy) and _may_attack(activation, stand, enemy)
        )

    def slots(stand: Piece, answer: Answer) -> Iterator[Slot]:
        yield one_of("target", list(quarries(stand)), rule="SP-51")
        target = activation.named(answer, "target")
        yield route_to(activation, "path", stand, target, way(stand, target))
        first = [stand.footprint(answer.path("path")[-1])]
        partners = {
            other.id: path
            for other in activation.stands
            if other.id != stand.id
            and (is_infantry(table, other) or is_infantry(table, stand))
            and any(enemy.id == target.id for enemy in quarries(other))
            and (path := way_to(activation, other, target, first))
        }
        if partners:
            yield OneOf(
                "partner",
                [_ALONE, *(table.pieces[key] for key in partners)],
                rule="SP-48",
                default=_ALONE.value,
            )
            if answer.one("partner") in partners:
                partner = activation.named(answer, "partner")
                yield route_to(
                    activation, "partner_path", partner, target, partners[partner.id], first
                )
                best = max((stand, partner), key=lambda one: net(_modifiers(table, one)))
                yield OneOf(
                    "lead", [stand, partner], label="Whose modifiers count", default=best.id
                )

    def estimate(answer: Answer) -> Estimate:
        attackers, target = _attackers(table, answer), activation.named(answer, "target")
        against = net(_modifiers(table, target, against=attackers[0]))
        return Estimate(
            modifiers=_modifiers(table, attackers[0], paired=len(attackers) > 1),
            summary=f"A D6 each; the defender adds {against}",
        )

    def trial(on: Battle, answer: Answer) -> Procedure[None]:
        return fight(on, _attackers(on, answer), on.pieces[answer.one("target")])

    return activation.option(
        t.ASSAULT,
        "SP-48",
        lambda stand: any(quarries(stand)),
        slots,
        estimate=estimate,
        trial=trial,
        assumes="The attackers pass any morale test, and reach contact through any Overwatch fire.",
    )


def assault(activation: Activation, answer: Answer) -> Procedure[None]:
    table, target = activation.table, activation.named(answer, "target")
    charges = [(activation.named(answer), answer.path("path"))]
    if "partner_path" in answer.arguments:
        charges.append((activation.named(answer, "partner"), answer.path("partner_path")))
    if not all(dares_move(activation, stand, path) for stand, path in charges):
        return
    for stand, _ in charges:
        activation.look_around(stand)
    for stand, path in charges:
        if stand.on_table:
            table.clear([stand, *escorts(table, stand)], t.ESCORTING)
            yield from travel(activation, stand, path, activation.ground(stand))
    arrived = [
        s
        for s in _attackers(table, answer)
        if s.on_table and target.on_table and in_contact(s, outer_shell(table, target))
    ]
    if arrived:
        activation.assaulted.append(target.id)
        for stand in arrived:
            table.clear(stand, t.OVERWATCH)
            progress = activation[stand]
            progress.fought, progress.halted, progress.front = True, False, None
        yield from fight(table, arrived, target)
    for stand, _ in charges:
        yield from offer_demolition(activation, stand)


def fight(table: Battle, attackers: Sequence[Piece], defender: Piece) -> Procedure[None]:
    """SP-49. The first attacker's modifiers count."""
    lead = attackers[0]
    table.attack(lead, "close-combat", defender, "SP-49")

    def throw(attacking: Sequence[Modifier], defending: Sequence[Modifier]) -> _Verdict:
        attack = Roll(table, "SP-49", "to attack", lead, modifiers=attacking).total()
        return Roll(table, "SP-49", "to defend", defender, modifiers=defending).read(
            lambda total: _Verdict.of(attack - total)
        )

    verdict = throw(
        _modifiers(table, lead, paired=len(attackers) > 1),
        _modifiers(table, defender, against=lead),
    )
    if verdict is _Verdict.TIE:
        verdict = throw((), ())
    if verdict is _Verdict.TIE:
        verdict = _throw_without_a_tie(table, lead, defender)
    for loser in [defender] if verdict is _Verdict.DEFENDER_LOSES else attackers:
        yield from blast(table, loser, Harm.DESTROYED, "SP-49")


def _throw_without_a_tie(table: Battle, attacker: Piece, defender: Piece) -> _Verdict:
    """Throwing until plain dice differ leaves the defender five equally likely faces."""
    attack = Roll(table, "SP-49", "to attack", attacker).total()
    return Roll(table, "SP-49", "to defend, on the faces that do not tie", defender, sides=5).read(
        lambda face: _Verdict.DEFENDER_LOSES if face < attack else _Verdict.ATTACKER_LOSES
    )


class _Verdict(Enum):
    ATTACKER_LOSES = -1
    TIE = 0
    DEFENDER_LOSES = 1

    @classmethod
    def of(cls, margin: int) -> _Verdict:
        return cls((margin > 0) - (margin < 0))


def _modifiers(
    table: Battle, stand: Piece, *, paired: bool = False, against: Piece | None = None
) -> tuple[Modifier, ...]:
    """SP-50. A defender is given the attacker that it fights `against`."""
    charts, chart = table.scenario.charts, table.scenario.charts.close_combat
    cover = cover_from(table, against, stand)[1] if against and is_infantry(table, stand) else 0
    return modifiers(
        ("armour", armour(table, stand)),
        ("morale", charts.grades[platoon_of(table, stand)[t.MORALE]].close_combat),
        ("leader", chart.leader * bool(stand[t.LEADERS])),
        ("engineer", chart.engineer * profile(table, stand).engineer),
        ("two attackers", chart.two_attackers * paired),
        ("cover", min(cover, chart.best_cover)),
    )


def _attackers(table: Battle, answer: Answer) -> list[Piece]:
    keys = [answer.one(slot) for slot in ("lead", "piece", "partner") if slot in answer.arguments]
    return [table.pieces[key] for key in dict.fromkeys(keys) if key != _ALONE.value]


def _may_attack(activation: Activation, stand: Piece, target: Piece) -> bool:
    """SP-51, SP-53."""
    table, sighted = activation.table, activation[stand].sighted
    if is_infantry(table, stand) and any(
        e.id not in activation.assaulted for e in escorts(table, target)
    ):
        return False
    return seen_by_side(table, stand.side, target) if sighted is None else target.id in sighted


def vehicles_to_escort(table: Battle, stand: Piece) -> list[Piece]:
    """SP-52."""
    if not is_infantry(table, stand) or stand[t.INSIDE]:
        return []
    most = table.scenario.charts.close_combat.escorts
    return [
        friend
        for friend in table.friends(stand.side)
        if is_vehicle(table, friend)
        and friend.id != stand[t.ESCORTING]
        and adjacent(table, stand, friend)
        and len(escorts(table, friend)) < most
    ]


def attach_option(activation: Activation) -> Option | None:
    table = activation.table
    return activation.option(
        t.ATTACH,
        "SP-52",
        lambda stand: vehicles_to_escort(table, stand),
        lambda stand, answer: [one_of("vehicle", vehicles_to_escort(table, stand))],
    )


def attach(activation: Activation, answer: Answer) -> None:
    activation.table.set(activation.named(answer), t.ESCORTING, answer.one("vehicle"))
