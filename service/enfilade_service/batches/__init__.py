"""Many seeded bot games, on this machine's cores or a Dask cluster, and what they add up to."""

from enfilade_service.batches.games import Batch, Failure, GameSummary, Loss, recreate_game
from enfilade_service.batches.reports import Comparison, Report, UnitLosses, compare, summarise
from enfilade_service.batches.running import run_batch, run_batches
from enfilade_service.batches.statistics import Figure

__all__ = [
    "Batch",
    "Comparison",
    "Failure",
    "Figure",
    "GameSummary",
    "Loss",
    "Report",
    "UnitLosses",
    "compare",
    "recreate_game",
    "run_batch",
    "run_batches",
    "summarise",
]
