"""Run a study's tasks on local cores or a Dask cluster, caching each result as it arrives.

The cache is read and written by the calling process, so workers need no shared disk.
"""

import os
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any, TypeVar

import joblib
from threadpoolctl import threadpool_limits
from tqdm import tqdm

from corefadapt import cache
from corefadapt.errors import CorefAdaptError

T = TypeVar("T")


def configure(jobs: int | None = None, scheduler: str | None = None) -> None:
    """Choose the number of local workers, or a Dask scheduler, for this process and its own."""
    if jobs is not None:
        os.environ["COREFADAPT_JOBS"] = str(jobs)
    if scheduler is not None:
        os.environ["COREFADAPT_SCHEDULER"] = scheduler


def run_tasks(
    function: Callable[..., T], tasks: Sequence[tuple[Any, ...]], description: str
) -> list[T]:
    """Return `function(*task)` for each task, computing only those not in the cache."""
    paths = [cache.entry_path((function, task)) for task in tasks]
    results = [cache.load(path) for path in paths]
    pending = [index for index, result in enumerate(results) if result is cache.MISSING]
    if pending:
        calls = (joblib.delayed(_run_one)(function, index, tasks[index]) for index in pending)
        with _workers() as parallel:
            for index, result in tqdm(parallel(calls), description, len(pending), mininterval=1):
                cache.store(paths[index], result)
                results[index] = result
    return results


def _run_one(function: Callable[..., T], index: int, task: tuple[Any, ...]) -> tuple[int, T]:
    # One thread a task: no oversubscription, and sums do not depend on the number of workers.
    with threadpool_limits(1):
        return index, function(*task)


def _job_count() -> int:
    jobs = os.environ.get("COREFADAPT_JOBS") or str(joblib.cpu_count())
    if not jobs.isdecimal() or int(jobs) < 1:
        raise CorefAdaptError(f"COREFADAPT_JOBS is {jobs!r}; give a whole number of 1 or more")
    return int(jobs)


@contextmanager
def _workers() -> Iterator[joblib.Parallel]:
    options = {"return_as": "generator_unordered", "batch_size": 1}
    scheduler = os.environ.get("COREFADAPT_SCHEDULER")
    if not scheduler:
        with joblib.parallel_config("loky", inner_max_num_threads=1):
            yield joblib.Parallel(_job_count(), max_nbytes=None, **options)
        return
    try:
        from distributed import Client
    except ImportError as error:
        raise CorefAdaptError("a scheduler needs Dask; install the `dask` extra") from error
    try:
        client = Client(scheduler, timeout=10)
    except (OSError, ValueError) as error:
        raise CorefAdaptError(f"no Dask scheduler answers at {scheduler}; start one") from error
    with client, joblib.parallel_config("dask"):
        yield joblib.Parallel(-1, **options)
