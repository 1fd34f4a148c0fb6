"""Lists what programs may rely on: Python names, command-line flags and the proto.

python -m recording.interface

It adds what is new, and refuses if anything that is listed has been broken.
"""

import shutil
import subprocess
import sys
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

import typer.main

from enfilade_service.cli import COMMANDS, app_with
from recording.signatures import accepts_every_call, python_lines

ROOT = Path(__file__).parents[2]
PROTO = ROOT / "proto"
INTERFACE = ROOT / "replays" / "released" / "interface"
_NEEDS = " needs:"


def command_lines(command: Any = None, path: str = "enfilade") -> Iterator[str]:
    command = command or typer.main.get_command(app_with(COMMANDS))
    needed, arguments = [], 0
    for parameter in command.params:
        names = [*parameter.opts, *parameter.secondary_opts]
        if parameter.param_type_name == "argument":
            names = [f"ARGUMENT-{(arguments := arguments + 1)}"]
        needed += names[:1] * parameter.required
        for name in names:
            yield from (f"{path} {name}{fact}" for fact in _facts_of(parameter))
    yield " ".join((path + _NEEDS, *needed))
    for name, inner in getattr(command, "commands", {}).items():
        yield from command_lines(inner, f"{path} {name}")


def _facts_of(parameter: Any) -> Iterator[str]:
    is_flag = getattr(parameter, "is_flag", False)
    yield "" if is_flag else " VALUE"
    if parameter.multiple or parameter.nargs == -1:
        yield " repeats"
    if parameter.envvar:
        yield f" reads {parameter.envvar}"
    if parameter.default not in (None, "") and not is_flag:
        yield f" defaults to {parameter.default}"
    choices = getattr(parameter.bare_type, "__members__", {})
    yield from (f" takes {choice}" for choice in choices.values())


LISTS = {"python.txt": python_lines, "command-line.txt": command_lines}


def listed(name: str) -> list[str]:
    file = INTERFACE / name
    return file.read_text(encoding="utf-8").splitlines() if file.exists() else []


def broken(released: Iterable[str], present: Iterable[str]) -> list[str]:
    """The released lines that no longer hold."""
    lines = set(present)
    return [old for old in released if not (old in lines or any(_covers(n, old) for n in lines))]


def _covers(new: str, old: str) -> bool:
    if _NEEDS in old:
        command, _, needed = old.partition(_NEEDS)
        same_command, _, now_needed = new.partition(_NEEDS)
        return (
            _NEEDS in new
            and same_command == command
            and set(now_needed.split()) <= set(needed.split())
        )
    name, bracket, parameters = old.partition("(")
    return (
        bool(bracket)
        and " " not in name
        and new.startswith(f"{name}(")
        and accepts_every_call(bracket + parameters, new.removeprefix(name))
    )


def proto_breaks() -> str:
    """What `buf breaking` finds, as `make lint` runs it."""
    buf = shutil.which("buf", path=Path(sys.executable).parent) or "buf"
    command = [buf, "breaking", str(PROTO), "--against", str(INTERFACE / "proto")]
    done = subprocess.run(command, capture_output=True, text=True)
    return (done.stdout + done.stderr or "buf failed") if done.returncode else ""


def main() -> None:
    present = {name: sorted(set(lines())) for name, lines in LISTS.items()}
    faults = [line for name, lines in present.items() for line in broken(listed(name), lines)]
    faults += proto_breaks().splitlines() if (INTERFACE / "proto").exists() else []
    if faults:
        raise SystemExit("\n".join(["These were released, and no longer hold:", *faults]))
    for file in PROTO.rglob("*.proto"):
        copy = INTERFACE / "proto" / file.relative_to(PROTO)
        copy.parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(file, copy)
    for name, lines in present.items():
        print(f"{name}: {len(lines)} lines, {len(set(lines) - set(listed(name)))} of them new")
        (INTERFACE / name).write_text("\n".join(lines) + "\n", encoding="utf-8")


if __name__ == "__main__":
    main()
