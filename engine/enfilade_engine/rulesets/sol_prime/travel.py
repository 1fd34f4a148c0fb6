"""Carrying out a move, an inch at a time, through mines and under Overwatch."""

from msgspec.structs import replace

from enfilade_engine.kernel import (
    ONE,
    Ground,
    Path,
    Piece,
    Procedure,
    final_heading,
    legs_along,
    path_length,
    split_path,
)
from enfilade_engine.rulesets.sol_prime import terms as t
from enfilade_engine.rulesets.sol_prime.activation import Activation
from enfilade_engine.rulesets.sol_prime.firing import Gunnery
from enfilade_engine.rulesets.sol_prime.going import about_turns, climbs
from enfilade_engine.rulesets.sol_prime.mines import minefields_along, risk_mines
from enfilade_engine.rulesets.sol_prime.overwatch import draw_fire, watchers
from enfilade_engine.rulesets.sol_prime.scenario import Battle
from enfilade_engine.rulesets.sol_prime.stands import is_vtol


def travel(
    activation: Activation,
    stand: Piece,
    path: Path,
    ground: Ground,
    *,
    reversing: bool = False,
    facing: int | None = None,
) -> Procedure[int]:
    """Gives the length covered. `facing` is taken up if the stand gets all the way."""
    table, progress = activation.table, activation[stand]
    activation.look_around(stand)
    front = stand.facing if progress.front is None else progress.front
    progress.travelled, held = True, stand.facing if reversing else None
    table.clear(stand, t.DUG_IN, t.INSIDE)
    fields = sorted(minefields_along(table, stand, path), key=lambda entry: entry[0])
    covered, rest, struck = 0, path, False
    for entry, field in fields:
        if field.id in progress.minefields:
            continue
        part, rest = split_path(rest, entry - covered)
        covered += yield from pass_along(table, stand, part, held)
        if _is_stopped(stand):
            break
        progress.minefields.append(field.id)
        if struck := (yield from risk_mines(table, stand, field)):
            break
    else:
        covered += yield from pass_along(table, stand, rest, held, facing)
    if not stand.removed:
        done = path if stand.at == path[-1] else split_path(path, covered)[0]
        activation.spend(stand, ground.cost(done) or 0)
        progress.front = front if reversing else front + 180 * about_turns(front, done)
        progress.climbed = progress.climbed or climbs(table.terrain, done)
        progress.halted, progress.struck_mine = not is_vtol(table, stand), struck
    return covered


def pass_along(
    table: Battle, stand: Piece, path: Path, held: int | None = None, last: int | None = None
) -> Procedure[int]:
    """SP-15. Gives the length covered."""
    if len(path) < 2:
        return 0
    enemy = table.opponent(stand.side).id
    watching = watchers(table, enemy)

    def facing_after(way: Path) -> int:
        return final_heading(way, stand.facing) if held is None else held

    def is_watched(step: Path) -> bool:
        image = replace(stand, position=step[-1], facing=facing_after(step))
        return Gunnery(table, watching, quarry=image).is_possible()

    covered = 0
    for leg in legs_along(path, ONE if watching else path_length(path), is_watched):
        facing = facing_after(path if leg.is_last else leg.step)
        table.move(stand, leg.path, last if leg.is_last and last is not None else facing)
        covered += path_length(leg.path)
        if watching:
            yield from draw_fire(table, stand, "move")
            watching = watchers(table, enemy)
        if _is_stopped(stand):
            break
    return covered


def _is_stopped(stand: Piece) -> bool:
    return bool(stand.removed) or stand[t.SUPPRESSED] or stand[t.IMMOBILISED]
