"""`enfilade simulate`."""

import time
from dataclasses import replace
from pathlib import Path
from typing import Annotated

import typer

from enfilade_engine import Refusal, Scenario
from enfilade_replays import decode_replay, write_replay
from enfilade_service.batches import (
    Batch,
    Comparison,
    Figure,
    GameSummary,
    Report,
    compare,
    exports,
    run_batches,
    summarise,
)
from enfilade_service.batches.plots import require_plotting, write_plot
from enfilade_service.batches.reports import require_comparable
from enfilade_service.cli.common import (
    FAILED_CHECK,
    AsJson,
    HouseRules,
    ScenarioArgument,
    complain,
    read_scenario,
    say,
    say_json,
    say_table,
    with_house_rules,
)
from enfilade_service.cli.progress import progress_bar

_FAILED_GAMES = Path("failed-games")
_MOST_FAILURES_TOLD = 10


def simulate(
    scenario: ScenarioArgument,
    seed: Annotated[int, typer.Option(help="The first game's seed; each later game adds one.")] = 1,
    games: Annotated[int, typer.Option(min=1, max=1_000_000)] = 1,
    bots: Annotated[
        str,
        typer.Option(
            help="One for each side, or one for all: a name, MODULE:FUNCTION or FILE.py:FUNCTION."
        ),
    ] = "random",
    house_rules: HouseRules = None,
    variant: Annotated[
        list[str] | None,
        typer.Option(
            "--compare",
            help="Play the same seeds on another scenario, or with a house rule NAME=VALUE.",
        ),
    ] = None,
    game: Annotated[
        int | None,
        typer.Option(min=1, help="Play only the game with this number, counting from 1."),
    ] = None,
    workers: Annotated[
        int | None, typer.Option(min=1, max=1024, help="Processes; one for each core by default.")
    ] = None,
    scheduler: Annotated[
        str, typer.Option(metavar="ADDRESS", help="Play on this Dask cluster.")
    ] = "",
    out: Annotated[
        Path | None, typer.Option("--out", "-o", help="A folder to save the replays in.")
    ] = None,
    csv: Annotated[Path | None, typer.Option(help="Save the figures as CSV.")] = None,
    games_csv: Annotated[Path | None, typer.Option(help="Save a row for each game.")] = None,
    plot: Annotated[Path | None, typer.Option(help="Save a plot: .png, .svg or .pdf.")] = None,
    as_json: AsJson = False,
) -> None:
    """Play seeded bot games, and report win rates, game length and losses."""
    plan = with_house_rules(read_scenario(scenario), house_rules)
    names = [name.strip() for name in bots.split(",")]
    batches = [Batch(plan, games=games, seed=seed, bots=names, only=game)]
    if variant:
        batches.append(replace(batches[0], scenario=_variant_of(plan, variant, house_rules)))
        require_comparable(*batches)
    if workers and scheduler:
        raise Refusal("wrong-count", "A cluster has its own workers. Leave out --workers.")
    if plot:
        require_plotting(plot)
    for path in filter(None, (csv, games_csv, plot)):
        _require_writable(path)
    if out:
        out.mkdir(parents=True, exist_ok=True)
    began = time.perf_counter()
    reports = _play(batches, workers, scheduler, out)
    seconds = time.perf_counter() - began
    findings = compare(*reports) if variant else reports[0]
    if as_json:
        say_json({"seconds": seconds} | exports.as_json(findings))
    else:
        _tell(findings, seconds)
    for target, write in (
        (csv, exports.write_csv),
        (games_csv, exports.write_games_csv),
        (plot, write_plot),
    ):
        if target:
            write(findings, target)
    if any(report.failed for report in reports):
        _tell_failures(reports, out)
        raise typer.Exit(FAILED_CHECK)


def _variant_of(baseline: Scenario, changes: list[str], house_rules: list[str] | None) -> Scenario:
    rules = [change for change in changes if "=" in change and not change.endswith(".toml")]
    scenarios = [change for change in changes if change not in rules]
    if len(scenarios) > 1:
        raise Refusal("wrong-count", "Compare with one scenario at a time.")
    plan = with_house_rules(read_scenario(scenarios[0]), house_rules) if scenarios else baseline
    return with_house_rules(plan, rules)


def _require_writable(path: Path) -> None:
    """So that a mistyped name is found before the games are played, not after."""
    existed = path.exists()
    path.open("ab").close()
    if not existed:
        path.unlink()


def _play(
    batches: list[Batch], workers: int | None, scheduler: str, out: Path | None
) -> list[Report]:
    with progress_bar("Playing", sum(len(batch.numbers) for batch in batches)) as advance:

        def keep(which: int, record: GameSummary) -> None:
            if record.replay:
                path = _replay_path(batches[which], which, record, out)
                path.parent.mkdir(exist_ok=True)
                write_replay(decode_replay(record.replay), path)
            advance()

        played = run_batches(
            batches, workers=workers, scheduler=scheduler, with_replays=bool(out), on_game=keep
        )
    return [summarise(batch, records) for batch, records in zip(batches, played, strict=True)]


def _replay_path(batch: Batch, which: int, record: GameSummary, out: Path | None) -> Path:
    name = f"{batch.scenario.ruleset}-{record.seed}{'-variant' * which}.msgpack"
    return (out or _FAILED_GAMES) / name


def _tell(findings: Report | Comparison, seconds: float) -> None:
    reports = exports.reports_in(findings)
    batch, columns = reports[0].batch, exports.columns_of(findings)
    count = f"{len(batch.numbers)} {'games' if len(batch.numbers) > 1 else 'game'}"
    players = " against ".join(map(str, batch.bots))
    title = batch.scenario.title or batch.scenario.ruleset
    first = batch.seed_of(batch.numbers[0])
    say(f"{title}: {count} from seed {first}, played by {players}, in {seconds:.1f} s", "")
    heads = [column.capitalize() for column in columns] if len(columns) > 1 else ["Mean"]
    rows = [
        [
            row.label,
            *(
                _worded(figure, row.measure, column)
                for figure, column in zip(row.figures, columns, strict=True)
            ),
        ]
        for row in exports.rows_of(findings)
    ]
    say_table([["", *heads], *rows])
    say("", "In brackets: 95% intervals. Losses are pieces a game.")
    for arm, report in zip(exports.ARMS, reports, strict=False):
        endings = ", ".join(f"{reason} {count}" for reason, count in report.endings.items())
        say(f"Endings{f' of the {arm}' * (len(reports) > 1)}: {endings or 'none'}.")


def _worded(figure: Figure, measure: str, column: str) -> str:
    form = "+" * (column == "difference") + (".1%" if measure.endswith("-rate") else ".2f")
    if figure.value is None:
        return "-"
    interval = "" if figure.low is None else f" ({figure.low:{form}} to {figure.high:{form}})"
    return f"{figure.value:{form}}{interval}"


def _tell_failures(reports: list[Report], out: Path | None) -> None:
    failed = [
        (which, r, r.failure)
        for which, report in enumerate(reports)
        for r in report.games
        if r.failure
    ]
    complain(*failed[0][2].traceback.splitlines())
    for which, record, failure in failed[:_MOST_FAILURES_TOLD]:
        complain(f"Game {record.number}{' of the variant' * which} failed. {failure.message}")
        if record.replay:
            complain(f"  Saved as {_replay_path(reports[which].batch, which, record, out)}")
    complain(f"Failed: {len(failed)}. The figures cover the other games.")
