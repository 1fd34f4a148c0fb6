"""A quick matchup: two profiles on a bare table, played up to the moment that one can attack."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, field, replace
from itertools import product
from typing import Any

from enfilade_engine.games import new_game
from enfilade_engine.kernel import (
    ONE,
    Answer,
    Command,
    Decision,
    OneOf,
    Option,
    Profile,
    Refusal,
    Route,
    Scenario,
    Slot,
    Spot,
    State,
    decimal,
    slug,
    suggestion,
)
from enfilade_engine.kernel.game import Game
from enfilade_engine.odds.commands import odds_of
from enfilade_engine.odds.filling import completions, usual_arguments
from enfilade_engine.odds.reckoning import Effort, Odds
from enfilade_engine.odds.staging import Staging, staging_for
from enfilade_engine.rulesets import get_ruleset
from enfilade_engine.scenarios import ScenarioError, parse_scenario
from enfilade_engine.scenarios.writing import as_toml

ATTACKER, TARGET = "attacker", "target"
_ROLES = ("attack", "assault", "support")
_SEEDS = 60
_MOST_COMMANDS = 40
_MARGIN = 12 * ONE
_SPACING = ONE // 10


@dataclass(frozen=True)
class Force:
    profile: str
    count: int = 1
    _: KW_ONLY
    keys: Mapping[str, object] = field(default_factory=dict)
    """Further keys of its unit, as a scenario would write them, such as its training."""
    side_keys: Mapping[str, object] = field(default_factory=dict)


@dataclass(frozen=True)
class Matchup:
    """The units, `attacker` and `target`, face each other in lines abreast."""

    ruleset: str
    attacker: Force
    target: Force
    distance: int
    """In thousandths, measured as the book measures a range."""
    _: KW_ONLY
    cover: str | bool = False
    """The kind of terrain that the target stands at the edge of; True for a common kind."""
    verb: str = ""
    """The first attack on offer, unless given."""
    arguments: Mapping[str, object] = field(default_factory=dict)
    """Arguments of the command to fix, such as the weapon."""
    house_rules: Mapping[str, object] = field(default_factory=dict)


def matchup_odds(matchup: Matchup, effort: Effort | None = None) -> Odds:
    game, command = stage(matchup)
    odds = odds_of(game, command, effort)
    assert odds
    given = (
        f"{name} {value}" for name, value in command.arguments.items() if isinstance(value, str)
    )
    apart = f"{decimal(matchup.distance)} {game.state.length_unit}"
    staged = (
        f"Both units are fresh and face each other, {apart} apart.",
        f"The command is {', '.join([command.verb, *given])}.",
    )
    staging = staging_for(matchup.ruleset)
    cover = [f"The target is at the edge of {_cover_kind(matchup, staging)}."] * bool(matchup.cover)
    settled = [
        f"{side.name} has {key} {getattr(side, key)}."
        for side in game.scenario.sides
        for key in staging.side_keys[0]
    ]
    return replace(odds, assumptions=(*staged, *cover, *settled, *odds.assumptions[1:]))


def stage(matchup: Matchup) -> tuple[Game, Command]:
    """A game that awaits the attack, and the command that makes it."""
    staging, verbs = staging_for(matchup.ruleset), get_ruleset(matchup.ruleset).vocabulary.verbs
    attacks = [verb.name for verb in verbs.values() if verb.role in _ROLES]
    if matchup.verb and matchup.verb not in attacks:
        problem = f"{matchup.verb[:100]!r} is not an attack."
        raise Refusal("not-offered", f"{problem} {suggestion(matchup.verb, attacks)}")
    scenario, refusal = _scenario(matchup, staging), None
    for seed in range(_SEEDS):
        game = new_game(scenario, seed)
        for _ in range(_MOST_COMMANDS):
            if not (decision := game.decision) or not _is_fresh(game.state, scenario, staging):
                break
            if decision.side == scenario.sides[0].id and not decision.trigger:
                for option in decision.options:
                    if option.trial and (
                        option.verb.name == matchup.verb
                        or (not matchup.verb and option.verb.role == "attack")
                    ):
                        try:
                            if answer := _aimed(option, matchup, game.state):
                                return game, answer.command
                        except Refusal as error:
                            refusal = error
            game.submit(_waiting_answer(decision, staging))
    verb = matchup.verb[:100] or "attack"
    attack = f"{matchup.attacker.profile} has no {verb} on {matchup.target.profile}"
    raise refusal or Refusal(
        "no-target", f"The {attack} at that range: it is too far, unseen or proof against it."
    )


def _waiting_answer(decision: Decision, staging: Staging) -> Command:
    steered = staging.answers.get(decision.kind)
    return steered if steered and decision.preview(steered).legal else decision.default


def _is_fresh(state: State, scenario: Scenario, staging: Staging) -> bool:
    """Whether the dice that led here have left both units as they were set down."""
    for _, plan in scenario.unit_plans():
        unit = state.units.get(plan.id)
        for key, place in zip(unit.pieces if unit else (), plan.positions, strict=False):
            piece = state.pieces[key]
            if (
                piece.removed
                or piece.position not in (None, place)
                or any(name in piece.traits for name in staging.spoilers)
            ):
                return False
        if unit and any(name in unit.traits for name in staging.spoilers):
            return False
    return True


def _aimed(option: Option, matchup: Matchup, state: State) -> Answer | None:
    targets = state.units[TARGET].pieces
    aim = state.pieces[targets[len(targets) // 2]].at

    refusals: list[Refusal] = []

    def arguments(slot: Slot, answer: Answer) -> Iterator[object]:
        if slot.name in matchup.arguments:
            try:
                yield slot.accept(matchup.arguments[slot.name])
            except Refusal as refusal:
                refusals.append(refusal)
        elif isinstance(slot, Spot | Route) and slot.default is None:
            yield aim if isinstance(slot, Spot) else {"toward": aim}
        elif isinstance(slot, OneOf) and slot.default is None:
            yield from sorted(slot.values, key=lambda value: not value.startswith(TARGET))
        else:
            yield from usual_arguments(slot)

    answer = next(completions(option, arguments), None)
    if refusals and not answer:
        raise refusals[0]
    for name in matchup.arguments if answer else ():
        if answer and name not in answer.arguments:
            hint = suggestion(name, answer.arguments)
            raise Refusal(
                "unknown-argument", f"{option.verb.name!r} takes no {name[:100]!r}. {hint}"
            )
    return answer


def _scenario(matchup: Matchup, staging: Staging) -> Scenario:
    pairs = product(staging.side_keys, repeat=2)
    for side_keys in sorted(pairs, key=lambda pair: pair[0] != pair[1]):
        try:
            return parse_scenario(as_toml(_document(matchup, staging, side_keys)))
        except ScenarioError as error:
            problems = error.problems
    # Nobody wrote the text, so its lines would mean nothing.
    raise ScenarioError(problem._replace(line=0, place="") for problem in problems)


def _document(
    matchup: Matchup, staging: Staging, side_keys: Sequence[Mapping[str, object]]
) -> dict[str, Any]:
    forces = matchup.attacker, matchup.target
    profiles = [_profile(matchup.ruleset, force.profile) for force in forces]
    depths = [profile.base.depth or profile.base.width for profile in profiles]
    pitch = max(profile.base.width for profile in profiles) + _SPACING
    width = max(4 * _MARGIN, 2 * _MARGIN + pitch * max(force.count for force in forces))
    touching = depths[0] // 2 + depths[1] // 2
    apart = (
        max(touching, matchup.distance) if staging.between_centres else touching + matchup.distance
    )
    rows = _MARGIN, _MARGIN + apart
    sides: list[dict[str, object]] = []
    for name, edge, force, row in zip(
        (ATTACKER, TARGET), ("south", "north"), forces, rows, strict=True
    ):
        middle = (
            (force.count - 1) * pitch // 2
            if staging.between_centres
            else (force.count - 1) // 2 * pitch
        )
        places = [
            ((width // 2 + index * pitch - middle) / ONE, row / ONE) for index in range(force.count)
        ]
        unit = {"name": name.title(), "pieces": {force.profile: force.count}, "positions": places}
        units = [unit | dict(staging.unit_keys) | dict(force.keys)]
        sides.append(
            {
                "name": f"The {name}'s side",
                "edge": edge,
                "units": units,
                **side_keys[len(sides)],
                **force.side_keys,
            }
        )
    document: dict[str, Any] = {
        "ruleset": matchup.ruleset,
        "table": {"width": width / ONE, "depth": max(4 * _MARGIN, rows[1] + _MARGIN) / ONE},
        "sides": sides,
        "house_rules": matchup.house_rules,
        **staging.keys,
    }
    if matchup.cover:
        front = rows[1] - depths[1] // 2
        outline = [0, front / ONE, width / ONE, 2 * depths[1] / ONE]
        document["terrain"] = [{"kind": _cover_kind(matchup, staging), "rectangle": outline}]
    return document


def _profile(ruleset: str, name: str) -> Profile:
    profiles = get_ruleset(ruleset).profiles
    if slug(name) not in profiles:
        raise Refusal(
            "no-such-profile", f"There is no profile {name[:100]!r}. {suggestion(name, profiles)}"
        )
    return profiles[slug(name)]


def _cover_kind(matchup: Matchup, staging: Staging) -> str:
    kinds = get_ruleset(matchup.ruleset).vocabulary.terrain.values()
    usual = staging.cover or next((kind.name for kind in kinds if kind.role == "vegetation"), "")
    return usual if matchup.cover is True else str(matchup.cover)
