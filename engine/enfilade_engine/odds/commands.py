"""The odds of a command that a seat could give now."""

from collections.abc import Callable

from enfilade_engine.kernel import Command
from enfilade_engine.kernel.game import Game
from enfilade_engine.odds.reckoning import Effort, Odds, reckon
from enfilade_engine.odds.trials import Trial, scenario_known_to


def odds_of(game: Game, command: Command, effort: Effort | None = None) -> Odds | None:
    """What may come of answering the pending decision so; None if it leads to no roll.

    It raises the `Refusal` that the command would meet.
    """
    return prepare_odds(game, command)(effort or Effort())


def prepare_odds(game: Game, command: Command) -> Callable[[Effort], Odds | None]:
    """Reads the game now and leaves the work for later, when the game may have moved on."""
    decision, vocabulary = game.pending(), game.ruleset.vocabulary
    answer, resolve = decision.accept(command), decision.option(command.verb).trial
    if resolve is None:
        return lambda effort: None
    side, view = decision.side, game.view(decision.side).copy()
    trial = Trial(
        scenario_known_to(game.scenario, side), view, lambda table: resolve(table, answer)
    )
    return lambda effort: reckon(trial, view, side, vocabulary, effort)
