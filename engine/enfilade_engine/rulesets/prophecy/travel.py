"""Taking a unit along a path, through whatever it meets on the way."""

from __future__ import annotations

from collections.abc import Mapping, Sequence

from enfilade_engine.kernel import (
    ONE,
    Answer,
    Estimate,
    OneOf,
    Option,
    Path,
    Point,
    Procedure,
    Trigger,
    Unit,
    edge_point,
    final_heading,
    is_declining,
    legs_along,
    offer_reaction,
    path_length,
    split_path,
)
from enfilade_engine.kernel.geometry.paths import steps_along
from enfilade_engine.rulesets.prophecy import terms as t
from enfilade_engine.rulesets.prophecy.aliens import steal_minds
from enfilade_engine.rulesets.prophecy.casualties import Fate, remove_unit
from enfilade_engine.rulesets.prophecy.fieldworks import risk_mines
from enfilade_engine.rulesets.prophecy.fire_values import aspect_of, fire_value
from enfilade_engine.rulesets.prophecy.firing import (
    commit_to_fire,
    has_a_shot,
    is_fair_game,
    shoot,
    targets_for,
)
from enfilade_engine.rulesets.prophecy.formation import facing_of, places_for
from enfilade_engine.rulesets.prophecy.going import gait_of, ground_for, is_open_water
from enfilade_engine.rulesets.prophecy.hiding import (
    halt_for_hidden_enemies,
    stumble_on_hidden_enemies,
)
from enfilade_engine.rulesets.prophecy.scenario import Battle
from enfilade_engine.rulesets.prophecy.sight import Stance, Survey, stance_of
from enfilade_engine.rulesets.prophecy.units import battalion_of, formations, in_play, mid_point


def travel(
    table: Battle, unit: Unit, path: Path, facing: int | None = None, shape: str = "block"
) -> Procedure[None]:
    table.set(unit, t.MOVED, True)
    table.clear(unit, t.TRACKED)
    path = halt_for_hidden_enemies(table, unit, path)
    path, places, heading = _room_along(table, unit, path, facing, shape)
    if not places:
        return
    if unit[t.SUBMERGED] and not is_open_water(table, path[-1]):
        table.clear(unit, t.SUBMERGED)
    rest = yield from run_the_gauntlet(table, unit, path)
    if unit[t.FATE]:
        return
    if len(table.members(unit)) != len(places):
        places = places_for(table, unit, path[-1], heading, shape) or places
    for piece, place in zip(table.members(unit), places, strict=False):
        table.move(piece, (piece.at, *rest[1:-1], place), heading)
    stumble_on_hidden_enemies(table, unit)
    yield from risk_mines(table, unit, path)
    if not unit[t.FATE]:
        steal_minds(table, unit)


def _room_along(
    table: Battle, unit: Unit, path: Path, facing: int | None, shape: str
) -> tuple[Path, list[Point], int]:
    """As much of the path as ends with room for the unit, the models' places, and their facing."""
    for length in (*range(path_length(path), 0, -ONE // 4), 0):
        part = split_path(path, length)[0]
        heading = final_heading(part, facing_of(table, unit)) if facing is None else facing
        if places := places_for(table, unit, part[-1], heading, shape):
            return part, places, heading
    return path[:1], [], 0


def way_off(table: Battle, unit: Unit, edge: str) -> Path | None:
    """The straight path to that edge, if one move reaches it."""
    start = mid_point(table, unit)
    path = (start, edge_point(table, edge, start))
    return (
        path
        if ground_for(table, unit, to_the_edge=True).affords(path, gait_of(table, unit).allowance)
        else None
    )


def travel_off(table: Battle, unit: Unit, path: Path, fate: Fate, rule: str) -> Procedure[None]:
    if (halted := halt_for_hidden_enemies(table, unit, path)) != path:
        yield from travel(table, unit, halted)
        return
    rest = yield from run_the_gauntlet(table, unit, path)
    if not unit[t.FATE]:
        _shift(table, unit, rest)
        yield from risk_mines(table, unit, path)
        remove_unit(table, unit, fate, rule)


def _shift(table: Battle, unit: Unit, path: Path) -> None:
    """Moves the models along the path just as they stand."""
    shift = path[-1] - mid_point(table, unit)
    for piece in table.standing(unit):
        end = table.terrain.clamp(piece.at + shift)
        table.move(piece, (piece.at, *path[1:-1], end), final_heading(path, piece.facing))


def run_the_gauntlet(table: Battle, unit: Unit, path: Path) -> Procedure[Path]:
    """PW-73: offers delayed fire at every inch where it could be had. Gives the path left."""
    enemy = table.opponent(unit.side).id
    if not table.scenario.options.interrupting_fire or is_declining(table, enemy, "interrupt"):
        return path
    watchers = [
        w
        for w in in_play(table, enemy)
        if w[t.DELAYED] and has_a_shot(table, w) and is_fair_game(table, w, unit)
    ]
    if not watchers or len(path) < 2:
        return path
    steps = list(steps_along(path, ONE))
    ghosts = [Stance(table, unit, step[-1]) for step in steps]
    views = {w.id: list(map(stance_of(table, w).sees, ghosts)) for w in watchers}
    fleeting = {
        key: 3 * sum(path_length(s) for s, seen in zip(steps, view, strict=True) if seen)
        < 2 * path_length(path)
        for key, view in views.items()
    }

    def ready_after(step: Path) -> list[Unit]:
        if unit[t.FATE] or is_declining(table, enemy, "interrupt"):
            return []
        return [w for w in watchers if views[w.id][steps.index(step)] and w[t.DELAYED]]

    rest = path
    for leg in legs_along(path, ONE, lambda step: bool(ready_after(step))):
        if ready := ready_after(leg.step):
            part, rest = split_path(rest, path_length(leg.path))
            _shift(table, unit, part)
            yield from _interrupt(table, unit, ready, fleeting)
    return rest


def _interrupt(
    table: Battle, mover: Unit, watchers: Sequence[Unit], fleeting: Mapping[str, bool]
) -> Procedure[None]:
    trigger = Trigger("move", mover.id, f"{mover.name} is moving in the open.")

    def shoot_on(view: Battle, answer: Answer) -> Procedure[None]:
        key = answer.one("unit")
        yield from shoot(view, key, mover.id, key, fleeting=fleeting[key])

    def estimate(answer: Answer) -> Estimate:
        firer = table.units[answer.one("unit")]
        return fire_value(
            table, firer, aspect_of(table, mover, firer), fleeting=fleeting[firer.id]
        ).estimate()

    for battalion in formations(table, "battalion", watchers[0].side):
        while not mover[t.FATE]:
            survey = Survey(table)
            ready = [
                w
                for w in watchers
                if w[t.DELAYED]
                and battalion_of(table, w) is battalion
                and any(mover is target for target in targets_for(survey, w))
            ]
            options = (
                [
                    Option(
                        t.FIRE,
                        [OneOf("unit", ready)],
                        estimate=estimate,
                        trial=shoot_on,
                        assumes="The odds end before any morale test.",
                    )
                ]
                if ready
                else []
            )
            answer = yield from offer_reaction(
                table,
                battalion,
                "interrupt",
                f"Fire at {mover.name} here?",
                options,
                rule="PW-73",
                trigger=trigger,
            )
            if answer is None:
                break
            firer = table.units[answer.one("unit")]
            with table.action("fire", firer, "PW-73"):
                if commit_to_fire(table, firer):
                    yield from shoot_on(table, answer)
