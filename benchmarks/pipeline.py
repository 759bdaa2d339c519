"""Whole runs through the command line: two jobs against one, and a warm cache against a cold."""

import os
import subprocess
import sys
import tempfile
from collections.abc import Sequence
from pathlib import Path
from statistics import median
from typing import Any

from benchmarks.timing import summary, timed
from corefadapt.cache import cache_dir

COMMAND = str(Path(sys.executable).with_name("corefadapt"))


def start_up(repeats: int) -> dict[str, Any]:
    """How long `corefadapt --help` takes."""
    times = [timed(lambda: _run([COMMAND, "--help"], {}))[0] for _ in range(max(repeats, 5))]
    return {"seconds": median(times)}


def two_jobs(repeats: int, stages: Sequence[str]) -> dict[str, Any]:
    """The full profile of these stages, or of the whole book, from a cold cache each time."""
    only = [word for stage in stages for word in ("--only", stage)]
    pairs = []
    for _ in range(repeats):
        seconds, tables = [], []
        for jobs in ("1", "2"):
            with tempfile.TemporaryDirectory() as scratch:
                command = [COMMAND, "book", "--profile", "full", "--jobs", jobs, *only]
                seconds.append(_time_with_cache_in([*command, "--out", f"{scratch}/out"], scratch))
                tables.append(_tables(Path(scratch, "out", "results")))
        if not tables[0] or tables[0] != tables[1]:
            raise AssertionError("one job and two gave different tables")
        pairs.append((seconds[0], seconds[1]))
    return summary(pairs) | {"stages": list(stages) or "all"}


def warm_rerun(repeats: int) -> dict[str, Any]:
    """The adaptation notebook's full profile, cold, and then with another k and objective.

    The last run returns to the first's parameters, and must give its tables.
    """
    pairs = []
    for _ in range(repeats):
        with tempfile.TemporaryDirectory() as scratch:
            _run([COMMAND, "notebooks", "-o", scratch, "--corpus", "gum", "--solutions"], {})
            results = Path(scratch, "results")
            command = [sys.executable, "-m", "papermill", f"{scratch}/adaptation.ipynb"]
            command += [f"{scratch}/out.ipynb", "-p", "profile", "full"]
            command += ["-p", "results_dir", str(results)]
            cold, expected = _time_with_cache_in(command, scratch), _tables(results)
            changes = (["-p", "k", "2,4,6"], ["-p", "objectives", "muc,lea"], [])
            warm = [_time_with_cache_in([*command, *change], scratch) for change in changes]
            if not expected or _tables(results) != expected:
                raise AssertionError("a warm run gave other tables than the cold one")
            pairs.append((cold, max(warm[:2])))
    return summary(pairs)


def _time_with_cache_in(command: list[str], scratch: str) -> float:
    """Time a command whose computed results go to `scratch`. Downloads are shared."""
    cache = Path(scratch, "cache")
    if not cache.exists():
        cache.mkdir()
        (cache_dir() / "corpora").mkdir(parents=True, exist_ok=True)
        (cache / "corpora").symlink_to(cache_dir() / "corpora")
    return timed(lambda: _run(command, {"COREFADAPT_CACHE": str(cache)}))[0]


def _run(command: list[str], environment: dict[str, str]) -> None:
    path = os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"]])
    variables = {**os.environ, "PATH": path, **environment}
    done = subprocess.run(command, env=variables, capture_output=True, text=True, check=False)
    if done.returncode:
        raise RuntimeError(f"{' '.join(command)} failed:\n{done.stderr[-2000:]}")


def _tables(folder: Path) -> dict[str, bytes]:
    return {path.name: path.read_bytes() for path in folder.glob("*.csv")}
