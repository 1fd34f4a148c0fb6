"""Spotting, and keeping unspotted stands out of the enemy's view when units are hidden."""

from collections.abc import Sequence

from enfilade_engine.kernel import Piece, within
from enfilade_engine.rulesets.railgun import terms as t
from enfilade_engine.rulesets.railgun.scenario import Battle
from enfilade_engine.rulesets.railgun.sight import sees, shelters_of
from enfilade_engine.rulesets.railgun.stands import (
    all_enemies,
    halved,
    in_play,
    is_vehicle,
    profile,
    troops,
)


def is_spotted_by(table: Battle, target: Piece, observers: Sequence[Piece]) -> bool:
    """RG-39, RG-75."""
    if target[t.HIGH]:
        return bool(observers)
    cover, lines = shelters_of(table, target)
    for observer in observers:
        covered = bool(
            cover or (lines and any(line.outline.spans(observer.at, target.at) for line in lines))
        )
        reach = _spotting_range(table, observer, target, covered)
        if (reach is None or within(observer, target, reach)) and (
            not profile(table, observer).low_tech or sees(table, observer, target)
        ):
            return True
    return False


def _spotting_range(table: Battle, observer: Piece, target: Piece, covered: bool) -> int | None:
    """None for any distance."""
    moving = target[t.TRAVELLED] > 0
    if target[t.FIRED] or (moving and not covered):
        return None
    kind = "vehicle" if is_vehicle(table, observer) else "personnel"
    rows = table.scenario.charts.spotting[troops(table, observer).spotting]
    row = rows[f"recon-{kind}" if profile(table, observer).recon else kind]
    ranges = row.vehicle if is_vehicle(table, target) else row.personnel
    still = ranges.still_in_cover if covered else ranges.still_in_open
    reach = ranges.moving_in_cover if moving else still
    return halved(reach) if profile(table, target).stealth else reach


def sightings(table: Battle, stand: Piece, enemies: Sequence[Piece]) -> list[Piece]:
    """The unspotted stands, itself included, that its being where it is would give away."""
    found = [
        enemy for enemy in enemies if not enemy[t.SPOTTED] and is_spotted_by(table, enemy, [stand])
    ]
    if not stand[t.SPOTTED] and is_spotted_by(table, stand, enemies):
        found.append(stand)
    return found


def spot_around(table: Battle, stand: Piece) -> None:
    for found in sightings(table, stand, all_enemies(table, stand.side)):
        spot(table, found)


def spot(table: Battle, stand: Piece) -> None:
    table.set(stand, t.SPOTTED, True)
    if stand.hidden:
        table.reveal(stand)


def give_away_by_firing(table: Battle, stand: Piece) -> None:
    table.set(stand, t.FIRED, True)
    if not stand[t.SPOTTED] and is_spotted_by(table, stand, all_enemies(table, stand.side)):
        spot(table, stand)


def lose_sight_of(table: Battle, stand: Piece) -> None:
    if table.scenario.options.hidden_units:
        table.conceal(stand)
    table.set(stand, t.SPOTTED, False)


def review_spotting(table: Battle) -> None:
    """RG-40: at the start of a phase."""
    observers = {side: all_enemies(table, side) for side in table.sides}
    stands = in_play(table)
    # Passengers vanish first, as they would name their carriers.
    for stand in sorted(stands, key=lambda stand: stand.position is not None):
        if stand.position is not None and is_spotted_by(table, stand, observers[stand.side]):
            spot(table, stand)
        else:
            lose_sight_of(table, stand)
