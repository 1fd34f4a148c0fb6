"""Many seeded bot games, on this machine's cores or a Dask cluster, and what they add up to."""

from enfilade_service.batches.games import Batch, Failure, GameRecord, Loss, recreate_game
from enfilade_service.batches.own_bots import load_bot
from enfilade_service.batches.reports import Comparison, Report, compare, summarise
from enfilade_service.batches.running import run_batch, run_batches
from enfilade_service.batches.statistics import Figure

__all__ = [
    "Batch",
    "Comparison",
    "Failure",
    "Figure",
    "GameRecord",
    "Loss",
    "Report",
    "compare",
    "load_bot",
    "recreate_game",
    "run_batch",
    "run_batches",
    "summarise",
]
