"""A program written against a release keeps working: its names, signatures and flags stay."""

from dataclasses import dataclass
from typing import Annotated

import pytest
import typer
import typer.main

from recording.interface import LISTS, broken, command_lines, listed
from recording.signatures import lines_for


@pytest.mark.parametrize("name", LISTS)
def test_all_that_was_released_still_holds(name):
    assert listed(name)
    assert broken(listed(name), LISTS[name]()) == []


@pytest.mark.parametrize(
    ("present", "holds"),
    [
        ("f(a, b=1, *, c=2)", True),
        ("f(a, b=1, c=2)", True),
        ("f(a=0, b=1, d=3, *, e=4, c=2, **more)", True),
        ("g(a, b=1, *, c=2)", False),
        ("f(x, b=1, *, c=2)", False),
        ("f(a, /, b=1, *, c=2)", False),
        ("f(a, *, b=1, c=2)", False),
        ("f(a, d=3, b=1, *, c=2)", False),
        ("f(a, b=1)", False),
        ("f(a, b, *, c=2)", False),
        ("f(a, b=9, *, c=2)", False),
        ("f(a, b=1, *, c=2, d)", False),
    ],
)
def test_a_signature_may_only_grow(present, holds):
    assert (broken(["f(a, b=1, *, c=2)"], [present]) == []) == holds


def test_a_class_may_gain_members_but_lose_none():
    class Released:
        def __init__(self, size):
            self.size, self._hidden = size, 0

        def grow(self, by=1): ...

    @dataclass
    class Richer:
        size: int
        colour: str = ""

        def grow(self, by=1, *, twice=False): ...

    class Poorer:
        def __init__(self, size): ...

        @property
        def grow(self): ...

    released = sorted(lines_for("Box", Released))
    assert broken(released, lines_for("Box", Richer)) == []
    assert broken(released, lines_for("Box", Poorer)) == ["Box.grow(by=1)", "Box.size"]


def test_a_command_may_gain_flags_but_neither_lose_nor_require_one():
    def flags(function):
        (app := typer.Typer(add_completion=False)).command()(function)
        return sorted(command_lines(typer.main.get_command(app), "go"))

    def released(file: str, seed: int = 1): ...
    def richer(file: Annotated[str, typer.Argument()] = "", seed: int = 1, games: int = 2): ...
    def renamed(file: str, dice: int = 1): ...
    def stricter(file: str, key: Annotated[str, typer.Option()], seed: int = 1): ...

    assert broken(flags(released), flags(richer)) == []
    assert broken(flags(released), flags(renamed)) == ["go --seed VALUE", "go --seed defaults to 1"]
    assert broken(flags(released), flags(stricter)) == ["go needs: ARGUMENT-1"]
