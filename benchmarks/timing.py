"""Time two ways of doing the same work, in turns, and report the median ratio."""

import time
from collections.abc import Callable
from statistics import median
from typing import Any, TypeVar

T = TypeVar("T")


def timed(work: Callable[[], T]) -> tuple[float, T]:
    """The wall-clock seconds that `work` takes, and its result."""
    start = time.perf_counter()
    result = work()
    return time.perf_counter() - start, result


def race(
    slow: Callable[[], T], fast: Callable[[], T], same: Callable[[T, T], bool], repeats: int
) -> dict[str, Any]:
    """How many times faster `fast` is. It fails unless both give the same answers."""
    pairs = []
    for _ in range(repeats):
        (slow_seconds, expected), (fast_seconds, result) = timed(slow), timed(fast)
        if not same(expected, result):
            raise AssertionError("the two sides of a benchmark gave different answers")
        pairs.append((slow_seconds, fast_seconds))
    return summary(pairs)


def summary(pairs: list[tuple[float, float]]) -> dict[str, Any]:
    """The median ratio of (baseline, measured) seconds, and the median of each."""
    return {
        "ratio": median(baseline / measured for baseline, measured in pairs),
        "baseline_seconds": median(baseline for baseline, _ in pairs),
        "seconds": median(measured for _, measured in pairs),
        "repeats": len(pairs),
    }
