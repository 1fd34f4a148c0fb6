"""The odds of a command that a seat could give now."""

from dataclasses import replace

from enfilade_engine.kernel import Command
from enfilade_engine.kernel.game import Game
from enfilade_engine.odds.reckoning import Effort, Odds, reckon
from enfilade_engine.odds.rehearsals import Rehearsal, UnrepeatableError
from enfilade_engine.odds.trials import Trial, scenario_known_to


def odds_of(game: Game, command: Command, effort: Effort | None = None) -> Odds | None:
    """What may come of answering the pending decision so; None if it leads to no roll.

    It raises the `Refusal` that the command would meet. A trial may read the pending decision, so
    the game must not be played meanwhile.
    """
    decision, trial = game.pending(), trial_of(game, command)
    side, vocabulary = decision.side, game.ruleset.vocabulary
    try:
        odds = reckon(trial, game.view(side).copy(), side, vocabulary, effort or Effort())
    except UnrepeatableError:
        return None
    option = decision.option(command.verb)
    if option.assumes:
        odds = replace(odds, assumptions=(*odds.assumptions, option.assumes))
    return odds if odds.rolls or option.trial else None


def trial_of(game: Game, command: Command) -> Trial:
    decision = game.pending()
    answer, scenario = decision.accept(command), scenario_known_to(game.scenario, decision.side)
    if resolve := decision.option(command.verb).trial:
        return Trial(scenario, game.view(decision.side), lambda table: resolve(table, answer))
    rehearsal = Rehearsal(game, answer.command)
    return Trial(scenario, rehearsal.start, rehearsal.play)
