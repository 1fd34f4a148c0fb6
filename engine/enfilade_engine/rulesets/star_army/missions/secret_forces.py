"""Markers that a player moves, and the units hidden behind them (SA-133)."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from enfilade_engine.kernel import (
    CHOOSE,
    Answer,
    Option,
    Piece,
    Procedure,
    Route,
    Side,
    Slot,
    SomeOf,
    Unit,
    ask,
    ask_or_done,
    deployment_zone,
)
from enfilade_engine.rulesets.star_army import terms as t
from enfilade_engine.rulesets.star_army.battle.fight import Fight
from enfilade_engine.rulesets.star_army.battle.going import ground_for
from enfilade_engine.rulesets.star_army.battle.reactions import settle
from enfilade_engine.rulesets.star_army.missions.contacts import resolve_marker
from enfilade_engine.rulesets.star_army.missions.forces import deploy_unit
from enfilade_engine.rulesets.star_army.missions.markers import creep, new_marker, prey_of
from enfilade_engine.rulesets.star_army.missions.sections import ENTRY_DEPTH
from enfilade_engine.rulesets.star_army.scenario import Battle


def mask_forces(table: Battle, side: Side, units: Sequence[Unit]) -> Procedure[None]:
    """SA-133: the owner shares his units among numbered markers, any of which may be a decoy."""
    markers = [
        new_marker(table, side) for _ in range(max(1, table.scenario.charts.contacts.markers))
    ]

    def slots(answer: Answer) -> Iterator[Slot]:
        for number in range(1, len(markers)):
            left = [
                unit
                for unit in units
                if not any(unit.id in chosen for chosen in answer.arguments.values())
            ]
            yield SomeOf(f"pef-{number}", left, 0, default=tuple(unit.id for unit in left[:1]))

    prompt = "Assign units to PEFs. Any left over go with the last."
    answer = yield from ask(
        table, side, "secret-forces", prompt, [Option(CHOOSE, slots)], rule="SA-133", secret=True
    )
    shares = [*answer.arguments.values()]
    shares.append(tuple(unit.id for unit in units if not any(unit.id in share for share in shares)))
    for marker, share in zip(markers, shares, strict=True):
        table.set(marker, t.CONTENTS, share)
        zone = deployment_zone(
            table,
            table.scenario.side_plan(side.id),
            table.state.depth // 3 if side[t.TACTICS] == "defend" else ENTRY_DEPTH,
        )
        yield from deploy_unit(table, table.units[marker.unit], zone, "SA-133")


def order_marker(fight: Fight, marker: Piece) -> Procedure[None]:
    """A decoy has the same choices as the rest. Troops must show themselves to scout or exit."""
    table, reach = fight.table, fight.charts.contacts.player_move
    route = Route(
        "path", ground_for(table, marker), marker.at, reach, hints=[prey_of(table, marker)]
    )
    options = [Option(t.MOVE, [route])]
    if table.scenario.options.secret_forces:
        options.append(Option(t.REVEAL))
    answer = yield from ask_or_done(
        table, marker, "orders", f"Move {marker.name}.", options, rule="SA-133"
    )
    if answer and answer.verb is t.REVEAL:
        yield from resolve_marker(fight, marker)
        yield from fight.meet_markers(fight)
        yield from settle(fight)
    elif answer:
        yield from creep(fight, marker, answer.path("path"))
