"""Compiles the kernel's geometry into a wheel, where that is possible.

The modules are plain Python too: without a compiler, or with ENFILADE_PLAIN set, the wheel is pure.
"""

import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface

KERNEL = Path("enfilade_engine/kernel")
# None of these may define a msgspec struct, whose annotations compiling would erase.
MODULES = [
    "geometry/core",
    "geometry/points",
    "geometry/paths",
    "geometry/bases",
    "terrain",
    "wayfinding",
    "placement",
]
SETUP = """
from mypyc.build import mypycify
from setuptools import setup

modules = mypycify({paths!r}, debug_level="0", group_name="enfilade_engine.kernel.compiled")
setup(name="compiled", packages=[], ext_modules=modules, script_args=["build_ext", "--inplace"])
"""


def compile_kernel(engine: Path, scratch: Path) -> list[Path]:
    """The extension modules that it built under `scratch`; none if it could not."""
    shutil.copytree(engine / KERNEL, scratch / KERNEL)
    # Empty packages spare mypyc from reading the whole engine.
    for package in (KERNEL, KERNEL.parent):
        (scratch / package / "__init__.py").write_text("")
    setup = SETUP.format(paths=[str(KERNEL / f"{module}.py") for module in MODULES])
    if subprocess.run([sys.executable, "-c", setup], cwd=scratch).returncode:
        return []
    return [file for file in (scratch / KERNEL).rglob("*") if file.suffix in (".so", ".pyd")]


class CompileGeometry(BuildHookInterface[Any]):
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        self._scratch = scratch = Path(tempfile.mkdtemp())
        # In an editable install, a compiled module would hide edits to its source.
        if version == "editable" or os.environ.get("ENFILADE_PLAIN"):
            return
        built = compile_kernel(Path(self.root, "engine"), scratch)
        if not built:
            self.app.display_warning("The geometry could not be compiled, and will run as Python.")
            return
        for file in built:
            build_data["force_include"][str(file)] = file.relative_to(scratch).as_posix()
        build_data.update(pure_python=False, infer_tag=True)

    def finalize(self, version: str, build_data: dict[str, Any], artifact_path: str) -> None:
        shutil.rmtree(self._scratch)
