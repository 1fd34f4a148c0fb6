"""Events in plain words, for transcripts and for frontends."""

from enfilade_engine import Refusal, State, get_ruleset
from enfilade_engine.kernel import Point, Result, Value, Vocabulary, decimal, path_length
from enfilade_engine.kernel import events as e

_OPENS_A_CLAUSE = ("has ", "may ", "must ", "activates ", "arrives ", "came ", "made ")


def vocabulary_of(ruleset: str) -> Vocabulary:
    """A replay can be told without its ruleset, in its stored names."""
    try:
        return get_ruleset(ruleset).vocabulary
    except Refusal:
        return Vocabulary.of({})


def printable(text: str) -> str:
    """Text that cannot steer a terminal or forge a line."""
    harmless = "\u200c\u200d\xa0"  # Joiners are part of many scripts, and of emoji.
    return "".join(
        c if c.isprintable() or c in harmless else c.encode("unicode_escape").decode() for c in text
    )


def point_text(point: Point) -> str:
    return f"({decimal(point.x)}, {decimal(point.y)})"


def explain_roll(roll: e.DiceRolled, roller: str) -> str:
    dice = f"{len(roll.faces) if len(roll.faces) > 1 else ''}D{roll.sides}"
    terms = [f"{modifier.value:+} {modifier.name}" for modifier in roll.modifiers]
    if roll.needed is not None:
        terms.insert(0, f"needs {roll.needed}{'+' if roll.compare == 'at-least' else ' or less'}")
    opening = f"{roller} rolls {dice}" if roller else f"{dice} rolled"
    detail = f" ({', '.join(terms)})" if terms else ""
    faces = " ".join(map(str, roll.faces))
    outcome = roll.outcome or (f"total {roll.result}" if str(roll.result) != faces else "")
    return f"{opening} {roll.purpose}{detail}: {faces}{outcome and f' -> {outcome}'} [{roll.rule}]"


def result_text(result: Result, state: State) -> str:
    winners = " and ".join(map(state.name_of, result.winners))
    scores = ", ".join(f"{state.name_of(side)} {decimal(n)}" for side, n in result.scores.items())
    verdict = f"victory for {winners}" if winners else "no winner"
    return f"{verdict} ({_words(result.reason)}){scores and f'. Scores: {scores}'}"


def narrate(event: e.Event, state: State, vocabulary: Vocabulary) -> str:
    """One sentence, or nothing for book-keeping. `state` only supplies names."""
    name = state.name_of
    match event:
        case e.DecisionAsked() | e.Checkpoint():
            return ""
        case e.DiceRolled():
            return explain_roll(event, name(event.subject))
        case e.PieceMoved() if len(event.path) > 1:
            length = f"{decimal(round(path_length(event.path), -2))} {state.length_unit}"
            return f"{name(event.piece)} moves {length} to {point_text(event.path[-1])}"
        case e.PieceMoved():
            height = f" at elevation {event.elevation}" if event.elevation else ""
            return f"{name(event.piece)} faces {event.facing} degrees{height}"
        case e.AttackMade():
            target = point_text(event.aim) if event.aim else name(event.target)
            attacker = name(event.attacker) or "Something"
            return f"{attacker} attacks {target} with {_words(event.weapon)}"
        case e.TraitSet():
            return _trait_text(event, state, vocabulary)
        case e.PieceRemoved():
            return f"{name(event.piece)} is removed: {_words(event.cause)}{_cited(event.rule)}"
        case e.PiecePlaced() if event.position:
            return f"{name(event.piece)} is placed at {point_text(event.position)}"
        case e.PiecePlaced():
            return f"{name(event.piece)} leaves the table"
        case e.PieceCarried():
            return f"{name(event.piece)} is aboard {name(event.carrier)}"
        case e.PieceAssigned():
            return f"{name(event.piece)} joins {name(event.unit)}"
        case e.UnitAssigned():
            return f"{name(event.unit)} now answers to {name(event.parent or event.side)}"
        case e.UnitFormed():
            return f"{name(event.unit.side)} fields {event.unit.name}"
        case e.Revealed():
            shown = event.units or event.pieces or event.areas
            return f"Revealed: {', '.join(entity.name or entity.id for entity in shown)}"
        case e.Concealed():
            return f"Out of sight: {', '.join(map(name, event.subjects))}"
        case e.AreaLaid() if state.turn:
            place = point_text(event.area.outline.centre)
            return f"{event.area.name or event.area.kind} lies at {place}"
        case e.AreaLifted():
            return f"{name(event.area)} is gone"
        case e.ActionBegun() if event.interrupts:
            return (
                f"{name(event.actor) or 'Play'} cuts in: {_words(event.kind)}{_cited(event.rule)}"
            )
        case e.PhaseBegun():
            whose = f" ({name(event.side)})" if event.side else ""
            return (
                f"{f'Turn {event.turn}' if event.turn else 'Set-up'}: {_words(event.phase)}{whose}"
            )
        case e.Noted():
            return f"{name(event.subject)}{event.subject and ': '}{event.text}{_cited(event.rule)}"
        case e.TableCleared():
            return "The table is cleared"
        case e.MissionEnded():
            return f"The mission ends: {result_text(event.result, state)}"
        case e.GameEnded():
            return f"The game ends: {result_text(event.result, state)}"
    return ""


def _trait_text(event: e.TraitSet, state: State, vocabulary: Vocabulary) -> str:
    trait = vocabulary.traits.get(event.trait)
    if trait and trait.role == "internal":
        return ""
    label = (trait.label if trait else _words(event.trait)).lower()
    subject = state.name_of(event.subject) or "The game"
    value: Value | None = trait.default if trait and event.value is None else event.value
    if value is True:
        return f"{subject}: {label}"
    if value is False:
        is_clause = label.startswith(_OPENS_A_CLAUSE)
        return f'{subject}: "{label}" cleared' if is_clause else f"{subject}: no longer {label}"
    if value in (None, "", ()):
        return f"{subject}: {label} cleared"
    if isinstance(value, tuple):
        return f"{subject}: {label} {', '.join(state.name_of(str(item)) for item in value)}"
    scaled = trait and trait.role == "length" and isinstance(value, int)
    return f"{subject}: {label} {decimal(int(value or 0)) if scaled else value}"


def _words(name: str) -> str:
    return name.replace("-", " ")


def _cited(rule: str) -> str:
    return f" [{rule}]" if rule else ""
