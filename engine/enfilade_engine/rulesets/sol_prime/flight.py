"""Fighters, bombers and transports: a straight run with attacks and drops on the way."""

from __future__ import annotations

from collections.abc import Iterator

from msgspec.structs import replace

from enfilade_engine.kernel import (
    INWARD,
    ONE,
    Answer,
    Estimate,
    Facing,
    Number,
    OneOf,
    Option,
    Piece,
    Point,
    Procedure,
    Refusal,
    Roll,
    Slot,
    Spot,
    Unit,
    ask_or_done,
    distance,
    distance_to_segment,
    divide_up,
    offset,
)
from enfilade_engine.rulesets.sol_prime import terms as t
from enfilade_engine.rulesets.sol_prime.air_support import may_fly_in, required_edge
from enfilade_engine.rulesets.sol_prime.blasts import blast, buildings_caught_in, caught_in
from enfilade_engine.rulesets.sol_prime.casualties import harm_chart
from enfilade_engine.rulesets.sol_prime.cover import cover_at
from enfilade_engine.rulesets.sol_prime.firing import Gunnery, one_of
from enfilade_engine.rulesets.sol_prime.mines import set_down_among_mines
from enfilade_engine.rulesets.sol_prime.overwatch import draw_fire
from enfilade_engine.rulesets.sol_prime.scenario import Battle
from enfilade_engine.rulesets.sol_prime.stands import FLYING, allowance, armour, profile
from enfilade_engine.rulesets.sol_prime.targeting import is_ahead
from enfilade_engine.rulesets.sol_prime.transport import may_be_set_down
from enfilade_engine.rulesets.sol_prime.travel import pass_along

_BOMB = "bomb"
_ATTACK_RUN = 6 * ONE
"""How near to an enemy a flight pauses, unless the pilot says otherwise."""


def fly_platoon(table: Battle, platoon: Unit) -> Procedure[None]:
    """SP-85 to SP-87. Those over the table must fly; the rest may stay away."""
    arriving = [plane for plane in table.members(platoon) if may_fly_in(table, plane)]
    for plane in table.standing(platoon):
        yield from _Flight(table, plane, allowance(table, plane)).run()
    while arriving := [plane for plane in arriving if not plane.removed]:
        prompt = f"Bring the aircraft of {platoon.name} onto the table."
        answer = yield from ask_or_done(
            table, platoon, "fly-in", prompt, [_entry_option(table, arriving)], rule="SP-85"
        )
        if not answer:
            return
        plane, heading = table.pieces[answer.one("piece")], answer.number("facing")
        arriving = [other for other in arriving if other.id != plane.id]
        with table.action(t.FLY_IN.name, plane, "SP-85"):
            table.clear(plane, t.LEFT_ON, t.LEFT_BY)
            table.place(
                plane, _edge_ahead(table, answer.point("at"), heading + 180)[0], heading, FLYING
            )
            yield from draw_fire(table, plane, "move")
        yield from _Flight(
            table, plane, min(answer.number("inches") * ONE, allowance(table, plane))
        ).run()


def fly_unactivated(table: Battle, platoon: Unit) -> Procedure[None]:
    """SP-87."""
    table.set(platoon, t.ACTIVATED, True)
    table.note("SP-87", f"{platoon.name} flies on without orders.", platoon)
    for plane in table.standing(platoon):
        speed = allowance(table, plane)
        yield from _Flight(table, plane, speed).advance(speed)


def _entry_option(table: Battle, planes: list[Piece]) -> Option:
    def slots(answer: Answer) -> Iterator[Slot]:
        yield one_of("piece", planes)
        plane = table.pieces[answer.one("piece")]
        yield Spot(
            "at",
            table.outline,
            hints=[enemy.at for enemy in table.enemies(plane.side)],
            label="A point on its line of flight",
        )
        yield Facing(
            "facing", default=INWARD[required_edge(table, plane) or table.sides[plane.side].edge]
        )
        most = max(1, divide_up(allowance(table, plane), ONE))
        yield Number("inches", 1, most, label="Inches to fly this turn", default=most)

    def check(answer: Answer) -> None:
        edge = required_edge(table, table.pieces[answer.one("piece")])
        if (
            edge
            and _edge_ahead(table, answer.point("at"), answer.number("facing") + 180)[1] != edge
        ):
            raise Refusal(
                "wrong-edge", f"After one turn away it must return by the {edge} edge.", "SP-86"
            )

    return Option(t.FLY_IN, slots, check=check)


def _edge_ahead(table: Battle, start: Point, heading: int) -> tuple[Point, str]:
    """Where a straight line leaves the table, and by which edge."""
    scale = 1000 * ONE
    step = offset(Point(0, 0), heading, scale)
    ways = (
        ("north", step.y, table.state.depth - start.y),
        ("south", -step.y, start.y),
        ("east", step.x, table.state.width - start.x),
        ("west", -step.x, start.x),
    )
    length, edge = min((room * scale // speed, edge) for edge, speed, room in ways if speed > 0)
    return table.terrain.clamp(offset(start, heading, length)), edge


class _Flight:
    def __init__(self, table: Battle, plane: Piece, length: int) -> None:
        self.table, self.plane, self.left, self.start = table, plane, length, plane.position

    def run(self) -> Procedure[None]:
        """SP-88, SP-90, SP-94. Being done flies whatever is left."""
        table, plane = self.table, self.plane
        while plane.on_table:
            gunnery = Gunnery(table, [] if _BOMB in plane[t.WEAPONS_FIRED] else [plane])
            offered = (
                gunnery.option() if gunnery.is_possible() else None,
                self._bomb_option(),
                self._drop_option(),
                self._fly_option(),
            )
            prompt = f"{plane.name} has {divide_up(self.left, ONE)} inches to fly."
            answer = yield from ask_or_done(
                table, plane, "flight", prompt, [o for o in offered if o], rule="SP-85"
            )
            if not answer:
                yield from self.advance(self.left)
                return
            if answer.verb is t.FLY:
                yield from self.advance(min(self.left, answer.number("inches") * ONE))
                continue
            with table.action(answer.verb.name, plane):
                if answer.verb is t.DROP:
                    yield from self._drop(answer)
                else:
                    yield from (
                        gunnery.resolve(answer)
                        if answer.verb is t.FIRE
                        else self._bomb(table, answer)
                    )
                    yield from draw_fire(table, plane, "fire")

    def advance(self, length: int) -> Procedure[None]:
        table, plane = self.table, self.plane
        if not (plane.on_table and length):
            return
        brink, edge = _edge_ahead(table, plane.at, plane.facing)
        leaves = length > distance(plane.at, brink)
        end = brink if leaves else table.terrain.clamp(offset(plane.at, plane.facing, length))
        self.left -= length
        with table.action(t.FLY.name, plane, "SP-85"):
            if end != plane.at:
                yield from pass_along(table, plane, (plane.at, end), plane.facing)
            if leaves and plane.on_table:
                table.place(plane, None)
                table.set(plane, t.LEFT_ON, table.state.turn)
                table.set(plane, t.LEFT_BY, edge)

    def _fly_option(self) -> Option | None:
        table, plane, most = self.table, self.plane, divide_up(self.left, ONE)

        def is_lined_up(inches: int) -> bool:
            image = replace(plane, position=offset(plane.at, plane.facing, inches * ONE))
            return any(
                distance(image.at, e.at) <= _ATTACK_RUN and is_ahead(table, image, e.at)
                for e in table.enemies(plane.side)
            )

        def slots(answer: Answer) -> Iterator[Slot]:
            first = most if is_lined_up(0) else next(filter(is_lined_up, range(1, most)), most)
            yield Number("inches", 1, most, default=first)

        return Option(t.FLY, slots) if most else None

    def _bomb_option(self) -> Option | None:
        """SP-90."""
        table, plane, charts = self.table, self.plane, self.table.scenario.charts
        fired = plane[t.WEAPONS_FIRED]
        if (
            not plane[t.BOMBS]
            or fired.count(_BOMB) < len(fired)
            or len(fired) >= charts.air.bombs_per_turn
        ):
            return None
        carried = (charts.weapons[mount.weapon] for mount in profile(table, plane).mounts)
        reach = max((weapon.range for weapon in carried if weapon.action == _BOMB), default=None)
        if reach is None:
            return None

        def check(at: Point) -> None:
            if not is_ahead(table, plane, at):
                raise Refusal("out-of-arc", "A bomb is aimed into the frontal fire arc.")

        marks = [
            e.at
            for e in table.enemies(plane.side)
            if distance(plane.at, e.at) <= reach and is_ahead(table, plane, e.at)
        ]
        return Option(
            t.BOMB,
            [Spot("at", table.outline, plane.at, reach, check, marks)],
            rule="SP-90",
            estimate=lambda answer: Estimate(summary="It misses by a D4 and penetrates a D8"),
            trial=self._bomb,
        )

    def _bomb(self, table: Battle, answer: Answer) -> Procedure[None]:
        """SP-91, SP-92."""
        plane = table.pieces[self.plane.id]
        table.add(plane, t.BOMBS, -1)
        table.set(plane, t.WEAPONS_FIRED, (*plane[t.WEAPONS_FIRED], _BOMB))
        miss = Roll(table, "SP-91", "for accuracy", plane, sides=4).total(
            lambda n: f"{n} {'long' if n % 2 else 'short'}"
        )
        impact = offset(answer.point("at"), plane.facing, miss * ONE * (1 if miss % 2 else -1))
        table.attack(plane, _BOMB, impact, "SP-91")
        penetration = Roll(table, "SP-92", "for penetration", plane, sides=8).total()
        radius = table.scenario.charts.air.bomb_radius
        for victim in caught_in(table, impact, radius):
            if not victim.removed:
                harm = harm_chart(table, victim)(
                    penetration - cover_at(table, victim) - armour(table, victim)
                )
                yield from blast(table, victim, harm, "SP-92")
        for building in buildings_caught_in(table, impact, radius):
            if penetration > building[t.ARMOUR]:
                table.lift(building)

    def _drop_option(self) -> Option | None:
        """SP-94."""
        table, plane, chart = self.table, self.plane, self.table.scenario.charts.air
        if not (squads := table.passengers(plane)):
            return None

        def slots(answer: Answer) -> Iterator[Slot]:
            yield OneOf("piece", squads, default=squads[0].id)
            squad = table.pieces[answer.one("piece")]

            def check(at: Point) -> None:
                if distance_to_segment(at, self.start or plane.at, plane.at) > chart.drop_reach:
                    raise Refusal("too-far", "That is too far from the path flown.")
                if any(
                    distance(at, e.at) < chart.drop_clearance
                    for e in table.enemies(plane.side)
                    if e.elevation < FLYING
                ):
                    raise Refusal("too-near", "That is too near an enemy.")
                if not may_be_set_down(table, squad, at):
                    raise Refusal("cannot-stop", f"{squad.name} cannot land there.")

            ahead = offset(plane.at, plane.facing, chart.drop_reach // 3)
            yield Spot(
                "at",
                table.outline,
                check=check,
                hints=[
                    table.terrain.clamp(offset(ahead, angle, ONE), ONE)
                    for angle in range(0, 360, 90)
                ],
            )

        return Option(t.DROP, slots, rule="SP-94")

    def _drop(self, answer: Answer) -> Procedure[None]:
        squad = self.table.pieces[answer.one("piece")]
        self.table.place(squad, answer.point("at"), self.plane.facing)
        self.table.set(squad, t.DROPPED, True)
        yield from set_down_among_mines(self.table, squad, [])
        yield from draw_fire(self.table, squad, "drop")
