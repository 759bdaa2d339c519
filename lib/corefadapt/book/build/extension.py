"""The IPython extension that a build loads into each of its kernels."""

import atexit
import gc
from typing import Any

_SECONDS_TO_ANSWER = 5


def load_ipython_extension(shell: Any) -> None:
    atexit.register(gc.freeze)  # A last search of the corpora for garbage only takes time.
    # ipykernel closes its streams while this thread may still flush them for the request to shut
    # down. The kernel then hangs until it is killed, and open files lose what was written to them.
    atexit.register(shell.kernel.control_thread.join, _SECONDS_TO_ANSWER)
