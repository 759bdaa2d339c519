"""Run a study's tasks with joblib, on local cores or a Dask cluster.

Results come back to the calling process, which caches them, so workers need no shared disk.
"""

import os
import pickle
import sys
import threading
import time
import uuid
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack
from types import ModuleType
from typing import Any, TypeVar

import cloudpickle
import numpy as np

from corefadapt.errors import CorefAdaptError, note
from corefadapt.runtime import memory, scope
from corefadapt.runtime.cache import code_version, library_is_edited
from corefadapt.runtime.keys import is_known

T = TypeVar("T")
Call = tuple[Callable[..., Any], int, tuple[Any, ...]]

_SECONDS_TO_CONNECT, _SECONDS_FOR_A_WORKER = 10, 120
# In a worker: the calls that it is working through, and their scope.
_batch: dict[str, tuple[Sequence[Call], scope.Tokens]] = {}


def scheduler() -> str:
    """The address of the Dask scheduler, if there is one."""
    return os.environ.get("COREFADAPT_SCHEDULER", "")


def job_count() -> int:
    """How many local workers this process may use."""
    if not (jobs := os.environ.get("COREFADAPT_JOBS")):
        from joblib import cpu_count  # It knows a container's limits.

        return cpu_count()
    if not jobs.isdecimal() or int(jobs) < 1:
        raise CorefAdaptError(f"COREFADAPT_JOBS is {jobs!r}; give a whole number of 1 or more")
    return int(jobs)


def connect(address: str) -> Any:
    """A client of the Dask scheduler at this address."""
    try:
        from distributed import Client
    except ImportError as error:
        raise CorefAdaptError("a scheduler needs Dask; install the `dask` extra") from error
    try:
        return Client(address, timeout=_SECONDS_TO_CONNECT, set_as_default=False)
    except (OSError, ValueError) as error:
        raise CorefAdaptError(
            f"no Dask scheduler answers at {address}; start one with `dask scheduler`"
        ) from error


def as_finished(
    function: Callable[..., T], tasks: Sequence[tuple[Any, ...]], new_workers: bool = False
) -> Iterator[tuple[int, T]]:
    """Yield each task's position and `function(*task)`, as each finishes.

    A worker keeps the modules that it has imported. For code that may have been edited since,
    `new_workers` starts others, on this machine.
    """
    calls = [(function, index, task) for index, task in enumerate(tasks)]
    if calls and scheduler() and not new_workers:
        return _on_cluster(calls)
    if job_count() > 1 and len(calls) > 1:
        try:
            return _on_cores(_as_they_stand(calls), len(calls), new_workers)
        except (pickle.PicklingError, TypeError) as error:
            note(f"a method cannot be sent to other processes ({error}), so it runs on one core")
    return (run_one(*call) for call in calls)


def run_one(function: Callable[..., T], index: int, task: tuple[Any, ...]) -> tuple[int, T]:
    """One thread a task: no oversubscription, and sums do not depend on the number of workers."""
    from threadpoolctl import threadpool_limits

    with threadpool_limits(1):
        result = function(*task)
    memory.release()
    return index, result


def exit_with(parent: int, *ignored: object) -> None:
    """From now on, end this process within a second of its parent, which may be killed."""

    def watch() -> None:
        while os.getppid() == parent:
            time.sleep(1)
        os._exit(1)

    if os.name == "posix":
        threading.Thread(target=watch, daemon=True).start()


def readers_modules() -> Iterator[ModuleType]:
    """Those that have been imported from no installed package."""
    for name, module in list(sys.modules.items()):
        file = str(getattr(module, "__dict__", {}).get("__file__"))
        is_own = file.endswith(".py") and "-packages" not in file and not is_known(module)
        if is_own and module.__name__ == name and not name.startswith("_sysconfigdata"):
            yield module


def _as_they_stand(calls: Sequence[Call]) -> bytes:
    """Pickle the reader's modules with their values, since their files may say otherwise."""
    with ExitStack() as stack:
        for module in readers_modules():
            cloudpickle.register_pickle_by_value(module)
            stack.callback(cloudpickle.unregister_pickle_by_value, module)
        return cloudpickle.dumps(calls)


def _on_cores(calls: bytes, count: int, new_workers: bool) -> Iterator[tuple[int, Any]]:
    import joblib

    name = uuid.uuid4().hex
    # joblib reuses its workers for as long as they would be started in the same way.
    start = {"initializer": exit_with, "initargs": (os.getpid(), name if new_workers else "")}
    # Tasks have most of their documents in common. joblib maps an array into every worker, once.
    packed = np.frombuffer(calls, np.uint8)
    with joblib.parallel_config("loky", inner_max_num_threads=1, **start):
        pool = joblib.Parallel(job_count(), return_as="generator_unordered", batch_size=1)
    return pool(joblib.delayed(_run_packed)(name, packed, n) for n in range(count))


def _run_packed(name: str, packed: Any, position: int) -> tuple[int, Any]:
    if name not in _batch:
        _batch.clear()
        with memory.collector_paused():
            _batch[name] = pickle.loads(packed), {}
    calls, tokens = _batch[name]
    with scope.opened(tokens):
        return run_one(*calls[position])


def _on_cluster(calls: Sequence[Call]) -> Iterator[tuple[int, Any]]:
    """Each task carries its own inputs, so a lost worker loses only time."""
    import joblib

    waiting = {"wait_for_workers_timeout": _SECONDS_FOR_A_WORKER}
    with (
        connect(scheduler()) as client,
        joblib.parallel_config("dask", client=client, **waiting),
    ):
        if sum(client.nthreads().values()) == 1:
            note("the cluster has one thread, so joblib runs the tasks here; add a worker")
        pool = joblib.Parallel(-1, return_as="generator_unordered", batch_size=1)
        run = joblib.delayed(_run_remote)
        yield from pool(run(code_version(), cloudpickle.dumps(call)) for call in calls)


def _run_remote(version: str, packed: bytes) -> tuple[int, Any]:
    # The result is cached under the caller's version, so the worker must have the same one.
    if version != code_version() or library_is_edited():
        raise CorefAdaptError(
            "a Dask worker has other versions of corefadapt or its numeric libraries; "
            "install the same ones on every machine and restart the workers"
        )
    with scope.opened({}):
        return run_one(*pickle.loads(packed))
