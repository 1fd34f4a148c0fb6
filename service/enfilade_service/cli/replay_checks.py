"""`enfilade replay verify` and `diff`."""

import os
from collections import Counter
from pathlib import Path
from typing import Annotated

import msgspec
import typer

from enfilade_replays import Finding, check_files, compare, junit_report
from enfilade_replays.checking import games_by_rule
from enfilade_service.cli import replay_options as options
from enfilade_service.cli.common import (
    BAD_INPUT,
    FAILED_CHECK,
    AsJson,
    read_settings,
    say,
    say_json,
)
from enfilade_service.cli.progress import progress_bar

_FILES_WORTH_A_PROCESS = 4


def verify(
    paths: options.Paths,
    settings: options.Settings = None,
    todays_book: options.TodaysBook = False,
    head: Annotated[str, typer.Option(help="A receipt's hash, which the file must hold.")] = "",
    workers: Annotated[
        int | None, typer.Option(min=1, help="Processes; by default one for each core.")
    ] = None,
    junit: Annotated[Path | None, typer.Option(help="Also write JUnit XML to this file.")] = None,
    as_json: AsJson = False,
) -> None:
    """Re-run each game's commands, and compare every roll and outcome."""
    files, changes = options.files_under(paths), read_settings(settings)
    if junit:
        options.require_another_file(junit, *files)
    workers = workers or min(os.cpu_count() or 1, len(files) // _FILES_WORTH_A_PROCESS)
    checks = check_files(
        files, changes=changes, todays_book=todays_book, head=head, workers=workers
    )
    findings = []
    with progress_bar("Verifying", len(files)) as advance:
        for finding in checks:
            findings.append(finding)
            advance()
    checked = [finding for finding in findings if finding.was_checked]
    options.require_each_change_used(finding.unused_changes for finding in checked)
    counts = Counter(finding.status for finding in findings)
    if as_json:
        totals = {"games": len(findings), "statuses": counts, "rules": games_by_rule(findings)}
        say_json(totals | {"findings": msgspec.to_builtins(findings, str_keys=True)})
    else:
        say(*map(str, findings), *_summary(findings, len(checked)))
    if junit:
        junit.parent.mkdir(parents=True, exist_ok=True)
        junit.write_bytes(junit_report(findings))
    if counts["verified"] < len(findings):
        raise typer.Exit(BAD_INPUT if len(checked) < len(findings) else FAILED_CHECK)


def _summary(findings: list[Finding], games: int) -> list[str]:
    if len(findings) == 1:
        return []
    counts = Counter(finding.status for finding in findings).most_common()
    return [
        "",
        *(f"{rule} changes {n} of {games} games" for rule, n in games_by_rule(findings).items()),
        f"{len(findings)} files: {', '.join(f'{n} {status}' for status, n in counts)}",
    ]


def diff(first: options.File, second: options.File, as_json: AsJson = False) -> None:
    """Show how two recordings were set up differently, and the first record where they part."""
    comparison = compare(options.read_named(first), options.read_named(second))
    if as_json:
        say_json({"same": comparison.same} | msgspec.to_builtins(comparison, str_keys=True))
    else:
        say(*comparison.setup, str(comparison.divergence or "The play is the same."))
    if not comparison.same:
        raise typer.Exit(FAILED_CHECK)
