"""Bots named on a command line. This runs the user's code, so the server must never call it."""

import sys
from functools import cache
from importlib import import_module
from importlib.util import module_from_spec, spec_from_file_location
from pathlib import Path
from types import ModuleType

from enfilade_engine import Bot, Refusal, get_bot


def load_bot(name: str) -> Bot:
    """A built-in bot's name, `package.module:function` or `path/to/file.py:function`."""
    source, colon, function = name.rpartition(":")
    if not colon:
        return get_bot(name)
    try:
        module = (
            _run_file(Path(source).resolve()) if source.endswith(".py") else import_module(source)
        )
    except Exception as error:
        raise Refusal(
            "no-such-bot", f"Cannot load {source!r}: {type(error).__name__}: {error}"
        ) from error
    bot: Bot | None = getattr(module, function, None)
    if not callable(bot):
        raise Refusal("no-such-bot", f"{source!r} has no function {function!r}.")
    return bot


@cache
def _run_file(path: Path) -> ModuleType:
    spec = spec_from_file_location(f"enfilade_bot_{path.stem}", path)
    assert spec
    assert spec.loader
    module = sys.modules[spec.name] = module_from_spec(spec)
    spec.loader.exec_module(module)
    return module
