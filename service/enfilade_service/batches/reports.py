"""What a batch's games add up to, and how two batches differ. Failed games count in no figure."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from enfilade_engine import Refusal
from enfilade_service.batches.games import Batch, GameSummary, Loss
from enfilade_service.batches.statistics import Figure, mean, rate, rate_difference


@dataclass(frozen=True)
class UnitLosses:
    side: str
    unit: str
    name: str
    pieces: int
    lost: Figure
    """Pieces a game."""
    causes: dict[str, float]


@dataclass(frozen=True)
class Report:
    batch: Batch
    games: Sequence[GameSummary]
    wins: list[int]
    """In the order of the scenario's sides, like `win_rates`."""
    draws: int
    win_rates: list[Figure]
    draw_rate: Figure
    turns: Figure
    commands_per_game: Figure
    endings: dict[str, int]
    losses: list[UnitLosses]

    @property
    def finished(self) -> list[GameSummary]:
        return [game for game in self.games if not game.failure]

    @property
    def failed(self) -> list[GameSummary]:
        return [game for game in self.games if game.failure]


@dataclass(frozen=True)
class Comparison:
    """Each figure is the variant's less the baseline's, over the seeds that both finished."""

    baseline: Report
    variant: Report
    pairs: int
    win_rates: list[Figure]
    draw_rate: Figure
    turns: Figure
    commands_per_game: Figure
    losses: dict[str, Figure]
    """By unit, for those that are in both."""


def summarise(batch: Batch, played: Sequence[GameSummary]) -> Report:
    games = [game for game in played if not game.failure]
    won = [[side in game.winners for game in games] for side in batch.sides]
    drawn = [not game.winners for game in games]
    by_unit: dict[str, list[Loss]] = {}
    for loss in (loss for game in games for loss in game.losses):
        by_unit.setdefault(loss.unit, []).append(loss)
    losses = [_unit_losses(seen, len(games)) for seen in by_unit.values()]
    return Report(
        batch,
        played,
        wins=[sum(results) for results in won],
        draws=sum(drawn),
        win_rates=[rate(results) for results in won],
        draw_rate=rate(drawn),
        turns=mean([game.turns for game in games]),
        commands_per_game=mean([game.commands for game in games]),
        endings=dict(Counter(game.reason for game in games).most_common()),
        losses=sorted(losses, key=lambda unit: [*batch.sides, unit.side].index(unit.side)),
    )


def _unit_losses(seen: Sequence[Loss], games: int) -> UnitLosses:
    """A unit that is raised in play loses nothing in the games that lack it."""
    lost = [sum(loss.causes.values()) for loss in seen] + [0] * (games - len(seen))
    causes = sum((Counter(loss.causes) for loss in seen), Counter[str]())
    first, most = seen[0], max(loss.pieces for loss in seen)
    return UnitLosses(
        first.side,
        first.unit,
        first.name,
        most,
        mean(lost),
        {cause: n / games for cause, n in sorted(causes.items())},
    )


def require_comparable(baseline: Batch, variant: Batch) -> None:
    if len(baseline.sides) != len(variant.sides):
        raise Refusal("wrong-count", "The variant must have as many sides as the baseline.")


def compare(baseline: Report, variant: Report) -> Comparison:
    """Games are paired by their seeds, and sides by their order."""
    require_comparable(baseline.batch, variant.batch)
    twins = {game.seed: game for game in variant.finished}
    pairs = [(game, twins[game.seed]) for game in baseline.finished if game.seed in twins]
    in_variant = [losses.unit for losses in variant.losses]
    return Comparison(
        baseline,
        variant,
        len(pairs),
        win_rates=[
            rate_difference([(before in a.winners, after in b.winners) for a, b in pairs])
            for before, after in zip(baseline.batch.sides, variant.batch.sides, strict=True)
        ],
        draw_rate=rate_difference([(not a.winners, not b.winners) for a, b in pairs]),
        turns=mean([b.turns - a.turns for a, b in pairs]),
        commands_per_game=mean([b.commands - a.commands for a, b in pairs]),
        losses={
            losses.unit: mean([b.lost(losses.unit) - a.lost(losses.unit) for a, b in pairs])
            for losses in baseline.losses
            if losses.unit in in_variant
        },
    )
