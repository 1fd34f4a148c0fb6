"""How a side's dice fell, against how they should fall on average."""

from collections import Counter
from typing import NamedTuple

from enfilade_engine.kernel.events import DiceRolled
from enfilade_engine.kernel.rolls import net

_MOST_PIPS_TO_ENUMERATE = 200
_LARGEST_REAL_DIE = 20


class Luck(NamedTuple):
    """Each field adds up over rolls."""

    tests: int = 0
    passed: int = 0
    expected_passes: float = 0
    variance: float = 0
    other_dice: int = 0
    """Dice with no number to reach. Whether high is good for them depends on the rule."""
    pips: int = 0
    expected_pips: float = 0


def luck_of(roll: DiceRolled) -> Luck:
    count, chance = len(roll.faces), chance_of(roll)
    if chance is None:
        # Larger dice choose directions and victims, and would swamp the rest.
        if not 1 < roll.sides <= _LARGEST_REAL_DIE:
            return Luck()
        mean = count * (roll.sides + 1) / 2
        return Luck(other_dice=count, pips=sum(roll.faces), expected_pips=mean)
    tests, passed = (
        (1, int(_reaches(roll, sum(roll.faces))))
        if roll.passing_faces is None
        else (count, roll.result)
    )
    return Luck(tests, passed, tests * chance, tests * chance * (1 - chance))


def chance_of(roll: DiceRolled) -> float | None:
    """That each die passes or, if the dice are added up, that their total does."""
    if roll.needed is None or roll.sides < 1:
        return None
    if roll.passing_faces is not None:
        return roll.passing_faces / roll.sides
    if len(roll.faces) * roll.sides > _MOST_PIPS_TO_ENUMERATE:
        return None
    ways = Counter({0: 1})
    for _ in roll.faces:
        before, ways = ways, Counter()
        for total, count in before.items():
            ways.update(dict.fromkeys(range(total + 1, total + roll.sides + 1), count))
    return sum(count for total, count in ways.items() if _reaches(roll, total)) / ways.total()


def passing_dice(roll: DiceRolled) -> list[bool] | None:
    """Whether each die passed; None if the roll had no number to reach."""
    if roll.needed is None:
        return None
    if roll.passing_faces is None:
        return [_reaches(roll, sum(roll.faces))] * len(roll.faces)
    # The log counts the passes. They are the best dice, whatever a natural 1 or 6 means.
    best = sorted(roll.faces, reverse=roll.compare == "at-least")[: roll.result]
    return [face in best for face in roll.faces]


def _reaches(roll: DiceRolled, natural: int) -> bool:
    margin = natural + net(roll.modifiers) - (roll.needed or 0)
    return margin >= 0 if roll.compare == "at-least" else margin <= 0
