"""The attack procedure: one declared shot, from its modifiers to its effect."""

from typing import Literal, NamedTuple

from enfilade_engine.kernel import (
    Estimate,
    Modifier,
    Piece,
    Unit,
    gap,
    modifiers,
    net,
    rectangle,
    touches,
)
from enfilade_engine.rulesets.railgun import terms as t
from enfilade_engine.rulesets.railgun.charts import Cell
from enfilade_engine.rulesets.railgun.quality import destroy, pin
from enfilade_engine.rulesets.railgun.scenario import Battle
from enfilade_engine.rulesets.railgun.sight import cover_from
from enfilade_engine.rulesets.railgun.spotting import give_away_by_firing
from enfilade_engine.rulesets.railgun.stands import body_of, d10, halved, is_infantry, troops
from enfilade_engine.rulesets.railgun.targeting import (
    Timing,
    armour_facing,
    cell_for,
    effective_range,
    longest_range,
    unfired_weapons,
)

Effect = Literal["no-effect", "pin", "kill"]
_BEST_FACE = 10


class Shot(NamedTuple):
    firer: Piece
    weapon: str
    target: Piece
    timing: Timing


def effect_of(cell: Cell, total: int) -> Effect:
    """RG-55."""
    if cell.kill is not None and total >= cell.kill:
        return "kill"
    return "pin" if cell.pin is not None and total >= cell.pin else "no-effect"


def skill_of(table: Battle, unit: Unit) -> tuple[Modifier, ...]:
    """RG-11, RG-12."""
    troop_class = unit[t.TROOPS]
    return modifiers(
        (troop_class, table.scenario.charts.troops[troop_class].to_hit),
        ("race", unit[t.RACE_TO_HIT]),
    )


def cell_of(table: Battle, shot: Shot) -> Cell:
    armour = armour_facing(table, shot.firer, shot.target, close=shot.timing == "close-combat")
    return cell_for(table, shot.weapon, armour)


def _range_modifier(table: Battle, shot: Shot) -> tuple[Modifier, ...]:
    """RG-56."""
    weapon = table.scenario.charts.weapons[shot.weapon]
    apart, effective = (
        gap(body_of(table, shot.firer), shot.target),
        effective_range(table, shot.firer, shot.weapon),
    )
    return modifiers(
        ("close range", weapon.close * (apart <= halved(effective))),
        ("long range", weapon.long * (apart > effective)),
    )


def _other_modifiers(table: Battle, shot: Shot) -> tuple[Modifier, ...]:
    """RG-06, RG-36, RG-45, RG-58."""
    charts, firer, target = table.scenario.charts, shot.firer, shot.target
    exposed = target[t.STRATEGIC] and shot.timing != "close-combat"
    return skill_of(table, table.units[firer.unit]) + modifiers(
        ("cover", -cover_from(table, target, body_of(table, firer).at)),
        ("snap-fire", -charts.snap_fire_penalty * (shot.timing == "snap-fire")),
        ("mounted", -charts.mounted_fire_penalty * bool(firer.carrier)),
        ("strategic move", charts.strategic_hit_bonus * exposed),
    )


def _modifiers(table: Battle, shot: Shot) -> tuple[Modifier, ...]:
    return _range_modifier(table, shot) + _other_modifiers(table, shot)


def can_harm(table: Battle, shot: Shot) -> bool:
    return effect_of(cell_of(table, shot), _BEST_FACE + net(_modifiers(table, shot))) != "no-effect"


def merit(table: Battle, shot: Shot) -> tuple[int, int]:
    """The faces that kill, then those that have any effect."""
    cell, shift = cell_of(table, shot), net(_modifiers(table, shot))
    effects = [effect_of(cell, face + shift) for face in range(1, _BEST_FACE + 1)]
    return effects.count("kill"), -effects.count("no-effect")


def describe(cell: Cell) -> str:
    parts = (("Pins", cell.pin), ("Kills", cell.kill))
    return " ".join(f"{effect} on {total}+." for effect, total in parts if total is not None)


def estimate(table: Battle, shot: Shot) -> Estimate:
    if table.scenario.charts.weapons[shot.weapon].kind == "rockets":
        return Estimate(summary="Pins every stand under the template.")
    if not table.scenario.options.measure_first:
        return Estimate(
            modifiers=_other_modifiers(table, shot),
            summary="Range and angle are measured after declaring.",
        )
    cell = cell_of(table, shot)
    return Estimate(needed=cell.pin, modifiers=_modifiers(table, shot), summary=describe(cell))


def open_fire(table: Battle, firer: Piece) -> None:
    body = body_of(table, firer)
    give_away_by_firing(table, body)
    if firer.hidden and not body.hidden:
        table.reveal(firer)


def resolve(table: Battle, shot: Shot) -> None:
    """RG-49."""
    firer, weapon, target, timing = shot
    open_fire(table, firer)
    _use_up(table, shot)
    table.attack(None if firer.hidden else firer, weapon, target, "RG-49")
    tally = t.CLOSE_PINS if timing == "close-combat" else t.FIRE_PINS
    if gap(body_of(table, firer), target) > longest_range(table, firer, weapon):
        table.note("RG-02", f"{target.name} is out of range: the attack is wasted.", target)
    elif table.scenario.charts.weapons[weapon].kind == "rockets":
        for stand in _under_rockets(table, target):
            pin(table, stand, tally)
        _keep_discipline(table, shot, "pin")
    else:
        cell, roller = cell_of(table, shot), table.sides[firer.side] if firer.hidden else firer
        roll = d10(table, "RG-55", f"to hit {target.name}", roller, _modifiers(table, shot))
        effect = roll.read(lambda total: effect_of(cell, total), needed=cell.pin)
        if effect == "kill":
            destroy(table, target, "RG-55")
        if effect == "pin":
            pin(table, target, tally, cell.check_penalty)
        elif not target.removed:
            table.set(target, t.ENGAGED, True)
        _keep_discipline(table, shot, effect)


def _under_rockets(table: Battle, target: Piece) -> list[Piece]:
    """RG-79."""
    size = table.scenario.charts.rocket_template
    template = rectangle(target.at, size, size)
    return [
        stand
        for stand in table.on_table()
        if touches(stand, template) and stand[t.HIGH] == target[t.HIGH]
    ]


def _use_up(table: Battle, shot: Shot) -> None:
    firer, weapon, target, timing = shot
    if table.scenario.charts.weapons[weapon].kind == "missile":
        table.add(firer, t.MISSILES_FIRED)
    if timing == "anti-air":
        table.set(firer, t.FIRED_AT_POP_UP, True)
    elif timing == "close-combat":
        table.set(firer, t.FIRED_THIS_ROUND, (*firer[t.FIRED_THIS_ROUND], weapon))
    else:
        _spend_shot(table, firer, weapon, timing)
        if troops(table, firer).most_attacks > 1:
            table.set(firer, t.FIRED_AT, (*firer[t.FIRED_AT], target.id))


def _spend_shot(table: Battle, firer: Piece, weapon: str, timing: Timing) -> None:
    if weapon in unfired_weapons(table, firer, timing):
        table.set(firer, t.WEAPONS_FIRED, (*firer[t.WEAPONS_FIRED], weapon))
    else:
        table.set(
            firer, t.FOLLOW_UPS, tuple(name for name in firer[t.FOLLOW_UPS] if name != weapon)
        )


def _keep_discipline(table: Battle, shot: Shot, effect: Effect) -> None:
    """RG-60."""
    firer = shot.firer
    earns = effect == "kill" or (effect == "pin" and is_infantry(table, shot.target))
    allowed = firer[t.FOLLOW_UPS_EARNED] + 1 < troops(table, firer).most_attacks
    if earns and allowed and shot.timing in ("first-fire", "snap-fire"):
        table.add(firer, t.FOLLOW_UPS_EARNED)
        table.set(firer, t.FOLLOW_UPS, (*firer[t.FOLLOW_UPS], shot.weapon))
