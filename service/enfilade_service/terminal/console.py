"""Lines in and lines out. Nothing that a user or a server wrote can steer the terminal."""

import shutil
import sys
from collections.abc import Callable, Iterable, Sequence

import typer

from enfilade_replays.narration import printable

Span = tuple[str, str | None]
"""Some text and its colour."""


class Console:
    """`aside` is offered every line first, and says whether it was a command of its own."""

    def __init__(self) -> None:
        self.aside: Callable[[str], bool] = lambda _: False

    @property
    def width(self) -> int:
        return shutil.get_terminal_size().columns

    def say(self, *lines: str, colour: str | None = None) -> None:
        for line in lines:
            self.paint([(line, colour)])

    def paint(self, spans: Iterable[Span]) -> None:
        # Echo drops the colours when the output is not a terminal.
        typer.echo(
            "".join(
                typer.style(printable(text), fg=colour) if colour else printable(text)
                for text, colour in spans
            )
        )

    def warn(self, line: str) -> None:
        self.say(line, colour="yellow")

    def numbered(self, labels: Sequence[str]) -> None:
        self.say(*(f"{number:>3}. {label}" for number, label in enumerate(labels, 1)))

    def clear(self) -> None:
        if sys.stdout.isatty():
            typer.echo("\x1b[2J\x1b[3J\x1b[H", nl=False)

    def ask(self, prompt: str) -> str:
        while self.aside(line := input(f"{printable(prompt)} > ").strip()):
            pass
        return line

    def confirm(self, question: str) -> bool:
        return self.ask(f"{question} (y/n)").lower() in ("y", "yes")


def whole_number(text: str, least: int, most: int) -> int:
    digits = text.removeprefix("-")
    if not (digits.isdecimal() and len(digits) < 19 and least <= int(text) <= most):
        raise ValueError(f"{text!r} is not a number from {least} to {most}.")
    return int(text)
