"""What a bot is told, and how it is asked."""

from collections.abc import Callable, Iterator, Mapping
from random import Random
from typing import Any

from enfilade_engine.kernel.decisions import Command, Decision
from enfilade_engine.kernel.enumeration import RandomDice
from enfilade_engine.kernel.events import AnyEvent, DiceRolled, PhaseBegun
from enfilade_engine.kernel.game import Game
from enfilade_engine.kernel.lazy import lazy
from enfilade_engine.kernel.records import OUT_OF_TURN, Record, line_to
from enfilade_engine.kernel.ruleset import AnyRuleset
from enfilade_engine.kernel.state import State
from enfilade_engine.kernel.table import Table
from enfilade_engine.odds import Effort, Odds, odds_of
from enfilade_engine.odds.trials import scenario_known_to

MOST_COMMANDS = 200_000


class Situation:
    """A seat's decision, its view and its own stream of chance. It holds no one else's secret."""

    def __init__(self, game: Game) -> None:
        self.decision: Decision = game.pending()
        self._game = game

    @lazy
    def view(self) -> State:
        return self._game.view(self.decision.side)

    @property
    def ruleset(self) -> AnyRuleset:
        return self._game.ruleset

    @lazy
    def table(self) -> Table[Any]:
        """The view with its terrain, charts and profiles, to read and measure but not to change."""
        scenario = scenario_known_to(self._game.scenario, self.decision.side)
        return Table(scenario, self.view, RandomDice(self.random))

    @lazy
    def recent_commands(self) -> list[Command]:
        """The seat's own, latest first, since the last roll, phase or command of another seat."""
        commands = []
        for record in line_to(self._game.records, self._game.version):
            if record.kind in OUT_OF_TURN:
                continue
            eventful = any(
                type(e) in (DiceRolled, PhaseBegun) and e.seen_by(self.decision.side)
                for e in record.events
            )
            if eventful or record.seat != self.decision.seat or not record.command:
                break
            commands.append(record.command)
        return commands

    def seen_events(self) -> Iterator[AnyEvent]:
        """What the side has been shown of the game so far, latest first."""
        side = self.decision.side
        for record in line_to(self._game.records, self._game.version):
            yield from (event for event in reversed(record.events) if event.seen_by(side))

    def odds(self, command: Command, effort: Effort | None = None) -> Odds | None:
        return odds_of(self._game, command, effort)

    @lazy
    def random(self) -> Random:
        return Random(self._game._stream_seed(self.decision.seat))


Bot = Callable[[Situation], Command]


def play_move(game: Game, bot: Bot) -> Record:
    return game.submit(bot(Situation(game)), actor="bot")


def play_out(game: Game, bots: Bot | Mapping[str, Bot], most_commands: int = MOST_COMMANDS) -> Game:
    """Plays on with one bot for every seat, or one for each side."""
    for _ in range(most_commands):
        if (decision := game.decision) is None:
            break
        play_move(game, bots if callable(bots) else bots[decision.side])
    return game
