"""Progress of long work, shown while it runs and never left in a notebook."""

import os
import time
from collections.abc import Iterable, Iterator, Sequence
from typing import TypeVar

from corefadapt.runtime.terminal import in_notebook, tell, terminal

T = TypeVar("T")

# Set by the build to the name of the stage. Stages run side by side, so they report in lines.
STAGE_VARIABLE = "COREFADAPT_STAGE"
_SECONDS_BETWEEN_LINES = 10


def track(items: Iterable[T], description: str, total: int | None = None) -> Iterator[T]:
    """Yield the items, and report how many have arrived."""
    stage = os.environ.get(STAGE_VARIABLE)
    if stage:
        return _in_lines(items, f"    {stage}: {description}", total)
    if in_notebook():
        return _in_lines(_in_cell(items, description, total), description, total)
    if terminal().isatty():
        from tqdm import tqdm

        return iter(tqdm(items, description, total, leave=False, delay=1))
    return _in_lines(items, description, total)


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


def _in_lines(items: Iterable[T], description: str, total: int | None) -> Iterator[T]:
    started = reported = time.monotonic()
    for done, item in enumerate(items, 1):
        if time.monotonic() - reported >= _SECONDS_BETWEEN_LINES:
            tell(_status(description, done, total, started))
            reported = time.monotonic()
        yield item


def _in_cell(items: Iterable[T], description: str, total: int | None) -> Iterator[T]:
    from IPython.display import display

    started = time.monotonic()
    line = display({"text/plain": description}, raw=True, display_id=True)
    try:
        for done, item in enumerate(items, 1):
            line.update({"text/plain": _status(description, done, total, started)}, raw=True)
            yield item
    finally:
        line.update({"text/plain": ""}, raw=True)
