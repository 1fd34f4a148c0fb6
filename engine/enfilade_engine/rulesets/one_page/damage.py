"""Hits on vehicles: saves, the damage table and bailing out."""

from enfilade_engine.kernel import (
    Piece,
    Procedure,
    Roll,
    Unit,
    add_piece,
    choose,
    form_unit,
    traits,
)
from enfilade_engine.rulesets.one_page.casualties import hit_infantry
from enfilade_engine.rulesets.one_page.charts import DAMAGE_LADDER, Damage
from enfilade_engine.rulesets.one_page.scenario import Battle
from enfilade_engine.rulesets.one_page.terms import (
    ACTIVATED,
    ACTIVATION_BONUS,
    BAILED_OUT,
    DAMAGE_THIS_TURN,
    IMMOBILISED,
    STUNNED,
    TRAINING,
    WEAPONS_LOST,
)
from enfilade_engine.rulesets.one_page.transport import places_beside
from enfilade_engine.rulesets.one_page.units import model, mounted_weapons, passes, save_of


def small_arms_can_harm(table: Battle, vehicle: Piece) -> bool:
    """OP-22."""
    return save_of(table, vehicle) >= table.scenario.charts.small_arms_harm_save


def hit_vehicle(table: Battle, vehicle: Piece, hits: int) -> Procedure[None]:
    saved = passes(Roll(table, "OP-18", "to save", vehicle, hits), save_of(table, vehicle))
    for _ in range(hits - saved):
        if not vehicle.removed:
            rolled = Roll(table, "OP-23", "for damage", vehicle).read(
                table.scenario.charts.damage.__getitem__
            )
            yield from _suffer(table, vehicle, _escalated(table, vehicle, rolled))


def _escalated(table: Battle, vehicle: Piece, rolled: Damage) -> Damage:
    """OP-24."""
    worse = DAMAGE_LADDER[DAMAGE_LADDER.index(rolled) :]
    effect = next((step for step in worse if step not in vehicle[DAMAGE_THIS_TURN]), worse[-1])
    if effect != rolled:
        table.note("OP-24", f"A repeat this turn: {effect.replace('-', ' ')} instead.", vehicle)
    table.set(vehicle, DAMAGE_THIS_TURN, (*vehicle[DAMAGE_THIS_TURN], effect))
    return effect


def _suffer(table: Battle, vehicle: Piece, effect: Damage) -> Procedure[None]:
    if effect == "stunned":
        table.set(table.units[vehicle.unit], STUNNED, True)
    elif effect == "immobilised":
        table.set(vehicle, IMMOBILISED, True)
    elif effect == "destroyed":
        yield from _destroy(table, vehicle)
    elif weapons := list(dict.fromkeys(reversed(mounted_weapons(table, vehicle)))):
        prompt = f"Which weapon does {vehicle.name} lose?"
        lost = yield from choose(table, vehicle, "lose-weapon", prompt, weapons, rule="OP-23")
        table.set(vehicle, WEAPONS_LOST, (*vehicle[WEAPONS_LOST], lost))


def _destroy(table: Battle, vehicle: Piece) -> Procedure[None]:
    """OP-25."""
    aboard = [*table.passengers(vehicle), *_crew(table, vehicle)]
    table.remove(vehicle, "destroyed", "OP-23")
    for unit_id in dict.fromkeys(figure.unit for figure in aboard):
        figures = [figure for figure in aboard if figure.unit == unit_id]
        places = places_beside(table, figures, vehicle, vehicle.at)
        if places is None:
            for figure in figures:
                table.remove(figure, "trapped", "OP-25")
            continue
        for figure, place in zip(figures, places, strict=True):
            table.place(figure, place, vehicle.facing)
        unit = table.units[unit_id]
        yield from hit_infantry(table, unit, figures, len(figures), may_suppress=True, rule="OP-25")


def _crew(table: Battle, vehicle: Piece) -> list[Piece]:
    profile, parent = model(table, vehicle), table.units[vehicle.unit]
    if not profile.crew:
        return []
    starting = traits(
        (TRAINING, parent[TRAINING]),
        (ACTIVATION_BONUS, parent[ACTIVATION_BONUS]),
        (BAILED_OUT, True),
        (ACTIVATED, parent[ACTIVATED]),
    )
    name = f"Crew of {vehicle.name}"
    crew = Unit(
        id=f"{vehicle.id}-crew", name=name, side=parent.side, seat=parent.seat, traits=starting
    )
    crew = form_unit(table, crew)
    return [add_piece(table, crew, profile.crew_profile) for _ in range(profile.crew)]
