import os
import shutil

import pytest


def require(*programs):
    for program in programs:
        if not shutil.which(program):
            stop = pytest.fail if os.environ.get("CI") else pytest.skip
            stop(f"{program} is not on PATH; .ci/install-frontends installs it")
