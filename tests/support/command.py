"""Running the installed commands as a user would."""

import os
import subprocess
import sys
from pathlib import Path


def shell_environment():
    """The environment with this interpreter's scripts first on the path."""
    return os.environ | {"PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"}


def corefadapt(*arguments, cwd=None):
    command = ["corefadapt", *map(str, arguments)]
    return subprocess.run(
        command, cwd=cwd, env=shell_environment(), capture_output=True, text=True, check=False
    )
