"""The book's ways of reading dice (SA-001, SA-002)."""

from collections.abc import Callable, Sequence
from typing import TypeVar

from enfilade_engine.kernel import Entity, Modifier, Roll, divide_up, modifiers
from enfilade_engine.rulesets.star_army.scenario import Battle

_T = TypeVar("_T")
MOST_PASSES = 2
_SUCCESS = 3


def pass_dice(
    table: Battle,
    rule: str,
    purpose: str,
    subject: Entity | None,
    target: int,
    dice: int = 2,
    *,
    never: int = 0,
) -> int:
    """How many dice are no higher than the target, of which two count at most."""
    return min(MOST_PASSES, Roll(table, rule, purpose, subject, dice).at_most(target, never=never))


def successes(table: Battle, rule: str, purpose: str, subject: Entity | None, dice: int) -> int:
    return Roll(table, rule, purpose, subject, dice).at_most(_SUCCESS)


def chance(table: Battle, rule: str, purpose: str, subject: Entity | None, up_to: int = 3) -> bool:
    return bool(Roll(table, rule, purpose, subject).at_most(up_to))


def half_d6(table: Battle, rule: str, purpose: str, subject: Entity | None = None) -> int:
    return Roll(table, rule, purpose, subject).read(lambda face: divide_up(face, 2))


def row_for(rows: Sequence[_T], total: int, lowest: int = 1) -> _T:
    """A total beyond either end of a table reads that end."""
    return rows[max(0, min(total - lowest, len(rows) - 1))]


def look_up(
    table: Battle,
    rule: str,
    purpose: str,
    subject: Entity | None,
    rows: Sequence[_T],
    *shifts: tuple[str, int],
) -> _T:
    """One die on a table. A table with a single answer needs no roll."""
    if all(row == rows[0] for row in rows):
        return rows[0]
    roll = Roll(table, rule, purpose, subject, modifiers=modifiers(*shifts))
    return row_for(rows, roll.total(lambda total: _worded(row_for(rows, total))))


def _worded(row: object) -> str:
    return str(row).replace("-", " ") if isinstance(row, str | int) else ""


def roll_off(
    table: Battle,
    rule: str,
    purpose: str,
    entries: Sequence[_T],
    bonus: Callable[[_T], int] = lambda entry: 0,
    *,
    lowest: bool = False,
) -> _T:
    """A die for each entry; only those that tie for the lead roll again."""
    tied = list(entries)
    while len(tied) > 1:
        faces = Roll(table, rule, purpose, None, len(tied)).faces(ordered=True)
        scores = [face + bonus(entry) for face, entry in zip(faces, tied, strict=True)]
        best = min(scores) if lowest else max(scores)
        tied = [entry for entry, score in zip(tied, scores, strict=True) if score == best]
    return tied[0]


def pool_purpose(purpose: str, pool: Sequence[Modifier]) -> str:
    """Names what made up a pool, since its modifiers change the dice and not their faces."""
    return f"{purpose} ({', '.join(f'{m.name} {m.value:+}' for m in pool)})" if pool else purpose
