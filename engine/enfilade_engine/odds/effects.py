"""What a trial did to the table, told unit by unit so that like outcomes merge."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal

from enfilade_engine.kernel import Area, Entity, Piece, State, Value, Vocabulary, decimal, events
from enfilade_engine.odds.trials import Played

EffectKind = Literal[
    "removed", "marked", "unmarked", "counted", "changed", "moved", "placed", "laid", "lifted"
]


@dataclass(frozen=True, order=True, slots=True)
class Effect:
    subject: str
    """The id of a unit (also for its pieces), a side or an area. Empty for the game."""
    side: str
    kind: EffectKind
    detail: str
    """The cause of a removal, the name of a trait, or the kind of an area."""
    value: str
    """What a trait was `changed` to."""
    amount: int
    """How many pieces it befell, or how much a counter rose by."""


_Change = tuple[EffectKind, str, str, int]


def changed_entities(
    before: State, played: Played
) -> Iterator[tuple[Entity | None, Entity | None]]:
    """Each entity that the trial touched, as it was and as it is."""
    touched = (subject for event in played.table.emitted for subject in event.about())
    for subject in dict.fromkeys(touched):
        old, new = before.find(subject), played.table.state.find(subject)
        if not subject or old != new:
            yield old, new


def effects_of(before: State, played: Played, vocabulary: Vocabulary) -> tuple[Effect, ...]:
    amounts: Counter[tuple[str, str, EffectKind, str, str]] = Counter()
    for old, new in changed_entities(before, played):
        if entity := new or old:
            subject = entity.unit if isinstance(entity, Piece) else entity.id
            for kind, detail, value, amount in _changes(old, new, vocabulary):
                amounts[subject, entity.side, kind, detail, value] += amount
    return tuple(sorted(Effect(*key, amount) for key, amount in amounts.items() if amount))


def _changes(old: Entity | None, new: Entity | None, vocabulary: Vocabulary) -> Iterator[_Change]:
    if isinstance(new, Piece):
        was = old if isinstance(old, Piece) else None
        if new.removed:
            if not (was and was.removed):
                yield "removed", new.removed, "", 1
            return
        if new.on_table and not (was and was.on_table):
            yield "placed", "", "", 1
        elif was and was.position != new.position:
            yield "moved", "", "", 1
    if isinstance(new, Area) and not old:
        yield "laid", new.kind, "", 1
    if isinstance(old, Area) and not new:
        yield "lifted", old.kind, "", 1
    if old and new:
        yield from _trait_changes(old, new, vocabulary)


def _trait_changes(old: Entity, new: Entity, vocabulary: Vocabulary) -> Iterator[_Change]:
    for name in {**old.traits, **old.secrets, **new.traits, **new.secrets}:
        trait = vocabulary.traits.get(name)
        if not trait or trait.role == "internal" or (was := old[trait]) == (now := new[trait]):
            continue
        if trait.role == "length" and isinstance(new, Piece):
            continue
        if isinstance(now, bool):
            yield "marked" if now else "unmarked", name, "", 1
        elif trait.role == "counter" and isinstance(now, int) and isinstance(was, int):
            yield "counted", name, "", now - was
        else:
            yield (
                "changed",
                name,
                decimal(now) if trait.role == "length" and isinstance(now, int) else _worded(now),
                1,
            )


def _worded(value: Value) -> str:
    return ", ".join(map(str, value)) if isinstance(value, tuple) else str(value)


def describe(effect: Effect, vocabulary: Vocabulary) -> str:
    """The effect without its subject: "2 killed"."""
    trait, amount = vocabulary.traits.get(effect.detail), effect.amount
    label = trait.label[:1].lower() + trait.label[1:] if trait else effect.detail
    several = f"{amount} " if amount > 1 else ""
    match effect.kind:
        case "removed":
            return f"{amount} {effect.detail.replace('-', ' ')}"
        case "marked":
            return f"{several}{label}"
        case "unmarked":
            return f"{several}no longer {label}"
        case "counted":
            return f"{label} {amount:+}"
        case "changed":
            return f"{label}: {effect.value or 'none'}"
    return f"{several}{effect.kind}"


RollKey = tuple[str, str, str]
"""Rule, purpose and who rolls."""


def rolls_of(played: Played, side: str) -> tuple[tuple[RollKey, str], ...]:
    """What came of each kind of roll that the side would see. Like rolls are taken together."""
    alike: dict[RollKey, list[events.DiceRolled]] = {}
    for event in played.table.emitted:
        if type(event) is events.DiceRolled and event.seen_by(side):
            alike.setdefault((event.rule, event.purpose, event.subject), []).append(event)
    return tuple((key, _result_of(rolls)) for key, rolls in alike.items())


def _result_of(rolls: list[events.DiceRolled]) -> str:
    if all(roll.passing_faces is not None for roll in rolls):
        return f"{sum(roll.result for roll in rolls)} passed"
    return ", ".join(sorted(roll.outcome or str(roll.result) for roll in rolls))
