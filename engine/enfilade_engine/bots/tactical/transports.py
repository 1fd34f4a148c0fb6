"""When to ride and when to walk."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from enfilade_engine.bots.tactical.plans import Plan
from enfilade_engine.kernel import OBJECTIVE, Answer, Option, Piece, Unit, distance
from enfilade_engine.odds.filling import completions, usual_arguments

if TYPE_CHECKING:
    from enfilade_engine.bots.tactical.doctrine import Doctrine

_NEAR, _FAR = 2, 4
"""In tenths of the table's length."""


def plan_transport(doctrine: Doctrine[Any], option: Option) -> Plan | None:
    """Troops get out near their goal or under fire, and get in when far from both."""
    for answer in completions(option, lambda slot, answer: usual_arguments(slot)):
        pieces = _concerned(doctrine, answer)
        aboard = [piece for piece in pieces if piece.carrier]
        if not aboard and not any(p.role == "infantry" for p in pieces):
            aboard = [passenger for p in pieces for passenger in doctrine.table.passengers(p)]
        body = doctrine.table.pieces[aboard[0].carrier] if aboard else next(iter(pieces), None)
        if body is None or not body.on_table:
            continue
        tenths, risk = _tenths_to_go(doctrine, body), _risk(doctrine, body)
        if (
            (tenths <= _NEAR or risk > doctrine.bails_at)
            if aboard
            else (tenths > _FAR and not risk)
        ):
            return Plan(doctrine.worth(body), answer.command)
    return None


def _concerned(doctrine: Doctrine[Any], answer: Answer) -> list[Piece]:
    names = [n for a in answer.arguments.values() for n in (a if isinstance(a, tuple) else [a])]
    return _pieces_named(doctrine, names) or _pieces_named(doctrine, [doctrine.decision.subject])


def _pieces_named(doctrine: Doctrine[Any], names: list[object]) -> list[Piece]:
    pieces = []
    for name in names:
        named = doctrine.table.state.find(name) if isinstance(name, str) and name else None
        if isinstance(named, Piece):
            pieces.append(named)
        elif isinstance(named, Unit):
            pieces += doctrine.table.members(named)
    return pieces


def _tenths_to_go(doctrine: Doctrine[Any], body: Piece) -> float:
    table = doctrine.table
    goals = [area.outline.centre for area in table.terrain.areas if area.kind == OBJECTIVE.name]
    goals += [enemy.at for enemy in table.enemies(doctrine.side)]
    length = max(table.state.width, table.state.depth)
    return min((distance(body.at, goal) for goal in goals), default=length) * 10 / length


def _risk(doctrine: Doctrine[Any], body: Piece) -> float:
    return max(
        (
            doctrine.harm(
                enemy, body, max(0, distance(enemy.at, body.at) - doctrine.pace(enemy)), 0
            )
            for enemy in doctrine.table.enemies(doctrine.side)
        ),
        default=0,
    )
