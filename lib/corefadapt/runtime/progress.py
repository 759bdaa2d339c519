"""Progress of long work, shown while it runs and never left in a notebook."""

import os
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from typing import TypeVar

from corefadapt.runtime.terminal import in_notebook, tell, terminal

T = TypeVar("T")

# Set by the build to the name of the stage. Stages run side by side, so they report in lines.
STAGE_VARIABLE = "COREFADAPT_STAGE"
_SECONDS_BETWEEN_LINES = 10


def track(items: Iterable[T], description: str, total: int | None = None) -> Iterator[T]:
    """Yield the items, and report how many have arrived."""
    stage = os.environ.get(STAGE_VARIABLE)
    if not (stage or in_notebook()) and terminal().isatty():
        from tqdm import tqdm

        yield from tqdm(items, description, total, leave=False, delay=1)
        return
    started = reported = time.monotonic()
    show = live_line(description, wanted=not stage)
    try:
        for done, item in enumerate(items, 1):
            show({"text/plain": (status := _status(description, done, total, started))})
            if time.monotonic() - reported >= _SECONDS_BETWEEN_LINES:
                tell(f"    {stage}: {status}" if stage else status)
                reported = time.monotonic()
            yield item
    finally:
        show({"text/plain": ""})


def live_line(text: str = "", wanted: bool = True) -> Callable[[dict[str, str]], None]:
    """Show a line in the running cell, if there is one. The function replaces what it shows."""
    if not (wanted and in_notebook()):
        return lambda formats: None
    from IPython.display import display

    return partial(display({"text/plain": text}, raw=True, display_id=True).update, raw=True)


def name_some(labels: Sequence[str], most: int = 4) -> str:
    """The first few distinct labels, and how many more there are."""
    distinct = list(dict.fromkeys(labels))
    return ", ".join(distinct[:most]) + f" and {len(distinct) - most} more" * (len(distinct) > most)


def duration(seconds: float) -> str:
    """A rough length of time in words."""
    if seconds < 90:
        return f"{max(seconds, 1):.0f} s"
    return f"{seconds / 60:.0f} min" if seconds < 5400 else f"{seconds / 3600:.1f} hours"


def _status(description: str, done: int, total: int | None, started: float) -> str:
    if not total:
        return f"{description}, {done} done"
    left = (time.monotonic() - started) * (total - done) / max(done, 1)
    return f"{description}, {done} of {total}" + f", about {duration(left)} left" * (left > 10)
