"""What a stage asks of the Jupyter kernel that runs it."""

import ast
import atexit
import gc
import warnings
from collections.abc import Sequence
from contextlib import suppress
from typing import Any

from corefadapt.errors import CorefAdaptWarning, check_choice
from corefadapt.runtime.parallel import readers_modules
from corefadapt.runtime.terminal import in_notebook, tell, without_folders

_SECONDS_TO_ANSWER = 5


def _assigned(source: str) -> list[str]:
    with suppress(SyntaxError):
        nodes = ast.walk(ast.parse(source))
        return [n.id for n in nodes if isinstance(n, ast.Name) and isinstance(n.ctx, ast.Store)]
    return []


def refuse_unknown_parameters(cells: Sequence[str]) -> None:
    """Check papermill's injected cell against the parameters cell, which ran just before it."""
    if len(cells) > 2 and cells[-2].startswith("# Parameters\n"):
        declared = _assigned(cells[-3])
        for name in _assigned(cells[-2]) if declared else ():
            if not name.startswith("PAPERMILL_"):  # Its option --inject-paths adds those.
                check_choice("parameter", name, declared)


def prepare_kernel() -> None:
    """Check the injected parameters and tidy warnings. Outside a kernel, do nothing.

    Our warnings go on the page as notes, once each, and all others to the terminal.
    """
    if not in_notebook():
        return
    from IPython import get_ipython
    from IPython.display import display

    from corefadapt.report.display import escape

    shell = get_ipython()
    refuse_unknown_parameters(shell.user_ns["In"] if shell else [])
    seen: set[str] = set()

    def show(message: Warning | str, category: type[Warning], *_: object, **__: object) -> None:
        text = without_folders(str(message))
        if text in seen:
            return
        seen.add(text)
        if issubclass(category, CorefAdaptWarning):
            shown = {"text/markdown": f"Note: {escape(text)}", "text/plain": f"Note: {text}"}
            display(shown, raw=True)
        else:
            tell(f"{category.__name__}: {message}")

    warnings.showwarning = show
    # The encoder's downloader asks for notebook widgets, which no chapter uses.
    warnings.filterwarnings("ignore", "IProgress not found")
    # `verify` and `tasks` end a notebook early.
    warnings.filterwarnings("ignore", "To exit: use")
    # joblib replaces a worker that has grown, as one does on loading PyTorch. No task is lost.
    warnings.filterwarnings("ignore", "A worker stopped while some jobs")


def load_ipython_extension(shell: Any) -> None:
    """A build loads this module into each of its kernels, as an extension of IPython."""
    gc.set_threshold(50_000)  # With corpora in memory, Python's 700 costs 7% of a stage's time.
    # A last search for garbage takes a second, and is of use only to close a reader's files.
    atexit.register(lambda: None if any(readers_modules()) else gc.freeze())
    # ipykernel closes its streams while this thread may still flush them for the request to shut
    # down. The kernel then hangs until it is killed, and open files lose what was written to them.
    atexit.register(shell.kernel.control_thread.join, _SECONDS_TO_ANSWER)
