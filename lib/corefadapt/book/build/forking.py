"""Kernels that are forked from one process, which has loaded what most stages need.

Loading takes longer than many a stage's own work. Each stage still gets a process of its own, in
which no other has run.
"""

import asyncio
import os
import signal
import subprocess
import sys
import warnings
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from functools import cache
from importlib import import_module
from multiprocessing.connection import Connection, Pipe
from threading import Lock
from typing import Any

import numpy as np
import psutil
from jupyter_client.provisioning import LocalProvisioner

from corefadapt.book.build.environment import kernel_environment
from corefadapt.errors import CorefAdaptError
from corefadapt.runtime import memory
from corefadapt.runtime.orphans import exit_with

# The build names a downloaded corpus here, which is then read once for all its kernels.
CORPUS_VARIABLE = "COREFADAPT_KERNEL_CORPUS"
# Fewer are no slower if each loads only what it needs.
_FEWEST_STAGES = 5
_LOADED = (
    "corefadapt.book.chapter.shifts",
    "corefadapt.resolvers.uryupina2012.domain_models",
    "corefadapt.resolvers.ranker.shared",
    "corefadapt.report.comparisons",
    "corefadapt.report.plots",
    "corefadapt.study.controls",
    "ipykernel.debugger",
    "ipykernel.kernelapp",
    "matplotlib.backends.backend_pdf",
    "pandas.io.formats.style",
    "seaborn",
    "sklearn.cluster",
)
# A kernel would set these as it starts, which is after they are read.
_AS_A_KERNEL = {
    "MPLBACKEND": "module://matplotlib_inline.backend_inline",
    "PYDEVD_DISABLE_FILE_VALIDATION": "1",
}
_ASKING = Lock()


@contextmanager
def server(stages: int) -> Iterator[Connection | None]:
    """Start the process, if so many stages gain by it, and yield the line to it.

    It ends with the block, as do its kernels.
    """
    # Elsewhere it is not safe to fork once the system's libraries are loaded.
    if sys.platform != "linux" or stages < _FEWEST_STAGES:
        yield None
        return
    ours, theirs = Pipe()
    process = subprocess.Popen(
        [sys.executable, "-m", __name__, str(theirs.fileno())],
        env=_AS_A_KERNEL | kernel_environment(),
        stdin=subprocess.DEVNULL,
        pass_fds=[theirs.fileno()],
        start_new_session=True,
    )
    theirs.close()
    with process, ours:
        try:
            yield ours
        except BaseException:
            process.terminate()  # It may still be loading, and a refusal should not wait for that.
            raise


class Forked(LocalProvisioner):
    """Asks the server at the end of `line` for a kernel."""

    line: Connection
    process: Any = None

    async def launch_kernel(self, cmd: list[str], **options: Any) -> Any:
        try:
            with _ASKING:
                self.line.send((cmd[cmd.index("-f") :], options["env"]))
                self.pid = self.pgid = self.line.recv()
        except (EOFError, ConnectionError) as error:
            raise CorefAdaptError(
                "the process that starts the kernels died; if memory ran out, lower --jobs"
            ) from error
        self.process = psutil.Process(self.pid)
        return self.connection_info

    async def poll(self) -> int | None:
        with suppress(psutil.NoSuchProcess):
            if self.process and self.process.status() != psutil.STATUS_ZOMBIE:
                return None
        return 0

    async def wait(self) -> int:
        while await self.poll() is None:
            await asyncio.sleep(0.05)
        self.process = None
        return 0


def _load() -> None:
    import pandas as pd

    from corefadapt.metrics import count

    pd.options.display.max_columns = 20  # As when it is imported in a kernel.
    for name in _LOADED:
        import_module(name)
    count([0], [0])  # This sets up the compiler, and every stage counts.


@cache
def _load_corpus(name: str) -> None:
    from corefadapt.book.chapter.settings import corpus_for_stages

    with warnings.catch_warnings(action="ignore"):  # The build has given any note on it.
        corpus_for_stages(name)


def _serve(line: Connection) -> Sequence[str]:
    """Fork for each request. Only a child returns, with its kernel's arguments."""
    kernels, parent = [], os.getpid()
    with line, suppress(EOFError, ConnectionError):
        while True:
            arguments, environment = line.recv()
            if corpus := environment.get(CORPUS_VARIABLE):
                _load_corpus(corpus)
            memory.settle()
            if not (kernel := os.fork()):
                exit_with(parent)
                os.environ.update(environment)
                np.random.seed()  # A reader's method may draw from it.
                return arguments
            kernels.append(kernel)
            os.setpgid(kernel, kernel)
            line.send(kernel)
    # None is collected before now, so that no other process can have been given its number.
    for kernel in kernels:
        with suppress(ProcessLookupError):
            os.killpg(kernel, signal.SIGTERM)
        os.waitpid(kernel, 0)
    os._exit(0)


if __name__ == "__main__":
    _load()
    sys.argv[1:] = _serve(Connection(int(sys.argv[1])))
    import_module("ipykernel.kernelapp").launch_new_instance()
