"""Artillery: barrages, smoke, tactical missiles and point defence."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import nullcontext

from msgspec.structs import replace

from enfilade_engine.kernel import (
    ONE,
    Answer,
    Entity,
    Estimate,
    Modifier,
    OneOf,
    Option,
    Piece,
    Point,
    Polygon,
    Procedure,
    Refusal,
    Roll,
    Slot,
    Spot,
    Verb,
    ask_or_done,
    gap,
    gap_to_point,
    lay_feature,
    modifiers,
    offset,
    rectangle,
    touches,
    wholly_inside,
)
from enfilade_engine.rulesets.railgun import terms as t
from enfilade_engine.rulesets.railgun.charts import Cell
from enfilade_engine.rulesets.railgun.profiles import Battery
from enfilade_engine.rulesets.railgun.quality import EXPENDED, LATER_CHECKS, destroy, passes_check
from enfilade_engine.rulesets.railgun.scenario import Battle
from enfilade_engine.rulesets.railgun.shots import describe, effect_of, skill_of
from enfilade_engine.rulesets.railgun.sight import cover_from, sees
from enfilade_engine.rulesets.railgun.spotting import give_away_by_firing
from enfilade_engine.rulesets.railgun.stands import (
    all_enemies,
    d10,
    in_secret,
    profile,
)
from enfilade_engine.rulesets.railgun.targeting import armour_facing, cell_for, may_fire

_SHELL, _MISSILE = "artillery", "heavy-missile"
_NOTHING_LOADED = Refusal("no-artillery", "No artillery of that kind can fire now.", "RG-61")
_BARRED = dict.fromkeys((t.BARRAGE, t.LAY_SMOKE, t.LAUNCH), _NOTHING_LOADED)


def _battery(table: Battle, gun: Piece) -> Battery:
    battery = profile(table, gun).battery
    assert battery
    return battery


def call_a_mission(table: Battle, owner: Entity, stands: list[Piece]) -> Procedure[bool]:
    """RG-61, RG-62."""
    guns = [
        s
        for s in stands
        if profile(table, s).battery
        and not s[t.WEAPONS_FIRED]
        and (s[t.OFF_TABLE] or may_fire(table, s))
    ]
    launchers = [gun for gun in guns if _battery(table, gun).kind == "missile"]
    options = _launch_options(table, launchers)
    if (tubes := [gun for gun in guns if gun not in launchers]) and table.friends(owner.side):
        options += [_barrage_option(table, tubes, verb) for verb in (t.BARRAGE, t.LAY_SMOKE)]
    answer = yield from ask_or_done(
        table,
        owner,
        "artillery",
        "Fire your artillery.",
        options,
        rule="RG-61",
        barred=_BARRED,
        secret=in_secret(table),
    )
    if answer:
        _fire_mission(table, answer)
    return answer is not None


def _spotted_in_range(table: Battle, gun: Piece) -> list[Piece]:
    reach = _battery(table, gun).range
    return [
        e
        for e in table.enemies(gun.side)
        if e[t.SPOTTED] and not e[t.HIGH] and (gun[t.OFF_TABLE] or gap(gun, e) <= reach)
    ]


def _barrage_option(table: Battle, guns: Sequence[Piece], verb: Verb) -> Option:
    def slots(answer: Answer) -> Iterator[Slot]:
        yield OneOf("piece", guns)
        gun = table.pieces[answer.one("piece")]
        reach = 0 if gun[t.OFF_TABLE] else _battery(table, gun).range + gun.base.radius
        hints = [enemy.at for enemy in _spotted_in_range(table, gun)]
        yield Spot(
            "at",
            table.outline,
            gun.position,
            reach,
            lambda at: _require_observed(table, gun.side, at),
            hints,
        )

    def estimate(answer: Answer) -> Estimate:
        gun = table.pieces[answer.one("piece")]
        template = square(answer.point("at"), _battery(table, gun).template)
        skill = skill_of(table, table.units[gun.unit])
        shelling = estimate_barrage(table, gun.side, [template], skill)
        return shelling if verb is t.BARRAGE else Estimate(summary=shelling.summary)

    return Option(
        verb, slots, rule="RG-61", estimate=estimate, trial=_fire_mission, assumes=LATER_CHECKS
    )


def estimate_barrage(
    table: Battle, side: str, templates: Sequence[Polygon], skill: tuple[Modifier, ...]
) -> Estimate:
    under = [
        stand
        for stand in table.on_table(side)
        if any(touches(stand, template) for template in templates) and not stand[t.HIGH]
    ]
    names = ", ".join(stand.name for stand in under) or "no known stand"
    needs = (cell_for(table, _SHELL, profile(table, stand).armour).pin for stand in under)
    needed = min((pin for pin in needs if pin is not None), default=None)
    return Estimate(needed=needed, modifiers=skill, summary=f"Covers {names}.")


def _require_observed(table: Battle, side: str, at: Point) -> None:
    if any(enemy[t.SPOTTED] and not gap_to_point(enemy, at) for enemy in table.enemies(side)):
        return
    for observer in table.friends(side):
        if sees(table, observer, replace(observer, position=at, elevation=0, traits={})):
            return
    raise Refusal("no-sight", "No friendly stand can see that spot.", "RG-62")


def _launch_options(table: Battle, launchers: Sequence[Piece]) -> list[Option]:
    targets = {gun.id: found for gun in launchers if (found := _spotted_in_range(table, gun))}

    def slots(answer: Answer) -> Iterator[Slot]:
        yield OneOf("piece", [table.pieces[key] for key in targets])
        yield OneOf("target", targets[answer.one("piece")])

    def estimate(answer: Answer) -> Estimate:
        cell, applied = _missile_odds(
            table, table.pieces[answer.one("piece")], table.pieces[answer.one("target")]
        )
        return Estimate(needed=cell.pin, modifiers=applied, summary=describe(cell))

    return (
        [
            Option(
                t.LAUNCH,
                slots,
                rule="RG-61",
                estimate=estimate,
                trial=_fire_mission,
                assumes=LATER_CHECKS,
            )
        ]
        if targets
        else []
    )


def _fire_mission(table: Battle, answer: Answer) -> None:
    gun = table.pieces[answer.one("piece")]
    if gun.on_table:
        give_away_by_firing(table, gun)
    shown = None if gun.hidden else gun
    with table.action(answer.verb.name, shown, "RG-61"):
        table.set(gun, t.WEAPONS_FIRED, (_SHELL,))
        if answer.verb is t.LAUNCH:
            table.attack(shown, _MISSILE, table.pieces[answer.one("target")], "RG-61")
            _strike_with_missile(table, gun, table.pieces[answer.one("target")])
        else:
            battery, centre = _battery(table, gun), _point_of_impact(table, gun, answer.point("at"))
            table.attack(shown, _SHELL, centre, "RG-61")
            template = square(centre, battery.template)
            if not is_intercepted(table, gun.side, battery.kind, template):
                if answer.verb is t.LAY_SMOKE:
                    lay_feature(table, t.SMOKE, template)
                else:
                    bombard(
                        table,
                        gun.side,
                        template,
                        skill_of(table, table.units[gun.unit]),
                        battery.dice,
                    )
        if profile(table, gun).disposable:
            table.remove(gun, EXPENDED, "RG-84")


def square(centre: Point, size: int) -> Polygon:
    return rectangle(centre, size, size)


def scatter(table: Battle, rule: str, subject: Entity, aim: Point, length: int) -> Point:
    degrees = Roll(table, rule, "for the direction of scatter", subject, sides=360).total()
    return offset(aim, degrees, length)


def _point_of_impact(table: Battle, gun: Piece, aim: Point) -> Point:
    """RG-67."""
    accurate = _battery(table, gun).kind != "rockets" or table.units[gun.unit][t.SELF_HOMING]
    if accurate or passes_check(table, gun, "RG-67", "to be on target"):
        return aim
    return scatter(
        table, "RG-67", gun, aim, d10(table, "RG-67", "for inches of scatter", gun).total() * ONE
    )


def is_intercepted(table: Battle, side: str, kind: str, template: Polygon) -> bool:
    """RG-66."""
    charts, enemies = table.scenario.charts, all_enemies(table, side)
    guards = sum(stand[t.POINT_DEFENCE] for stand in enemies)
    rows = [least for least in charts.point_defence if least <= guards]
    if not rows or kind in ("mass-driver", "meson-gun"):
        return False
    row = charts.point_defence[max(rows)]
    needed = row.rockets if kind == "rockets" else row.other
    direct = any(
        profile(table, stand).point_defence and touches(stand, template) for stand in enemies
    )
    applied = modifiers(
        ("lands on a point defence vehicle", charts.direct_interception_bonus * direct)
    )
    if needed is None:
        return False
    # The number needed and the modifier would count and locate hidden stands.
    defender = table.opponent(side)
    with table.secretly(defender.id) if in_secret(table) else nullcontext():
        intercepted = d10(table, "RG-66", "to intercept", defender, applied).at_least(needed)
    if intercepted:
        table.note("RG-66", "Point defence shoots it down.")
    return bool(intercepted)


def bombard(
    table: Battle, side: str, template: Polygon, skill: tuple[Modifier, ...], dice: int = 1
) -> None:
    """RG-61, RG-63, RG-64, RG-75."""
    lay_feature(table, t.BARRAGE_TEMPLATE, template)
    under = [stand for stand in table.on_table() if touches(stand, template) and not stand[t.HIGH]]
    aimed = any(s.side != side and s[t.SPOTTED] and wholly_inside(s, template) for s in under)
    firer, lucky = table.sides[side], table.scenario.charts.unspotted_affected_on
    for stand in under:
        blind = stand.side != side and not (stand[t.SPOTTED] or aimed or in_secret(table))
        if blind and not d10(table, "RG-63", f"to catch {stand.name}", firer).at_most(lucky):
            continue
        cell = cell_for(table, _SHELL, profile(table, stand).armour)
        applied = skill + modifiers(("cover", -cover_from(table, stand, None)))
        for _ in range(dice):
            if not stand.removed:
                _roll_for_effect(table, firer, stand, cell, applied)


def _missile_odds(table: Battle, gun: Piece, target: Piece) -> tuple[Cell, tuple[Modifier, ...]]:
    armour = armour_facing(table, gun, target) if gun.on_table else profile(table, target).armour
    cover = modifiers(("cover", -cover_from(table, target, gun.position)))
    return cell_for(table, _MISSILE, armour), skill_of(table, table.units[gun.unit]) + cover


def _strike_with_missile(table: Battle, gun: Piece, target: Piece) -> None:
    if not is_intercepted(table, gun.side, "missile", square(target.at, target.base.radius)):
        _roll_for_effect(table, table.sides[gun.side], target, *_missile_odds(table, gun, target))


def _roll_for_effect(
    table: Battle, firer: Entity, stand: Piece, cell: Cell, applied: tuple[Modifier, ...]
) -> None:
    with table.secretly(stand.side) if stand.hidden else nullcontext():
        roll = d10(table, "RG-61", f"to hit {stand.name}", firer, applied)
        effect = roll.read(lambda total: effect_of(cell, total), needed=cell.pin)
    if effect == "kill":
        destroy(table, stand, "RG-61")
    elif effect == "pin":
        table.set(stand, t.PINNED, True)
        table.set(stand, t.SHELLED, True)


def lift_templates(table: Battle) -> None:
    for area in [area for area in table.areas.values() if area.kind == t.BARRAGE_TEMPLATE.name]:
        table.lift(area)


def disperse_smoke(table: Battle) -> None:
    """RG-44."""
    for area in [area for area in table.areas.values() if area.kind == t.SMOKE.name]:
        if d10(table, "RG-44", "for smoke to clear", area).at_most(
            table.scenario.charts.smoke_clears_on
        ):
            table.lift(area)
