"""The Move action, breaking contact and flight."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import pairwise

from enfilade_engine.kernel import (
    Answer,
    Ground,
    OneOf,
    Option,
    Path,
    Piece,
    Point,
    Procedure,
    Refusal,
    Roll,
    Route,
    Slot,
    Unit,
    Verb,
    ask_or_done,
    bearing,
    crossed_by,
    distance,
    edge_point,
    final_heading,
    require_room,
    stop_where_free,
    touching_any,
)
from enfilade_engine.kernel.placement import formation_paths
from enfilade_engine.rulesets.one_page.casualties import hit_infantry
from enfilade_engine.rulesets.one_page.going import (
    TERRAIN_RULES,
    allowance,
    can_stand,
    ground_for,
    keeps_clear,
)
from enfilade_engine.rulesets.one_page.scenario import Battle
from enfilade_engine.rulesets.one_page.terms import MOVE_PIECE
from enfilade_engine.rulesets.one_page.units import is_vehicle, model, passes, training


class Manoeuvre:
    """One action's movement of a unit: at its full allowance, or half to disengage."""

    def __init__(self, table: Battle, unit: Unit, *, halved: bool = False) -> None:
        self.table, self.unit, self._halved = table, unit, halved
        self.movers = [piece for piece in table.standing(unit) if allowance(table, piece)]
        # Settled before anything moves, since one vehicle's move may end another's contact.
        self._breaking_contact = [
            piece.id
            for piece in self.movers
            if is_vehicle(table, piece) and touching_any([piece], table.enemies(piece.side))
        ]

    def in_formation(self, verb: Verb) -> Option:
        """The route is the first figure's. The others keep station as nearly as they can."""

        def slots(answer: Answer) -> Iterator[Slot]:
            yield self._route(self.movers[0], alone=len(self.movers) == 1)

        return Option(verb, slots, rule="OP-10")

    def follow(self, path: Path) -> Procedure[None]:
        table = self.table
        if len(self.movers) == 1:
            paths = [(self.movers[0], path)]
        else:
            paths = formation_paths(
                table, self.movers, path[-1] - path[0], self._going, self._may_stop
            )
        for piece, own_path in paths:
            yield from self._travel(piece, own_path)

    def singly(self) -> Procedure[None]:
        waiting = list(self.movers)

        def slots(answer: Answer) -> Iterator[Slot]:
            yield OneOf("piece", waiting)
            yield self._route(self.table.pieces[answer.one("piece")], alone=True)

        prompt, options = f"Move the figures of {self.unit.name}.", [Option(MOVE_PIECE, slots)]
        while waiting and (
            answer := (
                yield from ask_or_done(self.table, self.unit, "move", prompt, options, rule="OP-10")
            )
        ):
            piece = self.table.pieces[answer.one("piece")]
            waiting.remove(piece)
            yield from self._travel(piece, answer.path("path"))

    def _going(self, piece: Piece) -> tuple[Ground, int]:
        ground = ground_for(self.table, piece, overrunning=piece.id in self._breaking_contact)
        return ground, allowance(self.table, piece) // (2 if self._halved else 1)

    def _may_stop(self, piece: Piece, at: Point) -> bool:
        enemies = self.table.enemies(piece.side)
        clear = keeps_clear(piece, at, bearing(piece.at, at), enemies)
        return clear and can_stand(self.table, piece, at)

    def _route(self, piece: Piece, *, alone: bool) -> Route:
        table, terrain_rule = self.table, TERRAIN_RULES[model(self.table, piece).mobility]

        def check(path: Path) -> None:
            end, facing = path[-1], final_heading(path, piece.facing)
            if not can_stand(table, piece, end):
                raise Refusal("cannot-stop", f"{piece.name} cannot stop there.", terrain_rule)
            if not keeps_clear(piece, end, facing, table.enemies(piece.side)):
                raise Refusal("contact", "Only an assault may end in contact.", "OP-28")
            others = (
                p for p in table.on_table() if p is not piece and (alone or p not in self.movers)
            )
            require_room(piece.footprint(end, facing), others)

        ground, reach = self._going(piece)
        return Route("path", ground, piece.at, reach, check, rule=terrain_rule)

    def _travel(self, piece: Piece, path: Path) -> Procedure[None]:
        self.table.move(piece, path)
        if piece.id in self._breaking_contact:
            yield from _drive_over(self.table, piece, path)


def _drive_over(table: Battle, vehicle: Piece, path: Path) -> Procedure[None]:
    """OP-32."""
    legs = list(pairwise(path))
    for figure in table.enemies(vehicle.side):
        if not is_vehicle(table, figure) and any(
            crossed_by(figure, a, b, vehicle.base.width // 2) for a, b in legs
        ):
            unit = table.units[figure.unit]
            if not passes(
                Roll(table, "OP-32", "to dodge", figure), training(table, unit).expertise
            ):
                yield from hit_infantry(table, unit, [figure], 1, may_suppress=False, rule="OP-32")


def flee(table: Battle, unit: Unit) -> None:
    """OP-09: a double move towards the friendly edge, and off it."""
    edge = table.sides[unit.side].edge
    for piece in table.standing(unit):
        goal = edge_point(table, edge, piece.at)
        path = ground_for(table, piece).head_for(piece.at, goal, 2 * allowance(table, piece))
        if distance(path[-1], goal) <= piece.base.inner_radius and allowance(table, piece):
            table.move(piece, path)
            for leaver in (*table.passengers(piece), piece):
                table.remove(leaver, "routed", "OP-09")
        else:
            table.move(piece, _short_of_others(table, piece, path, table.enemies(piece.side)))


def _short_of_others(table: Battle, piece: Piece, path: Path, enemies: Sequence[Piece]) -> Path:
    def may_stop(piece: Piece, at: Point) -> bool:
        return can_stand(table, piece, at) and keeps_clear(
            piece, at, bearing(piece.at, at), enemies
        )

    return stop_where_free(piece, path, (p for p in table.on_table() if p is not piece), may_stop)
