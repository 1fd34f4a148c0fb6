"""Compiles the innermost geometry into a wheel, where that is possible.

The module is plain Python too: without a compiler, or with ENFILADE_PLAIN set, the wheel is pure.
"""

import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface

MODULE = Path("enfilade_engine/kernel/geometry/core.py")


class CompileGeometry(BuildHookInterface[Any]):
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        self._scratch = scratch = Path(tempfile.mkdtemp())
        # In an editable install, a compiled module would hide edits to its source.
        if version == "editable" or os.environ.get("ENFILADE_PLAIN"):
            return
        (scratch / MODULE.parent).mkdir(parents=True)
        for package in MODULE.parents[:-1]:
            (scratch / package / "__init__.py").touch()
        shutil.copy(Path(self.root, "engine", MODULE), scratch / MODULE)
        command = [sys.executable, "-m", "mypyc", str(MODULE)]
        if subprocess.run(command, cwd=scratch, capture_output=True).returncode:
            self.app.display_warning("The geometry could not be compiled, and will run as Python.")
            return
        for built in (scratch / MODULE.parent).iterdir():
            if built.suffix in (".so", ".pyd"):
                build_data["force_include"][str(built)] = (MODULE.parent / built.name).as_posix()
        build_data.update(pure_python=False, infer_tag=True)

    def finalize(self, version: str, build_data: dict[str, Any], artifact_path: str) -> None:
        shutil.rmtree(self._scratch)
