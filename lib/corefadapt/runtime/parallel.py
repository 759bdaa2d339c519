"""Run a study's tasks on local cores or a Dask cluster.

Results come back to the calling process, which caches them, so workers need no shared disk.
"""

import os
import pickle
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from functools import lru_cache
from itertools import chain
from pathlib import Path
from typing import Any, TypeVar

from corefadapt.errors import CorefAdaptError
from corefadapt.runtime import memory
from corefadapt.runtime.files import scratch_folder
from corefadapt.runtime.orphans import exit_with

T = TypeVar("T")

# The build runs stages side by side, and keeps each one's share of the jobs in a file.
SHARE_VARIABLE = "COREFADAPT_JOBS_FILE"
# For each folder of calls, the positions that this worker has yet to try.
_untried: dict[Path, Iterator[int]] = {}


def configure(jobs: int | None = None, scheduler: str | None = None) -> None:
    """Choose the number of local workers, or a Dask scheduler, for this process and its own."""
    if jobs is not None:
        os.environ["COREFADAPT_JOBS"] = str(jobs)
    if scheduler is not None:
        os.environ["COREFADAPT_SCHEDULER"] = scheduler


def scheduler() -> str:
    """The address of the Dask scheduler, if there is one."""
    return os.environ.get("COREFADAPT_SCHEDULER", "")


def job_count() -> int:
    """How many local workers this process may use now."""
    allowed = _allowed_jobs()
    with suppress(KeyError, OSError, ValueError):
        return min(allowed, int(Path(os.environ[SHARE_VARIABLE]).read_text()))
    return allowed


def _allowed_jobs() -> int:
    if not (jobs := os.environ.get("COREFADAPT_JOBS")):
        from joblib import cpu_count  # It knows a container's limits.

        return cpu_count()
    if not jobs.isdecimal() or int(jobs) < 1:
        raise CorefAdaptError(f"COREFADAPT_JOBS is {jobs!r}; give a whole number of 1 or more")
    return int(jobs)


def as_finished(
    function: Callable[..., T], tasks: Sequence[tuple[Any, ...]]
) -> Iterator[tuple[int, T]]:
    """Yield each task's position and `function(*task)`, as each finishes."""
    calls = [(function, index, task) for index, task in enumerate(tasks)]
    if calls and scheduler():
        from corefadapt.runtime import cluster

        return cluster.map_unordered(scheduler(), run_one, calls)
    return _locally(calls)


def run_one(function: Callable[..., T], index: int, task: tuple[Any, ...]) -> tuple[int, T]:
    """One thread a task: no oversubscription, and sums do not depend on the number of workers."""
    from threadpoolctl import threadpool_limits

    with threadpool_limits(1):
        result = function(*task)
    memory.release()
    return index, result


def _locally(calls: Sequence[tuple[Any, ...]]) -> Iterator[tuple[int, Any]]:
    """Work in this process while it has one core, and in a pool as soon as it has more."""
    waiting = deque(calls)
    while waiting and (job_count() == 1 or len(waiting) == 1):
        yield run_one(*waiting.popleft())
    if not waiting:
        return
    import cloudpickle
    import joblib

    with joblib.parallel_config(
        "loky", inner_max_num_threads=1, initializer=start_worker, initargs=(os.getpid(),)
    ):
        workers = job_count()
        pool = joblib.Parallel(workers, return_as="generator_unordered", batch_size=1)
    # Tasks have most of their documents in common, so a worker reads them all, once.
    with scratch_folder() as folder:
        (folder / "calls").write_bytes(cloudpickle.dumps(waiting))
        starts = [n % workers * len(waiting) // workers for n in range(len(waiting))]
        yield from pool(joblib.delayed(_run_next)(folder, start) for start in starts)


def start_worker(parent: int) -> None:
    exit_with(parent)
    memory.settle()


def _run_next(folder: Path, start: int) -> tuple[int, Any]:
    """Run a call that no worker has claimed.

    Neighbouring tasks read the same models and scores, so a worker keeps to the stretch that
    begins at its first `start`. Then it takes from the end of the stretch before.
    """
    calls = _read_calls(folder)
    order = chain(range(start, len(calls)), reversed(range(start)))
    position = next(n for n in _untried.setdefault(folder, order) if _claim(folder / str(n)))
    return run_one(*calls[position])


def _claim(path: Path) -> bool:
    with suppress(FileExistsError):
        path.touch(exist_ok=False)
        return True
    return False


@lru_cache(maxsize=1)
def _read_calls(folder: Path) -> Sequence[tuple[Any, ...]]:
    with memory.collector_paused():
        return pickle.loads((folder / "calls").read_bytes())
