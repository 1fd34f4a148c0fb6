"""Which charger goes for which opponent, and by what way (SA-069)."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from itertools import islice

from enfilade_engine.kernel import (
    CHOOSE,
    ONE,
    ROUNDING,
    Answer,
    Option,
    Path,
    Piece,
    Placed,
    Point,
    Procedure,
    Refusal,
    Slot,
    SomeOf,
    ask,
    bearing,
    distance,
    has_room,
    offset,
    rectangle,
    towards,
    within,
)
from enfilade_engine.rulesets.star_army.battle.figures import (
    among,
    is_played,
    named_pieces,
    nearest_to,
)
from enfilade_engine.rulesets.star_army.battle.going import can_stand, others_than, way_to
from enfilade_engine.rulesets.star_army.battle.slots import ids_of
from enfilade_engine.rulesets.star_army.scenario import Battle

Runs = list[tuple[Piece, Path]]


def contact_spots(figure: Piece, target: Piece) -> list[Point]:
    """Places against the target's base, nearest first."""
    if target.base.depth:
        outline = rectangle(
            target.at,
            target.base.width + figure.base.width,
            target.base.depth + figure.base.width,
            target.facing,
        )
        spots = [
            towards(a, b, along)
            for a, b in outline.edges
            for along in range(ONE // 2, distance(a, b), ONE)
        ]
        return sorted(spots, key=lambda spot: distance(figure.at, spot))
    heading, apart = bearing(target.at, figure.at), target.base.radius + figure.base.radius
    return [offset(target.at, heading + swing, apart) for swing in (0, 62, -62, 124, -124)]


def plan_runs(
    table: Battle,
    chargers: Sequence[Piece],
    targets: Sequence[Piece],
    reach: Mapping[str, int],
    *,
    jumping: bool = False,
    pairs: Mapping[str, Piece] | None = None,
) -> Runs:
    """The way into contact for each charger that has one. Those in `pairs` go first, to theirs."""
    taken: list[Placed] = [*others_than(table, *chargers)]
    paired: Counter[str] = Counter()
    runs, pairs = [], pairs or {}
    for charger in sorted(
        chargers, key=lambda p: (p.id not in pairs, distance(p.at, nearest_to(p.at, targets).at))
    ):
        wanted = [pairs[charger.id]] if charger.id in pairs else targets
        near = (foe for foe in wanted if within(charger, foe, reach[charger.id] + ROUNDING))
        ranked = sorted(near, key=lambda foe: (paired[foe.id], distance(charger.at, foe.at)))
        places = (
            (foe, spot)
            for foe in ranked
            for spot in contact_spots(charger, foe)
            if distance(charger.at, spot) <= reach[charger.id] + ROUNDING
        )
        free = (
            (foe, spot)
            for foe, spot in places
            if can_stand(table, charger, spot) and has_room(charger.footprint(spot), taken)
        )
        for foe, spot in islice(free, 6):
            if (
                path := (charger.at, spot)
                if jumping
                else way_to(table, charger, spot, reach[charger.id])
            ):
                taken.append(charger.footprint(spot))
                paired[foe.id] += 1
                runs.append((charger, path))
                break
    return runs


def _opponents(runs: Runs, targets: Sequence[Piece]) -> dict[str, str]:
    """Each target that is met, with the first charger to meet it."""
    met: dict[str, str] = {}
    for charger, path in runs:
        met.setdefault(nearest_to(path[-1], targets).id, charger.id)
    return met


def pair_chargers(
    table: Battle,
    runs: Runs,
    targets: Sequence[Piece],
    reach: Mapping[str, int],
    *,
    jumping: bool = False,
) -> Procedure[Runs]:
    """The charging player may pair his figures otherwise than these runs do."""
    if not runs or len(targets) < 2 or not is_played(table, runs[0][0].side):
        return runs
    chargers, met = [charger for charger, _ in runs], _opponents(runs, targets)
    others = [foe for foe in targets if foe.id not in met]
    if len(met) == 1 and not plan_runs(table, chargers, others, reach, jumping=jumping):
        return runs
    usual = {"pieces": tuple(met.values()), "targets": tuple(met)}

    def slots(answer: Answer) -> Iterator[Slot]:
        yield SomeOf("pieces", chargers, 1, len(targets), default=usual["pieces"])
        named = named_pieces(table, answer.some("pieces"))
        near = [f for f in targets if any(within(p, f, reach[p.id] + ROUNDING) for p in named)]
        if len(near) < len(named):
            raise Refusal("one-to-one", "Too few opponents are in reach to give those one each.")
        yield SomeOf(
            "targets",
            near,
            len(named),
            len(named),
            label="Their opponents, in the same order",
            default=usual["targets"] if ids_of(named) == usual["pieces"] else None,
        )

    def paired(answer: Answer) -> Runs:
        if answer.arguments == usual:
            return runs
        foes = named_pieces(table, answer.some("targets"))
        pairs = dict(zip(answer.some("pieces"), foes, strict=True))
        chosen = plan_runs(table, chargers, targets, reach, jumping=jumping, pairs=pairs)
        for key, foe in pairs.items():
            if not among(charger := table.pieces[key], (runner for runner, _ in chosen)):
                raise Refusal("too-far", f"{charger.name} cannot reach {foe.name}.")
        if len(_opponents(chosen, targets)) < len(met):
            raise Refusal("one-to-one", "Chargers pair off one to one, and that leaves one out.")
        return chosen

    prompt = f"Pair the chargers of {table.units[chargers[0].unit].name} with their opponents."
    options = [Option(CHOOSE, slots, check=paired)]
    return paired(
        (yield from ask(table, chargers[0], "pair-chargers", prompt, options, rule="SA-069"))
    )
