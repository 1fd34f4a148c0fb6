"""`enfilade odds`."""

import re
from collections.abc import Iterator, Sequence
from functools import partial
from itertools import islice
from pathlib import Path
from time import process_time
from typing import Annotated

import typer
from google.protobuf.json_format import MessageToDict

from enfilade_engine import Command, Decision, Game, Refusal, new_game, ruleset_names
from enfilade_engine.kernel import (
    OneOf,
    Route,
    Slot,
)
from enfilade_engine.odds import Effort, Force, Matchup, Odds, matchup_odds, odds_of
from enfilade_engine.odds.filling import completions, usual_arguments
from enfilade_replays import read_replay
from enfilade_service.cli.common import (
    AsJson,
    HouseRules,
    read_scenario,
    read_settings,
    say,
    say_json,
    say_table,
    with_house_rules,
)
from enfilade_service.cli.typed_commands import as_typed, read_command, split_verb
from enfilade_service.wire.mirror import thousandths
from enfilade_service.wire.odds import odds_message

_MOST_COMMANDS = 20
_MOST_OUTCOMES = 20
_LONGEST_FRACTION = 15
_POSITION, _MATCHUP = "A position", "A matchup"


def odds(
    source: Annotated[
        str, typer.Argument(help="A scenario or a replay; or a ruleset, for a matchup.")
    ],
    words: Annotated[
        list[str] | None,
        typer.Argument(
            help="VERB NAME=VALUE..., or nothing for every option. A matchup starts with "
            "ATTACKER TARGET, each PROFILE or PROFILE:COUNT."
        ),
    ] = None,
    version: Annotated[
        int | None,
        typer.Option(
            min=1, help="The replay's version; its last by default.", rich_help_panel=_POSITION
        ),
    ] = None,
    seed: Annotated[int, typer.Option(help="The scenario's seed.", rich_help_panel=_POSITION)] = 1,
    after: Annotated[
        list[str] | None,
        typer.Option(
            help="A command to play first, or 'default'; may be repeated.",
            rich_help_panel=_POSITION,
        ),
    ] = None,
    apart: Annotated[
        float | None,
        typer.Option(
            "--range", min=0, max=900, help="As the book measures it.", rich_help_panel=_MATCHUP
        ),
    ] = None,
    cover: Annotated[
        bool, typer.Option("--cover", help="The target is in cover.", rich_help_panel=_MATCHUP)
    ] = False,
    terrain: Annotated[
        str, typer.Option(help="The target is in this kind of terrain.", rich_help_panel=_MATCHUP)
    ] = "",
    attacker: Annotated[
        list[str] | None,
        typer.Option(
            metavar="KEY=VALUE",
            help="A key of the attacker's unit, or side.KEY.",
            rich_help_panel=_MATCHUP,
        ),
    ] = None,
    target: Annotated[
        list[str] | None,
        typer.Option(
            metavar="KEY=VALUE",
            help="A key of the target's unit, or side.KEY.",
            rich_help_panel=_MATCHUP,
        ),
    ] = None,
    house_rules: HouseRules = None,
    runs: Annotated[
        int, typer.Option(min=0, help="The most runs to spend on exact odds.")
    ] = Effort().runs,
    samples: Annotated[
        int, typer.Option(min=100, help="The most to spend on sampling instead.")
    ] = Effort().samples,
    seconds: Annotated[float, typer.Option(min=0, help="The most CPU time to spend on each.")] = 10,
    as_json: AsJson = False,
) -> None:
    """Give the chance of each outcome of an attack or a test."""
    words, effort = (
        words or [],
        Effort(runs=runs, samples=samples, clock=process_time, seconds=seconds),
    )
    if source in ruleset_names():
        if len(words) < 2 or apart is None:
            raise Refusal("missing-argument", "A matchup needs ATTACKER TARGET --range LENGTH.")
        verb, arguments = split_verb(words[2:])
        matchup = Matchup(
            source,
            _force(words[0], attacker),
            _force(words[1], target),
            thousandths(apart),
            cover=terrain or cover,
            verb=verb,
            arguments=read_settings(arguments),
            house_rules=read_settings(house_rules),
        )
        found = {f"{words[0]} against {words[1]}": matchup_odds(matchup, effort)}
    elif apart is not None or cover or terrain or attacker or target:
        raise Refusal("wrong-type", f"A matchup starts with one of {', '.join(ruleset_names())}.")
    else:
        game = _position(source, version, seed, house_rules)
        for line in after or ():
            decision = game.pending()
            game.submit(
                decision.default if line == "default" else read_command(decision, line.split())
            )
        found = _odds_at(game, words, effort)
        if not as_json:
            say(f"{game.state.name_of(game.pending().side)} is asked: {game.pending().prompt}", "")
    if as_json:
        told = partial(
            MessageToDict,
            preserving_proto_field_name=True,
            always_print_fields_with_no_presence=True,
        )
        say_json([{"command": title} | told(odds_message(each)) for title, each in found.items()])
    else:
        _tell(found)


def _force(word: str, keys: Sequence[str] | None) -> Force:
    profile, colon, count = word.partition(":")
    if colon and not (re.fullmatch(r"[0-9]{1,3}", count) and 1 <= int(count) <= 100):
        raise Refusal("out-of-bounds", f"Write PROFILE:COUNT, from 1 to 100, not {word[:100]!r}.")
    given = read_settings(keys)
    of_side = {key[5:]: given.pop(key) for key in list(given) if key.startswith("side.")}
    return Force(profile, int(count or 1), keys=given, side_keys=of_side)


def _position(source: str, version: int | None, seed: int, house_rules: list[str] | None) -> Game:
    if Path(source).suffix != ".msgpack":
        if version:
            raise Refusal(
                "wrong-type", "Only a replay has versions. Reach a position with --after."
            )
        return new_game(with_house_rules(read_scenario(source), house_rules), seed)
    replay = read_replay(source)
    if house_rules:
        raise Refusal("wrong-type", "A replay keeps the house rules that it was played with.")
    if (version or 0) > len(replay.stored):
        raise Refusal("no-such-version", f"The versions run from 1 to {len(replay.stored)}.")
    game = replay.game(version)
    if game.result:
        raise Refusal("game-over", "The game is over there. Give an earlier --version.")
    return game


def _odds_at(game: Game, words: Sequence[str], effort: Effort) -> dict[str, Odds]:
    decision = game.pending()
    commands = [read_command(decision, words)] if words else _commands_on_offer(decision)
    return {as_typed(c): found for c in commands if (found := odds_of(game, c, effort))}


def _commands_on_offer(decision: Decision) -> Iterator[Command]:
    for option in decision.options:
        answers = completions(option, lambda slot, answer: _worth_listing(slot))
        for answer in islice(answers, _MOST_COMMANDS):
            defaults = {
                s.name
                for s in option.slots_for(answer)
                if s.default == answer.arguments[s.name] and not isinstance(s, OneOf)
            }
            yield Command(
                option.verb.name, {n: a for n, a in answer.arguments.items() if n not in defaults}
            )


def _worth_listing(slot: Slot) -> Iterator[object]:
    if isinstance(slot, OneOf) and slot.name == "target":
        yield from slot.values
    elif not isinstance(slot, Route):
        yield from islice(usual_arguments(slot), 1 if ":" in slot.name else None)


def _tell(found: dict[str, Odds]) -> None:
    if not found:
        say("That leads to no roll with odds to give.")
    for index, (title, each) in enumerate(found.items()):
        how = "exact" if each.exact else f"sampled from {each.samples:,} trials, with 95% intervals"
        say(*[""] * bool(index), f"{title} ({how})")
        rows = []
        for outcome in each.outcomes[:_MOST_OUTCOMES]:
            fraction = str(outcome.chance.value)
            shown = fraction if each.exact and len(fraction) <= _LONGEST_FRACTION else ""
            rows.append(["", f"{outcome.chance!s:>6}", shown, outcome.description])
        if rest := each.outcomes[_MOST_OUTCOMES:]:
            rows.append(
                [
                    "",
                    f"{each.chance(rest.__contains__)!s:>6}",
                    "",
                    f"{len(rest)} other outcomes, listed by --json.",
                ]
            )
        say_table(rows)
        if losses := each.expected_losses:
            means = (f"{unit} {float(mean):.2f}" for unit, mean in losses.items())
            say(f"  Mean losses: {', '.join(means)}.")
        say(*(f"  Assumes: {assumption}" for assumption in each.assumptions))
