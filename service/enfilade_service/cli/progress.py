"""A progress bar on standard error, if that is a terminal."""

import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

_SECONDS_BETWEEN_DRAWINGS = 0.1


@contextmanager
def progress_bar(title: str, total: int) -> Iterator[Callable[[], None]]:
    """Gives a function to call after each step. It starts no thread, so workers can be forked."""
    if not sys.stderr.isatty():
        yield lambda: None
        return
    from rich.console import Console
    from rich.progress import MofNCompleteColumn, Progress

    with Progress(
        *Progress.get_default_columns(),
        MofNCompleteColumn(),
        console=Console(stderr=True),
        auto_refresh=False,
        transient=True,
        redirect_stdout=False,
        redirect_stderr=False,
    ) as progress:
        bar, drawn = progress.add_task(title, total=total), 0.0

        def advance() -> None:
            nonlocal drawn
            progress.advance(bar)
            if (now := time.monotonic()) > drawn + _SECONDS_BETWEEN_DRAWINGS:
                progress.refresh()
                drawn = now

        yield advance
