"""One game of a batch. It is a function of the batch and its number, wherever it is played."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import KW_ONLY, dataclass, field
from traceback import format_exception

from enfilade_engine import (
    Bot,
    Game,
    Refusal,
    Scenario,
    Situation,
    State,
    get_ruleset,
    new_game,
    play_out,
)
from enfilade_engine.bots.situation import MOST_COMMANDS
from enfilade_engine.kernel.dice import secret_from_seed
from enfilade_replays import Replay, encode_replay
from enfilade_service.batches.own_bots import load_bot


@dataclass(frozen=True)
class Batch:
    """Games are numbered from 1. The first has `seed`, and each later one adds 1 to it."""

    scenario: Scenario
    _: KW_ONLY
    games: int = 1
    seed: int = 1
    bots: Sequence[str | Bot] = ("random",)
    """One for each side, or one for all: names as `--bots` takes them, or functions."""
    only: int | None = None
    """The number of one game to play alone."""

    def __post_init__(self) -> None:
        if len(self.bots) not in (1, len(self.sides)):
            raise Refusal(
                "wrong-count", f"Name one bot, or one for each of {', '.join(self.sides)}."
            )
        players_of(self)

    @property
    def sides(self) -> list[str]:
        return [side.id for side in self.scenario.sides]

    @property
    def numbers(self) -> Sequence[int]:
        return range(1, self.games + 1) if self.only is None else [self.only]

    def seed_of(self, number: int) -> int:
        return self.seed + number - 1


def players_of(batch: Batch) -> dict[str, Bot]:
    bots = [load_bot(bot) if isinstance(bot, str) else bot for bot in batch.bots]
    return {side: bots[index % len(bots)] for index, side in enumerate(batch.sides)}


@dataclass(frozen=True)
class Loss:
    side: str
    unit: str
    name: str
    pieces: int
    causes: dict[str, int]
    """How many of its pieces were out of play at the end, by cause."""


@dataclass(frozen=True)
class Failure:
    message: str
    traceback: str = ""


@dataclass(frozen=True)
class GameSummary:
    """What is kept of a game. One that failed has its `failure`, and no result."""

    number: int
    seed: int
    commands: int = 0
    turns: int = 0
    winners: tuple[str, ...] = ()
    reason: str = ""
    scores: dict[str, int] = field(default_factory=dict)
    """In thousandths of a point."""
    losses: tuple[Loss, ...] = ()
    failure: Failure | None = None
    replay: bytes = field(default=b"", repr=False)
    """The replay file, if it was asked for or the game failed."""

    def lost(self, unit: str) -> int:
        return sum(sum(loss.causes.values()) for loss in self.losses if loss.unit == unit)


def recreate_game(batch: Batch, number: int) -> Game:
    return play_out(new_game(batch.scenario, batch.seed_of(number)), players_of(batch))


def play_game(batch: Batch, number: int, keep_replay: bool, revision: int) -> GameSummary:
    """`revision` is the caller's, which a worker on another machine might not share."""
    seed, ruleset = batch.seed_of(number), get_ruleset(batch.scenario.ruleset)
    if ruleset.revision != revision:
        raise RuntimeError(f"a worker has revision {ruleset.revision} of the rules, not {revision}")
    game = Game.create(ruleset, batch.scenario, secret_from_seed(seed))
    failure = _play(game, players_of(batch))
    commands = sum(record.kind == "command" for record in game.records)
    replay = encode_replay(Replay.of(game)) if keep_replay or failure else b""
    if failure:
        return GameSummary(number, seed, commands, failure=failure, replay=replay)
    state, result = game.state, game.result
    assert result
    return GameSummary(
        number,
        seed,
        commands,
        state.turn,
        result.winners,
        result.reason,
        result.scores,
        _losses(state),
        replay=replay,
    )


def _play(game: Game, players: dict[str, Bot]) -> Failure | None:
    doing: object = "the set-up"
    try:
        game.start()
        while decision := game.decision:
            if game.version > MOST_COMMANDS:
                return Failure(f"It had not ended after {MOST_COMMANDS} commands.")
            doing = "the bot"
            doing = command = players[decision.side](Situation(game))
            game.submit(command, actor="bot")
    except Exception as error:
        message = f"After version {game.version}, {doing} raised {type(error).__name__}: {error}"
        return Failure(message, "".join(format_exception(error)))
    return None


def _losses(state: State) -> tuple[Loss, ...]:
    losses = []
    for unit in state.units.values():
        causes = Counter(cause for key in unit.pieces if (cause := state.pieces[key].removed))
        if unit.pieces:
            losses.append(Loss(unit.side, unit.id, unit.name, len(unit.pieces), dict(causes)))
    return tuple(losses)
