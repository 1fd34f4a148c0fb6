"""The platoon between missions: recovery, replacements and leaders (SA-184 to SA-187)."""

from collections import Counter
from collections.abc import Sequence
from itertools import islice

from enfilade_engine.kernel import (
    CHOOSE,
    Option,
    Piece,
    Procedure,
    Side,
    SomeOf,
    Unit,
    add_piece,
    ask,
    choose,
    events,
    touches,
    traits,
)
from enfilade_engine.rulesets.star_army import terms as t
from enfilade_engine.rulesets.star_army.battle.dice import MOST_PASSES, look_up, pass_dice
from enfilade_engine.rulesets.star_army.battle.figures import (
    ASSISTANT,
    OUT_OF_THE_FIGHT,
    PLATOON_LEADER,
    SQUAD_LEADER,
    among,
    fighters,
    is_bug_side,
    is_figure,
    is_prisoner,
    is_vehicle,
    model,
    wears_bta,
)
from enfilade_engine.rulesets.star_army.battle.groups import seniority
from enfilade_engine.rulesets.star_army.battle.lists import make_star, new_unit
from enfilade_engine.rulesets.star_army.battle.slots import ids_of
from enfilade_engine.rulesets.star_army.missions.forces import formations_of, list_for, raise_squad
from enfilade_engine.rulesets.star_army.missions.sections import world_column
from enfilade_engine.rulesets.star_army.scenario import Battle, StarArmyUnit

_KEPT = (t.REP, t.RANK, t.ARMOUR, t.STAR)
_RANKS = {"command": (PLATOON_LEADER,), "squad": (SQUAD_LEADER, ASSISTANT)}


def roster_of(table: Battle, side: Side) -> list[Unit]:
    """The command team, then the squads in order."""
    return sorted(
        (
            unit
            for unit in table.units_of(side.id)
            if unit[t.ON_ROSTER] and unit[t.ECHELON] in _RANKS
        ),
        key=lambda unit: unit[t.ECHELON],
    )


def star_of(table: Battle, side: Side) -> Piece | None:
    return next(
        (piece for piece in table.pieces.values() if piece.side == side.id and piece[t.STAR]), None
    )


def raise_roster(table: Battle, side: Side) -> Procedure[None]:
    platoon = new_unit(table, side.id, "platoon", "platoon")
    troops = list_for(table, side, platoon)
    units = [
        raise_squad(table, side, troops, platoon.id, "platoon"),
        *(
            raise_squad(table, side, troops, platoon.id)
            for _ in range(table.scenario.charts.organisation.squads)
        ),
    ]
    post = yield from choose(
        table, side, "star", "What does your Star lead?", ["squad", "platoon"], rule="SA-188"
    )
    make_star(
        table, table.pieces[units[post == "squad"].pieces[0]], table.scenario.charts.stars.rep
    )
    for unit in (platoon, *units):
        table.set(unit, t.ON_ROSTER, True)
    table.clear(units, t.STRENGTH)


def _is_at_station(table: Battle, figure: Piece) -> bool:
    """SA-090."""
    station = table.areas.get(f"{figure.side}.way-station")
    return (
        station is not None
        and touches(figure, station.outline)
        and any(touches(guard, station.outline) for guard in fighters(table, figure.side))
    )


def is_lost_to_the_enemy(table: Battle, figure: Piece, winner: str) -> bool:
    if figure.removed:
        return figure.removed == "captured"
    abandoned = (
        figure.side != winner
        and figure[t.STATUS] == OUT_OF_THE_FIGHT
        and figure.position is not None
    )
    return is_prisoner(table, figure) or (abandoned and not _is_at_station(table, figure))


def recover_figures(table: Battle, side: Side, winner: str) -> Procedure[list[Piece]]:
    """SA-184. Gives those who do not come back."""
    figures = [table.pieces[key] for unit in roster_of(table, side) for key in unit.pieces]
    lost = [
        figure for figure in figures if figure.removed == "killed" or model(table, figure).medic
    ]
    prisoners = sorted(
        (p for p in figures if not among(p, lost) and is_lost_to_the_enemy(table, p, winner)),
        key=lambda p: (not p[t.STAR], seniority(p)),
    )
    for figure in figures:
        wounded = figure[t.STATUS] == OUT_OF_THE_FIGHT
        if (
            (wounded or figure.removed == "routed")
            and not among(figure, (*lost, *prisoners))
            and figure.removed != "cheated-death"
        ):
            passed = pass_dice(
                table, "SA-184", "to return", figure, figure[t.REP], 2 + wears_bta(table, figure)
            )
            lost += [figure] * (passed < (1 if wounded else MOST_PASSES))
    enemy = table.opponent(side.id).id
    held = (
        0
        if is_bug_side(table, enemy)
        else sum(
            p.side == enemy and is_figure(p) and is_lost_to_the_enemy(table, p, winner)
            for p in table.pieces.values()
        )
    )
    if most := min(held, len(prisoners)):
        options = [
            Option(CHOOSE, [SomeOf("pieces", prisoners, 0, most, default=ids_of(prisoners[:most]))])
        ]
        answer = yield from ask(
            table, side, "exchange", f"Exchange up to {most} prisoners.", options, rule="SA-184"
        )
        prisoners = [figure for figure in prisoners if figure.id not in answer.some("pieces")]
    return lost + prisoners


def recover_vehicles(table: Battle, side: Side, winner: str) -> None:
    """SA-185. Those that return wait in a pool for the next call for their type."""
    for vehicle in [p for p in table.pieces.values() if p.side == side.id and is_vehicle(p)]:
        if not table.units[vehicle.unit][t.ON_ROSTER] and _returns(table, vehicle, winner):
            pools = [
                unit for unit in formations_of(table, side.id, "vehicles") if unit[t.ON_ROSTER]
            ]
            pool = pools[0] if pools else new_unit(table, side.id, "vehicle pool", "vehicles")
            table.set(pool, t.ON_ROSTER, True)
            table.emit(events.PieceAssigned(vehicle.id, pool.id))


def _returns(table: Battle, vehicle: Piece, winner: str) -> bool:
    """Only the side that won can recover a disabled vehicle."""
    fled = vehicle.removed == "routed"
    if not fled and not (vehicle.removed == "disabled" and vehicle.side == winner):
        return vehicle.removed not in ("disabled", "destroyed")
    passed = pass_dice(table, "SA-185", "for recovery", vehicle, vehicle[t.REP])
    if fled and not passed:
        table.set(vehicle, t.REP, max(1, vehicle[t.REP] - 1))
    returns = fled or passed == MOST_PASSES
    table.note("SA-185", "Returns to service." if returns else "Does not return.", vehicle)
    return returns


def stand_down(table: Battle, side: Side, lost: Sequence[Piece]) -> None:
    """Clears the table, and sends away everything but the roster's survivors."""
    table.emit(events.TableCleared())
    gone = new_unit(table, side.id, "losses", "team")
    for figure in lost:
        table.emit(events.PieceAssigned(figure.id, gone.id))
    for unit in [unit for unit in table.units.values() if not unit[t.ON_ROSTER]]:
        table.emit(events.UnitDisbanded(unit.id))
    for figure in table.pieces.values():
        if figure.removed:
            table.place(figure, None)
        for name in [name for name in figure.traits if all(name != kept.name for kept in _KEPT)]:
            table.emit(events.TraitSet(figure.id, name))
        table.set(figure, t.STAR_POWER, figure[t.REP] * figure[t.STAR])
    table.clear(table.units.values(), t.STRENGTH, t.ASSETS_ISSUED, t.SQUADS_JOINED, t.HAS_MEDIC)


def _paper_strength(table: Battle, unit: Unit) -> list[str]:
    return table.scenario.profiles_of(
        StarArmyUnit(
            name="",
            squad=unit[t.TROOPS],
            command="platoon" if unit[t.ECHELON] == "command" else None,
        )
    )


def _holder(table: Battle, unit: Unit, rank: int) -> Piece | None:
    return next((figure for figure in table.members(unit) if figure[t.RANK] == rank), None)


def replace_losses(table: Battle, side: Side, unit: Unit) -> None:
    """SA-186."""
    rules, paper, strength = (
        table.scenario.charts.campaign,
        _paper_strength(table, unit),
        len(unit.pieces),
    )
    if strength >= len(paper):
        return
    leader = _holder(table, unit, _RANKS[unit[t.ECHELON]][0])
    passed = pass_dice(
        table,
        "SA-186",
        "for replacements, on the leader's Rep",
        unit,
        leader[t.REP] if leader else rules.lost_leader_rep,
        1,
    )
    passed += pass_dice(
        table, "SA-186", "for replacements, on Investment", unit, side[t.INVESTMENT], 1
    )
    if 2 * strength > len(paper):
        count = rules.replacements[world_column(side)] * (passed == MOST_PASSES)
    else:
        count = 1 if passed == 1 else len(paper)
        if not passed:
            table.set(unit, t.RESTING_UNTIL, table.state[t.MONTH] + 2)
    armour = (
        table.pieces[unit.pieces[0]][t.ARMOUR]
        if unit.pieces
        else look_up(
            table,
            "SA-022",
            "for armour",
            unit,
            table.scenario.charts.troops[unit[t.TROOPS]].armours,
        )
    )
    vacant = Counter(paper) - Counter(figure.profile for figure in table.members(unit))
    for profile in islice(vacant.elements(), min(count, len(paper) - strength)):
        add_piece(
            table, unit, profile, starting=traits((t.REP, unit[t.UNIT_REP]), (t.ARMOUR, armour))
        )


def fill_posts(table: Battle, side: Side) -> None:
    """SA-187: leaders move up, and only the lowest posts go to new men."""
    command, *squads = roster_of(table, side)
    seniors = [leader for squad in squads if (leader := _holder(table, squad, SQUAD_LEADER))]
    if not _holder(table, command, PLATOON_LEADER) and seniors:
        squad = table.units[seniors[0].unit]
        if len(command.pieces) >= len(_paper_strength(table, command)):
            table.emit(events.PieceAssigned(command.pieces[-1], squad.id))
            table.set(table.pieces[squad.pieces[-1]], t.REP, squad[t.UNIT_REP])
        table.emit(events.PieceAssigned(seniors[0].id, command.id))
        table.set(seniors[0], t.RANK, PLATOON_LEADER)
    for unit in (command, *squads):
        for rank in _RANKS[unit[t.ECHELON]]:
            if _holder(table, unit, rank):
                continue
            if rank == SQUAD_LEADER and (assistant := _holder(table, unit, ASSISTANT)):
                table.set(assistant, t.RANK, rank)
            elif soldiers := [figure for figure in table.members(unit) if not figure[t.RANK]]:
                table.set(soldiers[-1], t.RANK, rank)
                table.set(
                    soldiers[-1],
                    t.REP,
                    look_up(
                        table,
                        "SA-187",
                        "for a new leader's Rep",
                        unit,
                        table.scenario.charts.troops[unit[t.TROOPS]].reps,
                    ),
                )
