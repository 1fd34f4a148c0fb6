"""The odds of a command that a seat could give now."""

from collections.abc import Callable

from enfilade_engine.kernel import Command
from enfilade_engine.kernel.game import Game
from enfilade_engine.odds.reckoning import Effort, Odds, reckon
from enfilade_engine.odds.rehearsals import Rehearsal, UnrepeatableError
from enfilade_engine.odds.trials import Trial, scenario_known_to


def odds_of(game: Game, command: Command, effort: Effort | None = None) -> Odds | None:
    """What may come of answering the pending decision so; None if it leads to no roll.

    It raises the `Refusal` that the command would meet.
    """
    return prepare_odds(game, command)(effort or Effort())


def prepare_odds(game: Game, command: Command) -> Callable[[Effort], Odds | None]:
    """Reads the game now and leaves the work for later, when the game may have moved on."""
    side, vocabulary = game.pending().side, game.ruleset.vocabulary
    trial, view = trial_of(game, command), game.view(side).copy()
    names_a_trial = game.pending().option(command.verb).trial is not None

    def work(effort: Effort) -> Odds | None:
        try:
            odds = reckon(trial, view, side, vocabulary, effort)
        except UnrepeatableError:
            return None
        return odds if odds.rolls or names_a_trial else None

    return work


def trial_of(game: Game, command: Command) -> Trial:
    decision = game.pending()
    answer, scenario = decision.accept(command), scenario_known_to(game.scenario, decision.side)
    if resolve := decision.option(command.verb).trial:
        return Trial(scenario, game.view(decision.side), lambda table: resolve(table, answer))
    rehearsal = Rehearsal(game, answer.command)
    return Trial(scenario, rehearsal.start, rehearsal.play)
