"""A report as a picture."""

import warnings
from collections import Counter
from importlib.util import find_spec
from pathlib import Path
from textwrap import shorten
from typing import Any

from enfilade_engine import Refusal
from enfilade_replays.narration import printable
from enfilade_service.batches.exports import ARMS, Row, reports_in, rows_of
from enfilade_service.batches.reports import Comparison, Report

_FORMATS = (".png", ".svg", ".pdf")
_STYLE = {"text.parse_math": False, "axes.spines.top": False, "axes.spines.right": False}


def require_plotting(path: Path) -> None:
    if path.suffix.lower() not in _FORMATS:
        raise Refusal("wrong-type", f"A plot's name ends in one of {', '.join(_FORMATS)}.")
    if not find_spec("matplotlib"):
        raise Refusal("missing-extra", "A plot needs Matplotlib: pip install 'enfilade[plot]'.")


def write_plot(findings: Report | Comparison, path: Path) -> None:
    require_plotting(path)
    from matplotlib import rc_context
    from matplotlib.figure import Figure

    reports, rows = reports_in(findings), list(rows_of(findings))
    rates = [row for row in rows if row.measure.endswith("-rate")]
    losses = [row for row in rows if row.measure == "losses"]
    with rc_context(_STYLE), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing")
        figure = Figure(
            (14, min(40, max(4, 1.5 + len(losses) * len(reports) / 4))), layout="constrained"
        )
        left, middle, right = figure.subplots(1, 3)
        _bars(left, rates, len(reports), 100)
        left.set(title="Results", xlabel="% of games, with 95% intervals", xlim=(0, 100))
        _lengths(middle, reports)
        _bars(right, losses, len(reports), 1)
        right.set(title="Losses", xlabel="Pieces a game, with 95% intervals", xlim=(0, None))
        scenario = reports[0].batch.scenario
        figure.suptitle(
            f"{_label(scenario.title or scenario.ruleset)}: {len(reports[0].finished)} games"
        )
        if len(reports) > 1:
            figure.legend(*left.get_legend_handles_labels(), loc="outside upper right", ncols=2)
        figure.savefig(path)


def _label(text: str) -> str:
    return shorten(printable(text), 60, placeholder="...")


def _bars(axes: Any, rows: list[Row], arms: int, scale: int) -> None:
    for arm in range(arms):
        places = [index + (arm - (arms - 1) / 2) * 0.8 / arms for index in range(len(rows))]
        figures = [row.figures[arm] for row in rows]
        axes.barh(places, [scale * (f.value or 0) for f in figures], 0.8 / arms, label=ARMS[arm])
        for place, (_, low, high) in zip(places, figures, strict=True):
            if low is not None and high is not None:
                axes.hlines(place, scale * low, scale * high, color="black")
    axes.set_yticks(range(len(rows)), [_label(row.label) for row in rows])
    axes.invert_yaxis()


def _lengths(axes: Any, reports: list[Report]) -> None:
    width = 0.8 / len(reports)
    for arm, report in enumerate(reports):
        turns = Counter(game.turns for game in report.finished)
        places = [turn + (arm - (len(reports) - 1) / 2) * width for turn in turns]
        axes.bar(places, list(turns.values()), width)
    axes.set(title="Length", xlabel="Turns", ylabel="Games")
    axes.locator_params(integer=True, min_n_ticks=1)
