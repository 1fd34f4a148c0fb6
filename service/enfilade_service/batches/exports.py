"""A report as rows, JSON and CSV."""

import csv
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import asdict
from pathlib import Path
from typing import NamedTuple

from enfilade_engine.kernel import ONE
from enfilade_service.batches.reports import Comparison, Report
from enfilade_service.batches.statistics import Figure

ARMS = ("baseline", "variant")


class Row(NamedTuple):
    measure: str
    """One of win-rate, draw-rate, turns, commands and losses."""
    subject: str
    label: str
    figures: tuple[Figure, ...]
    """The report's own; or the baseline's, the variant's and their difference."""


def reports_in(findings: Report | Comparison) -> list[Report]:
    return [findings] if isinstance(findings, Report) else [findings.baseline, findings.variant]


def columns_of(findings: Report | Comparison) -> list[str]:
    return ["baseline"] if isinstance(findings, Report) else [*ARMS, "difference"]


def rows_of(findings: Report | Comparison) -> Iterator[Row]:
    reports = reports_in(findings)
    columns: list[Report | Comparison] = [*reports]
    if isinstance(findings, Comparison):
        columns.append(findings)
    for index, side in enumerate(reports[0].batch.scenario.sides):
        yield Row(
            "win-rate", side.id, f"{side.name} wins", tuple(c.win_rates[index] for c in columns)
        )
    yield Row("draw-rate", "", "Draws", tuple(column.draw_rate for column in columns))
    yield Row("turns", "", "Turns", tuple(column.turns for column in columns))
    yield Row("commands", "", "Commands", tuple(column.commands_per_game for column in columns))
    lost = [{losses.unit: losses.lost for losses in report.losses} for report in reports]
    if isinstance(findings, Comparison):
        lost.append(findings.losses)
    for unit, losses in {u.unit: u for report in reports for u in report.losses}.items():
        label = f"{losses.name} ({losses.side}) loses"
        yield Row("losses", unit, label, tuple(column.get(unit, Figure(None)) for column in lost))


def as_json(findings: Report | Comparison) -> dict[str, object]:
    """The baseline's figures are at the top level, so that comparing only adds keys."""
    if isinstance(findings, Report):
        return _report_json(findings)
    difference = {
        "pairs": findings.pairs,
        **_figures_json(findings),
        "losses": {unit: figure._asdict() for unit, figure in findings.losses.items()},
    }
    return _report_json(findings.baseline) | {
        "variant": _report_json(findings.variant),
        "difference": difference,
    }


def _figures_json(findings: Report | Comparison) -> dict[str, object]:
    return {
        "win_rates": [figure._asdict() for figure in findings.win_rates],
        "draw_rate": findings.draw_rate._asdict(),
        "turns": findings.turns._asdict(),
        "commands_per_game": findings.commands_per_game._asdict(),
    }


def _report_json(report: Report) -> dict[str, object]:
    batch = report.batch
    return {
        "games": len(report.games),
        "commands": sum(record.commands for record in report.games),
        "wins": report.wins,
        "draws": report.draws,
        "ruleset": batch.scenario.ruleset,
        "title": batch.scenario.title,
        "seed": batch.seed,
        "sides": batch.sides,
        "bots": [getattr(bot, "__name__", str(bot)) for bot in batch.bots],
        **_figures_json(report),
        "endings": report.endings,
        "losses": [asdict(losses) | {"lost": losses.lost._asdict()} for losses in report.losses],
        "failures": [
            {"game": r.number, "seed": r.seed, **asdict(r.failure)}
            for r in report.games
            if r.failure
        ],
    }


def write_csv(findings: Report | Comparison, path: Path) -> None:
    """A row for each figure."""
    rows = (
        (column, row.measure, row.subject, row.label, *figure)
        for row in rows_of(findings)
        for column, figure in zip(columns_of(findings), row.figures, strict=True)
    )
    _write(path, ("batch", "measure", "subject", "label", "value", "low", "high"), rows)


def write_games_csv(findings: Report | Comparison, path: Path) -> None:
    """A row for each game."""
    reports = reports_in(findings)
    sides = list(dict.fromkeys(side for report in reports for side in report.batch.sides))
    units = list(dict.fromkeys(losses.unit for report in reports for losses in report.losses))
    header = ["batch", "game", "seed", "winners", "reason", "turns", "commands", "failure"]
    header += [*(f"score:{side}" for side in sides), *(f"lost:{unit}" for unit in units)]
    rows = (
        (
            arm,
            game.number,
            game.seed,
            " ".join(game.winners),
            game.reason,
            game.turns,
            game.commands,
            game.failure.message if game.failure else "",
            *(game.scores[side] / ONE if side in game.scores else None for side in sides),
            *(None if game.failure else game.lost(unit) for unit in units),
        )
        for arm, report in zip(ARMS, reports, strict=False)
        for game in report.games
    )
    _write(path, header, rows)


def _write(path: Path, header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    with path.open("w", newline="", encoding="utf-8") as file:
        csv.writer(file).writerows([header, *([_as_text(cell) for cell in row] for row in rows)])


def _as_text(cell: object) -> object:
    """A spreadsheet would run text that starts like a formula."""
    risky = isinstance(cell, str) and cell.lstrip().startswith(("=", "+", "-", "@"))
    return f"'{cell}" if risky else cell
