"""Executing one notebook with papermill, and tidying what it leaves."""

import copy
import json
import logging
import os
import signal
import sys
import time
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import nbformat
import papermill
from jupyter_client.kernelspec import KernelSpecManager
from jupyter_client.manager import AsyncKernelManager
from nbclient.exceptions import DeadKernelError
from nbformat import NotebookNode

from corefadapt.book.build import notebooks
from corefadapt.book.build.folder import keep_failure
from corefadapt.errors import CorefAdaptError
from corefadapt.runtime.files import expanded, scratch_folder
from corefadapt.runtime.resources import ROOT, cache_dir

# Failures are reported with their stage and cell, so papermill and the kernel need not log them.
logging.getLogger("papermill").addHandler(logging.NullHandler())

_KERNEL_OPTIONS = (
    "--IPKernelApp.log_level=CRITICAL",
    "--IPKernelApp.ignore_cwd=True",
    "--IPKernelApp.extra_extensions=corefadapt.book.chapter.kernel",
    "--IPKernelApp.reraise_ipython_extension_failures=True",
    "--HistoryManager.enabled=False",
    "--InteractiveShell.cache_size=0",
)
_ONE_THREAD = dict.fromkeys(("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"), "1")
# A kernel is terminated after half of this. On a busy machine it needs more than Jupyter allows.
_SECONDS_TO_END = 20.0
# papermill gives up after four, which a busy or suspended machine can take.
_SECONDS_FOR_OUTPUTS = 300


@dataclass
class Execution:
    """One run of a stage's notebook, which another thread may stop."""

    stage: str
    source: NotebookNode
    parameters: dict[str, object]
    environment: dict[str, str]
    folder: Path
    out: Path
    may_exit: bool = False
    _kernels: list[AsyncKernelManager] = field(default_factory=list)
    _begun: list[NotebookNode] = field(default_factory=list)
    _stopped: bool = False

    def run(self) -> NotebookNode:
        """The executed notebook. A failure names the stage and the cell."""
        path, started = self.folder / f"{self.stage}.ipynb", time.monotonic()
        notebooks.write(self.source, path)
        try:
            with scratch_folder() as sockets:
                executed = papermill.execute_notebook(
                    str(path),
                    str(path),
                    self.parameters,
                    progress_bar=False,
                    request_save_on_cell_execute=False,
                    autosave_cell_every=0,
                    iopub_timeout=_SECONDS_FOR_OUTPUTS,
                    on_cell_start=lambda cell, **_: self._begun.append(cell),
                    kernel_manager_class=self._kernel_manager(sockets),
                    extra_arguments=[*_KERNEL_OPTIONS],
                )
        except papermill.PapermillExecutionError as error:
            cause = error.evalue if error.ename == "CorefAdaptError" else None
            raise self._failure(path, cause or f"{error.ename}: {error.evalue}") from error
        except DeadKernelError as error:
            cause = "its kernel died; if memory ran out, lower --jobs or use fewer domains"
            raise self._failure(path, cause) from error
        # papermill takes `sys.exit()` for a good end, which only `verify` and `tasks` intend.
        if not self.may_exit and any("ename" in own for own in notebooks.outputs(executed)):
            raise self._failure(path, "its code called sys.exit")
        return self._tidy(executed, time.monotonic() - started)

    def stop(self) -> None:
        """End the kernel and its workers. What they finished is already in the cache."""
        self._stopped = True
        for kernel in self._kernels:
            if process := getattr(kernel.provisioner, "process", None):
                with suppress(OSError):
                    # A kernel leads its own process group, except on Windows.
                    getattr(os, "killpg", os.kill)(process.pid, signal.SIGTERM)

    def _kernel_manager(self, sockets: Path) -> type[AsyncKernelManager]:
        execution = self

        class OwnKernel(AsyncKernelManager):
            """This interpreter's kernel, whatever the user has registered as python3."""

            async def start_kernel(self, **options: Any) -> None:  # type: ignore[override]
                self.kernel_spec_manager = KernelSpecManager(kernel_dirs=[])
                self.shutdown_wait_time = _SECONDS_TO_END
                if os.name == "posix":
                    # Unlike a port, a socket in a private folder is closed to other users.
                    self.transport, self.ip = "ipc", str(sockets / "kernel")
                environment = _kernel_environment() | execution.environment
                await super().start_kernel(**options, env=environment)
                execution._kernels.append(self)
                if execution._stopped:
                    execution.stop()

        return OwnKernel

    def _failure(self, path: Path, cause: str) -> CorefAdaptError:
        if self._stopped:
            return CorefAdaptError(f"stage {self.stage} was stopped")
        kept = keep_failure(nbformat.read(path, as_version=4), self.stage, self.out)
        begun = _own_code_cells(NotebookNode(cells=self._begun))
        first_line = begun[-1].source.partition("\n")[0] if begun else "none had begun"
        return CorefAdaptError(
            f"stage {self.stage} failed in code cell {len(begun)} ({first_line}): {cause}\n"
            f"The last good book is untouched. The notebook is {kept}"
        )

    def _tidy(self, executed: NotebookNode, seconds: float) -> NotebookNode:
        """Put the outputs into the source, which has none of papermill's additions."""
        notebook = copy.deepcopy(self.source)
        pairs = zip(notebooks.code_cells(notebook), _own_code_cells(executed), strict=True)
        for count, (cell, ran) in enumerate(pairs, 1):
            cell.execution_count = count
            cell.outputs = [self._portable(out) for out in ran.outputs if _worth_keeping(out)]
            for output in cell.outputs:
                if "execution_count" in output:
                    output.execution_count = count
        shown = {name: value for name, value in self.parameters.items() if name != "results_dir"}
        for name in ("corpus", "encoder", "network"):
            if shown.get(name):
                shown[name] = Path(str(shown[name])).absolute().name
        notebook.metadata.language_info = executed.metadata.language_info
        notebook.metadata[notebooks.RECORD] = {"parameters": shown, "seconds": round(seconds, 1)}
        return notebook

    def _portable(self, output: NotebookNode) -> NotebookNode:
        """Cut this machine's folders from the paths in an output."""
        text = json.dumps(output)
        corpus = expanded(str(self.parameters.get("corpus", "")))
        folders = [self.folder.parent, cache_dir(), Path(sys.prefix), ROOT, corpus.parent]
        for folder in folders:
            if folder.is_absolute() and len(folder.parts) > 2:
                text = text.replace(json.dumps(f"{folder}{os.sep}")[1:-1], "")
        return nbformat.from_dict(json.loads(text))


def _kernel_environment() -> dict[str, str]:
    """One thread, and the user's folder last on the path, where it can shadow no package."""
    given = [entry for entry in os.environ.get("PYTHONPATH", "").split(os.pathsep) if entry]
    own = [entry for entry in sys.path if Path(entry).absolute() != Path.cwd()]
    folders = dict.fromkeys(str(Path(entry).absolute()) for entry in (*given, *own, "."))
    path = {"PYTHONPATH": os.pathsep.join(folders), "PYTHONSAFEPATH": "1"}
    return os.environ | _ONE_THREAD | path


def _own_code_cells(executed: NotebookNode) -> list[NotebookNode]:
    cells = notebooks.code_cells(executed)
    return [cell for cell in cells if "injected-parameters" not in notebooks.tags(cell)]


def _worth_keeping(output: NotebookNode) -> bool:
    """Not standard error, nor the blank that a finished progress line leaves."""
    return output.get("name") != "stderr" and output.get("data") != {"text/plain": ""}
