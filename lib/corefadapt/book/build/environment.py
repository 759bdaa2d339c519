"""The variables with which a build starts a kernel."""

import os
import sys
from pathlib import Path

_ONE_THREAD = dict.fromkeys(("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"), "1")


def kernel_environment() -> dict[str, str]:
    """One thread, and the user's folder last on the path, where it can shadow no package."""
    given = [entry for entry in os.environ.get("PYTHONPATH", "").split(os.pathsep) if entry]
    own = [entry for entry in sys.path if Path(entry).absolute() != Path.cwd()]
    folders = dict.fromkeys(str(Path(entry).absolute()) for entry in (*given, *own, "."))
    path = {"PYTHONPATH": os.pathsep.join(folders), "PYTHONSAFEPATH": "1"}
    return os.environ | _ONE_THREAD | path
