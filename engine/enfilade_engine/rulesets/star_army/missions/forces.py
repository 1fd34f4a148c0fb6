"""Bringing squads into a battle with their platoons, assets and medics (SA-027 to SA-030)."""

from collections.abc import Sequence
from functools import partial
from itertools import cycle, islice
from typing import Literal

from enfilade_engine.kernel import (
    Piece,
    Polygon,
    Procedure,
    Side,
    Unit,
    choose,
    deploy,
    events,
    inward,
)
from enfilade_engine.rulesets.star_army import terms as t
from enfilade_engine.rulesets.star_army.battle.dice import chance, roll_off, row_for
from enfilade_engine.rulesets.star_army.battle.figures import (
    COMPANY_COMMANDER,
    army_of,
    fighting_strength,
    is_bug_side,
    is_played,
)
from enfilade_engine.rulesets.star_army.battle.going import SPACING, can_stand, form_line
from enfilade_engine.rulesets.star_army.battle.lists import (
    add_medic,
    crew_vehicle,
    issue_asset,
    man_unit,
    new_unit,
)
from enfilade_engine.rulesets.star_army.scenario import Battle, StarArmyUnit

_NO_ATTACHMENT, _FOR_A_SQUAD, _FOR_AN_ASSET = (
    "none",
    "in-place-of-the-third-squad",
    "in-place-of-an-asset",
)


def formations_of(table: Battle, side: str, formation: str) -> list[Unit]:
    """Hidden ones are left out, since whatever joined them would give them away."""
    return [
        unit for unit in table.units_of(side) if unit[t.ECHELON] == formation and not unit.hidden
    ]


def list_for(table: Battle, side: Side, platoon: Unit) -> str:
    """SA-024, SA-025: an elite list serves for one platoon, if the stakes are high enough."""
    usual, enemy = army_of(table, side.id).troops, table.opponent(side.id)
    name = table.scenario.side_plan(side.id).troops or usual
    troops = table.scenario.charts.troops[name]
    bugs = enemy[t.INVESTMENT] * is_bug_side(table, enemy.id)
    elite = troops.least_investment or troops.least_bug_investment
    allowed = side[t.INVESTMENT] >= troops.least_investment and bugs >= troops.least_bug_investment
    return (
        name
        if not elite or (allowed and platoon is formations_of(table, side.id, "platoon")[0])
        else usual
    )


def raise_squad(
    table: Battle,
    side: Side,
    troops: str,
    parent: str,
    command: Literal["platoon", "company"] | None = None,
) -> Unit:
    unit = new_unit(
        table,
        side.id,
        f"{command} command" if command else "squad",
        "command" if command else "squad",
        parent=parent,
    )
    man_unit(table, unit, StarArmyUnit(name=unit.name, squad=troops, command=command))
    return unit


def on_call(table: Battle, side: Side, formation: str) -> list[Unit]:
    """The campaign's units that are fit to go and not yet in the field, the Star's first."""
    idle = [
        unit
        for unit in formations_of(table, side.id, formation)
        if unit[t.ON_ROSTER]
        and unit.pieces
        and not unit[t.STRENGTH]
        and unit[t.RESTING_UNTIL] <= table.state[t.MONTH]
    ]
    return sorted(idle, key=lambda unit: not any(p[t.STAR] for p in table.members(unit)))


def _call_up(
    table: Battle, side: Side, platoon: Unit, formation: str, picked: Sequence[str] = ()
) -> Unit:
    idle = [unit for unit in on_call(table, side, formation) if unit.parent == platoon.id]
    if not idle:
        return raise_squad(
            table,
            side,
            list_for(table, side, platoon),
            platoon.id,
            "platoon" if formation == "command" else None,
        )
    unit = max(idle, key=lambda unit: unit.id in picked)
    table.set(unit, t.STRENGTH, fighting_strength(table, unit))
    return unit


def call_up_vehicle(table: Battle, unit: Unit, profile: str) -> Piece:
    """One that has served the campaign before comes back, with the crew that it had."""
    pools = on_call(table, table.sides[unit.side], "vehicles")
    veteran = next((p for pool in pools for p in table.members(pool) if p.profile == profile), None)
    if not veteran:
        return crew_vehicle(table, unit, profile)
    table.set(veteran, t.RANK, int(not unit.pieces))
    table.set(veteran, t.STOPPED, True)
    table.emit(events.PieceAssigned(veteran.id, unit.id))
    table.add(unit, t.STRENGTH)
    return veteran


def open_platoon(table: Battle, side: Side) -> Unit:
    full = table.scenario.charts.organisation.squads
    short = [
        platoon
        for platoon in formations_of(table, side.id, "platoon")
        if platoon[t.SQUADS_JOINED] < full
    ]
    return short[0] if short else new_unit(table, side.id, "platoon", "platoon")


def squads_missing(table: Battle, side: Side) -> int:
    """From its incomplete platoon; 0 if it has none."""
    full = table.scenario.charts.organisation.squads
    return next(
        (
            full - p[t.SQUADS_JOINED]
            for p in formations_of(table, side.id, "platoon")
            if 0 < p[t.SQUADS_JOINED] < full
        ),
        0,
    )


def give_asset(table: Battle, unit: Unit) -> Procedure[None]:
    """SA-029: a player picks from what is available, and a non-player rolls off."""
    side = table.sides[unit.side]
    listed = row_for(table.scenario.charts.assets[side[t.TACTICS]], side[t.INVESTMENT])
    own = (*army_of(table, side.id).assets, *table.scenario.charts.troops[unit[t.TROOPS]].assets)
    if available := [name for name in listed if name in own]:
        if side.seats:
            asset = yield from choose(
                table, unit, "asset", f"Choose an asset for {unit.name}.", available, rule="SA-029"
            )
        else:
            asset = roll_off(table, "SA-029", "for an asset", available)
        issue_asset(table, unit, asset)


def bring_squads(
    table: Battle,
    side: Side,
    count: int,
    assets: int | None = None,
    *,
    picked: Sequence[str] = (),
    bare: bool = False,
) -> Procedure[list[Unit]]:
    """Gives every unit that arrives. With no number of `assets`, each squad rolls for one.

    A platoon's last squad brings the rest of its assets, unless the platoon is `bare`.
    """
    rules, arrivals = table.scenario.charts.organisation, []
    for index in range(count):
        platoon = open_platoon(table, side)
        table.add(platoon, t.SQUADS_JOINED)
        if bare:
            table.set(platoon, t.ASSETS_ISSUED, rules.platoon_assets)
        if platoon[t.SQUADS_JOINED] == rules.squads:
            arrivals += yield from _complete_platoon(table, side, platoon)
            continue
        arrivals.append(squad := _call_up(table, side, platoon, "squad", picked))
        due = (
            index < assets
            if assets is not None
            else chance(table, "SA-029", "for an asset", squad, rules.squad_asset_chance)
        )
        if due and platoon[t.ASSETS_ISSUED] < rules.platoon_assets:
            table.add(platoon, t.ASSETS_ISSUED)
            yield from give_asset(table, squad)
    roll_for_medics(table, side, [unit for unit in arrivals if unit[t.ECHELON] == "squad"])
    return arrivals


def _complete_platoon(table: Battle, side: Side, platoon: Unit) -> Procedure[list[Unit]]:
    rules, allies, use = (
        table.scenario.charts.organisation,
        army_of(table, side.id).attachment,
        _NO_ATTACHMENT,
    )
    if allies:
        uses = [
            _NO_ATTACHMENT,
            _FOR_A_SQUAD,
            *[_FOR_AN_ASSET] * (platoon[t.ASSETS_ISSUED] < rules.platoon_assets),
        ]
        use = yield from choose(
            table,
            side,
            "attachment",
            f"Attach a squad of {allies.capitalize()}?",
            uses,
            rule="SA-028",
        )
    units = [
        raise_squad(table, side, allies, platoon.id)
        if use == _FOR_A_SQUAD
        else _call_up(table, side, platoon, "squad"),
        _call_up(table, side, platoon, "command"),
    ]
    if use == _FOR_AN_ASSET:
        table.add(platoon, t.ASSETS_ISSUED)
        units.append(raise_squad(table, side, allies, platoon.id))
    for unit in islice(cycle(units[:2]), max(0, rules.platoon_assets - platoon[t.ASSETS_ISSUED])):
        table.add(platoon, t.ASSETS_ISSUED)
        yield from give_asset(table, unit)
    complete = sum(
        p[t.SQUADS_JOINED] >= rules.squads for p in formations_of(table, side.id, "platoon")
    )
    commanded = any(
        p.side == side.id and not p.hidden and p[t.RANK] == COMPANY_COMMANDER
        for p in table.pieces.values()
    )
    if not commanded and (
        complete >= rules.platoons
        or chance(table, "SA-030", "for the company commander", side, rules.company_chance)
    ):
        units.append(raise_squad(table, side, army_of(table, side.id).troops, "", "company"))
        yield from give_asset(table, units[-1])
    return units


def roll_for_medics(table: Battle, side: Side, squads: Sequence[Unit]) -> None:
    """SA-089."""
    rules = table.scenario.charts.organisation
    if not squads:
        return
    if army_of(table, side.id).gaea_prime:
        for squad in squads:
            platoon = table.units[squad.parent]
            if not platoon[t.HAS_MEDIC] and (
                platoon[t.SQUADS_JOINED] >= rules.squads
                or chance(table, "SA-089", "for the medic", squad, rules.medic_chance)
            ):
                table.set(platoon, t.HAS_MEDIC, True)
                add_medic(table, squad)
        return
    table.add(side, t.SQUADS_ARRIVED, len(squads))
    sixes, odd = divmod(side[t.SQUADS_ARRIVED] - 1, rules.squads_per_medic)
    if side[t.MEDICS_ARRIVED] <= sixes and chance(
        table, "SA-089", "for a medic", squads[-1], odd + 1
    ):
        table.add(side, t.MEDICS_ARRIVED)
        add_medic(table, squads[-1])


def unplaced(table: Battle, unit: Unit) -> list[Piece]:
    return [piece for piece in table.members(unit) if not piece.carrier and piece.position is None]


def deploy_unit(
    table: Battle,
    unit: Unit,
    zone: Polygon,
    rule: str,
    facing: int | None = None,
    pieces: Sequence[Piece] | None = None,
) -> Procedure[None]:
    """Its owner picks the place. Where the zone is full it stands as near as it can."""
    pieces = unplaced(table, unit) if pieces is None else pieces
    facing = inward(table, unit.side) if facing is None else facing
    if pieces and not (
        is_played(table, unit.side)
        and (
            yield from deploy(
                table,
                unit,
                zone,
                rule=rule,
                spacing=SPACING,
                allowed=partial(can_stand, table),
                pieces=pieces,
                facing=facing,
            )
        )
    ):
        form_line(table, pieces, zone.centre, facing)
