"""Handing freed memory back to the system, and sparing the garbage collector needless work."""

import ctypes
import gc
from collections.abc import Iterator
from contextlib import contextmanager, suppress


def release() -> None:
    """Ask glibc to give up what has been freed, which it otherwise keeps. Elsewhere, do nothing."""
    with suppress(AttributeError, OSError, TypeError):
        ctypes.CDLL(None).malloc_trim(0)


@contextmanager
def collector_paused() -> Iterator[None]:
    """For work that makes no cycles, and whose many lists would set off many collections."""
    enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if enabled:
            gc.enable()
