"""Raising units from the army lists (SA-022 to SA-026, SA-091, SA-093)."""

from enfilade_engine.kernel import Piece, Roll, Side, Unit, add_piece, form_unit, slug, traits
from enfilade_engine.rulesets.star_army import terms as t
from enfilade_engine.rulesets.star_army.battle.dice import chance, look_up
from enfilade_engine.rulesets.star_army.battle.figures import (
    ASSISTANT,
    COMPANY_COMMANDER,
    PLATOON_LEADER,
    SOLDIER,
    SQUAD_LEADER,
    army_of,
    fighting_strength,
    is_fit,
    model,
)
from enfilade_engine.rulesets.star_army.scenario import Battle, StarArmyUnit


def new_unit(
    table: Battle, side: str, title: str, formation: str, *, parent: str = "", hidden: bool = False
) -> Unit:
    """A unit that no scenario names. A full stop keeps its id from clashing with one that does."""
    key = table.unused_id(f"{side}.{slug(title)}")
    seats, number = table.sides[side].seats, int(key.rpartition("-")[2])
    seat = seats[(number - 1) % len(seats)] if len(seats) > 1 else ""
    name = f"{table.sides[side].name} {title} {number}"
    return form_unit(
        table,
        Unit(
            id=key,
            name=name,
            side=side,
            seat=seat,
            parent=parent,
            hidden=hidden,
            traits=traits((t.ECHELON, formation)),
        ),
    )


def roll_rep(table: Battle, unit: Unit, purpose: str) -> int:
    return look_up(
        table, "SA-022", purpose, unit, table.scenario.charts.troops[unit[t.TROOPS]].reps
    )


def man_unit(table: Battle, unit: Unit, plan: StarArmyUnit) -> None:
    """Gives a unit its figures, rolling whatever the plan leaves open."""
    scenario = table.scenario
    profiles = scenario.profiles_of(plan)
    table.set(unit, t.TROOPS, scenario.profiles[profiles[0]].troops)
    troops = scenario.charts.troops[unit[t.TROOPS]]
    ranks = [] if troops.bug else [SQUAD_LEADER, ASSISTANT][: min(plan.leaders, len(profiles))]
    if plan.command:
        ranks = [PLATOON_LEADER if plan.command == "platoon" else COMPANY_COMMANDER]
    table.set(unit, t.UNIT_REP, plan.rep or roll_rep(table, unit, "for the soldiers' Rep"))
    given = [
        plan.leader_rep or (scenario.charts.stars.rep if plan.star else plan.rep),
        plan.assistant_rep or plan.rep,
    ]
    reps = [
        given[i] or roll_rep(table, unit, f"for the {('leader', 'assistant')[i]}'s Rep")
        for i in range(max(len(ranks), plan.star))
    ]
    armour = plan.armour or look_up(table, "SA-022", "for armour", unit, troops.armours)
    for index, profile in enumerate(profiles):
        rank, rep = (
            ranks[index] if index < len(ranks) else SOLDIER,
            reps[index] if index < len(reps) else unit[t.UNIT_REP],
        )
        if scenario.profiles[profile].medic:
            rank, rep = SOLDIER, scenario.charts.organisation.medic_rep
        add_piece(
            table, unit, profile, starting=traits((t.REP, rep), (t.RANK, rank), (t.ARMOUR, armour))
        )
    if plan.star:
        make_star(table, table.pieces[unit.pieces[0]], reps[0])
    for asset in plan.assets:
        issue_asset(table, unit, asset, set_up=plan.set_up)
    if plan.medic:
        add_medic(table, unit)
    table.set(unit, t.STRENGTH, fighting_strength(table, unit))


def make_star(table: Battle, figure: Piece, rep: int) -> None:
    table.set(figure, t.STAR, True)
    table.set(figure, t.REP, rep)
    table.set(figure, t.STAR_POWER, rep)


def issue_asset(table: Battle, unit: Unit, weapon: str, *, set_up: bool = False) -> None:
    """A common soldier carries it, and keeps his own weapon."""
    free = [
        p
        for p in reversed(table.members(unit))
        if is_fit(p) and not p[t.ASSET] and not model(table, p).medic
    ]
    if free:
        table.set(free[0], t.ASSET, weapon)
        if set_up and table.scenario.charts.weapons[weapon].crew:
            table.set(free[0], t.EMPLACED, "ready")


def add_medic(table: Battle, unit: Unit) -> Piece:
    scenario = table.scenario
    profile = next(
        (
            name
            for name, kind in scenario.profiles.items()
            if kind.medic and kind.troops == unit[t.TROOPS]
        ),
        "pdf-medic",
    )
    armour = table.pieces[unit.pieces[0]][t.ARMOUR]
    return add_piece(
        table,
        unit,
        profile,
        starting=traits((t.REP, scenario.charts.organisation.medic_rep), (t.ARMOUR, armour)),
    )


def crew_vehicle(table: Battle, unit: Unit, profile: str, rep: int = 0, name: str = "") -> Piece:
    """The first vehicle of a platoon leads it."""
    hull, crews = table.scenario.profiles[profile], army_of(table, unit.side).crews
    rep = rep or look_up(
        table, "SA-093", "for the crew's Rep", unit, crews, ("vehicle", hull.crew_bonus)
    )
    starting = traits(
        (t.REP, rep), (t.ARMOUR, hull.armour), (t.RANK, int(not unit.pieces)), (t.STOPPED, True)
    )
    table.add(unit, t.STRENGTH)
    return add_piece(table, unit, profile, name=name, starting=starting)


def roll_vehicle(table: Battle, side: Side, mission: str) -> str:
    army = army_of(table, side.id)
    face = Roll(table, "SA-091", "for the type of vehicle", side).total()
    if (
        face == 6
        and army.best_vehicle_on < 6
        and not chance(table, "SA-091", "to keep it", side, army.best_vehicle_on)
    ):
        face = 5
    elif face == 5 and mission == army.heavier_on:
        face = 6
    return f"{army.fleet}-{army.vehicles[face - 1]}"
