"""The command line. A command's module is imported only when it runs, so `--help` is quick."""

import atexit
import gc
import os
import signal
import sys
import warnings
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from importlib import import_module

from corefadapt.errors import CorefAdaptError, CorefAdaptWarning
from corefadapt.tools.cli.arguments import make_parser

_USER_ERROR = 2
_INTERRUPTED = 130
_PIPE_CLOSED = 141


def _show_notes_plainly() -> None:
    seen: set[str] = set()

    def show(message: Warning | str, category: type[Warning], *_: object, **__: object) -> None:
        if str(message) not in seen:
            seen.add(str(message))
            kind = "Note" if issubclass(category, CorefAdaptWarning) else category.__name__
            print(f"{kind}: {message}", file=sys.stderr)

    warnings.simplefilter("always", CorefAdaptWarning)
    warnings.showwarning = show


@contextmanager
def _stopping_as_for_ctrl_c() -> Iterator[None]:
    """Being terminated, or losing the terminal, then stops workers and removes scratch files."""
    with ExitStack() as stack:
        for name in ("SIGTERM", "SIGHUP"):
            with suppress(KeyError, ValueError):  # Windows, or not the main thread.
                number = signal.Signals[name]
                if signal.getsignal(number) == signal.SIG_DFL:  # Not under nohup.
                    signal.signal(number, signal.default_int_handler)
                    stack.callback(signal.signal, number, signal.SIG_DFL)
        yield


def main(argv: Sequence[str] | None = None) -> int:
    """Run a command, and return its exit status."""
    options = make_parser().parse_args(argv)
    module, function = options.run
    atexit.register(gc.freeze)  # A last search of PyTorch's objects for garbage only takes time.
    # Threads that spin while they wait make the network ten times slower on a busy machine.
    os.environ.setdefault("OMP_WAIT_POLICY", "PASSIVE")
    try:
        with warnings.catch_warnings(), _stopping_as_for_ctrl_c():
            _show_notes_plainly()
            getattr(import_module(f"{__name__}.{module}"), function)(options)
        sys.stdout.flush()
    except CorefAdaptError as error:
        print(error, file=sys.stderr)
        return _USER_ERROR
    except BrokenPipeError:
        # Python flushes again as it exits, and would complain a second time.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return _PIPE_CLOSED
    except OSError as error:
        place = f"{error.filename}: " if error.filename else ""
        print(f"{place}{error.strerror or error}; check the path and the disk", file=sys.stderr)
        return _USER_ERROR
    except KeyboardInterrupt:
        print("Stopped. Work that had finished is in the cache.", file=sys.stderr)
        return _INTERRUPTED
    return 0
