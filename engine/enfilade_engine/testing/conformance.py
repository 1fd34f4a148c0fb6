"""What must hold of every ruleset, checked over one seeded bot game.

Each check raises `AssertionError`. Any ruleset that is registered can be put through them.
"""

from collections.abc import Iterator
from contextlib import suppress
from itertools import islice
from random import Random

import msgspec
from msgspec.structs import replace

from enfilade_engine.bots import Situation, play_move
from enfilade_engine.bots.random_bot import random_bot, random_command
from enfilade_engine.games import new_game
from enfilade_engine.kernel import Answer, Command, Entity, Refusal, Scenario, State, events
from enfilade_engine.kernel.fold import fold
from enfilade_engine.kernel.game import Game
from enfilade_engine.kernel.records import Record
from enfilade_engine.kernel.slots import Allocation, OneOf, SomeOf, as_choice
from enfilade_engine.kernel.state import REFEREE, SPECTATOR

_MOST_COMMANDS = 50_000


def check_conformance(scenario: Scenario | str, seed: int, *, every: int = 1) -> Game:
    """Plays a game to its end. The costly checks run at every `every`th decision."""
    game, chance = new_game(scenario, seed), Random(seed)
    remembered = {}
    while not game.result:
        assert game.version < _MOST_COMMANDS, "the game does not end"
        closely = game.version % every == 0
        if closely:
            remembered[game.version] = game.state.copy()
            _check_queries(game)
        twin = Game(game.ruleset, game.secret, game.records) if closely else None
        record = play_move(game, _default_bot if chance.randrange(12) == 0 else random_bot)
        _check_vocabulary(game, record)
        if twin:
            assert record.command
            assert twin.submit(record.command, actor="bot") == record, "a reloaded game differs"
            _check_views(game)
    _check_views(game)
    _check_storage(game)
    _check_undo(game, dict(chance.sample(list(remembered.items()), min(8, len(remembered)))))
    return game


def _default_bot(situation: Situation) -> Command:
    return situation.decision.default


def _check_queries(game: Game) -> None:
    before, decision = game.state.copy(), game.pending()
    verbs = [option.verb.name for option in decision.options]
    assert len(set(verbs)) == len(verbs), f"{decision.kind} offers a verb twice: {verbs}"
    assert set(verbs) <= set(game.ruleset.vocabulary.verbs), f"undeclared among {verbs}"
    default = decision.preview(decision.default)
    assert default.legal, f"the default of {decision.kind} is refused: {default.refusal}"
    situation = Situation(game)
    for option in decision.options:
        decision.preview(Command(option.verb.name))
        for subject in _subjects(islice(option.slots_for(Answer(option.verb)), 1)):
            assert situation.view.find(subject), f"{decision.kind} gives away {subject}"
        with suppress(Refusal):
            assert decision.preview(random_command(situation, option)).legal
    for nonsense in (Command("no-such-verb"), Command(verbs[0], {"no-such-slot": 1})):
        try:
            game.submit(nonsense)
        except Refusal:
            continue
        raise AssertionError(f"{nonsense} was accepted")
    assert game.state == before, f"a query about {decision.kind} changed the state"
    assert not game.table.emitted, f"a query about {decision.kind} emitted an event"


def _subjects(slots: Iterator[object]) -> Iterator[str]:
    for slot in slots:
        if isinstance(slot, OneOf | SomeOf | Allocation):
            yield from (as_choice(choice).subject for choice in slot.choices)


def _check_vocabulary(game: Game, record: Record) -> None:
    vocabulary = game.ruleset.vocabulary
    for event in record.events:
        rule = getattr(event, "rule", "")
        assert not rule or rule in vocabulary.rules, f"{rule} is not in the vocabulary"
        if isinstance(event, events.TraitSet):
            assert event.trait in vocabulary.traits, f"{event.trait} is not in the vocabulary"
        if isinstance(event, events.AreaLaid):
            assert event.area.kind in vocabulary.terrain, f"{event.area.kind} is not declared"


def _as_seen(entity: Entity, viewer: str) -> Entity:
    return entity if entity.side and entity.side == viewer else replace(entity, secrets={})


def _check_views(game: Game) -> None:
    truth = game.state
    assert truth == game.view(REFEREE), "the live state is not the fold of the log"
    for viewer in (*truth.sides, SPECTATOR):
        view = game.view(viewer)
        for known, real in ((view.pieces, truth.pieces), (view.areas, truth.areas)):
            visible = {
                key: _as_seen(entity, viewer)
                for key, entity in real.items()
                if not entity.hidden or (viewer and entity.side == viewer)
            }
            wrong = [key for key in {**known, **visible} if known.get(key) != visible.get(key)]
            assert not wrong, f"{viewer or 'a spectator'} has a false view of {wrong}"
        assert (view.traits, view.secrets, view.result) == (truth.traits, {}, truth.result)
        assert (view.turn, view.phase) == (truth.turn, truth.phase)


def _check_storage(game: Game) -> None:
    stored = msgspec.msgpack.decode(msgspec.msgpack.encode(game.records), type=list[Record])
    state = State()
    for record in stored:
        fold(state, record.events)
    assert state == game.state, "the stored log folds to another state"
    rerun = Game(game.ruleset, game.secret, stored[:1])
    assert rerun.start() == stored[1], "the stored scenario starts another game"
    for record in stored[2:]:
        assert record.command
        again = rerun.submit(record.command)
        assert again.events == record.events, f"version {record.version} does not verify"


def _check_undo(game: Game, remembered: dict[int, State]) -> None:
    ended = game.version
    for version, state in remembered.items():
        game.return_to(version)
        assert game.state == state, f"undo does not restore version {version}"
        following = game.records[version]
        assert following.command
        assert game.submit(following.command).events == following.events, "undo changed the dice"
    game.return_to(ended)
