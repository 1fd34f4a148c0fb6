"""Artillery, mortars and bombs (SA-159, SA-160, SA-164, SA-165)."""

from collections import Counter
from collections.abc import Sequence

from enfilade_engine.kernel import (
    CHOOSE,
    ONE,
    Area,
    Choice,
    Command,
    Option,
    Piece,
    Point,
    Procedure,
    Refusal,
    Roll,
    Side,
    SomeOf,
    Spot,
    ask,
    choose,
    divide_up,
    inward,
    offset,
)
from enfilade_engine.rulesets.star_army import terms as t
from enfilade_engine.rulesets.star_army.battle.armour import penetrate
from enfilade_engine.rulesets.star_army.battle.blasts import caught_in, explode, figures_caught
from enfilade_engine.rulesets.star_army.battle.damage import Harm, Wound, recover
from enfilade_engine.rulesets.star_army.battle.dice import (
    MOST_PASSES,
    chance,
    look_up,
    pass_dice,
    roll_off,
)
from enfilade_engine.rulesets.star_army.battle.fight import Fight
from enfilade_engine.rulesets.star_army.battle.figures import (
    fighters,
    foes,
    is_figure,
    is_structure,
    is_up,
    is_vehicle,
    middle_of,
    nearest_to,
)
from enfilade_engine.rulesets.star_army.battle.sight import Sight
from enfilade_engine.rulesets.star_army.battle.structures import demolish, holder_of
from enfilade_engine.rulesets.star_army.battle.weapons import impact_against, weapon_named
from enfilade_engine.rulesets.star_army.charts.weapons import impact_on
from enfilade_engine.rulesets.star_army.missions.sections import (
    next_section,
    section_at,
    section_centre,
)
from enfilade_engine.rulesets.star_army.scenario import Battle

_BOXCARS = 12


def _busiest_section(table: Battle, victim: str, rule: str) -> int | None:
    counts = Counter(section_at(table, piece.at) for piece in fighters(table, victim))
    fullest = [
        section for section, count in sorted(counts.items()) if count == max(counts.values())
    ]
    return roll_off(table, rule, "for the target section", fullest) if fullest else None


def shell_hard_target(harm: Harm, name: str, target: Piece | Area, kills_on: int) -> None:
    """SA-160: a vehicle or a structure under a shell."""
    table = harm.table
    direct = Roll(table, "SA-160", "for a direct hit", target, 2).total() == _BOXCARS
    impact = impact_on(
        weapon_named(table, name).anti_vehicle,
        target[t.ARMOUR],
        harm.fight.charts.vehicles.weak_armour * direct,
    )
    if isinstance(target, Piece):
        penetrate(harm, target, impact, None)
        return
    passed = pass_dice(table, "SA-160", "to bring it down", target, impact) if impact else 0

    def fate(figure: Piece) -> Wound:
        if passed < MOST_PASSES:
            return recover(table, figure)
        return (
            Wound.DEAD
            if chance(table, "SA-160", "to be crushed", figure, kills_on)
            else Wound.OUT_OF_THE_FIGHT
        )

    if passed:
        demolish(harm, target, fate, None, "SA-160")
    elif holder := holder_of(table, target):
        # Shaken occupants keep their heads down, which is all that a structure can do.
        table.set(
            holder,
            t.SUPPRESSED,
            holder[t.SUPPRESSED]
            or not pass_dice(table, "SA-160", "for Received Fire", holder, holder[t.REP]),
        )


def _shell_hard_targets(harm: Harm, name: str, at: Point, kills_on: int) -> None:
    table, diameter = harm.table, weapon_named(harm.table, name).blast
    structures = [
        area
        for area in table.areas.values()
        if area[t.DESIGN] and area.outline.distance_to(at) <= diameter // 2
    ]
    targets: list[Piece | Area] = [*filter(is_vehicle, caught_in(table, at, diameter)), *structures]
    for target in targets:
        shell_hard_target(harm, name, target, kills_on)


def artillery_strike(fight: Fight, victim: str) -> Procedure[None]:
    table, harm, rules = fight.table, Harm(fight, "SA-159"), fight.charts.support
    if (section := _busiest_section(table, victim, "SA-159")) is None:
        return
    at = section_centre(table, section)
    table.attack(None, "artillery", at, "SA-159")
    for figure in figures_caught(table, at, weapon_named(table, "artillery").blast):
        if Roll(table, "SA-159", "to be hit", figure).at_least(rules.artillery_hits_on):
            harm.hit(figure, impact_against(table, "artillery", figure), weapon="artillery")
        else:
            harm.miss(figure, weapon="artillery")
    _shell_hard_targets(harm, "artillery", at, rules.artillery_kills_on)
    yield from harm.resolve()


def mortar_mission(fight: Fight, side: Side, victims: Sequence[Piece] = ()) -> Procedure[None]:
    """A random event names its `victims`, and needs no observer."""
    table, sight = fight.table, Sight(fight.table)
    seen = victims or [
        foe
        for foe in foes(table, side.id)
        if any(sight.sees(p, foe, turning=True) for p in fighters(table, side.id))
    ]
    if not seen:
        table.note("SA-164", "Nobody can see a target for the mortars.")
        return
    sections = sorted({section_at(table, foe.at) for foe in seen})

    def check(spot: Point) -> None:
        if section_at(table, spot) not in sections:
            raise Refusal("no-sight", "Nobody can see an enemy in that section.")

    aim = nearest_to(middle_of(seen), seen).at
    if not victims:
        options = [
            Option(
                t.CALL_FIRE,
                [Spot("at", table.outline, check=check, hints=[foe.at for foe in seen])],
            )
        ]
        aim = (
            yield from ask(
                table,
                side,
                "mortars",
                "Aim the mortars.",
                options,
                rule="SA-164",
                default=Command(t.CALL_FIRE.name, {"at": aim}),
            )
        ).point("at")
    for _ in range(fight.charts.support.mortar_rounds):
        harm, at = Harm(fight, "SA-164"), _deviate(table, side, aim)
        table.attack(None, "heavy-mortar", at, "SA-164")
        explode(harm, "heavy-mortar", at, None)
        _shell_hard_targets(harm, "heavy-mortar", at, fight.charts.support.mortar_kills_on)
        yield from harm.resolve()


def _deviate(table: Battle, side: Side, aim: Point) -> Point:
    turn, dice = look_up(
        table, "SA-164", "for deviation", side, table.scenario.charts.support.deviations
    )
    if turn % 180 and chance(table, "SA-164", "to fall left", side):
        turn += 180
    return offset(
        aim,
        inward(table, side.id) + turn,
        ONE * Roll(table, "SA-164", "for how far", side, dice).total(),
    )


def bombing_run(fight: Fight, side: Side) -> Procedure[None]:
    table, enemy, level = fight.table, fight.table.opponent(side.id), side[t.INVESTMENT]
    counts = Counter(section_at(table, foe.at) for foe in foes(table, side.id))
    if not counts:
        return
    sections = [Choice(str(number), f"Section {number}") for number, _ in counts.most_common()]
    section: int | None = int(
        (
            yield from choose(
                table, side, "bombing", "Choose a section to bomb.", sections, rule="SA-165"
            )
        ).value
    )
    lead, gap = level - enemy[t.INVESTMENT], fight.charts.support.bombing_gap
    with table.secretly(side.id):
        passed = Roll(
            table, "SA-165", "for the bombing run", side, 2 + (lead >= gap) - (lead <= -gap)
        ).at_most(level)
    if not passed and section:
        section = next_section(
            table,
            section,
            inward(table, side.id) + 180 * chance(table, "SA-165", "to fall short", side),
        )
    below = [
        p
        for p in (*foes(table, side.id), *(() if passed else fighters(table, side.id)))
        if section_at(table, p.at) == section
    ]
    units = [table.units[key] for key in dict.fromkeys(piece.unit for piece in below)]
    limit = (
        len(units)
        if passed > MOST_PASSES
        else level
        if passed == MOST_PASSES
        else divide_up(level, 2)
    )
    struck = [unit.id for unit in units[:limit]]
    if limit < len(units):
        options, default = (
            [Option(CHOOSE, [SomeOf("units", units, limit, limit)])],
            Command(CHOOSE.name, {"units": struck}),
        )
        answer = yield from ask(
            table,
            side if passed == MOST_PASSES else enemy,
            "bombed",
            f"Choose {limit} to be hit.",
            options,
            rule="SA-165",
            default=default,
        )
        struck = list(answer.some("units"))
    yield from strike_from_the_air(
        fight, "bomb", [piece for piece in below if piece.unit in struck], None, "SA-165"
    )


def strike_from_the_air(
    fight: Fight, name: str, targets: Sequence[Piece], source: Piece | None, rule: str
) -> Procedure[None]:
    table, harm = fight.table, Harm(fight, rule)
    for target in filter(is_up, targets):
        table.attack(source, name, target, rule)
        if is_figure(target):
            harm.hit(target, impact_against(table, name, target), weapon=name)
        else:
            shell_hard_target(
                harm,
                name,
                table.areas[target[t.SITE]] if is_structure(target) else target,
                fight.charts.support.artillery_kills_on,
            )
    yield from harm.resolve()
