"""Laying the table and deploying the forces, for a battle or for each mission."""

from enfilade_engine.kernel import (
    INWARD,
    ONE,
    Area,
    Procedure,
    Unit,
    deployment_zone,
    disc,
    form_unit,
    inward,
    lay_planned_area,
    place_as_planned,
    slug,
    traits,
)
from enfilade_engine.rulesets.star_army import terms as t
from enfilade_engine.rulesets.star_army.battle.fight import Fight
from enfilade_engine.rulesets.star_army.battle.figures import is_bug_side
from enfilade_engine.rulesets.star_army.battle.going import SPACING, form_line, set_down
from enfilade_engine.rulesets.star_army.battle.lists import crew_vehicle, man_unit, new_unit
from enfilade_engine.rulesets.star_army.battle.structures import (
    hold_structure,
    outline_for,
    raise_structure,
)
from enfilade_engine.rulesets.star_army.campaign.progress import open_campaign
from enfilade_engine.rulesets.star_army.missions.briefing import brief, field_force
from enfilade_engine.rulesets.star_army.missions.contacts import meet_markers
from enfilade_engine.rulesets.star_army.missions.forces import deploy_unit, unplaced
from enfilade_engine.rulesets.star_army.missions.insertions import insert
from enfilade_engine.rulesets.star_army.missions.intelligence import (
    roll_conditions,
    roll_investment,
    settle_world,
)
from enfilade_engine.rulesets.star_army.missions.landscape import generate_terrain
from enfilade_engine.rulesets.star_army.missions.markers import place_marker
from enfilade_engine.rulesets.star_army.missions.secret_forces import mask_forces
from enfilade_engine.rulesets.star_army.missions.sections import ENTRY_DEPTH, mission_sides
from enfilade_engine.rulesets.star_army.rule_index import VOCABULARY
from enfilade_engine.rulesets.star_army.scenario import Battle, StarArmySide, StarArmyUnit


def set_up(table: Battle) -> Procedure[None]:
    scenario = table.scenario
    if scenario.campaign_months:
        yield from open_campaign(table)
        return
    if scenario.mission or any(plan.world for plan in scenario.sides):
        settle_world(table)
    table.set(table.state, t.MISSION, scenario.mission or "")
    yield from lay_out(table)


def lay_out(table: Battle) -> Procedure[None]:
    scenario, mission, sides = table.scenario, table.state[t.MISSION], mission_sides(table)
    table.begin_phase("deployment", turn=0)
    for side in sides:
        tactics = scenario.side_plan(side.id).tactics
        if not side[t.INVESTMENT] and (
            mission
            or tactics == "patrol"
            or scenario.side_plan(side.id).investment
            or scenario.options.reinforcements
            or scenario.options.random_events
        ):
            roll_investment(table, side)
        if not mission:
            table.set(side, t.TACTICS, tactics or "attack")
    _lay_scenery(table)
    if mission:
        yield from brief(table)
    else:
        if scenario.random_terrain:
            yield from generate_terrain(
                table, next((side for side in sides if side[t.TACTICS] == "defend"), sides[1])
            )
        roll_conditions(table, "")
    fight = Fight(table, meet_markers)
    for side in sorted(sides, key=lambda side: side[t.TACTICS] != "defend"):
        units = _muster(table, scenario.side_plan(side.id))
        if (
            mission
            and side.seats
            and not scenario.side_plan(side.id).units
            and not is_bug_side(table, side.id)
        ):
            units = yield from field_force(table, side)
        if scenario.options.secret_forces:
            yield from mask_forces(table, side, units)
        elif mission and side.seats:
            yield from insert(fight, side, units)
        else:
            for unit in units:
                yield from deploy_unit(
                    table,
                    unit,
                    deployment_zone(table, scenario.side_plan(side.id), 2 * ENTRY_DEPTH),
                    "",
                )
    if mission and (
        not sides[1].seats or (is_bug_side(table, sides[1].id) and not scenario.sides[1].units)
    ):
        for _ in range(scenario.charts.contacts.markers):
            place_marker(table, sides[1])
    table.set(table.state, t.STAGE, "deployed")


def _lay_scenery(table: Battle) -> None:
    for plan in table.scenario.terrain:
        area = lay_planned_area(table, plan, VOCABULARY)
        if area.kind in (t.BUILDING.name, t.BUNKER.name):
            west, _, east, _ = area.outline.box
            designs = [f"{size}-{area.kind}" for size in ("small", "large", "massive")]
            design = min(
                designs,
                key=lambda name: abs(table.scenario.profiles[name].base.width - (east - west)),
            )
            raise_structure(table, design, area.outline, "", name=area.name, key=area.id)
    for side in table.scenario.sides:
        for mine in side.mines:
            buried = traits((t.WEAPON, mine.weapon))
            table.lay(
                Area(
                    id=table.unused_id(f"{side.id}.mine"),
                    name=t.MINE.label,
                    side=side.id,
                    hidden=True,
                    kind=t.MINE.name,
                    outline=disc(mine.at, ONE // 2, 6),
                    traits=buried,
                )
            )


def _muster(table: Battle, side: StarArmySide) -> list[Unit]:
    """Forms the units that the scenario lists. Gives those that it does not place."""
    secret, units = table.scenario.options.secret_forces, []
    platoons = {
        number: new_unit(table, side.id, "platoon", "platoon", hidden=secret)
        for number in sorted({plan.platoon for plan in side.units} - {0})
    }
    for plan in side.units:
        kind = table.scenario.profiles[table.scenario.profiles_of(plan)[0]].role
        formation = (
            "command"
            if plan.command
            else {"vehicle": "vehicles", "structure": "structure"}.get(kind, "squad")
        )
        parent = platoons[plan.platoon].id if plan.platoon else ""
        hidden = secret and kind != "structure"
        unit = form_unit(
            table,
            Unit(
                id=plan.id,
                name=plan.name,
                side=side.id,
                seat=slug(plan.seat),
                parent=parent,
                hidden=hidden,
                traits=traits((t.ECHELON, formation)),
            ),
        )
        if kind == "structure":
            _build(table, unit, plan)
            continue
        if kind == "infantry":
            man_unit(table, unit, plan)
        for number, profile in enumerate(plan.profiles if kind == "vehicle" else (), 1):
            crew_vehicle(
                table, unit, profile, plan.rep, f"{plan.name} {plan.platoon or 1}/{number}"
            )
        if parent and formation == "squad":
            table.add(platoons[plan.platoon], t.SQUADS_JOINED)
        if not plan.aboard and (secret or not _place(table, unit, plan)):
            units.append(unit)
    for plan in side.units:
        if plan.aboard:
            hulls = table.members(table.units[plan.aboard])
            ride = (
                hulls[0]
                if plan.command
                else min(hulls, key=lambda hull: len(table.passengers(hull)))
            )
            for figure in table.members(table.units[plan.id]):
                table.carry(figure, ride)
    return units


def _place(table: Battle, unit: Unit, plan: StarArmyUnit) -> bool:
    """A unit given one point stands in line abreast, so that all of it can shoot."""
    if plan.at:
        form_line(
            table,
            table.members(unit),
            plan.at,
            inward(table, unit.side) if plan.facing is None else plan.facing,
        )
    elif place_as_planned(table, unit, plan, spacing=SPACING):
        for medic in unplaced(table, unit):
            set_down(table, medic, plan.positions[-1])
    return plan.is_placed


def _build(table: Battle, unit: Unit, plan: StarArmyUnit) -> None:
    design = plan.profiles[0]
    area = raise_structure(
        table,
        design,
        outline_for(table, design, plan.at or plan.positions[0]),
        unit.side,
        name=plan.name,
        firepower=plan.firepower,
        armour=plan.armour,
    )
    table.set(area, t.BLIND_FACES, tuple((INWARD[face] + 180) % 360 for face in plan.blind_faces))
    hold_structure(table, area, unit, garrisoned=True)
